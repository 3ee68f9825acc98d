// Answers each {rules, fen, moves, query} with the engine's advice, or with {error}.

import { Board, Engine, init } from "../index.js";

const ready = init();

/** @type {Map<string, Engine>} */
const engines = new Map();

addEventListener("message", async ({ data: { rules, fen, moves, query } }) => {
  try {
    await ready;
    const [board, engine] = [new Board(rules, fen), engines.get(rules) ?? (await Engine.builtin(rules))];
    engines.set(rules, engine);
    for (const move of moves) board.push(move);
    postMessage(engine.search(board, query));
  } catch (error) {
    postMessage({ error: String(error) });
  }
});
