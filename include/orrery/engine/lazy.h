#pragma once

#include <atomic>
#include <mutex>

namespace orrery {

/// Guards an index that is built when it is first needed, which may be by several workers at once.
class Lazy {
public:
    [[nodiscard]] bool built() const { return built_.load(std::memory_order_acquire); }

    template <class Build>
    void ensure(const Build& build) {
        if (!built()) [[unlikely]]
            buildOnce(build);
    }

    /// Not while workers run.
    void discard() { built_.store(false, std::memory_order_relaxed); }

private:
    template <class Build>
    [[gnu::noinline]] void buildOnce(const Build& build) {
        const std::scoped_lock lock(mutex_);
        if (built()) return;
        build();
        built_.store(true, std::memory_order_release);
    }

    std::atomic<bool> built_ = false;
    std::mutex mutex_;
};

}  // namespace orrery
