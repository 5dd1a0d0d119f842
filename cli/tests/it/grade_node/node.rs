//! `node:test`, which also shows the limits on time and memory at the least cost.

use super::{grades_as_noted, project};

#[test]
fn each_file_runs_in_a_process_of_its_own() {
    let repo = project(r#"{"type": "module", "scripts": {"test": "node --test"}}"#, &[]);
    repo.write(
        "src/shop.js",
        r#"
        export const LIMIT = 10; // killed
        export function nested() {
          return 11; // killed
        }
        export function plain() {
          return 12; // killed
        }
        export function loops(count) {
          while (count < 13); // timeout
        }
        export function late(count) {
          if (count < 14) setTimeout(() => { throw new Error("late"); }); // killed
          return 15; // survived
        }
        export function never() {
          return 16; // uncovered
        }"#,
    );
    repo.write(
        "test/shop.js",
        r#"
        import assert from "node:assert";
        import { describe, it, test } from "node:test";
        import * as shop from "../src/shop.js";
        describe("shop", () => {
          it("limit", () => assert.equal(shop.LIMIT, 10));
          it("loop", () => shop.loops(13));
        });
        test("outer", (t) => t.test("inner", () => assert.equal(shop.nested(), 11)));
        test("late", () => void shop.late(14));"#,
    );
    repo.write("plain.test.js", "import { plain } from './src/shop.js';\nprocess.exitCode = plain() - 12;");
    grades_as_noted(&repo, &["src/shop.js"]);
}

#[test]
fn a_failing_test_is_named() {
    let repo = project("{}", &[]);
    repo.write("one.js", "exports.one = () => 1;");
    repo.write(
        "one.test.js",
        "require('node:test')('is two', () => require('assert').equal(require('./one').one(), 2));",
    );
    repo.run(&["grade"]).shows(2, &["one.test.js > is two"]);
}

#[test]
fn a_file_that_does_not_load_says_why() {
    let repo = project("{}", &[]);
    repo.write("one.js", "exports.one = () => 1;")
        .write("one.test.mjs", "import 'node:test'; import './one.jsx';");
    repo.write("one.jsx", "").run(&["grade", "one.js"]).shows(2, &["Unknown file extension", "--import tsx"]);
}
