import { Frame, type Message } from "./protocol";

export type Link =
  { state: "connecting" | "open" | "lost" | "stopped" | "refused" } | { state: "failed"; reason: string };

const GOING_AWAY = 1001;
const WRONG_TOKEN = 4001;
const WORLD_FAILED = 4002;
const BEAT_MS = 3000;
const MAX_SILENT_BEATS = 3;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;

/** The WebSocket to the server, which comes back by itself when it is lost. */
export class Connection {
  private socket?: WebSocket;
  private retryMs = FIRST_RETRY_MS;
  private hasFrames = false;
  private hasStopped = false;
  private heart?: number;
  private silentBeats = 0;

  constructor(
    private readonly onLink: (link: Link) => void,
    private readonly onFrame: (frame: Frame) => void,
  ) {}

  open(): void {
    const token = new URLSearchParams(location.hash.slice(1)).get("token");
    if (!token) {
      this.onLink({ state: "refused" });
      return;
    }
    const url = new URL("watch", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    url.searchParams.set("token", token);
    const socket = new WebSocket(url);
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => this.received(data);
    socket.onclose = ({ code, reason }) => this.closed(code, reason);
    this.socket = socket;
    this.silentBeats = 0;
    this.heart = setInterval(() => this.beat(), BEAT_MS);
  }

  /** It is dropped unless the connection is open. */
  send(message: Message): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  private received(data: ArrayBuffer | string): void {
    this.silentBeats = 0;
    if (typeof data === "string") return;
    if (!this.hasFrames) this.onLink({ state: "open" });
    this.hasFrames = true;
    this.hasStopped = false;
    this.retryMs = FIRST_RETRY_MS;
    // Only a page that draws asks for more, so a hidden or slow one skips frames.
    const { socket } = this;
    requestAnimationFrame(() => socket === this.socket && this.send({ do: "ack" }));
    this.onFrame(new Frame(data));
  }

  /** A browser takes minutes to notice that a line has gone dead. */
  private beat(): void {
    if (++this.silentBeats <= MAX_SILENT_BEATS) this.send({ do: "ping" });
    else this.closed();
  }

  private closed(code = 0, reason = ""): void {
    clearInterval(this.heart);
    if (this.socket) Object.assign(this.socket, { onmessage: null, onclose: null }).close();
    this.hasFrames = false;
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
