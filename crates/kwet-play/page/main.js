// The page's state, and what each click does to it.

import * as api from "./api.js";
import { buildBoard, drawBoard, focusBoard, slide } from "./board.js";
import { find, html, part, showError } from "./dom.js";
import { emptyDraft, finishedMove, nextSteps, same, withClick, withStep } from "./draft.js";
import { buildForm, openForm } from "./form.js";
import { drawChances, drawGame, drawTurn } from "./panel.js";

/** @import { Game, Played, Step, Terms } from "./api.js" */

/**
 * @typedef {object} Scene
 * @property {Game} game
 * @property {Step[]} draft
 * @property {boolean} busy Whether a change to the game is awaited.
 * @property {boolean} flipped Whether the second player's side is at the bottom.
 * @property {string} inspected The square whose piece is explained, if any.
 * @property {Played} [hint]
 */

const FIRST_LEVEL = 7;

/** A reply that came sooner would be missed. */
const LEAST_REPLY_MS = 350;

/** @type {Scene} */
let scene;

/** @type {(changes: Partial<Scene>) => void} */
function draw(changes) {
  const hadFocus = document.activeElement?.closest("#hand, #question, #choices, #arrange");
  scene = { ...scene, ...changes };
  drawBoard(scene);
  drawTurn(scene, { take, cancel, play });
  if (
    hadFocus &&
    (document.activeElement === document.body || (part("#arrange").hidden && hadFocus.id === "arrange"))
  ) {
    focusBoard();
  }
}

/** @type {(game: Game) => void} Shows a game, and lets the opponent move in it. */
function show(game) {
  const awaitsReply = !game.outcome && game.to_act !== game.side;
  showError(part("#error"), undefined);
  drawGame(game);
  draw({ game, draft: emptyDraft(game), busy: false, inspected: "", hint: undefined });
  if (awaitsReply) {
    const pause = new Promise((resolve) => setTimeout(resolve, LEAST_REPLY_MS));
    const reply = Promise.all([api.change(game, "reply"), pause]);
    awaitAnswer(reply, ([next]) => {
      show(next);
      slide(next.moves.at(-1)?.steps ?? []);
    });
  } else if (game.curtain) {
    drawChances(undefined);
  } else {
    // The bar is a comfort, so its failure is left for the next request to report.
    api.chances(game).then(
      (chances) => scene.game === game && drawChances(chances),
      () => {},
    );
  }
}

/**
 * Holds the board until an answer comes, which is dropped if another game has begun meanwhile.
 * @type {<T>(answer: Promise<T>, use: (answer: T) => void) => void}
 */
function awaitAnswer(answer, use) {
  const { game } = scene;
  draw({ busy: true });
  answer.then(
    (value) => scene.game === game && use(value),
    (error) => scene.game === game && fail(error),
  );
}

/** @type {(error: unknown) => void} */
function fail(error) {
  if (scene) draw({ busy: false, draft: emptyDraft(scene.game) });
  showError(part("#error"), error);
  part("#error").append(html("button", { onclick: () => location.reload() }, "Reload"));
}

/** @type {(draft: Step[], inspected?: string) => void} */
function redraft(draft, inspected = "") {
  const move = finishedMove(scene.game, draft);
  draw({ draft, inspected });
  if (move) play(move);
}

/** @type {(move: string) => void} */
function play(move) {
  awaitAnswer(api.change(scene.game, "move", { move }), show);
}

/** @type {(step: Step) => void} */
function take(step) {
  const draft = step.kind === "hand" ? [] : scene.draft;
  const isOffered = nextSteps(scene.game, draft).some((next) => same(next, step));
  if (!scene.busy && isOffered) redraft(withStep(scene.game, draft, step));
}

function cancel() {
  if (!scene.busy) redraft(emptyDraft(scene.game));
}

/** @type {(square: string) => void} */
function choose(square) {
  if (scene.busy) return;
  const draft = withClick(scene.game, scene.draft, square);
  redraft(draft, draft.length < 2 && square !== scene.inspected ? square : "");
}

/** @type {(game: Game) => void} */
function sitDown(game) {
  // The address names the game, so that reloading keeps it.
  history.replaceState(null, "", `#${game.id}`);
  scene = { game, draft: [], busy: false, flipped: game.side === 1, inspected: "" };
  drawChances(undefined);
  show(game);
}

/** @type {(selector: string, action: () => void) => void} */
function onPress(selector, action) {
  part(selector).addEventListener("click", (event) => {
    event.preventDefault();
    if (part(selector).ariaDisabled !== "true") action();
  });
}

async function begin() {
  const id = location.hash.slice(1);
  const resumed = id ? await api.load(id).catch(() => undefined) : undefined;
  const [catalogue, game] = await Promise.all([api.catalogue(), resumed ?? api.open({ level: FIRST_LEVEL })]);
  buildBoard(choose);
  buildForm(catalogue, (/** @type {Terms} */ terms) => api.open(terms).then(sitDown));
  onPress("#new", () => openForm(scene.game, false));
  onPress("#position", () => openForm(scene.game, true));
  onPress("#flip", () => draw({ flipped: !scene.flipped }));
  onPress("#undo", () => awaitAnswer(api.change(scene.game, "undo"), show));
  onPress("#hint", () => awaitAnswer(api.hint(scene.game), showHint));
  onPress("#download", () => html("a", { href: api.recordPath(scene.game), download: "" }).click());
  onPress("#arrange button", () => {
    const opening = find("#opening", HTMLSelectElement).value || undefined;
    awaitAnswer(api.change(scene.game, "arrange", { opening }), show);
  });
  addEventListener("keydown", (event) => event.key === "Escape" && cancel());
  sitDown(game);
}

/** @type {(hint: Played) => void} */
function showHint(hint) {
  draw({ hint, busy: false, inspected: "", draft: hint.steps.filter((step) => step.kind === "hand") });
}

begin().catch(fail);
