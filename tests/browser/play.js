// Plays all three games in Chromium. No test depends on which moves the opponent chooses.

import assert from "node:assert/strict";
import test from "node:test";

import { LAPTOP, PHONE, Visitor, startBrowser, startServer } from "./visitor.js";

/** @typedef {(you: Visitor) => Promise<void>} Scene */

/** @type {Record<string, Scene>} Each is played by mouse on a laptop, and by touch on a phone. */
const GAMES = {
  async "Sittuyin is arranged by hand, played, promoted in and won"(you) {
    await you.start("sittuyin");
    assert.equal(await you.text("#status"), "Place your Min-gyi");
    assert.equal((await you.squares(".target")).length, 12);
    await you.click("f2", "e3", "d2");
    await you.look("sittuyin-setup");
    await you.press('#hand [data-piece="R"]');
    assert.deepEqual(
      await you.squares(".target"),
      [..."abcdefgh"].map((file) => `${file}1`),
    );
    await you.click("b1", "d1", "f3", "c2", "g3");
    assert.match(await you.text("#moves"), /Red: Salin Kwet Pyaung/);
    assert.equal((await you.squares(".occupied")).length, 32);
    for (let turn = 0; turn < 3; turn++) await you.playAnyTurn();
    assert.equal((await you.moves()).length, 6);
    await you.click(...(await you.squares('[data-piece="N"]')).slice(0, 1));
    await you.look("sittuyin");

    await you.start("sittuyin", { fen: "k7/8/1K6/8/4P3/8/8/7R[] w" });
    await you.click("e4", "e5");
    await you.press('#question [data-piece="F"]');
    assert.equal(await you.label("e5"), "e5, Red Sit-ke");
    await you.press("#undo");
    await you.click("e4");
    await you.press('#choices [data-piece="F"]');
    assert.equal(await you.label("e4"), "e4, Red Sit-ke");
    await you.press("#undo");
    await you.click("h1", "h8");
    assert.equal(await you.text("#status"), "You win: checkmate");
  },

  async "Maya shows borrowed powers, and its first problem is begun with a Maya promotion"(you) {
    await you.start("maya");
    await you.click("b1");
    assert.deepEqual(await you.squares(".target"), ["a3", "c3"]);
    await you.click("c3", "d1");
    assert.equal(await you.label("d1"), "d1, White queen, moving as knight, selected");
    assert.deepEqual(await you.squares(".target"), ["e3"]);
    assert.ok((await you.squares("button:has(.powers)")).includes("d1"));
    await you.click("e3");
    for (let turn = 0; turn < 3; turn++) await you.playAnyTurn();
    await you.click(...(await you.squares("button:has(.powers)")).slice(0, 1));
    await you.look("maya");

    await you.start("maya", { fen: "B7/1RkP4/1b2PK2/1bp5/8/8/8/8 w" });
    await you.click("b7", "c8");
    assert.equal(
      (await you.text("#status")) + (await you.text("#question")),
      "Exchange the rook on c8?QueenKeep rookBishopKnight",
    );
    await you.look("maya-exchange");
    await you.press('#question [data-piece="Q"]');
    assert.match((await you.moves())[0] ?? "", /c8=Q/);

    await you.start("maya", { fen: "2R1B3/8/3P4/8/8/7k/8/K7 w" });
    await you.click("d6", "d7");
    await you.press('#question [data-piece="R"]');
    await you.press('#question [data-piece="N"]');
    assert.deepEqual(await you.squares(':is([data-piece="R"], [data-piece="N"])'), ["c8", "e8"]);
  },

  async "Kyar Kwet is played, jumped in step by step, and huffed in"(you) {
    await you.start("kyarkwet", { side: 1, level: 0 });
    for (let turn = 0; turn < 4; turn++) await you.playAnyTurn();
    assert.equal((await you.moves()).length, 9);

    await you.start("kyarkwet", { fen: "W:W1,2,K4,10:B14,23,K29,31,32" });
    assert.match(await you.text("#status"), /must capture/);
    await you.click("f3");
    assert.deepEqual(await you.squares(".target"), ["d5"]);
    await you.click("d5");
    assert.equal(await you.text("#status"), "Jump again");
    assert.deepEqual([await you.squares(".jumped"), await you.squares(".target")], [["e4"], ["b7"]]);
    await you.look("kyarkwet");
    await you.press("#cancel");
    await you.click("f3", "d5", "b7");
    assert.equal((await you.moves())[0], "10x19x28");

    await you.start("kyarkwet", { preset: "kyarkwet-huffing", side: 1, fen: "B:W5,13,16:B18,20,32:X13,16" });
    assert.deepEqual(await you.squares(".huffable"), ["a4", "g4"]);
    await you.look("kyarkwet-huff");
    await you.click("a4", "a8", "b7");
    assert.equal((await you.moves())[1], "h16,32-28");
  },

  async "the curtain hangs until a named opening is arranged"(you) {
    await you.fillInForm("sittuyin");
    await you.look("form");
    await you.press("#close");
    await you.start("sittuyin", { preset: "sittuyin-curtain", side: 1 });
    await you.click("c7");
    await you.press("#hint");
    await you.look("curtain");
    assert.equal((await you.squares(".occupied")).length, 17);
    assert.ok(await you.page.$("#curtain:not([hidden])"));
    await you.page.select("#opening", "Min Gyi Pone");
    await you.press("#arrange button");
    assert.match(await you.text("#moves"), /Black: [^@]*Min Gyi Pone/);
    assert.deepEqual(await you.squares('[data-piece="s"]'), ["b7", "d7"]);
    assert.ok(await you.page.$("#curtain[hidden]"));
  },
};

/** @type {Record<string, Scene>} */
const TOOLS = {
  async "a hint is drawn, the bar fills, and a game survives reloading and is downloaded"(you) {
    await you.start("maya", { preset: "chess", fen: "k7/8/1K6/8/8/8/8/7R w" });
    await you.page.waitForFunction(() =>
      document.querySelector("#figures")?.textContent?.includes("100% in 1"),
    );
    await you.press("#hint");
    assert.deepEqual([await you.text("#note"), await you.squares(".hinted")], ["Hint: Rh8#.", ["h1", "h8"]]);
    await you.look("hint");
    await you.click("h1", "h8");
    await you.page.reload();
    await you.settle();
    assert.equal(await you.text("#status"), "You win: checkmate");

    const [name, text = ""] = await you.download();
    assert.equal(name, "maya.pgn");
    assert.match(text, /\[Date "\d{4}\.\d\d\.\d\d"\].*1\. Rh8# 1-0/s);
  },

  async "pieces move by keyboard and by dragging, on a flipped board too"(you) {
    const { keyboard, mouse } = you.page;
    await you.start("maya", { preset: "chess" });
    for (const key of /** @type {const} */ (["Tab", "Enter", "ArrowUp", "ArrowUp", "Space"]))
      await keyboard.press(key);
    await you.settle();
    assert.equal((await you.moves())[0], "e4");

    await you.press("#undo");
    await you.press("#flip");
    const centre = async (/** @type {string} */ square) =>
      (await you.page.$(`[data-square="${square}"]`))?.clickablePoint() ?? assert.fail(square);
    const [from, to] = [await centre("g1"), await centre("f3")];
    assert.ok(from.y < to.y);
    await mouse.move(from.x, from.y);
    await mouse.down();
    await mouse.move(to.x, to.y, { steps: 3 });
    await mouse.up();
    await you.settle();
    assert.equal((await you.moves())[0], "Nf3");
  },

  async "Gollon's lifts and placed promotions can be made"(you) {
    await you.start("sittuyin", { preset: "sittuyin-gollon", fen: "k7/8/1K6/8/4P3/8/8/8[] w" });
    await you.click("e4", "e5");
    await you.press('#question [data-piece="F"]');
    assert.equal(await you.text("#status"), "Where does the new piece go?");
    await you.click("f4");
    assert.equal(await you.label("f4"), "f4, Red Sit-ke");

    const fen = "4r1r1/2knns2/2sfpppp/pppp4/4PPPP/PPPPFSN1/2S1NK2/1R1R4[] w - - 0 9 2,2";
    await you.start("sittuyin", { preset: "sittuyin-gollon-setup", fen });
    await you.click("b1");
    await you.press("#choices button");
    assert.equal(await you.text("#status"), "Place your Yattah");
  },

  async "a bad position is explained, as text"(you) {
    await you.fillInForm("sittuyin", { fen: "k7/8/1K6/8/8/8/8/7R[] <b>x</b>" });
    await you.press("#start");
    await you.page.waitForSelector("#form-error:not([hidden])");
    assert.match(await you.text("#form-error"), /side to move.*<b>x<\/b>/);
    await you.look("form-error");
  },
};

test("the page", async (context) => {
  const browser = await startBrowser();
  context.after(() => browser.close());
  const server = await startServer();
  context.after(server.stop);

  for (const [viewport, scenes] of /** @type {const} */ ([
    [LAPTOP, { ...GAMES, ...TOOLS }],
    [PHONE, GAMES],
  ])) {
    for (const [claim, scene] of Object.entries(scenes)) {
      await context.test(`${claim}, ${viewport.width} pixels wide`, async () => {
        const you = await Visitor.arrive(browser, server.url, viewport);
        await scene(you);
        await you.leave();
      });
    }
  }
});
