#include <orrery/run/run.h>

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "run/files.h"
#include "run/recorder.h"
#include "run/report/report.h"
#include "run/run_json.h"

namespace orrery {
namespace {

/// One run, from its first row to its report.
class Runner {
public:
    Runner(const LoadedModel& model, const RunOptions& options)
        : model_(model),
          options_(options),
          simulation_(*model.simulation),
          tables_(simulation_.all<Table>()),
          every_(options.every.value_or(model.plan.every)),
          recorder_(simulation_, options.record) {
        if (every_ == 0) throw InputError("--every: must be at least 1");
        for (const Table* table : tables_) {
            result_.populations.push_back({table->name(), table->count(), table->count(), std::nullopt});
        }
    }

    RunResult run() {
        openFolder();
        try {
            advanceToEnd();
        } catch (const std::exception& failure) {
            result_.ending = Ending::Failed;
            result_.reason = failure.what();
            recorder_.flush();
            writeRunJson(model_, options_, result_);
            throw std::runtime_error(fmt::format("the run in {} failed at tick {}: {}", result_.folder.string(),
                                                 simulation_.time(), failure.what()));
        }
        result_.digest = fmt::format("{:016x}", simulation_.digest());
        writeRunJson(model_, options_, result_);
        replaceFile(result_.folder / "report.html", reportPage(model_, result_, recorder_.history()));
        return result_;
    }

private:
    using Clock = std::chrono::steady_clock;
    using Seconds = std::chrono::duration<double>;

    void openFolder() {
        result_.folder = makeOutFolder(options_.out, model_.name);
        recorder_.open(result_.folder);  // First: of two runs that race for a folder, only one can create stats.csv.
        for (const InputFile& input : model_.inputs) {
            std::filesystem::create_directories((result_.folder / input.name).parent_path());
            replaceFile(result_.folder / input.name, input.contents);
        }
        writeRunJson(model_, options_, result_);
    }

    void advanceToEnd() {
        // A write costs as much as several ticks of a tiny model, so rows wait for it, but never for long.
        constexpr std::chrono::milliseconds kLongestWait{100};
        record(Clock::now());
        Clock::time_point flushDue{};
        for (std::uint64_t living = takeCensus(); (result_.ending = ending(living)) == Ending::Unfinished;) {
            const Clock::time_point start = Clock::now();
            if (start >= flushDue) {
                recorder_.flush();
                flushDue = start + kLongestWait;
            }
            simulation_.advance();
            const Clock::time_point end = Clock::now();
            if (simulation_.time() <= result_.ticks) throw std::logic_error("the model's tick did not move the clock");
            result_.seconds += Seconds(end - start).count();
            result_.actorTicks += living;
            living = takeCensus();
            if (simulation_.time() % every_ == 0) record(end);
        }
        result_.reason = simulation_.finishReason();
        record(Clock::now());
        recorder_.flush();
    }

    void record(Clock::time_point start) {
        recorder_.record();
        result_.recordingSeconds += Seconds(Clock::now() - start).count();
    }

    /// Returns how many live.
    std::uint64_t takeCensus() {
        result_.ticks = simulation_.time();
        std::uint64_t living = 0;
        for (std::size_t i = 0; i < tables_.size(); ++i) {
            Population& population = result_.populations[i];
            const Row before = std::exchange(population.count, tables_[i]->count());
            if (population.count > 0) {
                population.extinctAt.reset();
            } else if (before > 0) {
                population.extinctAt = result_.ticks;
            }
            living += population.count;
        }
        return living;
    }

    [[nodiscard]] Ending ending(std::uint64_t living) const {
        const auto diedOut = [](const Population& population) { return population.extinctAt.has_value(); };
        if (!simulation_.finishReason().empty()) return Ending::Finished;
        if (living == 0 && model_.plan.endsWhenAllHaveDied && std::ranges::any_of(result_.populations, diedOut)) {
            return Ending::Extinct;
        }
        if (result_.ticks >= model_.plan.ticks) return Ending::Completed;
        return !options_.keepGoing || options_.keepGoing(result_.ticks) ? Ending::Unfinished : Ending::Interrupted;
    }

    const LoadedModel& model_;
    const RunOptions& options_;
    Simulation& simulation_;
    std::vector<Table*> tables_;
    Tick every_;
    Recorder recorder_;
    RunResult result_;
};

}  // namespace

RunResult run(const LoadedModel& model, const RunOptions& options) { return Runner(model, options).run(); }

}  // namespace orrery
