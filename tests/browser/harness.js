// The real program, and its pages in a real browser with no network but loopback.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import puppeteer from "puppeteer-core";

/** A busy machine is slow, not wrong. */
const PATIENCE_MILLISECONDS = 120_000;

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 360, height: 740, deviceScaleFactor: 2, isMobile: true, hasTouch: true };

export const folder = mkdtempSync(join(tmpdir(), "tickwright-browser-"));
export const repository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export function tickwright(...words) {
  const options = { cwd: folder, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 };
  return JSON.parse(execFileSync(process.env.TICKWRIGHT, [...words.map(String), "--json"], options));
}

export const browser = await puppeteer.launch({
  executablePath: process.env.CHROMIUM,
  pipe: true,
  timeout: PATIENCE_MILLISECONDS,
  args: [
    "--disable-gpu",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    // Chromium's sandbox refuses root.
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ],
});

export async function finish() {
  await browser.close();
  rmSync(folder, { recursive: true });
}

/** Opens a page for one test, which fails if the page reports an error or asks for another file. */
export async function visit(name, use, { viewport = DESKTOP, hash = "", hasScripts = true } = {}) {
  const [page, address, faults] = [await browser.newPage(), pathToFileURL(join(folder, name)).href, []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => [address, "data:", "blob:"].some((own) => request.url().startsWith(own)) || faults.push(request.url()));
  try {
    page.setDefaultTimeout(PATIENCE_MILLISECONDS);
    await page.setOfflineMode(true);
    await page.setViewport(viewport);
    await page.setJavaScriptEnabled(hasScripts);
    await page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "reduce" }]);
    await page.goto(address + hash);
    if (hasScripts) await page.waitForSelector("#app", { visible: true });
    await use(page);
  } finally {
    await page.close();
    assert.deepEqual(faults, []);
  }
}

export const textOf = (page, selector) => page.$eval(selector, (found) => found.textContent);
export const tickOf = (page) => page.$eval("#tick", (box) => box.valueAsNumber);
export const sceneOf = (page) => page.$eval("#scene", (canvas) => canvas.toDataURL());
export const isShown = (page, selector) => page.$eval(selector, (found) => found.checkVisibility());

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** The inspector's rows, as an object of paths and values. */
export const fieldsOf = (page) =>
  page.$$eval("#inspected .row", (rows) => Object.fromEntries(rows.map((row) => [...row.children].map((part) => part.textContent))));

/** The middle of the scene's pixels of one colour, as a place on the page; null if there are none. */
export const placeOf = (page, colour) =>
  page.$eval("#scene", (canvas, colour) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let [x, y, count] = [0, 0, 0];
    for (let pixel = 0; pixel < data.length / 4; pixel++) {
      const [red, green, blue, alpha] = data.subarray(pixel * 4, pixel * 4 + 4);
      if (alpha < 255 || ((red << 16) | (green << 8) | blue) !== colour) continue;
      [x, y, count] = [x + (pixel % canvas.width), y + Math.floor(pixel / canvas.width), count + 1];
    }
    const { left, top } = canvas.getBoundingClientRect();
    return count > 0 ? [left + x / count / devicePixelRatio, top + y / count / devicePixelRatio] : null;
  }, colour);
