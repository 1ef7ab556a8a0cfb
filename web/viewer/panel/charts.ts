import uPlot from "uplot";
import { css } from "../colours";
import { byId, make, rebuild, setText, swatch } from "../dom";
import { compact } from "../numbers";
import type { Chart, ChartNews, Frame } from "../protocol";

const HEIGHT = 112;

type Line = (number | null | undefined)[];

function stacked(lines: Line[]): Line[] {
  let sums: Line = [];
  return lines.map((line) => {
    sums = line.map((value, i) => (value ?? 0) + (sums[i] ?? 0));
    return sums;
  });
}

/** The page's copy of one of the server's histories. */
class History {
  charts: Chart[] = [];
  ticks: number[] = [];
  points: Float32Array[] = [];

  take(news: ChartNews, frame: Frame): void {
    const values = frame.array(Float32Array, news.values);
    const series = values.length / news.ticks.length;
    const points = news.ticks.map((_, i) => values.slice(i * series, (i + 1) * series));
    this.charts = news.charts;
    this.ticks = [...this.ticks.slice(0, news.first), ...news.ticks];
    this.points = [...this.points.slice(0, news.first), ...points];
  }

  linesOf(chart: Chart): Line[] {
    const valueIn = (point: Float32Array, series: number) => (Number.isNaN(point[series]) ? null : point[series]);
    return chart.lines.map(({ series }) => this.points.map((point) => valueIn(point, series)));
  }
}

/** One chart, whose legend has the last values, or those under the pointer. */
class Figure {
  readonly element: HTMLElement;
  private readonly plot: uPlot;
  private readonly values: HTMLElement[];
  private lines: Line[] = [];

  constructor(private readonly chart: Chart) {
    this.values = chart.lines.map(() => make("b"));
    const keys = chart.lines.map(({ label, colour, dashed }, i) =>
      make("li", "", swatch(css(colour), dashed ? "dashed" : "line"), label, this.values[i] ?? ""),
    );
    const caption = make("figcaption", "", make("h3", "", chart.title), make("span", "note", chart.note));
    this.element = make("figure", "", caption, make("ul", "keys", ...keys));
    const axis: uPlot.Axis = {
      stroke: "#93a1ad",
      font: "11px system-ui, sans-serif",
      grid: { stroke: "#ffffff10", width: 1 },
      ticks: { show: false },
      values: (_, splits) => splits.map(compact),
    };
    const lines = chart.lines.map(({ colour, dashed }) => ({
      stroke: css(colour),
      fill: chart.stacked || chart.lines.length === 1 ? css(colour, 0.2) : undefined,
      dash: dashed ? [4, 4] : undefined,
      width: 1.6,
      points: { show: false },
    }));
    const options: uPlot.Options = {
      width: 300,
      height: HEIGHT,
      padding: [6, 10, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false, y: false } },
      scales: { x: { time: false }, y: { range: { min: { soft: 0, mode: 1, pad: 0 }, max: { pad: 0.08 } } } },
      axes: [
        { ...axis, size: 20, gap: 3, space: 64, grid: { show: false } },
        { ...axis, size: 44, gap: 3, space: 26 },
      ],
      series: [{}, ...lines],
      bands: chart.stacked ? lines.slice(1).map((_, i) => ({ series: [i + 2, i + 1] })) : [],
      hooks: { setCursor: [(plot) => this.showValues(plot)] },
    };
    this.plot = new uPlot(options, [[]], this.element);
  }

  show(history: History): void {
    const width = this.element.clientWidth;
    if (width !== this.plot.width) this.plot.setSize({ width, height: HEIGHT });
    this.lines = history.linesOf(this.chart);
    this.plot.setData([history.ticks, ...(this.chart.stacked ? stacked(this.lines) : this.lines)]);
    this.showValues(this.plot);
  }

  destroy(): void {
    this.plot.destroy();
  }

  private showValues({ data, cursor }: uPlot): void {
    const index = cursor.idx ?? data[0].length - 1;
    for (const [line, value] of this.values.entries()) setText(value, compact(this.lines[line]?.[index]));
  }
}

/** The charts of a run's report, as they grow. */
export class Charts {
  private readonly element = byId("figures");
  private statistics = new History();
  private genes = new History();
  private figures: Figure[] = [];
  private isStale = true;

  constructor() {
    new ResizeObserver(() => {
      this.isStale = true;
      requestAnimationFrame(() => this.show());
    }).observe(this.element);
  }

  reset(): void {
    this.statistics = new History();
    this.genes = new History();
    this.isStale = true;
  }

  take(frame: Frame): void {
    const { statistics, genes } = frame.head;
    if (statistics) this.statistics.take(statistics, frame);
    if (genes) this.genes.take(genes, frame);
    this.isStale ||= Boolean(statistics || genes);
  }

  show(): void {
    if (!this.isStale || this.element.offsetParent === null) return;
    this.isStale = false;
    const chartsOf = (history: History) => history.charts.map((chart) => ({ chart, history }));
    const all = chartsOf(this.statistics);
    // After the populations and their energy.
    const populations = Math.max(
      all.findIndex(({ chart }) => chart.title === "Populations"),
      0,
    );
    if (all.length > 0) all.splice(populations + 2, 0, ...chartsOf(this.genes));
    const charts = all.map(({ chart }) => chart);
    rebuild(this.element, charts, () => {
      for (const figure of this.figures) figure.destroy();
      this.figures = charts.map((chart) => new Figure(chart));
      return this.figures.map((figure) => figure.element);
    });
    byId("no-charts").hidden = all.length > 0;
    for (const [i, { history }] of all.entries()) this.figures[i]?.show(history);
  }
}
