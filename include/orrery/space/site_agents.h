#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include <orrery/engine/agents.h>
#include <orrery/engine/buffer.h>
#include <orrery/space/index_state.h>

namespace orrery {

/// A cell of a grid or a node of a network, by number.
using Site = std::uint32_t;

/// The rows at each site, side by side, so that counting, picking, entering and leaving take constant time in any
/// crowd.
class SiteIndex {
public:
    /// Row `i` is at `siteOf(i)`, which is below `sites`, unless `ids[i]` is kNoId.
    template <class SiteOf>
    void build(Site sites, std::span<const Id> ids, const SiteOf& siteOf) {
        const auto rows = static_cast<Row>(ids.size());
        clear(sites, rows);
        Row* listOfRow = slots_.data();
        List* lists = lists_.data();
        for (Row row = 0; row < rows; ++row) {
            const Site list = (siteOf(row) + 1) & -static_cast<Site>(ids[row] != kNoId);
            listOfRow[row] = list;
            ++lists[list].count;
        }
        layOut(rows);
    }

    [[nodiscard]] std::span<const Row> at(Site site) const {
        if (site >= sites_ || !used(site + 1)) return {};
        const List& list = lists_[site + 1];
        return {members_.data() + list.begin, list.count};
    }

    /// Calls `visit(rows)` for those of the sites from `first` up to `last` that may hold any, in order.
    template <class Visit>
    void forEachUsed(Site first, Site last, const Visit& visit) const {
        for (const Site end = std::min(last, sites_) + 1; ++first < end; first |= 63U) {
            const Site span = std::min<Site>(end - first, 64);
            std::uint64_t bits = (usedBits_[first / 64] >> (first % 64)) & (~std::uint64_t{0} >> (64 - span));
            for (; bits != 0; bits &= bits - 1) {
                const List& list = lists_[first + std::countr_zero(bits)];
                visit(std::span<const Row>(members_.data() + list.begin, list.count));
            }
        }
    }

    void insert(Row row, Site site);
    void erase(Row row, Site site) {
        List& list = lists_[site + 1];
        Row& last = members_[list.begin + --list.count];
        members_[slots_[row]] = last;
        slots_[last] = slots_[row];
        last = kNoRow;
    }

    /// Whether lists that moved to grow have left so much unused room that it is better built again.
    [[nodiscard]] bool wasteful(Row rows) const { return used_ > std::min((8ULL * rows) + 1024, 3ULL << 30); }

private:
    struct List {
        Row begin;
        Row count;
    };

    /// A bit is likelier to be in the cache than a list, and most lists are empty.
    [[nodiscard]] bool used(Site list) const { return ((usedBits_[list / 64] >> (list % 64)) & 1U) != 0; }
    void markUsed(Site list) { usedBits_[list / 64] |= std::uint64_t{1} << (list % 64); }

    void clear(Site sites, Row rows);
    void layOut(Row rows);

    Site sites_ = 0;
    Row used_ = 0;         ///< Of members_.
    bool sparse_ = false;  ///< Whether to clear the lists by touched_, because most are empty.
    Buffer<List> lists_;   ///< The first is for the gaps, and then comes one for each site.
    Buffer<Row> members_;  ///< kNoRow where there is room.
    Buffer<Row> slots_;    ///< For each row, its place in members_.
    Buffer<std::uint64_t> usedBits_;
    std::vector<Site> touched_;  ///< Lists that may hold somebody.
};

/// What kinds on grids and on networks share. Their index is built by a tick's first question, so a kind that nobody
/// asks about moves at no cost.
class SiteAgents : public Agents {
public:
    using Agents::Agents;

protected:
    [[nodiscard]] const SiteIndex& index() const {
        if (!state_.current()) [[unlikely]]
            prepareIndex();
        return index_;
    }
    [[nodiscard]] std::span<const Row> rowsAt(Site site) const { return index().at(site); }

    void collect(std::span<const Row> rows, Row except, AgentList& found) const {
        Agent* const first = found.roomFor(rows.size());
        Agent* next = first;
        for (const Row row : rows) {
            *next = at(row);
            next += row != except ? 1 : 0;
        }
        found.keep(next - first);
    }

    [[nodiscard]] Agent pickAt(Site site, Random& random) const {
        const auto rows = rowsAt(site);
        return rows.empty() ? Agent{} : at(rows[random.below(rows.size())]);
    }

    void list(Row row, Site site) {
        if (!state_.noteChange()) return;
        index_.insert(row, site);
        if (index_.wasteful(table().rows())) state_.discard();
    }
    void unlist(Row row, Site site) {
        if (state_.noteChange()) index_.erase(row, site);
    }
    void relist(Row row, Site from, Site to) {
        if (!state_.noteChange()) return;
        index_.erase(row, from);
        list(row, to);
    }
    void discardIndex() { state_.discard(); }

    virtual void buildIndex(SiteIndex& index) const = 0;
    void refreshIndex() final { state_.newTick(); }
    void turnedOver() override {
        state_.newTick();
        setWatched(state_.listens());
    }

private:
    void prepareIndex() const;

    mutable IndexState state_;
    mutable SiteIndex index_;
};

}  // namespace orrery
