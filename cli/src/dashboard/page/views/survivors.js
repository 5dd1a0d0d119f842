// The mutants that nothing noticed, in their source, each with the assertion that would.
import { h } from "../dom.js";
import { explorer } from "../explorer.js";
import { quoteMutant } from "../source.js";
import { badge, counted, entry, heading, mark, percent, prose, section, vacancy, where } from "../widgets.js";

/** @type {Record<Survivor["outcome"], Look>} */
export const OUTCOMES = {
  survived: { tone: "doubt", mark: "!", label: "survived" },
  uncovered: { tone: "quiet", mark: "○", label: "never run" },
};

/** @param {Survivor} survivor */
export const survivorId = ({ file, id }) => `${file}/${id}`;

/** @type {View} */
export const survivorsView = {
  name: "survivors",
  title: "Survivors",
  part: (data) => data.mutants,
  count: (data) => data.mutants.data?.survivors.length,
  draw(page) {
    const grade = page.data.mutants.data;
    if (!grade)
      return vacancy(
        "No grade stands",
        "A grade stands until a file or an environment variable changes.",
        "claimant grade",
      );
    const score = [h("b", percent(grade.noticed, grade.scored)), ` of ${counted(grade.scored, "mutant")} are noticed`];
    if (grade.survivors.length === 0)
      return vacancy("No survivors", `${grade.noticed} of ${counted(grade.scored, "mutant")} noticed.`);
    const rows = grade.survivors.map((survivor) => {
      const place = where({ file: survivor.file, line: survivor.span.line });
      return {
        id: survivorId(survivor),
        state: survivor.outcome,
        text: `${place} ${survivor.key ?? ""} ${survivor.operator} ${survivor.summary}`,
        summary: () => entry(mark(OUTCOMES[survivor.outcome]), prose(survivor.summary), place, survivor.operator),
        detail: () => survivorDetail(page.data, survivor),
      };
    });
    return explorer(page, { label: "Survivors", summary: score, rows, states: OUTCOMES });
  },
};

/** @type {(data: Data, survivor: Survivor) => Child} */
function survivorDetail(data, survivor) {
  const { outcome, key, operator, summary, assertion, mutant_does, detail } = survivor;
  const meaning = outcome === "survived" ? "The checks pass with this change made." : "No check runs this code.";
  const lesson = assertion
    ? [
        h("pre.witness.good", assertion),
        h(
          "p.dim",
          prose(`The original passes it, and the mutant ${mutant_does}. \`claimant grade --pin\` writes it as a test.`),
        ),
      ]
    : h(
        "p.dim",
        prose(detail ? `None is known: ${detail}.` : "None was looked for. `claimant grade` searches for one."),
      );
  return [
    heading([badge(OUTCOMES[outcome]), key && h("code", key), operator], prose(summary), meaning),
    quoteMutant(data, survivor),
    section("The assertion that kills it", lesson),
  ];
}
