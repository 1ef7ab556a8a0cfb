#include "space/network_borders.h"

#include <utility>

#include "engine/model_ranks.h"

namespace orrery {

void NetworkBorders::look(const Agents& kind, Node node, bool withNeighbours) const {
    if (!kind.model().isSimultaneous()) {
        kind.model().requireWhole("a search of a network outside a rule");
        return;
    }
    const auto isOwn = [this](Node each) { return ownerOf(each) == peers_.rank(); };
    if (isOwn(node) || (!withNeighbours && std::ranges::any_of(network_->in(node), isOwn, &Link::node))) return;
    ModelRanks::lookAtAll(kind);
}

bool NetworkBorders::holds(const Table& table) const {
    return std::ranges::count(network_->state_->residents(), &table) > 0;
}

Table::Homes NetworkBorders::homesOf(const Table& table) const {
    return [this, nodes = table.column<Node>("node")](Row row) { return ownerOf(nodes[row]); };
}

void NetworkBorders::addGhosts(Table& table) const {
    const Column<Node> nodes = table.column<Node>("node");
    Parcels parcels = peers_.parcels();
    for (Row row = 0; row < table.rows(); ++row) {
        // Links are in order, and so are their owners.
        const std::vector<Link>& links = network_->in(nodes[row]);
        for (auto link = links.begin(); link != links.end();) {
            const int watcher = ownerOf(link->node);
            if (watcher != peers_.rank()) table.pack(row, parcels[watcher]);
            if (ownerOf(links.back().node) == watcher) break;
            link = std::partition_point(link, links.end(),
                                        [&](const Link& next) { return ownerOf(next.node) == watcher; });
        }
    }
    peers_.deliver(std::move(parcels), [&](Parcel& parcel) { table.unpack(parcel, Table::Seat::Last); });
}

bool NetworkBorders::rebalance(std::span<Table* const> /*tables*/, bool /*fresh*/) {
    return std::exchange(dealt_, network_->nodes()) != network_->nodes();
}

}  // namespace orrery
