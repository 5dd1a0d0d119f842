// The living spec: capabilities, their requirements, and the scenarios that prove them.
import { h } from "../dom.js";
import { explorer } from "../explorer.js";
import { quoteSpan } from "../source.js";
import {
  badge,
  counted,
  entry,
  facts,
  heading,
  link,
  mark,
  notice,
  number,
  paged,
  prose,
  section,
  vacancy,
} from "../widgets.js";

/** @type {Record<string, Look>} */
const PROOFS = {
  proven: { tone: "good", mark: "✓", label: "proven" },
  unproven: { tone: "doubt", mark: "!", label: "unproven" },
};

/** @param {Scenario[]} scenarios */
const proofOf = (scenarios) => (scenarios.length > 0 && scenarios.every((it) => it.proven) ? "proven" : "unproven");

/** @param {Scenario[]} scenarios */
const provenShare = (scenarios) =>
  `${number(scenarios.filter((it) => it.proven).length)} of ${number(scenarios.length)}`;

/** @param {string[]} names */
const specId = (names) => names.join(" › ");

/** @type {View} */
export const specView = {
  name: "spec",
  title: "Spec",
  part: (data) => data.spec,
  count: (data) => data.spec.data?.totals.scenarios,
  draw(page) {
    const spec = page.data.spec.data;
    if (!spec?.capabilities.length) {
      return vacancy(
        "No living spec",
        "Declare requirements in `specs/*.md`, and tag the tests that prove them.",
        "claimant spec write",
      );
    }
    const rows = spec.capabilities.flatMap(({ name, file, requirements }) => [
      branchRow([name], file ? `Declared in \`${file}\`` : "Only tags name it.", requirements),
      ...requirements.flatMap((requirement) => [
        branchRow([name, requirement.name], requirement.description, requirement.scenarios),
        ...requirement.scenarios.map((scenario) => scenarioRow(page.data, [name, requirement.name], scenario)),
      ]),
    ]);
    const { proven, scenarios, requirements } = spec.totals;
    const drift = !spec.passes && [" · ", link({ view: "findings", q: "spec" }, "the tests and the spec disagree")];
    const summary = [
      h("b", `${number(proven)} of ${counted(scenarios, "scenario")}`),
      ` proven, for ${counted(requirements, "requirement")}`,
      drift,
    ];
    return explorer(page, { label: "Spec", summary, rows, states: PROOFS });
  },
};

/** @type {(child: Requirement | Scenario) => Scenario[]} */
const scenariosOf = (child) => ("scenarios" in child ? child.scenarios : [child]);

/** @type {(names: string[], description: string | null, children: (Requirement | Scenario)[]) => Row} */
function branchRow(names, description, children) {
  const [name, isCapability] = [names.at(-1), names.length === 1];
  const isProven = children.length > 0 && children.every((child) => proofOf(scenariosOf(child)) === "proven");
  const look = isProven ? PROOFS.proven : PROOFS.unproven;
  const draw = (/** @type {Requirement | Scenario} */ child) => [
    mark(PROOFS[proofOf(scenariosOf(child))]),
    link({ view: "spec", at: specId([...names, child.name]) }, child.name),
  ];
  return {
    id: specId(names),
    text: specId(names),
    level: names.length,
    state: children.length === 0 ? "unproven" : undefined,
    summary: () =>
      entry(
        !isProven && mark(look),
        isCapability ? h("b", name) : name,
        null,
        provenShare(children.flatMap(scenariosOf)),
      ),
    detail: () => [
      heading([badge(look), isCapability ? "Capability" : `Requirement of ${names[0]}`], name),
      description && h("p.description", prose(description)),
      section(
        isCapability ? "Requirements" : "Scenarios",
        children.length > 0 ? paged(children, draw) : h("p.dim", "None."),
      ),
    ],
  };
}

/** @type {(data: Data, above: string[], scenario: Scenario) => Row} */
function scenarioRow(data, above, scenario) {
  const [{ name, proof }, state] = [scenario, proofOf([scenario])];
  const id = specId([...above, name]);
  return {
    id,
    text: `${id} ${proof?.file ?? ""}`,
    level: above.length + 1,
    state,
    summary: () => entry(mark(PROOFS[state]), name, null),
    detail: () => [
      heading([badge(PROOFS[state]), specId(above)], name),
      !proof && notice("doubt", "No test or claim is tagged with it any more."),
      proof?.doubt && notice("doubt", proof.doubt),
      proof && [facts(...proof.steps), section("Its proof", quoteSpan(data, proof.file, proof.span))],
    ],
  };
}
