// The bot server's admin page, used as an operator would. .ci/browser runs this.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";

import { DESKTOP, PHONE, browser, finish, isShown, textOf } from "./harness.js";

const MARKUP = "<img src=x onerror=alert(1)>";

const game = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
await once(game, "listening");

after(() => {
  game.closeAllConnections();
  game.close();
  return finish();
});

/** Opens the page of a new server for one test, which fails if the page's script does. */
async function administer(use, { viewport = DESKTOP, token = "" } = {}) {
  const env = { ...process.env, TICKWRIGHT_BOTS_TOKEN: token };
  const server = spawn(process.env.TICKWRIGHT, ["bots", "serve", "--listen", "127.0.0.1:0", "--json"], { env, stdio: ["ignore", "pipe", "inherit"] });
  const [page, faults] = [await browser.newPage(), []];
  try {
    const { url } = JSON.parse((await once(server.stdout, "data"))[0]);
    const call = (method, path, body) => fetch(url + path, { method, body: JSON.stringify(body) });
    const create = (uuid, lua_script) => call("POST", "/boxes", { uuid, lua_script, timer_interval: 0.2, host: "127.0.0.1", port: game.address().port });
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    page.on("dialog", (dialog) => dialog.accept());
    await page.setViewport(viewport);
    await page.goto(url);
    await use(page, { url, call, create, server });
  } finally {
    await page.close();
    server.kill();
  }
  assert.deepEqual(faults, []);
}

const click = (page, selector) => page.locator(selector).click();
const fill = (page, selector, text) => page.locator(selector).fill(text);
const awaitText = (page, selector, text) =>
  page.waitForFunction((selector, text) => document.querySelector(selector)?.textContent.includes(text), { polling: 50 }, selector, text);

test("a box is created, watched, fed, evaluated and deleted", () =>
  administer(async (page, { call }) => {
    await click(page, "#new");
    await fill(page, "[name=uuid]", "gate");
    await fill(page, "[name=url]", `http://127.0.0.1:${game.address().port}/game`);
    await click(page, "#create .primary");
    await awaitText(page, "#events", "call 1 ");
    await awaitText(page, "#charts figure:nth-child(2) small", "peak 1");

    await click(page, "#rows button");
    const posted = once(game, "request");
    await fill(page, "#update input", '{"level": 4}');
    await click(page, "#update button");
    assert.equal((await posted)[0].url, "/game/alarm");
    await click(page, "#evaluate");
    await awaitText(page, "#result", 'returned alarm {"level":4}');

    await click(page, "#delete");
    await page.waitForSelector("#no-boxes", { visible: true });
    assert.equal((await call("GET", "/boxes/gate")).status, 404);
  }));

test("a script that does not compile is shown at its line", () =>
  administer(async (page) => {
    await click(page, "#new");
    await fill(page, "[name=lua_script]", "function box()\n  x = = 1\nend");
    await click(page, "#create .primary");
    await awaitText(page, "#create-error", "script.lua:2:");
    assert.equal(await page.$eval("[name=lua_script]", (area) => area.value.slice(area.selectionStart, area.selectionEnd)), "  x = = 1");
  }));

test("the debug stream follows one box, and a box's text stays text", () =>
  administer(async (page, { create }) => {
    await create(MARKUP, `function box() print("${MARKUP}") error("${MARKUP}") end`);
    await create("quiet", "function box() print('hello') end");
    await awaitText(page, "#events .error", MARKUP);
    await awaitText(page, "#rows", MARKUP);
    await click(page, "#rows button");
    await awaitText(page, "#facts", MARKUP);
    assert.equal(await page.$("img"), null);
    await click(page, "#detail [data-close]");
    await fill(page, "#follow", "quiet");
    await page.waitForFunction(() => document.querySelectorAll("#events li").length >= 3, { polling: 50 });
    assert.doesNotMatch(await textOf(page, "#events"), /img/);
  }));

test("on a phone it pages through boxes, and nothing is wider than the screen", () =>
  administer(async (page, { create }) => {
    for (let number = 10; number < 30; number++) await create(`${number}-${"x".repeat(60)}`, "function box() end");
    await awaitText(page, "#total", "20");
    await click(page, "#next");
    await awaitText(page, "#rows tr", "25-x");
    await fill(page, "#prefix", "17");
    await awaitText(page, "#rows tr", "17-x");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
  }, { viewport: PHONE }));

test("it asks for the token, and says when the server has gone", () =>
  administer(async (page, { server }) => {
    await fill(page, "[name=token]", "wrong");
    await click(page, "#sign-in button");
    await awaitText(page, "#sign-in-error", "did not accept");
    assert.equal(await isShown(page, "#main"), false);
    await fill(page, "[name=token]", "s3cret&");
    await click(page, "#sign-in button");
    await awaitText(page, "#connection", "Live");
    server.kill();
    await awaitText(page, "#connection", "does not answer");
  }, { token: "s3cret&" }));

test("a page of another origin can neither create a box nor listen", () =>
  administer(async (page, { url, call }) => {
    await page.goto(`http://127.0.0.1:${game.address().port}/`);
    const heard = await page.evaluate(async (url, port) => {
      const body = JSON.stringify({ uuid: "planted", lua_script: "function box() end", timer_interval: 1, host: "127.0.0.1", port });
      await fetch(`${url}/boxes`, { method: "POST", mode: "no-cors", body }).catch(() => {});
      const socket = new WebSocket(`${url.replace("http", "ws")}/stats/stream`);
      return new Promise((resolve) => (socket.onmessage = socket.onerror = (event) => resolve(event.type)));
    }, url, game.address().port);
    assert.equal(heard, "error");
    assert.equal((await call("GET", "/boxes/planted")).status, 404);
  }));
