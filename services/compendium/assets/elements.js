// Builds the page's parts. Text goes in only as text nodes, so nothing crawled or typed becomes markup.

/** `make("a.big", { href }, ...children)`. Children that are null, false or empty are left out. */
export function make(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length > 0) element.className = classes.join(" ");
  return fill(Object.assign(element, properties), ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** A link to where a record came from, if that is on the web. */
export function source(url) {
  if (!/^https?:\/\//i.test(url ?? "")) return null;
  return make("a.source", { href: url, target: "_blank", rel: "noopener noreferrer" }, "Source page ↗");
}

/** Details that are built when first unfolded. */
export function folded(selector, summary, build) {
  const details = make(selector, {}, make("summary", {}, summary));
  const unfold = () => details.children.length === 1 && details.append(make("div.unfolded", {}, build()));
  details.addEventListener("toggle", unfold);
  // The toggle event comes a frame late, which would flash an empty box.
  details.firstChild.addEventListener("click", unfold);
  return details;
}

/** Labelled lines, from [label, content] pairs. A line with no content is left out. */
export function lines(pairs) {
  const given = pairs.filter(([, content]) => content?.length > 0);
  return given.length > 0 && make("dl", {}, given.map(([label, content]) => make("div", {}, make("dt", {}, label), " ", make("dd", {}, content))));
}

/** A link that searches a view for a name. */
export const lookUp = (view, name, text = name) => make("a", { href: `#${view}?${new URLSearchParams({ name })}` }, text);

/** A spell's name is stored without its punctuation: `bear s endurance mass`. */
const punctuated = (name) => name.replace(/ s(?= |$)/g, "’s").replace(/^(.+) (mass|greater|lesser|communal)$/, "$2 $1");

export const spellLinks = (names) => names.map((name, at) => [at > 0 && ", ", lookUp("spells", name, punctuated(name))]);

/** Imported monsters have names all in lower case. */
export const titled = (name) => (name === name.toLowerCase() ? name.replace(/(?<=^| )(?!of |the )./gu, (letter) => letter.toUpperCase()) : name);

export const capitalised = (text) => text.replace(/^./u, (letter) => letter.toUpperCase());
export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

let noticeTimer;

/** Says something for a moment, at the foot of the screen. */
export function announce(text) {
  const notice = fill(document.getElementById("notice"), text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => fill(notice), 2500);
}
