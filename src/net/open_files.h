#pragma once

#include <sys/resource.h>

#include <cstddef>

namespace orrery {

/// Lets the process open as many files and sockets as the system allows it, and returns how many that is.
inline std::size_t raiseOpenFileLimit() {
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    const rlimit raised{files.rlim_max, files.rlim_max};
    return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : files.rlim_cur;
}

}  // namespace orrery
