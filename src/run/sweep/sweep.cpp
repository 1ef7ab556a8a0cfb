#include <orrery/run/sweep.h>

#include <fmt/format.h>

#include <atomic>
#include <future>
#include <map>
#include <mutex>

#include "run/statistics.h"
#include "run/sweep/folder.h"
#include "run/sweep/number.h"
#include "run/sweep/plan.h"
#include "run/wording.h"

namespace orrery {
namespace {

/// The numbers of a shard's runs. Shard 0 is shard N, so an array of jobs may count from either 0 or 1.
std::vector<std::uint64_t> runsOfShard(const std::string& shard, std::uint64_t runs) {
    const std::size_t slash = std::min(shard.find('/'), shard.size());
    const auto index = shard.empty() ? 1 : readNumber<std::uint32_t>(shard.substr(0, slash));
    const auto count = shard.empty() ? 1 : readNumber<std::uint32_t>(shard.substr(std::min(slash + 1, shard.size())));
    if (!index || !count || *count == 0 || *index > *count) {
        throw InputError(fmt::format("--shard: expected I/N, such as 2/8, not '{}'", shard));
    }
    std::vector<std::uint64_t> numbers;
    for (std::uint64_t run = *index == 0 ? *count : *index; run <= runs; run += *count) numbers.push_back(run);
    return numbers;
}

std::vector<std::uint64_t> dealtTo(const Peers& peers, const std::vector<std::uint64_t>& runs) {
    peers.meet();  // Nothing is written until every rank has accepted the request.
    std::vector<std::uint64_t> own;
    for (std::size_t next = peers.rank(); next < runs.size(); next += peers.count()) own.push_back(runs[next]);
    return own;
}

/// The last row's births and deaths would depend on the recording interval, so those of the whole run take their place.
Cells statisticsOf(const RunResult& result) {
    const std::map<std::string, Number> sums(result.sums.begin(), result.sums.end());
    Cells cells;
    for (const auto& [name, last] : result.statistics) {
        const Number value = sums.contains(name) ? sums.at(name) : last;
        cells.emplace_back(name,
                           isMissing(value) ? "" : std::visit([](auto held) { return fmt::to_string(held); }, value));
    }
    for (const Population& population : result.populations) {
        cells.emplace_back(population.kind + ".extinct_at",
                           population.extinctAt ? std::to_string(*population.extinctAt) : "");
    }
    return cells;
}

class Sweeper {
public:
    Sweeper(const ModelLoader& loader, const SweepRequest& request)
        : loader_(loader),
          request_(request),
          plan_(loader, request),
          waiting_(dealtTo(request.peers, runsOfShard(request.shard, plan_.size()))),
          folder_(request.run.out, plan_.identity(), plan_.size()) {
        result_.progress.runs = waiting_.size();
        std::erase_if(waiting_, [&](std::uint64_t run) { return countIfDone(run); });
        result_.progress.earlier = result_.progress.done;
    }

    SweepResult run() {
        // A run to a thread is the most efficient; threads that are left over go to the runs.
        const int threads = Workers(request_.model.threads).count();
        const auto lanes = static_cast<int>(std::min<std::size_t>(threads, waiting_.size()));
        std::vector<std::future<void>> working;
        try {
            while (std::ssize(working) < lanes) {
                working.push_back(std::async(std::launch::async, [=, this] { work(threads / lanes); }));
            }
            for (std::future<void>& lane : working) watch(lane);
        } catch (...) {
            stopping_ = true;
            throw;
        }
        const Peers& peers = request_.peers;
        SweepProgress& progress = result_.progress;
        result_.interrupted = peers.any(stopping_ && progress.done < progress.runs);
        result_.firstFailure = peers.firstText(result_.firstFailure);
        for (auto* tally : {&progress.runs, &progress.earlier, &progress.done, &progress.failed, &progress.extinct}) {
            *tally = peers.sum(*tally);
        }
        if (peers.leads()) folder_.summarise(plan_.name());
        return result_;
    }

private:
    using Clock = std::chrono::steady_clock;

    void watch(std::future<void>& lane) {
        using namespace std::chrono_literals;
        do {
            const SweepProgress progress = (std::scoped_lock(mutex_), result_.progress);
            if (request_.keepGoing && !stopping_ && !request_.keepGoing(progress)) stopping_ = true;
            const Clock::time_point now = Clock::now();
            if (!request_.peers.leads() || now < summaryDue_ ||
                std::exchange(summarised_, progress.done) == progress.done)
                continue;
            folder_.summarise(plan_.name());
            summaryDue_ = now + std::max<Clock::duration>(1s, 50 * (Clock::now() - now));
        } while (lane.wait_for(100ms) != std::future_status::ready);
        lane.get();
    }

    void work(int threads) {
        for (std::size_t next = next_++; next < waiting_.size() && !stopping_; next = next_++) {
            const std::uint64_t run = waiting_[next];
            if (!folder_.claim(run)) continue;
            if (!countIfDone(run)) runOne(run, threads);
            folder_.release(run);
        }
    }

    /// A failed run is not done: the fault may have been the machine's.
    bool countIfDone(std::uint64_t run) {
        const std::optional<SweepRow> row = folder_.read(run);
        if (!row || row->ending() == toString(Ending::Failed)) return false;
        const std::scoped_lock lock(mutex_);
        ++result_.progress.done;
        result_.progress.extinct += row->ending() == toString(Ending::Extinct) ? 1 : 0;
        return true;
    }

    void runOne(std::uint64_t number, int threads) {
        SweepPlan::Run run = plan_.run(number);
        run.model.threads = threads;
        RunResult result;
        try {
            result = startOrResume(run, folder_.folderOf(number));
        } catch (const std::exception& failure) {
            result.ending = Ending::Failed;
            result.reason = causeOf(failure);
        }
        if (result.ending == Ending::Interrupted) return;
        SweepRow row{.labels = run.labels,
                     .outcome = {{"replicate", std::to_string(run.replicate)},
                                 {"seed", std::to_string(*run.model.seed)},
                                 {"digest", result.digest},
                                 {"ending", std::string(toString(result.ending))},
                                 {"reason", result.reason},
                                 {"tick", result.ending == Ending::Failed ? "" : std::to_string(result.ticks)}},
                     .statistics = statisticsOf(result)};
        if (!run.from.empty())
            row.outcome.emplace(row.outcome.begin(), "forked_at", run.at ? std::to_string(*run.at) : "");
        folder_.write(number, row);
        if (countIfDone(number)) return;
        const std::scoped_lock lock(mutex_);
        ++result_.progress.done;
        if (result_.progress.failed++ == 0) result_.firstFailure = fmt::format("run {}: {}", number, result.reason);
    }

    RunResult startOrResume(const SweepPlan::Run& run, const std::filesystem::path& folder) {
        RunOptions options = request_.run;
        options.out = folder;
        options.keepGoing = [this](Tick) { return !stopping_; };
        if (std::filesystem::exists(folder / "run.json")) {
            try {
                return resumeRun(loader_, {.folder = folder, .threads = run.model.threads}, options);
            } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): its seed gives the same run from the start.
            }
        }
        std::filesystem::remove_all(folder);
        if (run.from.empty()) return orrery::run(loader_(run.model), options);
        if (!run.at) throw InputError(fmt::format("{} failed, so it cannot be forked", run.from.string()));
        return forkRun(loader_,
                       {.from = run.from,
                        .at = run.at,
                        .settings = run.model.settings,
                        .seed = run.model.seed,
                        .ticks = run.model.ticks,
                        .threads = run.model.threads},
                       options);
    }

    const ModelLoader& loader_;
    const SweepRequest& request_;
    SweepPlan plan_;
    std::vector<std::uint64_t> waiting_;
    SweepFolder folder_;
    std::atomic<std::size_t> next_ = 0;
    std::atomic<bool> stopping_ = false;
    std::mutex mutex_;
    SweepResult result_;  ///< Under the mutex.
    Clock::time_point summaryDue_;
    std::uint64_t summarised_ = 0;
};

}  // namespace

SweepResult sweep(const ModelLoader& loader, const SweepRequest& request) {
    SweepFolder::check(request.run.out);
    return Sweeper(loader, request).run();
}

}  // namespace orrery
