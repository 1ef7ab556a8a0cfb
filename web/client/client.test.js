// Tests the bundle that pages import against the real server code. CTest runs it, and names the program in PIPED_ARENA.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { play } from "../../examples/client/chat.mjs";
import { Client, connect } from "../dist/client/orrery-client.js";

/** Starts the server, and stands in for the browser's WebSocket to it. */
function startArena(context) {
  const child = spawn(process.env.PIPED_ARENA, { stdio: ["pipe", "pipe", "inherit"] });
  context.after(() => child.stdin.end());
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const orders = [];
  const arena = { received: [], socket: undefined };
  globalThis.WebSocket = class {
    constructor(url) {
      this.url = url.href;
      arena.socket = this;
      orders.push("open");
      queueMicrotask(() => this.onopen());
    }
    send(message) {
      orders.push(`send ${Buffer.from(message).toString("hex")}`);
    }
    close() {}
  };
  arena.run = async (order = "tick", times = 1) => {
    await null;
    let answer;
    for (let turn = 0; turn < times; turn++) {
      for (const line of [...orders.splice(0), order]) {
        child.stdin.write(`${line}\n`);
        answer = JSON.parse((await answers.next()).value);
        for (const bytes of answer.messages) {
          arena.received.push(Uint8Array.from(bytes));
          arena.socket.onmessage({ data: Uint8Array.from(bytes).buffer });
        }
      }
    }
    return answer.truth;
  };
  arena.join = async (hooks = {}) => {
    const login = connect({ url: "http://localhost/meadow/", name: "ann", password: "", ...hooks });
    return (await Promise.all([login, arena.run("tick", 4)]))[0];
  };
  return arena;
}

test("the example logs in, sees, chats and walks", async (context) => {
  const arena = startArena(context);
  const lines = [];
  const [{ client, stepNorth }] = await Promise.all([play(connect, (line) => lines.push(line)), arena.run("tick", 5)]);
  assert.equal(arena.socket.url, "ws://localhost:8642/play");
  assert.equal(lines.filter((line) => /^Avatar \d+ is near$/.test(line)).length, 4);
  assert.equal(lines.at(-1), `${client.player.id} says hello`);
  stepNorth();
  await arena.run("tick", 2);
  assert.deepEqual(client.player.position, [0, 0, Math.fround(0.2)]);
  assert.equal(client.ticksPerSecond, 10);
  arena.socket.onclose({ reason: "unplugged" });
  assert.equal(lines.at(-1), "lost unplugged");
  assert.throws(stepNorth, /ended/);
});

test("a refused login rejects with its reason", async (context) => {
  const arena = startArena(context);
  await assert.rejects(arena.join({ password: "wrong" }), { farewell: "bad login", message: "try another" });
  assert.equal(arena.socket.url, "ws://localhost/meadow/play");
  await assert.rejects(connect({ url: "http://game.test/", name: "ann", password: "" }), /unencrypted/);
});

test("every kind of value comes back as it was sent, and a wrong one is not sent", async (context) => {
  const arena = startArena(context);
  const client = await arena.join();
  const any = new Map([
    [1, [null, true, -5, 0.25, -(2n ** 63n), 2n ** 64n - 1n]],
    ["é", Uint8Array.of(1)],
  ]);
  const raw = Uint8Array.of(0, 255);
  const sample = { tiny: -128, huge: 2n ** 64n - 1n, real: 0.1, spot: [1, -2], raw, pair: ["\ufeff✓", raw], any };
  const answers = Promise.all([client.callBase("echo", sample), client.callBase("echo", null)]);
  const failure = assert.rejects(client.callBase("stumble"), { name: "BWInternalError" });
  await arena.run("tick", 3);
  assert.deepEqual(await answers, [[sample], [null]]);
  await failure;

  const mistakes = { tiny: 128, huge: -1, real: Number.NaN, spot: [1e39, 0], raw: 1, pair: ["a"], any: undefined };
  for (const [field, value] of Object.entries(mistakes)) {
    assert.throws(() => client.callBase("echo", { ...sample, [field]: value }), new RegExp(`sample.${field} must be`));
  }
  const [other] = client.entities.values();
  assert.throws(() => client.callEntity(other, "say", "hi"), /no such method/);
  assert.throws(() => client.callCell("say"), /takes 1/);
  assert.throws(() => client.callCell("say", "a".repeat(70000)), RangeError);
  await client.callEntity(other, "poke", 1);
  await arena.run();
  assert.equal(client.farewell, undefined);
  const unanswered = client.callBase("echo", null);
  client.end();
  await assert.rejects(unanswered, { name: "BWDisconnectedError" });
});

test("under turmoil the copy is the server's view", async (context) => {
  const arena = startArena(context);
  const present = new Set();
  const client = await arena.join({
    onEnter: (entity) => assert.equal(present.size + 1, present.add(entity.id).size),
    onLeave: (entity) => assert.ok(present.delete(entity.id)),
  });
  let compared = 0;
  for (let tick = 0; tick < 200; tick++) {
    const truth = await arena.run("stir");
    const self = truth.find((entity) => entity.id === client.player.id);
    assert.equal(client.spaceId, self?.space ?? 0);
    if (!self) continue;
    assert.deepEqual(client.player.position, self.position);
    assert.deepEqual(client.player.properties.bag, self.properties.bag);
    assert.deepEqual(client.player.properties.mood, self.properties.mood);
    const inView = truth.filter(({ id, type, space, position }) => {
      const [x, , z] = client.wayTo(position).map(Math.abs);
      return (
        id !== self.id && space === self.space && type !== "Snare" && Math.max(x, z) <= (type === "Crate" ? 55 : 40)
      );
    });
    assert.deepEqual(present, new Set(inView.map((entity) => entity.id)));
    for (const { id, type, position, direction, properties } of inView) {
      const copy = client.entities.get(id);
      compared++;
      assert.equal(copy.properties.health, properties.health);
      assert.equal(copy.properties.diary, undefined);
      if (type === "Kite") continue;
      assert.ok(position.every((value, axis) => Math.abs(value - copy.position[axis]) < 0.0051));
      assert.ok(Math.cos(direction[2] - copy.direction[2]) > Math.cos(0.0123));
    }
  }
  assert.ok(compared > 500, `${compared}`);
});

test("fuzzed records end at worst the session", async (context) => {
  const arena = startArena(context);
  await arena.join();
  await arena.run("stir", 30);
  let state = 1;
  const below = (count) => {
    state = (state * 48271) % 0x7fffffff;
    return state % count;
  };
  const rounds = 1000 * Number(process.env.ORRERY_FUZZ ?? 1);
  let refused = 0;
  for (let round = 0; round < rounds; round++) {
    const messages = arena.received.map((message) => message.slice());
    const victim = messages[below(3) ? below(messages.length) : 0];
    for (let blows = 0; blows < 2; blows++) victim[below(victim.length)] = below(2) ? below(256) : below(27);
    const client = new Client({ send() {}, close() {} });
    for (const message of messages) client.receive(message);
    if (client.farewell === "malformed") refused++;
  }
  assert.ok(refused > rounds / 4 && refused < rounds, `${refused}`);
});
