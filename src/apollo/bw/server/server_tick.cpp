// A server's start, ticks and end.

#include <apollo/bw/server.h>

#include "apollo/bw/server/realm.h"

namespace apollo::bw {
namespace {

std::shared_ptr<Anchor> anchorFor(Server& server, Definitions definitions, const ServerOptions& options) {
    if (options.world) addActorTypes(definitions, *options.world);
    return std::make_shared<Anchor>(Anchor{std::move(definitions), &server});
}

/// While it lives, the calls that run the server do nothing.
class Ticking {
public:
    explicit Ticking(Realm& realm) : realm_(realm) { realm.ticking = true; }
    Ticking(const Ticking&) = delete;
    Ticking& operator=(const Ticking&) = delete;
    ~Ticking() { realm_.ticking = false; }

private:
    Realm& realm_;
};

/// Delivers mail and stores writes until there are none, or for a few passes: enough for a call to go from a client to
/// the base, to the cell and back within a tick, while two entities that answer each other cannot hold it up.
void settle(Realm& realm) {
    constexpr int kPasses = 8;
    for (int pass = 0; pass < kPasses; ++pass) {
        if (realm.mail.isEmpty()) realm.persistence.tryToFlush();
        if (realm.mail.isEmpty()) return;
        realm.mail.deliver();
    }
    realm.persistence.tryToFlush();
}

}  // namespace

Realm::Realm(Server& owner, Definitions given, ServerOptions settings)
    : server(owner),
      options(std::move(settings)),
      anchor(anchorFor(owner, std::move(given), options)),
      definitions(anchor->definitions) {
    checkedAmount("aoiRadius", options.aoiRadius);
    checkedAmount("maxAoiRadius", options.maxAoiRadius);
    clock.setThreads(1);
}

Server::Server(Definitions definitions, ServerOptions options)
    : realm_(std::make_unique<Realm>(*this, std::move(definitions), std::move(options))) {}

Server::~Server() {
    realm_->ticking = true;
    realm_->observer = &realm_->nobody;
    realm_->anchor->server = nullptr;
    realm_->lives.abandonAll();
    // Here, so that the destructors of the game's entities and closures find the rest of the server whole.
    for (const Side side : {Side::Base, Side::Cell}) realm_->core(side).empty();
}

void Server::start() {
    Realm& realm = *realm_;
    if (realm.isBusy() || std::exchange(realm.started, true)) return;
    const Ticking ticking(realm);
    realm.ecosystem.closeOwnerless();
    const bool didAutoLoad = realm.persistence.autoLoad();
    for (const auto& ready : std::exchange(realm.readyHandlers, {})) realm.run(Side::Base, [&] { ready(didAutoLoad); });
    settle(realm);
}

void Server::tick() {
    Realm& realm = *realm_;
    if (realm.isBusy()) return;
    const Ticking ticking(realm);
    realm.spaces.forgetActors();
    realm.clock.advance();
    realm.players.tick();
    settle(realm);
    realm.controllers.moveAll();
    realm.controllers.springTraps();
    settle(realm);
    realm.saves.tick();
    realm.mail.endTick();
    realm.lives.endTick();
    realm.observer->tickEnded();
}

bool Server::deliverMail() {
    if (!realm_->isBusy()) {
        const Ticking ticking(*realm_);
        realm_->mail.deliver();
    }
    return !realm_->mail.isEmpty();
}

std::string Server::save() {
    if (realm_->isBusy()) return {};
    const Ticking ticking(*realm_);
    return realm_->saves.saveNow(true);
}

std::future<std::string> Server::startSave() { return realm_->saves.ask(); }

std::string Server::stop() {
    if (realm_->isBusy()) return {};
    const Ticking ticking(*realm_);
    realm_->options.writesInBackground = false;
    std::string shortfall = realm_->saves.saveNow(false, [&] {
        realm_->players.logOffAll("the server is stopping");
        settle(*realm_);
    });
    settle(*realm_);
    return shortfall;
}

void Server::followWorld(const std::shared_ptr<orrery::Simulation>& world) {
    std::shared_ptr<orrery::Simulation>& followed = realm_->options.world;
    if (world == followed || realm_->isBusy()) return;
    if (world == nullptr || followed == nullptr || world->nextId() < followed->nextId()) {
        throw GameError(Fault::State, "a server can follow only a world that goes on from the one that it has");
    }
    followed = world;
    realm_->ecosystem.attach();
    realm_->spaces.forgetActors();
    // The edges may have begun to wrap.
    realm_->lives.all(Side::Cell).forEach([&](EntityId, LivePart part) {
        auto& cell = static_cast<CellEntity&>(*part.entity);
        realm_->spaces.move(cell, cell.position(), cell.direction());
    });
}

}  // namespace apollo::bw
