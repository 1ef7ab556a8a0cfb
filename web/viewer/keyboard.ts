import { byId, make } from "./dom";

export interface Shortcut {
  /** As KeyboardEvent.key has them. */
  keys: string[];
  /** Its line in the help. */
  help: [string, string];
  act(key: string): void;
}

/** Whether the focused element has its own use for the key. */
function isTaken({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches("input:not([type=range]), select") || target.closest("dialog")) return true;
  if (key === " ") return target.matches("button, summary");
  return key.startsWith("Arrow") && (target.matches("input") || target.closest("aside") !== null);
}

export function listenForKeys(shortcuts: Shortcut[]): void {
  const lines = shortcuts.flatMap(({ help: [keys, meaning] }) => [
    make("dt", "", ...keys.split(" ").map((key) => make("kbd", "", key))),
    make("dd", "", meaning),
  ]);
  byId("shortcuts").replaceChildren(...lines);
  document.addEventListener("keydown", (event) => {
    const shortcut = shortcuts.find(({ keys }) => keys.includes(event.key));
    if (!shortcut || event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
    event.preventDefault();
    shortcut.act(event.key);
  });
}
