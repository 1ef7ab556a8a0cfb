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
        list.push_back({{"title", chart.title}, {"note", chart.note}, {"stacked", chart.stacked}, {"lines", lines}});
    }
    return list;
}

bool isUnnamedGene(const TableCell& cell) { return cell.named == nullptr && isGene(cell); }

/// Of each unnamed gene, in a sample of the living; none if there is nobody.
std::vector<Table::Moments> momentsOfGenes(const Atlas::Kind& kind) {
    constexpr Row kSampleSize = 1024;
    const Table& table = *kind.table;
    std::vector<Row> rows;
    for (Row row = 0; row < table.rows(); row += 1 + (table.rows() / kSampleSize)) {
        if (table.alive(row)) rows.push_back(row);
    }
    std::vector<Table::Moments> moments;
    for (const TableCell& cell : kind.cells) {
        if (!isUnnamedGene(cell) || rows.empty()) continue;
        double mean = 0;
        double meanSquare = 0;
        for (const Row row : rows) {
            const double value = toDouble(cell.column->number(row, cell.index));
            mean += value / static_cast<double>(rows.size());
            meanSquare += value * value / static_cast<double>(rows.size());
        }
        moments.push_back({mean, std::sqrt(std::max(meanSquare - (mean * mean), 0.0))});
    }
    return moments;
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

GeneHistory::GeneHistory(const Atlas& atlas) {
    Chart chart{"Genes", "Shift since the start, and spread", {}};
    for (const Atlas::Kind& kind : atlas.kinds()) {
        const Colour colour = kindColour(starts_.size());
        starts_.emplace_back();
        for (const bool isSpread : {false, true}) {
            const std::string label = kind.name + (isSpread ? " spread" : " shift");
            if (std::ranges::any_of(kind.cells, isUnnamedGene))
                chart.lines.push_back({series_.size(), label, colour, isSpread});
            series_.push_back({Role::Measure, nullptr, label, {}});
        }
    }
    if (!chart.lines.empty()) charts_.push_back(std::move(chart));
    history_.emplace(series_);
}

void GeneHistory::sample(const Atlas& atlas) {
    const Tick now = atlas.simulation().time();
    if (charts_.empty() || std::exchange(sampled_, now) == now) return;
    std::vector<Number> values;
    for (std::size_t kind = 0; kind < starts_.size(); ++kind) {
        const std::vector<Table::Moments> genes = momentsOfGenes(atlas.kinds()[kind]);
        if (starts_[kind].empty()) starts_[kind] = genes;
        double shift = 0;
        double spread = 0;
        for (std::size_t gene = 0; gene < genes.size(); ++gene) {
            shift += std::abs(genes[gene].mean - starts_[kind].at(gene).mean);
            spread += genes[gene].deviation;
        }
        const double count = genes.empty() ? std::nan("") : static_cast<double>(genes.size());
        values.insert(values.end(), {shift / count, spread / count});
    }
    history_->add(now, values);
}

}  // namespace orrery::viewer
