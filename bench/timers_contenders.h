#pragma once

// One interface over each timer library, used in its fastest ordinary way. The peers' handles are made before the
// timing starts, and libev and libuv date a new timer from their loop's last clock reading; Orrery does neither.

// A timerfd would wait in real time; the select reactor follows the stepped clock.
#define BOOST_ASIO_DISABLE_EPOLL

#include <bigworld/BigWorld.h>
#include <ev.h>
#include <uv.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <chrono>
#include <cstdint>
#include <memory>
#include <vector>

namespace bench {

struct Contender {
    std::uint64_t fired = 0;
};

class FacadeTimers : public Contender {
public:
    explicit FacadeTimers(std::size_t count) : ids_(count) {}

    void add(std::size_t index, double delay, double period) {
        ids_[index] = BigWorld::addTimer(delay, period, [this](BigWorld::TimerId, std::int32_t) { ++fired; });
    }
    void cancel(std::size_t index) { BigWorld::delTimer(ids_[index]); }
    static void update() { BigWorld::update(); }

private:
    std::vector<BigWorld::TimerId> ids_;
};

/// A timer for each of as many entities.
class EntityTimers : public Contender {
public:
    explicit EntityTimers(std::size_t count) : ids_(count) {
        BigWorld::registerEntityFactory("Counter", [this] { return std::make_shared<Counter>(fired); });
        while (entities_.size() < count) entities_.push_back(BigWorld::createEntity("Counter"));
    }
    ~EntityTimers() {
        for (const auto& entity : entities_) entity->destroy();
    }

    void add(std::size_t index, double delay, double period) {
        ids_[index] = entities_[index]->addTimer(delay, period);
    }
    void cancel(std::size_t index) { entities_[index]->delTimer(ids_[index]); }
    static void update() { BigWorld::update(); }

private:
    struct Counter final : BigWorld::Entity {
        explicit Counter(std::uint64_t& total) : Entity("Counter"), count(&total) {}
        void onTimer(TimerId, std::int32_t) override { ++*count; }
        std::uint64_t* count;
    };

    std::vector<std::shared_ptr<BigWorld::Entity>> entities_;
    std::vector<BigWorld::TimerId> ids_;
};

class LibevTimers : public Contender {
public:
    explicit LibevTimers(std::size_t count) : timers_(count) { ev_set_userdata(loop_, this); }
    ~LibevTimers() { ev_loop_destroy(loop_); }

    void add(std::size_t index, double delay, double period) {
        ev_timer* timer = &timers_[index];
        ev_timer_init(timer, onTimer, delay, period);
        ev_timer_start(loop_, timer);
    }
    void cancel(std::size_t index) { ev_timer_stop(loop_, &timers_[index]); }
    void update() { ev_run(loop_, EVRUN_NOWAIT); }

private:
    static void onTimer(struct ev_loop* loop, ev_timer*, int) { ++static_cast<LibevTimers*>(ev_userdata(loop))->fired; }

    struct ev_loop* loop_ = ev_loop_new(EVFLAG_AUTO);
    std::vector<ev_timer> timers_;
};

class LibuvTimers : public Contender {
public:
    explicit LibuvTimers(std::size_t count) : timers_(count) {
        uv_loop_init(&loop_);
        loop_.data = this;
        for (uv_timer_t& timer : timers_) uv_timer_init(&loop_, &timer);
    }
    ~LibuvTimers() {
        for (uv_timer_t& timer : timers_) uv_close(reinterpret_cast<uv_handle_t*>(&timer), nullptr);
        uv_run(&loop_, UV_RUN_DEFAULT);
        uv_loop_close(&loop_);
    }

    void add(std::size_t index, double delay, double period) {
        uv_timer_start(&timers_[index], onTimer, static_cast<std::uint64_t>(delay * 1e3),
                       static_cast<std::uint64_t>(period * 1e3));
    }
    void cancel(std::size_t index) { uv_timer_stop(&timers_[index]); }
    void update() { uv_run(&loop_, UV_RUN_NOWAIT); }

private:
    static void onTimer(uv_timer_t* timer) { ++static_cast<LibuvTimers*>(timer->loop->data)->fired; }

    uv_loop_t loop_{};
    std::vector<uv_timer_t> timers_;
};

class AsioTimers : public Contender {
public:
    explicit AsioTimers(std::size_t count) {
        timers_.reserve(count);
        while (timers_.size() < count) timers_.emplace_back(context_.get_executor());
    }

    void add(std::size_t index, double delay, double period) {
        timers_[index].expires_after(toDuration(delay));
        wait(timers_[index], toDuration(period));
    }
    void cancel(std::size_t index) { timers_[index].cancel(); }
    void update() {
        context_.restart();
        context_.poll();
    }

private:
    using Clock = std::chrono::steady_clock;
    using Timer = boost::asio::basic_waitable_timer<Clock, boost::asio::wait_traits<Clock>,
                                                    boost::asio::io_context::executor_type>;

    static Clock::duration toDuration(double seconds) {
        return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
    }

    void wait(Timer& timer, Clock::duration period) {
        timer.async_wait([this, &timer, period](const boost::system::error_code& cancelled) {
            if (cancelled) return;
            ++fired;
            if (period == Clock::duration::zero()) return;
            timer.expires_at(timer.expiry() + period);
            wait(timer, period);
        });
    }

    boost::asio::io_context context_{BOOST_ASIO_CONCURRENCY_HINT_UNSAFE};
    std::vector<Timer> timers_;
};

}  // namespace bench
