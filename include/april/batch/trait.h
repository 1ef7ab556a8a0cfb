#pragma once

#include <concepts>
#include <initializer_list>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace april {

/// A number that evolves between two bounds. Each actor has its own, as a 32-bit float among its component's genes.
/// A mutation's deviation is the kind's sigma × (max − min), and it bounces off the bounds.
struct Gene {
    double min = 0;
    double max = 0;
    std::optional<double> start = std::nullopt;  ///< What founders have; without it they draw from min to max.
    /// Upkeep a tick for each unit of the value's size. The fraction of an actor's sum is paid by lot, so that on
    /// average it pays just that sum.
    double cost = 0;
    std::string name = {};  ///< In statistics and exports; by default, that of the parameter.
};

/// A parameter of a batch component: one number for the whole kind, or a gene.
class Trait {
public:
    template <class Number>
        requires std::is_arithmetic_v<Number>
    Trait(Number value) : fixed_(static_cast<double>(value)) {}
    Trait(Gene gene) : gene_(std::move(gene)) {}

    [[nodiscard]] const std::optional<Gene>& gene() const { return gene_; }
    [[nodiscard]] double min() const { return gene_ ? gene_->min : fixed_; }
    [[nodiscard]] double max() const { return gene_ ? gene_->max : fixed_; }
    [[nodiscard]] bool isWithin(double least, double most) const { return min() >= least && max() <= most; }

private:
    double fixed_ = 0;
    std::optional<Gene> gene_;
};

/// A list of traits, which a list of plain numbers also converts to.
struct Traits : std::vector<Trait> {
    Traits() = default;
    Traits(std::initializer_list<Trait> traits) : std::vector<Trait>(traits) {}
    template <std::convertible_to<Trait> Number>
    Traits(const std::vector<Number>& numbers) : std::vector<Trait>(numbers.begin(), numbers.end()) {}
};

}  // namespace april
