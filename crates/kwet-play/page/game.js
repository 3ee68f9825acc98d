// Keeping a game in step between the page, the browser's shelf and a server that may have lost it.

import * as api from "./api.js";
import { keep, recall } from "./shelf.js";
import { titleOf } from "./words.js";

/** @import { Contest, KeptGame, Terms } from "./api.js" */

/** @type {Map<string, Terms>} What games were begun with, and the server does not say. */
const begun = new Map();

/** The server's game is newer than the one on screen, as after a move in another tab. */
export class Overtaken extends Error {
  /** @param {Contest} game */
  constructor(game) {
    super("this game had moved on in another tab. Here it is now.");
    this.game = game;
  }
}

/** @type {(game: Contest) => KeptGame} All that a server needs to put it back. */
export function kept(game) {
  const { id, version, rules, side, level, curtain } = game;
  /** @type {Terms} */
  const { fen, date } = begun.get(id) ?? recall(id) ?? {};
  const moves = game.moves.map((played) => played.move);
  return { id, version, rules, side, level, curtain, moves, date, fen: game.start ?? fen };
}

/** @type {(game: Contest) => Error | undefined} */
export function shelve(game) {
  const label = `${titleOf(game)}, as ${game.sides[game.side]}: ${game.outcome ?? `move ${game.moves.at(-1)?.number ?? 1}`}`;
  const isBegun = game.start || game.moves.some((played) => played.side === game.side);
  return recall(game.id)?.version > game.version
    ? undefined
    : keep(game.id, isBegun ? label : "", kept(game));
}

/** @type {(terms: Terms) => Promise<Contest>} */
export async function begin(terms) {
  const now = new Date();
  const date = [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((it) =>
    String(it).padStart(2, "0"),
  );
  const dated = { ...terms, date: date.join(".") };
  const game = await api.open(dated);
  begun.set(game.id, dated);
  return game;
}

/** @type {(error: unknown) => boolean} */
const isOutOfStep = (error) => error instanceof api.Refusal && [404, 412].includes(error.status);

/** @type {(id: string, shown?: KeptGame) => Promise<Contest>} The newest form of a game that anyone has. */
export async function resume(id, shown) {
  /** @type {KeptGame | undefined} */
  const shelved = recall(id);
  const ours = shown && !(shelved && shelved.version > shown.version) ? shown : shelved;
  const theirs = await api
    .load(id)
    .catch((error) => (isOutOfStep(error) ? undefined : Promise.reject(error)));
  if (theirs && theirs.version >= (ours?.version ?? 0)) return theirs;
  if (!ours) throw new Error("neither kwet nor this browser has the game at this address.");
  return api.open(ours).catch((error) => (isOutOfStep(error) ? api.load(id) : Promise.reject(error)));
}

/** @type {<T>(game: Contest, ask: (game: Contest) => Promise<T>) => Promise<T>} Asks again if the server had lost it. */
export function about(game, ask) {
  return ask(game).catch(async (error) => {
    if (!isOutOfStep(error)) throw error;
    const newest = await resume(game.id, kept(game));
    if (newest.version !== game.version) throw new Overtaken(newest);
    return ask(game);
  });
}
