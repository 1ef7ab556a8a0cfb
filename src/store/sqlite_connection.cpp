#include "store/sqlite_connection.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <apollo/bw/database.h>

namespace orrery {
namespace {

/// SQLite takes a null pointer for NULL, even with a size of 0.
const char* dataOf(std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); }

int bindArgument(sqlite3_stmt* statement, int place, const SqlArgument& argument) {
    if (const auto* number = std::get_if<std::int64_t>(&argument)) return sqlite3_bind_int64(statement, place, *number);
    if (const auto* text = std::get_if<std::string_view>(&argument)) {
        return sqlite3_bind_text64(statement, place, dataOf(*text), text->size(), SQLITE_STATIC, SQLITE_UTF8);
    }
    if (const auto* blob = std::get_if<SqlBlob>(&argument)) {
        return sqlite3_bind_blob64(statement, place, dataOf(blob->bytes), blob->bytes.size(), SQLITE_STATIC);
    }
    return sqlite3_bind_null(statement, place);
}

}  // namespace

bool SqlRow::isNull(int column) const { return sqlite3_column_type(statement_, column) == SQLITE_NULL; }

std::int64_t SqlRow::number(int column) const { return sqlite3_column_int64(statement_, column); }

std::string SqlRow::bytes(int column) const {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return data == nullptr ? std::string() : std::string(data, sqlite3_column_bytes(statement_, column));
}

SqliteConnection::SqliteConnection(const std::filesystem::path& file) : file_(file), handle_(nullptr, sqlite3_close) {
    constexpr int kMillisecondsToWaitForLock = 1000;
    sqlite3* opened = nullptr;
    const int status = sqlite3_open_v2(file.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
    handle_.reset(opened);
    check(status);
    check(sqlite3_busy_timeout(opened, kMillisecondsToWaitForLock));
    // Or a large record needs a temporary file, and a confined service may have no folder for one.
    script("PRAGMA temp_store = MEMORY");
}

void SqliteConnection::refuse(std::string_view problem) const {
    throw apollo::bw::DatabaseError(fmt::format("{}: {}", file_.string(), problem));
}

void SqliteConnection::check(int status) const {
    if (status != SQLITE_OK && status != SQLITE_DONE) refuse(sqlite3_errmsg(handle_.get()));
}

void SqliteConnection::script(const char* sql) { check(sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr)); }

int SqliteConnection::run(const char* sql, std::initializer_list<SqlArgument> arguments,
                          const std::function<void(const SqlRow&)>& onRow) {
    auto& kept = statements_.try_emplace(sql, nullptr, sqlite3_finalize).first->second;
    if (kept == nullptr) {
        sqlite3_stmt* prepared = nullptr;
        check(sqlite3_prepare_v2(handle_.get(), sql, -1, &prepared, nullptr));
        kept.reset(prepared);
    }
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> running(kept.get(), sqlite3_reset);
    int place = 0;
    for (const SqlArgument& argument : arguments) check(bindArgument(running.get(), ++place, argument));
    int status = sqlite3_step(running.get());
    for (; status == SQLITE_ROW; status = sqlite3_step(running.get())) {
        if (onRow) onRow(SqlRow(running.get()));
    }
    check(status);
    return sqlite3_changes(handle_.get());
}

std::int64_t SqliteConnection::number(const char* sql, std::initializer_list<SqlArgument> arguments) {
    std::int64_t number = 0;
    run(sql, arguments, [&](const SqlRow& row) { number = row.number(0); });
    return number;
}

void SqliteConnection::transact(const std::function<void()>& work) {
    run("BEGIN IMMEDIATE");
    try {
        work();
        run("COMMIT");
    } catch (...) {
        // Some errors have rolled back by themselves, and this then fails to no harm.
        sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
        throw;
    }
}

}  // namespace orrery
