#include "run/report/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "run/wording.h"

namespace orrery {
namespace {

constexpr double kChartWidth = 520;
constexpr double kChartHeight = 250;
constexpr double kPlotLeft = 48;
constexpr double kPlotRight = kChartWidth - 18;
constexpr double kPlotTop = 10;
constexpr double kPlotBottom = kChartHeight - 26;

/// Maps values to pixels.
struct ChartAxis {
    double low;
    double high;
    double step;  ///< Between marks: 1, 2 or 5 times a power of ten.
    double from;
    double to;

    [[nodiscard]] double place(double value) const { return from + ((value - low) / (high - low) * (to - from)); }

    [[nodiscard]] std::vector<double> marks() const {
        std::vector<double> marks;
        const double first = std::ceil(low / step);
        for (double n = first; n * step <= high + (step / 1000) && n < first + 10; ++n) marks.push_back(n * step);
        return marks;
    }
};

double roundStep(double span) {
    const double least = span / 6;
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double multiple : {1, 2, 5}) {
        if (multiple * power >= least) return multiple * power;
    }
    return 10 * power;
}

ChartAxis tickAxis(const History& history) {
    const double first = history.points().front().tick.low;
    const double last = std::max(history.points().back().tick.high, first + 1);
    return {first, last, std::max(roundStep(last - first), 1.0), kPlotLeft, kPlotRight};
}

/// It always shows zero, so that a small change looks small.
ChartAxis valueAxis(const Chart& chart, const History& history) {
    constexpr double kLargest = 1e300;
    double low = 0;
    double high = 0;
    for (const History::Point& point : history.points()) {
        double stack = 0;
        for (const ChartLine& line : chart.lines) {
            const Spread& value = point.values[line.series];
            low = std::min(low, value.low);
            high = std::max(high, chart.stacked ? stack += value.mean() : value.high);
        }
    }
    low = std::max(low, -kLargest);
    high = high - low < 1 / kLargest ? 1 : std::min(high, kLargest);
    const double step = roundStep(high - low);
    return {std::floor(low / step) * step, std::ceil((high / step) - 1e-9) * step, step, kPlotBottom, kPlotTop};
}

class Plot {
public:
    Plot(const Chart& chart, const History& history)
        : points_(history.points()), x_(tickAxis(history)), y_(valueAxis(chart, history)) {}

    [[nodiscard]] std::string axes() const {
        std::string svg;
        for (const double mark : y_.marks()) {
            svg += fmt::format(R"(<path class="{}" d="M{} {:.1f}H{}"/><text class="y" x="{}" y="{:.1f}">{}</text>)",
                               mark == 0 ? "zero" : "grid", kPlotLeft, y_.place(mark), kPlotRight, kPlotLeft - 7,
                               y_.place(mark) + 4, compact(mark));
        }
        for (const double mark : x_.marks()) {
            svg += fmt::format(R"(<path class="zero" d="M{0:.1f} {1}v4"/><text x="{0:.1f}" y="{2}">{3}</text>)",
                               x_.place(mark), kPlotBottom, kPlotBottom + 18, compact(mark));
        }
        return svg;
    }

    [[nodiscard]] std::string marks(std::span<const Change> changes) const {
        std::string path;
        for (const Change& change : changes) {
            path += fmt::format("M{:.1f} {}V{}", x_.place(static_cast<double>(change.at)), kPlotTop, kPlotBottom);
        }
        return fmt::format(R"(<path class="change" d="{}"/>)", path);
    }

    /// Where rows were merged, a pale band shows their range.
    [[nodiscard]] std::string line(const ChartLine& line) const {
        std::string path;
        std::string bands;
        const auto isKnown = [&](const History::Point& point) {
            return std::isfinite(point.values[line.series].mean());
        };
        // Each stretch between gaps has a line and a band of its own.
        for (auto point = points_.begin(); (point = std::find_if(point, points_.end(), isKnown)) != points_.end();) {
            std::string upper;
            std::string lower;
            for (; point != points_.end() && isKnown(*point); ++point) {
                const Spread& value = point->values[line.series];
                // A step of no length makes a lone point show.
                path += upper.empty() ? 'M' + at(*point, value.mean()) + "h0" : 'L' + at(*point, value.mean());
                upper += at(*point, value.high);
                lower.insert(0, at(*point, value.low));
            }
            bands += fmt::format(R"(<polygon class="band" fill="#{:06x}" points="{}{}"/>)", line.colour, upper, lower);
        }
        return fmt::format(R"({}<path class="line{}" stroke="#{:06x}" d="{}"/>)",
                           points_[0].tick.count > 1 ? bands : "", line.dashed ? " dashed" : "", line.colour, path);
    }

    /// Raises `floor`, which has a height for each point, by the line's values.
    [[nodiscard]] std::string area(const ChartLine& line, std::vector<double>& floor) const {
        std::string upper;
        std::string lower;
        for (std::size_t i = 0; i < points_.size(); ++i) {
            lower.insert(0, at(points_[i], floor[i]));
            floor[i] += points_[i].values[line.series].mean();
            upper += at(points_[i], floor[i]);
        }
        return fmt::format(R"(<polygon class="area" fill="#{:06x}" points="{}{}"/>)", line.colour, upper, lower);
    }

private:
    [[nodiscard]] std::string at(const History::Point& point, double value) const {
        return fmt::format("{:.1f},{:.1f} ", x_.place(point.tick.mean()), y_.place(std::clamp(value, y_.low, y_.high)));
    }

    std::span<const History::Point> points_;
    ChartAxis x_;
    ChartAxis y_;
};

}  // namespace

std::string drawChart(const Chart& chart, const History& history, std::span<const Change> changes) {
    const Plot plot(chart, history);
    std::string svg = plot.axes();
    std::vector<double> floor(history.points().size());
    for (const ChartLine& line : chart.lines) svg += chart.stacked ? plot.area(line, floor) : plot.line(line);
    if (!changes.empty()) svg += plot.marks(changes);
    return fmt::format(R"(<svg viewBox="0 0 {} {}" aria-hidden="true">{}</svg>)", kChartWidth, kChartHeight, svg);
}

}  // namespace orrery
