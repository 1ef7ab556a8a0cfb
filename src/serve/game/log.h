#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <cstdio>
#include <functional>
#include <string_view>
#include <utility>

#include "net/rate_limit.h"

namespace orrery::game {

/// What a game's host tells its operator, on the game's thread.
class Log {
public:
    explicit Log(std::function<void(std::string_view)> write) : write_(std::move(write)) {}

    void say(std::string_view line) const {
        if (write_) {
            write_(line);
        } else {
            std::fputs(fmt::format("{}\n", line).c_str(), stderr);
        }
    }

    /// For what players can cause, perhaps thousands of times a second.
    void complain(std::string_view line) {
        if (!complaints_.take()) {
            ++leftOut_;
            return;
        }
        if (leftOut_ > 0) say(fmt::format("({} more errors were left out)", std::exchange(leftOut_, 0)));
        say(line);
    }

private:
    std::function<void(std::string_view)> write_;
    RateLimit complaints_{1, 100};
    std::uint64_t leftOut_ = 0;
};

}  // namespace orrery::game
