// JavaScript values as wire values.
"use strict";

/** @import { Call, Dynamic, Handle, Wire } from "./contract" */

const { inspect, types } = require("node:util");
const { Stop, typesOf } = require("./errors.cjs");

const { getOwnPropertyDescriptor, getOwnPropertySymbols, getPrototypeOf, is, keys } = Object;
const { isArray } = Array;
const { isFinite, isInteger, isSafeInteger } = Number;

/** In levels of JSON. */
const MAX_DEPTH = 100;
const MAX_BYTES = 16 << 20;
/** About what a value's punctuation and digits take. */
const VALUE_BYTES = 8;
const MAX_FIELDS = 64;
const MAX_FIELD_BYTES = 64 << 10;
/** How many handles deep fields are sent. */
const MAX_FIELD_DEPTH = 3;
const MAX_TEXT = 200;
/** Each handle around shared data adds two levels of JSON, for which there is only so much room. */
const MAX_SHARING_DEPTH = 10;
const MAX_DECIMAL = 1n << 4096n;
const INDEX = /^\d+$/;
const TEXT_STYLE = {
  depth: 2,
  breakLength: Infinity,
  compact: true,
  maxArrayLength: 20,
  maxStringLength: MAX_TEXT,
};

/** @type {(flavor: string, value: Wire) => Wire} */
const flavored = (flavor, value) => ({ as: { flavor, value } });

/** @type {(value: number) => Wire} */
function encodeFloat(value) {
  if (isFinite(value)) return isInteger(value) ? { float: is(value, -0) ? "-0.0" : `${value}` } : value;
  return { float: value > 0 ? "inf" : value < 0 ? "-inf" : "nan" };
}

/** @type {(value: bigint) => Wire} */
function encodeInt(value) {
  if (isSafeInteger(Number(value))) return Number(value);
  const size = value < 0n ? -value : value;
  return { int: size < MAX_DECIMAL ? `${value}` : `${value < 0n ? "-" : ""}0x${size.toString(16)}` };
}

/** @type {(text: string) => Wire} */
function encodeString(text) {
  return text.isWellFormed() ? text : { codepoints: Array.from(text, (point) => point.codePointAt(0) ?? 0) };
}

/** @param {Dynamic} value */
function textOf(value) {
  try {
    const text = types.isNativeError(value) ? `${value.name}: ${value.message}` : inspect(value, TEXT_STYLE);
    return text.split("\n", 1)[0].slice(0, MAX_TEXT).toWellFormed();
  } catch {
    return typesOf(value)[0];
  }
}

/**
 * The flavor of each array that was drained from an iterator.
 * @type {WeakMap<object, string>}
 */
const drained = new WeakMap();

/** Encodes one result. */
class Encoder {
  /**
   * What became a handle, in the order met.
   * @type {unknown[]}
   */
  handles = [];
  /**
   * The containers and objects being encoded.
   * @type {unknown[]}
   */
  open = [];
  room = MAX_BYTES;
  depth = 0;
  fieldDepth = 0;

  /** @param {Call} [recipe] what builds the result, where claimant cannot know */
  constructor(recipe) {
    this.recipe = recipe;
  }

  /** @param {number} bytes */
  spend(bytes) {
    if ((this.room -= bytes) < 0) throw new Stop({ oversized: "the result is larger than 16 MB" });
  }

  /** @type {(value: Dynamic) => Wire} */
  value(value) {
    this.spend(VALUE_BYTES);
    switch (typeof value) {
      case "number":
        return isSafeInteger(value) && !is(value, -0) ? value : encodeFloat(value);
      case "string":
        this.spend(value.length);
        return encodeString(value);
      case "boolean":
        return value;
      case "undefined":
        return { undefined: true };
      case "bigint":
        this.spend(value.toString(16).length);
        return flavored("bigint", encodeInt(value));
      default:
        return value === null ? null : this.nested(value);
    }
  }

  /** @type {(value: Dynamic) => Wire} */
  nested(value) {
    const { open, depth } = this;
    const isCycle = open.includes(value);
    if (isCycle && isPlain(value)) throw new Stop({ oversized: "the result contains itself" });
    const isData = isPlain(value) && !hasProperties(value);
    this.depth += levelsOf(value, isData);
    if (this.depth > MAX_DEPTH) throw new Stop({ oversized: "the result is nested too deeply" });
    open.push(value);
    const wire = (isData ? this.data(value) : undefined) ?? { object: this.handle(value, isCycle) };
    open.pop();
    this.depth = depth;
    return wire;
  }

  /**
   * The data that an object holds, whatever its class.
   * @type {(value: Dynamic) => Wire | undefined}
   */
  data(value) {
    if (isArray(value)) {
      const flavor = this.open.length === 1 && drained.get(value);
      return flavor ? flavored(flavor, this.list(value)) : this.list(value);
    }
    const prototype = getPrototypeOf(value);
    if (prototype === null || prototype === Object.prototype) {
      /** @type {[Wire, Wire][]} */
      const dict = keys(value).map((key) => [this.value(key), this.value(value[key])]);
      for (const key of getOwnPropertySymbols(value)) {
        if (!getOwnPropertyDescriptor(value, key)?.enumerable) continue;
        dict.push([{ object: { ...this.handle(key, false), equality: "singleton" } }, this.value(value[key])]);
      }
      return { dict };
    }
    if (types.isSet(value)) return { set: this.list([...value]) };
    if (types.isMap(value)) {
      return flavored("Map", { dict: [...value].map(([key, item]) => [this.value(key), this.value(item)]) });
    }
    if (types.isUint8Array(value)) {
      this.spend(2 * value.length);
      const bytes = Buffer.from(value).toString("hex");
      return Buffer.isBuffer(value) ? flavored("Buffer", { bytes }) : { bytes };
    }
    if (types.isTypedArray(value)) return flavored(value[Symbol.toStringTag], this.list(value));
    const year = types.isDate(value) ? value.getUTCFullYear() : NaN;
    return year >= 1 && year <= 9999 ? { datetime: [value.toISOString().slice(0, -1), 0] } : undefined;
  }

  /** @type {(items: ArrayLike<unknown>) => Wire[]} */
  list(items) {
    const list = [];
    for (let index = 0; index < items.length; index++) list.push(this.value(items[index]));
    return list;
  }

  /** @type {(value: Dynamic, isCycle: boolean) => Handle} */
  handle(value, isCycle) {
    /** @type {Handle} */
    const handle = {
      types: typesOf(value),
      recipe: this.recipe,
      nth: this.handles.push(value) - 1,
      equality: equalityOf(value),
      text: textOf(value),
    };
    this.spend(MAX_TEXT);
    if (isCycle || typeof value !== "object") return handle;
    if (isArray(value) || types.isMap(value) || types.isSet(value)) handle.view = this.data(value);
    if (this.fieldDepth < MAX_FIELD_DEPTH && !ArrayBuffer.isView(value)) handle.fields = this.fields(value);
    if (isWhole(value, handle)) handle.whole = true;
    return handle;
  }

  /**
   * An object's own data properties, but for those too large to send.
   * @type {(object: object) => [string, Wire][]}
   */
  fields(object) {
    /** @type {[string, Wire][]} */
    const fields = [];
    const names = keys(object).filter(
      (name) => name.isWellFormed() && !(isArray(object) && INDEX.test(name)),
    );
    const { room, depth, fieldDepth, open, handles } = this;
    const allowance = (this.room = Math.min(room, MAX_FIELD_BYTES));
    for (const name of names.slice(0, MAX_FIELDS)) {
      const property = getOwnPropertyDescriptor(object, name);
      if (property === undefined || !("value" in property)) continue;
      const [opened, met] = [open.length, handles.length];
      this.fieldDepth = fieldDepth + 1;
      try {
        fields.push([name, this.value(property.value)]);
      } catch {
        // The field can still be read through the runner.
        [open.length, handles.length, this.depth] = [opened, met, depth];
      }
    }
    this.fieldDepth = fieldDepth;
    this.room = room - (allowance - Math.max(this.room, 0));
    return fields;
  }
}

/** Puts a handle with no class around data that reaches one container twice, so that a replay keeps the sharing. */
class ResultEncoder extends Encoder {
  /**
   * The containers inside the result, and how many were met before each.
   * @type {Map<unknown, number> | undefined}
   */
  containers;
  repeated = -1;

  /**
   * @override
   * @type {(value: Dynamic) => Wire}
   */
  nested(value) {
    if (this.fieldDepth > 0 || !isPlain(value)) return super.nested(value);
    const earlier = this.containers?.size ?? 0;
    if (this.open.length > 0) {
      const first = (this.containers ??= new Map()).get(value);
      if (first === undefined) this.containers.set(value, earlier);
      else this.repeated = Math.max(this.repeated, first);
    }
    const view = super.nested(value);
    if (this.repeated < earlier || this.depth >= MAX_SHARING_DEPTH) return view;
    return { object: { types: [], equality: "view", nth: this.handles.push(value) - 1, view, whole: true } };
  }
}

/**
 * Whether a handle's view and fields hold all of its object's state.
 * @type {(object: Dynamic, handle: Handle) => boolean}
 */
function isWhole(object, { view, fields }) {
  const items = isArray(object) ? object.length + 1 : 0;
  if (types.isProxy(object) || fields?.length !== Reflect.ownKeys(object).length - items) return false;
  for (let prototype = getPrototypeOf(object); prototype; prototype = getPrototypeOf(prototype)) {
    if (prototype === Object.prototype || (view !== undefined && PLAIN.has(prototype))) break;
    const source = getOwnPropertyDescriptor(prototype, "constructor")?.value;
    if (typeof source !== "function" || HIDES_STATE.test(Function.prototype.toString.call(source))) return false;
  }
  return true;
}

/** A built-in class, private fields, or the weak maps that those are compiled to. */
const HIDES_STATE = /\[native code]|\.#|\.set\(this\b|[pP]rivate(Field|Add)/;

/**
 * Whether an object is of a built-in class that holds only data, rather than of a subclass.
 * @param {Dynamic} value
 */
function isPlain(value) {
  if (typeof value !== "object") return false;
  const prototype = getPrototypeOf(value);
  return prototype === null || PLAIN.has(prototype) || getPrototypeOf(prototype) === TYPED_ARRAY;
}

/**
 * Whether it is an array with more than its items, as a match of a regular expression is. Indexes are listed first.
 * @param {object} value
 */
function hasProperties(value) {
  if (!isArray(value)) return false;
  const last = keys(value).pop();
  return last !== undefined && Number(last) !== value.length - 1 && !INDEX.test(last);
}

/** @type {(value: Dynamic) => Handle["equality"]} */
function equalityOf(value) {
  if (typeof value.equals === "function") return "own";
  return isArray(value) && isPlain(value) ? "view" : "identity";
}

/**
 * The most levels of JSON that lie between an object and what it holds.
 * @type {(value: Dynamic, isData: boolean) => number}
 */
function levelsOf(value, isData) {
  const data = isArray(value) ? 1 : types.isMap(value) ? 5 : 3;
  return isData ? data : 2 + Math.max(data, 2);
}

const PLAIN = new Set([Array, Object, Set, Map, Date, Buffer].map((type) => type.prototype));
const TYPED_ARRAY = getPrototypeOf(Uint8Array.prototype);

/** @type {(value: unknown, recipe?: Call) => Wire} */
function encode(value, recipe) {
  return new Encoder(recipe).value(value);
}

/** @type {(value: unknown) => Wire} */
function encodeResult(value) {
  if (typeof value === "boolean" || (typeof value === "number" && value !== 0 && isSafeInteger(value)))
    return value;
  return new ResultEncoder().value(value);
}

/**
 * What encoding a value makes handles of, in the order of their `nth`.
 * @param {unknown} value
 * @param {boolean} isResult whether a call gave it, rather than an engine
 */
function handlesIn(value, isResult) {
  const encoder = isResult ? new ResultEncoder() : new Encoder();
  encoder.value(value);
  return encoder.handles;
}

module.exports = {
  drained,
  encode,
  encodeFloat,
  encodeInt,
  encodeResult,
  encodeString,
  flavored,
  handlesIn,
  isPlain,
  textOf,
};
