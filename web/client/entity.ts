/** A client's copy of its player, or of an entity in view. */

import { MalformedError, numbered, type Reader } from "./bytes";
import type { EntityType } from "./definitions";
import { type Fields, readValue } from "./values";

/** A position is [x, y, z] in metres, with y up. A direction is [roll, pitch, yaw] in radians; yaw 0 faces +z. */
export type Vector3 = [number, number, number];

export interface Entity {
  readonly id: number;
  readonly type: EntityType;
  readonly position: Readonly<Vector3>;
  readonly direction: Readonly<Vector3>;
  /** Those that have been sent. */
  readonly properties: Readonly<Fields>;
}

/** The first byte of a move that has every field in full. */
export const wholePose = 0x5f;

export class Copy implements Entity {
  readonly id: number;
  readonly type: EntityType;
  position: Vector3 = [0, 0, 0];
  direction: Vector3 = [0, 0, 0];
  readonly properties: Fields = Object.create(null);

  constructor(types: readonly EntityType[], reader: Reader) {
    this.id = reader.count();
    this.type = numbered(types, reader.count(), "type");
  }

  readProperties(reader: Reader): void {
    for (let left = reader.count(); left > 0; left--) {
      const property = numbered(this.type.properties, reader.count(), "property");
      this.properties[property.name] = readValue(property.type, reader);
    }
  }

  readMove(tag: number, reader: Reader): void {
    const width = (tag >> 5) & 3;
    if (width === 3) throw new MalformedError("a move has no such width");
    // The nearest number of centimetres that ends in the bytes that were sent.
    const coordinate = (metres: number): number => {
      const at = reader.take(1 << width);
      if (width === 2) return reader.view.getInt32(at, true) / 100;
      const old = Math.round(metres * 100);
      const spare = width === 0 ? 24 : 16;
      const low = width === 0 ? reader.view.getUint8(at) : reader.view.getUint16(at, true);
      return (old + (((low - old) << spare) >> spare)) / 100;
    };
    let [x, y, z] = this.position;
    if (tag & 1) [x, z] = [coordinate(x), coordinate(z)];
    if (tag & 2) y = coordinate(y);
    const angle = (axis: 0 | 1 | 2) =>
      tag & (4 << axis) ? (reader.view.getInt8(reader.take(1)) * Math.PI) / 128 : this.direction[axis];
    this.direction = [angle(0), angle(1), angle(2)];
    this.position = [x, y, z];
  }
}
