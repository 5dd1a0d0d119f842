// Starts vitest once, and passes claimant's jobs to one of its workers, which stays alive between them.
"use strict";

/** @import { Dynamic } from "./contract" */

const { once } = require("node:events");
const { readFileSync, rmSync, writeFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { createServer } = require("node:net");
const { join, relative } = require("node:path");
const { createInterface } = require("node:readline");
const { pathToFileURL } = require("node:url");
const { jobs, send, setup } = require("./tester-channel.cjs");
const { drain, expose, messageOf } = require("./tester-journal.cjs");

const { parse, stringify } = JSON;
const hosted = expose(globalThis, new Uint8Array(setup.marks));
const manifest = createRequire(join(setup.root, "package.json")).resolve("vitest/package.json");
const address = join(setup.scratch, "s");
rmSync(address, { force: true });
const server = createServer().listen(address);

/**
 * Vitest has no entries for `require`.
 * @type {(name: string) => string}
 */
function entry(name) {
  const target = require(manifest).exports[name];
  return pathToFileURL(join(manifest, "..", target.import?.default ?? target.import ?? target.default)).href;
}

/** @returns {string} the module that exports `startTests`, which vitest 5 has taken into itself */
function coreEntry() {
  if (!require(manifest).dependencies["@vitest/runner"]) return entry("./internal/browser");
  return pathToFileURL(createRequire(manifest).resolve("@vitest/runner")).href;
}

/**
 * Another's plugin may do anything with a source, so it has to see each mutant.
 * @type {(plugin: Dynamic) => boolean}
 */
function isStandard({ name, load, transform }) {
  return !(load || transform) || /^(vite|vitest|builtin):/.test(name);
}

/**
 * The module that vitest takes for the project's runner: its own, made to wait for jobs.
 * @type {(project: Dynamic, nth: number) => string}
 */
function writeRunner({ config, vite }, nth) {
  const isPlain = vite.config.plugins.every(isStandard);
  const worker = stringify(join(__dirname, "tester-vitest-worker.cjs"));
  const core = stringify(coreEntry());
  const standard = config.runner ? "own" : "vitest.TestRunner";
  // Vitest leaves what is under `node_modules` to Node, and compiles the rest, as the project's own runner needs.
  const path = join(config.runner ? setup.scratch : __dirname, `runner-${nth}.mjs`);
  writeFileSync(
    path,
    `import { createRequire } from "node:module";
    import { startTests } from ${core};
    import * as vitest from ${stringify(entry("."))};
    ${config.runner ? `import own from ${stringify(config.runner)};` : ""}
    const Runner = ${standard} ?? (await import(new URL("runners.js", ${stringify(entry("."))}))).VitestTestRunner;
    const tools = { ...${stringify({ setup, address, isPlain })}, Runner, startTests, vitest };
    export default createRequire(${worker})(${worker}).serving(tools);`,
  );
  return path;
}

/** @returns {Promise<{ vitest: Dynamic, specifications: Dynamic[] }>} */
async function start() {
  Object.assign(process.env, { TEST: "true", VITEST: "true", NODE_ENV: process.env.NODE_ENV ?? "test" });
  const { createVitest, parseCLI } = await import(entry("./node"));
  const { filter, options } = parseCLI(["vitest", ...setup.arguments], { allowUnknownOptions: true });
  const off = { enabled: false };
  const ours = {
    run: true,
    watch: false,
    ui: false,
    api: false,
    cache: false,
    coverage: off,
    typecheck: off,
  };
  const vitest = await createVitest(
    "test",
    { ...options, ...ours, reporters: [{}] },
    { cacheDir: join(setup.scratch, "vite"), server: { watch: null } },
  );
  vitest.projects.forEach((/** @type {Dynamic} */ project, /** @type {number} */ nth) => {
    if (project.config.browser?.enabled) throw new Error("vitest's browser mode is not supported");
    // A process can do all that a thread can, and can be killed.
    const overrides = { runner: writeRunner(project, nth), pool: "forks", disableConsoleIntercept: true };
    Object.assign(project.config, overrides, { bail: 0 });
    project.config.sequence.shuffle = false;
  });
  vitest.config.snapshotOptions.updateSnapshot = "none";
  const all = await vitest.globTestSpecifications(filter);
  return { vitest, specifications: all.filter((/** @type {Dynamic} */ { pool }) => pool === "forks") };
}

/**
 * Files can share a worker if they have one project and ask for the same environment.
 * @type {(specification: Dynamic) => string}
 */
function kindOf({ project, moduleId }) {
  const pragmas = readFileSync(moduleId, "utf8").match(/@(vitest|jest)-environment.*/g);
  return stringify([project.name, pragmas]);
}

/** @type {(vitest: Dynamic, specification: Dynamic) => Promise<Dynamic>} */
async function hire(vitest, specification) {
  const connected = once(server, "connection");
  const ended = vitest.runTestSpecifications([specification]).then(() => undefined, fail);
  const why = () => vitest.state.getUnhandledErrors().at(-1) ?? "vitest's worker ended";
  const [socket] = (await Promise.race([connected, ended])) ?? fail(why());
  const lines = createInterface({ input: socket.on("error", () => undefined) })[Symbol.asyncIterator]();
  const next = async () => {
    const { value } = await lines.next();
    if (value) return parse(value);
    await ended;
    complain(why());
    return { ended: true, strays: [] };
  };
  const { pid = fail(why()) } = await next();
  return {
    pid,
    kind: kindOf(specification),

    /** @param {object} job */
    run: (job) => (socket.write(`${stringify(job)}\n`), next()),
    dismiss() {
      socket.end();
      return ended;
    },
  };
}

/** @type {(error: Dynamic) => void} */
function complain(error) {
  console.error(messageOf(error), error?.cause ? `\n${messageOf(error.cause)}` : "");
}

/** @type {(error: Dynamic) => never} */
function fail(error) {
  complain(error);
  process.exit(1);
}

async function main() {
  const { vitest, specifications } = await start();
  const units = specifications.map(({ moduleId, project }) => ({
    file: relative(setup.root, moduleId),
    project: project.name ?? "",
  }));
  const kinds = specifications.map(kindOf);
  const configs = [vitest, ...vitest.projects].map(({ config }) => config);
  send({ units, tears_down: configs.some(({ globalSetup }) => globalSetup?.length > 0) });
  let worker;
  for (const job of jobs()) {
    const { file, project, stale, fresh } = job;
    const nth = units.findIndex((unit) => unit.file === file && unit.project === project);
    for (const path of stale) vitest.invalidateFile(path);
    const isNew = fresh || worker?.kind !== kinds[nth];
    if (isNew) {
      await worker?.dismiss();
      worker = await hire(vitest, specifications[nth]);
    }
    send({ is_new: isNew, worker: worker.pid });
    const { strays, ...report } = await worker.run({ ...job, path: specifications[nth].moduleId });
    const { dangerouslyIgnoreUnhandledErrors: ignoresAll, onUnhandledError } = vitest.config;
    const stray = strays.find((/** @type {Dynamic} */ error) => onUnhandledError?.(error) !== false);
    if (stray && !ignoresAll) report.problem ??= messageOf(stray);
    send({ ...report, hosted: drain(hosted) });
  }
  await worker?.dismiss();
  await vitest.close();
  process.exit();
}

main().catch(fail);
