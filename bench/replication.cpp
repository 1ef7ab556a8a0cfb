// Interest, replication and encoding for 20,000 players, through the real server, beside a plain grid.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <memory>
#include <numbers>
#include <string>
#include <unordered_set>
#include <vector>

#include <apollo/bw/sessions.h>
#include <orrery/client/client.h>
#include <orrery/engine/random.h>

#include "support.h"

namespace {

namespace bw = apollo::bw;

constexpr std::size_t kPlayers = 20'000;
constexpr float kRadius = 80;
constexpr float kHysteresis = 5;
constexpr float kSide = 2965;  // Gives 60 in view, counting those at the edges.
constexpr int kWarmUpTicks = 20;

/// Everyone walks 1% of the radius a tick over rolling ground, turning a little.
class Crowd {
public:
    struct Walker {
        bw::Vector3 position;
        float yaw;
    };

    Crowd() {
        while (walkers.size() < kPlayers)
            walkers.push_back({{uniform(0, kSide), 0, uniform(0, kSide)}, uniform(-3, 3)});
    }

    void walk() {
        for (auto& [at, yaw] : walkers) {
            yaw = std::remainder(yaw + uniform(-0.1, 0.1), 2 * std::numbers::pi_v<float>);
            at = at + bw::Vector3{std::sin(yaw), 0, std::cos(yaw)} * (kRadius / 100);
            at.y = 5 * (std::sin(at.x / 40) + std::sin(at.z / 40));
            if (at.x < 0 || at.x > kSide) yaw = -yaw;
            if (at.z < 0 || at.z > kSide) yaw = std::numbers::pi_v<float> - yaw;
            at.x = std::clamp(at.x, 0.0F, kSide);
            at.z = std::clamp(at.z, 0.0F, kSide);
        }
    }

    std::vector<Walker> walkers;

private:
    float uniform(double low, double high) { return static_cast<float>(random_.uniform(low, high)); }

    orrery::Random random_{1};
};

template <class Work>
double millisecondsOf(const Work& work) {
    const double start = bench::cpuNanoseconds();
    work();
    return (bench::cpuNanoseconds() - start) / 1e6;
}

/// Keeps a tick's message, as a socket's queue would.
struct Mailbag : bw::Link {
    void send(std::string_view message) override { bytes += message; }
    [[nodiscard]] std::size_t queuedBytes() const override { return bytes.size(); }
    void close(bw::Farewell farewell, std::string_view /*text*/) override {
        if (farewell != bw::Farewell::Shutdown) bench::fail("a client was closed");
    }

    std::string bytes;
};

struct Walking : bw::Proxy {
    void onEntitiesEnabled() override {
        set("account", accountName());
        cellData().set("name", "player " + accountName());
        cellData().set("position", (*starts)[std::stoul(accountName())].position);
        createCellEntity();
    }

    const std::vector<Crowd::Walker>* starts = nullptr;
};

bw::Definitions definitions() {
    const auto& text = bw::DataType::plain(bw::TypeKind::Unicode);
    bw::EntityType type;
    type.name = "Player";
    type.hasClient = true;
    type.volatiles = {.position = bw::kAnyDistance, .yaw = bw::kAnyDistance};
    type.properties = {
        {.name = "account", .type = text, .side = bw::Side::Base, .persistent = true, .identifier = true},
        {.name = "name", .type = text, .ownClient = true, .otherClients = true},
        {.name = "health", .type = bw::DataType::plain(bw::TypeKind::Int32), .ownClient = true, .otherClients = true}};
    bw::Definitions all;
    all.add(std::move(type));
    return all;
}

class Game {
public:
    Game() {
        server_.setFactory("Player", bw::Side::Base, [this] {
            auto player = std::make_shared<Walking>();
            player->starts = &crowd_.walkers;
            return player;
        });
        server_.start();
        for (std::size_t n = 0; n < kPlayers; ++n) {
            Seat& seat = seats_.emplace_back();
            seat.client = sessions.open(seat.bag);
            auto reader = std::make_unique<orrery::client::Client>(std::to_string(n), "");
            sessions.receive(seat.client, reader->takeMessage());
            if (n % 200 == 0) seat.reader = std::move(reader);
        }
        for (int n = 0; n < 3; ++n) server_.tick();
        for (Seat& seat : seats_) seat.player = server_.playerOf(seat.client)->id();
        for (int n = 0; n < kWarmUpTicks; ++n) tick();
    }

    /// Returns the milliseconds of the server's whole tick.
    double tick() {
        crowd_.walk();
        for (std::size_t n = 0; n < kPlayers; ++n) {
            Seat& seat = seats_[n];
            if (seat.reader) seat.reader->receive(seat.bag->bytes);
            seat.bag->bytes.clear();
            seat.request.clear();
            bw::ByteWriter out(seat.request);
            out.write(bw::protocol::Request::Move);
            out.writeCount(seat.player);
            out.write(std::uint8_t{1});
            out.write(crowd_.walkers[n].position);
            out.write(bw::Vector3{0, 0, crowd_.walkers[n].yaw});
        }
        receiving.push_back(millisecondsOf([&] {
            for (const Seat& seat : seats_) sessions.receive(seat.client, seat.request);
        }));
        return millisecondsOf([&] { server_.tick(); });
    }

    /// One client in 200 reads all that it is sent.
    void check() {
        for (std::size_t n = 0; n < kPlayers; n += 200) {
            orrery::client::Client& reader = *seats_[n].reader;
            reader.receive(seats_[n].bag->bytes);
            for (std::size_t other = 0; other < kPlayers; ++other) {
                const bw::Vector3 at = crowd_.walkers[other].position;
                const bw::Vector3 way = at - crowd_.walkers[n].position;
                if (other == n || std::max(std::abs(way.x), std::abs(way.z)) > kRadius - 0.01F) continue;
                const orrery::client::Entity* copy = reader.find(seats_[other].player);
                if (copy == nullptr || (copy->position() - at).length() > 0.01) bench::fail("a client's copy is wrong");
            }
        }
    }

private:
    struct Seat {
        std::shared_ptr<Mailbag> bag = std::make_shared<Mailbag>();
        bw::ClientId client = 0;
        bw::EntityId player = 0;
        std::string request;
        std::unique_ptr<orrery::client::Client> reader;
    };

    Crowd crowd_;
    std::vector<Seat> seats_;
    bw::Server server_{definitions(), {.aoiRadius = kRadius}};

public:
    bw::Sessions sessions{server_,
                          [this](const bw::Login& login) { sessions.admit(login.client, "Player", login.name); }};
    std::vector<double> receiving;
};

/// The usual way: a grid of cells as wide as a view's reach, and a hash set of what each watcher sees.
class PlainGrid {
public:
    PlainGrid() {
        for (int n = 0; n < kWarmUpTicks; ++n) tick();
    }

    double tick() {
        crowd_.walk();
        for (std::string& message : messages_) message.clear();
        return millisecondsOf([&] {
            for (auto& cell : cells_) cell.clear();
            for (std::uint32_t n = 0; n < kPlayers; ++n) {
                const auto& [at, yaw] = crowd_.walkers[n];
                cells_[(cellOf(at.z) * kCells) + cellOf(at.x)].push_back(n);
                poses_[n] = bw::protocol::Pose::of(at, {0, 0, yaw});
            }
            for (std::uint32_t n = 0; n < kPlayers; ++n) watch(n);
        });
    }

private:
    static constexpr int kCells = static_cast<int>(kSide / kRadius) + 3;

    static int cellOf(float coordinate) { return 1 + static_cast<int>(coordinate / kRadius); }

    void watch(std::uint32_t watcher) {
        const bw::Vector3 from = crowd_.walkers[watcher].position;
        const auto within = [&](std::uint32_t other, float radius) {
            const bw::Vector3 way = crowd_.walkers[other].position - from;
            return std::abs(way.x) <= radius && std::abs(way.z) <= radius;
        };
        bw::ByteWriter out(messages_[watcher]);
        std::erase_if(views_[watcher], [&](std::uint32_t other) {
            const bool stays = within(other, kRadius + kHysteresis);
            const auto& [at, angles] = poses_[other];
            const auto low = [](std::int32_t whole) { return static_cast<std::uint16_t>(whole); };
            stays ? out.write(std::array{low(other), low(at[0]), low(at[1]), low(at[2]), low(angles[2])})
                  : out.write(other);
            return !stays;
        });
        for (int z = cellOf(from.z) - 1; z <= cellOf(from.z) + 1; ++z) {
            for (int x = cellOf(from.x) - 1; x <= cellOf(from.x) + 1; ++x) {
                for (const std::uint32_t other : cells_[(z * kCells) + x]) {
                    if (other == watcher || !within(other, kRadius) || !views_[watcher].insert(other).second) continue;
                    out.write(other);
                    out.write(poses_[other]);
                }
            }
        }
    }

    Crowd crowd_;
    std::vector<std::vector<std::uint32_t>> cells_{kCells * kCells};
    std::vector<bw::protocol::Pose> poses_{kPlayers};
    std::vector<std::unordered_set<std::uint32_t>> views_{kPlayers};
    std::vector<std::string> messages_{kPlayers};
};

}  // namespace

int main(int argc, char** argv) {
    const int ticks = argc > 1 ? std::stoi(argv[1]) : 1000;
    Game game;
    PlainGrid grid;
    const bw::SessionCounts before = game.sessions.counts();
    std::vector<double> ours;
    std::vector<double> plain;
    // In turns, so that both meet the same machine.
    while (std::ssize(ours) < ticks) {
        for (int n = 0; n < 100; ++n) ours.push_back(game.tick());
        for (int n = 0; n < 10; ++n) plain.push_back(grid.tick());
    }
    game.check();

    const bw::SessionCounts after = game.sessions.counts();
    if (after.rationed != before.rationed) bench::fail("some updates were not encoded");
    const auto moves = static_cast<double>(after.moves - before.moves);
    const double bytesAMove = static_cast<double>(after.bytesSent - before.bytesSent) / moves;
    std::ranges::sort(ours);
    const double slow = ours[(ours.size() * 99 / 100) - 1];
    std::printf("Replication: %zu players with %.1f in view, %zu ticks\n", kPlayers,
                static_cast<double>(after.enters - after.leaves) / kPlayers, ours.size());
    std::printf("  a tick: median %.1f ms, 99th percentile %.1f ms; target 25: %s\n", bench::median(ours), slow,
                slow <= 25 ? "met" : "MISSED");
    std::printf("  before it, reading the clients' moves: median %.1f ms\n", bench::median(game.receiving));
    std::printf("  a plain grid: median %.1f ms\n", bench::median(plain));
    bench::printSpeedUp("a plain grid", bench::median(plain) / bench::median(ours), 5);
    std::printf("  %.2f bytes a move, of %.0f moves a tick; target 10: %s\n", bytesAMove,
                moves / static_cast<double>(ours.size()), bytesAMove <= 10 ? "met" : "MISSED");
}
