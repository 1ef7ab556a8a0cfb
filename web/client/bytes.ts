/** The counts, strings and numbers that all records are made of. */

/** Bytes that do not follow the protocol. */
export class MalformedError extends Error {}

const strictUtf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const anyUtf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** The text, or undefined if the bytes are not UTF-8. */
export function textOf(bytes: Uint8Array): string | undefined {
  try {
    return strictUtf8.decode(bytes);
  } catch {
    return undefined;
  }
}

/** `items[index]`, for an index that came from the server. */
export function numbered<T>(items: readonly T[], index: number, what: string): T {
  const item = items[index];
  if (item === undefined) throw new MalformedError(`a record names no such ${what}`);
  return item;
}

export class Reader {
  readonly view: DataView;
  readonly #bytes: Uint8Array;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  get left(): number {
    return this.#bytes.length - this.#at;
  }

  /** Steps over `size` bytes, and returns where they begin in `view`. */
  take(size: number): number {
    if (size > this.left) throw new MalformedError("the bytes end too soon");
    this.#at += size;
    return this.#at - size;
  }

  byte(): number {
    return this.view.getUint8(this.take(1));
  }

  float(): number {
    return this.view.getFloat32(this.take(4), true);
  }

  count(): number {
    let count = 0;
    for (let scale = 1; scale <= 2 ** 49; scale *= 128) {
      const byte = this.byte();
      count += (byte & 0x7f) * scale;
      if (byte < 0x80 && Number.isSafeInteger(count)) return count;
    }
    throw new MalformedError("a count is too large");
  }

  bigCount(): bigint {
    let count = 0n;
    for (let shift = 0n; shift < 64n; shift += 7n) {
      const byte = this.byte();
      count |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80) return count;
    }
    throw new MalformedError("a count is too large");
  }

  bytes(): Uint8Array {
    const size = this.count();
    const start = this.take(size);
    return new Uint8Array(this.#bytes.subarray(start, start + size));
  }

  text(): string {
    return anyUtf8.decode(this.bytes());
  }

  /** Every item takes a byte or more. */
  list<T>(readItem: () => T, count = this.count()): T[] {
    if (count > this.left) throw new MalformedError("there are more items than bytes");
    const items: T[] = [];
    while (items.length < count) items.push(readItem());
    return items;
  }
}

export class Writer {
  readonly #bytes: number[] = [];

  byte(byte: number): this {
    this.#bytes.push(byte);
    return this;
  }

  /** `set` fills a view of `size` bytes. */
  fixed(size: number, set: (view: DataView) => void): this {
    const bytes = new Uint8Array(size);
    set(new DataView(bytes.buffer));
    this.#bytes.push(...bytes);
    return this;
  }

  count(count: number | bigint): this {
    let rest = BigInt(count);
    for (; rest >= 0x80n; rest >>= 7n) this.byte(Number(rest & 0x7fn) | 0x80);
    return this.byte(Number(rest));
  }

  string(value: string | Uint8Array): this {
    const bytes = typeof value === "string" ? new TextEncoder().encode(value) : value;
    this.count(bytes.length);
    for (const byte of bytes) this.byte(byte);
    return this;
  }

  done(): Uint8Array<ArrayBuffer> {
    return Uint8Array.from(this.#bytes);
  }
}
