#pragma once

#include <atomic>
#include <unordered_set>
#include <utility>

#include <orrery/space/network.h>

#include "engine/borderland.h"

namespace orrery {

/// How a network is dealt to the ranks. Each owns an equal run of nodes with the agents on them, holds the edges that
/// have an end there, and sees the agents at their other ends.
///
/// Code outside rules runs on all ranks alike, and borrows the edges of the nodes that it asks about. Since all ranks
/// make every change, whatever edge a rank holds is up to date.
class NetworkBorders final : public Borderland {
public:
    NetworkBorders(const Model& model, NetworkLinks& links) : model_(&model), links_(&links) {}

    /// Before the network is given its edges.
    void deal(Node nodes);
    [[nodiscard]] std::pair<Node, Node> ownNodes() const { return {first_, std::min(last_, links_->nodes())}; }
    [[nodiscard]] bool keeps(const Edge& edge) const { return keepsAll_ || isOwn(edge.from) || isOwn(edge.to); }

    /// Before a question about a node's edges. In a rule it throws unless they are here, to be run again with all.
    void fetchEdgesOf(Node node);
    /// For a question about the agents on a node, and perhaps its neighbours. Throws if this rank cannot know the
    /// answer.
    void look(const Agents& kind, Node node, bool withNeighbours) const;

    [[nodiscard]] bool holds(const Table& table) const override;
    [[nodiscard]] Table::Homes homesOf(const Table& table) const override;
    [[nodiscard]] std::vector<Row> foreignRows(const Table& table) const override;
    void addGhosts(Table& table) const override;
    [[nodiscard]] bool wasTooNarrow() override;
    bool rebalance(std::span<Table* const> tables, bool fresh) override;

private:
    [[nodiscard]] const Peers& peers() const { return links_->peers(); }
    [[nodiscard]] bool isOwn(Node node) const { return node >= first_ && node < last_; }
    /// Nodes that were added since the dealing go to the last rank.
    [[nodiscard]] int ownerOf(Node node) const {
        const std::uint64_t ranks = peers().count();
        return static_cast<int>(node < dealt_ ? (((node + std::uint64_t{1}) * ranks) - 1) / dealt_ : ranks - 1);
    }

    void borrow(Node node);
    void returnLoans();
    /// Deals the present nodes, and gives each rank its edges, or all.
    void dealAgain(Node nodes, bool keepAll);

    const Model* model_;
    NetworkLinks* links_;
    Node dealt_ = 0;
    Node first_ = 0;
    Node last_ = 0;  ///< Past the last; beyond all nodes for the last rank.
    bool keepsAll_ = false;
    std::atomic<bool> allWanted_ = false;  ///< By a rule or a test.
    std::unordered_set<Node> loans_;       ///< Until the tick ends.
};

}  // namespace orrery
