#include "apollo/bw/replication/composer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <ranges>

#include "engine/prefetch.h"

namespace apollo::bw::replication {
namespace {

using protocol::Width;

constexpr unsigned kNoChanges = kAnyLevel + 1;
constexpr std::uint32_t kOneBytePlaces = 0x80;
constexpr std::size_t kMostBytesOfAHead = 32;  ///< Of a move, or of an enter up to its properties.

/// Calls `visit(first, last)` for each stretch of a view between those who leave it.
template <class Visit>
void forEachRun(const Composer::Order& order, const Visit& visit) {
    std::uint32_t first = 0;
    for (const std::uint32_t leaver : order.review.leavers) visit(std::exchange(first, leaver + 1), leaver);
    visit(first, static_cast<std::uint32_t>(order.view.slots.size()));
}

void prefetchComingsAndGoings(const Composer::Order& order) {
    const View& view = order.view;
    for (const orrery::Interest::Newcomer& newcomer : order.review.newcomers) {
        orrery::prefetch(&(*view.scene)[newcomer.slot], 1);
        orrery::prefetch(&view.scene->entrance(newcomer.slot));
    }
    for (const std::uint32_t place : order.review.leavers) {
        orrery::prefetch(&(*view.scene)[view.slots[place]]);
        orrery::prefetch(&view.bands[place]);
    }
}

/// For a place that takes one byte.
char* copyStep(const Step& step, std::uint32_t place, char* out) {
    // In one store, since they queue behind those of the last message.
    using Words [[gnu::vector_size(sizeof step)]] = std::uint32_t;
    const Words words = std::bit_cast<Words>(step) | Words{place << 8U};
    std::memcpy(out, &words, sizeof words);
    return out + step.size;
}

/// For any place.
char* copyFarStep(const Step& step, std::uint32_t place, char* out) {
    if (step.size == 0) return out;
    out = beginMove(out, step.bytes[0], place);
    std::memcpy(out, step.bytes + 2, sizeof step.bytes - 2);
    return out + step.size - 2;
}

}  // namespace

void Composer::compose(const Order& order, std::string& out) {
    View& view = order.view;
    events_.clear();
    eventBytes_ = 0;
    enters_.clear();
    admitted_.clear();
    for (const Journal::Number number : order.own) {
        events_.emplace_back(number, kThePlayer);
        eventBytes_ += (*journal_)[number].size + 2;
    }
    if (view.scene != nullptr) {
        // In a crowd, it is plain beforehand that not all will fit.
        const std::size_t owed = view.behind + order.review.newcomers.size();
        const bool mayFit = static_cast<double>(owed * kMostBytesOfAHead) <= order.budget;
        if (mayFit) {
            prefetchComingsAndGoings(order);
            copySteps(order);
        }
        collectLastWords(order);
        if (mayFit &&
            static_cast<double>(out.size() + eventBytes_ + stepBytes_ + mostBytesOfClaims(order)) <= order.budget) {
            out.append(steps_.data(), stepBytes_);
            counts_->moves += stepCount_;
            for (const std::uint32_t place : claims_) serve(order, place, out);
        } else {
            ration(order, out);
        }
        if (view.behind == 0) view.missed.clear();
    }

    std::ranges::sort(events_);
    for (const auto& [number, target] : events_) journal_->write(out, number, target);
    for (const std::uint32_t place : order.review.leavers | std::views::reverse) {
        beginRecord(out, Record::Leave, place);
        view.drop(place);
    }
    out += enters_;
    for (const auto& [slot, band] : admitted_) view.admit(slot, band);
    view.queued = admitted_.size() < order.review.newcomers.size() ? view.queued + 1 : 0;
    counts_->leaves += order.review.leavers.size();
    counts_->enters += admitted_.size();
}

/// Every other member, and every newcomer, gets a claim.
void Composer::copySteps(const Order& order) {
    const auto members = static_cast<std::uint32_t>(order.view.slots.size());
    claims_.clear();
    stepCount_ = 0;
    char* out = steps_.reserve((members + 1) * sizeof(Step));
    forEachRun(order, [&](std::uint32_t first, std::uint32_t last) {
        out = order.view.behind > 0 ? copyRun<true>(order, first, last, out) : copyRun<false>(order, first, last, out);
    });
    stepBytes_ = static_cast<std::size_t>(out - steps_.data());
    for (std::uint32_t n = 0; n < order.review.newcomers.size(); ++n) claims_.push_back(members + n);
}

template <bool AnyBehind>
char* Composer::copyRun(const Order& order, std::uint32_t first, std::uint32_t last, char* out) {
    const Step* steps = order.view.scene->steps();
    const Slot* slots = order.view.slots.data();
    const auto stepSuffices = [&](const Step& step, std::uint32_t place) {
        const Band& band = order.view.bands[place];
        const float square = order.review.squares[place];
        const bool fieldsFit = step.size == 0 || (step.bytes[0] & protocol::kAllFields & ~band.fields) == 0;
        return (step.flags & Step::kEventful) == 0 && order.view.missedBy(place) == 0 && fieldsFit &&
               square >= band.nearest && square <= band.furthest;
    };
    std::size_t count = 0;
    // Four sizes are read before any step is written: a load waits for the addresses of earlier stores, which wait for
    // a size.
    for (; !AnyBehind && first + 4 <= std::min(last, kOneBytePlaces); first += 4) {
        const std::array four{&steps[slots[first]], &steps[slots[first + 1]], &steps[slots[first + 2]],
                              &steps[slots[first + 3]]};
        const std::array<std::size_t, 4> sizes{four[0]->size, four[1]->size, four[2]->size, four[3]->size};
        if ((four[0]->flags | four[1]->flags | four[2]->flags | four[3]->flags) != 0) break;
#pragma GCC unroll 4
        for (std::uint32_t n = 0; n < 4; ++n) {
            count += sizes[n] != 0 ? 1 : 0;
            copyStep(*four[n], first + n, out);
            out += sizes[n];
        }
    }
    for (std::uint32_t place = first; place < last; ++place) {
        const Step& step = steps[slots[place]];
        if ((AnyBehind || step.flags != 0) && !stepSuffices(step, place)) [[unlikely]] {
            claims_.push_back(place);
            continue;
        }
        count += step.size != 0 ? 1 : 0;
        out = place < kOneBytePlaces ? copyStep(step, place, out) : copyFarStep(step, place, out);
    }
    stepCount_ += count;
    return out;
}

std::size_t Composer::mostBytesOfClaims(const Order& order) const {
    const View& view = order.view;
    std::size_t bytes = 0;
    for (const std::uint32_t claim : claims_) {
        const bool isMember = claim < view.slots.size();
        const Slot slot = isMember ? view.slots[claim] : order.review.newcomers[claim - view.slots.size()].slot;
        bytes += kMostBytesOfAHead;
        if (const std::size_t size = isMember ? 0 : view.scene->entrance(slot).size; size != 0) {
            bytes += size;
            continue;
        }
        Subject& subject = (*view.scene)[slot];
        bytes += subject.eventBytes;
        if (isMember && view.missedBy(claim) == 0 && !subject.profile->hasBands) continue;
        for (std::size_t place = 0; place < subject.profile->shown.size(); ++place) {
            bytes += 6 + view.scene->shown(subject, place).size();
        }
        if (static_cast<double>(bytes) > order.budget) break;
    }
    return bytes;
}

void Composer::ration(const Order& order, std::string& out) {
    View& view = order.view;
    view.missed.resize(view.slots.size());
    for (const std::uint32_t place : waitingList_.draw(view, order.review)) {
        if ((*view.scene)[view.slots[place]].hasCalls) {
            serve(order, place, out);
            waitingList_.strike(place);
        }
    }
    const auto hasRoom = [&] { return static_cast<double>(out.size() + eventBytes_ + enters_.size()) < order.budget; };
    if (hasRoom()) {
        for (const std::uint32_t place : waitingList_.inTurn()) {
            serve(order, place, out);
            waitingList_.strike(place);
            if (!hasRoom()) break;
        }
    }
    view.behind = waitingList_.putOff(view.missed);
    counts_->rationed += view.behind > 0 || admitted_.size() < order.review.newcomers.size() ? 1 : 0;
}

void Composer::serve(const Order& order, std::uint32_t place, std::string& out) {
    if (place < order.view.slots.size()) {
        update(order, place, out);
        return;
    }
    enter(order, order.review.newcomers[place - order.view.slots.size()]);
}

void Composer::update(const Order& order, std::uint32_t place, std::string& out) {
    View& view = order.view;
    Subject& subject = (*view.scene)[view.slots[place]];
    const Profile& profile = *subject.profile;
    const Band old = view.bands[place];
    const Band band = view.bands[place] = profile.bandAt(order.review.squares[place], old.level);
    const bool wasBehind = view.missedBy(place) > 0;
    const Round asOf = order.round - 1 - view.missedBy(place);  // The last that the client was told of.
    if (wasBehind) {
        view.missed[place] = 0;
        --view.behind;
    }

    std::uint8_t fields = wasBehind ? 0 : subject.moved & band.fields;
    Width width = subject.width;
    if ((band.fields & ~old.fields) != 0 || (wasBehind && subject.movedAt > asOf)) {
        const bool knowsWhere = (old.fields & protocol::kGround) != 0 && subject.anchoredAt <= asOf;
        fields = band.fields;
        width = knowsWhere ? Width::Two : Width::Four;
    }
    if (fields != 0) {
        writeMove(out, place, subject.pose, fields, width);
        ++counts_->moves;
    }

    if ((wasBehind && subject.changedAt > asOf) || band.level < old.level) {
        for (std::size_t n = 0; n < profile.shown.size(); ++n) {
            const auto [property, level] = profile.shown[n];
            const bool wasMissed = wasBehind && subject.shown[n].changedAt > asOf;
            if (level < band.level || (level >= old.level && !wasMissed)) continue;
            beginRecord(out, Record::Change, place + 1);
            ByteWriter writer(out);
            beginWholeChange(writer, *property);
            out += view.scene->shown(subject, n);
        }
    }
    collectEvents(order, place, wasBehind ? kNoChanges : std::max(band.level, old.level));
}

void Composer::collectEvents(const Order& order, std::uint32_t place, unsigned changesFromLevel) {
    Journal::Number number = (*order.view.scene)[order.view.slots[place]].lastEvent;
    for (; number != Journal::kNone; number = (*journal_)[number].earlier) {
        const Journal::Entry& entry = (*journal_)[number];
        const bool reaches = entry.record == Record::Change
                                 ? entry.level >= changesFromLevel
                                 : order.review.squares[place] <= entry.reach * entry.reach &&
                                       (entry.viewer == INVALID_ENTITY_ID || entry.viewer == order.player);
        if (!reaches || entry.superseded) continue;
        events_.emplace_back(number, place + 1);
        eventBytes_ += entry.size + 2;
    }
}

/// Those of members who are gone are heard, but nothing of one that is now out of sight.
void Composer::collectLastWords(const Order& order) {
    const View& view = order.view;
    for (const std::uint32_t place : order.review.leavers) {
        const Slot slot = view.slots[place];
        if ((view.scene->steps()[slot].flags & Step::kEventful) != 0 && (*view.scene)[slot].isGone) {
            collectEvents(order, place, view.missedBy(place) == 0 ? view.bands[place].level : kNoChanges);
        }
    }
}

void Composer::enter(const Order& order, const orrery::Interest::Newcomer& newcomer) {
    Scene& scene = *order.view.scene;
    Subject& subject = scene[newcomer.slot];
    const Profile& profile = *subject.profile;
    const Band band = profile.bandAt(newcomer.square, kAnyLevel);
    const auto isInside = [&](const Profile::Shown& shown) { return shown.level >= band.level; };
    admitted_.emplace_back(newcomer.slot, band);

    ByteWriter out(enters_);
    beginRecord(enters_, Record::Enter, subject.id);
    out.writeCount(profile.type->id);
    writePose(enters_, subject.pose, protocol::kAllFields, Width::Four);
    Entrance& entrance = scene.entrance(newcomer.slot);
    if (entrance.size != 0) {
        enters_.append(entrance.bytes, entrance.size);
        return;
    }
    const std::size_t start = enters_.size();
    subject.shown.resize(profile.shown.size());
    out.writeCount(static_cast<std::uint64_t>(std::ranges::count_if(profile.shown, isInside)));
    for (std::size_t n = 0; n < profile.shown.size(); ++n) {
        if (!isInside(profile.shown[n])) continue;
        out.writeCount(profile.shown[n].property->clientIndex);
        enters_ += scene.shown(subject, n);
    }
    if (!profile.hasBands && enters_.size() - start <= sizeof entrance.bytes) {
        entrance.size = enters_.copy(entrance.bytes, sizeof entrance.bytes, start);
    }
}

}  // namespace apollo::bw::replication
