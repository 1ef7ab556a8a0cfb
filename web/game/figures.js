// How each type of entity looks from above, facing +y. Each part is an oval: colour, x, y and two radii, in metres.

/** @typedef {[string, number, number, number, number]} Oval */

/** @type {Record<string, Oval[]>} */
const FIGURES = {
  rabbit: [
    ["#ffffff", 0, -0.4, 0.12, 0.12],
    ["#e9e1d3", 0, -0.08, 0.26, 0.33],
    ["#fffaf0", 0, 0.28, 0.18, 0.2],
    ["#dba59c", -0.11, 0.02, 0.055, 0.22],
    ["#dba59c", 0.11, 0.02, 0.055, 0.22],
    ["#33291f", -0.09, 0.35, 0.03, 0.03],
    ["#33291f", 0.09, 0.35, 0.03, 0.03],
  ],
  fox: [
    ["#fff4e6", 0, -0.98, 0.11, 0.17],
    ["#cf5a1b", 0, -0.68, 0.16, 0.3],
    ["#e56f25", 0, -0.04, 0.27, 0.47],
    ["#fff4e6", 0, 0.64, 0.1, 0.17],
    ["#f28436", 0, 0.44, 0.23, 0.21],
    ["#4a2a17", -0.18, 0.33, 0.07, 0.1],
    ["#4a2a17", 0.18, 0.33, 0.07, 0.1],
    ["#33291f", 0, 0.8, 0.045, 0.045],
  ],
  shadow: [["#0003", 0, 0, 0.35, 0.45]],
  // An empty colour is the entity's own.
  Player: [
    ["#ffe0bd", -0.46, 0.3, 0.13, 0.13],
    ["#ffe0bd", 0.46, 0.3, 0.13, 0.13],
    ["#1b2a14", 0, 0, 0.68, 0.42],
    ["", 0, 0, 0.62, 0.36],
    ["#1b2a14", 0, 0.04, 0.41, 0.41],
    ["#f3d58a", 0, 0.04, 0.37, 0.37],
    ["", 0, 0.04, 0.24, 0.24],
    ["#f9e4ac", 0, 0.04, 0.17, 0.17],
  ],
};

/** @type {Oval[]} For a type that has been added to the game and not yet here. */
const STRANGER = [["", 0, 0, 0.35, 0.45]];

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} type
 * @param {string} ownColour
 */
export function drawFigure(pen, type, ownColour) {
  for (const [colour, x, y, across, along] of FIGURES[type] ?? STRANGER) {
    pen.fillStyle = colour || ownColour;
    pen.beginPath();
    pen.ellipse(x, y, across, along, 0, 0, 2 * Math.PI);
    pen.fill();
  }
}
