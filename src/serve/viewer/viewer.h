#pragma once

#include <chrono>
#include <exception>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <orrery/run/model.h>

#include "net/rate_limit.h"
#include "serve/http/server.h"
#include "serve/viewer/charts.h"
#include "serve/viewer/description.h"
#include "serve/viewer/families.h"
#include "serve/viewer/gallery.h"

namespace orrery::viewer {

using Clock = std::chrono::steady_clock;

/// What only the driver of a simulation knows.
struct Playback {
    bool isPaused = false;
    double speed = 0;      ///< Ticks a second; 0 is unlimited.
    std::string ending{};  ///< As run.json has it; empty while it can go on.
    std::string howItEnded{};
    std::string folder{};
    std::uint64_t seed = 0;  ///< That the run began with, whatever its schedule has made of it since.
    Edits waiting{};
    bool isGame = false;             ///< It keeps its own time, so the page offers no pause, speed or restart.
    std::size_t serverMeasures = 0;  ///< So many of the last measures are of a game's server, and are charted first.
};

/// A simulation's page, for whoever holds its token. It shows and never changes: the controls reach its owner as
/// orders. Call it on the simulation's thread, between ticks.
class Viewer {
public:
    static constexpr std::size_t kMaxWatchers = 64;
    static constexpr double kBytesPerSecond = 1.75e6;  ///< For each watcher.
    static constexpr double kShareOfTime = 0.04;       ///< Of a busy simulation's, for all watchers together.

    /// Adds its routes at `path`, which starts and ends with a slash.
    explicit Viewer(http::Server& server, const std::string& path = "/");
    Viewer(const Viewer&) = delete;
    Viewer& operator=(const Viewer&) = delete;
    ~Viewer();

    /// With the token.
    [[nodiscard]] const std::string& link() const { return link_; }

    /// Shows a world from now on.
    void start(const LoadedModel& model);
    /// The same for one that has been built afresh, with the state of the last.
    void follow(const LoadedModel& model);
    /// Shows a table from elsewhere too, in this world and all that follow.
    void invite(Guest guest);
    /// It observes the tables that had no observer. Whoever observes the others passes their births on to this.
    [[nodiscard]] TableObserver& births() { return families_; }

    /// Call before each show().
    [[nodiscard]] std::vector<Order> takeOrders();
    /// Whether a frame has ever been sent.
    [[nodiscard]] bool hasBeenSeen() const { return hasBeenSeen_; }
    /// A line for the watcher who gave an order.
    void answer(const Order& order, std::string text);
    /// The same for an order that has failed. The page offers a restart with a value that `suitsNewWorld`.
    void refuse(const Order& order, const std::exception& refusal, bool suitsNewWorld = false);
    /// Has the playback, the parameters and all else sent again. A tick needs no such call.
    void refresh() { ++edition_; }

    /// Sends a frame to those who are ready for one, and is quick if nobody is. What is done before `idleUntil` costs
    /// the simulation nothing, and so does not count against kShareOfTime.
    void show(const Playback& playback, const History& history, Clock::time_point idleUntil);
    /// Sleeps at most until then, and less if there is something to take or to show.
    void wait(Clock::time_point until);

    /// Tells every watcher why there will be no more.
    void fail(const std::string& reason);

private:
    struct Watcher;

    void tell(const Order& order, Json answer);
    void survey();
    void tapFollowed();
    [[nodiscard]] bool isBehind(const Watcher& watcher) const;
    [[nodiscard]] std::string frameFor(Watcher& watcher, const Playback& playback, const History& history);
    [[nodiscard]] Json statusOf(const Playback& playback) const;

    std::string link_;
    std::shared_ptr<Gallery> gallery_ = std::make_shared<Gallery>();
    std::map<std::uint64_t, std::unique_ptr<Watcher>> watchers_;

    LoadedModel model_;  ///< Its name, simulation and parameters.
    Atlas atlas_;
    Families families_;
    std::optional<GeneHistory> genes_;
    std::uint64_t run_ = 0;      ///< Counts the calls of start().
    std::uint64_t edition_ = 0;  ///< Grows with whatever changes the world's description.

    RateLimit time_{kShareOfTime, kShareOfTime / 10};  ///< In seconds.
    Clock::time_point nextLook_{};
    Clock::time_point genesDue_{};
    bool hasBeenSeen_ = false;
};

}  // namespace orrery::viewer
