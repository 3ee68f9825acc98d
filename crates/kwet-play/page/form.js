// The dialogue that starts a game.

import { capitalised, find, html, part, picture, showError } from "./dom.js";
import { LEVELS, wordsOf } from "./words.js";

/** @import { Catalogue, Game, Rulebook, Terms } from "./api.js" */

const dialog = find("dialog", HTMLDialogElement);
const form = find("#form", HTMLFormElement);
const preset = find("#preset", HTMLSelectElement);
const level = find("#level", HTMLSelectElement);
const fen = find("#fen", HTMLTextAreaElement);
const changes = find("#changes", HTMLInputElement);

/** @type {Rulebook[]} */
let books = [];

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
    ...presets.map(({ name, about }) => html("option", { value: name, title: about }, name)),
  );
  part("#sides").replaceChildren(
    ...sides.map((name, at) => card("side", String(at), picture(game, letters[at] ?? ""), name)),
  );
  radio("game", game).checked = radio("side", String(side)).checked = true;
  fen.value = changes.value = "";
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
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const rules = `${preset.value}:${changes.value}`;
    start({ rules, side: chosenSide(), level: Number(level.value), fen: fen.value.trim() || undefined }).then(
      () => dialog.close(),
      (error) => showError(part("#form-error"), error),
    );
  });
}

/**
 * Opens it with the terms of the present game, and perhaps its position.
 * @type {(game: Game, withPosition: boolean) => void}
 */
export function openForm(game, withPosition) {
  offer(game.game, game.side);
  [preset.value = "", changes.value = ""] = game.rules.split(":");
  describePreset();
  level.value = String(game.level);
  fen.value = withPosition ? game.fen : "";
  find("#more", HTMLDetailsElement).open = withPosition || changes.value !== "";
  showError(part("#form-error"), undefined);
  dialog.showModal();
  if (withPosition) {
    fen.focus();
    fen.select();
  }
}
