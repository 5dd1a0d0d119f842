// Which functions have a claim that evidence has decided.
import { h } from "../dom.js";
import { explorer } from "../explorer.js";
import {
  badge,
  counted,
  entry,
  heading,
  link,
  mark,
  meter,
  notice,
  number,
  paged,
  percent,
  section,
  vacancy,
  where,
} from "../widgets.js";

/** @type {Record<string, Look>} */
const COVERS = {
  covered: { tone: "good", mark: "✓", label: "covered" },
  partly: { tone: "doubt", mark: "◐", label: "partly" },
  bare: { tone: "quiet", mark: "○", label: "not covered" },
};

/** @param {Tally} totals */
export const coverageMeter = ({ functions, covered }) => meter(["good", covered], ["quiet", functions - covered]);

/** @type {View} */
export const coverageView = {
  name: "coverage",
  title: "Coverage",
  part: (data) => data.coverage,
  draw(page) {
    const coverage = page.data.coverage.data;
    if (!coverage)
      return vacancy(
        "No functions to count",
        "Tests and private functions count once they have claims.",
        "claimant coverage",
      );
    const { totals, min, passed, unreadable } = coverage;
    const modules = coverage.projects.flatMap(({ project, modules }) => modules.map((module) => ({ project, module })));
    const lack = (/** @type {CoveredModule} */ { totals }) => totals.functions - totals.covered;
    const rows = modules
      .sort((one, other) => lack(other.module) - lack(one.module))
      .map((it) => moduleRow(it.project, it.module));
    const summary = [
      h("b", percent(totals.covered, totals.functions)),
      ` of ${counted(totals.functions, "function")} have an adjudicated claim`,
    ];
    return [
      !passed && notice("bad", `That is below the minimum of ${min}%.`),
      unreadable.length > 0 &&
        notice("doubt", `Not counted, as they do not parse: ${unreadable.slice(0, 10).join(", ")}`),
      explorer(page, { label: "Modules", summary, rows, states: COVERS }),
    ];
  },
};

/** @type {(project: string, module: CoveredModule) => Row} */
function moduleRow(project, { module, totals, functions }) {
  const name = module ?? "Outside the project's sources";
  const state = totals.covered === totals.functions ? "covered" : totals.covered > 0 ? "partly" : "bare";
  const share = `${number(totals.covered)} of ${counted(totals.functions, "function")}`;
  const place = project !== "." && `in ${project}`;
  const draw = (/** @type {CoveredModule["functions"][0]} */ { key, claims, adjudicated, ...at }) => {
    const look = adjudicated > 0 ? COVERS.covered : COVERS.bare;
    const end =
      claims > 0
        ? link(
            { view: "claims", q: `${project}/${key}::` },
            `${adjudicated} of ${counted(claims, "claim")} adjudicated`,
          )
        : "no claims";
    return h("div.row", entry(mark(look), key, where(at), end));
  };
  return {
    id: `${project}/${name}`,
    state,
    text: `${project} ${name} ${functions.map((it) => it.key).join(" ")}`,
    summary: () =>
      entry(
        mark(COVERS[state]),
        name,
        [share, " ", place],
        [coverageMeter(totals), h("span.figure", percent(totals.covered, totals.functions))],
      ),
    detail: () => [
      heading(
        [badge(COVERS[state]), place],
        name,
        `${share} covered. A claim is adjudicated when it stands as supported or refuted.`,
      ),
      section("Functions", paged(functions, draw)),
    ],
  };
}
