// Actors with four trivial object components, beside the plain structure: a linked list of heap objects.

#include <array>
#include <cstdio>
#include <memory>
#include <random>

#include <april/batch/kind_spec.h>

#include "support.h"

namespace {

constexpr std::uint64_t kLongLife = 1'000'000'000;

namespace plain {

struct Actor;

/// What every counted, listed object of the 2013 library carried.
struct Node {
    virtual ~Node() = default;
    int references = 1;
    std::uint64_t payload = 0;
    Node* next = nullptr;
    Node* prev = nullptr;
};

struct Part : Node {
    virtual void doSteps(int steps) = 0;
    Actor* actor = nullptr;
    std::uint64_t cost = 1;
    std::uint64_t energy = 1;
};

template <int kRole>
struct Counter final : Part {
    void doSteps(int more) override { steps += more; }
    std::uint64_t steps = 0;
};

struct Actor final : Node {
    std::uint64_t birth = 0;
    std::uint64_t age = 0;
    std::uint64_t death = kLongLife;
    std::uint64_t energy = 5 * kLongLife;
    std::uint64_t cost = 5;
    std::array<std::unique_ptr<Part>, 4> parts{std::make_unique<Counter<0>>(), std::make_unique<Counter<1>>(),
                                               std::make_unique<Counter<2>>(), std::make_unique<Counter<3>>()};
};

class World {
public:
    World() { ends_.next = ends_.prev = &ends_; }
    World(const World&) = delete;
    ~World() {
        while (ends_.next != &ends_) kill(static_cast<Actor*>(ends_.next));
    }

    Actor* create() {
        auto* actor = new Actor;
        actor->next = &ends_;
        actor->prev = ends_.prev;
        ends_.prev = ends_.prev->next = actor;
        return actor;
    }

    static void kill(Actor* actor) {
        actor->prev->next = actor->next;
        actor->next->prev = actor->prev;
        delete actor;
    }

    void advance() {
        for (Node* next = ends_.next; next != &ends_;) {
            auto* actor = static_cast<Actor*>(std::exchange(next, next->next));
            if (actor->birth + ++actor->age >= actor->death || actor->energy < actor->cost) {
                kill(actor);
                continue;
            }
            actor->energy -= actor->cost;
            for (const auto& first : actor->parts) {
                for (Node* part = first.get(); part != nullptr; part = part->next) static_cast<Part*>(part)->doSteps(1);
            }
        }
    }

    static std::uint64_t steps(const Actor* actor) { return static_cast<Counter<2>&>(*actor->parts[2]).steps; }

private:
    Node ends_;
};

}  // namespace plain

template <class Base>
struct Counter final : Base {
    explicit Counter(april::Actor* actor) : Base(actor, 1, 1) {}
    void doSteps(int more) override { steps += more; }
    std::uint64_t steps = 0;
};

class AprilWorld {
public:
    AprilWorld() {
        using namespace april;
        world_->simulation().setThreads(1);
        kind_ = addKind(*world_, {.name = "counter",
                                  .energy = 5 * kLongLife,
                                  .cost = 1,
                                  .age = kLongLife,
                                  .sensors = {objectComponent<Counter<Sensor>>("sensor")},
                                  .reflexes = {objectComponent<Counter<Reflex>>("reflex")},
                                  .brains = {objectComponent<Counter<Brain>>("brain")},
                                  .actuators = {objectComponent<Counter<Actuator>>("actuator")}});
        world_->start();
    }

    april::Actor* create() { return april::adopt(world_->createActor(kind_)); }
    void kill(april::Actor* actor) { world_->killActor(actor); }
    void advance() { world_->advance(); }
    static std::uint64_t steps(const april::Actor* actor) {
        return static_cast<Counter<april::Brain>*>(actor->firstBrain())->steps;
    }

private:
    april::Ref<april::World> world_ = april::make<april::World>(april::WorldSpec{.energy = april::Energy{1} << 62});
    april::ID kind_;
};

/// Nanoseconds.
struct Costs {
    double create = 0;
    double fresh = 0;    ///< An actor-tick.
    double replace = 0;  ///< A death and a birth.
    double churned = 0;  ///< An actor-tick, once the population has been replaced twice over at random.
};

template <class World>
Costs measure(std::size_t count) {
    World world;
    std::vector<decltype(world.create())> actors(count);
    const auto timeEach = [](std::size_t items, const auto& work) {
        const double start = bench::cpuNanoseconds();
        work();
        return (bench::cpuNanoseconds() - start) / static_cast<double>(items);
    };
    const auto timeTicks = [&] {
        const std::size_t ticks = 1 + (1'000'000 / count);
        const std::uint64_t before = World::steps(actors[0]);
        std::vector<double> rounds(5);
        for (double& round : rounds) {
            round = timeEach(ticks * count, [&] {
                for (std::size_t tick = 0; tick < ticks; ++tick) world.advance();
            });
        }
        if (World::steps(actors[0]) != before + (rounds.size() * ticks)) bench::fail("a part missed a tick");
        return bench::median(rounds);
    };
    Costs costs;
    costs.create = timeEach(count, [&] { std::ranges::generate(actors, [&] { return world.create(); }); });
    costs.fresh = timeTicks();
    std::mt19937_64 random(1);
    for (int tick = 0; tick < 10; ++tick) {
        costs.replace += timeEach(2 * count, [&] {
            for (std::size_t i = 0; i < count / 5; ++i) {
                auto*& actor = actors[random() % count];
                world.kill(actor);
                actor = world.create();
            }
        });
        world.advance();
    }
    costs.churned = timeTicks();
    return costs;
}

}  // namespace

int main() {
    for (const std::size_t count : {1'000, 100'000, 1'000'000}) {
        const Costs ours = bench::inFreshProcess([&] { return measure<AprilWorld>(count); });
        const Costs list = bench::inFreshProcess([&] { return measure<plain::World>(count); });
        std::printf("%zu actors, ns:  actor-tick  after churn  createActor  death and birth\n", count);
        for (const auto& [name, costs] : {std::pair{"Orrery", ours}, std::pair{"linked list", list}}) {
            std::printf("  %-14s %10.1f %12.1f %12.0f %16.0f\n", name, costs.fresh, costs.churned, costs.create,
                        costs.replace);
        }
        const double target = count == 1'000 ? 1 / 1.5 : 2;
        bench::printSpeedUp("the list, fresh", list.fresh / ours.fresh, target);
        bench::printSpeedUp("the list, after churn", list.churned / ours.churned, target);
    }
}
