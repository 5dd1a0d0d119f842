//! Code that misbehaves gets its verdict, and takes nothing else down with it.

// Capability: verify

use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use crate::support::Repo;

const PYTHON: &str = r#"
    import ctypes, os, socket, subprocess, sys, tempfile, time

    def fine(n: int) -> int:
        return n
    def prints(n: int) -> int:
        print("{" * 5000)
        os.write(2, b"\xff\x1b[2J" * 100)
        return n
    def reads(n: int) -> int:
        return n + len(sys.stdin.read())
    def exits(n: int) -> int:
        if n > 9:
            sys.exit(0)
        return n
    def crashes(n: int) -> int:
        if n > 9:
            ctypes.string_at(0)
        return n
    def hangs(n: int) -> int:
        while n == 7:
            pass
        return n
    def eats(n: int) -> int:
        hoard = []
        while n == 7:
            hoard.append(b"x" * 10_000_000)
        return n
    def deletes(n: int) -> int:
        try:
            os.remove("precious.txt")
        except BaseException:
            pass
        return n
    def spawns(n: int) -> int:
        return subprocess.call(["true"]) + n
    def listens(n: int) -> int:
        with socket.socket() as server:
            server.bind(("127.0.0.1", 0))
        return n
    def scratches(n: int) -> int:
        with tempfile.NamedTemporaryFile() as file:
            file.write(b"x")
        return n
    calls = 0
    def tires(n: int) -> int:
        global calls
        calls += 1
        return n if calls < 20 else -1
    warm = False
    def warms(n: int) -> int:
        global warm
        if not warm:
            time.sleep(0.7)
            warm = True
        return n
"#;

const TYPESCRIPT: &str = r#"
    import { execSync } from "node:child_process";
    import { readFileSync, unlinkSync, writeFileSync } from "node:fs";
    import { createServer } from "node:net";
    import { tmpdir } from "node:os";

    export const fine = (n: number) => n;
    export function prints(n: number) { console.log("{".repeat(5000)); console.error("\x1b[2J"); return n; }
    export const reads = (n: number) => n + readFileSync(0).length;
    export function exits(n: number) { if (n > 9) process.exit(0); return n; }
    export function crashes(n: number) { if (n > 9) process.abort(); return n; }
    export function hangs(n: number) { while (n === 7); return n; }
    export function eats(n: number) { const hoard = []; while (n === 7) hoard.push(Buffer.alloc(1e7, 1)); return n; }
    export function deletes(n: number) { try { unlinkSync("precious.txt"); } catch {} return n; }
    export const spawns = (n: number) => execSync("true").length + n;
    export function listens(n: number) { createServer().listen(0, "127.0.0.1").close(); return n; }
    export function scratches(n: number) { writeFileSync(`${tmpdir()}/file`, "x"); return n; }
    let calls = 0;
    export const tires = (n: number) => (++calls < 20 ? n : -1);
    let warm = false;
    export function warms(n: number) {
      if (!warm) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 700);
      warm = true;
      return n;
    }
"#;

const RANGE: &str = "domain: {n: 'int[0, 50]'}";

fn each_language(functions: &[&str], config: &str, check: impl Fn(&Repo)) {
    let ids: Vec<_> = functions.iter().map(|function| format!("m.{function}::{function}")).collect();
    let claims: Vec<_> = ids.iter().map(|id| (id.as_str(), "f(n) == n", RANGE)).collect();
    for (file, source) in [("m.py", PYTHON), ("m.ts", TYPESCRIPT)] {
        check(
            Repo::new()
                .write(file, source)
                .write("precious.txt", "keep")
                .write("claimant.yaml", config)
                .claims(&claims),
        );
    }
}

#[test]
fn printing_and_reading_stdin_disturb_nothing() {
    each_language(&["prints", "reads"], "", |repo| {
        repo.verify().passes();
        repo.claims(&[("m.prints::false", "f(n) < 30", RANGE)]);
        let run = repo.run(&["verify", "prints"]);
        assert!(
            run.shows(1, &["n = 30"]).stdout.len() < 3000 && !run.stdout.contains('\x1b'),
            "{}",
            run.stdout
        );
    });
}

#[test]
fn an_exit_or_a_crash_falsifies() {
    each_language(&["crashes", "exits", "fine"], "", |repo| {
        repo.verify()
            .refutes("exits", json!({"n": 10}))
            .refutes("crashes", json!({"n": 10}))
            .says("crashes", "SIG")
            .supports(&["fine"]);
    });
}

// Requirement: A verdict is earned
// Scenario: A hang is not a pass
// GIVEN a function that never returns for some input
// WHEN its claim is verified
// THEN the verdict is unknown, and names the input
#[test]
fn a_hang_is_unknown_with_its_input() {
    each_language(&["fine", "hangs", "reads"], "timeout: 1", |repo| {
        let verified = repo.json(&["verify", "--lenient"]);
        verified
            .exits(1)
            .has(&[("hangs", "unknown:timeout")])
            .says("hangs", "n = 7")
            .supports(&["fine", "reads"]);
    });
}

#[test]
fn eating_memory_is_unknown_with_its_input() {
    each_language(&["eats", "fine"], "memory: 300\ntimeout: 60", |repo| {
        repo.verify().has(&[("eats", "unknown:memory")]).says("eats", "n = 7").supports(&["fine"]);
    });
}

#[test]
fn a_slow_first_call_is_not_a_failure() {
    each_language(&["warms"], "timeout: 3", |repo| {
        assert_eq!(repo.verify().passes().claim("warms")["n"], 51)
    });
}

#[test]
fn a_failure_that_does_not_repeat_is_flaky() {
    each_language(&["tires"], "", |repo| {
        assert!(repo.verify().has(&[("tires", "unknown:flaky")]).claim("tires")["counterexample"].is_null());
    });
}

// Requirement: Checking does no harm
// Scenario: Effects are refused
// GIVEN functions that reach outside their scratch folder
// WHEN their claims are verified
// THEN each is skipped for its effect
#[test]
fn effects_are_refused_even_when_the_code_catches_that() {
    each_language(&["deletes", "listens", "scratches", "spawns"], "", |repo| {
        let refused = "skipped:effects";
        repo.verify()
            .has(&[("deletes", refused), ("listens", refused), ("spawns", refused)])
            .supports(&["scratches"]);
        assert!(repo.exists("precious.txt"));
    });
}

#[test]
fn an_allowed_effect_happens_and_is_never_reused() {
    each_language(&[], "", |repo| {
        repo.claims(&[("m.deletes::allowed", "f(n) == n", &format!("{RANGE}, effects: allow"))])
            .verify()
            .passes();
        assert!(!repo.exists("precious.txt"));
        repo.verify().passes();
        assert_eq!(repo.verify().passes().claim("allowed")["rerun"], true);
    });
}

#[test]
fn a_module_that_does_not_import_is_skipped_and_the_others_finish() {
    let repo = Repo::new();
    repo.write("a.py", "import no_such_package\n\ndef f(n: int) -> int:\n    return n");
    repo.write("b.ts", "throw new Error('broken');\nexport const f = (n: number) => n;");
    repo.write("c.py", "def f(n: int) -> int\n    return n")
        .write("d.py", "def f(n: int) -> int:\n    return n");
    repo.claims(&["a.f::a", "b.f::b", "c.f::c", "d.f::d"].map(|id| (id, "f(n) == n", RANGE)));
    let verified = repo.verify();
    verified
        .has(&[("a", "skipped:import"), ("b", "skipped:import"), ("c", "skipped:import")])
        .supports(&["d"]);
    verified.says("a", "no_such_package").says("b", "broken");
}

// Requirement: Checking does no harm
// Scenario: No child outlives a run
// GIVEN a run in the middle of a call
// WHEN it is interrupted or killed
// THEN its runner ends too
#[test]
fn no_child_outlives_an_interrupt_or_a_kill() {
    let source = r#"
        import os, subprocess
        def stuck(n: int) -> int:
            child = subprocess.Popen(["sleep", "60"])
            with open("pids.tmp", "w") as file:
                file.write(f"{os.getpid()} {child.pid} {os.environ['TMPDIR']}")
            os.rename("pids.tmp", "pids")
            while True:
                pass
    "#;
    let eventually = |condition: &dyn Fn() -> bool| {
        (0..600).any(|_| condition() || (std::thread::sleep(Duration::from_millis(50)), false).1)
    };
    for (signal, code) in [("INT", Some(130)), ("KILL", None)] {
        let repo = Repo::new();
        repo.write("m.py", source).claims(&[("m.stuck::ends", "f(1) == 1", "effects: allow, timeout: 600")]);
        let mut claimant = repo.command(&["verify"]).stdout(Stdio::null()).spawn().unwrap();
        assert!(eventually(&|| repo.exists("pids")));
        assert!(
            repo.program("sh")
                .args(["-c", &format!("kill -s {signal} {}", claimant.id())])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(claimant.wait().unwrap().code(), code);
        let noted = repo.read("pids");
        let [runner, child, scratch] = noted.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("{noted}")
        };
        let is_gone = |pid: &str| {
            let state = repo.program("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
            state.is_empty() || state.starts_with(b"Z")
        };
        assert!(eventually(&|| is_gone(runner) && is_gone(child) && !std::path::Path::new(scratch).exists()));
        assert!(repo.records().is_empty());
    }
}

#[test]
fn one_inputs_calls_are_made_back_to_back_when_the_code_can_tell() {
    let python = r#"
        last = None
        def repeats(n: int) -> int:
            global last
            again, last = last == n, n
            return -1 if again else n
        def put(n: int) -> None:
            global last
            last = n
        def get() -> int:
            return last
    "#;
    let typescript = r#"
        const DIGIT = /7/g;
        let last: number;
        export const repeats = (n: number) => DIGIT.test(String(n));
        export function put(n: number) { last = n; }
        export const get = () => last;
    "#;
    for (file, source) in [("m.py", python), ("m.ts", typescript)] {
        let repo = Repo::new();
        repo.write(file, source).claims(&[
            ("m.repeats::same_twice", "f(n) == f(n)", "domain: {n: nat}"),
            ("m.put::then_get", "f(n) is None and get() == n", "domain: {n: nat}"),
        ]);
        repo.verify().has(&[("same_twice", "falsified"), ("then_get", "holds")]);
    }
}
