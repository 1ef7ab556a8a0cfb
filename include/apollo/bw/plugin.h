#pragma once

#include <filesystem>

#include <orrery/engine/version.h>

namespace apollo::bw {

class Server;

/// Binds a game's classes and callbacks to a server that has not started.
using GameSetUp = void (*)(Server&);

/// Loads a shared library for good, and returns what its BIGWORLD_GAME names; null if it has none. Throws
/// std::runtime_error if the file cannot be loaded, or was built for another version.
[[nodiscard]] GameSetUp loadGamePlugin(const std::filesystem::path& file);

}  // namespace apollo::bw

/// Put it in one source file of the plugin, outside any namespace.
#define BIGWORLD_GAME(setUp)                                                                                   \
    extern "C" [[gnu::visibility("default")]] const char* bigworldGameVersion() { return ::orrery::kVersion; } \
    extern "C" [[gnu::visibility("default")]] void bigworldGameSetUp(::apollo::bw::Server& server) { setUp(server); }
