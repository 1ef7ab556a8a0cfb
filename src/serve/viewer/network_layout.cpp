// Two steps take turns: each node moves to the middle of its neighbours, which draws the network together, and then all
// are spread out evenly again in the order in which they lie. The start comes from distances to four far-flung nodes.

#include "serve/viewer/network_layout.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include <orrery/engine/hash.h>

namespace orrery::viewer {
namespace {

using Place = NetworkLayout::Place;

/// The neighbours of each node, whichever way an edge leads.
class Adjacency {
public:
    explicit Adjacency(const EdgeList& graph) : starts_(graph.nodes + 1), neighbours_(2 * graph.edges.size()) {
        for (const Edge& edge : graph.edges) ++starts_[edge.from], ++starts_[edge.to];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (const Edge& edge : graph.edges) {
            neighbours_[--starts_[edge.from]] = edge.to;
            neighbours_[--starts_[edge.to]] = edge.from;
        }
    }

    [[nodiscard]] Node nodes() const { return static_cast<Node>(starts_.size() - 1); }
    [[nodiscard]] std::span<const Node> of(Node node) const {
        return std::span(neighbours_).subspan(starts_[node], starts_[node + 1] - starts_[node]);
    }

    /// -1 for a node that cannot be reached.
    [[nodiscard]] std::vector<float> stepsFrom(Node start) const {
        std::vector<float> steps(nodes(), -1);
        steps[start] = 0;
        std::vector<Node> reached{start};
        for (std::size_t next = 0; next < reached.size(); ++next) {
            const Node node = reached[next];
            for (const Node neighbour : of(node)) {
                if (steps[neighbour] < 0) steps[reached.emplace_back(neighbour)] = steps[node] + 1;
            }
        }
        return steps;
    }

private:
    std::vector<std::size_t> starts_;
    std::vector<Node> neighbours_;
};

float noiseOf(Node node, std::uint64_t axis) { return static_cast<float>(combine(node, axis) >> 40) * 0x1p-24F; }

std::vector<Place> placeByDistances(const Adjacency& adjacency) {
    Node hub = 0;
    for (Node node = 0; node < adjacency.nodes(); ++node) {
        if (adjacency.of(node).size() > adjacency.of(hub).size()) hub = node;
    }
    // Each pivot is as far as can be from those before.
    std::vector<float> nearest = adjacency.stepsFrom(hub);
    std::vector<std::vector<float>> steps;
    while (steps.size() < 4) {
        steps.push_back(adjacency.stepsFrom(static_cast<Node>(std::ranges::max_element(nearest) - nearest.begin())));
        for (Node node = 0; node < adjacency.nodes(); ++node) {
            nearest[node] = steps.size() == 1 ? steps[0][node] : std::min(nearest[node], steps.back()[node]);
        }
    }
    std::vector<Place> places(adjacency.nodes());
    for (Node node = 0; node < adjacency.nodes(); ++node) {
        places[node] = {steps[0][node] - steps[1][node] + noiseOf(node, 0),
                        steps[2][node] - steps[3][node] + noiseOf(node, 1)};
    }
    return places;
}

/// A far neighbour pulls less, so that a few short cuts do not tear a close-knit group apart.
void drawTogether(const Adjacency& adjacency, float reach, std::vector<Place>& places) {
    for (Node node = 0; node < adjacency.nodes(); ++node) {
        const Place here = places[node];
        Place pull;
        float weights = 0.1F;
        for (const Node neighbour : adjacency.of(node)) {
            const Place way{places[neighbour].x - here.x, places[neighbour].y - here.y};
            const float weight = 1 / (1 + (((way.x * way.x) + (way.y * way.y)) / (reach * reach)));
            pull = {pull.x + (weight * way.x), pull.y + (weight * way.y)};
            weights += weight;
        }
        places[node] = {here.x + (pull.x / weights), here.y + (pull.y / weights)};
    }
}

/// Gives each node an equal share of the rectangle, by halving its longer side again and again.
void spreadOut(std::span<Node> nodes, Place low, Place high, std::vector<Place>& places) {
    if (nodes.size() == 1) {
        places[nodes[0]] = {(low.x + high.x) / 2, (low.y + high.y) / 2};
        return;
    }
    const auto axis = high.x - low.x >= high.y - low.y ? &Place::x : &Place::y;
    const std::size_t half = nodes.size() / 2;
    std::ranges::nth_element(nodes, nodes.begin() + half, {}, [&](Node node) { return places[node].*axis; });
    Place firstHigh = high;
    Place secondLow = low;
    firstHigh.*axis = secondLow.*axis =
                          std::lerp(low.*axis, high.*axis, static_cast<float>(half) / static_cast<float>(nodes.size()));
    spreadOut(nodes.first(half), low, firstHigh, places);
    spreadOut(nodes.subspan(half), secondLow, high, places);
}

/// Shirley and Chiu's map from the square ±1 to the unit disc, which keeps areas in proportion.
Place ontoDisc(Place place) {
    constexpr float kEighthTurn = 0.78539816F;
    if (place.x == 0 && place.y == 0) return place;
    const bool isWide = std::abs(place.x) > std::abs(place.y);
    const float radius = isWide ? place.x : place.y;
    const float angle = kEighthTurn * (isWide ? place.y / place.x : 2 - (place.x / place.y));
    return {radius * std::cos(angle), radius * std::sin(angle)};
}

}  // namespace

NetworkLayout layOut(const EdgeList& graph, const NetworkLayout& earlier) {
    if (graph.nodes == 0) return {};
    const Adjacency adjacency(graph);
    const bool hasGrown = !earlier.places.empty() && earlier.places.size() * 2 > graph.nodes;
    std::vector<Place> places = hasGrown ? earlier.inSquare : placeByDistances(adjacency);
    places.resize(graph.nodes);

    constexpr std::size_t kWork = 3'000'000;
    const std::size_t rounds =
        std::clamp<std::size_t>(kWork / (graph.nodes + graph.edges.size()), 1, hasGrown ? 2 : 60);
    const float spacing = 2 / std::sqrt(static_cast<float>(graph.nodes));
    std::vector<Node> nodes(graph.nodes);
    std::iota(nodes.begin(), nodes.end(), 0);
    spreadOut(nodes, {-1, -1}, {1, 1}, places);
    for (std::size_t round = 0; round < rounds; ++round) {
        const float reach = std::lerp(0.5F, 2 * spacing, static_cast<float>(round) / static_cast<float>(rounds));
        for (int sweep = 0; sweep < 3; ++sweep) drawTogether(adjacency, reach, places);
        spreadOut(nodes, {-1, -1}, {1, 1}, places);
    }

    NetworkLayout layout{.inSquare = places};
    const float radius = std::ceil(1.2F / spacing);
    for (Node node = 0; node < graph.nodes; ++node) {
        // A little disorder, since rings of dots make moiré.
        const Place unit = ontoDisc(places[node]);
        layout.places.push_back({(radius * (unit.x + 1)) + 0.8F + (0.4F * noiseOf(node, 0)),
                                 (radius * (unit.y + 1)) + 0.8F + (0.4F * noiseOf(node, 1))});
    }
    layout.side = static_cast<std::uint32_t>(2 * (radius + 1));
    return layout;
}

}  // namespace orrery::viewer
