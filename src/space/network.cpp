#include <orrery/space/network.h>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "engine/model_ranks.h"
#include "space/network_borders.h"

namespace orrery {
namespace {

auto placeOfLink(std::vector<Link>& links, Node node) { return std::ranges::lower_bound(links, node, {}, &Link::node); }

bool setLink(std::vector<Link>& links, Link link) {
    const auto place = placeOfLink(links, link.node);
    const bool fresh = place == links.end() || place->node != link.node;
    *(fresh ? links.emplace(place) : place) = link;
    return fresh;
}

bool eraseLink(std::vector<Link>& links, Node node) {
    const auto place = placeOfLink(links, node);
    if (place == links.end() || place->node != node) return false;
    links.erase(place);
    return true;
}

}  // namespace

template <class Visit>
void NetworkLinks::forEachEdge(const Visit& visit) const {
    for (Node from = 0; from < out_.size(); ++from) {
        for (const Link& link : out_[from]) {
            if (links_ == Links::Directed || from <= link.node) visit(Edge{from, link.node, link.weight});
        }
    }
}

EdgeList NetworkLinks::edgeList() const {
    EdgeList graph{.nodes = static_cast<Node>(out_.size()), .links = links_, .names = names_};
    graph.edges.reserve(edges_);
    forEachEdge([&](const Edge& edge) { graph.edges.push_back(edge); });
    return graph;
}

std::uint64_t NetworkLinks::digest() const {
    std::uint64_t digest = combine(static_cast<std::uint64_t>(links_), out_.size());
    forEachEdge([&](const Edge& edge) {
        digest = combine(combine(combine(digest, edge.from), edge.to), std::bit_cast<std::uint64_t>(edge.weight));
    });
    return digest;
}

void NetworkLinks::save(Archive& archive) const {
    std::vector<Node> ends;
    std::vector<double> weights;
    forEachEdge([&](const Edge& edge) {
        ends.insert(ends.end(), {edge.from, edge.to});
        weights.push_back(edge.weight);
    });
    // A byte for each, so that a small file cannot ask for a billion.
    archive.put("nodes", std::vector<std::uint8_t>(out_.size()));
    archive.put("links", links_);
    archive.put("ends", ends);
    archive.put("weights", weights);
}

void NetworkLinks::load(const Archive& archive) {
    const auto ends = archive.get<std::vector<Node>>("ends");
    const auto weights = archive.get<std::vector<double>>("weights");
    if (archive.get<Links>("links") != links_) archive.refuse("whether it is directed cannot change");
    if (ends.size() != 2 * weights.size()) archive.refuse("it has not two ends for each weight");
    const std::size_t nodes = std::min(archive.count("nodes", ValueType::U8), EdgeList::kMaxNodes + 1);
    EdgeList graph{.nodes = static_cast<Node>(nodes), .links = links_, .names = names_};
    for (std::size_t i = 0; i < weights.size(); ++i)
        graph.edges.push_back({ends[2 * i], ends[(2 * i) + 1], weights[i]});
    try {
        assign(graph);
    } catch (const std::invalid_argument& error) {
        archive.refuse(error.what());
    }
}

void NetworkLinks::assign(const EdgeList& graph) {
    const auto isBad = [&](const Edge& edge) {
        return std::max(edge.from, edge.to) >= graph.nodes || !std::isfinite(edge.weight);
    };
    if (graph.nodes > EdgeList::kMaxNodes || std::ranges::any_of(graph.edges, isBad)) {
        throw std::invalid_argument(fmt::format(
            "'{}' may have up to {} nodes, and only edges of finite weight between them", name(), EdgeList::kMaxNodes));
    }
    const bool directed = graph.links == Links::Directed;
    links_ = graph.links;
    names_ = graph.names;
    out_.assign(graph.nodes, {});
    in_.assign(directed ? graph.nodes : 0, {});
    weighted_ = std::ranges::any_of(graph.edges, [](const Edge& edge) { return edge.weight != 1; });
    // So that the lists lie side by side in memory, in the order of their nodes.
    std::vector<Node> sizes(out_.size() + in_.size());
    for (const Edge& edge : graph.edges) {
        ++sizes[edge.from];
        ++sizes[in_.size() + edge.to];
    }
    for (std::size_t list = 0; list < sizes.size(); ++list) {
        (list < out_.size() ? out_[list] : in_[list - out_.size()]).reserve(sizes[list]);
    }
    for (const Edge& edge : graph.edges) {
        out_[edge.from].push_back({edge.to, edge.weight});
        (directed ? in_ : out_)[edge.to].push_back({edge.from, edge.weight});
    }
    for (auto* lists : {&out_, &in_}) {
        for (Node node = 0; node < lists->size(); ++node) {
            const auto repeats = [&](const Link& a, const Link& b) {
                if (a.node != b.node || a.weight == b.weight) return a.node == b.node;
                throw std::invalid_argument(
                    fmt::format("'{}' is given the edge between {} and {} twice, weighing {} and {}", name(),
                                graph.name(node), graph.name(a.node), a.weight, b.weight));
            };
            std::vector<Link>& links = (*lists)[node];
            std::ranges::sort(links, {}, &Link::node);
            links.erase(std::ranges::unique(links, repeats).begin(), links.end());
        }
    }
    edges_ = 0;
    forEachEdge([&](const Edge&) { ++edges_; });
}

Network::Network(Model& model, std::string name, const EdgeList& graph)
    : model_(&model), state_(&model.simulation().add<NetworkLinks>(std::move(name))) {
    state_->assign(graph);
    if (ModelRanks* spread = model.spread())
        borders_ = &spread->add(std::make_unique<NetworkBorders>(*this, state_->peers()));
}

std::optional<double> Network::weight(Node from, Node to) const {
    const auto place = placeOfLink(out(from), checked(to));
    if (place == out(from).end() || place->node != to) return std::nullopt;
    return place->weight;
}

Node Network::randomNeighbour(Node node, Random& random) const {
    if (!state_->weighted_) {
        const auto drawn = static_cast<std::size_t>(static_cast<double>(degree(node)) * random.unit());
        return degree(node) == 0 ? node : out(node)[std::min(drawn, degree(node) - 1)].node;
    }
    double total = 0;
    for (const Link& link : out(node)) total += std::max(link.weight, 0.0);
    double left = total * random.unit();
    Node chosen = node;
    for (const Link& link : out(node)) {
        if (link.weight <= 0) continue;
        chosen = link.node;
        left -= link.weight;
        if (left < 0) break;
    }
    return chosen;
}

Node Network::addNode() {
    model_->requireSequential();
    if (nodes() == EdgeList::kMaxNodes) refuse(nodes());
    if (directed()) state_->in_.emplace_back();
    state_->out_.emplace_back();
    return nodes() - 1;
}

bool Network::link(Node from, Node to, double weight) {
    model_->requireSequential();
    requireFinite(weight);
    state_->weighted_ |= weight != 1;
    const bool fresh = setLink(out(from), {checked(to), weight});
    setLink(in(to), {from, weight});
    state_->edges_ += fresh ? 1 : 0;
    return fresh;
}

bool Network::unlink(Node from, Node to) {
    model_->requireSequential();
    if (!eraseLink(out(from), checked(to))) return false;
    eraseLink(in(to), from);
    --state_->edges_;
    return true;
}

void Network::isolate(Node node) {
    while (!out(node).empty()) unlink(node, out(node).back().node);
    while (!in(node).empty()) unlink(in(node).back().node, node);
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
    network_->borders_->look(*this, network_->checked(node), withNeighbours);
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

void NetworkAgents::reviewDrafts(Row rows, const Draws& /*ranks*/) {
    if (!std::equal(node_.values(), node_.values() + rows, node_.drafts())) discardIndex();
}

}  // namespace orrery
