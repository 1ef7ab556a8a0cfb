#include "run/report/sweep_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <ranges>

#include "run/report/page.h"
#include "run/sweep/number.h"
#include "run/wording.h"

namespace orrery {
namespace {

/// More than this in one chart cannot be read.
constexpr std::size_t kMostGroups = 24;

struct RunGroup {
    std::string label;
    std::vector<const SweepRow*> rows;
};

/// In the order first seen.
template <class LabelOf>
std::vector<RunGroup> groupRuns(const SweepRows& rows, const LabelOf& labelOf) {
    std::vector<RunGroup> groups;
    std::map<std::string, std::size_t> places;
    for (const auto& [run, row] : rows) {
        const auto [place, fresh] = places.try_emplace(labelOf(row), groups.size());
        if (fresh) groups.push_back({place->first, {}});
        groups[place->second].rows.push_back(&row);
    }
    return groups;
}

std::string cellNamed(const Cells& cells, const std::string& name) {
    const auto found = std::ranges::find(cells, name, &Cells::value_type::first);
    return found == cells.end() || found->second.empty() ? "default" : found->second;
}

/// Joins neighbouring values of one key until the groups fit a chart.
std::vector<RunGroup> fewEnough(std::vector<RunGroup> groups) {
    if (groups.size() <= kMostGroups) return groups;
    std::ranges::stable_sort(groups, {},
                             [](const RunGroup& group) { return readNumber<double>(group.label).value_or(0); });
    std::vector<RunGroup> joined(kMostGroups / 2);
    for (std::size_t bin = 0; bin < joined.size(); ++bin) {
        const std::span members(&groups[bin * groups.size() / joined.size()],
                                groups.data() + ((bin + 1) * groups.size() / joined.size()));
        joined[bin].label = members.front().label + " to " + members.back().label;
        for (const RunGroup& member : members) std::ranges::copy(member.rows, std::back_inserter(joined[bin].rows));
    }
    return joined;
}

struct Estimate {
    double mean;
    double margin;  ///< Half the 95% confidence interval; 0 for a single run.
    std::size_t runs;
};

/// The 97.5th percentile of Student's t: exact for few degrees of freedom, then within 0.5% by its series.
double studentT(std::size_t freedom) {
    constexpr std::array kFew{12.706, 4.303, 3.182, 2.776, 2.571};
    const auto n = static_cast<double>(freedom);
    return freedom <= kFew.size() ? kFew[freedom - 1]
                                  : 1.96 + (2.3723 / n) + (2.8225 / (n * n)) + (2.556 / (n * n * n));
}

Estimate estimate(const RunGroup& group, const std::string& statistic) {
    std::vector<double> values;
    for (const SweepRow* row : group.rows) {
        const std::optional<double> value = readNumber<double>(cellNamed(row->statistics, statistic));
        if (value && std::isfinite(*value)) values.push_back(*value);
    }
    if (values.empty()) return {0, 0, 0};
    const auto runs = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / runs;
    double squares = 0;
    for (const double value : values) squares += (value - mean) * (value - mean);
    return {mean, values.size() < 2 ? 0 : studentT(values.size() - 1) * std::sqrt(squares / (runs - 1) / runs),
            values.size()};
}

/// With the digits that tell apart values which differ by a tenth of `spread`.
std::string roundedFor(double value, double spread) {
    const double decimals = 1 - std::floor(std::log10(spread));
    if (!(decimals < 7 && std::abs(value) < 1e15)) return fmt::format("{:.6g}", value);
    if (decimals > 0) return fmt::format("{:.{}f}", value, static_cast<int>(decimals));
    return (value <= -0.5 ? "-" : "") + grouped(std::llround(std::abs(value)));
}

std::string inWords(const Estimate& estimate) {
    const std::string margin = estimate.runs > 1 ? " ± " + roundedFor(estimate.margin, estimate.margin) : "";
    return fmt::format("<b>{}</b>{}", roundedFor(estimate.mean, estimate.margin), margin);
}

/// Nothing if the statistic is the same in every run.
std::string estimatesFigure(const std::string& statistic, const std::string& by, const std::vector<RunGroup>& groups) {
    std::vector<Estimate> estimates;
    double low = INFINITY;
    double high = -INFINITY;
    for (const RunGroup& group : groups) {
        const auto [mean, margin, runs] = estimates.emplace_back(estimate(group, statistic));
        if (runs == 0) continue;
        low = std::min(low, mean - margin);
        high = std::max(high, mean + margin);
    }
    if (!(low < high)) return "";
    const auto percent = [&](double value) { return 3 + (94 * (value - low) / (high - low)); };
    std::string lines;
    for (std::size_t i = 0; i < groups.size(); ++i) {
        const auto [mean, margin, runs] = estimates[i];
        const std::size_t all = groups[i].rows.size();
        const std::string count = runs == all ? std::to_string(runs) : fmt::format("{} of {}", runs, all);
        if (runs == 0) {
            lines += fmt::format("<tr><td>{}</td><td></td><td>–</td><td>n = {}</td></tr>\n", escaped(groups[i].label),
                                 count);
            continue;
        }
        lines += fmt::format(
            R"(<tr><td>{}</td><td><svg height="16"><line x1="{:.1f}%" x2="{:.1f}%" y1="8" y2="8"/><circle cx="{:.1f}%" cy="8" r="4.5"/></svg></td>)"
            "<td>{}</td><td>n = {}</td></tr>\n",
            escaped(groups[i].label), percent(mean - margin), percent(mean + margin), percent(mean),
            inWords(estimates[i]), count);
    }
    lines += fmt::format(
        R"(<tr><td></td><td><small class="ends"><span>{}</span><span>{}</span></small></td><td></td><td></td></tr>)",
        roundedFor(low, high - low), roundedFor(high, high - low));
    return fmt::format(
        R"(<figure><figcaption><h2>{}</h2><small>{}</small></figcaption><table class="estimates">{}</table></figure>)",
        escaped(statistic), escaped(by), lines);
}

std::vector<RunGroup> groupByKeys(const SweepRows& rows, std::span<const std::string> keys) {
    return groupRuns(rows, [&](const SweepRow& row) {
        std::string label;
        for (const std::string& key : keys) label += (label.empty() ? "" : " · ") + cellNamed(row.labels, key);
        return keys.empty() ? "all runs" : label;
    });
}

std::string estimatesFigures(const SweepRows& rows) {
    std::vector<std::string> keys = namesIn(rows, &SweepRow::labels);
    // The runs that a sweep was forked from count as replicates.
    std::erase_if(keys, [](const std::string& key) { return key == "from" || key.ends_with(".from"); });
    std::vector<std::pair<std::string, std::vector<RunGroup>>> views{
        {fmt::to_string(fmt::join(keys, " · ")), groupByKeys(rows, keys)}};
    if (views[0].second.size() > kMostGroups) {
        views.clear();
        for (const std::string& key : keys) views.emplace_back(key, fewEnough(groupByKeys(rows, {&key, 1})));
    }
    std::string figures;
    for (const std::string& statistic : namesIn(rows, &SweepRow::statistics)) {
        for (const auto& [by, groups] : views)
            figures += estimatesFigure(statistic, by.empty() ? "" : "by " + by, groups);
    }
    return figures;
}

}  // namespace

std::string sweepPage(const std::string& name, const SweepRows& rows, std::uint64_t runs) {
    std::string tiles = tile("Runs", grouped(rows.size()), "of " + grouped(runs));
    for (const RunGroup& group : groupRuns(rows, [](const SweepRow& row) { return row.ending(); })) {
        tiles += tile(escaped(group.label), grouped(group.rows.size()), "runs");
    }
    return page({.name = name,
                 .subtitle = rows.size() == runs ? "A sweep" : "A sweep, not yet complete",
                 .tiles = tiles,
                 .figures = estimatesFigures(rows),
                 .details = "",
                 .footer = "Each dot is the mean of the runs' last values, and each line its 95% confidence interval. "
                           "Births and deaths are those of the whole run. "
                           "A run with no value, as for the genes of an extinct kind, is left out. "
                           "Every run has a row in <code>runs.csv</code>, and a folder with its own report."});
}

}  // namespace orrery
