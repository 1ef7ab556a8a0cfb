#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

namespace orrery::game {

/// Slow work that must not hold up the tick. It is done in order on one other thread, and is reported on the owner's.
/// At the end, the errand in hand is finished and the rest are dropped.
class Errands {
public:
    /// A later report() calls `done` with the future of `work`, which is ready: it has the result or the exception.
    template <class Work, class Done>
    void send(Work work, Done done) {
        const auto task = std::make_shared<std::packaged_task<decltype(work())()>>(std::move(work));
        await(task->get_future(), std::move(done));
        const std::scoped_lock lock(mutex_);
        tasks_.emplace_back([task] { (*task)(); });
        arrived_.notify_one();
    }

    /// The same for work that is done elsewhere.
    template <class Result, class Done>
    void await(std::future<Result> future, Done done) {
        reports_.emplace_back([result = future.share(), done = std::move(done)] {
            if (result.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
            done(result);
            return true;
        });
    }

    void report() {
        while (!reports_.empty() && reports_.front()()) reports_.pop_front();
    }

    [[nodiscard]] std::size_t unreported() const { return reports_.size(); }

private:
    void work(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        while (arrived_.wait(lock, stop, [&] { return !tasks_.empty(); }) && !stop.stop_requested()) {
            const std::function<void()> task = std::move(tasks_.front());
            tasks_.pop_front();
            lock.unlock();
            task();
            lock.lock();
        }
    }

    std::deque<std::function<bool()>> reports_;
    std::mutex mutex_;
    std::condition_variable_any arrived_;
    std::deque<std::function<void()>> tasks_;
    std::jthread thread_{[this](const std::stop_token& stop) { work(stop); }};
};

}  // namespace orrery::game
