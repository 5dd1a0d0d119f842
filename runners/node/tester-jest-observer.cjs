// Follows the events of one test file in jest-circus, and leaves out the tests that are not wanted.
"use strict";

/** @import { Dynamic } from "./contract" */
/** @import { Report, Result } from "./tester" */
/** @import { Journal } from "./tester-journal.cjs" */

const { messageOf, titleOf } = require("./tester-journal.cjs");

/** @type {(entry: Dynamic) => Dynamic[]} */
const entriesOf = (entry) => [entry, ...(entry.children ?? []).flatMap(entriesOf)];
/** @type {(entry: Dynamic) => string[]} */
const namesOf = (entry) => (entry.parent ? [...namesOf(entry.parent), entry.name] : []);

class Observer {
  /** @type {unknown[]} what failed outside any test */
  problems = [];
  /** @type {Dynamic[]} */
  #tests = [];
  /** @type {Map<unknown, Result>} */
  #results = new Map();

  /**
   * @param {Journal} journal
   * @param {string} path
   */
  constructor(journal, path) {
    this.journal = journal;
    this.path = path;
  }

  /** @param {Dynamic} environment */
  attach(environment) {
    const own = environment.handleTestEvent?.bind(environment);
    environment.handleTestEvent = (/** @type {Dynamic} */ event, /** @type {Dynamic} */ state) => {
      if (event.name === "run_start") this.#arrange(state.rootDescribeBlock);
      if (event.name === "test_start") this.journal.turnTo(event.test);
      if (event.name === "test_skip" || event.name === "test_todo") this.journal.turnTo();
      if (event.name === "test_done") {
        const retries = environment.global[Symbol.for("RETRY_TIMES")] || state.describeRetryOptions?.size;
        this.#finish(event.test, Boolean(retries));
      }
      return own?.(event, state);
    };
  }

  /** @param {Dynamic} root */
  #arrange(root) {
    const { job } = this.journal;
    const skip = new Set(job.skip);
    this.#tests = entriesOf(root).filter(({ type }) => type === "test");
    const titles = this.#tests.map((test) => titleOf(namesOf(test)));
    for (const test of this.#tests.filter((_, nth) => skip.has(titles[nth]))) test.mode = "skip";
    this.journal.together = this.#tests.some(({ concurrent }) => concurrent);
    // Snapshots are numbered in order among the tests of one title.
    if (job.reversed && new Set(titles).size === titles.length) {
      for (const entry of entriesOf(root)) entry.children?.reverse();
    }
  }

  /** @type {(test: Dynamic, retries: boolean) => void} */
  #finish(test, retries) {
    const { job } = this.journal;
    this.journal.turnTo();
    const failure = test.errors.length > 0 ? messageOf([test.errors[0]].flat().find(Boolean)) : null;
    const place = job.survey ? `${test.asyncError?.stack}`.split(`${this.path}:`)[1] : undefined;
    const line = Number.parseInt(place ?? "1");
    this.#results.set(test, {
      title: titleOf(namesOf(test)),
      line,
      milliseconds: test.duration ?? 0,
      failure,
    });
    if (failure !== null && !job.survey && !retries) for (const other of this.#tests) other.mode = "skip";
  }

  /** @param {Dynamic} result jest's own account of the file */
  conclude({ testExecError, numFailingTests, failureMessage, testResults }) {
    const isExplained = [...this.#results.values()].some(({ failure }) => failure !== null);
    if (testExecError) this.problems.push(testExecError.message || failureMessage);
    else if (numFailingTests > 0 && !isExplained) this.problems.push(failureMessage);
    else if (testResults.length === 0) this.problems.push("the file holds no test");
  }

  /** @returns {Report} */
  report() {
    return this.journal.report(this.#results, this.problems.map(messageOf)[0]);
  }
}

module.exports = { Observer };
