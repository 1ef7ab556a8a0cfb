#pragma once

#include <algorithm>

#include <orrery/space/network.h>

#include "engine/borderland.h"

namespace orrery {

/// How the agents on a network are dealt to the ranks: each owns an equal run of nodes, and sees the nodes that their
/// edges lead to. Every rank has all the edges.
class NetworkBorders final : public Borderland {
public:
    NetworkBorders(const Network& network, Peers peers) : network_(&network), peers_(peers), dealt_(network.nodes()) {}

    /// For a question about a node, and perhaps its neighbours. Throws if this rank cannot know the answer.
    void look(const Agents& kind, Node node, bool withNeighbours) const;

    [[nodiscard]] bool holds(const Table& table) const override;
    [[nodiscard]] Table::Homes homesOf(const Table& table) const override;
    void addGhosts(Table& table) const override;
    bool rebalance(std::span<Table* const> tables, bool fresh) override;

private:
    /// Nodes that were added since the dealing go to the last rank.
    [[nodiscard]] int ownerOf(Node node) const {
        return node < dealt_ ? static_cast<int>(std::uint64_t{node} * peers_.count() / dealt_) : peers_.count() - 1;
    }

    const Network* network_;
    Peers peers_;
    Node dealt_;
};

}  // namespace orrery
