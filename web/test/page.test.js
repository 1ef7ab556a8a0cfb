// The page in a real browser, against the real program.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { after, test } from "node:test";
import { built, launchBrowser, orrery, root, scratchFolder, serve, visit } from "./support.js";

const meadow = join(root, "scenarios/meadow.toml");
const smallMeadow = [meadow, "--set=world.size=[48, 48]"];
const STILL = { reducedMotion: "reduce" };
const browser = await launchBrowser();
after(() => browser.close());

const tickOf = async (page) => Number((await page.textContent("#tick")).replaceAll(",", ""));
const see = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

async function pause(page) {
  await page.click("[data-link=open] #play[aria-label=Pause]");
  await see(page, "#rate", "paused");
  return tickOf(page);
}

/** How many of the stage's pixels are nearly of each colour, as the screen has them. */
async function countPixels(page, colours) {
  const png = await page.screenshot({ clip: await page.locator("#world").boundingBox() });
  const count = async ([base64, colours]) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    return colours.map((colour) => {
      let pixels = 0;
      for (let i = 0; i < data.length; i += 4) pixels += colour.every((value, n) => Math.abs(data[i + n] - value) < 12);
      return pixels;
    });
  };
  return page.evaluate(count, [png.toString("base64"), colours]);
}

const [BLUE, ORANGE] = [
  [124, 208, 255],
  [255, 138, 60],
];

test("a meadow is drawn, followed, edited and saved, and the session repeats", async (t) => {
  const server = await serve(t, orrery, ...smallMeadow);
  const page = await visit(t, browser, server.link);
  await see(page, "figure", "Populations");
  await see(page, "figure", "Genes");
  const tick = await pause(page);
  const [grazers, hunters] = await countPixels(page, [BLUE, ORANGE]);
  assert.ok(grazers > 2000 && hunters > 200 && grazers > hunters, `${grazers} and ${hunters} pixels`);

  await page.selectOption("#colour", "column:energy");
  await see(page, "#shades .histogram");
  await page.focus("#world");
  await page.keyboard.press("f");
  await see(page, "#vitals", "energy");
  await see(page, "#no-mind");
  await page.keyboard.press(".");
  await see(page, "#senses", "grass 45° left");
  await see(page, "#brain");
  assert.equal(await tickOf(page), tick + 1);

  await page.click("#parameters-tab");
  await page.fill("[name='world.size']", "[8, 8]");
  await page.keyboard.press("Enter");
  await see(page, ".refusal", "cannot change");
  await page.fill("[name='fields.grass.growth']", "2");
  await page.keyboard.press("Enter");
  await see(page, ".state", "from the next tick");
  await page.click("#step");
  await page.click("#save");
  await see(page, "#toasts", "Saved tick");
  assert.deepEqual(page.faults, []);

  assert.equal(await server.stop(), 130);
  await see(page, "#banner", "The server has stopped");
  const record = (folder) => JSON.parse(readFileSync(join(folder, "run.json")));
  assert.deepEqual(record(server.out).scenario.schedule, [{ at: tick + 1, set: ["fields.grass.growth=2"] }]);
  execFileSync(orrery, ["run", join(server.out, "run.json"), `--out=${server.out}-again`, "--quiet"]);
  assert.equal(record(`${server.out}-again`).digest, record(server.out).digest);
});

test("on a phone, names stay text, extinction is told, and a new seed starts again", async (t) => {
  const file = join(scratchFolder(t), "doomed.toml");
  const name = "<img src=x onerror=alert(1)>";
  writeFileSync(
    file,
    `[world]\nname = "${name}"\nsize = [16, 16]\nenergy = 9000\n[kinds."<b>i</b>"]\ncount = 9\nenergy = 3\ncost = 1\nage = 99`,
  );
  const page = await visit(t, browser, (await serve(t, orrery, file)).link, { viewport: { width: 360, height: 700 } });
  await see(page, "#banner", "Extinct at tick 4");
  assert.equal(await page.textContent("#name"), name);
  await see(page, "#keys", "<b>i</b>");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

  await page.fill("#seed", "9223372036854775808");
  assert.equal(await page.locator("#seed:invalid").count(), 1);
  await page.fill("#seed", "9223372036854775807");
  await page.keyboard.press("Enter");
  await see(page, "#banner", "restarts/1");
  await page.click("text=Try a new seed");
  await see(page, "#banner", "restarts/2");
  assert.notEqual(await page.inputValue("#seed"), "9223372036854775807");
  assert.deepEqual(page.faults, []);
});

test("on a phone, the panel and legend are in view, keys outlast clicks, and a restart clears refusals", async (t) => {
  const file = join(scratchFolder(t), "odd.toml");
  const genes = 'actuators = [{ type = "move", max_speed = { min = 0, max = 2, name = "kind" } }]';
  const kind = `[kinds.${"long".repeat(16)}]\ncount = 9\nenergy = 99\ncost = 0\nage = 9999\nbrain = { type = "network" }`;
  writeFileSync(
    file,
    `[world]\nsize = [16, 16]\nenergy = 9000\n${kind}\nsensors = [{ type = "energy", full = 99 }]\n${genes}`,
  );
  const page = await visit(t, browser, (await serve(t, orrery, file)).link, { viewport: { width: 375, height: 667 } });
  const tick = await pause(page);
  const count = await page.evaluate(() => document.querySelector("#keys b").getBoundingClientRect().right);
  assert.ok(count <= 375, `the count ends at ${count}`);

  await page.focus("#colour");
  await page.selectOption("#colour", { label: "kind (gene)" });
  await see(page, "#shades .histogram");
  await page.keyboard.press(".");
  await see(page, "#tick", String(tick + 1));
  await page.click("#save");
  await page.keyboard.press("Space");
  await see(page, "#play[aria-label=Pause]");
  await page.keyboard.press("f");
  await see(page, "#vitals", "energy");
  const { y, height } = await page.locator("#vitals").boundingBox();
  assert.ok(y + height <= 667, `the vitals end at ${y + height}`);

  await page.click("#parameters-tab");
  await page.fill("[name='world.size']", "[-4, 4]");
  await page.keyboard.press("Enter");
  await see(page, ".refusal", "Undo");
  assert.equal(await page.getByText("Restart with this value").count(), 0);
  await page.click("#save");
  await see(page, "#toasts", "Saved tick");
  await page.click("#restart button");
  await see(page, "#name[title*=restarts]");
  assert.equal(await page.inputValue("[name='world.size']"), "[16, 16]");
  assert.equal(await page.locator(".refusal p, #toasts p").count(), 0);
  assert.deepEqual(page.faults, []);
});

test("a lost connection comes back, and a wrong token is told", async (t) => {
  const link = new URL((await serve(t, orrery, ...smallMeadow)).link);
  const port = Number(link.port);
  const lines = [];
  let isDown = false;
  const tunnel = createServer((near) => {
    if (isDown) return near.destroy();
    const far = connect(port, "127.0.0.1");
    for (const end of [near, far]) lines.push(end.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await new Promise((listening) => tunnel.listen(0, "127.0.0.1", listening));
  t.after(() => tunnel.close());
  link.port = tunnel.address().port;

  const page = await visit(t, browser, link.href);
  const tick = await pause(page);
  isDown = true;
  for (const line of lines) line.destroy();
  await see(page, "#banner", "Connection lost");
  assert.ok(await page.isDisabled("#step"));
  isDown = false;
  await page.click("#step");
  await see(page, "#tick", String(tick + 1));

  await page.goto(`${link.origin}/#token=0`);
  await see(page, "#banner", "This link does not work");
  await page.goto(link.origin);
  assert.match(await page.textContent("#banner"), /This link does not work/);
  assert.ok(await page.isHidden("#play"));
});

test("a C++ model's grid is drawn over TLS, and a click follows who is there", async (t) => {
  const [cert, key] = ["cert.pem", "key.pem"].map((name) => join(scratchFolder(t), name));
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost".split(" ");
  execFileSync("openssl", [...request, "-out", cert, "-keyout", key], { stdio: "ignore" });
  const schelling = built("examples/models/schelling");
  assert.match(spawnSync(schelling, ["serve", `--cert=${cert}`, `--key=${cert}`]).stderr.toString(), /--key/);
  const { link } = await serve(t, schelling, `--cert=${cert}`, `--key=${key}`, "--set=side=10", "--set=population=100");
  assert.match(link, /^https:/);

  const page = await visit(t, browser, link, { ...STILL, ignoreHTTPSErrors: true });
  await see(page, "#shades", "group 1");
  for (const pixels of await countPixels(page, [BLUE, ORANGE])) assert.ok(pixels > 80_000, `${pixels} pixels`);
  const { width } = await page.locator("#world").boundingBox();
  await page.click("#world", { position: { x: width - 60, y: 40 } });
  await see(page, "#somebody", /x9y9|y9.*x9/s);
  assert.deepEqual(page.faults, []);
});

test("a network is drawn", async (t) => {
  const network = await serve(
    t,
    built("examples/models/epidemic"),
    "--set=population=200",
    "--set=transmission=0",
    "--set=recovery=0",
  );
  const page = await visit(t, browser, network.link, STILL);
  await see(page, "#shades", "infected");
  assert.ok((await countPixels(page, [BLUE]))[0] > 10_000);

  assert.deepEqual(page.faults, []);
});

test("a crowd is a density until it is zoomed into", async (t) => {
  const page = await visit(t, browser, (await serve(t, orrery, meadow, "--set=world.size=[1100, 1100]")).link);
  await see(page, "#legend-note", "Brighter is denser");
  await pause(page);
  await page.selectOption("#colour", "column:energy");
  await see(page, "#shades .histogram");
  await page.click("#world");
  await page.locator("#legend-note").waitFor({ state: "hidden" });
  assert.deepEqual(page.faults, []);
});
