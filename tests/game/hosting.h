#pragma once

#include <gmock/gmock.h>

#include <atomic>
#include <future>
#include <mutex>

#include <orrery/client/network.h>
#include <orrery/scenario/scenario.h>
#include <orrery/serve/game.h>

#include "support/raw_client.h"
#include "support/scratch.h"

namespace orrery {

using apollo::bw::Farewell;
using testing::HasSubstr;
using testing::Not;

inline LoadedModel loadEcosystem(const ModelRequest& request) { return loadScenario(request); }

/// The folder game/, whose logic is tally_plugin.cpp, served on another thread.
class HostedGame : public scratch::InScratchFolder {
protected:
    using Player = std::shared_ptr<client::Client>;

    HostedGame() {
        std::filesystem::create_directories("game/scripts/entity_defs");
        scratch::writeFile("game/scripts/entities.xml",
                           "<root><ClientServerEntities><Account/></ClientServerEntities></root>");
        scratch::writeFile("game/scripts/entity_defs/Account.def", R"(<root>
            <Properties>
                <tally><Type>INT32</Type><Flags>BASE_AND_CLIENT</Flags><Persistent>true</Persistent></tally>
            </Properties>
            <BaseMethods>
                <add><Exposed/><Args><more>INT32</more></Args><ReturnValues><all>INT32</all></ReturnValues></add>
            </BaseMethods>
            <CellMethods>
                <reap>
                    <Exposed>OWN_CLIENT</Exposed>
                    <Args><most>INT32</most></Args><ReturnValues><all>UINT64</all></ReturnValues>
                </reap>
            </CellMethods></root>)");
        scratch::writeFile("game/game.toml", "[game]\nticks_per_second = 200\nplugins = ['" TALLY_PLUGIN
                                             "']\n[accounts]\nhash = 'cheap'\n");
        std::filesystem::copy(PROJECT_DIR "/scenarios/starter.toml", "game/world.toml");
        request.keepGoing = [this] { return !isStopping_; };
        request.log = [this](std::string_view line) {
            const std::scoped_lock lock(mutex_);
            log_ += std::string(line) + '\n';
        };
    }
    ~HostedGame() override { isStopping_ = true; }

    static std::vector<std::string> inWorld(std::vector<std::string> more = {}) {
        more.insert(more.begin(), {"game.ecosystem='world.toml'", "world.size=[16, 16]", "kinds.grazer.count=5"});
        return more;
    }

    /// Throws what serveGame() does.
    void start(std::vector<std::string> settings = {}) {
        isStopping_ = false;
        request.settings = std::move(settings);
        const auto ready = std::make_shared<std::promise<GameLinks>>();
        request.onReady = [ready](const GameLinks& given) { ready->set_value(given); };
        served_ = std::async(std::launch::async, [ready, copy = request] {
            try {
                serveGame(loadEcosystem, copy);
            } catch (const InputError&) {
                ready->set_exception(std::current_exception());
            }
        });
        links = ready->get_future().get();
        port = request.address.port.value_or(0);
        if (port == 0) port = std::stoi(links.players.substr(links.players.rfind(':') + 1));
    }

    void stop() {
        isStopping_ = true;
        served_.get();
    }

    /// Why the game does not start.
    std::string refusalOf(std::vector<std::string> settings = {}) {
        try {
            start(std::move(settings));
        } catch (const InputError& error) {
            return error.what();
        }
        stop();
        return "it started";
    }

    template <class Condition>
    void await(const Condition& isMet) {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
        while (!isMet()) {
            if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("it never happened");
            network_.run(0);
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }

    /// Returns when it is in the world, or has been turned away.
    Player logIn(const std::string& name, const std::string& password = "long enough") {
        auto player = std::make_shared<client::Client>(name, password);
        network_.connect("http://127.0.0.1:" + std::to_string(port), player);
        await([&] { return player->spaceId() != 0 || player->farewell(); });
        return player;
    }

    Farewell endOf(const Player& player) {
        await([&] { return player->farewell().has_value(); });
        return player->farewell().value_or(Farewell::Left);
    }

    /// `add` or `reap`. -1 if it failed.
    std::int64_t call(const Player& player, const std::string& method, int amount) {
        std::optional<std::int64_t> result;
        const auto take = [&](const client::Answer& answer) {
            result = answer.values.empty() ? -1 : answer.values[0].as<std::int64_t>();
        };
        method == "add" ? player->callBase(method, {amount}, take) : player->callCell(method, {amount}, take);
        await([&] { return result.has_value(); });
        return result.value_or(-1);
    }

    [[nodiscard]] std::string get(const std::string& target, const std::string& headers = "Host: localhost\r\n") const {
        return RawClient(port).get(target, headers);
    }

    [[nodiscard]] double metric(const std::string& name) const { return metricIn(get("/metrics"), name); }

    /// From one reading, since a tick may come between two.
    [[nodiscard]] double totalEnergy() const {
        const std::string text = get("/metrics");
        return metricIn(text, "energy{state=\"free\"}") + metricIn(text, "energy{state=\"bound\"}");
    }

    static double metricIn(const std::string& text, const std::string& name) {
        return std::stod(text.substr(text.find("\norrery_" + name + ' ') + name.size() + 9));
    }

    static std::string tell(const std::string& line) { return GameConsole("game").ask(line).output; }

    std::string logged() {
        const std::scoped_lock lock(mutex_);
        return log_;
    }

    GameRequest request{.folder = "game", .threads = 1, .address = {.port = 0}};
    GameLinks links;
    std::uint16_t port = 0;

private:
    std::atomic<bool> isStopping_ = false;
    std::mutex mutex_;
    std::string log_;
    client::Network network_;
    std::future<void> served_;
};

}  // namespace orrery
