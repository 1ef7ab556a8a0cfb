#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <april/april.h>
#include <april/batch/handles.h>
#include <april/batch/trait.h>
#include <orrery/engine/table.h>
#include <orrery/space/energy_field.h>

namespace april {

class KindBuilder;

/// Where a batch component says what it keeps, reads and claims. A call that makes no sense, such as one that names
/// an unknown field, throws std::invalid_argument, and the kind is not made.
class Declaration {
public:
    /// The most for one kind.
    static constexpr std::uint32_t kMaxSlots = 4096;
    static constexpr std::uint32_t kMaxGenes = 1U << 20;

    explicit Declaration(KindBuilder& builder) : builder_(&builder) {}

    /// State of its own for each actor, zero at birth.
    template <class T>
    orrery::Column<T> column(std::string name, orrery::ColumnOptions options = {}) {
        return orrery::Column<T>(column(std::move(name), orrery::valueTypeOf<T>(), std::move(options)));
    }
    const orrery::AnyColumn& column(std::string name, orrery::ValueType type, orrery::ColumnOptions options);

    /// The kind's table, in which run() can find the columns of other components and read them with Chunk::own().
    [[nodiscard]] const orrery::Table& table() const;

    /// Its genes, which founders draw uniformly from `low` to `high`. Call it once.
    Genes genes(std::uint64_t count, float low = -1, float high = 1);

    /// A parameter that may be a gene, which is then called `name` unless it has a name of its own.
    Locus trait(const Trait& trait, const std::string& name);

    /// For a sensor, new inputs that it writes; for an actuator, new outputs that it reads.
    Slots slots(std::uint64_t count);
    /// For a reflex or brain: all that the sensors write, and all that the actuators read.
    [[nodiscard]] Slots inputs() const;
    [[nodiscard]] Slots outputs() const;

    /// For a reflex: the actuators of this name now act only in ticks when a reflex triggers them.
    Trigger triggers(const std::string& actuator);

    /// `angle` is in degrees to the left of the heading.
    [[nodiscard]] Probe probe(double angle, double cells) const;

    [[nodiscard]] const orrery::EnergyField& readsField(std::string_view field);
    /// A kind is named as in the world's IDs, and may be made later.
    Presence readsPresence(const std::string& kind);
    Neighbours readsNeighbours(const std::string& kind, double radius);

    /// How much to eat from the cell that the actor ends the tick in. Rivals are served in a fair random order.
    Claim<std::uint32_t> claimsField(std::string_view field);
    /// The chance to kill one random actor of that kind in its cell, after grazing, and take its energy.
    Claim<float> claimsPrey(const std::string& kind);
    /// Whether to have a child, if it survives the hunt and can pay.
    Claim<std::uint8_t> claimsBirth();
    /// Whether to have a child with another of its kind in reach. Each picks one of the willing by lot, and those who
    /// pick each other pay half each.
    Claim<std::uint8_t> claimsMate(const Trait& reach);

    /// Refuses the kind unless `holds`, in a message that names this component.
    void require(bool holds, const std::string& problem) const;
    /// Declares how far it looks or moves, which is how far a rank sees into its neighbours' land. Probes and radii
    /// count by themselves. Refuses the kind unless `cells` is from 0 to 2^20.
    [[nodiscard]] float distance(double cells) const;
    /// The same for all the values of a trait, which it then declares.
    Locus distance(const Trait& cells, const std::string& name);

private:
    KindBuilder* builder_;
};

}  // namespace april
