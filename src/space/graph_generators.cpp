#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <unordered_set>

#include <orrery/space/edge_list.h>

namespace orrery {
namespace {

void requireOfGraph(bool holds, std::string_view rule) {
    if (!holds) throw std::invalid_argument(fmt::format("there is no such graph: {}", rule));
}

/// `edges` is about how many there will be.
EdgeList emptyGraph(double nodes, double edges) {
    requireOfGraph(nodes >= 0, fmt::format("its nodes are 0 or more, not {:.0f}", nodes));
    if (nodes > EdgeList::kMaxNodes || edges > EdgeList::kMaxEdges) {
        throw std::invalid_argument(
            fmt::format("a graph cannot have {:.0f} nodes and {:.0f} edges: each is from 0 to {}", nodes, edges,
                        EdgeList::kMaxEdges));
    }
    EdgeList graph{.nodes = static_cast<Node>(nodes)};
    graph.edges.reserve(static_cast<std::size_t>(std::max(edges, 0.0)));
    return graph;
}

std::uint64_t pairKey(Node a, Node b) { return (std::uint64_t{std::min(a, b)} << 32) | std::max(a, b); }

}  // namespace

EdgeList completeGraph(std::int64_t nodes) {
    Random unused(0);
    return erdosRenyi(nodes, 1, unused);
}

EdgeList starGraph(std::int64_t nodes) {
    EdgeList graph = emptyGraph(static_cast<double>(nodes), static_cast<double>(nodes));
    for (Node leaf = 1; leaf < graph.nodes; ++leaf) graph.edges.push_back({0, leaf});
    return graph;
}

EdgeList ringGraph(std::int64_t nodes, std::int64_t degree) {
    requireOfGraph(degree >= 0 && degree % 2 == 0 && degree < nodes, "a ring's degree is even, and below its nodes");
    EdgeList graph =
        emptyGraph(static_cast<double>(nodes), static_cast<double>(nodes) * static_cast<double>(degree) / 2);
    for (Node step = 1; step <= degree / 2; ++step) {
        for (Node node = 0; node < graph.nodes; ++node) graph.edges.push_back({node, (node + step) % graph.nodes});
    }
    return graph;
}

EdgeList latticeGraph(std::int64_t width, std::int64_t height, Edges edges) {
    requireOfGraph(width > 0 && height > 0, "a lattice's sides are 1 or more");
    const double nodes = static_cast<double>(width) * static_cast<double>(height);
    EdgeList graph = emptyGraph(nodes, 2 * nodes);
    const auto linkAlong = [&](Node node, std::int64_t place, std::int64_t side, std::int64_t stride) {
        if (place + 1 < side) graph.edges.push_back({node, static_cast<Node>(node + stride)});
        // Around a side of one or two, the way back would be a loop or a repeat.
        if (place + 1 == side && side > 2 && edges == Edges::Wrap) {
            graph.edges.push_back({static_cast<Node>(node - (place * stride)), node});
        }
    };
    for (Node node = 0; node < graph.nodes; ++node) {
        linkAlong(node, node % width, width, 1);
        linkAlong(node, node / width, height, width);
    }
    return graph;
}

EdgeList erdosRenyi(std::int64_t nodes, double probability, Random& random, Links links) {
    requireOfGraph(probability >= 0 && probability <= 1, "a probability is from 0 to 1");
    const bool directed = links == Links::Directed;
    const auto size = static_cast<double>(nodes);
    EdgeList graph = emptyGraph(size, size * (size - 1) * probability / (directed ? 1 : 2));
    graph.links = links;
    const Gaps gaps(probability);
    std::uint64_t other = gaps.next(random);
    for (Node node = 0; node < graph.nodes; ++node) {
        const Node candidates = directed ? graph.nodes - 1 : node;
        for (; other < candidates; other += 1 + gaps.next(random)) {
            graph.edges.push_back({static_cast<Node>(other < node ? other : other + 1), node});
        }
        other -= candidates;
    }
    return graph;
}

EdgeList wattsStrogatz(std::int64_t nodes, std::int64_t degree, double rewiring, Random& random) {
    requireOfGraph(rewiring >= 0 && rewiring <= 1, "a probability is from 0 to 1");
    EdgeList graph = ringGraph(nodes, degree);
    std::vector<Node> degrees(graph.nodes, static_cast<Node>(degree));
    // Only the differences from the ring are kept.
    std::unordered_set<std::uint64_t> flipped;
    const auto linked = [&](Node a, Node b) {
        const Node apart = a < b ? b - a : a - b;
        return (std::min(apart, graph.nodes - apart) <= degree / 2) != flipped.contains(pairKey(a, b));
    };
    for (Edge& edge : graph.edges) {
        if (!random.chance(rewiring) || degrees[edge.from] == graph.nodes - 1) continue;
        Node to = edge.from;
        while (linked(edge.from, to)) to = static_cast<Node>(random.below(graph.nodes));
        for (const std::uint64_t key : {pairKey(edge.from, edge.to), pairKey(edge.from, to)}) {
            if (flipped.erase(key) == 0) flipped.insert(key);
        }
        --degrees[edge.to];
        ++degrees[to];
        edge.to = to;
    }
    return graph;
}

EdgeList barabasiAlbert(std::int64_t nodes, std::int64_t linksEach, Random& random) {
    requireOfGraph(linksEach >= 1 && linksEach < nodes, "each node links to at least one, and to fewer than all");
    EdgeList graph =
        emptyGraph(static_cast<double>(nodes), static_cast<double>(nodes) * static_cast<double>(linksEach));
    std::ranges::copy(starGraph(linksEach + 1).edges, std::back_inserter(graph.edges));
    std::vector<Node> lastLinkedBy(graph.nodes);
    for (auto node = static_cast<Node>(linksEach + 1); node < graph.nodes; ++node) {
        const std::size_t older = graph.edges.size();
        while (graph.edges.size() < older + static_cast<std::size_t>(linksEach)) {
            // A random end of a random edge is a node drawn by its degree.
            const Edge edge = graph.edges[random.below(older)];
            const Node other = random.chance(0.5) ? edge.from : edge.to;
            if (std::exchange(lastLinkedBy[other], node) != node) graph.edges.push_back({other, node});
        }
    }
    return graph;
}

}  // namespace orrery
