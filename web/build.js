// Builds dist/, which is committed so that building the program needs no Node. With --check it only compares.

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

process.chdir(new URL(".", import.meta.url).pathname);

const uplotLicence = readFileSync("node_modules/uplot/LICENSE", "utf8").trim();
const common = { bundle: true, format: "esm", target: "es2022", write: false, logLevel: "warning" };

/** Each has a folder of its own in dist/. */
const bundles = [
  {
    outdir: "dist/viewer",
    entryPoints: {
      viewer: "viewer/main.ts",
      style: "viewer/style/index.css",
      index: "viewer/index.html",
      icon: "viewer/icon.svg",
    },
    loader: { ".html": "copy", ".svg": "copy" },
    minify: true,
    banner: { js: `/*! Includes uPlot.\n\n${uplotLicence}\n*/`, css: "/*! Includes uPlot's style; see viewer.js. */" },
  },
  { outdir: "dist/client", entryPoints: { "orrery-client": "client/index.ts" } },
];

function matches(folder, files) {
  const isThere = (file) => readFileSync(file.path).equals(file.contents);
  const names = files.map((file) => basename(file.path));
  return readdirSync(folder).sort().join() === names.sort().join() && files.every(isThere);
}

for (const bundle of bundles) {
  const { outputFiles } = await build({ ...common, ...bundle });
  if (!process.argv.includes("--check")) {
    rmSync(bundle.outdir, { recursive: true, force: true });
    mkdirSync(bundle.outdir, { recursive: true });
    for (const file of outputFiles) writeFileSync(file.path, file.contents);
  } else if (!matches(bundle.outdir, outputFiles)) {
    console.error(`${join("web", bundle.outdir)} is not what its sources build; run: npm --prefix web run build`);
    process.exitCode = 1;
  }
}
