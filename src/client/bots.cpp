#include <orrery/client/bots.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <deque>
#include <numbers>
#include <numeric>
#include <stdexcept>
#include <thread>
#include <vector>

#include <fmt/core.h>
#include <orrery/client/network.h>

namespace orrery::client {
namespace {

double steadySeconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// One run of runBots().
class Swarm {
public:
    Swarm(const BotOptions& options, const BotFactory& makeBot)
        : options_(options), makeBot_(makeBot), bots_(options.count), network_(options.trusted) {}

    BotReport run() {
        const double began = steadySeconds();
        logIn();
        report_.loginSeconds = steadySeconds() - began;
        play();
        for (const Bot& bot : bots_) {
            if (!bot.client) continue;
            report_.loggedIn += bot.client->player() != nullptr ? 1 : 0;
            if (bot.client->farewell()) {
                ++report_.endings[bot.client->ending()];
            } else if (bot.client->player() != nullptr) {
                ++report_.stayed;
            }
            bot.client->leave();
        }
        network_.run(2);
        return report_;
    }

private:
    static constexpr std::size_t kLoginsAtOnce = 64;
    static constexpr double kPauseSeconds = 1;      ///< After the server has had too many logins.
    static constexpr double kPatienceSeconds = 60;  ///< With a server that goes on saying so.
    static constexpr std::size_t kLongestGapMs = 60'000;

    struct Bot {
        std::shared_ptr<Client> client;
        std::uint64_t tick = 0;
        double heardAt = 0;
    };

    [[nodiscard]] bool isStopped() const { return options_.shouldStop && options_.shouldStop(); }

    void launch(std::size_t number) {
        const std::string name = options_.prefix + std::to_string(number + 1);
        Bot& bot = bots_[number];
        bot.client = makeBot_ ? makeBot_(name, options_.password) : std::make_shared<Wanderer>(name, options_.password);
        network_.connect(options_.url, bot.client, [this, &bot](std::size_t bytes) { hear(bot, bytes); });
    }

    void logIn() {
        std::deque<std::size_t> waiting(bots_.size());
        std::iota(waiting.begin(), waiting.end(), 0);
        std::vector<std::size_t> trying;
        double pausedUntil = 0;
        double progressAt = steadySeconds();
        while ((!waiting.empty() || !trying.empty()) && !isStopped() && !report_.wasOverloaded &&
               steadySeconds() < progressAt + kPatienceSeconds) {
            for (; !waiting.empty() && trying.size() < kLoginsAtOnce && steadySeconds() >= pausedUntil;
                 waiting.pop_front()) {
                launch(trying.emplace_back(waiting.front()));
            }
            idle(0.01);
            std::erase_if(trying, [&](std::size_t number) {
                const Client& client = *bots_[number].client;
                if (client.farewell() == Farewell::TooManyLogins) {
                    waiting.push_front(number);
                    pausedUntil = steadySeconds() + kPauseSeconds;
                    return true;
                }
                const bool isSettled = client.player() != nullptr || client.farewell();
                if (isSettled) progressAt = steadySeconds();
                return isSettled;
            });
        }
    }

    void idle(double seconds) {
        if (network_.open() == 0) std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
        work(seconds);
    }

    void work(double seconds) {
        if (network_.run(seconds)) caughtUpAt_ = steadySeconds();
        if (steadySeconds() - caughtUpAt_ > options_.overloadSeconds) report_.wasOverloaded = true;
    }

    void play() {
        const double began = steadySeconds();
        isPlaying_ = true;
        while (report_.seconds < options_.seconds && network_.open() > 0 && !isStopped()) {
            work(std::min(options_.seconds - report_.seconds, 0.1));
            report_.seconds = steadySeconds() - began;
        }
        isPlaying_ = false;
        if (report_.ticks == 0) return;
        report_.meanInView = inView_ / static_cast<double>(report_.ticks);
        std::partial_sum(gaps_.begin(), gaps_.end(), gaps_.begin());
        const auto quantile = [&](double share) {
            const auto rank = static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(report_.ticks)));
            return static_cast<double>(std::ranges::lower_bound(gaps_, rank) - gaps_.begin()) / 1000;
        };
        report_.medianGap = quantile(0.5);
        report_.gap99 = quantile(0.99);
        report_.longestGap = quantile(1);
    }

    void hear(Bot& bot, std::size_t bytes) {
        report_.bytes += isPlaying_ ? bytes : 0;
        const std::uint64_t tick = bot.client->tick();
        if (tick <= bot.tick) return;
        const double now = steadySeconds();
        if (isPlaying_ && bot.tick != 0) {
            ++report_.ticks;
            report_.ticksMissed += tick - bot.tick - 1;
            inView_ += static_cast<double>(bot.client->entities().size());
            ++gaps_[std::min<std::size_t>(std::lround((now - bot.heardAt) * 1000), kLongestGapMs)];
        }
        bot.tick = tick;
        bot.heardAt = now;
    }

    const BotOptions& options_;
    const BotFactory& makeBot_;
    std::vector<Bot> bots_;
    Network network_;
    BotReport report_;
    bool isPlaying_ = false;
    double caughtUpAt_ = steadySeconds();
    double inView_ = 0;
    std::vector<std::uint64_t> gaps_ = std::vector<std::uint64_t>(kLongestGapMs + 1);  ///< How many of each length.
};

}  // namespace

Wanderer::Wanderer(std::string_view name, std::string_view password, double metresPerSecond)
    : Client(name, password),
      random_(hashName(name)),
      speed_(metresPerSecond),
      yaw_(random_.uniform(-std::numbers::pi, std::numbers::pi)) {}

void Wanderer::onTick() {
    if (spaceId() == 0) return;
    yaw_ = std::remainder(yaw_ + random_.uniform(-0.2, 0.2), 2 * std::numbers::pi);
    const auto yaw = static_cast<float>(yaw_);
    const Vector3 step = Vector3{std::sin(yaw), 0, std::cos(yaw)} * static_cast<float>(speed_ / ticksPerSecond());
    move(wrapped(player()->position() + step), {0, 0, yaw});
}

std::string BotReport::text() const {
    std::string lines = fmt::format("{} logged in within {:.1f} s, and {} stayed for {:.1f} s.\n", loggedIn,
                                    loginSeconds, stayed, seconds);
    if (ticks > 0) {
        const double botSeconds = seconds * static_cast<double>(loggedIn);
        lines +=
            fmt::format("Each got {:.1f} ticks and {:.0f} bytes a second, with {:.1f} entities in view.\n",
                        static_cast<double>(ticks) / botSeconds, static_cast<double>(bytes) / botSeconds, meanInView);
        lines +=
            fmt::format("Between ticks: median {:.0f} ms, 99th percentile {:.0f} ms, longest {:.0f} ms; {} missed.\n",
                        medianGap * 1000, gap99 * 1000, longestGap * 1000, ticksMissed);
    }
    if (wasOverloaded) {
        lines +=
            "The bots' one thread could not keep up, so these times are not the server's. Share them among processes "
            "with other prefixes, or give each fewer entities to see.\n";
    }
    for (auto [reason, count] : std::vector<std::pair<std::string, std::size_t>>(endings.begin(), endings.end())) {
        // The text is the server's, and must not steer a terminal.
        std::ranges::replace_if(reason, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, ' ');
        lines += fmt::format("{} ended early, {}\n", count, reason);
    }
    return lines;
}

BotReport runBots(const BotOptions& options, const BotFactory& makeBot) {
    if (options.count < 1 || options.count > BotOptions::kMaxCount) {
        throw std::invalid_argument(fmt::format("the count of bots must be from 1 to {}", BotOptions::kMaxCount));
    }
    if (!(options.seconds >= 0)) throw std::invalid_argument("the seconds of play must be 0 or more");
    return Swarm(options, makeBot).run();
}

}  // namespace orrery::client
