// Shows whatever the address names, and joins the parts of the page.

import { PREFIX, buildAnalysis, fetchAnalysis, leaveAnalysis, shelveAnalysis } from "./analysis.js";
import * as api from "./api.js";
import { buildBoard, drawArrows } from "./board.js";
import { onPress, part } from "./dom.js";
import { buildForm, openForm } from "./form.js";
import { cancel, choose, draw, fail, scene } from "./moving.js";
import { buildOpen } from "./open.js";
import { buildPlay, contest, fetchGame, leaveGame, start } from "./play.js";
import { buildRules } from "./rules.js";

const FIRST_LEVEL = 7;

let visits = 0;

async function showAddress() {
  const [turn, main] = [++visits, part("main")];
  leaveGame();
  leaveAnalysis();
  main.ariaBusy = "true";
  if (scene) draw({ busy: true });
  try {
    const name = location.hash.slice(1) || (await start({ level: FIRST_LEVEL }));
    const mode = name.startsWith(PREFIX) ? "analysis" : "play";
    const show = await (mode === "analysis" ? fetchAnalysis(name) : fetchGame(name));
    if (turn !== visits) return;
    history.replaceState(null, "", `#${name}`);
    main.dataset.mode = mode;
    drawArrows([]);
    show();
  } catch (error) {
    if (turn !== visits) return;
    // The last game must not pass for the one that was asked for.
    main.classList.add("empty");
    fail(error, showAddress);
  }
}

/** @type {(name: string) => Promise<void>} The browser's Back button returns to what was on the board. */
function visit(name) {
  if (location.hash !== `#${name}`) history.pushState(null, "", `#${name}`);
  return showAddress();
}

/** @type {(record: File) => Promise<void>} */
async function analyse(record) {
  const { games, errors } = await api.read(record);
  if (!games[0]) throw new Error(errors[0]);
  await visit(shelveAnalysis(games[0], true));
}

async function begin() {
  const catalogue = await api.catalogue();
  const terms = () => contest ?? { rules: scene?.game.rules ?? catalogue.rules, side: 0, level: FIRST_LEVEL };
  buildBoard(choose);
  buildForm(catalogue, (chosen) => start(chosen).then(visit));
  buildOpen(catalogue, visit);
  buildRules(catalogue);
  buildPlay((record) => analyse(record).catch(fail));
  buildAnalysis();
  onPress("#new", () => openForm(terms()));
  onPress("#position", () => openForm(terms(), scene.game.fen));
  onPress("#flip", () => draw({ flipped: !scene.flipped }));
  addEventListener("keydown", (event) => event.key === "Escape" && cancel());
  addEventListener("hashchange", showAddress);
  await showAddress();
}

begin().catch((error) => fail(error, () => location.reload()));
