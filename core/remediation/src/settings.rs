//! The `remediate` section of `claimant.yaml`.

use std::time::Duration;

use claimant_workspace::config::{CONFIG_FILE, Config};
use claimant_workspace::problem::{Problem, did_you_mean};
use claimant_workspace::yaml::Node;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

pub const BUILT_IN: &str = "builtin";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(1800);

pub struct Settings {
    pub provider: Provider,
    /// What a provider may leave behind without it being part of its fix.
    pub discard: Gitignore,
}

#[derive(Clone, Debug)]
pub struct Provider {
    pub name: String,
    /// A line for the shell. None for the built-in one.
    pub command: Option<String>,
    pub timeout: Duration,
    /// Whether a fix is kept that removes only some of the findings.
    pub partial: bool,
}

impl Settings {
    /// `chosen` is the provider that the command line names.
    pub fn read(config: &Config, chosen: Option<&str>) -> Result<Self, Problem> {
        let mut providers =
            vec![Provider { name: BUILT_IN.into(), command: None, timeout: DEFAULT_TIMEOUT, partial: true }];
        let (mut usual, mut discard) = (None, Gitignore::empty());
        let fields = |section| Node::fields(section, "`remediate`", &["provider", "providers", "discard"]);
        for (field, value) in config.section("remediate").map_or(Ok(Vec::new()), fields)? {
            match field {
                "provider" => usual = Some(value.text("`provider`")?),
                "discard" => discard = patterns(value)?,
                _ => {
                    for (name, provider) in value.entries("`providers`")? {
                        providers.push(Provider::read(name, provider)?);
                    }
                }
            }
        }
        let name = chosen.or(usual).unwrap_or(BUILT_IN);
        let Some(provider) = providers.iter().find(|it| it.name == name) else {
            let names = Vec::from_iter(providers.iter().map(|it| it.name.as_str()));
            let message =
                format!("there is no provider `{name}`{}", did_you_mean(name, names.iter().copied()));
            return Err(Problem::new(message).help(format!(
                "the last commit has {}; add another under `remediate: providers:` in {CONFIG_FILE}, and commit it",
                names.join(", ")
            )));
        };
        Ok(Self { provider: provider.clone(), discard })
    }
}

impl Provider {
    fn read(key: &Node, node: &Node) -> Result<Self, Problem> {
        let name = key.text("a provider's name")?.to_owned();
        if name == BUILT_IN {
            return Err(key
                .problem(format!("`{BUILT_IN}` is taken"))
                .help("give this provider another name"));
        }
        let mut provider = Self { name, command: None, timeout: DEFAULT_TIMEOUT, partial: false };
        if let Ok(line) = node.text("a provider") {
            provider.command = Some(line.to_owned());
        } else {
            for (field, value) in node.fields("a provider", &["command", "timeout", "partial"])? {
                match field {
                    "command" => provider.command = Some(value.text("`command`")?.to_owned()),
                    "timeout" => provider.timeout = value.seconds("`timeout`")?,
                    _ => provider.partial = value.flag("`partial`")?,
                }
            }
        }
        if provider.command.as_ref().is_none_or(|line| line.trim().is_empty()) {
            return Err(key.problem("this provider has no `command`").help("give it a line for the shell"));
        }
        Ok(provider)
    }
}

fn patterns(node: &Node) -> Result<Gitignore, Problem> {
    let bad = |error: ignore::Error| node.problem(format!("`discard` has a bad pattern: {error}"));
    let mut patterns = GitignoreBuilder::new("");
    for pattern in node.texts("`discard`")? {
        patterns.add_line(None, &pattern).map_err(bad)?;
    }
    patterns.build().map_err(bad)
}
