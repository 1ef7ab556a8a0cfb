#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "run/run_folder.h"

namespace orrery::game {

/// Where a game keeps all that it writes. A backup is such a folder too.
struct StateFolder {
    std::filesystem::path path;

    [[nodiscard]] static StateFolder of(const std::filesystem::path& game) { return {game / "state"}; }

    [[nodiscard]] std::filesystem::path database() const { return path / "game.db"; }
    [[nodiscard]] std::filesystem::path world() const { return path / "world.snap"; }
    [[nodiscard]] std::filesystem::path console() const { return path / "console.sock"; }

    /// For the operator, after a save. Throws std::runtime_error with a shortfall, as Server::save() gives it.
    [[nodiscard]] std::string sayIsSaved(std::string_view done, const std::string& shortfall) const;
    /// Makes it if need be, and lets only its owner in. Throws InputError.
    void makePrivate() const;
    /// What /metrics asks for. It is made at the first call, and lasts.
    [[nodiscard]] std::string metricsToken() const;
};

/// The one process's right to a game's state.
class StateLock {
public:
    /// Throws InputError if another has it.
    explicit StateLock(const StateFolder& state);

private:
    std::optional<FolderLock> lock_;
};

}  // namespace orrery::game
