import { css, signed } from "../colours";
import { button, byId, make, rebuild, setText, swatch } from "../dom";
import { clamp, compact, grouped, readable } from "../numbers";
import type { Frame, LivingActor, Mind, World } from "../protocol";
import { drawBrain } from "./brain";
import { type Signal, signalsOf } from "./signals";

const MAX_METERS = 64;
/** Those that an actor has are its headline; without any, its first few columns are. */
const VITALS = ["energy", "age", "generation"];

/** All about the followed actor. When it dies, its last state stays. */
export class ActorPanel {
  private id = 0;
  private last?: { actor: LivingActor; frame: Frame; world: World };
  private isDead = false;
  private revealed = 0;

  constructor(private readonly follow: (id: number) => void) {}

  /** 0 is nobody. */
  choose(id: number): void {
    if (id !== this.id) this.last = undefined;
    if (id === 0) this.revealed = 0;
    this.id = id;
    this.isDead = false;
  }

  take(frame: Frame, world: World): void {
    const { actor } = frame.head;
    if (actor?.id !== this.id) return;
    this.isDead = !actor.alive;
    if (actor.alive) this.last = { actor, frame, world };
  }

  show(): void {
    byId("nobody").hidden = this.id !== 0;
    byId("dead").hidden = !this.isDead;
    byId("somebody").hidden = !this.last;
    const seen = this.last ? ` It was last seen at tick ${grouped(this.last.frame.head.status.tick)}.` : "";
    setText(byId("obituary"), `#${this.id} has died.${seen}`);
    if (!this.last) return;
    const { actor, frame, world } = this.last;
    const { name = "", colour = 0 } = world.kinds[actor.kind] ?? {};
    rebuild(byId("who"), [name, actor.id], () => [swatch(css(colour)), name, make("span", "note", `#${actor.id}`)]);
    this.showKin(actor);
    showColumns(actor);
    showGenes(actor, frame);
    byId("no-mind").hidden = Boolean(actor.mind) || !world.hasMinds || this.isDead;
    byId("mind").hidden = !actor.mind;
    if (actor.mind) showMind(actor.mind, frame);
    // On a phone, the panel is below the world.
    if (this.revealed !== actor.id) byId("vitals").scrollIntoView({ block: "nearest" });
    this.revealed = actor.id;
  }

  private showKin({ parents, family }: LivingActor): void {
    rebuild(byId("kin"), [parents, family], () => {
      if (parents.length === 0) return ["No known parents"];
      const names = parents.map(({ id, alive }) =>
        alive ? button(`#${id}`, () => this.follow(id), "link") : `#${id} (dead)`,
      );
      return [
        "Child of ",
        ...names.flatMap((name, i) => (i > 0 ? [" and ", name] : [name])),
        ` · family of #${family}`,
      ];
    });
  }
}

function showColumns({ values }: LivingActor): void {
  const fact = ([name, value]: LivingActor["values"][number]) =>
    make("div", "", make("dt", "", name), make("dd", "", typeof value === "string" ? value : readable(value)));
  const own = values.filter(([name]) => name !== "id");
  const vitals = own.filter(([name]) => VITALS.includes(name));
  const headline = vitals.length > 0 ? vitals : own.slice(-3);
  const others = own.filter((value) => !headline.includes(value));
  byId("vitals").replaceChildren(...headline.map(fact));
  byId("columns-title").hidden = others.length === 0;
  byId("columns").replaceChildren(...others.map(fact));
}

function showGenes({ id, genes, genome }: LivingActor, frame: Frame): void {
  const unnamed = [...frame.array(Float32Array, genome)];
  byId("genes").hidden = genes.length + unnamed.length === 0;
  const meters = genes.map(({ name, value, min, max }) => meter(name, compact(value), 0, (value - min) / (max - min)));
  byId("named-genes").replaceChildren(...meters);
  rebuild(byId("genome"), [id, unnamed], () =>
    unnamed.map((value, i) =>
      Object.assign(swatch(signed(value / 1.5), "square"), { title: `genes.${i}: ${compact(value)}` }),
    ),
  );
}

function showMind({ sensors, brains, actuators }: Mind, frame: Frame): void {
  const [inputs, outputs] = [signalsOf(sensors, frame), signalsOf(actuators, frame)];
  const brain = brains.at(-1);
  const isNetwork = brain !== undefined && brain.weights[1] + brain.hidden.length > 0;
  byId("brain-section").hidden = !isNetwork;
  if (isNetwork) {
    const hidden = brain.hidden.map((layer) => frame.array(Float32Array, layer));
    drawBrain(byId("brain"), { inputs, hidden, outputs, weights: frame.array(Float32Array, brain.weights) });
  }
  const metersOf = (signals: Signal[], zero: number) =>
    signals
      .slice(0, MAX_METERS)
      .map(({ label, value }) => meter(label, value.toFixed(2), zero, zero + value * (1 - zero)));
  byId("senses").replaceChildren(...metersOf(inputs, 0));
  byId("outputs").replaceChildren(...metersOf(outputs, 0.5));
  const deeds = actuators.map(({ name, active }) =>
    make("li", active ? "active" : "", `${active ? "●" : "○"} ${name}`),
  );
  byId("deeds").replaceChildren(...deeds);
}

/** A bar from `zero` to `end`, which are shares of its track. One that would leave the track turns back. */
function meter(label: string, text: string, zero: number, end: number): HTMLElement {
  const tip = clamp(Math.abs(end) || 0, 0, 1);
  const bar = swatch(signed(end < zero ? -1 : 1), "bar");
  Object.assign(bar.style, { left: `${100 * Math.min(zero, tip)}%`, width: `${100 * Math.abs(tip - zero)}%` });
  return make("li", "", make("span", "name", label), make("span", "track", bar), make("b", "", text));
}
