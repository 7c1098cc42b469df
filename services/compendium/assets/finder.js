// One search view: its form, its results, and the keys that move between them.

import { search } from "./connection.js";
import { capitalised, counted, fill, make, number } from "./elements.js";

const PAGE = { first: 10, more: 25 };
const COMMON_COUNT = 100;
const LISTS = ["levels", "classes", "schools", "components", "types", "subtypes"];

const plain = (name) => name.toLowerCase().replace(/['’/, ]+/g, " ").trim();

export class Finder {
  #section;
  #form;
  #kind;
  #card;
  #onChange;
  /** The search as a query string. The form shows it, but may not have its controls yet. */
  #query = new URLSearchParams();
  /** A link to a name unfolds its record. Typing the name does not, which would push the others away. */
  #isLinked = false;
  #turn = 0;
  /** Settles once the results are those of the form. */
  #settled;

  /** `card(result, answer, request)` draws a result. */
  constructor(kind, card, onChange) {
    [this.#kind, this.#card, this.#onChange] = [kind, card, onChange];
    this.#section = document.getElementById(kind);
    this.#form = this.#part("form");
    this.#form.addEventListener("input", () => this.#change([...new FormData(this.#form)].filter(([, value]) => value !== "")));
    this.#section.addEventListener("keydown", (event) => this.#press(event));
    this.#part(".toggle").onclick = () => this.#unfoldFilters(this.#part(".filters").hidden);
    this.#part(".clear").onclick = () => this.#replace([...this.#query].filter(([field]) => field === "name"));
    this.#part(".more").onclick = () => this.#showMore();
  }

  #part(selector) {
    return this.#section.querySelector(selector);
  }

  get query() {
    return this.#query.toString();
  }

  /** Shows the search that an address names. Fields that this view lacks are dropped. */
  set query(text) {
    const isOurs = ([field]) => this.#form.elements.namedItem(field) || [...this.#form.querySelectorAll("[data-facet]")].some((it) => it.dataset.facet === field);
    this.#query = new URLSearchParams([...new URLSearchParams(text)].filter(isOurs));
    this.#isLinked = true;
    this.#fillForm();
    this.refresh();
  }

  focus() {
    this.#part("[name=name]").focus();
    this.#part("[name=name]").select();
  }

  /** Builds the filters' controls from the values that the data has. */
  setFacets(facets, label) {
    for (const holder of this.#form.querySelectorAll("[data-facet]")) {
      const [name, values] = [holder.dataset.facet, facets[holder.dataset.facet]];
      const option = ({ value }) => make("option", { value }, value);
      // In a large collection, a value of one record is mostly a misprint, and goes last.
      const isRare = ({ count }) => count === 1 && name !== "levels" && values.some((other) => other.count >= COMMON_COUNT);
      const chip = (it) =>
        make(isRare(it) ? "label.chip.rare" : "label.chip", { title: counted(it.count, this.#kind.slice(0, -1)) }, make("input", { type: "checkbox", name, value: it.value }), label(name, String(it.value)));
      const order = name === "components" ? (a, b) => b.count - a.count : (a, b) => isRare(a) - isRare(b);
      fill(holder, holder.matches("select") ? [make("option", { value: "" }, "any"), values.map(option)] : [...values].sort(order).map(chip));
    }
    this.#fillForm();
  }

  #fillForm() {
    for (const control of this.#form.querySelectorAll("[name]")) {
      if (control.type === "checkbox") control.checked = this.#query.getAll(control.name).includes(control.value);
      else control.value = this.#query.get(control.name) ?? "";
    }
  }

  #unfoldFilters(isOpen) {
    this.#part(".filters").hidden = !isOpen;
    this.#part(".toggle").ariaExpanded = isOpen;
  }

  #change(entries) {
    this.#query = new URLSearchParams(entries);
    this.#isLinked = false;
    this.#onChange();
    this.refresh();
  }

  #replace(entries) {
    this.#change(entries);
    this.#fillForm();
    this.focus();
  }

  refresh() {
    const filters = [...this.#query.keys()].filter((field) => field !== "name").length;
    fill(this.#part(".toggle .badge"), filters).hidden = this.#part(".clear").hidden = filters === 0;
    this.#settled = this.#ask(0, PAGE.first);
  }

  async #showMore() {
    await this.#settled;
    const shown = this.#part(".results").children.length;
    await this.#ask(shown, PAGE.more);
    this.#part(".results").children[shown]?.querySelector("summary").focus({ preventScroll: true });
  }

  async #ask(offset, limit) {
    const request = { kind: this.#kind, advanced: !this.#part(".filters").hidden, offset, limit };
    for (const field of this.#query.keys()) request[field] = LISTS.includes(field) ? this.#query.getAll(field) : this.#query.get(field);
    const [turn, started] = [++this.#turn, performance.now()];
    this.#section.ariaBusy = true;
    const answer = await search(request);
    if (turn !== this.#turn) return;
    this.#section.ariaBusy = false;
    this.#section.classList.toggle("stale", Boolean(answer.error));
    if (answer.error) fill(this.#part(".count"), make("span.error", {}, `${capitalised(answer.error)}.`));
    else this.#show(answer, request, performance.now() - started);
  }

  #show(answer, request, milliseconds) {
    const list = this.#part(".results");
    if (request.offset === 0) fill(list);
    list.append(...answer.results.map((result) => make("li.card", {}, this.#card(result, answer, request))));
    const isNamed = request.offset === 0 && answer.total > 0 && plain(answer.results[0].name) === plain(request.name ?? "");
    if (isNamed && this.#isLinked) list.querySelector("summary")?.click();
    const [shown, noun] = [list.children.length, this.#kind.slice(0, -1)];
    const isNameFiltered = request.name?.trim() && answer.filtered_out > 0;
    const timing = `${(answer.microseconds / 1000).toFixed(2)} ms`;
    fill(
      this.#part(".count"),
      answer.total === 0 ? `No ${this.#kind}` : `${number(shown)} of ${counted(answer.total, noun)}`,
      make("span.time", { title: `${milliseconds.toFixed(0)} ms there and back`, ariaHidden: true }, ` in ${timing}`),
      isNameFiltered && ` · ${number(answer.filtered_out)} hidden by filters`,
      request.misc?.trim() && answer.stems.length === 0 && " · those keywords are too short or too common to filter by",
    );
    fill(this.#part(".more"), `Show ${Math.min(PAGE.more, answer.total - shown)} more`).hidden = shown >= answer.total;

    const choose = (name) => this.#replace([["name", name], ...[...this.#query].filter(([field]) => field !== "name")]);
    const offers = (heading, names, unlisted) =>
      names.length > 0 &&
      make("p", {}, make("span.muted", {}, heading), names.map(({ name, title }) => make("button.offer", { onclick: () => choose(plain(title) === plain(name) ? title : name) }, title)), unlisted > 0 && make("span.muted", {}, `and ${number(unlisted)} more`));
    const containing = offers(answer.total > 0 ? "Also in the name:" : "In the name:", answer.containing, answer.containing_total - answer.containing.length);
    fill(this.#part(".offers"), containing, offers("Did you mean:", answer.near, 0)).classList.toggle("brief", answer.total > 0);
  }

  async #press(event) {
    const isInBox = event.target.matches("input[type=search]");
    const stops = () => [...this.#section.querySelectorAll(this.#part(".results li") ? ".results > li > details > summary, .more:not([hidden])" : ".offer")];
    if (event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
    if (event.key === "Enter" && event.target.matches("input")) {
      event.preventDefault();
      if (!isInBox) return event.target.click();
      await this.#settled;
      const [first] = stops();
      first?.focus();
      if (!first?.parentElement.open) first?.click();
    } else if ((event.key === "ArrowDown" || event.key === "ArrowUp") && (isInBox || stops().includes(event.target))) {
      event.preventDefault();
      const next = stops().indexOf(event.target) + (event.key === "ArrowDown" ? 1 : -1);
      if (next < 0) this.focus();
      else stops()[next]?.focus();
    }
  }
}
