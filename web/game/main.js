// The game in the browser: it joins the session, the controls, the picture and the panels.

import { Controls } from "./controls.js";
import { Grass } from "./grass.js";
import { addSaying, byId, showLeaders, showPlayer } from "./panels.js";
import { Scene } from "./scene.js";
import { Session } from "./session.js";

/** @import { Client, Entity, Value, Vector3 } from "./orrery-client.js" */

// The server has the last word on all of these; see cell/Player.py.
const SPEED = 5;
const REACH = 2;
const TICKS_A_HANDFUL = 2;
const TICKS_A_LOOK = 4;

const grass = new Grass();
const scene = new Scene(/** @type {HTMLCanvasElement} */ (byId("meadow")), grass);
const controls = new Controls(scene, (method, ...args) => session.client?.callCell(method, ...args));

/**
 * The ClientMethods of Player.def. Each is given the player that it was called on.
 * @type {Record<string, (player: Entity, ...args: never[]) => void>}
 */
const clientMethods = {
  said(player, /** @type {string} */ text) {
    addSaying(String(player.properties.name), text);
    scene.speak(player, text);
  },
  gathered(player, /** @type {bigint} */ amount) {
    scene.float(player, `+${amount}`, "#e4ffb8");
  },
  pounced(player, /** @type {string} */ prey, /** @type {bigint} */ amount) {
    scene.ripple(player, REACH);
    if (prey) scene.float(player, `${prey}! +${amount.toLocaleString()}`, "#ffd966");
  },
  saw(
    _,
    /** @type {Vector3} */ centre,
    /** @type {Uint8Array} */ cells,
    /** @type {string[]} */ names,
    /** @type {bigint[]} */ scores,
  ) {
    grass.take(centre, cells);
    showLeaders(names, scores);
  },
};

/** @param {Client} client */
function walk(client) {
  const [x, z] = controls.heading();
  if (!client.player || (x === 0 && z === 0)) return;
  const step = SPEED / client.ticksPerSecond;
  const from = client.player.position;
  client.move(client.wrapped([from[0] + x * step, 0, from[2] + z * step]), [0, 0, Math.atan2(x, z)]);
}

const session = new Session({
  onCall: (entity, method, args) => clientMethods[method]?.(entity, .../** @type {never[]} */ (args)),
  onTick(tick) {
    if (!this.player || this.spaceId === 0) return;
    walk(this);
    if (controls.isGathering() && tick % TICKS_A_HANDFUL === 0) this.callCell("gather");
    if (tick % TICKS_A_LOOK === 0 && !document.hidden) this.callCell("look");

    const others = [...this.entities.values()];
    const animals = others.filter((entity) => entity.type.name !== "Player");
    const prey = animals.filter((animal) => Math.hypot(...this.wayTo(animal.position)) <= REACH);
    scene.take(this, prey);
    showPlayer(this.player, others.length - animals.length, animals.length, prey.length > 0);
  },
});
