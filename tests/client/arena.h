#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include <apollo/bw/sessions.h>
#include <orrery/client/client.h>
#include <orrery/engine/simulation.h>
#include <orrery/space/bounds.h>

/// A small game, with clients that are joined straight to its sessions.
namespace arena {

namespace bw = apollo::bw;
using bw::Farewell;
using bw::List;
using bw::Value;
using bw::Vector3;
using orrery::client::Client;
using orrery::client::Entity;
using Lines = std::vector<std::string>;

class AvatarBase : public bw::Proxy {
public:
    void onEntitiesEnabled() override {
        if (!cell()) createCellEntity();
    }
    void onClientDeath() override { ++clientDeaths; }
    Value echo(const Value& sample) { return sample; }  // NOLINT(readability-convert-member-functions-to-static)
    void stumble() { throw std::runtime_error("a secret of " + typeName()); }

    int clientDeaths = 0;
};

class AvatarCell : public bw::CellEntity {
public:
    void say(const std::string& text) { allClients().call("hear", text); }
    void poke(float /*force*/) { pokedBy.push_back(caller()); }
    void onGetWitness() override { log.emplace_back("witness"); }
    void onWitnessed(bool isWitnessed) override { log.emplace_back(isWitnessed ? "seen" : "unseen"); }

    std::vector<bw::EntityId> pokedBy;
    Lines log;
};

struct Pipe : bw::Link {
    void send(std::string_view message) override {
        waiting.emplace_back(message);
        queued += message.size();
        all += message;
    }
    [[nodiscard]] std::size_t queuedBytes() const override { return queued; }
    void close(Farewell why, std::string_view /*text*/) override { farewell = why; }

    std::string take() {
        std::string message = std::move(waiting.front());
        waiting.pop_front();
        queued -= message.size();
        return message;
    }

    std::deque<std::string> waiting;
    std::size_t queued = 0;
    std::string all;
    std::optional<Farewell> farewell;
};

/// Writes down what it hears.
class Player : public Client {
public:
    using Client::Client;

    [[nodiscard]] bw::EntityId id() const { return player()->id(); }
    Lines news() { return std::exchange(log_, {}); }

    std::shared_ptr<Pipe> pipe = std::make_shared<Pipe>();
    bw::ClientId number = 0;
    bool isStalled = false;

protected:
    void onPlayer() override { log_.push_back("player " + player()->type().name); }
    void onPlace() override { log_.emplace_back(spaceId() != 0 ? "place" : "no cell"); }
    void onEnter(const Entity& entity) override { log_.push_back("enter " + entity.type().name); }
    void onLeave(const Entity& entity) override { log_.push_back("leave " + entity.type().name); }
    void onChange(const Entity& entity, const bw::PropertyDef& property) override {
        log_.push_back(property.name + " = " + entity.get(property.name).show());
    }
    void onCall(const Entity& /*entity*/, const bw::MethodDef& method, const List& args) override {
        log_.push_back(method.name + " " + args[0].show());
    }

private:
    Lines log_;
};

/// A world that wraps, with one kind of actor.
inline std::shared_ptr<orrery::Simulation> beetleWorld() {
    auto world = std::make_shared<orrery::Simulation>();
    world->add<orrery::Area>(orrery::Bounds{200, 120});
    auto& beetles = world->add<orrery::Table>("beetle", orrery::RowOrder::Any);
    for (const char* column : {"x", "y", "heading"}) beetles.addColumn<float>(column);
    return world;
}

struct Arena {
    explicit Arena(bw::SessionOptions options = {}, std::shared_ptr<orrery::Simulation> world = {})
        : server(bw::Definitions::load(GAME), {.world = std::move(world), .aoiRadius = 40}),
          sessions(server, [this](const bw::Login& login) { check(login); }, options) {
        server.bind<AvatarBase>("Avatar").method("echo", &AvatarBase::echo).method("stumble", &AvatarBase::stumble);
        server.bind<AvatarCell>("Avatar").method("say", &AvatarCell::say).method("poke", &AvatarCell::poke);
        server.setExceptionHandler([](const std::exception_ptr&) {});
        server.start();
    }

    void check(const bw::Login& login) {
        if (login.password == "wrong") {
            sessions.close(login.client, Farewell::BadLogin, "try another");
            return;
        }
        if (login.password == "busy" && busyLogins-- > 0) {
            sessions.close(login.client, Farewell::TooManyLogins);
            return;
        }
        if (login.password != "unchecked")
            sessions.admit(login.client, login.password == "lost" ? "Nothing" : "Avatar", login.name);
    }

    template <class Kind = Player>
    Kind& open(const std::string& name, const std::string& password = "right") {
        auto player = std::make_shared<Kind>(name, password);
        player->number = sessions.open(player->pipe, "127.0.0.1", 1);
        players.push_back(player);
        return *player;
    }

    /// Logged in and standing there, with no news for anyone.
    Player& join(const std::string& name, Vector3 position = {}) {
        Player& player = open(name);
        tick(3);
        cellOf(player).setPosition(position);
        tick();
        for (const auto& each : players) each->news();
        return player;
    }

    void tick(int count = 1) {
        for (; count > 0; --count) {
            for (const auto& player : players) {
                for (std::string message; !(message = player->takeMessage()).empty();)
                    sessions.receive(player->number, message);
            }
            server.tick();
            for (const auto& player : players) {
                while (!player->isStalled && !player->pipe->waiting.empty()) player->receive(player->pipe->take());
            }
        }
    }

    [[nodiscard]] AvatarBase& baseOf(const Player& player) const {
        return dynamic_cast<AvatarBase&>(*server.findBase(player.id()));
    }
    [[nodiscard]] AvatarCell& cellOf(const Player& player) const {
        return dynamic_cast<AvatarCell&>(*server.findCell(player.id()));
    }
    bw::CellEntity& put(std::string_view type, Vector3 position) {
        return server.createEntity(type, bw::Server::defaultSpace(), position);
    }

    std::vector<std::shared_ptr<Player>> players;
    int busyLogins = 0;
    bw::Server server;
    bw::Sessions sessions;
};

}  // namespace arena
