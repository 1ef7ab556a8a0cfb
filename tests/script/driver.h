#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <optional>
#include <sstream>

#include <apollo/bw/observer.h>
#include <orrery/scenario/scenario.h>
#include <orrery/script/scripts.h>
#include <orrery/store/sqlite_database.h>

#include "support/scratch.h"

namespace orrery::script {

namespace bw = apollo::bw;

/// Runs a copy of one of this folder's games, and the tests that are written in its scripts: see harness.py.
class ScriptTest : public scratch::InScratchFolder, public bw::ServerObserver {
protected:
    static constexpr const char* kFolder = PROJECT_DIR "/tests/script";

    ScriptTest() {
        setenv("PYTHONPATH", kFolder, 1);
        setenv("PYTHONDONTWRITEBYTECODE", "1", 1);
    }

    static void copyGame(const std::string& name) {
        std::filesystem::copy(std::filesystem::path(kFolder) / name, "game", std::filesystem::copy_options::recursive);
    }

    /// A second call is a restart, on the same database.
    void start() {
        if (scripts) {
            scripts->stop();
            server->stop();
        }
        scripts.reset();
        GameSettings settings = GameSettings::read("game");
        settings.server.database = database_;
        settings.server.world = world;
        settings.scriptSeconds = scriptSeconds.value_or(settings.scriptSeconds);
        server.emplace(bw::Definitions::load("game"), settings.server);
        scripts.emplace(*server, "game", settings);
        server->setObserver(this);
        server->setExceptionHandler([this](const std::exception_ptr& thrown) {
            try {
                std::rethrow_exception(thrown);
            } catch (const std::exception& error) {
                news_.emplace_back("errors", error.what());
            }
        });
        server->start();
    }

    std::string say(const std::string& line) { return scripts->evaluate(0, line).output; }

    void runTests(const std::string& module) {
        ASSERT_EQ(say(fmt::format("import harness, {0}; harness.begin({0})", module)), "");
        for (std::string order; order != "done\n";) {
            for (const auto& [list, text] : std::exchange(news_, {})) {
                ASSERT_EQ(say(fmt::format("harness.{}.append(bytes([{}]).decode())", list,
                                          fmt::join(std::vector<std::uint8_t>(text.begin(), text.end()), ","))),
                          "");
            }
            order = say("harness.resume()");
            ASSERT_TRUE(obey(order)) << order;
        }
    }

    void play(const std::string& game, const std::string& module) {
        copyGame(game);
        start();
        runTests(module);
    }

    std::shared_ptr<Simulation> world;
    std::optional<double> scriptSeconds;
    std::optional<bw::Server> server;
    std::optional<Scripts> scripts;

private:
    bool obey(const std::string& order) {
        std::istringstream words(order);
        std::string verb;
        std::uint64_t who = 0;
        std::string name;
        words >> verb >> who >> name;
        if (verb == "logOn") {
            server->logOn({who, "Hero", name, {"10.1.2.3", 77, "hello"}}, [this](bw::Proxy* player, std::string_view) {
                if (player == nullptr) news_.emplace_back("told", "refused");
            });
        } else if (verb == "logOff") {
            server->logOff(who);
        } else if (verb == "call") {
            call(who, name, words);
        } else if (verb == "witness") {
            server->setWitnessed(who, name == "True");
        } else if (verb == "save") {
            server->save();
        } else if (verb == "reload") {
            reload();
        } else if (verb != "tick" && verb != "done") {
            return false;
        }
        server->tick();
        return true;
    }

    /// A client calls a Hero's cell method: the entity's id follows, and then the arguments' bytes.
    void call(bw::ClientId client, const std::string& name, std::istream& words) {
        bw::EntityId target = 0;
        words >> target;
        std::string args;
        for (int byte = 0; words >> byte;) args.push_back(static_cast<char>(byte));
        const bw::MethodDef& method = server->definitions().type("Hero").method(bw::Side::Cell, name);
        if (server->clientCall(client, target, bw::Side::Cell, method.clientIndex, args) != bw::Admission::Accepted) {
            news_.emplace_back("told", "refused");
        }
    }

    void reload() {
        try {
            scripts->reload();
        } catch (const ScriptError& error) {
            news_.emplace_back("errors", error.what());
        }
    }

    void changed(bw::ServerEntity& /*entity*/, const bw::PropertyDef& property, const bw::Edit& edit) override {
        const std::string slice = edit.slice ? fmt::format("[{}:{}]", edit.slice->first, edit.slice->last) : "";
        news_.emplace_back(
            "told", fmt::format("{}[{}]{} = {}", property.name, fmt::join(edit.path, ","), slice, edit.value.show()));
    }

    void called(const bw::Address& to, const bw::MethodDef& method, std::string_view args) override {
        constexpr std::array kRoutes{"base", "cell", "own", "all", "others"};
        bw::ByteReader in(args);
        const std::string audience = to.viewer == 0 ? kRoutes.at(static_cast<int>(to.route)) : "one";
        news_.emplace_back("told",
                           fmt::format("{} {}{}", audience, method.name, bw::Value(decodeAll(method.args, in)).show()));
    }

    std::shared_ptr<bw::Database> database_ = std::make_shared<SqliteDatabase>(":memory:");
    std::vector<std::pair<std::string, std::string>> news_;  ///< For one of the harness's lists.
};

}  // namespace orrery::script
