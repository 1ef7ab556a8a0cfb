// A million entities through the BigWorld facade, beside an unordered_map of shared_ptr with the same factory and
// hooks: create them, then look each up, then destroy each, both in random order. Every run is a fresh process.

#include <bigworld/BigWorld.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <unordered_map>

#include "support.h"

namespace {

using BigWorld::Entity;
using BigWorld::EntityId;

constexpr std::size_t kEntities = 1'000'000;

std::size_t hookCalls = 0;

struct Avatar final : Entity {
    Avatar() : Entity("Avatar") {}
    void onEnterWorld() override { ++hookCalls; }
    void onLeaveWorld() override { ++hookCalls; }
    void onDestroy() override { ++hookCalls; }
};

std::shared_ptr<Entity> makeAvatar() { return std::make_shared<Avatar>(); }

struct FacadeRegistry {
    FacadeRegistry() { BigWorld::registerEntityFactory("Avatar", makeAvatar); }

    static EntityId create() { return BigWorld::createEntity("Avatar")->id(); }
    static std::shared_ptr<Entity> find(EntityId id) { return BigWorld::entity(id); }
    static void destroy(EntityId id) { BigWorld::destroyEntity(id); }
};

class MapRegistry {
public:
    EntityId create() {
        const std::shared_ptr<Entity> entity = factories_.at("Avatar")();
        entities_.emplace(++lastId_, entity);
        entity->onEnterWorld();
        return lastId_;
    }

    std::shared_ptr<Entity> find(EntityId id) const {
        const auto found = entities_.find(id);
        return found == entities_.end() ? nullptr : found->second;
    }

    void destroy(EntityId id) {
        if (const auto node = entities_.extract(id)) {
            node.mapped()->onLeaveWorld();
            node.mapped()->onDestroy();
        }
    }

private:
    std::unordered_map<std::string, BigWorld::EntityFactory> factories_{{"Avatar", makeAvatar}};
    std::unordered_map<EntityId, std::shared_ptr<Entity>> entities_;
    EntityId lastId_ = 0;
};

/// Nanoseconds an entity: create, look up, destroy, and their sum.
using Costs = std::array<double, 4>;

double timeEach(std::vector<EntityId>& ids, auto work) {
    const double start = bench::cpuNanoseconds();
    for (EntityId& id : ids) work(id);
    return (bench::cpuNanoseconds() - start) / ids.size();
}

template <class Registry>
Costs timeRegistry() {
    Registry registry;
    std::vector<EntityId> ids(kEntities);
    std::mt19937_64 random(1);
    std::size_t found = 0;
    const double create = timeEach(ids, [&](EntityId& id) { id = registry.create(); });
    std::ranges::shuffle(ids, random);
    const double find = timeEach(ids, [&](EntityId id) { found += registry.find(id) ? 1 : 0; });
    std::ranges::shuffle(ids, random);
    const double destroy = timeEach(ids, [&](EntityId id) { registry.destroy(id); });
    if (found != kEntities || hookCalls != 3 * kEntities) std::abort();
    return {create, find, destroy, create + find + destroy};
}

/// Returns the median total.
double report(const char* name, const std::vector<Costs>& runs) {
    std::printf("  %-14s", name);
    double middle = 0;
    for (std::size_t column = 0; column < Costs().size(); ++column) {
        std::vector<double> times(runs.size());
        std::ranges::transform(runs, times.begin(), [&](const Costs& costs) { return costs[column]; });
        middle = bench::median(times);
        std::printf(" %8.1f", middle);
    }
    std::printf("\n");
    return middle;
}

}  // namespace

int main() {
    std::vector<Costs> facade;
    std::vector<Costs> map;
    for (int run = 0; run < 5; ++run) {
        facade.push_back(bench::inFreshProcess(timeRegistry<FacadeRegistry>));
        map.push_back(bench::inFreshProcess(timeRegistry<MapRegistry>));
    }
    std::printf("a million entities, ns each\n  %-14s   create  look up  destroy    total\n", "");
    const double ours = report("Orrery", facade);
    bench::printSpeedUp("unordered_map", report("unordered_map", map) / ours, 2);
}
