// A world's event sources, lines and director. Those that the world has already are kept, so that pointers to them
// hold.

#include <fmt/core.h>

#include <algorithm>

#include <april/logic/director.h>

#include "april/archive/archivist.h"
#include "april/life/life.h"

namespace april {
namespace {

/// A group for an object, with its state and class.
Archive& saveNumbered(const Component& object, Archive& list, std::size_t number, SaveFor purpose) {
    Archive& group = list.addGroup(std::to_string(number));
    if (purpose == SaveFor::Snapshot) group.put("class", classNameOf(object));
    saveObject(object, group, "state", purpose);
    return group;
}

void requireRegistered(const Component& object, std::string_view what, SaveFor purpose) {
    if (purpose == SaveFor::Snapshot && !isRegistered(classNameOf(object))) refuseClass(what, classNameOf(object));
}

bool isOfSavedClass(const Component* object, const Archive& saved) {
    return object != nullptr && classNameOf(*object) == saved.get<std::string>("class");
}

}  // namespace

void Archivist::saveEvents(Archive& archive, SaveFor purpose) const {
    const Events& events = life_->events;
    if (events.sources_.empty() && events.lines_.empty()) return;
    Archive& sources = archive.addGroup("sources");
    for (std::size_t place = 0; place < events.sources_.size(); ++place) {
        const EventSource& source = *events.sources_[place];
        saveNumbered(source, sources, place, purpose).put("id", source.id_);
        if (setUp_ && place >= setUp_->sources && life_->world.eventFactory(source.id_) == nullptr) {
            requireRegistered(source, "an event source", purpose);
        }
    }
    Archive& lines = archive.addGroup("lines");
    std::size_t lineCount = 0;
    for (const auto& [id, line] : events.lines_) {
        Archive& group = saveNumbered(*line, lines, lineCount++, purpose);
        group.put("id", id);
        group.put("max_entries", line->maxEntries());
        std::size_t count = 0;
        for (const EventData* event = line->lastEventData(); event != nullptr; event = event->prev()) {
            requireRegistered(*event, fmt::format("an event on line {}", id), purpose);
            saveNumbered(*event, group, count++, purpose).put("discard_time", event->discardTime());
        }
    }
}

void Archivist::makeEvents(const Archive& archive) {
    Events& events = life_->events;
    std::map<ID, const Archive*> lines;
    for (const Archive* saved : numberedGroups(groupOrNothing(archive, "lines"))) {
        if (!lines.emplace(saved->get<ID>("id"), saved).second) saved->refuse("is there twice");
    }
    // Sources first, since one often makes its own line.
    makeSources(groupOrNothing(archive, "sources"));
    std::erase_if(events.lines_, [&](const auto& entry) {
        if (lines.contains(entry.first) && isOfSavedClass(entry.second, *lines[entry.first])) return false;
        life_->callbacks.drop(adopt(entry.second));
        return true;
    });
    for (const auto& [id, saved] : lines) {
        if (events.line(id) != nullptr) continue;
        const auto className = saved->get<std::string>("class");
        const std::string what = fmt::format("event line {}", id);
        if (makeRegistered<EventLine>(className, {.world = &life_->world, .id = id}, what) != events.line(id)) {
            refuseClass(what, className);
        }
    }
}

void Archivist::makeSources(const Archive& archive) {
    Events& events = life_->events;
    const auto dropFrom = [&](std::size_t place) {
        for (; events.sources_.size() > place; events.sources_.pop_back()) {
            life_->callbacks.drop(adopt(events.sources_.back()));
        }
    };
    const std::vector<const Archive*> sources = numberedGroups(archive);
    for (std::size_t place = 0; place < sources.size(); ++place) {
        const Archive& saved = *sources[place];
        const auto id = saved.get<ID>("id");
        const auto className = saved.get<std::string>("class");
        const auto isThere = [&] {
            if (!isOfSavedClass(events.sourceAt(place), saved)) dropFrom(place);
            return events.sourceAt(place) != nullptr;
        };
        if (!isThere()) static_cast<void>(events.create(id));
        if (!isThere()) static_cast<void>(makeRegistered(className, {.world = &life_->world, .id = id}));
        if (!isThere()) refuseClass("an event source", className);
        events.sourceAt(place)->id_ = id;
    }
    dropFrom(sources.size());
}

void Archivist::fillEvents(const Archive& archive) {
    const std::vector<const Archive*> sources = numberedGroups(groupOrNothing(archive, "sources"));
    for (std::size_t place = 0; place < sources.size(); ++place) {
        loadObject(*life_->events.sourceAt(place), *sources[place], "state");
    }
    for (const Archive* saved : numberedGroups(groupOrNothing(archive, "lines"))) {
        EventLine& line = *life_->events.line(saved->get<ID>("id"));
        while (line.oldest_ != nullptr) life_->callbacks.drop(line.unlink(line.oldest_));
        const std::vector<const Archive*> events = numberedGroups(*saved);
        const auto most = saved->get<int>("max_entries");
        if (most < 1 || std::cmp_less(most, events.size())) saved->refuse("has more events than it can hold");
        line.maxEntries_ = most;
        for (const Archive* savedEvent : events) {
            const auto event = makeRegistered<EventData>(savedEvent->get<std::string>("class"),
                                                         {.world = &life_->world, .id = line.id_}, "an event");
            savedEvent->get("discard_time", event->discardTime_);
            line.link(event);
            loadObject(*event, *savedEvent, "state");
        }
        loadObject(line, *saved, "state");
    }
}

void Archivist::saveDirector(Archive& archive, SaveFor purpose) const {
    const Director* director = life_->world.director();
    if (director == nullptr) return;
    saveObject(*director, archive, "state", purpose);
    if (purpose == SaveFor::Snapshot && (!archive.empty() || typeid(*director) != typeid(Director))) {
        archive.put("class", classNameOf(*director));
    }
}

void Archivist::makeDirector(const Archive& archive) {
    World& world = life_->world;
    const std::string className = archive.empty() ? "april::Director" : archive.get<std::string>("class");
    if (world.director() == nullptr ? archive.empty() : classNameOf(*world.director()) == className) return;
    if (world.isRunning()) {
        throw orrery::ArchiveError(fmt::format("the director cannot change from a {} to a {} while the world runs",
                                               className, classNameOf(*world.director())));
    }
    if (!world.setDirector(makeRegistered<Director>(className, {.world = &world}, "the director"))) {
        refuseClass("the director", className);
    }
}

}  // namespace april
