import { signed } from "../colours";
import { freshContext } from "../dom";
import { clamp, lerp } from "../numbers";
import type { Signal } from "./signals";

export interface Network {
  inputs: Signal[];
  hidden: Float32Array[];
  outputs: Signal[];
  /** Layer by layer and neuron by neuron: a bias, and one for each input. Empty if there are too many. */
  weights: Float32Array;
}

const MAX_NEURONS = 48;
const LEFT_MARGIN = 108;
const RIGHT_MARGIN = 80;

/** Neurons glow as they fire, and each link as much as it carries now. */
export function drawBrain(canvas: HTMLCanvasElement, { inputs, hidden, outputs, weights }: Network): void {
  const valuesOf = (signals: Signal[]) => signals.map(({ value }) => value);
  const layers = [valuesOf(inputs), ...hidden.map((layer) => [...layer]), valuesOf(outputs)];
  const tallest = Math.min(Math.max(...layers.map((layer) => layer.length)), MAX_NEURONS);
  const pitch = clamp(380 / tallest, 8, 21);
  const height = tallest * pitch;
  canvas.style.height = `${height}px`;
  const context = freshContext(canvas);
  const shown = layers.map((layer) => layer.slice(0, MAX_NEURONS));
  const placeOf = (layer: number, neuron: number): [number, number] => {
    const count = shown[layer]?.length ?? 1;
    const gap = Math.min(height / count, 2.2 * pitch);
    return [
      lerp(LEFT_MARGIN, canvas.clientWidth - RIGHT_MARGIN, layer / (layers.length - 1)),
      height / 2 + (neuron - (count - 1) / 2) * gap,
    ];
  };

  let firstWeight = 0;
  for (let layer = 1; layer < layers.length && weights.length > 0; layer++) {
    const stride = (layers[layer - 1]?.length ?? 0) + 1;
    for (const neuron of shown[layer]?.keys() ?? []) {
      for (const [input, value] of shown[layer - 1]?.entries() ?? []) {
        const carried = value * (weights[firstWeight + neuron * stride + 1 + input] ?? 0);
        drawLink(context, placeOf(layer - 1, input), placeOf(layer, neuron), carried);
      }
    }
    firstWeight += stride * (layers[layer]?.length ?? 0);
  }
  for (const [layer, values] of shown.entries()) {
    for (const [neuron, value] of values.entries()) drawNeuron(context, placeOf(layer, neuron), 0.3 * pitch, value);
  }

  context.font = `${Math.min(pitch, 11.5)}px system-ui, sans-serif`;
  context.textBaseline = "middle";
  context.fillStyle = "#aab6c0";
  context.textAlign = "right";
  for (const [i, { label }] of inputs.slice(0, MAX_NEURONS).entries()) {
    context.fillText(label, LEFT_MARGIN - 12, placeOf(0, i)[1], LEFT_MARGIN - 12);
  }
  context.textAlign = "left";
  for (const [i, { label }] of outputs.slice(0, MAX_NEURONS).entries()) {
    const [left, top] = placeOf(layers.length - 1, i);
    context.fillText(label, left + 12, top, RIGHT_MARGIN - 12);
  }
}

function drawLink(context: CanvasRenderingContext2D, from: [number, number], to: [number, number], carried: number) {
  const middle = (from[0] + to[0]) / 2;
  const isIdle = !(Math.abs(carried) > 0.05);
  context.strokeStyle = isIdle ? "#ffffff0a" : signed(carried, 0.85);
  context.lineWidth = isIdle ? 1 : Math.min(0.8 + Math.abs(carried), 2.2);
  context.beginPath();
  context.moveTo(...from);
  context.bezierCurveTo(middle, from[1], middle, to[1], ...to);
  context.stroke();
}

function drawNeuron(context: CanvasRenderingContext2D, place: [number, number], radius: number, value: number) {
  context.beginPath();
  context.arc(...place, radius, 0, 2 * Math.PI);
  for (const fill of ["#10161c", signed(1.3 * value)]) {
    context.fillStyle = fill;
    context.fill();
  }
  context.lineWidth = 1;
  context.strokeStyle = "#6b7b88";
  context.stroke();
}
