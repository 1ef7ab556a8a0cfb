#include <orrery/space/energy_field.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <stdexcept>
#include <utility>

#include <orrery/engine/simd.h>
#include <orrery/space/territory.h>

#include "space/cell_blocks.h"
#include "space/patches.h"

namespace orrery {
namespace {

struct CellAmounts {
    Energy start;
    Energy growth;
    Energy cap;
};

CellAmounts mappedAt(const EnergyFieldSpec& spec, std::size_t cell) {
    const FieldMaps& maps = *spec.maps;
    cell -= maps.first;
    const Energy cap = maps.cap.empty() ? spec.cap : maps.cap[cell];
    return {.start = maps.start.empty() ? std::min(spec.start, cap) : maps.start[cell],
            .growth = std::min<Energy>(maps.growth.empty() ? spec.growth : maps.growth[cell], cap),
            .cap = cap};
}

/// What a spec comes to over the whole world.
struct FieldSurvey {
    Energy start = 0;  ///< In all cells together.
    Energy largestGrowth = 0;
    Energy largestCap = 0;
};

void requireOf(const Field& field, bool holds, std::string_view problem) {
    if (!holds) throw std::invalid_argument(fmt::format("field '{}' {}", field.name(), problem));
}

FieldSurvey surveyMaps(const Field& field, const EnergyFieldSpec& spec, const Peers& peers) {
    const Bounds& bounds = field.bounds();
    const CellBlock own = cellsOf(bounds, field.ownLines());
    requireOf(field, !spec.patches, "cannot have both patches and maps");
    for (const auto* map : {&spec.maps->start, &spec.maps->growth, &spec.maps->cap}) {
        const CellBlock given{spec.maps->first, map->size()};
        const bool fits = given.first <= own.first && given.end() >= own.end() && given.end() <= bounds.cells();
        requireOf(field, map->empty() || fits, "has a map of another size than the world");
    }
    FieldSurvey survey;
    std::string problem;
    for (std::size_t cell = own.first; cell < own.end() && problem.empty(); ++cell) {
        const CellAmounts at = mappedAt(spec, cell);
        survey.start += at.start;
        survey.largestGrowth = std::max(survey.largestGrowth, at.growth);
        survey.largestCap = std::max(survey.largestCap, at.cap);
        if (at.start <= at.cap) continue;
        problem = fmt::format("starts at {}, above its cap of {}, at x = {}, y = {}", at.start, at.cap,
                              cell % bounds.width, cell / bounds.width);
    }
    problem = peers.firstText(problem);
    requireOf(field, problem.empty(), problem);
    return peers.fold(survey, [](const FieldSurvey& a, const FieldSurvey& b) {
        return FieldSurvey{a.start + b.start, std::max(a.largestGrowth, b.largestGrowth),
                           std::max(a.largestCap, b.largestCap)};
    });
}

/// Throws std::invalid_argument if the spec makes no sense.
FieldSurvey surveySpec(const Field& field, const EnergyFieldSpec& spec, const Peers& peers) {
    const Bounds& bounds = field.bounds();
    requireOf(field, bounds.valid(), "has no cells, or too many");
    if (spec.maps) return surveyMaps(field, spec, peers);
    requireOf(field, spec.start <= spec.cap, fmt::format("starts at {}, above its cap of {}", spec.start, spec.cap));
    FieldSurvey survey{spec.start * bounds.cells(), std::min(spec.growth, spec.cap), spec.cap};
    if (spec.patches && spec.cap <= EnergyField::kMaxCap) {
        const auto [cover, size] = *spec.patches;
        requireOf(field, cover > 0 && cover <= 1, "needs a cover above 0 and at most 1");
        requireOf(field, size >= 1 && std::isfinite(size), "needs patches at least 1 cell wide");
        const std::uint64_t fertile = FertileCells::count(bounds, *spec.patches);
        survey.largestCap = ((spec.cap * bounds.cells()) + fertile - 1) / fertile;
    }
    return survey;
}

}  // namespace

EnergyField::EnergyField(std::string name, Bounds bounds, const EnergyFieldSpec& spec, Simulation& simulation)
    : Field(std::move(name), bounds, Territory::of(simulation)), spec_(spec), ledger_(&simulation.ledger()) {
    const FieldSurvey survey = surveySpec(*this, spec, simulation.peers());
    largestCap_ = survey.largestCap;
    requireOf(*this, largestCap_ <= kMaxCap,
              fmt::format("would hold {} in one cell; the most is {}", largestCap_, kMaxCap));
    if (simulation.find(this->name()) != nullptr) {
        throw std::invalid_argument(fmt::format("the name '{}' is taken", this->name()));
    }
    requireOf(*this, survey.start <= ledger_->free(),
              fmt::format("needs {} energy to start, but only {} is free", survey.start, ledger_->free()));
    const std::uint64_t cells = bounds.cells();
    const CellBlock own = cellsOf(bounds, ownLines());
    spec_.growth = survey.largestGrowth;
    if (largestCap_ > std::numeric_limits<std::uint8_t>::max()) planes_.emplace<Planes<std::uint16_t>>();
    if (largestCap_ > std::numeric_limits<std::uint16_t>::max()) planes_.emplace<Planes<std::uint32_t>>();
    const auto fill = [&]<class Amount>(Planes<Amount>& planes) {
        Amount* amounts = planes.amounts.reserve(cells + 1);
        if (spec.maps && spec.maps->growth.empty() && spec.maps->cap.empty()) {
            spec_.maps.reset();
            for (std::size_t cell = own.first; cell < own.end(); ++cell)
                amounts[cell] = static_cast<Amount>(mappedAt(spec, cell).start);
            return;
        }
        if (spec.maps) {
            spec_ = {.growth = survey.largestGrowth, .cap = largestCap_};
            planes.growths.reserve(cells + 1);
            planes.caps.reserve(cells + 1);
            for (std::size_t cell = own.first; cell < own.end(); ++cell) {
                const CellAmounts at = mappedAt(spec, cell);
                amounts[cell] = static_cast<Amount>(at.start);
                planes.growths[cell] = static_cast<Amount>(at.growth);
                planes.caps[cell] = static_cast<Amount>(at.cap);
            }
            return;
        }
        if (!spec_.patches) {
            std::fill_n(amounts + own.first, own.size, static_cast<Amount>(spec_.start));
            return;
        }
        FertileCells fertile(bounds, ownLines(), *spec_.patches,
                             Draws(simulation.seed(), 0, Purpose("patches of " + this->name())), simulation.peers());
        fertile.deal(spec_.start * cells, amounts);
        fertile.deal(spec_.growth * cells, planes.growths.reserve(cells + 1));
        fertile.deal(spec_.cap * cells, planes.caps.reserve(cells + 1));
    };
    std::visit(fill, planes_);
    ledger_->bookDrawn(survey.start);
}

std::vector<std::span<std::byte>> EnergyField::planes() {
    std::vector<std::span<std::byte>> all;
    withPlanes([&](const auto& planes) {
        for (auto* plane : {planes.amounts.data(), planes.growths.data(), planes.caps.data()}) {
            if (plane != nullptr) all.push_back(std::as_writable_bytes(std::span(plane, bounds().cells())));
        }
    });
    return all;
}

bool EnergyField::isInside(Cell cell) const {
    if (territory() != nullptr) territory()->requireInSight({&cell, 1});
    return cell < bounds().cells();
}

Energy EnergyField::amount(Cell cell) const {
    return isInside(cell) ? withPlanes([&](const auto& planes) -> Energy { return planes.amounts[cell]; }) : 0;
}

Energy EnergyField::growth(Cell cell) const {
    if (!isInside(cell)) return 0;
    return withPlanes(
        [&](const auto& planes) -> Energy { return planes.isEven() ? spec_.growth : planes.growths[cell]; });
}

Energy EnergyField::cap(Cell cell) const {
    if (!isInside(cell)) return 0;
    return withPlanes([&](const auto& planes) -> Energy { return planes.isEven() ? spec_.cap : planes.caps[cell]; });
}

Energy EnergyField::feed(Cell cell, Energy most) {
    peers().requireAlone("feeding a field by hand");
    const Energy moved = std::min({most, cap(cell) - amount(cell), ledger_->free()});
    if (moved > 0) withPlanes([&](const auto& planes) { planes.amounts[cell] += moved; });
    ledger_->bookDrawn(moved);
    return moved;
}

Energy EnergyField::harvest(Cell cell, Energy& account, Energy most) {
    peers().requireAlone("harvesting a field by hand");
    const Energy moved = std::min(most, amount(cell));
    if (moved > 0) withPlanes([&](const auto& planes) { planes.amounts[cell] -= moved; });
    account += moved;
    return moved;
}

void EnergyField::fullness(std::span<const Cell> cells, std::span<float> shares) const {
    if (territory() != nullptr) territory()->requireInSight(cells);
    withPlanes([&](const auto& planes) {
        constexpr std::size_t kPiece = 256;
        alignas(64) std::array<int, kPiece> amounts;
        alignas(64) std::array<int, kPiece> caps;
        for (std::size_t done = 0; done < cells.size(); done += kPiece) {
            const auto piece = cells.subspan(done, std::min(kPiece, cells.size() - done));
            const auto divide = [&](auto capOf) {
                forEachLane(piece.size(), [=, amount = amounts.data(), share = &shares[done]](std::size_t i) {
                    share[i] = static_cast<float>(amount[i]) / static_cast<float>(std::max(capOf(i), 1));
                });
            };
            fetchCells(planes.amounts.data(), piece, amounts.data());
            if (!planes.isEven()) {
                fetchCells(planes.caps.data(), piece, caps.data());
                divide([cap = caps.data()](std::size_t i) { return cap[i]; });
            } else {
                divide([cap = static_cast<int>(spec_.cap)](std::size_t) { return cap; });
            }
        }
    });
}

void EnergyField::prefetch(std::span<const Cell> cells) const {
    withPlanes([&](const auto& planes) {
        prefetchCells(planes.amounts.data(), cells);
        if (!planes.isEven()) prefetchCells(planes.caps.data(), cells);
    });
}

void EnergyField::read(Cell first, std::span<double> values) const {
    withPlanes([&](const auto& planes) { std::copy_n(&planes.amounts[first], values.size(), values.begin()); });
}

std::uint64_t EnergyField::digest() const {
    // A sum over rows of cells, so that ranks which each own some rows can add theirs up.
    return withPlanes([&](const auto& planes) {
        std::uint64_t sum = 0;
        for (std::size_t y = ownLines().first; y < ownLines().last; ++y) {
            std::uint64_t hash = y;
            for (const auto* plane : {planes.amounts.data(), planes.growths.data(), planes.caps.data()}) {
                if (plane == nullptr) continue;
                hash = hashBytes(hash, std::as_bytes(std::span(plane + (y * bounds().width), bounds().width)));
            }
            sum += hash;
        }
        return combine(spec_.growth, spec_.cap) + peers().sum(sum);
    });
}

Energy EnergyField::energyHeld() const {
    return withPlanes([&]<class Amount>(const Planes<Amount>& planes) {
        Energy sum = 0;
        for (std::size_t number = 0; number < blockCount(*this); ++number) {
            const CellBlock block = blockAt(*this, number);
            sum += forEachLane(block.size, [amounts = &planes.amounts[block.first]](std::size_t i) {
                return BlockSum<Amount>{amounts[i]};
            });
        }
        return peers().sum(sum);
    });
}

}  // namespace orrery
