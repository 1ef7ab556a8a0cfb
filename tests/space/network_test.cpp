#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "support/sandbox.h"
#include "support/scratch.h"

namespace orrery {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct RandomNetwork : Sandbox {
    explicit RandomNetwork(Links links) : network(model, "roads", {.nodes = 3, .links = links}) { people.add(); }

    [[nodiscard]] std::pair<Node, Node> key(Node a, Node b) const {
        return network.directed() || a < b ? std::pair(a, b) : std::pair(b, a);
    }

    void change(Node a, Node b) {
        const std::uint64_t choice = random.below(30);
        if (choice == 0) {
            people.add(network.addNode());
        } else if (choice == 1) {
            network.isolate(a);
            std::erase_if(shadow, [&](const auto& edge) { return edge.first.first == a || edge.first.second == a; });
        } else if (choice == 2) {
            people.simultaneously([&](Turn& me) { people.walk(me); });
        } else if (choice == 3) {
            network.unlinkIf([&](const Edge& edge) { return edge.weight == 10 + b; });
            std::erase_if(shadow, [&](const auto& edge) { return edge.second == 10 + b; });
        } else if (choice < 10) {
            EXPECT_EQ(network.unlink(a, b), shadow.erase(key(a, b)) == 1);
            people.walk(people.pick(random));
        } else {
            EXPECT_EQ(network.link(a, b, choice), shadow.insert_or_assign(key(a, b), choice).second);
            people.moveTo(people.pick(random), a);
        }
    }

    void check(Node centre) const {
        std::size_t from = 0;
        std::size_t to = 0;
        for (Node other = 0; other < network.nodes(); ++other) {
            const auto edge = shadow.find(key(centre, other));
            EXPECT_EQ(network.weight(centre, other).value_or(0), edge == shadow.end() ? 0 : edge->second);
            from += shadow.count(key(centre, other));
            to += shadow.count(key(other, centre));
        }
        EXPECT_EQ(network.edges(), shadow.size());
        EXPECT_EQ(network.degree(centre), from);
        EXPECT_EQ(network.linksFrom(centre).size(), from);
        EXPECT_EQ(network.linksTo(centre).size(), to);
        const Row here = people.count([&](Agent person) { return people.node(person) == centre; });
        EXPECT_EQ(people.countOn(centre), here);
        EXPECT_EQ(people.on(centre).size(), here);
        EXPECT_EQ(static_cast<bool>(people.pickOn(centre, random)), here > 0);
        EXPECT_EQ(people.near(centre).size(), people.count([&](Agent person) {
            return people.node(person) == centre || shadow.contains(key(centre, people.node(person)));
        }));
    }

    Random& random = model.random();
    Network network;
    NetworkAgents people{network, "people"};
    std::map<std::pair<Node, Node>, double> shadow;
};

TEST(Network, ATestOfEdgesSeesThemInOrderAndMustNotChangeThem) {
    Sandbox sandbox;
    Network network(sandbox.model, "ring", ringGraph(70'000));
    const auto relink = [&](const Edge& edge) { return network.link(edge.from, edge.to); };
    EXPECT_THAT([&] { network.unlinkIf(relink); }, ThrowsMessage<std::logic_error>(HasSubstr("must not change")));
    const std::vector<Edge> all = network.edgeList().edges;
    std::vector<Edge> seen;
    network.unlinkIf([&](const Edge& edge) { return seen.emplace_back(edge).from % 2 == 1; });
    EXPECT_TRUE(seen == all);
    EXPECT_EQ(network.edges(), 35'001);
}

TEST(Network, FollowsAMapWhileItChanges) {
    for (const Links links : {Links::Undirected, Links::Directed}) {
        RandomNetwork test(links);
        for (int i = 0; i < 800; ++i) {
            const auto anyNode = [&] { return static_cast<Node>(test.random.below(test.network.nodes())); };
            test.change(anyNode(), anyNode());
            test.check(anyNode());
        }
        const Network copy(test.model, "copy", test.network.edgeList());
        EXPECT_EQ(test.simulation.find("copy")->digest(), test.simulation.find("roads")->digest());
        EXPECT_EQ(copy.edges(), test.network.edges());
        test.network.link(0, 1, 0.5);
        EXPECT_NE(test.simulation.find("copy")->digest(), test.simulation.find("roads")->digest());
    }
}

TEST(Network, WalksByWeightAndRefusesNonsense) {
    Sandbox sandbox;
    Network network(sandbox.model, "roads", {.nodes = 4, .edges = {{0, 1, 1}, {0, 2, 3}, {1, 0, 1}, {0, 3, -2}}});
    std::map<Node, int> arrivals;
    for (int i = 0; i < 4000; ++i) ++arrivals[network.randomNeighbour(0, sandbox.model.random())];
    EXPECT_EQ(arrivals.size(), 2U);
    EXPECT_NEAR(arrivals[2], 3000, 100);
    EXPECT_EQ(network.randomNeighbour(3, sandbox.model.random()), 3U);
    EXPECT_THROW(network.link(0, 4), std::out_of_range);
    EXPECT_THROW(network.link(0, 1, HUGE_VAL), std::invalid_argument);
    EXPECT_THROW(Network(sandbox.model, "twice", {.nodes = 2, .edges = {{0, 1, 1}, {1, 0, 2}}}), std::invalid_argument);
}

TEST(Network, ASavedNodeTakesRoomEvenWithoutEdges) {
    Sandbox sandbox;
    Network network(sandbox.model, "roads", {.nodes = 999});
    network.addNode();
    Archive archive;
    sandbox.simulation.find("roads")->save(archive);
    EXPECT_EQ(archive.count("nodes", ValueType::U8), 1000);
    network.addNode();
    sandbox.simulation.find("roads")->load(archive);
    EXPECT_EQ(network.nodes(), 1000);
}

/// Checks that there is no loop and no edge twice, and returns the degrees, lowest first.
std::vector<std::size_t> degreesOf(const EdgeList& graph) {
    Sandbox sandbox;
    const Network network(sandbox.model, "graph", graph);
    EXPECT_EQ(network.edges(), graph.edges.size());
    std::vector<std::size_t> degrees;
    for (Node node = 0; node < graph.nodes; ++node) {
        EXPECT_FALSE(network.weight(node, node));
        degrees.push_back(network.degree(node));
    }
    std::ranges::sort(degrees);
    return degrees;
}

TEST(Generators, RegularGraphsHaveTheirDegrees) {
    using testing::ElementsAre;
    Random random(1);
    EXPECT_THAT(degreesOf(completeGraph(4)), ElementsAre(3, 3, 3, 3));
    EXPECT_THAT(degreesOf(starGraph(4)), ElementsAre(1, 1, 1, 3));
    EXPECT_THAT(degreesOf(ringGraph(6, 4)), ElementsAre(4, 4, 4, 4, 4, 4));
    EXPECT_THAT(degreesOf(latticeGraph(3, 2, Edges::Wall)), ElementsAre(2, 2, 2, 2, 3, 3));
    EXPECT_THAT(degreesOf(latticeGraph(3, 2, Edges::Wrap)), ElementsAre(3, 3, 3, 3, 3, 3));
    EXPECT_THAT(degreesOf(erdosRenyi(3, 1, random, Links::Directed)), ElementsAre(2, 2, 2));
    EXPECT_THAT(degreesOf(erdosRenyi(2, 0, random)), ElementsAre(0, 0));
    EXPECT_THAT(degreesOf(wattsStrogatz(5, 4, 1, random)), ElementsAre(4, 4, 4, 4, 4));
    EXPECT_THROW(static_cast<void>(ringGraph(6, 3)), std::invalid_argument);
    EXPECT_THROW(static_cast<void>(completeGraph(1'000'000)), std::invalid_argument);
    EXPECT_THROW(static_cast<void>(barabasiAlbert(3, 3, random)), std::invalid_argument);
}

TEST(Generators, RandomGraphsHaveTheirKnownShares) {
    Random random(1);
    EXPECT_NEAR(std::ranges::count(degreesOf(erdosRenyi(5000, 2.0 / 5000, random)), 0), 5000 * std::exp(-2), 90);
    EXPECT_NEAR(std::ranges::count(degreesOf(barabasiAlbert(5000, 2, random)), 2), 2500, 120);
    const EdgeList world = wattsStrogatz(2000, 4, 0.25, random);
    EXPECT_GE(degreesOf(world).front(), 2U);
    EXPECT_NEAR(std::ranges::count_if(world.edges, [](Edge edge) { return (edge.to + 2000 - edge.from) % 2000 > 2; }),
                1000, 100);
}

class EdgeListFile : public scratch::InScratchFolder {
protected:
    [[nodiscard]] EdgeList read(const std::string& text) const {
        scratch::writeFile(file, text);
        return readEdgeList(file);
    }

    std::filesystem::path file = "edges.csv";
};

TEST_F(EdgeListFile, IsReadAsPeopleSaveIt) {
    const EdgeList clean{.nodes = 4, .edges = {{2, 0, 0.5}, {0, 1, 1}}, .names = {"2", "7", "10", "11"}};
    for (const char* text :
         {"10 2 0.5\n2 7\n11", "# FromNodeId\tToNodeId\n10\t2\t0.5\r\n\r\n2\t7\r\n11\r\n",
          "\xEF\xBB\xBFSource;Target;Weight\r10;2;0,5\r;;\r2;7;1\r11;;\r",
          "Our roads, 2020\n\nWEIGHT,type,to,from\n0.5,a,2,10\n1,b,7,2\n,,,11\n", "a,b,w\n\"10\", 2 ,5e-1\n2,7,\n11",
          "  10   2 {'weight': 0.5}\n   2   7 {} # near\n11\n"}) {
        EXPECT_EQ(read(text), clean) << text;
    }
    EXPECT_THAT(read("New York,Oslo\nOslo,\"Rome, Italy\"\n").names,
                testing::ElementsAre("New York", "Oslo", "Rome, Italy"));
    EXPECT_EQ(read("from,to").nodes, 0U);
}

TEST_F(EdgeListFile, AFaultIsNamedWithItsLine) {
    const auto expectFault = [&](const std::string& text, const char* words) {
        EXPECT_THAT([&] { return read(text); }, ThrowsMessage<std::invalid_argument>(HasSubstr(words)));
    };
    expectFault("1 2\n\n2 3 heavy\n", "edges.csv:3: the weight 'heavy'");
    expectFault("", "no edges");
    expectFault("1,2,\"1,200\"", "thousands");
    expectFault("1 2 3 4\n", ":1: 4 fields");
    expectFault("1,2\n3,4\n5 6\n", ":3: '5 6' is several numbers");
    expectFault("a,b\nc,,2\n", ":2: a node's name is missing");
    expectFault("a,\"b\n", "not closed");
    expectFault(std::string("1\0 \0", 4), "UTF-16");
    expectFault(std::string(100'000, 'a'), "at most 65536");
    EXPECT_THROW(static_cast<void>(readEdgeList("none")), std::invalid_argument);
}

TEST_F(EdgeListFile, ComesBackAsItWasWritten) {
    const EdgeList graph{.nodes = 5,
                         .links = Links::Directed,
                         .edges = {{1, 0, 0.1 + 0.2}, {2, 4, -1e-300}},
                         .names = {" a;\"b\", c", "#1", "=SUM(A1)", "alone", "from"}};
    writeEdgeList(graph, file);
    EXPECT_EQ(readEdgeList(file, Links::Directed), graph);
    EXPECT_THROW(writeEdgeList(graph, "none/edges.csv"), std::runtime_error);
}

}  // namespace
}  // namespace orrery
