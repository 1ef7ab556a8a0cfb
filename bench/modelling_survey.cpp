// Times each feature of the modelling API at three sizes, beside the plain C++ that one would write for it.
//
//     modelling_survey [PART OF A NAME]

#include <fmt/core.h>

#include <cmath>
#include <deque>
#include <numeric>
#include <queue>
#include <set>
#include <string_view>

#include "support.h"
#include "support/sandbox.h"

namespace bench {
namespace {

using namespace orrery;
using Work = std::function<void()>;

volatile double sink = 0;

/// Nanoseconds for each of `n` things: the quickest of some rounds, of which the first also warms up.
double timeEach(int n, const Work& work) {
    const int repeats = 1 + (20'000 / n);
    double best = INFINITY;
    const double start = cpuNanoseconds();
    for (int round = 0; round < 2 || (round < 7 && cpuNanoseconds() - start < 2e8); ++round) {
        const double before = cpuNanoseconds();
        for (int i = 0; i < repeats; ++i) work();
        best = std::min(best, cpuNanoseconds() - before);
    }
    return best / repeats / n;
}

struct Times {
    double ours;
    double plain;
};

/// A model of `n` agents, and a plain one.
struct Trial : Sandbox {
    explicit Trial(int n) : n(n) {}

    Times time(const Work& step, const Work& plain) {
        return {timeEach(n, [&] { tick(step); }), timeEach(n, plain)};
    }
    [[nodiscard]] int side(double density) const { return static_cast<int>(std::ceil(std::sqrt(n / density))); }

    struct Plain {
        Id id;
        Vec2 place;
        double value;
    };

    /// At random in a square.
    void scatter(double side) {
        for (Plain& one : plain) one.place = {random.uniform(0, side), random.uniform(0, side)};
    }

    /// Sorts the plain agents into buckets as wide as the radius, and has each add up the others within it.
    void sumPlainNeighbours(double side, double radius) {
        const int across = static_cast<int>(side / radius) + 3;
        const auto bucketOf = [&](Vec2 at) { return ((int(at.y / radius) + 1) * across) + int(at.x / radius) + 1; };
        buckets.resize(std::size_t{1} * across * across);
        for (auto& bucket : buckets) bucket.clear();
        for (const Plain& one : plain) buckets[bucketOf(one.place)].push_back(&one);
        double sum = 0;
        for (const Plain& one : plain) {
            for (int near = 0; near < 9; ++near) {
                for (const Plain* other : buckets[bucketOf(one.place) + ((near / 3 - 1) * across) + (near % 3) - 1]) {
                    if ((other->place - one.place).lengthSquared() <= radius * radius) sum += other->value;
                }
            }
        }
        sink = sum;
    }

    int n;
    Random random{1};
    std::vector<Plain> plain = std::vector<Plain>(n);
    std::vector<std::vector<const Plain*>> buckets;
};

template <class Kind>
struct Valued : Kind {
    template <class Home>
    Valued(Home& home, int count, const std::string& name = "agents") : Kind(home, name) {
        for (int i = 0; i < count; ++i) this->add();
    }

    /// A simultaneous update that sums over `neighboursOf(me)`.
    void sumOver(const auto& neighboursOf) {
        this->simultaneously([&](Turn& me) {
            double sum = 0;
            for (const ConstAgent other : neighboursOf(me)) sum += value[other];
            value[me] = sum;
        });
    }

    Property<double> value{*this, "value"};
};

Times shuffledUpdate(Trial& t) {
    Valued<Agents> kind(t.model, t.n);
    return t.time([&] { kind.shuffled([&](Agent one) { kind.value[one] += 1; }); },
                  [&] {
                      t.random.shuffle(t.plain);
                      for (auto& one : t.plain) one.value += 1;
                  });
}

Times simultaneousUpdate(Trial& t) {
    Valued<Agents> kind(t.model, t.n);
    return t.time([&] { kind.simultaneously([&](Turn& me) { kind.value[me] += me.random().unit(); }); },
                  [&] {
                      for (auto& one : t.plain) one.value += t.random.unit();
                  });
}

Times massBirthsAndDeaths(Trial& t) {
    Valued<Agents> kind(t.model, t.n);
    const auto replace = [&](Turn& me) {
        kind.clone(me);
        kind.remove(me);
    };
    return t.time([&] { kind.simultaneously(replace); },
                  [&] {
                      for (int i = 0; i < t.n; ++i) {
                          t.plain[i].id = 1;
                          t.plain.push_back({2, t.plain[i].place, t.plain[i].value});
                      }
                      std::erase_if(t.plain, [](const auto& one) { return one.id == 1; });
                  });
}

Times cullingAtRandom(Trial& t) {
    Valued<Agents> kind(t.model, 0);
    return t.time(
        [&] {
            for (int i = 0; i < t.n; ++i) kind.add();
            while (kind.count() > 1) kind.remove(kind.pick(t.random));
        },
        [&] {
            t.plain.resize(t.n);
            for (; t.plain.size() > 1; t.plain.pop_back()) t.plain[t.random.below(t.plain.size())] = t.plain.back();
        });
}

Times claims(Trial& t) {
    Valued<Agents> kind(t.model, t.n);
    const auto claim = [&](Turn& me) { me.claim(1 + me.random().below(t.n)); };
    const auto settle = [&](Agent one, Id other) { kind.value[one] += kind.value[kind.find(other)]; };
    std::vector<std::pair<int, int>> filed(t.n);
    return t.time([&] { kind.simultaneously(claim, settle); },
                  [&] {
                      for (int i = 0; i < t.n; ++i) filed[i] = {i, t.random.below(t.n)};
                      t.random.shuffle(filed);
                      for (const auto& [one, other] : filed) t.plain[one].value += t.plain[other].value;
                  });
}

Times events(Trial& t) {
    Valued<Agents> kind(t.model, t.n);
    AgentEvent ring{kind, "ring", [&](Agent one) { ring.after(1 + t.random.below(19), one); }};
    std::priority_queue<std::pair<std::int64_t, int>> queue;
    for (const Agent one : kind) ring.after(1, one);
    for (int i = 0; i < t.n; ++i) queue.emplace(0, i);
    return {timeEach(t.n,
                     [&] {
                         for (int i = 0; i < 10; ++i) t.tick([] {});
                     }),
            timeEach(t.n, [&] {
                for (int i = 0; i < t.n; ++i) {
                    const auto [due, one] = queue.top();
                    queue.pop();
                    queue.emplace(due - 1 - t.random.below(19), one);
                }
            })};
}

/// Everybody steps, and then sums over those of its kind around it.
Times onGrid(Trial& t, double density, int radius, int kinds = 1) {
    Grid grid(t.model, t.side(density), t.side(density), Edges::Wrap);
    std::deque<Valued<GridAgents>> all;
    for (int i = 0; i < kinds; ++i) all.emplace_back(grid, t.n / kinds, std::to_string(i));
    t.scatter(grid.width());
    const auto step = [&] {
        for (auto& kind : all) {
            kind.sumOver([&](Turn& me) {
                kind.walk(me);
                return kind.neighbours(me, moore(radius));
            });
        }
    };
    // A circle as large as the square.
    return t.time(step, [&] { t.sumPlainNeighbours(grid.width(), (radius + 0.5) * 1.128); });
}

Times label(Trial& t, int radius, Capacity capacity) {
    Grid grid(t.model, t.side(0.5), t.side(0.5), Edges::Wrap, capacity);
    Valued<GridAgents> kind(grid, t.n);
    Label<> group(kind, "group", moore(radius));
    for (const Agent one : kind) group.set(one, t.random.below(2));
    std::vector<std::uint8_t> cells(std::size_t{1} * (grid.width() + 2 * radius) * (grid.width() + 2 * radius));
    t.scatter(grid.width());
    const auto turn = [&](Agent one) {
        if (group.countAlike(one) % 8 == 0) kind.moveToFreeCell(one);
    };
    return t.time([&] { kind.shuffled(turn); },
                  [&] {
                      for (auto& one : t.plain) {
                          for (int dy = 0; dy <= 2 * radius; ++dy) {
                              const auto* line =
                                  &cells[((int(one.place.y) + dy) * (grid.width() + 2 * radius)) + int(one.place.x)];
                              one.value += static_cast<double>(std::count(line, line + (2 * radius) + 1, 1));
                          }
                      }
                  });
}

Times nearlyFullGrid(Trial& t) {
    Grid grid(t.model, t.side(0.999), t.side(0.999) + 1, Edges::Wrap, Capacity::One);
    Valued<GridAgents> kind(grid, t.n);
    std::vector<Vec2> free(grid.countFree());
    return t.time([&] { kind.shuffled([&](Agent one) { kind.moveToFreeCell(one); }); },
                  [&] {
                      t.random.shuffle(t.plain);
                      for (auto& one : t.plain) std::swap(one.place, free[t.random.below(free.size())]);
                  });
}

/// The agents fill a square at density 1, in a corner of a plane that is `room` times as wide.
struct Swarm {
    Swarm(Trial& t, double reach, int room)
        : plane(t.model, t.side(1) * room, t.side(1) * room, Edges::Wrap, reach), kind(plane, 0) {
        t.scatter(t.side(1));
        for (const auto& one : t.plain) kind.add(one.place);
    }

    Plane plane;
    Valued<PlaneAgents> kind;
};

Times onPlane(Trial& t, double radius, int room) {
    Swarm swarm(t, radius, room);
    auto& kind = swarm.kind;
    const auto rule = [&](Turn& me) { kind.value[me] = kind.neighbours(me, radius).sum(kind.value); };
    return t.time([&] { kind.simultaneously(rule); }, [&] { t.sumPlainNeighbours(t.side(1), radius); });
}

Times nearest(Trial& t, double reach, int room) {
    Swarm swarm(t, reach, room);
    auto& kind = swarm.kind;
    const auto rule = [&](Turn& me) { kind.value[me] = kind.nearest(me).offset.x; };
    return t.time([&] { kind.simultaneously(rule); }, [&] { t.sumPlainNeighbours(t.side(1), 1.5); });
}

Times jumps(Trial& t) {
    Swarm swarm(t, 1.5, 1);
    auto& kind = swarm.kind;
    const auto rule = [&](Agent one) {
        kind.value[one] = kind.neighbours(one, 1.5).sum(kind.value);
        kind.moveTo(one, swarm.plane.randomPlace(t.random));
    };
    return t.time([&] { kind.shuffled(rule); },
                  [&] {
                      t.scatter(t.side(1));
                      t.sumPlainNeighbours(t.side(1), 1.5);
                  });
}

std::vector<std::vector<Node>> adjacencyOf(const EdgeList& graph) {
    std::vector<std::vector<Node>> lists(graph.nodes);
    for (const Edge& edge : graph.edges) {
        lists[edge.from].push_back(edge.to);
        lists[edge.to].push_back(edge.from);
    }
    return lists;
}

Times buildingNetworks(Trial& t) {
    const EdgeList graph = wattsStrogatz(t.n, 8, 0.1, t.random);
    return {timeEach(t.n,
                     [&] {
                         Sandbox fresh;
                         const Network network(fresh.model, "network", graph);
                     }),
            timeEach(t.n, [&] { sink = adjacencyOf(graph)[0][0]; })};
}

Times onNetwork(Trial& t) {
    const EdgeList graph = barabasiAlbert(t.n, 4, t.random);
    const Network network(t.model, "network", graph);
    Valued<NetworkAgents> kind(network, 0);
    for (int node = 0; node < t.n; ++node) kind.add(node);
    const auto lists = adjacencyOf(graph);
    return t.time([&] { kind.sumOver([&](Turn& me) { return kind.neighbours(me); }); },
                  [&] {
                      for (int node = 0; node < t.n; ++node) {
                          for (const Node other : lists[node]) t.plain[node].place.x += t.plain[other].value;
                      }
                  });
}

Times walkingPastHubs(Trial& t) {
    const EdgeList graph = barabasiAlbert(t.n, 4, t.random);
    const Network network(t.model, "network", graph);
    Valued<NetworkAgents> kind(network, t.n);
    const auto lists = adjacencyOf(graph);
    for (auto& one : t.plain) one.id = t.random.below(t.n);
    return t.time([&] { kind.simultaneously([&](Turn& me) { kind.walk(me); }); },
                  [&] {
                      for (auto& one : t.plain) one.id = t.random.pick(lists[one.id]);
                  });
}

Times rewiring(Trial& t) {
    const EdgeList graph = barabasiAlbert(t.n, 4, t.random);
    Network network(t.model, "network", graph);
    std::vector<std::set<Node>> sets;
    for (const auto& list : adjacencyOf(graph)) sets.emplace_back(list.begin(), list.end());
    return t.time(
        [&] {
            for (int i = 0; i < t.n; ++i) {
                const Edge edge = t.random.pick(graph.edges);
                network.unlink(edge.from, edge.to);
                network.link(edge.from, edge.to);
            }
        },
        [&] {
            for (int i = 0; i < t.n; ++i) {
                const Edge edge = t.random.pick(graph.edges);
                sets[edge.from].erase(edge.to);
                sets[edge.to].erase(edge.from);
                sets[edge.from].insert(edge.to);
                sets[edge.to].insert(edge.from);
            }
        });
}

/// A cell an agent.
Times field(Trial& t) {
    Grid grid(t.model, t.side(1), t.side(1), Edges::Wall);
    const Valued<GridAgents> kind(grid, t.n);
    CellField<float> scent(grid, "scent");
    const int width = grid.width() + 2;
    std::vector<float> cells(std::size_t{1} * width * width);
    std::vector<float> next(cells);
    t.scatter(grid.width());
    return t.time(
        [&] {
            scent.deposit(kind, 1);
            scent.diffuse(0.5, vonNeumann());
            scent.decay(0.1);
            sink = scent.total();
        },
        [&] {
            for (const auto& one : t.plain) cells[((int(one.place.y) + 1) * width) + int(one.place.x) + 1] += 1;
            for (int i = width; i < width * (width - 1); ++i) {
                next[i] =
                    0.9F * (cells[i] / 2 + (cells[i - 1] + cells[i + 1] + cells[i - width] + cells[i + width]) / 8);
            }
            cells.swap(next);
            sink = std::accumulate(cells.begin(), cells.end(), 0.0);
        });
}

const std::pair<std::string_view, Times (*)(Trial&)> kFeatures[]{
    {"A shuffled update", shuffledUpdate},
    {"A simultaneous update", simultaneousUpdate},
    {"All breed and die at once", massBirthsAndDeaths},
    {"Add, then pick and remove all", cullingAtRandom},
    {"Claims on agents", claims},
    {"Events of agents", events},
    {"Grid: neighbours", [](Trial& t) { return onGrid(t, 0.5, 1); }},
    {"Grid: 20 to a cell", [](Trial& t) { return onGrid(t, 20, 1); }},
    {"Grid: 1% full, radius 20", [](Trial& t) { return onGrid(t, 0.01, 20); }},
    {"Grid: 100 kinds", [](Trial& t) { return onGrid(t, 0.5, 1, 100); }},
    {"Grid: free cells, 99.9% full", nearlyFullGrid},
    {"Label: radius 10", [](Trial& t) { return label(t, 10, Capacity::One); }},
    {"Label: shared cells, radius 2", [](Trial& t) { return label(t, 2, Capacity::Many); }},
    {"Plane: 7 neighbours", [](Trial& t) { return onPlane(t, 1.5, 1); }},
    {"Plane: 300 neighbours", [](Trial& t) { return onPlane(t, 10, 1); }},
    {"Plane: all in a corner", [](Trial& t) { return onPlane(t, 1.5, 30); }},
    {"Plane: all jump", jumps},
    {"Plane: nearest", [](Trial& t) { return nearest(t, 1.5, 1); }},
    {"Plane: nearest in a corner, reach 10", [](Trial& t) { return nearest(t, 10, 30); }},
    {"Network: building", buildingNetworks},
    {"Network: neighbours", onNetwork},
    {"Network: walks past hubs", walkingPastHubs},
    {"Network: rewiring", rewiring},
    {"Field: deposit, diffuse, decay, total", field},
};

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
    fmt::print("{:38}{:>18}{:>18}{:>18}\n", "ns an agent; plain C++", "100", "50,000", "500,000");
    for (const auto& [name, feature] : bench::kFeatures) {
        if (argc > 1 && name.find(argv[1]) == std::string_view::npos) continue;
        fmt::print("{:38}", name);
        for (const int n : {100, 50'000, 500'000}) {
            const bench::Times times = bench::inFreshProcess([&, feature = feature] {
                bench::Trial trial(n);
                return feature(trial);
            });
            fmt::print("{:>18}", fmt::format("{:.1f}; {:.1f}", times.ours, times.plain));
        }
        fmt::print("\n");
    }
}
