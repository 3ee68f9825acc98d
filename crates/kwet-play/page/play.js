// A game against the opponent.

import * as api from "./api.js";
import { slide } from "./board.js";
import { download, find, onPress, part, say, showError } from "./dom.js";
import { Overtaken, about, begin, kept, resume, shelve } from "./game.js";
import { drawPlayed } from "./move-list.js";
import { draw, fail, scene, setUp } from "./moving.js";
import { drawChances, drawHeading } from "./panel.js";
import { onChange } from "./shelf.js";
import { glossed, termsOf } from "./words.js";

/** @import { Contest, Terms } from "./api.js" */

/** A reply that came sooner would be missed. */
const LEAST_REPLY_MS = 350;

/** @type {Contest | undefined} The game on the board. */
export let contest;

/** @type {(game: Contest) => void} */
function drawBeside(game) {
  drawHeading(game, termsOf(game));
  const opponent = game.player === "builtin" ? [] : [`Your opponent is ${game.player}.`];
  say("#warnings", [...opponent, ...game.warnings.map((warning) => `Note: ${warning}.`)].join(" "));
  const opening = find("#opening", HTMLSelectElement);
  const chosen = opening.value;
  const named = game.openings.map((name) => new Option(glossed(name), name));
  opening.replaceChildren(new Option("As the network likes", ""), ...named);
  opening.value = game.openings.includes(chosen) ? chosen : "";
  drawPlayed(game);
  const usable = {
    "#undo": game.can_undo,
    "#hint": game.ways.length,
    "#download": !game.curtain,
    "#analyse": !game.curtain,
  };
  // A button that was truly disabled would lose the keyboard's focus.
  for (const [selector, is] of Object.entries(usable)) part(selector).ariaDisabled = String(!is);
  part("#analyse").classList.toggle("primary", Boolean(game.outcome));
}

/** @type {(game: Contest, replies?: boolean) => void} Shows a game, and lets the opponent move in it. */
function show(game, replies = true) {
  const flipped = contest?.id === game.id ? scene.flipped : game.side === 1;
  contest = game;
  drawBeside(game);
  setUp(game, { flipped, play, takeBack });
  showError(part("#error"), shelve(game));
  if (!game.outcome && game.to_act !== game.side) {
    const pause = new Promise((resolve) => setTimeout(resolve, LEAST_REPLY_MS));
    const reply = (/** @type {Contest} */ it) => Promise.all([api.change(it, "reply"), pause]);
    if (!replies) return;
    ask(reply, ([next]) => {
      show(next);
      slide(next.moves.at(-1)?.steps ?? []);
    });
  } else if (game.curtain) {
    drawChances(undefined);
  } else {
    about(game, api.chances).then(
      (chances) => contest === game && drawChances(chances),
      // The bar is a comfort, so its failure is left for the next request to report.
      () => contest === game && drawChances(undefined),
    );
  }
}

/**
 * Holds the board until an answer comes, which is dropped if something else is shown meanwhile.
 * @type {<T>(question: (game: Contest) => Promise<T>, use: (answer: T) => void) => void}
 */
function ask(question, use) {
  const game = contest;
  if (!game || scene.busy) return;
  draw({ busy: true });
  about(game, question).then(
    (answer) => contest === game && use(answer),
    (error) => {
      if (contest !== game) return;
      if (!(error instanceof Overtaken)) return fail(error, () => ask(question, use));
      show(error.game);
      showError(part("#error"), error);
    },
  );
}

/** @type {(move: string) => void} */
const play = (move) => ask((game) => api.change(game, "move", { move }), show);

/** @type {(square: string) => boolean} That is allowed until the other side has seen the piece and answered. */
function takeBack(square) {
  const moves = contest?.moves ?? [];
  const at = moves.findIndex(({ steps }) => steps[0]?.kind === "hand" && steps[1]?.square === square);
  if (at < 0 || moves.slice(at).some((played) => played.side !== contest?.side)) return false;
  const without = (/** @type {Contest} */ game) =>
    api.open({
      ...kept(game),
      version: game.version + 1,
      moves: kept(game).moves.filter((_, ply) => ply !== at),
    });
  ask(without, (game) => {
    show(game);
    draw({ draft: moves[at]?.steps.slice(0, 1) });
  });
  return true;
}

/** @type {(terms: Terms) => Promise<string>} Begins a game, and gives its name. */
export async function start(terms) {
  const game = await begin(terms);
  shelve(game);
  return game.id;
}

/** @type {(id: string) => Promise<() => void>} Fetches a game, and gives what shows it. */
export async function fetchGame(id) {
  const game = await resume(id);
  return () => {
    drawChances(undefined);
    show(game);
  };
}

export const leaveGame = () => (contest = undefined);

/** @type {(analyse: (record: File) => void) => void} */
export function buildPlay(analyse) {
  /** @type {(use: (record: File) => void) => void} It need not wait for the opponent's move. */
  const withRecord = (use) =>
    void (
      contest &&
      about(contest, api.record).then(use, (error) => {
        if (error instanceof Overtaken) api.record(error.game).then(use, fail);
        else showError(part("#error"), error);
      })
    );
  onPress("#undo", () => ask((game) => api.change(game, "undo"), show));
  onPress("#hint", () =>
    ask(api.hint, (hint) =>
      setUp(scene.game, { hint, draft: hint.steps.filter((step) => step.kind === "hand") }),
    ),
  );
  onPress("#download", () => withRecord(download));
  onPress("#analyse", () => withRecord(analyse));
  onPress("#arrange button", () => {
    const opening = find("#opening", HTMLSelectElement).value || undefined;
    ask((game) => api.change(game, "arrange", { opening }), show);
  });
  // The tab that made a move also asks for the reply.
  onChange(async (name) => {
    const game = name === contest?.id && (await resume(name).catch(fail));
    if (game && game.id === contest?.id && game.version > contest.version)
      show(game, !document.hidden && document.hasFocus());
  });
  addEventListener("focus", () => contest && !scene.busy && contest.to_act !== contest.side && show(contest));
}
