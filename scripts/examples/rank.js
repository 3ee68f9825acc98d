// Prints the moves of a Kyar Kwet position, best first.
//
//     kwet export builtin --rules kyarkwet --out model
//     npm ci
//     node rank.js model W:W10,14,K29:B18,19,23

import { readFile } from "node:fs/promises";
import { join } from "node:path";

import { load } from "./exported.js";
import { parse, rank } from "./kyarkwet.js";

const START = "W:W1,2,3,4,5,6,7,8,9,10,11,12:B21,22,23,24,25,26,27,28,29,30,31,32";

const [folder, fen = START] = process.argv.slice(2);
if (!folder) {
  console.error("usage: node rank.js FOLDER [FEN]");
  process.exit(2);
}
const model = await load((name) => readFile(join(folder, name)));
for (const { text, probability } of await rank(model, parse(fen))) {
  console.log(`${text.padEnd(12)} ${(100 * probability).toFixed(1).padStart(5)}%`);
}
