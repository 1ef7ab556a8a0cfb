#include "april/plugins/plugin_list.h"

#include <algorithm>
#include <stdexcept>

#include <april/aprillibrary.h>

#include "engine/plugin_library.h"

namespace april {
namespace {

/// Absolute, so that the system's search path plays no part.
std::filesystem::path pluginKey(const std::filesystem::path& file) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(file, ignored), ignored);
}

AprilPluginInterf& openPlugin(const std::filesystem::path& file) {
    const auto instance = reinterpret_cast<AprilPluginInterf* (*)()>(
        orrery::findInPlugin(file, "aprilPluginVersion", "aprilPluginInstance"));
    if (!instance) throw std::runtime_error("it is not a plugin: it has no APRIL_PLUGIN");
    return *instance();
}

}  // namespace

PluginList& PluginList::instance() {
    static PluginList list;
    return list;
}

AprilPluginInterf& PluginList::load(const std::filesystem::path& file) {
    const std::scoped_lock lock(mutex_);
    if (!std::filesystem::is_regular_file(file)) throw std::runtime_error("there is no such file");
    AprilPluginInterf& plugin = openPlugin(pluginKey(file));
    if (std::ranges::count(entries_, &plugin, &Entry::plugin) != 0) return plugin;
    // Listed first, so that a plugin which loads itself finds itself.
    entries_.push_back({pluginKey(file), &plugin});
    bool ready = false;
    try {
        ready = plugin.initialised();
        if (!ready) throw std::runtime_error("its initialised() refused");
        static_cast<void>(catalogue());  // Refuses a type that is taken.
    } catch (...) {
        std::erase_if(entries_, [&](const Entry& entry) { return entry.plugin == &plugin; });
        if (ready) plugin.unloading();
        throw;
    }
    return plugin;
}

bool PluginList::unload(AprilPluginInterf* plugin) {
    const std::scoped_lock lock(mutex_);
    if (std::erase_if(entries_, [&](const Entry& entry) { return entry.plugin == plugin; }) == 0) return false;
    plugin->unloading();
    return true;
}

void PluginList::unloadAll() {
    const std::scoped_lock lock(mutex_);
    while (!entries_.empty()) unload(entries_.back().plugin);
}

AprilPluginInterf* PluginList::find(const std::filesystem::path& file) const {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(entries_, pluginKey(file), &Entry::file);
    return found == entries_.end() ? nullptr : found->plugin;
}

int PluginList::count() const {
    const std::scoped_lock lock(mutex_);
    return static_cast<int>(entries_.size());
}

Catalogue PluginList::catalogue() const {
    const std::scoped_lock lock(mutex_);
    Catalogue catalogue;
    for (const Entry& entry : std::vector(entries_)) entry.plugin->addComponents(catalogue);
    return catalogue;
}

AprilPluginInterf* AprilLibrary::loadPlugIn(const std::string& path, std::string* error) {
    try {
        if (!unique()) throw std::runtime_error("the library is closed; call initAprilLibrary() first");
        return &PluginList::instance().load(path);
    } catch (const std::exception& refusal) {
        if (error) *error = refusal.what();
        return nullptr;
    }
}

bool AprilLibrary::unloadPlugIn(AprilPluginInterf* plugin) { return PluginList::instance().unload(plugin); }

bool AprilLibrary::unloadPlugIn(const std::string& path) { return unloadPlugIn(findPlugInRel(path)); }

AprilPluginInterf* AprilLibrary::findPlugIn(const std::string& absolutePath) {
    return std::filesystem::path(absolutePath).is_absolute() ? findPlugInRel(absolutePath) : nullptr;
}

AprilPluginInterf* AprilLibrary::findPlugInRel(const std::string& path) { return PluginList::instance().find(path); }

int AprilLibrary::pluginsCount() { return PluginList::instance().count(); }

Catalogue AprilLibrary::catalogue() { return PluginList::instance().catalogue(); }

}  // namespace april
