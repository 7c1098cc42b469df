// An entity's fields, and why they are as they are.

import { button, byId, element, refill } from "./elements.js";
import { ALIVE, WORLD } from "./run.js";

const FOUND_MAX = 12;
const CAUSES_MAX = 60;
/** How many items of a list are shown on each side of the selected one. */
const NEIGHBOURS = 4;

export class Inspector {
  #run;
  #select;
  #goTo;
  #at = 0;

  constructor(run, select, goTo) {
    [this.#run, this.#select, this.#goTo] = [run, select, goTo];
    const find = byId("find");
    find.addEventListener("input", () => this.#offer());
    find.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      // Or the same key would press the button that gets the focus.
      event.preventDefault();
      byId("found").querySelector("button")?.click();
    });
  }

  /** The entities whose titles hold the text, the living first; or the field of `world` it names. */
  #matches(text) {
    const [run, at, wanted] = [this.#run, this.#at, text.toLowerCase()];
    const fields = run.entities.get(WORLD)?.fields ?? new Map();
    const paths = [text, ...[...fields.keys()].filter((path) => !path.includes(".")).map((list) => `${list}.${text}`)];
    const rank = (id) => {
      const { born, gone } = run.entities.get(id);
      return `#${id}` === text || `${id}` === text ? 0 : born <= at && at < gone ? 1 : 2;
    };
    const ids = [...run.entities.keys()].filter((id) => run.titleOf(id, at).toLowerCase().includes(wanted));
    return [
      ...paths.filter((path) => fields.has(path)).map((field) => [field, { entity: WORLD, field }]),
      ...ids.sort((one, other) => rank(one) - rank(other)).slice(0, FOUND_MAX).map((entity) => [run.titleOf(entity, at), { entity }]),
    ];
  }

  #offer() {
    const text = byId("find").value.trim();
    const choose = (pick) => {
      byId("find").value = "";
      this.#offer();
      this.#select(pick);
      byId("inspected").querySelector(".current, button")?.focus();
    };
    const found = text ? this.#matches(text).map(([title, pick]) => button("", title, () => choose(pick), title)) : [];
    refill(byId("found"), ...found, text && found.length === 0 && element("span", "muted", "Nothing has that name."));
  }

  show(at, selected) {
    this.#at = at;
    if (!selected) return refill(byId("inspected"));
    const { entity: id, field: path } = selected;
    const entity = this.#run.entities.get(id);
    const heading = element("h3", "", element("b", "changed", this.#run.titleOf(id, at)));
    if (!entity) return refill(byId("inspected"), heading, element("div", "muted", "This page does not hold it."));
    if (at < entity.born) return refill(byId("inspected"), heading, element("div", "", "appears by ", this.#when(entity.born)));
    if (at >= entity.gone) heading.append(element("span", "bad", " is gone since "), this.#when(entity.gone));
    const isPresent = at < entity.gone;
    const why = element("div", "", ...(path && isPresent ? this.#explain(id, path) : this.#recount(id, Math.min(at, entity.gone))));
    why.id = "why";
    refill(byId("inspected"), heading, isPresent && element("div", "rows", ...this.#rows(id, entity, path)), why);
  }

  #when(at, key = "when") {
    return button("link", key, () => this.#goTo(at), `tick ${this.#run.moments[at].tick}`);
  }

  /** A row for each field; or, with an item of a list selected, for the items around it. */
  #rows(id, entity, selected) {
    const [list, item] = (selected ?? "").split(".");
    const around = Array.from({ length: 2 * NEIGHBOURS + 1 }, (_, by) => `${list}.${Math.max(0, item - NEIGHBOURS) + by}`);
    const paths = item ? around : [...entity.fields.keys()].filter((path) => !path.includes("."));
    const rows = paths.map((path) => {
      const { value, since } = this.#run.field(id, path, this.#at);
      const isList = entity.fields.has(`${path}.0`);
      const pick = { entity: id, field: isList ? `${path}.0` : path === selected && !item ? null : path };
      const shown = element("span", since === this.#at && since > entity.born ? "changed" : "", isList ? `${value} items` : value);
      const className = path === selected ? "row current" : "row";
      return value !== undefined && button(className, path, () => this.#select(pick), element("span", "path", path), shown);
    });
    return [item && button("link", "all", () => this.#select({ entity: id }), "all fields"), ...rows];
  }

  /** One field's last change, and the causes of that. */
  #explain(id, path) {
    const [run, at] = [this.#run, this.#at];
    const { value, since, earlier, until } = run.field(id, path, at);
    if (value === undefined) return [element("p", "muted", `There is no ${path} now.`)];
    const isWanted = (effect) => effect.id === id && effect.path === path;
    // Causes may cancel out, and leave the value as it was.
    const when = run.causes(at).some(({ effects }) => effects.some(isWanted)) ? at : since;
    const causes = this.#causes(when, isWanted, () => false, false);
    const [tick, previous] = [run.moments[when].tick, run.moments[when - 1]?.tick];
    const hasGap = previous < tick - 1;
    const change = when === since && earlier !== undefined ? `${earlier} → ${value}` : value;
    const verb = when === 0 && !causes ? " since " : hasGap ? " by " : " at ";
    const turn = (key, to, text) => to !== undefined && to >= 0 && button("link", key, () => this.#goTo(to), text);
    return [
      element("h3", "", element("b", "", path), ` ${change}${verb}`, this.#when(when, "since")),
      causes,
      tick === 0 && element("p", "muted", "As the scenario spawned it."),
      hasGap && element("p", "muted", `This page leaves out ticks ${previous + 1} to ${tick - 1}, and their causes.`),
      element("p", "apart",
        turn("earlier", when < at ? when : run.field(id, path, at - 1).since, "← earlier change"),
        turn("later", until, "later change →")),
    ];
  }

  /** All that a tick did to an entity, and what that did. */
  #recount(id, at) {
    const causes = this.#causes(at, (effect) => effect.id === id, ({ source, target }) => source === id || target === id, true);
    return [
      element("h3", "", element("b", "", `In tick ${this.#run.moments[at].tick}`)),
      causes ?? element("p", "muted", "Nothing happened to it. Choose a field for its last change."),
    ];
  }

  /** The causes that have a wanted effect, or that `isInvolved`. Of very many, the last. */
  #causes(at, isWanted, isInvolved, namesPaths) {
    const all = this.#run.causes(at).filter((cause) => isInvolved(cause) || cause.effects.some(isWanted));
    if (all.length === 0) return undefined;
    const lines = all.slice(-CAUSES_MAX).map(({ source, skill, target, details, intent, effects }, position) => {
      const who = (id, role) => button("link", `${role} ${position}`, () => this.#select({ entity: id }), this.#run.titleOf(id, at));
      const shown = effects.some(isWanted) ? effects.filter(isWanted) : effects;
      const told = shown.slice(0, CAUSES_MAX).map((effect) => {
        const { id, path, value, delta } = effect;
        const name = !namesPaths ? "" : isWanted(effect) || id === WORLD ? `${path} ` : `#${id}.${path} `;
        if (path === ALIVE) return element("b", "changed", `#${id} ${value === "true" ? "appears" : "is removed"} `);
        return element("b", !delta ? "changed" : delta.startsWith("-") ? "bad" : "good", `${name}${delta ?? `= ${value}`} `);
      });
      return element("div", "cause",
        ...told, effects.length === 0 && element("span", "muted", "no effect "),
        who(source, "source"), `: ${skill}`, target !== null && " on ", target !== null && who(target, "target"),
        details && element("div", "muted", details),
        intent && element("div", "muted", `intent: ${intent}`));
    });
    const list = element("div", "", all.length > lines.length && element("p", "muted", `${all.length - lines.length} earlier causes, and:`), ...lines);
    list.id = "causes";
    return list;
  }
}
