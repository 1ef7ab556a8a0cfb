/** The module that a game's page imports. */

import { Client, type Farewell, type Hooks } from "./client";

export type { Farewell, Hooks, Transport } from "./client";
export type { DataType, EntityType, Field, Method, Property } from "./definitions";
export type { Entity, Vector3 } from "./entity";
export type { Fields, Value } from "./values";
export { Client };

export interface Login extends Hooks {
  name: string;
  password: string;
  /** Of the game; by default, the folder of this page. */
  url?: string | URL;
}

export class LoginError extends Error {
  readonly farewell: Farewell;

  constructor(farewell: Farewell, text: string) {
    super(text || farewell);
    this.farewell = farewell;
  }
}

function socketUrl(game: string | URL): URL {
  const url = new URL(game, globalThis.location?.href);
  url.protocol = url.protocol.replace("http", "ws");
  url.pathname = url.pathname.replace(/(\/play|\/)?$/, "/play");
  url.search = url.hash = "";
  if (url.protocol !== "wss:" && !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname)) {
    throw new TypeError(`${game} would send the password unencrypted to another machine; use https://`);
  }
  return url;
}

/** Logs in. The promise has the client once it has a player, or else a LoginError. */
export function connect(login: Login): Promise<Client> {
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(socketUrl(login.url ?? "."));
    socket.binaryType = "arraybuffer";
    const client: Client = new Client(socket, {
      ...login,
      onPlayer(player) {
        resolve(client);
        login.onPlayer?.call(this, player);
      },
      onEnd(farewell, text) {
        if (client.player) login.onEnd?.call(this, farewell, text);
        else reject(new LoginError(farewell, text));
      },
    });
    socket.onopen = () => client.logIn(login.name, login.password);
    socket.onmessage = (event: MessageEvent<ArrayBuffer>) => client.receive(new Uint8Array(event.data));
    socket.onclose = (event) => client.end("lost", event.reason);
  });
}
