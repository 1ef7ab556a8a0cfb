#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <april/plugins/catalogue.h>

namespace april {
namespace {

bool givesGene(const orrery::Parameters& parameters, const std::string& key) {
    return std::ranges::any_of(std::array{".min", ".max", ".start", ".cost", ".name"},
                               [&](const char* part) { return parameters.has(key + part); });
}

Gene declareGene(orrery::Parameters& parameters, const std::string& key, orrery::ParameterRange range) {
    constexpr std::size_t kMaxNameBytes = 64;
    Gene gene;
    gene.min = parameters.require<double>(key + ".min", range, "the gene's least value");
    gene.max = parameters.require<double>(key + ".max", {gene.min, range.max}, "the gene's greatest value");
    if (parameters.has(key + ".start")) {
        // A world that has begun makes no founders, so its new bounds need not hold their value.
        const auto allowed = parameters.needsFounders() ? orrery::ParameterRange{gene.min, gene.max} : range;
        gene.start =
            std::clamp(parameters.require<double>(key + ".start", allowed, "the founders' value"), gene.min, gene.max);
    }
    gene.cost = parameters.declare(key + ".cost", 0.0, {.min = 0}, "upkeep a tick for each unit of the value");
    gene.name = parameters.declare(key + ".name", key, "what statistics and exports call it");
    const auto control = [](unsigned char letter) { return letter < ' ' || letter == 0x7f; };
    if (gene.name.empty() || gene.name.size() > kMaxNameBytes || std::ranges::any_of(gene.name, control)) {
        throw orrery::ParameterError(key + ".name",
                                     fmt::format("a name has 1 to {} bytes, and no control characters", kMaxNameBytes));
    }
    return gene;
}

}  // namespace

template <class Number>
Trait declareTrait(orrery::Parameters& parameters, const std::string& key,
                   std::type_identity_t<std::optional<Number>> byDefault, orrery::ParameterRange range,
                   std::string_view description) {
    if (givesGene(parameters, key)) return declareGene(parameters, key, range);
    return byDefault ? parameters.declare(key, *byDefault, range, description)
                     : parameters.require<Number>(key, range, description);
}

template Trait declareTrait<double>(orrery::Parameters&, const std::string&, std::optional<double>,
                                    orrery::ParameterRange, std::string_view);
template Trait declareTrait<std::uint64_t>(orrery::Parameters&, const std::string&, std::optional<std::uint64_t>,
                                           orrery::ParameterRange, std::string_view);

Traits declareTraits(orrery::Parameters& parameters, const std::string& key, const std::vector<double>& byDefault,
                     orrery::ParameterRange range, std::string_view description) {
    if (givesGene(parameters, key)) return {declareGene(parameters, key, range)};
    Traits traits;
    for (std::string entry = key + ".0"; parameters.has(entry) || givesGene(parameters, entry);
         entry = fmt::format("{}.{}", key, traits.size())) {
        traits.push_back(declareTrait(parameters, entry, std::nullopt, range, description));
    }
    return traits.empty() ? Traits(parameters.declare(key, byDefault, range, description)) : traits;
}

}  // namespace april
