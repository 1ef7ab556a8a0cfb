#pragma once

#include <exception>
#include <future>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#include "apollo/bw/server/lives.h"

namespace apollo::bw {

/// The server's side of the database. Writes wait, so that a batch of them shares one transaction; whatever reads sees
/// them. One batch is written at a time, while the next gathers.
///
/// A batch takes along every saved entity whose persistent properties have changed. So the database always holds the
/// game of one moment, and a crash cannot keep one half of a trade.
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
    [[nodiscard]] bool isPending(EntityId id) const {
        return waiting_.pending.contains(id) || underWay_.pending.contains(id);
    }
    void markUnsaved(EntityId id);
    /// Notes that a base is the living form of a record; and writes or erases one that is being destroyed.
    void activate(Base& base, DatabaseId id);
    void retire(Base& base);

    /// Stores what waits. If the database throws, so does this, and the records wait on.
    void flush();
    /// The same, but it hardly waits for a write in the background. It reports instead of throwing, and after a failure
    /// leaves the database alone for a while.
    void tryToFlush();

    /// Has every base that is in the database written at the next flush. Returns the number of that batch.
    std::uint64_t writeAll(bool askFirst);
    /// Throws what the database threw at the last try.
    [[nodiscard]] bool hasStored(std::uint64_t batch) const;
    /// In words, the entities that were not stored with all their changes since forgetTrouble(); empty if there are
    /// none.
    [[nodiscard]] std::string shortfall() const;
    void forgetTrouble() { trouble_ = {}; }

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

    struct Batch {
        /// In place of the owner's earlier record, from which it keeps what it leaves out.
        Pending& add(EntityId owner, Record record);

        std::map<EntityId, Pending> pending;
        /// What a read has to flush for.
        std::unordered_set<DatabaseId> ids;
        std::unordered_set<std::size_t> keyHashes;
    };

    struct Trouble {
        std::set<EntityId> entities;
        std::string first;
        std::exception_ptr thrown;
    };

    /// Calls the entity's hook, and gives the cell's share of the record.
    [[nodiscard]] Makings consult(Base& base, bool& isWhole);
    /// Clears `isWhole` if the entity's hook threw, so that the record may lack some of its changes.
    [[nodiscard]] Record capture(Base& base, bool& isWhole);
    /// Runs `work`, and notes what it throws as the entity's shortfall.
    template <class Work>
    bool runFor(EntityId owner, const Work& work);
    void awaitDatabaseId(const Base& base);
    void enqueue(EntityId owner, Record record, WriteHandler done);
    /// Writes a base that did not ask for it. `askFirst` is whether onPreArchive() is heeded.
    void archive(Base& base, bool askFirst);
    void archiveUnsaved();
    void send();
    void receive();
    void conclude(EntityId owner, const Record& record, DatabaseId id);
    void tell(EntityId owner, std::vector<WriteHandler> handlers, bool written);
    [[nodiscard]] bool isStale(DatabaseId id) const { return waiting_.ids.contains(id) || underWay_.ids.contains(id); }

    Realm& realm_;
    Batch waiting_;
    Batch underWay_;
    std::vector<Record> sent_;  ///< That batch's records, in its order. The next member reads them until it ends.
    std::future<std::vector<DatabaseId>> result_;
    std::uint64_t batchesStored_ = 0;
    Trouble trouble_;
    std::map<DatabaseId, EntityId> active_;
    std::vector<EntityId> unsaved_;  ///< Changed since they were loaded or written. Some have been written again.
    double retryAt_ = 0;
};

}  // namespace apollo::bw
