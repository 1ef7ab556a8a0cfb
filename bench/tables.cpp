// Tables beside EnTT: a million entities with two properties, fresh and again after five million replacements.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <entt/entity/registry.hpp>
#include <numeric>
#include <vector>

#include <orrery/engine/simulation.h>

#include "abm_cases.h"
#include "support.h"

namespace bench {
namespace {

constexpr std::size_t kEntities = 1'000'000;
constexpr std::size_t kReplacements = 5'000'000;
constexpr std::size_t kReplacementsACommit = 10'000;

/// Ids are looked up from the start, so creating pays for the index as EnTT's does.
struct TableWorld {
    using Handle = orrery::Id;

    TableWorld() {
        simulation.setThreads(1);
        static_cast<void>(table.find(orrery::kNoId));
    }

    Handle create(double value) {
        const Handle id = simulation.takeIds();
        const orrery::Row row = table.add(id);
        position[row] = value;
        velocity[row] = 1;
        return id;
    }
    void destroy(Handle id) { table.removeId(id); }
    void commit() { table.commit(simulation.workers()); }
    [[nodiscard]] double lookUp(Handle id) const { return position[table.find(id)]; }
    void iterate() const {
        for (orrery::Row row = 0; row < table.rows(); ++row) position[row] += velocity[row];
    }

    orrery::Simulation simulation;
    orrery::Table& table = simulation.add<orrery::Table>("entities", orrery::RowOrder::Any);
    orrery::Column<double> position = table.addColumn<double>("position");
    orrery::Column<double> velocity = table.addColumn<double>("velocity");
};

struct EnttWorld {
    using Handle = entt::entity;

    struct Position {
        double value;
    };
    struct Velocity {
        double value;
    };

    Handle create(double value) {
        const Handle entity = registry.create();
        positions.emplace(entity, value);
        velocities.emplace(entity, 1.0);
        return entity;
    }
    void destroy(Handle entity) { registry.destroy(entity); }
    static void commit() {}
    [[nodiscard]] double lookUp(Handle entity) const { return positions.get(entity).value; }
    void iterate() {
        registry.view<Position, const Velocity>().each([](Position& at, const Velocity& by) { at.value += by.value; });
    }

    entt::registry registry;
    entt::storage_for_t<Position>& positions = registry.storage<Position>();
    entt::storage_for_t<Velocity>& velocities = registry.storage<Velocity>();
};

/// Nanoseconds an entity.
struct TableTimes {
    std::vector<double> create;
    std::vector<double> lookUp;
    std::vector<double> iterate;
    std::vector<double> destroy;
};

/// Kept apart from its caller, so that each loop has the registers to itself.
template <class Work>
[[gnu::noinline]] double nanosecondsEach(const Work& work) {
    return milliseconds(CLOCK_PROCESS_CPUTIME_ID, work) * 1e6 / kEntities;
}

template <class Iterate>
double nanosecondsAnIteration(const Iterate& iterate) {
    constexpr int kPasses = 20;
    iterate();
    return nanosecondsEach([&] {
               for (int pass = 0; pass < kPasses; ++pass) {
                   iterate();
                   asm volatile("" ::: "memory");  // Keeps the passes apart.
               }
           }) /
           kPasses;
}

template <class World>
void timeWorld(std::size_t replacements, TableTimes& times) {
    World world;
    orrery::Random random(1);
    std::vector<typename World::Handle> handles(kEntities);
    const auto createAll = [&] {
        for (auto& handle : handles) handle = world.create(1);
    };
    const double freshCreate = nanosecondsEach(createAll);
    for (std::size_t done = 1; done <= replacements; ++done) {
        auto& handle = handles[random.below(kEntities)];
        world.destroy(handle);
        handle = world.create(1);
        if (done % kReplacementsACommit == 0) world.commit();
    }
    random.shuffle(handles);
    times.lookUp.push_back(nanosecondsEach([&] {
        double sum = 0;
        for (const auto handle : handles) sum += world.lookUp(handle);
        if (sum != kEntities) std::abort();
    }));
    times.iterate.push_back(nanosecondsAnIteration([&] { world.iterate(); }));
    times.destroy.push_back(nanosecondsEach([&] {
        for (const auto handle : handles) world.destroy(handle);
        world.commit();
    }));
    times.create.push_back(replacements == 0 ? freshCreate : nanosecondsEach(createAll));
}

double timePlainArrays() {
    std::vector<double> position(kEntities, 1);
    const std::vector<double> velocity(kEntities, 1);
    asm volatile("" ::"r"(position.data()), "r"(velocity.data()) : "memory");
    return nanosecondsAnIteration([&] {
        for (std::size_t i = 0; i < kEntities; ++i) position[i] += velocity[i];
    });
}

void compareTables(std::size_t replacements) {
    TableTimes table;
    TableTimes entt;
    std::vector<double> arrays;
    for (int run = 0; run < 5; ++run) {
        timeWorld<TableWorld>(replacements, table);
        timeWorld<EnttWorld>(replacements, entt);
        arrays.push_back(timePlainArrays());
    }
    const auto report = [&](const char* job, const auto& ours, const char* peer, const auto& theirs, double least) {
        const double ratio = median(theirs) / median(ours);
        fmt::print("  {:8} {:6.2f} ns, {:12} {:6.2f} ns: {:5.2f} times as fast, at least {:.2g}{}\n", job, median(ours),
                   peer, median(theirs), ratio, least, ratio >= least ? "" : " MISSED");
    };
    fmt::print("{} entities after {} replacements\n", kEntities, replacements);
    report("create", table.create, "EnTT", entt.create, 1);
    report("look up", table.lookUp, "EnTT", entt.lookUp, 1.5);
    report("destroy", table.destroy, "EnTT", entt.destroy, 3);
    report("iterate", table.iterate, "EnTT", entt.iterate, 1);
    report("iterate", table.iterate, "plain arrays", arrays, 1 / 1.1);
}

}  // namespace
}  // namespace bench

int main() {
    bench::compareTables(0);
    bench::compareTables(bench::kReplacements);
}
