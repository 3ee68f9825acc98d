// A turn that is being made, as the steps taken so far. The server's list of ways stands in for the rules.

/** @import { Game, Piece, Step, Way } from "./api.js" */
/** @typedef {Piece & {jumped?: boolean}} Shown */

/** @type {(a: Step | undefined, b: Step | undefined) => boolean} */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @type {(game: Game, draft: Step[]) => Way[]} */
const waysAfter = (game, draft) =>
  game.ways.filter((way) => draft.every((step, at) => same(step, way.steps[at])));

/**
 * The steps that may come next, each once.
 * @type {(game: Game, draft: Step[]) => Step[]}
 */
export function nextSteps(game, draft) {
  const steps = waysAfter(game, draft).flatMap((way) => way.steps[draft.length] ?? []);
  return [...new Map(steps.map((step) => [JSON.stringify(step), step])).values()];
}

/** @type {(game: Game, draft: Step[]) => string | undefined} */
export const finishedMove = (game, draft) =>
  waysAfter(game, draft).find((way) => draft.length > 0 && way.steps.length === draft.length)?.move;

/** @type {(draft: Step[]) => boolean} */
export const endsInSelection = (draft) => ["from", "hand"].includes(draft.at(-1)?.kind ?? "");

/**
 * Whether it has changed the board.
 * @type {(draft: Step[]) => boolean}
 */
export const isBegun = (draft) => draft.length > Number(endsInSelection(draft));

/**
 * Adds a step, and then answers any question that has only one answer. Jumps are always left to the user.
 * @type {(game: Game, draft: Step[], step: Step) => Step[]}
 */
export function withStep(game, draft, step) {
  const longer = [...draft, step];
  const [only, other] = nextSteps(game, longer);
  const isForced = only && !other && !endsInSelection(longer) && ["become", "place"].includes(only.kind);
  return isForced ? withStep(game, longer, only) : longer;
}

/** @type {(step: Step) => boolean} */
export const isOnBoard = (step) => ["from", "to", "place", "huff"].includes(step.kind);

/**
 * The draft after a click on a square.
 * @type {(game: Game, draft: Step[], square: string) => Step[]}
 */
export function withClick(game, draft, square) {
  const step = nextSteps(game, draft).find((next) => isOnBoard(next) && next.square === square);
  if (step) return withStep(game, draft, step);
  const last = draft.at(-1);
  if (last?.kind !== "from") return draft;
  return last.square === square ? draft.slice(0, -1) : withClick(game, draft.slice(0, -1), square);
}

/** @type {(game: Game) => string[]} The kinds of piece in hand, in the order of the rules. */
export const kindsInHand = (game) => [..."KFSNRPkfsnrp"].filter((piece) => game.hand.includes(piece));

/**
 * A piece in hand is taken up at once, so that arranging needs one click a piece. The second of a pair comes first.
 * @type {(game: Game) => Step[]}
 */
export function emptyDraft(game) {
  const last = game.moves.filter((played) => played.side === game.side).at(-1)?.steps[0];
  const inHand = kindsInHand(game).map((piece) => /** @type {Step} */ ({ kind: "hand", piece }));
  const steps = nextSteps(game, []).filter((step) => step.kind === "hand");
  return [last, ...inHand].flatMap((wish) => steps.filter((step) => same(step, wish))).slice(0, 1);
}

/**
 * The pieces by square, as the draft leaves them. Jumped pieces stay until the turn ends.
 * @type {(game: Game, draft: Step[]) => Map<string, Shown>}
 */
export function preview(game, draft) {
  /** @type {Map<string, Shown>} */
  const pieces = new Map(game.pieces.map((piece) => [piece.square, piece]));
  if (!isBegun(draft)) return pieces;
  // Powers are known only between turns.
  for (const { square, piece } of game.pieces) pieces.set(square, { square, piece });
  let [at, held] = ["", ""];
  for (const step of draft) {
    if (step.kind === "hand") held = step.piece;
    else if (step.kind === "huff" || step.kind === "lift") pieces.delete(step.square);
    else if (step.kind === "from") [at, held] = [step.square, pieces.get(step.square)?.piece ?? ""];
    else {
      if (step.kind === "become") held = step.piece;
      else pieces.delete(at);
      at = step.square;
      pieces.set(at, { square: at, piece: held });
      const victim = step.kind === "to" && pieces.get(step.over ?? "");
      if (victim) victim.jumped = true;
    }
  }
  return pieces;
}
