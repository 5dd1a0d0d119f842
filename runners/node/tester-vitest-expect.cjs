// Takes back what a test file has taught vitest's `expect`, which stays loaded with chai.
"use strict";

/** @import { Dynamic } from "./contract" */

const { changesSince, snapshot } = require("./tester-residue.cjs");

/** @type {(name: string) => Dynamic} */
const vitests = (name) => Reflect.get(globalThis, Symbol.for(name));

class Expectations {
  /** The snapshot serializers that the running file has added. Vitest cannot forget one, so each has a switch. */
  #serializers = new Set();
  /** @type {unknown[]} */
  #testers = [];
  #before = snapshot([]);

  /** @param {Dynamic} vitest its exports */
  constructor({ chai, expect }) {
    this.registry = vitests("$$jest-matchers-object");
    this.config = chai.config;
    this.watched = [chai.config, chai.Assertion.prototype, chai.assert, chai.util, expect, expect.not];
    this.watched.push(this.registry.matchers, vitests("asymmetric-matchers-object"));
    const add = expect.addSnapshotSerializer;
    expect.addSnapshotSerializer = chai.expect.addSnapshotSerializer = (/** @type {Dynamic} */ plugin) => {
      const state = { isOn: true };
      const test = (/** @type {unknown} */ value) => state.isOn && plugin.test(value);
      this.#serializers.add(state);
      add.call(expect, Object.create(plugin, { test: { value: test } }));
    };
    this.#before = snapshot(this.watched);
    this.#testers = [...this.registry.customEqualityTesters];
  }

  /**
   * A package is loaded once, so what it adds as it loads has to stay.
   * @returns {() => void} to call once it has loaded
   */
  makeWay() {
    const [before, testers] = [snapshot(this.watched), this.registry.customEqualityTesters.length];
    const serializers = new Set(this.#serializers);
    return () => {
      for (const { object, key } of changesSince(before))
        this.#before.get(object)?.set(key, Reflect.getOwnPropertyDescriptor(object, key));
      this.#testers.push(...this.registry.customEqualityTesters.slice(testers));
      this.#serializers = serializers;
    };
  }

  /** @returns {boolean} false if a plugin of chai's has been used, which chai would not apply a second time */
  restore() {
    for (const state of this.#serializers) state.isOn = false;
    this.#serializers.clear();
    this.registry.customEqualityTesters.splice(0, Infinity, ...this.#testers);
    const changes = changesSince(this.#before);
    const isOwn = changes.every(({ object, key }) => object === this.config || key in this.registry.matchers);
    const undone = changes.map(({ object, key }) => {
      const old = this.#before.get(object)?.get(key);
      return old ? Reflect.defineProperty(object, key, old) : Reflect.deleteProperty(object, key);
    });
    return isOwn && undone.every(Boolean);
  }
}

module.exports = { Expectations };
