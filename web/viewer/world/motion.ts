// Frames come a few times a second; what happens between them is made up here.

import { clamp, lerp } from "../numbers";
import type { Actors, Box, Frame } from "../protocol";

/** Over more ticks than these, a straight line would not be the way that was taken. */
const MAX_TICKS_GLIDED = 10;
const MAX_CELLS_A_TICK = 2.5;
const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");

/** The passage from what was on the screen when a frame came, to what that frame says. */
export class Glide {
  /** In cells. Whoever has come farther has jumped, or gone around the torus. */
  reach = 0;
  private start = 0;
  private end = 0;
  private tick = 0;
  private tickedAt = 0;
  private intervalMs = 100;

  /** From 0 to 1. */
  progress(now: number): number {
    return now >= this.end ? 1 : clamp((now - this.start) / (this.end - this.start), 0, 1);
  }

  begin(now: number, tick: number, paused: boolean): void {
    const ticks = tick - this.tick;
    this.tick = tick;
    this.start = now;
    if (ticks === 0) return;
    this.intervalMs = lerp(this.intervalMs, Math.min(now - this.tickedAt, 1000), 0.3);
    this.tickedAt = now;
    const glides = ticks > 0 && ticks <= MAX_TICKS_GLIDED && !prefersStillness.matches;
    this.reach = glides ? (ticks + 1) * MAX_CELLS_A_TICK : 0;
    this.end = glides ? now + (paused ? 200 : 1.15 * this.intervalMs) : now;
  }
}

export interface Pose {
  x: number;
  y: number;
  /** Radians to the left of east. */
  heading: number;
}

/** Floats for each actor: the pose that it comes from, the one that it goes to, and its shade. */
export const STRIDE = 7;

/** Actors on their way, laid out for the graphics card. */
export class Crowd {
  ids: ArrayLike<number> = [];
  data = new Float32Array(0);
  hasHeadings = false;

  poseOf(index: number, progress: number): Pose {
    const at = (n: number) =>
      lerp(this.data[index * STRIDE + n] ?? 0, this.data[index * STRIDE + n + 3] ?? 0, progress);
    return { x: at(0), y: at(1), heading: at(2) };
  }

  /** Each sets out from where `progress` has it now. */
  head(
    ids: ArrayLike<number>,
    goal: (index: number) => Pose,
    shades: ArrayLike<number>,
    progress: number,
    reach: number,
  ) {
    const before = new Map<number | undefined, number>();
    for (let i = 0; reach > 0 && i < this.ids.length; i++) before.set(this.ids[i], i);
    const data = new Float32Array(ids.length * STRIDE);
    for (let i = 0; i < ids.length; i++) {
      const to = goal(i);
      const known = before.get(ids[i]);
      let from = known === undefined ? to : this.poseOf(known, progress);
      if (Math.abs(from.x - to.x) > reach || Math.abs(from.y - to.y) > reach) from = to;
      const turn = to.heading - from.heading;
      const shortTurn = turn - 2 * Math.PI * Math.round(turn / (2 * Math.PI));
      data.set([from.x, from.y, to.heading - shortTurn, to.x, to.y, to.heading, shades[i] ?? 0], i * STRIDE);
    }
    this.ids = ids;
    this.data = data;
  }

  read(frame: Frame, actors: Actors, [west, south, east, north]: Box, progress: number, reach: number): void {
    const places = frame.array(Uint16Array, actors.places);
    const headings = frame.array(Uint8Array, actors.headings);
    const goal = (i: number) => ({
      x: lerp(west, east, (places[2 * i] ?? 0) / 0xffff),
      y: lerp(south, north, (places[2 * i + 1] ?? 0) / 0xffff),
      heading: ((headings[i] ?? 0) * Math.PI) / 128,
    });
    if (places.length > 0) this.hasHeadings = headings.length > 0;
    this.head(frame.array(Uint32Array, actors.ids), goal, frame.array(Uint8Array, actors.shades), progress, reach);
  }
}
