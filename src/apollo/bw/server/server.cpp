// The calls of a server that its pieces carry out.

#include <apollo/bw/server.h>

#include <fmt/core.h>

#include "apollo/bw/server/realm.h"
#include "apollo/bw/server/saved_form.h"

namespace apollo::bw {
namespace {

/// Loads in a later pass, and tells `done` even if that throws.
void loadLater(Realm& realm, const EntityType& type, std::function<DatabaseId()> findId, LoadHandler done) {
    realm.mail.postGameTask([&realm, &type, findId = std::move(findId), done = std::move(done)] {
        Persistence::Fetched fetched;
        realm.run(Side::Base, [&] { fetched = realm.persistence.fetch(&type, findId()); });
        if (done) done(fetched.base, fetched.id, fetched.wasActive);
    });
}

Admission counted(Admission admission, std::uint64_t& refusals) {
    refusals += admission == Admission::Accepted ? 0 : 1;
    return admission;
}

}  // namespace

const Definitions& Server::definitions() const { return realm_->definitions; }

const ServerOptions& Server::options() const { return realm_->options; }

void Server::checkUnused(std::string_view typeName, Side side) const {
    if (realm_->lives.tableOf(definitions().type(typeName), side).table().count() > 0) {
        throw GameError(Fault::State, fmt::format("{} has {} parts of another class already", typeName, nameOf(side)));
    }
}

void Server::setFactory(std::string_view typeName, Side side, Factory factory) {
    const EntityType& type = definitions().type(typeName);
    realm_->lives.setFactory(type, side, std::move(factory));
    for (const MethodDef& method : type.methods(side)) setHandler(method, {});
}

void Server::setHandler(const MethodDef& method, MethodHandler handler) {
    realm_->mail.setHandler(method, std::move(handler));
}

void Server::onReady(std::function<void(bool)> ready) {
    if (realm_->started) throw GameError(Fault::State, "the server has started already");
    realm_->readyHandlers.push_back(std::move(ready));
}

void Server::setExceptionHandler(const Runtime::ExceptionHandler& handler) {
    realm_->bases.setExceptionHandler(handler);
    realm_->cells.setExceptionHandler(handler);
}

void Server::setObserver(ServerObserver* observer) {
    realm_->observer = observer == nullptr ? &realm_->nobody : observer;
}

double Server::time() const { return realm_->time(); }

ServerCounts Server::counts() const {
    ServerCounts counts = realm_->counts;
    counts.exceptions = realm_->bases.exceptionCount() + realm_->cells.exceptionCount();
    counts.bases = realm_->lives.all(Side::Base).size();
    counts.cells = realm_->lives.all(Side::Cell).size();
    counts.clients = realm_->players.count();
    return counts;
}

Runtime& Server::runtime(Side side) { return side == Side::Cell ? realm_->cells : realm_->bases; }

Base& Server::createBase(std::string_view typeName, const Dict& properties) {
    const EntityType& type = definitions().type(typeName);
    return realm_->lives.createBase(type, Makings(type, properties));
}

CellEntity& Server::createEntity(std::string_view typeName, SpaceId space, Vector3 position, Vector3 direction,
                                 const Dict& properties) {
    const EntityType& type = definitions().type(typeName);
    Makings makings(type, properties, Side::Cell);
    makings.space = space;
    makings.position = checkedPosition(position);
    makings.direction = checkedDirection(direction);
    return realm_->lives.createCellAlone(type, std::move(makings));
}

void Server::createBaseFromDB(std::string_view typeName, const Value& name, LoadHandler done) {
    const EntityType& type = definitions().type(typeName);
    const PropertyDef* identifier = type.identifier();
    if (identifier == nullptr) throw GameError(Fault::Type, fmt::format("{} has no <Identifier>", type.name));
    const auto findId = [this, &type, key = keyFor(*identifier, identifier->type->checked(name))] {
        const std::vector<DatabaseId> ids = realm_->persistence.find(type, key);
        return ids.empty() || !key.unique ? 0 : ids.front();
    };
    loadLater(*realm_, type, findId, std::move(done));
}

void Server::createBaseFromDBID(std::string_view typeName, DatabaseId id, LoadHandler done) {
    loadLater(*realm_, definitions().type(typeName), [id] { return id; }, std::move(done));
}

std::vector<DatabaseId> Server::lookUpInDB(std::string_view typeName, std::string_view property, const Value& value) {
    const EntityType& type = definitions().type(typeName);
    const PropertyDef& key = type.property(property);
    if (!key.indexed) throw GameError(Fault::Type, fmt::format("{}.{} is not <Indexed>", type.name, key.name));
    return realm_->persistence.find(type, keyFor(key, key.type->checked(value)));
}

Base* Server::findBase(EntityId id) const { return realm_->lives.base(id); }

CellEntity* Server::findCell(EntityId id) const { return realm_->lives.cell(id); }

std::optional<EntityView> Server::view(EntityId id) {
    if (const CellEntity* cell = findCell(id)) return EntityView(*this, cell->type().id, id);
    return realm_->ecosystem.findActor(id);
}

std::vector<EntityView> Server::entitiesInRange(SpaceId space, Vector3 centre, float range, std::string_view typeName) {
    return realm_->spaces.inSphere(space, checkedPosition(centre), checkedAmount("a range", range),
                                   typeName.empty() ? nullptr : &definitions().type(typeName));
}

std::span<const Population> Server::populations() const { return realm_->populations; }

bool Server::hasSpace(SpaceId space) const { return realm_->spaces.has(space); }

const orrery::Bounds* Server::torusOf(SpaceId space) const { return realm_->ecosystem.torusOf(space); }

SharedData& Server::globalData() { return realm_->globalData; }

const SharedData& Server::globalBases() const { return realm_->lives.globalBases(); }

void Server::post(std::function<void()> task) { realm_->mail.postGameTask(std::move(task)); }

std::pair<std::string_view, const MethodDef* const*> Server::lookUp(std::string_view name,
                                                                    std::span<const TypeKind> kinds) {
    return realm_->mail.lookUp(name, kinds);
}

void Server::logOn(LogOn request, LogOnHandler done) { realm_->players.logOn(std::move(request), std::move(done)); }

void Server::logOff(ClientId client, std::string_view reason) { realm_->players.logOff(client, reason); }

Proxy* Server::playerOf(ClientId client) const { return realm_->players.playerOf(client); }

Admission Server::clientCall(ClientId client, EntityId target, Side side, std::size_t clientIndex,
                             std::string_view args, AnswerHandler onAnswer) {
    return counted(realm_->players.call(client, target, side, clientIndex, args, std::move(onAnswer)),
                   realm_->counts.clientCallsRefused);
}

Admission Server::clientMove(ClientId client, EntityId target, Vector3 position, Vector3 direction) {
    return counted(realm_->players.move(client, target, position, direction), realm_->counts.clientMovesRefused);
}

void Server::setWitnessed(EntityId cell, bool isWitnessed) { realm_->players.setWitnessed(cell, isWitnessed); }

}  // namespace apollo::bw
