#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include <orrery/client/client.h>
#include <orrery/engine/random.h>

namespace orrery::client {

/// Walks on at a steady speed, and turns a little at random in every tick.
class Wanderer : public Client {
public:
    Wanderer(std::string_view name, std::string_view password, double metresPerSecond = 2);

protected:
    void onTick() override;

private:
    Random random_;
    double speed_;
    double yaw_;
};

struct BotOptions {
    static constexpr std::size_t kMaxCount = 1'000'000;

    std::string url;
    std::size_t count = 1;
    double seconds = 10;         ///< Of play, from when the last has logged in.
    std::string prefix = "bot";  ///< Their accounts are bot1, bot2 and so on.
    std::string password = "a bot's password";
    std::filesystem::path trusted{};     ///< See Network.
    std::function<bool()> shouldStop{};  ///< Is asked several times a second.
    /// When their thread has been behind with its work for so long, no more bots log in.
    double overloadSeconds = 5;
};

struct BotReport {
    std::size_t loggedIn = 0;
    std::size_t stayed = 0;  ///< To the end.
    double loginSeconds = 0;
    /// Their own thread could not keep up, so the times below are not the server's.
    bool wasOverloaded = false;
    /// How many sessions ended early for each reason, such as "banned: for spam".
    std::map<std::string, std::size_t> endings;

    // The rest is of the time of play, summed over the bots.
    double seconds = 0;
    std::uint64_t ticks = 0;
    std::uint64_t ticksMissed = 0;  ///< Which the server ran, and did not send.
    std::uint64_t bytes = 0;
    double meanInView = 0;
    /// Seconds from one tick's arrival to the next, to the millisecond.
    double medianGap = 0;
    double gap99 = 0;
    double longestGap = 0;

    /// A few lines for a person.
    [[nodiscard]] std::string text() const;
};

using BotFactory = std::function<std::shared_ptr<Client>(const std::string& name, const std::string& password)>;

/// Logs the bots in, as fast as the server allows and for as long as they keep up, and lets them play, all on this
/// thread. Without a factory they are Wanderers. Throws std::invalid_argument for bad options, and what a bot's hook
/// throws.
[[nodiscard]] BotReport runBots(const BotOptions& options, const BotFactory& makeBot = {});

}  // namespace orrery::client
