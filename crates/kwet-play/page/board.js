// The board: 64 buttons over a picture, worked by mouse, touch or keyboard.

import { find, html, part, picture, svg } from "./dom.js";
import { isOnBoard, nextSteps, preview } from "./draft.js";
import { fileAndRank, mustCapture, pieceLabel, powersOf, sideOf, squareName } from "./words.js";

/** @import { Game, Step } from "./api.js" */
/** @import { Scene } from "./moving.js" */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {Record<string, string>} What a screen reader says for each mark. */
const SPOKEN = { selected: "selected", target: "can go here", huffable: "can be huffed", check: "in check" };

const MS_PER_LEG = 200;

const grid = part("#squares");

/** In reading order, whichever way the board is turned. */
const cells = Array.from({ length: 64 }, (_, index) =>
  html("button", { role: "gridcell", tabIndex: index === 52 ? 0 : -1 }),
);

let isFlipped = false;

/** @type {Step[][]} The first moves of the engine's lines, the best first. */
let suggestions = [];

/** @type {(square: string) => [number, number]} The column and row on the screen. */
function placeOf(square) {
  const [file, rank] = fileAndRank(square);
  return isFlipped ? [7 - file, rank] : [file, 7 - rank];
}

/** @type {(index: number) => string} */
function squareAt(index) {
  const seen = isFlipped ? 63 - index : index;
  return "abcdefgh".charAt(seen % 8) + (8 - Math.floor(seen / 8));
}

/** @type {(square: string) => HTMLElement} */
const cellOf = (square) => part(`#squares [data-square="${square}"]`);

/** @type {(steps: Step[]) => string[]} The squares that the moving piece stands on in turn. */
const pathOf = (steps) =>
  steps.flatMap((step) => (isOnBoard(step) && step.kind !== "huff" && step.square) || []);

/** @type {(choose: (square: string) => void) => void} */
export function buildBoard(choose) {
  for (let row = 0; row < 8; row++)
    grid.append(html("div", { role: "row" }, ...cells.slice(8 * row, 8 * row + 8)));
  cells.forEach((cell, index) => {
    cell.addEventListener("focus", () =>
      cells.forEach((other) => (other.tabIndex = other === cell ? 0 : -1)),
    );
    cell.addEventListener("keydown", (event) => {
      const [across, down] = ARROWS[event.key] ?? [];
      if (across === undefined || down === undefined) return;
      event.preventDefault();
      if ((index % 8) + across >= 0 && (index % 8) + across < 8) cells[index + across + 8 * down]?.focus();
    });
    // A piece is chosen as the pointer goes down, so that it can be dragged. Elsewhere a finger stays free to scroll.
    let isHandled = false;
    cell.addEventListener("pointerdown", (event) => {
      const wasSelected = cell.classList.contains("selected");
      isHandled =
        event.button === 0 && (event.pointerType === "mouse" || cell.matches(".movable, .selected"));
      if (!isHandled) return;
      if (!wasSelected) choose(squareAt(index));
      if (cell.classList.contains("selected")) drag(cell, event, wasSelected, choose);
    });
    cell.addEventListener("click", (event) => {
      if (!isHandled || event.detail === 0) choose(squareAt(index));
      // The arrow keys then step through an analysis, and not over the board.
      if (event.detail > 0) cell.blur();
    });
  });
}

/** @type {(cell: HTMLElement, start: PointerEvent, wasSelected: boolean, choose: (square: string) => void) => void} */
function drag(cell, start, wasSelected, choose) {
  const done = new AbortController();
  /** @type {(translate: string) => void} */
  const shift = (translate) => {
    cell.classList.toggle("moving", translate !== "");
    cell.querySelector("svg")?.style.setProperty("translate", translate);
  };
  /** @type {(event: PointerEvent) => void} */
  const drop = (event) => {
    done.abort();
    shift("");
    const target = cells.find((other) => other === document.elementFromPoint(event.x, event.y));
    if (target !== cell) cell.blur();
    if (event.type === "pointerup" && target && (target !== cell || wasSelected))
      choose(target.dataset.square ?? "");
  };
  addEventListener("pointermove", (event) => shift(`${event.x - start.x}px ${event.y - start.y}px`), done);
  addEventListener("pointerup", drop, done);
  addEventListener("pointercancel", drop, done);
}

export const focusBoard = () => cells.find((cell) => cell.tabIndex === 0)?.focus({ preventScroll: true });

/** @type {(scene: Scene) => Record<string, (string | undefined)[]>} The squares that bear each mark. */
function marksOf({ game, draft, busy, hint }) {
  const next = busy ? [] : nextSteps(game, draft);
  /** @type {(steps: Step[], ...kinds: string[]) => (string | undefined)[]} */
  const squares = (steps, ...kinds) =>
    steps.filter((step) => kinds.includes(step.kind)).map((step) => step.square);
  const last = game.moves.at(-1)?.steps ?? [];
  const king = game.pieces.find(({ piece }) => piece.toUpperCase() === "K" && sideOf(piece) === game.to_act);
  return {
    last: pathOf(last),
    taken: last.map((step) =>
      step.kind === "to" ? step.over : step.kind === "huff" ? step.square : undefined,
    ),
    selected: busy ? [] : pathOf(draft).slice(-1),
    target: squares(next, "to", "place"),
    movable: squares(next, "from"),
    owing: mustCapture(game) ? squares(next, "from") : [],
    huffable: squares(next, "huff"),
    asked: squares(next, "become"),
    hinted: (hint?.steps ?? []).map((step) => step.square),
    check: game.check && draft.length < 2 ? [king?.square] : [],
  };
}

/** @type {(game: Game, square: string, index: number) => HTMLElement[]} */
function coordinates(game, square, index) {
  if (game.game === "kyarkwet") return [html("span", { className: "rank" }, squareName(game, square))];
  const rank = index % 8 === 0 ? [html("span", { className: "rank" }, square.charAt(1))] : [];
  return index >= 56 ? [...rank, html("span", { className: "file" }, square.charAt(0))] : rank;
}

/** @type {(squares: string[], className: string) => SVGElement} An arrow through the squares' centres. */
function arrow(squares, className) {
  const points = squares.map((square) => placeOf(square).map((place) => place + 0.5));
  const [[fromX = 0, fromY = 0] = [], [x = 0, y = 0] = []] = points.slice(-2);
  const angle = Math.atan2(y - fromY, x - fromX);
  const shaft = [...points.slice(0, -1), [x - 0.5 * Math.cos(angle), y - 0.5 * Math.sin(angle)]];
  const transform = `translate(${x} ${y}) rotate(${(angle * 180) / Math.PI})`;
  const head = svg("path", { d: "M-.22 0l-.28-.17v.34z", transform });
  return svg("g", { class: className }, svg("polyline", { points: shaft.join(" ") }), head);
}

/** @type {(scene: Scene) => void} */
export function drawBoard(scene) {
  const { game, draft, hint, inspected } = scene;
  isFlipped = scene.flipped;
  grid.hidden = game.diagram !== undefined;
  Object.assign(part("#diagram"), { hidden: !grid.hidden, textContent: game.diagram });
  const [pieces, marks] = [preview(game, draft), Object.entries(marksOf(scene))];
  find("#ground", SVGUseElement).setAttribute("href", `#kwet-${game.game}`);
  cells.forEach((cell, index) => {
    const square = squareAt(index);
    const piece = pieces.get(square);
    const borne = marks.filter(([, squares]) => squares.includes(square)).map(([mark]) => mark);
    const spoken = [
      squareName(game, square) || "white",
      piece && pieceLabel(game, piece),
      ...borne.map((mark) => SPOKEN[mark]),
    ];
    cell.className = [...borne, piece ? "occupied" : "empty", ...(piece?.jumped ? ["jumped"] : [])].join(" ");
    cell.ariaLabel = spoken.filter(Boolean).join(", ");
    Object.assign(cell.dataset, { square, piece: piece?.piece ?? "" });
    const badges = piece ? powersOf(game, piece).map((letter) => picture(game.game, letter)) : [];
    cell.replaceChildren(
      ...coordinates(game, square, index),
      ...(piece ? [picture(game.game, piece.piece)] : []),
      ...(badges.length ? [html("span", { className: "powers" }, ...badges)] : []),
    );
  });

  const advice = pathOf(hint?.steps ?? []);
  const supporters = pieces.get(inspected)?.supporters ?? [];
  find("#lines", SVGSVGElement).replaceChildren(
    ...supporters.map((supporter) => arrow([supporter, inspected], "support")),
    ...(new Set(advice).size > 1 ? [arrow(advice, "advice")] : []),
  );
  drawArrows(suggestions);
  const curtain = part("#curtain");
  curtain.hidden = !game.curtain;
  curtain.className = isFlipped === (game.side === 1) ? "" : "near";
}

/** @type {(moves: Step[][]) => void} A move that stays on one square gets a ring. */
export function drawArrows(moves) {
  suggestions = moves;
  const shapes = moves.map((steps, rank) => {
    const [path, className] = [[...new Set(pathOf(steps))], rank ? "advice lesser" : "advice"];
    const [cx = 0, cy = 0] = placeOf(path[0] ?? "a1").map((place) => place + 0.5);
    return path.length > 1
      ? arrow(path, className)
      : svg("g", { class: className }, svg("circle", { cx, cy, r: path.length ? 0.4 : 0 }));
  });
  find("#arrows", SVGSVGElement).replaceChildren(...shapes.reverse());
}

/** @type {(steps: Step[]) => void} Shows a piece that has just been drawn at the end of its move getting there. */
export function slide(steps) {
  const path = pathOf(steps);
  const end = path.at(-1);
  if (!end || path.length < 2 || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const [[x, y], cell] = [placeOf(end), cellOf(end)];
  const frames = path.map(placeOf).map(([column, row]) => ({
    translate: `${100 * (column - x)}% ${100 * (row - y)}%`,
    easing: "ease-in-out",
  }));
  cell.classList.add("moving");
  const animation = cell.querySelector("svg")?.animate(frames, MS_PER_LEG * (path.length - 1));
  animation?.addEventListener("finish", () => cell.classList.remove("moving"));
}
