// Notes which marks each test of one file reaches. claimant puts them in the watched files for a survey.
"use strict";

/** @import { Dynamic } from "./contract" */
/** @import { Job, Report, Result, Setup, Trace } from "./tester" */

const activity = require("./tester-activity.cjs");

/** @type {(realm: object, marks: Uint8Array) => Uint8Array} */
function expose(realm, marks) {
  Object.defineProperty(realm, "__claimant$", { value: marks, configurable: true });
  return marks;
}

/** @type {(marks: Uint8Array) => number[]} */
function drain(marks) {
  const reached = [];
  for (let at = marks.indexOf(1); at >= 0; at = marks.indexOf(1, at + 1)) reached.push(at);
  marks.fill(0);
  return reached;
}

/** @type {(error: Dynamic) => string} */
function messageOf(error) {
  const text = typeof error?.message === "string" ? error.message : `${error}`;
  return text.trim().slice(0, 2000).toWellFormed();
}

/** @type {(names: string[]) => string} */
function titleOf(names) {
  // fast-check's connectors put a new seed in the title for each run.
  return names
    .join(" > ")
    .replace(/ \(with seed=-?\d+\)$/, "")
    .toWellFormed();
}

class Journal {
  /** Whether tests overlap in time, so that what runs cannot be laid to one of them. */
  together = false;
  /** @type {Map<unknown, Trace>} */
  #traces = new Map();
  /** @type {unknown} */
  #current;
  #stalledBefore = activity.stalled();

  /**
   * @param {Setup} setup
   * @param {Job} job
   * @param {Uint8Array} marks
   */
  constructor(setup, job, marks) {
    this.job = job;
    this.marks = marks;
    activity.begin(job.survey ? setup.repository : undefined);
  }

  /** @param {unknown} [test] the one that runs from now on, if any */
  turnTo(test) {
    if (!this.job.survey) return;
    const trace = this.#traces.get(this.#current) ?? { marks: [], opaque: false };
    trace.marks = trace.marks.concat(drain(this.marks));
    trace.opaque = activity.takeDepartures() || trace.opaque;
    this.#traces.set(this.#current, trace);
    // What a test leaves running goes on during the next ones.
    this.together ||= this.#current !== undefined && activity.isPending();
    this.#current = this.together ? undefined : test;
  }

  /**
   * @param {Map<unknown, Result>} results of the tests that were not skipped
   * @param {string | undefined} problem
   * @returns {Report}
   */
  report(results, problem) {
    this.turnTo();
    const rest = [...this.#traces].filter(([test]) => !results.has(test)).map(([, trace]) => trace);
    return {
      tests: [...results].map(([test, result]) => ({
        ...result,
        ...(this.#traces.get(test) ?? { marks: [], opaque: false }),
      })),
      shared: { marks: rest.flatMap(({ marks }) => marks), opaque: rest.some(({ opaque }) => opaque) },
      problem: problem ?? null,
      stalled: activity.stalled() - this.#stalledBefore,
    };
  }
}

module.exports = { Journal, drain, expose, messageOf, titleOf };
