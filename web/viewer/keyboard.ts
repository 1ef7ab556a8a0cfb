import { byId, make } from "./dom";

export interface Shortcut {
  /** As KeyboardEvent.key has them. */
  keys: string[];
  /** Its line in the help. */
  help: [string, string];
  act(key: string): void;
}

/** Whether the focused element has its own use for the key. A click leaves the focus behind, but claims no keys. */
function isTaken({ target, key }: KeyboardEvent, wasClicked: boolean): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches("input:not([type=range], [type=checkbox])") || target.closest("dialog")) return true;
  if (key.startsWith("Arrow")) return target.matches("input, select, aside *");
  if (wasClicked) return false;
  if (key === " ") return target.matches("button, summary, select, [type=checkbox]");
  return target.matches("select") && /^\w$/.test(key);
}

export function listenForKeys(shortcuts: Shortcut[]): void {
  const lines = shortcuts.flatMap(({ help: [keys, meaning] }) => [
    make("dt", "", ...keys.split(" ").map((key) => make("kbd", "", key))),
    make("dd", "", meaning),
  ]);
  byId("shortcuts").replaceChildren(...lines);
  let wasClicked = false;
  document.addEventListener("pointerdown", () => {
    wasClicked = true;
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Tab") wasClicked = false;
    const shortcut = shortcuts.find(({ keys }) => keys.includes(event.key));
    if (!shortcut || event.ctrlKey || event.metaKey || event.altKey || isTaken(event, wasClicked)) return;
    event.preventDefault();
    // Some browsers press a button when Space comes up, whatever became of its going down.
    if (event.key === " " && wasClicked && event.target instanceof HTMLElement) event.target.blur();
    shortcut.act(event.key);
  });
}
