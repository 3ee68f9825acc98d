// The board's state, and what each click on it does. A game and an analysis both move pieces this way.

import * as api from "./api.js";
import { drawBoard, focusBoard } from "./board.js";
import { html, part, showError } from "./dom.js";
import { emptyDraft, finishedMove, isBegun, nextSteps, same, withClick, withStep } from "./draft.js";
import { drawTurn } from "./panel.js";
import { sideOf, squareName, whyStuck } from "./words.js";

/** @import { Game, Played, Step } from "./api.js" */

/**
 * @typedef {object} Scene
 * @property {Game} game
 * @property {Step[]} draft
 * @property {boolean} busy Whether a change to the game is awaited.
 * @property {boolean} flipped Whether the second player's side is at the bottom.
 * @property {string} inspected The square whose piece is explained, if any.
 * @property {string} reason Why the last click did nothing, if it did.
 * @property {Played} [hint]
 * @property {(move: string) => void} play
 * @property {(square: string) => boolean} [takeBack] Returns a placed piece to the hand, if that can be done.
 */

/** @type {Scene} */
export let scene;

/** @type {(changes: Partial<Scene>) => void} */
export function draw(changes) {
  const hadFocus = document.activeElement?.closest("#hand, #question, #choices, #arrange");
  scene = { ...scene, ...changes };
  drawBoard(scene);
  drawTurn(scene, { take, cancel, play: scene.play });
  const isFocusLost =
    document.activeElement === document.body || (part("#arrange").hidden && hadFocus?.id === "arrange");
  if (hadFocus && isFocusLost) focusBoard();
}

/** @type {(game: Game, changes?: Partial<Scene>) => void} */
export function setUp(game, changes) {
  part("#error").hidden = true;
  part("main").classList.remove("empty");
  draw({
    game,
    draft: emptyDraft(game),
    busy: false,
    inspected: "",
    reason: "",
    hint: undefined,
    ...changes,
  });
}

/** @type {(error: unknown, retry?: () => void) => void} */
export function fail(error, retry) {
  if (scene) draw({ busy: false, draft: emptyDraft(scene.game) });
  part("main").ariaBusy = "false";
  showError(part("#error"), error);
  if (retry) part("#error").append(html("button", { onclick: retry }, "Try again"));
}

/** @type {(draft: Step[], inspected?: string, reason?: string) => void} */
function redraft(draft, inspected = "", reason = "") {
  const move = finishedMove(scene.game, draft);
  draw({ draft, inspected, reason });
  if (move) scene.play(move);
}

/** @type {(step: Step) => void} */
function take(step) {
  const draft = step.kind === "hand" ? [] : scene.draft;
  const isOffered = nextSteps(scene.game, draft).some((next) => same(next, step));
  if (!scene.busy && isOffered) redraft(withStep(scene.game, draft, step));
}

export function cancel() {
  if (scene && !scene.busy) redraft(emptyDraft(scene.game));
}

/** @type {(move: string) => void} Asks the rules why a move cannot be made. */
function explain(move) {
  const { game, draft } = scene;
  /** @type {(reason: string) => unknown} */
  const say = (reason) => scene.game === game && scene.draft === draft && draw({ reason });
  api.position({ rules: game.rules, fen: game.fen, moves: [move] }).then(
    () => say("Click each landing square in turn."),
    (error) =>
      error instanceof api.Refusal
        ? say(`Not allowed: ${error.message.replace(/^.*?": /, "")}.`)
        : fail(error),
  );
}

/** @type {(square: string) => void} */
export function choose(square) {
  const { game, draft, inspected, busy } = scene;
  if (busy) return;
  /** @type {(at: string) => boolean} */
  const isOwn = (at) => game.pieces.some((it) => it.square === at && sideOf(it.piece) === game.side);
  const [next, last] = [withClick(game, draft, square), draft.at(-1)];
  const isTaken = next.at(-1) !== last && next.some((step) => step.square === square);
  if (isTaken || (last?.kind === "from" && last.square === square) || game.ways.length === 0) {
    return redraft(next, next.length < 2 && square !== inspected ? square : "");
  }
  if (isBegun(draft) && last?.kind !== "from") return redraft(draft, "", "Finish this move, or cancel it.");
  if (isOwn(square)) {
    if (game.arranging && scene.takeBack?.(square)) return;
    // With no piece left in the hand's grip, the next click cannot drop one by mistake.
    return redraft(last?.kind === "hand" ? [] : next, square, whyStuck(game));
  }
  const from = last?.kind === "from" ? last.square : isOwn(inspected) && !game.arranging && inspected;
  if (!squareName(game, square)) return redraft(next, "", "Play is only on the pink squares.");
  const isEmpty = !game.pieces.some((piece) => piece.square === square);
  redraft(
    next,
    square,
    isEmpty && !last ? `Choose a piece${game.arranging ? " from your hand" : ""} first.` : "",
  );
  if (last?.kind === "hand") explain(`${last.piece.toUpperCase()}@${square}`);
  else if (from && next.length === 0)
    explain([from, square].map((it) => squareName(game, it)).join(game.game === "kyarkwet" ? "-" : ""));
}
