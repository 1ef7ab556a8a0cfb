// The game that `orrery new --game` writes, played in two browsers against the real program.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { launchBrowser, orrery, root, scratchFolder, visit } from "./support.js";

const browser = await launchBrowser();
after(() => browser.close());

const SMALL = { viewport: { width: 760, height: 480 } };
const see = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const numberIn = async (page, selector) => Number((await page.textContent(selector)).replace(/\D/g, ""));

class Game {
  constructor(t) {
    t.after(() => this.server?.kill("SIGKILL"));
    this.folder = join(scratchFolder(t), "mygame");
    execFileSync(orrery, ["new", this.folder, "--game"]);
  }

  /** On the same port as before, if there was a before. */
  async start() {
    const port = this.url ? new URL(this.url).port : 0;
    this.server = spawn(orrery, ["serve", this.folder, `--port=${port}`], { stdio: ["ignore", "pipe", "inherit"] });
    const lines = createInterface(this.server.stdout)[Symbol.asyncIterator]();
    const link = async () => (await lines.next()).value.match(/http\S+/)[0];
    [this.url, this.operatorUrl] = [await link(), await link()];
  }

  async kill() {
    this.server.kill("SIGKILL");
    await once(this.server, "exit");
  }

  tell(...lines) {
    return execFileSync(orrery, ["console", this.folder], { input: lines.join("\n"), encoding: "utf8" });
  }

  /** The value of Python on the cell side, where the players have their names and `animals` are the rest. */
  ask(expression) {
    const names = "globals().update({e.name: e for e in BigWorld.entities.values() if not e.isActor})";
    const animals = "animals = [e for e in BigWorld.entities.values() if e.isActor]";
    return JSON.parse(this.tell("/cell", "import json", names, animals, `print(json.dumps(${expression}))`));
  }
}

async function logIn(page, name, password = "long enough") {
  await page.fill("#name", name);
  await page.fill("#password", password);
  await page.click("#enter");
}

async function until(isMet) {
  for (let tries = 0; !(await isMet()); tries++) {
    assert.ok(tries < 150, `never: ${isMet}`);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

/** Once a page has heard its own words, the server has all that it sent before, and it has seen a later tick. */
async function catchUp(page) {
  const words = randomUUID();
  // The server drops words that follow others too soon.
  await until(async () => {
    await page.fill("#saying", words);
    await page.press("#saying", "Enter");
    return (await page.locator("#sayings p", { hasText: words }).count()) > 0;
  });
}

test("two people play in the meadow, and they and it outlive a killed server", async (t) => {
  const game = new Game(t);
  await game.start();
  const ann = await visit(t, browser, game.url, SMALL);
  const bob = await visit(t, browser, game.url, SMALL);
  await logIn(ann, "ann", "short");
  await see(ann, "#refusal", "8 characters");
  await logIn(ann, "ann");
  await logIn(bob, "bob");
  for (const page of [ann, bob]) await see(page, "#nearby", /^1 player and [1-9]\d* animals/);

  const words = '<img src="x" onerror="alert(1)"> hello';
  await ann.keyboard.press("Enter");
  await ann.keyboard.type(words);
  await ann.keyboard.press("Enter");
  await see(bob, "#sayings p", `ann${words}`);
  assert.equal(await bob.locator("#sayings img").count(), 0);

  const [annX, bobZ] = game.ask("[ann.position.x, bob.position.z]");
  await ann.keyboard.down("d");
  await ann.keyboard.down("e");
  await bob.mouse.click(380, 140);
  await until(() => game.ask(`ann.position.x > ${annX + 3} and ann.energy > 0`));
  await ann.keyboard.up("d");
  await ann.keyboard.up("e");
  // He stops where he clicked, five metres to the north.
  await until(() => game.ask(`abs(bob.position.z - ${bobZ + 5}) < 0.35`));
  await catchUp(bob);
  await see(bob, "#leaders li", /^ann[1-9]/);

  await until(async () => {
    game.ask("setattr(bob, 'position', max(animals, key=lambda animal: animal.energy).position)");
    await bob.keyboard.press("Space");
    return (await numberIn(bob, "#catches")) > 0;
  });
  await until(async () => (await numberIn(bob, "#energy")) > 0);

  for (const page of [ann, bob]) await catchUp(page);
  const state = "[ann.energy, bob.energy, bob.catches, [*ann.position], [*bob.position], [a.id for a in animals]]";
  const [annHad, bobHad, catches, annStood, bobStood, animalsWere] = game.ask(state);
  game.tell("/save");
  await game.kill();
  await see(ann, "#notice", "Reconnecting");
  await game.start();
  for (const page of [ann, bob]) await page.locator("#notice").waitFor({ state: "hidden" });
  await until(() => game.tell("/status").includes("2 cell entities"));
  const [annHas, bobHas, ...rest] = game.ask(state);
  const animalsAre = rest.pop();
  assert.deepEqual(rest, [catches, annStood, bobStood]);
  // Upkeep has gone on.
  assert.ok(annHas <= annHad && annHas > 0.7 * annHad, `${annHad} became ${annHas}`);
  assert.ok(bobHas <= bobHad && bobHas > 0.7 * bobHad, `${bobHad} became ${bobHas}`);
  const born = (animals) => animals.filter((id) => id <= Math.max(...animalsWere));
  assert.ok(born(animalsAre).length > 0 && born(animalsAre).every((id) => animalsWere.includes(id)));

  game.tell("/ban bob for poaching");
  await see(bob, "#refusal", "banned: for poaching");
  assert.match(game.tell("/status"), / 0 script errors/);
  assert.deepEqual(
    [...ann.faults, ...bob.faults].filter((fault) => !fault.startsWith("WebSocket")),
    [],
  );
});

test("a player who is carried off gives up the walk to where they clicked", async (t) => {
  const game = new Game(t);
  await game.start();
  const ann = await visit(t, browser, game.url, SMALL);
  await logIn(ann, "ann");
  await see(ann, "#nearby", "animal");
  const startZ = game.ask("ann.position.z");
  await ann.mouse.click(380, 20);
  await until(() => game.ask("ann.position.z") > startZ);
  game.ask("setattr(ann, 'position', (10, 0, 10))");
  await catchUp(ann);
  await catchUp(ann);
  assert.deepEqual(game.ask("[*ann.position]"), [10, 0, 10]);
});

test("the change that the docs make lets a player share", async (t) => {
  const game = new Game(t);
  const edit = (file, ...change) => {
    const path = join(game.folder, file);
    writeFileSync(path, readFileSync(path, "utf8").replace(...change));
  };
  const sample = (file, lines) => readFileSync(join(root, "tests/game", file), "utf8").match(lines)[0];
  edit("scripts/entity_defs/Player.def", "<CellMethods>", "$&<share> <Exposed> OWN_CLIENT </Exposed> </share>");
  edit("scripts/cell/Player.py", /$/, sample("share.py", /^ +def share.*/ms));
  edit("page/controls.js", /.*"Space".*\n/, `$&${sample("share.mjs", /^if.*\n/m)}`);
  await game.start();
  const [ann, bob] = [await visit(t, browser, game.url, SMALL), await visit(t, browser, game.url, SMALL)];
  await logIn(ann, "ann");
  await logIn(bob, "bob");
  await see(ann, "#nearby", "1 player");
  await ann.keyboard.down("e");
  await until(async () => {
    await ann.keyboard.press("g");
    return (await numberIn(bob, "#energy")) > 0;
  });
});

test("the chest of the docs outlives the server, and one that cannot be saved is told of", async (t) => {
  const game = new Game(t);
  cpSync(join(root, "examples/chest"), join(game.folder, "scripts"), { recursive: true });
  const types = join(game.folder, "scripts/entities.xml");
  writeFileSync(types, readFileSync(types, "utf8").replace("<Player/>", "$&<Chest/>"));
  const onChests = (expression) =>
    JSON.parse(game.tell("/cell", `print([${expression} for e in BigWorld.entities.values() if not e.isActor])`));
  await game.start();
  await until(() => onChests("e.coins")[0] > 0);
  game.tell("/save");
  await game.kill();
  await game.start();
  await until(() => onChests("e.coins").length === 1);
  assert.ok(onChests("e.coins")[0] > 0);
  assert.deepEqual(onChests("e.wayTo((1, 0, 66)).x"), [63]);
  assert.deepEqual(onChests("e.loot(e.id) or e.coins"), [0]);
  assert.match(game.tell("/status"), / 0 script errors/);

  game.tell('BigWorld.createBaseLocally("Chest", label="first").writeToDB()');
  await until(() => / 1 script error/.test(game.tell("/status")));
});

for (const hasEcosystem of [true, false]) {
  test(`the operator sees the server's charts, ${hasEcosystem ? "with" : "without"} an ecosystem`, async (t) => {
    const game = new Game(t);
    if (!hasEcosystem) writeFileSync(join(game.folder, "game.toml"), '[game]\naccount_type = "Player"');
    await game.start();
    const page = await visit(t, browser, game.operatorUrl, SMALL);
    for (const title of ["Tick time", "Cell entities", "Clients", "Sent", "Script errors"])
      await see(page, "h3", title);
    assert.match(await page.textContent("#figures h3"), /^Tick time/);
    assert.equal(await page.isVisible("#world"), hasEcosystem);
    assert.equal(await page.isVisible("#play"), false);
    await page.click("#save");
    await see(page, "#toasts", "Saved the game");
    assert.deepEqual(page.faults, []);
  });
}
