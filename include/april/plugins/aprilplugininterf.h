#pragma once

#include <string>

#include <april/plugins/catalogue.h>
#include <orrery/engine/version.h>

namespace april {
class PluginList;
}

/// The one object of a plugin: a shared library that has a subclass of this, and names it with APRIL_PLUGIN.
/// The object and the library's code last until the process ends, so worlds may outlive its unloading.
class AprilPluginInterf {
public:
    AprilPluginInterf() = default;
    AprilPluginInterf(const AprilPluginInterf&) = delete;
    AprilPluginInterf& operator=(const AprilPluginInterf&) = delete;
    virtual ~AprilPluginInterf() = default;

    [[nodiscard]] virtual std::string name() = 0;

protected:
    /// Called first at each loading; false refuses it.
    virtual bool initialised() { return true; }
    /// Adds the types of component that scenarios can then name. It may be called many times.
    virtual void addComponents(april::Catalogue& /*catalogue*/) {}
    /// Undoes what initialised() did.
    virtual void unloading() {}

private:
    friend class april::PluginList;
};

/// Put it in one source file of the plugin, outside any namespace.
#define APRIL_PLUGIN(Class)                                                                                   \
    extern "C" [[gnu::visibility("default")]] const char* aprilPluginVersion() { return ::orrery::kVersion; } \
    extern "C" [[gnu::visibility("default")]] AprilPluginInterf* aprilPluginInstance() {                      \
        static auto* const kInstance = new Class();                                                           \
        return kInstance;                                                                                     \
    }
