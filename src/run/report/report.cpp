#include "run/report/report.h"

#include <fmt/format.h>

#include <cmath>

#include <orrery/engine/version.h>

#include "run/report/chart_choice.h"
#include "run/report/picture.h"
#include "run/report/style.h"
#include "run/wording.h"

namespace orrery {
namespace {

/// Every name and value from a user passes through here.
std::string escaped(std::string_view text) {
    std::string html;
    for (const char letter : text) {
        const bool special = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
        html += special ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
    }
    return html;
}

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
    const auto tile = [&](const std::string& label, const std::string& value, const std::string& note) {
        html += fmt::format(R"(<div class="tile">{}<b>{}</b><small>{}</small></div>)", label, value, note);
    };
    for (std::size_t i = 0; i < result.populations.size(); ++i) {
        const Population& population = result.populations[i];
        tile(swatch(kindColour(i), population.kind), grouped(population.count), fateOf(population));
    }
    tile("Ticks", grouped(result.ticks), "in " + timeSpan(result.seconds));
    if (result.actorTicks > 0 && result.seconds > 0) {
        tile("Speed", compact(static_cast<double>(result.actorTicks) / result.seconds), "actor-ticks a second");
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
    const std::optional<Picture> whole = drawWorld(simulation);
    if (!whole) return "";
    std::string html = pictureFigure(*whole, "The final world", "North is up");
    if (whole->shrunk)
        html += pictureFigure(*drawWorld(simulation, kCloseUpSide), "A close-up", "The south-west corner");
    return html;
}

std::string chartFigure(const Chart& chart, const History& history) {
    std::string legend;
    for (const ChartLine& line : chart.lines) {
        const double last = history.last(line.series);
        legend += fmt::format("<li>{} <b>{}</b></li>", swatch(line.colour, line.label, line.dashed),
                              std::isfinite(last) ? compact(last) : "–");
    }
    return fmt::format("\n<figure><figcaption><h2>{}</h2><small>{}</small></figcaption>{}<ul>{}</ul></figure>",
                       escaped(chart.title), chart.note, drawChart(chart, history), legend);
}

std::string parameterTable(const LoadedModel& model) {
    std::string rows;
    for (const Parameter& parameter : model.parameters) {
        rows +=
            fmt::format("<tr><td><code>{}</code></td><td><code>{}</code></td><td>{}</td></tr>\n",
                        escaped(parameter.name), escaped(toString(parameter.value)), escaped(parameter.description));
    }
    return rows.empty() ? "" : fmt::format("<details><summary>Parameters</summary><table>{}</table></details>", rows);
}

constexpr std::string_view kPage = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{name} · Orrery</title>
<style>{style}</style>
</head>
<body>
<header><div><p class="brand">Orrery</p><h1>{name}</h1><p>{ending} · seed {seed}{size}</p></div></header>
<main>
<section class="tiles">{tiles}</section>
<section class="figures">{figures}</section>
{parameters}
<footer>Charts run along ticks, and their legends give the last values. Every row is in <code>stats.csv</code>, and
<code>run.json</code> repeats the run. Digest <code>{digest}</code> · Orrery {version}</footer>
</main>
</body>
</html>
)";

}  // namespace

std::string reportPage(const LoadedModel& model, const RunResult& result, const History& history) {
    const Simulation& simulation = *model.simulation;
    std::string figures = worldFigures(simulation);
    for (const Chart& chart : chooseCharts(simulation, history)) figures += chartFigure(chart, history);
    const std::string size = sizeOf(simulation);
    return fmt::format(fmt::runtime(kPage), fmt::arg("name", escaped(model.name)), fmt::arg("style", kReportStyle),
                       fmt::arg("ending", escaped(howItEnded(result))), fmt::arg("seed", simulation.seed()),
                       fmt::arg("size", size.empty() ? size : " · " + size), fmt::arg("tiles", tiles(result)),
                       fmt::arg("figures", figures), fmt::arg("parameters", parameterTable(model)),
                       fmt::arg("digest", result.digest), fmt::arg("version", kVersion));
}

}  // namespace orrery
