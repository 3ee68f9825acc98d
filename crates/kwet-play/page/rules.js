// The dialogue that states the rules.

import { capitalised, find, html, onPress, part, picture } from "./dom.js";
import { scene } from "./moving.js";
import { presetLabel, titleOf } from "./words.js";

/** @import { Catalogue } from "./api.js" */

const CHESS = "Checkmate the other king: attack it so that no move can save it. White moves first.";

/** @type {Record<string, string[]>} By preset, or else by game. */
const RULES = {
  sittuyin: [
    "Sittuyin is Burmese chess. Checkmate the other Min-gyi, the king: attack it so that no move can save it.",
    "First each side arranges its eight pieces behind its Ne, the pawns, with the Yattah on the back rank. Red arranges first, and moves first.",
    "A Ne on one of the two long diagonals may become a Sit-ke, but only while its side has none.",
    "You may not leave the other side without a move, unless by checkmate. A game is drawn when a position comes three times, or after 50 moves each with no capture or move of a Ne.",
  ],
  maya: [
    `${CHESS} The pieces and the board are those of chess.`,
    "A queen, rook, bishop or knight that a friend guards is false: it moves, captures and checks as its guards do, and not as itself. A guard counts only once it has moved. Kings and pawns are never false.",
    "A piece that reaches the last rank where its own pawn guards it may be exchanged for a queen, rook, bishop or knight.",
  ],
  chess: [CHESS, "Castling, en passant, promotion and draws are as usual."],
  kyarkwet: [
    "Kyar Kwet is Myanmar checkers, played on the pink squares. Take all the other side's pieces, or leave them no move. Green moves first.",
    "You must capture when you can, and must choose a capture that takes the most pieces. A piece that can jump again must do so.",
    "A man that ends its move on the far row becomes a king. After 25 moves each by kings alone, with no capture, the game is drawn.",
  ],
};

/** @type {Record<string, string>} Where a preset's own line says too little. */
const CHANGES = {
  "kyarkwet-huffing":
    "Here you may pass up a capture, or take a smaller one. Your opponent may then huff the piece that owed it: remove it, and move as usual.",
  "kyarkwet-spanish": "Here, of the longest captures, you must choose one that takes the most kings.",
  "sittuyin-modern":
    "Here the sides place a piece each in turn, anywhere behind their Ne. A Ne promotes as a move of its own, in the far half, without attacking anything. Stalemate is a draw, and a lone king must be mated within a count.",
  "sittuyin-gollon-setup":
    "Here the sides place a piece each in turn, anywhere up to their Ne. A piece may take the place of a Ne, which must then be placed too. A side with nothing left to place may move while the other goes on.",
};

/** @type {(catalogue: Catalogue) => void} */
export function buildRules(catalogue) {
  const dialog = find("#rules-dialog", HTMLDialogElement);
  onPress("#rules-close", () => dialog.close());
  onPress("#rules", () => {
    const { game } = scene;
    const [preset = "", changes] = game.rules.split(":");
    const about =
      catalogue.games.flatMap((book) => book.presets).find(({ name }) => name === preset)?.about ?? "";
    const variant = RULES[preset] ? [] : [CHANGES[preset] ?? `${presetLabel(preset)}: ${about}.`];
    const own = changes
      ? [`These options are changed, and outrank the above: ${changes.replaceAll(",", ", ")}.`]
      : [];
    const kinds = game.kinds.filter((kind) => kind.moves);
    part("#rules-title").textContent = titleOf(game);
    part("#rules-text").replaceChildren(
      ...[...(RULES[preset] ?? RULES[game.game] ?? []), ...variant, ...own].map((text) =>
        html("p", {}, text),
      ),
      ...kinds.map(({ letter, name, moves }) =>
        html(
          "p",
          { className: "kind" },
          picture(game.game, letter),
          html("span", {}, html("b", {}, `${capitalised(name)}. `), moves),
        ),
      ),
    );
    dialog.showModal();
    dialog.scrollTop = 0;
  });
}
