import { Frame, type Message } from "./protocol";

export type Link =
  { state: "connecting" | "open" | "lost" | "stopped" | "refused" } | { state: "failed"; reason: string };

const GOING_AWAY = 1001;
const WRONG_TOKEN = 4001;
const WORLD_FAILED = 4002;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;

/** The WebSocket to the server, which comes back by itself when it is lost. */
export class Connection {
  private socket?: WebSocket;
  private retryMs = FIRST_RETRY_MS;
  private hasStopped = false;

  constructor(
    private readonly onLink: (link: Link) => void,
    private readonly onFrame: (frame: Frame) => void,
  ) {}

  open(): void {
    const url = new URL("watch", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    url.searchParams.set("token", new URLSearchParams(location.hash.slice(1)).get("token") ?? "");
    const socket = new WebSocket(url);
    this.socket = socket;
    socket.binaryType = "arraybuffer";
    socket.addEventListener("message", () => this.opened(), { once: true });
    socket.addEventListener("message", ({ data }) => {
      // Only a page that draws asks for more, so a hidden or slow one skips frames.
      requestAnimationFrame(() => socket === this.socket && this.send({ do: "ack" }));
      this.onFrame(new Frame(data));
    });
    socket.addEventListener("close", (event) => this.closed(event));
  }

  /** It is dropped unless the connection is open. */
  send(message: Message): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  private opened(): void {
    this.retryMs = FIRST_RETRY_MS;
    this.hasStopped = false;
    this.onLink({ state: "open" });
  }

  private closed({ code, reason }: CloseEvent): void {
    if (code === WRONG_TOKEN || code === WORLD_FAILED) {
      this.onLink(code === WRONG_TOKEN ? { state: "refused" } : { state: "failed", reason });
      return;
    }
    this.hasStopped ||= code === GOING_AWAY;
    this.onLink({ state: this.hasStopped ? "stopped" : "lost" });
    setTimeout(() => this.open(), this.retryMs);
    this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
  }
}
