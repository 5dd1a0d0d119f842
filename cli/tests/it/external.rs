//! Adapters that `claimant.yaml` registers, with the worked Ruby one and faulty proxies of it.

use serde_json::json;

use crate::support::{Repo, checkout};

const PRICING: &str = r#"
    # Claims:
    #   never_more: f(cents, pct) <= cents
    #     domain: {cents: nat, pct: [0, 100]}
    #
    # @param cents [Integer]
    # @param pct [Integer]
    def discounted(cents, pct)
      cents - cents * pct / 100
    end
"#;

/// A repository with the Ruby adapter in `tools/`, registered.
pub fn with_ruby() -> Repo {
    let mut repo = Repo::new();
    repo.set_env("XDG_CACHE_HOME", repo.root.with_file_name("cache").to_str().unwrap());
    for file in ["adapter.rb", "fixture/fixture.rb"] {
        let example = checkout().join("examples/adapters/ruby").join(file);
        repo.write_bytes(&format!("tools/{file}"), &std::fs::read(example).unwrap());
    }
    repo.write("tools/proxy.py", include_str!("proxy.py"));
    register(&repo, "command: [ruby, tools/adapter.rb]");
    repo
}

fn register(repo: &Repo, entry: &str) {
    repo.write("claimant.yaml", &format!("exclude: [tools]\ntrials: 100\nadapters: [{{{entry}}}]"));
}

/// Puts `proxy.py` in front of the Ruby adapter.
pub fn give_fault(repo: &Repo, fault: &str, fields: &str) {
    register(repo, &format!("command: [python3, tools/proxy.py, {fault}, ruby, tools/adapter.rb], {fields}"));
}

#[test]
fn the_least_adapter_gets_the_whole_loop() {
    let repo = with_ruby();
    repo.write("lib/pricing.rb", PRICING);
    repo.verify().passes();
    assert_eq!(repo.record("pricing.discounted")["identity"]["language"], "ruby");
    assert_eq!(repo.verify().claim("never_more")["rerun"], false);
    repo.run(&["try", "ruby:discounted", "f(cents, 0) == cents"]).shows(0, &["holds"]);
    assert!(repo.run(&["suggest", "pricing"]).stdout.contains("discounted"));
    repo.run(&["adapter", "list"]).shows(0, &["ruby", "subprocess", "*.rb", "python"]);

    repo.replace("lib/pricing.rb", "cents - cents * pct / 100", "pct == 37 ? cents + 1 : cents");
    repo.verify().has(&[("never_more", "invalidated")]).refutes("never_more", json!({"cents": 0, "pct": 37}));
}

#[test]
fn constants_classes_and_optional_parameters_come_from_the_index() {
    let repo = with_ruby();
    repo.write("torn.rb", "def torn(x").write("loud.rb", "raise 'boom'\ndef loud(x) = x").write(
        "limits.rb",
        "
        LIMIT = 10
        class TooMuch < StandardError; end
        # @param a [Integer]
        # @param b [Integer]
        # @param c [Integer]
        def total(a, b = 1, c = 2, strict: false)
          raise TooMuch if strict && a > LIMIT
          [a + b + c, LIMIT].min
        end
        ",
    );
    repo.claims(&[
        ("total::bounded", "f(a, b, c) <= LIMIT", ""),
        ("total::strict", "raises(f(a, strict=True), TooMuch)", "domain: {a: [11, 999]}"),
        ("torn.torn::torn", "f(1) == 1", ""),
        ("loud.loud::loud", "f(1) == 1", ""),
    ]);
    let verified = repo.verify();
    verified.supports(&["bounded", "strict"]).has(&[("torn", "skipped:import"), ("loud", "skipped:import")]);
}

#[test]
fn the_example_verifies() {
    let repo = with_ruby();
    repo.write("pricing.rb", include_str!("../../../examples/adapters/ruby/pricing.rb"));
    repo.verify().passes();
}

#[test]
fn an_unchanged_run_starts_nothing_and_a_changed_adapter_runs_again() {
    let repo = with_ruby();
    let log = repo.root.with_file_name("starts");
    repo.write("tools/start.sh", &format!("echo >> '{}'\nexec ruby \"$1\"", log.display()));
    register(&repo, "command: [sh, tools/start.sh, tools/adapter.rb]");
    repo.write("pricing.rb", PRICING).verify().passes();
    let starts = std::fs::read(&log).unwrap().len();
    repo.verify().passes();
    assert_eq!(std::fs::read(&log).unwrap().len(), starts);
    repo.replace("tools/adapter.rb", "# A claimant", "# The claimant");
    assert_eq!(repo.verify().claim("never_more")["rerun"], true);
}

#[test]
fn effects_are_followed_through_the_index() {
    let repo = with_ruby();
    repo.write("store.rb", "def save(x) = File.write('saved.txt', x)");
    repo.write("shop.rb", "require_relative 'store'\ndef buy(x) = save(x) && x\ndef price(x) = x");
    let domain = "domain: {x: 'int[0, 3]'}";
    repo.claims(&[("buy::buys", "f(x) == x", domain), ("price::prices", "f(x) == x", domain)]);
    repo.verify().has(&[("buys", "skipped:effects"), ("prices", "holds")]).says("buys", "File");
    assert!(!repo.exists("saved.txt"));
    repo.claims(&[("buy::buys", "f(x) == x", &format!("{domain}, effects: allow"))]).verify().passes();
    assert!(repo.exists("saved.txt"));
}

#[test]
fn a_broken_adapter_is_blamed_and_the_other_projects_finish() {
    let repo = with_ruby();
    repo.write("pricing.rb", PRICING).write("api/pyproject.toml", "");
    repo.write("api/maths.py", "def same(x: bool):\n    '''@claim same: f(x) == x'''\n    return x");
    repo.verify().passes();
    let records = repo.records();
    repo.replace("pricing.rb", "/ 100", "/ 101");
    let is_blamed = |fragment: &str| {
        let verified = repo.verify();
        verified.exits(2).has(&[("never_more", "skipped:environment")]).supports(&["same"]);
        verified.says("never_more", "the adapter `").says("never_more", fragment);
        assert_eq!(repo.records(), records);
    };
    register(&repo, "command: [no-such-interpreter, tools/adapter.rb]");
    is_blamed("`no-such-interpreter` is not a program");
    repo.run(&["adapter", "list"]).shows(2, &["no-such-interpreter"]);
    for stage in ["hello", "index", "load", "call"] {
        give_fault(&repo, &format!("crashes_at_{stage}"), "");
        is_blamed("out of cheese");
        give_fault(&repo, &format!("babbles_at_{stage}"), "");
        is_blamed("broke the contract");
    }
    give_fault(&repo, "misfits_at_call", "");
    is_blamed("does not fit");
    for stage in ["hello", "index", "load"] {
        give_fault(&repo, &format!("hangs_at_{stage}"), "timeout: 1");
        is_blamed("time limit");
    }
}

#[test]
fn an_adapter_that_talks_for_ever_runs_out_of_time() {
    let repo = with_ruby();
    repo.write("pricing.rb", "def same(x) = x");
    repo.claims(&[("same::same", "f(x) == x", "domain: {x: 'int[0, 3]'}, timeout: 1")]);
    for fault in ["stalls_at_hello", "stalls_at_index", "stalls_at_load", "pesters_at_load"] {
        give_fault(&repo, fault, "timeout: 2");
        repo.run(&["verify"]).shows(2, &["time limit"]);
    }
    give_fault(&repo, "stalls_at_call", "");
    repo.verify().has(&[("same", "unknown:timeout")]);
}

#[test]
fn a_runner_that_an_adapter_names_needs_leave() {
    let repo = with_ruby();
    repo.write("pricing.rb", PRICING);
    let adapter = repo.root.join("tools/adapter.rb");
    let entry = format!("command: [python3, tools/proxy.py, names_a_runner, ruby, '{}']", adapter.display());
    register(&repo, &entry);
    repo.verify().exits(2).says("never_more", "allow_runner: true");
    register(&repo, &format!("{entry}, allow_runner: true"));
    repo.verify().passes();
    give_fault(&repo, "crashes_at_call", "runner: [ruby, tools/adapter.rb]");
    repo.verify().passes();
}

#[test]
fn a_bad_entry_says_what_to_write() {
    let repo = with_ruby();
    for (entry, fragment) in [
        ("name: ruby", "either a `command`"),
        ("command: []", "the command is empty"),
        ("comand: [ruby]", "did you mean `command`"),
        ("command: [ruby], name: 'a:b'", "cannot name an adapter"),
        ("command: [ruby, tools/adapter.rb], name: python", "another adapter is called `python`"),
        ("wasm: absent.wasm", "build the plugin"),
    ] {
        register(&repo, entry);
        repo.run(&["verify"]).shows(2, &[fragment]);
    }
}
