#include <orrery/engine/peers.h>

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace orrery {
namespace {

constinit thread_local Peers invited;

Parcels forEveryone(std::string_view text, int count) {
    Parcel parcel;
    parcel.putBytes(std::as_bytes(std::span(text)));
    return Parcels(count, parcel);  // NOLINT(modernize-return-braced-init-list)
}

std::string textOf(const Parcel& parcel) {
    return {reinterpret_cast<const char*>(parcel.bytes.data()), parcel.bytes.size()};
}

}  // namespace

std::span<const std::byte> Parcel::takeBytes(std::size_t size) {
    if (size > bytes.size() - taken_) throw std::logic_error("the ranks disagree; do they all run the same program?");
    return std::span(bytes).subspan(std::exchange(taken_, taken_ + size), size);
}

void Parcel::fill(std::span<std::byte> room) { std::ranges::copy(takeBytes(room.size()), room.begin()); }

Peers::Invitation::Invitation(Peers peers) { invited = peers; }
Peers::Invitation::~Invitation() { invited = {}; }
Peers Peers::Invitation::accept() { return std::exchange(invited, {}); }

void Peers::refuse(std::string_view what) {
    throw CannotSpread(fmt::format("{} cannot be spread over ranks; run this model as one process", what));
}

void Peers::compareNotes(std::optional<std::string_view> ownFailure) const {
    if (link_->firstFailed_) return;
    std::uint64_t failures = ownFailure ? 1 : 0;
    link_->sumEach({&failures, 1});
    if (failures == 0) return;
    // The full stop tells an empty message from none.
    const Parcels notes = link_->exchange(forEveryone(ownFailure ? fmt::format(".{}", *ownFailure) : "", count()));
    const auto first = std::ranges::find_if(notes, &Parcel::hasMore);
    link_->firstFailed_ = first - notes.begin();
    link_->failure_ = textOf(*first).substr(1);
}

bool Peers::fail(std::string_view message) const {
    if (several()) compareNotes(message);
    return !several() || link_->firstFailed_ == rank();
}

void Peers::meet() const {
    if (!several()) return;
    compareNotes(std::nullopt);
    if (link_->firstFailed_) throw PeerFailure(link_->failure_);
}

void Peers::sumEach(std::span<std::uint64_t> values) const {
    meet();
    if (several()) link_->sumEach(values);
}

Parcels Peers::exchange(Parcels sent) const {
    meet();
    return several() ? link_->exchange(std::move(sent)) : sent;
}

void Peers::gatherBytes(std::span<const std::byte> own, std::span<std::byte> all) const {
    // Every byte is zero on all ranks but one, so a sum carries it.
    std::vector<std::uint64_t> words((all.size() / sizeof(std::uint64_t)) + 1);
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(words)).first(all.size());
    std::ranges::copy(own, bytes.subspan(rank() * own.size()).begin());
    sumEach(words);
    std::ranges::copy(bytes, all.begin());
}

Peers::Place Peers::lineUp(std::uint64_t count) const {
    if (!several()) return {.total = count};
    const std::vector<std::uint64_t> counts = gather(count);
    return {std::reduce(counts.begin(), counts.begin() + rank()), std::reduce(counts.begin(), counts.end())};
}

std::string Peers::firstText(std::string text) const {
    const Parcels texts = exchange(forEveryone(text, count()));
    const auto first = std::ranges::find_if(texts, &Parcel::hasMore);
    return first == texts.end() ? std::move(text) : textOf(*first);
}

std::pair<std::uint64_t, std::uint64_t> Peers::shareOf(std::uint64_t size) const {
    return {size * rank() / count(), size * (rank() + 1) / count()};
}

}  // namespace orrery
