#include "cli/app/interruption.h"

#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <ctime>

#include "cli/app/commands.h"

namespace orrery {
namespace {

/// Milliseconds on the monotonic clock; 0 before the first signal.
std::atomic<std::int64_t> firstSignalAt;

void noteSignal(int) {
    // `timeout` and job schedulers deliver one request twice, to the process and to its group.
    constexpr std::int64_t kSameRequest = 2000;
    timespec clock{};
    clock_gettime(CLOCK_MONOTONIC, &clock);
    const std::int64_t now = (clock.tv_sec * 1000) + (clock.tv_nsec / 1000000) + 1;
    std::int64_t first = 0;
    if (!firstSignalAt.compare_exchange_strong(first, now) && now - first >= kSameRequest) _exit(kExitInterrupted);
}

}  // namespace

Interruption::Interruption() {
    firstSignalAt = 0;
    struct sigaction action{};
    action.sa_handler = noteSignal;
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, &formerInterrupt_);
    sigaction(SIGTERM, &action, &formerTerminate_);
}

Interruption::~Interruption() {
    sigaction(SIGINT, &formerInterrupt_, nullptr);
    sigaction(SIGTERM, &formerTerminate_, nullptr);
}

bool Interruption::asked() { return firstSignalAt != 0; }

}  // namespace orrery
