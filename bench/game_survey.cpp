// A game server on inputs that nobody tuned it to, each at three sizes: game_survey [PART OF A CASE'S NAME]
//
// A figure is the game's thread's CPU time for each item, so a row that grows to the right is a cliff.

#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <functional>

#include <apollo/bw/sessions.h>
#include <orrery/client/client.h>
#include <orrery/engine/random.h>
#include <orrery/script/scripts.h>
#include <orrery/store/sqlite_database.h>

#include "support.h"

namespace {

namespace bw = apollo::bw;
namespace fs = std::filesystem;

const fs::path kFolder = fs::temp_directory_path() / fmt::format("orrery-survey-{}", getpid());

template <class Work>
double timeOf(const Work& work) {
    const double start = bench::cpuNanoseconds();
    work();
    return bench::cpuNanoseconds() - start;
}

struct Seat : bw::Link {
    explicit Seat(const std::string& name) : reader(name, "") {}

    void send(std::string_view message) override { bytes += message; }
    [[nodiscard]] std::size_t queuedBytes() const override { return 0; }
    void close(bw::Farewell /*farewell*/, std::string_view /*text*/) override {}

    orrery::client::Client reader;
    bw::ClientId client = 0;
    std::string bytes;
};

/// The game in bench/scripted, with a database on disk.
struct Game {
    explicit Game(float radius = 80, bw::SessionOptions limits = {})
        : server(bw::Definitions::load(GAME),
                 {.database = std::make_shared<orrery::SqliteDatabase>(kFolder / "game.db"),
                  .saveSeconds = 0,
                  .writesInBackground = true,
                  .aoiRadius = radius}),
          sessions(server, [this](const bw::Login& who) { sessions.admit(who.client, "Player", who.name); }, limits) {
        server.setExceptionHandler([](const std::exception_ptr&) { bench::fail("the game threw"); });
    }

    void join(int count) {
        for (int each = 0; each < count; ++each) {
            const auto& seat = seats.emplace_back(std::make_shared<Seat>(std::to_string(seats.size())));
            sessions.receive(seat->client = sessions.open(seat), seat->reader.takeMessage());
        }
    }

    /// Spreads them over a square before anyone sees another.
    Game& populate(int count, double metresEach) {
        side = std::sqrt(count) * metresEach;
        join(count);
        while (server.counts().cells < seats.size()) {
            server.deliverMail();
            server.save();
        }
        for (const auto& seat : seats) cellOf(*seat).teleport({}, anywhere(), {});
        return settle();
    }

    Game& settle() {
        for (int each = 0; each < 5; ++each) tick();
        return *this;
    }

    bw::Vector3 anywhere() {
        return {static_cast<float>(random.uniform(0, side)), 0, static_cast<float>(random.uniform(0, side))};
    }

    bw::CellEntity& cellOf(const Seat& seat) const { return *server.findCell(server.playerOf(seat.client)->id()); }

    void walk() {
        for (const auto& seat : seats) {
            bw::CellEntity& cell = cellOf(*seat);
            cell.setPosition(cell.position() + bw::Vector3{static_cast<float>(random.uniform(-1, 1)), 0, 0});
        }
    }

    double tick() {
        for (const auto& seat : seats) seat->bytes.clear();
        return timeOf([&] { server.tick(); });
    }

    /// The median of some ticks, each with what `work` takes before it.
    double each(const std::function<void()>& work) {
        std::vector<double> times(7);
        for (double& time : times) {
            time = timeOf(work);
            time += tick();
        }
        return bench::median(times);
    }

    /// At the prompt, which would print an unused result. On the cell, where `players` are all the players and `p` the
    /// first.
    double python(const std::string& line) {
        run("players = [e for e in BigWorld.entities.values() if e.className == 'Player']; p = players[0]");
        return each([&] { run(line); });
    }

    void run(const std::string& line) {
        const orrery::script::PromptAnswer answer = scripts.evaluate(0, line + "\n\n", bw::Side::Cell);
        if (answer.failed) bench::fail(answer.output.c_str());
    }

    bw::Server server;
    orrery::script::Scripts scripts{server, GAME, {.scriptSeconds = 60}};
    bw::Sessions sessions;
    std::vector<std::shared_ptr<Seat>> seats;
    orrery::Random random{1};
    double side = 0;
};

double walking(int players, double metresEach, float radius = 80) {
    Game game(radius);
    return game.populate(players, metresEach).each([&] { game.walk(); }) / players;
}

double scripted(int players, const std::string& line) { return Game().populate(players, 20).python(line) / players; }

/// For one player whom another sees, after `filling` has given it `n` items.
double withItems(int n, const std::string& filling, const std::string& line) {
    Game game;
    game.populate(2, 1).python(fmt::format("n = {}; {}", n, filling));
    return game.python(line);
}

double withTypes(int types) {
    std::string names;
    fs::create_directory(kFolder / "entity_defs");
    for (int each = 0; each < types; ++each) {
        names += fmt::format("<T{}/>", each);
        fs::copy(GAME "/scripts/entity_defs/Player.def", kFolder / fmt::format("entity_defs/T{}.def", each));
    }
    std::ofstream(kFolder / "entities.xml")
        << "<root><ClientServerEntities>" << names << "</ClientServerEntities></root>";
    return timeOf([&] {
        bw::Server server(bw::Definitions::load(kFolder));
        const orrery::script::Scripts scripts(server, kFolder);
        const bw::Sessions sessions(server, {});
        server.tick();
    });
}

struct Case {
    const char* name;
    int usualSize;
    double (*nanosecondsEach)(int size);
};

constexpr const char* kFillBag = "p.bag = [{'count': 1}] * n";

// clang-format off
const Case kCases[] = {
    {"A tick of a walking player, 60 in view", 2000, [](int n) { return walking(n, 20); }},
    {"... who sees nobody", 2000, [](int n) { return walking(n, 500); }},
    {"... who sees 500 m, and up to 600 others", 2000, [](int n) { return walking(n, 40, 500); }},
    {"... in one crowd, for each pair", 200, [](int n) { return walking(n, 0.5) / n; }},
    {"... once that crowd is all in view", 200, [](int n) {
         Game game;
         game.populate(n, 0.5);
         while (game.sessions.counts().enters < n * (n - 1ULL)) game.tick();
         game.each([&] { game.walk(); });
         return game.each([&] { game.walk(); }) / n / n;
     }},
    {"... alone in a space of its own", 2000, [](int n) {
         Game game;
         for (const auto& seat : game.populate(n, 20).seats) {
             bw::Base& room = game.server.createBase("Player");
             room.createInNewSpace();
             game.server.deliverMail();
             game.cellOf(*seat).teleport(room.cell(), {}, {});
         }
         return game.settle().each([&] { game.walk(); }) / n;
     }},
    {"... standing, while one logs out a tick", 2000, [](int n) {
         Game game;
         return game.populate(n, 20).each([&, next = 0]() mutable { game.sessions.close(++next, bw::Farewell::Left); }) / n;
     }},
    {"A tick of a still entity far from the player", 20'000, [](int n) {
         Game game;
         game.populate(1, 1).side = 1e5;
         for (int each = 0; each < n; ++each) game.server.createEntity("Target", 1, game.anywhere());
         return game.settle().each([] {}) / n;
     }},
    {"A client reads a move, in a crowd", 200, [](int n) {
         Game game(80, {.bytesPerSecond = 1e9});
         game.populate(n, 0.5).join(1);
         while (game.server.counts().cells < game.seats.size()) game.server.tick();
         Seat& seat = *game.seats.back();
         std::vector<double> times(15);
         for (double& time : times) {
             time = timeOf([&] { seat.reader.receive(seat.bytes); }) / n;
             game.walk();
             game.tick();
         }
         if (std::cmp_not_equal(seat.reader.entities().size(), n)) bench::fail("the client does not see the crowd");
         return bench::median(times);
     }},
    {"Python: a write that 60 see", 2000, [](int n) { return scripted(n, "for e in players: e.health += 1"); }},
    {"Python: a call to 60 clients", 2000, [](int n) { return scripted(n, "for e in players: e.allClients.hear('Hi')"); }},
    {"Python: a step, then a search", 2000, [](int n) {
         return scripted(n, "for e in players: e.position += (1, 0, 0); near = e.entitiesInRange(30)");
     }},
    {"Python: a tick of a movement with a trap", 2000, [](int n) {
         Game game;
         game.populate(n, 20).python("for e in players: e.met = e.met or e.addProximity(30); way = e.moveToPoint((0, 0, 0), 5)");
         return game.each([] {}) / n;
     }},
    {"Python: making and destroying an entity in view", 2000, [](int n) {
         Game game;
         game.populate(1, 1);
         return game.python(fmt::format("made = [each.destroy() for each in globals().get('made', ()) if each] + "
                                        "[BigWorld.createEntity('Target', 1, (i % 70, 0, 0)) for i in range({})]", n)) / n;
     }},
    {"Python: an item of an array is changed", 10'000, [](int n) {
         return withItems(n, kFillBag, "for item in p.bag: item.count += 1") / n;
     }},
    {"... appended and popped", 10'000, [](int n) {
         return withItems(n, kFillBag, "for _ in range(1000): p.bag.append({'count': 1}); last = p.bag.pop()") / 1000;
     }},
    {"... popped while all are held", 1000, [](int n) {
         return withItems(n, "", fmt::format("{}; held = list(p.bag); _ = [p.bag.pop() for _ in held]", kFillBag)) / n;
     }},
    {"... taken from its front", 1000, [](int n) {
         return withItems(n, kFillBag, "for _ in range(1000): p.bag.append(p.bag.pop(0))") / 1000;
     }},
    {"... assigned with all the others", 10'000, [](int n) {
         return withItems(n, "k = 0", "k += 1; p.bag = [{'count': k}] * n") / n;
     }},
    {"Python: a key of a dict in which one changes", 10'000, [](int n) {
         return withItems(n, "p.notes = dict.fromkeys(range(n), 0)", "p.notes[0] += 1") / n;
     }},
    {"A first login, among many at once", 2000, [](int n) { Game game; return timeOf([&] { game.populate(n, 500); }) / n; }},
    {"A logout, among many at once", 2000, [](int n) {
         Game game;
         game.populate(n, 20);
         return (timeOf([&] { game.sessions.closeAll(bw::Farewell::Left); }) + game.tick()) / n;
     }},
    {"A player's share of a save's tick", 2000, [](int n) {
         Game game;
         std::ignore = game.populate(n, 500).server.startSave();
         return game.tick() / n;
     }},
    {"... of a logout's, if all have changed", 2000, [](int n) {
         Game game;
         game.populate(n, 500).python("for e in players: e.health += 1");
         game.sessions.close(game.seats.back()->client, bw::Farewell::Left);
         return game.tick() / n;
     }},
    {"... of a save's, with 100 items in a bag", 500, [](int n) {
         Game game;
         game.populate(n, 500).python("for e in players: e.bag = [{'count': 1}] * 100");
         std::ignore = game.server.startSave();
         return game.tick() / n;
     }},
    {"An entity is loaded at the start", 2000, [](int n) {
         if (Game game; true) {
             for (int each = 0; each < n; ++each) game.server.createBase("Player").writeToDB({}, true);
             game.server.stop();
         }
         Game game;
         return timeOf([&] { game.server.start(); }) / n;
     }},
    {"A player's share of a reload", 2000, [](int n) {
         Game game;
         return game.populate(n, 500).each([&] { game.scripts.reload(); }) / n;
     }},
    {"A type's share of the start", 400, [](int n) { return withTypes(n) / n; }},
};
// clang-format on

}  // namespace

int main(int argc, char** argv) {
    fmt::print("{:<50}{:>8}{:>12}{:>12}{:>12}\n", "ns each, at a tenth, one and ten times a size of", "", "x 0.1",
               "x 1", "x 10");
    for (const Case& each : kCases) {
        if (argc > 1 && std::string_view(each.name).find(argv[1]) == std::string_view::npos) continue;
        fmt::print("{:<50}{:>8}", each.name, each.usualSize);
        for (const int size : {each.usualSize / 10, each.usualSize, each.usualSize * 10}) {
            fs::create_directory(kFolder);
            fmt::print("{:>12.1f}", bench::inFreshProcess([&] { return each.nanosecondsEach(size); }));
            fs::remove_all(kFolder);
        }
        fmt::print("\n");
    }
}
