#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <utility>

#include <apollo/bw/runtime.h>
#include <orrery/engine/simulation.h>

namespace apollo::bw {

/// A runtime's time in whole units, which are nanoseconds on a clock and ticks on a simulation.
class Timebase {
public:
    using Tick = orrery::Tick;

    /// An empty `clock` means the steady clock.
    explicit Timebase(Runtime::Clock clock) : clock_(std::move(clock)), clockStart_(readClock()) {}
    Timebase(const orrery::Simulation& simulation, double ticksPerSecond)
        : simulation_(&simulation),
          perSecond_(ticksPerSecond),
          leastDelay_(1),
          start_(simulation.time()),
          latest_(start_) {}

    /// Needs the simulation, if there is one, to be alive.
    Tick now() {
        if (simulation_ != nullptr) return latest_ = simulation_->time();
        const std::int64_t elapsed = (readClock() - clockStart_).count();
        return latest_ = std::max(static_cast<std::int64_t>(latest_), elapsed);
    }
    /// The last answer of now().
    [[nodiscard]] Tick latest() const { return latest_; }

    /// Rounds up, so that no timer is early. `seconds` is not NaN.
    [[nodiscard]] Tick delayOf(double seconds) const { return seconds > 0 ? periodOf(seconds) : leastDelay_; }
    /// 0 for a timer that does not repeat.
    [[nodiscard]] Tick periodOf(double seconds) const {
        if (seconds <= 0) return 0;
        // The first whole number above a hair less: 0.07 s at 100 a second is 7 ticks, although the product of those
        // two doubles is a little more than 7.
        constexpr double kHairLess = 1 - 0x1p-51;
        const double units = seconds * (perSecond_ * kHairLess);
        if (units < 0x1p48) return static_cast<std::int64_t>(units) + 1;
        // After days the hair nears a whole unit, so it goes on the late side.
        return units < 0x1p63 ? static_cast<Tick>(units * (1 + 0x1p-49)) + 1 : orrery::kNever;
    }

    [[nodiscard]] double secondsAt(Tick time) const { return static_cast<double>(time - start_) / perSecond_; }
    [[nodiscard]] std::uint64_t millisecondsAt(Tick time) const {
        if (simulation_ == nullptr) return time / 1'000'000;
        return static_cast<std::uint64_t>(std::min(static_cast<double>(time - start_) * 1000 / perSecond_, 0x1p63));
    }

private:
    [[nodiscard]] std::chrono::nanoseconds readClock() const {
        return clock_ ? clock_() : std::chrono::steady_clock::now().time_since_epoch();
    }

    Runtime::Clock clock_;
    std::chrono::nanoseconds clockStart_{};
    const orrery::Simulation* simulation_ = nullptr;
    double perSecond_ = 1e9;
    Tick leastDelay_ = 0;
    Tick start_ = 0;
    Tick latest_ = 0;
};

}  // namespace apollo::bw
