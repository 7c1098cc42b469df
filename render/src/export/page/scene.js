// A frame's scene on a canvas, by the same measures as render/src/picture.
// A lens has `origin`, `square` and `size` in CSS pixels, each as [x, y].

import { css, printable } from "./elements.js";

const GROUND = "#0f131a";
const ACCENT = "#ffd866";
const TEXT_SIZE = 13;
const SPREAD_MAX = 120;
const CAPTIONED_MAX = 40;
const ARROWS_MAX = 80;
const GOLDEN_ANGLE = 2.399963;
const CORNERS = {
  Triangle: [[0, -1.15], [1.15, 0.9], [-1.15, 0.9]],
  Diamond: [[0, -1.2], [1.2, 0], [0, 1.2], [-1.2, 0]],
};

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

const toPixel = (lens, x, y) => [lens.origin[0] + x * lens.square[0], lens.origin[1] + y * lens.square[1]];
const sharp = (length) => Math.round(length * devicePixelRatio) / devicePixelRatio;
const between = (from, to, share) => from.map((start, axis) => start + (to[axis] - start) * share);
const isInView = (lens, place, margin) => place.every((at, axis) => at > -margin && at < lens.size[axis] + margin);

function inkOn(colour) {
  const lightness = 0.299 * (colour >> 16) + 0.587 * ((colour >> 8) & 255) + 0.114 * (colour & 255);
  return lightness > 130 ? GROUND : "#fff";
}

function write(context, text, [x, y], size, style, weight = "bold") {
  context.font = `${weight} ${size}px "DejaVu Sans Mono", ui-monospace, Menlo, Consolas, monospace`;
  Object.assign(context, { fillStyle: style, textAlign: "center", textBaseline: "middle" });
  context.fillText(printable(text), x, y + size * 0.06);
}

function tokenRadius(frame, lens) {
  if (frame.layout !== "Field") {
    const side = Math.min(...lens.square);
    return Math.max(1.5, side * (side >= 16 ? 0.43 : 0.6));
  }
  const seen = frame.tokens.filter(({ x, y }) => isInView(lens, toPixel(lens, x + 0.5, y + 0.5), 0));
  return clamp(Math.sqrt((lens.size[0] * lens.size[1]) / Math.max(1, seen.length)) * 0.14, 0.5, TEXT_SIZE + 1);
}

/** Where each token is drawn. On a field, a few are lifted by their height and moved apart. */
function place(frame, tokens, lens, radius) {
  const placed = tokens.map((token) => {
    const centre = toPixel(lens, token.x + 0.5, token.y + 0.5);
    return { token, centre, ground: [...centre] };
  });
  if (frame.layout !== "Field" || placed.length > SPREAD_MAX) return placed;
  for (const { token, centre } of placed) centre[1] -= clamp((token.height * lens.square[1]) / 2, -3 * radius, 3 * radius);
  for (let round = 0; round < 24; round++) {
    placed.forEach((later, index) => placed.slice(0, index).forEach((other) => pushApart(other, later, radius * 2.75)));
  }
  return placed;
}

function pushApart(first, second, spacing) {
  const gap = [0, 1].map((axis) => second.centre[axis] - first.centre[axis]);
  const distance = Math.hypot(...gap);
  if (distance >= spacing) return;
  const angle = (second.token.id % 1000) * GOLDEN_ANGLE;
  gap[0] += Math.cos(angle) * spacing * 0.1;
  gap[1] += Math.sin(angle) * spacing * 0.1;
  const push = (spacing - distance) / 2 / Math.max(0.01, Math.hypot(...gap));
  for (const axis of [0, 1]) {
    for (const point of [first.centre, first.ground]) point[axis] -= gap[axis] * push;
    for (const point of [second.centre, second.ground]) point[axis] += gap[axis] * push;
  }
}

/** The left, top, width and height of a grid's cell. */
function cellBox({ region, block }, position, lens) {
  const columns = Math.ceil(region.width / block);
  const [x, y] = [region.x + (position % columns) * block, region.y + Math.floor(position / columns) * block];
  const [[left, top], [right, bottom]] = [toPixel(lens, x, y).map(sharp), toPixel(lens, x + block, y + block).map(sharp)];
  const least = 1 / devicePixelRatio;
  return [left, top, Math.max(least, right - left), Math.max(least, bottom - top)];
}

function paintGrid(context, grid, lens) {
  const seam = grid.list !== null && lens.square[0] >= 5 ? sharp(0.75) : 0;
  const glyphSize = Math.min(lens.square[0] * 1.6, lens.square[1] * 0.62);
  let current;
  grid.cells.forEach(({ fill, glyph, ink }, position) => {
    const [left, top, width, height] = cellBox(grid, position, lens);
    if (!isInView(lens, [left, top], height + width)) return;
    if (fill !== current) context.fillStyle = css((current = fill));
    context.fillRect(left, top, width - seam, height - seam);
    if (glyph !== " " && ink !== fill && lens.square[1] >= 12) {
      write(context, glyph, [left + width / 2, top + height / 2], glyphSize, css((current = ink)), "normal");
    }
  });
}

function polygon(context, points) {
  context.beginPath();
  points.forEach((point) => context.lineTo(...point));
}

function paintLinks(context, { links, layout }, standing, lens, radius) {
  const end = (x, y) => standing.get(`${x} ${y}`) ?? toPixel(lens, x + 0.5, y + 0.5);
  const width = clamp(radius / 6, 0.6, 4);
  for (const { ends, colour, isDotted } of links) {
    const [from, to] = [end(ends[0], ends[1]), end(ends[2], ends[3])];
    const [length, head] = [Math.hypot(to[0] - from[0], to[1] - from[1]), width * 4];
    const hasAim = layout !== "Field" || standing.has(`${ends[2]} ${ends[3]}`);
    const hasHead = hasAim && links.length <= ARROWS_MAX && length > radius + head;
    const [x, y] = hasHead ? between(from, to, 1 - (radius + head) / length) : to;
    Object.assign(context, { strokeStyle: css(colour), fillStyle: css(colour), lineWidth: width, lineCap: "round" });
    context.setLineDash(isDotted ? [0, width * 3.5] : []);
    polygon(context, [from, [x, y]]);
    context.stroke();
    if (hasHead && !isDotted) {
      const tip = between(from, to, 1 - radius / length);
      const [across, down] = [(tip[1] - y) * 0.45, (x - tip[0]) * 0.45];
      polygon(context, [tip, [x + across, y + down], [x - across, y - down]]);
      context.fill();
    }
  }
  context.setLineDash([]);
}

function paintBody(context, shape, [x, y], radius, style) {
  context.fillStyle = style;
  if (radius < 1.5) return context.fillRect(sharp(x - radius), sharp(y - radius), radius * 2, radius * 2);
  context.beginPath();
  if (shape in CORNERS) polygon(context, CORNERS[shape].map(([across, down]) => [x + across * radius, y + down * radius]));
  else if (shape === "Square") context.roundRect(x - radius * 0.92, y - radius * 0.92, radius * 1.84, radius * 1.84, radius * 0.26);
  else context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}

function paintToken(context, { token, centre, ground }, radius, isField) {
  const { shape, colour, text, bar } = token;
  if (radius < 4) {
    // With no room for a bar, the hurt are darker.
    context.globalAlpha = 0.45 + (0.55 * (bar?.percent ?? 100)) / 100;
    paintBody(context, shape, centre, radius, css(colour));
    context.globalAlpha = 1;
    return;
  }
  if (Math.abs(ground[1] - centre[1]) > radius) {
    context.fillStyle = `${css(colour)}73`;
    context.fillRect(ground[0] - radius * 0.6, ground[1] - radius * 0.2, radius * 1.2, radius * 0.4);
    context.fillRect(ground[0] - 0.5, ground[1], 1, centre[1] - ground[1]);
  }
  const isBare = shape === "Bare";
  if (!isBare && isField) paintBody(context, shape, centre, radius + 1.5, GROUND);
  if (!isBare) paintBody(context, shape, centre, radius, css(colour));
  if (text && (isBare || radius >= 6)) {
    const room = radius * (isBare ? 1.6 : 1.15);
    const middle = [centre[0], centre[1] + (shape === "Triangle" ? radius * 0.2 : 0)];
    write(context, text, middle, Math.min(room, (room * 2.08) / [...text].length), isBare ? css(colour) : inkOn(colour));
  }
  if (bar) {
    const height = clamp(Math.round(radius / 3.5), 2, 8);
    const [left, top] = [centre[0] - radius, centre[1] + radius + (isField ? height / 2 + 1 : -height / 2)].map(sharp);
    context.fillStyle = `${css(bar.colour)}38`;
    context.fillRect(left, top, radius * 2, height);
    context.fillStyle = css(bar.colour);
    context.fillRect(left, top, (radius * bar.percent) / 50, height);
  }
}

/** On a field, a label goes over the head of a token, and hides the lines under it. */
function paintLabels(context, { labels, layout }, standing, lens, radius) {
  const size = layout === "Field" ? TEXT_SIZE : clamp(lens.square[0] * 0.4, 8, TEXT_SIZE + 3);
  return labels.map(({ at, text, colour }) => {
    const token = standing.get(`${at.x} ${at.y}`);
    const [x, y] = token ? [token[0], token[1] - radius - size * 0.75] : toPixel(lens, at.x + 0.5, at.y + 0.5);
    const [across, down] = [text.length * size * 0.3 + 2, size / 2 + 1];
    context.fillStyle = GROUND;
    if (layout === "Field") context.fillRect(x - across, y - down, 2 * across, 2 * down);
    write(context, text, [x, y], size, css(colour));
    return [x, y, across, down];
  });
}

/** Each name goes on the first side of its token that is free, or is left out. */
function paintCaptions(context, placed, labels, lens, radius) {
  const size = TEXT_SIZE - 1;
  const middle = placed.reduce((sum, { centre }) => sum + centre[0], 0) / placed.length;
  const taken = placed.map(({ centre }) => [...centre, radius * 1.1, radius * 1.4]).concat(labels);
  for (const { token, centre: [x, y] } of placed) {
    const lift = token.height === 0 ? "" : ` ${token.height > 0 ? "↑" : "↓"}${Math.abs(token.height)}`;
    const text = [...token.caption].slice(0, 24).join("") + lift;
    const half = text.length * size * 0.3 + size / 4;
    const [aside, above] = [radius * 1.2 + half, radius * 1.5 + size / 2];
    const isFree = ([left, top]) =>
      left > half && left < lens.size[0] - half &&
      !taken.some(([x, y, across, down]) => Math.abs(x - left) < across + half && Math.abs(y - top) < down + size / 2);
    const outward = x + radius < middle ? -aside : aside;
    const hasRoom = isInView(lens, [x + 2 * outward, y], 0);
    const side = [[hasRoom ? x + outward : x - outward, y], [x, y - above], [x, y + above + 2]].find(isFree);
    if (!side) continue;
    write(context, text, side, size, `${css(token.colour)}d9`, "normal");
    taken.push([...side, half, size / 2]);
  }
}

/**
 * Paints a frame, and gives where its tokens are. With `motion`, they have come `motion.share` of
 * the way from `motion.tokens`. `marked` is the selected `token`, or the position of the `cell`.
 */
export function paintScene(context, frame, lens, motion, marked) {
  const [isField, radius] = [frame.layout === "Field", tokenRadius(frame, lens)];
  const placed = place(frame, frame.tokens, lens, radius);
  const earlier = new Map(motion && place(frame, motion.tokens, lens, radius).map((was) => [was.token.id, was]));
  for (const one of placed) {
    const was = earlier.get(one.token.id);
    if (was) for (const point of ["centre", "ground"]) one[point] = between(was[point], one[point], motion.share);
  }
  if (frame.grid) paintGrid(context, frame.grid, lens);
  // On a field a token may have been moved aside, and its links and labels go with it.
  const moved = isField && placed.length <= SPREAD_MAX ? placed : [];
  const standing = new Map(moved.map(({ token, centre }) => [`${token.x} ${token.y}`, centre]));
  paintLinks(context, frame, standing, lens, radius);
  const seen = placed.filter(({ centre }) => isInView(lens, centre, 2 * radius));
  seen.forEach((one) => paintToken(context, one, radius, isField));
  const labels = paintLabels(context, frame, standing, lens, radius);
  if (isField && seen.length <= CAPTIONED_MAX) paintCaptions(context, seen, labels, lens, radius);

  const centre = placed.find(({ token }) => token === marked.token)?.centre;
  Object.assign(context, { strokeStyle: ACCENT, lineWidth: 2 });
  context.beginPath();
  if (centre) context.arc(...centre, radius * 1.25 + 3, 0, 2 * Math.PI);
  else if (marked.cell !== undefined) {
    const [left, top, width, height] = cellBox(frame.grid, marked.cell, lens);
    context.rect(left - 1, top - 1, width + 1, height + 1);
  }
  context.stroke();
  return { placed: seen, radius };
}
