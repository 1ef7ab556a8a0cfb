#include <april/aprillibrary.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

#include <april/logic/actuatorfactory.h>
#include <april/logic/brainfactory.h>
#include <april/logic/eventfactory.h>
#include <april/logic/genericactorfactory.h>
#include <april/logic/reflexfactory.h>
#include <april/logic/sensorfactory.h>
#include <april/logic/worldfactory.h>

#include "april/plugins/plugin_list.h"

namespace april {
namespace {

template <class F>
Factory* createStockFactory(World* world, const std::string& /*name*/) {
    return new F(world);
}

template <class... F>
std::map<std::string, FactoryCreator> stockCreators() {
    return {{make<F>(nullptr)->factoryName(), &createStockFactory<F>}...};
}

/// Each listed world and world factory carries a reference. Users' code never runs under the lock.
struct Lists {
    std::mutex mutex;
    bool open = false;
    std::vector<World*> worlds;
    World* current = nullptr;
    std::map<std::string, WorldFactory*> worldFactories;
    std::map<std::string, FactoryCreator> creators;

    bool unlist(const World* world) {
        const auto found = std::ranges::find(worlds, world);
        if (found == worlds.end()) return false;
        const auto next = worlds.erase(found);
        if (current == world) current = worlds.empty() ? nullptr : *(next == worlds.begin() ? next : next - 1);
        return true;
    }

    [[nodiscard]] World* worldAt(std::ptrdiff_t index) const {
        return index >= 0 && index < std::ssize(worlds) ? worlds[index] : nullptr;
    }
};

/// Never destroyed, so that a static object may release its world while the program exits.
Lists& allLists() {
    static auto* const kLists = new Lists;
    return *kLists;
}

template <class Work>
auto locked(const Work& work) {
    const std::scoped_lock lock(allLists().mutex);
    return work(allLists());
}

}  // namespace

AprilLibrary* AprilLibrary::unique() {
    static AprilLibrary library;
    return locked([](const Lists& lists) { return lists.open; }) ? &library : nullptr;
}

void AprilLibrary::list(World* world) {
    locked([&](Lists& lists) {
        if (!lists.open) return;
        lists.worlds.push_back(world);
        world->incRef();
        if (lists.worlds.size() == 1) lists.current = world;
    });
}

void AprilLibrary::list(WorldFactory* factory, const std::string& name) {
    locked([&](Lists& lists) {
        if (lists.open && lists.worldFactories.try_emplace(name, factory).second) factory->incRef();
    });
}

void AprilLibrary::forget(const World* world) {
    locked([&](Lists& lists) { lists.unlist(world); });
}

void AprilLibrary::forget(const WorldFactory* factory) {
    locked([&](Lists& lists) {
        std::erase_if(lists.worldFactories, [&](const auto& entry) { return entry.second == factory; });
    });
}

bool AprilLibrary::hasWorld(const World* world) {
    return locked([&](const Lists& lists) { return std::ranges::count(lists.worlds, world) > 0; });
}

bool AprilLibrary::remWorld(World* world) {
    if (!locked([&](Lists& lists) { return lists.unlist(world); })) return false;
    adopt(world)->stop();
    return true;
}

World* AprilLibrary::worldAt(int index) {
    return locked([&](const Lists& lists) { return lists.worldAt(index); });
}

World* AprilLibrary::neighbour(const World* world, std::ptrdiff_t step) {
    return locked([&](const Lists& lists) {
        const auto found = std::ranges::find(lists.worlds, world);
        return found == lists.worlds.end() ? nullptr : lists.worldAt(found - lists.worlds.begin() + step);
    });
}

int AprilLibrary::worldsCount() {
    return locked([](const Lists& lists) { return static_cast<int>(lists.worlds.size()); });
}

World* AprilLibrary::findWorld(const std::string& name) {
    return locked([&](const Lists& lists) {
        return lists.worldAt(std::ranges::find(lists.worlds, name, &World::name) - lists.worlds.begin());
    });
}

std::string AprilLibrary::uniqueWorldName(const std::string& pattern) {
    const std::size_t place = std::min(pattern.find("%1"), pattern.size());
    for (int number = 1;; ++number) {
        std::string name = std::string(pattern).replace(place, 2, std::to_string(number));
        if (findWorld(name) == nullptr) return name;
    }
}

World* AprilLibrary::crtWorld() {
    return locked([](const Lists& lists) { return lists.current; });
}

bool AprilLibrary::setCrtWorld(World* world) {
    return locked([&](Lists& lists) {
        if (world != nullptr && std::ranges::count(lists.worlds, world) == 0) return false;
        lists.current = world;
        return true;
    });
}

bool AprilLibrary::registerFactory(const std::string& name, FactoryCreator creator) {
    return locked([&](Lists& lists) {
        return lists.open && creator != nullptr && lists.creators.try_emplace(name, creator).second;
    });
}

bool AprilLibrary::unregisterFactory(const std::string& name, FactoryCreator creator) {
    return locked([&](Lists& lists) {
        const auto found = lists.creators.find(name);
        return found != lists.creators.end() && found->second == creator && lists.creators.erase(name) > 0;
    });
}

Factory* AprilLibrary::factoryForString(World* world, const std::string& name) {
    const FactoryCreator creator =
        locked([&](const Lists& lists) { return lists.creators.contains(name) ? lists.creators.at(name) : nullptr; });
    return creator == nullptr ? nullptr : creator(world, name);
}

WorldFactory* AprilLibrary::findWorldFactory(const std::string& name) {
    return locked([&](const Lists& lists) {
        return lists.worldFactories.contains(name) ? lists.worldFactories.at(name) : nullptr;
    });
}

}  // namespace april

bool initAprilLibrary() {
    using namespace april;
    const bool opened = locked([](Lists& lists) {
        if (std::exchange(lists.open, true)) return false;
        lists.creators = stockCreators<ActorFactory, GenericActorFactory, SensorFactory, ReflexFactory, BrainFactory,
                                       ActuatorFactory, EventFactory>();
        return true;
    });
    if (opened) make<WorldFactory>("World.Factory.Default");
    return true;
}

void endAprilLibrary() {
    using namespace april;
    while (World* world = AprilLibrary::worldAt(AprilLibrary::worldsCount() - 1)) AprilLibrary::remWorld(world);
    const auto worldFactories = locked([](Lists& lists) {
        lists.open = false;
        lists.creators.clear();
        return std::exchange(lists.worldFactories, {});
    });
    for (const auto& [name, factory] : worldFactories) factory->decRef();
    PluginList::instance().unloadAll();
}
