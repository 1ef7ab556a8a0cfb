#include "cli/app/launch.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include <orrery/run/model.h>

#include "cluster/mpi_link.h"

namespace orrery {
namespace {

struct LauncherVariables {
    const char* ranks;
    const char* rank;
};

// Slurm's come last, since the others' ranks inherit them. SLURM_NTASKS is also set in a batch script, which is no
// rank.
constexpr std::array<LauncherVariables, 3> kLaunchers{{{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                                                       {"PMI_SIZE", "PMI_RANK"},
                                                       {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}}};

int numberIn(const char* variable) {
    const char* set = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): no thread has started.
    const std::string_view text = set == nullptr ? "" : set;
    int number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

/// It lies beside this library.
std::filesystem::path clusterModule() {
    Dl_info library{};
    dladdr(&kLaunchers, &library);
    return std::filesystem::path(library.dli_fname).replace_filename("liborrery-cluster.so");
}

}  // namespace

Launch::Launch() {
    const auto* launcher =
        std::ranges::find_if(kLaunchers, [](const auto& names) { return numberIn(names.ranks) > 0; });
    if (launcher == kLaunchers.end()) return;
    ranks_ = numberIn(launcher->ranks);
    rank_ = numberIn(launcher->rank);
}

void Launch::join() {
    if (ranks_ == 1) return;
    const std::filesystem::path file = clusterModule();
    if (!std::filesystem::exists(file)) {
        throw InputError(fmt::format(
            "was started as {} ranks, but is built without MPI; start it once, or build it with -DORRERY_MPI=ON",
            ranks_));
    }
    // Open MPI's own plugins look for its symbols among the global ones.
    void* module = dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL);
    if (module == nullptr)
        throw InputError(fmt::format("cannot load MPI: {}", dlerror()));  // NOLINT(concurrency-mt-unsafe)
    link_.reset(reinterpret_cast<decltype(&orreryOpenMpiLink)>(dlsym(module, "orreryOpenMpiLink"))());
    if (const int found = peers().count(); found != ranks_) {
        link_.reset();
        throw InputError(
            fmt::format("was started as {} ranks, but its MPI library finds {}; use the launcher that "
                        "belongs to the library, or srun --mpi=pmix",
                        ranks_, found));
    }
    if (!peers().leads() && std::freopen("/dev/null", "w", stdout) == nullptr)
        throw InputError("cannot open /dev/null");
}

int Launch::threads() const {
    // A launcher may or may not have bound each rank to cores of its own.
    const int share = static_cast<int>(std::thread::hardware_concurrency()) / peers().onThisMachine();
    return std::clamp(share, 1, Workers::available());
}

}  // namespace orrery
