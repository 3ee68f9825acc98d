// The list of moves: in two columns for a game, and running on with its variations for an analysis.

import { html, part } from "./dom.js";
import { GLYPHS } from "./tree.js";
import { glossed } from "./words.js";

/** @import { Game, Played } from "./api.js" */
/** @import { Branch } from "./tree.js" */

const SIGNS = ["", "!", "?", "!!", "??", "!?", "?!"];

/** @type {(played: Played) => boolean} */
export const isArranging = (played) =>
  played.steps.some((step) => step.kind === "hand" || step.kind === "lift");

/** @type {(game: Game, drops: Played[]) => HTMLElement[]} */
function setUps(game, drops) {
  return game.sides.flatMap((name, side) => {
    const own = drops.filter((played) => played.side === side);
    const names = own.at(-1)?.names?.map(glossed).join(", ");
    const heading = html("b", {}, names ? `${name}: ${names}` : `${name}'s set-up`);
    return own.length ? [html("p", {}, heading, own.map((played) => played.san).join(" "))] : [];
  });
}

/** @type {(game: Game) => void} A drop that is made after play has begun stands among the moves. */
export function drawPlayed(game) {
  const first = game.moves.findIndex((played) => !isArranging(played));
  const drops = first < 0 ? game.moves : game.moves.slice(0, first);
  const list = html("ol", {});
  for (const played of game.moves.slice(drops.length)) {
    const startsRow = played.side === 0 || list.lastElementChild?.childElementCount !== 1;
    if (startsRow)
      list.append(html("li", { value: played.number }, ...(played.side ? [html("span", {}, "…")] : [])));
    list.lastElementChild?.append(html("span", {}, played.san));
  }
  const moves = part("#moves");
  moves.replaceChildren(
    ...(game.moves.length ? [...setUps(game, drops), list] : [html("p", {}, "No moves yet")]),
  );
  moves.scrollTop = moves.scrollHeight;
}

/** @type {Map<Branch, {button: HTMLElement, number: string}>} */
const buttons = new Map();

/** @type {(node: Branch) => string} Such as `12… Nf3`. */
export const numbered = (node) => `${node.number}${node.side ? "…" : "."} ${node.san}`;

/** @type {(text: string) => (HTMLElement | string)[]} Commands for other programs, such as `[%eval 1]`, are not shown. */
function comment(text) {
  const words = text.replace(/\[%[^\]]*\]/g, "").trim();
  return words ? [html("i", {}, words), " "] : [];
}

/** @type {(first: Branch[], go: (node: Branch) => void) => (HTMLElement | string)[]} */
function line(first, go) {
  const shown = [];
  let isInterrupted = true;
  for (let [node, ...others] = first; node; [node, ...others] = node.children) {
    const [here, { side, parent }] = [node, node];
    const button = html("button", { onclick: () => go(here) });
    const isNumbered =
      isInterrupted ||
      (side === 0 && parent?.side === 1) ||
      (side === 1 && parent?.parent?.parent && parent.side + parent.parent.side === 0);
    buttons.set(node, { button, number: isNumbered ? numbered(node) : node.san });
    drawMark(node);
    const after = [
      ...comment(node.comment),
      ...others.map((other) => html("div", { className: "variation" }, ...line([other], go))),
    ];
    shown.push(...comment(node.before), button, " ", ...after);
    isInterrupted = after.length > 0;
  }
  return shown;
}

/** @type {(root: Branch, go: (node: Branch) => void) => void} */
export function drawBranches(root, go) {
  buttons.clear();
  const moves = root.children.length
    ? line(root.children, go)
    : [html("p", {}, "Move a piece to begin a line")];
  part("#moves").replaceChildren(...comment(root.comment), ...moves);
}

/** @type {(node: Branch) => void} The record's own sign outranks the engine's. */
export function drawMark(node) {
  const [entry, mark] = [buttons.get(node), node.judged?.mark ?? ""];
  const sign = SIGNS[node.glyphs.find((glyph) => glyph < SIGNS.length) ?? GLYPHS[mark] ?? 0];
  if (entry) Object.assign(entry.button, { textContent: entry.number + sign, className: mark, title: mark });
}

/** @type {(current: Branch) => void} */
export function drawCurrent(current) {
  for (const [node, { button }] of buttons) button.ariaCurrent = node === current ? "true" : null;
  const [moves, top] = [part("#moves"), buttons.get(current)?.button.offsetTop ?? 0];
  if (top < moves.scrollTop || top > moves.scrollTop + moves.clientHeight - 30)
    moves.scrollTop = top - moves.clientHeight / 2;
}
