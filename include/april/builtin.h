#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <april/batch/kind_spec.h>
#include <april/batch/trait.h>

/// The built-in components. They are batch components, cost nothing, and are named as in a scenario file. Angles are
/// in degrees to the left, distances in cells. A number that makes no sense makes addKind() throw.
/// Any Trait may be a Gene; where a whole number is needed, the gene's value is rounded to the nearest.
namespace april::builtin {

/// Where a sensor looks: an input for each angle. With no angles it looks ahead, which at distance 0 is underfoot.
struct Sight {
    std::string of = {};  ///< A field or a kind.
    Traits angles = {};
    Trait distance = 0;
};

/// amount / cap of each cell; 0 past a wall and on barren ground.
[[nodiscard]] ComponentSpec field(const Sight& sight);

/// 1 for each cell that holds another living actor of the kind, else 0.
[[nodiscard]] ComponentSpec presence(const Sight& sight);

/// One input: min(1, energy / full), after upkeep.
[[nodiscard]] ComponentSpec energy(const Trait& full);

/// Two inputs, about the nearest other actor of a kind within a radius: its bearing from the heading / 180, and its
/// distance / radius. With nobody in reach they are 0 and 1; on the very same spot, 0 and 0.
[[nodiscard]] ComponentSpec nearest(const std::string& of, const Trait& radius);

enum class Quantity : std::uint8_t { Energy, Age, Generation };
enum class Relation : std::uint8_t { Below, AtMost, Equal, NotEqual, AtLeast, Above };

struct Comparison {
    Quantity quantity;
    Relation relation;
    std::uint64_t value = 0;
    std::optional<Gene> gene = std::nullopt;  ///< Takes the place of `value`.
};

/// When all the comparisons hold, the actuators of that name act in this tick.
[[nodiscard]] ComponentSpec reflex(const std::vector<Comparison>& when, const std::string& actuator);

/// A fully connected network from all inputs to all outputs, through layers of these sizes, with x / (1 + |x|) on each.
/// Its genes are, layer by layer and neuron by neuron, the bias and then the weights. Sizes that are genes
/// come before those: such a layer has weights for its largest size, and the neurons past an actor's own give 0.
[[nodiscard]] ComponentSpec network(const Traits& hidden);

/// Two outputs, held to ±1: turns by first × maxTurn, then goes (second + 1) / 2 × maxSpeed.
[[nodiscard]] ComponentSpec move(const Trait& maxTurn, const Trait& maxSpeed);

/// After all moves, eats up to `bite` from its cell of a field.
[[nodiscard]] ComponentSpec graze(std::string on, const Trait& bite);

/// After grazing, picks one prey of a kind in its cell and, with `chance`, kills it and takes its energy.
[[nodiscard]] ComponentSpec hunt(std::string on, const Trait& chance);

/// After hunting, has a child, and pays the kind's birth energy.
[[nodiscard]] ComponentSpec divide();

/// After hunting, has a child with another of its kind within `reach` whose `mate` also acts. Each pays half.
[[nodiscard]] ComponentSpec mate(const Trait& reach);

}  // namespace april::builtin
