#include "space/network_borders.h"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <tuple>

#include "engine/model_ranks.h"

namespace orrery {

void NetworkBorders::deal(Node nodes) {
    dealt_ = nodes;
    std::tie(first_, last_) = peers().shareOf(nodes);
    if (peers().rank() == peers().count() - 1) last_ = std::numeric_limits<Node>::max();
    loans_.clear();
}

void NetworkBorders::dealAgain(Node nodes, bool keepAll) {
    // The edges are told by their present owners, and kept by the next.
    NetworkBorders next(*model_, *links_);
    next.deal(nodes);
    EdgeList graph{.nodes = links_->nodes(), .links = links_->links_, .names = links_->names_};
    links_->streamEdges([&](const Edge& edge) {
        if (keepAll || next.keeps(edge)) graph.edges.push_back(edge);
    });
    deal(nodes);
    keepsAll_ = keepAll;
    links_->assign(graph);
}

void NetworkBorders::fetchEdgesOf(Node node) {
    if (model_->isMeeting()) model_->requireTogether("reading a network");
    if (keepsAll_) return;
    if (model_->isSimultaneous() || model_->spread()->isCounting()) {
        if (isOwn(node)) return;
        allWanted_.store(true, std::memory_order_relaxed);
        throw std::out_of_range("a rule has looked beyond the halo");
    }
    if (!loans_.insert(node).second) return;
    // Past so many loans in a tick, all ranks would spend more time waiting for each other than working.
    if (loans_.size() > 1024 + (links_->edges_ / 4096)) {
        dealAgain(dealt_, true);
    } else {
        borrow(node);
    }
}

void NetworkBorders::borrow(Node node) {
    std::vector<Edge> edges;
    if (isOwn(node)) {
        for (const Link& link : links_->out_[node]) edges.push_back({node, link.node, link.weight});
    }
    if (isOwn(node) && links_->links_ == Links::Directed) {
        for (const Link& link : links_->in_[node]) edges.push_back({link.node, node, link.weight});
    }
    for (const Edge& edge : peers().gatherAll<Edge>(edges)) links_->insert(edge);
}

void NetworkBorders::returnLoans() {
    for (const Node node : std::exchange(loans_, {})) {
        if (isOwn(node)) continue;
        for (const Link& link : std::vector(links_->out_[node])) {
            if (!isOwn(link.node)) links_->erase(node, link.node);
        }
        for (const Link& link : std::vector(links_->listTo(node))) {
            if (!isOwn(link.node)) links_->erase(link.node, node);
        }
        links_->out_[node].shrink_to_fit();
        links_->listTo(node).shrink_to_fit();
    }
}

bool NetworkBorders::wasTooNarrow() {
    if (!peers().any(allWanted_.exchange(false))) return false;
    dealAgain(dealt_, true);
    return true;
}

void NetworkBorders::look(const Agents& kind, Node node, bool withNeighbours) const {
    if (!model_->isSimultaneous()) {
        model_->spread()->expectSearch("a search of a network outside a rule");
        return;
    }
    const auto leadsHere = [this](const Link& link) { return isOwn(link.node); };
    if (isOwn(node) || (!withNeighbours && std::ranges::any_of(links_->listTo(node), leadsHere))) return;
    ModelRanks::lookAtAll(kind);
}

bool NetworkBorders::holds(const Table& table) const { return std::ranges::count(links_->residents(), &table) > 0; }

Table::Homes NetworkBorders::homesOf(const Table& table) const {
    return [this, nodes = table.column<Node>("node")](Row row) { return ownerOf(nodes[row]); };
}

std::vector<Row> NetworkBorders::foreignRows(const Table& table) const {
    const Node* nodes = table.column<Node>("node").data();
    std::vector<Row> rows;
    for (Row row = 0; row < table.rows(); ++row) {
        if (!isOwn(nodes[row]) && table.alive(row)) rows.push_back(row);
    }
    return rows;
}

void NetworkBorders::addGhosts(Table& table) const {
    const Column<Node> nodes = table.column<Node>("node");
    Parcels parcels = peers().parcels();
    for (Row row = 0; row < table.rows(); ++row) {
        // Links are in order, and so are their owners.
        const std::vector<Link>& links = links_->listTo(nodes[row]);
        if (links.empty() || (isOwn(links.front().node) && isOwn(links.back().node))) continue;
        for (auto link = links.begin(); link != links.end();) {
            const int watcher = ownerOf(link->node);
            if (watcher != peers().rank()) table.pack(row, parcels[watcher]);
            if (ownerOf(links.back().node) == watcher) break;
            link = std::partition_point(link, links.end(),
                                        [&](const Link& next) { return ownerOf(next.node) == watcher; });
        }
    }
    peers().deliver(std::move(parcels), [&](Parcel& parcel) { table.unpack(parcel, Table::Seat::Last); });
}

bool NetworkBorders::rebalance(std::span<Table* const> /*tables*/, bool fresh) {
    returnLoans();
    // Dealing sends all the edges, so it waits until the last rank has a quarter more than its share.
    const Node added = links_->nodes() - dealt_;
    const bool due = fresh ? added > 0 || keepsAll_ : added > dealt_ / peers().count() / 4;
    if (due) dealAgain(links_->nodes(), keepsAll_ && !fresh);
    return due;
}

}  // namespace orrery
