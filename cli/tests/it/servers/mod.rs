//! The language server in Neovim, the MCP server under the official SDK's client, and the small conveniences.

use std::process::Stdio;

use serde_json::{Value as Json, json};

use crate::support::{Repo, Run, checkout, tools};

const BINARY: &str = env!("CARGO_BIN_EXE_claimant");

fn shop() -> Repo {
    let repo = Repo::with_engines();
    let source = "
        def fee(cents: int) -> int:
            return cents // 10

        def load(path: str):
            try:
                return int(path)
            except Exception:
                pass
    ";
    repo.write("fees.py", source).claims(&[("fees.fee::never_negative", "f(cents) >= 0", "")]);
    repo
}

/// What the script, which lies beside this file, prints as JSON.
fn drive(repo: &Repo, program: &str, args: impl FnOnce(&str) -> Vec<String>, script: &str) -> Json {
    let script = checkout().join("cli/tests/it/servers").join(script);
    let mut command = repo.program(program);
    command.args(args(script.to_str().unwrap())).env("CLAIMANT", BINARY).env("TOOLS", tools());
    let run = Run::from(command.output().unwrap());
    serde_json::from_str(&run.stdout)
        .unwrap_or_else(|error| panic!("{error}\n{}\n{}", run.stdout, run.stderr))
}

#[test]
fn an_editor_is_told_of_verdicts_and_findings_and_runs_code_only_on_request() {
    let repo = shop();
    repo.write("claimant.yaml", "adapters: [{command: [sh, -c, 'touch started']}]");
    let headless = |script: &str| ["--headless", "--clean", "-n", "-S", script].map(String::from).to_vec();
    let seen = drive(&repo, "nvim", headless, "editor.lua");
    assert_eq!(seen["ran_unasked"], false);
    assert_eq!(
        seen["before"],
        json!({"claims": ["2 unchecked"], "source": ["6 silent-failure"]}),
        "{seen:#}"
    );
    assert_eq!(seen["action"], "claimant: verify fees.fee");
    assert_eq!(
        seen["after"],
        json!({"claims": ["2 falsified"], "source": ["0 falsified", "6 silent-failure"]})
    );
    for hover in seen["hovers"].as_array().unwrap() {
        assert!(hover.as_str().unwrap().contains("never_negative: falsified at cents = -1"), "{hover}");
    }
    assert_eq!(seen["keys"], json!(["fees.fee", "fees.load"]));
    assert_eq!(seen["mended"], json!({"claims": {}, "source": ["6 silent-failure"]}));
    assert_eq!(seen["broken"][0].as_str().map(|it| it.ends_with("could-not-run")), Some(true), "{seen:#}");
    assert_eq!(seen["exit"], 0);
}

#[test]
fn an_agent_can_close_the_loop_and_cannot_accept() {
    let mut repo = shop();
    repo.write("test_fees.py", "from fees import fee\ndef test_fee():\n    assert fee(0) == 0").commit();
    let calls = json!([
        ["verify", {}],
        ["try", {"key": "fee", "statement": "-1 < f(cents)", "domain": {"cents": "int[0, 99]"}}],
        ["suggest", {"selectors": ["fees.fee"]}],
        ["show", {"key": "fee"}],
        ["check", {"gate": "silent-failure"}],
        ["grade", {"paths": ["fees.py"]}],
        ["touched", {"since": "HEAD"}],
        ["check", {"paths": ["--update-baseline"]}],
        ["verify", {"lenient": true}],
        ["accept", {"key": "fees.fee::never_negative"}],
    ]);
    repo.set_env("CALLS", &calls.to_string());
    let seen = drive(&repo, "node", |script| vec![script.to_owned()], "agent.cjs");
    assert_eq!(seen["tools"], json!(["verify", "try", "suggest", "show", "check", "grade", "touched"]));
    let expected = [
        ("FAILED", "cents = -1"),
        ("PASSED", "proven"),
        ("PASSED", "fees.fee"),
        ("PASSED", "falsified"),
        ("PASSED", "fees.py:7"),
        ("PASSED", "cents // 11"),
        ("error: COULD NOT RUN", "specs"),
        ("error: COULD NOT RUN", "--update-baseline"),
        ("error: unknown field", "lenient"),
        ("refused", "there is no tool `accept`"),
    ];
    for (at, (start, fragment)) in expected.into_iter().enumerate() {
        let answer = seen["answers"][at].as_str().unwrap();
        assert!(answer.starts_with(start) && answer.contains(fragment), "{}: {answer}", calls[at]);
    }
    assert!(!repo.exists(".claimant/baseline.jsonl"));
}

#[test]
fn doctor_says_what_is_missing_and_fails_only_on_what_is_needed() {
    let repo = Repo::new();
    repo.write("a.py", "raise SystemExit").write("b.ts", "throw 1;");
    repo.run(&["doctor"])
        .shows(0, &["Python 3.", "Node ", "hypothesis is not installed", "this is no repository"]);
    repo.write("claimant.yaml", "engine: hypothesis").run(&["doctor"]).shows(1, &["✗ python engine"]);
    repo.write("claimant.yaml", "tests: {command: make check}").run(&["doctor"]).shows(0, &["make check"]);
    let configured = Repo::with_engines();
    configured.write("a.py", "").write("claimant.yaml", "tests: {framework: unittest}");
    configured.run(&["doctor"]).shows(0, &["unittest"]);
    shop().run(&["doctor"]).shows(0, &["✓ python engine", "✓ python solver", "pytest"]);
}

#[test]
fn bash_completes_commands_and_flags() {
    let script = r#"source <("$0" completions bash); COMP_WORDS=(claimant verify --sha); COMP_CWORD=2
        _claimant claimant --sha verify; echo "${COMPREPLY[@]}""#;
    Run::from(Repo::new().program("bash").args(["-c", script, BINARY]).output().unwrap())
        .shows(0, &["--shard"]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let repo = shop();
    for (args, code) in
        [(&["verify"][..], 1), (&["ci", "--format", "sarif"], 1), (&["completions", "zsh"], 0)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::from(repo.command(args).stdout(writer).stderr(Stdio::piped()).output().unwrap());
        assert_eq!((run.code, run.stderr.as_str()), (code, ""), "{args:?}");
    }
}

#[test]
fn colour_follows_the_usual_variables() {
    let repo = shop();
    let print = |no_color| {
        repo.command(&["check"]).env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color).output().unwrap()
    };
    assert_eq!(["", "1"].map(|it| print(it).stdout.contains(&0x1b)), [true, false]);
}

#[test]
fn every_command_s_help_has_examples() {
    let repo = Repo::new();
    let help = repo.run(&["--help"]).stdout;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let commands: Vec<_> = listed.filter(|command| *command != "help").collect();
    let lacks_examples = |command: &&&str| !repo.run(&[command, "--help"]).stdout.contains("\n  claimant ");
    assert!(commands.len() > 20, "{help}");
    assert_eq!(commands.iter().filter(lacks_examples).collect::<Vec<_>>(), [&""; 0]);
}
