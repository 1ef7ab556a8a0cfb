#pragma once

#include <chrono>

#include <orrery/run/model.h>

namespace orrery {

/// Shows on standard error how far a run is: a bar that is redrawn on a terminal, and an occasional line in a log.
class ProgressBar {
public:
    explicit ProgressBar(const LoadedModel& model);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    /// Draws it a last time, and ends the line.
    ~ProgressBar();

    /// Cheap enough for every tick.
    void update();

private:
    using Clock = std::chrono::steady_clock;

    void draw(Clock::duration elapsed, bool last) const;

    const LoadedModel& model_;
    Tick first_;
    bool terminal_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point due_ = start_;
};

}  // namespace orrery
