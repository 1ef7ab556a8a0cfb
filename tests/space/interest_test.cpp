#include <orrery/space/interest.h>

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <map>
#include <ranges>
#include <set>
#include <vector>

#include <orrery/engine/random.h>
#include <orrery/engine/simd.h>

namespace orrery {
namespace {

using Slots = std::vector<Interest::Slot>;

/// Admits every newcomer at once.
void follow(Interest& interest, Interest::Slot watcher, Sight sight, Slots& view) {
    const Interest::Review review = interest.review(sight, view, watcher);
    for (const std::uint32_t place : review.leavers | std::views::reverse) view.erase(view.begin() + place);
    for (const Interest::Newcomer& newcomer : review.newcomers) view.push_back(newcomer.slot);
}

TEST(Interest, APointEntersAtTheRadiusAndLeavesPastTheHysteresis) {
    Interest interest;
    const auto watcher = interest.add(-3, 0);
    const auto other = interest.add(0, 0);
    Slots view;
    std::vector<std::size_t> seen;
    for (const float distance : {10.5F, 10.0F, 12.0F, 12.5F, 11.0F, 0.0F}) {
        interest.move(other, distance - 3, 0);
        interest.index(10);
        follow(interest, watcher, {{-3, 0}, 10, 2}, view);
        seen.push_back(view.size());
    }
    EXPECT_EQ(seen, (std::vector<std::size_t>{0, 1, 1, 0, 0, 1}));
}

TEST(Interest, SeesAcrossTheSeamOfATorusButNotAcrossTheFoldsOfAPlane) {
    Interest torus(Bounds{10, 10});
    const auto watcher = torus.add(9.75F, 5);
    torus.add(0.25F, 5);
    torus.index(1);
    const auto newcomers = torus.review({{9.75, 5}, 1}, {}, watcher).newcomers;
    ASSERT_EQ(newcomers.size(), 1U);
    EXPECT_EQ(newcomers[0].square, 0.25F);

    Interest plane;
    const auto lonely = plane.add(1, 1);
    plane.add(1 + Bounds::kMaxSide, 1);
    plane.add(std::numeric_limits<float>::infinity(), 1);
    plane.add(1, std::nanf(""));
    plane.index(5);
    EXPECT_TRUE(plane.review({{1, 1}, 5}, {}, lonely).newcomers.empty());
}

TEST(Interest, ASlotIsUsedAgainOnlyAfterRecycling) {
    Interest interest;
    const auto first = interest.add(0, 0);
    interest.remove(first);
    EXPECT_NE(interest.add(0, 0), first);
    interest.recycle();
    EXPECT_EQ(interest.add(0, 0), first);
    EXPECT_EQ(interest.slots(), 2U);
}

/// Points on a lattice of quarters, so that distances often equal a radius.
class Throng {
public:
    Throng(Bounds bounds, std::uint64_t seed) : bounds_(bounds), interest_(bounds), random_(seed) {}

    void stir() {
        for (int n = 0; n < 6; ++n) {
            const Vec2 at = anywhere();
            const double appeal = random_.chance(0.1) ? quarters(2) + 2 : 0;
            members_[interest_.add(at.x, at.y, appeal)] = {.at = at, .appeal = appeal, .sight = anySight()};
        }
        for (auto& [slot, member] : members_) {
            if (random_.chance(0.1)) member.sight = anySight();
            member.at = random_.chance(0.1) ? anywhere() : member.at + Vec2{quarters(1), quarters(1)};
            interest_.move(slot, member.at.x, member.at.y);
        }
        std::erase_if(members_, [&](const auto& entry) {
            if (!random_.chance(0.15)) return false;
            interest_.remove(entry.first);
            return true;
        });
    }

    void expectViewsOfBruteForce() {
        interest_.index(random_.uniform(0, 12));
        for (auto& [slot, member] : members_) {
            const std::multiset before(member.view.begin(), member.view.end());
            std::multiset<Interest::Slot> expected;
            for (const auto& [other, seen] : members_) {
                const double reach = member.sight.radius + (before.contains(other) ? member.sight.hysteresis : 0);
                const Vec2 to = way(member.at, seen.at);
                if (other != slot && std::max(std::abs(to.x), std::abs(to.y)) <= reach + seen.appeal)
                    expected.insert(other);
            }
            member.sight.centre = member.at;
            follow(interest_, slot, member.sight, member.view);
            ASSERT_EQ(std::multiset(member.view.begin(), member.view.end()), expected);
        }
        interest_.recycle();
    }

private:
    struct Member {
        Vec2 at;
        double appeal;
        Sight sight;
        Slots view{};
    };

    double quarters(int most) { return (static_cast<double>(random_.below((8 * most) + 1)) / 4) - most; }
    Vec2 anywhere() { return {quarters(15), quarters(15)}; }
    Sight anySight() { return {{}, quarters(6) + 6, quarters(1) + 1}; }

    [[nodiscard]] Vec2 way(Vec2 from, Vec2 to) const {
        if (bounds_.edges == Edges::Wall) return to - from;
        return {std::remainder(to.x - from.x, bounds_.width), std::remainder(to.y - from.y, bounds_.height)};
    }

    Bounds bounds_;
    Interest interest_;
    Random random_;
    std::map<Interest::Slot, Member> members_;
};

TEST(Interest, ViewsAreThoseOfBruteForceUnderRandomChange) {
    std::uint64_t seed = 0;
    for (const Bounds bounds : {Bounds{1, 1, Edges::Wall}, Bounds{2, 2}, Bounds{7, 31}, Bounds{64, 48}}) {
        for (const SimdLevel level : simdLevels()) {
            limitSimd(level);
            Throng throng(bounds, ++seed);
            for (int round = 0; round < 50; ++round) {
                throng.stir();
                ASSERT_NO_FATAL_FAILURE(throng.expectViewsOfBruteForce()) << "seed " << seed << ", round " << round;
            }
        }
    }
}

}  // namespace
}  // namespace orrery
