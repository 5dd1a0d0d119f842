// Runs a property and gives fast-check's account of it, in any version.
"use strict";

/** @import { Dynamic } from "./contract" */

/**
 * What `fc.check` gives: at once, unless the property waits. Fast-check 5 tells only its plugins.
 * @type {(fc: Dynamic, property: Dynamic, settings: Dynamic) => Dynamic}
 */
function check(fc, property, settings) {
  if (fc.check) return fc.check(property, settings);
  /** @type {Dynamic} */
  let details;
  const listener = () => ({
    // Too many rejections count there as an interruption too.
    onAllRunsComplete(/** @type {Dynamic} */ run) {
      details = { ...run, interrupted: run.interrupted && !run.failed };
    },
  });
  // A plugin of the test's own may report a failure by throwing.
  const recover = (/** @type {unknown} */ error) => {
    if (!details?.failed) throw error;
    return details;
  };
  try {
    const plugins = [listener, ...(settings.plugins ?? [])];
    const ended = fc.assert(property, { ...settings, plugins, noDefaultPlugins: true });
    const told = ended.then(() => details, recover);
    return details ?? told;
  } catch (error) {
    return recover(error);
  }
}

module.exports = { check };
