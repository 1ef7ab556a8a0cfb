// The one file that parses a command line.

#include "cli/app/program.h"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <limits>

#include <orrery/engine/spelling.h>
#include <orrery/engine/version.h>
#include <orrery/main.h>

#include "cli/app/commands.h"
#include "cli/app/examples.h"
#include "cli/app/launch.h"
#include "run/wording.h"

namespace orrery {
namespace {

/// CLI11 would read 010 as octal, and -1 as a very large number.
template <class Target>
void addCount(CLI::App& command, const std::string& name, Target& target, std::int64_t min, std::int64_t max,
              const std::string& description) {
    const auto store = [&target, name, min, max](const std::string& text) {
        std::int64_t value = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error != std::errc{} || *end != '\0' || value < min || value > max) {
            throw InputError(fmt::format("{}: must be a whole number from {} to {}, not '{}'", name, min, max, text));
        }
        target = value;
    };
    command.add_option_function<std::string>(name, store, description)->type_name("N");
}

constexpr std::int64_t kLargestCount = std::numeric_limits<std::int64_t>::max();

void addPluginOption(CLI::App& command, const Program& program, Arguments& arguments) {
    if (!program.loadPlugin) return;
    command.add_option("--plugin", arguments.plugins, "Load components from a shared library; may be repeated")
        ->type_name("FILE")
        ->allow_extra_args(false);
}

/// What every command that builds a world takes.
void addBuildOptions(CLI::App& command, const Program& program, Arguments& arguments) {
    addCount(command, "--ticks", arguments.model.ticks, 0, kLargestCount, "The tick to end at");
    addCount(command, "--threads", arguments.model.threads, 1, Workers::kMaxThreads,
             "Never changes a result; by default, all that are available");
    addPluginOption(command, program, arguments);
}

void addSettingOptions(CLI::App& command, Arguments& arguments) {
    addCount(command, "--seed", arguments.model.seed, 0, kLargestCount, "One seed gives one history");
    command.add_option("--set", arguments.model.settings, "Change a value; may be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
}

void addModelOptions(CLI::App& command, const Program& program, Arguments& arguments) {
    if (program.needsScenario) {
        command.add_option("SCENARIO", arguments.model.file, "A scenario, or an earlier run.json")
            ->required()
            ->type_name("");
    } else {
        command.add_option("RUN_JSON", arguments.model.file, "An earlier run to repeat")->type_name("");
    }
    addBuildOptions(command, program, arguments);
    addSettingOptions(command, arguments);
}

void addQuietOption(CLI::App& command, Arguments& arguments) {
    command.add_flag("--quiet", arguments.quiet, "No progress bar and no summary");
}

void addRunOptions(CLI::App& command, Arguments& arguments) {
    command.add_option("--out", arguments.run.out, "A new or empty folder; by default, one under runs/")
        ->type_name("DIR");
    addCount(command, "--every", arguments.run.every, 1, kLargestCount, "Ticks between recorded rows");
    command.add_option("--record", arguments.run.record, "Write these columns for every actor")
        ->type_name("KIND.COLUMN,...")
        ->delimiter(',')
        ->allow_extra_args(false);
    addCount(command, "--keep-every", arguments.run.keepEvery, 1, kLargestCount,
             "Keep a snapshot every N ticks, besides the last one");
    const auto addLineage = [&](const std::string& flag, LineageScope scope, const std::string& description) {
        const auto widen = [&arguments, scope] { arguments.run.lineage = std::max(arguments.run.lineage, scope); };
        command.add_flag_callback(flag, widen, description);
    };
    addLineage("--lineage", LineageScope::Ancestors, "Write lineage.csv: the living and their ancestors");
    addLineage("--lineage-all", LineageScope::All, "The same for everyone who has lived");
    addQuietOption(command, arguments);
}

CLI::App& addResume(CLI::App& app, const Program& program, Arguments& arguments) {
    CLI::App& resume = *app.add_subcommand("resume", "Continue a run in place, from its last snapshot");
    resume.add_option("DIR", arguments.folder, "The run's folder")->required()->type_name("");
    addBuildOptions(resume, program, arguments);
    addQuietOption(resume, arguments);
    return resume;
}

CLI::App& addFork(CLI::App& app, const Program& program, Arguments& arguments) {
    CLI::App& fork = *app.add_subcommand("fork", "Start a new run from a snapshot of another");
    fork.add_option("DIR", arguments.folder, "The other run's folder")->required()->type_name("");
    addCount(fork, "--at", arguments.at, 0, kLargestCount, "The tick of a kept snapshot; by default, the last");
    addBuildOptions(fork, program, arguments);
    addSettingOptions(fork, arguments);
    addRunOptions(fork, arguments);
    return fork;
}

CLI::App& addSweep(CLI::App& app, const Program& program, Arguments& arguments) {
    CLI::App& sweep =
        *app.add_subcommand("sweep", "Run every combination of some values; the same command continues it");
    SweepRequest& request = arguments.sweep;
    addModelOptions(sweep, program, arguments);
    sweep.get_option(program.needsScenario ? "SCENARIO" : "RUN_JSON")->required(false);
    sweep.add_option("--from", request.from, "Fork a run, or each run of a sweep")->type_name("DIR");
    addCount(sweep, "--at", request.at, 0, kLargestCount,
             "With --from: the tick of a kept snapshot; by default, the last");
    sweep.add_option("--vary", request.vary, "Values to try, also as FROM:TO:STEP; may be repeated")
        ->type_name("KEY=A,B,...")
        ->allow_extra_args(false);
    sweep.add_option("--design", request.design, "A table with keys as its header, and a row for each condition")
        ->type_name("FILE.csv");
    addCount(sweep, "--replicates", request.replicates, 1, SweepRequest::kMaxRuns,
             "Runs of each condition, each with its own seed");
    sweep.add_option("--shard", request.shard, "Only every Nth run, from the Ith")->type_name("I/N");
    addRunOptions(sweep, arguments);
    sweep.get_option("--out")->required()->description("A new or empty folder, or this sweep's own");
    sweep.get_option("--seed")->description("Where the runs' seeds come from");
    return sweep;
}

CLI::App& addExport(CLI::App& app, const Program& program, Arguments& arguments) {
    CLI::App& command =
        *app.add_subcommand("export", "Write a run's actors and their genes, as a CSV file for each kind");
    command.add_option("DIR", arguments.folder, "The run's folder")->required()->type_name("");
    command.add_option("--out", arguments.run.out, "A new or empty folder")->required()->type_name("DIR");
    addCount(command, "--at", arguments.at, 0, kLargestCount, "The tick of a kept snapshot; by default, the last");
    addPluginOption(command, program, arguments);
    command.add_flag("--quiet", arguments.quiet, "Do not list the files");
    return command;
}

CLI::App& addServe(CLI::App& app, const Program& program, Arguments& arguments) {
    CLI::App& serve = *app.add_subcommand(
        "serve", program.games ? "Host a game, or run a world that can be watched and steered in a browser"
                               : "Run a world that can be watched and steered in a browser");
    const char* const path = program.needsScenario ? "A scenario, a game's folder, or a run's folder to go on from"
                                                   : "A run's folder to go on from";
    serve.add_option("PATH", arguments.model.file, path)->required(program.needsScenario)->type_name("");
    ServerAddress& address = arguments.address;
    addCount(serve, "--port", address.port, 0, 65535,
             fmt::format("By default {} if it is free; 0 takes any free one", ServerAddress::kUsualPort));
    serve.add_option("--listen", address.listen, "Any but loopback needs --cert and --key")->type_name("ADDRESS");
    serve.add_option("--cert", address.cert, "A certificate chain in PEM, for HTTPS")->type_name("FILE");
    serve.add_option("--key", address.key, "Its private key")->type_name("FILE");
    serve.add_option("--public-url", address.publicUrl, "The address of a proxy in front")->type_name("URL");
    addBuildOptions(serve, program, arguments);
    addSettingOptions(serve, arguments);
    addRunOptions(serve, arguments);
    serve.get_option("--ticks")->description("The tick to end at; by default there is none");
    serve.get_option("--quiet")->description("Print only the link");
    return serve;
}

void addBots(CLI::App& app, client::BotOptions& options) {
    CLI::App& bots = *app.add_subcommand("bots", "Load-test a game of your own with players who wander");
    bots.add_option("URL", options.url, "The game's page, such as http://localhost:8642/")->required()->type_name("");
    addCount(bots, "--count", options.count, 1, client::BotOptions::kMaxCount, "How many");
    addCount(bots, "--seconds", options.seconds, 0, kLargestCount, "Of play, from when the last has logged in");
    bots.get_option("--count")->required();
    bots.get_option("--seconds")->required();
    bots.add_option("--prefix", options.prefix, "Of their accounts; by default bot1, bot2 and so on")
        ->type_name("TEXT");
    bots.add_option("--password", options.password, "Of all their accounts")->type_name("TEXT");
    bots.add_option("--trust", options.trusted, "Certificates in PEM, in place of the system's")->type_name("FILE");
}

void addConsole(CLI::App& app, Arguments& arguments) {
    CLI::App& console = *app.add_subcommand(
        "console", "Open the operator's prompt into a running game, or run the one line after PATH");
    console.add_option("PATH", arguments.folder, "The game's folder")->required()->type_name("");
    // As an option's value, [x] would be taken for a list.
    console.prefix_command()->callback([&] { arguments.words = console.remaining(); });
}

void refuseExtras(const CLI::App& app) {
    const std::vector<std::string> extras = app.remaining(true);
    if (extras.empty()) return;
    const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
    if (command.get_prefix_command()) return;
    std::vector<std::string> words;
    for (const CLI::App* subcommand : command.get_subcommands({})) words.push_back(subcommand->get_name());
    for (const CLI::Option* option : command.get_options()) {
        if (option->nonpositional()) words.push_back(option->get_name());
    }
    throw InputError(fmt::format("did not expect '{}'; {}", extras.front(), suggest(extras.front(), words)));
}

void shareAmongRanks(const Launch& launch, const CLI::App& app, Arguments& arguments) {
    arguments.model.peers = launch.peers();
    if (!launch.peers().several() || app.get_subcommands().empty()) return;
    constexpr std::array kForRanks{"run", "resume", "fork", "sweep", "export", "check"};
    if (const std::string& command = app.get_subcommands().front()->get_name();
        std::ranges::count(kForRanks, command) == 0) {
        throw InputError(fmt::format("`{}` is for one process; start it without a launcher", command));
    }
    if (arguments.model.threads == 0) arguments.model.threads = launch.threads();
    if (!launch.peers().leads()) arguments.quiet = true;
}

int parseAndRun(int argc, char** argv, const Program& program, const Launch& launch) {
    Arguments arguments;
    CLI::App app(program.description, program.name);
    app.allow_extras()->require_subcommand(0, 1);
    app.set_version_flag("--version", fmt::format("Orrery {}", kVersion));
    CLI::App& run = *app.add_subcommand("run", "Run a world, and leave a folder with its statistics and a report");
    addModelOptions(run, program, arguments);
    addRunOptions(run, arguments);
    const CLI::App& resume = addResume(app, program, arguments);
    const CLI::App& fork = addFork(app, program, arguments);
    const CLI::App& sweep = addSweep(app, program, arguments);
    const CLI::App& serve = addServe(app, program, arguments);
    const CLI::App& exporting = addExport(app, program, arguments);
    CLI::App& check = *app.add_subcommand("check", "Build a world without running it, and say what it holds");
    addModelOptions(check, program, arguments);
    check.add_flag("--json", arguments.json, "Print JSON, with every default filled in");
    std::filesystem::path newFolder;
    bool isNewGame = false;
    if (!program.starterScenario.empty()) {
        CLI::App& create = *app.add_subcommand("new", "Write a small working scenario, or game, to start from");
        create.add_option("DIR", newFolder, "A new or empty folder")->required()->type_name("");
        create.add_flag("--game", isNewGame, "A game for browsers, in a living meadow");
        addConsole(app, arguments);
        addBots(app, arguments.bots);
    }

    for (CLI::App* command : app.get_subcommands({})) command->footer(exampleOf(program, command->get_name()));
    app.footer(exampleOf(program, ""));

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& helpOrVersion) {
        return app.exit(helpOrVersion);
    } catch (const CLI::ParseError& error) {
        throw InputError(fmt::format("{}; see --help", error.what()));
    }
    refuseExtras(app);
    shareAmongRanks(launch, app, arguments);
    if (run.parsed()) return runCommand(program, std::move(arguments));
    if (resume.parsed()) return resumeCommand(program, arguments);
    if (fork.parsed()) return forkCommand(program, arguments);
    if (sweep.parsed()) return sweepCommand(program, arguments);
    if (serve.parsed()) return serveCommand(program, arguments);
    if (exporting.parsed()) return exportCommand(program, arguments);
    if (check.parsed()) return checkCommand(program, arguments);
    if (!program.starterScenario.empty() && app.got_subcommand("bots")) return botsCommand(arguments.bots);
    if (!program.starterScenario.empty() && app.got_subcommand("console")) return consoleCommand(program, arguments);
    if (!app.get_subcommands().empty()) return newCommand(program, newFolder, isNewGame);
    fmt::print(stderr, "{}", app.help());
    return kExitBadInput;
}

template <class Build>
int runCodedModel(int argc, char** argv, const Build& build, ModelDefaults defaults) {
    const std::string name = argc > 0 ? std::filesystem::path(argv[0]).filename().string() : "model";
    return runProgram(argc, argv, {name, "A model that runs on Orrery.", loaderOf(name, build, defaults)});
}

}  // namespace

int runProgram(int argc, char** argv, const Program& program) {
    Launch launch;
    const auto fail = [&](std::string_view message, int status) {
        // A launcher passes on the status of the rank that fails, and would cut short its message if another did first.
        if (!launch.fail(message)) return kExitDone;
        std::fputs(fmt::format("{}: {}\n", program.name, message).c_str(), stderr);
        return status;
    };
    try {
        launch.join();
        const int status = parseAndRun(argc, argv, program, launch);
        if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
        launch.peers().meet();
        return status;
    } catch (const InputError& error) {
        return fail(error.what(), kExitBadInput);
    } catch (const std::exception& error) {
        return fail(causeOf(error), kExitFailed);
    }
}

int main(int argc, char** argv, const BuildModel& build, ModelDefaults defaults) {
    return runCodedModel(argc, argv, build, defaults);
}

int main(int argc, char** argv, const MakeSimulation& make, ModelDefaults defaults) {
    return runCodedModel(argc, argv, make, defaults);
}

}  // namespace orrery
