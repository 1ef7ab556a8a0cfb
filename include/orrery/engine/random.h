#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <string_view>
#include <type_traits>
#include <utility>

#include <orrery/engine/hash.h>
#include <orrery/engine/types.h>

namespace orrery {

__extension__ using Wide = unsigned __int128;

/// Takes a number below `count` out of random `bits`, and leaves the rest for more. All are fair while the product of
/// their counts is far below 2^64.
constexpr std::uint64_t takeBelow(std::uint64_t& bits, std::uint64_t count) {
    const Wide product = Wide{bits} * count;
    bits *= count;
    return static_cast<std::uint64_t>(product >> 64);
}

/// A stream of random numbers (SplitMix64) that is the same on every machine and standard library.
class Random {
public:
    constexpr explicit Random(std::uint64_t state) : state_(state) {}

    constexpr std::uint64_t bits() { return mix(state_ += kGoldenGamma); }

    /// From 0 to `count` - 1, with a bias under count / 2^64; 0 if `count` is 0.
    constexpr std::uint64_t below(std::uint64_t count) {
        return static_cast<std::uint64_t>((Wide{bits()} * count) >> 64);
    }

    /// A whole number from `low` to `high`, both included. Throws std::invalid_argument if there is none.
    constexpr int between(int low, int high) {
        if (high < low) [[unlikely]]
            refuseRange(low, high);
        return static_cast<int>(
            low + static_cast<std::int64_t>(below(static_cast<std::uint64_t>(std::int64_t{high} - low) + 1)));
    }

    /// Use uniform().
    int between(std::floating_point auto low, std::floating_point auto high) = delete;

    /// From 0 up to, but never, 1.
    constexpr double unit() { return static_cast<double>(static_cast<std::int64_t>(bits() >> 11)) * 0x1p-53; }
    constexpr double uniform(double low, double high) { return low + ((high - low) * unit()); }
    constexpr bool chance(double probability) { return unit() < probability; }

    /// Gaussian, with mean 0 and deviation 1.
    double normal();

    /// The wait for an event that happens at this rate.
    double exponential(double rate);

    template <std::ranges::random_access_range Range>
    constexpr void shuffle(Range&& items) {
        const auto first = std::ranges::begin(std::forward<Range>(items));
        for (auto left = std::ranges::ssize(items); left > 1; --left) {
            const auto pick = static_cast<std::ptrdiff_t>(below(static_cast<std::uint64_t>(left)));
            std::ranges::iter_swap(first + (left - 1), first + pick);
        }
    }

    /// One of the items with equal chance; if there are none, a default one, such as the Agent that is nobody.
    template <class List>
    constexpr auto pick(const List& items) {
        using Item = std::remove_cvref_t<decltype(items[0])>;
        return std::size(items) == 0 ? Item{} : Item(items[below(std::size(items))]);
    }

    /// `Random(state())` continues this stream.
    [[nodiscard]] constexpr std::uint64_t state() const { return state_; }

private:
    [[noreturn, gnu::cold]] static void refuseRange(int low, int high);

    std::uint64_t state_;
};

/// Draws how many trials fail before one succeeds, so that rare events cost a draw each rather than a draw a trial.
class Gaps {
public:
    explicit Gaps(double probability);

    /// At most 2^62, which stands for "never".
    [[nodiscard]] std::uint64_t next(Random& random) const;

private:
    double scale_;  ///< Of an exponential whose floor is the gap; negative for never.
};

/// What a draw is for. Draws with different purposes are independent.
class Purpose {
public:
    constexpr explicit Purpose(std::string_view name) : hash_(hashName(name)) {}
    [[nodiscard]] constexpr std::uint64_t hash() const { return hash_; }

private:
    std::uint64_t hash_;
};

/// The random numbers of one (seed, tick, purpose). They depend on who asks, never on the thread or order of asking.
class Draws {
public:
    constexpr Draws(std::uint64_t seed, Tick tick, Purpose purpose)
        : key_(combine(combine(combine(0, seed), tick), purpose.hash())) {}

    [[nodiscard]] constexpr Random of(Id id) const { return Random(rank(id)); }

    /// A place in a fair queue. No two ids tie.
    [[nodiscard]] constexpr std::uint64_t rank(Id id) const { return combine(key_, id); }

    /// The same for (a, b) as for (b, a).
    [[nodiscard]] constexpr std::uint64_t rank(Id a, Id b) const {
        return a < b ? combine(rank(a), b) : combine(rank(b), a);
    }

private:
    std::uint64_t key_;
};

}  // namespace orrery
