// What a table adds up to. None of it may depend on the order of the rows.

#include "engine/table_totals.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include <orrery/engine/hash.h>

namespace orrery {
namespace {

__extension__ using SignedWide = __int128;

/// Adds in fixed point, scaled to the largest value, because a float sum depends on its order.
template <std::floating_point Real, class ForEach>
double orderlessSum(const ForEach& forEachValue, const Peers& peers) {
    double largest = 0;
    double notFinite = 0;
    forEachValue([&](Real value) {
        if (std::isfinite(value)) {
            largest = std::max<double>(largest, std::abs(value));
        } else {
            notFinite += value;
        }
    });
    largest = peers.fold(largest, std::ranges::max);
    notFinite = peers.fold(notFinite, std::plus());
    if (notFinite != 0 || largest == 0) return notFinite;
    const int shift = std::min(61 - std::ilogb(largest), 1000);
    const double scale = std::ldexp(1.0, shift);
    SignedWide sum = 0;
    forEachValue([&](Real value) { sum += static_cast<std::int64_t>(value * scale); });
    return std::ldexp(static_cast<double>(peers.fold(sum, std::plus())), -shift);
}

/// Returns `use(sum)`, with a double for floats and else an exact SignedWide.
template <class Use>
auto withSum(const ColumnTotals& of, std::uint32_t index, const Use& use) {
    const Table& table = *of.table;
    const AnyColumn& column = *of.column;
    return withValueType(column.type(), [&]<class T>(T) {
        const auto forEachValue = [&](const auto& visit) {
            const T* values = Column<T>(column).data() + index;
            const std::size_t width = column.options().width;
            const bool gapless = table.count() == table.rows();
            for (Row row = 0; row < of.rows; ++row) {
                if (gapless || table.alive(row)) visit(values[row * width]);
            }
        };
        if constexpr (std::is_floating_point_v<T>) {
            return use(orderlessSum<T>(forEachValue, table.peers()));
        } else {
            SignedWide exact = 0;
            forEachValue([&](T value) { exact += value; });
            return use(table.peers().fold(exact, std::plus()));
        }
    });
}

}  // namespace

Number ColumnTotals::sum(std::uint32_t index) const {
    return withSum(*this, index, []<class Sum>(Sum sum) -> Number {
        return static_cast<std::conditional_t<std::is_same_v<Sum, double>, double, std::int64_t>>(sum);
    });
}

double ColumnTotals::mean(std::uint64_t living) const {
    if (living == 0) return 0;
    return withSum(*this, 0, [](auto sum) { return static_cast<double>(sum); }) / static_cast<double>(living);
}

Number ColumnTotals::extreme(bool greatest) const {
    return withValueType(column->type(), [&]<class T>(T) {
        const auto better = [greatest](std::optional<T> a, std::optional<T> b) {
            return !a || (b && (greatest ? *b > *a : *b < *a)) ? b : a;
        };
        std::optional<T> best;
        for (Row row = 0; row < rows; ++row) {
            const T value = Column<T>(*column).values(row)[0];
            if (table->alive(row) && !std::isnan(static_cast<double>(value))) best = better(best, value);
        }
        // Adding 0 turns -0 into 0, so that it does not matter which was met first.
        using Widest = std::conditional_t<std::is_floating_point_v<T>, double,
                                          std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;
        return Number(static_cast<Widest>(table->peers().fold(best, better).value_or(T{})) + Widest{});
    });
}

Number Table::sum(const AnyColumn& column, std::uint32_t index) const {
    return ColumnTotals{this, &column, rows_}.sum(index);
}

double Table::mean(const AnyColumn& column) const { return ColumnTotals{this, &column, rows_}.mean(countAll()); }

Table::Moments Table::moments(const NamedValue& value) const {
    const std::uint64_t living = countAll();
    if (living == 0) return {};
    // In fixed point the sums are exact. The bounds give the scale, with 30 bits for the larger of them.
    const int shift = 29 - std::ilogb(std::max({std::abs(value.min), std::abs(value.max), 0x1p-100F}));
    const double scale = std::ldexp(1.0, shift);
    std::int64_t sum = 0;
    SignedWide squares = 0;
    for (Row row = 0; row < rows_; ++row) {
        if (gapCount_ > 0 && !alive(row)) continue;
        const auto fixed = static_cast<std::int64_t>(std::max(value.min, std::min(value.of(row), value.max)) * scale);
        sum += fixed;
        squares += fixed * fixed;
    }
    sum = peers().fold(sum, std::plus());
    const SignedWide scatter = (peers().fold(squares, std::plus()) * living) - (SignedWide{sum} * sum);
    return {.mean = static_cast<double>(sum) / scale / static_cast<double>(living),
            .deviation = std::sqrt(static_cast<double>(scatter)) / scale / static_cast<double>(living)};
}

std::uint64_t Table::digest() const {
    std::vector<std::byte> packed;
    for (const auto& column : columns_) packed.resize(packed.size() + column->rowBytes());
    std::uint64_t sum = 0;
    for (Row row = 0; row < rows_; ++row) {
        if (!alive(row)) continue;
        std::byte* end = packed.data();
        for (const auto& column : columns_) end = std::copy_n(column->bytes(row), column->rowBytes(), end);
        sum += hashBytes(0, packed);
    }
    return peers().sum(sum);
}

Energy Table::energyHeld() const {
    Energy sum = 0;
    for (const auto& column : columns_) {
        if (!column->options().account) continue;
        const Energy* accounts = Column<Energy>(*column).data();
        for (Row row = 0; row < rows_; ++row) sum += accounts[row];
        for (const Row gap : gaps()) sum -= accounts[gap];
    }
    return peers().sum(sum);
}

}  // namespace orrery
