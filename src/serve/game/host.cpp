#include <orrery/serve/game.h>

#include <algorithm>
#include <thread>

#include "apollo/bw/defs/files.h"
#include "net/open_files.h"
#include "serve/game/console.h"
#include "serve/game/dashboard.h"
#include "serve/game/pages.h"
#include "serve/game/plan.h"

namespace orrery {
namespace game {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// Holds the players to what the process can open, with room left for the database, snapshots and pages.
Settings withinOpenFiles(Settings settings, const Log& log) {
    constexpr std::size_t kOtherFiles = Lobby::kSpareSockets + 200;
    const std::size_t files = raiseOpenFileLimit();
    if (settings.players + kOtherFiles <= files) return settings;
    settings.players = std::max(files, kOtherFiles + 1) - kOtherFiles;
    log.say(fmt::format("This process may open {} files, so {} can play at once; see ulimit -Hn.", files,
                        settings.players));
    return settings;
}

bool isForThisMachine(const ServerAddress& address) { return address.cert.empty() && address.publicUrl.empty(); }

/// Speaks up if half of the state is missing. Without the database, a start would free the players' energy for good.
std::shared_ptr<SqliteDatabase> openDatabase(const StateFolder& state, const Settings& settings, const Log& log) {
    const bool hasWorld = std::filesystem::exists(state.world());
    if (hasWorld && !std::filesystem::exists(state.database())) {
        throw InputError(fmt::format(
            "{0} is missing, though {1} is there: all accounts, and the energy that they hold, would be lost.\n"
            "Put it back, or remove both to start afresh. To keep the ecosystem without its players, make {0} an "
            "empty file.",
            state.database().string(), state.world().string()));
    }
    auto database = std::make_shared<SqliteDatabase>(state.database());
    if (!hasWorld && !settings.ecosystem.file.empty() && !database->isEmpty()) {
        log.say(fmt::format(
            "Warning: {} is missing, though {} has been played in. A new ecosystem starts, in which players hold no "
            "energy. If that is not meant, stop the server and put the file back.",
            state.world().string(), state.database().string()));
    }
    return database;
}

void warnOfUndefinedTypes(SqliteDatabase& database, const bw::Definitions& definitions, const Log& log) {
    for (const std::string& type : database.savedTypes()) {
        if (definitions.findType(type) != nullptr) continue;
        log.say(fmt::format(
            "Warning: the database has entities of the type '{}', which is no longer defined. They are kept but "
            "not loaded, so a player who was one starts afresh. If it was renamed, stop the server and name it back.",
            type));
    }
}

/// One game, from its start to its last save.
class Host {
public:
    Host(const ModelLoader& loader, const GameRequest& request, Plan plan)
        : request_(request),
          settings_(withinOpenFiles(plan.settings, log_)),
          habitat_(loader, settings_.ecosystem, state_.world(),
                   [this](Simulation& world) { dashboard_.addMeasures(world); }),
          server_(std::move(plan.definitions), serverOptions()),
          scripts_(request.loadScripts ? request.loadScripts(server_, settings_.game) : nullptr) {
        server_.setExceptionHandler([this](const std::exception_ptr& thrown) { complainOf(thrown); });
        warnOfUndefinedTypes(*database_, server_.definitions(), log_);
        for (const bw::GameSetUp setUp : plan.setUps) setUp(server_);
        if (request.setUp) request.setUp(server_);
    }

    void run() {
        start();
        for (Clock::time_point due = Clock::now(); waitUntil(due);) {
            tick();
            due = nextAfter(due);
        }
        lobby_.close();
        if (scripts_) scripts_->stop();
        // Its sockets may have taken every file that the process can open.
        web_.reset();
        if (const std::string shortfall = server_.stop(); !shortfall.empty()) {
            throw std::runtime_error("at the last save, " + shortfall);
        }
    }

private:
    /// A game that is behind catches up, so that its time is the clock's, unless it is behind by more than this.
    static constexpr Seconds kLongestDebt{1};
    /// Between ticks, how often the players' messages and the operator's are taken in.
    static constexpr std::chrono::milliseconds kLookInterval{10};

    bw::ServerOptions serverOptions() {
        bw::ServerOptions options = settings_.game.server;
        options.database = database_;
        options.world = habitat_.world();
        options.takeWorld = [this] { return habitat_.take(); };
        options.writesInBackground = true;
        return options;
    }

    void complainOf(const std::exception_ptr& thrown) {
        try {
            std::rethrow_exception(thrown);
        } catch (const std::exception& error) {
            log_.complain(error.what());
        } catch (...) {
            log_.complain("the game threw what is no std::exception");
        }
    }

    void start() {
        if (settings_.accounts.hashCheaply) log_.say("Passwords are hashed cheaply, as only a test server's may be.");
        dashboard_.follow(habitat_.model());
        server_.start();
        // A world that cannot be saved is refused now, and not when there is something to lose.
        habitat_.take()();
        publishVitals();
        web_->start();
        if (request_.onReady) request_.onReady(links_);
    }

    /// False if the game is to stop.
    bool waitUntil(Clock::time_point due) {
        while (!request_.keepGoing || request_.keepGoing()) {
            console_.serve();
            dashboard_.serve(habitat_, server_, due);
            const Clock::time_point now = Clock::now();
            if (now >= due) return true;
            lobby_.serve();
            worked_ += Clock::now() - now;
            std::this_thread::sleep_until(std::min(due, now + kLookInterval));
        }
        return false;
    }

    void tick() {
        const Clock::time_point began = Clock::now();
        lobby_.serve();
        inWorld([&] { habitat_.timeline().makeDueChanges(); });
        server_.followWorld(habitat_.world());
        dashboard_.follow(habitat_.model());
        inWorld([&] { habitat_.timeline().simulation().advance(); });
        server_.tick();
        const double seconds = Seconds(std::exchange(worked_, {}) + (Clock::now() - began)).count();
        vitals_.noteTick(seconds);
        publishVitals();
        inWorld([&] { dashboard_.note(habitat_.model(), vitals_, seconds); });
    }

    /// A fault in the ecosystem, as in a script, does not end the game.
    template <class Work>
    void inWorld(const Work& work) {
        try {
            work();
        } catch (...) {
            ++vitals_.worldErrors;
            complainOf(std::current_exception());
        }
    }

    Clock::time_point nextAfter(Clock::time_point due) {
        const auto period = std::chrono::round<Clock::duration>(Seconds(1 / settings_.game.server.ticksPerSecond));
        due += period;
        const Clock::duration debt = Clock::now() - due;
        if (debt > Clock::duration::zero()) ++vitals_.ticksLate;
        if (debt < std::max<Seconds>(kLongestDebt, period)) return due;
        vitals_.ticksSkipped += debt / period;
        log_.complain(fmt::format("The game fell behind, and skipped {} ticks.", debt / period));
        return due + (debt / period * period);
    }

    void publishVitals() {
        const Simulation& world = *habitat_.model().simulation;
        vitals_.server = server_.counts();
        vitals_.sessions = lobby_.sessionCounts();
        vitals_.loginsAdmitted = lobby_.loginsAdmitted();
        vitals_.loginsRefused = lobby_.loginsRefused();
        vitals_.energyFree = world.ledger().free();
        vitals_.energyBound = world.ledger().bound();
        vitals_.actors = 0;
        for (const Table* table : world.all<Table>()) vitals_.actors += table->count();
        pages_.publish(vitals_);
    }

    const GameRequest& request_;
    Log log_{request_.log};
    Settings settings_;
    StateFolder state_ = StateFolder::of(request_.folder);
    StateLock lock_{state_};
    std::unique_ptr<http::Server> web_ = std::make_unique<http::Server>(request_.address);
    Pages pages_{*web_, request_.folder, isForThisMachine(request_.address) ? "" : state_.metricsToken()};
    Dashboard dashboard_{*web_, settings_.name, state_, settings_.game.server.ticksPerSecond};
    GameLinks links_{web_->url(), dashboard_.link()};
    Vitals vitals_;
    Seconds worked_{};  ///< Since the last tick.

    std::shared_ptr<SqliteDatabase> database_ = openDatabase(state_, settings_, log_);
    Habitat habitat_;
    bw::Server server_;
    std::unique_ptr<GameScripts> scripts_;
    // The lobby ends first, since its errands may hold replies to the console.
    Console console_{{state_, *database_, server_, scripts_.get(), lobby_, vitals_, links_, log_}};
    Lobby lobby_{server_, *database_, settings_, *web_, log_};
};

}  // namespace
}  // namespace game

void serveGame(const ModelLoader& loader, const GameRequest& request) {
    for (const std::string& slip : apollo::bw::misspeltTags(request.folder)) game::Log(request.log).say(slip);
    std::optional<game::Host> host;
    game::blamingTheGame([&] { host.emplace(loader, request, game::Plan(request)); });
    host->run();
}

}  // namespace orrery
