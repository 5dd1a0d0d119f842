// Starts the process that runs adopted tests, passes on what it is trying, and collects what it recorded.
"use strict";

/** @import { Dynamic, Intent, Plan, Run } from "./contract" */

const { spawn } = require("node:child_process");
const fs = require("node:fs");
const { join, sep } = require("node:path");
const { ask, send } = require("./channel.cjs");
const { setup } = require("./host.cjs");
const { resolve } = require("./loader.cjs");
const { examined, paths, state, variables } = require("./observed.cjs");

const PULSE_MS = 50;
const MAX_OUTPUT = 4000;
const BOOKKEEPING = /\/\.(claimant|git)(\/|$)/;

/**
 * The number of the last announcement, and its input. Absent while it is being written.
 * @param {string} folder
 * @returns {[number, Run["input"]] | undefined}
 */
function pulseOf(folder) {
  try {
    return JSON.parse(fs.readFileSync(join(folder, "pulse"), "utf8").split("\n", 1)[0]);
  } catch {
    return undefined;
  }
}

/**
 * @param {Plan} plan
 * @returns {Promise<Pick<Run, "output" | "ending">>}
 */
function runChild(plan) {
  const planFile = join(plan.folder, "plan.json");
  fs.writeFileSync(planFile, JSON.stringify(plan));
  fs.writeFileSync(join(plan.folder, "pulse"), "[0, null]");
  const isOwnLoader = plan.framework === "node";
  const flags = isOwnLoader ? [`--test-reporter=${join(__dirname, "adopted-reporter.mjs")}`] : plan.script.options;
  const env = { ...process.env, ...Object.fromEntries(plan.script.variables) };
  // The limit on the heap must reach the test runner's workers, which the supervisor does not measure.
  const NODE_OPTIONS = [...process.execArgv, env.NODE_OPTIONS ?? ""].join(" ");
  const child = spawn(process.execPath, [...flags, join(__dirname, "adopted-child.cjs")], {
    cwd: isOwnLoader ? setup.root : plan.script.folder,
    env: { ...env, NODE_OPTIONS, CLAIMANT_PLAN: planFile, NO_COLOR: "1" },
    stdio: isOwnLoader ? ["ignore", "pipe", "pipe", 3, 4] : ["ignore", "pipe", "pipe"],
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on("data", (chunk) => (output = (output + chunk).slice(-MAX_OUTPUT)));
  }
  let told = 0;
  const relay = () => {
    const [beat, input] = pulseOf(plan.folder) ?? [told];
    if (beat !== told) send({ trying: input });
    told = beat;
  };
  const timer = isOwnLoader ? undefined : setInterval(relay, PULSE_MS);
  /** @type {ReturnType<typeof runChild>} */
  const ended = new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (code, signal) => {
      resolve({ output: output.toWellFormed().trim(), ending: signal ?? code });
    });
  });
  return ended.finally(() => (clearInterval(timer), send({ trying: null })));
}

/**
 * Takes over what the child depended on.
 * @type {(plan: Plan, facts: Dynamic[]) => void}
 */
function absorb(plan, facts) {
  // Resolving a path looks at each folder above it. What else those hold is no dependency.
  const anchors = [setup.root, setup.scratch, __dirname];
  const matters = (/** @type {string} */ path) =>
    !anchors.some((anchor) => anchor.startsWith(join(path, sep))) &&
    ![setup.scratch, __dirname].some((own) => path.startsWith(own)) &&
    !BOOKKEEPING.test(path.slice(setup.root.length));
  state.volatile ||= !facts.some((fact) => fact.finished);
  for (const { observed: seen = {} } of facts) {
    for (const path of seen.paths ?? []) if (plan.framework === "node" || matters(path)) paths.add(path);
    for (const path of seen.examined ?? []) if (plan.framework === "node" || matters(path)) examined.add(path);
    for (const variable of seen.variables ?? []) variables.add(variable);
    state.allVariables ||= Boolean(seen.all_variables);
    state.volatile ||= Boolean(seen.volatile);
  }
  if (plan.framework === "node") return;
  // The native compilers behind vitest and jest read sources, configuration and variables unseen.
  state.allVariables = true;
  for (const file of ask("files")) paths.add(file);
  resolve(plan.file, plan.file, false);
}

/** @type {(intent: Intent, script: Plan["script"]) => Promise<Run>} */
async function runWith(intent, script) {
  const plan = { ...intent, script, folder: fs.mkdtempSync(join(setup.scratch, "adopted-")) };
  const ended = await runChild(plan);
  /** @param {string} name */
  const lines = (name) =>
    (fs.existsSync(join(plan.folder, name)) ? fs.readFileSync(join(plan.folder, name), "utf8") : "")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const [tests, assertions, facts] = ["tests", "assertions", "facts"].map(lines);
  absorb(plan, facts);
  return { ...ended, tests, assertions, facts, input: pulseOf(plan.folder)?.[1] ?? null };
}

/**
 * Tries each script until one reaches the file's tests. If none does, the first that took the file says why.
 * @type {(intent: Intent) => Promise<Run>}
 */
async function run(intent) {
  const attempts = [];
  for (const script of intent.scripts) {
    const attempt = await runWith(intent, script);
    if (intent.framework === "node" || attempt.tests.length + attempt.assertions.length > 0) return attempt;
    attempts.push(attempt);
  }
  return attempts.find(({ facts }) => !facts.some((fact) => fact.excluded)) ?? attempts[0];
}

module.exports = { run };
