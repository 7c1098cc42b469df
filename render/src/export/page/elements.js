// Building the page. A run's text only ever becomes text nodes.

export const byId = (id) => document.getElementById(id);

export const css = (colour) => `#${colour.toString(16).padStart(6, "0")}`;

/** Escapes what would be obeyed instead of shown, as the command line does. */
export const printable = (text) =>
  text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) => `\\u{${character.codePointAt(0).toString(16)}}`);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child).map((child) => (typeof child === "string" ? printable(child) : child)));
  return made;
}

/** `key` finds the button again when what holds it has been rebuilt. */
export function button(className, key, action, ...children) {
  const made = element("button", className, ...children);
  made.dataset.key = key;
  made.addEventListener("click", action);
  return made;
}

/** Replaces what `parent` holds, and keeps the keyboard's place and the scrolling in it. */
export function refill(parent, ...children) {
  const hadFocus = parent.contains(document.activeElement);
  const { key } = document.activeElement.dataset;
  const scrolled = [...parent.querySelectorAll(".rows")].map((rows) => [rows.scrollLeft, rows.scrollTop]);
  parent.replaceChildren(...children.filter((child) => child));
  parent.querySelectorAll(".rows").forEach((rows, index) => rows.scrollTo(...(scrolled[index] ?? [0, 0])));
  if (hadFocus) {
    const buttons = [...parent.querySelectorAll("button")];
    (buttons.find((one) => one.dataset.key === key) ?? buttons[0])?.focus({ preventScroll: true });
  }
}

/** A frame's panel. Without `select`, its rows cannot be clicked. */
export function panel({ title, rows, more }, position, select) {
  const line = ({ spans, bar, isCurrent, pick }, index) => {
    const parts = spans.map(([text, colour, isBold]) => {
      const span = element(isBold ? "b" : "span", "", text);
      span.style.color = css(colour);
      return span;
    });
    if (bar) {
      const gauge = element("span", "gauge");
      gauge.style.background = `linear-gradient(90deg, ${css(bar.colour)} ${bar.percent}%, ${css(bar.colour)}38 0)`;
      parts.push(gauge);
    }
    const className = isCurrent ? "row current" : "row";
    if (!pick || !select) return element("div", className, ...parts);
    return button(className, `${position} ${index}`, () => select(pick), ...parts);
  };
  const rest = more > 0 && element("div", "muted", `and ${more} more`);
  return element("section", "", element("h2", "", title), element("div", "rows", ...rows.map(line), rest));
}

/** Sizes a canvas to its box at the screen's density, and gives a cleared context in CSS pixels. */
export function freshContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  return context;
}
