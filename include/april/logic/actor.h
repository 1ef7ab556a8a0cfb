#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <april/logic/actuator.h>
#include <april/logic/brain.h>
#include <april/logic/dna.h>
#include <april/logic/partlist.h>
#include <april/logic/reflex.h>
#include <april/logic/sensor.h>
#include <april/logic/world.h>

namespace april {

class Kind;

/// One actor, as an object that you may derive from. It is *bare* from its constructor, which gives the world a second
/// reference, until it is born: all zeros, and passed over by ticks. *Alive*, it reads its row of its kind's table.
/// *Dead*, it keeps that row's last values, less the energy, for whoever still holds it.
class Actor : public Component {
public:
    explicit Actor(World* world);

    /// Null once the world is gone.
    [[nodiscard]] World* world() const { return world_.get(); }

    /// Permanent; 0 while bare.
    [[nodiscard]] orrery::Id id() const { return id_; }
    [[nodiscard]] ID kind() const { return dna_.kind(); }
    [[nodiscard]] std::string kindName() const;
    [[nodiscard]] const DNA& dna() const;
    [[nodiscard]] ID identificator() const override { return kind(); }
    [[nodiscard]] Factory* factory() const override;

    [[nodiscard]] bool isAlive() const { return kind_ != nullptr; }
    /// Whether it will not see another tick, for age or because it is not alive.
    [[nodiscard]] bool dies() const { return !isAlive() || age() >= toLive(); }
    [[nodiscard]] std::uint64_t birth() const;
    /// The last tick of its span.
    [[nodiscard]] std::uint64_t death() const;
    [[nodiscard]] std::uint64_t age() const;
    /// Its whole span, not what is left.
    [[nodiscard]] std::uint64_t toLive() const;
    [[nodiscard]] std::uint64_t generation() const;

    [[nodiscard]] Energy energy() const;
    /// Its own and its parts'.
    [[nodiscard]] Energy totalEnergy() const;
    /// Its upkeep a tick: its DNA's and its parts'.
    [[nodiscard]] Energy cost() const;

    [[nodiscard]] float x() const;
    [[nodiscard]] float y() const;
    /// Degrees anticlockwise from east, within ±180.
    [[nodiscard]] float heading() const;
    /// Wraps, or stops at the wall. False unless it is alive and the place is finite.
    bool moveTo(float x, float y);
    /// To the left. False unless it is alive.
    bool turn(float degrees);

    /// What the sensors wrote in this tick, and what the actuators will read, in the order of the DNA. Outside the
    /// components' stage of a tick, and past the counts, reads give 0 and writes are lost.
    [[nodiscard]] std::size_t inputCount() const;
    [[nodiscard]] std::size_t outputCount() const;
    [[nodiscard]] float input(std::size_t index) const;
    void setOutput(std::size_t index, float value);

    /// Its object components, newest first.
    [[nodiscard]] Sensor* firstSensor() const { return static_cast<Sensor*>(parts_.newest(Role::Sensor)); }
    [[nodiscard]] Reflex* firstReflex() const { return static_cast<Reflex*>(parts_.newest(Role::Reflex)); }
    [[nodiscard]] Brain* firstBrain() const { return static_cast<Brain*>(parts_.newest(Role::Brain)); }
    [[nodiscard]] Actuator* firstActuator() const { return static_cast<Actuator*>(parts_.newest(Role::Actuator)); }

    /// By `identificator()`.
    [[nodiscard]] Sensor* findSensor(ID id) const { return static_cast<Sensor*>(find(firstSensor(), id)); }
    [[nodiscard]] Reflex* findReflex(ID id) const { return static_cast<Reflex*>(find(firstReflex(), id)); }
    [[nodiscard]] Brain* findBrain(ID id) const { return static_cast<Brain*>(find(firstBrain(), id)); }
    [[nodiscard]] Actuator* findActuator(ID id) const { return static_cast<Actuator*>(find(firstActuator(), id)); }

    /// Drops the actor's reference, and frees the part's energy. False unless the part is this actor's.
    bool remSensor(Sensor* part) { return remove(part); }
    bool remReflex(Reflex* part) { return remove(part); }
    bool remBrain(Brain* part) { return remove(part); }
    bool remActuator(Actuator* part) { return remove(part); }

    /// In the world's list. From a dead actor, the living one that would have been its neighbour.
    [[nodiscard]] Actor* next() const override;
    [[nodiscard]] Actor* prev() const override;

protected:
    ~Actor() override;

    /// A step of a birth: asks the factories for the object components that the DNA names. An override calls the base;
    /// false refuses the birth.
    virtual bool decodeDNA();

    /// A step of a birth, after the energy has moved: the base gives the actor its id and row. An override must call
    /// it.
    virtual void makeAlive();

private:
    friend class ActorComp;
    friend class ActorFactory;
    friend class Archivist;
    friend class Nursery;
    friend class Parts;
    friend class Roster;
    friend class Schedule;
    friend class World;

    /// What a dead actor remembers.
    struct Last {
        std::uint64_t birth = 0;
        std::uint64_t age = 0;
        std::uint64_t span = 0;
        std::uint64_t generation = 0;
        Energy cost = 0;
        float x = 0;
        float y = 0;
        float heading = 0;
        orrery::Id older = orrery::kNoId;  ///< Nobody lived between these two and it.
        orrery::Id newer = orrery::kNoId;
    };

    [[nodiscard]] static Component* find(Component* first, ID id);
    bool remove(ActorComp* part);
    [[nodiscard]] orrery::Row row() const;
    [[nodiscard]] Energy& account() const;

    Kind* kind_ = nullptr;
    orrery::Id id_ = orrery::kNoId;
    PartList parts_;
    mutable DNA dna_;
    mutable bool dnaWhole_ = true;          ///< False while its batch components' genes are only in its row.
    std::uint32_t place_ = orrery::kNoRow;  ///< Bare, in the list of the bare; alive, in the schedule.
    WorldLink world_;
    Last last_;
};

}  // namespace april
