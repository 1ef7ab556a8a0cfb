import { type Rgb, rgbOf, shadeColour } from "../colours";
import { fitToScreen } from "../dom";
import { clamp } from "../numbers";
import type { Density, Legend } from "../protocol";
import { Program, Texture } from "./gl";
import { type Crowd, STRIDE } from "./motion";
import type { Scene } from "./scene";
import { ACTORS, EDGES, TILES } from "./shaders";
import { SHAPES, shapeOf } from "./shapes";
import type { Viewport } from "./viewport";

type Shown = NonNullable<Scene["shown"]>;

const GROUND: Rgb = [17, 24, 28];
const EDGE: Rgb = [150, 175, 195];

function tint(colour: Rgb, alpha = 1): number[] {
  return [...colour.map((channel) => channel / 255), alpha];
}

/** Draws a scene with WebGL2. */
export class Painter {
  private readonly tiles: Program;
  private readonly edges: Program;
  private readonly actors: Program;
  private readonly strengths: Texture;
  private readonly shades: Texture;
  private readonly palette: Texture;
  private scheme?: Legend["scheme"];

  constructor(private readonly gl: WebGL2RenderingContext) {
    this.tiles = new Program(gl, TILES);
    this.edges = new Program(gl, EDGES);
    this.actors = new Program(gl, ACTORS);
    this.strengths = new Texture(gl, 0);
    this.shades = new Texture(gl, 1);
    this.palette = new Texture(gl, 2);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  paint(scene: Scene, viewport: Viewport, now: number): void {
    const { gl } = this;
    fitToScreen(gl.canvas as HTMLCanvasElement);
    gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    if (!scene.shown) return;
    const { map, picture } = scene.shown;
    this.fillPalette(scene.shown);
    const common = {
      eye: [viewport.x, viewport.y, viewport.width / viewport.scale / 2, viewport.height / viewport.scale / 2],
      mapSize: [map.width, map.height],
      strengths: this.strengths.unit,
      shades: this.shades.unit,
      palette: this.palette.unit,
    };
    for (const program of [this.tiles, this.edges, this.actors]) program.use(common);

    if (picture.edges) this.paintEdges(scene.shown, picture.edges.ends);
    else this.paintLand(scene, scene.shown, viewport);
    const count = scene.crowds.reduce((sum, crowd) => sum + crowd.ids.length, 0);
    for (const [place, kind] of picture.kinds.entries()) {
      if ("densities" in kind) this.paintDensity(scene.shown, place, kind);
      else
        this.paintCrowd(scene.shown, place, scene.crowds[place] as Crowd, count, viewport, scene.glide.progress(now));
    }
  }

  private fillPalette({ picture, world }: Shown): void {
    const { scheme } = picture.legend;
    if (scheme === this.scheme) return;
    this.scheme = scheme;
    const colours = Array.from({ length: 256 }, (_, shade) => shadeColour(shade, scheme, world));
    this.palette.fill(Uint8Array.from(colours.flat()), colours.length, 1);
  }

  private paintLand(scene: Scene, { map, frame, picture }: Shown, viewport: Viewport): void {
    const { gl } = this;
    this.tiles.use({ box: [0, 0, map.width, map.height], colour: tint(GROUND), response: [-1, 0], shaded: false });
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    const isFaint = picture.legend.scheme !== "kind" || scene.isCrowded;
    const alpha = picture.kinds.length === 0 ? 1 : isFaint ? 0.3 : 0.46;
    const tilePixels = (viewport.scale * (picture.box[2] - picture.box[0])) / picture.columns;
    this.tiles.use({ box: picture.box, response: [0, 1], crispness: Math.max(tilePixels / 5, 1) });
    for (const [i, field] of picture.fields.entries()) {
      this.strengths.fill(frame.array(Uint8Array, field), picture.columns, picture.lines);
      this.tiles.use({ colour: tint(rgbOf(map.fields[i]?.colour ?? 0), alpha) });
      gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    }
  }

  private paintDensity(shown: Shown, place: number, density: Density): void {
    const { frame, picture } = shown;
    const shaded = picture.legend.scheme !== "kind";
    this.strengths.fill(frame.array(Uint8Array, density.densities), picture.columns, picture.lines);
    const { block } = density;
    const blocks = (tiles: number) => Math.ceil(tiles / block);
    if (shaded)
      this.shades.fill(frame.array(Uint8Array, density.shades), blocks(picture.columns), blocks(picture.lines));
    // Each kind is scaled to its own mean, so a rare one must be toned down.
    const most = Math.max(...picture.kinds.map((kind) => ("total" in kind ? kind.total : 0)));
    const colour = tint(colourOfKind(shown, place), 0.95 * (density.total / most) ** 0.25);
    this.tiles.use({
      box: picture.box,
      colour,
      shaded,
      block,
      crispness: 1,
      response: shaded ? [0, 0.25] : [0.03, 0.55],
    });
    this.gl.drawArrays(this.gl.TRIANGLE_STRIP, 0, 4);
  }

  private paintEdges({ frame }: Shown, pointer: [number, number]): void {
    const { gl } = this;
    const ends = frame.array(Uint16Array, pointer);
    this.edges.use({ colour: tint(EDGE, clamp(34 / Math.sqrt(ends.length), 0.15, 0.55)) });
    gl.bufferData(gl.ARRAY_BUFFER, ends, gl.STREAM_DRAW);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 2, gl.UNSIGNED_SHORT, true, 0, 0);
    gl.vertexAttribDivisor(0, 0);
    gl.drawArrays(gl.LINES, 0, ends.length / 2);
    gl.disableVertexAttribArray(0);
  }

  private paintCrowd(shown: Shown, place: number, crowd: Crowd, all: number, viewport: Viewport, progress: number) {
    const { gl } = this;
    const { map, picture } = shown;
    const shape = shapeOf(map, place, crowd.hasHeadings);
    // An actor is a cell long, unless it would be lost from sight and there is room to spare.
    const roomy = clamp(0.3 * Math.sqrt((viewport.width * viewport.height) / all), 1.5, 6);
    const ownPixels = viewport.scale * (map.space === "network" ? 0.42 : 0.55);
    const emphasis = crowd.ids.length < all / 5 && map.space === "plane" ? 1.35 : 1;
    const pixels = shape === "square" ? ownPixels : emphasis * Math.max(ownPixels, map.space === "plane" ? roomy : 1.5);
    this.actors.use({
      progress,
      radius: pixels / viewport.scale,
      pixels: pixels * devicePixelRatio,
      shape: SHAPES.indexOf(shape),
      colour: tint(colourOfKind(shown, place)),
      shaded: picture.legend.scheme !== "kind",
    });
    gl.bufferData(gl.ARRAY_BUFFER, crowd.data, gl.STREAM_DRAW);
    for (const [location, size] of [3, 3, 1].entries()) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, 4 * STRIDE, 12 * location);
      gl.vertexAttribDivisor(location, 1);
    }
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, crowd.ids.length);
    for (const location of [0, 1, 2]) gl.disableVertexAttribArray(location);
  }
}

function colourOfKind({ world, map }: Shown, place: number): Rgb {
  return rgbOf(world.kinds[map.kinds[place] ?? 0]?.colour ?? 0);
}
