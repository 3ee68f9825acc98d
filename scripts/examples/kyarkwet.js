// Ranks the moves of a Kyar Kwet position with an exported model. This runs in a browser too; rank.js is a
// command for it. The inputs follow manifest.json, and the names here are those of its terms, blocks and axes.

import { index, run } from "./exported.js";

/**
 * Squares are as the player to act sees them, and that player is side 0.
 * @typedef {{ side: number, king: boolean }} Piece
 * @typedef {Manifest["options"]} Options
 * @typedef {Map<number, Piece>} Board
 * @typedef {{ board: Board, black: boolean, quiet: number, marked: number[], huffed: boolean }} Position
 * @typedef {{ from: number, to: number, taken: number[], route: number[] }} Move
 * @typedef {import("./exported.js").Manifest} Manifest
 */

const LAYOUTS = ["kyarkwet-1", "kyarkwet-2"];
const DIAGONALS = [7, 9, -7, -9];

/** @type {(number: number, black: boolean) => number} */
function squareOf(number, black) {
  const row = (number - 1) >> 2;
  const square = 8 * row + 7 - 2 * ((number - 1) % 4) - (row % 2);
  return black ? 63 - square : square;
}

/** @type {(square: number, black: boolean) => number} */
function numberOf(square, black) {
  const seen = black ? 63 - square : square;
  return 4 * (seen >> 3) + ((7 - (seen % 8)) >> 1) + 1;
}

/**
 * Reads a FEN as kwet writes it, such as `B:W5,K13:B18,20:H3:X13`.
 * @param {string} fen
 * @returns {Position}
 */
export function parse(fen) {
  if (!/^[WB](:[WBX](K?([1-9]|[12]\d|3[0-2])(,|\b))*|:H\d+)+$/.test(fen)) throw new Error(`bad FEN: ${fen}`);
  const [mover, ...fields] = fen.split(":");
  /** @type {Position} */
  const position = { board: new Map(), black: mover === "B", quiet: 0, marked: [], huffed: false };
  for (const field of fields) {
    for (const [, king, number] of field.slice(1).matchAll(/(K?)(\d+)/g)) {
      const square = squareOf(Number(number), position.black);
      if (field[0] === "H") position.quiet = Number(number);
      else if (field[0] === "X") position.marked.push(square);
      else position.board.set(square, { side: Number(field[0] !== mover), king: king === "K" });
    }
  }
  return position;
}

/** @type {(board: Board, squares: number[]) => Board} */
const without = (board, squares) => new Map([...board].filter(([square]) => !squares.includes(square)));

/**
 * The position in mid-turn, once the piece on the square numbered `number` has been huffed.
 * @type {(position: Position, number: number) => Position}
 */
export function huff({ board, black }, number) {
  return { board: without(board, [squareOf(number, black)]), black, quiet: 0, marked: [], huffed: true };
}

/**
 * The empty squares that a piece can reach in one direction, and the square that stops it.
 * @type {(board: Board, from: number, step: number, flies: boolean) => { empty: number[], stop: number }}
 */
function slide(board, from, step, flies) {
  const empty = [];
  for (let to = from + step; to >= 0 && to < 64 && Math.abs((to % 8) - ((to - step) % 8)) === 1; to += step) {
    if (board.has(to)) return { empty, stop: to };
    empty.push(to);
    if (!flies) break;
  }
  return { empty, stop: -1 };
}

/** @type {(piece: Piece) => number[]} */
const directions = ({ side, king }) => (king ? DIAGONALS : DIAGONALS.slice(2 * side, 2 * side + 2));

/** @type {(options: Options, piece: Piece) => boolean} */
const flies = (options, { king }) => king && options.flying_kings !== "off";

/** @type {(options: Options, board: Board, from: number, piece: Piece) => { over: number, to: number }[]} */
function jumps(options, board, from, piece) {
  const far = flies(options, piece);
  return (options.backward_capture === "on" ? DIAGONALS : directions(piece)).flatMap((step) => {
    const over = slide(board, from, step, far).stop;
    const isEnemy = board.get(over)?.side === 1 - piece.side;
    return isEnemy ? slide(board, over, step, far).empty.map((to) => ({ over, to })) : [];
  });
}

/** @type {(options: Options, board: Board, side: number) => Move[]} */
function steps(options, board, side) {
  return [...board]
    .filter(([, piece]) => piece.side === side)
    .flatMap(([from, piece]) =>
      directions(piece)
        .flatMap((step) => slide(board, from, step, flies(options, piece)).empty)
        .map((to) => ({ from, to, taken: [], route: [from, to] })),
    );
}

/** @type {(options: Options, board: Board, side: number) => Set<number>} */
function exposed(options, board, side) {
  const enemies = [...board].filter(([, piece]) => piece.side !== side);
  const threats = enemies.flatMap(([from, piece]) => jumps(options, board, from, piece));
  return new Set(threats.map(({ over }) => over));
}

/**
 * Tells apart the chains that share both ends, in the manifest's order of twins.
 * @type {(move: Move) => number}
 */
const twinOrder = ({ taken }) =>
  taken.reduce((sum, square) => sum + 2 ** (6 * (((square >> 3) - 1) >> 1) + (square % 8) - 1), 0);

/** Every whole chain, by one of its routes. @type {(options: Options, board: Board) => Move[]} */
function chains(options, board) {
  /** @type {Map<string, Move>} */
  const found = new Map();
  for (const [from, piece] of [...board].filter(([, { side }]) => side === 0)) {
    // Jumped pieces stay in the way until the move ends, but the first square is empty.
    const rest = without(board, [from]);
    /** @param {Move} move */
    const extend = (move) => {
      const next = jumps(options, rest, move.to, piece).filter(({ over }) => !move.taken.includes(over));
      for (const { over, to } of next)
        extend({ from, to, taken: [...move.taken, over], route: [...move.route, to] });
      if (next.length === 0 && move.taken.length > 0)
        found.set(`${from} ${move.to} ${twinOrder(move)}`, move);
    };
    extend({ from, to: from, taken: [], route: [from] });
  }
  return [...found.values()];
}

/** @type {(board: Board, move: Move) => number} */
const kingsTaken = (board, { taken }) => taken.filter((square) => board.get(square)?.king).length;

/** @type {(options: Options) => boolean} */
const mayDecline = ({ huffing, capture }) => huffing === "on" || capture === "optional";

/** @type {(manifest: Manifest, board: Board) => Move[]} */
function legalMoves({ options }, board) {
  const captures = chains(options, board);
  if (mayDecline(options) || captures.length === 0) return [...captures, ...steps(options, board, 0)];
  if (options.capture === "any") return captures;
  /** @param {Move} move */
  const weight = (move) =>
    32 * move.taken.length + (options.most_kings === "on" ? kingsTaken(board, move) : 0);
  const greatest = Math.max(...captures.map(weight));
  return captures.filter((move) => weight(move) === greatest);
}

/**
 * The ends of the safe steps of a man of `side` from `from`.
 * @type {(options: Options, board: Board, side: number, from: number) => number[]}
 */
function safeSteps(options, board, side, from) {
  /** @type {(to: number, step: number) => boolean} */
  const isJumped = (to, step) => {
    const { empty, stop } = slide(board, to, -step, true);
    const enemy = board.get(stop);
    if (!enemy || enemy.side === side || (empty.length > 0 && !flies(options, enemy))) return false;
    if (options.backward_capture !== "on" && !directions(enemy).includes(step)) return false;
    return to + step === from || slide(board, to, step, false).empty.length > 0;
  };
  return directions({ side, king: false })
    .flatMap((step) => slide(board, from, step, false).empty)
    .filter((to) => !DIAGONALS.some((step) => isJumped(to, step)));
}

/** @type {(manifest: Manifest, board: Board) => number[]} */
function patterns({ options, features: space }, board) {
  /** @type {(side: number, king: boolean) => number[]} */
  const squares = (side, king) =>
    [...board].filter(([, piece]) => piece.side === side && piece.king === king).map(([square]) => square);
  /** @type {(side: number, men: number[]) => number[]} */
  const advance = (side, men) => men.flatMap((from) => safeSteps(options, board, side, from));
  /** @param {number} side */
  const runLength = (side) => {
    let men = squares(side, false);
    for (let length = 1; length <= 4; length++) {
      men = advance(side, men);
      if (men.some((square) => square >> 3 === 7 * (1 - side))) return length;
    }
    return 0;
  };
  /** @param {(side: number) => number} of */
  const sides = (of) => ({ side_0: of(0), side_1: of(1) });
  const safe = sides((side) => Math.min(advance(side, squares(side, false)).length, 8));
  const men = sides((side) => squares(side, false).length);
  const fewer = Math.min(men.side_0, men.side_1);
  const found = [
    index(space, "safe_steps", safe),
    index(space, "runs", sides(runLength)),
    index(space, "balance", {
      lead: Math.max(0, Math.min(men.side_0 - men.side_1 + 4, 8)),
      ...sides((side) => Math.min(squares(side, true).length, 3)),
      stage: fewer > 5 ? 4 : Math.min(fewer, 3),
    }),
  ];
  for (const row of [0, 1, 2]) {
    for (const [column, firstFile] of [0, 2, 5].entries()) {
      let pattern = 0;
      for (const [square, { side, king }] of board) {
        const [r, f] = [(square >> 3) - 2 * row, (square % 8) - firstFile];
        if (!king && r >= 0 && r < 4 && f >= 0 && f < 3) pattern += (side + 1) * 3 ** (3 * (r >> 1) + f);
      }
      if (pattern > 0) found.push(index(space, "regions", { row, column, pattern }));
    }
  }
  return found;
}

/** @type {(manifest: Manifest, position: Position) => number[]} */
export function features(manifest, { board, quiet, marked, huffed }) {
  /** @type {number[]} */
  const found = [];
  /** @type {(name: string, values?: Record<string, number | boolean>) => void} */
  const add = (name, values) => void found.push(index(manifest.features, name, values));
  const capturable = exposed(manifest.options, board, 1);
  for (const [square, piece] of board) add("pieces", { ...piece, square });
  for (const square of capturable) add("capturable", { square });
  for (const square of exposed(manifest.options, board, 0)) add("threatened", { square });
  for (const square of marked) add("marked", { square });
  for (const side of [0, 1]) {
    for (const king of [false, true]) {
      const number = [...board.values()].filter((piece) => piece.side === side && piece.king === king).length;
      add("counts", { side, king, number });
    }
    const ofMen = steps(manifest.options, board, side).filter(({ from }) => !board.get(from)?.king);
    add("steps", { side, steps: Math.min(new Set(ofMen.map(({ to }) => to)).size, 8) });
  }
  if (quiet > 0) add("clock", { fours: Math.min(quiet >> 2, 12) });
  if (capturable.size > 0) add(mayDecline(manifest.options) ? "may_capture" : "must_capture");
  if ([...board.keys()].filter((square) => (square >> 3) % 2 === 0).length % 2 === 1) add("opposition");
  if (huffed) add("huffed");
  return manifest.layout === "kyarkwet-1" ? found : [...found, ...patterns(manifest, board)];
}

/** @type {(manifest: Manifest, board: Board, move: Move) => number} */
function moveKind(manifest, board, move) {
  const mover = board.get(move.from)?.king ? 2 : Number(move.to >= 56);
  const after = without(board, [move.from, ...move.taken]).set(move.to, { side: 0, king: mover > 0 });
  const haul = 2 * Math.min(move.taken.length, 3) + Number(kingsTaken(board, move) > 0);
  const threatened = exposed(manifest.options, after, 0);
  return index(manifest.heads.play.kinds, "move", {
    haul: haul || exposed(manifest.options, board, 1).size > 0,
    mover,
    danger: threatened.has(move.to) ? 2 : threatened.size > 0,
    threat: exposed(manifest.options, after, 1).size > 0,
  });
}

/**
 * Each legal action, with its code. A huff is an action of its own, and a move follows it.
 * @type {(manifest: Manifest, position: Position) => { text: string, code: number[] }[]}
 */
export function actions(manifest, { board, black, marked }) {
  const { rows, kinds } = manifest.heads.play;
  const moves = legalMoves(manifest, board).map((move) => ({
    ...move,
    kind: moveKind(manifest, board, move),
  }));
  const found = moves.map((move) => {
    const { from, to, taken, route, kind } = move;
    const king = Boolean(board.get(from)?.king);
    const earlier = moves.filter(
      (twin) => twin.from === from && twin.to === to && twinOrder(twin) < twinOrder(move),
    );
    const clashes = taken.length > 1 && earlier.some((twin) => twin.kind === kind);
    return {
      text: route.map((square) => numberOf(square, black)).join(taken.length > 0 ? "x" : "-"),
      code: [
        index(rows, "leaves", { king, square: from }),
        index(rows, taken.length > 0 ? "ends_chain" : "arrives", { king, square: to }),
        clashes ? index(kinds, "twin", { earlier: earlier.length - 1 }) : kind,
      ],
    };
  });
  for (const square of marked) {
    const rest = without(board, [square]);
    const wins = [...rest.values()].every(({ side }) => side === 0);
    if (!wins && legalMoves(manifest, rest).length === 0) continue;
    const row = index(rows, "huffed", { square });
    const kind = index(kinds, "huff", { king: Boolean(board.get(square)?.king) });
    found.push({ text: `h${numberOf(square, black)}`, code: [row, row, kind] });
  }
  return found;
}

/**
 * The legal actions with their probabilities, best first.
 * @param {import("./exported.js").Model} model
 * @param {Position} position
 */
export async function rank(model, position) {
  const { manifest } = model;
  if (!LAYOUTS.includes(manifest.layout))
    throw new Error(`the model has the layout ${manifest.layout}, and not ${LAYOUTS.join(" or ")}`);
  const legal = actions(manifest, position);
  if (legal.length === 0) return [];
  const codes = legal.map(({ code }) => code);
  const { logits } = await run(model, features(manifest, position), codes, manifest.heads.play.phase);
  const weights = logits.map((logit) => Math.exp(logit - Math.max(...logits)));
  const total = weights.reduce((sum, weight) => sum + weight);
  return legal
    .map((action, place) => ({ ...action, probability: (weights[place] ?? 0) / total }))
    .sort((a, b) => b.probability - a.probability);
}
