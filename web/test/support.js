// Servers and a browser for the end-to-end tests. ORRERY_BUILD names the build folder.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const built = (path) => resolve(root, process.env.ORRERY_BUILD ?? "build/release", path);
export const orrery = built("bin/orrery");

export function launchBrowser() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  const args = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-accelerated-2d-canvas",
    "--disable-quic",
  ];
  return chromium.launch({ executablePath, args });
}

/** It is removed when the test ends. */
export function scratchFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), "orrery-"));
  test.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Runs `PROGRAM serve ...` until `stop()`, or the test's end. */
export async function serve(test, program, ...words) {
  let child;
  test.after(() => child.kill("SIGKILL"));
  const out = join(scratchFolder(test), "run");
  child = spawn(program, ["serve", ...words, "--port=0", `--out=${out}`], { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const lines = createInterface(child.stdout);
  const [line] = await Promise.race([once(lines, "line"), exited]);
  const stop = async () => {
    child.kill("SIGINT");
    return (await exited)[0];
  };
  return { link: line.match(/https?:\S+/)[0], out, stop };
}

/** A page that notes in `faults` what it throws, logs as an error, or asks of another origin. */
export async function visit(test, browser, link, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1000, height: 640 }, ...options });
  test.after(() => page.close());
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.stack));
  page.on("console", (message) => message.type() === "error" && page.faults.push(message.text()));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(link).origin) page.faults.push(request.url());
  });
  await page.goto(link);
  return page;
}
