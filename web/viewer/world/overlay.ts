// What is drawn over the world for the followed actor: its trail, where it looks, and a ring.

import { css, POSITIVE } from "../colours";
import { freshContext } from "../dom";
import { clamp } from "../numbers";
import type { Faculty } from "../protocol";
import type { Pose } from "./motion";
import type { Scene } from "./scene";
import type { Viewport } from "./viewport";

export function drawOverlay(canvas: HTMLCanvasElement, scene: Scene, viewport: Viewport, now: number): void {
  const pose = scene.followedPose(now);
  canvas.hidden = !pose;
  if (!pose || !scene.shown) return;
  const context = freshContext(canvas);
  const [left, top] = viewport.toPixels(pose.x, pose.y);
  context.lineCap = "round";
  drawTrail(context, [...scene.trail, pose], viewport);
  for (const sensor of scene.actor?.mind?.sensors ?? []) {
    drawSensor(context, sensor, scene.shown.frame.array(Float32Array, sensor.values), pose, viewport);
  }
  context.lineWidth = 2;
  context.strokeStyle = "white";
  context.beginPath();
  context.arc(left, top, Math.max(0.9 * viewport.scale, 9), 0, 2 * Math.PI);
  context.stroke();
}

function drawTrail(context: CanvasRenderingContext2D, trail: (Pose | null)[], viewport: Viewport): void {
  context.lineWidth = 2;
  for (const [i, to] of trail.entries()) {
    const from = trail[i - 1];
    if (!from || !to) continue;
    context.strokeStyle = css([255, 255, 255], 0.55 * (i / trail.length) ** 2);
    context.beginPath();
    context.moveTo(...viewport.toPixels(from.x, from.y));
    context.lineTo(...viewport.toPixels(to.x, to.y));
    context.stroke();
  }
}

/** A ray ends in a lamp that is as bright as what it reads. */
function drawSensor(
  context: CanvasRenderingContext2D,
  sensor: Faculty,
  values: Float32Array,
  pose: Pose,
  viewport: Viewport,
) {
  const middle = viewport.toPixels(pose.x, pose.y);
  context.lineWidth = 1.25;
  context.strokeStyle = css(POSITIVE, 0.6);
  if (sensor.radius > 0) {
    context.beginPath();
    context.arc(...middle, sensor.radius * viewport.scale, 0, 2 * Math.PI);
    context.stroke();
  }
  for (const [i, [degrees, cells]] of sensor.rays.entries()) {
    if (cells * viewport.scale < 10) continue;
    const angle = pose.heading + (degrees * Math.PI) / 180;
    const end = viewport.toPixels(pose.x + cells * Math.cos(angle), pose.y + cells * Math.sin(angle));
    context.beginPath();
    context.moveTo(...middle);
    context.lineTo(...end);
    context.stroke();
    context.beginPath();
    context.arc(...end, 4, 0, 2 * Math.PI);
    context.fillStyle = css(POSITIVE, clamp(values[i] ?? 0, 0, 1));
    context.fill();
    context.stroke();
  }
}
