#pragma once

#include <future>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "run/history.h"
#include "serve/game/habitat.h"
#include "serve/game/state_folder.h"
#include "serve/game/vitals.h"
#include "serve/viewer/viewer.h"

namespace orrery::game {

/// The operator's page: the viewer, with the game's entities on its map and the server's charts beside its own.
class Dashboard {
public:
    using Clock = viewer::Clock;

    Dashboard(http::Server& web, std::string name, StateFolder state, double ticksPerSecond);

    /// With the token.
    [[nodiscard]] const std::string& link() const { return viewer_.link(); }

    /// Gives a world the measures that become the server's charts.
    void addMeasures(Simulation& world);
    /// After each tick, which took so many seconds. It throws if the ecosystem's energy does not add up.
    void note(const LoadedModel& model, const Vitals& vitals, double seconds);
    /// Shows a world, at first and whenever it has been built again.
    void follow(const LoadedModel& model);
    /// Carries out the page's orders, and sends it frames.
    void serve(Habitat& habitat, apollo::bw::Server& server, Clock::time_point idleUntil);

private:
    /// A point of the charts.
    struct Reading {
        Vitals before{};
        Vitals after{};
        double seconds = 1;
        double longestTick = 0;
    };

    /// The history refers to the statistics, and those to the world.
    struct Charts {
        explicit Charts(std::shared_ptr<Simulation> of) : world(std::move(of)) {}

        std::shared_ptr<Simulation> world;
        Statistics statistics{*world};
        History history{statistics.series()};
    };

    [[nodiscard]] std::string edit(const viewer::Order& order, Habitat& habitat);
    void inviteNewTypes(const apollo::bw::Server& server);
    /// With what `deed` returns or throws.
    template <class Deed>
    void answer(const viewer::Order& order, const Deed& deed);

    viewer::Viewer viewer_;
    std::string name_;
    StateFolder state_;
    viewer::Playback playback_;
    std::vector<std::pair<viewer::Order, std::future<std::string>>> saves_;  ///< That are under way.
    std::vector<bool> isInvited_;                                            ///< By type.
    Reading reading_;
    Clock::time_point readAt_ = Clock::now();
    std::unique_ptr<Charts> charts_;
};

}  // namespace orrery::game
