// Someone at the page, who uses only what is on the screen.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";

import puppeteer from "puppeteer-core";

/** @import { Browser, Page, Viewport } from "puppeteer-core" */

/** @type {Viewport} */
export const LAPTOP = { width: 1280, height: 720 };

/** @type {Viewport} */
export const PHONE = { width: 360, height: 740, deviceScaleFactor: 2, isMobile: true, hasTouch: true };

/** @type {Viewport} */
export const SIDEWAYS = { ...PHONE, width: 740, height: 360 };

export const BROWSERS = /** @type {const} */ (["chrome", "firefox"]);

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** Serves the files of a folder, and notes which were asked for. @param {string} folder */
export async function startFileServer(folder) {
  /** @type {string[]} */
  const served = [];
  const server = createServer(async (request, response) => {
    const name = new URL(request.url ?? "", "http://localhost").pathname.replace(/\/$/, "/index.html");
    const bytes = await readFile(join(folder, name)).catch(() => undefined);
    served.push(name);
    response.writeHead(bytes ? 200 : 404, {
      "Content-Type": TYPES[extname(name)] ?? "application/octet-stream",
    });
    response.end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}/`, served, stop: () => server.close().closeAllConnections() };
}

/** Starts `$KWET play`, with short searches. */
export async function startServer(port = "0") {
  const flags = [
    "--json",
    `--port=${port}`,
    "--seed=1",
    "--threads=1",
    "--player=builtin,nodes=300,ms=60000",
  ];
  const child = spawn(process.env.KWET ?? "kwet", ["play", ...flags], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = await once(createInterface(child.stdout), "line");
  return { url: String(JSON.parse(line).url), stop: () => child.kill() && once(child, "exit") };
}

/** @param {(typeof BROWSERS)[number]} browser */
export function startBrowser(browser = "chrome") {
  if (browser === "firefox") {
    return puppeteer.launch({ browser, executablePath: process.env.KWET_FIREFOX ?? "/usr/bin/firefox-esr" });
  }
  const executablePath = process.env.KWET_CHROMIUM ?? "/usr/bin/chromium";
  // Chromium's sandbox cannot run as root, as CI does.
  return puppeteer.launch({ executablePath, args: process.getuid?.() === 0 ? ["--no-sandbox"] : [] });
}

export class Visitor {
  /** @type {string[]} Script errors, breaches of the security policy, and requests to anywhere else. */
  faults = [];

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @type {(browser: Browser, url: string, viewport: Viewport) => Promise<Visitor>} */
  static async arrive(browser, url, viewport) {
    const visitor = new Visitor(await browser.newPage());
    const { page, faults } = visitor;
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("console", (line) => /Security Policy/.test(line.text()) && faults.push(line.text()));
    page.on(
      "request",
      (request) =>
        /^(blob|data):/.test(request.url()) || request.url().startsWith(url) || faults.push(request.url()),
    );
    // Firefox can be given a size, but no touch screen.
    const { width, height } = viewport;
    await page.setViewport(/firefox/i.test(await browser.version()) ? { width, height } : viewport);
    // The page's downloads are kept where a test can read them, in any browser.
    await page.evaluateOnNewDocument(() => {
      HTMLAnchorElement.prototype.click = function () {
        Object.assign(globalThis, { downloaded: this.download });
      };
      const create = URL.createObjectURL;
      URL.createObjectURL = (file) => create(Object.assign(globalThis, { file }).file);
    });
    await page.goto(url);
    await visitor.settle();
    return visitor;
  }

  async leave() {
    const overflow = await this.page.evaluate(() => document.body.scrollWidth - document.body.clientWidth);
    await this.page.close();
    assert.deepEqual(this.faults, []);
    assert.equal(overflow, 0);
  }

  /** Waits until the opponent has moved. */
  settle() {
    return this.page.waitForSelector('main[aria-busy="false"]');
  }

  /** @type {(selector: string) => Promise<void>} By finger on a phone, and otherwise by mouse. */
  async press(selector) {
    await (this.page.viewport()?.hasTouch ? this.page.tap(selector) : this.page.click(selector));
    await this.settle();
  }

  /** @type {(...squares: string[]) => Promise<void>} */
  async click(...squares) {
    for (const square of squares) await this.press(`[data-square="${square}"]`);
  }

  /** @type {(selector: string) => Promise<string>} */
  text(selector) {
    return this.page.$eval(selector, (element) => element.textContent ?? "");
  }

  /** @type {(selector: string) => Promise<string[]>} */
  squares(selector) {
    const names = (/** @type {Element[]} */ cells) =>
      cells.map((cell) => cell.getAttribute("data-square") ?? "");
    return this.page.$$eval(`#squares ${selector}`, names).then((found) => found.sort());
  }

  /** @type {(square: string) => Promise<string | null>} */
  label(square) {
    return this.page.$eval(`[data-square="${square}"]`, (cell) => cell.ariaLabel);
  }

  /** The moves in the list, without set-ups. */
  moves() {
    return this.page.$$eval("#moves li span", (spans) => spans.map((span) => span.textContent));
  }

  /** @type {(game: string, terms?: {preset?: string, side?: number, level?: number, fen?: string}) => Promise<void>} */
  async fillInForm(game, { preset = game, side = 0, level = 20, fen } = {}) {
    await this.press("#new");
    await this.press(`label:has([value="${game}"])`);
    await this.page.select("#preset", preset);
    await this.press(`#sides label:has([value="${side}"])`);
    await this.page.select("#level", String(level));
    if (fen) {
      if (!(await this.page.$("#more[open]"))) await this.press("#more summary");
      await this.paste("#fen", fen);
    }
  }

  /** @type {Visitor["fillInForm"]} */
  async start(game, terms) {
    await this.fillInForm(game, terms);
    await this.press("#start");
    await this.closed();
  }

  /** Waits until a dialogue has closed, and the second half of a double tap is no longer expected. */
  async closed() {
    await this.page.waitForFunction(() => !document.querySelector("dialog[open]"));
    await this.settle();
    await new Promise((resolve) => setTimeout(resolve, 600));
  }

  /** @type {(selector: string, text: string) => Promise<void>} */
  async paste(selector, text) {
    await this.page.focus(selector);
    await this.page.$eval(
      selector,
      (box, value) => Object.assign(box, { value }).dispatchEvent(new Event("input", { bubbles: true })),
      text,
    );
  }

  /** @type {(text: string) => Promise<void>} */
  async analyse(text) {
    await this.press("#open");
    await this.paste("#record", text);
    await this.press("#open-text");
    await this.closed();
  }

  /** @type {(selector: string, pattern: RegExp) => Promise<void>} Waits until an element says something. */
  async sees(selector, pattern) {
    const says = (/** @type {string} */ where, /** @type {string} */ source) =>
      new RegExp(source).test(document.querySelector(where)?.textContent ?? "");
    await this.page
      .waitForFunction(says, { polling: 50 }, selector, pattern.source)
      .catch(async () => assert.match(await this.text(selector), pattern));
  }

  /** The name and the text of the file that Download gives. */
  async download() {
    await this.page.evaluate("downloaded = undefined");
    await this.press("#download");
    await this.page.waitForFunction("globalThis.downloaded");
    return /** @type {string[]} */ (
      await this.page.evaluate("file.text().then((text) => [downloaded, text])")
    );
  }

  async reload() {
    await this.page.reload();
    await this.settle();
  }

  /** Makes one whole turn by clicking whatever is marked, unless the game is over. */
  async playAnyTurn() {
    const before = await this.text("#moves");
    while ((await this.text("#moves")) === before && !(await this.page.$("#turn.over"))) {
      const offers = ["#question button", ".target", "#choices .primary", ".movable", ".huffable"];
      const found = await Promise.all(offers.map((offer) => this.page.$(offer)));
      await this.press(offers[found.findIndex(Boolean)] ?? assert.fail("nothing is marked"));
    }
  }

  /** @type {(name: string) => Promise<void>} Keeps a screenshot, if `$KWET_SCREENSHOTS` names a folder. */
  async look(name) {
    const folder = process.env.KWET_SCREENSHOTS;
    if (!folder) return;
    await new Promise((resolve) => setTimeout(resolve, 800));
    await this.page.screenshot({ path: `${folder}/${name}-${this.page.viewport()?.width}.png` });
  }
}
