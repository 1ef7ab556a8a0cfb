#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include <apollo/bw/sessions.h>
#include <orrery/engine/types.h>

namespace orrery::game {

/// How a game is doing. Its counts are since the process began.
struct Vitals {
    static constexpr std::array kTickBounds{0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.04, 0.05, 0.075, 0.1, 0.25, 1.0};

    /// A tick's time is all that the game's thread did since the last, apart from serving the operator.
    std::uint64_t ticks = 0;
    double tickSeconds = 0;
    std::array<std::uint64_t, kTickBounds.size()> ticksWithin{};
    std::uint64_t ticksLate = 0;     ///< That ended after the next was due.
    std::uint64_t ticksSkipped = 0;  ///< That were given up, because the game had fallen too far behind.

    apollo::bw::ServerCounts server;
    apollo::bw::SessionCounts sessions;
    std::uint64_t loginsAdmitted = 0;
    std::uint64_t loginsRefused = 0;
    std::uint64_t worldErrors = 0;
    std::size_t actors = 0;
    Energy energyFree = 0;
    Energy energyBound = 0;

    void noteTick(double seconds);
    [[nodiscard]] std::uint64_t errors() const { return server.exceptions + worldErrors; }
    [[nodiscard]] std::string forPrometheus() const;
};

}  // namespace orrery::game
