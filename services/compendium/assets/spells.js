// A spell as a card.

import { addButtons } from "./encounter.js";
import { capitalised, counted, folded, lines, lookUp, make, source, spellLinks, titled } from "./elements.js";

/** How much of a description goes before its first keyword in a folded card. */
const LEAD_CHARACTERS = 45;
const EXCERPT_CHARACTERS = 300;

export const component = (code) => code.replace("_", "/");

export function spellCard(spell, answer, request) {
  const words = new Set(answer.highlight);
  const school = spell.school.toLowerCase().match(/\p{L}+/u)?.[0] ?? "";
  const summary = [
    make("span.heading", {}, make("h3", {}, spell.title), schoolTag(school), spell.monsters.length > 0 && make("span.casters", {}, counted(spell.monsters.length, "monster"))),
    make("span.levels", {}, levels(spell.level, request.classes ?? [])),
    make("span.excerpt", {}, highlighted(excerpt(spell.description, words), words)),
  ];
  return folded("details.spell", summary, () => [
    lines([["School", spell.school], ["Components", spell.components.map(component).join(", ")], ...Object.entries(spell.details)]),
    make("div.description", {}, paragraphs(spell.description).map((text) => make("p", {}, highlighted(text, words)))),
    spell.monsters.length > 0 && folded("details.cast-by", `Cast by ${counted(spell.monsters.length, "monster")}`, () => make("ul", {}, spell.monsters.map(caster))),
    source(spell.url),
  ]);
}

function schoolTag(school) {
  const tag = make("span.school", {}, capitalised(school));
  tag.dataset.school = school;
  return school && tag;
}

/** The Level line, with the classes that are filtered for picked out. */
const levels = (line, classes) =>
  line.split(/(,)/).map((piece) => (classes.some((name) => piece.toLowerCase().split(/[/\d]/).some((it) => it.trim() === name)) ? make("b", {}, piece) : piece));

/** Imported descriptions have their paragraphs glued together, as in `feet.Small`. */
const paragraphs = (description) => description.split(/\n+|(?<=[\w)]\.)(?=[A-Z][a-z ])/);

function excerpt(description, words) {
  const first = [...description.matchAll(/[a-z]+/gi)].find(([word]) => words.has(word.toLowerCase()))?.index ?? 0;
  const start = first > LEAD_CHARACTERS ? description.lastIndexOf(" ", first - LEAD_CHARACTERS) + 1 : 0;
  const text = paragraphs(description.slice(start, start + EXCERPT_CHARACTERS)).join(" ");
  return start > 0 ? `… ${text}` : text;
}

const highlighted = (text, words) =>
  words.size === 0 ? text : text.split(/([a-z]+)/i).map((part) => (words.has(part.toLowerCase()) ? make("mark", {}, part) : part));

function caster(monster) {
  const summary = [make("span.name", {}, titled(monster.name)), " ", monster.cr && make("span.muted", {}, `CR ${monster.cr}`)];
  const about = () => [
    make("p", {}, spellLinks(monster.spells)),
    make("p.links", {}, monster.can_fight && lookUp("monsters", monster.name, "Stat block"), source(monster.url)),
  ];
  return make("li", {}, folded("details", summary, about), addButtons(monster));
}
