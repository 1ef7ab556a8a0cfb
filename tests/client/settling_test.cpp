// Under random turmoil, each client's copy settles to what brute force finds on the server.

#include <gmock/gmock.h>

#include <map>
#include <numbers>
#include <set>

#include "client/turmoil.h"
#include "support/damage.h"

namespace arena {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Checks the order of what it hears.
class Auditor : public Player {
public:
    using Player::Player;

    std::size_t enters = 0;
    std::size_t calls = 0;

protected:
    void onEnter(const Entity& entity) override {
        ++enters;
        EXPECT_TRUE(present_.insert(entity.id()).second) << "it entered twice";
    }
    void onLeave(const Entity& entity) override { EXPECT_EQ(present_.erase(entity.id()), 1U); }
    void onChange(const Entity& /*entity*/, const bw::PropertyDef& /*property*/) override {}
    void onCall(const Entity& /*entity*/, const bw::MethodDef& /*method*/, const List& args) override {
        ++calls;
        EXPECT_GT(args[0].as<int>(), lastCall_) << "calls overtook each other";
        lastCall_ = args[0].as<int>();
    }

private:
    std::set<bw::EntityId> present_;
    int lastCall_ = 0;
};

class Trial {
public:
    Trial(std::uint64_t seed, double bytesPerSecond)
        : arena_({.bytesPerSecond = bytesPerSecond}, seed % 2 == 0 ? beetleWorld() : nullptr),
          turmoil_(arena_, seed),
          random_(~seed) {
        for (std::size_t n = 0; n < seats_.size(); ++n) seats_[n] = &arena_.open<Auditor>("player" + std::to_string(n));
        arena_.tick(3);
    }

    void stir(bool withStalls) {
        for (std::size_t n = 0; n < seats_.size(); ++n) {
            Auditor& player = *seats_[n];
            if (withStalls && random_.chance(0.1)) player.isStalled = !player.isStalled;
            if (player.spaceId() != 0 && random_.chance(0.7)) {
                player.move(player.player()->position() + turmoil_.anyStep(), turmoil_.anyDirection());
            }
            if (random_.chance(0.02)) {
                if (random_.chance(0.5)) arena_.sessions.close(player.number, Farewell::Lost);
                retire(player);
                seats_[n] = &arena_.open<Auditor>("player" + std::to_string(n));
            } else if (bw::Proxy* base = arena_.server.playerOf(player.number); base != nullptr && !base->cell()) {
                base->createCellEntity();
            }
        }
        turmoil_.stir();
        arena_.tick();
    }

    void settle() {
        for (Auditor* player : seats_) player->isStalled = false;
        // The longest debt is repaid in ten ticks.
        for (int calm = 0, ticks = 0; calm < 12; ++ticks) {
            ASSERT_LT(ticks, 2000) << "it never settles";
            const std::uint64_t rationed = arena_.sessions.counts().rationed;
            arena_.tick();
            calm = arena_.sessions.counts().rationed == rationed ? calm + 1 : 0;
        }
    }

    void expectTheServersView() {
        for (Auditor* player : seats_) {
            ASSERT_FALSE(player->farewell()) << player->farewellText();
            if (player->player() == nullptr) continue;
            const bw::CellEntity* cell = arena_.server.findCell(player->id());
            expectOwn(*player, cell);
            std::size_t found = 0;
            for (const bw::Population& population : arena_.server.populations()) {
                if (population.table == nullptr || cell == nullptr) continue;
                for (const bw::EntityId id : population.ids()) {
                    if (id != 0 && id != cell->id()) found += expectOther(*player, *cell, *arena_.server.view(id));
                }
            }
            EXPECT_EQ(found, player->entities().size()) << "it sees what is not there";
        }
    }

    void finish() {
        for (Auditor* player : seats_) retire(*player);
        EXPECT_GT(enters_, 200U);
        EXPECT_GT(calls_, 50U);
        EXPECT_GT(compared_, 100U);
        EXPECT_EQ(arena_.sessions.counts().expelled + arena_.server.counts().exceptions, 0U);
    }

    [[nodiscard]] std::uint64_t rationed() const { return arena_.sessions.counts().rationed; }

private:
    void retire(Auditor& player) {
        enters_ += player.enters;
        calls_ += player.calls;
        const std::string& bytes = player.pipe->all;
        EXPECT_THAT(bytes, Not(HasSubstr("secret")));
        EXPECT_THAT(bytes, Not(HasSubstr("Secret")));
        if (player.player() == nullptr) return;
        const std::string own = "<" + std::to_string(player.id()) + ">";
        EXPECT_THAT(bytes, Not(HasSubstr("repute of " + own)));
        for (std::size_t at = 0; (at = bytes.find("diary of ", at)) != std::string::npos;) {
            at += std::string_view("diary of ").size();
            EXPECT_EQ(bytes.substr(at, own.size()), own);
        }
    }

    void expectOwn(const Auditor& player, const bw::CellEntity* cell) {
        const bw::Base& base = arena_.baseOf(player);
        for (const bw::PropertyDef& property : base.type().properties) {
            const bw::ServerEntity* part =
                property.side == bw::Side::Base ? static_cast<const bw::ServerEntity*>(&base) : cell;
            const Value* held = player.player()->find(property.name);
            ASSERT_EQ(held != nullptr, property.ownClient && part != nullptr) << property.name;
            EXPECT_TRUE(held == nullptr || *held == part->get(property)) << property.name;
        }
        ASSERT_EQ(player.spaceId(), cell != nullptr ? cell->spaceId() : 0);
        if (cell == nullptr) return;
        EXPECT_EQ(player.player()->position(), cell->position());
        EXPECT_EQ(player.player()->direction(), cell->direction());
    }

    /// Returns how many copies the client has of it.
    std::size_t expectOther(const Auditor& player, const bw::CellEntity& cell, const bw::EntityView& other) {
        Vector3 way = other.position() - cell.position();
        if (arena_.server.options().world && cell.spaceId() == bw::Server::defaultSpace()) {
            way = {std::remainder(way.x, 200.0F), 0, std::remainder(way.z, 120.0F)};
        }
        constexpr double kRounding = 1e-3;
        const double beyond = std::max(std::abs(way.x), std::abs(way.z)) - cell.aoiRadius() - other.type().appealRadius;
        const bool couldBeSeen = other.type().name != "Snare" && other.spaceId() == cell.spaceId();
        const Entity* copy = player.find(other.id());
        if (copy == nullptr) {
            EXPECT_FALSE(couldBeSeen && beyond < -kRounding) << "it misses a " << other.type().name;
            return 0;
        }
        EXPECT_TRUE(couldBeSeen && beyond <= cell.aoiHysteresis() + kRounding) << "it keeps a " << other.type().name;
        expectCopy(*copy, other, std::hypot(way.x, way.z) + kRounding);
        return 1;
    }

    void expectCopy(const Entity& copy, const bw::EntityView& truth, double distance) {
        ++compared_;
        const bw::EntityType& type = truth.type();
        SCOPED_TRACE(type.name);
        EXPECT_EQ(copy.type().name, type.name);
        const auto isStreamed = [&](float range) { return type.volatiles.position == 0 || distance < range; };
        const auto turn = [](float radians) { return std::abs(std::remainder(radians, 2 * std::numbers::pi)); };
        const Vector3 miss = copy.position() - truth.position();
        const Vector3 twist = copy.direction() - truth.direction();
        constexpr double kHalfAStep = (std::numbers::pi / 256) + 1e-5;
        EXPECT_TRUE(!isStreamed(type.volatiles.position) || miss.length() < 0.0095) << miss.length();
        EXPECT_TRUE(!isStreamed(type.volatiles.roll) || turn(twist.x) < kHalfAStep);
        EXPECT_TRUE(!isStreamed(type.volatiles.pitch) || turn(twist.y) < kHalfAStep);
        EXPECT_TRUE(!isStreamed(type.volatiles.yaw) || turn(twist.z) < kHalfAStep);
        for (const bw::PropertyDef& property : type.properties) {
            const Value* held = copy.find(property.name);
            if (!property.otherClients) {
                EXPECT_EQ(held, nullptr) << property.name;
            } else if (!property.detailLevel || distance < type.detailLevels[*property.detailLevel].distance) {
                EXPECT_TRUE(held != nullptr && *held == truth.get(property)) << property.name;
            }
        }
    }

    Arena arena_;
    Turmoil turmoil_;
    orrery::Random random_;
    std::array<Auditor*, 10> seats_{};
    std::size_t enters_ = 0;
    std::size_t calls_ = 0;
    std::size_t compared_ = 0;
};

TEST(Settling, WithBandwidthToSpareEveryFuzzedTickEndsInTheServersView) {
    for (int seed = 0; seed < 2; ++seed) {
        Trial trial(seed, 1e6);
        for (int tick = 0; tick < 150 && !HasFailure(); ++tick) {
            SCOPED_TRACE(testing::Message() << "seed " << seed << ", tick " << tick);
            trial.stir(false);
            trial.expectTheServersView();
        }
        trial.finish();
        EXPECT_EQ(trial.rationed(), 0U);
    }
}

TEST(Settling, OnAThinLineWithFuzzedStallsCopiesSettleToTheServersView) {
    for (int seed = 0; seed < 4; ++seed) {
        Trial trial(seed, 400 + (seed % 4 * 300));
        for (int spell = 0; spell < 8 && !HasFailure(); ++spell) {
            SCOPED_TRACE(testing::Message() << "seed " << seed << ", spell " << spell);
            for (int tick = 0; tick < 25; ++tick) trial.stir(true);
            trial.settle();
            trial.expectTheServersView();
        }
        trial.finish();
        EXPECT_GT(trial.rationed(), 200U);
    }
}

}  // namespace
}  // namespace arena
