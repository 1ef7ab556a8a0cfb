#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <orrery/run/sweep.h>

namespace orrery {

/// Every combination of some factors. A factor sets one key, or for a design all of its keys at once.
class Conditions {
public:
    /// Throws InputError.
    explicit Conditions(const SweepRequest& request);

    [[nodiscard]] std::uint64_t count() const { return count_; }
    [[nodiscard]] const std::vector<std::string>& keys() const { return keys_; }

    /// As they were typed, one for each key; the last factor changes fastest. An empty one leaves its key alone.
    [[nodiscard]] std::vector<std::string> values(std::uint64_t condition) const;

    /// Some conditions, among which each factor takes its first, its last and up to 62 more of its levels.
    [[nodiscard]] std::set<std::uint64_t> sample() const;

    /// The line of the design that the condition comes from, if there is a design.
    [[nodiscard]] std::optional<std::size_t> designLine(std::uint64_t condition) const;

private:
    using Levels = std::vector<std::vector<std::string>>;

    void addDesign(const std::filesystem::path& file);
    void add(const std::vector<std::string>& keys, Levels levels);

    std::vector<std::string> keys_;
    std::vector<Levels> factors_;
    std::vector<std::size_t> designLines_;  ///< Of the first factor's levels.
    std::uint64_t count_ = 1;
};

}  // namespace orrery
