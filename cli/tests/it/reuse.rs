//! A verdict is reused only while everything that it rests on is unchanged.

// Capability: verify

use crate::support::Repo;

/// `total` returns 0 while each of its sources gives 0.
const PYTHON: [(&str, &str); 10] = [
    (
        "app/main.py",
        r#"
        import importlib, json, os
        from pathlib import Path
        from . import patches
        from .helpers import Base, callee, decorate, TABLE
        CONSTANT = 0
        AT_IMPORT = int(Path("at_import.txt").read_text())
        class Thing(Base): pass
        @decorate
        def total(n: int, default: int = 0) -> int:
            from . import lazy
            dynamic = importlib.import_module("app." + "dynamic")
            data = json.loads(Path("data.json").read_text())
            flagged = os.path.exists("ignored/flag") + len(os.listdir("inbox")) - 1
            parts = [default, CONSTANT, AT_IMPORT, callee(), TABLE["k"], Thing().value(), lazy.VALUE, dynamic.VALUE]
            return sum(parts) + data["v"] + flagged + int(os.environ.get("SHOP_RATE", "0"))
        "#,
    ),
    (
        "app/helpers.py",
        r#"
        TABLE = {"k": 0}
        def deeper(): return 0
        def callee(): return deeper()
        def decorate(f): return lambda n: f(n) + 0
        class Base:
            def value(self): return 0
        "#,
    ),
    ("app/patches.py", "from . import helpers\nhelpers.TABLE['k'] += 0"),
    ("app/lazy.py", "VALUE = 0"),
    ("app/dynamic.py", "VALUE = 0"),
    ("app/__init__.py", "pass"),
    ("at_import.txt", "0"),
    ("data.json", r#"{"v": 0}"#),
    ("inbox/first", "x"),
    (".gitignore", "ignored/\ninbox/"),
];

const PYTHON_EDITS: [(&str, &str, &str); 13] = [
    ("app/main.py", "CONSTANT = 0", "CONSTANT = 1"),
    ("app/main.py", "int = 0", "int = 1"),
    ("app/helpers.py", "deeper(): return 0", "deeper(): return 1"),
    ("app/helpers.py", "\"k\": 0", "\"k\": 1"),
    ("app/helpers.py", "f(n) + 0", "f(n) + 1"),
    ("app/helpers.py", "(self): return 0", "(self): return 1"),
    ("app/patches.py", "+= 0", "+= 1"),
    ("app/lazy.py", "0", "1"),
    ("app/dynamic.py", "0", "1"),
    ("app/__init__.py", "pass", "import builtins; builtins.sum = len"),
    ("at_import.txt", "0", "1"),
    ("data.json", "0", "1"),
    ("all.claims.yaml", "trials: 40", "trials: 5"),
];

const TYPESCRIPT: [(&str, &str); 14] = [
    (
        "app/main.ts",
        r#"
        import { existsSync, readdirSync, readFileSync } from "node:fs";
        import { installed } from "dependency";
        import { aliased } from "@alias";
        import "./patches";
        import { Level, callee } from "./barrel";
        import settings from "./settings.json";
        import type { Count } from "./types";
        const CONSTANT = 0;
        export async function total(n: Count, fallback = 0): Promise<number> {
          const lazy = await import("./lazy");
          const flagged = Number(existsSync("ignored/flag")) + readdirSync("inbox").length - 1;
          const parts = [fallback, CONSTANT, Level.Low, callee(), settings.v, lazy.value, installed, aliased, flagged];
          parts.push(Number(readFileSync("data.txt", "utf8")), Number(process.env.SHOP_RATE ?? 0), globalThis.patched);
          return parts.reduce((a, b) => a + b) + Number(n > 2);
        }
        "#,
    ),
    ("app/barrel.ts", "export { zero as callee, Level } from './helpers';"),
    (
        "app/helpers.ts",
        "export const zero = () => 0;\nexport const one = () => 1;\nexport enum Level { Low = 0 }",
    ),
    ("app/patches.ts", "globalThis.patched = 0;"),
    ("app/lazy.ts", "export const value = 0;"),
    ("app/types.ts", "export type Count = 1 | 2;"),
    ("app/settings.json", r#"{"v": 0}"#),
    ("app/zero.ts", "export const aliased = 0;"),
    ("app/one.ts", "export const aliased = 1;"),
    ("tsconfig.json", r#"{"compilerOptions": {"paths": {"@alias": ["./app/zero.ts"]}}}"#),
    ("node_modules/dependency/index.js", "exports.installed = 0;"),
    ("data.txt", "0"),
    ("inbox/first", "x"),
    (".gitignore", "ignored/\ninbox/"),
];

const TYPESCRIPT_EDITS: [(&str, &str, &str); 12] = [
    ("app/main.ts", "CONSTANT = 0", "CONSTANT = 1"),
    ("app/main.ts", "fallback = 0", "fallback = 1"),
    ("app/barrel.ts", "zero as", "one as"),
    ("app/helpers.ts", "() => 0", "() => 2"),
    ("app/helpers.ts", "Low = 0", "Low = 1"),
    ("app/patches.ts", "0", "1"),
    ("app/lazy.ts", "0", "1"),
    ("app/types.ts", "1 | 2", "1 | 2 | 3"),
    ("app/settings.json", "0", "1"),
    ("tsconfig.json", "zero", "one"),
    ("node_modules/dependency/index.js", "0", "1"),
    ("data.txt", "0", "1"),
];

fn no_edit_leaves_support_standing(files: &[(&str, &str)], edits: &[(&str, &str, &str)]) {
    let mut repo = Repo::new();
    for (file, text) in files {
        repo.write(file, text);
    }
    repo.claims(&[("app.main.total::zero", "f(n) == 0", "trials: 40")]).git(&["init", "-q"]);
    let reused_until = |repo: &mut Repo, what: &str, edit: &dyn Fn(&mut Repo)| {
        repo.verify().passes();
        assert_eq!(repo.verify().passes().claim("zero")["rerun"], false, "before {what}");
        edit(repo);
        let verified = repo.verify();
        assert_ne!(verified.exits(1).claim("zero")["stance"], "supported", "after {what}");
    };
    for (file, old, new) in edits {
        let original = repo.read(file);
        reused_until(&mut repo, &format!("{file}: {new}"), &|repo| _ = repo.replace(file, old, new));
        repo.write_bytes(file, original.as_bytes()).remove(".claimant/records");
    }
    for file in ["ignored/flag", "inbox/second"] {
        reused_until(&mut repo, file, &|repo| _ = repo.write(file, "x"));
        repo.remove(file);
    }
    reused_until(&mut repo, "a variable", &|repo| repo.set_env("SHOP_RATE", "1"));
}

// Requirement: A verdict is never stale
// Scenario: Any edit that matters runs the claim again
// GIVEN a supported claim
// WHEN anything that its function depends on is edited to break it
// THEN it is no longer supported
#[test]
fn no_edit_leaves_a_python_verdict_standing() {
    no_edit_leaves_support_standing(&PYTHON, &PYTHON_EDITS);
}

#[test]
fn no_edit_leaves_a_typescript_verdict_standing() {
    no_edit_leaves_support_standing(&TYPESCRIPT, &TYPESCRIPT_EDITS);
}

fn two_modules() -> Repo {
    let repo = Repo::new();
    repo.write("a.py", "def same(s: str) -> str:\n    return s")
        .write("b.py", "def same(s: str) -> str:\n    return s[:5]");
    repo.claims(&[("a.same::a", "f(s) == s", ""), ("b.same::b", "f(s) == s", "")])
        .verify()
        .has(&[("b", "falsified")]);
    repo
}

fn reruns(repo: &Repo, args: &[&str]) -> [bool; 2] {
    let verified = repo.json(&[&["verify"], args].concat());
    verified.supports(&["a"]).has(&[("b", "falsified")]);
    ["a", "b"].map(|name| verified.claim(name)["rerun"].as_bool().unwrap())
}

#[test]
fn only_what_may_have_changed_runs_again() {
    let mut repo = two_modules();
    repo.set_env("UNRELATED", "1");
    assert_eq!(reruns(&repo, &[]), [false, false]);
    assert_eq!(reruns(repo.replace("a.py", "return s", "return s + ''"), &[]), [true, false]);
    assert_eq!(reruns(repo.write("new.py", ""), &[]), [true, true]);
    for flag in ["--force", "--seed=3", "--trials=200"] {
        assert_eq!(reruns(&repo, &[flag]), [true, true], "{flag}");
    }
}

#[test]
fn with_nothing_changed_no_interpreter_starts() {
    let repo = two_modules();
    let shim = repo.root.join("../bin/python3");
    let script = std::fs::read_to_string(&shim).unwrap();
    std::fs::write(&shim, script.replace("exec ", "echo >> \"$0.starts\"\nexec ")).unwrap();
    assert_eq!(reruns(&repo, &[]), [true, true]);
    let starts = repo.read("../bin/python3.starts");
    assert_eq!(reruns(&repo, &[]), [false, false]);
    assert_eq!(repo.read("../bin/python3.starts"), starts);
}

// Requirement: A verdict is never stale
// Scenario: An edited record passes nothing
// GIVEN a false claim whose record is edited to say that it holds
// WHEN it is verified
// THEN the run fails
#[test]
fn neither_an_edited_record_nor_a_damaged_cache_passes_anything() {
    let repo = two_modules();
    repo.replace(".claimant/records/b.same.yaml", "verdict: falsified", "verdict: holds");
    assert_eq!(repo.verify().exits(1).claim("b")["stance"], "refuted");
    let cache = repo.root.join(".claimant/cache/rulings");
    let forged = String::from_utf8_lossy(&std::fs::read(&cache).unwrap()).replace("falsified", "holds");
    std::fs::write(cache, forged).unwrap();
    assert_eq!(repo.verify().exits(1).claim("b")["rerun"], true);
}

#[test]
fn since_skips_only_committed_support_that_no_change_can_reach() {
    let repo = two_modules();
    repo.commit().remove(".claimant/cache");
    assert_eq!(repo.json(&["verify", "--since=HEAD"]).exits(1).all().len(), 1);
    repo.replace("a.py", "return s", "return s[:9]")
        .json(&["verify", "--since=HEAD"])
        .has(&[("a", "invalidated")]);
    repo.run(&["verify", "--since=nowhere"]).shows(2, &["nowhere"]);
}

#[test]
fn shards_cover_each_claim_once() {
    let repo = two_modules();
    let counts = ["1/3", "2/3", "3/3"]
        .map(|shard| repo.json(&["verify", "--shard", shard]))
        .map(|it| (it.all().len(), it.code));
    assert_eq!(counts, [(1, 0), (1, 1), (0, 0)]);
}

#[test]
fn what_a_call_learns_of_a_file_beside_its_content_counts() {
    use std::fs::{self, File, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let python = r#"
        import os, pathlib
        HERE = pathlib.Path(__file__).resolve().exists()
        def sized(): return sum(e.stat().st_size for e in os.scandir("data/sized")) < 5
        def idle(): return not os.access("data/idle", os.X_OK)
        def plain(): return os.stat("data/plain").st_mode & 0o100 == 0
        def recent(): return os.path.getmtime("data/recent") > 0
        def linked(): return os.readlink("data/link") == "one"
        def flat(): return all(e.is_file() for e in os.scandir("data/flat"))
    "#;
    let script = r#"
        import fs from "node:fs";
        export const sized = () => fs.readdirSync("data/sized").every((e) => fs.statSync(`data/sized/${e}`).size < 5);
        export function idle() { try { fs.accessSync("data/idle", fs.constants.X_OK); } catch { return true; } return false; }
        export const plain = () => (fs.statSync("data/plain").mode & 0o100) === 0;
        export const recent = async () => (await fs.promises.stat("data/recent")).mtimeMs > 0;
        export const linked = () => fs.readlinkSync("data/link") === "one";
        export const flat = () => fs.readdirSync("data/flat", { withFileTypes: true }).every((e) => e.isFile());
    "#;
    for (file, source) in [("m.py", python), ("m.ts", script)] {
        let repo = Repo::new();
        let path = |name: &str| repo.root.join("data").join(name);
        let touch = |path| File::open(path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        for name in ["sized/a", "idle", "plain", "recent", "one", "two", "flat/a"] {
            repo.write(&format!("data/{name}"), "x");
        }
        symlink("one", path("link")).unwrap();
        repo.write(file, source).write("claimant.yaml", "exclude: [/data]");
        let run = |name| fs::set_permissions(path(name), Permissions::from_mode(0o755)).unwrap();
        let edits: [(&str, &dyn Fn()); 6] = [
            ("sized", &|| fs::write(path("sized/a"), "longer").unwrap()),
            ("idle", &|| run("idle")),
            ("plain", &|| run("plain")),
            ("recent", &|| touch(path("recent"))),
            ("linked", &|| {
                fs::remove_file(path("link")).and_then(|()| symlink("two", path("link"))).unwrap()
            }),
            ("flat", &|| {
                fs::remove_file(path("flat/a")).and_then(|()| fs::create_dir(path("flat/a"))).unwrap()
            }),
        ];
        for (name, edit) in edits {
            repo.write(".claimant/empty", "")
                .remove(".claimant")
                .claims(&[(&format!("m.{name}::is"), "f()", "")])
                .verify()
                .passes();
            touch(repo.root.join(file));
            assert_eq!(repo.verify().claim("is")["rerun"], false, "{file} {name}");
            edit();
            assert_eq!(repo.verify().claim("is")["stance"], "refuted", "{file} {name}");
        }
    }
}

#[test]
fn a_clock_that_an_installed_python_package_reads_is_noticed() {
    let package = r#"
        from datetime import datetime, time
        def year(): return datetime.now().year
        def noon(): return time(12).hour
        LOADED = year()
    "#;
    let mut repo = Repo::new();
    let packages = repo.root.join(".libs/site-packages");
    repo.set_env("PYTHONPATH", packages.to_str().unwrap());
    repo.write(".libs/site-packages/almanac.py", package)
        .write("dated.py", "import almanac\ndef f(): return almanac.year() > 2000")
        .write("fixed.py", "import almanac\ndef f(): return almanac.noon() == 12");
    repo.claims(&[("dated.f::dated", "f()", ""), ("fixed.f::fixed", "f()", "")]).verify().passes();
    let again = repo.verify();
    assert_eq!(["dated", "fixed"].map(|name| again.claim(name)["rerun"] == true), [true, false]);
}

#[test]
fn code_that_reaches_a_clock_always_runs_again() {
    let python = r#"
        import datetime
        from time import time as seconds
        def today(): return datetime.date.today()
        def dated(): return today().year > 2000
        def timed(): return seconds() > 0
        def fixed(): return datetime.date(2020, 1, 1).year > 2000
    "#;
    let script = r#"
        const today = () => new Date();
        export const dated = () => today().getFullYear() > 2000;
        export const timed = () => Date.now() > 0;
        export const fixed = () => new Date(2020, 1).getFullYear() > 2000;
    "#;
    for (file, source) in [("m.py", python), ("m.ts", script)] {
        let repo = Repo::new();
        repo.claims(&[
            ("m.dated::dated", "f()", ""),
            ("m.timed::timed", "f()", ""),
            ("m.fixed::fixed", "f()", ""),
        ]);
        repo.write(file, source).verify().passes();
        let again = repo.verify();
        assert_eq!(
            ["dated", "timed", "fixed"].map(|name| again.claim(name)["rerun"] == true),
            [true, true, false]
        );
    }
}

#[test]
fn types_rest_on_the_manifest_that_leads_to_them() {
    let repo = Repo::new();
    repo.write("node_modules/kinds/package.json", r#"{"types": "small.d.ts"}"#)
        .write("node_modules/kinds/small.d.ts", "export type Size = 1 | 2;")
        .write("node_modules/kinds/large.d.ts", "export type Size = 1 | 2 | 30;")
        .write("m.ts", "import type { Size } from 'kinds';\nexport const fits = (size: Size) => size < 10;");
    repo.claims(&[("m.fits::always", "f(size)", "")]).verify().passes();
    repo.replace("node_modules/kinds/package.json", "small", "large");
    repo.verify().refutes("always", serde_json::json!({"size": 30}));
}

#[test]
fn a_cache_serves_in_another_checkout_until_something_there_differs() {
    let [first, second] = [Repo::new(), Repo::new()].map(|mut repo| {
        repo.set_env("PYTHONPATH", repo.root.join("installed").to_str().unwrap());
        repo.set_env("VIRTUAL_ENV", crate::support::tools().join(".venv").to_str().unwrap());
        repo.write(".gitignore", "installed/\nnode_modules/")
            .write("claimant.yaml", "engine: proptest")
            .write("installed/rates.py", "RATE = 2")
            .write("node_modules/rates/index.js", "exports.RATE = 2;")
            .write("a.py", "from rates import RATE\ndef twice(n: int): return RATE * n")
            .write("b.ts", "import { RATE } from 'rates';\nexport const twice = (n: number) => RATE * n;")
            .claims(&[
                ("a.twice::a", "f(n) == 2 * n", ""),
                ("b.twice::b", "f(n) == 2 * n", "domain: {n: [0, 9]}"),
            ])
            .commit();
        repo
    });
    first.verify().passes();
    assert!(first.program("cp").args(["-R", ".claimant"]).arg(&second.root).status().unwrap().success());
    let restored = second.verify();
    assert!(restored.passes().all().iter().all(|claim| claim["rerun"] == false), "{:#}", restored.json);

    second.replace("installed/rates.py", "2", "3").replace("node_modules/rates/index.js", "2", "3");
    second.verify().has(&[("a", "invalidated"), ("b", "invalidated")]);
}
