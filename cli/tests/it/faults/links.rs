//! Neither a link nor a key leads a write out of claimant's own folders.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::Repo;

const SPEC: &str = "### Requirement: It counts\n";

#[test]
fn nothing_is_written_through_a_link() {
    for (link, target, command, code) in [
        (".claimant", "", "verify", 2),
        (".claimant", "", "check --update-baseline", 2),
        (".claimant", "", "roadmap approve --pending --by Ada", 2),
        (".claimant/records", "", "lock m.one --by Ada", 2),
        (".claimant/.gitattributes", "m.md", "roadmap approve --pending --by Ada", 2),
        (".claimant/cache", "", "map", 0),
        ("specs", "", "spec write", 2),
        ("specs/m.md", "m.md", "spec write", 2),
        ("build", "", "spec render", 2),
        (".claude", "", "init --agents", 2),
        ("AGENTS.md", "m.md", "init --agents", 2),
    ] {
        let repo = Repo::new();
        repo.write(
            "m.py",
            "def one():\n    try:\n        return int('1')\n    except Exception:\n        pass",
        );
        repo.write(
            "tests/test_m.py",
            "# Capability: m\n# Requirement: It counts\n# Scenario: One\ndef test_m(): 1",
        );
        repo.claims(&[("m.one::is", "f() == 1", "")]).write("../outside/m.md", SPEC);
        if !link.starts_with("specs") {
            repo.write("specs/m.md", SPEC);
        }
        let outside = repo.root.with_file_name("outside");
        fs::create_dir_all(repo.root.join(link).parent().unwrap()).unwrap();
        symlink(outside.join(target).components().as_path(), repo.root.join(link)).unwrap();

        repo.run(&Vec::from_iter(command.split(' '))).shows(code, if code == 2 { &["link"] } else { &[] });
        let left = (fs::read_dir(outside).unwrap().count(), repo.read("../outside/m.md"));
        assert_eq!(left, (1, SPEC.into()), "{command} wrote through {link}");
    }
}

#[test]
fn a_key_that_an_adapter_gives_is_no_path() {
    let mut repo = Repo::new();
    repo.set_env("XDG_CACHE_HOME", repo.root.with_file_name("cache").to_str().unwrap());
    let answers = r#"
        read -r _ <&3; echo '{"hello": {"contract": 1, "language": "toy", "files": ["*.toy"]}}' >&4
        read -r _ <&3
        echo '{"index": {"definitions": [{"name": "x/../../../../up", "span": {"line": 1, "end_line": 1}, "form": "1"}]}}' >&4
        read -r _ <&3
    "#;
    repo.write("toy.sh", answers)
        .write("claimant.yaml", "adapters: [{command: [sh, toy.sh]}]")
        .write("a.toy", "up");
    repo.run(&["lock", "a.x/../../../../up", "--by", "Ada"]).shows(0, &["is locked"]);
    let names = Vec::from_iter(repo.records().into_keys());
    assert!(matches!(&names[..], [name] if name.starts_with("a.x_.._")), "{names:?}");
}
