#include <orrery/space/network.h>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "engine/model_ranks.h"
#include "space/network_borders.h"

namespace orrery {

Network::Network(Model& model, std::string name, const EdgeList& graph)
    : model_(&model), state_(&model.simulation().add<NetworkLinks>(std::move(name))) {
    model.scratch(*this);
    if (ModelRanks* spread = model.spread()) {
        state_->borders_ = &spread->add(std::make_unique<NetworkBorders>(model, *state_));
        state_->borders_->deal(graph.nodes);
    }
    state_->assign(graph);
}

EdgeList Network::edgeList() const {
    model_->requireTogether("edgeList()");
    return state_->edgeList();
}

void Network::fetchEdgesOf(Node node) const { state_->borders_->fetchEdgesOf(checked(node)); }

std::optional<double> Network::weight(Node from, Node to) const {
    const std::vector<Link>& links = out(from);
    const auto place = std::ranges::lower_bound(links, checked(to), {}, &Link::node);
    if (place == links.end() || place->node != to) return std::nullopt;
    return place->weight;
}

Node Network::randomNeighbour(Node node, Random& random) const {
    const std::vector<Link>& links = out(node);
    if (!state_->weighted_) {
        const auto drawn = static_cast<std::size_t>(static_cast<double>(links.size()) * random.unit());
        return links.empty() ? node : links[std::min(drawn, links.size() - 1)].node;
    }
    double total = 0;
    for (const Link& link : links) total += std::max(link.weight, 0.0);
    double left = total * random.unit();
    Node chosen = node;
    for (const Link& link : links) {
        if (link.weight <= 0) continue;
        chosen = link.node;
        left -= link.weight;
        if (left < 0) break;
    }
    return chosen;
}

Node Network::addNode() {
    requireChangeable();
    if (nodes() == EdgeList::kMaxNodes) refuse(nodes());
    if (directed()) state_->in_.emplace_back();
    state_->out_.emplace_back();
    return nodes() - 1;
}

bool Network::link(Node from, Node to, double weight) {
    requireChangeable();
    requireFinite(weight);
    const bool fresh = state_->insert({known(from), checked(to), weight});
    state_->edges_ += fresh ? 1 : 0;
    return fresh;
}

bool Network::unlink(Node from, Node to) {
    requireChangeable();
    const bool gone = state_->erase(known(from), checked(to));
    state_->edges_ -= gone ? 1 : 0;
    return gone;
}

void Network::unlinkIf(const std::function<bool(const Edge&)>& test) {
    requireChangeable();
    model_->requireTogether("unlinkIf()");
    isTesting_ = true;
    try {
        state_->streamEdges([&](const Edge& edge) {
            if (!test(edge)) return;
            state_->erase(edge.from, edge.to);
            --state_->edges_;
        });
    } catch (...) {
        isTesting_ = false;
        throw;
    }
    isTesting_ = false;
}

void Network::isolate(Node node) {
    requireChangeable();
    for (; !out(node).empty(); --state_->edges_) state_->erase(node, out(node).back().node);
    for (; !in(node).empty(); --state_->edges_) state_->erase(in(node).back().node, node);
}

void Network::requireChangeable() const {
    model_->requireSequential();
    if (isTesting_) throw std::logic_error(fmt::format("the test of unlinkIf() must not change '{}'", state_->name()));
}

void Network::requireFinite(double weight) const {
    if (!std::isfinite(weight))
        throw std::invalid_argument(fmt::format("an edge of '{}' cannot weigh {}", state_->name(), weight));
}

void Network::refuse(Node node) const {
    throw std::out_of_range(fmt::format("'{}' has no node {}: it has {}, numbered from 0, and may have {}",
                                        state_->name(), node, nodes(), EdgeList::kMaxNodes));
}

Agent NetworkAgents::add(Node node) {
    node = network_->checked(node);
    const Row row = addRow();
    node_.values()[row] = node;
    return admit(row);
}

void NetworkAgents::moveTo(Agent agent, Node node) {
    if (!table().alive(rowToChange(agent))) return;
    const Node from = std::exchange(node_[agent], network_->checked(node));
    if (watched()) relist(rowToRead(agent), from, node);
}

Node NetworkAgents::walk(Agent agent) {
    moveTo(agent, network_->randomNeighbour(node(agent), model().random()));
    return node(agent);
}

void NetworkAgents::lookAcrossBorders(Node node, bool withNeighbours) const {
    network_->state_->borders_->look(*this, network_->checked(node), withNeighbours);
}

AgentList NetworkAgents::on(Node node) const {
    AgentList found;
    collect(rowsAt(seen(node)), kNoRow, found);
    return found;
}

[[gnu::flatten]] AgentList NetworkAgents::gather(Node centre, Row except) const {
    AgentList found;
    collect(rowsAt(seen(centre, true)), except, found);
    const SiteIndex& sites = index();
    for (const Link& link : network_->out(centre)) {
        if (link.node != centre) collect(sites.at(link.node), except, found);
    }
    return found;
}

void NetworkAgents::buildIndex(SiteIndex& index) const {
    index.build(network_->nodes(), table().ids(), [nodes = node_.values()](Row row) { return nodes[row]; });
}

void NetworkAgents::loaded() {
    discardIndex();
    for (const Agent agent : *this) {
        if (node(agent) >= network_->nodes()) refuseLoaded();
    }
}

void NetworkAgents::reviewDrafts(Row rows) {
    if (!std::equal(node_.values(), node_.values() + rows, node_.drafts())) discardIndex();
}

}  // namespace orrery
