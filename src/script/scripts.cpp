#include <orrery/script/scripts.h>

#include <fmt/core.h>

#include "script/native.h"

namespace orrery::script {
namespace {

/// Loading scripts and building a world may take this many times as long as a call.
constexpr int kStartUpPatience = 30;

Ref scriptsIn(const std::filesystem::path& folder) {
    const auto scripts = bw::Definitions::findScripts(folder);
    if (!scripts) throw ScriptError(folder.string() + " is not a game: it has no scripts/entities.xml");
    return Ref::own(PyUnicode_DecodeFSDefault(scripts->c_str()));
}

void logError(const std::exception_ptr& thrown) {
    try {
        std::rethrow_exception(thrown);
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
    }
}

template <class... Args>
void startUpCall(const char* name, const Args&... args) {
    game().run(bw::Side::Base, [&] { callMethod(game().bridge, name, args...); }, kStartUpPatience);
}

Game gameOf(bw::Server& server, const GameSettings& settings) {
    if (!(settings.scriptSeconds > 0 && settings.scriptSeconds <= GameSettings::kMostScriptSeconds)) {
        throw ScriptError(
            fmt::format("scriptSeconds must be above 0 and at most {}", GameSettings::kMostScriptSeconds));
    }
    try {
        return {server, settings.scriptSeconds};
    } catch (const Raised&) {
        throw ScriptError(takeTraceback());
    }
}

/// Each part of each type, as orrery_script.fitting.Expected has it.
Ref expectedParts(const bw::Definitions& definitions) {
    Ref parts = Ref::own(PyList_New(0));
    for (const bw::EntityType& type : definitions.types()) {
        for (const bw::Side side : {bw::Side::Base, bw::Side::Cell}) {
            if (!(side == bw::Side::Base ? type.hasBase : type.hasCell)) continue;
            succeeded(PyList_Append(parts, makeTuple(type.name, side, describeMethods(type, side))));
        }
    }
    return parts;
}

}  // namespace

struct Scripts::State {
    State(bw::Server& server, const GameSettings& settings) : game(gameOf(server, settings)) {}

    Interpreter interpreter;
    Game game;
};

Scripts::Scripts(bw::Server& server, const std::filesystem::path& folder, const GameSettings& settings)
    : state_(std::make_unique<State>(server, settings)) {
    server.setExceptionHandler(logError);
    startUpCall("load", scriptsIn(folder), settings.personality, settings.accountType);
    startUpCall("initialise", false);
    server.onReady([](bool didAutoLoad) { startUpCall("ready", didAutoLoad); });
}

Scripts::~Scripts() = default;

// NOLINTBEGIN(readability-convert-member-functions-to-static): they reach this object's game through game().
void Scripts::reload() {
    startUpCall("reload");
    try {
        startUpCall("initialise", true);
    } catch (const ScriptError& error) {
        throw ScriptError(fmt::format("The new scripts are running, but onInit(True) failed:\n{}", error.what()));
    }
}

PromptAnswer Scripts::evaluate(std::uint64_t session, std::string_view line, bw::Side side) {
    const auto work = [&] {
        const Ref answer = callMethod(game().bridge, "evaluate", session, line);
        return PromptAnswer{std::string(utf8(attribute(answer, "output"))),
                            fromPython<bool>(attribute(answer, "wants_more")),
                            fromPython<bool>(attribute(answer, "failed"))};
    };
    try {
        return game().run(side == bw::Side::Cell ? side : bw::Side::Base, work);
    } catch (const ScriptError& error) {
        return {.output = std::string(error.what()) + '\n', .failed = true};
    }
}

void Scripts::endSession(std::uint64_t session) { startUpCall("end_session", session); }

void Scripts::stop() {
    try {
        startUpCall("stop");
    } catch (const ScriptError& error) {
        // As a call of the server's, so that it is counted and goes no further.
        game().server.post([error] { throw ScriptError(error); });
    }
}
// NOLINTEND(readability-convert-member-functions-to-static)

std::vector<std::string> checkScripts(const std::filesystem::path& folder) {
    const Interpreter interpreter;
    try {
        const Ref scripts = scriptsIn(folder);
        const Ref found =
            callMethod(Ref::own(PyImport_ImportModule("orrery_script.check")), "check", scripts,
                       expectedParts(bw::Definitions::load(folder)), GameSettings::read(folder).accountType);
        std::vector<std::string> findings;
        findings.reserve(PyList_Size(found));
        for (Py_ssize_t each = 0; each < PyList_Size(found); ++each)
            findings.emplace_back(utf8(PyList_GetItem(found, each)));
        return findings;
    } catch (const Raised&) {
        throw ScriptError(takeTraceback());
    }
}

}  // namespace orrery::script
