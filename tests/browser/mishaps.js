// What goes wrong at the board: a server that stops, stale tabs, stray taps and refused clicks.

import assert from "node:assert/strict";
import test from "node:test";

import { LAPTOP, PHONE, SIDEWAYS, Visitor, startBrowser, startServer } from "./visitor.js";

const browser = await startBrowser();
let server = await startServer();
test.after(() => Promise.all([browser.close(), server.stop()]));

/** @type {(claim: string, scene: (you: Visitor) => Promise<void>, viewport?: import("puppeteer-core").Viewport) => void} */
function at(claim, scene, viewport = LAPTOP) {
  test(claim, async () => {
    const you = await Visitor.arrive(browser, server.url, viewport);
    await scene(you);
    await you.leave();
  });
}

/** @type {(you: Visitor, selector: string) => Promise<{x: number, y: number}>} */
const centre = async (you, selector) =>
  (await you.page.$(selector))?.clickablePoint() ?? assert.fail(selector);

at("a stopped server is reported, and the game survives its restart", async (you) => {
  const restart = async () => (server = await startServer(new URL(server.url).port));
  await you.start("maya");
  await you.click("e2", "e4");
  await server.stop();
  await you.press("#download");
  await you.sees("#error", /does not answer/);
  await you.click("d2", "d3");
  await restart();
  await you.press("#error button");
  const moves = await you.moves();
  assert.deepEqual([moves.length, moves[2]], [4, "d3"]);
  await server.stop();
  await restart();
  await you.reload();
  assert.deepEqual(await you.moves(), moves);
});

at("a typed position and the present game are kept, and Back returns to that game", async (you) => {
  await you.start("kyarkwet");
  await you.playAnyTurn();
  const [moves, fen] = [await you.moves(), "k7/8/1K6/8/8/8/8/7R w"];
  await you.press("#position");
  await you.paste("#fen", fen);
  await you.press('label:has([value="maya"])');
  await you.press("#close");
  await you.press("#new");
  await you.press("#start");
  await you.closed();
  assert.equal((await you.squares(".occupied")).length, 3);
  await you.page.goBack();
  await you.sees("#title", /Kyar Kwet/);
  assert.deepEqual(await you.moves(), moves);
  await you.press("#open");
  assert.match(await you.text("#shelf"), /Maya Chess, as White.*Kyar Kwet, as Green/);
  await you.look("open");
  await you.press("#open-close");

  await you.page.evaluate(() => (location.hash = "0".repeat(32)));
  await you.sees("#error", /has the game at this address/);
  assert.equal(await you.page.$eval("#board", (board) => getComputedStyle(board).visibility), "hidden");
});

at(
  "a second tab follows the game, and another browser cannot move in a position that it has not shown",
  async (you) => {
    await you.start("maya", { preset: "chess" });
    const tab = await Visitor.arrive(browser, you.page.url().split("#")[0] ?? "", LAPTOP);
    const other = new Visitor(await (await browser.createBrowserContext()).newPage());
    for (const visitor of [tab, other]) await visitor.page.goto(you.page.url());
    await other.sees("#title", /Chess/);
    await you.page.bringToFront();
    await you.click("e2", "e4");
    await tab.sees("#moves", /e4.+/);
    await other.click("d2", "d4");
    assert.match(await other.text("#error"), /moved on/);
    assert.deepEqual(await other.moves(), await you.moves());
    await Promise.all([tab.page.close(), other.page.close()]);
  },
);

at(
  "a double tap neither places a king nor answers a question",
  async (you) => {
    await you.fillInForm("sittuyin");
    const start = await centre(you, "#start");
    await you.press("#start");
    await you.page.waitForFunction(() => !document.querySelector("dialog[open]"));
    await you.page.touchscreen.tap(start.x, start.y);
    await you.closed();
    assert.deepEqual(
      [(await you.squares(".occupied")).length, await you.text("#status")],
      [16, "Place your Min-gyi"],
    );

    await you.start("maya", { fen: "B7/1RkP4/1b2PK2/1bp5/8/8/8/8 w" });
    await you.click("b7", "c8", "c8");
    const [board, question] = await Promise.all(
      ["#board", "#question"].map(async (it) => (await you.page.$(it))?.boundingBox()),
    );
    assert.ok(
      board &&
        question &&
        question.y >= board.y + board.height &&
        question.y + question.height <= PHONE.height,
    );
  },
  PHONE,
);

at("every refused click has its reason, and the rules are a click away", async (you) => {
  for (const [game, fen, clicks, reason] of /** @type {const} */ ([
    ["sittuyin", "k7/2R5/1K6/8/8/8/8/8[] w", "c7 b7", /Not allowed.*stalemate/],
    ["sittuyin", "k7/8/1K6/4P3/8/8/8/F7[] w", "e5", /cannot promote now/],
    ["kyarkwet", "W:W1,9,10:B13,15,22,32", "h1", /must capture/],
    ["kyarkwet", "W:W9,12:B13,15,21,32", "b3 d5", /Not allowed.*most pieces/],
    ["maya", "", "g1", /no friend that has already moved/],
  ])) {
    await you.start(game, { fen });
    await you.click(...clicks.split(" "));
    await you.sees("#note", reason);
  }
  await you.press("#rules");
  assert.match(
    await you.text("#rules-text"),
    /Checkmate the other king.*A guard counts only once it has moved/,
  );
  await you.look("rules");
  await you.press("#rules-close");
});

at(
  "a placed king can be moved, a selected piece dragged, and a hint leaves the notes on",
  async (you) => {
    await you.start("sittuyin");
    await you.click("f2", "e3", "f2", "c2");
    assert.deepEqual([await you.label("c2"), await you.label("f2")], ["c2, Red Min-gyi", "f2, can go here"]);

    await you.start("maya");
    await you.press("#hint");
    await you.click("g1");
    assert.match(await you.text("#note"), /Hint: .*White knight/);
    const [from, to] = [await centre(you, '[data-square="g1"]'), await centre(you, '[data-square="f3"]')];
    await you.page.touchscreen.touchStart(from.x, from.y);
    await you.page.touchscreen.touchMove(to.x, to.y);
    await you.page.touchscreen.touchEnd();
    await you.sees("#moves", /Nf3/);
  },
  PHONE,
);

at("late drops and the other hand are shown, and moves have the record's numbers", async (you) => {
  const fen = "4r1r1/2kn4/2sfpppp/pppp4/4PPPP/PPPPFSN1/2S1NK2/1R1R4[sn] w - - 0 9 2,2";
  await you.start("sittuyin", { preset: "sittuyin-gollon-setup", fen });
  await you.click("a3", "a4");
  assert.match(await you.text("#note"), /Black played .@.*Black still has to place/);
  assert.match(await you.text("#terms"), /Gollon's set-up/);
  assert.equal(await you.page.$eval("#moves li", (row) => row.value), 9);
  assert.match((await you.moves()).join(" "), /^a4 .@..$/);

  await you.start("kyarkwet", { fen: "W:W10:B14" });
  await you.click("f3", "d5");
  assert.equal(await you.text("#status"), "You win: Black has no pieces left");
  assert.doesNotMatch(await you.text("body"), /\p{Script=Myanmar}/u);
});

at(
  "held sideways, a phone shows the whole board and the prompt",
  async (you) => {
    for (const selector of ["#board", "#status", "#hand"]) {
      const { y = -1, height = 0 } = (await (await you.page.$(selector))?.boundingBox()) ?? {};
      assert.ok(y >= 0 && y + height <= SIDEWAYS.height, selector);
    }
    assert.ok((await you.page.$eval(".rank", (label) => parseFloat(getComputedStyle(label).fontSize))) >= 12);
    await you.look("sideways");
  },
  SIDEWAYS,
);
