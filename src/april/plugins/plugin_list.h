#pragma once

#include <filesystem>
#include <mutex>
#include <vector>

#include <april/plugins/aprilplugininterf.h>

namespace april {

/// The plugins that are loaded, behind AprilLibrary's calls. Any thread may use it, and so may a plugin's callbacks.
class PluginList {
public:
    [[nodiscard]] static PluginList& instance();

    /// Throws std::runtime_error with the reason, or whatever the plugin threw.
    AprilPluginInterf& load(const std::filesystem::path& file);
    bool unload(AprilPluginInterf* plugin);
    /// The last loaded first.
    void unloadAll();

    [[nodiscard]] AprilPluginInterf* find(const std::filesystem::path& file) const;
    [[nodiscard]] int count() const;
    [[nodiscard]] Catalogue catalogue() const;

private:
    struct Entry {
        std::filesystem::path file;
        AprilPluginInterf* plugin;
    };

    mutable std::recursive_mutex mutex_;
    std::vector<Entry> entries_;
};

}  // namespace april
