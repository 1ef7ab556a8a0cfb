#include <fmt/core.h>

#include <stdexcept>

#include "cli/app/commands.h"
#include "cli/app/interruption.h"
#include "net/open_files.h"

namespace orrery {

#ifdef ORRERY_SERVER
int botsCommand(client::BotOptions options) {
    constexpr std::size_t kOtherFiles = 32;
    if (const std::size_t files = raiseOpenFileLimit(); options.count + kOtherFiles > files) {
        throw InputError(
            fmt::format("--count: each bot needs a socket, and this process may open only {} files; "
                        "see ulimit -Hn",
                        files));
    }
    const Interruption interruption;
    options.shouldStop = Interruption::asked;
    try {
        const client::BotReport report = client::runBots(options);
        fmt::print("{}", report.text());
        if (Interruption::asked()) return kExitInterrupted;
        return report.stayed == options.count ? kExitDone : kExitFailed;
    } catch (const std::invalid_argument& error) {
        throw InputError(error.what());
    }
}
#else
int botsCommand(client::BotOptions /*options*/) {
    throw InputError("this build has no game client; `make serve` or `make install` builds one that has");
}
#endif

}  // namespace orrery
