import { byId } from "../dom";

const NAMES = ["charts", "actor", "parameters"] as const;
type Name = (typeof NAMES)[number];

export class Tabs {
  current: Name = "charts";

  constructor(private readonly onChange: () => void) {
    for (const [place, name] of NAMES.entries()) {
      const tab = byId(`${name}-tab`);
      tab.addEventListener("click", () => this.choose(name));
      tab.addEventListener("keydown", ({ key }) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
        if (!step) return;
        this.choose(NAMES.at((place + step) % NAMES.length) ?? name);
        byId(`${this.current}-tab`).focus();
      });
    }
  }

  choose(chosen: Name): void {
    this.current = chosen;
    for (const name of NAMES) {
      Object.assign(byId(`${name}-tab`), { ariaSelected: String(name === chosen), tabIndex: name === chosen ? 0 : -1 });
      byId(name).hidden = name !== chosen;
    }
    this.onChange();
  }
}
