#pragma once

#include <optional>
#include <vector>

#include "run/input/document.h"
#include "run/report/chart.h"
#include "serve/viewer/atlas.h"

namespace orrery::viewer {

class Frame;

/// Keeps one watcher's copy of a history, and of the charts that are drawn from it, up to date.
class ChartFeed {
public:
    /// The points that are new or have changed; null if there are none.
    [[nodiscard]] Json news(const History& history, const std::vector<Chart>& charts, Frame& frame);

private:
    std::size_t points_ = 0;
    double rowsInFirst_ = 0;  ///< It grows when points are merged.
    double rowsInLast_ = 0;
};

/// Each kind's unnamed genes, such as a network's weights, of which a run records nothing: how far the average one's
/// mean has moved, and its deviation. They are taken from a sample, and only while somebody watches.
class GeneHistory {
public:
    explicit GeneHistory(const Atlas& atlas);
    GeneHistory(const GeneHistory&) = delete;
    GeneHistory& operator=(const GeneHistory&) = delete;

    /// Once for any one tick.
    void sample(const Atlas& atlas);

    [[nodiscard]] const History& history() const { return *history_; }
    [[nodiscard]] const std::vector<Chart>& charts() const { return charts_; }

private:
    std::vector<std::vector<Table::Moments>> starts_;  ///< For each kind.
    std::vector<Series> series_;
    std::optional<History> history_;
    std::vector<Chart> charts_;
    std::optional<Tick> sampled_;
};

}  // namespace orrery::viewer
