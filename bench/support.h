#pragma once

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <vector>

namespace bench {

[[noreturn]] inline void fail(const char* problem) {
    std::fprintf(stderr, "benchmark: %s\n", problem);
    std::exit(1);
}

inline double cpuNanoseconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (static_cast<double>(now.tv_sec) * 1e9) + static_cast<double>(now.tv_nsec);
}

inline double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// Returns `work()`, a plain struct, from a child process, so that no run inherits another's heap.
template <class Work>
auto inFreshProcess(const Work& work) {
    using Result = decltype(work());
    auto* shared =
        static_cast<Result*>(mmap(nullptr, sizeof(Result), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    std::fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        *shared = work();
        _exit(0);
    }
    int status = 1;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0) fail("a measured run failed");
    const Result result = *shared;
    munmap(shared, sizeof(Result));
    return result;
}

/// Prints how many times as fast Orrery is, beside its target.
inline void printSpeedUp(const std::string& peer, double speedUp, double target) {
    std::printf("  %.2f times as fast as %s; target %.2f: %s\n", speedUp, peer.c_str(), target,
                speedUp >= target ? "met" : "MISSED");
}

}  // namespace bench
