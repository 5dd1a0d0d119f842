// The exchange between claimant and the runner of a project's tests. Loading this waits for the first message.
"use strict";

/** @import { Dynamic } from "./contract" */
/** @import { Job, Setup } from "./tester" */

const { receive: next, send } = require("./channel.cjs");

/** @type {() => Dynamic} */
const receive = next;

/** @type {Setup} */
const setup = receive();

/** @returns {Generator<Job>} until claimant asks for the global teardown */
function* jobs() {
  for (let job = receive(); job !== "close"; job = receive()) yield job;
}

module.exports = { jobs, send, setup };
