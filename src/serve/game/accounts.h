#pragma once

#include <optional>
#include <string>

#include <orrery/store/sqlite_database.h>

#include "serve/game/settings.h"

namespace orrery::game {

struct Verdict {
    std::optional<bw::Farewell> refusal{};
    std::string text{};  ///< Why it was refused; or else the account's name, as it was first written.
};

/// Names and passwords. Each call may take a good part of a second, so make them off the tick, and on one thread.
/// They throw what the database throws.
class Accounts {
public:
    Accounts(SqliteDatabase& database, const AccountRules& rules);

    /// Makes the account if there is none and the rules allow it.
    [[nodiscard]] Verdict check(const std::string& name, const std::string& password);

    // These return the name as it was first written, and throw InputError for one that will not do.

    /// Makes the account if there is none, unless logins make them: then the name is more likely a slip.
    std::string setPassword(const std::string& name, const std::string& password);
    /// No reason lifts the ban.
    std::string setBan(const std::string& name, const std::optional<std::string>& reason);

private:
    [[nodiscard]] Verdict enrol(const std::string& name, const std::string& password);
    [[nodiscard]] std::string hashOf(const std::string& password) const;

    SqliteDatabase& database_;
    AccountRules rules_;
};

}  // namespace orrery::game
