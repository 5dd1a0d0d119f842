// Has the project's own test runner run existing tests, and reads what became of the properties in them.
"use strict";

/** @import { Adopted, Assertion, Intent, Plan, Probe, Probed, Run, Script, TestResult } from "./contract" */

const fs = require("node:fs");
const { createRequire } = require("node:module");
const { join } = require("node:path");
const { fullName, isNamed, parametersAfter } = require("./adopted-names.cjs");
const { run } = require("./adopted-run.cjs");
const { ask, send } = require("./channel.cjs");
const { fastCheck, seedOf } = require("./engine.cjs");
const { Stop } = require("./errors.cjs");
const { setup } = require("./host.cjs");
const observed = require("./observed.cjs");

/**
 * The probes that passed when they were run ahead, by their JSON.
 * @type {Map<string, Probed>}
 */
const foreseen = new Map();

/** @type {(source: string, scripts: Script[]) => Plan["framework"] | undefined} */
function frameworkOf(source, scripts) {
  if (/["']node:test["']/.test(source)) return "node";
  if (/["'](@fast-check\/)?vitest["']/.test(source)) return "vitest";
  if (/["'](@jest\/globals|@fast-check\/jest)["']/.test(source)) return "jest";
  const scripted = scripts.find(({ framework }) => framework !== "node");
  return scripted?.framework ?? /** @type {const} */ (["vitest", "jest"]).find(isInstalled);
}

/**
 * The ways to start a test runner: as the project's script does, without its arguments, and as those further up do.
 * @type {(framework: Plan["framework"], scripts: Script[]) => Script[]}
 */
function startsOf(framework, scripts) {
  const fitting = scripts.filter((script) => script.framework === framework);
  const own = fitting.find(({ folder }) => folder === setup.root);
  const plain = { folder: setup.root, framework, variables: [], options: [], ...own, arguments: [] };
  return [...(own?.arguments.length ? [own] : []), plain, ...fitting.filter((script) => script !== own)];
}

/** @param {string} name */
function isInstalled(name) {
  const folders = createRequire(join(setup.root, "package.json")).resolve.paths(name) ?? [];
  return folders.some((folder) => fs.existsSync(join(folder, name, "package.json")));
}

/** @param {Probe} probe */
const adoptedBy = (probe) => /** @type {{ adopted: Adopted }} */ (probe.property).adopted;

/**
 * How to run probes of one file, or why they cannot be.
 * @type {(probes: Probe[]) => Intent | Probed}
 */
function planOf(probes) {
  const relative = adoptedBy(probes[0]).file;
  const file = join(setup.root, relative);
  observed.paths.add(file);
  if (!fs.existsSync(file)) return { broken: `${relative} does not exist` };
  const source = fs.readFileSync(file, "utf8");
  /** @type {Script[]} */
  const declared = ask("scripts");
  const framework = frameworkOf(source, declared);
  if (framework === undefined) return { uninstalled: "vitest or jest" };
  const absent = ["fast-check", framework].find((name) => name !== "node" && !isInstalled(name));
  if (absent) return { uninstalled: absent };
  const code = ask({ load: file })?.found.Ok?.code ?? "";
  const wanted = probes.map((probe) => {
    const { name } = adoptedBy(probe);
    const { seed, trials, pins } = probe;
    return { name, seed: seedOf(seed), trials, pins, parameters: parametersAfter(code, name) };
  });
  const isConcurrent = /\bconcurrent\b/.test(source);
  const scripts = startsOf(framework, declared);
  return { framework, scripts, file, wanted, isConcurrent, setup, exports: Object.keys(fastCheck()) };
}

/**
 * The tests that the name may mean. One that has it as its whole name goes before the others.
 * @type {(result: Run, name: string) => TestResult[]}
 */
function testsNamed({ tests }, name) {
  const whole = tests.filter((test) => fullName(test.path) === name);
  return whole.length > 0 ? whole : tests.filter((test) => isNamed(test.path, name));
}

/**
 * Whether some assertion may be that of another test.
 * @type {(result: Run) => boolean}
 */
function isMixed({ tests, assertions }) {
  return assertions.some((it) => !it.test) && tests.filter((test) => test.status !== "skipped").length > 1;
}

/** @type {(result: Run, test: TestResult, probe: Probe) => Probed} */
function conclude(result, test, probe) {
  const name = fullName(test.path);
  const isOwn = (/** @type {Assertion} */ it) =>
    it.name === adoptedBy(probe).name && (it.test ?? name) === name;
  const assertions = result.assertions.filter((it) => isOwn(it) && !it.begins);
  const runs = assertions.reduce((sum, assertion) => sum + assertion.runs, 0);
  const failed = assertions.find((assertion) => assertion.witness);
  // A test may expect its property to fail, or catch the failure.
  if (failed && test.status === "passed") return { unsettled: "the test passes although its property fails" };
  if (failed?.witness) return { failed: { runs, witness: failed.witness, failure: failed.failure ?? null } };
  const problem = assertions.find((assertion) => assertion.problem)?.problem;
  if (problem) return problem;
  const parts = result.tests.filter(({ path }) => test.path.every((title, at) => path[at] === title));
  if (parts.some((part) => part.status === "skipped")) return { unsettled: "the test is skipped" };
  if (test.status === "failed") return { unsettled: `the test fails outside its property: ${test.message}` };
  if (result.assertions.filter(isOwn).length > 2 * assertions.length)
    return { unsettled: "the test ends before its property does; is an `await` missing?" };
  if (assertions.length === 0) return { broken: "the test reaches no `fc.assert`" };
  if (assertions.reduce((sum, assertion) => sum + assertion.pins, 0) < probe.pins.length)
    return { unsettled: "a pinned counterexample does not fit the property" };
  const stray = result.facts.find((fact) => "stray" in fact);
  if (stray) return { unsettled: `something failed outside the test: ${stray.stray}` };
  const isIdle = runs === 0 || (probe.trials > 0 && assertions.some((assertion) => assertion.runs === 0));
  return isIdle ? { vacuous: "the property ran no input" } : { passed: { runs, exhausted: false } };
}

/** @type {(probe: Probe) => Promise<Probed>} */
async function alone(probe) {
  const { file, name } = adoptedBy(probe);
  const plan = planOf([probe]);
  if (!("wanted" in plan)) return plan;
  let result = await run(plan);
  const [first, ...others] = testsNamed(result, name);
  if (others.length > 0) {
    const choices = [first, ...others].slice(0, 3).map((test) => `"${fullName(test.path)}"`);
    return { broken: `several tests in ${file} have that name: ${choices.join(", ")}` };
  }
  if (first && isMixed(result)) result = await run({ ...plan, exact: fullName(first.path) });

  const { facts, input, output, ending } = result;
  const refused = facts.find((fact) => fact.refused)?.refused;
  if (refused) return { failed: { runs: 0, witness: {}, failure: { refused } } };
  const [test] = testsNamed(result, name);
  if (input && (test === undefined || test.status === "skipped")) {
    const crashed = `the test's process ended${ending && plan.framework !== "vitest" ? ` with ${ending}` : ""}`;
    return {
      failed: { runs: 0, witness: input, failure: /out of memory/.test(output) ? "memory" : { crashed } },
    };
  }
  const failure = facts.find((fact) => fact.failure)?.failure;
  if (failure) throw new Stop(failure);
  if (test) return conclude(result, test, probe);
  if (facts.some((fact) => fact.excluded))
    return { broken: `${plan.framework}'s configuration leaves out ${file}` };
  return facts.some((fact) => fact.finished)
    ? { broken: `${file} has no test "${name}"` }
    : { unsettled: `the test did not run: ${output}` };
}

/**
 * Only passes are kept: anything else may be another test's doing, and is found again alone.
 * @param {Probe[]} probes
 */
async function together(probes) {
  const plan = planOf(probes);
  if (!("wanted" in plan) || plan.isConcurrent) return;
  const result = await run(plan);
  if (isMixed(result) || result.facts.some((fact) => fact.refused || fact.failure)) return;
  for (const probe of probes) {
    const [test, ...others] = testsNamed(result, adoptedBy(probe).name);
    const probed = test && others.length === 0 && conclude(result, test, probe);
    if (probed && "passed" in probed) foreseen.set(JSON.stringify(probe), probed);
  }
}

/**
 * What this process does while a test runner works is neither observed nor timed as a call.
 * @template T
 * @param {() => Promise<T>} work
 */
async function aside(work) {
  send({ trying: null });
  observed.state.paused = observed.state.tainted = true;
  try {
    return await work();
  } finally {
    observed.state.paused = false;
  }
}

/** @param {Probe[]} probes */
const foresee = (probes) => aside(() => together(probes));

/** @param {Probe} request */
const probe = async (request) => foreseen.get(JSON.stringify(request)) ?? aside(() => alone(request));

module.exports = { foresee, probe };
