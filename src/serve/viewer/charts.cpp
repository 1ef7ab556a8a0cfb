#include "serve/viewer/charts.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "serve/viewer/frame.h"

namespace orrery::viewer {
namespace {

Json describeCharts(const std::vector<Chart>& charts) {
    Json list = Json::array();
    for (const Chart& chart : charts) {
        Json lines = Json::array();
        for (const ChartLine& line : chart.lines) {
            lines.push_back(
                {{"series", line.series}, {"label", line.label}, {"colour", line.colour}, {"dashed", line.dashed}});
        }
        list.push_back({{"title", chart.title}, {"note", chart.note}, {"lines", lines}});
    }
    return list;
}

bool isUnnamedGene(const TableCell& cell) { return cell.named == nullptr && isGene(cell); }

/// The root of the genes' mean variance; NaN for nobody.
double spreadOfGenes(const Atlas::Kind& kind) {
    constexpr Row kSampleSize = 256;
    const Table& table = *kind.table;
    double variances = 0;
    double genes = 0;
    for (const TableCell& cell : kind.cells) {
        if (!isUnnamedGene(cell)) continue;
        double count = 0;
        double sum = 0;
        double squares = 0;
        for (Row row = 0; row < table.rows(); row += 1 + (table.rows() / kSampleSize)) {
            if (!table.alive(row)) continue;
            const double value = toDouble(cell.column->number(row, cell.index));
            ++count;
            sum += value;
            squares += value * value;
        }
        if (count == 0) return std::nan("");
        variances += std::max((squares - (sum * sum / count)) / count, 0.0);
        ++genes;
    }
    return genes > 0 ? std::sqrt(variances / genes) : std::nan("");
}

}  // namespace

Json ChartFeed::news(const History& history, const std::vector<Chart>& charts, Frame& frame) {
    const std::span<const History::Point> points = history.points();
    if (points.empty()) return nullptr;
    const bool wereMerged = points.front().tick.count != rowsInFirst_;
    const bool lastHasGrown = points.back().tick.count != rowsInLast_;
    rowsInFirst_ = points.front().tick.count;
    rowsInLast_ = points.back().tick.count;
    const std::size_t known = std::exchange(points_, points.size());
    if (!wereMerged && !lastHasGrown && known == points.size()) return nullptr;

    const std::size_t first = wereMerged ? 0 : known - 1;
    std::vector<double> ticks;
    std::vector<float> values;
    for (const History::Point& point : points.subspan(first)) {
        ticks.push_back(point.tick.mean());
        for (const Spread& value : point.values)
            values.push_back(static_cast<float>(std::clamp(value.mean(), -3e38, 3e38)));
    }
    return {{"charts", describeCharts(charts)}, {"first", first}, {"ticks", ticks}, {"values", frame.add(values)}};
}

GeneSpread::GeneSpread(const Atlas& atlas) {
    Chart chart{"Genetic diversity", "Deviation of a gene among the living", {}};
    for (const Atlas::Kind& kind : atlas.kinds()) {
        const std::size_t number = series_.size();
        series_.push_back({Role::Measure, nullptr, kind.table->name(), {}});
        if (std::ranges::any_of(kind.cells, isUnnamedGene))
            chart.lines.push_back({number, kind.table->name(), kindColour(number)});
    }
    if (!chart.lines.empty()) charts_.push_back(std::move(chart));
    history_.emplace(series_);
}

void GeneSpread::sample(const Atlas& atlas) {
    const Tick now = atlas.simulation().time();
    if (charts_.empty() || std::exchange(sampled_, now) == now) return;
    std::vector<Number> spreads;
    for (const Atlas::Kind& kind : std::span(atlas.kinds()).first(series_.size()))
        spreads.emplace_back(spreadOfGenes(kind));
    history_->add(now, spreads);
}

}  // namespace orrery::viewer
