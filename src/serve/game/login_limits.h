#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "net/rate_limit.h"
#include "serve/game/settings.h"

namespace orrery::game {

/// How often an address may try to log in, and how often an account's password may be guessed.
class LoginLimits {
public:
    using Clock = RateLimit::Clock;

    explicit LoginLimits(const AccountRules& rules) : logins_{rules.loginsAMinute}, guesses_{rules.guessesAMinute} {}

    /// Counts an attempt as a wrong guess, unless it returns false.
    [[nodiscard]] bool allow(std::string_view name, const std::string& address, Clock::time_point now = Clock::now());
    /// It was no guess. From now on that address has its own allowance, so that strangers cannot lock its owner out.
    void noteSuccess(std::string_view name, const std::string& address);

private:
    /// A minute's worth for each key. Those that have filled up again are forgotten.
    struct Allowances {
        double aMinute;
        std::unordered_map<std::string, RateLimit> byKey{};
        std::size_t sizeToSweep = 0;

        [[nodiscard]] bool take(const std::string& key, Clock::time_point now);
    };

    [[nodiscard]] std::string guessKey(const std::string& account, const std::string& network) const;

    Allowances logins_;
    Allowances guesses_;
    std::unordered_map<std::string, std::string> homes_;  ///< By account, where it last logged in from.
};

}  // namespace orrery::game
