#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <april/april.h>
#include <april/logic/dnaview.h>

namespace april {

class Factory;
class World;

/// The four sorts of component, in the order in which they run.
enum class Role : std::uint8_t { Sensor, Reflex, Brain, Actuator };

/// How a child gets its genes.
struct Heredity {
    bool inherit = true;  ///< False gives every child a founder's genes: a control.
    double rate = 0;      ///< The chance that a gene mutates.
    double sigma = 0;     ///< The deviation of the Gaussian noise that it then gains.

    bool operator==(const Heredity&) const = default;
};

/// What an actor is made from: its kind and numbers, the IDs of its components, and real-valued genes for each of them.
/// A value; copies share their storage until one changes.
class DNA {
public:
    struct InitData {
        ID kind_ = InvalidId;
        Energy cost_ = 0;        ///< Paid each tick.
        std::uint64_t age_ = 0;  ///< The average life span.
        Energy energy_ = 0;      ///< Needed at birth.

        bool operator==(const InitData&) const = default;
    };

    /// The genes of one component.
    struct Partition {
        ID id = InvalidId;
        std::size_t start = 0;  ///< In genes().
        std::size_t count = 0;

        bool operator==(const Partition&) const = default;
    };

    /// Places in valuesI(). From OffMax on come the IDs of the brains, actuators, sensors and reflexes.
    enum Offsets { OffKind, OffBrains, OffActuators, OffSensors, OffReflexes, OffCost, OffAge, OffEnergy, OffMax };

    DNA() = default;
    /// The kind's default, from its factory; invalid if it has none.
    DNA(World* world, ID kind);

    /// Wipes everything else.
    void initDNA(const InitData& init);

    [[nodiscard]] bool isValid() const { return kind() != InvalidId; }
    [[nodiscard]] ID kind() const;
    [[nodiscard]] Energy cost() const;
    [[nodiscard]] std::uint64_t age() const;
    [[nodiscard]] Energy energy() const;

    [[nodiscard]] const Heredity& heredity() const;
    /// False unless the rate is from 0 to 1, and sigma is finite and not negative.
    bool setHeredity(const Heredity& heredity);

    /// The lists keep their order and duplicates; only InvalidId is refused.
    bool add(Role role, ID id);
    bool addSensor(ID id) { return add(Role::Sensor, id); }
    bool addReflex(ID id) { return add(Role::Reflex, id); }
    bool addBrain(ID id) { return add(Role::Brain, id); }
    bool addActuator(ID id) { return add(Role::Actuator, id); }

    [[nodiscard]] const std::vector<ID>& components(Role role) const;
    [[nodiscard]] const std::vector<ID>& sensors() const { return components(Role::Sensor); }
    [[nodiscard]] const std::vector<ID>& reflexes() const { return components(Role::Reflex); }
    [[nodiscard]] const std::vector<ID>& brains() const { return components(Role::Brain); }
    [[nodiscard]] const std::vector<ID>& actuators() const { return components(Role::Actuator); }

    /// The integer part.
    [[nodiscard]] std::vector<std::uint64_t> valuesI() const;
    /// Keeps the genes. False if the counts disagree with the length.
    bool setValuesI(const std::vector<std::uint64_t>& values);

    /// The genes of a component; an invalid view if it has none.
    [[nodiscard]] DNAView getView(ID id) const;
    /// Missing genes are first made from the factory's averageDNA().
    DNAView getView(ID id, Factory* factory = nullptr);
    /// Too few genes first grow to `size`: by the factory's values at those places, then by random ones within ±0.5.
    DNAView getView(ID id, std::int64_t size, Factory* factory);

    /// Replaces a component's genes; none removes its partition. False for InvalidId.
    bool setGenes(ID id, std::span<const double> genes);

    /// The index in partitions(), or -1.
    [[nodiscard]] int findID(ID id) const;
    /// In order of ID.
    [[nodiscard]] const std::vector<Partition>& partitions() const;
    [[nodiscard]] std::span<const double> genes() const;

    /// Becomes the child of two valid DNAs of one kind, either of which may be this one; else invalid, and false.
    /// Its numbers are their means. It has one of their brains, and all their other components. A gene that both have
    /// comes from either at random. Then it mutates by the first one's heredity.
    bool fromMerge(const DNA& first, const DNA& second);

    /// Uniform within ±5e-7.
    [[nodiscard]] static double dnaNoise();

    /// For a DNA that is part of your own object's state; give it a group. Both throw orrery::ArchiveError.
    void save(Archive& archive) const;
    void load(const Archive& archive);

    [[nodiscard]] bool operator==(const DNA& other) const;

private:
    friend class Breeding;
    struct Data;

    [[nodiscard]] const Data& data() const;
    Data& edit();

    std::shared_ptr<Data> data_;
};

}  // namespace april
