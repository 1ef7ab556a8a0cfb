#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <apollo/bw/database.h>

namespace orrery {

class SqliteConnection;

/// Who may log on. Names are compared without regard to the case of ASCII letters.
struct PlayerAccount {
    std::string name;  ///< As it was first written.
    std::string passwordHash;
    std::optional<std::string> ban = {};  ///< The reason, if it is banned.
};

/// A game's entities and accounts in one SQLite file, which only its owner can read. Any thread may call it. A call
/// that has returned survives a crash of the process or the machine; one that fails throws apollo::bw::DatabaseError.
class SqliteDatabase final : public apollo::bw::Database {
public:
    /// Creates the file if there is none; ":memory:" is a database with no file. Refuses a file that is not a game's
    /// database, or that another SqliteDatabase has open.
    explicit SqliteDatabase(const std::filesystem::path& file);
    ~SqliteDatabase() override;

    std::vector<apollo::bw::DatabaseId> write(std::span<const apollo::bw::Record> records) override;
    [[nodiscard]] std::optional<apollo::bw::Record> read(apollo::bw::DatabaseId id) override;
    [[nodiscard]] std::vector<apollo::bw::DatabaseId> find(std::string_view type, std::string_view key,
                                                           std::string_view value) override;
    [[nodiscard]] std::vector<apollo::bw::DatabaseId> autoLoaded() override;

    /// Whether it has neither accounts nor entities.
    [[nodiscard]] bool isEmpty();
    /// Those that have a record, in order.
    [[nodiscard]] std::vector<std::string> savedTypes();

    [[nodiscard]] std::optional<PlayerAccount> findAccount(std::string_view name);
    /// False if the name is taken.
    bool addAccount(std::string_view name, std::string_view passwordHash);
    /// These are false if there is no such account. No reason lifts a ban.
    bool setPasswordHash(std::string_view name, std::string_view passwordHash);
    bool setBan(std::string_view name, std::optional<std::string_view> reason);

    /// Writes a consistent copy, which is itself a database, to a file that must not exist. Other threads' calls go on
    /// meanwhile.
    void backUp(const std::filesystem::path& file);

private:
    class Claim;

    std::unique_ptr<Claim> claim_;
    std::shared_ptr<SqliteConnection> writer_;
    std::shared_ptr<SqliteConnection>
        reader_;  ///< So that a read never waits for a write. In memory, it is the writer.
};

}  // namespace orrery
