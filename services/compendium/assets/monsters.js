// A monster as a card, with its stat block laid out as the books have it.

import { addButtons } from "./encounter.js";
import { capitalised, folded, lines, make, number, source, spellLinks, titled } from "./elements.js";

const SCORES = ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"];

const isGiven = (value) => value !== null && value !== undefined;
const signed = (value) => (isGiven(value) ? `${value < 0 ? "−" : "+"}${Math.abs(value)}` : "");
const joined = (parts, gap = ", ") => parts.filter(Boolean).join(gap);
const bracketed = (text) => text && `(${text})`;
const labelled = (label, value) => isGiven(value) && value !== "" && `${label} ${value}`;

export function monsterCard(monster) {
  const { stats } = monster;
  const kind = stats && capitalised(joined([stats.size, stats.type, bracketed(joined(stats.subtypes))], " "));
  const summary = [
    make("span.heading", {}, make("h3", {}, titled(monster.name)), monster.cr && make("span.cr", {}, `CR ${monster.cr}`)),
    make("span.levels", {}, stats ? [kind && `${kind} · `, make("span.fact", {}, joined([`${stats.hp} hp`, labelled("AC", stats.armor)], " · "))] : "Imported: no crawled stat block has this name, so it cannot fight"),
  ];
  const body = () => [stats ? statBlock(stats) : lines([["Spells", spellLinks(monster.spells)]]), source(monster.url)];
  return [folded("details.monster", summary, body), addButtons(monster)];
}

function statBlock(stats) {
  const section = (title, pairs) => lines(pairs) && [title && make("h4", {}, title), lines(pairs)];
  const healing = (name, it) => it && joined([name, it.amount, bracketed(it.unless)], " ");
  return [
    section("", [
      ["XP", stats.xp && number(stats.xp)],
      ["Alignment", stats.alignment],
      ["Init", signed(stats.initiative)],
      ["Senses", joined(stats.senses)],
      ["Aura", joined(stats.auras)],
    ]),
    section("Defense", [
      ["AC", joined([stats.armor, labelled("touch", stats.touch_armor), labelled("flat-footed", stats.flat_footed_armor)])],
      ["hp", joined([joined([stats.hp, bracketed(stats.hit_dice)], " "), healing("regeneration", stats.regeneration), healing("fast healing", stats.fast_healing)], "; ")],
      ["Saves", joined([labelled("Fort", signed(stats.fortitude)), labelled("Ref", signed(stats.reflex)), labelled("Will", signed(stats.will))])],
      ["Defensive Abilities", joined(stats.defensive_abilities)],
      ["DR", joined(stats.damage_reduction.map(({ amount, unless }) => `${amount}/${unless || "—"}`))],
      ["Immune", joined(stats.immunities)],
      ["Resist", joined(stats.resistances.map((pair) => pair.join(" ")))],
      ["SR", stats.spell_resistance?.toString()],
      ["Weaknesses", joined(stats.weaknesses)],
    ]),
    section("Offense", [
      ["Speed", speeds(stats.speeds)],
      ["Melee", attacks(stats.melee)],
      ["Ranged", attacks(stats.ranged)],
      ["Space", isGiven(stats.space) && `${stats.space} ft.`],
      ["Reach", isGiven(stats.reach) && joined([`${stats.reach} ft.`, bracketed(joined(stats.reach_with.map(([name, feet]) => `${feet} ft. with ${name}`)))], " ")],
      ["Special Attacks", joined(stats.special_attacks)],
      ...stats.spell_lists.map((list) => [joined([list.title, bracketed(labelled("CL", list.caster_level))], " "), castings(list.spells)]),
    ]),
    section("Statistics", [
      ["Abilities", SCORES.some((score) => stats.abilities[score]) && joined(SCORES.map((score) => `${capitalised(score.slice(0, 3))} ${stats.abilities[score] ?? "—"}`))],
      ["Combat", joined([labelled("Base Atk", signed(stats.base_attack)), labelled("CMB", signed(stats.cmb)), labelled("CMD", stats.cmd)])],
      ["Feats", joined(stats.feats)],
      ["SQ", joined(stats.special_qualities)],
      ...stats.other,
    ]),
    section("Special Abilities", stats.special_abilities.map(({ name, kind, text }) => [joined([name, bracketed(kind)], " "), text])),
    section("Not understood by the crawler", stats.unread),
  ];
}

function speeds(speeds) {
  const other = (mode) => speeds[mode] && joined([`${mode} ${speeds[mode]} ft.`, mode === "fly" && bracketed(speeds.maneuverability)], " ");
  return joined([speeds.land && `${speeds.land} ft.`, ...["fly", "swim", "climb", "burrow"].map(other), ...speeds.other]);
}

const attacks = (list) => list.map((it, at) => (at === 0 ? "" : it.alternative === list[at - 1].alternative ? ", " : " or ") + attack(it)).join("");

function attack({ name, count, bonuses, touch, damage, damage_kind, threat, multiplier, riders }) {
  const harm = damage && joined([joined([damage, damage_kind], " "), threat < 20 && `${threat}–20`, multiplier > 2 && `×${multiplier}`], "/");
  const effects = riders.map(({ dice, effect }) => joined([dice, effect], " "));
  const isTouchUnsaid = touch && !name.includes("touch");
  return joined([count > 1 && count, name, bonuses.map(signed).join("/"), isTouchUnsaid && "touch", bracketed(joined([harm, ...effects], " plus "))], " ");
}

/** A row for each frequency or level, in the order printed. */
function castings(spells) {
  const rows = new Map();
  for (const { name, level, uses, dc, metamagic, note } of spells) {
    const often = { constant: "Constant", at_will: "At will" }[uses] ?? ((uses.per_day ?? uses.slots) ? `${uses.per_day ?? uses.slots}/day` : uses.other);
    const isPrepared = isGiven(level) && uses.per_day;
    const heading = isGiven(level) ? joined([`Level ${level}`, !isPrepared && bracketed(often?.toLowerCase())], " ") : often;
    const notes = bracketed(joined([isPrepared && uses.per_day > 1 && uses.per_day, labelled("DC", dc), note]));
    const row = rows.get(heading) ?? [];
    rows.set(heading, [...row, [row.length > 0 && ", ", metamagic.map((word) => `${word} `), spellLinks([name]), notes && ` ${notes}`]]);
  }
  return [...rows].map(([heading, row]) => make("span.castings", {}, heading && `${heading} — `, row));
}
