// Shows a game that the engine plays against itself. Serve the package's folder, and open example/.

import { Board, init } from "../index.js";

await init();
const board = new Board("kyarkwet");
const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });

function next() {
  document.querySelector("pre")?.replaceChildren(`${board}\n${board.outcome() ?? ""}`);
  if (!board.outcome()) worker.postMessage({ rules: board.rules, moves: board.moves(), query: { ms: 50 } });
}

worker.addEventListener("message", ({ data }) => {
  if (data.error) throw new Error(data.error);
  board.push(data.move);
  next();
});
next();
