#include <orrery/store/sqlite_database.h>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "store/sqlite_connection.h"

namespace orrery {
namespace {

using apollo::bw::DatabaseError;
using apollo::bw::DatabaseId;
using apollo::bw::Record;
using apollo::bw::RecordKey;

constexpr std::string_view kInMemory = ":memory:";
constexpr std::int64_t kApplicationId = 0x4f727279;  // "Orry"
constexpr std::int64_t kSchemaVersion = 1;

constexpr const char* kSchema = R"(
    CREATE TABLE entities (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        type TEXT NOT NULL,
        auto_load INTEGER NOT NULL DEFAULT 0,
        data BLOB NOT NULL
    ) STRICT;
    CREATE INDEX auto_loaded ON entities (id) WHERE auto_load;
    CREATE TABLE keys (
        entity INTEGER NOT NULL REFERENCES entities ON DELETE CASCADE,
        type TEXT NOT NULL,
        name TEXT NOT NULL,
        value BLOB NOT NULL,
        PRIMARY KEY (entity, name)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX keys_by_value ON keys (type, name, value);
    CREATE TABLE accounts (
        name TEXT PRIMARY KEY COLLATE NOCASE,
        password_hash TEXT NOT NULL,
        ban TEXT
    ) STRICT, WITHOUT ROWID;
)";

/// Creates the file, for its owner alone, if there is none.
int openPrivately(const std::filesystem::path& file, int flags) {
    const int descriptor = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | flags, S_IRUSR | S_IWUSR);
    if (descriptor < 0)
        throw DatabaseError(fmt::format("{}: {}", file.string(), std::generic_category().message(errno)));
    return descriptor;
}

void prepareSchema(SqliteConnection& sql) {
    if (sql.number("SELECT count(*) FROM sqlite_schema") == 0) {
        const std::string marks =
            fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {};", kApplicationId, kSchemaVersion);
        sql.transact([&] { sql.script((kSchema + marks).c_str()); });
    }
    if (sql.number("PRAGMA application_id") != kApplicationId) sql.refuse("it is not the database of an Orrery game");
    if (sql.number("PRAGMA user_version") != kSchemaVersion) sql.refuse("it was written by a later version of Orrery");
    sql.script("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;");
}

DatabaseId writeRecord(SqliteConnection& sql, const Record& record) {
    if (record.erase) return sql.run("DELETE FROM entities WHERE id = ?", {record.id}) == 0 ? 0 : record.id;
    const auto isTaken = [&](const RecordKey& key) {
        return key.unique && sql.number("SELECT 1 FROM keys WHERE type = ? AND name = ? AND value = ? AND entity != ?",
                                        {record.type, key.name, SqlBlob{key.value}, record.id}) != 0;
    };
    if (std::ranges::any_of(record.keys, isTaken)) return 0;
    const SqlArgument autoLoad = record.autoLoad ? SqlArgument(std::int64_t{*record.autoLoad ? 1 : 0}) : SqlArgument();
    DatabaseId id = record.id;
    if (id == 0) {
        id = sql.number("INSERT INTO entities (type, auto_load, data) VALUES (?, ifnull(?, 0), ?) RETURNING id",
                        {record.type, autoLoad, SqlBlob{record.data}});
    } else if (sql.run("UPDATE entities SET auto_load = ifnull(?, auto_load), data = ? WHERE id = ? AND type = ?",
                       {autoLoad, SqlBlob{record.data}, id, record.type}) == 0) {
        return 0;
    }
    for (const RecordKey& key : record.keys) {
        sql.run("INSERT INTO keys VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET value = ?4 WHERE value != ?4",
                {id, record.type, key.name, SqlBlob{key.value}});
    }
    return id;
}

std::vector<DatabaseId> selectIds(SqliteConnection& sql, const char* query, std::initializer_list<SqlArgument> values) {
    const auto lock = sql.lock();
    std::vector<DatabaseId> ids;
    sql.run(query, values, [&](const SqlRow& row) { ids.push_back(row.number(0)); });
    return ids;
}

}  // namespace

/// Keeps a second server off the file, which would bring every entity to life twice. The lock is on a file beside the
/// database, since closing any descriptor of that would drop SQLite's own locks.
class SqliteDatabase::Claim {
public:
    explicit Claim(const std::filesystem::path& file) : descriptor_(openPrivately(file.string() + "-lock", 0)) {
        if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
        close(descriptor_);
        throw DatabaseError(fmt::format("{}: another server is using it", file.string()));
    }
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim() { close(descriptor_); }

private:
    int descriptor_;
};

SqliteDatabase::SqliteDatabase(const std::filesystem::path& file) {
    if (file != kInMemory) {
        claim_ = std::make_unique<Claim>(std::filesystem::weakly_canonical(file));
        close(openPrivately(file, 0));
    }
    writer_ = std::make_shared<SqliteConnection>(file == kInMemory ? file : std::filesystem::absolute(file));
    prepareSchema(*writer_);
    reader_ = file == kInMemory ? writer_ : std::make_shared<SqliteConnection>(writer_->file());
}

SqliteDatabase::~SqliteDatabase() = default;

std::vector<DatabaseId> SqliteDatabase::write(std::span<const Record> records) {
    const auto lock = writer_->lock();
    std::vector<DatabaseId> ids;
    writer_->transact([&] {
        for (const Record& record : records) ids.push_back(writeRecord(*writer_, record));
    });
    return ids;
}

std::optional<Record> SqliteDatabase::read(DatabaseId id) {
    const auto lock = reader_->lock();
    std::optional<Record> record;
    reader_->run("SELECT type, data FROM entities WHERE id = ?", {id},
                 [&](const SqlRow& row) { record = Record{id, row.bytes(0), row.bytes(1)}; });
    return record;
}

std::vector<DatabaseId> SqliteDatabase::find(std::string_view type, std::string_view key, std::string_view value) {
    return selectIds(*reader_, "SELECT entity FROM keys WHERE type = ? AND name = ? AND value = ? ORDER BY entity",
                     {type, key, SqlBlob{value}});
}

std::vector<DatabaseId> SqliteDatabase::autoLoaded() {
    return selectIds(*reader_, "SELECT id FROM entities WHERE auto_load ORDER BY id", {});
}

bool SqliteDatabase::isEmpty() {
    const auto lock = reader_->lock();
    return reader_->number("SELECT EXISTS (SELECT 1 FROM accounts) OR EXISTS (SELECT 1 FROM entities)") == 0;
}

std::vector<std::string> SqliteDatabase::savedTypes() {
    const auto lock = reader_->lock();
    std::vector<std::string> types;
    reader_->run("SELECT DISTINCT type FROM entities ORDER BY type", {},
                 [&](const SqlRow& row) { types.push_back(row.bytes(0)); });
    return types;
}

std::optional<PlayerAccount> SqliteDatabase::findAccount(std::string_view name) {
    const auto lock = reader_->lock();
    std::optional<PlayerAccount> account;
    reader_->run("SELECT name, password_hash, ban FROM accounts WHERE name = ?", {name}, [&](const SqlRow& row) {
        account = PlayerAccount{row.bytes(0), row.bytes(1)};
        if (!row.isNull(2)) account->ban = row.bytes(2);
    });
    return account;
}

bool SqliteDatabase::addAccount(std::string_view name, std::string_view passwordHash) {
    const auto lock = writer_->lock();
    return writer_->run("INSERT OR IGNORE INTO accounts VALUES (?, ?, NULL)", {name, passwordHash}) != 0;
}

bool SqliteDatabase::setPasswordHash(std::string_view name, std::string_view passwordHash) {
    const auto lock = writer_->lock();
    return writer_->run("UPDATE accounts SET password_hash = ? WHERE name = ?", {passwordHash, name}) != 0;
}

bool SqliteDatabase::setBan(std::string_view name, std::optional<std::string_view> reason) {
    const auto lock = writer_->lock();
    const SqlArgument ban = reason ? SqlArgument(*reason) : SqlArgument();
    return writer_->run("UPDATE accounts SET ban = ? WHERE name = ?", {ban, name}) != 0;
}

void SqliteDatabase::backUp(const std::filesystem::path& file) {
    const std::string target = std::filesystem::absolute(file);
    close(openPrivately(target, O_EXCL));
    try {
        const auto source = reader_ == writer_ ? reader_ : std::make_shared<SqliteConnection>(reader_->file());
        const auto lock = source->lock();
        source->run("VACUUM INTO ?", {target});
    } catch (const DatabaseError&) {
        std::error_code ignored;
        std::filesystem::remove(target, ignored);
        throw;
    }
}

}  // namespace orrery
