#include <orrery/engine/workers.h>

#include <fmt/core.h>
#include <sched.h>

#include <fstream>
#include <stdexcept>
#include <string>

#include "engine/machine.h"
#include "engine/sanitizers.h"

// ThreadSanitizer cannot see TBB's synchronisation, so under it plain threads take the same ranges.
#if ORRERY_UNDER_TSAN
#include <future>
#else
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <optional>
#endif

namespace orrery {
namespace {

/// The whole cores that the quota in a cgroup folder pays for, rounded up.
int cgroupCores(const std::string& folder) {
    long quota = 0;
    long period = 0;
    if (!(std::ifstream(folder + "/cpu.max") >> quota >> period)) {
        std::ifstream(folder + "/cpu/cpu.cfs_quota_us") >> quota;
        std::ifstream(folder + "/cpu/cpu.cfs_period_us") >> period;
    }
    if (quota <= 0 || period <= 0) return Workers::kMaxThreads;
    return static_cast<int>(std::min<long>((quota + period - 1) / period, Workers::kMaxThreads));
}

/// The tightest quota from this process's group up to the root.
int cgroupLimit() {
    int cores = Workers::kMaxThreads;
    for (const std::string& folder : cgroupFolders()) cores = std::min(cores, cgroupCores(folder));
    return cores;
}

}  // namespace

#if ORRERY_UNDER_TSAN

struct Workers::Pool {};

void Workers::spread(std::size_t size, const Task& task) const {
    std::vector<std::future<void>> shares;
    for (int worker = 0; worker < count_; ++worker) {
        const std::size_t first = size * worker / count_;
        const std::size_t last = size * (worker + 1) / count_;
        if (first < last) shares.push_back(std::async(std::launch::async, task, first, last, worker));
    }
    for (auto& share : shares) share.get();
}

#else

struct Workers::Pool {
    explicit Pool(int threads) : arena(threads) {
        if (threads > tbb::info::default_concurrency()) {
            oversubscription.emplace(tbb::global_control::max_allowed_parallelism, kMaxThreads);
        }
    }

    std::optional<tbb::global_control> oversubscription;
    tbb::task_arena arena;
};

void Workers::spread(std::size_t size, const Task& task) const {
    if (!pool_) pool_ = std::make_unique<Pool>(count_);
    pool_->arena.execute([&] {
        tbb::parallel_for(tbb::blocked_range<std::size_t>(0, size), [&](const tbb::blocked_range<std::size_t>& range) {
            task(range.begin(), range.end(), tbb::this_task_arena::current_thread_index());
        });
    });
}

#endif

int Workers::available() {
    static const int kQuota = cgroupLimit();
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? std::min(CPU_COUNT(&allowed), kQuota) : kQuota;
}

Workers::Workers(int threads) : count_(threads == 0 ? available() : threads) {
    if (count_ < 1 || count_ > kMaxThreads) {
        throw std::invalid_argument(fmt::format("{} threads asked for; give 1 to {}", threads, kMaxThreads));
    }
}

Workers::Workers(Workers&&) noexcept = default;
Workers& Workers::operator=(Workers&&) noexcept = default;
Workers::~Workers() = default;

}  // namespace orrery
