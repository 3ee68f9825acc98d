// The JSON routes, which docs/routes.md describes.

import { send } from "./transport.js";

/**
 * @typedef {{kind: "hand", piece: string, square?: undefined}
 *   | {kind: "from" | "lift" | "place" | "huff", square: string}
 *   | {kind: "to", square: string, over?: string}
 *   | {kind: "become", square: string, piece: string}} Step
 * @typedef {{move: string, steps: Step[]}} Way
 * @typedef {Way & {side: number, number: number, san: string, names?: string[]}} Played
 * @typedef {{square: string, piece: string, supporters?: string[]}} Piece
 * @typedef {{win: number, draw: number, loss: number, mate: number | null}} Chances
 * @typedef {{rules?: string, side?: number, level?: number, fen?: string, date?: string}} Terms
 * @typedef {Terms & {id: string, version: number, moves: string[], curtain: boolean}} KeptGame
 * @typedef {{game: string, sides: string[], presets: {name: string, about: string}[]}} Rulebook
 * @typedef {{rules: string, games: Rulebook[]}} Catalogue
 * @typedef {{rules: string, fen?: string | null, moves: string[]}} Place
 * @typedef {{moves: string[], sans: string[], wdl: number[], mate: number | null, steps: Step[]}} Line
 * @typedef {{winner: number | null, plies: number | null}} Exact
 * @typedef {{lines: Line[], depth: number | null, exact: Exact | null, warnings: string[]}} Thoughts
 * @typedef {{chances: Chances, given_away: number, mark: string | null, better: Played | null}} Judgement
 * @typedef {{move: string, san: string, side: number, number: number, glyphs: number[], before: string,
 *   comment: string, judged?: Judgement}} Move
 * @typedef {{rules: string, fen?: string | null, tags: string[][], result: string,
 *   nodes: (Move & {parent: number})[]}} Annotated
 *
 * @typedef {object} Position
 * @property {string} game
 * @property {string} rules
 * @property {string} title
 * @property {{letter: string, name: string, moves: string}[]} kinds
 * @property {string[]} sides
 * @property {string} fen
 * @property {Piece[]} pieces
 * @property {string} [diagram]
 * @property {string} hands
 * @property {number} to_act
 * @property {boolean} arranging
 * @property {boolean} check
 * @property {Way[]} ways
 * @property {string | null} outcome
 * @property {string | null} reason
 *
 * @typedef {Position & {side: number, hand: string, curtain: boolean, moves: Played[], analysing?: boolean}} Game
 *   What the board shows.
 * @typedef {Game & {id: string, version: number, start: string | null, level: number, player: string,
 *   warnings: string[], openings: string[], can_undo: boolean}} Contest A game against the opponent.
 */

export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} path
 * @param {object} [body] Makes it a POST. A file goes as it is, and anything else as JSON.
 * @param {Record<string, string>} [headers]
 */
async function request(path, body, headers = {}) {
  const response = await send(`/api/${path}`, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": body instanceof Blob ? "text/plain" : "application/json", ...headers },
    body: body instanceof Blob ? body : body && new Blob([JSON.stringify(body)]),
  });
  if (!response.ok) throw new Refusal(response.status, (await response.json()).error);
  return response;
}

/** @type {(...details: Parameters<typeof request>) => Promise<any>} */
const call = async (...details) => (await request(...details)).json();

/** @type {(response: Response) => Promise<File>} */
async function fileOf(response) {
  const name = response.headers.get("Content-Disposition")?.split('"')[1] ?? "game.pgn";
  return new File([await response.blob()], name);
}

/** @type {(game: Contest) => Record<string, string>} The server then acts only on the game as it is shown. */
const asShown = (game) => ({ "If-Match": `"${game.version}"` });

/** @type {() => Promise<Catalogue>} */
export const catalogue = () => call("rules");

/** @type {(terms: Terms | KeptGame) => Promise<Contest>} */
export const open = (terms) => call("games", terms);

/** @type {(id: string) => Promise<Contest>} */
export const load = (id) => call(`games/${encodeURIComponent(id)}`);

/** @type {(game: Contest, verb: "move" | "arrange" | "reply" | "undo", body?: object) => Promise<Contest>} */
export const change = (game, verb, body = {}) => call(`games/${game.id}/${verb}`, body, asShown(game));

/** @type {(game: Contest) => Promise<Played>} */
export const hint = (game) => call(`games/${game.id}/hint`, {}, asShown(game));

/** @type {(game: Contest) => Promise<Chances>} */
export const chances = (game) => call(`games/${game.id}/chances`, {}, asShown(game));

/** @type {(game: Contest) => Promise<File>} */
export const record = (game) => request(`games/${game.id}/record`, undefined, asShown(game)).then(fileOf);

/** @type {(place: Place) => Promise<Position & {key: string, last: Played | null}>} */
export const position = (place) => call("analysis/position", place);

/** @type {(place: Place) => Promise<Thoughts>} */
export const search = (place) => call("analysis/search", place);

/** @type {(place: Place) => Promise<Judgement>} */
export const review = (place) => call("analysis/review", place);

/** @type {(file: Blob, rules?: string) => Promise<{games: Annotated[], errors: string[]}>} */
export const read = (file, rules) => call("records/read", file, rules ? { "Kwet-Rules": rules } : {});

/** @type {(annotated: Annotated) => Promise<File>} */
export const write = (annotated) => request("records/write", annotated).then(fileOf);
