#pragma once

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <string>
#include <vector>

namespace bench {

inline double cpuNanoseconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (static_cast<double>(now.tv_sec) * 1e9) + static_cast<double>(now.tv_nsec);
}

inline double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// Prints how many times as fast Orrery is, beside its target.
inline void printSpeedUp(const std::string& peer, double speedUp, double target) {
    std::printf("  %.2f times as fast as %s; target %.2f: %s\n", speedUp, peer.c_str(), target,
                speedUp >= target ? "met" : "MISSED");
}

}  // namespace bench
