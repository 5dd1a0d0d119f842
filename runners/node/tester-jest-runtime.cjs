// Jest takes the class that loads a test's modules from a file of its own.
"use strict";

module.exports = require("./tester-jest.cjs").Runtime;
