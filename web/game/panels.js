// What stands around the picture. Players' words only ever enter the page as text, never as markup.

/** @import { Entity } from "./orrery-client.js" */

const MOST_SAYINGS = 100;

export const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
export const inputById = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));

/** Everyone sees a player in the same colour. */
export function colourOf(/** @type {string} */ name) {
  const hash = [...name].reduce((sum, letter) => (sum * 131 + letter.charCodeAt(0)) % 3571, 7);
  return `hsl(${170 + (hash % 210)} 85% 74%)`; // No green, which would hide in the grass.
}

/**
 * @param {string} tag
 * @param {string} name
 * @param {string} text
 */
function lineOf(tag, name, text) {
  const who = Object.assign(document.createElement("b"), { textContent: name });
  who.style.color = colourOf(name);
  const line = document.createElement(tag);
  line.append(who, text);
  return line;
}

/**
 * @param {string} name
 * @param {string} text
 */
export function addSaying(name, text) {
  const sayings = byId("sayings");
  sayings.append(lineOf("p", name, text));
  if (sayings.children.length > MOST_SAYINGS) sayings.firstElementChild?.remove();
  sayings.scrollTop = sayings.scrollHeight;
}

/**
 * @param {string[]} names
 * @param {bigint[]} scores
 */
export function showLeaders(names, scores) {
  byId("leaders").replaceChildren(...names.map((name, i) => lineOf("li", name, scores[i]?.toLocaleString() ?? "")));
}

/**
 * @param {Entity} player
 * @param {number} people
 * @param {number} animals
 * @param {boolean} canCatch
 */
export function showPlayer({ properties }, people, animals, canCatch) {
  const counted = (/** @type {number} */ count, /** @type {string} */ noun) =>
    `${count} ${noun}${count === 1 ? "" : "s"}`;
  byId("player").textContent = String(properties.name);
  byId("player").style.color = colourOf(String(properties.name));
  byId("energy").textContent = Number(properties.carried).toLocaleString();
  byId("catches").textContent = String(properties.catches);
  byId("nearby").textContent = `${counted(people, "player")} and ${counted(animals, "animal")} near`;
  byId("pounce").classList.toggle("ready", canCatch);
}
