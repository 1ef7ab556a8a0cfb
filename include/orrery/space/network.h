#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <orrery/engine/property.h>
#include <orrery/engine/short_list.h>
#include <orrery/space/edge_list.h>
#include <orrery/space/site_agents.h>

namespace orrery {

class NetworkBorders;

/// An edge as seen from one of its ends.
struct Link {
    Node node;  ///< The other end.
    double weight;
};

/// The state of a Network, as code that does not know the model sees it. It depends only on which edges there are.
class NetworkLinks final : public Part {
public:
    using Part::Part;

    /// Each edge once, in order; an undirected one from its lower node. Each rank must ask.
    [[nodiscard]] EdgeList edgeList() const;
    [[nodiscard]] Node nodes() const { return static_cast<Node>(out_.size()); }
    /// The kinds that live on it, each with a column "node". They are for drawing, and no part of the state.
    [[nodiscard]] const std::vector<const Table*>& residents() const { return residents_; }

    [[nodiscard]] std::uint64_t digest() const override;
    void save(Archive& archive) const override;
    void load(const Archive& archive) override;

private:
    friend class Network;
    friend class NetworkAgents;
    friend class NetworkBorders;

    /// Takes those of the edges that this rank is to hold.
    void assign(const EdgeList& graph);
    void fillLists(const EdgeList& graph);
    [[nodiscard]] bool holds(const Edge& edge) const;
    /// The first and the one past the last.
    [[nodiscard]] std::pair<Node, Node> ownNodes() const;
    template <class Visit>
    void forEachEdge(std::pair<Node, Node> nodes, const Visit& visit) const;
    /// Those of all ranks, a few at a time. `visit` may remove the edge that it is given.
    void streamEdges(const std::function<void(const Edge&)>& visit) const;

    [[nodiscard]] std::vector<Link>& listTo(Node node) { return (links_ == Links::Directed ? in_ : out_)[node]; }
    /// Both change the lists at both ends, but not the count, and return whether the edge has come or gone.
    bool insert(const Edge& edge);
    bool erase(Node from, Node to);

    Links links_ = Links::Undirected;
    bool weighted_ = false;    ///< Whether a weight may be other than 1. It saves time, and changes no result.
    std::uint64_t edges_ = 0;  ///< On all ranks.
    std::vector<std::vector<Link>> out_;  ///< For each node, in order of the other end.
    std::vector<std::vector<Link>> in_;   ///< The same, if directed.
    std::vector<std::string> names_;
    std::vector<const Table*> residents_;
    NetworkBorders* borders_ = nullptr;  ///< Unless the model is spread over ranks.
};

/// A space of nodes and weighted edges, which may change at any time outside a simultaneous update. There is at most
/// one edge from a node to another. Every call throws std::out_of_range for a node that it does not have.
class Network {
public:
    /// An edge that is given twice counts once. Throws std::invalid_argument if its weights differ, or one is not
    /// finite.
    Network(Model& model, std::string name, const EdgeList& graph = {});
    Network(const Network&) = delete;
    Network& operator=(const Network&) = delete;

    [[nodiscard]] Model& model() const { return *model_; }
    [[nodiscard]] bool directed() const { return state_->links_ == Links::Directed; }
    [[nodiscard]] Node nodes() const { return state_->nodes(); }
    [[nodiscard]] std::uint64_t edges() const { return state_->edges_; }
    [[nodiscard]] EdgeList edgeList() const;

    /// The node itself.
    Node checked(Node node) const {
        if (node >= nodes()) [[unlikely]]
            refuse(node);
        return node;
    }

    /// These go by the edges that lead from a node. Lists are copies, so edges may change while one is walked.
    [[nodiscard]] std::size_t degree(Node node) const { return out(node).size(); }
    [[nodiscard]] ShortList<Link> linksFrom(Node node) const { return ShortList<Link>(out(node)); }
    [[nodiscard]] ShortList<Link> linksTo(Node node) const { return ShortList<Link>(in(node)); }

    /// Nothing if there is no such edge.
    [[nodiscard]] std::optional<double> weight(Node from, Node to) const;

    /// A neighbour, with a chance in proportion to its edge's weight; the node itself if no weight is positive.
    [[nodiscard]] Node randomNeighbour(Node node, Random& random) const;

    Node addNode();
    /// Adds an edge and returns true, or gives the one that is there a new weight.
    bool link(Node from, Node to, double weight = 1);
    /// False if there was no such edge.
    bool unlink(Node from, Node to);
    /// Puts each edge to the test, in the order of edgeList(), and removes it at once if it passes. The test may read
    /// the network, and throws std::logic_error if it changes it.
    void unlinkIf(const std::function<bool(const Edge&)>& test);
    /// Removes all of a node's edges. The node stays, so that numbers never change.
    void isolate(Node node);

private:
    friend class NetworkAgents;

    /// The node itself, once this rank has all its edges.
    Node known(Node node) const {
        if (state_->borders_ != nullptr) [[unlikely]]
            fetchEdgesOf(node);
        return checked(node);
    }
    void fetchEdgesOf(Node node) const;
    [[nodiscard]] const std::vector<Link>& out(Node node) const {
        node = known(node);
        return state_->out_[node];
    }
    [[nodiscard]] const std::vector<Link>& in(Node node) const { return state_->listTo(known(node)); }
    void requireChangeable() const;
    void requireFinite(double weight) const;
    [[noreturn]] void refuse(Node node) const;

    Model* model_;
    NetworkLinks* state_;
    bool isTesting_ = false;  ///< In unlinkIf().
};

/// A kind of agent that lives on the nodes of a Network, any number on each. Its column "node" changes only through
/// the calls here.
class NetworkAgents : public SiteAgents {
public:
    NetworkAgents(const Network& network, std::string name)
        : SiteAgents(network.model(), std::move(name)), network_(&network) {
        model().scratch(*this);
        network.state_->residents_.push_back(&std::as_const(*this).table());
    }

    [[nodiscard]] const Network& network() const { return *network_; }
    [[nodiscard]] Node node(ConstAgent agent) const { return node_[agent]; }

    /// On a random node.
    Agent add() { return add(static_cast<Node>(model().random().below(network_->nodes()))); }
    Agent add(Node node);

    void moveTo(Agent agent, Node node);
    /// Along an edge, as Network::randomNeighbour() picks it. Returns where the agent then is.
    Node walk(Agent agent);

    /// These take effect when the simultaneous update ends.
    void moveTo(Turn& agent, Node node) { node_[agent] = network_->checked(node); }
    void walk(Turn& agent) { moveTo(agent, network_->randomNeighbour(node(agent), agent.random())); }

    /// Those of this kind on a node.
    [[nodiscard]] AgentList on(Node node) const;
    [[nodiscard]] Row countOn(Node node) const { return static_cast<Row>(rowsAt(seen(node)).size()); }
    /// Nobody if there are none.
    [[nodiscard]] Agent pickOn(Node node, Random& random) const { return pickAt(seen(node), random); }

    /// Those of this kind on a node and on the nodes that its edges lead to.
    [[nodiscard]] AgentList near(Node node) const { return gather(node, kNoRow); }
    /// The same around an agent, which is itself left out.
    [[nodiscard]] AgentList neighbours(ConstAgent agent) const { return gather(node(agent), rowToRead(agent)); }

private:
    /// Every query passes its node through this.
    [[nodiscard]] Node seen(Node node, bool withNeighbours = false) const {
        if (network_->state_->borders_ != nullptr) [[unlikely]]
            lookAcrossBorders(node, withNeighbours);
        return network_->checked(node);
    }
    void lookAcrossBorders(Node node, bool withNeighbours) const;
    [[nodiscard]] AgentList gather(Node centre, Row except) const;

    void enter(Row row) final { list(row, node_.values()[row]); }
    void leave(Row row) final { unlist(row, node_.values()[row]); }
    void buildIndex(SiteIndex& index) const final;
    void loaded() final;
    void reviewDrafts(Row rows) final;
    void enterSpace(Row /*first*/) final { discardIndex(); }
    void leaveSpace(Row /*first*/) final { discardIndex(); }

    const Network* network_;
    Property<Node> node_{*this, "node"};
};

}  // namespace orrery
