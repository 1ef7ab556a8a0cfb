#include <apollo/bw/plugin.h>

#include "engine/plugin_library.h"

namespace apollo::bw {

GameSetUp loadGamePlugin(const std::filesystem::path& file) {
    return reinterpret_cast<GameSetUp>(orrery::findInPlugin(file, "bigworldGameVersion", "bigworldGameSetUp"));
}

}  // namespace apollo::bw
