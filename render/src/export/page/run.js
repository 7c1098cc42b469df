// The data that frames.rs and causes.rs wrote, unpacked on demand.

export const WORLD = 0xffffffff;
export const ALIVE = "alive";

/** The position of the last item whose key is at most `limit`, or -1. */
export function lastUpTo(items, limit, key) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Run(await new Response(stream).json());
}

/** A moment is a tick that the page shows. `at` is always a position among the moments. */
class Run {
  #shared;
  #cells = [];
  #cellsAt = -1;

  constructor({ about, shared, moments }) {
    Object.assign(this, about, { moments });
    this.#shared = shared;
    this.canInspect = moments[0].state !== null;
    /** By id: `born` and `gone`, and for its name and each path a list of [at, value]. */
    this.entities = new Map();
    if (this.canInspect) moments.forEach((moment, at) => this.#learn(moment.state, at));
  }

  #learn({ names, fields, gone }, at) {
    for (const [id, name] of names) {
      if (!this.entities.has(id)) this.entities.set(id, { born: at, gone: Infinity, names: [], fields: new Map() });
      this.entities.get(id).names.push([at, this.#shared[name]]);
    }
    for (const [id, values] of fields) {
      const known = this.entities.get(id).fields;
      for (const [path, value] of values) {
        if (!known.has(this.#shared[path])) known.set(this.#shared[path], []);
        known.get(this.#shared[path]).push([at, this.#shared[value]]);
      }
    }
    for (const id of gone) this.entities.get(id).gone = at;
  }

  /** The last moment that is not after a tick, or else the first. */
  momentOf(tick) {
    return Math.max(0, lastUpTo(this.moments, tick, (moment) => moment.tick));
  }

  /** The first moment that shows what a tick did. */
  momentFrom(tick) {
    return lastUpTo(this.moments, tick - 1, (moment) => moment.tick) + 1;
  }

  titleOf(id, at) {
    if (id === WORLD) return "world";
    const names = this.entities.get(id)?.names;
    if (!names) return `#${id}`;
    const [, [name, owner]] = names[Math.max(0, lastUpTo(names, at, ([when]) => when))];
    return `${name} #${id}${owner}`;
  }

  /** A field's value, the one before it, and the moments at which it was and will be changed. */
  field(id, path, at) {
    const history = this.entities.get(id)?.fields.get(path) ?? [];
    const last = lastUpTo(history, at, ([when]) => when);
    const [since, value] = history[last] ?? [];
    return { value, since, earlier: history[last - 1]?.[1], until: history[last + 1]?.[0] };
  }

  causes(at) {
    const shared = this.#shared;
    return this.moments[at].state.causes.map(([source, skill, target, details, intent, effects]) => ({
      source,
      target,
      skill: shared[skill],
      details: shared[details],
      intent: shared[intent],
      effects: effects.map(([id, path, value, delta]) => ({ id, path: shared[path], value: shared[value], delta: shared[delta] })),
    }));
  }

  tokens(at) {
    return this.moments[at].frame.tokens.map(([look, x, y, height, bar]) => {
      const [id, shape, colour, text, caption, pick] = this.#shared[look];
      return { id, x, y, height, shape, colour, text, caption, pick, bar: this.#shared[bar] };
    });
  }

  frame(at) {
    const { layout, bounds, grid, links, labels, panels } = this.moments[at].frame;
    const shared = this.#shared;
    const row = ([spans, bar, isCurrent, pick]) => ({ spans, bar, isCurrent, pick });
    return {
      layout,
      bounds,
      grid: grid && { ...grid, cells: this.#cellsOf(at) },
      links: links.map(([ends, colour, isDotted]) => ({ ends, colour: shared[colour], isDotted })),
      tokens: this.tokens(at),
      labels: shared[labels],
      panels: panels.map(([title, isWide, rows, more]) => ({ title, isWide, more, rows: rows.map((one) => row(shared[one])) })),
    };
  }

  /** Grids are stored as changes, so going back starts again from the first. */
  #cellsOf(at) {
    if (at < this.#cellsAt) this.#cellsAt = -1;
    while (this.#cellsAt < at) {
      const { grid } = this.moments[++this.#cellsAt].frame;
      if (!grid) continue;
      this.#cells.length = grid.length;
      for (let change = 0, position = 0; change < grid.changes.length; change += 2) {
        position += grid.changes[change];
        this.#cells[position++] = this.#shared[grid.changes[change + 1]];
      }
    }
    return this.#cells;
  }
}
