// The units in the order of work, what people decided about each, and what `remediate` has done.
import { h } from "../dom.js";
import { explorer } from "../explorer.js";
import {
  badge,
  counted,
  entry,
  facts,
  heading,
  mark,
  notice,
  number,
  paged,
  prose,
  section,
  vacancy,
  where,
} from "../widgets.js";
import { mapGaps } from "./risk.js";

/** @type {Record<Unit["state"], Look>} */
export const UNIT_STATES = {
  pending: { tone: "quiet", mark: "○", label: "pending" },
  approved: { tone: "best", mark: "→", label: "approved" },
  denied: { tone: "bad", mark: "✕", label: "denied" },
  resolved: { tone: "good", mark: "✓", label: "resolved" },
};

/** @type {Record<Remedy["state"], Look>} */
const REMEDIES = {
  pending: { tone: "quiet", mark: "○", label: "not tried" },
  in_progress: { tone: "best", mark: "…", label: "in progress" },
  committed: { tone: "good", mark: "✓", label: "committed" },
  partial: { tone: "doubt", mark: "◐", label: "partly fixed" },
  needs_person: { tone: "doubt", mark: "!", label: "needs a person" },
  gone: { tone: "good", mark: "✓", label: "already gone" },
  error: { tone: "bad", mark: "✕", label: "could not run" },
};

/** @param {Stamp} stamp */
const stamped = ({ by, at, reason }) => `by ${by} on ${at.slice(0, "2024-12-31".length)}${reason ? `: ${reason}` : ""}`;

/** @param {Unit} unit */
export const unitScope = ({ findings, files }) =>
  `${counted(findings.length, "finding")} in ${files.length === 1 ? files[0] : counted(files.length, "file")}`;

/** @type {View} */
export const roadmapView = {
  name: "roadmap",
  title: "Roadmap",
  part: (data) => data.plan,
  count: (data) => data.plan.data?.units.length,
  draw(page) {
    const plan = page.data.plan.data;
    const gaps = page.data.map.data && mapGaps(page.data.map.data);
    if (!plan?.units.length)
      return [
        gaps,
        vacancy("No units", "The last map found nothing to do. Mapping again reads the present files.", "claimant map"),
      ];
    const remedies = new Map(plan.remediation?.units.map((remedy) => [remedy.id, remedy]));
    const rows = plan.units.map((unit) => {
      const remedy = remedies.get(unit.id);
      const end = [remedy && badge(REMEDIES[remedy.state]), h("span.figure", `risk ${number(unit.risk)}`)];
      return {
        id: unit.id,
        state: unit.state,
        text: `${unit.id} ${unit.title} ${unit.files.join(" ")} ${unit.findings.map((it) => it.rule).join(" ")}`,
        summary: () => entry(mark(UNIT_STATES[unit.state]), prose(unit.title), unitScope(unit), end),
        detail: () => unitDetail(page, plan, unit, remedy),
      };
    });
    const summary = [
      h("b", counted(rows.length, "unit")),
      plan.sign_off ? ` · signed off ${stamped(plan.sign_off)}` : " of the last map, not signed off",
    ];
    const controls = page.server?.planControls(page, plan);
    return [
      gaps,
      [...plan.conflicts, ...(plan.remediation?.notes ?? [])].map((text) => notice("doubt", text)),
      explorer(page, { label: "Units", summary, rows, states: UNIT_STATES, controls }),
    ];
  },
};

/** @type {(page: Page, plan: Plan, unit: Unit, remedy: Remedy | undefined) => Child} */
function unitDetail(page, plan, unit, remedy) {
  const event = (/** @type {Plan["history"][0]} */ event) => [
    h(event.in_force ? "span" : "s", prose(event.summary)),
    h("span.dim", ` ${stamped(event)}`, !event.in_force && " (not in force)"),
  ];
  return [
    heading(
      [badge(UNIT_STATES[unit.state]), h("code", unit.id), `risk ${number(unit.risk)} · size ${unit.size}`],
      prose(unit.title),
    ),
    page.server?.unitControls(page, plan, unit),
    facts(
      ["decided", unit.decided && stamped(unit.decided)],
      ["note", unit.note],
      ["may also change", unit.scope?.join(", ")],
    ),
    remedy && section("Remediation", remedyDetail(remedy, plan.remediation?.branch)),
    section(
      "Why it ranks here",
      h(
        "ul.reasons",
        unit.reasons.map((reason) => h("li", prose(reason))),
      ),
    ),
    section(
      counted(unit.findings.length, "finding"),
      paged(unit.findings, (item, at) => itemDetail(item, unit.presence[at])),
    ),
    plan.history.length > 0 && section("The roadmap's ledger", paged(plan.history.toReversed(), event)),
  ];
}

/** @type {(item: Item, presence: Unit["presence"][0]) => Child} */
function itemDetail(item, presence) {
  const assertion = item.mutant?.assertion;
  const fate = {
    found: null,
    gone: badge(UNIT_STATES.resolved, "gone"),
    unknown: badge(UNIT_STATES.pending, "not looked at again"),
  };
  return [
    h("p", prose(item.message), " ", fate[presence]),
    h("p.dim", `${where(item)} · ${item.class.replaceAll("_", " ")} · ${item.rule}`),
    item.counterexample && h("pre.witness.bad", item.counterexample),
    assertion ? h("pre.witness.good", assertion) : item.help && h("p.dim", prose(item.help)),
  ];
}

/** @type {(remedy: Remedy, branch: string | undefined) => Child} */
function remedyDetail({ state, findings, remaining, provider, commit, merged, reasons, caveats, patch, log }, branch) {
  return [
    facts(
      ["state", [badge(REMEDIES[state]), state === "pending" && prose(" `claimant remediate` tries it.")]],
      ["removed", `${findings - remaining} of ${counted(findings, "finding")}`],
      ["provider", provider],
      ["commit", commit && [h("code", commit.slice(0, 8)), merged ? ", merged" : ` on ${branch}`]],
      ["patch", patch && h("code", patch)],
      ["log", log && h("code", log)],
    ),
    reasons.map(({ kind, message }) => notice("doubt", `${kind.replaceAll("_", " ")}: ${message}`)),
    caveats.map((caveat) => notice("quiet", caveat)),
  ];
}
