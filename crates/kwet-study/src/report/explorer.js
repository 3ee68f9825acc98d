// The board and the table of an opening tree's report. Text only ever becomes text nodes.

/**
 * A move, its opening's name, the 64 squares from a1, the FEN, the side to move, the games that made the move, the wins, draws
 * and losses, the score with its interval and the engine's in percent, the children, and the recommended one.
 * @typedef {[string, string, string, string, number, number, number[], number[], number[], number | null]} TreeNode
 */

/** @type {(selector: string) => HTMLElement} */
const part = (selector) => /** @type {HTMLElement} */ (document.querySelector(`.explorer ${selector}`));

/** @type {{game: string, sides: string[], nodes: TreeNode[]}} */
const { game, sides, nodes } = JSON.parse(part("script").textContent ?? "");

/** The nodes from the root to the one on show. */
let path = [0];

/** @type {(at: number | undefined) => TreeNode} */
const nodeAt = (at) => /** @type {TreeNode} */ (nodes[at ?? 0]);

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
function html(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/** @type {(text: string, to: number[]) => HTMLElement} */
const button = (text, to) => Object.assign(html("button", "", text), { onclick: () => show(to) });

/** @type {(tag: string, attributes: Record<string, string | number>) => SVGElement} */
function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @type {(squares: string, before: string) => SVGElement[]} */
function pieces(squares, before) {
  return [...squares].flatMap((letter, square) => {
    const place = { x: (square % 8) * 100, y: 700 - Math.floor(square / 8) * 100 };
    const mark = svg("rect", { ...place, width: 100, height: 100, fill: "#ffe75c", opacity: 0.7 });
    const piece = svg("use", { ...place, href: `#kwet-${game}-${letter}` });
    return [...(letter === before[square] ? [] : [mark]), ...(letter === "." ? [] : [piece])];
  });
}

/** @type {(child: number, isBest: boolean) => HTMLElement} */
function row(child, isBest) {
  const [san, name, , , , played, counts, [score, low, high, engine]] = nodeAt(child);
  const games = counts.reduce((sum, count) => sum + count);
  const move = html("td", "", button(isBest ? `${san} ★` : san, [...path, child]), html("small", "", name));
  const transposed = html("small", "", games > played ? `${played} from here` : "");
  return html(
    "tr",
    "",
    move,
    html("td", "number", String(games), transposed),
    html("td", "number", `${score}%`, html("small", "", `${low} to ${high}`)),
    html("td", "number", counts.join("–")),
    html("td", "number", `${engine}%`),
  );
}

/** @type {(to: number[]) => void} */
function show(to) {
  const hadFocus = part("").contains(document.activeElement);
  path = to;
  const [, , squares, fen, mover, , , , children, best] = nodeAt(path.at(-1));
  part(".men").replaceChildren(...pieces(squares, nodeAt(path.at(-2))[2]));
  part("figcaption").textContent = fen;
  const steps = path.map((at, ply) => button(ply ? nodeAt(at)[0] : "Start", path.slice(0, ply + 1)));
  part("nav").replaceChildren(...steps);
  part("h3").textContent = children.length ? `${sides[mover]} to move` : "The line ends here";
  part("tbody").replaceChildren(...children.map((child) => row(child, child === best)));
  if (hadFocus) steps.at(-1)?.focus({ preventScroll: true });
}

addEventListener("keydown", ({ key }) => {
  const [next] = nodeAt(path.at(-1))[8];
  if (key === "ArrowLeft" && path.length > 1) show(path.slice(0, -1));
  if (key === "ArrowRight" && next) show([...path, next]);
});
show(path);
