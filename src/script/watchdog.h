#pragma once

#include <pthread.h>

#include <atomic>
#include <cstdint>
#include <thread>

#include "script/python.h"

namespace orrery::script {

/// Interrupts a call into Python that takes too long.
///
/// Its thread sends the interpreter's a signal, which also ends a sleep, a wait or a regular expression. The handler
/// sets a tracer that raises at every further line of the call, so a script cannot catch the exception and go on.
class Watchdog {
public:
    explicit Watchdog(double seconds);
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;
    ~Watchdog() = default;

    /// Calls may nest, and the outermost is timed. It gets `patience` times the limit.
    void enter(int patience) {
        if (depth_++ != 0) return;
        patience_.store(patience, std::memory_order_relaxed);
        call_.store(++calls_, std::memory_order_relaxed);
    }
    void leave() {
        if (--depth_ != 0) return;
        call_.store(0, std::memory_order_relaxed);
        if (interrupted_) [[unlikely]]
            calm();
    }
    /// Ends an interruption, for the package's own code that has caught it and has more to do.
    void calm();

private:
    static PyObject* onSignal(PyObject* capsule, PyObject* args);
    static int onLine(PyObject* capsule, PyFrameObject* frame, int event, PyObject* detail);

    void watch(const std::stop_token& stop);
    void raise() const;

    double seconds_;
    pthread_t watched_ = pthread_self();
    Ref exceptionType_;
    int depth_ = 0;
    bool interrupted_ = false;
    std::uint64_t calls_ = 0;
    std::atomic<std::uint64_t> call_ = 0;  ///< The number of the one that is running, or 0.
    std::atomic<std::uint64_t> overdue_ = 0;
    std::atomic<int> patience_ = 1;
    std::jthread thread_;
};

}  // namespace orrery::script
