#include "serve/viewer/atlas.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "run/statistics.h"
#include "serve/viewer/orders.h"

namespace orrery::viewer {
namespace {

void readCoordinates(const AnyColumn& column, Row first, Row count, float* places) {
    withValueType(column.type(), [&]<class T>(T) {
        const T* values = Column<T>(column).values(first).data();
        const std::size_t width = column.options().width;
        if (std::same_as<T, float> && width == 1) {
            std::memcpy(places, values, count * sizeof(float));
            return;
        }
        for (Row i = 0; i < count; ++i)
            places[i] = static_cast<float>(values[i * width]) + (std::integral<T> ? 0.5F : 0);
    });
}

const AnyColumn* columnOfWidth(const Table& table, std::string_view name, std::uint32_t width) {
    const AnyColumn* column = table.findColumn(name);
    return column != nullptr && column->options().width == width ? column : nullptr;
}

}  // namespace

Placement::Placement(const Map& map, const Table& table)
    : table_(&table),
      layout_(map.layout),
      sharesNodes_(layout_ != nullptr && (map.tables.size() > 1 || table.count() != layout_->places.size())),
      x_(table.findColumn(layout_ ? "node" : "x")),
      y_(table.findColumn("y")),
      heading_(columnOfWidth(table, "heading", 1)),
      velocity_(columnOfWidth(table, "velocity", 2)) {
    if (const auto found = std::ranges::find(map.guests, &table, &Guest::table); found != map.guests.end())
        guest_ = &*found;
}

void Placement::read(Row first, Row count, float* x, float* y) const {
    if (guest_ != nullptr) {
        for (Row i = 0; i < count; ++i) {
            const Guest::Stance stance = guest_->stanceOf(first + i);
            x[i] = stance.x;
            y[i] = stance.y;
        }
        return;
    }
    if (layout_ == nullptr) {
        readCoordinates(*x_, first, count, x);
        readCoordinates(*y_, first, count, y);
        return;
    }
    const Column<Node> nodes(*x_);
    for (Row i = 0; i < count; ++i) {
        const NetworkLayout::Place place = layout_->places[table_->alive(first + i) ? nodes[first + i] : 0];
        // Each has a spot of its own beside the node, so that a crowd shows.
        const std::uint64_t spot = mix(table_->ids()[first + i]);
        const auto aside = [&](int shift) {
            return sharesNodes_ ? static_cast<std::int8_t>(spot >> shift) / 400.0F : 0;
        };
        x[i] = place.x + aside(0);
        y[i] = place.y + aside(8);
    }
}

float Placement::headingOf(Row row) const {
    double degrees = 0;
    if (guest_ != nullptr) {
        degrees = guest_->stanceOf(row).heading;
    } else if (heading_ != nullptr) {
        degrees = toDouble(heading_->number(row));
    } else if (velocity_ != nullptr) {
        const double radians = std::atan2(toDouble(velocity_->number(row, 1)), toDouble(velocity_->number(row, 0)));
        degrees = radians * 180 / std::numbers::pi;
    }
    return std::abs(degrees) < 1e6 ? static_cast<float>(degrees) : 0;
}

void Atlas::survey(const Simulation& simulation) {
    simulation_ = &simulation;
    parts_ = simulation.all().size();
    kinds_.clear();
    for (const Table* table : simulation.all<Table>()) {
        std::vector<TableCell> cells = cellsOf(*table);
        // Of very many, those with names of their own matter most.
        std::ranges::stable_partition(
            cells, [](const TableCell& cell) { return cell.named != nullptr || cell.column->options().width <= 4; });
        cells.resize(std::min(cells.size(), kMaxCells));
        kinds_.push_back({table, table->name(), std::move(cells)});
    }

    maps_.clear();
    for (const WorldMap& map : mapsOf(simulation)) maps_.push_back({map});
    if (!maps_.empty()) {
        maps_[0].guests = guests_;
        for (const auto& [table, name, cells, stanceOf] : guests_) {
            kinds_.push_back({table, name, {cells.begin(), cells.begin() + std::min(cells.size(), kMaxCells)}});
            maps_[0].tables.push_back(table);
        }
    }
    for (const NetworkLinks* network : simulation.all<NetworkLinks>()) {
        NetworkLayout& layout = layouts_[network->name()];
        if (layout.places.size() != network->nodes()) layout = layOut(network->edgeList(), layout);
        const Bounds square{layout.side, layout.side, Edges::Wall};
        maps_.push_back({{.bounds = square, .tables = network->residents()}, network, &layout});
    }

    const bool isAlone = !maps_.empty() && guests_.empty() && maps_[0].tables.size() == 1 && maps_[0].fields.empty();
    const AnyColumn* groups = isAlone ? groupingOf(*maps_[0].tables[0]).column : nullptr;
    usualColour_ = groups == nullptr ? "kind" : std::string(kByColumn) + groups->name();
}

bool Atlas::isStale() const {
    const auto hasGrown = [](const Map& map) {
        return map.network && map.network->nodes() != map.layout->places.size();
    };
    return simulation_->all().size() != parts_ || std::ranges::any_of(maps_, hasGrown);
}

std::size_t Atlas::numberOf(const Table* table) const {
    return std::ranges::find(kinds_, table, &Kind::table) - kinds_.begin();
}

const std::string* labelOf(const AnyColumn& column, double value) {
    const std::vector<std::string>& labels = column.options().labels;
    return value >= 0 && value < static_cast<double>(labels.size()) ? &labels[static_cast<std::size_t>(value)]
                                                                    : nullptr;
}

bool isGene(const TableCell& cell) { return cell.named != nullptr || cell.column->name() == "genes"; }

}  // namespace orrery::viewer
