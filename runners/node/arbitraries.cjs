// A fast-check arbitrary of wire values for each domain.
"use strict";

/** @import { Bounds, Domain, Domains, Dynamic, Items, Length, Parameter, Sym, Tagged, Wire } from "./contract" */
/** @import { Arbitrary } from "fast-check" */
/** @typedef {typeof import("fast-check")} FastCheck */

const { decode, decodeInt } = require("./decode.cjs");
const { encodeFloat, encodeInt, encodeString, flavored } = require("./encode.cjs");

/** How far from zero, or from the nearest bound, whole numbers are drawn. The last stands for no limit. */
const REACHES = [1n << 4n, 1n << 10n, 1n << 31n, 1n << 53n, 1n << 128n];
const MAX_REJECTIONS = 10_000;
const DAY = 86_400_000_000n;
const FIRST_DAY = { date: "0001-01-01" };
const LAST_MOMENT = /** @type {Tagged} */ ({ datetime: ["9999-12-31T23:59:59.999999", null] });
const LONGEST_DELTA = 999_999_999n * DAY;
/** @type {[number, number][]} */
const PRINTABLE = [[0x20, 0x7e]];
/** @type {[number, number][]} */
const UNICODE = [
  ...PRINTABLE,
  [0, 0x7f],
  [0x80, 0x24f],
  [0x250, 0xd7ff],
  [0xe000, 0xffff],
  [0x10000, 0x10ffff],
];

/** Fast-check cannot give the domain's values. */
class Undrawable extends RangeError {}

/** The domain has no values. */
class Empty extends Undrawable {}

/** @type {(a: bigint, b: bigint) => bigint} */
const floorDivide = (a, b) => a / b - (a % b < 0n ? 1n : 0n);
/** @type {(length?: Length) => { minLength: number, maxLength?: number }} */
const sized = ({ min = 0, max } = {}) => ({ minLength: min, maxLength: max && Math.min(max, 2 ** 31 - 1) });

/**
 * Filters an arbitrary, but gives up where fast-check would try for ever.
 * @type {<T>(arbitrary: Arbitrary<T>, accept: (value: T) => boolean) => Arbitrary<T>}
 */
function keeping(arbitrary, accept) {
  let rejections = 0;
  return arbitrary.filter((value) => {
    rejections = accept(value) ? 0 : rejections + 1;
    if (rejections > MAX_REJECTIONS) throw new Undrawable("fast-check found no value that is in the domain");
    return rejections === 0;
  });
}

/** @type {(fc: FastCheck, min?: bigint, max?: bigint) => Arbitrary<bigint>} */
function wholes(fc, min, max) {
  if (min !== undefined && max !== undefined && min > max) throw new Empty("the range is empty");
  /** @param {bigint} value */
  const inside = (value) =>
    min !== undefined && value < min ? min : max !== undefined && value > max ? max : value;
  const origin = inside(0n);
  const ranges = REACHES.map((reach) => [inside(origin - reach), inside(origin + reach)]);
  ranges.push([min ?? ranges[REACHES.length - 1][0], max ?? ranges[REACHES.length - 1][1]]);
  const distinct = [...new Map(ranges.map((range) => [`${range}`, range])).values()];
  return fc.oneof(
    ...distinct.map(([low, high], index) => ({
      arbitrary: fc.bigInt({ min: low, max: high }),
      weight: index === distinct.length - 1 ? 2 : 1,
    })),
  );
}

/**
 * The multiples of `unit` within bounds, which `measure` puts on the same scale, counted in that unit.
 * @type {(fc: FastCheck, bounds: Bounds, measure: (bound: Wire) => bigint, unit: bigint) => Arbitrary<bigint>}
 */
function multiples(fc, { min, max, open_min, open_max }, measure, unit) {
  const low = min === undefined ? undefined : -floorDivide(-measure(min) - (open_min ? 1n : 0n), unit);
  const high = max === undefined ? undefined : floorDivide(measure(max) - (open_max ? 1n : 0n), unit);
  return wholes(fc, low, high);
}

/** @type {(fc: FastCheck, domain: Domains["float"]) => Arbitrary<Wire>} */
function floats(fc, { bounds = {}, nan = false, infinite = false }) {
  const limit = infinite ? Infinity : Number.MAX_VALUE;
  const min = bounds.min === undefined ? -limit : decode(bounds.min);
  const max = bounds.max === undefined ? limit : decode(bounds.max);
  if (min === max && !bounds.open_min && !bounds.open_max)
    return fc.constantFrom(...[min, ...(nan ? [NaN] : [])].map(encodeFloat));
  // `fc.double` is even over bit patterns, so nearly all of its values are tiny or huge. The others are everyday ones.
  const origin = Math.min(Math.max(0, min), max);
  const [low, high] = Number.isFinite(max - min)
    ? [min, max]
    : [Math.max(min, origin - 1e6), Math.min(max, origin + 1e6)];
  const choices = fc.oneof(
    { withCrossShrink: true },
    fc.integer({ min: -1000, max: 1000 }).map((steps) => origin + steps),
    fc.integer({ min: -100_000, max: 100_000 }).map((steps) => origin + steps / 100),
    fc.integer({ min: 0, max: 2 ** 31 - 1 }).map((steps) => low + (high - low) * (steps / (2 ** 31 - 1))),
    fc.double({ min, max, noNaN: !nan }),
  );
  /** @param {number} x */
  const belongs = (x) =>
    Number.isNaN(x) ? nan : (bounds.open_min ? x > min : x >= min) && (bounds.open_max ? x < max : x <= max);
  return keeping(choices, belongs).map(encodeFloat);
}

/** @type {(fc: FastCheck, domain: Domains["str"]) => Arbitrary<Wire>} */
function strings(fc, { length = {}, alphabet, regex }) {
  if (regex !== undefined) {
    if (!fc.stringMatching) throw new Undrawable("a `regex` domain needs fast-check 3.10 or later");
    const pattern = new RegExp(
      `^(?:${regex.replaceAll("(?P<", "(?<")})$`,
      /\\[pPu]\{|[^\0-\uffff]/u.test(regex) ? "u" : "",
    );
    const { min = 0, max = Infinity } = length;
    const isAllowed = (/** @type {number} */ point) =>
      (alphabet ?? UNICODE).some(([a, b]) => a <= point && point <= b);
    const fits = (/** @type {string} */ text) => {
      const points = Array.from(text, (character) => character.codePointAt(0) ?? 0);
      return points.length >= min && points.length <= max && points.every(isAllowed) && pattern.test(text);
    };
    return keeping(fc.stringMatching(pattern, min > 10 ? { size: "medium" } : {}), fits).map(encodeString);
  }
  if (alphabet?.length === 0) return keeping(fc.constant(""), () => !length.min);
  /** @type {(ranges: [number, number][], size: "small" | "medium") => Arbitrary<number[]>} */
  const spelt = (ranges, size) => {
    const point = fc.oneof(
      { withCrossShrink: true },
      ...ranges.map(([min, max]) => fc.integer({ min, max })),
    );
    return fc.array(point, { ...sized(length), size });
  };
  const choices = fc.oneof(
    { arbitrary: spelt(alphabet ?? PRINTABLE, "small"), weight: 8 },
    { arbitrary: spelt(alphabet ?? UNICODE, "small"), weight: 7 },
    { arbitrary: spelt(alphabet ?? UNICODE, "medium"), weight: 1 },
  );
  return choices.map((points) => {
    const text = points.map((point) => String.fromCodePoint(point)).join("");
    return points.some((point) => point >= 0xd800 && point <= 0xdfff) ? { codepoints: points } : text;
  });
}

/** @type {(fc: FastCheck, domain: Domains["decimal"]) => Arbitrary<Wire>} */
function decimals(fc, { bounds = {}, places }) {
  /** @type {(bound: Wire) => [bigint, number]} */
  const split = (bound) => {
    const { decimal, int } = /** @type {Tagged} */ (bound);
    const [mantissa, exponent = "0"] = (decimal ?? int ?? `${decode(bound)}`).split(/e/i);
    const [whole, fraction = ""] = mantissa.split(".");
    return [BigInt(whole + fraction), fraction.length - Number(exponent)];
  };
  const given = [bounds.min, bounds.max].flatMap((bound) => (bound === undefined ? [] : split(bound)[1]));
  const finest = Math.max(places ?? 6, ...given) + 1;
  /** @type {(bound: Wire) => bigint} */
  const measure = (bound) => split(bound)[0] * 10n ** BigInt(finest - split(bound)[1]);
  const scales = places === undefined ? [0, 2, finest] : [0, places];
  const choices = scales.flatMap((scale) => {
    try {
      const units = multiples(fc, bounds, measure, 10n ** BigInt(finest - scale));
      return [units.map((count) => ({ decimal: spellDecimal(count, scale) }))];
    } catch (error) {
      if (error instanceof Empty && scale !== scales.at(-1)) return [];
      throw error;
    }
  });
  return fc.oneof(...choices);
}

/** @type {(units: bigint, scale: number) => string} */
function spellDecimal(units, scale) {
  const digits = `${units < 0n ? -units : units}`.padStart(scale + 1, "0");
  return (
    (units < 0n ? "-" : "") + (scale === 0 ? digits : `${digits.slice(0, -scale)}.${digits.slice(-scale)}`)
  );
}

/**
 * A date, a time or a span in microseconds; the first two from 2000, which is where they shrink to.
 * @type {(wire: Wire) => bigint}
 */
function microseconds(wire) {
  const { datetime, timedelta } = /** @type {Tagged} */ (wire);
  if (timedelta) return BigInt(timedelta[0]) * 1_000_000n + BigInt(Math.floor(timedelta[1] / 1000));
  const finer = datetime?.[0].split(".")[1]?.padEnd(6, "0").slice(3, 6) ?? 0;
  return BigInt(decode(wire).getTime() - Date.UTC(2000, 0)) * 1000n + BigInt(finer);
}

/** @type {(micros: bigint) => string} */
function spellMoment(micros) {
  const millis = floorDivide(micros, 1000n);
  const text = new Date(Number(millis) + Date.UTC(2000, 0)).toISOString().slice(0, -1);
  return text + `${micros - millis * 1000n}`.padStart(3, "0");
}

/** @type {(fc: FastCheck, bounds: Bounds | undefined, unit: bigint) => Arbitrary<string>} */
function moments(fc, bounds, unit) {
  const units = multiples(fc, { min: FIRST_DAY, max: LAST_MOMENT, ...bounds }, microseconds, unit);
  return units.map((count) => spellMoment(count * unit));
}

/** @type {(micros: bigint) => Wire} */
function span(micros) {
  const seconds = floorDivide(micros, 1_000_000n);
  return { timedelta: [Number(seconds), Number(micros - seconds * 1_000_000n) * 1000] };
}

/**
 * What JavaScript tells the members of a set apart by.
 * @param {Wire} wire
 */
function identity(wire) {
  const value = decode(wire);
  return Object(value) === value ? JSON.stringify(wire) : `${typeof value} ${value}`;
}

/**
 * @param {FastCheck} fc
 * @param {(symbol: Sym) => Promise<Arbitrary<Wire>>} custom
 * @returns {(domain: Domain) => Promise<Arbitrary<Wire>>}
 */
function arbitrariesOf(fc, custom) {
  /** @type {(domain: Domain) => Promise<Arbitrary<Wire>>} */
  async function of(domain) {
    const [kind, content] = domain === "complex" ? [domain] : Object.entries(domain)[0];
    return /** @type {Dynamic} */ (kinds)[kind](content);
  }

  /** @type {(domain: Domain) => Promise<Arbitrary<Wire> | undefined>} */
  const unlessEmpty = (domain) =>
    of(domain).catch((error) => (error instanceof Empty ? undefined : Promise.reject(error)));

  /** @type {(items: Items, selector?: (item: Dynamic) => string) => Promise<Arbitrary<Dynamic[]>>} */
  async function many({ item, length }, selector) {
    const member = await (length?.min ? of(item) : unlessEmpty(item));
    if (member === undefined) return fc.constant([]);
    return selector
      ? fc.uniqueArray(member, { ...sized(length), selector })
      : fc.array(member, sized(length));
  }

  /**
   * A parameter's arguments or a field's value: none where it is left out.
   * @type {(parameter: Parameter) => Promise<Arbitrary<Wire[]>>}
   */
  async function given({ name, domain, optional, passing }) {
    if (passing === "rest") return domain ? many({ item: domain }) : fc.constant([]);
    if (!optional) return fc.tuple(await of(domain ?? { unresolved: `the type of ${name}` }));
    const present = domain && (await unlessEmpty(domain));
    return present ? fc.array(present, { maxLength: 1 }) : fc.constant([]);
  }

  /** @type {(choices: Arbitrary<Wire>[]) => Arbitrary<Wire>} */
  function either(choices) {
    if (choices.length === 0) throw new Empty("the domain has no values");
    return fc.oneof({ withCrossShrink: true }, ...choices);
  }

  /** @type {{ [Kind in keyof Domains]: (content: Domains[Kind]) => Arbitrary<Wire> | Promise<Arbitrary<Wire>> }} */
  const kinds = {
    literals: (values) => either(values.map((value) => fc.constant(value))),
    int: (bounds) => multiples(fc, bounds, decodeInt, 1n).map(encodeInt),
    float: (domain) => floats(fc, domain),
    str: (domain) => strings(fc, domain),
    bytes: (length) =>
      fc.uint8Array(sized(length)).map((bytes) => ({ bytes: Buffer.from(bytes).toString("hex") })),
    decimal: (domain) => decimals(fc, domain),
    complex: () => fc.tuple(floats(fc, {}), floats(fc, {})).map((complex) => ({ complex })),
    date: (bounds) => moments(fc, bounds, DAY).map((text) => ({ date: text.slice(0, 10) })),
    datetime: ({ bounds, aware, millis }) =>
      moments(fc, bounds, millis ? 1000n : 1n).map((text) => ({ datetime: [text, aware ? 0 : null] })),
    timedelta: (bounds) =>
      multiples(fc, { min: span(-LONGEST_DELTA), max: span(LONGEST_DELTA), ...bounds }, microseconds, 1n).map(
        span,
      ),
    list: (items) => many(items),
    sequence: async (items) => (await many(items)).map((tuple) => ({ tuple })),
    set: async (items) => (await many(items, identity)).map((set) => ({ set })),
    tuple: async (members) => fc.tuple(...(await Promise.all(members.map(of)))).map((tuple) => ({ tuple })),
    async dict({ key, value, length }) {
      const entries = await many({ item: { tuple: [key, value] }, length }, ({ tuple }) =>
        identity(tuple[0]),
      );
      return entries.map((pairs) => ({ dict: pairs.map(({ tuple }) => tuple) }));
    },
    async record(fields) {
      /** @type {(values: Wire[], index: number) => [Wire, Wire][]} */
      const entry = (values, index) => values.map((value) => [fields[index].name, value]);
      return fc
        .tuple(...(await Promise.all(fields.map(given))))
        .map((values) => ({ dict: values.flatMap(entry) }));
    },
    union: async (members) =>
      either((await Promise.all(members.map(unlessEmpty))).flatMap((one) => one ?? [])),
    async array({ item, shape }) {
      const member = await of(item);
      const sides = fc.tuple(
        ...shape.map(({ min = 0, max = min + 5 }) => fc.integer({ min, max: Math.min(max, min + 5) })),
      );
      return sides.chain((lengths) =>
        lengths.reduceRight((inner, min) => fc.array(inner, sized({ min, max: min })), member),
      );
    },
    as: async ({ flavor, domain }) => (await of(domain)).map((value) => flavored(flavor, value)),
    async instance({ class: symbol, types, parameters }) {
      /** @type {(values: Wire[], index: number) => Wire[]} */
      const placed = (values, index) =>
        values.length > 0 || parameters[index].passing === "rest"
          ? values
          : [flavored("absent", { undefined: true })];
      const site = { callee: { function: symbol } };
      const lists = fc.tuple(...(await Promise.all(parameters.map(given))));
      return lists.map((values) => ({ object: { types, recipe: { site, args: values.flatMap(placed) } } }));
    },
    custom,
    unresolved(written) {
      throw new TypeError(`no values can be drawn for ${written}`);
    },
  };
  return of;
}

module.exports = { Undrawable, arbitrariesOf };
