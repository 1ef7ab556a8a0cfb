#include "script/watchdog.h"

#include <chrono>
#include <condition_variable>
#include <csignal>
#include <mutex>

#include <fmt/core.h>

#include "script/native.h"

namespace orrery::script {
namespace {

constexpr int kLooksPerLimit = 8;

Watchdog& watchdogIn(PyObject* capsule) { return *static_cast<Watchdog*>(PyCapsule_GetPointer(capsule, nullptr)); }

/// The package's own code is left to clean up as the exception passes through it.
bool isOwnCode(PyFrameObject* frame) {
    const Ref code = Ref::own(reinterpret_cast<PyObject*>(PyFrame_GetCode(frame)));
    PyObject* file = reinterpret_cast<PyCodeObject*>(code.get())->co_filename;
    return PyUnicode_GET_LENGTH(file) > 0 && PyUnicode_Tailmatch(file, toPython("<orrery_script"), 0, 99, -1) == 1;
}

}  // namespace

Watchdog::Watchdog(double seconds)
    : seconds_(seconds),
      exceptionType_(attribute(Ref::own(PyImport_ImportModule("orrery_script.errors")), "ScriptInterrupted")) {
    static PyMethodDef handler{"interrupt", onSignal, METH_VARARGS, nullptr};
    const Ref capsule = Ref::own(PyCapsule_New(this, nullptr, nullptr));
    callMethod(Ref::own(PyImport_ImportModule("orrery_script.errors")), "take_signal", SIGRTMIN,
               Ref::own(PyCFunction_New(&handler, capsule)));
    thread_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

void Watchdog::watch(const std::stop_token& stop) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);

    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any stopped;
    std::uint64_t seen = 0;
    // Looks are counted instead of seconds, so that no script is blamed for a process that was suspended.
    for (int looks = 0; !stop.stop_requested();) {
        stopped.wait_for(lock, stop, std::chrono::duration<double>(seconds_ / kLooksPerLimit), [] { return false; });
        const std::uint64_t call = call_.load(std::memory_order_relaxed);
        looks = call != 0 && call == seen ? looks + 1 : 0;
        seen = call;
        if (looks < kLooksPerLimit * patience_.load(std::memory_order_relaxed)) continue;
        looks = 0;
        overdue_ = call;
        pthread_kill(watched_, SIGRTMIN);
    }
}

PyObject* Watchdog::onSignal(PyObject* capsule, PyObject* /*args*/) {
    if (Game::current == nullptr) return Py_NewRef(Py_None);
    Watchdog& self = watchdogIn(capsule);
    if (self.depth_ == 0 || self.overdue_ != self.calls_) return Py_NewRef(Py_None);
    self.interrupted_ = true;
    PyEval_SetTrace(onLine, capsule);
    self.raise();
    return nullptr;
}

int Watchdog::onLine(PyObject* capsule, PyFrameObject* frame, int event, PyObject* /*detail*/) {
    if (event != PyTrace_LINE || isOwnCode(frame)) return 0;
    watchdogIn(capsule).raise();
    return -1;
}

void Watchdog::raise() const {
    const std::string message = fmt::format("the call did not return within {:g} s", seconds_ * patience_);
    PyErr_SetString(exceptionType_, message.c_str());
}

void Watchdog::calm() {
    if (std::exchange(interrupted_, false)) PyEval_SetTrace(nullptr, nullptr);
}

}  // namespace orrery::script
