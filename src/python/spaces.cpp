#include <fmt/core.h>

#include <cmath>

#include <orrery/space/grid_agents.h>
#include <orrery/space/network.h>
#include <orrery/space/plane.h>

#include "python/arrays.h"
#include "python/kind.h"

namespace orrery::python {
namespace {

int wholeNumber(double value) {
    constexpr double kLargest = 1 << 30;
    if (!(std::abs(value) <= kLargest) || static_cast<int>(value) != value) {
        throw std::invalid_argument(fmt::format("cells, nodes and steps are whole numbers up to 2^30, not {}", value));
    }
    return static_cast<int>(value);
}

template <class List>
void appendOthers(const List& agents, ConstAgent except, std::vector<Agent>& found) {
    for (const Agent agent : agents) {
        if (agent != except) found.push_back(agent);
    }
}

/// A kind whose agents are of the C++ class `Placed`.
template <class Placed>
class KindIn : public Kind {
public:
    template <class Space>
    KindIn(Script& script, Space& space, std::string name)
        : Kind(script, std::make_unique<Placed>(space, std::move(name))) {}

    Agent add() final { return placed().add(); }

protected:
    [[nodiscard]] Placed& placed() const { return static_cast<Placed&>(agents()); }
};

class GridKind final : public KindIn<GridAgents> {
public:
    using KindIn::KindIn;

    Agent addAt(Vec2 place) override { return placed().add(cellOf(place)); }
    [[nodiscard]] Vec2 placeOf(ConstAgent agent) const override {
        const Coord cell = placed().position(agent);
        return {static_cast<double>(cell.x), static_cast<double>(cell.y)};
    }
    bool moveTo(Agent agent, Vec2 place) override { return placed().moveTo(agent, cellOf(place)); }
    bool moveToFreeCell(Agent agent) override { return placed().moveToFreeCell(agent); }
    void walk(Agent agent, Reach reach) override { placed().walk(agent, around(reach)); }
    void findNear(Vec2 place, Reach reach, ConstAgent except, std::vector<Agent>& found) const override {
        appendOthers(placed().near(cellOf(place), around(reach)), except, found);
    }
    [[nodiscard]] bool movesCompete() const override { return placed().grid().capacity() == Capacity::One; }

private:
    static Coord cellOf(Vec2 place) { return {wholeNumber(place.x), wholeNumber(place.y)}; }
    static Neighbourhood around(Reach reach) { return (reach.diamond ? vonNeumann : moore)(wholeNumber(reach.radius)); }
};

class PlaneKind final : public KindIn<PlaneAgents> {
public:
    using KindIn::KindIn;

    Agent addAt(Vec2 place) override { return placed().add(place); }
    [[nodiscard]] Vec2 placeOf(ConstAgent agent) const override { return placed().position(agent); }
    bool moveTo(Agent agent, Vec2 place) override {
        placed().moveTo(agent, place);
        return true;
    }
    void findNear(Vec2 place, Reach reach, ConstAgent except, std::vector<Agent>& found) const override {
        appendOthers(placed().near(place, reach.radius), except, found);
    }
    [[nodiscard]] Agent nearest(Vec2 place, double radius, ConstAgent asker) const override {
        return placed().owns(asker) ? placed().nearest(asker, radius) : placed().nearest(place, radius);
    }
};

class NetworkKind final : public KindIn<NetworkAgents> {
public:
    using KindIn::KindIn;

    Agent addAt(Vec2 place) override { return placed().add(nodeOf(place)); }
    [[nodiscard]] Vec2 placeOf(ConstAgent agent) const override {
        return {static_cast<double>(placed().node(agent)), 0};
    }
    bool moveTo(Agent agent, Vec2 place) override {
        placed().moveTo(agent, nodeOf(place));
        return true;
    }
    void walk(Agent agent, Reach reach) override {
        if (followsEdges(reach)) placed().walk(agent);
    }
    void findNear(Vec2 place, Reach reach, ConstAgent except, std::vector<Agent>& found) const override {
        appendOthers(followsEdges(reach) ? placed().near(nodeOf(place)) : placed().on(nodeOf(place)), except, found);
    }

private:
    static Node nodeOf(Vec2 place) { return static_cast<Node>(wholeNumber(place.x)); }
    static bool followsEdges(Reach reach) {
        if (reach.radius != 0 && reach.radius != 1) throw std::invalid_argument("on a network the radius is 0 or 1");
        return reach.radius == 1;
    }
};

template <class K, class Space>
std::shared_ptr<Kind> addKindIn(Space& space, Script& script, std::string name) {
    return script.add<K>(script, space, std::move(name));
}

Edges edgesOf(bool wraps) { return wraps ? Edges::Wrap : Edges::Wall; }
Links linksOf(bool directed) { return directed ? Links::Directed : Links::Undirected; }

EdgeList graphOf(Node nodes, py::handle sources, py::handle targets, py::handle weights, bool directed) {
    if (nodes > EdgeList::kMaxNodes) throw std::invalid_argument("a graph has at most 2^30 nodes");
    const Array<Node> from(sources);
    const Array<Node> to(targets, from.size());
    const Array<double> weight(weights, from.size());
    EdgeList graph{.nodes = nodes, .links = linksOf(directed)};
    for (std::size_t i = 0; i < from.size(); ++i) graph.edges.push_back({from[i], to[i], weight[i]});
    return graph;
}

py::tuple edgeArrays(const EdgeList& graph) {
    const Array<std::int64_t> from(graph.edges.size());
    const Array<std::int64_t> to(from.size());
    const Array<double> weights(from.size());
    for (std::size_t i = 0; i < from.size(); ++i) {
        from[i] = graph.edges[i].from;
        to[i] = graph.edges[i].to;
        weights[i] = graph.edges[i].weight;
    }
    return py::make_tuple(from.object(), to.object(), weights.object());
}

py::dict linksAt(const Network& network, Node node, bool outward) {
    py::dict weights;
    for (const Link link : outward ? network.linksFrom(node) : network.linksTo(node)) {
        weights[py::int_(link.node)] = link.weight;
    }
    return weights;
}

void bindGraphs(py::module_& module) {
    py::class_<EdgeList>(module, "Graph")
        .def_readonly("nodes", &EdgeList::nodes)
        .def("name", &EdgeList::name)
        .def("edges", edgeArrays);
    module.def("graph", graphOf);
    module.def("complete", completeGraph);
    module.def("star", starGraph);
    module.def("ring", ringGraph);
    module.def("lattice", [](std::int64_t width, std::int64_t height, bool wraps) {
        return latticeGraph(width, height, edgesOf(wraps));
    });
    module.def("erdos_renyi", [](std::int64_t nodes, double probability, Random& random, bool directed) {
        return erdosRenyi(nodes, probability, random, linksOf(directed));
    });
    module.def("watts_strogatz", wattsStrogatz);
    module.def("barabasi_albert", barabasiAlbert);
    module.def("read_graph",
               [](const std::string& file, bool directed) { return readEdgeList(file, linksOf(directed)); });
    module.def("write_graph", [](const EdgeList& graph, const std::string& file) { writeEdgeList(graph, file); });
}

}  // namespace

void bindSpaces(py::module_& module) {
    const py::class_<Extent, std::shared_ptr<Extent>> extent(module, "Extent");

    py::class_<Grid, Extent, std::shared_ptr<Grid>>(module, "Grid")
        .def(py::init([](Script& script, std::int64_t width, std::int64_t height, bool wraps, bool oneEach) {
            return script.add<Grid>(script.model(), width, height, edgesOf(wraps),
                                    oneEach ? Capacity::One : Capacity::Many);
        }))
        .def("kind", addKindIn<GridKind, Grid>)
        .def("count_free", &Grid::countFree)
        .def("is_free", [](const Grid& grid, int x, int y) { return grid.isFree({x, y}); })
        .def("cells_around", [](const Grid& grid, int x, int y, int radius, bool diamond) {
            py::list cells;
            for (const Coord cell : grid.cellsAround({x, y}, diamond ? vonNeumann(radius) : moore(radius))) {
                cells.append(py::make_tuple(cell.x, cell.y));
            }
            return cells;
        });

    py::class_<Plane, Extent, std::shared_ptr<Plane>>(module, "Plane")
        .def(py::init([](Script& script, std::int64_t width, std::int64_t height, bool wraps, double reach) {
            return script.add<Plane>(script.model(), width, height, edgesOf(wraps), reach);
        }))
        .def("kind", addKindIn<PlaneKind, Plane>);

    bindGraphs(module);
    py::class_<Network, std::shared_ptr<Network>>(module, "Network")
        .def(py::init([](Script& script, std::string name, const EdgeList& graph) {
            return script.add<Network>(script.model(), std::move(name), graph);
        }))
        .def("kind", addKindIn<NetworkKind, Network>)
        .def("nodes", &Network::nodes)
        .def("edges", &Network::edges)
        .def("graph", &Network::edgeList)
        .def("links", linksAt)
        .def("add_node", &Network::addNode)
        .def("link", &Network::link)
        .def("unlink", &Network::unlink)
        .def("isolate", &Network::isolate);
}

}  // namespace orrery::python
