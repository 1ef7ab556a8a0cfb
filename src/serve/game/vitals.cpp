#include "serve/game/vitals.h"

#include <fmt/core.h>

namespace orrery::game {

void Vitals::noteTick(double seconds) {
    ++ticks;
    tickSeconds += seconds;
    for (std::size_t bound = 0; bound < kTickBounds.size(); ++bound) {
        if (seconds <= kTickBounds[bound]) ++ticksWithin[bound];
    }
}

std::string Vitals::forPrometheus() const {
    std::string text;
    const auto head = [&](std::string_view name, std::string_view type, std::string_view help) {
        text += fmt::format("# HELP orrery_{0} {2}\n# TYPE orrery_{0} {1}\n", name, type, help);
    };
    const auto line = [&](std::string_view name, auto value) { text += fmt::format("orrery_{} {}\n", name, value); };
    const auto single = [&](std::string_view name, std::uint64_t value, std::string_view help) {
        head(name, name.ends_with("_total") ? "counter" : "gauge", help);
        line(name, value);
    };

    head("tick_seconds", "histogram", "The work of one tick.");
    for (std::size_t bound = 0; bound < kTickBounds.size(); ++bound) {
        line(fmt::format("tick_seconds_bucket{{le=\"{}\"}}", kTickBounds[bound]), ticksWithin[bound]);
    }
    line("tick_seconds_bucket{le=\"+Inf\"}", ticks);
    line("tick_seconds_sum", tickSeconds);
    line("tick_seconds_count", ticks);
    single("ticks_late_total", ticksLate, "Ticks that ended after the next was due.");
    single("ticks_skipped_total", ticksSkipped, "Ticks that were given up.");

    head("entities", "gauge", "Base parts, cell parts and the ecosystem's actors.");
    line("entities{part=\"base\"}", server.bases);
    line("entities{part=\"cell\"}", server.cells);
    line("entities{part=\"actor\"}", actors);
    head("energy", "gauge", "The ecosystem's ledger.");
    line("energy{state=\"free\"}", energyFree);
    line("energy{state=\"bound\"}", energyBound);

    single("clients", server.clients, "Players who are logged in.");
    single("connections", sessions.open, "Players' sockets, logged in or not.");
    single("sent_bytes_total", sessions.bytesSent, "Of messages to players.");
    single("received_bytes_total", sessions.bytesReceived, "Of messages from players.");
    single("logins_total", loginsAdmitted, "Logins that were let in.");
    single("logins_refused_total", loginsRefused, "Logins that were not.");
    single("clients_expelled_total", sessions.expelled, "For being malformed, too fast or too slow.");
    single("client_calls_refused_total", server.clientCallsRefused, "Calls that were not allowed.");
    single("client_moves_refused_total", server.clientMovesRefused, "Moves that were not allowed.");

    single("script_errors_total", errors(), "Exceptions from scripts, plugins and saves.");
    single("mail_delivered_total", server.mailDelivered, "Calls through mailboxes.");
    single("mail_dropped_total", server.mailDropped, "Calls to entities that had gone.");
    single("mail_refused_total", server.mailRefused, "Calls that found the queue full.");
    single("writes_total", server.writes, "Entities written to the database.");
    single("writes_failed_total", server.writesFailed, "Entities that could not be written.");
    single("saves_total", server.saves, "Saves of the whole game.");
    return text;
}

}  // namespace orrery::game
