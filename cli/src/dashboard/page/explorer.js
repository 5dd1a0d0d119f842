// The frame of most views: a filter, a list, and the selected row in detail.
import { button, fill, h, set } from "./dom.js";
import { List } from "./list.js";
import { remember } from "./route.js";
import { badge, number, vacancy } from "./widgets.js";

/**
 * The box that `/` leads to. Enter, Escape and the down arrow lead on to what it filters.
 * @type {(route: Route, filtered: HTMLElement, changed: () => void) => HTMLElement}
 */
export function filterBox(route, filtered, changed) {
  const box = /** @type {HTMLInputElement} */ (h("input"));
  set(box, { id: "filter", type: "search", placeholder: "Filter", "aria-label": "Filter", spellcheck: false });
  box.value = route.q;
  box.addEventListener("input", () => {
    remember(route, { q: box.value });
    changed();
  });
  box.addEventListener("keydown", (event) => {
    if (!["Enter", "Escape", "ArrowDown"].includes(event.key) || event.isComposing) return;
    if (event.key === "Escape") {
      box.value = "";
      box.dispatchEvent(new Event("input"));
    }
    event.preventDefault();
    filtered.focus();
  });
  return h("label.filter", box, set(h("kbd", "/"), { "aria-hidden": true }));
}

/**
 * Whether a text has all the words of a query.
 * @type {(query: string) => (text: string) => boolean}
 */
export function matcher(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

/**
 * The rows that pass, and in a tree those that hold them.
 * @type {(rows: Row[], route: Route) => Row[]}
 */
function sift(rows, { only, q }) {
  const matches = matcher(q);
  let keptLevel = 0;
  const keep = (/** @type {Row} */ row) => {
    const isKept = (row.level ?? 0) < keptLevel || ((!only || row.state === only) && matches(row.text));
    if (isKept) keptLevel = row.level ?? 0;
    return isKept;
  };
  return rows.toReversed().filter(keep).reverse();
}

/**
 * A button for each state that some row has.
 * @type {(route: Route, rows: Row[], states: Record<string, Look>, changed: () => void) => HTMLElement}
 */
function stateChips(route, rows, states, changed) {
  const chips = Object.entries(states).flatMap(([state, look]) => {
    const count = rows.filter((row) => row.state === state).length;
    const chip = button("button.chip", [badge(look), h("span.count", number(count))], () => {
      remember(route, { only: route.only === state ? "" : state });
      chips.forEach((other) => set(other, { "aria-pressed": other === chip && route.only === state }));
      changed();
    });
    return count > 0 || route.only === state ? [set(chip, { "aria-pressed": route.only === state })] : [];
  });
  return set(h("div.chips", chips), { role: "group", "aria-label": "Show only" });
}

/**
 * @param {Page} page
 * @param {{label: string, summary: Child, rows: Row[], states: Record<string, Look>, controls?: Child}} content
 */
export function explorer({ route }, { label, summary, rows, states, controls }) {
  const detail = set(h("article.detail"), { tabindex: 0, "aria-label": "Details" });
  const list = new List({
    label,
    isTree: rows.some((row) => row.level),
    onSelect(row) {
      fill(detail, row?.detail() ?? vacancy("Nothing matches", "Clear the filter, or choose another state."));
      detail.scrollTop = 0;
      if (row) remember(route, { at: row.id });
    },
  });
  const update = () => list.show(sift(rows, route), route.at);
  update();
  const filters = [stateChips(route, rows, states, update), filterBox(route, list.element, update)];
  return [h("div.toolbar", h("p.summary", summary), filters, controls), h("div.panes", list.element, detail)];
}
