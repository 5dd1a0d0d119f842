//! The agent that annotates a map, and the skills that teach agents the method.

use std::fs;

use serde_json::json;

use super::{answer, list, text, three_units};
use crate::support::Repo;

#[test]
fn what_an_agent_proposes_is_validated_and_never_applied() {
    let repo = three_units();
    repo.run(&["map", "--agent"]).shows(2, &["`--agent` needs a command"]);
    let script = r#"
        id=$(sed -n 's/.*"fingerprint": "\(.*\)".*/\1/p' "$CLAIMANT_MAP" | head -1)
        echo spoilt > a.py
        cat > "$CLAIMANT_PROPOSALS" <<END
        {"proposed": "note", "file": "a.py", "line": 2, "text": "Retried elsewhere"}
        {"proposed": "drop", "finding": "$id", "rationale": "Best effort"}
        {"proposed": "class", "finding": "$id", "class": "debt", "rationale": "Harmless"}
        {"proposed": "note", "file": "z.py", "line": 1, "text": "Invented"}
        {"proposed": "note", "file": "a.py", "line": 99, "text": "Invented"}
        {"proposed": "drop", "finding": "$id"}
        {"proposed": "drop", "finding": "0000", "rationale": "Invented"}
        END
        "#;
    repo.write("agent.sh", script).write("claimant.yaml", "map: {agent: sh agent.sh}");
    let (plain, annotated) = (answer(&repo, &["map"]), answer(&repo, &["map", "--agent"]));
    assert_eq!((&plain["proposals"], &annotated["units"]), (&json!([]), &plain["units"]));
    let kinds: Vec<_> = list(&annotated["proposals"]).iter().map(|it| text(&it["proposed"])).collect();
    assert_eq!(kinds, ["note", "drop", "class"]);
    let reasons =
        ["there is no file z.py", "a.py has no line 99", "needs a rationale", "there is no finding 0000"];
    repo.run(&["map", "--agent"]).shows(0, &reasons).shows(0, &["Proposed by the agent, and not applied"]);
    assert!(repo.read("a.py").starts_with("def one"));

    repo.write("claimant.yaml", "map: {agent: 'echo no key; exit 3'}");
    repo.run(&["map", "--agent"]).shows(0, &["the agent failed", "no key", "3 units"]);
    repo.write("claimant.yaml", "map: {agent: sleep 600, timeout: 0.1}");
    repo.run(&["map", "--agent"]).shows(0, &["past the time limit"]);
}

fn skills(repo: &Repo) -> Vec<(String, String)> {
    let folders = fs::read_dir(repo.root.join(".claude/skills")).unwrap();
    let names = folders.map(|folder| folder.unwrap().file_name().into_string().unwrap());
    names.map(|name| (repo.read(&format!(".claude/skills/{name}/SKILL.md")), name)).collect()
}

#[test]
fn skills_are_installed_once_and_what_a_person_wrote_is_kept() {
    let repo = three_units();
    repo.write_bytes("CLAUDE.md", b"Be kind.");
    std::os::unix::fs::symlink("CLAUDE.md", repo.root.join("AGENTS.md")).unwrap();
    repo.run(&["init", "--agents"])
        .shows(0, &["Wrote .claude/skills/claimant-pin/SKILL.md", "Wrote AGENTS.md"]);
    let guide = repo.read("CLAUDE.md");
    assert!(guide.starts_with("Be kind.\n\n## ") && skills(&repo).len() == 6, "{guide}");
    for (skill, name) in skills(&repo) {
        let front: serde_yaml::Value = serde_yaml::from_str(skill.split("---\n").nth(1).unwrap()).unwrap();
        assert!(front["name"] == name && front["description"].is_string(), "{skill}");
        assert!(
            skill.contains("Never accept, sign off or retire") && guide.contains(&format!("{name}/SKILL.md"))
        );
    }
    repo.write(".claude/skills/claimant-map/SKILL.md", "Mine");
    repo.run(&["init", "--agents"]).shows(0, &["Already set up"]);
    assert_eq!(
        (repo.read(".claude/skills/claimant-map/SKILL.md"), repo.read("AGENTS.md")),
        ("Mine\n".into(), guide)
    );
}

#[test]
fn every_command_in_the_skills_parses() {
    let repo = three_units();
    repo.run(&["init", "--agents"]).shows(0, &[]);
    for (page, _) in skills(&repo) {
        let commands: Vec<_> =
            page.lines().filter_map(|line| line.trim().strip_prefix("claimant ")).collect();
        assert!(!commands.is_empty(), "{page}");
        for command in commands {
            // Only a line that parses gets as far as opening the folder.
            let line = format!("'{}' -C nowhere {command}", env!("CARGO_BIN_EXE_claimant"));
            let run: crate::support::Run = repo.program("sh").args(["-c", &line]).output().unwrap().into();
            run.shows(2, &["cannot open nowhere"]);
        }
    }
}
