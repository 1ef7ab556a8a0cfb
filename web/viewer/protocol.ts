// What the server and the page say to each other. The other side is src/serve/viewer.

/** An array in a frame's body: its offset in bytes, and its length. */
export type Pointer = [number, number];
/** West, south, east and north, in cells. */
export type Box = [number, number, number, number];
/** 0xRRGGBB, as a run's report has it. */
export type Colour = number;

export interface Parameter {
  name: string;
  type: "bool" | "whole" | "real" | "text" | "list";
  /** In TOML. */
  value: string;
  /** It has been edited, and the next tick will be the first to use it. */
  waiting: boolean;
  editable: boolean;
  min: number | null;
  max: number | null;
  description: string;
}

export interface WorldMap {
  space: "plane" | "grid" | "network";
  width: number;
  height: number;
  fields: { name: string; colour: Colour }[];
  /** Places in World.kinds. */
  kinds: number[];
}

export interface World {
  name: string;
  maps: WorldMap[];
  kinds: { name: string; colour: Colour; columns: string[]; genes: string[] }[];
  groupColours: Colour[];
  hasMinds: boolean;
  parameters: Parameter[];
}

export interface Status {
  /** Grows with each restart. */
  run: number;
  /** That the run began with. */
  seed: string;
  tick: number;
  nextId: number;
  counts: number[];
  paused: boolean;
  /** A game keeps its own time, so it cannot be paused, hurried or restarted. */
  isGame: boolean;
  /** Ticks a second; 0 is unlimited. */
  speed: number;
  ending: "" | "completed" | "finished" | "extinct";
  howItEnded: string;
  folder: string;
}

export type Legend = { name: string } & (
  | { scheme: "kind" }
  | { scheme: "family"; largest: { founder: number; shade: number; share: number }[] }
  | { scheme: "groups"; groups: { shade: number; label: string }[] }
  | { scheme: "range"; low: number; high: number; histogram: number[] }
);

export interface Actors {
  /** 32 bits each: the low ones. */
  ids: Pointer;
  /** x and y in 16 bits each, across the picture's box. */
  places: Pointer;
  /** A byte each, or none. 256 would be a whole turn to the left of east. */
  headings: Pointer;
  /** A byte each, which the legend explains; none when colouring by kind. */
  shades: Pointer;
}

export interface Density {
  /** A byte a tile, in which 255 stands for `full` actors or more. */
  densities: Pointer;
  /** One for each square of `block` tiles a side. */
  shades: Pointer;
  block: number;
  full: number;
  total: number;
}

export interface Picture {
  map: number;
  box: Box;
  /** Of tiles, which run from the south-west. */
  columns: number;
  lines: number;
  /** A byte a tile. */
  fields: Pointer[];
  kinds: (Actors | Density)[];
  /** Their ends' x and y in 16 bits each, across the whole map. */
  edges?: { ends: Pointer; oneIn: number };
  legend: Legend;
}

/** A sensor, brain or actuator. Its arrays are of floats. */
export interface Faculty {
  name: string;
  values: Pointer;
  labels: string[];
  /** Degrees to the left, and cells. */
  rays: [number, number][];
  radius: number;
  active: boolean;
  hidden: Pointer[];
  weights: Pointer;
}

export interface Mind {
  sensors: Faculty[];
  brains: Faculty[];
  actuators: Faculty[];
}

export interface LivingActor {
  id: number;
  alive: true;
  kind: number;
  family: number;
  parents: { id: number; alive: boolean }[];
  /** A text is the name that the model gives the value. */
  values: [string, number | string | null][];
  genes: { name: string; value: number; min: number; max: number }[];
  /** The floats that have no name. */
  genome: Pointer;
  place?: { map: number; x: number; y: number; heading: number };
  mind?: Mind;
}

export interface Chart {
  title: string;
  note: string;
  stacked: boolean;
  lines: { series: number; label: string; colour: Colour; dashed: boolean }[];
}

/** Replaces a history's points from `first` on. */
export interface ChartNews {
  charts: Chart[];
  first: number;
  ticks: number[];
  /** Point by point, a float for each series. */
  values: Pointer;
}

export interface Answer {
  text: string;
  refused: boolean;
  /** A refused value that a restart could begin with. */
  suitsNewWorld?: boolean;
  /** Of the parameter that it is about, if any. */
  name: string;
}

interface Head {
  status: Status;
  answers: Answer[];
  /** In a connection's first frame, and whenever it may have changed. */
  world?: World;
  picture: Picture | null;
  actor?: LivingActor | { id: number; alive: false };
  statistics?: ChartNews | null;
  genes?: ChartNews | null;
}

export interface View {
  map: number;
  box?: Box;
  /** "kind", "family" or "column:NAME". */
  colour?: string;
  /** 0 is nobody. */
  followed: number;
  /** Whether the box moves along with the followed actor. */
  tracking: boolean;
}

export type Order =
  | { do: "play" | "pause" | "step" | "save" }
  | { do: "speed"; speed: number }
  | { do: "set"; name: string; value: string }
  | { do: "restart"; seed?: string; name?: string; value?: string };

export type Message = Order | { do: "ack" | "ping" } | ({ do: "view" } & View);

/** The shade of an actor that lacks what is being shown. */
export const NO_SHADE = 255;

export class Frame {
  readonly head: Head;
  private readonly body: number;

  constructor(private readonly buffer: ArrayBuffer) {
    const length = new DataView(buffer).getUint32(0, true);
    this.head = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
    this.body = 4 + length;
  }

  array<T>(Type: new (buffer: ArrayBuffer, offset: number, length: number) => T, [offset, length]: Pointer): T {
    return new Type(this.buffer, this.body + offset, length);
  }

  /** The latest id that ends in these 32 bits. */
  wholeId(low: number): number {
    const { nextId } = this.head.status;
    return nextId - ((nextId - low) % 2 ** 32);
  }
}
