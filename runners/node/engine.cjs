// Drives the project's own fast-check: draws values, and shrinks one that fails.
"use strict";

/** @import { Dynamic, Domain, Search, Sym, Wire } from "./contract" */
/** @import { Arbitrary, Random, Stream, Value } from "fast-check" */
/** @typedef {typeof import("fast-check")} FastCheck */

const { createRequire } = require("node:module");
const { join } = require("node:path");
const { arbitrariesOf } = require("./arbitraries.cjs");
const { ask, progress } = require("./channel.cjs");
const { check } = require("./check.cjs");
const { encode } = require("./encode.cjs");
const { setup } = require("./host.cjs");
const { unobserved } = require("./observed.cjs");
const symbols = require("./symbols.cjs");

const MAX_SHRINK_STEPS = 5000;
/** How many smaller values of a custom arbitrary are tried at each step. */
const MAX_SIBLINGS = 200;

/** @type {FastCheck | undefined} */
let loaded;

/**
 * The runner's own instance, which the project's `configureGlobal` does not reach.
 * @returns {FastCheck}
 */
function fastCheck() {
  return (loaded ??= unobserved(() => createRequire(join(setup.root, "package.json"))("fast-check")));
}

/**
 * Folds a seed into the 32 bits that fast-check uses.
 * @param {number} seed
 */
function seedOf(seed) {
  return seed ^ (seed / 2 ** 32);
}

/**
 * What `fc.sample` gives, which from fast-check 5 is a promise, and so of no use inside an arbitrary.
 * @type {<T>(arbitrary: Arbitrary<T>, settings: { seed: number, path?: string, numRuns: number }) => T[]}
 */
function sample(arbitrary, settings) {
  const fc = fastCheck();
  /** @type {Dynamic[]} */
  const values = [];
  const collect = fc.property(arbitrary, (value) => {
    // A path into the shrinking of a value lifts the limit on runs.
    if (values.push(value) === settings.numRuns) throw new fc.PreconditionFailure(true);
  });
  check(fc, collect, settings);
  return values;
}

/** @type {(symbol: Sym) => Promise<Arbitrary<unknown>>} */
async function customOf(symbol) {
  const found = await symbols.find(symbol);
  const arbitrary = found.kind === "function" ? found.call([]) : found.read();
  if (!symbols.isArbitrary(arbitrary)) throw new TypeError(`${symbol.name} is not a fast-check arbitrary`);
  return arbitrary;
}

/**
 * The value that a custom arbitrary has at a seed and a path, which is fast-check's record of how it was shrunk.
 * @param {Dynamic[]} args
 */
async function rebuild([symbol, seed, path]) {
  return sample(await customOf(JSON.parse(symbol)), { seed, path, numRuns: 1 })[0];
}

/**
 * A project's arbitrary as one of wire values, whose handles each know how to be drawn again.
 * @type {(symbol: Sym) => Promise<Arbitrary<Wire>>}
 */
async function replayable(symbol) {
  const fc = fastCheck();
  const custom = await customOf(symbol);
  /** @type {(value: unknown, seed: number, path: string) => Value<Wire>} */
  const placed = (value, seed, path) => {
    const recipe = { site: { callee: { operator: "rebuild" } }, args: [JSON.stringify(symbol), seed, path] };
    return new fc.Value(encode(value, recipe), { seed, path });
  };
  /** @extends {fc.Arbitrary<Wire>} */
  class Replayable extends fc.Arbitrary {
    /** @param {Random} random */
    generate(random) {
      const seed = random.nextInt(0, 2 ** 31 - 1);
      return placed(sample(custom, { seed, path: "0", numRuns: 1 })[0], seed, "0");
    }

    /** @type {Dynamic} */
    canShrinkWithoutContext = () => false;

    /** @type {(value: Wire, context: Dynamic) => Stream<Value<Wire>>} */
    shrink(_value, { seed, path }) {
      const smaller = sample(custom, { seed, path: `${path}:0`, numRuns: MAX_SIBLINGS });
      // Fast-check 5 takes the language's own iterators.
      const entries = fc.stream?.(smaller.entries()) ?? smaller.entries();
      return entries.map(([index, value]) => placed(value, seed, `${path}:${index}`));
    }
  }
  return new Replayable();
}

/** @type {(domain: Domain) => Promise<Arbitrary<Wire>>} */
function arbitraryOf(domain) {
  return arbitrariesOf(fastCheck(), replayable)(domain);
}

/** @param {Search} search */
async function draw({ domain, seed, count }) {
  const arbitrary = (await arbitraryOf(domain)).map((value) => (progress(), value));
  return sample(arbitrary, { seed: seedOf(seed), numRuns: count });
}

/** @param {Search} search */
async function find({ domain, seed, count }) {
  const fc = fastCheck();
  let steps = 0;
  /** @type {Wire[]} */
  let smallest = [];
  const property = fc.property(await arbitraryOf(domain), (value) => {
    if (smallest.length > 0 && ++steps > MAX_SHRINK_STEPS) throw new fc.PreconditionFailure(true);
    if (ask({ fails: value }) !== true) return true;
    smallest = [value];
    return false;
  });
  check(fc, property, { seed: seedOf(seed), numRuns: count });
  return smallest;
}

module.exports = { MAX_SHRINK_STEPS, arbitraryOf, draw, fastCheck, find, rebuild, seedOf };
