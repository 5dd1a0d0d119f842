// Links and runs the modules that claimant has resolved and compiled, of the project and of its packages alike.
"use strict";

/** @import { Compiled, Dynamic, Import, Loaded, Target, Traced } from "./contract" */
/**
 * @typedef {Record<string, unknown>} Namespace
 * @typedef {{ compiled: Compiled, body: Function, paths: string[] }} Source
 * @typedef {{ request: Import, unit: Unit, namespace: Namespace }} Link
 * @typedef {{ done?: Promise<Unit> }} Walk one descent through the graph, which is synchronous if it has no `done`
 */

const Module = /** @type {Dynamic} */ (require("node:module"));
const { readFileSync } = require("node:fs");
const { dirname } = require("node:path");
const { fileURLToPath, pathToFileURL } = require("node:url");
const { compileFunction } = require("node:vm");
const { ask, progress } = require("./channel.cjs");
const { cover, policy } = require("./guard.cjs");
const { paths, state, unobserved } = require("./observed.cjs");
const { lend } = require("./pristine.cjs");

const { parse } = JSON;
const { _load: nativeLoad, _resolveFilename: nativeResolve, createRequire, isBuiltin } = Module;
const NO_MARKS = new Uint8Array();
const COMMONJS = ["exports", "require", "module", "__filename", "__dirname"];

/**
 * Compiled code and resolutions outlast a reset, as they hold no state.
 * @type {Map<string, Source>}
 */
const sources = new Map();
/** @type {Map<string, Traced<Target>>} */
const resolutions = new Map();
/**
 * How often each file had changed at the last reset.
 * @type {Map<string, number>}
 */
const changes = new Map();
/** @type {Map<string, Unit>} */
const units = new Map();
/**
 * Replaces the exports of a module, by the name that it is imported by.
 * @type {Map<string, (exports: Dynamic) => unknown>}
 */
const substitutes = new Map();

/** One instance of a module. */
class Unit {
  /** @type {Namespace} */
  namespace = newNamespace();
  /** @type {Dynamic} */
  module = { exports: {} };
  /** @type {Link[]} */
  links = [];
  /** @type {Compiled | undefined} */
  compiled;
  /** @type {() => unknown} */
  body = () => undefined;
  /** @type {Walk | undefined} */
  walk;
  finished = false;
  /** @type {{ error: unknown } | undefined} */
  failure;
  /**
   * What its code calls `__claimant`.
   * @type {{ import: Function, meta?: object, exports?: [string, () => unknown][], evaluate?: (code: string) => Dynamic,
   *   awaited: Uint8Array, reach?: (mark: number) => void }}
   */
  host = {
    import: async (/** @type {unknown} */ specifier) => importFrom(this, String(specifier)),
    awaited: NO_MARKS,
  };

  /** @param {string} file */
  constructor(file) {
    this.file = file;
  }

  get commonjs() {
    return this.compiled?.commonjs ?? true;
  }

  /** What `require` gives. */
  get exports() {
    return this.commonjs ? this.module.exports : this.namespace;
  }
}

/** @returns {Namespace} */
function newNamespace() {
  // Unlike `Object.create(null)`, this keeps V8's fast properties.
  return Object.defineProperty(Object.setPrototypeOf({}, null), Symbol.toStringTag, { value: "Module" });
}

/** @type {(namespace: Namespace, name: string, get: () => unknown) => void} */
function expose(namespace, name, get) {
  if (!(name in namespace)) Object.defineProperty(namespace, name, { get, enumerable: true });
}

/** @type {(from: string, specifier: string, require: boolean) => Target} */
function resolve(from, specifier, require) {
  if (isBuiltin(specifier)) return { builtin: specifier };
  const key = `${from}\0${specifier}\0${require}`;
  const plain = specifier.startsWith("file:") ? fileURLToPath(specifier) : specifier;
  /** @type {Traced<Target>} */
  const answer = resolutions.get(key) ?? ask({ resolve: { from, specifier: plain.toWellFormed(), require } });
  resolutions.set(key, answer);
  for (const path of answer.paths) paths.add(path);
  return answer.found;
}

/** @type {(file: string) => Source} */
function sourceOf(file) {
  const source = sources.get(file) ?? sourceFrom(file, ask({ load: file }), true);
  sources.set(file, source);
  for (const path of source.paths) paths.add(path);
  return source;
}

/** @type {(file: string, answer: Loaded | null, mayRecompile: boolean) => Source} */
function sourceFrom(file, answer, mayRecompile) {
  if (answer === null) throw new SyntaxError(`${file} could not be compiled`);
  const { found } = answer;
  for (const path of answer.paths) paths.add(path);
  if ("Err" in found) {
    const { message, position } = found.Err;
    const stack = `\n    at ${file}:${position[0] + 1}:${position[1] + 1}`;
    throw Object.assign(new SyntaxError(message), { stack });
  }
  try {
    return { compiled: found.Ok, body: compile(file, found.Ok), paths: answer.paths };
  } catch (error) {
    const compiler = mayRecompile && found.Ok.compiled ? resolve(file, "typescript", true) : "types";
    if (compiler === "types" || !("file" in compiler)) throw error;
    const reload = unobserved(() => require("./recompile.cjs").recompile(compiler.file, file));
    const source = sourceFrom(file, ask({ reload }), false);
    return { ...source, paths: [...source.paths, compiler.file] };
  }
}

/** @type {(file: string, compiled: Compiled) => Function} */
function compile(file, { code, compiled, generator }) {
  const parameters = [
    "__claimant",
    ...(compiled || !generator ? COMMONJS : []),
    ...(compiled ? ["babelHelpers"] : []),
  ];
  try {
    return compileFunction(code, parameters, { filename: file });
  } catch (/** @type {Dynamic} */ error) {
    // Node puts the place of a syntax error on the first line of its stack.
    error.stack = `\n    at ${error.stack.split("\n", 1)[0]}:1`;
    throw error;
  }
}

/** @type {(specifier: string) => Dynamic} */
function builtin(specifier) {
  const name = specifier.replace(/^node:/, "");
  const exports = unobserved(() => nativeLoad(specifier, null, false));
  cover(name);
  lend(name, exports);
  return exports;
}

/**
 * The unit for a target, linked to all that it imports but not yet run.
 * @type {(target: Target, specifier: string, from: string) => Unit}
 */
function unitOf(target, specifier, from) {
  if (target === "types") return new Unit("");
  if ("missing" in target) {
    throw Object.assign(new Error(`${target.missing} (imported from ${from})`), { code: "MODULE_NOT_FOUND" });
  }
  const file = "file" in target ? target.file : target.builtin;
  const unit = units.get(file) ?? instantiate(file, "builtin" in target);
  const substitute = substitutes.get(specifier);
  if (substitute === undefined) return unit;
  const standIn = new Unit(file);
  standIn.module.exports = substitute(requireUnit(unit));
  return standIn;
}

/** @type {(file: string, isBuiltIn: boolean) => Unit} */
function instantiate(file, isBuiltIn) {
  const unit = new Unit(file);
  const { module } = unit;
  const known = units.size;
  units.set(file, unit);
  try {
    if (isBuiltIn) module.exports = builtin(file);
    else if (file.endsWith(".json")) module.exports = parse(readJson(file));
    else if (file.endsWith(".node")) unit.body = () => (paths.add(file), process.dlopen(module, file));
    else link(unit, sourceOf(file));
  } catch (error) {
    // The units that were linked since may lead back to this one.
    for (const linked of [...units.keys()].slice(known)) units.delete(linked);
    throw error;
  }
  return unit;
}

/** @param {string} file */
function readJson(file) {
  paths.add(file);
  return unobserved(() => readFileSync(file, "utf8")).replace(/^\uFEFF/, "");
}

/** @type {(unit: Unit, source: Source) => void} */
function link(unit, { compiled, body }) {
  const { file, host, module, namespace } = unit;
  unit.compiled = compiled;
  host.awaited = new Uint8Array(compiled.marks.length);
  const load = Object.assign(createRequire(file), { main: undefined });
  const path = dirname(file);
  Object.assign(module, {
    id: file,
    filename: file,
    path,
    paths: [],
    parent: {},
    children: [],
    require: load,
  });
  const helpers = compiled.code.includes("babelHelpers.") ? require("./decorators.cjs") : undefined;
  const start = () => body.call(module.exports, host, module.exports, load, module, file, path, helpers);
  if (!compiled.generator) {
    unit.body = start;
    return;
  }
  host.meta = metaOf(file);
  unit.links = compiled.requests.map((request, index) => {
    const target = unitOf(compiled.targets[index], request.specifier, file);
    if (!target.commonjs) return { request, unit: target, namespace: target.namespace };
    return {
      request,
      unit: target,
      namespace: mirror(newNamespace(), target, namesIn(request), compiled.interop),
    };
  });
  const run = start()(...unit.links.map((imported) => imported.namespace));
  run.next();
  for (const [name, get] of host.exports ?? []) expose(namespace, name, get);
  for (const { request, namespace: from } of unit.links) {
    for (const [name, original] of request.forwards) expose(namespace, name, () => from[original]);
  }
  Object.defineProperty(namespace, "__esModule", "__esModule" in namespace ? {} : { value: true });
  unit.body = () => run.next();
}

/** @param {Import} request */
function namesIn({ bindings, forwards }) {
  return [...bindings, ...forwards].flatMap(([, name]) => name ?? []);
}

/** @param {string} file */
function metaOf(file) {
  return {
    get url() {
      return pathToFileURL(file).href;
    },
    filename: file,
    dirname: dirname(file),
    /** @param {string} specifier */
    resolve(specifier) {
      const target = resolve(file, specifier, false);
      if (target !== "types" && "file" in target) return pathToFileURL(target.file).href;
      return isBuiltin(specifier)
        ? specifier.replace(/^(node:)?/, "node:")
        : new URL(specifier, this.url).href;
    },
  };
}

/**
 * Shows a CommonJS module's exports as a namespace.
 * @type {(namespace: Namespace, unit: Unit, names: string[], interop: boolean) => Namespace}
 */
function mirror(namespace, { module }, names, interop) {
  const isWrapped = () => interop && module.exports?.__esModule && "default" in module.exports;
  expose(namespace, "default", () => (isWrapped() ? module.exports.default : module.exports));
  for (const name of names) expose(namespace, name, () => module.exports[name]);
  return namespace;
}

/** @param {Unit} unit */
function keysOf({ module }) {
  return Object(module.exports) === module.exports ? Object.keys(module.exports) : [];
}

/**
 * Adds to a namespace what its `export *` statements pass on.
 * @type {(unit: Unit, seen: Set<Unit>) => void}
 */
function spread(unit, seen) {
  if (seen.has(unit)) return;
  seen.add(unit);
  for (const { request, unit: target, namespace } of unit.links) {
    if (!request.star) continue;
    spread(target, seen);
    for (const name of Object.keys(namespace)) {
      if (name !== "default") expose(unit.namespace, name, () => namespace[name]);
    }
  }
}

/** @type {(unit: Unit, link: Link) => void} */
function checkImports({ compiled }, { request, unit, namespace }) {
  if (unit.commonjs || !unit.finished) return;
  const absent = (compiled?.compiled ? request.used : namesIn(request)).find((name) => !(name in namespace));
  if (absent === undefined) return;
  throw new SyntaxError(`The module '${request.specifier}' does not provide an export named '${absent}'`);
}

/**
 * Runs a module after those that it imports, yielding each promise that must be awaited.
 * @param {Unit} unit
 * @param {Walk} walk
 * @returns {Generator<unknown, void, void>}
 */
function* evaluate(unit, walk) {
  if (unit.walk && !unit.finished && unit.walk !== walk && walk.done)
    yield unit.walk.done?.catch(() => undefined);
  if (unit.failure) throw unit.failure.error;
  if (unit.walk) return;
  if (unit.compiled?.awaits && !walk.done) {
    throw new Error(`${unit.file} awaits at its top level, so it cannot be required`);
  }
  unit.walk = walk;
  try {
    spread(unit, new Set());
    for (const imported of unit.links) {
      yield* evaluate(imported.unit, walk);
      if (imported.unit.commonjs) mirror(imported.namespace, imported.unit, keysOf(imported.unit), false);
      if (imported.request.star) spread(unit, new Set());
      checkImports(unit, imported);
    }
    const result = runBody(unit);
    if (unit.compiled?.awaits) yield result;
    unit.module.loaded = true;
  } catch (error) {
    unit.failure = { error };
    throw error;
  } finally {
    unit.finished = true;
  }
}

/** @param {Unit} unit */
function runBody(unit) {
  const { trusting } = policy;
  policy.trusting = unit.file.includes("/node_modules/");
  try {
    return unit.body();
  } finally {
    policy.trusting = trusting;
    progress();
  }
}

/** @param {Unit} unit */
function requireUnit(unit) {
  if (!unit.finished || unit.failure) evaluate(unit, {}).next();
  return unit.exports;
}

/**
 * @param {Unit} unit
 * @returns {Promise<Unit>}
 */
function importUnit(unit) {
  /** @type {Walk} */
  const walk = {};
  const steps = evaluate(unit, walk);
  const descend = async () => {
    for (let step = steps.next(); !step.done;) {
      step = await Promise.resolve(step.value).then(
        () => steps.next(),
        (error) => steps.throw(error),
      );
    }
    return unit;
  };
  return (walk.done = Promise.resolve().then(descend));
}

/** @type {(importer: Unit, specifier: string) => Promise<Namespace>} */
async function importFrom({ file, compiled }, specifier) {
  const unit = await importUnit(unitOf(resolve(file, specifier, false), specifier, file));
  return unit.commonjs
    ? mirror(newNamespace(), unit, keysOf(unit), compiled?.interop ?? false)
    : unit.namespace;
}

/** Routes every `require` but the runner's own through this loader, `createRequire` included. */
function install() {
  /** @type {(parent: Dynamic) => boolean} */
  const isOwn = (parent) => state.paused || !parent?.filename || dirname(parent.filename) === __dirname;
  Module._load = (
    /** @type {string} */ specifier,
    /** @type {Dynamic} */ parent,
    /** @type {boolean} */ isMain,
  ) => {
    if (isOwn(parent)) return unobserved(() => nativeLoad(specifier, parent, isMain));
    return requireUnit(unitOf(resolve(parent.filename, specifier, true), specifier, parent.filename));
  };
  Module._resolveFilename = (/** @type {string} */ specifier, /** @type {Dynamic[]} */ ...rest) => {
    const target = isOwn(rest[0]) || rest[2]?.paths ? "types" : resolve(rest[0].filename, specifier, true);
    return target !== "types" && "file" in target
      ? target.file
      : nativeResolve.call(Module, specifier, ...rest);
  };
  if ("getBuiltinModule" in process) {
    process.getBuiltinModule = (/** @type {string} */ name) => (isBuiltin(name) ? builtin(name) : undefined);
  }
}

/** Forgets every instance of a module, and the code of the files that claimant has changed. */
function forget() {
  units.clear();
  for (const [file, count] of ask("changes") ?? []) {
    if (changes.get(file) !== count) sources.delete(file);
    changes.set(file, count);
  }
}

module.exports = { Unit, forget, importUnit, install, resolve, substitutes, unitOf, units };
