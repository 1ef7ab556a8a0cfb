// Logging in, and coming back by itself when the server restarts or the line drops.

import { connect, LoginError } from "./orrery-client.js";
import { byId, inputById } from "./panels.js";

/** @import { Client, Farewell, Hooks } from "./orrery-client.js" */

/** @type {Farewell[]} */
const WORTH_RETRYING = ["lost", "shutdown", "too slow", "timed out", "too many logins"];
const LONGEST_PAUSE_MS = 8000;
const LONGEST_SILENCE_MS = 15000;

export class Session {
  /** @type {Client | undefined} It is undefined between connections. */
  client;
  /** @type {Hooks} */
  #hooks;
  /** @type {{name: string, password: string} | undefined} Only this page's memory holds the password. */
  #account;
  #failures = 0;
  #watchdog = 0;

  /** @param {Hooks} hooks */
  constructor(hooks) {
    this.#hooks = {
      ...hooks,
      onEnd: (farewell, text) => this.#end(farewell, text),
      onTick: (tick) => {
        // A line can die without a word, and the server is never silent.
        clearTimeout(this.#watchdog);
        this.#watchdog = setTimeout(() => this.client?.end("lost"), LONGEST_SILENCE_MS);
        if (this.client) hooks.onTick?.call(this.client, tick);
      },
    };
    byId("login").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#account = { name: inputById("name").value.trim(), password: inputById("password").value };
      inputById("enter").disabled = true;
      this.#connect();
    });
    byId("leave").addEventListener("click", () => (this.client ? this.client.end() : this.#showLogin("")));
    inputById("name").focus();
  }

  async #connect() {
    if (!this.#account || this.client) return;
    try {
      this.client = await connect({ ...this.#account, ...this.#hooks });
    } catch (error) {
      if (error instanceof LoginError) this.#end(error.farewell, error.message);
      else this.#showLogin(String(error));
      return;
    }
    if (!this.#account) return this.client.end(); // They logged out meanwhile.
    this.#failures = 0;
    inputById("password").value = "";
    byId("login").hidden = byId("notice").hidden = true;
    byId("hud").hidden = false;
  }

  /**
   * @param {Farewell} farewell
   * @param {string} text
   */
  #end(farewell, text) {
    this.client = undefined;
    clearTimeout(this.#watchdog);
    if (byId("hud").hidden || !WORTH_RETRYING.includes(farewell)) {
      const plain = {
        left: "",
        lost: "the server cannot be reached",
        banned: `banned: ${text}`,
        dropped: `logged out: ${text}`,
      };
      this.#showLogin(/** @type {Record<string, string>} */ (plain)[farewell] ?? text);
      return;
    }
    byId("notice").textContent = `${farewell === "lost" ? "the connection is lost" : text}. Reconnecting…`;
    byId("notice").hidden = false;
    // At random, so that a crowd does not come back all at once.
    const pause = Math.min(500 * 1.5 ** this.#failures++, LONGEST_PAUSE_MS) * (0.5 + Math.random());
    setTimeout(() => this.#connect(), pause);
  }

  /** @param {string} refusal */
  #showLogin(refusal) {
    this.#account = undefined;
    byId("refusal").textContent = refusal;
    byId("hud").hidden = true;
    byId("login").hidden = inputById("enter").disabled = false;
  }
}
