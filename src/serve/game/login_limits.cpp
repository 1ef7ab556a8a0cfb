#include "serve/game/login_limits.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>

#include "net/url.h"

namespace orrery::game {
namespace {

/// One subscriber has a whole /64 of IPv6.
std::string networkOf(const std::string& address) {
    std::array<char, sizeof(in6_addr)> bytes{};
    const bool isSix = address.find('.') == std::string::npos && inet_pton(AF_INET6, address.c_str(), &bytes) == 1;
    return isSix ? std::string(bytes.data(), bytes.size() / 2) : address;
}

}  // namespace

bool LoginLimits::Allowances::take(const std::string& key, Clock::time_point now) {
    constexpr std::size_t kLeastToSweep = 1024;
    if (byKey.size() >= sizeToSweep) {
        for (auto each = byKey.begin(); each != byKey.end();) {
            each = each->second.left(now) >= aMinute ? byKey.erase(each) : std::next(each);
        }
        sizeToSweep = std::max(kLeastToSweep, 2 * byKey.size());
    }
    return byKey.try_emplace(key, aMinute / 60, aMinute).first->second.take(1, now);
}

std::string LoginLimits::guessKey(const std::string& account, const std::string& network) const {
    const auto home = homes_.find(account);
    // No name has a line end in it.
    return home != homes_.end() && home->second == network ? account + '\n' : account;
}

bool LoginLimits::allow(std::string_view name, const std::string& address, Clock::time_point now) {
    const std::string network = networkOf(address);
    return logins_.take(network, now) && guesses_.take(guessKey(inLowerCase(name), network), now);
}

void LoginLimits::noteSuccess(std::string_view name, const std::string& address) {
    const std::string account = inLowerCase(name);
    const std::string network = networkOf(address);
    if (const auto taken = guesses_.byKey.find(guessKey(account, network)); taken != guesses_.byKey.end()) {
        taken->second.charge(-1);
    }
    homes_[account] = network;
}

}  // namespace orrery::game
