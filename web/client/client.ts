/** One session with a game, over any transport: a copy of what its player sees, and the way to act. */

import { writeArguments, writeValue } from "./arguments";
import { MalformedError, numbered, Reader, Writer } from "./bytes";
import { type EntityType, readDefinitions } from "./definitions";
import { Copy, type Entity, type Vector3, wholePose } from "./entity";
import { readEdit, readValues, type Value } from "./values";

const version = 1;
const maxRequestBytes = 65536;
const requests = { login: 1, move: 2, call: 3 } as const;
const records = [
  "welcome",
  "goodbye",
  "tick",
  "player",
  "cell",
  "noCell",
  "place",
  "enter",
  "leave",
  "change",
  "call",
  "answer",
] as const;
const farewells = [
  "lost",
  "left",
  "malformed",
  "version",
  "bad login",
  "banned",
  "too many logins",
  "full",
  "rejected",
  "timed out",
  "too fast",
  "too slow",
  "dropped",
  "shutdown",
] as const;

/** Why a session ended. */
export type Farewell = (typeof farewells)[number];

/** What a game hears of. Some are called before connect()'s promise is kept, so in each `this` is the client. */
export interface Hooks {
  /** The login has succeeded, or the game has given the client to another entity. */
  onPlayer?(this: Client, player: Entity): void;
  /** The player has got or lost its cell part, or the server has moved it. */
  onPlace?(this: Client, player: Entity): void;
  onEnter?(this: Client, entity: Entity): void;
  onLeave?(this: Client, entity: Entity): void;
  onChange?(this: Client, entity: Entity, property: string): void;
  onCall?(this: Client, entity: Entity, method: string, args: Value[]): void;
  /** The copy now holds all that was sent of a tick. */
  onTick?(this: Client, tick: number): void;
  onEnd?(this: Client, farewell: Farewell, text: string): void;
}

export interface Transport {
  send(message: Uint8Array<ArrayBuffer>): void;
  close(): void;
}

interface Question {
  read(reader: Reader): void;
  reject(error: Error): void;
}

function namedError(name: string, message: string): Error {
  return Object.assign(new Error(message), { name });
}

export class Client {
  #types: readonly EntityType[] = [];
  #player: Copy | undefined;
  #view: Copy[] = [];
  #entities = new Map<number, Entity>();
  #spaceId = 0;
  #torus: [number, number] = [0, 0];
  #placings = 0;
  #ticksPerSecond = 0;
  #farewell: Farewell | undefined;
  #questions = new Map<number, Question>();
  #lastTicket = 0;
  #thrown: unknown[] = [];
  readonly #transport: Transport;
  readonly #hooks: Hooks;

  constructor(transport: Transport, hooks: Hooks = {}) {
    this.#transport = transport;
    this.#hooks = hooks;
  }

  /** Undefined until the login has succeeded. */
  get player(): Entity | undefined {
    return this.#player;
  }
  /** Those in view, by id, without the player. */
  get entities(): ReadonlyMap<number, Entity> {
    return this.#entities;
  }
  /** 0 while the player has no cell part. */
  get spaceId(): number {
    return this.#spaceId;
  }
  get ticksPerSecond(): number {
    return this.#ticksPerSecond;
  }
  /** Undefined until the session has ended. */
  get farewell(): Farewell | undefined {
    return this.#farewell;
  }

  /** From the player to a position, round the world if that is shorter. */
  wayTo([x, y, z]: Readonly<Vector3>): Vector3 {
    const from = this.#player?.position ?? [0, 0, 0];
    const shortest = (way: number, size: number) => (size ? way - size * Math.round(way / size) : way);
    return [shortest(x - from[0], this.#torus[0]), y - from[1], shortest(z - from[2], this.#torus[1])];
  }

  /** A position brought back into a world that wraps. */
  wrapped([x, y, z]: Readonly<Vector3>): Vector3 {
    const inside = (value: number, size: number) => (size ? Math.fround(((value % size) + size) % size) % size : value);
    return [inside(x, this.#torus[0]), y, inside(z, this.#torus[1])];
  }

  logIn(name: string, password: string): void {
    this.#send(new Writer().byte(requests.login).byte(version).string(name).string(password));
  }

  /** Moves the player at once; if the server disagrees, onPlace follows. Or asks to move an entity that it controls. */
  move(position: Readonly<Vector3>, facing?: Readonly<Vector3>, entity: Entity = this.#self()): void {
    const direction = facing ?? entity.direction;
    const out = new Writer().byte(requests.move).count(entity.id).byte(this.#placings);
    writeValue({ kind: "VECTOR3" }, [...position], out, "a position");
    writeValue({ kind: "VECTOR3" }, [...direction], out, "a direction");
    if (this.#spaceId === 0) throw new Error("the player has no cell part to move");
    this.#send(out);
    if (entity === this.#player) Object.assign(entity, { position: [...position], direction: [...direction] });
  }

  /** An exposed method of the player's base. The promise has its ReturnValues, or at once none if it is one-way. */
  callBase(method: string, ...args: Value[]): Promise<Value[]> {
    return this.#call(this.#self(), "baseMethods", method, args);
  }

  /** An exposed method of the player's cell part. */
  callCell(method: string, ...args: Value[]): Promise<Value[]> {
    return this.#call(this.#self(), "cellMethods", method, args);
  }

  /** A cell method that an entity in view exposes to all clients. */
  callEntity(entity: Entity, method: string, ...args: Value[]): Promise<Value[]> {
    if (!entity?.type) throw new TypeError("callEntity takes an entity, such as entities.get(id)");
    return this.#call(entity, "cellMethods", method, args);
  }

  /** Does nothing if the session has ended already. */
  end(farewell: Farewell = "left", text = ""): void {
    if (this.#farewell) return;
    this.#farewell = farewell;
    this.#transport.close();
    for (const question of this.#questions.values())
      question.reject(namedError("BWDisconnectedError", "the session has ended"));
    this.#questions.clear();
    this.#hooks.onEnd?.call(this, farewell, text);
  }

  /** One whole message. If hooks throw, the rest of it still counts, and then the first error is thrown again. */
  receive(message: Uint8Array): void {
    const reader = new Reader(message);
    try {
      while (reader.left > 0 && !this.#farewell) this.#readRecord(reader);
    } catch (error) {
      if (!(error instanceof MalformedError)) throw error;
      this.end("malformed", error.message);
    }
    const thrown = this.#thrown.splice(0);
    if (thrown.length > 0) throw thrown[0];
  }

  #self(): Copy {
    if (!this.#player) throw new Error("the client has not logged in yet");
    return this.#player;
  }

  #send(request: Writer): void {
    const message = request.done();
    if (this.#farewell) throw new Error("the session has ended");
    if (message.length > maxRequestBytes) throw new RangeError(`a request is over ${maxRequestBytes} bytes`);
    this.#transport.send(message);
  }

  #call(entity: Entity, side: "baseMethods" | "cellMethods", name: string, args: Value[]): Promise<Value[]> {
    const index = entity.type[side].findIndex((method) => method.name === name);
    const method = entity.type[side][index];
    if (!method || (entity !== this.#player && !method.openToAll)) {
      throw new TypeError(`${entity.type.name} exposes no such method to this client: ${name}`);
    }
    const encoded = new Writer();
    writeArguments(name, method.args, args, encoded);
    const { returns } = method;
    const ticket = returns ? ++this.#lastTicket : 0;
    const out = new Writer()
      .byte(requests.call)
      .count(entity.id)
      .byte(side === "baseMethods" ? 0 : 1);
    this.#send(out.count(index).count(ticket).string(encoded.done()));
    if (!returns) return Promise.resolve([]);
    return new Promise((resolve, reject) => {
      this.#questions.set(ticket, { read: (reader) => resolve(readValues(returns, reader)), reject });
    });
  }

  #tell(hook: (hooks: Hooks) => void): void {
    try {
      hook(this.#hooks);
    } catch (error) {
      this.#thrown.push(error);
    }
  }

  #target(number: number): Copy {
    if (!this.#player) throw new MalformedError("a record came before the player");
    return number === 0 ? this.#player : numbered(this.#view, number - 1, "entity");
  }

  #readRecord(reader: Reader): void {
    const tag = reader.byte();
    if (tag & 0x80) numbered(this.#view, reader.count(), "entity").readMove(tag, reader);
    else this.#readers[numbered(records, tag - 1, "kind of record")](reader);
  }

  readonly #readers: Record<(typeof records)[number], (reader: Reader) => void> = {
    welcome: (reader) => {
      this.#ticksPerSecond = reader.float();
      this.#types = readDefinitions(new Reader(reader.bytes()));
    },
    goodbye: (reader) => this.end(farewells[reader.byte()] ?? "lost", reader.text()),
    tick: (reader) => {
      const tick = reader.count();
      this.#tell((hooks) => hooks.onTick?.call(this, tick));
    },
    player: (reader) => {
      const player = new Copy(this.#types, reader);
      player.readProperties(reader);
      this.#leaveSpace();
      this.#player = player;
      this.#tell((hooks) => hooks.onPlayer?.call(this, player));
    },
    cell: (reader) => {
      this.#readPlace(reader).readProperties(reader);
      this.#tell((hooks) => hooks.onPlace?.call(this, this.#self()));
    },
    noCell: () => {
      const player = this.#target(0);
      this.#leaveSpace();
      for (const property of player.type.properties) if (!property.onBase) delete player.properties[property.name];
      this.#tell((hooks) => hooks.onPlace?.call(this, player));
    },
    place: (reader) => {
      const player = this.#readPlace(reader);
      this.#tell((hooks) => hooks.onPlace?.call(this, player));
    },
    enter: (reader) => {
      const entity = new Copy(this.#types, reader);
      entity.readMove(wholePose, reader);
      entity.readProperties(reader);
      this.#view.push(entity);
      this.#entities.set(entity.id, entity);
      this.#tell((hooks) => hooks.onEnter?.call(this, entity));
    },
    leave: (reader) => this.#drop(reader.count()),
    change: (reader) => {
      const entity = this.#target(reader.count());
      const { name, type } = numbered(entity.type.properties, reader.count(), "property");
      entity.properties[name] = readEdit(type, entity.properties[name], reader);
      this.#tell((hooks) => hooks.onChange?.call(this, entity, name));
    },
    call: (reader) => {
      const entity = this.#target(reader.count());
      const method = numbered(entity.type.clientMethods, reader.count(), "method");
      const args = readValues(method.args, reader);
      this.#tell((hooks) => hooks.onCall?.call(this, entity, method.name, args));
    },
    answer: (reader) => {
      const ticket = reader.count();
      const question = this.#questions.get(ticket);
      if (!question) throw new MalformedError("an answer to no question");
      const error = reader.text();
      if (error) question.reject(namedError(error, reader.text()));
      else question.read(reader);
      this.#questions.delete(ticket);
    },
  };

  #readPlace(reader: Reader): Copy {
    const player = this.#target(0);
    const [placings, space] = [reader.byte(), reader.count()];
    if (space !== this.#spaceId) this.#leaveSpace();
    this.#placings = placings;
    this.#spaceId = space;
    this.#torus = [reader.count(), reader.count()];
    player.position = [reader.float(), reader.float(), reader.float()];
    player.direction = [reader.float(), reader.float(), reader.float()];
    return player;
  }

  #drop(place: number): void {
    const gone = numbered(this.#view, place, "entity");
    this.#view.copyWithin(place, -1).pop();
    this.#entities.delete(gone.id);
    this.#tell((hooks) => hooks.onLeave?.call(this, gone));
  }

  #leaveSpace(): void {
    while (this.#view.length > 0) this.#drop(this.#view.length - 1);
    this.#spaceId = 0;
    this.#torus = [0, 0];
  }
}
