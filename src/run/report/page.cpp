#include "run/report/page.h"

#include <fmt/format.h>

#include <orrery/engine/version.h>

#include "run/report/style.h"

namespace orrery {

std::string escaped(std::string_view text) {
    std::string html;
    for (const char letter : text) {
        const bool special = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
        html += special ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
    }
    return html;
}

std::string tile(const std::string& label, const std::string& value, const std::string& note) {
    return fmt::format(R"(<div class="tile">{}<b>{}</b><small>{}</small></div>)", label, value, note);
}

std::string page(const PageParts& parts) {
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
<header><div><p class="brand">Orrery</p><h1>{name}</h1><p>{subtitle}</p></div></header>
<main>
<section class="tiles">{tiles}</section>
<section class="figures">{figures}</section>
{details}
<footer>{footer} · Orrery {version}</footer>
</main>
</body>
</html>
)";
    return fmt::format(fmt::runtime(kPage), fmt::arg("name", escaped(parts.name)), fmt::arg("style", kReportStyle),
                       fmt::arg("subtitle", escaped(parts.subtitle)), fmt::arg("tiles", parts.tiles),
                       fmt::arg("figures", parts.figures), fmt::arg("details", parts.details),
                       fmt::arg("footer", parts.footer), fmt::arg("version", kVersion));
}

}  // namespace orrery
