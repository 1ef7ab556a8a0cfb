#include "serve/game/console.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <iomanip>
#include <sstream>

#include <orrery/engine/spelling.h>

#include "apollo/bw/defs/files.h"
#include "run/files.h"
#include "run/wording.h"
#include "serve/game/pages.h"
#include "serve/http/token.h"

namespace orrery::game {
namespace {

std::string promptOf(const Desk& desk) { return fmt::format("{}> ", nameOf(desk.side)); }

/// All the text of the definitions of the game that has this state, as it is on the disk now.
std::string definitionsBeside(const StateFolder& state) {
    std::ostringstream text;
    for (const std::filesystem::path& file : bw::definitionFiles(state.path.parent_path())) {
        text << std::ifstream(file, std::ios::binary).rdbuf();
        text.clear();  // An empty file counts as a failure.
    }
    return text.str();
}

/// Answers a call with what `done` makes of an errand's result, or with the errand's failure.
template <class Call, class Done>
auto answering(const Call& call, const Done& done) {
    return [call, done](const auto& result) {
        try {
            call.answer(done(result.get()));
        } catch (const std::exception& error) {
            call.answer(error.what(), true);
        }
    };
}

}  // namespace

void Console::Call::answer(std::string output, bool failed) const {
    if (!output.empty() && !output.ends_with('\n')) output += '\n';
    reply({std::move(output), failed, promptOf(desk)});
}

Console::Console(const Reach& reach)
    : game_(reach),
      definitions_(definitionsBeside(reach.state)),
      socket_(reach.state.console(), std::bind_front(&Console::hear, this), [this](const Desk& desk) {
          unfinished_.erase(desk.number);
          if (game_.scripts != nullptr) game_.scripts->endSession(desk.number);
      }) {}

void Console::serve() {
    socket_.poll();
    errands_.report();
}

std::span<const Console::Command> Console::commands() {
    static constexpr auto kTurnTo = [](const Call& call, bw::Side side) {
        call.desk.side = side;
        call.answer("");
    };
    static constexpr std::array<Command, 12> kCommands{{
        {"help", "", "This list", [](Console&, const Call& call) { help(call); }},
        {"status", "", "How the game is doing, and its links",
         [](Console& self, const Call& call) { self.status(call); }},
        {"players", "", "Who is playing, and from where",
         [](Console& self, const Call& call) { self.listPlayers(call); }},
        {"base", "", "Run Python as a base script", [](Console&, const Call& call) { kTurnTo(call, bw::Side::Base); }},
        {"cell", "", "Run Python as a cell script", [](Console&, const Call& call) { kTurnTo(call, bw::Side::Cell); }},
        {"reload", "", "Load the scripts afresh; after a mistake the old ones run on",
         [](Console& self, const Call& call) { self.reload(call); }},
        {"kick", "NAME [REASON]", "Drop a player", [](Console& self, const Call& call) { self.kick(call); }},
        {"ban", "NAME [REASON]", "Drop a player, and refuse their logins",
         [](Console& self, const Call& call) { self.ban(call, call.rest.empty() ? "by the operator" : call.rest); }},
        {"unban", "NAME", "Lift a ban", [](Console& self, const Call& call) { self.ban(call, std::nullopt); }},
        {"password", "NAME [PASSWORD]", "Set a password, by default a random one, and drop the player",
         [](Console& self, const Call& call) { self.resetPassword(call); }},
        {"save", "", "Save the game now", [](Console& self, const Call& call) { self.save(call); }},
        {"backup", "DIR", "Save, and copy the game's state to a new or empty folder",
         [](Console& self, const Call& call) { self.backUp(call); }},
    }};
    return kCommands;
}

void Console::hear(Desk& desk, const std::string& line, const ConsoleSocket::Reply& reply) {
    Call call{desk, {}, {}, reply};
    try {
        const bool isBegun = unfinished_.erase(desk.number) != 0;
        if (!isBegun && line.starts_with('/')) {
            obey(line, call);
        } else if (!isBegun && line.empty()) {
            call.answer("");
        } else {
            evaluate(line, call);
        }
    } catch (const std::exception& error) {
        call.answer(error.what(), true);
    }
}

void Console::evaluate(const std::string& line, const Call& call) {
    script::PromptAnswer answer = scripts().evaluate(call.desk.number, line, call.desk.side);
    if (answer.wantsMore) {
        unfinished_.insert(call.desk.number);
        call.reply({std::move(answer.output), false, "..... "});
    } else {
        call.answer(std::move(answer.output), answer.failed);
    }
}

void Console::obey(const std::string& line, Call& call) {
    std::istringstream words(line);
    std::string name;
    words >> name >> std::quoted(call.first) >> std::ws;
    std::getline(words, call.rest);
    const auto command = std::ranges::find(commands(), name.substr(1), &Command::name);
    if (command == commands().end()) {
        std::vector<std::string> names;
        for (const Command& each : commands()) names.push_back(fmt::format("/{}", each.name));
        throw InputError(fmt::format("there is no command {}; {}", name, suggest(name, names)));
    }
    const bool takesRest = command->arguments.ends_with(']');
    if (call.first.empty() != command->arguments.empty() || (!takesRest && !call.rest.empty())) {
        throw InputError(fmt::format("write {} {}", name,
                                     command->arguments.empty()
                                         ? "alone"
                                         : fmt::format("{}, with \"quotes\" around spaces", command->arguments)));
    }
    command->run(*this, call);
}

GameScripts& Console::scripts() const {
    if (game_.scripts == nullptr) throw InputError("this game has no Python scripts; /help lists the commands");
    return *game_.scripts;
}

void Console::help(const Call& call) {
    std::string text;
    for (const Command& command : commands()) {
        text += fmt::format("/{:<26} {}\n", fmt::format("{} {}", command.name, command.arguments), command.help);
    }
    call.answer(text + "Any other line is Python, with BigWorld imported.");
}

void Console::reload(const Call& call) const {
    const std::string note = definitionsBeside(game_.state) == definitions_
                                 ? ""
                                 : "\nThe definitions have changed on the disk; that takes a restart.";
    try {
        scripts().reload();
    } catch (const script::ScriptError& error) {
        game_.log.say(error.what() + note);
        call.answer(error.what() + note, true);
        return;
    }
    game_.log.say("The scripts were reloaded." + note);
    call.answer("Reloaded the scripts." + note);
}

void Console::status(const Call& call) const {
    const Vitals& now = game_.vitals;
    call.answer(
        fmt::format("Up for {}: {} ticks of {:.2f} ms, {} late and {} skipped; {} saves; {} script errors.\n"
                    "{} players, {} base and {} cell entities, {} actors.\nPlayers:  {}\nOperator: {}",
                    timeSpan(game_.server.time()), grouped(now.ticks),
                    1000 * now.tickSeconds / static_cast<double>(std::max<std::uint64_t>(now.ticks, 1)),
                    grouped(now.ticksLate), grouped(now.ticksSkipped), grouped(now.server.saves), grouped(now.errors()),
                    grouped(now.server.clients), grouped(now.server.bases), grouped(now.server.cells),
                    grouped(now.actors), game_.links.players, game_.links.operators));
}

void Console::listPlayers(const Call& call) const {
    std::string text;
    for (const auto& [folded, player] : game_.lobby.players()) {
        const bw::Proxy* entity = game_.server.playerOf(player.client);
        if (entity == nullptr) continue;
        text +=
            fmt::format("{:<24} {} {}, from {}\n", player.account, entity->typeName(), entity->id(), player.address);
    }
    call.answer(text.empty() ? "Nobody is playing." : text);
}

void Console::kick(const Call& call) const {
    if (!game_.lobby.drop(call.first, bw::Farewell::Dropped, call.rest.empty() ? "by the operator" : call.rest)) {
        throw InputError(fmt::format("nobody is playing as '{}'", call.first));
    }
    game_.log.say(fmt::format("{} was kicked.", call.first));
    call.answer(fmt::format("Kicked {}.", call.first));
}

void Console::ban(const Call& call, const std::optional<std::string>& reason) const {
    const auto change = [name = call.first, reason](Accounts& accounts) { return accounts.setBan(name, reason); };
    game_.lobby.changeAccounts(change, answering(call, [this, reason](const std::string& account) {
                                   if (reason) game_.lobby.drop(account, bw::Farewell::Banned, *reason);
                                   std::string news = account + (reason ? " is banned." : " is no longer banned.");
                                   game_.log.say(news);
                                   return news;
                               }));
}

void Console::resetPassword(const Call& call) const {
    const bool isRandom = call.rest.empty();
    const std::string password = isRandom ? http::newToken().substr(0, 16) : call.rest;
    if (password.size() > bw::protocol::kMaxPasswordBytes) {
        throw InputError(fmt::format("a password may have {} bytes", bw::protocol::kMaxPasswordBytes));
    }
    const auto done = [this, isRandom, password](const std::string& account) {
        game_.lobby.drop(account, bw::Farewell::Dropped, "the password has been changed");
        game_.log.say(fmt::format("The password of {} was set.", account));
        return fmt::format("The password of {} is {}", account, isRandom ? password : "set.");
    };
    game_.lobby.changeAccounts(
        [name = call.first, password](Accounts& accounts) { return accounts.setPassword(name, password); },
        answering(call, done));
}

void Console::save(const Call& call) {
    const auto done = [this](const std::string& shortfall) {
        return game_.state.sayIsSaved("Saved the game", shortfall);
    };
    errands_.await(game_.server.startSave(), answering(call, done));
}

void Console::backUp(const Call& call) {
    Pages::requireUnserved(game_.state.path.parent_path(), call.desk.folder / call.first);
    const StateFolder copy{makeOutFolder(call.desk.folder / call.first, "")};
    copy.makePrivate();
    // The world first. As after a crash, the database may be the newer, but it has every owner of the world's energy.
    const auto work = [copy, state = game_.state, &database = game_.database](const std::string& shortfall) {
        if (std::filesystem::exists(state.world())) {
            const OpenFile saved(state.world(), O_RDONLY);
            std::vector<std::byte> bytes(saved.size());
            saved.read(0, bytes);
            DraftFile world(copy.world());
            world.write(0, bytes);
            world.commit();
        }
        database.backUp(copy.database());
        OpenFile(copy.database(), O_RDONLY).sync();
        return copy.sayIsSaved("Backed the game up", shortfall);
    };
    errands_.await(game_.server.startSave(), [this, call, work](const std::shared_future<std::string>& saved) {
        errands_.send([work, saved] { return work(saved.get()); }, answering(call, std::identity()));
    });
}

}  // namespace orrery::game
