// Watches what tests set going: timers, sockets, processes and threads.
"use strict";

/** @import { Dynamic } from "./contract" */

const { createHook } = require("node:async_hooks");
const childProcess = require("node:child_process");
const { syncBuiltinESMExports } = require("node:module");
const { eventLoopUtilization } = require("node:perf_hooks").performance;
const { clearImmediate, clearTimeout, setImmediate, setTimeout } = require("node:timers");

const { cpuUsage, uptime } = process;

const HANDLE = /^(TCP|TCPSERVER|PIPESERVER|UDP|PROCESS|FSEVENT)WRAP$|^(WORKER|STATWATCHER)$/;
/** These start a process or a thread only to compile. */
const COMPILER = /node_modules\/esbuild\/|node:internal\/modules\/esm\/hooks/;
/** About as long as a framework takes to wind up a file. */
const SOON_MS = 2;

/** @type {Map<Dynamic, Error | undefined>} each with the place that started it, during a survey */
const timers = new Map();
/** @type {Dynamic[]} */
let handles = [];
/** @type {string | undefined} */
let repository;
let departed = false;
/** The seconds spent waiting for synchronous processes. */
let waited = 0;

/** @returns {boolean} whether the project's code may run there */
function depart() {
  const matters = !COMPILER.test(`${new Error().stack}`);
  departed ||= matters;
  return matters;
}

const hook = createHook({
  init(_id, type, _trigger, resource) {
    if (type === "PROMISE") return;
    if (type === "Timeout" || type === "Immediate")
      timers.set(resource, repository ? new Error() : undefined);
    else if (type === "PROCESSWRAP" || type === "WORKER" ? depart() : HANDLE.test(type))
      handles.push(resource);
  },
});

/** @type {ProxyHandler<Dynamic>} */
const noting = {
  apply(start, self, args) {
    depart();
    const started = uptime();
    try {
      return Reflect.apply(start, self, args);
    } finally {
      waited += uptime() - started;
    }
  },
};
// A synchronous process has no handle for the hook to see.
for (const name of /** @type {const} */ (["spawnSync", "execSync", "execFileSync"])) {
  childProcess[name] = new Proxy(childProcess[name], noting);
}
syncBuiltinESMExports();

/** @param {string} [folder] where the project's code is, if `isPending` will be asked */
function begin(folder) {
  [repository, departed, handles] = [folder, false, []];
  hook.enable();
}

/** @returns {boolean} whether a process or a thread was started since this was last asked */
function takeDepartures() {
  const answer = departed;
  departed = false;
  return answer;
}

/** @type {(handle: Dynamic) => boolean} */
function isOpen(handle) {
  if (handle.hasRef()) return true;
  // Only an open handle can be made to hold the process.
  handle.ref();
  const open = Boolean(handle.hasRef());
  handle.unref();
  return open;
}

/** @returns {boolean} whether the project's code has started something that has yet to end */
function isPending() {
  for (const [timer, origin] of timers) {
    if (!timer._destroyed && origin?.stack?.includes(`${repository}`)) return true;
    if (timer._destroyed) timers.delete(timer);
    else timers.set(timer, undefined);
  }
  return handles.some(isOpen);
}

/** Lets what is due at once happen, such as the report of an unhandled rejection. */
async function settle() {
  const isDue = [...timers.keys()].some((timer) => !timer._destroyed && timer._idleTimeout <= SOON_MS);
  if (isDue) await new Promise((resolve) => setTimeout(resolve, SOON_MS));
  await new Promise((resolve) => setImmediate(resolve));
}

/** @returns {number} the milliseconds so far in which this process had work to do, and did not compute */
function stalled() {
  const { user, system } = cpuUsage();
  return eventLoopUtilization().active - waited * 1000 - (user + system) / 1000;
}

/** @returns {boolean} whether all that was started is now at an end */
function end() {
  hook.disable();
  for (const timer of timers.keys()) ("_onImmediate" in timer ? clearImmediate : clearTimeout)(timer);
  timers.clear();
  return !handles.some(isOpen);
}

module.exports = { begin, end, isPending, settle, stalled, takeDepartures };
