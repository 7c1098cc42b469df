// Puts the views together. The address holds the search, so it can be bookmarked and gone back to.

import { call, connect } from "./connection.js";
import { capitalised, make } from "./elements.js";
import { changed } from "./encounter.js";
import { Finder } from "./finder.js";
import { monsterCard } from "./monsters.js";
import { forgetOdds } from "./odds.js";
import { component, spellCard } from "./spells.js";

const VIEWS = ["spells", "monsters", "encounter"];
const EMBERS = 22;
/** Browsers refuse more than a few changes of address a second. */
const ADDRESS_PAUSE_MILLISECONDS = 300;

const finders = { spells: new Finder("spells", spellCard, remember), monsters: new Finder("monsters", monsterCard, remember) };
/** A keyboard on the screen should come up only when asked for. */
const hasKeyboard = matchMedia("(hover: hover)").matches || !matchMedia("(pointer: coarse)").matches;
let [finder, addressTimer, knownFacets] = ["spells", 0, ""];

const addressOf = (view) => `#${view}${finders[view]?.query ? `?${finders[view].query}` : ""}`;

function remember() {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(saveAddress, ADDRESS_PAUSE_MILLISECONDS);
}

function saveAddress() {
  clearTimeout(addressTimer);
  history.replaceState(null, "", addressOf(document.body.dataset.view));
}

function showAddress() {
  clearTimeout(addressTimer);
  const [, named, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  const view = (document.body.dataset.view = VIEWS.includes(named) ? named : "spells");
  if (view in finders) finder = view;
  for (const name of VIEWS) document.getElementById(`to-${name}`).ariaCurrent = name === view ? "page" : null;
  for (const name in finders) document.getElementById(name).hidden = name !== finder;
  if (view in finders && finders[view].query !== query) finders[view].query = query;
  scrollTo(0, 0);
  if (view === "encounter") document.getElementById("encounter").focus({ preventScroll: true });
  else if (hasKeyboard) finders[view].focus();
}

function open(view) {
  saveAddress();
  if (location.hash !== addressOf(view)) history.pushState(null, "", addressOf(view));
  showAddress();
}

/** Fetches the filters' values, and searches again if the data is not what the page last saw. */
async function catchUp() {
  const facets = await call("facets");
  if (facets.error) return;
  const isNew = knownFacets !== JSON.stringify(facets);
  for (const [name, each] of Object.entries(finders)) {
    if (isNew) each.setFacets(facets, (facet, value) => (facet === "components" ? component(value) : capitalised(value)));
    if (isNew || document.getElementById(name).matches(".stale")) each.refresh();
  }
  knownFacets = JSON.stringify(facets);
  // A monster's numbers can change without a trace in the facets.
  forgetOdds();
  changed();
}

function toEncounter() {
  if (document.getElementById("encounter").offsetParent === null) open("encounter");
  else document.getElementById("encounter").focus();
}

function press(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input:not([type=checkbox]), select")) return;
  const side = ["a", "b"].indexOf(event.key.toLowerCase());
  if (side >= 0) event.target.closest("li")?.querySelector(`:scope > .adders .side-${side}`)?.click();
  if (event.key.toLowerCase() === "e") toEncounter();
  if (event.key !== "/" && event.key !== "Escape") return;
  event.preventDefault();
  if (document.body.dataset.view !== finder) open(finder);
  finders[finder].focus();
}

function ember() {
  const spark = make("i");
  for (const chance of ["--across", "--pace", "--phase", "--drift"]) spark.style.setProperty(chance, Math.random().toFixed(3));
  return spark;
}

document.getElementById("embers").append(...Array.from({ length: EMBERS }, ember));
for (const view of VIEWS) document.getElementById(`to-${view}`).onclick = () => open(view);
// Before a link is followed, so that Back returns to what had been typed.
addEventListener("click", (event) => event.target.closest("a[href^='#']") && saveAddress());
addEventListener("keydown", press);
addEventListener("hashchange", showAddress);
showAddress();
connect(catchUp);
catchUp();
