//! Input past a stated limit is refused clearly, under a cap on memory.

use std::fs::File;

use crate::support::{Repo, Run};

const DEEP: usize = 10_000;
const TOO_DEEP: &str = "nests more than 2,000 levels deep";

fn capped(repo: &Repo, command: &str) -> Run {
    let line = format!("ulimit -d 1500000; exec \"$0\" --jobs 2 {command}");
    repo.program("sh").args(["-c", &line, env!("CARGO_BIN_EXE_claimant")]).output().unwrap().into()
}

#[test]
fn an_alias_bomb_is_refused_in_each_kind_of_file() {
    let keys: String = (0..2000).map(|at| format!("k{at}: 1, ")).collect();
    let bomb = format!("x-a: &a {{{keys}}}\nx-b: [{}]\n", "{<<: *a}, ".repeat(100_000));
    for file in ["a.claims.yaml", "claimant.yaml", ".claimant/records/m.f.yaml", ".claimant/mathema.yaml"] {
        capped(Repo::new().write(file, &bomb), "verify").shows(2, &[&format!("{file}:2"), "250,000 values"]);
    }
    let repo = Repo::new();
    repo.write(".claimant/records/m.f.yaml", &format!("m.f: {}", "[".repeat(1_000_000)));
    capped(&repo, "verify").shows(2, &["m.f.yaml:1", "too deeply"]);
}

#[test]
fn a_source_that_nests_too_deeply_is_refused() {
    let repo = Repo::new();
    repo.write("p.py", &format!("def deep(n):\n    return {}0", "1 if n else ".repeat(DEEP)));
    repo.write("t.ts", &format!("export const deep = (n) => {}n{}", "[".repeat(DEEP), "]".repeat(DEEP)));
    repo.write("r.rs", &format!("pub fn deep() {}{}", "{".repeat(DEEP), "}".repeat(DEEP)));
    repo.claims(&[("p.deep::a", "f(1) == 1", "")]);
    capped(&repo, "check").shows(1, &["p.py:2", "t.ts:1", "r.rs:1", TOO_DEEP]);
    capped(&repo, "verify").shows(1, &["skipped:import", TOO_DEEP]);
    capped(&repo, "grade").shows(2, &["p.py", "t.ts", "r.rs", TOO_DEEP]);
    repo.replace("t.ts", "export", "/** @claim a: f(1) == 1 */\nexport");
    capped(&repo, "verify").shows(2, &["t.ts:1", TOO_DEEP]);
}

#[test]
fn a_function_that_imports_such_a_source_is_refused() {
    let repo = Repo::new();
    repo.write(
        "m.ts",
        "import { deep, N } from './t';\nexport const same = (n: N, m: number) => (deep ? m : n);",
    );
    repo.claims(&[("m.same::a", "f(1, m) == m", "")]);
    for (open, close) in [("[", "]"), ("{a: 1, b: ", "}"), ("n ? 1 : ", ""), ("!", ""), ("(a, b) => ", "")] {
        let value = format!("{}n{}", open.repeat(DEEP), close.repeat(DEEP));
        repo.write("t.ts", &format!("export type N = number;\nexport const deep = (n: N) => ({value});"));
        capped(&repo, "verify")
            .shows(1, &["skipped:import", "t.ts:2", &format!("SyntaxError: it {TOO_DEEP}")]);
    }
}

#[test]
fn a_long_chain_is_not_deep() {
    let repo = Repo::new();
    let names: String = (0..DEEP / 2).map(|at| format!(" | 'n{at}'")).collect();
    capped(repo.write("t.ts", &format!("export type Name ={names};")), "check").shows(0, &[]);
}

#[test]
fn a_huge_source_or_an_endless_file_is_not_read() {
    let repo = Repo::new();
    repo.write("m.py", "def one(): return 1").claims(&[("m.one::is", "f() == 1", "")]);
    File::create(repo.root.join("huge.py")).unwrap().set_len(2 << 30).unwrap();
    capped(&repo, "verify").shows(0, &["huge.py:1", "larger than 16 MB"]);
    capped(&repo, "grade").shows(2, &["huge.py", "larger than 16 MB"]);
    std::os::unix::fs::symlink("/dev/zero", repo.root.join(".claimant/records/zero.yaml")).unwrap();
    capped(&repo, "verify").shows(2, &["zero.yaml", "not a regular file"]);
}

#[test]
fn an_endless_line_from_an_adapter_is_cut_off() {
    let repo = Repo::new();
    repo.write("claimant.yaml", "adapters: [{command: [sh, -c, 'cat /dev/zero >&4']}]");
    capped(&repo, "verify").shows(2, &["longer than 32 MB"]);
}
