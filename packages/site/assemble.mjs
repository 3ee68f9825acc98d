// Finishes the static site in the folder that holds its WebAssembly: node assemble.mjs FOLDER

import { createHash } from "node:crypto";
import { copyFileSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const folder = process.argv[2] ?? "";
const at = (/** @type {string} */ name) => join(folder, name);

// The module holds the very page that kwet play serves.
writeFileSync(at("package.json"), '{"type": "module"}');
const kwet = await import(pathToFileURL(at("site.js")).href);
kwet.initSync({ module: readFileSync(at("kwet_bg.wasm")) });
for (const [name, text] of JSON.parse(kwet.page_files())) writeFileSync(at(name), text);
for (const name of ["offline.js", "transport.js", "worker.js"])
  copyFileSync(new URL(name, import.meta.url), at(name));
rmSync(at("package.json"));

const files = readdirSync(folder)
  .filter((name) => name.includes("."))
  .sort();
const models = readdirSync(at("models"))
  .map((name) => `models/${name}`)
  .sort();
const version = [...files, ...models].reduce(
  (hash, name) => hash.update(readFileSync(at(name))),
  createHash("sha256"),
);
const kept = JSON.stringify(["./", ...files.filter((name) => name !== "offline.js")]);
writeFileSync(
  at("files.js"),
  `self.version = "${version.digest("hex").slice(0, 16)}";\nself.files = ${kept};\n`,
);
