// Finds whether what installed packages export is still as it was when they were loaded.
"use strict";

/** @import { Dynamic } from "./contract" */

const { isProxy, isRegExp } = require("node:util").types;

const { getOwnPropertyDescriptor, getOwnPropertyNames, is, keys } = Object;
/** As far as `axios.defaults.headers.common`. */
const DEPTH = 5;
/** For each package, so that a table of data does not slow every run. */
const MAX_PROPERTIES = 5000;
/** Vitest resets its own state for each file, and `Expectations` sees to chai's. */
const VITEST = /\/node_modules\/(vitest|@vitest|chai)\//;

/** @type {(object: object) => number} */
const sizeOf = (object) => (object instanceof Map || object instanceof Set ? object.size : keys(object).length);

/** @type {(value: Dynamic) => boolean} */
const holdsState = (value) =>
  Object(value) === value && !isProxy(value) && !isRegExp(value) && !ArrayBuffer.isView(value);

/** @param {string} id */
const isPackage = (id) => id.includes("/node_modules/") && !VITEST.test(id);

class Packages {
  /** @type {Set<Dynamic>} */
  #namespaces = new Set();
  /** @type {Map<Dynamic, { size: number, names: string[], values: unknown[] }>} */
  #objects = new Map();

  /** @param {Iterable<object>} shared with the rest of the process, and so no package's own */
  constructor(shared) {
    this.shared = new Set(shared);
  }

  /** @param {string} id of a module that Node has just loaded */
  async add(id) {
    this.addExports(isPackage(id) ? await import(id) : undefined);
  }

  /** @param {unknown} exports of a package */
  addExports(exports) {
    this.#namespaces.add(exports);
    // It may have extended another package as it loaded.
    if (this.haveChanged()) this.#objects.clear();
    for (const namespace of this.#namespaces) this.#record(namespace);
  }

  /** @param {Dynamic} namespace */
  #record(namespace) {
    let [level, room] = [[namespace], MAX_PROPERTIES];
    for (let depth = 0; depth < DEPTH; depth++) {
      level = level.flatMap((object) => {
        if (room <= 0 || !holdsState(object) || this.shared.has(object) || this.#objects.has(object)) return [];
        // A getter may compute, or load more.
        const isPlain = (/** @type {string} */ name) => getOwnPropertyDescriptor(object, name)?.writable;
        const names = getOwnPropertyNames(object).slice(0, room).filter(isPlain);
        const values = names.map((name) => object[name]);
        room -= names.length;
        this.#objects.set(object, { size: sizeOf(object), names, values });
        return values;
      });
    }
  }

  haveChanged() {
    for (const [object, { size, names, values }] of this.#objects) {
      if (sizeOf(object) !== size || names.some((name, nth) => !is(object[name], values[nth]))) return true;
    }
    return false;
  }
}

module.exports = { Packages, isPackage };
