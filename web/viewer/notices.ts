import type { Link } from "./connection";
import { button, byId, make, rebuild } from "./dom";
import type { Answer, Status } from "./protocol";

const TOAST_MS = 6000;

const LINK_NOTICES = {
  connecting: ["Connecting…", ""],
  lost: ["Connection lost", "Trying again…"],
  stopped: ["The server has stopped", "The run is saved in its folder. Serve that to go on."],
  refused: ["This link does not work", "Open the whole link that the server printed. Each start has a new one."],
};

/** The banner over a world that is out of reach or over, and the lines that answer a control. */
export class Notices {
  private link: Link = { state: "connecting" };
  private status?: Status;

  constructor(
    private readonly restart: () => void,
    private readonly restartAtRandom: () => void,
  ) {}

  showLink(link: Link): void {
    this.link = link;
    document.body.dataset.link = link.state;
    for (const controls of document.querySelectorAll("fieldset")) controls.disabled = link.state !== "open";
    this.showBanner();
  }

  showStatus(status: Status): void {
    this.status = status;
    this.showBanner();
  }

  toast({ text, refused }: Answer): void {
    const line = make("p", refused ? "refused" : "", text);
    byId("toasts").replaceChildren(line);
    setTimeout(() => line.remove(), TOAST_MS);
  }

  clearToasts(): void {
    byId("toasts").replaceChildren();
  }

  private showBanner(): void {
    const [title, text] = this.wording();
    const isOver = this.link.state === "open";
    byId("banner").hidden = !title;
    rebuild(byId("banner"), [title, text], () => {
      const actions = [
        button("Try a new seed", this.restartAtRandom, "primary"),
        button("Same seed again", this.restart),
      ];
      return [
        make("h2", "", title ?? ""),
        make("p", "", text ?? ""),
        make("div", "actions", ...(isOver ? actions : [])),
      ];
    });
  }

  private wording(): string[] {
    const { link, status } = this;
    if (link.state === "failed") return ["The world has failed", link.reason];
    if (link.state !== "open") return LINK_NOTICES[link.state];
    if (!status?.ending) return [];
    return [
      status.howItEnded,
      `${status.ending === "extinct" ? "Nobody is left. " : ""}The run is in ${status.folder}`,
    ];
  }
}
