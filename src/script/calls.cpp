#include <apollo/bw/population.h>

#include "apollo/bw/server/saved_form.h"
#include "script/native.h"

// The server's calls as plain functions. The package gives them their names, defaults and keywords.
namespace orrery::script {
namespace {

using bw::Base;
using bw::CellEntity;
using bw::ServerEntity;
using bw::Vector3;

bw::Server& server() { return game().server; }

bw::TimerId started(bw::TimerId timer) {
    if (timer == bw::INVALID_TIMER_ID)
        fail(PyExc_ValueError, "a timer needs offsets that are numbers, and a live entity");
    return timer;
}

void addEntityCalls(PyObject* module) {
    define(module, "id_of", [](const ServerEntity& entity) { return entity.id(); });
    define(module, "type_name", [](const ServerEntity& entity) { return entity.type().name; });
    define(module, "side_of", [](const ServerEntity& entity) { return entity.side(); });
    define(module, "is_destroyed", [](const ServerEntity& entity) { return entity.isDestroyed(); });
    define(module, "mark_unsaved", [](ServerEntity& entity) { entity.markUnsaved(); });
    define(module, "client", [](const ServerEntity& entity) { return entity.client(); });
    define(module, "add_timer", [](ServerEntity& entity, double start, double repeat, std::int32_t userArg) {
        return started(entity.addTimer(start, repeat, userArg));
    });
    define(module, "del_timer", [](ServerEntity& entity, bw::TimerId timer) { return entity.delTimer(timer); });
    define(module, "energy", [](const ServerEntity& entity) { return entity.energy(); });
    define(module, "spend_energy", [](ServerEntity& entity, Energy amount) { return entity.spendEnergy(amount); });
    define(module, "give_energy", [](ServerEntity& entity, bw::EntityId receiver, Energy amount) {
        return entity.giveEnergy(receiver, amount);
    });
}

void addBaseCalls(PyObject* module) {
    define(module, "cell_of", [](const Base& base) { return base.cell(); });
    define(module, "has_cell", [](const Base& base) { return base.hasCell(); });
    define(module, "cell_data", [](Base& base) { return propertiesToPython(base.cellData(), base.type()); });
    define(module, "set_cell_data",
           [](Base& base, PyObject* data) { base.cellData() = toProperties(data, base.type()); });
    define(module, "create_cell", [](Base& base, const bw::Mailbox& nearby) { base.createCellEntity(nearby); });
    define(module, "create_in_new_space", [](Base& base) { base.createInNewSpace(); });
    define(module, "destroy_cell", [](Base& base) { base.destroyCellEntity(); });
    define(module, "destroy_base", [](Base& base, bool deleteFromDB, bool writeToDB) {
        base.destroy({.deleteFromDB = deleteFromDB, .writeToDB = writeToDB});
    });
    define(module, "database_id", [](const Base& base) { return base.databaseId(); });
    define(module, "set_aside", [](const Base& base) {
        const auto& database = server().options().database;
        const auto record = database ? database->read(base.databaseId()) : std::nullopt;
        const bw::Dict kept = record ? bw::readRecord(base.type(), record->data).retired : bw::Dict();
        return makeList(kept.size(), [&](std::size_t at) { return makeTuple(kept[at].first, kept[at].second); });
    });
    define(module, "write", [](Base& base, const Callback& done, std::optional<bool> autoLoad) {
        // The server logs a failure that nobody is told of.
        base.writeToDB(done.isNone() ? bw::WriteHandler() : done, autoLoad);
    });
    define(module, "register", [](Base& base, const bw::Value& key) { return base.registerGlobally(key); });
    define(module, "deregister", [](Base& base, const bw::Value& key) { return base.deregisterGlobally(key); });
    define(module, "has_client", [](const bw::Proxy& proxy) { return proxy.hasClient(); });
    define(module, "account_name", [](const bw::Proxy& proxy) { return proxy.accountName(); });
    define(module, "give_client", [](bw::Proxy& proxy, PyObject* other) {
        proxy.giveClientTo(other == Py_None ? nullptr : &fromPython<bw::Proxy>(other));
    });
}

void addCellCalls(PyObject* module) {
    define(module, "base_of", [](const CellEntity& cell) { return cell.base(); });
    define(module, "all_clients", [](const CellEntity& cell) { return cell.allClients(); });
    define(module, "other_clients", [](const CellEntity& cell) { return cell.otherClients(); });
    define(module, "client_entity",
           [](const CellEntity& cell, bw::EntityId other) { return cell.clientEntity(other); });
    define(module, "destroy", [](CellEntity& cell) { cell.destroy(); });
    define(module, "position", [](const CellEntity& cell) { return cell.position(); });
    define(module, "direction", [](const CellEntity& cell) { return cell.direction(); });
    define(module, "space_id", [](const CellEntity& cell) { return cell.spaceId(); });
    define(module, "set_position", [](CellEntity& cell, Vector3 position) { cell.setPosition(position); });
    define(module, "set_direction", [](CellEntity& cell, Vector3 direction) { cell.setDirection(direction); });
    define(module, "teleport", [](CellEntity& cell, const bw::Mailbox& nearby, Vector3 position, Vector3 direction) {
        cell.teleport(nearby, position, direction);
    });
    define(module, "in_range",
           [](const CellEntity& cell, float range, std::string_view type, std::optional<Vector3> centre) {
               return cell.entitiesInRange(range, type, centre);
           });
    define(module, "way_to", [](const CellEntity& cell, Vector3 position) { return cell.wayTo(position); });
    define(module, "add_proximity", [](CellEntity& cell, float range, std::int32_t userArg, float height) {
        return cell.addProximity(range, userArg, height);
    });
    define(module, "move_to_point",
           [](CellEntity& cell, Vector3 to, float speed, float range, std::int32_t userArg, bool face,
              bool vertically) { return cell.moveToPoint(to, speed, {range, userArg, face, vertically}); });
    define(module, "move_to_entity",
           [](CellEntity& cell, bw::EntityId to, float speed, float range, std::int32_t userArg, bool face,
              bool vertically) { return cell.moveToEntity(to, speed, {range, userArg, face, vertically}); });
    define(module, "cancel", [](CellEntity& cell, bw::ControllerId controller) { return cell.cancel(controller); });
    define(module, "cancel_movement", [](CellEntity& cell) { return cell.cancelMovement(); });
    define(module, "controller", [](const CellEntity& cell) { return cell.controlledBy(); });
    define(module, "set_controller", [](CellEntity& cell, const bw::Mailbox& player) { cell.setControlledBy(player); });
    define(module, "top_speed", [](const CellEntity& cell) { return cell.topSpeed(); });
    define(module, "set_top_speed", [](CellEntity& cell, float speed) { cell.setTopSpeed(speed); });
    define(module, "has_witness", [](const CellEntity& cell) { return cell.witness() != 0; });
    define(module, "is_witnessed", [](const CellEntity& cell) { return cell.isWitnessed(); });
    define(module, "aoi_radius", [](const CellEntity& cell) { return cell.aoiRadius(); });
    define(module, "set_aoi_radius",
           [](CellEntity& cell, float radius, float margin) { cell.setAoIRadius(radius, margin); });
    define(module, "harvest",
           [](CellEntity& cell, std::string_view field, Energy most) { return cell.harvest(field, most); });
    define(module, "survey", [](CellEntity& cell, std::string_view field, int radius) {
        const std::string picture = cell.survey(field, radius);
        return Ref::own(PyBytes_FromStringAndSize(picture.data(), std::ssize(picture)));
    });
    define(module, "hunt", [](CellEntity& cell, bw::EntityId actor, float reach) { return cell.hunt(actor, reach); });
}

const bw::SharedData& sharedData(bool bases) { return bases ? server().globalBases() : server().globalData(); }

void addSharedData(PyObject* module) {
    define(module, "shared_has",
           [](bool bases, const bw::Value& key) { return sharedData(bases).find(key) != nullptr; });
    define(module, "shared_get", [](bool bases, const bw::Value& key) {
        const bw::Value* found = sharedData(bases).find(key);
        return found == nullptr ? bw::Value() : *found;
    });
    define(module, "shared_size", [](bool bases) { return sharedData(bases).size(); });
    define(module, "shared_keys", [](bool bases) {
        const bw::Dict entries = sharedData(bases).entries();
        return makeList(entries.size(), [&](std::size_t index) { return toPython(entries[index].first); });
    });
    define(module, "shared_set",
           [](const bw::Value& key, const bw::Value& value) { server().globalData().set(key, value); });
    define(module, "shared_erase", [](const bw::Value& key) { return server().globalData().erase(key); });
}

std::vector<bw::EntityId> idsOn(bw::Side side) {
    std::vector<bw::EntityId> ids;
    if (side == bw::Side::Base) {
        for (const auto& base : server().runtime(side).listEntities()) ids.push_back(base->id());
        return ids;
    }
    for (const bw::Population& population : server().populations()) {
        if (population.table != nullptr) ids.insert(ids.end(), population.ids().begin(), population.ids().end());
    }
    std::erase(ids, bw::INVALID_ENTITY_ID);
    std::ranges::sort(ids);
    return ids;
}

std::size_t countOn(bw::Side side) {
    if (side == bw::Side::Base) return server().counts().bases;
    std::size_t count = server().counts().cells;
    for (const bw::Population& population : server().populations()) {
        if (population.type->isActor) count += population.table->count();
    }
    return count;
}

void addServerCalls(PyObject* module) {
    define(module, "side", [] { return game().side; });
    define(module, "set_side", [](bw::Side side) { game().side = side; });
    define(module, "calm", [] { game().watchdog.calm(); });
    define(module, "time", [] { return server().time(); });
    define(module, "has_ecosystem", [] { return server().options().world != nullptr; });
    define(module, "tick_rate", [] { return server().options().ticksPerSecond; });
    define(module, "post", [](const Callback& task) { server().post(task); });
    define(module, "report", [](std::string_view traceback) {
        server().post([text = std::string(traceback)] { throw ScriptError(text); });
    });
    define(module, "add_callback", [](const Callback& action, double start, double repeat, std::int32_t userArg) {
        const auto fire = [action](bw::TimerId timer, std::int32_t given) { action(timer, given); };
        return started(server().runtime(game().side).addTimer(start, repeat, fire, userArg));
    });
    define(module, "del_callback", [](bw::TimerId timer) { return server().runtime(game().side).delTimer(timer); });
    define(module, "ids", [](bw::Side side) { return idsOn(side); });
    define(module, "count", [](bw::Side side) { return countOn(side); });
    define(module, "find", [](bw::Side side, bw::EntityId id) {
        return side == bw::Side::Base ? toPython(server().findBase(id)) : toPython(server().view(id));
    });
    define(module, "create_base", [](std::string_view typeName, PyObject* properties) {
        return &server().createBase(typeName, toProperties(properties, server().definitions().type(typeName)));
    });
    define(module, "create_entity",
           [](std::string_view typeName, bw::SpaceId space, Vector3 position, Vector3 direction, PyObject* properties) {
               const bw::Dict given = toProperties(properties, server().definitions().type(typeName));
               return &server().createEntity(typeName, space, position, direction, given);
           });
    define(module, "load_named", [](std::string_view typeName, const bw::Value& name, const Callback& done) {
        server().createBaseFromDB(typeName, name, done);
    });
    define(module, "load", [](std::string_view typeName, bw::DatabaseId id, const Callback& done) {
        server().createBaseFromDBID(typeName, id, done);
    });
    succeeded(PyModule_AddIntConstant(module, "DEFAULT_SPACE", bw::Server::defaultSpace()));
}

}  // namespace

void addCalls(PyObject* module) {
    for (const auto add : {addEntityCalls, addBaseCalls, addCellCalls, addSharedData, addServerCalls}) add(module);
}

}  // namespace orrery::script
