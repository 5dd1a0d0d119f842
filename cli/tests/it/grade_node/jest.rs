//! Jest, with babel-jest.

use super::{grades_as_noted, project};

#[test]
fn mutants_meet_the_projects_own_configuration() {
    let manifest = r#"{"jest": {"setupFiles": ["./test/setup.js"], "moduleNameMapper": {"^@/(.*)": "<rootDir>/src/$1"}}}"#;
    let repo = project(manifest, &["jest"]);
    repo.write(
        "src/shop.js",
        r#"
        const { rate } = require("./rate");
        exports.LIMIT = 10; // killed
        exports.inSetup = function () {
          return 9; // killed
        };
        exports.mocked = function () {
          return rate() + 12; // killed
        };
        exports.twin = function () {
          return 14; // killed
        };
        exports.exits = function (count) {
          if (count < 15) process.exit(); // killed
        };
        exports.leaks = function (count) {
          if (count < 16) require("os").leaked = true; // killed
          return 17; // survived
        };
        exports.never = function () {
          return 18; // uncovered
        };"#,
    );
    repo.write("src/rate.js", "exports.rate = function () {\n  return 19; // uncovered\n};");
    repo.write("test/setup.js", "globalThis.prepared = require('@/shop').inSetup();\njest.resetModules();");
    repo.write(
        "test/shop.test.js",
        r#"
        jest.mock("@/rate", () => ({ rate: () => 100 }));
        const shop = require("@/shop");
        test("import", () => expect([shop.LIMIT, globalThis.prepared]).toEqual([10, 9]));
        test("mock", () => expect(shop.mocked()).toBe(112));
        test("twin", () => expect("first").toMatchSnapshot());
        test("twin", () => expect(shop.twin()).toMatchSnapshot());
        test("exit", () => shop.exits(15));
        test("leak", () => {
          shop.leaks(16);
          expect(require("os").leaked).toBeUndefined();
        });"#,
    );
    repo.write(
        "test/__snapshots__/shop.test.js.snap",
        "// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\n\
         exports[`twin 1`] = `\"first\"`;\n\nexports[`twin 2`] = `14`;",
    );
    grades_as_noted(&repo, &["src/shop.js", "src/rate.js"]);
}
