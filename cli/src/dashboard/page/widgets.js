// Small pieces that several views use.
import { button, h, set } from "./dom.js";
import { fragment } from "./route.js";

const FIRST_SHOWN = 30;
const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

/** @param {number} value */
export const number = (value) => NUMBERS.format(value);

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Rounded down, so that it never flatters.
 * @type {(part: number, whole: number) => string}
 */
export const percent = (part, whole) => (whole ? `${Math.floor((1000 * part) / whole) / 10}%` : "–");

/**
 * A message, with what it has between backticks set as code.
 * @param {string} text
 */
export const prose = (text) => text.split(/`([^`]+)`/).map((piece, at) => (at % 2 ? h("code", piece) : piece));

/** @param {Place} place */
export const where = ({ file, line }) => `${file}:${line}`;

/** @type {(route: Partial<Route>, ...children: Child[]) => HTMLElement} */
export const link = (route, ...children) => set(h("a", children), { href: fragment(route) });

/** @param {Look} look */
export const mark = (look) => set(h(`span.mark.${look.tone}`, look.mark), { role: "img", "aria-label": look.label });

/** @type {(look: Look, label?: string) => HTMLElement} */
export const badge = (look, label = look.label) =>
  h(`span.badge.${look.tone}`, set(h("span", look.mark), { "aria-hidden": true }), label);

/** @type {(tone: Look["tone"], text: string) => HTMLElement} */
export const notice = (tone, text) => h(`p.notice.${tone}`, prose(text));

/**
 * Shares of a whole. The numbers must stand beside it as text.
 * @param {[Look["tone"], number][]} shares
 */
export function meter(...shares) {
  const pieces = shares.map(([tone, size]) => {
    const piece = h(`span.${tone}`);
    piece.style.flexGrow = String(size);
    return size > 0 && piece;
  });
  return set(h("span.meter", pieces), { "aria-hidden": true });
}

/**
 * The two lines of a row of a list.
 * @type {(lead: Child, title: Child, subtitle: Child, end?: Child) => Child}
 */
export const entry = (lead, title, subtitle, end) => [
  lead,
  h("span.lines", h("span.title", title), subtitle && h("span.subtitle", subtitle)),
  end && h("span.end", end),
];

/** @type {(above: Child, title: Child, below?: Child) => HTMLElement} */
export const heading = (above, title, below) =>
  h("div.heading", h("div.above", above), h("h2", title), below && h("p.dim", below));

/** @type {(title: Child, ...children: Child[]) => HTMLElement} */
export const section = (title, ...children) => h("section", h("h3", title), children);

/**
 * Labels and their values, without those that have none.
 * @param {[string, Child][]} pairs
 */
export function facts(...pairs) {
  const known = pairs.filter(([, value]) => value || value === 0);
  return h(
    "dl",
    known.map(([label, value]) => [h("dt", label), h("dd", value)]),
  );
}

/**
 * A list that shows more of itself on request.
 * @template T
 * @param {T[]} items
 * @param {(item: T, at: number) => Child} draw
 */
export function paged(items, draw) {
  const list = h("ul.items");
  const more = button("button.more", "", () => {
    const first = list.children.length;
    extend();
    set(/** @type {HTMLElement} */ (list.children[first]), { tabindex: -1 }).focus();
  });
  function extend() {
    const shown = list.children.length;
    list.append(
      ...items.slice(shown, shown + Math.max(shown, FIRST_SHOWN)).map((item, at) => h("li", draw(item, shown + at))),
    );
    more.textContent = `Show more (${number(items.length - list.children.length)} left)`;
    more.hidden = list.children.length === items.length;
  }
  extend();
  return [list, more];
}

/**
 * What a view says when it has nothing to show.
 * @type {(title: string, advice: string, command?: string) => HTMLElement}
 */
export const vacancy = (title, advice, command) =>
  h("div.vacancy", h("h2", title), h("p", prose(advice)), command && h("pre.command", command));
