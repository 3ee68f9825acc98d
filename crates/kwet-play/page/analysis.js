// A game or a position that is stepped through, with variations and the engine beside it.

import * as api from "./api.js";
import { download, find, onPress, part, showError } from "./dom.js";
import { drawGraph, onGraph } from "./graph.js";
import { drawStatistics, drawThoughts } from "./lines.js";
import { drawBranches, drawCurrent, drawMark, numbered } from "./move-list.js";
import { draw, fail, scene, setUp } from "./moving.js";
import { drawHeading } from "./panel.js";
import { keep, onChange, recall } from "./shelf.js";
import { child, descendants, flatten, grow, lineFrom, pathTo, promote, remove, withMarks } from "./tree.js";
import { headline, sideOf } from "./words.js";

/** @import { Annotated, Game, Place } from "./api.js" */
/** @import { Branch } from "./tree.js" */

/**
 * @typedef {object} Study
 * @property {string} name
 * @property {Annotated} record Its tags and its start. The moves are under `root`.
 * @property {Branch} root
 * @property {Branch} current
 * @property {{node: Branch, game: Game, searches: number}} [shown] What the board has, which may be a moment behind.
 */

export const PREFIX = "analysis-";

/** The engine rests after this many short searches of one position, so that a forgotten page does not drain a battery. */
const MOST_SEARCHES = 100;

/** While a game is being judged, the engine's lines are renewed this often. */
const JUDGING_MS = 1000;

const notes = find("#comment", HTMLTextAreaElement);

/** @type {Map<string, object>} For a browser that keeps nothing. */
const opened = new Map();

/** @type {Study | undefined} */
let study;

let isThinking = false;

/** @type {(of: Study, node: Branch, ...more: string[]) => Place} */
function placeOf({ record: { rules, fen } }, node, ...more) {
  return { rules, fen, moves: [...pathTo(node).map((step) => step.move), ...more] };
}

/** @type {(of: Study) => void} */
function save({ name, record, root, current }) {
  const data = { ...record, nodes: flatten(root), current: descendants(root).indexOf(current) };
  opened.set(name, data);
  const error = keep(name, `Analysis: ${headline(record)}`, data);
  if (error) showError(part("#error"), error);
}

/** @type {(node: Branch) => string} */
function verdictOn(node) {
  const { mark, better } = node.judged ?? {};
  return mark
    ? `${numbered(node)} is ${mark === "inaccuracy" ? "an" : "a"} ${mark}. ${better?.san} was better.`
    : "";
}

/** @type {(mine: Study, position: Awaited<ReturnType<typeof api.position>>) => void} */
function show(mine, position) {
  const { to_act: side, hands, last } = position;
  const hand = [...hands].filter((piece) => sideOf(piece) === side).join("");
  const game = { ...position, side, hand, curtain: false, moves: last ? [last] : [], analysing: true };
  const { current, root } = mine;
  mine.shown = { node: current, game, searches: 0 };
  drawHeading(game, headline(mine.record));
  setUp(game, { play, takeBack: undefined, reason: verdictOn(current) });
  drawThoughts(game, undefined, play);
  drawStatistics(position.key, play);
  drawCurrent(current);
  drawGraph(lineFrom(root), current);
  notes.value = current.comment;
  part("#promote").hidden = !current.parent || lineFrom(root).includes(current);
  part("#delete").hidden = !current.parent;
  part("#download").ariaDisabled = "false";
  save(mine);
  think();
}

/** @type {(node: Branch | undefined) => Promise<void>} */
async function go(node) {
  const mine = study;
  if (!mine || !node) return;
  mine.current = node;
  if (scene) draw({ busy: true });
  await api.position(placeOf(mine, node)).then(
    (position) => study === mine && mine.current === node && show(mine, position),
    (error) => study === mine && fail(error, () => go(node)),
  );
}

/** @type {(...moves: string[]) => Promise<void>} A move that the record lacks begins a variation. */
async function play(...moves) {
  const mine = study;
  let node = mine?.shown?.node;
  if (!mine || !node || scene.busy) return;
  draw({ busy: true });
  try {
    for (const move of moves) {
      const { last } = await api.position(placeOf(mine, node, move));
      node = last ? child(node, last) : node;
    }
    save(mine);
    if (study === mine) await changed(node);
  } catch (error) {
    if (study === mine) fail(error, () => play(...moves));
  }
}

/** @type {(node: Branch | undefined) => Promise<void>} Lists the moves again, and goes to `node`. */
function changed(node) {
  if (study) drawBranches(study.root, go);
  return go(node);
}

/** @type {(mine: Study) => Promise<boolean>} Gives whether there was anything to do. */
async function searchOnce(mine) {
  const { shown } = mine;
  if (!shown || shown.game.outcome || shown.searches++ >= MOST_SEARCHES || document.hidden) return false;
  const thoughts = await api.search(placeOf(mine, shown.node));
  if (thoughts.exact || thoughts.lines[0]?.mate) shown.searches += MOST_SEARCHES / 4;
  if (study?.shown === shown) drawThoughts(shown.game, thoughts, play);
  return true;
}

/** @type {(mine: Study) => Promise<boolean>} */
async function judgeAWhile(mine) {
  const [until, { shown }] = [performance.now() + JUDGING_MS, mine];
  const waiting = lineFrom(mine.root).filter((node) => !node.judged);
  for (const node of waiting) {
    node.judged = await api.review(placeOf(mine, node));
    if (study !== mine) return true;
    drawMark(node);
    drawGraph(lineFrom(mine.root), mine.current);
    if (mine.shown !== shown || performance.now() > until) break;
  }
  if (waiting.length) save(mine);
  return waiting.length > 0;
}

/** Searches the position on the board and judges the main line, by turns, until there is nothing left to do. */
async function think() {
  if (isThinking) return;
  isThinking = true;
  try {
    let hasWork = true;
    while (study && hasWork) {
      const mine = study;
      hasWork = await searchOnce(mine);
      hasWork = (await judgeAWhile(mine)) || hasWork;
    }
  } catch (error) {
    if (study) fail(error, () => go(study?.current));
  }
  isThinking = false;
}

/** @type {(record: Annotated, isAtEnd?: boolean) => string} Keeps a record for analysis, and gives its name. */
export function shelveAnalysis(record, isAtEnd = false) {
  const name = PREFIX + [...crypto.getRandomValues(new Uint32Array(2))].map((it) => it.toString(36)).join("");
  const [root] = grow(record.nodes);
  if (root) save({ name, record, root, current: (isAtEnd && lineFrom(root).at(-1)) || root });
  return name;
}

/** @type {(name: string) => Promise<() => void>} Fetches an analysis, and gives what shows it. */
export async function fetchAnalysis(name) {
  const { current = 0, ...record } = recall(name) ?? opened.get(name) ?? { nodes: [] };
  const nodes = grow(record.nodes);
  const [root] = nodes;
  if (!root)
    throw new Error(
      "this browser does not have the analysis at this address. Download it where it was made.",
    );
  const mine = { name, record, root, current: nodes[current] ?? root };
  const position = await api.position(placeOf(mine, mine.current));
  return () => {
    study = mine;
    drawBranches(root, go);
    show(mine, position);
  };
}

export const leaveAnalysis = () => (study = undefined);

/** Shows the same position again, as after an opening tree is loaded. */
export const refresh = () => go(study?.current);

/** @type {Record<string, [string, (of: Study) => Branch | undefined]>} Each button's key, and where it leads. */
const STEPS = {
  "#first": ["Home", ({ root }) => root],
  "#back": ["ArrowLeft", ({ current }) => current.parent],
  "#next": ["ArrowRight", ({ current }) => current.children[0]],
  "#last": ["End", ({ current }) => lineFrom(current).at(-1)],
};

export function buildAnalysis() {
  for (const [selector, [key, target]] of Object.entries(STEPS)) {
    onPress(selector, () => study && go(target(study)));
    addEventListener("keydown", (event) => {
      const isElsewhere =
        event.defaultPrevented ||
        event.altKey ||
        (event.target instanceof Element && event.target.closest("dialog, textarea"));
      if (!study || event.key !== key || isElsewhere) return;
      event.preventDefault();
      go(target(study));
    });
  }
  onGraph((share) => study && go(lineFrom(study.root)[Math.floor(share * lineFrom(study.root).length)]));
  onPress("#worst", () => {
    const marked = study ? lineFrom(study.root).filter((node) => node.judged?.mark) : [];
    go(marked.sort((a, b) => (b.judged?.given_away ?? 0) - (a.judged?.given_away ?? 0))[0]);
  });
  onPress("#promote", () => {
    if (!study) return;
    promote(study.current);
    study.record.result = "*";
    changed(study.current);
  });
  onPress("#delete", () => {
    const node = study?.current;
    if (!study || !node || !confirm(`Delete ${numbered(node)}, and all that follows it?`)) return;
    if (lineFrom(study.root).includes(node)) study.record.result = "*";
    remove(node);
    changed(node.parent);
  });
  onPress(
    "#download",
    () => study && api.write({ ...study.record, nodes: withMarks(study.root) }).then(download, fail),
  );
  notes.addEventListener("input", () => {
    if (!study?.shown) return;
    study.shown.node.comment = notes.value;
    drawBranches(study.root, go);
    drawCurrent(study.current);
    save(study);
  });
  document.addEventListener("visibilitychange", think);
  onChange(
    (name) =>
      name === study?.name && fetchAnalysis(name).then((showIt) => name === study?.name && showIt(), fail),
  );
}
