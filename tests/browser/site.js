// The static site, from a plain file server, in both browsers.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { gzipSync } from "node:zlib";

import { BROWSERS, LAPTOP, Visitor, startBrowser, startFileServer } from "./visitor.js";

const folder = process.env.KWET_SITE ?? "site";

/** Each is soon lost by someone who makes the first move that is offered. */
const ENDINGS = {
  sittuyin: "r6r/3k4/8/8/8/8/P7/4K3[] w",
  maya: "q3k2r/8/8/8/8/8/P7/4K3 w",
  kyarkwet: "W:W1,2:BK29,K30,K31,K32,21,22",
};

for (const name of BROWSERS) {
  test(name, async (context) => {
    const [browser, server] = await Promise.all([startBrowser(name), startFileServer(folder)]);
    context.after(() => Promise.all([browser.close(), server.stop()]));
    const you = await Visitor.arrive(browser, server.url, LAPTOP);
    const fetched = [...new Set(server.served)];
    assert.deepEqual(
      fetched.filter((file) => file.endsWith(".kwet")),
      ["/models/sittuyin.kwet"],
    );
    const sizes = fetched
      .filter((file) => !/\.(kwet|ico)$/.test(file))
      .map((file) => gzipSync(readFileSync(join(folder, file))).length);
    const bytes = sizes.reduce((sum, size) => sum + size);
    context.diagnostic(`${bytes} bytes, compressed`);
    assert.ok(bytes < 1e6);

    for (const [game, fen] of Object.entries(ENDINGS)) {
      await you.start(game, { level: 11, fen: process.env.KWET_WHOLE_GAMES ? "" : fen });
      if (await you.page.$("#arrange:not([hidden])")) await you.press("#arrange button");
      while (!(await you.page.$("#turn.over"))) await you.playAnyTurn();
      context.diagnostic(`${game}: ${await you.text("#status")}, after ${(await you.moves()).length} plies`);
    }

    await you.start("maya");
    await you.click("e2");
    await you.page.click('[data-square="e4"]');
    await you.page.click("#flip");
    assert.match(await you.text("#status"), /thinking/);
    assert.equal(await you.page.$eval("#squares button", (corner) => corner.dataset.square), "h1");
    await you.settle();

    const moves = await you.moves();
    server.stop();
    await you.reload();
    assert.deepEqual(await you.moves(), moves);
    await you.playAnyTurn();
    await you.press("#analyse");
    await you.sees("#lines-list", /%/);
    await you.start("sittuyin");
    await you.fillInForm("sittuyin", { preset: "sittuyin-modern" });
    await you.press("#start");
    await you.sees("#form-error", /not been downloaded/);
    await you.leave();
  });
}
