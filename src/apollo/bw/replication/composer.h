#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <apollo/bw/sessions.h>
#include <orrery/engine/buffer.h>

#include "apollo/bw/replication/view.h"
#include "apollo/bw/replication/waiting_list.h"

namespace apollo::bw::replication {

/// Writes the records of one client's round: moves and what it had missed, the journal's entries in their order,
/// leaves, and enters. One composer serves all clients in turn.
///
/// A member that the budget does not reach falls behind, which costs no memory: when its turn comes it is sent as it
/// then is. Calls cannot be made up for, so they never wait.
class Composer {
public:
    struct Order {
        View& view;
        orrery::Interest::Review review;
        std::span<const Journal::Number> own;  ///< Entries for this client about its player.
        EntityId player;
        double budget;  ///< Bytes. The record that crosses it is the last.
        Round round;
    };

    Composer(const Journal& journal, SessionCounts& counts) : journal_(&journal), counts_(&counts) {}

    /// Appends to `out`, and brings the view into line with what it wrote.
    void compose(const Order& order, std::string& out);

private:
    void copySteps(const Order& order);
    template <bool AnyBehind>
    char* copyRun(const Order& order, std::uint32_t first, std::uint32_t last, char* out);
    [[nodiscard]] std::size_t mostBytesOfClaims(const Order& order) const;
    void ration(const Order& order, std::string& out);
    void serve(const Order& order, std::uint32_t place, std::string& out);
    void update(const Order& order, std::uint32_t place, std::string& out);
    void collectEvents(const Order& order, std::uint32_t place, unsigned changesFromLevel);
    void collectLastWords(const Order& order);
    void enter(const Order& order, const orrery::Interest::Newcomer& newcomer);

    const Journal* journal_;
    SessionCounts* counts_;

    orrery::Buffer<char> steps_;  ///< The moves of the members that have nothing else to tell.
    std::size_t stepBytes_ = 0;
    std::size_t stepCount_ = 0;
    /// The places of the other members, and from `view.slots.size()` on the newcomers.
    std::vector<std::uint32_t> claims_;
    WaitingList waitingList_;
    std::vector<std::pair<Journal::Number, Target>> events_;
    std::size_t eventBytes_ = 0;
    std::string enters_;
    std::vector<std::pair<Slot, Band>> admitted_;
};

}  // namespace apollo::bw::replication
