#include "serve/viewer/portrait.h"

#include <algorithm>
#include <cmath>

#include <orrery/engine/mind.h>

#include "engine/seek.h"
#include "run/statistics.h"

namespace orrery::viewer {
namespace {

Json describeFaculties(const std::vector<Faculty>& faculties, Frame& frame) {
    constexpr std::size_t kMaxWeights = 4096;
    Json list = Json::array();
    for (const Faculty& faculty : faculties) {
        Json rays = Json::array();
        for (const Faculty::Ray& ray : faculty.rays) rays.push_back({ray.angle, ray.distance});
        Json hidden = Json::array();
        for (const std::vector<float>& layer : faculty.hidden) hidden.push_back(frame.add(layer));
        list.push_back(
            {{"name", faculty.name},
             {"values", frame.add(faculty.values)},
             {"labels", faculty.labels},
             {"rays", rays},
             {"radius", faculty.radius},
             {"active", faculty.active},
             {"hidden", hidden},
             {"weights", frame.add(faculty.weights.size() <= kMaxWeights ? faculty.weights : std::vector<float>{})}});
    }
    return list;
}

void addCells(Json& portrait, const Atlas::Kind& kind, Row row, Frame& frame) {
    Json values = Json::array();
    Json genes = Json::array();
    std::vector<float> genome;
    for (const TableCell& cell : kind.cells) {
        const double value = toDouble(cell.column->number(row, cell.index));
        if (cell.named != nullptr) {
            genes.push_back(
                {{"name", cell.name}, {"value", value}, {"min", cell.named->min}, {"max", cell.named->max}});
        } else if (isGene(cell)) {
            genome.push_back(static_cast<float>(value));
        } else if (const std::string* label = labelOf(*cell.column, value)) {
            values.push_back(Json::array({cell.name, *label}));
        } else {
            values.push_back(Json::array({cell.name, value}));
        }
    }
    portrait.update({{"values", values}, {"genes", genes}, {"genome", frame.add(genome)}});
}

}  // namespace

Portrait::Portrait(Id id, const Families& families) : actor_{id} {
    if (id == kNoId) return;
    const auto [first, second] = families.parentsOf(id);
    parents_ = {Trace{first}, Trace{second}};
}

bool Portrait::Trace::isAlive(const Atlas& atlas) {
    for (std::size_t number = 0; number < atlas.kinds().size() && !isGone; ++number) {
        if (kind.value_or(number) != number) continue;
        row = seekRow(*atlas.kinds()[number].table, id, row);
        if (row == kNoRow) continue;
        kind = number;
        return true;
    }
    isGone = true;
    return false;
}

void Portrait::addPlace(Json& portrait, const Atlas& atlas, const Table& table) {
    for (std::size_t number = 0; number < atlas.maps().size(); ++number) {
        const Map& map = atlas.maps()[number];
        if (std::ranges::count(map.tables, &table) == 0) continue;
        const Placement placement(map, table);
        Place place{number};
        placement.read(actor_.row, 1, &place.x, &place.y);
        if (!std::isfinite(place.x + place.y)) continue;
        place_ = place;
        portrait["place"] = {
            {"map", number}, {"x", place.x}, {"y", place.y}, {"heading", placement.headingOf(actor_.row)}};
    }
}

View Portrait::tracked(View view) const {
    if (!view.isTracking || !view.box || !place_ || place_->map != view.map) return view;
    const double across = view.box->width() / 2;
    const double up = view.box->height() / 2;
    view.box = {place_->x - across, place_->y - up, place_->x + across, place_->y + up};
    return view;
}

Json Portrait::paint(const Atlas& atlas, Families& families, Frame& frame) {
    Json portrait{{"id", id()}, {"alive", actor_.isAlive(atlas)}};
    if (actor_.isGone) return portrait;
    const Atlas::Kind& kind = atlas.kinds()[*actor_.kind];
    portrait.update({{"kind", *actor_.kind}, {"family", families.familyOf(id())}, {"parents", Json::array()}});
    for (Trace& parent : parents_) {
        if (parent.id != kNoId) portrait["parents"].push_back({{"id", parent.id}, {"alive", parent.isAlive(atlas)}});
    }
    addCells(portrait, kind, actor_.row, frame);
    addPlace(portrait, atlas, *kind.table);
    for (const MindReader* reader : atlas.simulation().all<MindReader>()) {
        const std::optional<Mind> mind = reader->mindOf(id());
        if (!mind) continue;
        portrait["mind"] = {{"sensors", describeFaculties(mind->sensors, frame)},
                            {"brains", describeFaculties(mind->brains, frame)},
                            {"actuators", describeFaculties(mind->actuators, frame)}};
    }
    return portrait;
}

}  // namespace orrery::viewer
