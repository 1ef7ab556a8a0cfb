#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

namespace orrery {

/// Shows on standard error how far a job is: a bar that is redrawn on a terminal, and an occasional line in a log.
class ProgressBar {
public:
    struct State {
        std::uint64_t done;
        std::uint64_t total;
        std::string text;
    };

    /// `read` is called at once, and for each drawing.
    explicit ProgressBar(std::function<State()> read);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    /// Draws it a last time, and ends the line.
    ~ProgressBar();

    /// Cheap enough for every tick.
    void update();

private:
    using Clock = std::chrono::steady_clock;

    void draw(Clock::duration elapsed, bool last) const;

    std::function<State()> read_;
    std::uint64_t first_;
    bool terminal_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point due_ = start_;
};

}  // namespace orrery
