#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <orrery/engine/property.h>
#include <orrery/engine/vec2.h>
#include <orrery/space/strip_index.h>

namespace orrery {

/// An agent that a search of the plane found, and the shortest way to it.
struct Nearby : Agent {
    Vec2 offset;
};

/// The same to be read only, as in a simultaneous update.
struct ConstNearby : ConstAgent {
    ConstNearby(const Nearby& nearby) : ConstAgent(nearby), offset(nearby.offset) {}

    Vec2 offset;
};

/// Those who were near a place when it was asked about. Walk them, `for (Nearby other : neighbours)`, or sum over them.
/// Each sum takes a radius of its own, to count only the closer ones.
class Neighbours {
public:
    [[nodiscard]] std::size_t size() const { return hits_.all.count; }
    [[nodiscard]] bool empty() const { return size() == 0; }
    Nearby operator[](std::size_t i) const {
        return {Agents::sibling(first_, static_cast<Row>(Hits::rowIn(hits_.rowBits()[i]))),
                {hits_.dx()[i], hits_.dy()[i]}};
    }

    [[nodiscard]] std::size_t count(double radius) const { return sumWithin(radius).count; }

    /// Of the shortest ways to them.
    [[nodiscard]] Vec2 sumOffsets() const { return hits_.all.offset; }
    [[nodiscard]] Vec2 sumOffsets(double radius) const { return sumWithin(radius).offset; }

    /// Of a property that they have: a number, or a Vec2.
    template <class T>
    [[nodiscard]] SumOf<T> sum(const Property<T>& property) const {
        return sumOver(property, [](std::size_t) { return true; });
    }
    template <class T>
    [[nodiscard]] SumOf<T> sum(const Property<T>& property, double radius) const {
        return sumOver(property, [&, limit = radius * std::abs(radius)](std::size_t i) {
            return i < size() && Vec2{hits_.dx()[i], hits_.dy()[i]}.lengthSquared() <= limit;
        });
    }

    struct Iterator {
        using value_type = Nearby;
        using difference_type = std::ptrdiff_t;

        Nearby operator*() const { return (*neighbours)[index]; }
        Iterator& operator++() {
            ++index;
            return *this;
        }
        Iterator operator++(int) { return {neighbours, index++}; }
        bool operator==(const Iterator&) const = default;

        const Neighbours* neighbours = nullptr;
        std::size_t index = 0;
    };
    [[nodiscard]] Iterator begin() const { return {this, 0}; }
    [[nodiscard]] Iterator end() const { return {this, size()}; }

private:
    friend class PlaneAgents;

    Neighbours(const Agents& kind, const StripIndex& index, Vec2 centre, double radius, Row except)
        : first_(kind.at(0)) {
        index.find(centre, radius, except, hits_);
        // The search's own sum depends on who else is in the index, which differs from rank to rank.
        if (kind.model().isSimultaneous()) hits_.sumWithin(hits_, radius, hits_.all);
    }

    [[nodiscard]] Hits::Sums sumWithin(double radius) const {
        if (radius * radius < hits_.leastSquare) return {};
        Hits::Sums sums;
        hits_.sumWithin(hits_, radius, sums);
        return sums;
    }

    /// All ones to keep a term, or all zeros to drop it.
    using Keep [[gnu::vector_size(16)]] = std::int64_t;
    static constexpr Keep kAll{-1, -1};

    template <class T>
    static auto term(const T& value, Keep keep) {
        if constexpr (std::is_same_v<T, Vec2>) {
            return std::bit_cast<DoublePair>(std::bit_cast<Keep>(value) & keep);
        } else {
            return std::bit_cast<SumOf<T>>(std::bit_cast<std::int64_t>(static_cast<SumOf<T>>(value)) & keep[0]);
        }
    }

    /// In whole blocks, because a loop of a few turns would end on a mispredicted branch.
    template <class T, class Counts>
    SumOf<T> sumOver(const Property<T>& property, const Counts& counts) const {
        static constexpr Keep kFirstBlock[2 * Hits::kBlock]{kAll, kAll, kAll, kAll, kAll, kAll, kAll, kAll};
        const T* values = &property[ConstAgent(first_)];
        const auto block = [&](std::size_t first, const Keep* present) {
            const double* rows = hits_.rowBits() + first;
            const auto at = [&](std::size_t i) {
                return term(values[Hits::rowIn(rows[i])], present[i] & -static_cast<std::int64_t>(counts(first + i)));
            };
            return ((at(0) + at(1)) + (at(2) + at(3))) + ((at(4) + at(5)) + (at(6) + at(7)));
        };
        decltype(term(T{}, kAll)) sum{};
        std::size_t first = 0;
        for (; first + Hits::kBlock < size(); first += Hits::kBlock) sum += block(first, kFirstBlock);
        return std::bit_cast<SumOf<T>>(sum + block(first, kFirstBlock + (first + Hits::kBlock - size())));
    }

    Agent first_;  ///< Row 0, which shows the kind and tick.
    Hits hits_;
};

}  // namespace orrery
