// The example game's meadow under greedy players, as fast as it will go: endurance [TICKS [PLAYERS]]
//
// Each player runs at the nearest animal, and harvests and hunts as often as the game's own scripts allow. It fails if
// a kind dies out, the hunting stops paying, a script raises, or the energy does not add up.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>

#include <apollo/bw/energy_accounts.h>
#include <orrery/scenario/scenario.h>
#include <orrery/script/scripts.h>
#include <orrery/space/energy_field.h>
#include <orrery/store/sqlite_database.h>

namespace {

namespace bw = apollo::bw;

class Glutton {
public:
    Glutton(bw::Server& server, bw::ClientId client) : server_(server), client_(client) {
        server.logOn({client, "Player", fmt::format("glutton{}", client)}, {});
    }

    void act(orrery::Tick tick, const orrery::Bounds& meadow) {
        const bw::CellEntity* body = this->body();
        if (body == nullptr) return;
        if (tick % 2 == 0) call(*body, "gather");
        if (!prey_ || !prey_->exists()) choosePrey(*body, meadow);
        if (!prey_) return;
        const bw::Vector3 way = wayTo(*body, *prey_, meadow);
        constexpr double kStep = 0.5;
        server_.clientMove(client_, 0,
                           body->position() + (way * static_cast<float>(kStep / std::max(way.length(), kStep))), {});
        if (way.length() < 2) call(*body, "pounce");
    }

    [[nodiscard]] std::uint64_t catches() const { return body()->get<std::uint64_t>("catches"); }

private:
    [[nodiscard]] const bw::CellEntity* body() const {
        const bw::Proxy* player = server_.playerOf(client_);
        return player == nullptr ? nullptr : server_.findCell(player->id());
    }

    static bw::Vector3 wayTo(const bw::CellEntity& from, const bw::EntityView& to, const orrery::Bounds& meadow) {
        const bw::Vector3 way = to.position() - from.position();
        return {std::remainder(way.x, static_cast<float>(meadow.width)), 0,
                std::remainder(way.z, static_cast<float>(meadow.height))};
    }

    void choosePrey(const bw::CellEntity& body, const orrery::Bounds& meadow) {
        std::vector<bw::EntityView> seen = body.entitiesInRange(body.aoiRadius());
        std::erase_if(seen, [](const bw::EntityView& other) { return !other.type().isActor; });
        const auto nearest =
            std::ranges::min_element(seen, {}, [&](const auto& other) { return wayTo(body, other, meadow).length(); });
        prey_ = nearest == seen.end() ? std::nullopt : std::optional(*nearest);
    }

    void call(const bw::CellEntity& body, std::string_view name) {
        server_.clientCall(client_, 0, bw::Side::Cell, body.type().method(bw::Side::Cell, name).clientIndex, {});
    }

    bw::Server& server_;
    bw::ClientId client_;
    std::optional<bw::EntityView> prey_;
};

bool endures(orrery::Tick ticks, std::size_t players) {
    const orrery::LoadedModel model = orrery::loadScenario({.file = GAME "/meadow.toml", .threads = 1});
    orrery::Simulation& world = *model.simulation;
    const bw::EnergyAccounts& accounts = bw::EnergyAccounts::of(world);
    const orrery::EnergyField& grass = *world.find<orrery::EnergyField>("grass");
    const orrery::Energy budget = world.ledger().total();
    bw::Server server(
        bw::Definitions::load(GAME),
        {.database = std::make_shared<orrery::SqliteDatabase>(":memory:"), .world = model.simulation, .aoiRadius = 20});
    const orrery::script::Scripts scripts(server, GAME);
    server.start();
    std::vector<Glutton> gluttons;
    while (gluttons.size() < players) gluttons.emplace_back(server, gluttons.size() + 1);

    std::map<std::string, std::size_t> fewest;
    std::uint64_t caughtBefore = 0;
    bool isWell = true;
    for (orrery::Tick tick = 1; tick <= ticks; ++tick) {
        for (Glutton& glutton : gluttons) glutton.act(tick, grass.bounds());
        world.advance();
        server.tick();
        for (const orrery::Table* kind : world.all<orrery::Table>()) {
            std::size_t& least = fewest.try_emplace(kind->name(), kind->count()).first->second;
            least = std::min<std::size_t>(least, kind->count());
        }
        if (tick % (ticks / 10) != 0) continue;

        world.audit();
        std::uint64_t caught = 0;
        for (const Glutton& glutton : gluttons) caught += glutton.catches();
        fmt::print("tick {:>9}: {} caught; players hold {}, grass {}; fewest", tick, caught, accounts.energyHeld(),
                   grass.energyHeld());
        for (const auto& [kind, least] : std::exchange(fewest, {})) {
            fmt::print(" {} {}", kind, least);
            isWell = isWell && least > 0;
        }
        fmt::print("\n");
        std::fflush(stdout);
        isWell = isWell && (players == 0 || caught > std::exchange(caughtBefore, caught));
    }
    return isWell && world.ledger().total() == budget && server.counts().exceptions == 0;
}

}  // namespace

int main(int argc, char** argv) {
    const orrery::Tick ticks = argc > 1 ? std::max(std::stoll(argv[1]), 1000LL) : 1'000'000;
    const bool hasEndured = endures(ticks, argc > 2 ? std::stoul(argv[2]) : 20);
    fmt::print("The meadow {}.\n", hasEndured ? "endured" : "did not endure");
    return hasEndured ? 0 : 1;
}
