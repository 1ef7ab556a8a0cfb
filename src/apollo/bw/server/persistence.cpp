#include "apollo/bw/server/persistence.h"

#include <fmt/core.h>

#include <algorithm>

#include "apollo/bw/server/realm.h"
#include "apollo/bw/server/saved_form.h"
#include "apollo/bw/values/fit.h"

namespace apollo::bw {

Record Persistence::capture(Base& base, bool& isWhole) const {
    const EntityType& type = base.type();
    Value cellData = realm_.lives.cellDataOf(base);
    // A write from inside the hook does not call it again.
    if (!std::exchange(base.writing_, true)) {
        isWhole = realm_.run(Side::Base, [&] { base.onWriteToDB(cellData); });
        base.writing_ = false;
    }
    std::erase_if(cellData.entries(), [&](const auto& entry) {
        if (entry.first.kind() != Value::Kind::Text) return true;
        const PropertyDef* property = type.findProperty(entry.first.bytes());
        if (property != nullptr) return !property->persistent || property->side != Side::Cell;
        return entry.first.bytes() != "position" && entry.first.bytes() != "direction";
    });
    Makings state(type, cellData.entries(), Side::Cell);
    for (const PropertyDef& property : type.properties) {
        if (property.persistent && property.side == Side::Base) state.values[property.index] = base.get(property);
    }
    Record record = recordOf(type, state.values, state.position, state.direction, base.retired_);
    record.id = base.databaseId_;
    return record;
}

void Persistence::write(Base& base, WriteHandler done, std::optional<bool> autoLoad,
                        std::optional<RecordKey> extraKey) {
    if (!base.type().persistent) {
        throw GameError(Fault::Type, fmt::format("{} is not <Persistent>", base.typeName()));
    }
    if (realm_.options.database == nullptr) {
        ++realm_.counts.writesFailed;
        tell(base.id(), {std::move(done)}, false);
        return;
    }
    bool isWhole = true;
    Record record = capture(base, isWhole);
    if (base.isDestroyed() && base.ending_.deleteFromDB) {
        tell(base.id(), {std::move(done)}, false);
        return;
    }
    // The rest is still worth saving. A log-on's write has only to make the record that its key finds.
    if (!isWhole && !extraKey) {
        ++realm_.counts.writesFailed;
        if (done) done = [told = std::move(done)](bool, Base* owner) { told(false, owner); };
    }
    record.autoLoad = autoLoad;
    if (extraKey) record.keys.push_back(*std::move(extraKey));
    enqueue(base.id(), std::move(record), std::move(done));
}

void Persistence::enqueue(EntityId owner, Record record, WriteHandler done) {
    Pending& pending = pending_[owner];
    if (!record.autoLoad) record.autoLoad = pending.record.autoLoad;
    for (RecordKey& earlier : pending.record.keys) {
        if (std::ranges::count(record.keys, earlier.name, &RecordKey::name) == 0) {
            record.keys.push_back(std::move(earlier));
        }
    }
    pendingIds_.insert(record.id);
    for (const RecordKey& key : record.keys) pendingKeys_.emplace(record.type, key.name, key.value);
    pending.record = std::move(record);
    if (done) pending.handlers.push_back(std::move(done));
}

void Persistence::activate(Base& base, DatabaseId id) {
    base.databaseId_ = id;
    active_[id] = base.id();
}

void Persistence::retire(Base& base) {
    if (base.ending_.deleteFromDB) {
        if (auto unwanted = pending_.extract(base.id())) tell(base.id(), std::move(unwanted.mapped().handlers), false);
        if (base.databaseId_ != 0) enqueue(base.id(), {.id = base.databaseId_, .erase = true}, {});
    } else if (base.ending_.writeToDB && (base.databaseId_ != 0 || isPending(base.id()))) {
        realm_.run(Side::Base, [&] { write(base, {}, {}); });
    }
    active_.erase(base.databaseId_);
}

void Persistence::tell(EntityId owner, std::vector<WriteHandler> handlers, bool written) {
    for (WriteHandler& done : handlers) {
        if (!done) continue;
        realm_.mail.postTask(
            Side::Base, [this, owner, written, done = std::move(done)] { done(written, realm_.lives.base(owner)); });
    }
}

void Persistence::conclude(EntityId owner, const Record& record, DatabaseId id) {
    Base* const base = realm_.lives.base(owner);
    ++(id == 0 ? realm_.counts.writesFailed : realm_.counts.writes);
    if (record.erase) {
        realm_.ecosystem.close(record.id);
    } else if (id == 0) {
        if (base == nullptr) realm_.ecosystem.close(Ecosystem::unsavedKey(owner));
    } else if (record.id == 0) {
        realm_.ecosystem.noteFirstWrite(owner, id);
        if (base != nullptr) activate(*base, id);
    }
}

void Persistence::flush() {
    if (pending_.empty()) return;
    std::vector<Record> records;
    records.reserve(pending_.size());
    for (auto& [owner, pending] : pending_) records.push_back(std::move(pending.record));
    std::vector<DatabaseId> ids;
    try {
        ids = realm_.options.database->write(records);
    } catch (...) {
        // A destroyed entity's record is all that is left of it, so it is kept for the next try.
        auto record = records.begin();
        for (auto& [owner, pending] : pending_) {
            pending.record = std::move(*record++);
            tell(owner, std::exchange(pending.handlers, {}), false);
        }
        realm_.counts.writesFailed += records.size();
        throw;
    }
    pendingIds_.clear();
    pendingKeys_.clear();
    std::vector<std::string> unheard;
    std::size_t at = 0;
    for (auto& [owner, pending] : std::exchange(pending_, {})) {
        conclude(owner, records[at], ids[at]);
        if (ids[at] == 0 && !records[at].erase && pending.handlers.empty()) {
            unheard.push_back(
                fmt::format("{} {} was not saved: another has its identifier or a unique value, or its "
                            "record is gone",
                            records[at].type, owner));
        }
        tell(owner, std::move(pending.handlers), ids[at++] != 0);
    }
    for (const std::string& failure : unheard) realm_.run(Side::Base, [&] { throw DatabaseError(failure); });
}

void Persistence::tryToFlush() {
    constexpr double kSecondsBetweenTries = 1;
    if (pending_.empty() || realm_.time() < retryAt_) return;
    if (!realm_.run(Side::Base, [&] { flush(); })) retryAt_ = realm_.time() + kSecondsBetweenTries;
}

void Persistence::writeAll(bool askFirst) {
    for (const auto& [id, owner] : std::map(active_)) {
        Base* const base = realm_.lives.base(owner);
        bool wanted = true;
        if (base != nullptr && askFirst) realm_.run(Side::Base, [&] { wanted = base->onPreArchive(); });
        if (base != nullptr && wanted && !base->isDestroyed()) realm_.run(Side::Base, [&] { write(*base, {}, {}); });
    }
}

std::vector<DatabaseId> Persistence::find(const EntityType& type, const RecordKey& key) {
    if (realm_.options.database == nullptr) return {};
    if (pendingKeys_.contains({type.name, key.name, key.value})) flush();
    std::vector<DatabaseId> ids = realm_.options.database->find(type.name, key.name, key.value);
    if (std::ranges::none_of(ids, [&](DatabaseId id) { return pendingIds_.contains(id); })) return ids;
    flush();  // One of them may be about to lose this key.
    return realm_.options.database->find(type.name, key.name, key.value);
}

Persistence::Fetched Persistence::fetch(const EntityType* type, DatabaseId id) {
    if (realm_.options.database == nullptr) return {};
    if (!active_.contains(id) && pendingIds_.contains(id)) flush();
    if (const auto alive = active_.find(id); alive != active_.end()) {
        Base* const base = realm_.lives.base(alive->second);
        return type == nullptr || type == &base->type() ? Fetched{base, id, true} : Fetched();
    }
    const std::optional<Record> record = realm_.options.database->read(id);
    if (!record || (type != nullptr && type->name != record->type)) return {};
    Base& base =
        within([&] { return fmt::format("{} {} cannot be loaded, and is left as it was saved", record->type, id); },
               [&]() -> Base& {
                   const EntityType& own = realm_.definitions.type(record->type);
                   Loaded loaded = readRecord(own, record->data);
                   for (const std::string& notice : loaded.notices) {
                       realm_.run(Side::Base, [&] {
                           throw DatabaseError(fmt::format("{} with databaseID {}: {}", own.name, id, notice));
                       });
                   }
                   return realm_.lives.createBase(own, Makings(own, loaded.properties),
                                                  {id, std::move(loaded.retired), type == nullptr});
               });
    return {base.isDestroyed() ? nullptr : &base, id, false};
}

bool Persistence::autoLoad() {
    if (realm_.options.database == nullptr) return false;
    bool anyLoaded = false;
    for (const DatabaseId id : realm_.options.database->autoLoaded()) {
        realm_.run(Side::Base, [&] { anyLoaded = fetch(nullptr, id).base != nullptr || anyLoaded; });
    }
    return anyLoaded;
}

}  // namespace apollo::bw
