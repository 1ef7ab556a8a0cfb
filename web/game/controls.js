// The keyboard and the pointer.

import { byId, inputById } from "./panels.js";

/** @import { Scene } from "./scene.js" */

/** By the key's place, so that WASD is the same four keys in any layout. */
const WAYS = {
  north: ["KeyW", "ArrowUp"],
  south: ["KeyS", "ArrowDown"],
  east: ["KeyD", "ArrowRight"],
  west: ["KeyA", "ArrowLeft"],
};
const NEAR_ENOUGH = 0.35;

export class Controls {
  /** @type {Set<string>} */
  #held = new Set();
  /** @type {PointerEvent | undefined} While it is down. */
  #pointer;
  #scene;

  /**
   * @param {Scene} scene
   * @param {(method: string, ...args: string[]) => void} call Calls a cell method of the player's.
   */
  constructor(scene, call) {
    this.#scene = scene;
    const saying = inputById("saying");
    addEventListener("keydown", (event) => {
      if (event.key === "Escape") saying.blur();
      const isOnButton = event.target instanceof HTMLButtonElement && ["Enter", " "].includes(event.key);
      const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
      if (byId("hud").hidden || event.target === saying || isOnButton || isShortcut) return;
      this.#held.add(event.code);
      if (event.code === "KeyE" && !event.repeat) call("gather");
      if (event.code === "Space") call("pounce");
      if (event.key === "Enter") {
        event.preventDefault();
        saying.focus();
      }
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear());

    byId("say").addEventListener("submit", (event) => {
      event.preventDefault();
      if (saying.value) call("say", saying.value);
      saying.value = "";
      saying.blur();
    });

    // A pressed button would take the focus, and with it the space bar.
    byId("deeds").addEventListener("mousedown", (event) => event.preventDefault());
    byId("pounce").addEventListener("click", () => call("pounce"));
    byId("gather").addEventListener("click", () => call("gather"));
    byId("gather").addEventListener("pointerdown", () => this.#held.add("button"));
    byId("meadow").addEventListener("pointerdown", (event) => {
      this.#pointer = event;
      scene.aim(event.clientX, event.clientY);
    });
    addEventListener("pointermove", (event) => {
      if (this.#pointer) this.#pointer = event;
    });
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, () => {
        this.#pointer = undefined;
        this.#held.delete("button");
      });
    }
  }

  isGathering() {
    return this.#held.has("KeyE") || this.#held.has("button");
  }

  /** @returns {[number, number]} East and north: a metre in all, or nothing. */
  heading() {
    const pull = (/** @type {string[]} */ keys) => Number(keys.some((key) => this.#held.has(key)));
    let [x, z] = [pull(WAYS.east) - pull(WAYS.west), pull(WAYS.north) - pull(WAYS.south)];
    if (this.#pointer) this.#scene.aim(this.#pointer.clientX, this.#pointer.clientY);
    const toGoal = this.#scene.wayToGoal();
    if (x !== 0 || z !== 0 || !toGoal || Math.hypot(...toGoal) < NEAR_ENOUGH) this.#scene.forgetGoal();
    else [x, z] = toGoal;
    const length = Math.hypot(x, z) || 1;
    return [x / length, z / length];
  }
}
