// Stands between a vitest worker and its server, and answers again what has been answered for the same text.
"use strict";

/** @import { Dynamic } from "./contract" */
/** @import { Job, Report } from "./tester" */

const { createHash } = require("node:crypto");
const { readFileSync } = require("node:fs");
const { basename } = require("node:path");
const { messageOf } = require("./tester-journal.cjs");

const { stringify } = JSON;
/** How many texts of one module are kept compiled. The original is asked for between mutants. */
const VERSIONS = 16;

/**
 * The server leaves the code in a file that it writes again for the next text. Vitest 3 calls that file `id`.
 * @type {(answer: Dynamic) => Dynamic}
 */
function withCode({ cached, tmp, ...answer }) {
  if (cached) return { ...answer, code: readFileSync(tmp, "utf8") };
  const isLegacy = answer.id && !answer.externalize && !("code" in answer);
  return isLegacy ? { code: readFileSync(answer.id, "utf8") } : answer;
}

class Server {
  /** @type {object[]} the errors that no test caught */
  strays = [];
  /** @type {Report["compiled"]} */
  compiled;
  /** @type {Job | undefined} */
  #job;
  /** @type {Map<string, string>} a hash of each file that has ever changed */
  #hashes = new Map();
  /** @type {Map<string, { subject: string, versions: Map<string, Dynamic> }>} by question, and by id */
  #modules = new Map();

  /**
   * @param {Dynamic} state vitest's, for this worker
   * @param {boolean} isPlain whether only Vite's own plugins compile for its project
   */
  constructor(state, isPlain) {
    this.pipeline = isPlain && stringify([state.config.name, state.environment.name]);
    const { rpc } = state;
    /** @type {Record<PropertyKey, Function>} */
    const local = {
      fetch: (/** @type {unknown[]} */ ...args) => this.#fetch(args, () => rpc.fetch(...args)),
      snapshotSaved: () => undefined,
      onUnhandledError: (/** @type {Dynamic} */ error, /** @type {string} */ type) =>
        this.strays.push({ name: `${error?.name}`, message: messageOf(error), stack: error?.stack, type }),
    };
    for (const name of ["resolve", "resolveId", "resolveSnapshotPath"]) {
      const answers = new Map();
      local[name] = async (/** @type {unknown[]} */ ...args) => {
        const question = stringify(args);
        if (!answers.get(question)) answers.set(question, await rpc[name](...args));
        return answers.get(question);
      };
    }
    state.rpc = new Proxy(rpc, { get: (_, name) => local[name] ?? rpc[name] });
  }

  /** @param {Job} job */
  begin(job) {
    [this.#job, this.compiled] = [job, undefined];
    for (const file of job.stale)
      this.#hashes.set(file, createHash("sha256").update(readFileSync(file)).digest("hex"));
  }

  /** @param {string} subject names a module's file, in one of Vite's many ways */
  #versionOf(subject) {
    const named = [...this.#hashes].filter(([file]) => subject.includes(basename(file)));
    return named.map(([, hash]) => hash).join();
  }

  /**
   * @param {Map<string, Dynamic> | undefined} versions of one module
   * @returns {Dynamic} an answer with claimant's draft, if that is of this module
   */
  #drafted(versions) {
    const [draft, earlier] = [this.#job?.draft, versions?.values().next().value];
    if (draft?.pipeline !== this.pipeline || draft.file !== earlier?.id) return undefined;
    return { ...earlier, code: readFileSync(draft.path, "utf8") };
  }

  /** @type {(args: unknown[], ask: () => Promise<Dynamic>) => Promise<Dynamic>} */
  async #fetch(args, ask) {
    const question = stringify(args);
    const known = this.#modules.get(question);
    const answer =
      known?.versions.get(this.#versionOf(known.subject)) ??
      this.#drafted(known?.versions) ??
      withCode(await ask());
    if (this.pipeline && answer.code && answer.id === this.#job?.wanted)
      this.compiled = { text: answer.code, pipeline: this.pipeline };
    // A module is the same whoever imports it, and whatever has become of the importer.
    const key = answer.id ?? question;
    const module = this.#modules.get(key) ?? { subject: `${args[0]} ${answer.file}`, versions: new Map() };
    const version = this.#versionOf(module.subject);
    module.versions.delete(version);
    module.versions.set(version, answer);
    if (module.versions.size > VERSIONS) module.versions.delete([...module.versions.keys()][0]);
    this.#modules.set(key, module).set(question, module);
    return { ...answer, invalidate: false };
  }
}

module.exports = { Server };
