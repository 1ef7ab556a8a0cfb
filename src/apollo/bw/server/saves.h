#pragma once

#include <functional>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include <apollo/bw/server.h>

namespace apollo::bw {

/// Saves of the whole game. One takes the entities and the world at one moment, and writes the world once the entities
/// are stored, so that the database is never the older of the two.
class Saves {
public:
    explicit Saves(Realm& realm) : realm_(realm) {}

    /// As Server::startSave().
    [[nodiscard]] std::future<std::string> ask();
    /// Begins a save that is due or asked for, and goes on with it as far as takes no waiting.
    void tick();
    /// As Server::save(). `askFirst` is whether onPreArchive() is heeded. What `prepare` writes is part of the save.
    std::string saveNow(bool askFirst, const std::function<void()>& prepare = {});

private:
    struct Save {
        std::vector<std::promise<std::string>> askers;
        std::uint64_t batch = 0;  ///< Persistence's, which has its entities.
        std::function<void()> writeWorld = {};
        std::future<void> written = {};  ///< From when the entities are stored.
        std::string shortfall = {};
    };

    void begin(bool askFirst, const std::function<void()>& prepare = {});
    /// Returns the shortfall once the save has ended.
    std::optional<std::string> proceed(bool waits);
    /// Runs a step. If that throws, so does this, and the save ends.
    template <class Step>
    auto orGiveUp(const Step& step);

    Realm& realm_;
    double begunAt_ = 0;
    std::vector<std::promise<std::string>> askers_;  ///< Of the next.
    std::optional<Save> save_;
};

}  // namespace apollo::bw
