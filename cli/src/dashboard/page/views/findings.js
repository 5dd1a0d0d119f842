// What the gates find, and where the spec has drifted.
import { h } from "../dom.js";
import { explorer } from "../explorer.js";
import { quotePlace } from "../source.js";
import { badge, counted, entry, heading, mark, notice, number, prose, section, vacancy, where } from "../widgets.js";

/** @type {Record<Finding["severity"], Look>} */
export const SEVERITIES = {
  error: { tone: "bad", mark: "✕", label: "error" },
  warning: { tone: "doubt", mark: "!", label: "warning" },
  note: { tone: "quiet", mark: "i", label: "note" },
};

/**
 * The gravest first.
 * @param {Data} data
 */
export function allFindings(data) {
  const order = Object.keys(SEVERITIES);
  const groups = data.findings.data?.groups ?? [];
  const findings = groups.flatMap(({ source, found }) => found.map((finding) => ({ ...finding, source })));
  return findings.sort((one, other) => order.indexOf(one.severity) - order.indexOf(other.severity));
}

/** @type {View} */
export const findingsView = {
  name: "findings",
  title: "Findings",
  part: (data) => data.findings,
  count: (data) => data.findings.data?.groups.reduce((sum, group) => sum + group.found.length, 0),
  draw(page) {
    const { data, errors } = page.data.findings;
    if (!data) return null;
    const { files, baselined, waived } = data.totals;
    const aside = [
      `${counted(files, "file")} checked`,
      baselined && `${number(baselined)} baselined`,
      waived && `${number(waived)} waived`,
    ];
    const scope = aside.filter(Boolean).join(", ");
    const rows = allFindings(page.data).map((finding) => {
      const { severity, rule, message, help, place, source } = finding;
      return {
        id: finding.fingerprint,
        state: severity,
        text: `${source} ${rule} ${message} ${place ? where(place) : ""}`,
        summary: () => entry(mark(SEVERITIES[severity]), prose(message), place && where(place), rule),
        detail: () => [
          heading([badge(SEVERITIES[severity]), h("code", rule), `from ${source}`], prose(message), data.gates[rule]),
          place && quotePlace(page.data, place),
          help && section("What to do", h("p", prose(help))),
        ],
      };
    });
    const summary = [h("b", counted(rows.length, "finding")), ` · ${scope}`];
    return [
      data.notes.map((note) => notice("quiet", note)),
      rows.length > 0 && explorer(page, { label: "Findings", summary, rows, states: SEVERITIES }),
      rows.length + errors.length === 0 &&
        vacancy("No findings", `${scope}. \`claimant status\` lists the gates that are on.`, "claimant check"),
    ];
  },
};
