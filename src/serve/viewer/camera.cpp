#include "serve/viewer/camera.h"

#include <algorithm>
#include <cmath>

namespace orrery::viewer {
namespace {

std::uint16_t sixteenBitsOf(double value, double low, double span) {
    return static_cast<std::uint16_t>(std::lrint(std::clamp((value - low) / span, 0.0, 1.0) * 0xffff));
}

/// Those with an end in view, placed within the whole map.
Json edgesOf(const Map& map, const Box& box, Frame& frame) {
    const std::vector<NetworkLayout::Place>& places = map.layout->places;
    const auto isInView = [&](Node node) {
        const auto [x, y] = places[node];
        return x >= box.west && x < box.east && y >= box.south && y < box.north;
    };
    std::vector<Edge> edges = map.network->edgeList().edges;
    std::erase_if(edges, [&](const Edge& edge) { return !isInView(edge.from) && !isInView(edge.to); });
    // By a hash, so that the same ones are left out in the next frame.
    const std::size_t oneIn = 1 + (edges.size() / Camera::kMaxEdges);
    std::vector<std::uint16_t> ends;
    for (const Edge& edge : edges) {
        if (oneIn > 1 && combine(edge.from, edge.to) % oneIn != 0) continue;
        for (const Node node : {edge.from, edge.to}) {
            ends.push_back(sixteenBitsOf(places[node].x, 0, map.bounds.width));
            ends.push_back(sixteenBitsOf(places[node].y, 0, map.bounds.height));
        }
    }
    return {{"ends", frame.add(ends)}, {"oneIn", oneIn}};
}

}  // namespace

Json Camera::shoot(const View& view, const Atlas& atlas, Families& families, Frame& frame) {
    if (view.map >= atlas.maps().size()) return nullptr;
    const Map& map = atlas.maps()[view.map];
    const Box whole{0, 0, static_cast<double>(map.bounds.width), static_cast<double>(map.bounds.height)};
    const Box asked = view.box.value_or(whole);
    const Box seen{std::max(asked.west, 0.0), std::max(asked.south, 0.0), std::min(asked.east, whole.east),
                   std::min(asked.north, whole.north)};
    if (!(seen.width() > 0 && seen.height() > 0)) return nullptr;

    // The many fields and kinds of a rich world share the bytes that a few would have.
    const std::size_t layers = map.fields.size() + map.tables.size();
    const Tiling tiling(seen, 4 * kMaxTiles / std::max<std::size_t>(layers, 4));
    const Box box = tiling.box();
    Json picture{{"map", view.map},           {"box", {box.west, box.south, box.east, box.north}},
                 {"columns", tiling.columns}, {"lines", tiling.lines},
                 {"fields", Json::array()},   {"kinds", Json::array()}};
    for (const Field* field : map.fields) picture["fields"].push_back(frame.add(strengthsOf(*field, tiling)));
    if (map.network != nullptr) picture["edges"] = edgesOf(map, box, frame);

    std::vector<Census> censuses;
    std::size_t total = 0;
    for (const Table* table : map.tables) {
        total += censuses.emplace_back(takeCensus(*table, Placement(map, *table), tiling, kMaxActors)).total;
    }
    // Two limits, or a population that hovers about one would make the picture flicker.
    wasCrowded_ = total > (wasCrowded_ ? kMaxActors * 4 / 5 : kMaxActors);
    shading_.prepare(view.colour.value_or(atlas.usualColour()), atlas, map, families);
    for (std::size_t kind = 0; kind < censuses.size(); ++kind) {
        picture["kinds"].push_back(wasCrowded_ ? densityOf(kind, censuses[kind], tiling, frame)
                                               : actorsOf(map, kind, censuses[kind], box, frame));
    }
    picture["legend"] = shading_.legend();
    return picture;
}

Json Camera::actorsOf(const Map& map, std::size_t kind, const Census& census, const Box& box, Frame& frame) {
    const Table& table = *map.tables[kind];
    const Placement placement(map, table);
    std::vector<std::uint32_t> ids;
    std::vector<std::uint16_t> places;
    std::vector<std::uint8_t> headings;
    std::vector<std::uint8_t> shades;
    for (const Row row : census.rows) {
        float x = 0;
        float y = 0;
        placement.read(row, 1, &x, &y);
        ids.push_back(static_cast<std::uint32_t>(table.ids()[row]));
        places.push_back(sixteenBitsOf(x, box.west, box.width()));
        places.push_back(sixteenBitsOf(y, box.south, box.height()));
        if (placement.hasHeading()) headings.push_back(std::lrint(placement.headingOf(row) * (256.0F / 360)) & 0xff);
        if (!shading_.isByKind()) shades.push_back(shading_.shadeOf(kind, row));
    }
    return {{"ids", frame.add(ids)},
            {"places", frame.add(places)},
            {"headings", frame.add(headings)},
            {"shades", frame.add(shades)}};
}

Json Camera::densityOf(std::size_t kind, const Census& census, const Tiling& tiling, Frame& frame) {
    // Tiles of average density stay well below full, unless they hold so few that each one counts.
    const double mean = static_cast<double>(census.total) / static_cast<double>(census.tiles.size());
    const double full = std::max(std::ceil(4 * mean), 1.0);
    const auto scale = static_cast<float>(255 / full);
    std::vector<std::uint8_t> densities(census.tiles.size());
    for (std::size_t i = 0; i < densities.size(); ++i) {
        densities[i] = static_cast<std::uint8_t>(std::min(static_cast<float>(census.tiles[i].count) * scale, 255.0F));
    }
    // Each shade is a miss of the cache, and from this far it is only a sample anyway.
    const std::uint32_t block = tiling.side >= 4 ? 2 : 1;
    return {{"densities", frame.add(densities)},
            {"shades", frame.add(shadesOf(kind, census, tiling, block))},
            {"block", block},
            {"full", full},
            {"total", census.total}};
}

std::vector<std::uint8_t> Camera::shadesOf(std::size_t kind, const Census& census, const Tiling& tiling,
                                           std::uint32_t block) {
    if (shading_.isByKind()) return {};
    const std::size_t columns = (tiling.columns + block - 1) / block;
    std::vector<Row> rows(columns * ((tiling.lines + block - 1) / block), kNoRow);
    const Census::Tile* tile = census.tiles.data();
    for (std::uint32_t line = 0; line < tiling.lines; ++line) {
        for (std::uint32_t column = 0; column < tiling.columns; ++column, ++tile) {
            if (tile->count > 0) rows[(line / block * columns) + (column / block)] = tile->someone;
        }
    }
    std::vector<std::uint8_t> shades(rows.size());
    std::ranges::transform(rows, shades.begin(),
                           [&](Row row) { return row == kNoRow ? Shading::kNone : shading_.shadeOf(kind, row); });
    return shades;
}

}  // namespace orrery::viewer
