// The built site in a real browser. FIREMAZE names the desktop program that it is compared with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { DESKTOP, openSite, PHONE } from "./testing.js";

const site = await openSite();
const scratch = mkdtempSync(join(tmpdir(), "firemaze-site-"));
after(() => site.close().then(() => rmSync(scratch, { recursive: true })));

const desktop = (line) => execFileSync(process.env.FIREMAZE, line.split(" "), { cwd: scratch, stdio: "pipe" });

/** The rows of a results folder, without their thinking times. */
function trials(folder) {
  const [header, ...rows] = readFileSync(join(scratch, folder, "trials.csv"), "utf8").trim().split("\n").map((row) => row.split(","));
  return rows.map((row) => ({ ...Object.fromEntries(header.map((name, column) => [name, row[column]])), think_us: null }));
}

async function winFirstLevel(game) {
  await game.expect("Play: move 0");
  await game.press("ArrowRight", "move 4 ");
  await game.press("ArrowDown", "move 16 ");
  await game.press("ArrowRight", "escaped in 22");
}

test("the download is at most 6 MB", () => {
  const dist = new URL("dist/", import.meta.url);
  const sizes = readdirSync(dist).map((name) => gzipSync(readFileSync(new URL(name, dist))).length);
  assert.ok(sizes.reduce((sum, size) => sum + size) <= 6_000_000, String(sizes));
});

test("a level is won by keys, and its progress outlasts the page", () =>
  site.visit("", DESKTOP, async (game) => {
    await winFirstLevel(game);
    await game.press("Enter");
    const second = await game.expectAddress("#level-2/");
    await game.page.reload();
    await game.expect("Play: move 0");
    assert.equal(await game.expectAddress("#level-2/"), second);
    await game.page.goto("about:blank");
    await game.page.goto(site.url);
    assert.equal(await game.expectAddress("#level"), second);
  }));

test("a level is won by swipes and taps on a phone", () =>
  site.visit("", PHONE, async (game) => {
    await game.expect("Play: move 0");
    await game.touch([[100, 300]], [[160, 305]]);
    await game.expect("move 4 ");
    // The person, and then the exit.
    await game.touch([[277, 346]]);
    await game.expect("move 16 ");
    await game.touch([[362, 262]]);
    await game.expect("escaped in 22");
  }));

test("it plays where storage is blocked", () =>
  site.visit("", DESKTOP, winFirstLevel, (page) =>
    page.addInitScript(() => {
      const refuse = () => {
        throw new DOMException("blocked", "SecurityError");
      };
      Object.defineProperty(window, "localStorage", { get: refuse });
    }),
  ));

test("the daily board is the desktop's", () => {
  const pinned = readFileSync(new URL("../tests/it/puzzles.rs", import.meta.url), "utf8").match(/FM2-\w+/)[0];
  const isPinned = async (game) => assert.equal(await game.expectAddress("#daily/"), `#daily/${pinned}`);
  return site.visit("#daily", { ...DESKTOP, timezoneId: "UTC" }, isPinned, (page) =>
    page.addInitScript(() => {
      const shift = Date.UTC(2027, 0, 4, 12) - Date.now();
      window.Date = class extends Date {
        constructor(...parts) {
          super(...(parts.length ? parts : [Date.now()]));
        }
        static now() {
          return super.now() + shift;
        }
      };
    }),
  );
});

test("a link opens a race that ends as on the desktop, and Back returns to it", () => {
  desktop("batch --layout ship --dim 25 --mazes 1 --fires 1 --q 0.1 --strategies flare --out ship");
  const [{ code, steps }] = trials("ship");
  return site.visit(`#watch/${code}/flare`, DESKTOP, async (game) => {
    await game.expect("Watch: running");
    await game.press("End", `finished at tick ${steps} `);
    await game.press("3");
    await game.expectAddress("#search/");
    await game.page.goBack();
    await game.expect("Watch");
    assert.equal(await game.expectAddress("#watch"), `#watch/${code}/flare`);

    await game.click(1003, 170);
    const film = await game.download(() => game.click(1030, 203));
    assert.equal(readFileSync(await film.path()).subarray(0, 6).toString(), "GIF89a");
  });
});

test("a race from a link can be searched for an upset", () =>
  site.visit("#watch/FM2-00FHW00Y5W00001G8R/plan-once,ember", DESKTOP, async (game) => {
    await game.expect("Watch: running");
    await game.settle();
    await game.press("u");
    await game.page.waitForURL((url) => /^#watch\/(?!FM2-00FHW00Y5W00001G8R)\w+-\w+\/plan-once,ember$/.test(url.hash));
  }));

test("a damaged link, and one past the browser's limit, leave a board to play", async () => {
  desktop("batch --dim 257 --mazes 1 --fires 1 --q 0.1 --strategies replan --out large");
  const [{ code }] = trials("large");
  for (const link of [code.slice(0, -3), code]) {
    await site.visit(`#${link}`, DESKTOP, async (game) => {
      await game.expectAddress("#level-1/");
      await game.press("ArrowRight", "move 4 ");
    });
  }
});

test("a sweep downloads with the desktop's rows, and the desktop plots it", () =>
  site.visit("#lab", DESKTOP, async (game) => {
    await game.expect("Lab: ready");
    // The number of mazes.
    await game.click(1230, 369);
    await game.page.keyboard.type("3\n", { delay: 200 });
    await game.settle();
    await game.press("r", "Lab: done");
    const results = await game.download(() => game.click(1140, 142));
    execFileSync("python3", ["-m", "zipfile", "--extract", await results.path(), join(scratch, "browser")]);
    desktop("plot browser");
    assert.ok(readdirSync(join(scratch, "browser")).includes("success.png"));
    desktop("batch --dim 30 --mazes 3 --q 0:1:0.1 --out desktop");
    assert.deepEqual(trials("browser"), trials("desktop"));
  }));

test("a map opens from a drop and from the dialog, and downloads", () =>
  site.visit("", DESKTOP, async (game) => {
    await game.expect("Play: move 0");
    await game.page.evaluate(() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["S.#\r\n..G\r\n"], "dropped.txt"));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    });
    await game.expect("Edit: dropped.txt");
    const [chooser] = await Promise.all([game.page.waitForEvent("filechooser"), game.click(1000, 340)]);
    await chooser.setFiles({ name: "picked.txt", mimeType: "text/plain", buffer: Buffer.from("S^.\n..G") });
    await game.expect("Edit: picked.txt");
    const saved = await game.download(() => game.click(1066, 340));
    assert.equal(readFileSync(await saved.path(), "utf8"), "S^.\n..G\n");
  }));

test("without WebGL 2 it says so", () =>
  site.visit(
    "",
    DESKTOP,
    (game) => game.page.getByText("It needs WebGL 2").waitFor(),
    (page) => page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null)),
  ));
