#pragma once

#include <string_view>

namespace orrery {

inline constexpr std::string_view kReportStyle = R"css(
* { box-sizing: border-box; }
body { margin: 0; background: #f3f4f1; color: #1d2429; font: 15px/1.45 system-ui, "Segoe UI", Roboto, sans-serif;
       font-variant-numeric: tabular-nums; overflow-wrap: anywhere; }
header { background: #16232e; color: #fff; padding: 30px 0 68px; }
header div, main { max-width: 1180px; margin: 0 auto; padding: 0 20px; }
header p { margin: 0; color: #b9c6d0; }
header .brand { color: #e9b949; font-size: 12px; font-weight: 600; letter-spacing: .16em; text-transform: uppercase; }
h1 { margin: 2px 0 4px; font-size: 34px; line-height: 1.15; }
h2 { display: inline; margin: 0 8px 0 0; font-size: 16px; }
main { display: grid; gap: 16px; margin-top: -44px; padding-bottom: 36px; }
.tiles { display: grid; gap: 16px; grid-template-columns: repeat(auto-fit, minmax(160px, 1fr)); }
.figures { display: grid; gap: 16px; grid-template-columns: 1fr 1fr; }
.tile, figure, details { margin: 0; min-width: 0; padding: 14px 18px; background: #fff; border: 1px solid #e1e3de;
                         border-radius: 10px; }
.tile b { display: block; font-size: 27px; line-height: 1.25; }
small, footer { color: #5a656d; font-size: 13px; }
figcaption { margin-bottom: 8px; }
.world { grid-row: span 2; display: flex; flex-direction: column; }
.world img { display: block; width: 100%; max-height: 640px; margin: auto 0; object-fit: contain; border-radius: 6px; }
svg { display: block; width: 100%; }
text { fill: #5a656d; font-size: 11.5px; text-anchor: middle; }
text.y { text-anchor: end; }
.grid { stroke: #eceee9; }
.zero { stroke: #aab1b6; }
.line { fill: none; stroke-width: 1.9; stroke-linejoin: round; stroke-linecap: round; }
.line.dashed { stroke-width: 1.4; stroke-dasharray: 1 4; }
.change { stroke: #5a656d; stroke-dasharray: 4 3; }
.band { opacity: .16; }
.area { opacity: .88; stroke: #fff; stroke-width: .6; }
ul { display: flex; flex-wrap: wrap; gap: 2px 18px; margin: 8px 0 0; padding: 0; list-style: none; font-size: 13px; }
i { display: inline-block; width: 11px; height: 11px; margin-right: 6px; border-radius: 3px; background: currentColor;
    vertical-align: -1px; }
i.dashed { background: none; border: 2px dotted; }
summary { cursor: pointer; font-weight: 600; }
table { width: 100%; margin-top: 10px; border-collapse: collapse; font-size: 13px; }
td { padding: 4px 14px 4px 0; border-top: 1px solid #eceee9; vertical-align: top; }
td:last-child { color: #5a656d; }
.estimates td { vertical-align: middle; white-space: nowrap; }
.estimates td:first-child { white-space: normal; }
.estimates td:nth-child(2) { width: 45%; }
.estimates .ends { display: flex; justify-content: space-between; padding: 0 3%; }
.estimates svg { fill: #0072b2; stroke: #0072b2; stroke-width: 2; }
code { font: 12.5px ui-monospace, Menlo, Consolas, monospace; }
@media (max-width: 760px) { .figures { grid-template-columns: 1fr; } text { font-size: 15px; } }
)css";

}  // namespace orrery
