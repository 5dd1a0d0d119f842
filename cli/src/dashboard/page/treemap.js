// Files as nested rectangles: the area is their length, and the shade their risk.
import { fill, h, set } from "./dom.js";
import { counted, number } from "./widgets.js";

/** The greatest risk of each shade but the deepest. They are fixed, so that a sound project has no deep shade. */
const SHADE_LIMITS = [0, 3, 10, 30];
/** A folder shows this many of its own, and holds the rest in a further one. */
const MAX_CHILDREN = 120;
/** In pixels, as are the next two. */
const TITLE_HEIGHT = 22;
/** A folder shows its contents only if its box has this side, and this area for each of them. */
const [MIN_SIDE, MIN_AREA] = [72, 450];

/** @type {(path: string, name: string) => Plot} */
const newPlot = (path, name) => ({ path, name, lines: 0, risk: 0, children: [] });

/**
 * The tree of folders. Tests are left out unless something was found in them.
 * @param {MappedFile[]} files
 */
export function plotTree(files) {
  const root = newPlot("", "");
  const known = new Map([["", root]]);
  for (const file of files.filter((file) => !file.is_test || file.risk > 0)) {
    let plot = root;
    for (const name of file.path.split("/")) {
      const path = plot.path ? `${plot.path}/${name}` : name;
      const child = known.get(path) ?? newPlot(path, name);
      if (!known.has(path)) plot.children.push(child);
      known.set(path, (plot = child));
    }
    Object.assign(plot, { file, lines: Math.max(file.lines, 1), risk: file.risk });
  }
  return settle(root);
}

/**
 * Sums up a folder, and joins it with the one folder that is all it holds.
 * @type {(plot: Plot) => Plot}
 */
function settle(plot) {
  if (plot.file) return plot;
  const children = plot.children.map(settle).sort((one, other) => other.risk - one.risk || other.lines - one.lines);
  if (children.length === 1 && !children[0].file) {
    return Object.assign(children[0], { name: [plot.name, children[0].name].filter(Boolean).join("/") });
  }
  return adopt(plot, children);
}

/** @type {(plot: Plot, children: Plot[]) => Plot} */
function adopt(plot, children) {
  if (children.length > MAX_CHILDREN + 1) {
    const rest = children.splice(MAX_CHILDREN);
    children.push(adopt({ ...newPlot(`${plot.path}/…`, `${number(rest.length)} more`), isRest: true }, rest));
  }
  for (const child of children) {
    child.parent = plot;
    plot.lines += child.lines;
    plot.risk = Math.max(plot.risk, child.risk);
  }
  return Object.assign(plot, { children: children.sort((one, other) => other.lines - one.lines) });
}

/**
 * A box for each size, largest first. Each strip grows for as long as that makes its boxes squarer.
 * @type {(sizes: number[], box: Box) => Box[]}
 */
function squarify(sizes, { x, y, width, height }) {
  const scale = (width * height) / sizes.reduce((sum, size) => sum + size, 0);
  const areas = sizes.map((size) => size * scale);
  /** @type {Box[]} */
  const boxes = [];
  while (boxes.length < areas.length) {
    const [first, side, isColumn] = [boxes.length, Math.min(width, height), width >= height];
    /** @type {(sum: number, least: number) => number} */
    const worstRatio = (sum, least) =>
      Math.max((side * side * areas[first]) / sum ** 2, sum ** 2 / (side * side * least));
    let [end, sum] = [first + 1, areas[first]];
    while (end < areas.length && worstRatio(sum + areas[end], areas[end]) <= worstRatio(sum, areas[end - 1])) {
      sum += areas[end++];
    }
    const thickness = sum / side;
    let offset = 0;
    for (const length of areas.slice(first, end).map((area) => area / thickness)) {
      boxes.push(
        isColumn
          ? { x, y: y + offset, width: thickness, height: length }
          : { x: x + offset, y, width: length, height: thickness },
      );
      offset += length;
    }
    if (isColumn) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
  return boxes;
}

/**
 * Draws a folder's contents over the whole of an element.
 * @param {HTMLElement} frame
 * @param {Plot} folder
 * @param {(plot: Plot) => void} choose
 * @returns {{plot: Plot, box: Box, element: HTMLElement}[]} The tiles of the folder's own children.
 */
export function drawTreemap(frame, folder, choose) {
  /** @type {(folder: Plot, box: Box) => {plot: Plot, box: Box}[]} */
  const divide = ({ children }, box) =>
    squarify(
      children.map((child) => child.lines),
      box,
    ).map((box, at) => ({ plot: children[at], box }));

  /** @type {(tile: {plot: Plot, box: Box}) => HTMLElement} */
  function draw({ plot, box: { x, y, width, height } }) {
    const inside = { x: 3, y: TITLE_HEIGHT, width: width - 8, height: height - TITLE_HEIGHT - 5 };
    const hasRoom =
      Math.min(width, height) >= MIN_SIDE && inside.width * inside.height >= MIN_AREA * plot.children.length;
    const isFolder = !plot.file && !plot.isRest;
    const isOpen = isFolder && hasRoom;
    const nested = isOpen ? divide(plot, inside) : [];
    const risk = !isOpen && plot.risk > 0 && (height >= 42 || width >= 160) && h("span.risk", number(plot.risk));
    const label = width >= 54 && height >= 22 && h("span.label", h("span.name", plot.name, isFolder && "/"), risk);
    const kind = isOpen ? "folder" : `shade-${SHADE_LIMITS.filter((limit) => plot.risk > limit).length}`;
    const element = h(`div.tile.${kind}`, label, nested.map(draw));
    Object.assign(element.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
    element.addEventListener("click", (event) => {
      event.stopPropagation();
      choose(plot);
    });
    return set(element, { title: `${plot.path}: risk ${number(plot.risk)}, ${counted(plot.lines, "line")}` });
  }

  const whole = { x: 0, y: 0, width: frame.clientWidth, height: frame.clientHeight };
  const tiles = divide(folder, whole).map((tile) => ({ ...tile, element: draw(tile) }));
  fill(
    frame,
    tiles.map((tile) => tile.element),
  );
  return tiles;
}

export function treemapLegend() {
  const labels = [...SHADE_LIMITS.map((limit) => (limit ? `to ${limit}` : "none")), `over ${SHADE_LIMITS.at(-1)}`];
  const steps = labels.map((label, shade) => h("span.step", h(`span.swatch.shade-${shade}`), label));
  return h("p.legend", h("span", "Area is lines. Risk, as last mapped:"), steps);
}
