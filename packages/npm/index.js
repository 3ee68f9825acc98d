// Boards and engines for Sittuyin, Maya Chess and Kyar Kwet. The types in index.d.ts are made from this file.

import instantiate, * as wasm from "./kwet.js";

/**
 * @typedef {object} Query With no limit, a search takes a second.
 * @property {number} [nodes] The most nodes. With only this limit, a new engine always gives the same move.
 * @property {number} [ms] The most milliseconds.
 * @property {number} [lines] How many of the best moves to give a line for.
 * @property {number} [level] From 0 for a beginner to 20 for full strength.
 *
 * @typedef {[win: number, draw: number, loss: number]} Chances The mover's.
 * @typedef {{moves: string[], sans: string[], wdl: Chances, centipawns: number, mate: number | null}} Line
 * @typedef {{move: string, san: string, wdl: Chances, mate: number | null, lines: Line[], nodes: number,
 *   depth: number | null}} Advice
 * @typedef {{move: string, steps: {kind: string, square?: string, piece?: string, over?: string}[]}} Way
 *
 * @typedef {object} Options
 * @property {string} [keys] Those of a player in `kwet match`, such as "setup=head,tables=3".
 * @property {number} [seed] Decides drawn set-ups, and where a low level errs.
 */

/** @type {(url: URL) => Promise<Uint8Array<ArrayBuffer>>} */
async function bytesAt(url) {
  // A bundler for browsers should not look for this module.
  const files = "node:fs/promises";
  if (url.protocol === "file:")
    return (await import(/* webpackIgnore: true */ /* @vite-ignore */ files)).readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot fetch ${url}: status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

let isReady = false;

/** Loads the WebAssembly. Await it once, before making a board. */
export async function init() {
  if (!isReady)
    await instantiate({ module_or_path: await bytesAt(new URL("kwet_bg.wasm", import.meta.url)) });
  isReady = true;
}

/** @type {(value: unknown, what: string) => string} WebAssembly would read anything else as a wild pointer. */
function text(value, what) {
  if (!isReady) throw new Error("await init() first");
  if (typeof value !== "string") throw new TypeError(`${what} must be a string`);
  return value;
}

/** @type {WeakMap<Board, wasm.Board>} */
const boards = new WeakMap();

/** @type {(board: Board) => wasm.Board} */
function inner(board) {
  const found = boards.get(board);
  if (!found) throw new TypeError("this is not a Board");
  return found;
}

/** A game as far as it has been played. Bad input throws an Error, and changes nothing. */
export class Board {
  /** @param {string} [rules] A preset, perhaps with changes. @param {string} [fen] */
  constructor(rules = "sittuyin", fen) {
    boards.set(this, new wasm.Board(text(rules, "the rules"), fen === undefined ? fen : text(fen, "a FEN")));
  }

  get rules() {
    return inner(this).rules();
  }

  fen() {
    return inner(this).fen();
  }

  /** The side to move: 0 or 1. */
  turn() {
    return inner(this).turn();
  }

  isCheck() {
    return inner(this).is_check();
  }

  outcome() {
    return /** @type {"1-0" | "0-1" | "1/2-1/2" | null} */ (inner(this).outcome() ?? null);
  }

  /** How the game has ended, such as "checkmate". */
  reason() {
    return inner(this).reason() ?? null;
  }

  /** Sorted, in coordinate notation. */
  legalMoves() {
    return inner(this).legal_moves();
  }

  /** Those that have been played. */
  moves() {
    return inner(this).moves();
  }

  /** A legal move as records write it. @param {string} move */
  san(move) {
    return inner(this).san(text(move, "a move"));
  }

  /** Plays a move in any notation, and returns it in coordinate notation. @param {string} move */
  push(move) {
    return inner(this).push(text(move, "a move"));
  }

  /** Takes back the last move, if there is one. */
  pop() {
    return inner(this).pop();
  }

  /** @returns {Record<string, string>} Each occupied square's letter, in upper case for side 0. */
  pieces() {
    return Object.fromEntries(JSON.parse(inner(this).pieces()));
  }

  /** The letters of both sides' pieces in hand. */
  hands() {
    return inner(this).hands();
  }

  /** @returns {Way[]} The steps by which a person makes each legal move. */
  ways() {
    return JSON.parse(inner(this).ways());
  }

  /** A copy without whatever a curtain hides from that side. @param {number} side */
  seenBy(side) {
    const copy = new Board(this.rules);
    boards.set(copy, inner(this).seen_by(side));
    return copy;
  }

  toString() {
    return inner(this).diagram();
  }
}

/** A model that is asked for moves. A search blocks its thread, so a page should run it in a worker. */
export class Engine {
  #engine;

  /** @param {Uint8Array | ArrayBuffer} model A `.kwet` file. @param {Options} [options] */
  constructor(model, { keys = "", seed = Math.random() * 2 ** 32 } = {}) {
    this.#engine = new wasm.Engine(new Uint8Array(model), text(keys, "the keys"), seed);
  }

  /** @param {Uint8Array | ArrayBuffer} model A `.kwet` file. @param {Options} [options] */
  static fromBytes(model, options) {
    return new Engine(model, options);
  }

  /** Fetches the shipped model that suits some rules, and no other. @param {string} [rules] @param {Options} [options] */
  static async builtin(rules, options) {
    const preset = inner(new Board(rules)).preset();
    return new Engine(await bytesAt(new URL(`./models/${preset}.kwet`, import.meta.url)), options);
  }

  /** @param {Board} board @param {Query} [query] @returns {Advice} */
  search(board, query = {}) {
    for (const warning of this.#engine.prepare(inner(board))) console.warn(warning);
    return JSON.parse(this.#engine.search(inner(board), JSON.stringify(query)));
  }

  /** Frees its memory now, and not whenever it is collected. It cannot be used again. */
  free() {
    this.#engine.free();
  }
}
