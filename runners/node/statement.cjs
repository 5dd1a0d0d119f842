// Has fast-check search and shrink a statement that is written in JavaScript.
"use strict";

/** @import { Dynamic, Failure, Probe, Probed, Statement, Wire, Witness } from "./contract" */
/** @typedef {"held" | "rejected" | { failure: Failure | null }} Outcome a failure of null is a statement that is false */

const { Undrawable } = require("./arbitraries.cjs");
const { build } = require("./calls.cjs");
const { ask, send } = require("./channel.cjs");
const { check } = require("./check.cjs");
const { textOf } = require("./encode.cjs");
const { MAX_SHRINK_STEPS, arbitraryOf, fastCheck, seedOf } = require("./engine.cjs");
const { failureOf, raisedOf } = require("./errors.cjs");
const { returnToRoot } = require("./host.cjs");
const { state } = require("./observed.cjs");
const { find, scopeOf } = require("./symbols.cjs");
const tasks = require("./tasks.cjs");

const MAX_SKIPS_PER_RUN = 20;

/** The statement is at fault, whatever the function does. */
class Broken extends Error {}

/** The statement reads a name, its message, that means nothing. */
class Unbound extends Broken {}

/** @type {(value: Dynamic, what: string) => boolean} */
function truthOf(value, what) {
  if (typeof value !== "boolean") throw new Broken(`${what} must be true or false, and was ${textOf(value)}`);
  return value;
}

/** @type {(error: unknown, expected: Dynamic[]) => boolean} */
function isExpected(error, expected) {
  if (error instanceof Broken || fastCheck().PreconditionFailure.isFailure(error)) throw error;
  const { types, accident } = raisedOf(error, false);
  if (expected.length === 0) return accident === undefined;
  const [type] = expected;
  if (typeof type === "string") return types.includes(type);
  if (typeof type !== "function")
    throw new Broken("the second argument of `raises` must be a class or its name");
  return error instanceof type;
}

/** What claimant rewrites `implies` and `raises` to calls of. */
const HELPERS = {
  /** @param {unknown} premise */
  __claimant_assume: (premise) => fastCheck().pre(truthOf(premise, "a premise")),
  /** @type {(attempt: () => unknown, ...expected: unknown[]) => Promise<boolean>} */
  async __claimant_rejects(attempt, ...expected) {
    try {
      await attempt();
      return false;
    } catch (error) {
      return isExpected(error, expected);
    }
  },
  /** @type {(attempt: () => Dynamic, ...expected: unknown[]) => boolean} */
  __claimant_throws(attempt, ...expected) {
    let result;
    try {
      result = attempt();
    } catch (error) {
      return isExpected(error, expected);
    }
    if (typeof result?.then !== "function") return false;
    result.then(undefined, () => undefined);
    throw new Broken("`raises` can wait for a promise only where `await` is allowed");
  },
};

/**
 * The statement as a function of the variables that it uses.
 * @param {Statement} statement
 */
async function compile({ function: symbol, text, premise, variables }) {
  const answer = ask({ statement: { text, premise } });
  if (!answer?.Ok) throw new Broken(answer?.Err ?? "the statement does not parse");
  /** @type {{ code: string, names: string[] }} */
  const { code, names } = answer.Ok;
  const found = await find(symbol);
  const f = found.kind === "function" ? (/** @type {unknown[]} */ ...args) => found.call(args) : found.read();
  const used = [...new Map(variables.toReversed())]
    .reverse()
    .filter(([name]) => name !== "f" && names.includes(name));
  const scope = scopeOf(found.unit);
  /** @type {Record<string, unknown>} */
  const given = {
    ...HELPERS,
    f: found.kind === "class" ? new Proxy(f, { apply: (_, __, args) => found.call(args) }) : f,
  };
  for (const name of names) {
    if (name === "f" || used.some(([variable]) => variable === name)) continue;
    if (name === found.path.at(-1) && !scope.has(name)) given[name] = given.f;
    else if (found.unit.compiled?.locals.includes(name)) continue;
    else if (scope.has(name)) given[name] = scope.get(name)?.();
    else if (name === "fc") [given.fc, state.tainted] = [fastCheck(), true];
    else if (Object.hasOwn(found.unit.exports ?? {}, name)) given[name] = found.unit.exports[name];
    else if (!(name in globalThis)) throw new Unbound(name);
  }
  const evaluate = found.unit.host.evaluate ?? globalThis.eval;
  const source = `(${Object.keys(given)}) => async (${used.map(([name]) => name)}) => ${code}`;
  try {
    /** @type {(...args: unknown[]) => Promise<unknown>} */
    const predicate = evaluate(source)(...Object.values(given));
    return { predicate, used };
  } catch (error) {
    throw new Broken(`the statement does not compile: ${raisedOf(error, false).message}`);
  }
}

/** @type {(predicate: (...args: unknown[]) => Promise<unknown>, wires: Wire[]) => Promise<Outcome>} */
async function attempt(predicate, wires) {
  try {
    const result = await tasks.complete(async () => predicate(...(await build(wires))), false);
    return truthOf(result, "the statement") ? "held" : { failure: null };
  } catch (error) {
    if (error instanceof Broken) throw error;
    if (fastCheck().PreconditionFailure.isFailure(error)) return "rejected";
    const failure = failureOf(error, true);
    return typeof failure === "object" && "unbuilt" in failure ? "rejected" : { failure };
  } finally {
    returnToRoot();
  }
}

/** @type {(statement: Statement, probe: Probe) => Promise<Probed>} */
async function search(statement, { seed, trials, pins }) {
  send({ trying: null });
  const fc = fastCheck();
  const { predicate, used } = await tasks.complete(() => compile(statement));
  let runs = 0;
  let steps = 0;
  /** @type {Wire[] | undefined} */
  let failing;
  /** @type {{ error: unknown } | undefined} */
  let abort;

  /** @type {(wires: Wire[]) => Witness} */
  const witnessOf = (wires) => ({ values: wires.map((wire, index) => [used[index][0], wire]) });
  /** @param {Wire[]} wires */
  const run = async (wires) => {
    send({ trying: witnessOf(wires) });
    const outcome = await attempt(predicate, wires);
    if (outcome !== "rejected" && failing === undefined) runs += 1;
    if (typeof outcome !== "object") return outcome;
    failing = wires;
    // A refused effect and a promise that never settles are not worth shrinking.
    if (outcome.failure && !Object.hasOwn(Object(outcome.failure), "raised")) steps = MAX_SHRINK_STEPS;
    return outcome;
  };

  for (const pin of pins) {
    const values = new Map(pin.values);
    const absent = used.find(([name]) => !values.has(name));
    if (absent) return { unsettled: `a pinned counterexample has no value for \`${absent[0]}\`` };
    if (failing === undefined) await run(used.map(([name]) => values.get(name) ?? null));
  }
  if (failing === undefined && trials > 0 && used.length === 0) await run([]);
  else if (failing === undefined && trials > 0) {
    const arbitrary = await tasks.complete(() => arbitraryOf({ tuple: used.map(([, domain]) => domain) }));
    const property = fc.asyncProperty(arbitrary, async (/** @type {Dynamic} */ { tuple }) => {
      const isOver = failing !== undefined && ++steps > MAX_SHRINK_STEPS;
      const outcome = isOver ? undefined : await run(tuple).catch((error) => void (abort = { error }));
      if (outcome === undefined || outcome === "rejected")
        throw new fc.PreconditionFailure(outcome === undefined);
      return outcome === "held";
    });
    const details = await check(fc, property, {
      seed: seedOf(seed),
      numRuns: trials,
      maxSkipsPerRun: MAX_SKIPS_PER_RUN,
    });
    if (abort) throw abort.error;
    if (details.failed && failing === undefined) {
      return { vacuous: `only ${runs} of ${runs + details.numSkips} inputs met the premise` };
    }
  }

  if (failing === undefined) {
    if (runs === 0 && trials > 0) return { vacuous: "no input met the premise" };
    return { passed: { runs, exhausted: trials > 0 && used.length === 0 } };
  }
  const again = await run(failing);
  if (typeof again !== "object") return { flaky: "an input that failed passed when it was run again" };
  return { failed: { runs, witness: witnessOf(failing), failure: again.failure } };
}

/** @type {(statement: Statement, probe: Probe) => Promise<Probed>} */
async function probe(statement, request) {
  try {
    return await search(statement, request);
  } catch (error) {
    if (error instanceof Unbound) return { unbound: error.message };
    if (error instanceof Undrawable) return { unsettled: error.message };
    if (error instanceof Broken) return { broken: error.message };
    throw error;
  }
}

module.exports = { probe };
