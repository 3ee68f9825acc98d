// The server's JSON routes, which docs/play.md describes.

/**
 * @typedef {{kind: "hand", piece: string, square?: undefined}
 *   | {kind: "from" | "lift" | "place" | "huff", square: string}
 *   | {kind: "to", square: string, over?: string}
 *   | {kind: "become", square: string, piece: string}} Step
 * @typedef {{move: string, steps: Step[]}} Way
 * @typedef {Way & {side: number, san: string, names?: string[]}} Played
 * @typedef {{square: string, piece: string, supporters?: string[]}} Piece
 * @typedef {{win: number, draw: number, loss: number, mate: number | null}} Chances
 * @typedef {{rules?: string, side?: number, level?: number, fen?: string}} Terms
 * @typedef {{game: string, sides: string[], presets: {name: string, about: string}[]}} Rulebook
 * @typedef {{rules: string, games: Rulebook[]}} Catalogue
 *
 * @typedef {object} Game
 * @property {string} id
 * @property {string} game
 * @property {string} rules
 * @property {string} title
 * @property {{letter: string, name: string, moves: string}[]} kinds
 * @property {string[]} sides
 * @property {number} side
 * @property {number} level
 * @property {string} player
 * @property {string[]} warnings
 * @property {string} fen
 * @property {Piece[]} pieces
 * @property {string} [diagram]
 * @property {string} hand
 * @property {number} to_act
 * @property {boolean} arranging
 * @property {boolean} curtain
 * @property {boolean} check
 * @property {Played[]} moves
 * @property {Way[]} ways
 * @property {string[]} openings
 * @property {boolean} can_undo
 * @property {string | null} outcome
 * @property {string | null} reason
 */

/**
 * @param {string} path
 * @param {object} [body] Makes it a POST.
 * @returns {Promise<any>}
 */
async function call(path, body) {
  const post = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`/api/${path}`, body && post).catch(() => {
    throw new Error("the server does not answer. Is kwet play still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @type {() => Promise<Catalogue>} */
export const catalogue = () => call("rules");

/** @type {(terms: Terms) => Promise<Game>} */
export const open = (terms) => call("games", terms);

/** @type {(id: string) => Promise<Game>} */
export const load = (id) => call(`games/${encodeURIComponent(id)}`);

/** @type {(game: Game, verb: "move" | "arrange" | "reply" | "undo", body?: object) => Promise<Game>} */
export const change = (game, verb, body = {}) => call(`games/${game.id}/${verb}`, body);

/** @type {(game: Game) => Promise<Played>} */
export const hint = (game) => call(`games/${game.id}/hint`, {});

/** @type {(game: Game) => Promise<Chances>} */
export const chances = (game) => call(`games/${game.id}/chances`, {});

/** @type {(game: Game) => string} */
export const recordPath = (game) => `/api/games/${game.id}/record`;
