#include "cli/app/commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include <orrery/run/export.h>
#include <orrery/run/live_run.h>
#include <orrery/run/timeline.h>
#include <orrery/serve/serve.h>
#include <orrery/space/field.h>

#include "cli/app/interruption.h"
#include "cli/app/progress_bar.h"
#include "run/files.h"
#include "run/run_json.h"
#include "run/statistics.h"
#include "run/wording.h"

namespace orrery {
namespace {

constexpr const char* kNoServer = "this build has no server; `make serve` or `make install` builds one that has";

void loadPlugins(const Program& program, const Arguments& arguments) {
    for (const auto& plugin : arguments.plugins) program.loadPlugin(plugin);
}

/// Loads the plugins, and gives a loader whose runs keep copies of them.
ModelLoader loaderWithPlugins(const Program& program, const Arguments& arguments) {
    constexpr std::size_t kMaxPluginBytes = std::size_t{1} << 30;
    loadPlugins(program, arguments);
    std::vector<InputFile> copies;
    for (const auto& plugin : arguments.plugins) {
        // Numbered folders keep the order of loading, and plugins of one file name apart.
        const auto folder = fmt::format("plugins/{}", copies.size() + 1);
        copies.push_back({folder / plugin.filename(), readFile(plugin, kMaxPluginBytes)});
    }
    return [load = program.load, copies](const ModelRequest& request) {
        LoadedModel model = load(request);
        model.inputs.insert(model.inputs.end(), copies.begin(), copies.end());
        return model;
    };
}

void printHeading(const LoadedModel& model, std::string_view state) {
    const std::string size = sizeOf(*model.simulation);
    fmt::print("{}: {}{}seed {}. {}\n", model.name, size, size.empty() ? "" : ", ", model.simulation->seed(), state);
}

void printSummary(const LoadedModel& model, const RunResult& result) {
    printHeading(model, howItEnded(result) + '.');
    for (const Population& population : result.populations) {
        fmt::print("  {:<12} {}, {}\n", population.kind, grouped(population.count), fateOf(population));
    }
    for (const auto& [name, value] : std::span(result.statistics).last(model.simulation->measures().size())) {
        fmt::print("  {:<12} {:g}\n", name, toDouble(value));
    }
    if (result.actorTicks > 0 && result.seconds > 0) {
        fmt::print("  {:<12} {}, at {} actor-ticks a second\n", "time", timeSpan(result.seconds),
                   compact(static_cast<double>(result.actorTicks) / result.seconds));
    }
    fmt::print("  {:<12} {}\n  {:<12} {}\n", "digest", result.digest, "report",
               (result.folder / "report.html").string());
}

void printParameter(const Parameter& parameter) {
    // Wider limits are only those of the type.
    const auto stated = [](double limit) { return std::abs(limit) < 2e9; };
    const auto [min, max] = parameter.range;
    std::string range;
    if (stated(min) && !std::holds_alternative<bool>(parameter.value)) {
        range = stated(max) ? fmt::format(" ({} to {})", min, max) : fmt::format(" (at least {})", min);
    }
    fmt::print("  {:<30} {}{}\n", parameter.name + '=' + toString(parameter.value), parameter.description, range);
}

ProgressBar::State progressOf(const LoadedModel& model, std::uint64_t living) {
    const Tick now = model.simulation->time();
    return {now, model.plan.ticks,
            fmt::format("tick {} of {}, {} alive", grouped(now), grouped(model.plan.ticks), grouped(living))};
}

void warnIfNotSaved(const Program& program, const RunResult& result) {
    if (result.whyNotSaved.empty()) return;
    fmt::print(stderr, "{}: warning: this run cannot be resumed or forked: {}\n", program.name, result.whyNotSaved);
}

/// Calls `go(options)` with a progress bar, and with Ctrl-C as a request to save and end. Then says how it went.
RunResult attend(const Program& program, const Arguments& arguments,
                 const std::function<RunResult(const RunOptions&)>& go) {
    const Interruption interruption;
    LoadedModel shown;
    std::uint64_t living = 0;
    std::optional<ProgressBar> bar;
    RunOptions options = arguments.run;
    options.onModel = [&](const LoadedModel& model) {
        shown.name = model.name;
        shown.plan = model.plan;
        shown.simulation = model.simulation;
        if (!bar && !arguments.quiet) bar.emplace([&] { return progressOf(shown, living); });
    };
    options.steer = [&](const LiveRun& live) {
        living = 0;
        for (const Population& population : live.result().populations) living += population.count;
        if (bar) bar->update();
    };
    options.keepGoing = [](Tick) { return !Interruption::asked(); };
    RunResult result = go(options);
    bar.reset();

    if (!arguments.quiet) printSummary(shown, result);
    if (arguments.model.peers.leads()) warnIfNotSaved(program, result);
    if (result.ending == Ending::Interrupted && result.whyNotSaved.empty() && !arguments.quiet) {
        fmt::print("Continue it with:\n  {} resume {}\n", program.name, result.folder.string());
    }
    return result;
}

int exitStatusOf(const RunResult& result) {
    return result.ending == Ending::Interrupted ? kExitInterrupted : kExitDone;
}

}  // namespace

int resumeCommand(const Program& program, const Arguments& arguments) {
    loadPlugins(program, arguments);
    const ResumeRequest request{arguments.folder, arguments.model.ticks, arguments.model.threads,
                                arguments.model.peers};
    return exitStatusOf(
        attend(program, arguments, [&](const RunOptions& hooks) { return resumeRun(program.load, request, hooks); }));
}

int forkCommand(const Program& program, const Arguments& arguments) {
    loadPlugins(program, arguments);
    const ModelRequest& model = arguments.model;
    const ForkRequest request{arguments.folder, arguments.at,  model.settings, model.seed,
                              model.ticks,      model.threads, model.peers};
    return exitStatusOf(
        attend(program, arguments, [&](const RunOptions& options) { return forkRun(program.load, request, options); }));
}

int exportCommand(const Program& program, const Arguments& arguments) {
    loadPlugins(program, arguments);
    for (const auto& file :
         exportRun(program.load, {arguments.folder, arguments.run.out, arguments.at, arguments.model.peers})) {
        if (!arguments.quiet) fmt::print("Wrote {}\n", file.string());
    }
    return kExitDone;
}

int runCommand(const Program& program, Arguments arguments) {
    checkOutFolder(arguments.run.out);
    const std::string dueDigest = adoptEarlierRun(arguments.model, arguments.run);
    LoadedModel model = loaderWithPlugins(program, arguments)(arguments.model);
    const RunResult result =
        attend(program, arguments, [&](const RunOptions& options) { return run(std::move(model), options); });
    if (result.ending == Ending::Interrupted) return kExitInterrupted;
    if (!dueDigest.empty() && dueDigest != result.digest && arguments.model.peers.leads()) {
        fmt::print(
            stderr,
            "{}: warning: the earlier run had the digest {}; its run.json, a plugin or the program has changed\n",
            program.name, dueDigest);
    }
    return kExitDone;
}

int sweepCommand(const Program& program, const Arguments& arguments) {
    SweepRequest request = arguments.sweep;
    request.model = arguments.model;
    request.peers = std::exchange(request.model.peers, {});
    request.run = arguments.run;
    if (program.needsScenario && request.model.file.empty() && request.from.empty()) {
        throw InputError("a sweep needs a scenario, or --from; see --help");
    }
    const Interruption interruption;
    SweepProgress shown;
    const auto tally = [&] {
        return fmt::format("{} of {} runs, {} extinct, {} failed", grouped(shown.done), grouped(shown.runs),
                           grouped(shown.extinct), grouped(shown.failed));
    };
    std::optional<ProgressBar> bar;
    request.keepGoing = [&](const SweepProgress& progress) {
        shown = progress;
        if (!bar && !arguments.quiet) bar.emplace([&] { return ProgressBar::State{shown.done, shown.runs, tally()}; });
        if (bar) bar->update();
        return !Interruption::asked();
    };
    const SweepResult result = sweep(loaderWithPlugins(program, arguments), request);
    shown = result.progress;
    bar.reset();

    if (!arguments.quiet) {
        fmt::print("{} {}.\n  {:<12} {}\n  {:<12} {}\n", result.interrupted ? "Interrupted after" : "Swept", tally(),
                   "rows", (request.run.out / "runs.csv").string(), "report",
                   (request.run.out / "report.html").string());
        if (result.interrupted) fmt::print("The same command continues it.\n");
    }
    if (shown.failed > 0 && request.peers.leads())
        fmt::print(stderr, "{}: the first to fail was {}\n", program.name, result.firstFailure);
    if (result.interrupted) return kExitInterrupted;
    return shown.failed > 0 ? kExitFailed : kExitDone;
}

#ifdef ORRERY_SERVER
int serveCommand(const Program& program, const Arguments& arguments) {
    if (program.games && program.games->serve(program, arguments)) return kExitDone;
    const Interruption interruption;
    ServeRequest request{arguments.model, arguments.run, arguments.address};
    request.run.keepGoing = [](Tick) { return !Interruption::asked(); };
    const auto say = [](const std::string& lines) {
        fmt::print("{}\n", lines);
        std::fflush(stdout);
    };
    request.onReady = [&](const std::string& link) {
        say(fmt::format("Watch it at {}\nWhoever has the link can steer the world. Ctrl-C saves it and stops.", link));
    };
    request.onRunLeft = [&](const RunResult& result) {
        warnIfNotSaved(program, result);
        if (arguments.quiet) return;
        say(fmt::format("{}, with the digest {}. The run is in {}", howItEnded(result), result.digest,
                        result.folder.string()));
    };
    return exitStatusOf(serve(loaderWithPlugins(program, arguments), request));
}
#else
int serveCommand(const Program&, const Arguments&) { throw InputError(kNoServer); }
#endif

int consoleCommand(const Program& program, const Arguments& arguments) {
    if (!program.games) throw InputError(kNoServer);
    return program.games->console(arguments);
}

int checkCommand(const Program& program, const Arguments& arguments) {
    if (program.checkGame && program.checkGame(arguments.model.file, arguments.json)) {
        if (program.games && !arguments.json) program.games->checkSettings(program, arguments);
        return kExitDone;
    }
    const LoadedModel model = loaderWithPlugins(program, arguments)(arguments.model);
    const Simulation& simulation = *model.simulation;
    Statistics(simulation).sample();
    const Timeline rehearsed(model);
    if (arguments.json) {
        fmt::print("{}", contentsAsJson(model));
        return kExitDone;
    }
    printHeading(model, fmt::format("Ready to run for {} ticks.", grouped(model.plan.ticks)));
    for (const Table* table : simulation.all<Table>())
        fmt::print("  {:<12} {} founders\n", table->name(), grouped(table->countAll()));
    for (const Field* field : simulation.all<Field>()) {
        fmt::print("  {:<12} {} in all cells\n", field->name(), compact(toDouble(field->total())));
    }
    if (const Ledger& ledger = simulation.ledger(); ledger.total() > 0) {
        fmt::print("  {:<12} {}, of which {} is free\n", "energy", grouped(ledger.total()), grouped(ledger.free()));
    }
    if (!program.needsScenario && !model.parameters.empty()) {
        fmt::print("Parameters, for --set:\n");
        std::ranges::for_each(model.parameters, printParameter);
    }
    return kExitDone;
}

int newCommand(const Program& program, const std::filesystem::path& folder, bool isGame) {
    if (folder.empty()) throw InputError("the folder needs a name");
    if (isGame && !program.games) throw InputError(kNoServer);
    if (isGame) return program.games->create(folder);
    const std::filesystem::path file = makeOutFolder(folder, "") / "scenario.toml";
    replaceFile(file, program.starterScenario);
    fmt::print("Wrote {0}. Run it with:\n  {1} run {0}\n", file.string(), program.name);
    return kExitDone;
}

}  // namespace orrery
