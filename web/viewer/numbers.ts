const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** 1,234,567 */
export function grouped(value: number): string {
  return whole.format(value);
}

/** 1.23M, 45.6K, 0.25 */
export function compact(value: number | null | undefined): string {
  if (value == null || !Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  return size >= 1e15 || (size > 0 && size < 1e-4) ? value.toExponential(1) : short.format(value);
}

/** A whole number in full, and any other in short. */
export function readable(value: number | null): string {
  return value !== null && Number.isSafeInteger(value) ? grouped(value) : compact(value);
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function lerp(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}
