import { compact } from "../numbers";
import type { Faculty, Frame } from "../protocol";

/** One input or output of a brain. */
export interface Signal {
  label: string;
  value: number;
}

function whereItLooks([degrees, cells]: [number, number]): string {
  if (cells === 0) return "here";
  return degrees === 0 ? "ahead" : `${compact(Math.abs(degrees))}° ${degrees > 0 ? "left" : "right"}`;
}

export function signalsOf(faculties: Faculty[], frame: Frame): Signal[] {
  return faculties.flatMap(({ name, values, labels, rays }) =>
    Array.from(frame.array(Float32Array, values), (value, i) => {
      const ray = rays[i];
      const detail = labels[i] ?? (ray ? whereItLooks(ray) : values[1] > 1 ? i + 1 : "");
      return { label: `${name} ${detail}`.trim(), value };
    }),
  );
}
