//! Faults that random inputs miss, and the report of what no input reached.

use serde_json::{Value as Json, json};

use crate::support::{Repo, checkout};

/// The benchmark's faults that are marked `quick` are all found, in one language.
fn finds_the_quick_faults(extension: &str) {
    let listed = std::fs::read_to_string(checkout().join("bench/faults/planted.yaml")).unwrap();
    let mut faults: Vec<Json> = serde_yaml::from_str(&listed).unwrap();
    faults.retain(|fault| fault["quick"] == true);
    let (repo, mut claims) = (Repo::new(), serde_json::Map::new());
    for fault in &faults {
        let name = fault["name"].as_str().unwrap();
        repo.write_bytes(&format!("{name}.{extension}"), fault[extension].as_str().unwrap().as_bytes());
        let claim = json!({"name": name, "statement": fault["statement"], "domain": fault["domain"]});
        claims.insert(format!("{name}.{name}"), json!({"claims": [claim]}));
    }
    repo.write("claimant.yaml", "solver: off").write("all.claims.yaml", &Json::from(claims).to_string());
    let expected: Vec<_> =
        faults.iter().map(|fault| (fault["name"].as_str().unwrap(), "falsified")).collect();
    assert!(expected.len() >= 10);
    repo.verify().has(&expected);
}

#[test]
fn planted_faults_are_found_in_python() {
    finds_the_quick_faults("py");
}

#[test]
fn planted_faults_are_found_in_typescript() {
    finds_the_quick_faults("ts");
}

const PYTHON: &str = "
    def fee(grams: int) -> int:
        if grams < 0:
            why = 'negative'
            raise ValueError(why)
        if grams > 5000:
            return 900
        return 400";

const TYPESCRIPT: &str = "
    export function fee(grams: number): number {
      if (grams < 0) {
        const why: string = 'negative'
        throw new Error(why) }
      if (grams > 5000)
        return 900
      return 400
    }";

#[test]
fn unreached_lines_are_reported_and_reused_but_not_recorded() {
    for (file, source) in [("post.py", PYTHON), ("post.ts", TYPESCRIPT)] {
        let repo = Repo::new();
        repo.write(file, source).claims(&[
            ("post.fee::light", "f(grams) == 400", "domain: {grams: 'int[0, 4000]'}"),
            ("post.fee::positive", "f(grams) > 0", "domain: {grams: nat}"),
            ("post.fee::total", "raises(f(grams)) == (grams < 0)", "domain: {grams: int}"),
        ]);
        let first = repo.read(file).lines().position(|line| line.contains("fee(")).unwrap() + 1;
        let [why, raise, heavy] = [2, 3, 5].map(|below| first + below);
        for rerun in [true, false] {
            let verified = repo.verify();
            assert_eq!(verified.passes().claim("light")["rerun"], rerun, "{file}");
            assert_eq!(verified.claim("light")["unreached"], json!([why, raise, heavy]), "{file}");
            assert_eq!(verified.claim("positive")["unreached"], json!([why, raise]), "{file}");
            assert_eq!(verified.claim("total")["unreached"], Json::Null, "{file}");
        }
        repo.run(&["verify"]).shows(0, &[&format!("no input reached code on lines {why}-{raise}, {heavy}")]);
        assert!(repo.records().values().all(|record| !record.contains("reached")), "{file}");
    }
}

#[test]
fn marks_do_not_change_what_javascript_does() {
    let source = "
        import { max } from './other.js'
        export default (x) => x > 0 ? max(x, 1) : x < 0 && max(-x, 1) || 0
        export function walk(n) {
          let total = 0
          outer: for (let i = 0; i < n; i++)
            for (const j of [0, 1]) if (j) continue outer; else if (i % 2) total += twice(1)
            else max(0, 0)
          max(0, 0)
          switch (n % 2) { case 0: case 5: break; default: total += 0 }
          return total
          function twice(k) { return k ?? 0 ? 2 * k : 0 }
        }
        const sign = (x) => x < 0 ? -1 : 1
        export const copied = (x) => new Function(`return ${sign}`)()(x)";
    let repo = Repo::new();
    repo.write("other.js", "export const max = Math.max").write("odd.js", source).claims(&[
        ("odd.default::size", "f(x) == abs(x)", "domain: {x: 'int[-9, 9]'}"),
        ("odd.walk::evens", "f(n) == n - n % 2", "domain: {n: 'int[0, 9]'}"),
        ("odd.copied::sign", "f(x) * x == abs(x)", "domain: {x: 'int[-9, 9]'}"),
    ]);
    repo.verify().passes();
}

#[test]
fn sets_and_records_come_in_other_orders() {
    let repo = Repo::new();
    repo.write(
        "m.ts",
        "export const first = (size: { width: number; height: number }) => Object.values(size)[0];
         export const lead = (all: { a: boolean; b: boolean }[]) => all.map((it) => Object.keys(it)[0]);
         export const flags = (it: { a: boolean; b: boolean }) => Object.keys(it).join('');
         export const joined = (names: Set<'a' | 'b' | 'c'>) => [...names].join('');
         export const wide = (size: { width: number; height: number }) => size.width < 500;",
    );
    repo.claims(&[
        ("m.first::drawn", "f(size) == size['width']", ""),
        ("m.lead::nested", "'b' not in f(all)", ""),
        ("m.flags::whole", "f(it) == 'ab'", ""),
        ("m.joined::set", "f(names) != 'bca'", ""),
        ("m.wide::any_order", "f(size)", ""),
    ]);
    let refuted = ["drawn", "nested", "whole", "set", "any_order"].map(|name| (name, "falsified"));
    repo.verify().has(&refuted).refutes("drawn", json!({"size": {"height": 1.0, "width": 0.0}}));
    // The pins keep their order.
    repo.json(&["verify", "--force", "--trials", "1"]).has(&refuted);
    repo.run(&["verify", "wide"]).shows(1, &["'width': 500.0, 'height': 0.0"]);
}
