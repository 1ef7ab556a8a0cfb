// client/bytes.ts
var MalformedError = class extends Error {
};
var strictUtf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
var anyUtf8 = new TextDecoder("utf-8", { ignoreBOM: true });
function textOf(bytes) {
  try {
    return strictUtf8.decode(bytes);
  } catch {
    return void 0;
  }
}
function numbered(items, index, what) {
  const item = items[index];
  if (item === void 0) throw new MalformedError(`a record names no such ${what}`);
  return item;
}
var Reader = class {
  view;
  #bytes;
  #at = 0;
  constructor(bytes) {
    this.#bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }
  get left() {
    return this.#bytes.length - this.#at;
  }
  /** Steps over `size` bytes, and returns where they begin in `view`. */
  take(size) {
    if (size > this.left) throw new MalformedError("the bytes end too soon");
    this.#at += size;
    return this.#at - size;
  }
  byte() {
    return this.view.getUint8(this.take(1));
  }
  float() {
    return this.view.getFloat32(this.take(4), true);
  }
  count() {
    let count = 0;
    for (let scale = 1; scale <= 2 ** 49; scale *= 128) {
      const byte = this.byte();
      count += (byte & 127) * scale;
      if (byte < 128 && Number.isSafeInteger(count)) return count;
    }
    throw new MalformedError("a count is too large");
  }
  bigCount() {
    let count = 0n;
    for (let shift = 0n; shift < 64n; shift += 7n) {
      const byte = this.byte();
      count |= BigInt(byte & 127) << shift;
      if (byte < 128) return count;
    }
    throw new MalformedError("a count is too large");
  }
  bytes() {
    const size = this.count();
    const start = this.take(size);
    return new Uint8Array(this.#bytes.subarray(start, start + size));
  }
  text() {
    return anyUtf8.decode(this.bytes());
  }
  /** Every item takes a byte or more. */
  list(readItem, count = this.count()) {
    if (count > this.left) throw new MalformedError("there are more items than bytes");
    const items = [];
    while (items.length < count) items.push(readItem());
    return items;
  }
};
var Writer = class {
  #bytes = [];
  byte(byte) {
    this.#bytes.push(byte);
    return this;
  }
  /** `set` fills a view of `size` bytes. */
  fixed(size, set) {
    const bytes = new Uint8Array(size);
    set(new DataView(bytes.buffer));
    this.#bytes.push(...bytes);
    return this;
  }
  count(count) {
    let rest = BigInt(count);
    for (; rest >= 0x80n; rest >>= 7n) this.byte(Number(rest & 0x7fn) | 128);
    return this.byte(Number(rest));
  }
  string(value) {
    const bytes = typeof value === "string" ? new TextEncoder().encode(value) : value;
    this.count(bytes.length);
    for (const byte of bytes) this.byte(byte);
    return this;
  }
  done() {
    return Uint8Array.from(this.#bytes);
  }
};

// client/definitions.ts
var kinds = [
  "INT8",
  "UINT8",
  "INT16",
  "UINT16",
  "INT32",
  "UINT32",
  "INT64",
  "UINT64",
  "FLOAT32",
  "FLOAT64",
  "VECTOR2",
  "VECTOR3",
  "VECTOR4",
  "STRING",
  "UNICODE_STRING",
  "BLOB",
  "ARRAY",
  "TUPLE",
  "FIXED_DICT",
  "USER_TYPE",
  "PYTHON",
  "PY_DICT",
  "PY_LIST",
  "PY_TUPLE",
  "MAILBOX",
  "UDO_REF"
];
var maxDepth = 32;
function readFields(reader, depth) {
  return reader.list(() => ({ name: reader.text(), type: readType(reader, depth) }));
}
function readType(reader, depth) {
  if (depth > maxDepth) throw new MalformedError("a type nests too deeply");
  const kind = numbered(kinds, reader.byte(), "kind of type");
  if (kind === "ARRAY" || kind === "TUPLE") return { kind, size: reader.count(), element: readType(reader, depth + 1) };
  if (kind === "FIXED_DICT") return { kind, allowNone: reader.byte() !== 0, fields: readFields(reader, depth + 1) };
  return { kind };
}
function readMethods(reader) {
  return reader.list(() => {
    const name = reader.text();
    const flags = reader.byte();
    const args = readFields(reader, 0);
    return { name, openToAll: (flags & 2) !== 0, args, returns: flags & 1 ? readFields(reader, 0) : void 0 };
  });
}
function readDefinitions(reader) {
  return reader.list(() => ({
    name: reader.text(),
    properties: reader.list(() => ({
      name: reader.text(),
      onBase: (reader.byte() & 1) !== 0,
      type: readType(reader, 0)
    })),
    baseMethods: readMethods(reader),
    cellMethods: readMethods(reader),
    clientMethods: readMethods(reader)
  }));
}

// client/values.ts
var numbers = {
  INT8: [1, "Int8"],
  UINT8: [1, "Uint8"],
  INT16: [2, "Int16"],
  UINT16: [2, "Uint16"],
  INT32: [4, "Int32"],
  UINT32: [4, "Uint32"],
  INT64: [8, "BigInt64"],
  UINT64: [8, "BigUint64"],
  FLOAT32: [4, "Float32"],
  FLOAT64: [8, "Float64"]
};
var tags = [
  "none",
  "bool",
  "int",
  "uint",
  "float",
  "text",
  "blob",
  "vector2",
  "vector3",
  "vector4",
  "list",
  "tuple",
  "dict"
];
function readNumber(kind, reader) {
  const [size, name] = numbers[kind];
  return reader.view[`get${name}`](reader.take(size), true);
}
function floatCount(kind) {
  return Number(kind.at(-1));
}
function readAny(reader, depth) {
  if (depth > maxDepth) throw new MalformedError("a value nests too deeply");
  const inner = () => readAny(reader, depth + 1);
  const tag = numbered(tags, reader.byte(), "kind of value");
  switch (tag) {
    case "none":
      return null;
    case "bool":
      return reader.byte() !== 0;
    case "int": {
      const folded = reader.bigCount();
      const whole = folded >> 1n ^ -(folded & 1n);
      return Number.isSafeInteger(Number(whole)) ? Number(whole) : whole;
    }
    case "uint":
      return readNumber("UINT64", reader);
    case "float":
      return readNumber("FLOAT64", reader);
    case "text":
      return reader.text();
    case "blob":
      return reader.bytes();
    case "list":
    case "tuple":
      return reader.list(inner);
    case "dict":
      return new Map(reader.list(() => [inner(), inner()]));
    default:
      return reader.list(() => reader.float(), floatCount(tag));
  }
}
function readValue(type, reader) {
  switch (type.kind) {
    case "VECTOR2":
    case "VECTOR3":
    case "VECTOR4":
      return reader.list(() => reader.float(), floatCount(type.kind));
    case "STRING": {
      const bytes = reader.bytes();
      return textOf(bytes) ?? bytes;
    }
    case "UNICODE_STRING":
    case "UDO_REF":
      return reader.text();
    case "BLOB":
    case "USER_TYPE":
      return reader.bytes();
    case "ARRAY":
    case "TUPLE":
      return reader.list(() => readValue(type.element, reader), type.size || reader.count());
    case "FIXED_DICT":
      if (type.allowNone && reader.byte() === 0) return null;
      return Object.fromEntries(type.fields.map((field) => [field.name, readValue(field.type, reader)]));
    case "PYTHON":
    case "PY_DICT":
    case "PY_LIST":
    case "PY_TUPLE":
      return readAny(reader, 0);
    case "MAILBOX":
      if (reader.count() !== 0) throw new MalformedError("a client cannot hold a mailbox");
      return null;
    default:
      return readNumber(type.kind, reader);
  }
}
function readValues(fields, reader) {
  return fields.map((field) => readValue(field.type, reader));
}
function readEdit(type, value, reader) {
  const shape = reader.count();
  const path = reader.list(() => reader.count(), Math.floor(shape / 2));
  return editAt(type, value, path, shape % 2 === 1, reader);
}
function editAt(type, value, path, isSlice, reader) {
  const step = path.shift();
  if (step === void 0 && !isSlice) return readValue(type, reader);
  if ("element" in type && Array.isArray(value)) {
    if (step !== void 0) {
      value[step] = editAt(type.element, numbered(value, step, "item"), path, isSlice, reader);
      return value;
    }
    const [first, last] = [reader.count(), reader.count()];
    if (first > last || last > value.length) throw new MalformedError("a change names no such slice");
    const tail = value.splice(first).slice(last - first);
    for (const item of reader.list(() => readValue(type.element, reader)).concat(tail)) value.push(item);
    return value;
  }
  if (!("fields" in type) || step === void 0 || !value) throw new MalformedError("a change leads nowhere");
  const fields = value;
  const field = numbered(type.fields, step, "field");
  fields[field.name] = editAt(field.type, fields[field.name], path, isSlice, reader);
  return fields;
}

// client/arguments.ts
function refuse(path, wanted) {
  throw new TypeError(`${path} must be ${wanted}`);
}
function isFields(value) {
  return Object.prototype.toString.call(value) === "[object Object]";
}
function writeNumber(kind, value, out, path) {
  const [size, name] = numbers[kind];
  const number = typeof value === "boolean" ? Number(value) : value;
  if (name === "Float32" || name === "Float64") {
    if (typeof number !== "number" || !Number.isFinite(size === 4 ? Math.fround(number) : number)) {
      refuse(path, `a finite ${kind}`);
    }
    out.fixed(size, (view) => view[`set${name}`](0, number, true));
    return;
  }
  if (typeof number !== "bigint" && !(typeof number === "number" && Number.isInteger(number)))
    refuse(path, "a whole number");
  const whole = BigInt(number);
  if ((kind.startsWith("U") ? BigInt.asUintN : BigInt.asIntN)(8 * size, whole) !== whole)
    refuse(path, `within ${kind}`);
  for (let byte = 0n; byte < size; byte++) out.byte(Number(whole >> 8n * byte & 0xffn));
}
function itemsOf(value, size, path) {
  if (!Array.isArray(value) || size !== 0 && value.length !== size) refuse(path, size ? `${size} items` : "an array");
  return value;
}
function writeAny(value, out, path, depth, asTuple = false) {
  if (depth > maxDepth) refuse(path, `nested at most ${maxDepth} deep`);
  const begin = (tag) => out.byte(tags.indexOf(tag));
  if (value === null) {
    begin("none");
  } else if (typeof value === "boolean") {
    begin("bool").byte(Number(value));
  } else if (typeof value === "bigint" || typeof value === "number" && Number.isSafeInteger(value)) {
    const whole = BigInt(value);
    if (BigInt.asIntN(64, whole) === whole) begin("int").count(whole << 1n ^ whole >> 63n);
    else writeNumber("UINT64", whole, begin("uint"), path);
  } else if (typeof value === "number") {
    writeNumber("FLOAT64", value, begin("float"), path);
  } else if (typeof value === "string" || value instanceof Uint8Array) {
    begin(typeof value === "string" ? "text" : "blob").string(value);
  } else if (Array.isArray(value)) {
    begin(asTuple ? "tuple" : "list").count(value.length);
    for (const item of value) writeAny(item, out, path, depth + 1);
  } else if (value instanceof Map || isFields(value)) {
    const entries = value instanceof Map ? [...value] : Object.entries(value);
    begin("dict").count(entries.length);
    for (const part of entries.flat()) writeAny(part, out, path, depth + 1);
  } else {
    refuse(path, "plain data");
  }
}
function writeFields(type, value, out, path, depth) {
  if (type.allowNone) out.byte(value === null ? 0 : 1);
  if (type.allowNone && value === null) return;
  if (!isFields(value)) refuse(path, "an object");
  for (const field of type.fields) writeValue(field.type, value[field.name], out, `${path}.${field.name}`, depth + 1);
}
function writeValue(type, value, out, path, depth = 0) {
  switch (type.kind) {
    case "VECTOR2":
    case "VECTOR3":
    case "VECTOR4":
      for (const item of itemsOf(value, floatCount(type.kind), path)) writeNumber("FLOAT32", item, out, path);
      break;
    case "UNICODE_STRING":
    case "UDO_REF":
      out.string(typeof value === "string" ? value : refuse(path, "a string"));
      break;
    case "STRING":
    case "BLOB":
    case "USER_TYPE":
      out.string(typeof value === "string" || value instanceof Uint8Array ? value : refuse(path, "a string or bytes"));
      break;
    case "ARRAY":
    case "TUPLE": {
      const items = itemsOf(value, type.size, path);
      if (type.size === 0) out.count(items.length);
      for (const [index, item] of items.entries()) writeValue(type.element, item, out, `${path}[${index}]`, depth + 1);
      break;
    }
    case "FIXED_DICT":
      writeFields(type, value, out, path, depth);
      break;
    case "PYTHON":
      writeAny(value, out, path, depth);
      break;
    case "PY_DICT":
      writeAny(value instanceof Map || isFields(value) ? value : refuse(path, "a Map or an object"), out, path, depth);
      break;
    case "PY_LIST":
    case "PY_TUPLE":
      writeAny(itemsOf(value, 0, path), out, path, depth, type.kind === "PY_TUPLE");
      break;
    case "MAILBOX":
      out.count(value === null ? 0 : refuse(path, "null"));
      break;
    default:
      writeNumber(type.kind, value, out, path);
  }
}
function writeArguments(method, fields, values, out) {
  if (values.length !== fields.length)
    throw new TypeError(`${method} takes ${fields.length} arguments, not ${values.length}`);
  for (const [index, field] of fields.entries()) {
    writeValue(field.type, values[index], out, `${method}: ${field.name || `argument ${index + 1}`}`);
  }
}

// client/entity.ts
var wholePose = 95;
var Copy = class {
  id;
  type;
  position = [0, 0, 0];
  direction = [0, 0, 0];
  properties = /* @__PURE__ */ Object.create(null);
  constructor(types, reader) {
    this.id = reader.count();
    this.type = numbered(types, reader.count(), "type");
  }
  readProperties(reader) {
    for (let left = reader.count(); left > 0; left--) {
      const property = numbered(this.type.properties, reader.count(), "property");
      this.properties[property.name] = readValue(property.type, reader);
    }
  }
  readMove(tag, reader) {
    const width = tag >> 5 & 3;
    if (width === 3) throw new MalformedError("a move has no such width");
    const coordinate = (metres) => {
      const at = reader.take(1 << width);
      if (width === 2) return reader.view.getInt32(at, true) / 100;
      const old = Math.round(metres * 100);
      const spare = width === 0 ? 24 : 16;
      const low = width === 0 ? reader.view.getUint8(at) : reader.view.getUint16(at, true);
      return (old + (low - old << spare >> spare)) / 100;
    };
    let [x, y, z] = this.position;
    if (tag & 1) [x, z] = [coordinate(x), coordinate(z)];
    if (tag & 2) y = coordinate(y);
    const angle = (axis) => tag & 4 << axis ? reader.view.getInt8(reader.take(1)) * Math.PI / 128 : this.direction[axis];
    this.direction = [angle(0), angle(1), angle(2)];
    this.position = [x, y, z];
  }
};

// client/client.ts
var version = 1;
var maxRequestBytes = 65536;
var requests = { login: 1, move: 2, call: 3 };
var records = [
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
  "answer"
];
var farewells = [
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
  "shutdown"
];
function namedError(name, message) {
  return Object.assign(new Error(message), { name });
}
var Client = class {
  #types = [];
  #player;
  #view = [];
  #entities = /* @__PURE__ */ new Map();
  #spaceId = 0;
  #torus = [0, 0];
  #placings = 0;
  #ticksPerSecond = 0;
  #farewell;
  #questions = /* @__PURE__ */ new Map();
  #lastTicket = 0;
  #thrown = [];
  #transport;
  #hooks;
  constructor(transport, hooks = {}) {
    this.#transport = transport;
    this.#hooks = hooks;
  }
  /** Undefined until the login has succeeded. */
  get player() {
    return this.#player;
  }
  /** Those in view, by id, without the player. */
  get entities() {
    return this.#entities;
  }
  /** 0 while the player has no cell part. */
  get spaceId() {
    return this.#spaceId;
  }
  get ticksPerSecond() {
    return this.#ticksPerSecond;
  }
  /** Undefined until the session has ended. */
  get farewell() {
    return this.#farewell;
  }
  /** From the player to a position, round the world if that is shorter. */
  wayTo([x, y, z]) {
    const from = this.#player?.position ?? [0, 0, 0];
    const shortest = (way, size) => size ? way - size * Math.round(way / size) : way;
    return [shortest(x - from[0], this.#torus[0]), y - from[1], shortest(z - from[2], this.#torus[1])];
  }
  /** A position brought back into a world that wraps. */
  wrapped([x, y, z]) {
    const inside = (value, size) => size ? Math.fround((value % size + size) % size) % size : value;
    return [inside(x, this.#torus[0]), y, inside(z, this.#torus[1])];
  }
  logIn(name, password) {
    this.#send(new Writer().byte(requests.login).byte(version).string(name).string(password));
  }
  /** Moves the player at once; if the server disagrees, onPlace follows. Or asks to move an entity that it controls. */
  move(position, facing, entity = this.#self()) {
    const direction = facing ?? entity.direction;
    const out = new Writer().byte(requests.move).count(entity.id).byte(this.#placings);
    writeValue({ kind: "VECTOR3" }, [...position], out, "a position");
    writeValue({ kind: "VECTOR3" }, [...direction], out, "a direction");
    if (this.#spaceId === 0) throw new Error("the player has no cell part to move");
    this.#send(out);
    if (entity === this.#player) Object.assign(entity, { position: [...position], direction: [...direction] });
  }
  /** An exposed method of the player's base. The promise has its ReturnValues, or at once none if it is one-way. */
  callBase(method, ...args) {
    return this.#call(this.#self(), "baseMethods", method, args);
  }
  /** An exposed method of the player's cell part. */
  callCell(method, ...args) {
    return this.#call(this.#self(), "cellMethods", method, args);
  }
  /** A cell method that an entity in view exposes to all clients. */
  callEntity(entity, method, ...args) {
    if (!entity?.type) throw new TypeError("callEntity takes an entity, such as entities.get(id)");
    return this.#call(entity, "cellMethods", method, args);
  }
  /** Does nothing if the session has ended already. */
  end(farewell = "left", text = "") {
    if (this.#farewell) return;
    this.#farewell = farewell;
    this.#transport.close();
    for (const question of this.#questions.values())
      question.reject(namedError("BWDisconnectedError", "the session has ended"));
    this.#questions.clear();
    this.#hooks.onEnd?.call(this, farewell, text);
  }
  /** One whole message. If hooks throw, the rest of it still counts, and then the first error is thrown again. */
  receive(message) {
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
  #self() {
    if (!this.#player) throw new Error("the client has not logged in yet");
    return this.#player;
  }
  #send(request) {
    const message = request.done();
    if (this.#farewell) throw new Error("the session has ended");
    if (message.length > maxRequestBytes) throw new RangeError(`a request is over ${maxRequestBytes} bytes`);
    this.#transport.send(message);
  }
  #call(entity, side, name, args) {
    const index = entity.type[side].findIndex((method2) => method2.name === name);
    const method = entity.type[side][index];
    if (!method || entity !== this.#player && !method.openToAll) {
      throw new TypeError(`${entity.type.name} exposes no such method to this client: ${name}`);
    }
    const encoded = new Writer();
    writeArguments(name, method.args, args, encoded);
    const { returns } = method;
    const ticket = returns ? ++this.#lastTicket : 0;
    const out = new Writer().byte(requests.call).count(entity.id).byte(side === "baseMethods" ? 0 : 1);
    this.#send(out.count(index).count(ticket).string(encoded.done()));
    if (!returns) return Promise.resolve([]);
    return new Promise((resolve, reject) => {
      this.#questions.set(ticket, { read: (reader) => resolve(readValues(returns, reader)), reject });
    });
  }
  #tell(hook) {
    try {
      hook(this.#hooks);
    } catch (error) {
      this.#thrown.push(error);
    }
  }
  #target(number) {
    if (!this.#player) throw new MalformedError("a record came before the player");
    return number === 0 ? this.#player : numbered(this.#view, number - 1, "entity");
  }
  #readRecord(reader) {
    const tag = reader.byte();
    if (tag & 128) numbered(this.#view, reader.count(), "entity").readMove(tag, reader);
    else this.#readers[numbered(records, tag - 1, "kind of record")](reader);
  }
  #readers = {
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
    }
  };
  #readPlace(reader) {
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
  #drop(place) {
    const gone = numbered(this.#view, place, "entity");
    this.#view.copyWithin(place, -1).pop();
    this.#entities.delete(gone.id);
    this.#tell((hooks) => hooks.onLeave?.call(this, gone));
  }
  #leaveSpace() {
    while (this.#view.length > 0) this.#drop(this.#view.length - 1);
    this.#spaceId = 0;
    this.#torus = [0, 0];
  }
};

// client/index.ts
var LoginError = class extends Error {
  farewell;
  constructor(farewell, text) {
    super(text || farewell);
    this.farewell = farewell;
  }
};
function socketUrl(game) {
  const url = new URL(game, globalThis.location?.href);
  url.protocol = url.protocol.replace("http", "ws");
  url.pathname = url.pathname.replace(/(\/play|\/)?$/, "/play");
  url.search = url.hash = "";
  if (url.protocol !== "wss:" && !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname)) {
    throw new TypeError(`${game} would send the password unencrypted to another machine; use https://`);
  }
  return url;
}
function connect(login) {
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(socketUrl(login.url ?? "."));
    socket.binaryType = "arraybuffer";
    const client = new Client(socket, {
      ...login,
      onPlayer(player) {
        resolve(client);
        login.onPlayer?.call(this, player);
      },
      onEnd(farewell, text) {
        if (client.player) login.onEnd?.call(this, farewell, text);
        else reject(new LoginError(farewell, text));
      }
    });
    socket.onopen = () => client.logIn(login.name, login.password);
    socket.onmessage = (event) => client.receive(new Uint8Array(event.data));
    socket.onclose = (event) => client.end("lost", event.reason);
  });
}
export {
  Client,
  LoginError,
  connect
};
