// Stands in for fast-check in an adopted test: its `assert` uses claimant's seed, trials and pins, and reports.
"use strict";

/** @import { Assertion, Dynamic, Wanted, Wire, Witness } from "./contract" */
/** @typedef {{ values: [string, Wire][], isExact: boolean, fields: boolean }} Input */

const { isDeepStrictEqual } = require("node:util");
const { fullName, isNamed, parametersOf } = require("./adopted-names.cjs");
const { announce, plan, record } = require("./adopted-plan.cjs");
const { check } = require("./check.cjs");
const { decode } = require("./decode.cjs");
const { encode, textOf } = require("./encode.cjs");
const { failureOf } = require("./errors.cjs");

const { parse, stringify } = JSON;
const { policy = {}, state = {} } = Reflect.get(require("node:fs"), Symbol.for("claimant.watch")) ?? {};
const MAX_SHRINK_STEPS = 5000;

/** @type {WeakMap<object, string[]>} */
const parameterNames = new WeakMap();
/**
 * How many assertions each test has begun.
 * @type {Map<string | undefined, number>}
 */
const begun = new Map();

/**
 * The titles of the test that is running. Absent in a hook of a suite, and where tests may overlap.
 * @returns {string[] | undefined}
 */
function currentTest() {
  if (plan.framework === "node") return require("./adopted-node.cjs").currentTest();
  const scope = /** @type {Dynamic} */ (globalThis);
  const circus = Object.getOwnPropertySymbols(scope).find((key) => key.description === "JEST_STATE_SYMBOL");
  const test = circus ? scope[circus].currentlyRunningTest : scope.__vitest_worker__?.current;
  if (!test || test.type === "suite" || plan.isConcurrent) return undefined;
  const path = [test.name];
  const above = (/** @type {Dynamic} */ task) => task.parent ?? task.suite;
  // The outermost suite stands for the file.
  for (let suite = above(test); suite && (circus ? suite.parent : !suite.filepath); suite = above(suite))
    path.unshift(suite.name);
  return path.filter(Boolean);
}

/**
 * An input as it is before the predicate can change it. A lone record that is destructured goes by its fields.
 * @type {(args: Dynamic[], names: string[]) => Input}
 */
function capture(args, names) {
  const [first] = args;
  const isRecord = args.length === 1 && names[0]?.startsWith("{") && Object(first) === first;
  let isExact = !isRecord || Object.getPrototypeOf(first) === Object.prototype;
  /** @type {[string, unknown][]} */
  const named = isRecord ? Object.entries(first) : args.map((value, at) => [names[at] || `arg${at}`, value]);
  /** @type {Input["values"]} */
  const values = named.map(([name, value]) => {
    try {
      const wire = encode(value);
      isExact &&= isDeepStrictEqual(decode(wire), value);
      return [name, wire];
    } catch {
      isExact = false;
      return [name, { object: { text: textOf(value) } }];
    }
  });
  return { values, isExact, fields: isRecord };
}

/**
 * Its token holds what the values do not say. An input that they cannot rebuild is drawn again at `place`.
 * @type {(input: Input, ordinal: number, place: { seed: number, path: string }) => Witness}
 */
function witnessOf({ values, isExact, fields }, ordinal, place) {
  const token = stringify({
    assertion: ordinal || undefined,
    ...(isExact ? { fields: fields || undefined } : place),
  });
  return { values, replay: token === "{}" ? undefined : token };
}

/**
 * The settings that replay each of an assertion's pins.
 * @type {(pins: Witness[], ordinal: number) => object[]}
 */
function replays(pins, ordinal) {
  return pins.flatMap(({ values = [], replay }) => {
    const { assertion = 0, fields, seed, path } = parse(replay ?? "{}");
    if (assertion !== ordinal) return [];
    const once = { numRuns: 1, maxSkipsPerRun: 0, endOnFailure: true };
    const named = path ? [] : values.map(([name, wire]) => [name, decode(wire)]);
    const example = fields ? [Object.fromEntries(named)] : named.map(([, value]) => value);
    return [{ ...once, ...(path ? { seed, path } : { examples: [example] }) }];
  });
}

/**
 * Replays the pins, then searches. It yields each of fast-check's runs, which an async property must await.
 * @param {Dynamic} fc
 * @param {Dynamic} property
 * @param {Dynamic} parameters the test's own
 * @param {Wanted} wanted
 * @param {number} ordinal how many assertions of the test came before
 * @returns {Generator<Dynamic, Partial<Assertion>, Dynamic>}
 */
function* examine(fc, property, parameters, wanted, ordinal) {
  const declared = parameterNames.get(property) ?? [];
  const names = declared.length > 0 ? declared : wanted.parameters;
  /** @type {{ input: Input, error: Dynamic } | undefined} */
  let failing;
  /** @type {Dynamic} */
  let settings;
  /** @type {Witness} */
  let suspect = {};
  let [drawn, steps] = [0, 0];
  const watched = Object.create(property);
  watched.run = (/** @type {unknown[]} */ args, /** @type {unknown[]} */ ...rest) => {
    if (failing && ++steps > MAX_SHRINK_STEPS) return property.isAsync?.() ? Promise.resolve(null) : null;
    const input = capture(args, names);
    // While fast-check shrinks, only it knows the path, so the input before may have to stand in.
    const place = { seed: settings.seed, path: settings.path || `${drawn++}` };
    if (!failing || input.isExact) suspect = witnessOf(input, ordinal, place);
    announce(suspect);
    const note = (/** @type {Dynamic} */ result) => {
      if (result && !fc.PreconditionFailure.isFailure(result)) failing = { input, error: result.error };
      return result;
    };
    const result = property.run(args, ...rest);
    return result?.then ? result.then(note) : note(result);
  };

  const { examples = [], ...own } = { ...fc.readConfigureGlobal(), ...parameters };
  const lifted = ["interruptAfterTimeLimit", "skipAllAfterTimeLimit", "timeout", "reporter", "asyncReporter"];
  const base = { ...own, ...Object.fromEntries(lifted.map((name) => [name, undefined])), examples, path: "" };
  const pinned = replays(wanted.pins, ordinal);
  const search = { seed: wanted.seed, numRuns: wanted.trials + examples.length, endOnFailure: false };

  const report = { runs: 0, pins: pinned.length };
  for (const run of wanted.trials > 0 ? [...pinned, search] : pinned) {
    [settings, drawn] = [{ ...base, ...run }, 0];
    const details = yield check(fc, watched, settings);
    const { seed, counterexamplePath: path, numRuns, numSkips } = details;
    if (run === search || wanted.trials === 0) report.runs += numRuns;
    if (failing) {
      const { input, error } = failing;
      const isFalse = !error || error.message === "Property failed by returning false";
      const witness = witnessOf(input, ordinal, { seed, path });
      return { ...report, witness, failure: isFalse ? null : failureOf(error, true) };
    }
    if (details.counterexample || details.interrupted)
      return {
        ...report,
        problem: { unsettled: "fast-check was stopped by a hook or a plugin of the test" },
      };
    if (details.failed && run === search)
      return {
        ...report,
        problem: { vacuous: `only ${numRuns} of ${numRuns + numSkips} inputs met the premise` },
      };
  }
  return report;
}

/** @type {(fc: Dynamic, property: Dynamic, parameters?: object) => Promise<void> | undefined} */
function assert(fc, property, parameters) {
  const path = currentTest();
  const test = path && fullName(path);
  const fitting = plan.wanted.filter(({ name }) => !path || isNamed(path, name));
  const wanted = fitting.find(({ name }) => name === test) ?? fitting[0];
  // From fast-check 5 any property may wait, and `assert` always gives a promise.
  const settled = property.isAsync?.() === false ? undefined : Promise.resolve();
  // A test runner's filter lets other tests through, whose properties are of no interest.
  if (!wanted) return settled;
  const ordinal = begun.get(test) ?? 0;
  begun.set(test, ordinal + 1);
  const identity = { test, name: wanted.name };
  record("assertions", { ...identity, begins: true });

  const { trusting } = policy;
  policy.trusting = state.volatile = false;
  const end = () => {
    policy.trusting = trusting;
    if (state.volatile) record("facts", { observed: { volatile: true } });
    announce(null);
  };
  /** @param {Partial<Assertion>} report */
  const conclude = (report) => {
    record("assertions", { ...identity, ...report });
    if (report.witness || report.problem) throw new Error("the property does not hold");
    return undefined;
  };
  const steps = examine(fc, property, parameters, wanted, ordinal);
  /** @type {(details?: Dynamic) => Promise<void> | undefined} */
  const resume = (details) => {
    const { done, value } = steps.next(details);
    if (done) return conclude(value);
    return value.then ? value.then(resume) : resume(value);
  };
  /** @type {Promise<void> | undefined} */
  let waiting;
  try {
    waiting = resume();
    return waiting?.finally(end) ?? settled;
  } finally {
    if (waiting === undefined) end();
  }
}

/** @param {Dynamic} fc the real module's exports */
function intercept(fc) {
  /** @type {(make: Function) => (...args: Dynamic[]) => object} */
  const naming =
    (make) =>
    (...args) => {
      const property = make(...args);
      parameterNames.set(property, parametersOf(`${args.at(-1)}`));
      return property;
    };
  const properties = { property: naming(fc.property), asyncProperty: naming(fc.asyncProperty) };
  const standIn = { ...fc, ...properties, assert: assert.bind(null, fc) };
  return Object.defineProperty(Object.assign(standIn, { default: standIn }), "__esModule", { value: true });
}

module.exports = { intercept };
