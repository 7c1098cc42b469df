// The odds of the encounter, worked out again whenever it changes.

import { call } from "./connection.js";
import { capitalised, counted, fill, folded, make, number } from "./elements.js";

/** Several clicks in a row ask once. */
const PAUSE_MILLISECONDS = 250;
const BARS_MAX = 30;

const panel = document.getElementById("odds");
let [asked, timer, pending] = [undefined, 0, null];

/** Makes the next `showOdds` ask again, even for the same teams. */
export function forgetOdds() {
  asked = undefined;
}

/** `plan` is null while a team is empty. */
export function showOdds(plan) {
  if (JSON.stringify(plan) === asked) return;
  asked = JSON.stringify(plan);
  clearTimeout(timer);
  pending?.abort();
  panel.ariaBusy = plan !== null;
  if (plan === null) return void fill(panel, make("p.muted", {}, "With a monster in each team, the odds appear here."));
  if (!panel.querySelector(".verdict")) fill(panel, make("p.muted", {}, "Fighting…"));
  const { signal } = (pending = new AbortController());
  timer = setTimeout(async () => {
    const odds = await call("encounter/odds", plan, signal);
    if (signal.aborted) return;
    panel.ariaBusy = false;
    if (odds.error) asked = undefined;
    const retry = make("button.link", { onclick: () => showOdds(plan) }, "Try again");
    fill(panel, odds.error ? make("p.error", {}, `${capitalised(odds.error)}. `, retry) : report(odds, plan));
  }, PAUSE_MILLISECONDS);
}

/** Only what always or never happened is 100% or 0%. */
function percent(rate) {
  if (rate > 0 && rate < 0.001) return "<0.1%";
  if (rate < 1 && rate > 0.999) return ">99.9%";
  return `${Number((rate * 100).toFixed(rate < 0.01 || rate > 0.99 ? 1 : 0))}%`;
}

function sized(selector, property, share, title = "") {
  const element = make(selector, { title });
  element.style.setProperty(property, `${share * 100}%`);
  return element;
}

function report(odds, plan) {
  const address = (route, more) => `encounter/${route}?${new URLSearchParams({ encounter: JSON.stringify(plan), ...more })}`;
  const watch = (selector, seed, text) => seed !== null && make(selector, { href: address("fight", { seed }), target: "_blank" }, `▶ ${text}`);
  const chance = (team, side) => {
    const [low, high] = team.interval.map((end) => Number((end * 100).toFixed(1)));
    return make(`div.chance.side-${side}`, {}, make("span.who", {}, team.name), make("strong", {}, percent(team.rate)), make("span.interval.muted", {}, `${low} to ${high}%`));
  };
  const [first, second] = odds.teams;
  const [least, most] = odds.rounds.usual;
  const isPartial = odds.ignored.length > 0;
  return [
    make("div.card", {},
      make("div.verdict", {}, odds.teams.map(chance)),
      make("div.scale", { ariaHidden: true }, sized("i.side-0", "width", first.rate), sized("i", "width", odds.draws / odds.runs), sized("i.side-1", "width", second.rate)),
      make("p.basis.muted", {}, `Wins in ${counted(odds.runs, "fight")}, with 95% intervals.`, odds.draws > 0 && ` ${percent(odds.draws / odds.runs)} are draws.`),
      isPartial && make("p.caution", {}, "These odds leave out the abilities listed below."),
      make("p.watch", {}, odds.teams.map((team, side) => watch(`a.button.side-${side}`, team.seed, `Watch ${team.name} win`)), watch("a.button", odds.draw_seed, "Watch a draw")),
      make("h3", {}, "Length"),
      make("p.length", {}, `Usually ${counted(odds.rounds.median, "round")}`, least < most && `; nine fights in ten take ${least} to ${most}`, "."),
      histogram(odds),
      make("h3", {}, "Losses"),
      odds.teams.map(losses),
    ),
    make("p", {}, make("a", { href: address("scenario"), download: "encounter.ron" }, "Download the scenario"), make("span.muted", {}, " to edit it or add your party")),
    make("div.card.ignored", {},
      make("h3", {}, "Not simulated"),
      isPartial ? odds.ignored.map(ignored) : make("p", {}, "Every ability of these monsters is in play."),
    ),
  ];
}

function histogram({ rounds: { counts }, runs }) {
  const [first, last] = [counts[0][0], counts.at(-1)[0]];
  const step = Math.ceil((last - first + 1) / BARS_MAX);
  const bars = Array(Math.floor((last - first) / step) + 1).fill(0);
  for (const [rounds, count] of counts) bars[Math.floor((rounds - first) / step)] += count;
  const bar = (count, at) => sized("i", "height", count / Math.max(...bars), `${first + at * step}${step > 1 ? ` to ${first + at * step + step - 1}` : ""} rounds: ${percent(count / runs)}`);
  return last > first && make("div.histogram", { ariaHidden: true }, make("span", {}, first), make("div", {}, bars.map(bar)), make("span", {}, last));
}

function losses(team, side) {
  const row = ({ name, count, deaths, down }) => {
    const figure = (mean) => make("td", {}, count === 1 ? percent(mean) : mean.toFixed(1));
    const scale = make("span.scale", {}, sized("i", "width", deaths / count), sized("i.faint", "width", (down - deaths) / count));
    return make("tr", {}, make("th", { scope: "row" }, count > 1 && `${number(count)} × `, name), make("td", {}, scale), figure(down), figure(deaths));
  };
  const heading = make("tr", {}, make("th", { colSpan: 2 }, make("b", {}, team.name)), make("th", { title: "Unconscious or dead when the fight ends" }, "Down"), make("th", {}, "Dead"));
  return make(`div.losses.side-${side}`, {}, make("table", {}, heading, team.monsters.map(row)), make("p.basis.muted", {}, `Someone dies in ${percent(team.any_death)} of fights.`));
}

const ignored = ({ monster, abilities }) =>
  Object.assign(folded("details", make("b", {}, monster), () => make("ul", {}, abilities.map((ability) => make("li", {}, ability)))), { open: true });
