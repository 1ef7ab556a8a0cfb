#include "april/life/events.h"

#include <april/logic/eventfactory.h>
#include <april/logic/eventline.h>

#include "april/life/life.h"

namespace april {

Ref<EventSource> Events::create(ID id) {
    const Ref<EventFactory> factory(life_->world.eventFactory(id));
    if (!factory || life_->closing) return nullptr;
    Ref<EventSource> source = adopt(factory->create(id));
    if (!source) return nullptr;
    source->id_ = id;
    Life::tellInserted(*source);
    return source;
}

void Events::add(EventSource& source) {
    if (life_->closing) return;
    source.place_ = sources_.size();
    sources_.push_back(&source);
    source.incRef();
}

void Events::add(EventLine& line, ID id) {
    if (!life_->closing && id != InvalidId && lines_.try_emplace(id, &line).second) line.incRef();
}

void Events::forget(const EventSource& source) {
    if (sourceAt(source.place_) != &source) return;
    sources_.erase(sources_.begin() + static_cast<std::ptrdiff_t>(source.place_));
    for (std::size_t place = source.place_; place < sources_.size(); ++place) sources_[place]->place_ = place;
}

void Events::forget(const EventLine& gone, ID id) {
    if (line(id) == &gone) lines_.erase(id);
}

void Events::clear() {
    for (EventSource* source : std::exchange(sources_, {})) life_->callbacks.drop(adopt(source));
    for (const auto& [id, line] : std::exchange(lines_, {})) life_->callbacks.drop(adopt(line));
}

EventSource* Events::neighbour(const EventSource& source, int step) const {
    return sourceAt(source.place_) == &source ? sourceAt(source.place_ + step) : nullptr;
}

EventLine* Events::line(ID id) const {
    const auto found = lines_.find(id);
    return found == lines_.end() ? nullptr : found->second;
}

void Events::stepSources() {
    for (std::size_t place = 0; place < std::min(acting_, sources_.size()); ++place) {
        life_->callbacks.guard([&] { sources_[place]->doSteps(1); });
    }
}

void Events::expire() {
    for (const auto& [id, line] : lines_) line->discardOldEntries();
}

}  // namespace april
