#include <orrery/engine/timer_bucket.h>

#include <algorithm>
#include <array>
#include <bit>

#include "engine/bucket_sort.h"

namespace orrery {
namespace {

/// Up to this many alarms are left to an insertion sort.
constexpr std::size_t kFewAlarms = 12;
constexpr unsigned kMostBinBits = 13;

/// Quick when every alarm is near its place. `from` may be `to`.
void insertAlarms(const Alarm* from, std::span<Alarm> to) {
    for (std::size_t next = 0; next < to.size(); ++next) {
        const Alarm alarm = from[next];
        std::size_t place = next;
        for (; place > 0 && alarm < to[place - 1]; --place) to[place] = to[place - 1];
        to[place] = alarm;
    }
}

/// Deals the alarms into bins of equal width, in order. Returns whether any bin got more than a few.
bool dealAlarms(std::span<const Alarm> alarms, Alarm* to, auto binOf, std::size_t binCount) {
    std::array<Row, (std::size_t{1} << kMostBinBits) + 2> starts;
    const Row fullest = sortIntoBuckets(
        alarms.size(), std::span(starts).first(binCount + 2), [=](std::size_t n) { return binOf(alarms[n]); },
        [=](std::size_t n, Row place) { to[place] = alarms[n]; });
    return fullest > kFewAlarms;
}

/// Sorts by `Key` and what follows it, unless all alarms agree in it.
template <std::uint64_t Alarm::* Key>
bool sortAlarmsBy(std::span<Alarm> alarms, Alarm* spare) {
    std::uint64_t least = alarms[0].*Key;
    std::uint64_t most = least;
    for (const Alarm& alarm : alarms) {
        least = std::min(least, alarm.*Key);
        most = std::max(most, alarm.*Key);
    }
    if (least == most) return false;

    const int binBits = std::min<int>(std::bit_width(alarms.size()) + 1, kMostBinBits);
    const int shift = std::max(static_cast<int>(std::bit_width(most - least)) - binBits, 0);
    const auto binOf = [=](const Alarm& alarm) { return (alarm.*Key - least) >> shift; };
    if (dealAlarms(alarms, spare, binOf, ((most - least) >> shift) + 1)) {
        for (std::size_t first = 0, last = 0; first < alarms.size(); first = last) {
            while (last < alarms.size() && binOf(spare[last]) == binOf(spare[first])) ++last;
            if (last - first > kFewAlarms) sortAlarms({spare + first, spare + last}, &alarms[first]);
        }
    }
    insertAlarms(spare, alarms);
    return true;
}

}  // namespace

void sortAlarms(std::span<Alarm> alarms, Alarm* spare) {
    if (alarms.size() <= kFewAlarms) {
        insertAlarms(alarms.data(), alarms);
    } else if (!std::ranges::is_sorted(alarms) && !sortAlarmsBy<&Alarm::deadline>(alarms, spare)) {
        sortAlarmsBy<&Alarm::id>(alarms, spare);
    }
}

}  // namespace orrery
