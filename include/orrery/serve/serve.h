#pragma once

#include <functional>
#include <string>

#include <orrery/run/run.h>
#include <orrery/serve/address.h>

namespace orrery {

struct ServeRequest {
    /// Its file may also be a run's folder, which is then forked. Without `ticks`, the world goes on until it ends.
    ModelRequest model{};
    /// `keepGoing` is also asked while the world stands still. A restart's folder is restarts/N within `out`.
    RunOptions run{};
    ServerAddress address{};
    /// Is given the link, with its secret token, once the world is there to be seen.
    std::function<void(const std::string&)> onReady{};
    /// Is told of each run when it has been left, by a restart or at the end.
    std::function<void(const RunResult&)> onRunLeft{};
};

/// Runs a world on the calling thread, to be watched and steered in a browser, until `run.keepGoing` says no. The world
/// waits for its first viewer. It is recorded as by run(), and throws as that does. Returns the last run.
RunResult serve(const ModelLoader& loader, const ServeRequest& request);

}  // namespace orrery
