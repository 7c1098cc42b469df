// The two teams. The browser keeps them from one visit to the next.

import { announce, counted, fill, lookUp, make, number } from "./elements.js";
import { showOdds } from "./odds.js";

const STORAGE_KEY = "compendium.encounter.1";
const LETTERS = ["A", "B"];
const TACTICS = { Nearest: "the nearest foe", Weakest: "the weakest foe", Strongest: "the strongest foe", Random: "a random foe", Spread: "different foes" };
const COUNT_MAX = 1000;

const distance = document.getElementById("distance");
const teams = LETTERS.map((letter) => ({ name: `Team ${letter}`, tactics: "Nearest", monsters: [] }));
const panels = teams.map(teamPanel);

/** The buttons that put a monster in either team, if it has a stat block. */
export function addButtons(monster) {
  const button = (letter, side) => {
    const label = `Add ${monster.name} to team ${letter}`;
    return make(`button.add.side-${side}`, { ariaLabel: label, title: label, onclick: () => add(side, monster) }, `+${letter}`);
  };
  return monster.can_fight && make("span.adders", {}, LETTERS.map(button));
}

function add(side, { name, cr, xp }) {
  const { monsters } = teams[side];
  const group = monsters.find((it) => it.name === name) ?? monsters[monsters.push({ name, cr, xp, count: 0 }) - 1];
  group.count = Math.min(group.count + 1, COUNT_MAX);
  announce(`${teams[side].name}: ${group.count} × ${name}`);
  draw();
}

function teamPanel(team, side) {
  const label = `team ${LETTERS[side]}`;
  const name = make("input.team-name", { maxLength: 40, ariaLabel: `Name of ${label}` });
  const tactics = make("select", { ariaLabel: `Whom ${label} attacks` }, Object.entries(TACTICS).map(([value, text]) => make("option", { value }, text)));
  const [worth, members] = [make("span.worth.muted"), make("ul")];
  name.onchange = tactics.onchange = () => {
    name.value = name.value.trim() || `Team ${LETTERS[side]}`;
    [team.name, team.tactics] = [name.value, tactics.value];
    changed();
  };
  const heading = make("p.team-heading", {}, make("b.letter", { ariaHidden: true }, LETTERS[side]), name, worth);
  document.getElementById("teams").append(make(`section.team.card.side-${side}`, { ariaLabel: label }, heading, members, make("label.muted", {}, "Each attacks ", tactics)));
  return { name, tactics, worth, members };
}

function member(group, side) {
  const count = make("input", { type: "number", min: 1, max: COUNT_MAX, value: group.count, ariaLabel: `Number of ${group.name}` });
  count.oninput = () => {
    if (!count.value || !count.validity.valid) return;
    group.count = count.valueAsNumber;
    changed();
  };
  count.onblur = () => (count.value = group.count);
  const remove = () => {
    teams[side].monsters = teams[side].monsters.filter((it) => it !== group);
    draw();
    document.getElementById("encounter").focus({ preventScroll: true });
  };
  const name = lookUp("monsters", group.name);
  return make("li", {}, count, name, group.cr && make("span.muted", {}, `CR ${group.cr}`), make("button.remove", { ariaLabel: `Remove ${group.name}`, onclick: remove }, "×"));
}

function draw() {
  teams.forEach((team, side) => {
    const { name, tactics, members } = panels[side];
    [name.value, tactics.value] = [team.name, team.tactics];
    const hint = make("li.hint", {}, make("span", {}, make("a", { href: "#monsters" }, "Find a monster"), ` and press +${LETTERS[side]}.`));
    fill(members, team.monsters.length > 0 ? team.monsters.map((group) => member(group, side)) : hint);
  });
  changed();
}

/** The challenge rating of one monster worth as much: 400 XP is CR 1, and every second step doubles it. */
function ratingOf(xp) {
  const worth = (cr) => (cr % 2 ? 400 : 600) * 2 ** Math.floor((cr - 1) / 2);
  let cr = 0;
  while (worth(cr + 1) <= xp) cr++;
  return cr > 0 ? `CR ${cr}` : "under CR 1";
}

export function changed() {
  const total = (monsters, each) => monsters.reduce((sum, group) => sum + group.count * each(group), 0);
  teams.forEach(({ monsters }, side) => {
    const xp = monsters.every((group) => group.xp) && total(monsters, (group) => group.xp);
    fill(panels[side].worth, xp > 0 && `${number(xp)} XP · ${ratingOf(xp)}`);
  });
  const heads = total(teams.flatMap((team) => team.monsters), () => 1);
  Object.assign(fill(document.getElementById("head-count"), heads), { hidden: heads === 0, title: counted(heads, "monster") });
  document.getElementById("disband").hidden = heads === 0;

  const plan = { teams, distance: distance.value === "" ? 60 : Math.max(0, Math.round(distance.valueAsNumber)) };
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(plan));
  } catch {
    // With storage turned off, the teams last as long as the page.
  }
  const sent = teams.map((team) => ({ ...team, monsters: team.monsters.map(({ name, count }) => ({ name, count })) }));
  showOdds(teams.every((team) => team.monsters.length > 0) ? { ...plan, teams: sent } : null);
}

try {
  const saved = JSON.parse(localStorage.getItem(STORAGE_KEY));
  saved.teams.forEach(({ name, tactics, monsters }, side) => Object.assign(teams[side], { name, tactics, monsters: [...monsters] }));
  distance.value = saved.distance;
} catch {
  // Nothing was saved.
}
distance.oninput = changed;
document.getElementById("disband").onclick = () => {
  for (const team of teams) team.monsters = [];
  draw();
};
draw();
