// The frame around the views: tabs, the theme, and the keys that work everywhere.
import { button, byId, fill, h, hasModifier, set, visible } from "./dom.js";
import { fragment, readRoute } from "./route.js";
import { claimsView } from "./views/claims.js";
import { coverageView } from "./views/coverage.js";
import { findingsView } from "./views/findings.js";
import { overviewView } from "./views/overview.js";
import { riskView } from "./views/risk.js";
import { roadmapView } from "./views/roadmap.js";
import { specView } from "./views/spec.js";
import { survivorsView } from "./views/survivors.js";
import { notice, number, paged } from "./widgets.js";

const VIEWS = [overviewView, claimsView, coverageView, survivorsView, findingsView, specView, riskView, roadmapView];
const KEY_HINTS = [
  [`1–${VIEWS.length}`, "views"],
  ["↑↓", "move"],
  ["/", "filter"],
  ["t", "theme"],
];

/** @param {Server | null} server */
export function start(server) {
  /** @type {Page} */
  const page = {
    data: JSON.parse(byId("data").textContent),
    route: readRoute(),
    server,
    redraw: () => redrawInPlace(page),
  };
  fill(byId("name"), page.data.name);
  fill(byId("release"), `${server ? "" : "Read-only · "}claimant ${page.data.release}`);
  fill(
    byId("keys"),
    KEY_HINTS.map(([key, use]) => h("span", h("kbd", key), use)),
  );
  fill(
    byId("tabs"),
    VIEWS.map((view) => button("button", "", () => openView(page, view))),
  );
  byId("tabs").addEventListener("keydown", stepThroughTabs);
  addEventListener("keydown", (event) => pressShortcut(page, event));
  addEventListener("popstate", () => follow(page));
  offerThemes();
  drawView(page);
}

/** @type {(page: Page, view: View) => void} */
function openView(page, view) {
  history.pushState(null, "", fragment({ view: view.name }));
  follow(page);
}

/** @param {Page} page */
function follow(page) {
  page.route = readRoute();
  fill(byId("status"));
  drawView(page);
}

/** @param {Page} page */
function redrawInPlace(page) {
  const top = document.querySelector(".list")?.scrollTop;
  drawView(page);
  document.querySelector(".list")?.scrollTo({ top });
}

/** @param {Page} page */
function drawView(page) {
  const shown = VIEWS.find((view) => view.name === page.route.view) ?? overviewView;
  document.title = visible(`${shown.title} · ${page.data.name} · claimant`);
  VIEWS.forEach((view, at) => {
    const [tab, count] = [/** @type {HTMLElement} */ (byId("tabs").children[at]), view.count?.(page.data)];
    const state = { "aria-selected": view === shown, tabindex: view === shown ? 0 : -1 };
    set(tab, { id: `tab-${view.name}`, role: "tab", "aria-controls": "view", ...state });
    const hasErrors = Boolean(view.part?.(page.data).errors.length);
    const warning = hasErrors && set(h("span.count.bad", "!"), { role: "img", "aria-label": "could not be read" });
    fill(tab, view.title, Boolean(count) && h("span.count", number(count ?? 0)), warning);
  });
  byId(`tab-${shown.name}`).scrollIntoView({ block: "nearest", inline: "nearest" });

  const { data, errors } = shown.part?.(page.data) ?? { data: page.data, errors: [] };
  const problems = [...page.data.errors, ...errors];
  const alert =
    problems.length > 0 &&
    h(
      "div.problems",
      paged(problems, (text) => notice("bad", `Could not read: ${text}`)),
    );
  const panel = set(byId("view"), { "aria-labelledby": `tab-${shown.name}`, "data-view": shown.name });
  fill(panel, alert && set(alert, { role: "alert" }), (data !== null || errors.length === 0) && shown.draw(page));
  if (!byId("tabs").contains(document.activeElement)) {
    /** @type {HTMLElement | null} */ (panel.querySelector(".primary"))?.focus({ preventScroll: true });
  }
}

/** @param {KeyboardEvent} event */
function stepThroughTabs(event) {
  const tabs = /** @type {HTMLElement[]} */ ([...byId("tabs").children]);
  const at = tabs.findIndex((tab) => tab === event.target);
  const next = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
  if (next === undefined || hasModifier(event)) return;
  event.preventDefault();
  tabs.at(next)?.focus();
  tabs.at(next)?.click();
}

/**
 * A key that a button names in `aria-keyshortcuts` presses that button.
 * @type {(page: Page, event: KeyboardEvent) => void}
 */
function pressShortcut(page, event) {
  const isTyping = event.target instanceof HTMLInputElement || document.querySelector("dialog[open]");
  if (isTyping || event.repeat || hasModifier(event)) return;
  const view = VIEWS[Number(event.key) - 1];
  const target = document.querySelector(
    event.key === "/" ? "#filter" : `[aria-keyshortcuts="${CSS.escape(event.key)}"]`,
  );
  if (view) {
    /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
    openView(page, view);
  } else if (target instanceof HTMLInputElement) target.focus();
  else if (target instanceof HTMLElement) target.click();
  else return;
  event.preventDefault();
}

/** The page follows the system until the button is pressed. The window's name keeps the choice over a reload. */
function offerThemes() {
  // Storage is denied to a page that a CI system shows in a sandbox.
  const system = matchMedia("(prefers-color-scheme: dark)");
  const present = () => (["light", "dark"].includes(window.name) ? window.name : system.matches ? "dark" : "light");
  const other = () => (present() === "dark" ? "light" : "dark");
  const apply = () => {
    document.documentElement.dataset.theme = present();
    fill(set(byId("theme"), { "aria-keyshortcuts": "t", "aria-label": `Switch to the ${other()} theme` }), other());
  };
  byId("theme").addEventListener("click", () => {
    window.name = other();
    apply();
  });
  system.addEventListener("change", apply);
  apply();
}
