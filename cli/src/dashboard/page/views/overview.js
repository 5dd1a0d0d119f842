// The state of the whole, and what to look at first.
import { h } from "../dom.js";
import { fragment } from "../route.js";
import { drawTreemap, plotTree, treemapLegend } from "../treemap.js";
import { counted, entry, link, mark, meter, number, percent, prose, where } from "../widgets.js";
import { RUNGS, allClaims, standing } from "./claims.js";
import { coverageMeter } from "./coverage.js";
import { SEVERITIES, allFindings } from "./findings.js";
import { UNIT_STATES, unitScope } from "./roadmap.js";
import { OUTCOMES, survivorId } from "./survivors.js";

const LISTED = 6;

/** @type {View} */
export const overviewView = {
  name: "overview",
  title: "Overview",
  draw({ data }) {
    const claims = allClaims(data);
    return h(
      "div.overview",
      h("div.figures", figures(data, claims)),
      ladder(claims),
      attention(data, claims),
      riskCard(data),
      unitsCard(data),
    );
  },
};

/**
 * A headline number. `read` gives the number, its meaning and a meter.
 * @template T
 * @param {{view: string, title: string, part: Part<T>, command: string}} about
 * @param {(data: T) => [string, string, Child]} read
 */
function figure({ view, title, part, command }, read) {
  const [value, meaning, bar] = part.data ? read(part.data) : ["–", `run \`claimant ${command}\``, meter(["quiet", 1])];
  const caption =
    part.errors.length > 0 ? h("span.bad", part.data ? "some could not be read" : "could not be read") : prose(meaning);
  return link({ view }, h("h2", title), h("span.value", value), bar, h("span.dim", caption));
}

/**
 * @template {string} State
 * @param {Record<State, Look>} looks
 * @param {State[]} states
 */
const tallies = (looks, states) =>
  Object.entries(looks).map(([state, look]) => ({ state, look, count: states.filter((it) => it === state).length }));

/** @param {{look: Look, count: number}[]} tallied */
const tallyMeter = (tallied) =>
  meter(...tallied.map(({ look, count }) => /** @type {[Look["tone"], number]} */ ([look.tone, count])));

/** @type {(data: Data, claims: ReturnType<typeof allClaims>) => Child} */
const figures = (data, claims) => [
  figure({ view: "claims", title: "Claims supported", part: data.claims, command: "suggest" }, () => {
    const rungs = claims.map(({ claim }) => claim.rung);
    const [supported, refuted] = [["proven", "holds"], ["refuted"]].map(
      (kinds) => rungs.filter((it) => kinds.includes(it)).length,
    );
    const rest = rungs.length - supported - refuted;
    return [
      `${number(supported)} of ${number(rungs.length)}`,
      `${number(refuted)} refuted, ${number(rest)} unsettled`,
      tallyMeter(tallies(RUNGS, rungs)),
    ];
  }),
  figure({ view: "coverage", title: "Claim coverage", part: data.coverage, command: "coverage" }, ({ totals }) => [
    percent(totals.covered, totals.functions),
    `${number(totals.covered)} of ${counted(totals.functions, "function")}`,
    coverageMeter(totals),
  ]),
  figure(
    { view: "survivors", title: "Mutation grade", part: data.mutants, command: "grade" },
    ({ noticed, scored }) => [
      percent(noticed, scored),
      `${number(noticed)} of ${counted(scored, "mutant")} noticed`,
      meter(["good", noticed], ["doubt", scored - noticed]),
    ],
  ),
  figure({ view: "findings", title: "Findings", part: data.findings, command: "check" }, () => {
    const severities = allFindings(data).map((finding) => finding.severity);
    const tallied = tallies(SEVERITIES, severities);
    const meaning = tallied.filter(({ count }) => count > 0).map(({ state, count }) => counted(count, state));
    return [
      number(severities.length),
      meaning.join(", ") || "the gates pass",
      meaning.length ? tallyMeter(tallied) : meter(["good", 1]),
    ];
  }),
  figure({ view: "spec", title: "Scenarios proven", part: data.spec, command: "spec write" }, ({ totals, passes }) => [
    `${number(totals.proven)} of ${number(totals.scenarios)}`,
    passes ? `for ${counted(totals.requirements, "requirement")}` : "the spec has drifted",
    meter(["good", totals.proven], ["doubt", totals.scenarios - totals.proven]),
  ]),
];

/** @type {(kind: string, title: string, more: Child, ...children: Child[]) => HTMLElement} */
const card = (kind, title, more, ...children) =>
  h(`section.card.${kind}`, h("div.top", h("h2", title), more), children);

/** @type {(route: Partial<Route>, content: Child) => HTMLElement} */
const rowLink = (route, content) => Object.assign(link(route, content), { className: "row" });

/** @param {ReturnType<typeof allClaims>} claims */
function ladder(claims) {
  const rungs = tallies(
    RUNGS,
    claims.map(({ claim }) => claim.rung),
  );
  const most = Math.max(...rungs.map(({ count }) => count), 1);
  const steps = rungs.map(({ state, look, count }) => {
    const step = [
      mark(look),
      h("span", look.label),
      meter([look.tone, count], ["quiet", most - count]),
      h("span.figure", number(count)),
    ];
    return count > 0 ? rowLink({ view: "claims", only: state }, step) : h("div.row.unused", step);
  });
  return card("ladder", "The ladder", link({ view: "claims" }, "All claims"), h("div.steps", steps));
}

/**
 * What is known to be wrong, then what is in doubt.
 * @type {(data: Data, claims: ReturnType<typeof allClaims>) => HTMLElement}
 */
function attention(data, claims) {
  const findings = allFindings(data);
  /** @param {Look["tone"]} tone */
  const ofTone = (tone) => [
    ...claims
      .filter(({ claim }) => RUNGS[claim.rung].tone === tone)
      .slice(0, LISTED)
      .map(({ of, claim, id }) => {
        const title = [h("span.dim", `${of.key} `), claim.name];
        return rowLink(
          { view: "claims", at: id },
          entry(
            mark(RUNGS[claim.rung]),
            title,
            claim.stale ?? h("code", claim.counterexample ?? claim.statement),
            standing(claim),
          ),
        );
      }),
    ...findings
      .filter(({ severity }) => SEVERITIES[severity].tone === tone)
      .slice(0, LISTED)
      .map(({ fingerprint, severity, message, place, rule }) =>
        rowLink(
          { view: "findings", at: fingerprint },
          entry(mark(SEVERITIES[severity]), prose(message), place && where(place), rule),
        ),
      ),
  ];
  const survivors = (data.mutants.data?.survivors ?? [])
    .slice(0, LISTED)
    .map((it) =>
      rowLink(
        { view: "survivors", at: survivorId(it) },
        entry(
          mark(OUTCOMES[it.outcome]),
          prose(it.summary),
          where({ file: it.file, line: it.span.line }),
          OUTCOMES[it.outcome].label,
        ),
      ),
    );
  const rows = [...ofTone("bad"), ...ofTone("doubt"), ...survivors].slice(0, LISTED);
  return card(
    "attention",
    "Look at first",
    null,
    rows.length > 0 ? rows : h("p.dim", "No claim on record, finding or survivor asks for attention."),
  );
}

/** @type {(part: Part<unknown>, absence: string) => HTMLElement} */
const lacking = ({ errors }, absence) =>
  errors.length > 0 ? h("p.bad", "It could not be read.") : h("p.dim", prose(absence));

/** @param {Data} data */
function riskCard({ map }) {
  const root = plotTree(map.data?.files ?? []);
  const frame = h("div.treemap");
  const choose = (/** @type {Plot} */ plot) => location.assign(fragment({ view: "risk", at: plot.path }));
  new ResizeObserver(() => drawTreemap(frame, root, choose)).observe(frame);
  const content =
    root.children.length > 0 ? [frame, treemapLegend()] : lacking(map, "`claimant map` found no source files.");
  return card("hazard", "Where the risk is", link({ view: "risk" }, "Explore"), content);
}

/** @param {Data} data */
function unitsCard({ plan }) {
  const open = (plan.data?.units ?? []).filter(({ state }) => state === "pending" || state === "approved");
  const rows = open
    .slice(0, LISTED)
    .map((unit) =>
      rowLink(
        { view: "roadmap", at: unit.id },
        entry(mark(UNIT_STATES[unit.state]), prose(unit.title), unitScope(unit), `risk ${number(unit.risk)}`),
      ),
    );
  const title = plan.data?.sign_off ? "Next on the roadmap, signed off" : "Next on the roadmap";
  return card(
    "next",
    title,
    link({ view: "roadmap" }, "All units"),
    rows.length > 0 ? rows : lacking(plan, "No unit of the last `claimant map` is open."),
  );
}
