#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include <april/builtin.h>
#include <april/logic/actuatorfactory.h>
#include <april/logic/brainfactory.h>
#include <april/logic/director.h>
#include <april/logic/genericactorfactory.h>
#include <april/logic/reflexfactory.h>
#include <april/logic/sensorfactory.h>

namespace april {

/// Counts the objects that exist, to show that nothing leaks and when things end.
struct Counting {
    Counting() { ++existing; }
    Counting(const Counting&) = delete;
    ~Counting() { --existing; }

    static inline int existing = 0;
};

/// A part that does what a test tells it.
template <class Base>
class Scripted final : public Base, Counting {
public:
    using Script = std::function<void(Scripted&)>;

    Scripted(Actor* actor, Script script, Energy cost = 0, Energy energy = 0)
        : Base(actor, cost, energy), script_(std::move(script)) {}

    void tell(std::size_t slot, float value) const { this->report(slot, value); }
    void fire() const { this->trigger(); }
    [[nodiscard]] float order(std::size_t slot) const { return this->command(slot); }

private:
    void doSteps(int /*steps*/) override {
        if (script_) script_(*this);
    }

    Script script_;
};

template <class Base>
ComponentSpec scripted(const typename Scripted<Base>::Script& script, const Wiring& wiring = {},
                       const std::string& name = "scripted") {
    return objectComponent<Scripted<Base>>(name, wiring, script);
}

/// A batch component that does what a test tells it: `declare` returns what runs.
class ScriptedBatch final : public BatchComponent {
public:
    using Run = std::function<void(Chunk&)>;
    using Declare = std::function<Run(Declaration&)>;

    explicit ScriptedBatch(Declare declare) : declare_(std::move(declare)) {}
    void declare(Declaration& declaration) override { run_ = declare_(declaration); }
    void run(Chunk& chunk) const override { run_(chunk); }

private:
    Declare declare_;
    Run run_;
};

inline ComponentSpec scriptedBatch(const ScriptedBatch::Declare& declare) {
    return batchComponent<ScriptedBatch>("scripted", declare);
}

/// A started world whose ledger is audited, and which must leave nothing behind.
class Stage : public testing::Test {
protected:
    void open(orrery::Bounds bounds, Energy energy = 10000, std::uint64_t seed = 1) {
        if (world) world->simulation().audit();
        world = make<World>(WorldSpec{.name = "stage", .energy = energy, .seed = seed, .bounds = bounds});
        world->start();
    }

    void SetUp() override { open({.width = 10, .height = 10}); }

    void TearDown() override {
        if (world) world->simulation().audit();
        world = nullptr;
        EXPECT_EQ(Counting::existing, 0);
    }

    /// Named, and long-lived unless the spec says otherwise.
    ID kind(KindSpec spec) {
        if (spec.name.empty()) spec.name = "kind" + std::to_string(world->allocatedIds().size());
        if (spec.age == 0) spec.age = 100000;
        return addKind(*world, spec);
    }

    [[nodiscard]] Ref<Actor> spawn(ID id) const { return adopt(world->createActor(id)); }

    [[nodiscard]] Ref<Actor> spawnAt(ID id, float x, float y, float heading = 0) const {
        Ref<Actor> actor = spawn(id);
        actor->moveTo(x, y);
        actor->turn(-actor->heading());
        actor->turn(heading);
        return actor;
    }

    void advance(int ticks = 1) const {
        for (int tick = 0; tick < ticks; ++tick) world->advance();
        world->simulation().audit();
    }

    [[nodiscard]] std::vector<Actor*> everyone() const {
        std::vector<Actor*> actors;
        for (Actor* actor = world->firstActor(); actor != nullptr; actor = nextActor_(actor)) actors.push_back(actor);
        return actors;
    }

    Ref<World> world;
};

}  // namespace april
