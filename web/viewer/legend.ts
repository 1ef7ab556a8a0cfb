import { css, shadeColour } from "./colours";
import { byId, make, rebuild, setText, swatch } from "./dom";
import { compact, grouped } from "./numbers";
import { type Legend, NO_SHADE, type World, type WorldMap } from "./protocol";
import { shapeOf } from "./world/shapes";
import type { Stage } from "./world/stage";

/** Columns that tell where an actor is, or the same for all. */
const DULL_COLUMNS = new Set(["id", "x", "y", "node", "span", "birth", "cost", "parts_energy"]);

const BUILT_IN = ["kind", "family"];
const byColumn = (name: string) => `column:${name}`;

/** The choice of map and colour, and what the colours and shapes mean. */
export class Key {
  private readonly colour = byId<HTMLSelectElement>("colour");
  private readonly map = byId<HTMLSelectElement>("map");

  constructor(private readonly stage: Stage) {
    this.colour.addEventListener("change", () => stage.chooseColour(this.colour.value));
    this.map.addEventListener("change", () => stage.chooseMap(this.map.selectedIndex));
  }

  show(): void {
    const { shown, crowds, isCrowded } = this.stage.scene;
    byId("legend").hidden = !shown;
    if (!shown) return;
    const { world, map, picture, frame } = shown;
    const { legend } = picture;
    this.offerChoices(world, map);
    const colour = BUILT_IN.includes(legend.scheme) ? legend.scheme : byColumn(legend.name);
    if (document.activeElement !== this.colour) this.colour.value = colour;
    if (document.activeElement !== this.map) this.map.selectedIndex = picture.map;

    const kinds = map.kinds.map((kind, place) => {
      const { name = "", colour = 0 } = world.kinds[kind] ?? {};
      const shape = isCrowded ? "dot" : shapeOf(map, place, crowds[place]?.hasHeadings ?? false);
      return entry(
        swatch(legend.scheme === "kind" ? css(colour) : "currentColor", shape),
        name,
        grouped(frame.head.status.counts[kind] ?? 0),
      );
    });
    const fields = map.fields.map((field) => entry(swatch(css(field.colour, 0.6), "square"), field.name));
    byId("keys").replaceChildren(...kinds, ...fields);
    byId("shades").replaceChildren(...explainShades(legend, world));

    setText(byId("hint"), isCrowded ? "Click to zoom in" : "Click anyone to follow them");
    const oneIn = picture.edges?.oneIn ?? 1;
    const sampled = oneIn > 1 ? `One edge in ${grouped(oneIn)} is drawn.` : "";
    const notes = [
      legend.scheme === "family" ? "Small families are muted." : "",
      isCrowded ? "Brighter is denser. Zoom in to see each one." : "",
      sampled,
    ];
    setText(byId("legend-note"), notes.join(" ").trim());
  }

  private offerChoices(world: World, map: WorldMap): void {
    const names = (list: "columns" | "genes") => [
      ...new Set(map.kinds.flatMap((kind) => world.kinds[kind]?.[list] ?? [])),
    ];
    const genes = names("genes");
    const columns = names("columns").filter((name) => !DULL_COLUMNS.has(name) && !genes.includes(name));
    const options = (list: string[], sort: string) =>
      list.map((name) => new Option(BUILT_IN.includes(name) ? `${name} (${sort})` : name, byColumn(name)));
    rebuild(this.colour, [columns, genes], () => {
      const group = Object.assign(make("optgroup", "", ...options(genes, "gene")), { label: "Genes" });
      return [
        ...BUILT_IN.map((name) => new Option(name)),
        ...options(columns, "column"),
        ...(genes.length > 0 ? [group] : []),
      ];
    });
    const maps = world.maps.map((each, i) => `${i + 1}: ${each.space}`);
    rebuild(this.map, maps, () => maps.map((name) => new Option(name)));
    byId("map-choice").hidden = maps.length < 2;
  }
}

function entry(mark: HTMLElement, name: string, value = ""): HTMLElement {
  return make("li", "", mark, make("span", "name", name), make("b", "", value));
}

function explainShades(legend: Legend, world: World): HTMLElement[] {
  const colourOf = (shade: number) => css(shadeColour(shade, legend.scheme, world));
  switch (legend.scheme) {
    case "kind":
      return [];
    case "groups":
      return legend.groups.map(({ shade, label }) => entry(swatch(colourOf(shade)), label));
    case "family":
      return [...legend.largest]
        .sort((a, b) => b.share - a.share)
        .map(({ founder, shade, share }) =>
          entry(swatch(colourOf(shade)), `Family of #${founder}`, `${Math.round(100 * share)}%`),
        );
    case "range": {
      const tallest = Math.max(...legend.histogram, 1);
      const bars = legend.histogram.map((count, bin) => {
        const bar = swatch(colourOf(Math.floor(((bin + 0.5) / legend.histogram.length) * NO_SHADE)), "bar");
        bar.style.height = `${12 + (88 * count) / tallest}%`;
        return bar;
      });
      const ends = [legend.low, legend.high].map((value) => make("b", "", compact(value)));
      return [make("li", "histogram", ...bars), make("li", "ends", ...ends)];
    }
  }
}
