/** What properties hold and calls carry, and how it is read. */

import { MalformedError, numbered, type Reader, textOf } from "./bytes";
import { type DataType, type Field, maxDepth } from "./definitions";

/**
 * INT64 and UINT64 are bigints, vectors and sequences are arrays, a FIXED_DICT is an object, and a dict inside a PYTHON
 * value is a Map. A STRING that is not UTF-8 is a Uint8Array, as a BLOB is.
 */
export type Value = null | boolean | number | bigint | string | Uint8Array | Value[] | Map<Value, Value> | Fields;
export interface Fields {
  [name: string]: Value;
}

/** The size of each kind of number, and DataView's name for it. */
export const numbers = {
  INT8: [1, "Int8"],
  UINT8: [1, "Uint8"],
  INT16: [2, "Int16"],
  UINT16: [2, "Uint16"],
  INT32: [4, "Int32"],
  UINT32: [4, "Uint32"],
  INT64: [8, "BigInt64"],
  UINT64: [8, "BigUint64"],
  FLOAT32: [4, "Float32"],
  FLOAT64: [8, "Float64"],
} as const;
export type NumberKind = keyof typeof numbers;

/** The first byte of a PYTHON value. */
export const tags = [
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
  "dict",
] as const;

function readNumber(kind: NumberKind, reader: Reader): number | bigint {
  const [size, name] = numbers[kind];
  return reader.view[`get${name}`](reader.take(size), true);
}

/** Of VECTOR3, for instance. */
export function floatCount(kind: string): number {
  return Number(kind.at(-1));
}

function readAny(reader: Reader, depth: number): Value {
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
      const whole = (folded >> 1n) ^ -(folded & 1n);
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
      return new Map(reader.list((): [Value, Value] => [inner(), inner()]));
    default:
      return reader.list(() => reader.float(), floatCount(tag));
  }
}

export function readValue(type: DataType, reader: Reader): Value {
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

export function readValues(fields: readonly Field[], reader: Reader): Value[] {
  return fields.map((field) => readValue(field.type, reader));
}

/** Returns what `value` becomes after the edit that follows. What is inside it changes in place. */
export function readEdit(type: DataType, value: Value | undefined, reader: Reader): Value {
  const shape = reader.count();
  const path = reader.list(() => reader.count(), Math.floor(shape / 2));
  return editAt(type, value, path, shape % 2 === 1, reader);
}

function editAt(type: DataType, value: Value | undefined, path: number[], isSlice: boolean, reader: Reader): Value {
  const step = path.shift();
  if (step === undefined && !isSlice) return readValue(type, reader);
  if ("element" in type && Array.isArray(value)) {
    if (step !== undefined) {
      value[step] = editAt(type.element, numbered(value, step, "item"), path, isSlice, reader);
      return value;
    }
    const [first, last] = [reader.count(), reader.count()];
    if (first > last || last > value.length) throw new MalformedError("a change names no such slice");
    const tail = value.splice(first).slice(last - first);
    for (const item of reader.list(() => readValue(type.element, reader)).concat(tail)) value.push(item);
    return value;
  }
  if (!("fields" in type) || step === undefined || !value) throw new MalformedError("a change leads nowhere");
  const fields = value as Fields;
  const field = numbered(type.fields, step, "field");
  fields[field.name] = editAt(field.type, fields[field.name], path, isSlice, reader);
  return fields;
}
