import { byId } from "../dom";
import type { Frame, View, World } from "../protocol";
import { listenForGestures } from "./gestures";
import { drawOverlay } from "./overlay";
import { Painter } from "./painter";
import { Scene } from "./scene";
import { Viewport } from "./viewport";

const ASKING_INTERVAL_MS = 60;
const FLIGHT_MS = 800;
const PIXELS_A_CELL_AT_FIRST = 11;
const PIXELS_A_CELL_TO_FOLLOW = 22;

/** The world on the screen: what is in view, who is followed, and the drawing of it. */
export class Stage {
  scene = new Scene();
  private readonly viewport = new Viewport();
  private readonly view: View = { map: 0, followed: 0, tracking: false };
  private readonly canvas = byId<HTMLCanvasElement>("world");
  private painter?: Painter;
  private isDrawDue = false;
  private isAskingDue = false;
  /** A flight to the followed actor, in the course of which the view closes in to this scale. */
  private flight?: { scale: number; from?: { at: number; scale: number; offset: [number, number] } };

  constructor(
    private readonly onView: (view: View) => void,
    private readonly onFollow: (id: number) => void,
  ) {
    const gl = this.canvas.getContext("webgl2", { antialias: false, depth: false });
    byId("no-webgl").hidden = gl !== null;
    const setUp = () => {
      this.painter = gl ? new Painter(gl) : undefined;
      this.redraw();
    };
    setUp();
    this.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.canvas.addEventListener("webglcontextrestored", setUp);
    listenForGestures(this.canvas, this);
    new ResizeObserver(() => {
      this.viewport.resize(this.canvas.clientWidth, this.canvas.clientHeight);
      this.moved();
    }).observe(this.canvas);
  }

  take(frame: Frame, world: World): void {
    const { picture, actor } = frame.head;
    const home = actor?.alive && actor.id === this.view.followed ? actor.place?.map : undefined;
    if (this.view.tracking && home !== undefined && home !== this.view.map) this.chooseMap(home);
    if (actor?.id === this.view.followed && !actor.alive && this.view.tracking) this.stopTracking();
    const map = world.maps[this.view.map];
    if (!map || picture?.map !== this.view.map) return;
    const isFirst = !this.scene.shown;
    this.scene.take(frame, world, performance.now());
    if (this.viewport.setMap(map)) this.arrive();
    else if (isFirst) this.ask();
    this.redraw();
  }

  /** For a new run, whose ids and places have nothing to do with the last one's. */
  reset(): void {
    this.scene = new Scene();
    this.follow(0);
  }

  chooseMap(map: number): void {
    this.view.map = map;
    this.scene = new Scene();
    this.ask();
  }

  chooseColour(colour: string): void {
    this.view.colour = colour;
    this.ask();
  }

  /** 0 is nobody. */
  follow(id: number): void {
    this.view.followed = id;
    this.view.tracking = id !== 0;
    const scale = Math.max(this.viewport.scale, PIXELS_A_CELL_TO_FOLLOW);
    this.flight = id === 0 ? undefined : { scale };
    this.onFollow(id);
    this.moved();
  }

  /** Another each time, from near the middle. Where single actors do not show, it closes in instead. */
  followNext(): void {
    const { x, y } = this.viewport;
    const find = (after: number) =>
      this.scene.nearest(x, y, Number.POSITIVE_INFINITY, performance.now(), (id) => id > after);
    const id = find(this.view.followed) ?? find(0);
    if (id !== undefined) this.follow(id);
    else if (this.scene.isCrowded) this.zoom(4);
  }

  tap(left: number, top: number): void {
    const reach = Math.max(18 / this.viewport.scale, 0.8);
    if (this.scene.isCrowded) this.zoom(4, left, top);
    else this.follow(this.scene.nearest(...this.viewport.toCells(left, top), reach, performance.now()) ?? 0);
  }

  pan(right: number, down: number): void {
    this.viewport.pan(right, down);
    this.stopTracking();
  }

  zoom(factor: number, left?: number, top?: number): void {
    this.flight = undefined;
    this.viewport.zoom(factor, left, top);
    this.moved();
  }

  fit(): void {
    this.viewport.fit();
    this.stopTracking();
  }

  /** Tells the server what is wanted, though not for every pixel of a drag. */
  ask(): void {
    if (this.isAskingDue) return;
    this.isAskingDue = true;
    setTimeout(() => {
      this.isAskingDue = false;
      this.onView(this.scene.shown ? { ...this.view, box: this.viewport.box() } : this.view);
    }, ASKING_INTERVAL_MS);
  }

  /** From afar, thousands of animals are only noise, so the first look at them is from closer up. */
  private arrive(): void {
    const { crowds, shown } = this.scene;
    const animals = crowds.reduce((sum, crowd) => sum + (crowd.hasHeadings ? crowd.ids.length : 0), 0);
    const closer = PIXELS_A_CELL_AT_FIRST / this.viewport.scale;
    if (shown?.map.space === "plane" && animals > 1000 && closer > 1) this.viewport.zoom(closer);
    this.moved();
  }

  private stopTracking(): void {
    this.view.tracking = false;
    this.flight = undefined;
    this.moved();
  }

  private moved(): void {
    this.ask();
    this.redraw();
  }

  private redraw(): void {
    if (this.isDrawDue) return;
    this.isDrawDue = true;
    requestAnimationFrame(() => {
      this.isDrawDue = false;
      const now = performance.now();
      this.track(now);
      this.painter?.paint(this.scene, this.viewport, now);
      drawOverlay(byId("overlay"), this.scene, this.viewport, now);
      if (this.scene.glide.progress(now) < 1) this.redraw();
    });
  }

  private track(now: number): void {
    const { viewport, flight } = this;
    const pose = this.scene.followedPose(now);
    if (!pose || !this.view.tracking || this.scene.actor?.id !== this.view.followed) return;
    const offset: [number, number] = [(pose.x - viewport.x) * viewport.scale, (viewport.y - pose.y) * viewport.scale];
    viewport.centre(pose.x, pose.y);
    if (!flight) return;
    flight.from ??= { at: now, scale: viewport.scale, offset };
    const time = Math.min((now - flight.from.at) / FLIGHT_MS, 1);
    const left = (1 - time) ** 3;
    viewport.scale = flight.scale * (flight.from.scale / flight.scale) ** left;
    viewport.pan(flight.from.offset[0] * left, flight.from.offset[1] * left);
    if (time === 1) this.flight = undefined;
    this.moved();
  }
}
