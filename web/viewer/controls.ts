import { byId, setText } from "./dom";
import { clamp, compact, grouped } from "./numbers";
import type { Order, Status, World } from "./protocol";

/** Ticks a second; 0 is unlimited. */
const SPEEDS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 0];
const RATE_WINDOW_MS = 1000;
const MAX_SEED = 2n ** 63n - 1n;

/** The bar at the top: the clock, and all that moves it. */
export class Controls {
  private readonly speed = byId<HTMLInputElement>("speed");
  private readonly seed = byId<HTMLInputElement>("seed");
  private status?: Status;
  private lap = { at: 0, tick: 0 };

  constructor(private readonly send: (order: Order) => void) {
    this.speed.max = String(SPEEDS.length - 1);
    this.speed.addEventListener("input", () => this.changeSpeed(0));
    this.seed.addEventListener("input", () => this.checkSeed());
    byId("play").addEventListener("click", () => this.togglePause());
    byId("save").addEventListener("click", () => send({ do: "save" }));
    byId("restart").addEventListener("submit", (event) => {
      event.preventDefault();
      send({ do: "restart", seed: this.seed.value.trim() });
    });
  }

  togglePause(): void {
    this.send({ do: this.status?.paused ? "play" : "pause" });
  }

  changeSpeed(steps: number): void {
    this.speed.valueAsNumber = clamp(this.speed.valueAsNumber + steps, 0, SPEEDS.length - 1);
    this.send({ do: "speed", speed: SPEEDS[this.speed.valueAsNumber] ?? 0 });
  }

  restartAtRandom(): void {
    this.send({ do: "restart", seed: String(Math.floor(Math.random() * 1e6)) });
  }

  show(status: Status, world: World, now: number): void {
    const isOver = status.ending !== "";
    const isStill = status.paused || isOver;
    if (status.speed !== this.status?.speed) this.speed.valueAsNumber = SPEEDS.indexOf(status.speed);
    if (status.run !== this.status?.run || status.seed !== this.status.seed) {
      this.seed.value = status.seed;
      this.checkSeed();
    }
    this.status = status;

    document.title = `${world.name} · Orrery`;
    setText(byId("name"), world.name);
    byId("name").title = `Recorded in ${status.folder}`;
    setText(byId("tick"), grouped(status.tick));
    const asked = status.speed === 0 ? "Unlimited" : `${compact(status.speed)} ticks/s`;
    setText(byId("asked-speed"), asked);
    this.speed.ariaValueText = asked;
    byId("play").ariaLabel = isStill ? "Play" : "Pause";
    for (const id of ["play", "step"]) byId<HTMLButtonElement>(id).disabled = isOver;
    this.showRate(status, isStill, now);
  }

  private checkSeed(): void {
    const text = this.seed.value.trim();
    const isSeed = /^\d+$/.test(text) && BigInt(text) <= MAX_SEED;
    this.seed.setCustomValidity(isSeed ? "" : `A seed is a whole number from 0 to ${MAX_SEED}.`);
  }

  private showRate({ tick, ending }: Status, isStill: boolean, now: number): void {
    const rate = byId("rate");
    if (isStill || tick < this.lap.tick || this.lap.at === 0) {
      setText(rate, isStill ? ending || "paused" : "running");
      this.lap = { at: isStill ? 0 : now, tick };
    } else if (now - this.lap.at >= RATE_WINDOW_MS) {
      const perSecond = (1000 * (tick - this.lap.tick)) / (now - this.lap.at);
      setText(rate, `${compact(perSecond > 3 ? Math.round(perSecond) : perSecond)} a second`);
      this.lap = { at: now, tick };
    }
  }
}
