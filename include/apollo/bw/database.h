#pragma once

#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <apollo/bw/ids.h>

namespace apollo::bw {

/// The database could not be read or written. Nothing of the failed call has been stored.
class DatabaseError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Something that an entity can be found by, among those of its type.
struct RecordKey {
    std::string name;
    std::string value;
    bool unique = false;
};

/// One saved entity.
struct Record {
    DatabaseId id = 0;  ///< 0 for one that has never been written.
    std::string type = {};
    std::string data = {};
    /// For writing. What is left out stays as it was.
    std::vector<RecordKey> keys = {};
    std::optional<bool> autoLoad = {};
    bool erase = false;
};

/// Where a server keeps entities; calls throw DatabaseError. It is used from the server's thread, but for write(),
/// which ServerOptions::writesInBackground calls on another, one call at a time.
class Database {
public:
    virtual ~Database() = default;

    /// Writes or erases all in one transaction, which is durable on return. Gives each record's id, which is never
    /// reused, or 0 for one that was left out because a unique key is taken or its id is unknown.
    virtual std::vector<DatabaseId> write(std::span<const Record> records) = 0;

    /// Fills `id`, `type` and `data`.
    [[nodiscard]] virtual std::optional<Record> read(DatabaseId id) = 0;
    /// Both in order of id.
    [[nodiscard]] virtual std::vector<DatabaseId> find(std::string_view type, std::string_view key,
                                                       std::string_view value) = 0;
    [[nodiscard]] virtual std::vector<DatabaseId> autoLoaded() = 0;
};

}  // namespace apollo::bw
