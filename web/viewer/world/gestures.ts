export interface Gestures {
  pan(right: number, down: number): void;
  zoom(factor: number, left: number, top: number): void;
  tap(left: number, top: number): void;
}

/** Pixels that a pointer may slip and still have tapped. */
const SLIP = 5;

/** Dragging, pinching, the wheel and tapping, by mouse or by touch. */
export function listenForGestures(element: HTMLElement, gestures: Gestures): void {
  const pointers = new Map<number, PointerEvent>();
  let travelled = 0;

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    travelled = pointers.size === 0 ? 0 : Number.POSITIVE_INFINITY;
    pointers.set(event.pointerId, event);
    element.setPointerCapture(event.pointerId);
  });

  element.addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    pointers.set(event.pointerId, event);
    const [right, down] = [event.clientX - before.clientX, event.clientY - before.clientY];
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    travelled += Math.hypot(right, down);
    if (other) {
      const gap = (from: PointerEvent) =>
        Math.max(Math.hypot(from.clientX - other.clientX, from.clientY - other.clientY), 1);
      gestures.zoom(gap(event) / gap(before), other.offsetX, other.offsetY);
    } else if (travelled > SLIP) {
      gestures.pan(right, down);
    }
  });

  element.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travelled <= SLIP) gestures.tap(event.offsetX, event.offsetY);
  });
  element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));

  const wheel = (event: WheelEvent) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a touchpad comes as a wheel with Ctrl, in small steps.
    gestures.zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 400)), event.offsetX, event.offsetY);
  };
  element.addEventListener("wheel", wheel, { passive: false });
}
