import { button, byId, make, rebuild, setText } from "../dom";
import type { Answer, Order, Parameter } from "../protocol";

/** Wider limits are only those of a type, and no use to a slider. */
const WIDEST_SLIDER = 1000;

/** `kinds.grazer.sensors.0.distance` is `sensors.0.distance` under `kinds.grazer`. */
function groupOf(name: string): string {
  const steps = name.split(".");
  return steps.slice(0, Math.min(steps.length - 1, 2)).join(".");
}

/** One parameter's input, with what has come of its last edit. */
class Row {
  readonly element: HTMLElement;
  private readonly input = make("input");
  private readonly slider?: HTMLInputElement;
  private readonly state = make("span", "state");
  private readonly refusal = make("div", "refusal");
  private shown?: string;
  private tried = "";

  constructor(
    private readonly parameter: Parameter,
    private readonly send: (order: Order) => void,
  ) {
    const { name, type, editable, description, min, max } = parameter;
    const { input } = this;
    Object.assign(input, { type: type === "bool" ? "checkbox" : "text", name, readOnly: !editable, spellcheck: false });
    input.addEventListener("change", () => this.submit(type === "bool" ? String(input.checked) : input.value.trim()));
    const title = make("span", "name", name.slice(groupOf(name).length).replace(/^\./, ""), this.state);
    this.element = make("div", `parameter ${type}`, make("label", "", title, input), make("p", "note", description));
    if (type === "real" && min !== null && max !== null && max - min <= WIDEST_SLIDER) {
      const slider = Object.assign(make("input"), {
        type: "range",
        min,
        max,
        step: (max - min) / 200,
        ariaLabel: name,
      });
      slider.addEventListener("input", () => Object.assign(input, { value: slider.value }));
      slider.addEventListener("change", () => this.submit(slider.value));
      this.element.append(slider);
      this.slider = slider;
    }
    this.refusal.role = "alert";
    this.element.append(this.refusal);
  }

  show({ value, waiting }: Parameter): void {
    setText(this.state, waiting ? "from the next tick" : "");
    if (value === this.shown) return;
    this.shown = value;
    Object.assign(this.input, { value, checked: value === "true" });
    if (this.slider) this.slider.value = value;
    this.refusal.replaceChildren();
  }

  /** Back to the world's own value, from whatever has been typed or refused. */
  reset(): void {
    const value = this.shown ?? "";
    this.shown = undefined;
    this.show({ ...this.parameter, value, waiting: false });
  }

  refuse({ text, suitsNewWorld }: Answer): void {
    const restart = () => this.send({ do: "restart", name: this.parameter.name, value: this.tried });
    const actions = make(
      "div",
      "actions",
      button("Undo", () => this.reset()),
    );
    if (suitsNewWorld) actions.prepend(button("Restart with this value", restart));
    this.refusal.replaceChildren(make("p", "", text), actions);
  }

  private submit(value: string): void {
    this.tried = value;
    this.refusal.replaceChildren();
    if (value !== this.shown) this.send({ do: "set", name: this.parameter.name, value });
  }
}

export class ParameterPanel {
  private rows = new Map<string, Row>();

  constructor(private readonly send: (order: Order) => void) {}

  show(parameters: Parameter[]): void {
    byId("no-parameters").hidden = parameters.length > 0;
    rebuild(
      byId("groups"),
      parameters.map(({ name, type }) => [name, type]),
      () => {
        this.rows = new Map(parameters.map((parameter) => [parameter.name, new Row(parameter, this.send)]));
        return [...new Set(parameters.map(({ name }) => groupOf(name)))].map((group) => this.sectionOf(group));
      },
    );
    for (const parameter of parameters) this.rows.get(parameter.name)?.show(parameter);
  }

  reset(): void {
    for (const row of this.rows.values()) row.reset();
  }

  /** False unless it is a refusal, of one of these. */
  showRefusal(answer: Answer): boolean {
    const row = answer.refused ? this.rows.get(answer.name) : undefined;
    row?.refuse(answer);
    return row !== undefined;
  }

  private sectionOf(group: string): HTMLElement {
    const rows = [...this.rows].filter(([name]) => groupOf(name) === group).map(([, row]) => row.element);
    const section = make("details", "", make("summary", "", group || "model"), ...rows);
    section.open = rows.length <= 6 || group === "";
    return section;
  }
}
