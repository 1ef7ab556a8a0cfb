// Text only ever enters the page as text nodes and attributes, so no name in a scenario can become markup.

type Child = Node | string;

/** One that index.html has. */
export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function button(label: string, onClick: () => void, className = ""): HTMLButtonElement {
  const element = make("button", className, label);
  element.type = "button";
  element.addEventListener("click", onClick);
  return element;
}

/** Leaves the same text alone, and with it a selection or a screen reader. */
export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Gives `parent` new children only when `key` changes, so that focus and clicks survive the frames in between. */
export function rebuild(parent: HTMLElement, key: unknown, children: () => Child[]): void {
  const text = JSON.stringify(key);
  if (keys.get(parent) === text) return;
  keys.set(parent, text);
  parent.replaceChildren(...children());
}

const keys = new WeakMap<HTMLElement, string>();

export function swatch(colour: string, shape = "dot"): HTMLElement {
  const element = make("i", `swatch ${shape}`);
  element.style.background = colour;
  return element;
}

/** Matches the canvas's pixels to the screen's, and clears it. The context then counts in CSS pixels. */
export function freshContext(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  fitToScreen(canvas);
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  return context;
}

export function fitToScreen(canvas: HTMLCanvasElement): void {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}
