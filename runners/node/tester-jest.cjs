// Starts jest once, as its sequencer and its runner, and runs a test file in this process for each job.
"use strict";

/** @import { Dynamic } from "./contract" */
/** @import { Job } from "./tester" */

const { createRequire } = require("node:module");
const { join, relative } = require("node:path");
const { jobs, send, setup } = require("./tester-channel.cjs");
const activity = require("./tester-activity.cjs");
const { Observer } = require("./tester-jest-observer.cjs");
const { Journal, drain, expose, messageOf } = require("./tester-journal.cjs");
const { builtInModules, changesSince, isBloated, snapshot } = require("./tester-residue.cjs");

const hosted = expose(globalThis, new Uint8Array(setup.marks));
const marks = new Uint8Array(setup.marks);
const project = createRequire(join(setup.root, "package.json"));
const core = createRequire(createRequire(project.resolve("jest")).resolve("@jest/core"));
const { default: Runtime } = core("jest-runtime");

/** @type {Dynamic[]} */
let tests = [];
/** @type {Observer} */
let observer;
/** @type {ReturnType<typeof snapshot> | undefined} */
let modulesBefore;
let isClosed = false;

/** Jest makes one for each test file, before anything runs in its environment. */
class ObservedRuntime extends Runtime {
  /** @param {Dynamic[]} args */
  constructor(...args) {
    super(...args);
    const environment = args[1];
    expose(environment.global, marks);
    observer.attach(environment);
    modulesBefore = snapshot(builtInModules());
  }
}

/** @type {(test: Dynamic, globalConfig: Dynamic, job: Job) => Promise<object>} */
async function run(test, globalConfig, job) {
  observer = new Observer(new Journal(setup, job, marks), test.path);
  const runner = new (core("jest-runner").default)(globalConfig, {});
  runner.on("test-file-failure", (/** @type {Dynamic[]} */ [, error]) => observer.problems.push(error));
  runner.on("test-file-success", (/** @type {Dynamic[]} */ [, result]) => observer.conclude(result));
  await runner.runTests([test], { isInterrupted: () => false }, { serial: true });
  await activity.settle();
  const report = observer.report();
  // Tests share Node's own modules with this process, and nothing else.
  const isClean = activity.end() && changesSince(modulesBefore ?? new Map()).length === 0;
  return { ...report, hosted: drain(hosted), spent: !isClean || isBloated(setup.memory_limit) };
}

/** @type {(globalConfig: Dynamic) => Promise<void>} */
async function serve(globalConfig) {
  const contexts = new Map();
  for (const { context } of tests) {
    const config = { ...context.config, runtime: join(__dirname, "tester-jest-runtime.cjs") };
    if (!contexts.has(context)) contexts.set(context, { ...context, config });
  }
  const configs = [...contexts.keys()].map(({ config }) => config);
  const units = tests.map(({ path, context }) => ({
    file: relative(setup.root, path),
    project:
      configs.length > 1 ? (context.config.displayName?.name ?? `${configs.indexOf(context.config)}`) : "",
  }));
  send({
    units,
    tears_down: [globalConfig, ...configs].some((config) => config.globalTeardown),
    checks_types: configs.some(({ transform }) => transform.join().includes("ts-jest")),
  });
  process.on("uncaughtException", (error) => observer.problems.push(error));
  for (const job of jobs()) {
    const test = tests[units.findIndex(({ file, project }) => file === job.file && project === job.project)];
    send({ is_new: false });
    send(await run({ ...test, context: contexts.get(test.context) }, globalConfig, job));
  }
}

/** As the sequencer it is shown every test file, and as the runner it is called after the global set-up. */
class Server {
  supportsEventEmitters = true;
  static Runtime = ObservedRuntime;

  /** @param {Dynamic} globalConfig */
  constructor(globalConfig) {
    this.globalConfig = globalConfig;
  }

  /** @param {Dynamic[]} all */
  sort(all) {
    tests = all.toSorted((a, b) => a.context.config.rootDir.localeCompare(b.context.config.rootDir));
    if (tests.length === 0) send({ units: [] });
    return tests;
  }

  cacheResults() {}

  on() {
    return () => undefined;
  }

  async runTests() {
    if (!isClosed) await serve(this.globalConfig);
    isClosed = true;
  }
}

module.exports = Server;

const off = ["coverage", "watch", "watchAll", "watchman", "updateSnapshot", "onlyChanged", "randomize"];
const options = [
  ...setup.arguments,
  ...off.map((name) => `--${name}=false`),
  ...["--ci", "--forceExit", `--cacheDirectory=${join(setup.scratch, "jest")}`],
  ...["runner", "testSequencer", "reporters"].map((name) => `--${name}=${__filename}`),
];
project("jest")
  .run(options)
  .catch((/** @type {unknown} */ error) => {
    console.error(messageOf(error));
    process.exit(1);
  });
