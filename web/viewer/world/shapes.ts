import type { WorldMap } from "../protocol";

/** Kinds differ in shape as well as in colour. The order is that of the shader's cases, and each has a CSS class. */
export const SHAPES = ["drop", "dart", "kite", "dot", "triangle", "diamond", "square"] as const;

/** For the kind at this place in its map. */
export function shapeOf(map: WorldMap, place: number, hasHeading: boolean): (typeof SHAPES)[number] {
  if (!hasHeading && map.space === "grid" && map.kinds.length === 1) return "square";
  return SHAPES[hasHeading ? place % 3 : 3 + (place % 4)] ?? "dot";
}
