//! Records and reports hold no values of the environment and no absolute paths.

use crate::support::{Repo, tools};

const SECRET: &str = "s3cr3t-t0ken";

#[test]
fn what_the_code_says_is_redacted_in_every_report() {
    let mut repo = Repo::new();
    repo.set_env("APP_TOKEN", SECRET);
    repo.write(
        "m.py",
        "
        import json, os, tempfile
        def boom(n: bool):
            print(os.environ['APP_TOKEN'])
            raise ValueError(f\"{os.environ['APP_TOKEN']} {__file__} {tempfile.gettempdir()} {json.__file__}\")
        def tell(n: bool):
            return os.environ['APP_TOKEN'] + __file__
        ",
    );
    repo.write("t.js", "exports.boom = () => { throw new Error(process.env.APP_TOKEN + new Error().stack) }");
    repo.write("test_m.py", "import unittest, m\nclass T(unittest.TestCase):\n    def test(self): m.boom(1)");
    repo.claims(&[
        ("m.boom::a", "f(n) == 1", ""),
        ("m.tell::a", "f(n) == 1", ""),
        ("t.boom::a", "f() == 1", ""),
    ]);
    repo.run(&["verify"]).shows(1, &["ValueError: $APP_TOKEN ./m.py $TMPDIR/", "/json/__init__.py"]);

    let formats = ["text", "json", "quickfix", "sarif", "junit", "github", "markdown"];
    let others =
        ["equiv m.tell m.boom --format json", "grade m.py --format json", "dashboard --out page.html"];
    let commands = formats.map(|format| format!("verify --format {format}")).into_iter();
    let mut reports = Vec::from_iter(commands.chain(others.map(String::from)).map(|command| {
        let run = repo.run(&Vec::from_iter(command.split(' ')));
        assert!(run.stdout.contains("TOKEN") || command.contains("page.html"), "{command}: {}", run.stdout);
        run.stdout + &run.stderr
    }));
    reports.extend(repo.records().into_values().chain([repo.read("page.html")]));
    let python = tools().join(".venv/bin/python").canonicalize().unwrap();
    let library = python.ancestors().nth(2).unwrap().join("lib/python");
    let library = library.to_str().unwrap();
    let above = repo.root.parent().unwrap().to_str().unwrap();
    assert_eq!(reports.iter().find(|it| [SECRET, above, library].iter().any(|leak| it.contains(leak))), None);
}
