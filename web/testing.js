// Serves web/dist from a sub-path, and drives it in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname } from "node:path";
import { chromium } from "playwright-core";

const FOLDER = "/some/folder/";
const TYPES = { ".html": "text/html", ".js": "text/javascript" };

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

export async function openSite() {
  const server = createServer(async (request, response) => {
    const name = request.url === FOLDER ? "index.html" : basename(request.url);
    const bytes = await readFile(new URL(`dist/${name}`, import.meta.url)).catch(() => undefined);
    if (!bytes || !request.url.startsWith(FOLDER)) return response.writeHead(404).end();
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    response.writeHead(200, { "Content-Type": type, "Content-Length": bytes.length }).end(bytes);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${server.address().port}${FOLDER}`;
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  });

  return {
    url,
    /** Runs `test` on a fresh visitor's page, and fails on any error in its console or request to another origin. */
    async visit(address, device, test, prepare = async () => {}) {
      const context = await browser.newContext(device);
      const page = await context.newPage();
      const errors = [];
      page.setDefaultTimeout(120_000);
      page.on("pageerror", (error) => errors.push(String(error)));
      page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      page.on("request", (request) => /^http/.test(request.url()) && !request.url().startsWith(url) && errors.push(request.url()));
      try {
        await prepare(page);
        await page.goto(url + address);
        await test(new Game(page));
      } finally {
        await context.close();
        assert.deepEqual(errors, []);
      }
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

/** The page's title tells the state, as a window's does. */
class Game {
  constructor(page) {
    this.page = page;
  }

  async expect(title) {
    const found = this.page.waitForFunction((text) => document.title.includes(text), title, { polling: 50 });
    await found.catch(async () => assert.fail(`the title is "${await this.page.title()}", not "${title}"`));
  }

  async expectAddress(start) {
    await this.page.waitForFunction((text) => location.hash.startsWith(text), start, { polling: 50 });
    return new URL(this.page.url()).hash;
  }

  async press(key, title) {
    await this.page.keyboard.press(key);
    if (title) await this.expect(title);
  }

  /** Lets what has been sent reach the screen. */
  async settle() {
    for (let frame = 0; frame < 5; frame++) await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  async click(x, y) {
    await this.page.mouse.move(x, y);
    await this.settle();
    await this.page.mouse.click(x, y);
    await this.settle();
  }

  /** Each step holds the place of each finger. */
  async touch(...steps) {
    const session = await this.page.context().newCDPSession(this.page);
    // All at once: waiting out a slow frame between two would turn a tap into a long press.
    const send = (type, fingers) => session.send("Input.dispatchTouchEvent", { type, touchPoints: fingers.map(([x, y], id) => ({ x, y, id })) });
    const sent = steps.map((fingers, number) => send(number ? "touchMove" : "touchStart", fingers));
    await Promise.all([...sent, send("touchEnd", [])]);
    await this.settle();
  }

  /** The file that `act` downloads. */
  async download(act) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), act()]);
    return download;
  }
}
