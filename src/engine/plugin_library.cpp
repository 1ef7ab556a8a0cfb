#include "engine/plugin_library.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <stdexcept>
#include <string_view>

#include <orrery/engine/version.h>

namespace orrery {

void* findInPlugin(const std::filesystem::path& file, const char* version, const char* entry) {
    // The path is absolute, so that the system's search path plays no part. The handle is never closed: the code may
    // be in use long after its plugin is unloaded.
    void* library = dlopen(std::filesystem::absolute(file).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
        throw std::runtime_error(fmt::format("it is not a library built for Orrery {}: {}", kVersion, dlerror()));
    }
    const auto builtFor = reinterpret_cast<const char* (*)()>(dlsym(library, version));
    if (builtFor == nullptr) return nullptr;
    if (std::string_view(builtFor()) != kVersion) {
        throw std::runtime_error(
            fmt::format("it was built for Orrery {}, and this is {}; build it again", builtFor(), kVersion));
    }
    return dlsym(library, entry);
}

}  // namespace orrery
