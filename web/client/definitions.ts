/** The entity types, as a client learns them at login. */

import { MalformedError, numbered, type Reader } from "./bytes";

const kinds = [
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
  "UDO_REF",
] as const;

export type Kind = (typeof kinds)[number];
export const maxDepth = 32;

export type DataType =
  | { readonly kind: Exclude<Kind, "ARRAY" | "TUPLE" | "FIXED_DICT"> }
  /** A `size` of 0 is any length. */
  | { readonly kind: "ARRAY" | "TUPLE"; readonly size: number; readonly element: DataType }
  | { readonly kind: "FIXED_DICT"; readonly allowNone: boolean; readonly fields: readonly Field[] };

/** Of a FIXED_DICT, or an argument, whose name may be empty. */
export interface Field {
  readonly name: string;
  readonly type: DataType;
}

export interface Property extends Field {
  readonly onBase: boolean;
}

export interface Method {
  readonly name: string;
  /** Whether any client that sees the entity may call it, and not only its own. */
  readonly openToAll: boolean;
  readonly args: readonly Field[];
  readonly returns: readonly Field[] | undefined;
}

export interface EntityType {
  readonly name: string;
  readonly properties: readonly Property[];
  readonly baseMethods: readonly Method[];
  readonly cellMethods: readonly Method[];
  readonly clientMethods: readonly Method[];
}

function readFields(reader: Reader, depth: number): Field[] {
  return reader.list(() => ({ name: reader.text(), type: readType(reader, depth) }));
}

function readType(reader: Reader, depth: number): DataType {
  if (depth > maxDepth) throw new MalformedError("a type nests too deeply");
  const kind = numbered(kinds, reader.byte(), "kind of type");
  if (kind === "ARRAY" || kind === "TUPLE") return { kind, size: reader.count(), element: readType(reader, depth + 1) };
  if (kind === "FIXED_DICT") return { kind, allowNone: reader.byte() !== 0, fields: readFields(reader, depth + 1) };
  return { kind };
}

function readMethods(reader: Reader): Method[] {
  return reader.list(() => {
    const name = reader.text();
    const flags = reader.byte();
    const args = readFields(reader, 0);
    return { name, openToAll: (flags & 2) !== 0, args, returns: flags & 1 ? readFields(reader, 0) : undefined };
  });
}

export function readDefinitions(reader: Reader): EntityType[] {
  return reader.list(() => ({
    name: reader.text(),
    properties: reader.list(() => ({
      name: reader.text(),
      onBase: (reader.byte() & 1) !== 0,
      type: readType(reader, 0),
    })),
    baseMethods: readMethods(reader),
    cellMethods: readMethods(reader),
    clientMethods: readMethods(reader),
  }));
}
