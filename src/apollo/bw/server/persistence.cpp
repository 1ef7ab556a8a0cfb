#include "apollo/bw/server/persistence.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include <orrery/engine/hash.h>

#include "apollo/bw/server/realm.h"
#include "apollo/bw/server/saved_form.h"
#include "apollo/bw/values/fit.h"

namespace apollo::bw {
namespace {

std::size_t hashOfKey(const RecordKey& key) {
    return orrery::combine(orrery::hashName(key.name), orrery::hashName(key.value));
}

}  // namespace

Persistence::Pending& Persistence::Batch::add(EntityId owner, Record record) {
    Pending& own = pending[owner];
    if (!record.autoLoad) record.autoLoad = own.record.autoLoad;
    for (RecordKey& earlier : own.record.keys) {
        if (std::ranges::count(record.keys, earlier.name, &RecordKey::name) == 0) {
            record.keys.push_back(std::move(earlier));
        }
    }
    if (record.id != 0) ids.insert(record.id);
    for (const RecordKey& key : record.keys) keyHashes.insert(hashOfKey(key));
    own.record = std::move(record);
    return own;
}

template <class Work>
bool Persistence::runFor(EntityId owner, const Work& work) {
    const bool isWell = realm_.run(Side::Base, [&] {
        try {
            work();
        } catch (const std::exception& error) {
            if (trouble_.entities.empty()) trouble_.first = error.what();
            throw;
        }
    });
    if (!isWell) trouble_.entities.insert(owner);
    return isWell;
}

Makings Persistence::consult(Base& base, bool& isWhole) {
    const EntityType& type = base.type();
    Value cellData = realm_.lives.cellDataOf(base);
    // A write from inside the hook does not call it again.
    if (!std::exchange(base.writing_, true)) {
        isWhole = runFor(base.id(), [&] { base.onWriteToDB(cellData); });
        base.writing_ = false;
    }
    std::erase_if(cellData.entries(), [&](const auto& entry) {
        if (entry.first.kind() != Value::Kind::Text) return true;
        const PropertyDef* property = type.findProperty(entry.first.bytes());
        if (property != nullptr) return !property->persistent || property->side != Side::Cell;
        return entry.first.bytes() != "position" && entry.first.bytes() != "direction";
    });
    return {type, cellData.entries(), Side::Cell};
}

Record Persistence::capture(Base& base, bool& isWhole) {
    const bool isPlain = realm_.lives.cell(base.id()) != nullptr && !base.hearsWrites();
    const CellEntity* cell = isPlain ? realm_.lives.cell(base.id()) : nullptr;
    const std::optional<Makings> state = cell == nullptr ? std::optional(consult(base, isWhole)) : std::nullopt;
    const auto read = [&](const PropertyDef& property, Value& room) -> const Value& {
        if (state && property.side == Side::Cell) return state->values[property.index];
        const ServerEntity& part = property.side == Side::Cell ? static_cast<const ServerEntity&>(*cell) : base;
        return PartTable::isOwned(*property.type) ? part.peek(property) : (room = part.get(property));
    };
    awaitDatabaseId(base);
    Record record = recordOf(base.type(), read, state ? state->position : cell->position(),
                             state ? state->direction : cell->direction(), base.retired_);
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
    base.isAsWritten_ = true;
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

/// Else a second record would be made for it.
void Persistence::awaitDatabaseId(const Base& base) {
    if (base.databaseId_ == 0 && underWay_.pending.contains(base.id())) realm_.run(Side::Base, [&] { receive(); });
}

void Persistence::enqueue(EntityId owner, Record record, WriteHandler done) {
    Pending& pending = waiting_.add(owner, std::move(record));
    if (done) pending.handlers.push_back(std::move(done));
}

void Persistence::markUnsaved(EntityId id) {
    Base* const base = realm_.lives.base(id);
    if (base != nullptr && std::exchange(base->isAsWritten_, false)) unsaved_.push_back(id);
}

void Persistence::archive(Base& base, bool askFirst) {
    bool wanted = true;
    if (askFirst) realm_.run(Side::Base, [&] { wanted = base.onPreArchive(); });
    if (wanted && !base.isDestroyed() && !runFor(base.id(), [&] { write(base, {}, {}); })) ++realm_.counts.writesFailed;
    base.isAsWritten_ = true;  // One that is left out is not tried again until it changes.
}

void Persistence::archiveUnsaved() {
    for (const EntityId id : std::exchange(unsaved_, {})) {
        Base* const base = realm_.lives.base(id);
        if (base != nullptr && !base->isAsWritten_ && (base->databaseId_ != 0 || isPending(id))) archive(*base, true);
    }
}

void Persistence::activate(Base& base, DatabaseId id) {
    base.databaseId_ = id;
    active_[id] = base.id();
}

void Persistence::retire(Base& base) {
    if (base.ending_.deleteFromDB) {
        awaitDatabaseId(base);
        if (auto unwanted = waiting_.pending.extract(base.id())) {
            tell(base.id(), std::move(unwanted.mapped().handlers), false);
        }
        if (base.databaseId_ != 0) enqueue(base.id(), {.id = base.databaseId_, .erase = true}, {});
    } else if (base.ending_.writeToDB && (base.databaseId_ != 0 || isPending(base.id()))) {
        if (!runFor(base.id(), [&] { write(base, {}, {}); })) ++realm_.counts.writesFailed;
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

void Persistence::send() {
    archiveUnsaved();
    underWay_ = std::exchange(waiting_, {});
    sent_.reserve(underWay_.pending.size());
    for (auto& [owner, pending] : underWay_.pending) sent_.push_back(std::move(pending.record));
    result_ = realm_.launch([this] { return realm_.options.database->write(sent_); });
}

void Persistence::receive() {
    result_.wait();
    Batch batch = std::exchange(underWay_, {});
    std::vector<Record> records = std::exchange(sent_, {});
    std::vector<DatabaseId> ids;
    try {
        ids = std::exchange(result_, {}).get();
    } catch (...) {
        // A destroyed entity's record is all that is left of it, so it is kept for the next try.
        auto record = records.begin();
        for (auto& [owner, pending] : batch.pending) {
            pending.record = std::move(*record++);
            tell(owner, std::exchange(pending.handlers, {}), false);
        }
        for (auto& [owner, later] : waiting_.pending) {
            batch.add(owner, std::move(later.record)).handlers = std::move(later.handlers);
        }
        waiting_ = std::move(batch);
        realm_.counts.writesFailed += records.size();
        trouble_.thrown = std::current_exception();
        throw;
    }
    ++batchesStored_;
    trouble_.thrown = nullptr;
    std::vector<std::pair<EntityId, std::string>> unheard;
    std::size_t at = 0;
    for (auto& [owner, pending] : batch.pending) {
        conclude(owner, records[at], ids[at]);
        if (ids[at] == 0 && !records[at].erase && pending.handlers.empty()) {
            unheard.emplace_back(owner, fmt::format("{} {} was not saved: another has its identifier or a unique "
                                                    "value, or its record is gone",
                                                    records[at].type, owner));
        }
        tell(owner, std::move(pending.handlers), ids[at++] != 0);
    }
    for (const auto& failure : unheard) runFor(failure.first, [&] { throw DatabaseError(failure.second); });
}

void Persistence::flush() {
    if (result_.valid()) receive();
    if (waiting_.pending.empty()) return;
    send();
    receive();
}

void Persistence::tryToFlush() {
    constexpr double kSecondsBetweenTries = 1;
    // Of a tick: on a quick disk, a few records are acknowledged in the tick that wrote them.
    constexpr double kShareToWait = 0.02;
    const auto receiveWithin = [&](double seconds) {
        if (result_.wait_for(std::chrono::duration<double>(seconds)) == std::future_status::timeout) return;
        if (!realm_.run(Side::Base, [&] { receive(); })) retryAt_ = realm_.time() + kSecondsBetweenTries;
    };
    if (result_.valid()) receiveWithin(0);
    if (result_.valid() || waiting_.pending.empty() || realm_.time() < retryAt_) return;
    send();
    receiveWithin(kShareToWait / realm_.options.ticksPerSecond);
}

std::uint64_t Persistence::writeAll(bool askFirst) {
    for (const auto& [id, owner] : std::vector<std::pair<DatabaseId, EntityId>>(active_.begin(), active_.end())) {
        if (Base* const base = realm_.lives.base(owner)) archive(*base, askFirst);
    }
    return batchesStored_ + (result_.valid() ? 1 : 0) + (waiting_.pending.empty() ? 0 : 1);
}

bool Persistence::hasStored(std::uint64_t batch) const {
    if (trouble_.thrown) std::rethrow_exception(trouble_.thrown);
    return batchesStored_ >= batch || (!result_.valid() && waiting_.pending.empty());
}

std::string Persistence::shortfall() const {
    const std::size_t count = trouble_.entities.size();
    if (count == 0) return {};
    return fmt::format("{} not saved with all changes. {}\n{}",
                       count == 1 ? "1 entity was" : fmt::format("{} entities were", count),
                       count == 1 ? "The cause:" : "The first cause:", trouble_.first);
}

std::vector<DatabaseId> Persistence::find(const EntityType& type, const RecordKey& key) {
    if (realm_.options.database == nullptr) return {};
    if (const std::size_t hash = hashOfKey(key);
        waiting_.keyHashes.contains(hash) || underWay_.keyHashes.contains(hash))
        flush();
    std::vector<DatabaseId> ids = realm_.options.database->find(type.name, key.name, key.value);
    if (std::ranges::none_of(ids, [&](DatabaseId id) { return isStale(id); })) return ids;
    flush();  // One of them may be about to lose this key.
    return realm_.options.database->find(type.name, key.name, key.value);
}

Persistence::Fetched Persistence::fetch(const EntityType* type, DatabaseId id) {
    if (realm_.options.database == nullptr) return {};
    if (!active_.contains(id) && isStale(id)) flush();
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
        bool isAlive = true;  // One that cannot be loaded counts, or the game would make another in its place.
        realm_.run(Side::Base, [&] { isAlive = fetch(nullptr, id).base != nullptr; });
        anyLoaded = anyLoaded || isAlive;
    }
    return anyLoaded;
}

}  // namespace apollo::bw
