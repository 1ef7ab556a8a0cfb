// The picture. The server speaks ten times a second, and everything glides toward what it last said.

import { drawFigure } from "./figures.js";
import { colourOf } from "./panels.js";

/** @import { Client, Entity, Vector3 } from "./orrery-client.js" */
/** @import { Grass } from "./grass.js" */
/** @typedef {{entity: Entity, x: number, z: number, yaw: number, size: number}} Sprite In metres from the player. */
/** @typedef {{id: number, began: number, lasts: number, draw: (x: number, y: number, age: number) => void}} Effect */

const METRES_ACROSS = 38; // Of the window's longer side: a little less than the player is sent.
const GLIDE_MS = 110;
const LONGEST_BUBBLE = 48;
const LONGEST_STRIDE = 10; // Metres. A player who is further than this from where they stood has been carried off.

export class Scene {
  /** @type {Map<number, Sprite>} */
  #sprites = new Map();
  /** @type {Map<string, Effect>} */
  #effects = new Map();
  /** @type {Client | undefined} */
  #client;
  /** @type {Entity[]} */
  #prey = [];
  /** @type {Vector3 | undefined} */
  #goal;
  /** @type {Readonly<Vector3>} Where the player stood at the last tick. */
  #origin = [0, 0, 0];
  #camera = { x: 0, z: 0 };
  #scale = 1;
  #drawnAt = 0;
  #pen;
  #grass;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Grass} grass
   */
  constructor(canvas, grass) {
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    this.#grass = grass;
    requestAnimationFrame((now) => this.#draw(now));
  }

  /**
   * After each tick. Places are kept relative to the player, so the world's edge, where it wraps, never shows.
   * @param {Client} client
   * @param {Entity[]} prey Those within reach.
   */
  take(client, prey) {
    if (!client.player) return;
    const [backX, , backZ] = client.wayTo(this.#origin);
    const known = client === this.#client ? this.#sprites : new Map();
    this.#sprites = new Map();
    for (const entity of [...client.entities.values(), client.player]) {
      const [x, , z] = client.wayTo(entity.position);
      const old = known.get(entity.id);
      const fresh = { entity, x, z, yaw: entity.direction[2], size: 0 };
      this.#sprites.set(entity.id, old ? { ...old, entity, x: old.x + backX, z: old.z + backZ } : fresh);
    }
    this.#client = client;
    this.#origin = client.player.position;
    this.#camera = this.#sprites.get(client.player.id) ?? this.#camera;
    this.#prey = prey;
  }

  /** Makes a point of the window the place to walk to. */
  aim(/** @type {number} */ left, /** @type {number} */ top) {
    const x = this.#origin[0] + this.#camera.x + (left - innerWidth / 2) / this.#scale;
    const z = this.#origin[2] + this.#camera.z - (top - innerHeight / 2) / this.#scale;
    this.#goal = this.#client && [x, 0, z];
  }

  /** @returns {[number, number] | undefined} Nothing once the session has ended or the player is carried off. */
  wayToGoal() {
    if (!this.#goal || !this.#client || this.#client.farewell) return undefined;
    if (Math.hypot(...this.#client.wayTo(this.#origin)) > LONGEST_STRIDE) return undefined;
    const [x, , z] = this.#client.wayTo(this.#goal);
    return [x, z];
  }

  forgetGoal() {
    this.#goal = undefined;
  }

  speak(/** @type {Entity} */ entity, /** @type {string} */ text) {
    const letters = [...text];
    const shown = letters.length > LONGEST_BUBBLE ? `${letters.slice(0, LONGEST_BUBBLE).join("")}…` : text;
    this.#play(`speech ${entity.id}`, entity, 6000, (x, y) => {
      const width = this.#pen.measureText(shown).width + 22;
      const top = y - this.#scale - 44;
      this.#pen.fillStyle = "#fffdf2";
      this.#pen.beginPath();
      this.#pen.roundRect(x - width / 2, top, width, 28, 14);
      this.#pen.fill();
      this.#pen.fillStyle = "#26301c";
      this.#pen.fillText(shown, x, top + 19);
    });
  }

  float(/** @type {Entity} */ entity, /** @type {string} */ text, /** @type {string} */ colour) {
    const drift = 60 * (Math.random() - 0.5);
    this.#play(`float ${drift}`, entity, 1100, (x, y, age) => {
      this.#pen.globalAlpha = 1 - age ** 3;
      this.#write(text, x + drift * age, y + this.#scale + 10 + 36 * age, colour);
    });
  }

  ripple(/** @type {Entity} */ entity, /** @type {number} */ metres) {
    this.#play(`ripple ${entity.id}`, entity, 350, (x, y, age) => {
      this.#pen.globalAlpha = 1 - age;
      this.#ring(x, y, metres * Math.sqrt(age), "#ffffff");
    });
  }

  /**
   * @param {string} key An effect replaces any other with its key.
   * @param {Entity} entity
   * @param {number} lasts Milliseconds.
   * @param {Effect["draw"]} draw Is given the entity's place in the window, and an age from 0 to 1.
   */
  #play(key, entity, lasts, draw) {
    if (!document.hidden) this.#effects.set(key, { id: entity.id, began: this.#drawnAt, lasts, draw });
  }

  /** @returns {[number, number]} */
  #inWindow(/** @type {{x: number, z: number}} */ { x, z }) {
    return [innerWidth / 2 + (x - this.#camera.x) * this.#scale, innerHeight / 2 - (z - this.#camera.z) * this.#scale];
  }

  /** Lets `draw` work in metres around a place, with north up. */
  #at(/** @type {{x: number, z: number}} */ place, /** @type {() => void} */ draw) {
    this.#pen.save();
    this.#pen.translate(...this.#inWindow(place));
    this.#pen.scale(this.#scale, -this.#scale);
    draw();
    this.#pen.restore();
  }

  #write(/** @type {string} */ text, /** @type {number} */ x, /** @type {number} */ y, /** @type {string} */ colour) {
    Object.assign(this.#pen, { strokeStyle: "#16240f", lineWidth: 4, fillStyle: colour });
    this.#pen.strokeText(text, x, y);
    this.#pen.fillText(text, x, y);
  }

  #ring(/** @type {number} */ x, /** @type {number} */ y, /** @type {number} */ metres, /** @type {string} */ colour) {
    Object.assign(this.#pen, { strokeStyle: colour, lineWidth: 2.5 });
    this.#pen.beginPath();
    this.#pen.arc(x, y, metres * this.#scale, 0, 2 * Math.PI);
    this.#pen.stroke();
  }

  #glide(/** @type {number} */ milliseconds) {
    const share = 1 - Math.exp(-milliseconds / GLIDE_MS);
    for (const sprite of this.#sprites.values()) {
      const [x, , z] = this.#client?.wayTo(sprite.entity.position) ?? [0, 0, 0];
      const turn = sprite.entity.direction[2] - sprite.yaw;
      sprite.x += (x - sprite.x) * share;
      sprite.z += (z - sprite.z) * share;
      sprite.yaw += Math.atan2(Math.sin(turn), Math.cos(turn)) * share;
      sprite.size += (1 - sprite.size) * share;
    }
  }

  #clear() {
    const pen = this.#pen;
    const [width, height] = [Math.round(innerWidth * devicePixelRatio), Math.round(innerHeight * devicePixelRatio)];
    if (pen.canvas.width !== width || pen.canvas.height !== height) Object.assign(pen.canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(pen, { font: "600 14px system-ui, sans-serif", textAlign: "center", lineJoin: "round" });
    pen.fillStyle = "#5c8f45";
    pen.fillRect(0, 0, innerWidth, innerHeight);
    this.#scale = Math.max(innerWidth, innerHeight) / METRES_ACROSS;
  }

  #drawSprite(/** @type {Sprite} */ sprite) {
    const { type, properties } = sprite.entity;
    const colour = colourOf(String(properties.name ?? type.name));
    this.#at({ x: sprite.x + 0.1, z: sprite.z - 0.14 }, () => {
      this.#pen.rotate(-sprite.yaw);
      this.#pen.scale(1.1 * sprite.size, 1.1 * sprite.size);
      drawFigure(this.#pen, "shadow", colour);
    });
    this.#at(sprite, () => {
      this.#pen.rotate(-sprite.yaw);
      this.#pen.scale(sprite.size, sprite.size);
      drawFigure(this.#pen, type.name, colour);
    });
    const [x, y] = this.#inWindow(sprite);
    if (this.#prey.includes(sprite.entity)) this.#ring(x, y, 0.75, "#ffd966");
    if (properties.name) this.#write(String(properties.name), x, y - this.#scale + 4, colour);
  }

  #draw(/** @type {number} */ now) {
    requestAnimationFrame((next) => this.#draw(next));
    this.#glide(now - this.#drawnAt);
    this.#drawnAt = now;
    this.#clear();
    const [x, , z] = this.#client?.wayTo(this.#grass.centre) ?? [0, 0, 0];
    this.#at({ x, z }, () => this.#grass.draw(this.#pen));
    const goal = this.wayToGoal();
    if (goal) this.#ring(...this.#inWindow({ x: goal[0], z: goal[1] }), 0.3, "#ffffffc0");
    for (const sprite of this.#sprites.values()) this.#drawSprite(sprite);
    for (const [key, effect] of this.#effects) {
      const sprite = this.#sprites.get(effect.id);
      const age = (now - effect.began) / effect.lasts;
      if (sprite && age < 1) effect.draw(...this.#inWindow(sprite), age);
      else this.#effects.delete(key);
      this.#pen.globalAlpha = 1;
    }
  }
}
