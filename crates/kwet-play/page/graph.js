// The graph of a game: the first player's expected score after each move, with the mistakes marked.

import { find, part, svg } from "./dom.js";

/** @import { Branch } from "./tree.js" */

const graph = find("#graph", SVGSVGElement);

/** @type {(node: Branch) => number} From 0 at the top to 100. */
const height = ({ judged }) => (judged ? 100 - (judged.chances.win + judged.chances.draw / 2) / 10 : 50);

/** @type {(line: Branch[], current: Branch) => void} */
export function drawGraph(line, current) {
  const across = (/** @type {Branch} */ node) => (100 * (line.indexOf(node) + 0.5)) / line.length;
  const judged = line.filter((node) => node.judged);
  const points = judged.map((node) => `${across(node)},${height(node)}`);
  const [first = current, last = first] = [judged[0], judged.at(-1)];
  const right = (100 * (line.indexOf(last) + 1)) / (line.length || 1);
  const outline = [`0,100 0,${height(first)}`, ...points, `${right},${height(last)} ${right},100`];
  const area = svg("polygon", { points: outline.join(" ") });
  const at = `${line.includes(current) ? across(current) : -1}%`;
  const marked = judged.filter((node) => node.judged?.mark);
  graph.replaceChildren(
    svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, area),
    svg("line", { x1: 0, x2: "100%", y1: "50%", y2: "50%" }),
    svg("line", { class: "current", x1: at, x2: at, y1: 0, y2: "100%" }),
    ...marked.map((node) =>
      svg("circle", { class: node.judged?.mark ?? "", cx: `${across(node)}%`, cy: `${height(node)}%`, r: 4 }),
    ),
  );
  part("#review").hidden = line.length === 0;
  const isDone = judged.length === line.length;
  part("#worst").ariaDisabled = String(marked.length === 0);
  part("#worst").textContent = !isDone
    ? `Judging ${judged.length + 1} of ${line.length}`
    : marked.length
      ? "Worst mistake"
      : "No mistake";
  part("#review").dataset.done = String(isDone);
}

/** @type {(choose: (share: number) => void) => void} Gives a click's place, from 0 at the left to 1. */
export function onGraph(choose) {
  graph.addEventListener("click", (event) => {
    const { left, width } = graph.getBoundingClientRect();
    choose((event.clientX - left) / width);
  });
}
