#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <orrery/engine/random.h>
#include <orrery/space/bounds.h>

namespace orrery {

/// Nodes are numbered from 0.
using Node = std::uint32_t;

enum class Links : std::uint8_t { Undirected, Directed };

struct Edge {
    Node from = 0;
    Node to = 0;
    double weight = 1;

    bool operator==(const Edge&) const = default;
};

/// A graph as plain data: what generators make, what files hold, and what a Network starts from.
struct EdgeList {
    static constexpr std::uint64_t kMaxNodes = 1U << 30;
    static constexpr std::uint64_t kMaxEdges = 1U << 30;

    Node nodes = 0;
    Links links = Links::Undirected;
    std::vector<Edge> edges{};
    std::vector<std::string> names{};  ///< Of the first nodes; a node without one goes by its number.

    [[nodiscard]] std::string name(Node node) const { return node < names.size() ? names[node] : std::to_string(node); }
    bool operator==(const EdgeList&) const = default;
};

// Generators take time in proportion to the edges that they make. Each throws std::invalid_argument for a graph that
// cannot exist or is past the limits.

/// Every node linked to every other.
[[nodiscard]] EdgeList completeGraph(std::int64_t nodes);
/// Node 0 linked to every other.
[[nodiscard]] EdgeList starGraph(std::int64_t nodes);
/// A circle in which each node is linked to its `degree` nearest, half on each side.
[[nodiscard]] EdgeList ringGraph(std::int64_t nodes, std::int64_t degree = 2);
/// Node y × width + x linked to its four neighbours.
[[nodiscard]] EdgeList latticeGraph(std::int64_t width, std::int64_t height, Edges edges);
/// Erdős and Rényi's: each possible edge exists with this probability.
[[nodiscard]] EdgeList erdosRenyi(std::int64_t nodes, double probability, Random& random,
                                  Links links = Links::Undirected);
/// Watts and Strogatz's small world: a ringGraph(), each of whose edges gets a random far end with this probability.
[[nodiscard]] EdgeList wattsStrogatz(std::int64_t nodes, std::int64_t degree, double rewiring, Random& random);
/// Barabási and Albert's: from a star, each further node links to `linksEach` others, drawn by their degrees.
[[nodiscard]] EdgeList barabasiAlbert(std::int64_t nodes, std::int64_t linksEach, Random& random);

/// Reads lines of `source target [weight]`, or of one name for a node without edges, parted by commas, semicolons, tabs
/// or spaces. Nodes are numbered in the order of their names: by value, if all are whole numbers. A run keeps a
/// copy of the file: see openInput().
/// Throws std::invalid_argument, naming the file and the line, for what it cannot read.
[[nodiscard]] EdgeList readEdgeList(const std::filesystem::path& file, Links links = Links::Undirected);

/// As CSV with a header. An old file is replaced only by a whole new one; on failure this throws std::runtime_error.
void writeEdgeList(const EdgeList& graph, const std::filesystem::path& file);

}  // namespace orrery
