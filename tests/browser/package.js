// Tests the npm package. It runs in a folder where that is installed.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import test from "node:test";

import { Board, Engine, init } from "kwet";

await init();

/** @type {(board: Board, nodes: number) => string | undefined} */
function enginesMove(board, nodes) {
  const input = `uci\nposition startpos moves ${board.moves().join(" ")}\ngo nodes ${nodes}\n`;
  const lines = execFileSync(process.env.KWET ?? "kwet", ["engine", board.rules], {
    input,
    encoding: "utf8",
  });
  return /bestmove (\S+)/.exec(lines)?.[1];
}

for (const rules of ["sittuyin", "maya", "kyarkwet"]) {
  test(`${rules} is played to its end, with the engine's moves`, async () => {
    const [board, engine] = [new Board(rules), await Engine.builtin(rules)];
    while (board.outcome() === null) {
      if (board.moves().length % 19 === 0) {
        const fresh = Engine.fromBytes(readFileSync(`node_modules/kwet/models/${rules}.kwet`));
        assert.equal(fresh.search(board, { nodes: 500 }).move, enginesMove(board, 500));
      }
      const { move, san, lines } = engine.search(board, board.moves().length % 2 ? { nodes: 50 } : { ms: 4 });
      assert.ok(board.legalMoves().includes(move) && lines[0]?.moves[0] === move);
      assert.equal(board.push(san), move);
    }
  });
}

test("bad input throws, and changes nothing", async () => {
  const [board, engine] = [new Board("maya"), await Engine.builtin("kyarkwet")];
  assert.throws(() => new Board("mayo"), /did you mean maya/);
  assert.throws(() => new Board("maya", "8/8 w"), /bad FEN/);
  assert.throws(() => board.push("e2e5"), /cannot play/);
  assert.throws(() => board.push(/** @type {any} */ (7)), TypeError);
  assert.throws(() => Engine.fromBytes(new Uint8Array(99)), /the model/);
  assert.throws(() => engine.search(board, { nodes: 1 }), /cannot play/);
  assert.throws(() => engine.search(new Board("kyarkwet"), { nodes: 0 }), /nodes cannot be/);
  assert.throws(
    () => engine.search(new Board("kyarkwet"), /** @type {any} */ ({ node: 1 })),
    /unknown field/,
  );
  assert.equal(board.fen(), new Board("maya").fen());
  assert.match(engine.search(new Board("kyarkwet"), { nodes: 1 }).move, /^\d+-\d+$/);
});
