// The map's files as a treemap that can be walked into, with the selected one in detail.
import { button, fill, h, hasModifier, set } from "../dom.js";
import { filterBox, matcher } from "../explorer.js";
import { remember } from "../route.js";
import { drawTreemap, plotTree, treemapLegend } from "../treemap.js";
import {
  counted,
  entry,
  facts,
  heading,
  link,
  notice,
  number,
  paged,
  percent,
  prose,
  section,
  vacancy,
  where,
} from "../widgets.js";

/** @type {Record<string, [number, number] | undefined>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {View} */
export const riskView = {
  name: "risk",
  title: "Risk",
  part: (data) => data.map,
  draw(page) {
    const map = page.data.map.data;
    if (!map?.files.length)
      return vacancy("Nothing is mapped", "The map ranks source files by the evidence that they lack.", "claimant map");
    return [mapGaps(map), walkableTreemap(page, map)];
  },
};

/**
 * What the map did not look at.
 * @type {(map: RiskMap) => Child}
 */
export function mapGaps({ stages, paths }) {
  const failed = stages.filter((stage) => stage.state === "failed");
  return [
    failed.map(({ source, detail }) => notice("bad", `The map's ${source} stage failed: ${detail}`)),
    paths.length > 0 && notice("quiet", `The last map covers only ${paths.join(", ")}.`),
  ];
}

/** @type {(plot: Plot) => Plot[]} */
const plotsWithin = (plot) => plot.children.flatMap((child) => [child, ...plotsWithin(child)]);

/** @type {(plot: Plot) => Plot[]} */
const foldersAbove = ({ parent }) => (parent ? [...foldersAbove(parent), parent] : []);

/** @type {(folder: Plot) => Plot} */
const riskiestIn = ({ children }) => children.reduce((one, other) => (other.risk > one.risk ? other : one));

/**
 * The treemap shows the folder that holds the selection.
 * @type {(page: Page, map: RiskMap) => Child}
 */
function walkableTreemap({ data, route }, map) {
  const frame = set(h("div.treemap.primary"), {
    role: "listbox",
    tabindex: 0,
    "aria-label": "Files and folders by risk",
  });
  const trail = set(h("nav.summary.trail"), { "aria-label": "Folders" });
  const detail = set(h("article.detail"), { tabindex: 0, "aria-label": "Details" });
  /** @type {Plot | undefined} */
  let selected;
  /** @type {ReturnType<typeof drawTreemap>} */
  let tiles = [];

  /** @param {Plot | undefined} plot */
  function select(plot) {
    selected = plot;
    tiles = drawTreemap(frame, plot?.parent ?? plotTree([]), enter);
    for (const [at, { plot: shown, element }] of tiles.entries()) {
      set(element, { role: "option", id: `tile-${at}`, "aria-label": element.title, "aria-selected": shown === plot });
    }
    set(frame, { "aria-activedescendant": tiles.find((tile) => tile.plot === plot)?.element.id });
    const crumb = (/** @type {Plot} */ folder) => button("button", folder.name || data.name, () => enter(folder));
    fill(trail, plot && foldersAbove(plot).map(crumb));
    fill(detail, plot ? plotDetail(data, map, plot) : vacancy("Nothing matches", "Clear the filter."));
    if (plot) remember(route, { at: plot.path });
  }

  /** @param {Plot} plot */
  function enter(plot) {
    select(plot.file ? plot : riskiestIn(plot));
    frame.focus();
  }

  function applyFilter() {
    const matches = matcher(route.q);
    const root = plotTree(map.files.filter((file) => matches(file.path)));
    select(
      root.children.length > 0
        ? (plotsWithin(root).find((plot) => plot.path === route.at) ?? riskiestIn(root))
        : undefined,
    );
  }

  frame.addEventListener("keydown", (event) => {
    const direction = DIRECTIONS[event.key];
    if (!selected || hasModifier(event)) return;
    if (direction) select(neighbour(tiles, selected, direction));
    else if (event.key === "Enter") enter(selected);
    else if (event.key === "Backspace" || event.key === "Escape")
      select(selected.parent?.parent ? selected.parent : selected);
    else return;
    event.preventDefault();
  });
  applyFilter();
  new ResizeObserver(() => select(selected)).observe(frame);
  const keys = h("p.legend", h("span", h("kbd", "Enter"), "opens a folder"), h("span", h("kbd", "Esc"), "goes up"));
  return [
    h("div.toolbar", trail, filterBox(route, frame, applyFilter)),
    h("div.panes.wide", h("div.plot", frame, h("div.legends", treemapLegend(), keys)), detail),
  ];
}

/**
 * Up and down go by the picture. Left and right go by size, which reaches every tile however it lies.
 * @type {(tiles: {plot: Plot, box: Box}[], from: Plot, direction: [number, number]) => Plot}
 */
function neighbour(tiles, from, [across, down]) {
  const at = tiles.findIndex((tile) => tile.plot === from);
  if (across !== 0) return tiles[at + across]?.plot ?? from;
  const { x, y, width, height } = tiles[at].box;
  const [pointX, pointY] = [x + width / 2, down > 0 ? y + height + 0.5 : y - 0.5];
  const holdsPoint = (/** @type {Box} */ box) =>
    box.x <= pointX && pointX <= box.x + box.width && box.y <= pointY && pointY <= box.y + box.height;
  return tiles.find((tile) => holdsPoint(tile.box))?.plot ?? from;
}

/** @type {(data: Data, map: RiskMap, plot: Plot) => Child} */
function plotDetail(data, map, plot) {
  const { file } = plot;
  const paths = new Set([plot, ...plotsWithin(plot)].filter((it) => it.file).map((it) => it.path));
  const units = (data.plan.data?.units ?? []).filter((unit) => unit.files.some((path) => paths.has(path)));
  const own = (/** @type {Place} */ place) => paths.has(place.file);
  const traps = map.subsystems.flatMap((it) => it.traps).filter(own);
  const entries = map.subsystems.flatMap((it) => it.entry_points).filter(own);
  const uses = map.subsystems.find((it) => it.name === plot.path)?.depends_on.map((it) => it.subsystem);
  const unitLink = (/** @type {Unit} */ unit) =>
    h("div.row", entry(null, link({ view: "roadmap", at: unit.id }, prose(unit.title)), unit.state, number(unit.risk)));
  return [
    heading(file ? "File" : `Folder of ${counted(paths.size, "file")}`, plot.path),
    facts(
      [file ? "risk" : "riskiest file", h("b", number(plot.risk))],
      ["lines", number(file?.lines ?? plot.lines)],
      ["findings", file?.findings],
      ["vouched for", file && `${percent(file.evidence, 1)} of its functions' lines`],
      ["grade", file && file.grade !== null && percent(file.grade, 1)],
      ["changed by", file && counted(file.churn, "commit")],
      ["used by", file && counted(file.used_by, "file")],
      ["depends on", uses?.join(", ")],
    ),
    units.length > 0 && section("Units", paged(units, unitLink)),
    traps.length > 0 &&
      section(
        "Traps",
        paged(traps, (trap) => [h("p", prose(trap.message)), h("p.dim", where(trap))]),
      ),
    entries.length > 0 &&
      section(
        "Entry points",
        paged(entries, (it) => [h("p", h("code", it.key)), h("p.dim", it.why)]),
      ),
  ];
}
