import { clamp, lerp } from "./numbers";
import { type Colour, type Legend, NO_SHADE, type World } from "./protocol";

/** Red, green and blue, from 0 to 255. */
export type Rgb = [number, number, number];

// The server's colours are for paper. These glow on a dark ground, and still stay apart for the colour-blind.
const ON_DARK = new Map<Colour, Colour>([
  [0x0072b2, 0x7cd0ff],
  [0xd55e00, 0xff8a3c],
  [0xcc79a7, 0xb067ee],
  [0x2b2b2b, 0xf2f2f2],
  [0xe69f00, 0xffe14d],
  [0x56b4e9, 0x3a9e94],
  [0x009e73, 0x2fbf8a],
  [0x5b6770, 0x7f8f9c],
]);

/** It grows ever lighter, so it reads without hue. */
const RAMP: Colour[] = [0x5a4fe0, 0xa445d6, 0xe9569a, 0xff8f5a, 0xffcc4d, 0xfdffb8];
const NEUTRAL: Colour = 0x66727a;

export const POSITIVE: Rgb = [255, 190, 92];
export const NEGATIVE: Rgb = [108, 178, 255];

export function rgbOf(colour: Colour): Rgb {
  const shown = ON_DARK.get(colour) ?? colour;
  return [shown >> 16, (shown >> 8) & 255, shown & 255];
}

export function css(colour: Rgb | Colour, alpha = 1): string {
  return `rgb(${(typeof colour === "number" ? rgbOf(colour) : colour).join(" ")} / ${alpha})`;
}

/** For a signal or a weight, which is at full strength at ±1. */
export function signed(value: number, alpha = 1): string {
  return css(value < 0 ? NEGATIVE : POSITIVE, clamp(Math.abs(value) || 0, 0, 1) * alpha);
}

function onRamp(share: number): Rgb {
  const place = share * (RAMP.length - 1);
  const [from, to] = [Math.floor(place), Math.ceil(place)].map((i) => rgbOf(RAMP[i] ?? NEUTRAL)) as [Rgb, Rgb];
  return from.map((value, i) => Math.round(lerp(value, to[i] ?? 0, place % 1))) as Rgb;
}

/** Muted, beside the large ones. */
function ofSmallFamily(shade: number): Rgb {
  const hue = (shade * 0.618034) % 1;
  const lightness = 0.36 + 0.06 * (shade % 4);
  const channel = (third: number) => {
    const strength = clamp(Math.abs(((hue + third) % 1) * 6 - 3) - 1, 0, 1);
    return Math.round(255 * (lightness + (strength - 0.5) * 0.26));
  };
  return [channel(0), channel(2 / 3), channel(1 / 3)];
}

export function shadeColour(shade: number, scheme: Legend["scheme"], world: World): Rgb {
  if (shade === NO_SHADE) return rgbOf(NEUTRAL);
  if (scheme === "family" && shade >= world.groupColours.length) return ofSmallFamily(shade);
  return scheme === "range" ? onRamp(shade / (NO_SHADE - 1)) : rgbOf(world.groupColours[shade] ?? NEUTRAL);
}
