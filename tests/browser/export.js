// Runs an exported folder in onnxruntime-web, against its examples.json, and prints what it compared.
// For Kyar Kwet it also holds the example in scripts/examples to kwet's inputs and first choices.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";

import { load, run } from "../../scripts/examples/exported.js";
import { features, huff, parse, rank } from "../../scripts/examples/kyarkwet.js";

/**
 * @typedef {object} Example
 * @property {string} fen
 * @property {string | null} begun
 * @property {string[]} moves
 * @property {{ features: [number[]], actions: [number[][]], phase: [number] }} inputs
 * @property {{ wdl: [number[]], logits: [number[]] }} outputs
 */

const read = (/** @type {string} */ name) => readFile(join(process.argv[2] ?? ".", name));
const model = await load(read);
/** @type {Example[]} */
const examples = JSON.parse(String(await read("examples.json")));
const report = { positions: 0, followed: 0, largest_error: 0 };

/** Chains have several routes, so a capture is known here by its ends. @param {string} text */
const ends = (text) => text.replace(/^h\d+,/, "").replace(/x.*x/, "x");

for (const { fen, begun, moves, inputs, outputs } of examples) {
  const active = inputs.features[0].flatMap((count, feature) => Array(count).fill(feature));
  const { wdl, logits } = await run(model, active, inputs.actions[0], inputs.phase[0]);
  const [found, wanted] = [wdl.concat(logits), outputs.wdl[0].concat(outputs.logits[0])];
  const error = Math.max(...found.map((number, place) => Math.abs(number - (wanted[place] ?? NaN))));
  assert(found.length === wanted.length && error < 1e-4, `${fen}: ${error}`);
  report.largest_error = Math.max(report.largest_error, error);
  report.positions += 1;
  if (!model.manifest.layout.startsWith("kyarkwet")) continue;

  const position = begun ? huff(parse(fen), Number(begun.slice(1))) : parse(fen);
  const computed = features(model.manifest, position).sort((a, b) => a - b);
  assert.deepEqual(computed, active, fen);
  const ours = (await rank(model, position)).map(({ text, code }) => `${ends(text)} ${code}`);
  const theirs = moves.map((text, place) => `${ends(text)} ${inputs.actions[0][place]}`);
  assert.deepEqual([...ours].sort(), [...theirs].sort(), fen);
  // The margin allows for two moves that tie.
  const chosen = outputs.logits[0][theirs.indexOf(ours[0] ?? "")] ?? NaN;
  assert(chosen > Math.max(...outputs.logits[0]) - 1e-5, fen);
  report.followed += 1;
}
console.log(JSON.stringify(report));
