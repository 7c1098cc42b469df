// Time, the controls and the keys.

import { byId, css, freshContext, panel, printable, refill } from "./elements.js";
import { Inspector } from "./inspector.js";
import { WORLD, unpack } from "./run.js";
import { clamp } from "./scene.js";
import { Stage } from "./stage.js";

const THUMB_WIDTH = 14;
const GLIDE_MILLISECONDS_MAX = 220;
const PAN_PIXELS = 60;
const ZOOM_STEP = 1.6;
/** Browsers limit how often the address may change. */
const ADDRESS_DELAY_MILLISECONDS = 200;

const setText = (id, text) => (byId(id).textContent = printable(text));

class Player {
  #run;
  #stage;
  #inspector;
  #at = 0;
  #selected = null;
  /** Each with the moment that shows it. */
  #marks;
  /** While playing: the request for the next picture. */
  #request;
  #addressTimer;

  constructor(run) {
    this.#run = run;
    this.#marks = run.marks.map(([tick, colour, text]) => ({ at: run.momentFrom(tick), tick, colour, text }));
    const select = (pick) => this.#select(pick);
    this.#stage = new Stage(byId("scene"), run, select);
    this.#inspector = new Inspector(run, select, (at) => this.#jump(at));

    const [game, ...name] = run.title.split(" ");
    setText("game", game);
    setText("name", name.join(" ").split(/[/\\]/).pop());
    setText("subtitle", run.subtitle);
    setText("total", `of ${run.lastTick}`);
    setText("omissions", run.omissions.length > 0 ? `To keep this page small: ${run.omissions.join("; ")}.` : "");
    byId("slider").max = this.#last;
    byId("tick").max = run.lastTick;
    byId("stage").hidden = byId("scene-keys").hidden = this.#stage.isEmpty;
    byId("inspector").hidden = byId("inspector-keys").hidden = !run.canInspect;
    byId("earlier").hidden = byId("later").hidden = byId("event-keys").hidden = this.#marks.length === 0;
    byId("poster").hidden = true;
    byId("app").hidden = false;
    this.#listen();
    this.#readAddress();
  }

  get #last() {
    return this.#run.moments.length - 1;
  }

  get #millisecondsATick() {
    return (1000 * this.#run.secondsATick) / byId("speed").value;
  }

  #listen() {
    const stage = this.#stage;
    const buttons = {
      play: () => (this.#request ? this.#pause() : this.#play()),
      back: () => this.#jump(this.#at - 1),
      forward: () => this.#jump(this.#at + 1),
      earlier: () => this.#jump(this.#marks.findLast(({ at }) => at < this.#at)?.at ?? 0),
      later: () => this.#jump(this.#marks.find(({ at }) => at > this.#at)?.at ?? this.#last),
      closer: () => stage.zoom(ZOOM_STEP),
      further: () => stage.zoom(1 / ZOOM_STEP),
      fit: () => stage.zoom(0),
    };
    for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);
    byId("slider").addEventListener("input", ({ target }) => this.#jump(target.valueAsNumber));
    byId("tick").addEventListener("change", ({ target }) => {
      // The box's own arrows must be able to cross ticks that were left out.
      const wanted = target.value === "" ? this.#run.moments[this.#at].tick : target.valueAsNumber;
      this.#jump(wanted === this.#run.moments[this.#at].tick + 1 ? this.#at + 1 : this.#run.momentOf(wanted));
    });
    byId("tick").addEventListener("focus", () => this.#pause());
    addEventListener("hashchange", () => this.#readAddress());
    new ResizeObserver(() => this.#paintMarks()).observe(byId("marks"));

    const keys = {
      " ": buttons.play,
      ArrowLeft: ({ shiftKey }) => this.#jump(this.#at - (shiftKey ? 10 : 1)),
      ArrowRight: ({ shiftKey }) => this.#jump(this.#at + (shiftKey ? 10 : 1)),
      Home: () => this.#jump(0),
      End: () => this.#jump(this.#last),
      "[": buttons.earlier,
      "]": buttons.later,
      "+": buttons.closer,
      "=": buttons.closer,
      "-": buttons.further,
      0: buttons.fit,
      w: () => stage.pan(0, -PAN_PIXELS),
      a: () => stage.pan(-PAN_PIXELS, 0),
      s: () => stage.pan(0, PAN_PIXELS),
      d: () => stage.pan(PAN_PIXELS, 0),
      "/": () => byId("find").focus(),
      Escape: () => this.#select(null),
    };
    addEventListener("keydown", (event) => {
      const { key, target } = event;
      // AltGr, which some keyboards need for brackets, reads as Ctrl and Alt together.
      if (event.metaKey || (event.ctrlKey !== event.altKey && !"[]".includes(key))) return;
      if (target.matches("#find, #tick, select")) return key === "Escape" && target.blur();
      if (!Object.hasOwn(keys, key) || (key === " " && target.matches("button"))) return;
      event.preventDefault();
      keys[key](event);
    });
  }

  /** The address ends in such as `#tick=12&entity=0&field=hp`, so that a moment can be linked to. */
  #readAddress() {
    const given = new URLSearchParams(location.hash.slice(1));
    const number = (name) => (/^\d+$/.test(given.get(name)) ? Number(given.get(name)) : undefined);
    const entity = given.get("entity") === "world" ? WORLD : number("entity");
    this.#selected = entity !== undefined && this.#run.canInspect ? { entity, field: given.get("field") } : null;
    this.#jump(this.#run.momentOf(number("tick") ?? this.#run.opening));
  }

  #writeAddress() {
    const parts = new URLSearchParams({ tick: this.#run.moments[this.#at].tick });
    const { entity, field } = this.#selected ?? {};
    if (entity !== undefined) parts.set("entity", entity === WORLD ? "world" : entity);
    if (field) parts.set("field", field);
    history.replaceState(null, "", `#${parts}`);
  }

  #select(pick) {
    this.#selected = this.#run.canInspect ? pick : null;
    this.#show(this.#at);
  }

  #jump(at) {
    this.#pause();
    this.#show(clamp(at, 0, this.#last));
  }

  #play() {
    if (this.#at === this.#last) this.#show(0);
    let [tick, then] = [this.#run.moments[this.#at].tick, performance.now()];
    const advance = (now) => {
      // A hidden tab gets no pictures, and must not leap when it is shown again.
      tick += clamp(now - then, 0, 250) / this.#millisecondsATick;
      then = now;
      this.#request = requestAnimationFrame(advance);
      const at = this.#run.momentOf(tick);
      if (at !== this.#at) this.#show(at);
      if (at === this.#last) this.#pause();
    };
    this.#request = requestAnimationFrame(advance);
    setText("play", "Pause");
  }

  #pause() {
    cancelAnimationFrame(this.#request);
    this.#request = undefined;
    setText("play", "Play");
  }

  #show(at) {
    const run = this.#run;
    const [frame, { tick, ending }] = [run.frame(at), run.moments[at]];
    const isStep = Math.abs(tick - run.moments[this.#at].tick) === 1;
    const milliseconds = Math.min(GLIDE_MILLISECONDS_MAX, this.#millisecondsATick * 0.8);
    this.#stage.show(frame, this.#selected, isStep && { tokens: run.tokens(this.#at), milliseconds });
    this.#at = at;

    const select = run.canInspect && ((pick) => this.#select(pick));
    const panels = frame.panels.map((one, position) => [one.isWide || this.#stage.isEmpty, panel(one, position, select)]);
    refill(byId("beside"), ...panels.map(([isBelow, made]) => !isBelow && made));
    refill(byId("below"), ...panels.map(([isBelow, made]) => isBelow && made));
    if (run.canInspect) this.#inspector.show(at, this.#selected);

    const mark = this.#marks.findLast((one) => one.at === at);
    setText("event", mark ? `${mark.tick === tick ? "" : `tick ${mark.tick}: `}${mark.text}` : "");
    setText("ending", ending ?? "");
    byId("tick").value = tick;
    byId("slider").value = at;
    byId("slider").setAttribute("aria-valuetext", `tick ${tick}`);
    for (const id of ["earlier", "back"]) byId(id).setAttribute("aria-disabled", at === 0);
    for (const id of ["later", "forward"]) byId(id).setAttribute("aria-disabled", at === this.#last);
    this.#paintMarks();
    clearTimeout(this.#addressTimer);
    this.#addressTimer = setTimeout(() => this.#writeAddress(), ADDRESS_DELAY_MILLISECONDS);
  }

  #paintMarks() {
    const canvas = byId("marks");
    const [context, middle] = [freshContext(canvas), canvas.clientHeight / 2];
    const along = (at) => Math.round(THUMB_WIDTH / 2 + ((canvas.clientWidth - THUMB_WIDTH) * at) / Math.max(1, this.#last));
    for (const [style, end] of [["#414c61", this.#last], ["#8691a5", this.#at]]) {
      context.fillStyle = style;
      context.fillRect(along(0), middle - 1, along(end) - along(0), 2);
    }
    for (const { at, colour } of this.#marks) {
      context.fillStyle = css(colour) + (at > this.#at ? "80" : "");
      context.fillRect(along(at) - 1, middle - 6, 2, 12);
    }
  }
}

setText("excuse", "Loading…");
try {
  new Player(await unpack(byId("data").textContent));
} catch (error) {
  setText("excuse", `This run cannot be played. The file may be cut short, or the browser older than 2023. (${error})`);
  throw error;
}
