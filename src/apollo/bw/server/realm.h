#pragma once

#include <functional>
#include <future>
#include <memory>
#include <vector>

#include <apollo/bw/observer.h>
#include <apollo/bw/server.h>

#include "apollo/bw/core.h"
#include "apollo/bw/server/controllers.h"
#include "apollo/bw/server/ecosystem.h"
#include "apollo/bw/server/lives.h"
#include "apollo/bw/server/persistence.h"
#include "apollo/bw/server/players.h"
#include "apollo/bw/server/post_office.h"
#include "apollo/bw/server/saves.h"
#include "apollo/bw/server/spaces.h"

namespace apollo::bw {

/// What an entity may still need after its server has ended.
struct Anchor {
    Definitions definitions;
    Server* server = nullptr;  ///< Null once it has.
};

/// The inside of a Server: its state, and the pieces that work on it.
///
/// The tables and timers are in a simulation of their own, not in the world's: they end with the process, so they must
/// stay out of the world's snapshot, and they must outlast a world that is built again. Ids are the world's.
struct Realm {
    Realm(Server& owner, Definitions given, ServerOptions settings);
    Realm(const Realm&) = delete;
    Realm& operator=(const Realm&) = delete;
    ~Realm() = default;

    [[nodiscard]] static Realm& of(const Server& server) { return *server.realm_; }

    [[nodiscard]] Core& core(Side side) const { return Core::of(side == Side::Cell ? cells : bases); }
    /// Runs the game's code. False if it threw.
    template <class Code>
    bool run(Side side, const Code& code) const {
        return core(side).run(code);
    }
    /// Work for the disk: on a thread of its own, or else when its result is asked for.
    template <class Work>
    [[nodiscard]] auto launch(Work work) const {
        return std::async(options.writesInBackground ? std::launch::async : std::launch::deferred, std::move(work));
    }
    /// The side whose code is running; the base's for the host's own.
    [[nodiscard]] Side callingSide() const { return Core::calling() == &cells ? Side::Cell : Side::Base; }
    [[nodiscard]] bool isBusy() const { return ticking || core(Side::Base).isBusy() || core(Side::Cell).isBusy(); }
    [[nodiscard]] double time() const { return static_cast<double>(clock.time()) / options.ticksPerSecond; }
    [[nodiscard]] orrery::Simulation& idSource() { return options.world ? *options.world : clock; }

    Server& server;
    ServerOptions options;
    std::shared_ptr<Anchor> anchor;
    const Definitions& definitions;
    ServerCounts counts;
    ServerObserver nobody;
    ServerObserver* observer = &nobody;
    bool ticking = false;
    bool started = false;

    orrery::Simulation clock;
    Runtime bases{clock, options.ticksPerSecond};
    Runtime cells{clock, options.ticksPerSecond};
    std::vector<Population> populations{definitions.types().size()};
    SharedData globalData;
    std::vector<std::function<void(bool)>> readyHandlers;

    Lives lives{*this};
    Ecosystem ecosystem{*this};
    Spaces spaces{*this};
    Controllers controllers{*this};
    PostOffice mail{*this};
    Persistence persistence{*this};
    Saves saves{*this};
    Players players{*this};
};

}  // namespace apollo::bw
