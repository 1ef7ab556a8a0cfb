#include <orrery/engine/timers.h>

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>

#include <orrery/engine/archive.h>

namespace orrery {
namespace {

/// One handler's timers, in order of id.
struct TimerColumns {
    std::vector<TimerId> ids;
    std::vector<Tick> deadlines;
    std::vector<Tick> periods;
    std::vector<Id> owners;
    std::vector<std::int32_t> arguments;

    void forEachColumn(const auto& visit) {
        visit("id", ids);
        visit("deadline", deadlines);
        visit("period", periods);
        visit("owner", owners);
        visit("argument", arguments);
    }
};

/// Calls `visit(columns)` with a few of the timers at a time, since a rank keeps only some.
void readInPieces(const Archive& group, const auto& visit) {
    constexpr std::size_t kTimersAtOnce = std::size_t{1} << 18;
    const std::size_t count = group.count("id", ValueType::U64);
    TimerColumns columns;
    for (std::size_t first = 0; first < count; first += kTimersAtOnce) {
        columns.forEachColumn([&]<class T>(const char* column, std::vector<T>& values) {
            if (group.count(column, valueTypeOf<T>()) != count) group.refuse("its columns differ in length");
            values.resize(std::min(kTimersAtOnce, count - first));
            group.fillShare(column, valueTypeOf<T>(), first * sizeof(T), std::as_writable_bytes(std::span(values)));
        });
        visit(columns);
    }
}

struct PlainTimer {
    Alarm alarm;
    Tick period;
    Id owner;
    std::int32_t argument;
    const TimerHandler* handler;
};

void sortById(std::vector<PlainTimer>& timers) {
    std::ranges::sort(timers, {}, [](const PlainTimer& timer) { return timer.alarm.id; });
}

const TimerHandler& onlyHandler(std::span<TimerHandler* const> handlers, const std::string& name,
                                const Archive& archive) {
    const auto isNamed = [&](const TimerHandler* handler) { return handler != nullptr && handler->name() == name; };
    if (const auto count = std::ranges::count_if(handlers, isNamed); count != 1) {
        archive.refuse(fmt::format("'{}' has timers, but the model has {} handlers of that name", name, count));
    }
    return **std::ranges::find_if(handlers, isNamed);
}

}  // namespace

void Timers::save(Archive& archive) const {
    if (isFiring()) archive.refuse("cannot be saved while they fire");
    std::vector<PlainTimer> timers;
    forEach([&](const Alarm& alarm, const Timer& timer, const TimerHandler& handler) {
        if (!timer.hasOwner() || timer.owner.object != nullptr) {
            archive.refuse(fmt::format("timer {} of '{}', due at {}, calls {}, which cannot be saved", alarm.id,
                                       handler.name(), alarm.deadline, timer.hasOwner() ? "an object" : "a closure"));
        }
        if (isOwn(alarm.id)) timers.push_back({alarm, timer.period, timer.owner.id, timer.argument, &handler});
    });
    sortById(timers);
    std::map<std::string_view, TimerColumns> byHandler;
    for (const PlainTimer& timer : timers) {
        TimerColumns& columns = byHandler[timer.handler->name()];
        columns.ids.push_back(timer.alarm.id);
        columns.deadlines.push_back(timer.alarm.deadline);
        columns.periods.push_back(timer.period);
        columns.owners.push_back(timer.owner);
        columns.arguments.push_back(timer.argument);
    }
    for (const TimerHandler* handler : handlers_) {
        if (handler != nullptr && peers_.any(byHandler.contains(handler->name())))
            byHandler.try_emplace(handler->name());
    }
    archive.put("last_id", lastId_);
    for (auto& [name, columns] : byHandler) {
        Archive& group = archive.addGroup(onlyHandler(handlers_, std::string(name), archive).name());
        columns.forEachColumn(
            [&](const char* column, auto& values) { group.putShare(column, std::move(values), peers_); });
    }
}

void Timers::load(const Archive& archive) {
    if (isFiring()) archive.refuse("cannot be loaded while they fire");
    const auto lastId = archive.get<TimerId>("last_id");
    std::vector<PlainTimer> timers;
    for (const std::string& name : archive.groupNames()) {
        const TimerHandler& handler = onlyHandler(handlers_, name, archive);
        if (&handler == &model_) archive.refuse(fmt::format("'{}' has only closures", name));
        readInPieces(archive.group(name), [&](const TimerColumns& columns) {
            for (std::size_t i = 0; i < columns.ids.size(); ++i) {
                if (handler.isDealt() && !isOwn(columns.ids[i])) continue;
                const Alarm alarm{columns.deadlines[i], columns.ids[i]};
                timers.push_back({alarm, columns.periods[i], columns.owners[i], columns.arguments[i], &handler});
            }
        });
    }
    sortById(timers);

    clear();
    // The clock may have gone back, and ids will be used again.
    std::destroy_at(&wheel_);
    std::construct_at(&wheel_, pending_);
    pending_ = {};
    tags_ = {};
    lastId_ = kNoTimer;
    for (const PlainTimer& timer : timers) {
        if (timer.alarm.id <= lastId_ || timer.alarm.id > lastId) archive.refuse("a timer has a wrong id");
        lastId_ = timer.alarm.id - 1;
        schedule(*timer.handler, timer.alarm.deadline, timer.period, TimerOwner{timer.owner, nullptr}, timer.argument);
    }
    lastId_ = lastId;
}

}  // namespace orrery
