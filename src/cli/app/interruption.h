#pragma once

#include <csignal>

namespace orrery {

/// While one exists, Ctrl-C and SIGTERM only raise a flag, so that a run can end at a tick's end with whole files.
/// Another signal, two seconds or more after the first, ends the process: the tick may be stuck.
class Interruption {
public:
    Interruption();
    Interruption(const Interruption&) = delete;
    Interruption& operator=(const Interruption&) = delete;
    ~Interruption();

    [[nodiscard]] static bool asked();

private:
    struct sigaction formerInterrupt_{};
    struct sigaction formerTerminate_{};
};

}  // namespace orrery
