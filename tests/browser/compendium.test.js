// The compendium's page, used as a game master would. .ci/browser runs this.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { DESKTOP, PHONE, browser, finish, folder, isShown, press, textOf, tickwright } from "./harness.js";

const MARKUP = "<img src=x onerror=alert(1)>";

after(finish);

async function serve(address, ...options) {
  const child = spawn(process.env.TICKWRIGHT, ["compendium", "serve", "--listen", address, "--json", ...options], { stdio: ["ignore", "pipe", "inherit"] });
  const stop = () => (child.kill() ? once(child, "exit") : null);
  return { url: JSON.parse((await once(child.stdout, "data"))[0]).url, stop };
}

/** Opens the page of a new server for one test, which fails if the page's script does, or asks another server for anything. */
async function browse(use, { viewport = DESKTOP, options = [], hash = "" } = {}) {
  const [server, page, faults] = [await serve("127.0.0.1:0", ...options), await browser.newPage(), []];
  try {
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    page.on("request", (request) => [server.url, "data:"].some((own) => request.url().startsWith(own)) || faults.push(request.url()));
    await page.setViewport(viewport);
    await page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "reduce" }]);
    await page.goto(`${server.url}/${hash}`);
    await awaitText(page, "#light", "Connected");
    await page.waitForSelector(".chip");
    await use(page, server);
  } finally {
    await page.close();
    await server.stop();
  }
  assert.deepEqual(faults, []);
}

const click = (page, selector) => page.locator(selector).click();
const textsOf = (page, selector) => page.$$eval(selector, (found) => found.map((it) => it.textContent));
const awaitText = (page, selector, text) =>
  page.waitForFunction((selector, text) => document.querySelector(selector)?.textContent.includes(text), { polling: 50 }, selector, text);
const awaitTitles = (page, view, ...titles) =>
  page.waitForFunction((view, titles) => [...document.querySelectorAll(`#${view}[aria-busy=false] h3`)].map((it) => it.textContent).join("|") === titles, { polling: 50 }, view, titles.join("|"));
const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);

test("each key press searches, and the keyboard reaches a spell, its monsters and the way back", () =>
  browse(async (page) => {
    await awaitText(page, "#spells .count", "10 of ");
    assert.match(await textOf(page, "#spells .count"), /^10 of \d+ spells in \d+\.\d\d ms$/);
    await click(page, "#spells .more");
    await page.waitForSelector("#spells .more[hidden]");
    const all = await textsOf(page, "#spells h3");
    assert.equal(new Set(all).size, tickwright("compendium", "search").total);

    await press(page, "/", "f");
    await awaitTitles(page, "spells", "Fireball", "Flame Strike", "Fly");
    assert.equal(await page.$("#spells .description"), null);
    await press(page, "ArrowDown", "ArrowDown", "ArrowUp", "Enter");
    assert.ok(await isShown(page, "#spells .description"));
    await click(page, ".cast-by > summary");
    await click(page, ".cast-by li summary");
    await click(page, ".cast-by .links a");
    await awaitText(page, "#monsters .unfolded", "Defense");
    await page.goBack();
    await page.waitForSelector("#spells", { visible: true });
    assert.equal(await page.$eval("#spells [name=name]", (box) => box.value), "f");

    await page.keyboard.type("magik misile");
    await awaitText(page, "#spells .offers", "Did you mean:Magic Missile");
    await press(page, "Enter");
    await awaitTitles(page, "spells", "Magic Missile");
    assert.equal(await page.$eval("#spells [name=name]", (box) => box.value), "Magic Missile");
    assert.equal(await page.$("#spells .description"), null);
  }));

test("filters wait behind a toggle, keywords are marked, and the address keeps the search", () =>
  browse(async (page) => {
    assert.equal(await isShown(page, "#spell-filters"), false);
    await click(page, "#spells .toggle");
    await page.type("[name=misc]", "the healing");
    await click(page, "[name=classes][value=cleric]");
    await click(page, "[name=levels][value='1']");
    const expected = tickwright("compendium", "search", "--keywords", "heal", "--class", "cleric", "--level", 1).results.map(({ title }) => title);
    assert.ok(expected.length > 0);
    await awaitTitles(page, "spells", ...expected);
    const marks = await textsOf(page, "#spells mark");
    assert.ok(marks.length > 0 && marks.every((word) => /^heal/i.test(word)));

    await page.waitForFunction(() => location.hash.includes("levels=1"));
    await page.reload();
    await awaitTitles(page, "spells", ...expected);
    await page.waitForSelector("[name=classes][value=cleric]:checked");
    assert.equal(await textOf(page, "#spells .toggle"), "Filters 3");
    await click(page, "#spells .clear");
    await awaitText(page, "#spells .count", "10 of ");
  }));

test("on a phone, two teams get their odds and a fight to watch", () =>
  browse(async (page) => {
    await click(page, "#monsters .toggle");
    await page.select("[name=cr_min]", "9");
    await awaitTitles(page, "monsters", "Dawn Herald", "Kiln Drake");
    await click(page, "[aria-label='Add Dawn Herald to team A']");
    await page.focus("#monsters .results li:last-child summary");
    await press(page, "b", "b", "Enter");
    await awaitText(page, "#monsters .unfolded", "breath weapon");
    assert.equal(await overflow(page), 0);

    await press(page, "e");
    await page.reload();
    await page.waitForSelector("#odds[aria-busy=false] .verdict");
    assert.equal(await textOf(page, "#head-count"), "3");
    assert.match(await textOf(page, ".verdict"), /^Team A.*%.* to .*%Team B.*%$/);
    assert.match(await textOf(page, ".losses.side-1"), /2 × Kiln Drake\d\.\d\d\.\dSomeone dies in/);
    await awaitText(page, ".ignored details", "Dawn Herald");
    assert.ok(await isShown(page, ".ignored li"));
    assert.equal(await overflow(page), 0);
    assert.match(await page.$eval("#odds [download]", async (link) => (await fetch(link.href)).text()), /Battle\([^]*Kiln Drake/);

    const winner = (await textOf(page, ".watch a")).match(/Team [AB]/)[0];
    const opened = browser.waitForTarget((target) => target.url().includes("/encounter/fight"), { timeout: 120_000 });
    await click(page, ".watch a");
    const fight = await (await opened).page();
    await fight.waitForSelector("#app", { visible: true, timeout: 120_000 });
    await press(fight, "End");
    await awaitText(fight, "#ending", winner);
    await fight.close();
  }, { viewport: PHONE, hash: "#monsters" }));

test("the light tells of a lost server, and the search made meanwhile is answered on its return", () =>
  browse(async (page, server) => {
    await server.stop();
    await awaitText(page, "#light", "Reconnecting");
    await page.keyboard.type("bless");
    await awaitText(page, "#spells .count", "cannot be reached");
    Object.assign(server, await serve(new URL(server.url).host));
    await awaitText(page, "#light", "Connected");
    await awaitTitles(page, "spells", "Bless");
  }));

test("the odds are worked out again when the server returns with other numbers", () => {
  const sample = readFileSync(new URL("../../services/compendium/sample/monsters.html", import.meta.url), "utf8");
  writeFileSync(join(folder, "mighty.html"), sample.replace(/57(?= \(6d8\+30\))/, "57000"));
  tickwright("compendium", "crawl", "mighty.html", "--data", "mighty");
  return browse(async (page, server) => {
    await click(page, "#monsters .more");
    await click(page, "[aria-label='Add Peat Troll to team A']");
    await click(page, "[aria-label='Add Dawn Herald to team B']");
    await page.waitForSelector("#odds[aria-busy=false] .verdict");
    const before = await textOf(page, "#odds");
    await server.stop();
    Object.assign(server, await serve(new URL(server.url).host, "--data", join(folder, "mighty")));
    await page.waitForFunction((before) => document.getElementById("odds").textContent !== before, { polling: 50 }, before);
    assert.ok(await isShown(page, "#odds .verdict"));
  }, { hash: "#monsters" });
});

test("without a WebSocket, the page searches over plain HTTP", () =>
  browse(async (page) => {
    await page.evaluateOnNewDocument(() => {
      window.WebSocket = class extends WebSocket {
        constructor(url) {
          super(`${url}/nowhere`);
        }
      };
    });
    await page.reload();
    await page.waitForSelector("#light:not([data-state=connecting])");
    await page.keyboard.type("bless");
    await awaitTitles(page, "spells", "Bless");
    assert.equal(await textOf(page, "#light"), "HTTP only");
  }));

test("imported text and queries stay text, and only web addresses become links", () => {
  const spell = (name, url) => ({ name, url, Level: `bard 1, ${MARKUP}`, School: MARKUP, components: ["V"], description: `${MARKUP} ${"x".repeat(300)}`, [MARKUP]: MARKUP });
  writeFileSync(join(folder, "spells.json"), JSON.stringify([spell("first", "https://example.org/first"), spell(`second ${MARKUP}`, "javascript:alert(1)")]));
  writeFileSync(join(folder, "monsters.json"), JSON.stringify([{ name: MARKUP, spells: ["first", MARKUP], url: "data:text/html,x" }]));
  tickwright("compendium", "import", "spells.json", "monsters.json", "--data", "marked");
  return browse(async (page) => {
    await awaitText(page, "#spells .count", "2 of 2");
    for (let depth = 0; depth < 3; depth++) await page.$$eval("details:not([open]) > summary", (all) => all.forEach((it) => it.click()));
    assert.ok((await textOf(page, "#spells .description")).startsWith(MARKUP));
    assert.equal(await textOf(page, "#spells mark"), "img");
    assert.equal(await page.$("img"), null);
    assert.deepEqual(await page.$$eval("main a:not([href^='#'])", (links) => links.map((link) => link.href)), ["https://example.org/first"]);
    assert.equal(await overflow(page), 0);
  }, { viewport: PHONE, options: ["--data", join(folder, "marked")], hash: `#spells?${new URLSearchParams({ misc: MARKUP })}` });
});

test("the embers drift, but not for those who ask for less motion", () =>
  browse(async (page) => {
    const states = () => page.evaluate(() => [...new Set(document.getAnimations().map((animation) => animation.playState))]);
    assert.deepEqual(await states(), ["paused"]);
    await page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "no-preference" }]);
    assert.deepEqual(await states(), ["running"]);
  }));
