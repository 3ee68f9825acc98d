// All that is beside the board.

import { html, part, picture, say } from "./dom.js";
import { isBegun, isOnBoard, kindsInHand, nextSteps, same } from "./draft.js";
import { isArranging } from "./move-list.js";
import { choiceLabel, explanation, nameOf, otherHand, report, statusOf, titleOf } from "./words.js";

/** @import { Chances, Game, Step } from "./api.js" */
/** @import { Scene } from "./moving.js" */
/** @typedef {{take: (step: Step) => void, cancel: () => void, play: (move: string) => void}} Actions */

/** @type {(game: Game, terms: string) => void} */
export function drawHeading(game, terms) {
  document.title = `${titleOf(game)} · kwet`;
  say("#title", titleOf(game));
  say("#terms", terms);
  say("#warnings", "");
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
  part("#arrange").hidden = !game.hand || Boolean(game.outcome || game.analysing);
  part("#arrange button").ariaDisabled = String(busy || game.ways.length === 0);
}

/** @type {(scene: Scene) => string} */
function noteOf({ game, draft, hint, inspected, reason }) {
  const [first, last] = [draft[0], game.moves.at(-1)];
  const inHand = first?.kind === "hand" ? { square: "", piece: first.piece } : undefined;
  const piece = game.pieces.find(({ square }) => square === inspected) ?? inHand;
  const isNews =
    !piece && !game.analysing && last && last.side !== game.side && !(isArranging(last) && game.arranging);
  const isQuiet = !piece && (hint || reason || game.outcome || game.analysing);
  const notes = [
    reason,
    hint && `Hint: ${hint.san}.`,
    isNews && !hint && !reason && report(game, last),
    !isQuiet && explanation(game, piece),
    otherHand(game),
  ];
  return notes.filter(Boolean).join(" ");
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
  // Once the piece has moved, nothing else can be done, so the question stands out. It stays off the board, where a
  // double tap would answer it.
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
  part("#question").replaceChildren(...(isQuestion ? buttons : []));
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

/** @type {(chances: Chances | undefined, sides?: string[]) => void} They are the user's, or else the first side's. */
export function drawChances(chances, sides) {
  const names = /** @type {const} */ (["win", "draw", "loss"]);
  for (const name of names) part(`#bar .${name}`).style.width = `${(chances?.[name] ?? 0) / 10}%`;
  const figures = names.map(
    (name, at) =>
      `${(sides && [sides[0], name, sides[1]][at]) ?? name} ${chances ? `${Math.round(chances[name] / 10)}%` : "–"}`,
  );
  if (chances?.mate) figures[chances.mate > 0 ? 0 : 2] += ` in ${Math.abs(chances.mate)}`;
  part("#figures").replaceChildren(...figures.map((figure) => html("span", {}, figure)));
}
