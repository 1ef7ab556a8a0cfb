#include <algorithm>
#include <cstring>

#include <orrery/space/site_agents.h>

namespace orrery {

void SiteIndex::clear(Site sites, Row rows) {
    constexpr Site kCachedSites = 1024;
    constexpr Site kSparse = 8;
    List* lists = lists_.reserve(std::size_t{sites} + 1);
    members_.reserve(std::size_t{rows} + 1);
    slots_.reserve(rows);
    std::uint64_t* usedBits = usedBits_.reserve((sites / 64) + 1);
    if (!sparse_) {
        std::memset(lists, 0, (std::size_t{sites_} + 1) * sizeof(List));
        std::fill_n(usedBits, (sites_ / 64) + 1, 0);
    }
    for (const Site list : touched_) {
        lists[list] = {};
        usedBits[list / 64] = 0;
    }
    sparse_ = sites > kCachedSites && sites / kSparse > rows;
    sites_ = sites;
}

/// Takes each row's list from slots_. A list is laid out when its first row is met, so empty ones cost nothing.
void SiteIndex::layOut(Row rows) {
    List* lists = lists_.data();
    Row* members = members_.data();
    Row* slots = slots_.data();
    touched_.assign(slots, slots + (sparse_ ? rows : 0));
    // Lists fill from their ends. Place 0 is never used, so a `begin` of 0 marks a list that is not yet laid out.
    members[0] = 0;
    Row used = 1;
    for (Row row = 0; row < rows; ++row) {
        markUsed(slots[row]);
        List& list = lists[slots[row]];
        const Row ifFirst = list.begin == 0 ? ~Row{0} : 0;
        used += list.count & ifFirst;
        const Row slot = (list.begin | (used & ifFirst)) - 1;
        list.begin = slot;
        members[slot] = row;
        slots[row] = slot;
    }
    used_ = used;
}

void SiteIndex::insert(Row row, Site site) {
    sites_ = std::max(sites_, site + 1);
    List& list = lists_.reserve(std::size_t{sites_} + 1)[site + 1];
    usedBits_.reserve((sites_ / 64) + 1);
    markUsed(site + 1);
    if (sparse_ && list.begin == 0) touched_.push_back(site + 1);
    slots_.reserve(std::size_t{row} + 1);
    const Row end = list.begin + list.count;
    if (end == used_ || members_[end] != kNoRow) {
        const Row room = 2 * (list.count + 1);
        Row* moved = members_.reserve(std::size_t{used_} + room) + used_;
        std::fill_n(moved, room, kNoRow);
        std::swap_ranges(moved, moved + list.count, &members_[list.begin]);
        for (Row i = 0; i < list.count; ++i) slots_[moved[i]] = used_ + i;
        list.begin = used_;
        used_ += room;
    }
    slots_[row] = list.begin + list.count++;
    members_[slots_[row]] = row;
}

void SiteAgents::prepareIndex() const {
    state_.ensure(table(), [this] {
        buildIndex(index_);
        setWatched(true);
    });
}

}  // namespace orrery
