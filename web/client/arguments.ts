/** Writes a call's arguments. What the server would refuse throws a TypeError here instead. */

import type { Writer } from "./bytes";
import { type DataType, type Field, maxDepth } from "./definitions";
import { type Fields, floatCount, type NumberKind, numbers, tags, type Value } from "./values";

function refuse(path: string, wanted: string): never {
  throw new TypeError(`${path} must be ${wanted}`);
}

function isFields(value: Value | undefined): value is Fields {
  return Object.prototype.toString.call(value) === "[object Object]";
}

function writeNumber(kind: NumberKind, value: Value | undefined, out: Writer, path: string): void {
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
  for (let byte = 0n; byte < size; byte++) out.byte(Number((whole >> (8n * byte)) & 0xffn));
}

function itemsOf(value: Value | undefined, size: number, path: string): Value[] {
  if (!Array.isArray(value) || (size !== 0 && value.length !== size)) refuse(path, size ? `${size} items` : "an array");
  return value;
}

function writeAny(value: Value | undefined, out: Writer, path: string, depth: number, asTuple = false): void {
  if (depth > maxDepth) refuse(path, `nested at most ${maxDepth} deep`);
  const begin = (tag: (typeof tags)[number]) => out.byte(tags.indexOf(tag));
  if (value === null) {
    begin("none");
  } else if (typeof value === "boolean") {
    begin("bool").byte(Number(value));
  } else if (typeof value === "bigint" || (typeof value === "number" && Number.isSafeInteger(value))) {
    const whole = BigInt(value);
    if (BigInt.asIntN(64, whole) === whole) begin("int").count((whole << 1n) ^ (whole >> 63n));
    else writeNumber("UINT64", whole, begin("uint"), path);
  } else if (typeof value === "number") {
    writeNumber("FLOAT64", value, begin("float"), path);
  } else if (typeof value === "string" || value instanceof Uint8Array) {
    begin(typeof value === "string" ? "text" : "blob").string(value);
  } else if (Array.isArray(value)) {
    begin(asTuple ? "tuple" : "list").count(value.length);
    for (const item of value) writeAny(item, out, path, depth + 1);
  } else if (value instanceof Map || isFields(value)) {
    const entries: [Value, Value][] = value instanceof Map ? [...value] : Object.entries(value);
    begin("dict").count(entries.length);
    for (const part of entries.flat()) writeAny(part, out, path, depth + 1);
  } else {
    refuse(path, "plain data");
  }
}

function writeFields(
  type: DataType & { kind: "FIXED_DICT" },
  value: Value | undefined,
  out: Writer,
  path: string,
  depth: number,
): void {
  if (type.allowNone) out.byte(value === null ? 0 : 1);
  if (type.allowNone && value === null) return;
  if (!isFields(value)) refuse(path, "an object");
  for (const field of type.fields) writeValue(field.type, value[field.name], out, `${path}.${field.name}`, depth + 1);
}

export function writeValue(type: DataType, value: Value | undefined, out: Writer, path: string, depth = 0): void {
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

export function writeArguments(method: string, fields: readonly Field[], values: readonly Value[], out: Writer): void {
  if (values.length !== fields.length)
    throw new TypeError(`${method} takes ${fields.length} arguments, not ${values.length}`);
  for (const [index, field] of fields.entries()) {
    writeValue(field.type, values[index], out, `${method}: ${field.name || `argument ${index + 1}`}`);
  }
}
