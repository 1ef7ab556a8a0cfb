#include "serve/game/accounts.h"

#include <fmt/core.h>
#include <sodium.h>

#include <array>
#include <stdexcept>

namespace orrery::game {
namespace {

/// Argon2id: passes over so many bytes.
struct HashCost {
    unsigned passes;
    std::size_t bytes;
};
constexpr HashCost kStrongHash{crypto_pwhash_OPSLIMIT_INTERACTIVE, crypto_pwhash_MEMLIMIT_INTERACTIVE};
constexpr HashCost kCheapHash{crypto_pwhash_OPSLIMIT_MIN, crypto_pwhash_MEMLIMIT_MIN};

Verdict wrongLogin() { return {bw::Farewell::BadLogin, "the name or the password is wrong"}; }

/// A page shows runs of spaces as one, and those at the ends not at all, so such a name could pass for another's.
std::optional<std::string> faultOfName(const std::string& name) {
    if (name.empty() || name.size() > bw::protocol::kMaxNameBytes) {
        return fmt::format("a name has from 1 to {} bytes", bw::protocol::kMaxNameBytes);
    }
    if (name.starts_with(' ') || name.ends_with(' ') || name.find("  ") != std::string::npos) {
        return "a name has only single spaces, between its words";
    }
    return std::nullopt;
}

}  // namespace

Accounts::Accounts(SqliteDatabase& database, const AccountRules& rules) : database_(database), rules_(rules) {
    if (sodium_init() < 0) throw std::runtime_error("libsodium cannot start");
}

std::string Accounts::hashOf(const std::string& password) const {
    const HashCost cost = rules_.hashCheaply ? kCheapHash : kStrongHash;
    std::array<char, crypto_pwhash_STRBYTES> hash{};
    if (crypto_pwhash_str(hash.data(), password.data(), password.size(), cost.passes, cost.bytes) != 0) {
        throw std::runtime_error("there is no memory to hash a password");
    }
    return hash.data();
}

Verdict Accounts::check(const std::string& name, const std::string& password) {
    const std::optional<PlayerAccount> account = database_.findAccount(name);
    if (!account) return enrol(name, password);
    const char* const hash = account->passwordHash.c_str();
    if (crypto_pwhash_str_verify(hash, password.data(), password.size()) != 0) return wrongLogin();
    if (account->ban) return {bw::Farewell::Banned, *account->ban};
    if (!rules_.hashCheaply && crypto_pwhash_str_needs_rehash(hash, kStrongHash.passes, kStrongHash.bytes) != 0) {
        database_.setPasswordHash(name, hashOf(password));
    }
    return {.text = account->name};
}

Verdict Accounts::enrol(const std::string& name, const std::string& password) {
    if (!rules_.areOpen) {
        static_cast<void>(hashOf(password));  // So that the time does not tell which names exist.
        return wrongLogin();
    }
    if (const auto fault = faultOfName(name)) return {bw::Farewell::BadLogin, *fault};
    if (password.size() < rules_.shortestPassword) {
        return {bw::Farewell::BadLogin,
                fmt::format("a new account's password needs {} characters or more", rules_.shortestPassword)};
    }
    return database_.addAccount(name, hashOf(password)) ? Verdict{.text = name} : wrongLogin();
}

std::string Accounts::setPassword(const std::string& name, const std::string& password) {
    if (const std::optional<PlayerAccount> account = database_.findAccount(name)) {
        database_.setPasswordHash(name, hashOf(password));
        return account->name;
    }
    if (rules_.areOpen) throw InputError(fmt::format("there is no account '{}'", name));
    if (const auto fault = faultOfName(name)) throw InputError(*fault);
    database_.addAccount(name, hashOf(password));
    return name;
}

std::string Accounts::setBan(const std::string& name, const std::optional<std::string>& reason) {
    const std::optional<PlayerAccount> account = database_.findAccount(name);
    if (!account) throw InputError(fmt::format("there is no account '{}'", name));
    database_.setBan(name, reason);
    return account->name;
}

}  // namespace orrery::game
