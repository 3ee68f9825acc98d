// All that is beside the board.

import { find, html, part, picture } from "./dom.js";
import { isBegun, isOnBoard, kindsInHand, nextSteps, same } from "./draft.js";
import { choiceLabel, explanation, nameOf, statusOf, termsOf, titleOf, wordsOf } from "./words.js";

/** @import { Chances, Game, Played, Step } from "./api.js" */
/** @import { Scene } from "./main.js" */
/** @typedef {{take: (step: Step) => void, cancel: () => void, play: (move: string) => void}} Actions */

/** @type {Record<string, string>} */
const GLOSSES = {
  "Myin Set Pyin Kwet": "Myin guards Myin",
  "Myin Shin": "parallel Myin",
  "Min Gyi Pone": "hidden king",
  "Salin Kwet Pyaung": "Salin's change of squares",
  "Myin Htut": "stacked Myin",
  "Myin Khwa": "Myin astride",
  "Sin Shin Myin Khwa": "parallel Sin, Myin astride",
};

/** @type {(selector: string, text: string) => void} Screen readers repeat a text that is set again. */
function say(selector, text) {
  if (part(selector).textContent !== text) part(selector).textContent = text;
}

/**
 * What changes only with the game.
 * @type {(game: Game) => void}
 */
export function drawGame(game) {
  document.title = `${titleOf(game)} · kwet`;
  say("#title", titleOf(game));
  say("#burmese", wordsOf(game.game).burmese);
  say("#terms", termsOf(game));
  const opponent = game.player === "builtin" ? [] : [`Your opponent is ${game.player}.`];
  say("#warnings", [...opponent, ...game.warnings.map((warning) => `Note: ${warning}.`)].join(" "));

  const opening = find("#opening", HTMLSelectElement);
  const chosen = opening.value;
  const named = game.openings.map(
    (name) => new Option(GLOSSES[name] ? `${name} (${GLOSSES[name]})` : name, name),
  );
  opening.replaceChildren(new Option("As the network likes", ""), ...named);
  opening.value = game.openings.includes(chosen) ? chosen : "";

  const moves = part("#moves");
  moves.replaceChildren(
    ...(game.moves.length ? [...setUps(game), moveList(game)] : [html("p", {}, "No moves yet")]),
  );
  moves.scrollTop = moves.scrollHeight;
}

/** @type {(played: Played) => boolean} */
const isArranging = (played) => played.steps.some((step) => step.kind === "hand" || step.kind === "lift");

/** @type {(game: Game) => HTMLElement[]} */
function setUps(game) {
  return game.sides.flatMap((name, side) => {
    const drops = game.moves.filter((played) => played.side === side && isArranging(played));
    const names = drops.at(-1)?.names?.join(", ");
    const heading = html("b", {}, names ? `${name}: ${names}` : `${name}'s set-up`);
    return drops.length ? [html("p", {}, heading, drops.map((played) => played.san).join(" "))] : [];
  });
}

/** @type {(game: Game) => HTMLElement} */
function moveList(game) {
  const list = html("ol", {});
  for (const played of game.moves.filter((move) => !isArranging(move))) {
    const startsRow = played.side === 0 || list.lastElementChild?.childElementCount !== 1;
    if (startsRow) list.append(html("li", {}, ...(played.side ? [html("span", {}, "…")] : [])));
    list.lastElementChild?.append(html("span", {}, played.san));
  }
  return list;
}

/** @type {(scene: Scene, actions: Actions) => void} */
export function drawTurn(scene, actions) {
  const { game, draft, busy } = scene;
  part("main").ariaBusy = String(busy);
  part("#turn").className = game.outcome ? "over" : "";
  say("#status", statusOf(game, draft));
  say("#note", noteOf(scene));
  drawHand(scene, actions);
  (game.diagram === undefined ? drawChoices : drawMoves)(scene, actions);
  part("#arrange").hidden = !game.hand || Boolean(game.outcome);
  const isIdle = !busy && game.ways.length > 0;
  const usable = {
    "#undo": !busy && game.can_undo,
    "#hint": isIdle,
    "#arrange button": isIdle,
    "#download": !game.curtain,
  };
  // A button that was truly disabled would lose the keyboard's focus.
  for (const [selector, is] of Object.entries(usable)) part(selector).ariaDisabled = String(!is);
}

/** @type {(scene: Scene) => string} */
function noteOf({ game, draft, hint, inspected }) {
  const [first] = draft;
  if (hint) return `Hint: ${hint.san}`;
  const inHand = first?.kind === "hand" ? { square: "", piece: first.piece } : undefined;
  const piece = game.pieces.find(({ square }) => square === inspected) ?? inHand;
  const last = game.moves.at(-1);
  if (piece || !last || last.side === game.side || isArranging(last)) return explanation(game, piece);
  return `${game.sides[last.side]} played ${last.san}. ${game.outcome ? "" : explanation(game, undefined)}`;
}

/** @type {(scene: Scene, actions: Actions) => void} */
function drawHand({ game, draft, hint }, { take }) {
  const buttons = kindsInHand(game).map((piece) => {
    /** @type {Step} */
    const step = { kind: "hand", piece };
    const count = game.hand.split(piece).length - 1;
    const label = html("span", {}, nameOf(game, piece));
    const button = html("button", { onclick: () => take(step) }, picture(game.game, piece), label);
    button.className = same(step, hint?.steps[0]) ? "tile hinted" : "tile";
    button.ariaPressed = String(same(step, draft[0]));
    button.dataset.piece = piece;
    if (count > 1) button.append(html("b", {}, `×${count}`));
    return button;
  });
  part("#hand").hidden = buttons.length === 0;
  part("#hand").replaceChildren(...buttons);
}

/** @type {(scene: Scene, actions: Actions) => void} */
function drawChoices({ game, draft, busy }, { take, cancel }) {
  const steps = busy ? [] : nextSteps(game, draft).filter((step) => !isOnBoard(step) && step.kind !== "hand");
  // Once the piece has moved, nothing else can be done, so the question goes on the board where the eye is.
  const isQuestion = steps.length > 0 && isBegun(draft);
  const worth = (/** @type {Step} */ step) =>
    "piece" in step ? "QRBNFP".indexOf(step.piece.toUpperCase()) : 0;
  const buttons = steps
    .sort((a, b) => worth(a) - worth(b))
    .map((step) => {
      const button = html(
        "button",
        { onclick: () => take(step) },
        html("span", {}, choiceLabel(game, draft, step)),
      );
      button.className = isQuestion ? "tile" : "primary";
      if (step.kind === "become") button.dataset.piece = step.piece;
      if (step.kind === "become" && isQuestion) button.prepend(picture(game.game, step.piece));
      return button;
    });
  const back =
    isBegun(draft) && !busy ? [html("button", { id: "cancel", onclick: cancel }, "Cancel this move")] : [];
  part("#question").hidden = !isQuestion;
  part("#question").replaceChildren(
    ...(isQuestion ? [html("p", {}, statusOf(game, draft)), ...buttons] : []),
  );
  part("#choices").replaceChildren(...(isQuestion ? [] : buttons), ...back);
  if (isQuestion) buttons[0]?.focus();
}

/** @type {(scene: Scene, actions: Actions) => void} For a game that the page can only show as text. */
function drawMoves({ game, busy }, { play }) {
  const moves = new Set(busy ? [] : game.ways.map((way) => way.move));
  part("#question").hidden = true;
  part("#choices").replaceChildren(
    ...[...moves].map((move) => html("button", { onclick: () => play(move) }, move)),
  );
}

/** @type {(chances: Chances | undefined) => void} Without chances, the bar is blank. */
export function drawChances(chances) {
  const names = /** @type {const} */ (["win", "draw", "loss"]);
  for (const name of names) part(`#bar .${name}`).style.width = `${(chances?.[name] ?? 0) / 10}%`;
  const figures = names.map((name) => `${name} ${chances ? `${Math.round(chances[name] / 10)}%` : "–"}`);
  if (chances?.mate) figures[chances.mate > 0 ? 0 : 2] += ` in ${Math.abs(chances.mate)}`;
  part("#figures").replaceChildren(...figures.map((figure) => html("span", {}, figure)));
}
