#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <orrery/run/model.h>

#include "run/history.h"
#include "run/report/palette.h"

namespace orrery {

struct ChartLine {
    std::size_t series;  ///< Its index in the history.
    std::string label;
    Colour colour;
    bool dashed = false;
};

struct Chart {
    std::string title;
    std::string note;
    std::vector<ChartLine> lines;
    bool stacked = false;  ///< Areas on top of each other, the first at the bottom.
};

/// An SVG element with the axes, the lines and a mark at each change. It holds no text but numbers.
[[nodiscard]] std::string drawChart(const Chart& chart, const History& history, std::span<const Change> changes);

}  // namespace orrery
