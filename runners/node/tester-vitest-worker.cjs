// Keeps one of vitest's workers alive, and runs a test file in it for each job.
"use strict";

/** @import { Dynamic } from "./contract" */
/** @import { Job, Report, Result, Setup } from "./tester" */

const { connect } = require("node:net");
const { createInterface } = require("node:readline");
const activity = require("./tester-activity.cjs");
const { Journal, expose, messageOf, titleOf } = require("./tester-journal.cjs");
const { Server } = require("./tester-vitest-server.cjs");
const { Slate } = require("./tester-vitest-slate.cjs");

const { parse, stringify } = JSON;
const { reallyExit } = /** @type {Dynamic} */ (process);
/** Vitest wraps these, to tell its reporters. */
const REPORTING = ["onTaskUpdate", "onCollectStart", "onCollected", "onAfterRunFiles", "onAfterRunTask"];

/** @type {(task: Dynamic) => Dynamic[]} */
const tasksOf = (task) => [task, ...(task.tasks ?? []).flatMap(tasksOf)];
/** @type {(task: Dynamic) => Dynamic[]} */
const testsOf = (task) => tasksOf(task).filter(({ type }) => type === "test");
/** @type {(task: Dynamic) => string[]} */
const namesOf = (task) => (task && task !== task.file ? [...namesOf(task.suite), task.name] : []);

/** @type {(file: Dynamic, journal: Journal) => void} */
function arrange(file, journal) {
  const skip = new Set(journal.job.skip);
  const tests = testsOf(file);
  const titles = tests.map((test) => titleOf(namesOf(test)));
  const unwanted = new Set(tests.filter((_, nth) => skip.has(titles[nth])));
  // Snapshots are numbered in order among the tests of one title.
  const reverses = journal.job.reversed && new Set(titles).size === titles.length;
  for (const task of tasksOf(file)) {
    const within = unwanted.size > 0 ? testsOf(task) : [];
    if (task !== file && within.length > 0 && within.every((test) => unwanted.has(test))) task.mode = "skip";
    if (reverses) task.tasks?.reverse();
    journal.together ||= Boolean(task.concurrent);
  }
}

/** @type {(file: Dynamic, journal: Journal) => Report} */
function reportOn(file, journal) {
  /** @type {Map<unknown, Result>} */
  const results = new Map();
  for (const test of testsOf(file)) {
    const { state, duration = 0, errors } = test.result ?? {};
    if (state !== "pass" && state !== "fail") continue;
    const failure = state === "fail" ? messageOf(errors?.[0]) : null;
    const [title, line] = [titleOf(namesOf(test)), test.location?.line ?? 1];
    results.set(test, { title, line, milliseconds: duration, failure });
  }
  const problems = tasksOf(file).flatMap(({ type, result }) =>
    type === "test" ? [] : (result?.errors ?? []),
  );
  // Leaving tests out leaves their snapshots unused.
  const problem = problems.map(messageOf).find((message) => !message.startsWith("Obsolete snapshots"));
  return journal.report(results, problem);
}

/**
 * Makes the runner report to the journal of the moment, in place of vitest's reporters.
 * @type {(runner: Dynamic, current: () => Journal) => void}
 */
function divert(runner, current) {
  for (const name of REPORTING) delete runner[name];
  runner.onTestAnnotate = runner.onTestArtifactRecord = async (/** @type {Dynamic[]} */ ...args) => args[1];
  /** @type {(name: string, act: (argument: Dynamic) => void) => void} */
  const before = (name, act) => {
    const own = runner[name];
    runner[name] = (/** @type {Dynamic} */ argument) => (act(argument), own?.call(runner, argument));
  };
  before("onCollected", ([file]) => arrange(file, current()));
  before("onBeforeRunTask", (test) => current().turnTo(test));
  before("onBeforeRunSuite", () => current().turnTo());
  before("onAfterRunTask", (test) => {
    current().turnTo();
    if (test.result?.state !== "fail" || current().job.survey) return;
    for (const task of tasksOf(test.file)) if (!task.result) task.mode = "skip";
  });
}

/** @type {(runner: Dynamic, tools: Dynamic) => Promise<void>} */
async function serve(runner, { setup, address, isPlain, startTests, vitest }) {
  const state = Reflect.get(globalThis, "__vitest_worker__");
  const marks = expose(globalThis, new Uint8Array(/** @type {Setup} */ (setup).marks));
  const socket = connect(address);
  /** @type {Journal} */
  let journal;
  divert(runner, () => journal);
  const server = new Server(state, isPlain);
  const slate = new Slate(setup, state, runner, vitest);
  // The pool of vitest 3 does not outlive a worker that is killed, or that ends by itself.
  const isMortal = Boolean(runner.moduleRunner);
  socket.write(`${stringify({ pid: isMortal ? process.pid : null })}\n`);

  for await (const line of createInterface({ input: socket })) {
    const job = /** @type {Job & { path: string }} */ (parse(line));
    server.begin(job);
    state.filepath = job.path;
    runner.config.includeTaskLocation = job.survey;
    journal = new Journal(setup, job, marks);
    const [file] = await startTests([{ filepath: job.path }], runner);
    const failed = file.result?.state === "fail";
    await activity.settle();
    const report = reportOn(file, journal);
    const [strays, compiled] = [server.strays.splice(0), server.compiled];
    socket.write(`${stringify({ ...report, strays, compiled, spent: !slate.wipe(failed) })}\n`);
  }
  if (!isMortal) throw new Error("the worker is dismissed");
  reallyExit(0);
}

/**
 * A class for vitest to take as its runner. Asked to run its first file, it serves jobs and never returns.
 * @type {(tools: Dynamic) => Dynamic}
 */
function serving(tools) {
  return class extends tools.Runner {
    async onBeforeCollect() {
      Object.setPrototypeOf(this, tools.Runner.prototype);
      await serve(this, tools);
    }
  };
}

module.exports = { serving };
