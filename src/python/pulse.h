#pragma once

#include <chrono>
#include <exception>

#include "python/bindings.h"

namespace orrery::python {

/// Asks Python now and then whether native work should go on, which also lets its signal handlers run.
class Pulse {
public:
    explicit Pulse(py::handle keepGoing) : keepGoing_(keepGoing) {}

    /// Needs no GIL. An exception is kept for rethrow(), so that the work can end in good order.
    bool keepGoing() {
        if (stopped_ || Clock::now() < due_) return !stopped_;
        const py::gil_scoped_acquire gil;
        try {
            stopped_ = !keepGoing_().cast<bool>();
        } catch (...) {
            error_ = std::current_exception();
            stopped_ = true;
        }
        due_ = Clock::now() + kInterval;
        return !stopped_;
    }

    void rethrow() const {
        if (error_) std::rethrow_exception(error_);
    }

private:
    using Clock = std::chrono::steady_clock;
    /// Taking the GIL from a busy thread costs 5 ms.
    static constexpr std::chrono::milliseconds kInterval{100};

    py::handle keepGoing_;
    Clock::time_point due_ = Clock::now() + kInterval;
    bool stopped_ = false;
    std::exception_ptr error_;
};

}  // namespace orrery::python
