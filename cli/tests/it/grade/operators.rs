//! What is mutated, and that every mutant is well-formed.

use std::collections::HashSet;

use claimant_python::PythonSyntax;
use claimant_rust::RustSyntax;
use claimant_syntax::Language;
use claimant_typescript::TypeScriptSyntax;

use crate::support::checkout;

/// Each mutant's operator and text, once it is checked.
fn mutate(language: &dyn Language, file: &str, source: &str) -> Vec<(String, String)> {
    let mut seen = HashSet::from([source.to_owned()]);
    let mutations = language.mutations(file, source).unwrap();
    let apply = |mutation: claimant_contract::Mutation| {
        let (before, after) = (&source[..mutation.start as usize], &source[mutation.end as usize..]);
        let text = [before, &mutation.replacement, after].concat();
        let context = format!("{mutation:?} gives\n{text}");
        assert_eq!(language.parse(file, &text).unwrap().first_error(), None, "{context}");
        assert_eq!(text.lines().count(), source.lines().count(), "{context}");
        assert!(seen.insert(text.clone()), "a duplicate: {context}");
        let line = before.matches('\n').count() as u32 + 1;
        assert!(mutation.runs_with.line <= line, "{context}");
        (mutation.operator, text)
    };
    mutations.into_iter().map(apply).collect()
}

#[track_caller]
fn gives(language: &dyn Language, file: &str, cases: &[(&str, &str, &[&str])]) {
    for (source, operator, expected) in cases {
        let mutants = mutate(language, file, source);
        let texts =
            mutants.iter().filter(|(its, _)| its == operator || *operator == "*").map(|(_, text)| text);
        assert_eq!(Vec::from_iter(texts), *expected, "{operator} of {source}");
    }
}

#[test]
fn python_is_mutated_wherever_it_runs_and_nowhere_else() {
    gives(
        &PythonSyntax,
        "m.py",
        &[
            ("a < b <= c", "cmp-boundary", &["a <= b <= c", "a < b < c"]),
            ("a is not b", "eq-flip", &["a is b"]),
            ("a not in b", "membership-flip", &["a in b"]),
            ("a or b or c", "logic-flip", &["(a or b) and c", "(a and b) or c"]),
            ("x = a//b", "arith-flip", &["x = a*b"]),
            (
                "@cache(8)\ndef f(n: Literal[1] = 0): pass",
                "num-offbyone",
                &["@cache(9)\ndef f(n: Literal[1] = 0): pass", "@cache(8)\ndef f(n: Literal[1] = 1): pass"],
            ),
            ("if(a and\n b): pass", "guard-true", &["if(True\n): pass"]),
            ("if(a): pass", "guard-false", &["if False: pass"]),
            ("if False: pass", "*", &["if True: pass"]),
            ("def f(): return None", "*", &[]),
            ("f(\na); g()", "call-removal", &["(None\n); g()", "f(\na); pass"]),
            ("x = f\"{d['k']}\"", "string-change", &["x = \"\"", "x = f\"{d['']}\""]),
            ("x = b''", "string-change", &["x = b'XX'"]),
            ("'doc'\nimport a\n__all__ = ['a']\nT = TypeVar('T')\nx = cast('A', y)", "*", &[]),
            ("if __name__ == '__main__':\n  main(1)\nif TYPE_CHECKING:\n  x = 1", "*", &[]),
        ],
    );
    gives(&PythonSyntax, "setup.py", &[("setup(1)", "*", &[])]);
    gives(&PythonSyntax, "docs/conf.py", &[("x = 1", "*", &[])]);
}

#[test]
fn typescript_is_mutated_wherever_it_runs_and_nowhere_else() {
    gives(
        &TypeScriptSyntax,
        "m.ts",
        &[
            ("x = a+-b", "arith-flip", &["x = a- -b"]),
            ("x = a === b", "eq-flip", &["x = a !== b"]),
            ("f()\na && b && c()", "logic-flip", &["f()\n;(a && b) || c()", "f()\n;(a || b) && c()"]),
            ("x = a ?? b ?? c", "nullish-flip", &["x = (a ?? b) && c", "x = (a && b) ?? c"]),
            ("x = a?.b?.[0]", "optional-chaining", &["x = a.b?.[0]", "x = a?.b[0]"]),
            ("function f() { return {\n} }", "return-undefined", &["function f() { return (undefined\n) }"]),
            ("if (a) f(\n); else g()", "call-removal", &["if (a) ;\n else g()", "if (a) f(\n); else ;"]),
            ("for (;i < n;) {}", "loop-false", &["for (;false;) {}"]),
            ("x = a.filter(f).some(g)", "method-swap", &["x = a.some(g)", "x = a.filter(f).every(g)"]),
            ("'use strict'; import a from 'a'; export * from 'b'; const c = require('c')", "*", &[]),
            ("type A = 1 | 'a'; declare const n: 2; const v = w as 3; module.exports = { v }", "*", &[]),
            ("if (import.meta.vitest) { it(1) }", "*", &[]),
        ],
    );
    gives(&TypeScriptSyntax, "vite.config.ts", &[("x = 1", "*", &[])]);
    gives(&TypeScriptSyntax, "src/app.config.ts", &[("let x = 1", "*", &["let x = 2"])]);
}

#[test]
fn rust_is_mutated_wherever_it_runs_and_nowhere_else() {
    gives(
        &RustSyntax,
        "src/lib.rs",
        &[
            ("const A: bool = b as u8 <= c;", "cmp-boundary", &["const A: bool = (b as u8) < c;"]),
            ("const A: [u8; 2] = t.0;", "*", &[]),
            ("const A: u8 = a**b;", "arith-flip", &["const A: u8 = a/ *b;"]),
            ("fn f() -> Option<u8> { g() }", "*", &["fn f() -> Option<u8> { None }"]),
            ("fn f() { if let A = a {} }", "*", &[]),
            ("#[cfg(test)]\nmod tests { const A: u8 = 1; }\n#[test]\nfn t() { f(1); }", "*", &[]),
            ("#[cfg(not(test))]\nconst A: u8 = 1;", "*", &["#[cfg(not(test))]\nconst A: u8 = 2;"]),
        ],
    );
}

#[test]
fn a_mutation_runs_with_its_statement_its_header_or_its_lambda() {
    let lines = |language: &dyn Language, file, source| -> Vec<_> {
        let mutations = language.mutations(file, source).unwrap().into_iter();
        mutations
            .filter(|it| it.operator == "num-offbyone")
            .map(|it| (it.runs_with.line, it.runs_with.end_line))
            .collect()
    };
    let python = "def f(a=1,\n      b=None):\n    if (a >\n        2):\n        g(3,\n          lambda: 4)\n";
    assert_eq!(lines(&PythonSyntax, "m.py", python), [(1, 2), (3, 4), (5, 6), (6, 6)]);
    let script = "function f(a = 1) {\n  if (a >\n    2) {\n    g(3, () =>\n      4)\n  }\n}\n";
    assert_eq!(lines(&TypeScriptSyntax, "m.js", script), [(1, 7), (2, 3), (4, 5), (5, 5)]);
}

fn expression(random: &mut fastrand::Rng, depth: usize, parts: &Parts) -> String {
    let pick = |random: &mut fastrand::Rng, among: &[&'static str]| *random.choice(among).unwrap();
    if depth == 0 {
        return pick(random, parts.atoms).to_owned();
    }
    let [left, right] = [(); 2].map(|()| expression(random, depth - 1, parts));
    match random.usize(..5) {
        0 => format!("({}{left})", pick(random, parts.prefixes)),
        1 => format!("f({left},\n{right})"),
        2 => format!("({left}{}\n{right})", pick(random, parts.comparisons)),
        _ => format!("{left}{}{right}", pick(random, parts.infixes)),
    }
}

struct Parts {
    atoms: &'static [&'static str],
    prefixes: &'static [&'static str],
    infixes: &'static [&'static str],
    comparisons: &'static [&'static str],
    /// With `@` for each expression.
    template: &'static str,
}

#[test]
fn every_mutant_of_random_code_parses_and_keeps_its_lines() {
    let python = Parts {
        atoms: &["a", "1", "0.5", "True", "'é'", "'''x\ny'''", "[a,\nb]", "-b", "a.lower()"],
        prefixes: &["not ", "-", "~"],
        infixes: &["+", "-", "*", "//", "%", " and ", " or ", "|", "&"],
        comparisons: &["<", ">=", "==", " in ", " is not "],
        template: "def f(a=@):\n    while @:\n        if @: break\n        a.b += @; g(@)\n    return @\n",
    };
    let script = Parts {
        atoms: &["a", "1", "2n", "true", "'é'", "`x\n${a}`", "[a,\nb]", "a?.b", "a.trim()"],
        prefixes: &["!", "- ", "~"],
        infixes: &["+", " - ", "*", "%", "&&", "||", "|", "&"],
        comparisons: &["<=", ">=", "===", "!="],
        template: "function f(a = @) {\n  while (@) {\n    if (@) continue\n    a.b += @\n    g(@)\n  }\n  return @\n}\n",
    };
    let rust = Parts {
        atoms: &["a", "1u8", "0.5", "true", "\"é\"", "\"x\ny\"", "*b", "a.min(b)"],
        prefixes: &["!", "-"],
        infixes: &["+", "-", "*", "%", "&&", "||", "|", "^"],
        comparisons: &["<=", ">=", "==", "!="],
        template: "fn f() -> u8 {\n    while @ {\n        if @ { break; }\n        a += @;\n        g(@);\n    }\n    @\n}\n",
    };
    let languages: [(&dyn Language, _, _); 3] =
        [(&PythonSyntax, "m.py", python), (&TypeScriptSyntax, "m.ts", script), (&RustSyntax, "m.rs", rust)];
    let mut random = fastrand::Rng::with_seed(6);
    for (language, file, parts) in languages {
        let mut count = 0;
        for _ in 0..15 {
            let mut pieces = parts.template.split('@');
            let start = pieces.next().unwrap().to_owned();
            let source = pieces.fold(start, |source, piece| {
                source + &expression(&mut random, 2, &parts).replace('\n', "\n        ") + piece
            });
            assert_eq!(language.parse(file, &source).unwrap().first_error(), None, "{source}");
            count += mutate(language, file, &source).len();
        }
        assert!(count > 400, "{file}: {count}");
    }
}

#[test]
fn every_mutant_of_real_code_parses_and_keeps_its_lines() {
    let files: [(&dyn Language, _); 3] = [
        (&PythonSyntax, "bench/proofs/python/plain.py"),
        (&TypeScriptSyntax, "bench/proofs/typescript/plain.ts"),
        (&RustSyntax, "core/workspace/src/shard.rs"),
    ];
    for (language, file) in files {
        assert!(!mutate(language, file, &std::fs::read_to_string(checkout().join(file)).unwrap()).is_empty());
    }
}
