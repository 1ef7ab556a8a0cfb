#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <april/logic/actor.h>
#include <april/logic/eventsource.h>
#include <orrery/engine/mind.h>
#include <orrery/engine/mortality.h>
#include <orrery/space/bounds.h>

#include "april/archive/objects.h"

namespace april {

class Kind;
class Life;

/// Marks the factories that addKind() makes. They hold nothing but parameters, so they are not saved.
class MadeFromSpec {};

/// A world's first part: its area, and all the state that is not in tables and fields: IDs, factories, kinds, users'
/// objects and events. It adds nothing to the digest of a world that has only batch components.
class Archivist final : public orrery::Area, public orrery::MindReader, public orrery::Mortality {
public:
    explicit Archivist(Life& life);

    /// Call before each tick. What is there before the first is taken to be made again by the code that builds a world.
    void noteSetUp() {
        if (!setUp_) rememberSetUp();
    }
    [[nodiscard]] bool isLoading() const { return loading_; }

    [[nodiscard]] std::uint64_t digest() const override;
    void save(Archive& archive) const override;
    void load(const Archive& archive) override;
    void afterLoad() override;

    void watch(std::span<const orrery::Id> ids) override;
    [[nodiscard]] std::optional<orrery::Mind> mindOf(orrery::Id id) const override;
    std::optional<Energy> hunt(const orrery::Table& table, orrery::Row row, Energy& hunter) override;

    /// The base forms of World's calls, which a simulation's save or load reaches too, for a derived class's state.
    bool saveWorld(Archive& archive);
    bool loadWorld(const Archive& archive);
    /// Throws with the reason.
    void saveToFile(const std::string& file);

private:
    /// Which call the save or load came in by.
    enum class Door : std::uint8_t { None, Simulation, World };

    struct SetUp {
        std::map<ID, std::uint64_t> dnaDigests;  ///< Of each kind's factory.
        std::size_t sources = 0;
    };

    /// An actor that has been made again, and waits for its row.
    struct Returning {
        Ref<Actor> actor;
        orrery::Id id;
        std::vector<Ref<ActorComp>> parts;
        Energy savedCost = 0;  ///< Of its DNA.
    };

    /// A kind's default DNA when it was saved, and now.
    struct Drift {
        DNA was;
        DNA now;
        Energy addedCost = 0;  ///< To every row of the kind.

        /// What a DNA has from the default follows it; what is its own stays.
        [[nodiscard]] DNA applied(DNA dna) const;
    };

    struct ActorLists;
    struct SavedParts;

    void rememberSetUp();
    void saveObjects(Archive& archive, SaveFor purpose) const;
    void makeObjects(const Archive& archive);
    void fillObjects(const Archive& archive);
    void clearActors();
    void saveWhole(Archive& archive) const;
    void loadWhole(const Archive& archive);
    void goBack(const Archive* before, std::size_t fields);

    void saveIds(Archive& archive) const;
    void loadIds(const Archive& archive, bool areInUse);
    void saveKinds(Archive& archive) const;
    void loadKinds(const Archive& archive);
    void dropKindsBut(const std::vector<Kind*>& kept);
    void resettle(Kind& kind, const Archive& saved);

    [[nodiscard]] static DNA defaultDna(const ActorFactory* factory, ID kind);
    [[nodiscard]] static std::vector<DNA> dnasOf(const ActorFactory& factory);
    [[nodiscard]] static std::uint64_t dnaDigest(const ActorFactory& factory);
    void saveFactories(Archive& archive, SaveFor purpose) const;
    void makeFactories(const Archive& archive);
    void saveDnas(const ActorFactory& factory, ID kind, Archive& archive) const;
    void loadDnas(ActorFactory& factory, const Archive& archive, bool isNew) const;
    void fillFactories(const Archive& archive);

    [[nodiscard]] static bool hasDnaOfItsOwn(const Actor& actor);
    void hashActors(Archive& archive) const;
    void saveActors(Archive& archive) const;
    void saveActor(const Actor& actor, ActorLists& lists, Archive& states) const;
    void makeActors(const Archive& archive);
    [[nodiscard]] Ref<Actor> makeActor(ID kind, const std::string& className);
    void makeParts(Returning& returning, SavedParts& saved, const ClassList& classes);
    void embodyActors();
    void fillActors(const Archive& archive);

    void saveEvents(Archive& archive, SaveFor purpose) const;
    void makeEvents(const Archive& archive);
    void makeSources(const Archive& archive);
    void fillEvents(const Archive& archive);
    void saveDirector(Archive& archive, SaveFor purpose) const;
    void makeDirector(const Archive& archive);

    Life* life_;
    std::optional<SetUp> setUp_;
    mutable Door door_ = Door::None;
    bool mayLend_ = false;
    bool loading_ = false;

    // From load() to afterLoad().
    const Archive* archive_ = nullptr;
    std::map<ID, Drift> drifts_;
    std::vector<Returning> returning_;
    std::vector<std::function<void()>> factoryUndos_;
};

/// Sets a variable for as long as it lasts.
template <class T>
class Meanwhile {
public:
    Meanwhile(T& variable, T value) : variable_(&variable), former_(std::exchange(variable, std::move(value))) {}
    Meanwhile(const Meanwhile&) = delete;
    Meanwhile& operator=(const Meanwhile&) = delete;
    ~Meanwhile() { *variable_ = std::move(former_); }

private:
    T* variable_;
    T former_;
};

/// Groups that are named "0", "1" and so on, in that order.
[[nodiscard]] std::vector<const Archive*> numberedGroups(const Archive& archive);

/// An empty archive if there is no such group.
[[nodiscard]] const Archive& groupOrNothing(const Archive& archive, std::string_view name);

}  // namespace april
