#include "run/report/report.h"

#include <fmt/format.h>

#include <cmath>

#include "run/report/chart_choice.h"
#include "run/report/page.h"
#include "run/report/picture.h"
#include "run/wording.h"

namespace orrery {
namespace {

std::string base64(std::string_view bytes) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::string_view group = bytes.substr(at, 3);
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < group.size(); ++i)
            bits |= std::uint32_t{static_cast<std::uint8_t>(group[i])} << (16 - (8 * i));
        for (std::size_t i = 0; i < 4; ++i) text += i <= group.size() ? kDigits[(bits >> (18 - (6 * i))) & 63U] : '=';
    }
    return text;
}

std::string swatch(Colour colour, std::string_view label, bool dashed = false) {
    return fmt::format(R"(<i class="{}" style="color:#{:06x}"></i>{})", dashed ? "dashed" : "", colour, escaped(label));
}

std::string tiles(const RunResult& result) {
    std::string html;
    for (std::size_t i = 0; i < result.populations.size(); ++i) {
        const Population& population = result.populations[i];
        html += tile(swatch(kindColour(i), population.kind), grouped(population.count), fateOf(population));
    }
    html += tile("Ticks", grouped(result.ticks), "in " + timeSpan(result.seconds));
    if (result.actorTicks > 0 && result.seconds > 0) {
        html += tile("Speed", compact(static_cast<double>(result.actorTicks) / result.seconds), "actor-ticks a second");
    }
    return html;
}

std::string pictureFigure(const Picture& picture, std::string_view title, std::string_view note) {
    std::string legend;
    for (const Picture::Key& key : picture.legend) legend += fmt::format("<li>{}</li>", swatch(key.colour, key.label));
    return fmt::format(R"(<figure class="world"><figcaption><h2>{0}</h2><small>{1}</small></figcaption>)"
                       R"(<img alt="{0}" src="data:image/png;base64,{2}"><ul>{3}</ul></figure>)",
                       title, note, base64(picture.png()), legend);
}

std::string worldFigures(const Simulation& simulation) {
    constexpr std::uint32_t kCloseUpSide = 128;
    const std::size_t maps = countMaps(simulation);
    std::string html;
    for (std::size_t map = 0; map < maps; ++map) {
        const std::optional<Picture> whole = drawWorld(simulation, Bounds::kMaxSide, map);
        if (!whole) continue;
        const std::string which = maps == 1 ? "" : fmt::format(", space {}", map + 1);
        html += pictureFigure(*whole, "The final world" + which, "North is up");
        if (const auto closeUp = whole->shrunk ? drawWorld(simulation, kCloseUpSide, map) : std::nullopt) {
            html += pictureFigure(*closeUp, "A close-up" + which, "The south-west corner");
        }
    }
    return html;
}

std::string chartFigure(const Chart& chart, const History& history, std::span<const Change> changes) {
    std::string legend;
    for (const ChartLine& line : chart.lines) {
        const double last = history.last(line.series);
        legend += fmt::format("<li>{} <b>{}</b></li>", swatch(line.colour, line.label, line.dashed),
                              std::isfinite(last) ? compact(last) : "–");
    }
    return fmt::format("\n<figure><figcaption><h2>{}</h2><small>{}</small></figcaption>{}<ul>{}</ul></figure>",
                       escaped(chart.title), chart.note, drawChart(chart, history, changes), legend);
}

std::string changeTable(std::span<const Change> changes) {
    std::string rows;
    for (const Change& change : changes) {
        std::vector<std::string> settings = change.settings;
        if (change.seed) settings.push_back(fmt::format("seed={}", *change.seed));
        for (const std::string& setting : settings) {
            rows += fmt::format("<tr><td>After tick {}</td><td><code>{}</code></td></tr>\n", grouped(change.at),
                                escaped(setting));
        }
    }
    if (rows.empty()) return "";
    return fmt::format("<details open><summary>Changes, marked in the charts</summary><table>{}</table></details>",
                       rows);
}

std::string parameterTable(const LoadedModel& model, bool changed) {
    std::string rows;
    for (const Parameter& parameter : model.parameters) {
        rows +=
            fmt::format("<tr><td><code>{}</code></td><td><code>{}</code></td><td>{}</td></tr>\n",
                        escaped(parameter.name), escaped(toString(parameter.value)), escaped(parameter.description));
    }
    if (rows.empty()) return "";
    return fmt::format("<details><summary>Parameters{}</summary><table>{}</table></details>",
                       changed ? ", at the end; <code>world.seed</code> is the first seed" : "", rows);
}

}  // namespace

std::string reportPage(const Timeline& timeline, const std::filesystem::path& forkedFrom, const RunResult& result,
                       const History& history) {
    const LoadedModel& model = timeline.model();
    const std::span<const Change> changes = timeline.changesMade();
    const Simulation& simulation = *model.simulation;
    const bool failed = result.ending == Ending::Failed;
    // A world that failed may be halfway through a tick.
    std::string figures = failed ? "" : worldFigures(simulation);
    for (const Chart& chart : chooseCharts(simulation, history)) figures += chartFigure(chart, history, changes);
    std::string subtitle = fmt::format("{} · seed {}", howItEnded(result), simulation.seed());
    if (const std::string size = sizeOf(simulation); !size.empty()) subtitle += " · " + size;
    if (!forkedFrom.empty()) subtitle += " · forked from " + forkedFrom.string();
    return page(
        {.name = model.name,
         .subtitle = subtitle,
         .tiles = tiles(result),
         .figures = figures,
         .details = changeTable(changes) + parameterTable(model, !changes.empty()),
         .footer = fmt::format("Charts run along ticks, and their legends give the last values. Every row is in "
                               "<code>stats.csv</code>, and <code>run.json</code> repeats the run.{}",
                               failed ? "" : fmt::format(" Digest <code>{}</code>", result.digest))});
}

}  // namespace orrery
