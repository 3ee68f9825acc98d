// The analysis board, and the report of an opening tree, in both browsers.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";

import { BROWSERS, LAPTOP, PHONE, Visitor, startBrowser, startServer } from "./visitor.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const CHAMPIONSHIP = readFileSync(
  new URL("../../crates/kwet-record/tests/data/book.txt", import.meta.url),
  "utf8",
);

/** @type {(line: string) => any} */
const kwet = (line) =>
  JSON.parse(
    execFileSync(process.env.KWET ?? "kwet", [...line.split(" "), "--json"], {
      encoding: "utf8",
      stdio: "pipe",
    }),
  );

const { root } = kwet(
  "explore kyarkwet --player builtin,nodes=4,tables=0 --games 60 --max-plies 30 --out tree",
);

/** @type {Record<string, (you: Visitor) => Promise<void>>} */
const SCENES = {
  async "a variation at a championship game's worst mistake survives a reload and a download"(you) {
    await you.analyse(CHAMPIONSHIP);
    await you.page.waitForSelector('#review[data-done="true"]');
    await you.press("#worst");
    await you.sees("#note", /is an? (blunder|mistake|inaccuracy)/);
    const mistake = await you.text("#moves [aria-current]");
    await you.page.waitForSelector("#arrows g");
    await you.look("analysis");
    await you.press("#back");
    await you.sees("#lines-list", /%|#/);
    const lines = await you.page.$$eval("#lines-list button", (all) =>
      all.map((line) => line.lastChild?.textContent?.split(" ")[0] ?? ""),
    );
    await you.press(`#lines-list button:nth-child(${1 + lines.findIndex((san) => !mistake.includes(san))})`);
    await you.playAnyTurn();
    await you.paste("#comment", MARKUP);
    const variation = await you.text(".variation");
    await you.reload();
    assert.equal(await you.text(".variation"), variation);

    const [name = "", text = ""] = await you.download();
    writeFileSync(name, text);
    assert.equal(kwet(`analyse ${name} --player builtin,nodes=1`).games[0].moves.length, 49);
    await you.analyse(text);
    assert.ok((await you.text("#moves")).includes(variation) && variation.includes(MARKUP), variation);
    assert.equal(await you.page.$("img"), null);
  },

  async "keys step through a game, tags stay text, and a bad record is explained"(you) {
    await you.analyse(`[White "${MARKUP}"]\n[Variant "maya"]\n1. e4 {${MARKUP}} e5 (1... c5) 2. Nf3 *`);
    assert.equal(await you.text("#terms"), `${MARKUP} against ?`);
    for (const [key, current] of /** @type {const} */ ([
      ["End", /Nf3/],
      ["ArrowLeft", /e5/],
      ["Home"],
      ["ArrowRight", /e4/],
    ])) {
      await you.page.keyboard.press(key);
      await (current ? you.sees("#moves [aria-current]", current) : you.settle());
    }
    await you.press(".variation button");
    await you.press("#promote");
    assert.match(await you.text(".variation"), /e5.*Nf3/);
    await you.look("analysis-maya");
    await you.press("#open");
    await you.paste("#record", "1. e4 e5 2. Ke3");
    await you.press("#open-text");
    await you.sees("#open-error", /Line 1.*Ke3/);
    assert.equal(await you.page.$("img"), null);
  },

  async "a game that is played can be analysed, with its exact result"(you) {
    await you.start("sittuyin", { fen: "k7/8/1K6/8/8/8/8/7R[] w" });
    await you.click("h1", "h8");
    await you.press("#analyse");
    await you.sees("#status", /Red wins/);
    await you.press("#back");
    await you.sees("#depth", /Solved exactly: Red wins/);
  },

  async "an opening tree is walked in its report, and shown beside the board"(you) {
    const [first] = root.moves;
    await you.press("#open");
    await /** @type {any} */ (await you.page.$("#file")).uploadFile(resolve("tree/tree.json"));
    await you.closed();
    await you.sees("#statistics", new RegExp(`${first.san}${first.games}`));
    await you.press("#statistics button");
    await you.sees("#statistics", new RegExp(first.moves[0].san));
    await you.look("analysis-kyarkwet");

    await you.page.goto(pathToFileURL("tree/report.html").href);
    await you.page.click(".explorer tbody button");
    assert.deepEqual(
      [await you.text(".explorer figcaption"), await you.text(".explorer h3")],
      [first.fen, "Black to move"],
    );
    await you.look("tree");
    you.faults = you.faults.filter((fault) => !fault.startsWith("file:"));
  },
};

for (const name of BROWSERS) {
  test(name, async (context) => {
    const [browser, server] = await Promise.all([startBrowser(name), startServer()]);
    context.after(() => Promise.all([browser.close(), server.stop()]));
    for (const viewport of [LAPTOP, PHONE]) {
      for (const [claim, scene] of Object.entries(SCENES)) {
        await context.test(`${claim}, ${viewport.width} pixels wide`, async () => {
          const you = await Visitor.arrive(browser, server.url, viewport);
          await scene(you);
          await you.leave();
        });
      }
    }
  });
}
