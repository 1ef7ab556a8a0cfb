#include <sys/resource.h>

#include <fmt/core.h>

#include <stdexcept>

#include "cli/app/commands.h"
#include "cli/app/interruption.h"

namespace orrery {

#ifdef ORRERY_SERVER
int botsCommand(client::BotOptions options) {
    constexpr rlim_t kOtherFiles = 32;
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    if (setrlimit(RLIMIT_NOFILE, &files) != 0 || options.count + kOtherFiles > files.rlim_cur) {
        throw InputError(
            fmt::format("--count: each bot needs a socket, and this process may open only {} files; "
                        "see ulimit -Hn",
                        files.rlim_cur));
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
