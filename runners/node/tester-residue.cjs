// Finds what tests have changed in objects that outlast them.
"use strict";

/** @import { Dynamic } from "./contract" */

/** @typedef {Map<Dynamic, Map<PropertyKey, PropertyDescriptor | undefined>>} Snapshot */

const { getOwnPropertyDescriptor, ownKeys } = Reflect;
const { is } = Object;
const { rss } = process.memoryUsage;

const MODULES = "child_process crypto dns fs fs/promises http https net os path timers url util".split(" ");
const CLASSES =
  `Array ArrayBuffer BigInt Boolean Buffer Date Error Function Intl JSON Map Math Number Object Promise
  Reflect RegExp Set String Symbol URL URLSearchParams Uint8Array WeakMap WeakSet console`.split(/\s+/);

/** @returns {object[]} */
function builtInModules() {
  return MODULES.map((name) => require(`node:${name}`));
}

/** @returns {object[]} */
function builtInGlobals() {
  const classes = CLASSES.map((name) => Reflect.get(globalThis, name));
  const prototypes = classes.map((type) => type.prototype).filter(Boolean);
  return [globalThis, process, process.stdout, process.stderr, ...classes, ...prototypes];
}

/** @type {(objects: Iterable<object>) => Snapshot} */
function snapshot(objects) {
  /** @param {object} object */
  const describe = (object) =>
    new Map(ownKeys(object).map((key) => [key, getOwnPropertyDescriptor(object, key)]));
  return new Map([...objects].map((object) => [object, describe(object)]));
}

/** @type {(object: object, key: PropertyKey, old: PropertyDescriptor | undefined) => boolean} */
function isAsBefore(object, key, old) {
  const now = getOwnPropertyDescriptor(object, key);
  if (!old || !now) return old === now;
  // Node's lazy properties turn into plain ones when they are first read.
  if (old.get && !now.get) return is(now.value, old.get.call(object));
  return is(old.value, now.value) && old.get === now.get;
}

/** @type {(before: Snapshot) => { object: Dynamic, key: PropertyKey, isNew: boolean }[]} */
function changesSince(before) {
  const changes = [];
  for (const [object, properties] of before) {
    for (const [key, old] of properties) {
      if (old && !isAsBefore(object, key, old)) changes.push({ object, key, isNew: false });
    }
    for (const key of ownKeys(object)) if (!properties.get(key)) changes.push({ object, key, isNew: true });
  }
  // Node and its libraries keep their own books under such keys.
  return changes.filter(({ key }) => typeof key === "string" && !/^_(eventsCount|maxListeners)$/.test(key));
}

/**
 * Whether so much has piled up that the next run might be taken for a memory bomb.
 * @type {(limit: number) => boolean}
 */
function isBloated(limit) {
  return rss() > limit / 2;
}

module.exports = { builtInGlobals, builtInModules, changesSince, isBloated, snapshot };
