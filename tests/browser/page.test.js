// The page that `tickwright export` writes, used as a person would. .ci/browser runs this.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { PHONE, fieldsOf, finish, folder, isShown, placeOf, press, repository, sceneOf, textOf, tickOf, tickwright, visit } from "./harness.js";

const FIRST_TEAM = 0x6cc7ff;

after(finish);

tickwright("run", repository("scenarios/battle/solar.ron"), "--seed", 1, "--record", "solar.replay");
tickwright("export", "solar.replay", "-o", "solar.html");
tickwright("run", repository("scenarios/corewar/melee.ron"), "--seed", 1, "--ticks", 12, "--record", "melee.replay");
tickwright("export", "melee.replay", "-o", "melee.html");

/** An entity's fields by `inspect`, as text. */
function inspect(replay, tick, entity) {
  const { fields } = tickwright("inspect", replay, "--tick", tick, "--entity", entity).entities[0];
  return Object.fromEntries(Object.entries(fields).map(([path, value]) => [path, String(value ?? "none")]));
}

test("the keys step, jump and come back to the same picture", () =>
  visit("solar.html", async (page) => {
    const start = await sceneOf(page);
    await press(page, "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft");
    assert.equal(await tickOf(page), 2);
    assert.notEqual(await sceneOf(page), start);
    await press(page, "]");
    assert.match(await textOf(page, "#event"), /^Double Axe Fury #1 dies/);
    await press(page, "End", "ArrowRight");
    assert.equal(await tickOf(page), 20);
    assert.match(await textOf(page, "#ending"), /win for Angels/);
    await press(page, "Home", "+", "d");
    assert.notEqual(await sceneOf(page), start);
    await press(page, "0");
    assert.equal(await sceneOf(page), start);
    assert.equal(await textOf(page, "#ending"), "");
  }));

test("it plays, pauses, and stops at the end", () =>
  visit("solar.html", async (page) => {
    await press(page, "Space");
    await page.waitForFunction(() => document.getElementById("tick").value > 0);
    await press(page, "Space");
    assert.equal(await textOf(page, "#play"), "Play");
    await page.select("#speed", "16");
    await page.click("#play");
    await page.waitForFunction(() => document.getElementById("tick").value === "20");
    assert.equal(await textOf(page, "#play"), "Play");
  }));

test("the timeline, the tick box and the address move it", () =>
  visit("solar.html", async (page) => {
    assert.equal(await tickOf(page), 4);
    assert.equal((await fieldsOf(page)).hp, inspect("solar.replay", 4, 0).hp);
    await page.click("#slider");
    assert.equal(await tickOf(page), 10);
    await page.click("#tick", { count: 3 });
    await press(page, "7", "Enter");
    await page.waitForFunction(() => location.hash === "#tick=7&entity=0");
  }, { hash: "#tick=4&entity=0" }));

test("a click inspects a monster, whose causes add up to its change", () =>
  visit("solar.html", async (page) => {
    await page.mouse.click(...(await placeOf(page, FIRST_TEAM)));
    assert.match(await textOf(page, "#inspected h3"), /^Solar #0/);
    await press(page, "ArrowRight", "ArrowRight");
    const [before, now] = [1, 2].map((tick) => inspect("solar.replay", tick, 0));
    assert.deepEqual(await fieldsOf(page), now);
    await page.click('#inspected [data-key="hp"]');
    assert.equal(await textOf(page, "#why h3"), `hp ${before.hp} → ${now.hp} at tick 2`);
    const deltas = await page.$$eval(".cause > b", (found) => found.map((delta) => Number(delta.textContent)));
    assert.ok(deltas.length > 1);
    assert.equal(deltas.reduce((sum, delta) => sum + delta), now.hp - before.hp);
    assert.match(await textOf(page, "#causes"), /Double Axe Fury #\d+: ranged on Solar #0.*d20=20.*intent: /);
  }));

test("the keyboard alone finds an entity, and why it died", () =>
  visit("solar.html", async (page) => {
    await press(page, "End", "/");
    await page.keyboard.type("warl");
    await press(page, "Enter");
    assert.match(await textOf(page, "#inspected h3"), /^Warlord #14 is gone since tick \d+/);
    assert.match(await textOf(page, "#causes"), /hp -\d+ Solar #0: ranged on Warlord #14.*#14 is removed/);
    await press(page, "Enter", "ArrowLeft");
    assert.deepEqual(await fieldsOf(page), inspect("solar.replay", await tickOf(page), 14));
    await press(page, "Escape");
    assert.equal(await textOf(page, "#inspected"), "");
  }));

test("a cell of the core shows its code and its last writer, going either way", () =>
  visit("melee.html", async (page) => {
    await press(page, "ArrowRight", "ArrowRight");
    const early = await sceneOf(page);
    await press(page, "End");
    const [start, end] = [0, 12].map((tick) => inspect("melee.replay", tick, "world"));
    const written = Object.keys(end).find((path) => path.startsWith("core.") && start[path] !== end[path]);
    await page.type("#find", `${written.slice("core.".length)}\n`);
    assert.equal((await fieldsOf(page))[written], end[written]);
    assert.match(await textOf(page, "#causes"), /\(owner \w+ #\d\): write.*pc \d+, cycle \d+/);

    const marked = await placeOf(page, 0xffd866);
    await press(page, "Escape");
    await page.mouse.click(...marked);
    assert.equal(await textOf(page, "#inspected .current .path"), written);
    await press(page, "Escape", ...Array(10).fill("ArrowLeft"));
    assert.equal(await sceneOf(page), early);
  }));

test("on a phone nothing sticks out, and touch works", async () => {
  for (const name of ["melee.html", "solar.html"]) {
    await visit(name, async (page) => {
      await page.tap("#forward");
      assert.equal(await tickOf(page), 1);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
      const heights = await page.$$eval("nav button", (found) => found.filter((one) => !one.hidden).map((one) => one.offsetHeight));
      assert.ok(Math.min(...heights) >= 40);
    }, { viewport: PHONE, hash: "#entity=0" });
  }
  await visit("solar.html", async (page) => {
    await page.touchscreen.tap(...(await placeOf(page, FIRST_TEAM)));
    await page.waitForSelector("#inspected h3");
    assert.match(await textOf(page, "#inspected h3"), /^Solar #0/);
  }, { viewport: PHONE });
});

test("one side's page has no inspector, and no seed", async () => {
  const [scenario, inputs] = ["ron", "inputs"].map((kind) => repository(`scenarios/stratego/endgame.${kind}`));
  tickwright("run", scenario, "--inputs", inputs, "--seed", 987654, "--record", "endgame.replay");
  for (const [side, seesAll] of [["referee", true], ["red", false]]) {
    tickwright("export", "endgame.replay", "--side", side, "-o", `${side}.html`);
    await visit(`${side}.html`, async (page) => {
      await press(page, "End");
      assert.equal(await isShown(page, "#inspector"), seesAll);
      assert.equal((await textOf(page, "#app")).includes("987654"), seesAll);
      assert.match(await textOf(page, "#ending"), /win for red/i);
    }, { hash: "#entity=0" });
  }
});

test("a thinned page says so, and its values are still right", () => {
  tickwright("export", "solar.replay", "--frames", 5, "-o", "thin.html");
  return visit("thin.html", async (page) => {
    assert.match(await textOf(page, "#omissions"), /thinned to 5 of 21 ticks/);
    await press(page, "ArrowRight");
    assert.deepEqual(await fieldsOf(page), inspect("solar.replay", 5, 0));
    assert.match(await textOf(page, "#why"), /leaves out ticks 1 to 4/);
  }, { hash: "#entity=0&field=x" });
});

test("names stay text", () => {
  const [name, file] = ["</script><img src=x>@@data@@\\u{202e}", "<i>&amp;@@style@@.ron"];
  const scenario = readFileSync(repository("scenarios/battle/solar.ron"), "utf8");
  writeFileSync(join(folder, file), scenario.replaceAll('"Solar"', `"${name}"`).replaceAll("Angels", "<u>Angels</u>"));
  tickwright("run", file, "--seed", 1, "--record", "names.replay");
  tickwright("export", "names.replay", "-o", "names.html");
  return visit("names.html", async (page) => {
    assert.equal(await page.title(), `Battle ${file}`);
    assert.equal(await textOf(page, "#inspected h3"), `${name} #0`);
    assert.match(await textOf(page, "#ending"), /<u>Angels<\/u>/);
    assert.deepEqual(await page.$$("#app img, i, u"), []);
  }, { hash: "#tick=20&entity=0" });
});

test("without scripts it shows a picture, and says why", () =>
  visit("solar.html", async (page) => {
    assert.equal(await page.$eval("#poster img", (image) => image.naturalWidth), 880);
    assert.match(await textOf(page, "#excuse"), /needs JavaScript/);
    assert.equal(await isShown(page, "#app"), false);
  }, { hasScripts: false }));
