// Source code with its line numbers.
import { h, set } from "./dom.js";
import { where } from "./widgets.js";

/** As in `../data/sources.rs`. */
const CONTEXT = 6;

/** @type {(kind: string, number: number | "", sign: string, text: Child) => HTMLElement} */
const sourceLine = (kind, number, sign, text) =>
  h(`div.line${kind}`, h("span.number", number), h("span.sign", sign), h("span.text", text));

/**
 * The lines of a span, as far as the page has them.
 * @type {(data: Data, file: string, first: number, last: number, kind?: string) => HTMLElement[]}
 */
function sourceLines(data, file, first, last, kind = "") {
  const lines = [];
  for (let number = Math.max(first, 1); number <= last; number++) {
    const text = data.sources[file]?.[number];
    if (text === undefined) break;
    lines.push(sourceLine(kind, number, kind && "›", text));
  }
  return lines;
}

/** @type {(place: Place, lines: Child) => HTMLElement} */
const listing = (place, lines) =>
  h(
    "figure.source",
    h("figcaption", where(place)),
    set(h("div.scroll", h("div", lines)), { tabindex: 0, role: "group", "aria-label": "Source" }),
  );

/** @type {(data: Data, file: string, span: Span, middle: Child) => HTMLElement} */
const inContext = (data, file, { line, end_line }, middle) =>
  listing({ file, line }, [
    sourceLines(data, file, line - CONTEXT, line - 1),
    middle,
    sourceLines(data, file, end_line + 1, end_line + CONTEXT),
  ]);

/** @type {(data: Data, file: string, span: Span) => HTMLElement} */
export function quoteSpan(data, file, { line, end_line }) {
  const lines = sourceLines(data, file, line, end_line);
  return listing({ file, line }, [lines, line + lines.length <= end_line && sourceLine("", "", "", "…")]);
}

/** @type {(data: Data, place: Place) => HTMLElement} */
export const quotePlace = (data, { file, line }) =>
  inContext(data, file, { line, end_line: line }, sourceLines(data, file, line, line, ".pointed"));

/** @type {(data: Data, survivor: Survivor) => HTMLElement} */
export function quoteMutant(data, { file, span, before, original, replacement, after }) {
  /** @type {(tag: "del" | "ins", code: string) => Child} */
  const side = (tag, code) =>
    code.split("\n").map((piece, at, { length }) => {
      const text = [at === 0 && before, piece && h(tag, piece), at === length - 1 && after];
      return tag === "del" ? sourceLine(".removed", span.line + at, "−", text) : sourceLine(".added", "", "+", text);
    });
  return inContext(data, file, span, [side("del", original), side("ins", replacement)]);
}
