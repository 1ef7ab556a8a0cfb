// A network's edges as state: how they are laid out, changed, walked and saved.

#include <orrery/space/network.h>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

#include "space/network_borders.h"

namespace orrery {
namespace {

constexpr std::size_t kEdgesAtOnce = 65536;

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

bool NetworkLinks::insert(const Edge& edge) {
    weighted_ |= edge.weight != 1;
    const bool fresh = setLink(out_[edge.from], {edge.to, edge.weight});
    setLink(listTo(edge.to), {edge.from, edge.weight});
    return fresh;
}

bool NetworkLinks::erase(Node from, Node to) {
    if (!eraseLink(out_[from], to)) return false;
    eraseLink(listTo(to), from);
    return true;
}

bool NetworkLinks::holds(const Edge& edge) const { return borders_ == nullptr || borders_->keeps(edge); }

std::pair<Node, Node> NetworkLinks::ownNodes() const {
    return borders_ == nullptr ? std::pair(Node{0}, nodes()) : borders_->ownNodes();
}

template <class Visit>
void NetworkLinks::forEachEdge(std::pair<Node, Node> nodes, const Visit& visit) const {
    for (Node from = nodes.first; from < nodes.second; ++from) {
        for (const Link& link : out_[from]) {
            if (links_ == Links::Directed || from <= link.node) visit(Edge{from, link.node, link.weight});
        }
    }
}

void NetworkLinks::streamEdges(const std::function<void(const Edge&)>& visit) const {
    auto [next, last] = ownNodes();
    std::vector<Edge> some;
    for (int teller = 0; teller < peers().count(); teller += some.empty() ? 1 : 0) {
        some.clear();
        for (; teller == peers().rank() && next < last && some.size() < kEdgesAtOnce; ++next) {
            forEachEdge({next, next + 1}, [&](const Edge& edge) { some.push_back(edge); });
        }
        if (peers().several()) some = peers().gatherAll<Edge>(some);
        for (const Edge& edge : some) visit(edge);
    }
}

EdgeList NetworkLinks::edgeList() const {
    EdgeList graph{.nodes = nodes(), .links = links_, .names = names_};
    graph.edges.reserve(edges_);
    streamEdges([&](const Edge& edge) { graph.edges.push_back(edge); });
    return graph;
}

std::uint64_t NetworkLinks::digest() const {
    std::uint64_t digest = combine(static_cast<std::uint64_t>(links_), out_.size());
    // Each rank goes on from where the last has ended.
    for (int rank = 0; rank < peers().count(); ++rank) {
        const bool isOwnTurn = rank == peers().rank();
        forEachEdge(isOwnTurn ? ownNodes() : std::pair<Node, Node>(), [&](const Edge& edge) {
            digest = combine(combine(combine(digest, edge.from), edge.to), std::bit_cast<std::uint64_t>(edge.weight));
        });
        digest = peers().sum(isOwnTurn ? digest : 0);
    }
    return digest;
}

void NetworkLinks::save(Archive& archive) const {
    std::size_t count = 0;
    forEachEdge(ownNodes(), [&](const Edge&) { ++count; });
    std::vector<Node> ends;
    std::vector<double> weights;
    ends.reserve(2 * count);
    weights.reserve(count);
    forEachEdge(ownNodes(), [&](const Edge& edge) {
        ends.insert(ends.end(), {edge.from, edge.to});
        weights.push_back(edge.weight);
    });
    // A byte for each, so that a small file cannot ask for a billion.
    archive.put("nodes", std::vector<std::uint8_t>(out_.size()));
    archive.put("links", links_);
    archive.putShare("ends", std::move(ends), peers());
    archive.putShare("weights", std::move(weights), peers());
}

void NetworkLinks::load(const Archive& archive) {
    const std::size_t count = archive.count("weights", ValueType::F64);
    if (archive.get<Links>("links") != links_) archive.refuse("whether it is directed cannot change");
    if (archive.count("ends", ValueType::U32) != 2 * count) archive.refuse("it has not two ends for each weight");
    const std::size_t nodes = std::min(archive.count("nodes", ValueType::U8), EdgeList::kMaxNodes + 1);
    EdgeList graph{.nodes = static_cast<Node>(nodes), .links = links_, .names = names_};
    if (borders_ != nullptr) borders_->deal(graph.nodes);
    constexpr std::size_t kReadAtOnce = 16 * kEdgesAtOnce;
    for (std::size_t first = 0; first < count; first += kReadAtOnce) {
        std::vector<double> weights(std::min(kReadAtOnce, count - first));
        std::vector<Node> ends(2 * weights.size());
        archive.fillShare("ends", ValueType::U32, 2 * first * sizeof(Node), std::as_writable_bytes(std::span(ends)));
        archive.fillShare("weights", ValueType::F64, first * sizeof(double),
                          std::as_writable_bytes(std::span(weights)));
        for (std::size_t i = 0; i < weights.size(); ++i) {
            if (const Edge edge{ends[2 * i], ends[(2 * i) + 1], weights[i]}; holds(edge)) graph.edges.push_back(edge);
        }
    }
    try {
        assign(graph);
    } catch (const std::invalid_argument& error) {
        archive.refuse(error.what());
    }
}

void NetworkLinks::assign(const EdgeList& graph) {
    std::string problem;
    try {
        fillLists(graph);
    } catch (const std::invalid_argument& error) {
        problem = error.what();
    }
    // A bad edge is seen only by the ranks that hold it.
    problem = peers().firstText(problem);
    if (!problem.empty()) throw std::invalid_argument(problem);
    std::uint64_t own = 0;
    forEachEdge(ownNodes(), [&](const Edge&) { ++own; });
    edges_ = peers().sum(own);
}

void NetworkLinks::fillLists(const EdgeList& graph) {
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
    out_.clear();
    in_.clear();
    out_.resize(graph.nodes);
    in_.resize(directed ? graph.nodes : 0);
    weighted_ = std::ranges::any_of(graph.edges, [](const Edge& edge) { return edge.weight != 1; });
    // So that the lists lie side by side in memory, in the order of their nodes.
    std::vector<Node> sizes(out_.size() + in_.size());
    for (const Edge& edge : graph.edges) {
        if (!holds(edge)) continue;
        ++sizes[edge.from];
        ++sizes[in_.size() + edge.to];
    }
    for (std::size_t list = 0; list < sizes.size(); ++list) {
        (list < out_.size() ? out_[list] : in_[list - out_.size()]).reserve(sizes[list]);
    }
    for (const Edge& edge : graph.edges) {
        if (!holds(edge)) continue;
        out_[edge.from].push_back({edge.to, edge.weight});
        listTo(edge.to).push_back({edge.from, edge.weight});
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
}

}  // namespace orrery
