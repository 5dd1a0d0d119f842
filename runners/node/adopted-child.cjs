// Runs adopted tests under the project's test runner, with `adopted-assert.cjs` standing in for fast-check.
"use strict";

/** @import { Dynamic } from "./contract" */

const { promises, realpathSync, statSync, writeFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { parseArgs } = require("node:util");
const { plan, record } = require("./adopted-plan.cjs");

const { stringify } = JSON;
const root = plan.script.folder;
const project = createRequire(join(plan.setup.root, "package.json"));
const ASSERT = join(__dirname, "adopted-assert.cjs");
const GUARD = join(__dirname, "adopted-guard.cjs");
/** The supervisor limits the time of each run of a property, so the test as a whole needs no limit. */
const TEST_TIMEOUT_MS = 2 ** 30;

const titles = (plan.exact ? [plan.exact] : plan.wanted.map(({ name }) => name)).map((name) =>
  name.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replaceAll(" > ", "( > | )"),
);
const testNamePattern = `${plan.exact ? "^ ?" : "(^| )"}(${titles.join("|")})( \\(with seed=-?\\d+\\))?$`;
const exported = plan.exports.filter((name) => name !== "default" && name !== "__esModule");

/** @type {(name: string, text: string) => string} */
function write(name, text) {
  writeFileSync(join(plan.folder, name), text);
  return join(plan.folder, name);
}

/**
 * Some of the script's arguments. The others choose tests, or say how to report on them.
 * @type {(options: import("node:util").ParseArgsConfig["options"]) => Dynamic}
 */
function scripted(options = {}) {
  const { values } = parseArgs({ args: plan.script.arguments, options, strict: false });
  return Object.fromEntries(Object.entries(values).filter(([name]) => name in options));
}

/**
 * Records a file's results, which vitest reports in the same form as jest.
 * @param {Dynamic} report
 */
function recordResults({ testResults }) {
  for (const {
    assertionResults,
    testResults: tests = assertionResults,
    message,
    failureMessage,
  } of testResults) {
    const problem = message || failureMessage;
    if (tests.length === 0 && problem)
      return record("facts", { failure: { raised: { types: ["Error"], message: problem } } });
    // A hook of a suite has failed, or the file itself.
    if (problem && tests.every((/** @type {Dynamic} */ test) => test.status !== "failed"))
      record("facts", { stray: problem.trim().slice(0, 300) });
    for (const { ancestorTitles, title, status, failureMessages } of tests) {
      const outcome = status === "passed" || status === "failed" ? status : "skipped";
      const path = [...ancestorTitles.filter(Boolean), title];
      record("tests", { path, status: outcome, message: failureMessages?.[0]?.split("\n", 1)[0] ?? "" });
    }
  }
  record("facts", { finished: true, excluded: testResults.length === 0 });
}

/** Vite would leave a folder in `node_modules` for its compiled configuration, unless it cannot. */
function denyViteItsFolder() {
  const { mkdir } = promises;
  /** @type {Dynamic} */
  const denied = Object.assign(new Error("node_modules is read-only"), { code: "EACCES" });
  promises.mkdir = /** @type {Dynamic} */ (
    (/** @type {string} */ path, /** @type {Dynamic} */ options) =>
      `${path}`.endsWith(".vite-temp") ? Promise.reject(denied) : mkdir(path, options)
  );
}

/**
 * Has one of vitest's projects import the stand-in. A plugin would reach only the project at the root.
 * @param {Dynamic} project
 */
function substitute({ vite }) {
  const code = `import { createRequire } from "node:module";
    import * as real from "claimant:fast-check";
    const fc = createRequire(${stringify(ASSERT)})(${stringify(ASSERT)}).intercept(real);
    export default fc;
    export const { ${exported} } = fc;`;
  const standIn = write("fast-check.mjs", code);
  // Vite 5 has no environments.
  for (const { pluginContainer: plugins } of Object.values(vite.environments ?? { vite })) {
    const [resolveId, load] = [plugins.resolveId.bind(plugins), plugins.load.bind(plugins)];
    plugins.resolveId = async (/** @type {string} */ id, /** @type {unknown[]} */ ...rest) => {
      if (id === "claimant:fast-check") return resolveId("fast-check", plan.file, ...rest.slice(1));
      return id === "fast-check" ? { id: standIn } : resolveId(id, ...rest);
    };
    // Some versions of Vite read no file outside the project.
    plugins.load = async (/** @type {string} */ id, /** @type {unknown[]} */ ...rest) =>
      id === standIn ? code : load(id, ...rest);
  }
}

/** A reporter is the first to see the projects. */
const PREPARER = {
  onInit(/** @type {Dynamic} */ context) {
    context.projects.forEach(substitute);
    // A native compiler reads the configuration, which may lie above the project.
    const paths = [context, ...context.projects].flatMap(({ vite }) => vite.config.configFileDependencies);
    record("facts", { observed: { paths } });
  },
};

async function vitest() {
  require(GUARD);
  // Tests run in workers. What is done here is vitest's own work, apart from a global setup.
  require("./guard.cjs").policy.onTrusted = () => undefined;
  denyViteItsFolder();
  process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ""} --require ${stringify(GUARD)}`;
  const { startVitest } = await import(vitestEntry());
  const outputFile = join(plan.folder, "report.json");
  const options = {
    root,
    ...scripted({
      config: { type: "string", short: "c" },
      root: { type: "string", short: "r" },
      dir: { type: "string" },
      environment: { type: "string" },
      globals: { type: "boolean" },
      mode: { type: "string" },
    }),
    run: true,
    pool: "forks",
    cache: false,
    coverage: { enabled: false },
    reporters: ["json", PREPARER],
    outputFile,
    retry: 0,
    bail: 0,
    sequence: { concurrent: false, shuffle: false },
    testNamePattern,
    testTimeout: TEST_TIMEOUT_MS,
    server: { deps: { inline: [/@fast-check\//] } },
  };
  // Vitest writes no snapshots in CI.
  process.env.CI = "true";
  const context = await startVitest("test", [plan.file], options);
  const suiteErrors = (/** @type {Dynamic} */ task) =>
    task.tasks ? [...(task.result?.errors ?? []), ...task.tasks.flatMap(suiteErrors)] : [];
  const [stray] = [...context.state.getUnhandledErrors(), ...context.state.getFiles().flatMap(suiteErrors)];
  if (stray) record("facts", { stray: `${stray.message}` });
  const setups = [context, ...context.projects].flatMap(({ config }) => config.globalSetup ?? []);
  record("facts", { observed: { volatile: setups.length > 0 } });
  await context.close();
  recordResults(require(outputFile));
  process.exit();
}

/** Vitest's programmatic interface has no entry for `require` in every version. */
function vitestEntry() {
  const manifest = project.resolve("vitest/package.json");
  const entry = require(manifest).exports["./node"];
  return pathToFileURL(join(manifest, "..", entry.import?.default ?? entry.import ?? entry.default)).href;
}

async function jest() {
  require(GUARD);
  process.env.NODE_ENV ??= "test";
  const standIn = write(
    "fast-check.cjs",
    `const fc = require(${stringify(ASSERT)}).intercept(require(${stringify(project.resolve("fast-check"))}));
    Object.defineProperty(exports, "__esModule", { value: true });
    ${[...exported, "default"].map((name) => `exports.${name} = fc.${name};`).join("\n")}`,
  );
  const cli = createRequire(createRequire(project.resolve("jest")).resolve("jest-cli"));
  const { config: named, ...given } = scripted({ config: { type: "string", short: "c" }, env: { type: "string" } });
  const options = {
    ...given,
    _: [plan.file],
    runTestsByPath: true,
    runInBand: true,
    ci: true,
    passWithNoTests: true,
    testNamePattern,
    testTimeout: TEST_TIMEOUT_MS,
    coverage: false,
    watchman: false,
  };
  let results;
  for (const config of await jestProjects(cli("jest-config"), named)) {
    config.moduleNameMapper = { "^fast-check$": standIn, ...config.moduleNameMapper };
    config.haste = { ...config.haste, forceNodeFilesystemAPI: true };
    // The project's reporters and cache would write outside the scratch folder.
    Object.assign(config, {
      reporters: [],
      testResultsProcessor: undefined,
      cacheDirectory: undefined,
      bail: 0,
    });
    ({ results } = await project("jest").runCLI({ ...options, config: stringify(config) }, [root]));
    if (results.testResults.length > 0) break;
  }
  recordResults(results);
  process.exit();
}

/**
 * The configuration, or that of each of its `projects` in a form that can stand alone.
 * @type {(jestConfig: Dynamic, named: string | undefined) => Promise<Dynamic[]>}
 */
async function jestProjects({ normalize, readInitialOptions }, named) {
  const { config } = await readInitialOptions(named ?? root);
  if (!config.projects?.length) return [config];
  const { rootDir, globalSetup, globalTeardown } = config;
  const { options } = await normalize({ rootDir, projects: config.projects }, {});
  /** @param {Dynamic} entry a path, or a configuration */
  const read = async (entry) => {
    const place = { parentConfigDirname: rootDir, packageRootOrConfig: entry };
    const isPath = typeof entry === "string";
    const own = await (isPath ? readInitialOptions(entry) : readInitialOptions(undefined, place));
    return { globalSetup, globalTeardown, ...own.config, projects: undefined };
  };
  // A pattern may also match files that are no configuration.
  const isProject = (/** @type {Dynamic} */ entry) =>
    typeof entry !== "string" || /\.([cm]?[jt]s|json)$/.test(entry) || statSync(entry).isDirectory();
  return Promise.all(options.projects.filter(isProject).map(read));
}

async function node() {
  const { intercept } = require("./adopted-assert.cjs");
  const { filtered } = require("./adopted-node.cjs");
  const { failureOf } = require("./errors.cjs");
  const { importUnit, substitutes, unitOf } = require("./loader.cjs");
  const observed = require("./observed.cjs");
  const file = realpathSync(plan.file);
  require("./host.cjs").prepare(plan.setup, (effect) => record("facts", { refused: effect }));
  substitutes.set("fast-check", intercept).set("node:test", filtered);
  process.on("uncaughtExceptionMonitor", (error) => record("facts", { stray: `${error}` }));
  process.on("unhandledRejection", (error) => record("facts", { stray: `${error}` }));
  process.on("exit", () => record("facts", { observed: observed.report(), finished: true }));
  await importUnit(unitOf({ file }, file, file)).catch((error) =>
    record("facts", { failure: failureOf(error, true) }),
  );
}

void { vitest, jest, node }[plan.framework]();
