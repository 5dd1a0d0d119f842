// Observes one file of `node:test`, which has this process to itself. It is preloaded, and is also the reporter.
"use strict";

/** @import { Dynamic } from "./contract" */
/** @import { Result } from "./tester" */

const { findSourceMap } = require("node:module");
const { basename } = require("node:path");

const { reallyExit } = /** @type {Dynamic} */ (process);

/** @type {(event: { type: string, data: Dynamic }) => void} */
let onEvent = () => undefined;

/** @param {AsyncIterable<{ type: string, data: Dynamic }>} events */
module.exports = async function* reporter(events) {
  for await (const event of events) onEvent(event);
  yield "";
};

/** @type {(test: { file?: string, line?: number, column?: number }) => number} */
function lineOf({ file = "", line = 1, column = 1 }) {
  /** @type {Dynamic} */
  const origin = findSourceMap(file)?.findEntry(line - 1, column - 1);
  return (origin?.originalLine ?? line - 1) + 1;
}

function observe() {
  const { jobs, send, setup } = require("./tester-channel.cjs");
  const { Journal, expose, messageOf, titleOf } = require("./tester-journal.cjs");
  send({ units: [] });
  const [job] = jobs();
  send({ is_new: true });
  const journal = new Journal(setup, job, expose(globalThis, new Uint8Array(setup.marks)));
  /** @type {Map<unknown, Result>} by title, where that is the first of its name */
  const results = new Map();
  /** @type {string[]} */
  const names = [];
  /** @type {string | undefined} */
  let problem;
  /** @type {string | undefined} */
  let lastError;

  /** @param {number} code */
  function finish(code) {
    const isExplained = [...results.values()].some(({ failure }) => failure !== null);
    if (code !== 0 && !isExplained) problem ??= lastError ?? `the process ended with exit status ${code}`;
    // To Node, a file that declares no test is a test itself.
    if (names.length === 0 && code === 0) {
      results.set(job, {
        title: basename(job.file),
        line: 1,
        milliseconds: process.uptime() * 1000,
        failure: null,
      });
    }
    send({ ...journal.report(results, problem), spent: true });
    reallyExit(0);
  }

  onEvent = ({ type, data }) => {
    if (type === "test:start") names.splice(data.nesting, Infinity, data.name);
    if ((type !== "test:pass" && type !== "test:fail") || data.skip || data.todo) return;
    const { error, type: kind, duration_ms: milliseconds } = data.details;
    const failure = error ? messageOf(error.cause ?? error) : null;
    const title = titleOf([...names.slice(0, data.nesting), data.name]);
    if (kind !== "suite")
      results.set(results.has(title) ? data : title, { title, line: lineOf(data), milliseconds, failure });
    else if (failure !== null && error.failureType !== "subtestsFailed") problem ??= failure;
    if (failure !== null && !job.survey) finish(1);
  };
  if (job.survey) {
    const { afterEach, beforeEach } = require("node:test");
    beforeEach((/** @type {Dynamic} */ test) => journal.turnTo(titleOf([test.fullName])));
    afterEach(() => journal.turnTo());
  }
  process.on("uncaughtExceptionMonitor", (error) => (lastError = messageOf(error)));
  // The project's own listeners, which come later, may still fail the run.
  const { emit } = /** @type {Dynamic} */ (process);
  /** @type {Dynamic} */ (process).emit = (/** @type {Dynamic[]} */ ...args) => {
    const answer = emit.apply(process, args);
    if (args[0] === "exit") finish(Number(process.exitCode ?? args[1]));
    return answer;
  };
}

// The processes and threads that tests start inherit the option that preloads this file.
if (process.env.CLAIMANT_TESTER) {
  delete process.env.CLAIMANT_TESTER;
  observe();
}
