// The page, used as a person uses it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import { settled, start } from "./harness.js";

/** @import {BrowserContextOptions, Locator, Page} from "playwright-core" */

const { url, browser, stop } = await start(["--rules", "sotho", "--cows", "4"], ["--all"]);
after(stop);

/**
 * A test on a fresh page. It fails on a script error, a breach of the policy or a foreign request.
 * @param {string} name
 * @param {(page: Page) => Promise<void>} steps
 * @param {BrowserContextOptions} [device]
 */
function onPage(name, steps, device = {}) {
  test(name, async () => {
    const page = await browser.newPage(device);
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => /Policy|Trusted/.test(line.text()) && faults.push(line.text()));
    page.on("request", (request) => request.url().includes(url) || faults.push(request.url()));
    await visit(page, url);
    await steps(page);
    assert.deepEqual(faults, []);
    await page.close();
  });
}

/** @type {(page: Page, address: string) => Promise<void>} */
async function visit(page, address) {
  await page.goto("about:blank");
  await page.goto(address);
  await settled(page);
}

/** @type {(page: Page, name: string) => Locator} */
const point = (page, name) => page.locator(`[data-point="${name}"]`);

/** @type {(page: Page, id: string) => Promise<string>} */
const text = (page, id) => page.locator(`#${id}`).innerText();

/** @type {(page: Page) => Promise<string>} */
const moves = async (page) =>
  (await page.locator("#moves button").allInnerTexts()).join(" ").replaceAll("?", "");

/** @type {(page: Page, names: string) => Promise<void>} */
async function pick(page, names) {
  for (const name of names.split(" ")) {
    await point(page, name).click();
    await settled(page);
  }
}

/** @type {(page: Page, name: string) => Promise<void>} */
async function press(page, name) {
  await page.getByRole("button", { name, exact: true }).click();
  await settled(page);
}

/** @type {(page: Page, id: string, value: string) => Promise<void>} */
async function select(page, id, value) {
  await page.locator(`#${id}`).selectOption(value);
  await settled(page);
}

onPage("a game with a shot is played, undone, redone and restored from its link", async (page) => {
  assert.match(await point(page, "d4").innerText(), /^[WDL]\d*$/);
  assert.equal(await page.locator("#plies button").count(), 25);
  await pick(page, "a7 c5 d7 d5 g7");
  assert.match(await text(page, "prompt"), /Pick a cow to shoot/);
  await pick(page, "d5");
  const [shot, list] = ["WWW...../......../B......./. b 1,2", "start 1. a7 c5 2. d7 d5 3. g7xd5"];
  assert.deepEqual([await text(page, "position"), await moves(page)], [shot, list]);

  await press(page, "Undo");
  assert.equal(await text(page, "position"), "WW....../......../BB....../. w 2,2");
  await visit(page, page.url());
  assert.equal(await moves(page), list);
  assert.equal(await point(page, "d5").locator(".cow.black").count(), 1);
  await press(page, "Redo");
  assert.equal(await text(page, "position"), shot);
});

onPage("cows are dragged to place, fly and shoot", async (page) => {
  await page.locator("#white-hand .draggable").dragTo(point(page, "d4"));
  await settled(page);
  assert.equal(await moves(page), "start 1. d4");

  await visit(page, `${url}#position=WW....W./B.B...../....B.../. w 0,0`);
  await point(page, "a1").dragTo(point(page, "g7"));
  await point(page, "b6").dragTo(page.locator("h1"));
  await settled(page);
  assert.equal(await moves(page), "start 1. a1-g7xb6");
  assert.match(await text(page, "verdict"), /Black has fewer than three cows/);
});

onPage("the keyboard alone plays and undoes", async (page) => {
  for (const key of ["Tab", "Tab", "ArrowRight", "ArrowDown", "Enter"])
    await page.keyboard.press(key);
  await settled(page);
  assert.equal(await moves(page), "start 1. d6");
  await page.keyboard.press("u");
  await settled(page);
  assert.match(await text(page, "position"), /w 4,4$/);
});

onPage("the program plays either side, and undo takes back its reply too", async (page) => {
  await select(page, "opponent", "black");
  await pick(page, "a7");
  assert.match(await text(page, "position"), /w 3,3$/);
  await press(page, "Undo");
  assert.match(await text(page, "position"), /w 4,4$/);
  await select(page, "opponent", "white");
  assert.match(await text(page, "position"), /b 3,4$/);
  assert.match(await text(page, "summary"), /White made no mistake/);

  await page.getByLabel("Show outcomes").uncheck();
  await settled(page);
  assert.equal(await text(page, "verdict"), "Black to move.");
  assert.doesNotMatch((await text(page, "board")) + (await text(page, "plies")), /[WDL]/);
});

onPage("a pasted record shows its mistakes, and its words stay text", async (page) => {
  const markup = "<img src=x onerror=alert(1)>";
  await page.getByText("Open a game").click();
  await page
    .getByLabel("Paste PGN")
    .fill(`[White "${markup}"]\n{${markup}} 1. a7 c5 2. d7 d5 3. g7xd5 *\n1. a7 a7 *`);
  await press(page, "Read");
  assert.equal(await text(page, "players"), `${markup} against Black`);
  assert.equal(await text(page, "comment"), markup);
  assert.equal(await page.locator("img").count(), 0);
  assert.match(await text(page, "games"), /Game 2, ply 2: a7 is illegal/);

  await press(page, "Next mistake");
  assert.match(
    await text(page, "mistake"),
    /turned a \w+ into a \w+\. The \w+ was kept by [a-g]\d/,
  );
  const download = page.waitForEvent("download");
  await press(page, "Save as PGN");
  assert.match(readFileSync(await (await download).path(), "utf8"), /kept by/);
});

onPage("a file in UTF-16 and ring names opens", async (page) => {
  const buffer = Buffer.from("\ufeff1. E1 R1\r\n2. E2", "utf16le");
  await page.getByText("Open a game").click();
  await page
    .getByLabel("Or open a file")
    .setInputFiles({ name: "game.txt", mimeType: "text/plain", buffer });
  await settled(page);
  assert.equal(await moves(page), "start 1. a7 c5 2. d7");
});

onPage("the editor explains an invalid position, and sets a valid one", async (page) => {
  await press(page, "Edit position");
  await press(page, "Clear the board");
  await pick(page, "a7 d7 g4 b6 b6 f6 f6");
  await press(page, "Use this position");
  assert.match(await text(page, "error"), /fewer than three cows/);
  await pick(page, "e3 e3");
  await press(page, "Use this position");
  assert.equal(await text(page, "position"), "WW.W..../B.B...../....B.../. w 0,0");
  assert.match(await text(page, "verdict"), /White to move wins, 1 ply/);
});

onPage(
  "rules without tables get their own board, and the command that solves them",
  async (page) => {
    await select(page, "rules", "nine-men");
    assert.equal(await page.locator(".point").count(), 24);
    await visit(page, `${page.url()}&position=WW.W..../B......./..B...B. b 0,0`);
    assert.match(await text(page, "notices"), /morabaraba solve --rules nine-men --up-to 6/);
    await select(page, "opponent", "black");
    assert.match(await text(page, "notices"), /no longer perfect/);

    await visit(
      page,
      `${url}#rules=tournament&position=WW.W..../B.B...../....B... w 0,0 clock=3 ban=g4-g7`,
    );
    assert.match(await text(page, "prompt"), /3 of 20 plies\. White may not play g4-g7/);
  },
);

onPage("with no tables the page follows the Sotho strategy, and says when it is left", async (page) => {
  await select(page, "rules", "sotho");
  await select(page, "opponent", "black");
  for (let move = 0; move < 5; move++) {
    await page.locator("#plies .recommended").click();
    await settled(page);
  }
  assert.match(await text(page, "verdict"), /White to move wins/);
  assert.match(await text(page, "notices"), /comes from the built-in winning strategy/);
  assert.equal(await page.locator(".point.recommended").count(), 1);

  await visit(page, `${url}#rules=sotho&moves=d4+d5+a7+c4+g7+e4+g1+d3+a1+b4`);
  assert.match(await text(page, "notices"), /the outcome is no longer known/);
});

onPage("a broken link says why, and leaves a board", async (page) => {
  await visit(page, `${url}#moves=a7+a7`);
  assert.match(await text(page, "error"), /ply 2, a7, is illegal/);
  await pick(page, "d4");
  assert.equal(await moves(page), "start 1. d4");
});

onPage(
  "a phone's screen holds the page, and a finger plays",
  async (page) => {
    await point(page, "g1").tap();
    await settled(page);
    assert.equal(await moves(page), "start 1. g1");
    assert.equal(await page.locator("html").evaluate((html) => html.scrollWidth), 360);
  },
  { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
);
