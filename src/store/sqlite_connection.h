#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace orrery {

/// Bytes that SQLite is not to take for text.
struct SqlBlob {
    std::string_view bytes;
};

using SqlArgument = std::variant<std::monostate, std::int64_t, std::string_view, SqlBlob>;

/// A row of a result, until the next.
class SqlRow {
public:
    explicit SqlRow(sqlite3_stmt* statement) : statement_(statement) {}

    [[nodiscard]] bool isNull(int column) const;
    [[nodiscard]] std::int64_t number(int column) const;
    [[nodiscard]] std::string bytes(int column) const;

private:
    sqlite3_stmt* statement_;
};

/// One open database. Calls throw apollo::bw::DatabaseError, with the file's name.
class SqliteConnection {
public:
    explicit SqliteConnection(const std::filesystem::path& file);

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    /// Threads that share a connection hold it over each use.
    [[nodiscard]] std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }

    /// Statements without arguments or results.
    void script(const char* sql);
    /// One statement, which is kept prepared. Returns how many rows an INSERT, UPDATE or DELETE changed.
    int run(const char* sql, std::initializer_list<SqlArgument> arguments = {},
            const std::function<void(const SqlRow&)>& onRow = {});
    /// The first value of the last row; 0 if there is none.
    [[nodiscard]] std::int64_t number(const char* sql, std::initializer_list<SqlArgument> arguments = {});
    /// All of `work` is stored, or none if anything throws.
    void transact(const std::function<void()>& work);

    [[noreturn]] void refuse(std::string_view problem) const;

private:
    void check(int status) const;

    std::filesystem::path file_;
    std::mutex mutex_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
    std::map<const char*, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> statements_;  ///< By their literals.
};

}  // namespace orrery
