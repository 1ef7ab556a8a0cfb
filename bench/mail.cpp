// Mailbox calls of an int and a float to 20,000 entities at random, each sent, queued and delivered on one core.

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <unordered_map>
#include <vector>

#include <apollo/bw/server.h>
#include <orrery/engine/random.h>

#include "support.h"

namespace {

namespace bw = apollo::bw;

constexpr std::size_t kEntities = 20'000;
constexpr std::size_t kCallsATick = 100'000;
constexpr int kTicks = 61;
constexpr double kTarget = 30;

struct Target : bw::CellEntity {
    std::int64_t damage = 0;
    float force = 0;

    void hit(std::int32_t points, float push) {
        damage += points;
        force += push;
    }
};

bw::Definitions targetDefinitions() {
    bw::EntityType type;
    type.name = "Target";
    type.methodsBySide[static_cast<std::size_t>(bw::Side::Cell)].push_back(
        {.name = "hit",
         .args = {{"", bw::DataType::plain(bw::TypeKind::Int32)}, {"", bw::DataType::plain(bw::TypeKind::Float32)}}});
    bw::Definitions definitions;
    definitions.add(std::move(type));
    return definitions;
}

/// Millions of calls a second, at the median tick. Fails unless every call arrived.
template <class Send, class Deliver>
double measure(const std::vector<Target*>& targets, const Send& send, const Deliver& deliver) {
    orrery::Random random(1);
    std::vector<double> rates;
    for (int tick = 0; tick < kTicks; ++tick) {
        const double start = bench::cpuNanoseconds();
        for (std::size_t call = 0; call < kCallsATick; ++call) send(random.below(kEntities));
        deliver();
        rates.push_back(kCallsATick * 1e3 / (bench::cpuNanoseconds() - start));
    }
    std::int64_t damage = 0;
    for (Target* target : targets) damage += std::exchange(target->damage, 0);
    if (damage != std::int64_t{3} * kTicks * kCallsATick) bench::fail("calls were lost");
    return bench::median(rates);
}

/// What a game would write for itself: closures in a vector, and entities in a hash map. It checks and encodes nothing.
double measureClosures(const std::vector<Target*>& targets) {
    std::unordered_map<bw::EntityId, Target*> byId;
    std::vector<bw::EntityId> ids;
    for (Target* target : targets) byId[ids.emplace_back(target->id())] = target;
    std::vector<std::pair<bw::EntityId, std::function<void(Target&)>>> queue;
    const auto send = [&](std::size_t to) {
        queue.emplace_back(ids[to], [points = 3, push = 0.5F](Target& target) { target.hit(points, push); });
    };
    return measure(targets, send, [&] {
        for (const auto& [id, call] : queue) {
            if (const auto found = byId.find(id); found != byId.end()) call(*found->second);
        }
        queue.clear();
    });
}

}  // namespace

int main() try {
    bw::Server server(targetDefinitions());
    server.bind<Target>("Target").method("hit", &Target::hit);
    std::vector<Target*> targets;
    std::vector<bw::Mailbox> mailboxes;
    while (targets.size() < kEntities) {
        targets.push_back(&static_cast<Target&>(server.createEntity("Target", bw::Server::defaultSpace(), {})));
        mailboxes.push_back(targets.back()->mailbox());
    }
    const auto hit = server.method<std::int32_t, float>("hit");
    const auto tick = [&] { server.tick(); };
    const double lookedUp = measure(targets, [&](std::size_t to) { mailboxes[to].call(hit, 3, 0.5F); }, tick);
    const double byName = measure(targets, [&](std::size_t to) { mailboxes[to].call("hit", 3, 0.5F); }, tick);

    std::printf("Mailbox calls to %zu entities, millions a second\n", kEntities);
    std::printf("  by a Method        %6.1f  (target %.0f: %s)\n", lookedUp, kTarget,
                lookedUp >= kTarget ? "met" : "MISSED");
    std::printf("  by name            %6.1f\n", byName);
    std::printf("  unchecked closures %6.1f\n", measureClosures(targets));
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
