#pragma once

#include <cstddef>
#include <string>

#include <april/april.h>

/// Opens the library. It may be called again, also after endAprilLibrary().
bool initAprilLibrary();

/// Stops and releases the worlds that are still listed, then the world factories, then the plugins.
void endAprilLibrary();

class AprilPluginInterf;

namespace april {

class Catalogue;
class Factory;
class World;
class WorldFactory;

/// Makes the factory that is registered under `name`. The caller owns one reference.
using FactoryCreator = Factory* (*)(World* world, const std::string& name);

/// The process's lists of worlds and factories. Any thread may call it. While it is closed the lists are empty and
/// take nothing.
class AprilLibrary {
public:
    /// Null while the library is closed.
    [[nodiscard]] static AprilLibrary* unique();

    [[nodiscard]] static bool hasWorld(const World* world);
    /// Stops the world and drops the library's reference. From inside a tick, the world lasts to its end.
    static bool remWorld(World* world);
    [[nodiscard]] static World* firstWorld() { return worldAt(0); }
    [[nodiscard]] static World* worldAt(int index);
    [[nodiscard]] static int worldsCount();
    [[nodiscard]] static World* findWorld(const std::string& name);
    /// A name that no listed world has: `pattern` with the first free number, from 1, in place of "%1" or after it.
    [[nodiscard]] static std::string uniqueWorldName(const std::string& pattern = "World %1");

    /// The first world at first; when the current one is removed, the one before it, else the one after.
    [[nodiscard]] static World* crtWorld();
    /// False unless `world` is listed or null.
    static bool setCrtWorld(World* world);

    /// False if the name is taken.
    static bool registerFactory(const std::string& name, FactoryCreator creator);
    /// False unless `creator` is the one registered.
    static bool unregisterFactory(const std::string& name, FactoryCreator creator);
    /// Null for an unknown name. The caller owns one reference.
    [[nodiscard]] static Factory* factoryForString(World* world, const std::string& name);
    [[nodiscard]] static WorldFactory* findWorldFactory(const std::string& name);

    /// Runs the code of a shared library; one that is loaded already is only returned. Null, with the reason in
    /// `error`, for a file that is missing, no plugin, built for another version, or that refuses.
    static AprilPluginInterf* loadPlugIn(const std::string& path, std::string* error = nullptr);
    /// Its types leave the catalogue. Worlds that use them run on.
    static bool unloadPlugIn(AprilPluginInterf* plugin);
    static bool unloadPlugIn(const std::string& path);
    [[nodiscard]] static AprilPluginInterf* findPlugIn(const std::string& absolutePath);
    /// A relative path starts at the working folder.
    [[nodiscard]] static AprilPluginInterf* findPlugInRel(const std::string& path);
    [[nodiscard]] static int pluginsCount();
    /// The built-in types of component, and those of the loaded plugins.
    [[nodiscard]] static Catalogue catalogue();

private:
    friend class World;
    friend class WorldFactory;

    AprilLibrary() = default;

    static void list(World* world);
    static void list(WorldFactory* factory, const std::string& name);
    /// For an object whose constructor threw: takes it off its list and leaves its count alone.
    static void forget(const World* world);
    static void forget(const WorldFactory* factory);
    [[nodiscard]] static World* neighbour(const World* world, std::ptrdiff_t step);
};

}  // namespace april
