// A game with variations. Of a node's children, the first is the main one.

/** @import { Annotated, Move, Played } from "./api.js" */
/** @typedef {Move & {parent?: Branch, children: Branch[]}} Branch */

/** @type {Record<string, number>} The glyph of each mark, as records number them. */
export const GLYPHS = { inaccuracy: 6, mistake: 2, blunder: 4 };

/** @type {(nodes: Annotated["nodes"]) => Branch[]} In the same order, so the root is first. */
export function grow(nodes) {
  /** @type {Branch[]} */
  const grown = [];
  for (const node of nodes) {
    const branch = { ...node, parent: grown[node.parent], children: [] };
    branch.parent?.children.push(branch);
    grown.push(branch);
  }
  return grown;
}

/** @type {(root: Branch) => Branch[]} Each after its parent and its elder siblings. */
export function descendants(root) {
  const found = [root];
  for (const node of found) found.push(...node.children);
  return found;
}

/** @type {(root: Branch) => Annotated["nodes"]} */
export function flatten(root) {
  const places = new Map(descendants(root).map((node, at) => [node, at]));
  return [...places.keys()].map(({ parent, move, san, side, number, glyphs, before, comment, judged }) => {
    return {
      parent: places.get(parent ?? root) ?? 0,
      move,
      san,
      side,
      number,
      glyphs,
      before,
      comment,
      judged,
    };
  });
}

/** @type {(node: Branch) => Branch[]} The moves that lead to it, its own included. */
export function pathTo(node) {
  const path = [];
  for (let at = node; at.parent; at = at.parent) path.push(at);
  return path.reverse();
}

/** @type {(node: Branch) => Branch[]} The main moves after it. */
export function lineFrom(node) {
  const line = [];
  for (let [next] = node.children; next; [next] = next.children) line.push(next);
  return line;
}

/** @type {(parent: Branch, played: Played) => Branch} The child with that move, which is added if need be. */
export function child(parent, { move, san, side, number }) {
  const known = parent.children.find((node) => node.move === move);
  const node = known ?? {
    move,
    san,
    side,
    number,
    glyphs: [],
    before: "",
    comment: "",
    parent,
    children: [],
  };
  if (!known) parent.children.push(node);
  return node;
}

/** @type {(node: Branch) => void} */
export function remove(node) {
  node.parent?.children.splice(node.parent.children.indexOf(node), 1);
}

/** @type {(node: Branch) => void} Makes the line that leads to it the main one. */
export function promote(node) {
  for (const step of pathTo(node)) {
    remove(step);
    step.parent?.children.unshift(step);
  }
}

/** @type {(root: Branch) => Annotated["nodes"]} With each mark as a glyph and a comment, and the better move beside it. */
export function withMarks(root) {
  const copies = grow(flatten(root));
  for (const node of copies) {
    const { mark, better } = node.judged ?? {};
    const remark = `${better?.san} was better (${mark}).`;
    if (!mark || !better || !node.parent || node.comment.includes(remark)) continue;
    node.comment = `${node.comment} ${remark}`.trim();
    if (!node.glyphs.some((glyph) => glyph <= 6)) node.glyphs = [GLYPHS[mark] ?? 2, ...node.glyphs];
    child(node.parent, better);
  }
  return flatten(copies[0] ?? root);
}
