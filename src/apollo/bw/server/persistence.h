#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include <apollo/bw/server.h>

namespace apollo::bw {

/// The server's side of the database. Writes wait, so that many share one transaction; whatever reads sees them.
class Persistence {
public:
    /// A base that was asked for: null if there is none.
    struct Fetched {
        Base* base = nullptr;
        DatabaseId id = 0;
        bool wasActive = false;
    };

    explicit Persistence(Realm& realm) : realm_(realm) {}

    /// `extraKey` is one more to find it by.
    void write(Base& base, WriteHandler done, std::optional<bool> autoLoad, std::optional<RecordKey> extraKey = {});
    [[nodiscard]] bool isPending(EntityId id) const { return pending_.contains(id); }
    /// Notes that a base is the living form of a record; and writes or erases one that is being destroyed.
    void activate(Base& base, DatabaseId id);
    void retire(Base& base);

    /// Stores what waits. If the database throws, so does this, and the records wait on.
    void flush();
    /// The same, but it reports instead of throwing, and after a failure leaves the database alone for a while.
    void tryToFlush();
    /// Has every base that is in the database written at the next flush.
    void writeAll(bool askFirst);

    /// These throw DatabaseError, or GameError for a record that no longer fits its definition.
    [[nodiscard]] std::vector<DatabaseId> find(const EntityType& type, const RecordKey& key);
    /// A null type means the record's own, and that it is being auto-loaded.
    Fetched fetch(const EntityType* type, DatabaseId id);
    /// Returns whether any base came back.
    bool autoLoad();

private:
    struct Pending {
        Record record;
        std::vector<WriteHandler> handlers;
    };

    /// Clears `isWhole` if the entity's hook threw, so that the record may lack some of its changes.
    [[nodiscard]] Record capture(Base& base, bool& isWhole) const;
    void enqueue(EntityId owner, Record record, WriteHandler done);
    void conclude(EntityId owner, const Record& record, DatabaseId id);
    void tell(EntityId owner, std::vector<WriteHandler> handlers, bool written);

    Realm& realm_;
    std::map<EntityId, Pending> pending_;
    /// What a read has to flush for.
    std::set<DatabaseId> pendingIds_;
    std::set<std::tuple<std::string, std::string, std::string>> pendingKeys_;
    std::map<DatabaseId, EntityId> active_;
    double retryAt_ = 0;
};

}  // namespace apollo::bw
