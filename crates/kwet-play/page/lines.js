// What the engine and an opening tree say of a position. Every figure is the first player's.

import { drawArrows } from "./board.js";
import { html, part, say } from "./dom.js";
import { drawChances } from "./panel.js";

/** @import { Game, Line, Thoughts } from "./api.js" */
/** @typedef {{key: string, move: string, san: string, name: string | null, games: number, score: number, low: number,
 *   high: number, moves: TreeNode[]}} TreeNode */

/** They stay, since a click on a button that is replaced meanwhile would be lost. */
const buttons = [0, 1, 2].map(() => part("#lines-list").appendChild(html("button", {})));

/** @type {Map<string, TreeNode>} The opening tree that is loaded, by each position's key. */
const positions = new Map();

/** @type {(share: number) => string} */
const percent = (share) => `${Math.round(100 * share)}%`;

/** @type {(line: Line, game: Game) => import("./api.js").Chances} */
function chancesOf({ wdl, mate }, game) {
  const [win = 0, draw = 0, loss = 0] = (game.to_act ? [...wdl].reverse() : wdl).map((share) => 1000 * share);
  return { win, draw, loss, mate: mate && (game.to_act ? -mate : mate) };
}

/** @type {(game: Game, thoughts: Thoughts | undefined, play: (...moves: string[]) => void) => void} */
export function drawThoughts(game, thoughts, play) {
  const lines = thoughts?.lines ?? [];
  buttons.forEach((button, at) => {
    const line = lines[at];
    const { win = 0, draw = 0, mate = null } = line ? chancesOf(line, game) : {};
    const worth = mate ? `#${mate}` : percent((win + draw / 2) / 1000);
    button.replaceChildren(...(line ? [html("b", {}, worth), line.sans.slice(0, 10).join(" ")] : []));
    Object.assign(button, { disabled: !line, onclick: () => play(...(line?.moves.slice(0, 1) ?? [])) });
  });
  const ending = game.outcome
    ? ["1-0", "1/2-1/2", "0-1"].map((it) => 1000 * Number(it === game.outcome))
    : [];
  const [win, draw = 0, loss = 0] = ending;
  drawChances(
    lines[0] ? chancesOf(lines[0], game) : win === undefined ? undefined : { win, draw, loss, mate: null },
    game.sides,
  );
  drawArrows(lines.map((line) => line.steps));
  const { winner = null, plies = 0 } = thoughts?.exact ?? {};
  const exact =
    winner === null
      ? "a draw"
      : `${game.sides[winner]} wins, with a capture, promotion or mate in ${plies} half-moves`;
  const depth = thoughts?.depth ? `, ${thoughts.depth} half-moves deep` : "";
  say("#depth", thoughts?.exact ? `Solved exactly: ${exact}` : `${game.sides[0]}'s expected score${depth}`);
  if (thoughts)
    say("#warnings", thoughts.warnings.map((warning) => `Note: ${warning}, so it marks no move.`).join(" "));
}

/** @type {(root: TreeNode) => void} */
export function loadTree(root) {
  positions.clear();
  const nodes = [root];
  for (const node of nodes) {
    if (!positions.get(node.key)?.moves.length) positions.set(node.key, node);
    nodes.push(...node.moves);
  }
}

/** @type {(key: string, play: (...moves: string[]) => void) => void} */
export function drawStatistics(key, play) {
  const moves = positions.get(key)?.moves ?? [];
  const rows = moves.map(({ move, san, name, games, score, low, high }) => {
    const button = html("button", { onclick: () => play(...move.split(" ")), title: san }, name ?? san);
    const cells = [button, String(games), `${percent(score)} (${percent(low)} to ${percent(high)})`];
    return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
  });
  const head = html("tr", {}, ...["Opening tree", "Games", "Score"].map((text) => html("th", {}, text)));
  part("#statistics").hidden = positions.size === 0;
  part("#statistics").replaceChildren(
    rows.length ? html("table", {}, head, ...rows) : "The opening tree has no moves here.",
  );
}
