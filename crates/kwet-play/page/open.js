// The dialogue that opens a record, a position, an opening tree, or something that this browser has kept.

import { refresh, shelveAnalysis } from "./analysis.js";
import * as api from "./api.js";
import { find, html, onPress, part, shield, showError } from "./dom.js";
import { loadTree } from "./lines.js";
import { discard, listing } from "./shelf.js";
import { headline, presetLabel, wordsOf } from "./words.js";

/** @import { Catalogue } from "./api.js" */

const dialog = find("#open-dialog", HTMLDialogElement);
const text = find("#record", HTMLTextAreaElement);
const file = find("#file", HTMLInputElement);
const rules = find("#record-rules", HTMLSelectElement);

/** @type {(name: string) => void} */
let visit;

/** @type {(label: string, name: () => string) => HTMLElement} */
function choice(label, name) {
  const onclick = (/** @type {MouseEvent} */ event) => {
    shield(event);
    dialog.close();
    visit(name());
  };
  return html("button", { type: "button", onclick }, label);
}

function drawShelf() {
  const rows = listing().map(({ name, label, time }) => {
    const onclick = () => {
      if (confirm(`Delete ${label}?`)) discard(name);
      drawShelf();
    };
    const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const link = choice(label, () => name);
    link.append(html("small", {}, when));
    return html(
      "li",
      {},
      link,
      html("button", { type: "button", onclick, ariaLabel: `Delete ${label}` }, "×"),
    );
  });
  part("#shelf").hidden = rows.length === 0;
  part("#shelf ul").replaceChildren(...rows);
}

/** @type {(tree: any) => Promise<void>} It is shown beside whatever is analysed, or else from its own root. */
async function openTree(tree) {
  if (!tree.root?.moves) throw new Error("this is not the tree.json of kwet explore.");
  const { games, errors } = await api.read(new Blob([tree.root.fen]), tree.rules);
  if (!games[0]) throw new Error(errors[0]);
  loadTree(tree.root);
  dialog.close();
  if (part("main").dataset.mode === "analysis") refresh();
  else visit(shelveAnalysis(games[0]));
}

/** @type {(source: Blob) => Promise<void>} */
async function open(source) {
  if (/^\s*\{\s*"/.test(await source.slice(0, 100).text())) return openTree(JSON.parse(await source.text()));
  const { games, errors } = await api.read(source, rules.value);
  showError(part("#open-error"), errors.length ? new Error(errors.slice(0, 5).join("\n")) : undefined);
  const isPlain = games.length === 1 && errors.length === 0;
  const rows = games.map((game) =>
    html(
      "li",
      {},
      choice(headline(game), () => shelveAnalysis(game)),
    ),
  );
  part("#found").replaceChildren(...(isPlain ? [] : rows));
  if (isPlain) rows[0]?.querySelector("button")?.click();
}

/** @type {(catalogue: Catalogue, go: (name: string) => void) => void} */
export function buildOpen(catalogue, go) {
  visit = go;
  for (const { game, presets } of catalogue.games) {
    const options = presets.map(({ name }) => new Option(presetLabel(name), name));
    rules.append(html("optgroup", { label: wordsOf(game).title }, ...options));
  }
  /** @type {(source: Blob | undefined) => unknown} */
  const tryToOpen = (source) =>
    source && open(source).catch((error) => showError(part("#open-error"), error));
  onPress("#open", () => {
    dialog.showModal();
    drawShelf();
  });
  onPress("#open-close", () => dialog.close());
  onPress("#open-text", (event) => {
    shield(event);
    tryToOpen(new Blob([text.value]));
  });
  file.addEventListener("change", async () => {
    await tryToOpen(file.files?.[0]);
    file.value = "";
  });
}
