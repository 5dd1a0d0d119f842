// Makes a vitest worker as good as new after a test file, or finds that it cannot. Installed packages stay loaded.
"use strict";

/** @import { Dynamic } from "./contract" */
/** @import { Setup } from "./tester" */

const Module = require("node:module");
const { sep } = require("node:path");
const activity = require("./tester-activity.cjs");
const { Packages, isPackage } = require("./tester-packages.cjs");
const { builtInGlobals, builtInModules, changesSince, isBloated, snapshot } = require("./tester-residue.cjs");
const { Expectations } = require("./tester-vitest-expect.cjs");

/** @returns {{ name: string | symbol, listener: Dynamic }[]} */
function listeners() {
  /** @type {NodeJS.EventEmitter} */
  const emitter = process;
  return emitter
    .eventNames()
    .flatMap((name) => emitter.rawListeners(name).map((listener) => ({ name, listener })));
}

/**
 * Each failure's stack would have them decoded again.
 * @param {Dynamic} modules
 */
function keepSourceMaps(modules) {
  const decode = modules.getModuleSourceMapById.bind(modules);
  const kept = new Map();
  modules.getModuleSourceMapById = (/** @type {string} */ id) => {
    const code = modules.getModuleById(id)?.meta?.code;
    if (!kept.has(id) || kept.get(id).code !== code) kept.set(id, { code, map: decode(id) });
    return kept.get(id).map;
  };
}

class Slate {
  #usedDocument = false;
  /** Whether a package has replaced something built in, as those do that keep a list of mocked requests. */
  #intercepted = false;
  #changedPackage = false;

  /**
   * @param {Setup} setup
   * @param {Dynamic} state vitest's, for this worker
   * @param {Dynamic} runner
   * @param {Dynamic} vitest its exports
   */
  constructor(setup, state, runner, vitest) {
    this.setup = setup;
    this.state = state;
    this.vi = vitest.vi;
    this.expectations = new Expectations(vitest);
    // Vitest 4 loads modules with Vite's module runner, and vitest 3 with vite-node.
    this.loader = runner.moduleRunner ?? runner.__vitest_executor;
    if (runner.moduleRunner) this.#watchPackages(this.loader.evaluator, "runExternalModule");
    else this.#watchPackages(this.loader, "interopedImport");
    if (runner.moduleRunner) keepSourceMaps(state.evaluatedModules);
    if (state.environment.name !== "node") this.#watchDocument();
    this.variables = process.env;
    this.values = { ...process.env };
    this.folder = process.cwd();
    this.listeners = new Set(listeners().map(({ listener }) => listener));
    this.baseline = snapshot([...builtInModules(), ...builtInGlobals()]);
    this.packages = new Packages(this.baseline.keys());
    this.#watchRequire();
  }

  /** What the project's own code gets from `require` does not pass through vitest. */
  #watchRequire() {
    const { require: load } = Module.prototype;
    const seen = new Set();
    /** @type {(from: Dynamic, request: string) => unknown} */
    const watched = (from, request) => {
      if (`${from.filename}`.includes("/node_modules/") || Module.isBuiltin(request)) return load.call(from, request);
      const id = Module.createRequire(from.filename).resolve(request);
      if (!isPackage(id) || seen.has(id)) return load.call(from, request);
      seen.add(id);
      this.#changedPackage ||= this.packages.haveChanged();
      const keep = this.expectations.makeWay();
      const exports = load.call(from, request);
      keep();
      this.packages.addExports(exports);
      return exports;
    };
    Module.prototype.require = function (/** @type {string} */ request) {
      return this?.filename ? watched(this, request) : load.call(this, request);
    };
  }

  /**
   * A package is loaded once, so what it changes as it loads has to stay.
   * @type {(owner: Dynamic, method: string) => void}
   */
  #watchPackages(owner, method) {
    const load = owner[method].bind(owner);
    const loaded = new Set();
    owner[method] = async (/** @type {string} */ id) => {
      if (loaded.has(id)) return load(id);
      loaded.add(id);
      const [before, values] = [snapshot(this.baseline.keys()), { ...process.env }];
      const listening = new Set(listeners().map(({ listener }) => listener));
      this.#changedPackage ||= this.packages.haveChanged();
      const keep = this.expectations.makeWay();
      const exports = await load(id);
      keep();
      await this.packages.add(id);
      for (const { object, key, isNew } of changesSince(before)) {
        this.baseline.get(object)?.set(key, Reflect.getOwnPropertyDescriptor(object, key));
        this.#intercepted ||= !isNew;
      }
      for (const [name, value] of Object.entries(process.env))
        if (values[name] !== value) this.values[name] = value;
      for (const { listener } of listeners()) if (!listening.has(listener)) this.listeners.add(listener);
      return exports;
    };
  }

  /** A simulated browser has more state than can be put back. */
  #watchDocument() {
    for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(globalThis))) {
      const { get, set, configurable } = property;
      if (!get || !configurable || !/^[a-z]/.test(name) || name === "process" || name === "performance")
        continue;
      Object.defineProperty(globalThis, name, {
        get: () => ((this.#usedDocument = true), get.call(globalThis)),
        set: set && ((value) => ((this.#usedDocument = true), set.call(globalThis, value))),
      });
    }
  }

  #unloadModules() {
    const { evaluatedModules, moduleCache } = this.state;
    this.loader.mocker.reset();
    // A mock that was declared and never imported would be applied to the next file.
    this.loader.mocker.constructor.pendingIds.length = 0;
    if (evaluatedModules) evaluatedModules.clear();
    else moduleCache.clear();
    for (const path of Object.keys(require.cache)) {
      const isOwn =
        path.startsWith(this.setup.repository + sep) && !path.includes(`${sep}node_modules${sep}`);
      if (isOwn) delete require.cache[path];
    }
  }

  #restoreProcess() {
    process.env = this.variables;
    for (const name of Object.keys(process.env)) if (!(name in this.values)) delete process.env[name];
    for (const [name, value] of Object.entries(this.values))
      if (process.env[name] !== value) process.env[name] = value;
    for (const { name, listener } of listeners()) {
      if (!this.listeners.has(listener)) process.off(name, listener);
    }
    if (process.cwd() !== this.folder) process.chdir(this.folder);
    process.exitCode = undefined;
  }

  /**
   * @param {boolean} failed whether a test may have stopped short of cleaning up
   * @returns {boolean} whether the worker is fit for another file
   */
  wipe(failed) {
    const { vi } = this;
    try {
      vi.useRealTimers();
      vi.resetConfig();
      vi.restoreAllMocks();
      vi.unstubAllGlobals();
      vi.unstubAllEnvs();
      const isQuiet = activity.end();
      this.#unloadModules();
      this.#restoreProcess();
      const isRestored = changesSince(this.baseline).every(
        ({ object, key, isNew }) => isNew && object === globalThis && Reflect.deleteProperty(object, key),
      );
      const isDoubtful = this.#usedDocument || (failed && this.#intercepted);
      const isAsLoaded = this.expectations.restore() && !this.#changedPackage && !this.packages.haveChanged();
      return isQuiet && isRestored && isAsLoaded && !isDoubtful && !isBloated(this.setup.memory_limit);
    } catch {
      // The tests have broken something that this relies on.
      return false;
    }
  }
}

module.exports = { Slate };
