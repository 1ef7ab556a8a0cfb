// What a game's Python costs: mail into a method beside a plain call of it, and a script's commonest statements.

#include <cstdio>
#include <string>
#include <vector>

#include <orrery/engine/random.h>
#include <orrery/script/scripts.h>

#include "support.h"

namespace {

namespace bw = apollo::bw;
using orrery::script::Scripts;

constexpr int kCalls = 200'000;
constexpr int kCallsAPass = 10'000;
constexpr int kRounds = 15;
constexpr double kTarget = 2.5;

std::string python(Scripts& scripts, const std::string& line) {
    std::string output = scripts.evaluate(0, line, bw::Side::Cell).output;
    if (output.find("Traceback") != std::string::npos) bench::fail(output.c_str());
    return output;
}

template <class Work>
double nanosecondsACall(const Work& work) {
    const double start = bench::cpuNanoseconds();
    work();
    return (bench::cpuNanoseconds() - start) / kCalls;
}

/// Both ways call the same objects, in the same random order.
void timeCalls(std::uint32_t entities) {
    bw::Server server(bw::Definitions::load(GAME));
    Scripts scripts(server, GAME);
    std::vector<bw::Mailbox> all;
    while (all.size() < entities)
        all.push_back(server.createEntity("Target", bw::Server::defaultSpace(), {}).mailbox());
    std::vector<bw::Mailbox> targets;
    orrery::Random random(1);
    python(scripts, "import Target; targets = []");
    while (targets.size() < kCalls) {
        std::string ids;
        for (int each = 0; each < kCallsAPass; ++each) {
            ids += std::to_string(targets.emplace_back(all[random.below(entities)]).id()) + ",";
        }
        python(scripts, "targets += [BigWorld.entities[id] for id in (" + ids + ")]");
    }

    const auto hit = server.method<std::int32_t, float>("hit");
    std::vector<double> mailed;
    std::vector<double> direct;
    for (int round = 0; round < kRounds; ++round) {
        mailed.push_back(nanosecondsACall([&] {
            for (int each = 0; each < kCalls; ++each) {
                targets[each].call(hit, 1, 2.0F);
                if ((each + 1) % kCallsAPass == 0) server.deliverMail();
            }
        }));
        direct.push_back(nanosecondsACall([&] { python(scripts, "Target.call_each(targets)"); }));
    }
    if (std::stoi(python(scripts, "sum(each.total for each in BigWorld.entities.values())")) != 2 * kRounds * kCalls) {
        bench::fail("calls were lost");
    }
    const double ratio = bench::median(mailed) / bench::median(direct);
    std::printf("%6u entities: %.0f ns by mail, %.0f ns from a Python loop: %.2f times; target %.1f: %s\n", entities,
                bench::median(mailed), bench::median(direct), ratio, kTarget, ratio <= kTarget ? "met" : "MISSED");
}

void timeStatements() {
    bw::Server server(bw::Definitions::load(GAME));
    Scripts scripts(server, GAME, {.scriptSeconds = 60});
    const int count = std::stoi(python(scripts, "import Target; e = Target.make_subject(); len(Target.STATEMENTS)"));
    std::puts("Statements of a script, with 100 items in each array:");
    for (int index = 0; index < count; ++index) {
        std::fputs(python(scripts, "Target.time_statement(" + std::to_string(index) + ", e)").c_str(), stdout);
        server.tick();
    }
}

}  // namespace

int main() {
    std::puts("A call of a one-line Python method, with an int and a float, sent and delivered:");
    for (const std::uint32_t entities : {20'000, 100}) timeCalls(entities);
    timeStatements();
}
