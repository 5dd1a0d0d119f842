// Readies this process for the user's code, and returns it to that state.
"use strict";

/** @import { Setup } from "./contract" */

const { MAX_FRAMES } = require("./errors.cjs");
const guard = require("./guard.cjs");
const loader = require("./loader.cjs");
const observed = require("./observed.cjs");
const pristine = require("./pristine.cjs");

const { chdir } = process;

/** @type {Setup} */
const setup = { root: "", scratch: "", allow_effects: false };
let moved = false;
let randomState = 0;

/** SplitMix32. */
function randomBits() {
  let bits = (randomState = (randomState + 0x9e3779b9) | 0);
  bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return (bits ^ (bits >>> 15)) >>> 0;
}

/**
 * @param {Setup} given
 * @param {(effect: string) => void} onRefusal
 */
function prepare(given, onRefusal) {
  Object.assign(setup, given);
  Error.stackTraceLimit = MAX_FRAMES;
  // V8's own generator cannot be seeded again at a reset.
  Math.random = () => ((randomBits() >>> 5) * 2 ** 26 + (randomBits() >>> 6)) / 2 ** 53;
  guard.precede(process, "chdir", () => (moved = true));
  for (const name of ["dlopen", "umask"]) guard.precede(process, name, () => (observed.state.tainted = true));
  guard.precede(process, "loadEnvFile", () => (observed.state.volatile = observed.state.tainted = true));
  guard.install(setup, onRefusal);
  loader.install();
  observed.watchEnvironment();
  observed.unobserved(pristine.rememberGlobals);
}

/** Undoes a `process.chdir`. */
function returnToRoot() {
  if (moved) chdir(setup.root);
  moved = false;
}

/** Forgets every module, and says whether that was all that the user's code had changed. */
function reset() {
  returnToRoot();
  loader.forget();
  observed.clear();
  randomState = 0;
  return observed.unobserved(pristine.isPristine);
}

module.exports = { prepare, reset, returnToRoot, setup };
