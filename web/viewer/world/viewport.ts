import { clamp } from "../numbers";
import type { Box } from "../protocol";

const MAX_PIXELS_A_CELL = 120;

/** Which part of a map the stage shows. Cells count from the south-west, and pixels from the top left. */
export class Viewport {
  /** The cell in the middle. */
  x = 0;
  y = 0;
  /** Pixels a cell. */
  scale = 1;
  width = 1;
  height = 1;
  private map = { width: 1, height: 1 };
  /** While it is, a resized window keeps the whole map in view. */
  private isFitted = true;

  /** True if it is of another size, and so has been fitted. */
  setMap(map: { width: number; height: number }): boolean {
    const isOther = map.width !== this.map.width || map.height !== this.map.height;
    this.map = map;
    if (isOther) this.fit();
    return isOther;
  }

  resize(width: number, height: number): void {
    this.width = Math.max(width, 1);
    this.height = Math.max(height, 1);
    if (this.isFitted) this.fit();
  }

  fit(): void {
    this.scale = this.fittingScale();
    this.centre(this.map.width / 2, this.map.height / 2);
    this.isFitted = true;
  }

  centre(x: number, y: number): void {
    this.x = clamp(x, 0, this.map.width);
    this.y = clamp(y, 0, this.map.height);
    this.isFitted = false;
  }

  pan(right: number, down: number): void {
    this.centre(this.x - right / this.scale, this.y + down / this.scale);
  }

  /** What is under that pixel stays there. */
  zoom(factor: number, left = this.width / 2, top = this.height / 2): void {
    const [x, y] = this.toCells(left, top);
    const fitting = this.fittingScale();
    const before = this.scale;
    this.scale = clamp(before * factor, 0.7 * fitting, Math.max(MAX_PIXELS_A_CELL, fitting));
    this.centre(x + ((this.x - x) * before) / this.scale, y + ((this.y - y) * before) / this.scale);
  }

  toCells(left: number, top: number): [number, number] {
    return [this.x + (left - this.width / 2) / this.scale, this.y - (top - this.height / 2) / this.scale];
  }

  toPixels(x: number, y: number): [number, number] {
    return [this.width / 2 + (x - this.x) * this.scale, this.height / 2 - (y - this.y) * this.scale];
  }

  /** With a margin, so that a small pan uncovers nothing. */
  box(): Box {
    const reach = (pixels: number) => (0.58 * pixels) / this.scale + 2;
    const [across, up] = [reach(this.width), reach(this.height)];
    return [this.x - across, this.y - up, this.x + across, this.y + up];
  }

  private fittingScale(): number {
    return 0.96 * Math.min(this.width / this.map.width, this.height / this.map.height);
  }
}
