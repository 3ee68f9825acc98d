// The dialogue that starts a game.

import { capitalised, find, html, part, picture, shield, showError } from "./dom.js";
import { LEVELS, presetLabel, wordsOf } from "./words.js";

/** @import { Catalogue, Rulebook, Terms } from "./api.js" */

const dialog = find("#new-dialog", HTMLDialogElement);
const form = find("#form", HTMLFormElement);
const preset = find("#preset", HTMLSelectElement);
const level = find("#level", HTMLSelectElement);
const fen = find("#fen", HTMLTextAreaElement);
const changes = find("#changes", HTMLInputElement);

/** @type {Rulebook[]} */
let books = [];

/** Whether the user has typed something that no game has been started with yet. It is then left alone. */
let isEdited = false;

/** The game that the typed changes to the rules are for, and those that were typed for the others. */
let offered = "";
/** @type {Map<string, string>} */
const typedChanges = new Map();

/** @type {(group: string, value: string) => HTMLInputElement} */
const radio = (group, value) => find(`input[name="${group}"][value="${value}"]`, HTMLInputElement);

const chosenSide = () => Number(new FormData(form).get("side"));

/** @type {(name: string, value: string, image: SVGElement, text: string) => HTMLElement} */
function card(name, value, image, text) {
  const input = html("input", { type: "radio", name, value });
  return html("label", { className: "tile" }, input, image, text);
}

/** @type {(game: string, side: number) => void} */
function offer(game, side) {
  const { presets = [], sides = [] } = books.find((book) => book.game === game) ?? {};
  const letters = [wordsOf(game).emblem, wordsOf(game).emblem.toLowerCase()];
  preset.replaceChildren(
    ...presets.map(({ name, about }) => html("option", { value: name, title: about }, presetLabel(name))),
  );
  part("#sides").replaceChildren(
    ...sides.map((name, at) => card("side", String(at), picture(game, letters[at] ?? ""), name)),
  );
  radio("game", game).checked = radio("side", String(side)).checked = true;
  typedChanges.set(offered, changes.value);
  [offered, changes.value] = [game, typedChanges.get(game) ?? ""];
  describePreset();
}

function describePreset() {
  part("#about").textContent = capitalised(preset.selectedOptions[0]?.title ?? "");
}

/** @type {(catalogue: Catalogue, start: (terms: Terms) => Promise<void>) => void} */
export function buildForm(catalogue, start) {
  books = catalogue.games;
  for (const { game } of books) {
    part("#games").append(card("game", game, picture(game, wordsOf(game).emblem), wordsOf(game).title));
    radio("game", game).addEventListener("change", () => offer(game, chosenSide()));
  }
  level.append(...LEVELS.map(([number, name, manner]) => new Option(`${name}: ${manner}`, String(number))));
  preset.addEventListener("change", describePreset);
  part("#close").addEventListener("click", () => dialog.close());
  part("#start").addEventListener("click", shield);
  part("#more").addEventListener("input", () => (isEdited = true));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const rules = `${preset.value}:${changes.value}`;
    start({ rules, side: chosenSide(), level: Number(level.value), fen: fen.value.trim() || undefined }).then(
      () => {
        isEdited = false;
        dialog.close();
      },
      (error) => showError(part("#form-error"), error),
    );
  });
}

/**
 * Opens it with the terms of the present game, and perhaps its position.
 * @type {(terms: {rules: string, side: number, level: number}, position?: string) => void}
 */
export function openForm(terms, position) {
  if (!isEdited) {
    const [name = "", options = ""] = terms.rules.split(":");
    offer(books.find((book) => book.presets.some((known) => known.name === name))?.game ?? name, terms.side);
    [preset.value, changes.value, fen.value, level.value] = [
      name,
      options,
      position ?? "",
      String(terms.level),
    ];
    describePreset();
  }
  part("#present").textContent = isEdited && position ? `On the board: ${position}` : "";
  find("#more", HTMLDetailsElement).open = Boolean(position || fen.value || changes.value);
  showError(part("#form-error"), undefined);
  dialog.showModal();
  if (position) {
    fen.focus();
    if (!isEdited) fen.select();
  }
}
