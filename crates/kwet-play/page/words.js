// What things are called, and what the page says.

import { capitalised } from "./dom.js";
import { nextSteps, preview } from "./draft.js";

/** @import { Annotated, Contest, Game, Piece, Played, Step } from "./api.js" */

/**
 * @typedef {object} Words
 * @property {string} title
 * @property {string} emblem The letter of the piece that stands for the game.
 * @property {string} summary
 */

/** @type {Record<string, Words>} */
const GAMES = {
  sittuyin: {
    title: "Sittuyin",
    emblem: "S",
    summary: "Select any piece to learn how it moves.",
  },
  maya: {
    title: "Maya Chess",
    emblem: "N",
    summary: "A piece with a gold badge is false: it moves only as the pieces on the badge.",
  },
  kyarkwet: {
    title: "Kyar Kwet",
    emblem: "M",
    summary: "Play is on the pink squares. Select any piece to learn how it moves.",
  },
};

/** @type {Record<string, string>} */
const PRESETS = {
  sittuyin: "Federation rules",
  "sittuyin-falkener": "Falkener's promotion",
  "sittuyin-gollon": "Gollon's promotion",
  "sittuyin-gollon-setup": "Gollon's set-up",
  "sittuyin-curtain": "Set-up behind a curtain",
  "sittuyin-modern": "Online rules",
  maya: "Maya Chess",
  "maya-every-move": "Exchange at every move",
  chess: "Ordinary chess",
  kyarkwet: "Usual rules",
  "kyarkwet-spanish": "Spanish capture rule",
  "kyarkwet-huffing": "With huffing",
};

/** @type {(name: string) => string} */
export const presetLabel = (name) => PRESETS[name] ?? name;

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

/** @type {(opening: string) => string} */
export const glossed = (opening) => (GLOSSES[opening] ? `${opening} (${GLOSSES[opening]})` : opening);

/** @type {Record<string, string>} Each way to end whose own name says too little. LOSER stands for that side. */
const ENDINGS = {
  "no pieces": "LOSER has no pieces left",
  "no moves": "LOSER cannot move",
  "bare king": "LOSER has only a king left",
  "quiet plies": "too long without a capture or a move of a Ne",
  "dead position": "neither side has enough to mate",
  counting: "the lone king has outlasted the count",
  repetition: "the same position has come again and again",
  "every move stalemates": "every move would stalemate",
};

/** @type {[number, string, string][]} Each level's number, name and manner. */
export const LEVELS = [
  [0, "Beginner", "errs on purpose"],
  [3, "Novice", "sometimes plays without looking"],
  [7, "Casual", "looks a little way ahead"],
  [11, "Steady", "seldom slips"],
  [15, "Strong", "looks far ahead"],
  [20, "Full strength", "a second a move"],
];

/** @type {(game: string) => Words} A game that another crate has added has only its name. */
export const wordsOf = (game) => GAMES[game] ?? { title: capitalised(game), emblem: "", summary: "" };

/** @type {(letter: string) => number} */
export const sideOf = (letter) => Number(letter !== letter.toUpperCase());

/** @type {(game: Game, letter: string) => Game["kinds"][number] | undefined} */
const kindOf = (game, letter) => game.kinds.find((kind) => kind.letter === letter.toUpperCase());

/** @type {(game: Game, letter: string) => string} */
export const nameOf = (game, letter) => kindOf(game, letter)?.name ?? letter;

/** @type {(square: string) => [number, number]} */
export const fileAndRank = (square) => [square.charCodeAt(0) - 97, Number(square[1]) - 1];

/**
 * Kyar Kwet numbers its pink squares, and has no name for the white ones.
 * @type {(game: Game, square: string) => string}
 */
export function squareName(game, square) {
  if (game.game !== "kyarkwet") return square;
  const [file, rank] = fileAndRank(square);
  return (file + rank) % 2 ? String(4 * rank + 4 - Math.floor(file / 2)) : "";
}

/**
 * The letters of the kinds that a false piece moves as.
 * @type {(game: Game, piece: Piece) => string[]}
 */
export function powersOf(game, { supporters = [] }) {
  return [
    ...new Set(game.pieces.filter((other) => supporters.includes(other.square)).map((other) => other.piece)),
  ];
}

/** @type {(items: string[]) => string} */
const listed = (items) => new Intl.ListFormat("en-GB").format(items);

/** @type {(game: Game, piece: Piece) => string} */
export function pieceLabel(game, piece) {
  const powers = powersOf(game, piece).map((letter) => nameOf(game, letter));
  const name = `${game.sides[sideOf(piece.piece)]} ${nameOf(game, piece.piece)}`;
  return powers.length ? `${name}, moving as ${listed(powers)}` : name;
}

/** @type {(game: Game, piece: Piece | undefined) => string} */
export function explanation(game, piece) {
  const words = wordsOf(game.game);
  if (!piece) return isOrthodox(game) ? "" : words.summary;
  const manner = kindOf(game, piece.piece)?.moves ?? "";
  const support = piece.supporters ? `It is supported by ${listed(piece.supporters)}.` : "";
  const isReal =
    game.game === "maya" && !isOrthodox(game) && !piece.supporters && /[qrbn]/i.test(piece.piece);
  const real = isReal ? "It moves as itself, since no friend that has already moved is guarding it." : "";
  const promotes = game.ways.some(
    ({ steps }) => steps[0]?.square === piece.square && steps.some((it) => it.kind === "become"),
  );
  const isOwnNe = game.game === "sittuyin" && /p/i.test(piece.piece) && sideOf(piece.piece) === game.to_act;
  return `${pieceLabel(game, piece)}. ${manner}${support}${real}${isOwnNe && !promotes ? " It cannot promote now." : ""}`;
}

/** @type {(game: Game) => string} Why one of the mover's pieces cannot be taken up. */
export function whyStuck(game) {
  if (game.arranging) return "This stays where it is until every piece is placed.";
  if (mustCapture(game)) return "You must capture, with an outlined piece: they take the most.";
  return game.check ? "This piece cannot end the check." : "This piece has no legal move.";
}

/** @type {(game: Game, played: Played) => string} */
export function report(game, played) {
  const huff = played.steps.find((step) => step.kind === "huff")?.square;
  const why =
    huff &&
    ` That huffed your piece on ${squareName(game, huff)}: it was removed for missing the largest capture.`;
  return `${game.sides[played.side]} played ${played.san}.${why ?? ""}`;
}

/** @type {(game: Game) => string} For a side that is still placing pieces while the other moves. */
export function otherHand(game) {
  const names = [...game.hands]
    .filter((piece) => sideOf(piece) !== game.side)
    .map((piece) => nameOf(game, piece));
  const isLate = names.length > 0 && !game.hand && !game.arranging;
  return isLate ? `${game.sides[1 - game.side]} still has to place: ${listed(names)}.` : "";
}

/** @type {(record: Annotated) => string} */
export function headline({ tags, result, rules }) {
  const [white, black, event] = ["White", "Black", "Event"].map((name) =>
    tags.find(([tag, value]) => tag === name && value !== "?")?.at(1),
  );
  const about = white || black ? `${white ?? "?"} against ${black ?? "?"}` : event;
  return [about ?? presetLabel(rules), result === "*" ? "" : result].filter(Boolean).join(", ");
}

/** @type {(game: Game) => boolean} */
const isOrthodox = (game) => game.rules === "chess";

/** @type {(game: Game) => string} */
export const titleOf = (game) => (isOrthodox(game) ? "Chess" : wordsOf(game.game).title);

/** @type {(game: Contest) => string} */
export function termsOf(game) {
  const level = LEVELS.find(([number]) => number === game.level)?.[1] ?? `Level ${game.level}`;
  const rules = game.title === game.game || isOrthodox(game) ? [] : [presetLabel(game.title)];
  return [`You are ${game.sides[game.side]}`, level, ...rules].join(" · ");
}

/**
 * The text of the button for a step that is not made on the board.
 * @type {(game: Game, draft: Step[], step: Step) => string}
 */
export function choiceLabel(game, draft, step) {
  if (step.kind !== "become") return "Take it back into hand";
  const name = nameOf(game, step.piece);
  if (preview(game, draft).get(step.square)?.piece === step.piece) return `Keep ${name}`;
  return draft.length === 1 ? `Promote to ${name}` : capitalised(name);
}

/**
 * What has happened, or what the user has to do next.
 * @type {(game: Game, draft: Step[]) => string}
 */
export function statusOf(game, draft) {
  if (game.outcome) {
    const winner = ["1-0", "0-1"].indexOf(game.outcome);
    const result =
      winner < 0
        ? "Draw"
        : winner === game.side && !game.analysing
          ? "You win"
          : `${game.sides[winner]} wins`;
    const reason = ENDINGS[game.reason ?? ""]?.replace("LOSER", game.sides[1 - winner] ?? "");
    return `${result}: ${reason ?? game.reason}`;
  }
  if (game.to_act !== game.side)
    return `${game.sides[game.to_act]} is ${game.arranging ? "arranging" : "thinking"}…`;

  const [last, steps] = [draft.at(-1), nextSteps(game, draft)];
  const [next] = steps;
  if (last?.kind === "hand")
    return `Place ${game.analysing ? `${game.sides[game.side]}'s` : "your"} ${nameOf(game, last.piece)}`;
  if (next?.kind === "place") return "Where does the new piece go?";
  if (next?.kind === "become" && last?.kind !== "from") {
    const piece = preview(game, draft).get(next.square)?.piece ?? "P";
    const verb = piece.toUpperCase() === "P" ? "Promote" : "Exchange";
    return `${verb} the ${nameOf(game, piece)} on ${next.square}?`;
  }
  if (last?.kind === "to" && next) return "Jump again";
  if (game.analysing) return `${game.sides[game.to_act]} to move`;
  if (steps.some((step) => step.kind === "huff")) return "You may huff: remove a ringed piece, then move";
  if (game.arranging) return "Choose a piece to place";
  if (mustCapture(game)) return "You must capture";
  return game.check ? "Check! Your move" : "Your move";
}

/** @type {(game: Game) => boolean} */
export const mustCapture = (game) =>
  game.ways.length > 0 && game.ways.every((way) => way.steps.some((step) => step.kind === "to" && step.over));
