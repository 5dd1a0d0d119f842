//! A scratch repository, and claimant run in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value as Json;
use tempfile::TempDir;

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Where `scripts/test` installs the engines and test runners.
pub fn tools() -> PathBuf {
    checkout().join("tools")
}

/// Where `scripts/test` builds it.
pub fn starlark_plugin() -> PathBuf {
    let plugin = checkout().join("target/plugins/wasm32-unknown-unknown/release/claimant_starlark.wasm");
    assert!(plugin.exists(), "run scripts/build-plugin");
    plugin
}

pub struct Repo {
    pub root: PathBuf,
    env: BTreeMap<String, String>,
    _folder: TempDir,
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// The JSON report of a run.
pub struct Verified {
    pub code: i32,
    pub json: Json,
}

impl Repo {
    /// An empty folder whose projects have neither Hypothesis nor fast-check. Its path holds a space and an accent.
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let root = folder.path().canonicalize().unwrap().join("mon dépôt");
        fs::create_dir(&root).unwrap();
        let python = tools()
            .join(".venv/bin/python")
            .canonicalize()
            .expect("run scripts/test, which installs the tools");
        let bin = folder.path().join("bin");
        fs::create_dir(&bin).unwrap();
        // `-S` hides whatever the machine's own Python has installed.
        fs::write(bin.join("python3"), format!("#!/bin/sh\nexec '{}' -S \"$@\"\n", python.display()))
            .unwrap();
        fs::set_permissions(bin.join("python3"), std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .unwrap();
        let path = format!("{}:{}", bin.display(), std::env::var("PATH").unwrap());
        Self { root, env: BTreeMap::from([("PATH".into(), path)]), _folder: folder }
    }

    /// With Hypothesis, fast-check and the other packages of `tools/` installed.
    pub fn with_engines() -> Self {
        let mut repo = Self::new();
        repo.set_env("VIRTUAL_ENV", tools().join(".venv").to_str().unwrap());
        std::os::unix::fs::symlink(tools().join("node_modules"), repo.root.join("node_modules")).unwrap();
        repo
    }

    pub fn set_env(&mut self, name: &str, value: &str) {
        self.env.insert(name.into(), value.into());
    }

    /// Writes a file, without the indentation that its lines share.
    pub fn write(&self, file: &str, text: &str) -> &Self {
        let text = text.strip_prefix('\n').unwrap_or(text);
        let margin = text
            .lines()
            .filter(|line| !line.trim().is_empty())
            .map(|line| line.len() - line.trim_start().len())
            .min();
        let lines = text
            .trim_end()
            .lines()
            .map(|line| format!("{}\n", line.get(margin.unwrap_or(0)..).unwrap_or("")));
        self.write_bytes(file, lines.collect::<String>().as_bytes())
    }

    pub fn write_bytes(&self, file: &str, bytes: &[u8]) -> &Self {
        let path = self.root.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    /// Copies files and folders of `folder` to the root.
    pub fn copy(&self, folder: &Path, entries: &[&str]) -> &Self {
        let copied = Command::new("cp").current_dir(folder).arg("-Rf").args(entries).arg(&self.root).status();
        assert!(copied.unwrap().success(), "cannot copy {entries:?} from {}", folder.display());
        self
    }

    /// Writes `all.claims.yaml`. Each claim is `KEY::NAME`, a statement, and any further fields in flow style.
    pub fn claims(&self, claims: &[(&str, &str, &str)]) -> &Self {
        let mut by_key: BTreeMap<&str, String> = BTreeMap::new();
        for (id, statement, fields) in claims {
            let (key, name) = id.rsplit_once("::").unwrap();
            *by_key.entry(key).or_default() +=
                &format!("    - {{name: {name}, statement: {}, {fields}}}\n", Json::from(*statement));
        }
        let text: String = by_key
            .iter()
            .map(|(key, claims)| format!("{}:\n  claims:\n{claims}", Json::from(*key)))
            .collect();
        self.write_bytes("all.claims.yaml", text.as_bytes())
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.root.join(file)).unwrap_or_else(|error| panic!("{file}: {error}"))
    }

    pub fn replace(&self, file: &str, old: &str, new: &str) -> &Self {
        let text = self.read(file);
        assert!(text.contains(old), "{file} has no {old:?}");
        self.write_bytes(file, text.replace(old, new).as_bytes())
    }

    pub fn remove(&self, file: &str) -> &Self {
        let path = self.root.join(file);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
        self
    }

    pub fn exists(&self, file: &str) -> bool {
        self.root.join(file).exists()
    }

    /// A function's record, as JSON.
    pub fn record(&self, key: &str) -> Json {
        let file: Json = serde_yaml::from_str(&self.read(&format!(".claimant/records/{key}.yaml"))).unwrap();
        file[key].clone()
    }

    /// The text of every record, by file name.
    pub fn records(&self) -> BTreeMap<String, String> {
        let entries = fs::read_dir(self.root.join(".claimant/records")).into_iter().flatten().flatten();
        entries
            .map(|entry| {
                (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap())
            })
            .collect()
    }

    pub fn git(&self, args: &[&str]) -> &Self {
        let identity =
            ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
        let output = Command::new("git").args(identity).args(args).current_dir(&self.root).output().unwrap();
        assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
        self
    }

    /// Commits everything, making the repository first if need be.
    pub fn commit(&self) -> &Self {
        self.git(&["init", "-q"]).git(&["add", "-A"]).git(&["commit", "-qm", "Change", "--allow-empty"])
    }

    /// A command in the repository, with its environment.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env_remove("VIRTUAL_ENV")
            .env_remove("CONDA_PREFIX")
            // Engines and test runners read it, and a test must do the same on a laptop.
            .env_remove("CI")
            .env("NO_COLOR", "1")
            .envs(&self.env);
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_claimant"));
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.command(args).output().unwrap().into()
    }

    /// Runs a command with `--format json`.
    pub fn json(&self, args: &[&str]) -> Verified {
        let Run { code, stdout, stderr } = self.run(&[args, &["--format", "json"]].concat());
        Verified {
            code,
            json: serde_json::from_str(&stdout).unwrap_or_else(|error| panic!("{error}\n{stdout}\n{stderr}")),
        }
    }

    pub fn verify(&self) -> Verified {
        self.json(&["verify"])
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    /// Asserts the exit code, and that each fragment is in stdout or stderr.
    #[track_caller]
    pub fn shows(&self, code: i32, fragments: &[&str]) -> &Self {
        let output = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.code, code, "{output}");
        for fragment in fragments {
            assert!(output.contains(fragment), "{fragment:?} is not in:\n{output}");
        }
        self
    }
}

impl Verified {
    /// The claim with this name, or this `KEY::NAME`.
    #[track_caller]
    pub fn claim(&self, id: &str) -> &Json {
        let has_id = |claim: &&Json| {
            claim["name"] == id
                || format!("{}::{}", claim["key"].as_str().unwrap(), claim["name"].as_str().unwrap()) == id
        };
        self.json["claims"]
            .as_array()
            .into_iter()
            .flatten()
            .find(has_id)
            .unwrap_or_else(|| panic!("no claim {id} in {:#}", self.json))
    }

    pub fn all(&self) -> &[Json] {
        self.json["claims"].as_array().unwrap_or_else(|| panic!("no claims in {:#}", self.json))
    }

    #[track_caller]
    pub fn has(&self, verdicts: &[(&str, &str)]) -> &Self {
        let wrong: Vec<_> =
            verdicts.iter().filter(|(id, verdict)| self.claim(id)["verdict"] != *verdict).collect();
        assert!(
            wrong.is_empty(),
            "{}",
            wrong
                .iter()
                .map(|(id, verdict)| format!("expected {verdict}: {}\n", self.claim(id)))
                .collect::<String>()
        );
        self
    }

    #[track_caller]
    pub fn supports(&self, ids: &[&str]) -> &Self {
        let wrong: Vec<_> =
            ids.iter().map(|id| self.claim(id)).filter(|claim| claim["stance"] != "supported").collect();
        assert!(
            wrong.is_empty(),
            "{}",
            wrong.iter().map(|claim| format!("expected support: {claim}\n")).collect::<String>()
        );
        self
    }

    /// Asserts that there are claims, and that every one is supported.
    #[track_caller]
    pub fn passes(&self) -> &Self {
        let wrong: Vec<_> = self.all().iter().filter(|claim| claim["stance"] != "supported").collect();
        assert!(
            wrong.is_empty() && !self.all().is_empty(),
            "{}",
            wrong.iter().map(|claim| format!("{claim}\n")).collect::<String>()
        );
        self.exits(0)
    }

    #[track_caller]
    pub fn refutes(&self, id: &str, counterexample: Json) -> &Self {
        let claim = self.claim(id);
        assert!(
            claim["stance"] == "refuted" && claim["counterexample"] == counterexample,
            "expected {counterexample}: {claim}"
        );
        self
    }

    #[track_caller]
    pub fn says(&self, id: &str, fragment: &str) -> &Self {
        assert!(
            self.claim(id)["reason"].as_str().is_some_and(|reason| reason.contains(fragment)),
            "expected {fragment:?}: {}",
            self.claim(id)
        );
        self
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, code, "{:#}", self.json);
        self
    }
}
