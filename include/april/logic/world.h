#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <april/logic/component.h>
#include <april/logic/factoryregistry.h>
#include <april/logic/uniqueid.h>
#include <orrery/engine/simulation.h>
#include <orrery/space/energy_field.h>

namespace april {

class Actor;
class Actuator;
class Brain;
class Director;
class EventLine;
class EventSource;
class Life;
class Reflex;
class Sensor;

struct WorldSpec {
    std::string name = {};
    Energy energy = 0;
    std::uint64_t seed = 1;
    orrery::Bounds bounds = {};
};

/// Actors and events on a fixed budget of energy. It starts stopped at time 0. Use it from one thread at a time.
///
/// A call that fails gives false or null and changes nothing. The caller of a `create` call owns one reference to
/// the result; all other calls lend. Your code may make any call from inside a callback.
class World : public Component, public UniqueId, public FactoryRegistry {
public:
    /// A world of one cell. If the library is open it lists the world, and holds a second reference.
    World(std::string name, Energy totalEnergy);

    /// A world that the library never lists. Throws std::invalid_argument unless the bounds are valid.
    explicit World(const WorldSpec& spec);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const orrery::Bounds& bounds() const;
    [[nodiscard]] World* next() const override;
    [[nodiscard]] World* prev() const override;

    /// The name of the WorldFactory that makes this class of world.
    [[nodiscard]] virtual std::string factoryName() const { return "World.Factory.Default"; }

    /// The engine underneath: threads, timers, tables and the digest. Its `advance()` is this world's.
    [[nodiscard]] orrery::Simulation& simulation() const;
    void setSeed(std::uint64_t seed) { simulation().setSeed(seed); }

    // Running

    [[nodiscard]] std::uint64_t currentTime() const { return simulation().time(); }
    [[nodiscard]] bool isRunning() const { return state_ == State::Running; }
    /// Makes a default director if none is set, and returns the director's answer.
    bool start();
    /// From inside a tick, it waits for the tick's end.
    void stop();
    /// One tick; nothing while stopped or from inside a callback. If callbacks throw, the tick finishes and then the
    /// first exception is rethrown.
    void advance();
    [[nodiscard]] Director* director() const;
    /// Refused while running, and for another world's director. Null brings back the default at the next start.
    bool setDirector(Director* director);

    // Energy

    [[nodiscard]] Energy energy() const { return simulation().ledger().total(); }
    [[nodiscard]] Energy energyFree() const { return simulation().ledger().free(); }
    [[nodiscard]] Energy energyBounded() const { return simulation().ledger().bound(); }
    /// Refused while running, and below what is bound.
    bool setTotEnergy(Energy total);

    /// From the free pool to a living actor: all of `amount` or nothing.
    bool feed(Actor* actor, Energy amount);
    /// From one living actor to another: all or nothing.
    bool give(Actor* from, Actor* to, Energy amount);
    /// From a living actor to the free pool: all or nothing.
    bool take(Actor* actor, Energy amount);
    /// Up to `most` from the cell under a living actor. Returns what it got.
    Energy graze(Actor* actor, std::string_view field, Energy most);

    /// Throws std::invalid_argument if the name is taken, the spec makes no sense or the start cannot be paid.
    orrery::EnergyField& addField(std::string name, const orrery::EnergyFieldSpec& spec);
    [[nodiscard]] orrery::EnergyField* field(std::string_view name) const;

    // Actors

    /// A founder at a random place, paid for from the free pool. It first acts in the next tick.
    [[nodiscard]] Actor* createActor(ID kind);
    /// As `count` calls of createActor(), but a kind of batch components gets no Actor objects, and is made on all
    /// threads. Returns how many were born.
    std::uint64_t populate(ID kind, std::uint64_t count);
    /// A child on its parent's spot, with its DNA, mutated. The parent pays the child's whole energy.
    [[nodiscard]] Actor* createOffspring(Actor* parent);
    /// A child with the merged DNA of two living actors of one kind, who pay half each.
    [[nodiscard]] Actor* createOffspring(Actor* first, Actor* second);
    /// Returns its energy to the free pool and drops the world's reference. False unless it is alive or bare here.
    bool killActor(Actor* actor);

    /// The living, oldest first, and then the bare.
    [[nodiscard]] Actor* firstActor() const;
    /// Walks there, from the place last asked for if that is on the way.
    [[nodiscard]] Actor* actorAt(std::int64_t index) const;
    [[nodiscard]] Actor* findActor(orrery::Id id) const;
    /// The living of one kind, or of all.
    [[nodiscard]] std::uint64_t actorCount(ID kind = InvalidId) const;

    /// A new part for a bare or living actor. For a living one the free pool pays its energy at once.
    [[nodiscard]] Sensor* createSensor(Actor* actor, ID id);
    [[nodiscard]] Reflex* createReflex(Actor* actor, ID id);
    [[nodiscard]] Brain* createBrain(Actor* actor, ID id);
    [[nodiscard]] Actuator* createActuator(Actor* actor, ID id);

    // Events

    [[nodiscard]] EventSource* createEvent(ID id);
    /// The event sources, oldest first.
    [[nodiscard]] EventSource* firstEvent() const;
    [[nodiscard]] EventLine* eventLine(ID id) const;

    // Saving

    /// Both are refused while running and from inside a callback; archiveError() says why they failed.
    bool save(Archive& archive) const override;
    /// Replaces the state, and makes the factories and fields that the world lacks. Actors, their parts and events are
    /// made afresh, also when it fails and puts back what was there.
    bool load(const Archive& archive) override;
    [[nodiscard]] const std::string& archiveError() const { return archiveError_; }

    /// Whatever happens, the file is the old one or the whole new one.
    bool saveAsStg(const std::string& file, std::string& error);
    /// A stopped world, from the WorldFactory that its factoryName() named. The caller owns one reference.
    [[nodiscard]] static World* fromStg(const std::string& file, std::string& error);
    [[nodiscard]] static World* fromStg(const Archive& archive, std::string* error = nullptr);
    /// The file that it was last saved to or loaded from, or "".
    [[nodiscard]] const std::string& associatedFile() const { return associatedFile_; }

protected:
    ~World() override;

private:
    friend class Archivist;
    friend class Life;
    friend class WorldLink;

    enum class State : std::uint8_t { Stopped, Starting, Running, Stopping };

    std::string name_;
    std::string associatedFile_;
    std::string archiveError_;
    std::shared_ptr<World*> link_;
    std::unique_ptr<Life> life_;
    Ref<Director> director_;
    State state_ = State::Stopped;
    bool stopAsked_ = false;
    bool listed_ = false;
};

}  // namespace april
