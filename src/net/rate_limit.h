#pragma once

#include <algorithm>
#include <chrono>

namespace orrery {

/// A token bucket: it starts full, and refills at a steady rate.
class RateLimit {
public:
    using Clock = std::chrono::steady_clock;

    RateLimit(double perSecond, double burst) : perSecond_(perSecond), burst_(burst), left_(burst) {}

    /// Takes `amount` if that much is there.
    [[nodiscard]] bool take(double amount = 1, Clock::time_point now = Clock::now()) {
        if (left(now) < amount) return false;
        left_ -= amount;
        return true;
    }

    /// For a cost that is known only afterwards. It may leave a debt.
    void charge(double amount) { left_ -= amount; }

    [[nodiscard]] double left(Clock::time_point now = Clock::now()) {
        left_ = std::min(burst_, left_ + (perSecond_ * std::chrono::duration<double>(now - filledAt_).count()));
        filledAt_ = now;
        return left_;
    }

private:
    double perSecond_;
    double burst_;
    double left_;
    Clock::time_point filledAt_{};
};

}  // namespace orrery
