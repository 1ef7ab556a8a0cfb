// The ground: the last survey that the server sent, as colour and as tufts.

/** @import { Vector3 } from "./orrery-client.js" */

const BARE = [171, 148, 96];
const LUSH = [66, 138, 56];

/** From 0 to 1, and always the same for a cell. */
function scatter(/** @type {number} */ x, /** @type {number} */ z, /** @type {number} */ salt) {
  const wave = Math.sin(x * 127.1 + z * 311.7 + salt * 74.7) * 43758.5453;
  return wave - Math.floor(wave);
}

export class Grass {
  /** @type {Vector3} The corner of the middle cell. */
  centre = [0, 0, 0];
  /** @type {Uint8Array} Rows from south to north; 255 is full. */
  #cells = new Uint8Array();
  #side = 0;
  #blades = new Path2D();
  #flowers = new Path2D();
  #colours = document.createElement("canvas");

  constructor() {
    // Something to stand behind the login form.
    const side = 45;
    const cells = Uint8Array.from({ length: side * side }, (_, i) => 255 - 150 * scatter(i, 0, 0) ** 6);
    this.take([0, 0, 0], cells);
  }

  /**
   * @param {Vector3} centre
   * @param {Uint8Array} cells
   */
  take([x, , z], cells) {
    this.centre = [Math.floor(x), 0, Math.floor(z)];
    this.#cells = cells;
    this.#side = this.#colours.width = this.#colours.height = Math.sqrt(cells.length);
    const image = new ImageData(this.#side, this.#side);
    cells.forEach((height, i) => {
      image.data.set([...BARE.map((bare, c) => bare + (((LUSH[c] ?? 0) - bare) * height) / 255), 255], 4 * i);
    });
    this.#colours.getContext("2d")?.putImageData(image, 0, 0);
    this.#sow();
  }

  #sow() {
    const radius = (this.#side - 1) / 2;
    this.#blades = new Path2D();
    this.#flowers = new Path2D();
    this.#cells.forEach((height, i) => {
      if (height < 70) return;
      const [east, north] = [(i % this.#side) - radius, Math.floor(i / this.#side) - radius];
      const chance = (/** @type {number} */ salt) => scatter(this.centre[0] + east, this.centre[2] + north, salt);
      const [x, z, tall] = [east + chance(1), north + chance(2), height / 750];
      for (const lean of [-0.5, 0, 0.5]) {
        this.#blades.moveTo(x + lean * 0.12, z);
        this.#blades.lineTo(x + lean * tall, z + tall * (1 - Math.abs(lean) / 2));
      }
      if (height > 200 && chance(3) < 0.12) {
        this.#flowers.moveTo(x, z + tall);
        this.#flowers.arc(x, z + tall, 0.08, 0, 2 * Math.PI);
      }
    });
  }

  /** @param {CanvasRenderingContext2D} pen In metres from `centre`, with north up. */
  draw(pen) {
    const radius = (this.#side - 1) / 2;
    pen.drawImage(this.#colours, -radius, -radius);
    Object.assign(pen, { strokeStyle: "#28611f90", lineWidth: 0.05, fillStyle: "#fff3b0" });
    pen.stroke(this.#blades);
    pen.fill(this.#flowers);
  }
}
