// The camera, and the pointer on the scene.

import { freshContext } from "./elements.js";
import { WORLD } from "./run.js";
import { clamp, paintScene } from "./scene.js";

const GLIDING_TOKENS_MAX = 500;
const FIELD_SQUARE_MAX = 40;
/** Zooming stops when a square is this many pixels wide. */
const SQUARE_MAX = 160;
/** How far a pointer may move in a click, and miss a small token. */
const SLIP = 6;

/** A view holds still until it misses part of `bounds`, or they have become much smaller. */
function steady(view, bounds) {
  const [x, y] = [Math.min(view.x, bounds.x), Math.min(view.y, bounds.y)];
  const width = Math.max(view.x + view.width, bounds.x + bounds.width) - x;
  const height = Math.max(view.y + view.height, bounds.y + bounds.height) - y;
  return bounds.width <= width * 0.6 && bounds.height <= height * 0.6 ? bounds : { x, y, width, height };
}

export class Stage {
  #canvas;
  /** What is in view of each field, by its bounds. */
  #views = new Map();
  #zoom = 1;
  /** From the middle of the bounds, in squares. */
  #offset = [0, 0];
  #frame;
  #marked = {};
  #glide;
  #lens;
  #painted = { placed: [] };
  #request;

  constructor(canvas, run, select) {
    this.#canvas = canvas;
    const frames = run.moments.map(({ frame }) => frame).filter(({ bounds }) => bounds.width > 0 && bounds.height > 0);
    let view;
    for (const { layout, bounds } of frames) {
      if (layout === "Field") this.#views.set(bounds, (view = steady(view ?? bounds, bounds)));
    }
    this.isEmpty = frames.length === 0;
    new ResizeObserver(() => this.#paint()).observe(canvas);

    let travel;
    let last;
    canvas.addEventListener("pointerdown", (event) => {
      [travel, last] = [0, event];
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!canvas.hasPointerCapture(event.pointerId) || !event.isPrimary) return;
      const [across, down] = [last.clientX - event.clientX, last.clientY - event.clientY];
      [travel, last] = [travel + Math.hypot(across, down), event];
      if (travel > SLIP) this.pan(across, down);
    });
    canvas.addEventListener("click", (event) => travel <= SLIP && select(this.#pickAt([event.offsetX, event.offsetY])));
    // A plain turn of the wheel must still scroll the page. A touchpad's pinch comes with Ctrl.
    canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && this.#zoom === 1) return;
      event.preventDefault();
      this.zoom(2 ** clamp(-event.deltaY / 200, -0.5, 0.5), [event.offsetX, event.offsetY]);
    }, { passive: false });
  }

  /** With `glide`, tokens take `glide.milliseconds` to come from `glide.tokens`. */
  show(frame, selected, glide) {
    const isSelected = ({ pick }) => pick?.entity === selected?.entity && (!pick.field || pick.field === selected.field);
    const [list, item] = selected?.entity === WORLD ? (selected.field ?? "").split(".") : [];
    const isCell = frame.grid?.block === 1 && frame.grid.list === list && item < frame.grid.length;
    const glides = glide && frame.tokens.length <= GLIDING_TOKENS_MAX && !matchMedia("(prefers-reduced-motion)").matches;
    this.#frame = frame;
    this.#marked = { token: selected && frame.tokens.find(isSelected), cell: isCell ? Number(item) : undefined };
    this.#glide = glides ? { ...glide, start: performance.now() } : undefined;
    this.#paint();
  }

  /** Keeps still what is at `around`, or else the selected token or the middle. */
  zoom(factor, around) {
    if (!this.#lens) return;
    const { square, size } = this.#lens;
    around ??= this.#painted.placed.find(({ token }) => token === this.#marked.token)?.centre ?? size.map((length) => length / 2);
    const zoom = Math.max(1, this.#zoom * Math.min(factor, Math.max(1, SQUARE_MAX / square[0])));
    this.#offset = this.#offset.map((by, axis) => by + ((around[axis] - size[axis] / 2) / square[axis]) * (1 - this.#zoom / zoom));
    this.#zoom = zoom;
    this.#canvas.classList.toggle("zoomed", zoom > 1);
    this.#paint();
  }

  pan(...pixels) {
    if (!this.#lens) return;
    this.#offset = this.#offset.map((by, axis) => by + pixels[axis] / this.#lens.square[axis]);
    this.#paint();
  }

  #aim() {
    const isField = this.#frame.layout === "Field";
    const { x, y, width, height } = this.#views.get(this.#frame.bounds) ?? this.#frame.bounds;
    const size = [this.#canvas.clientWidth, this.#canvas.clientHeight];
    const [tallness, margin] = [this.#frame.layout === "Text" ? 2 : 1, isField ? Math.min(110, size[0] / 6) : 8];
    let side = Math.min((size[0] - margin) / Math.max(1, width), (size[1] - margin) / Math.max(1, height) / tallness);
    side = (isField ? Math.min(side, FIELD_SQUARE_MAX) : side) * this.#zoom;
    // Whole pixels make every square alike.
    if (!isField && side * devicePixelRatio >= 4) side = Math.floor(side * devicePixelRatio) / devicePixelRatio;
    const square = [side, side * tallness];
    const reach = [width, height].map((length) => (length / 2) * (1 - 1 / this.#zoom));
    this.#offset = this.#offset.map((by, axis) => clamp(by, -reach[axis], reach[axis]));
    const middle = [x + width / 2, y + height / 2];
    return { square, size, origin: middle.map((at, axis) => Math.round(size[axis] / 2 - (at + this.#offset[axis]) * square[axis])) };
  }

  #paint() {
    cancelAnimationFrame(this.#request);
    if (!this.#frame || this.isEmpty) return;
    const share = this.#glide ? (performance.now() - this.#glide.start) / this.#glide.milliseconds : 1;
    const motion = share < 1 ? { tokens: this.#glide.tokens, share: share * (2 - share) } : undefined;
    this.#lens = this.#aim();
    this.#painted = paintScene(freshContext(this.#canvas), this.#frame, this.#lens, motion, this.#marked);
    if (motion) this.#request = requestAnimationFrame(() => this.#paint());
  }

  #pickAt(pixel) {
    let [nearest, reach] = [null, this.#painted.radius + SLIP];
    for (const { token, centre } of this.#painted.placed) {
      const distance = Math.hypot(centre[0] - pixel[0], centre[1] - pixel[1]);
      if (token.pick && distance <= reach) [nearest, reach] = [token.pick, distance];
    }
    const { grid } = this.#frame;
    if (nearest || !grid?.list || grid.block > 1) return nearest;
    const [x, y] = pixel.map((at, axis) => Math.floor((at - this.#lens.origin[axis]) / this.#lens.square[axis]));
    const [column, row] = [x - grid.region.x, y - grid.region.y];
    const position = row * grid.region.width + column;
    const isInside = column >= 0 && column < grid.region.width && row >= 0 && position < grid.length;
    return isInside ? { entity: WORLD, field: `${grid.list}.${position}` } : null;
  }
}
