//! What a change does to the checks themselves. A reviewer must see it, since the checks cannot.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::Path;

use claimant_claims::diff::{Change, Kind, diff};
use claimant_gates::baseline::{self, Baseline};
use claimant_gates::catalogue::Catalogue;
use claimant_gates::policy::{Policy, mode_name};
use claimant_languages::Adapters;
use claimant_syntax::read_source;
use claimant_syntax::waiver::{MARK, waivers, waivers_in_text};
use claimant_workspace::changes::Changes;
use claimant_workspace::config::{CONFIG_FILE, Config};
use claimant_workspace::finding::{Finding, Severity};
use claimant_workspace::git::Git;
use claimant_workspace::problem::Place;
use claimant_workspace::project::{OWN_FOLDER, Workspace};
use claimant_workspace::yaml::{self, Content, Node};

/// The working tree against the commit `base`.
pub struct Comparison<'a> {
    pub workspace: &'a Workspace,
    pub adapters: &'a Adapters,
    pub base: &'a str,
}

/// Each setting by its dotted name, with its line and its value as text.
type Settings = BTreeMap<String, (u32, String)>;

impl Comparison<'_> {
    /// Settings, gates, the baseline, waivers, and what is no longer checked at all.
    pub fn rules(&self) -> anyhow::Result<Vec<Finding>> {
        let folder = self.workspace.config.folder.as_deref().unwrap_or(&self.workspace.root);
        let (earlier_folder, text) = self.earlier_config()?.unwrap_or((folder, String::new()));
        let now = read_source(folder.join(CONFIG_FILE)).unwrap_or_default();
        let (earlier, present) = (settings(&text), settings(&now));
        let mut found = self.changed_settings(&earlier, &present);
        found.extend(self.lowered_gates([earlier_folder, folder], &text, &present));
        found.extend(self.grown_baseline()?);
        let changes = Changes::since(&self.git(), self.base)?;
        found.extend(self.new_waivers(&changes));
        found.extend(self.hidden_files(&changes)?);
        found.extend(self.dropped_scenarios(&changes)?);
        found.extend(self.committed_cache()?);
        Ok(found)
    }

    /// Claims and their records.
    pub fn claims(&self) -> anyhow::Result<Vec<Finding>> {
        let changes = diff(self.workspace, self.adapters, self.base)?.changes;
        Ok(changes.iter().filter_map(|change| Some(change.finding(weight(change)?))).collect())
    }

    pub(crate) fn git(&self) -> Git<'_> {
        Git::at(&self.workspace.root).expect("a base is a commit of its repository")
    }

    /// None if the base has no such file.
    fn earlier_text(&self, folder: &Path, file: &str) -> anyhow::Result<Option<String>> {
        let Some(git) = Git::at(folder) else { return Ok(None) };
        let bytes = git.contents(&[format!("{}:./{file}", self.base)])?.pop().flatten();
        Ok(bytes.map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
    }

    /// The folder and text of the one that applied at the base, which the change may have deleted or shadowed.
    fn earlier_config(&self) -> anyhow::Result<Option<(&Path, String)>> {
        let top = self.workspace.repository();
        for folder in self.workspace.start.ancestors().take_while(|folder| folder.starts_with(top)) {
            if let Some(text) = self.earlier_text(folder, CONFIG_FILE)? {
                return Ok(Some((folder, text)));
            }
        }
        Ok(None)
    }

    /// None where the file is above the workspace, or gone.
    fn in_config(&self, line: u32) -> Option<Place> {
        (self.workspace.config.folder.as_ref() == Some(&self.workspace.root))
            .then(|| Place::new(CONFIG_FILE, line))
    }

    fn changed_settings(&self, earlier: &Settings, present: &Settings) -> Vec<Finding> {
        let names: BTreeSet<_> = earlier.keys().chain(present.keys()).collect();
        let describe = |name: &String| {
            let [before, after] =
                [earlier, present].map(|settings| settings.get(name).map(|(_, value)| value));
            let message = match (before, after) {
                _ if before == after => return None,
                (Some(before), Some(after)) => format!("`{name}` goes from {before} to {after}"),
                (Some(before), None) => format!("`{name}` was {before}, and is no longer set"),
                (None, after) => format!("`{name}` is set to {}", after?),
            };
            // What a setting of the gates comes to is worked out below.
            let severity = if name.starts_with("gates.") { Severity::Note } else { Severity::Warning };
            let place = self.in_config(present.get(name).map_or(1, |(line, _)| *line));
            Some(Finding::new(severity, "setting-changed", place, name, message))
        };
        names.into_iter().filter_map(describe).collect()
    }

    /// A configuration that cannot be read, at either end, has no policy to compare. `folders` are those of both.
    fn lowered_gates(&self, folders: [&Path; 2], earlier: &str, present: &Settings) -> Vec<Finding> {
        let catalogue = Catalogue::of(self.adapters);
        let earlier = Config::parse(folders[0], earlier).and_then(|config| Policy::of(&config, &catalogue));
        let (Ok(before), Ok(after)) = (earlier, Policy::of(&self.workspace.config, &catalogue)) else {
            return Vec::new();
        };
        if before == after && folders[0] == folders[1] {
            return Vec::new();
        }
        let [old_lead, lead] = folders.map(|folder| self.workspace.prefix_from(folder));
        let files =
            self.workspace.projects.iter().flat_map(|it| it.files.iter().map(|file| it.path_of(file)));
        let is_source = |file: &String| self.adapters.0.iter().any(|adapter| adapter.syntax.owns(file));
        let files: Vec<_> = files.filter(is_source).collect();
        let mut lowered: BTreeMap<_, Vec<&str>> = BTreeMap::new();
        for (gate, file) in before.modes.keys().flat_map(|gate| files.iter().map(move |file| (gate, file))) {
            let was = before.mode_of(gate, &format!("{old_lead}{file}"));
            let is = after.mode_of(gate, &format!("{lead}{file}"));
            if is < was {
                lowered.entry((gate, mode_name(was), mode_name(is))).or_default().push(file);
            }
        }
        let describe = |((gate, was, is), within): ((&String, &str, &str), Vec<&str>)| {
            let extent =
                if within.len() == files.len() { String::new() } else { format!(" in {}", some_of(&within)) };
            let line =
                present.iter().find(|(name, _)| name.contains(gate.as_str())).map_or(1, |(_, it)| it.0);
            let message = format!("the gate `{gate}` goes from {was} to {is}{extent}");
            Finding::new(Severity::Warning, "gate-lowered", self.in_config(line), &message, message.clone())
        };
        lowered.into_iter().map(describe).collect()
    }

    fn grown_baseline(&self) -> anyhow::Result<Vec<Finding>> {
        let home = Baseline::home(self.workspace);
        let mut earlier: BTreeMap<_, usize> = BTreeMap::new();
        let text = self.earlier_text(&home, baseline::FILE)?.unwrap_or_default();
        for entry in Baseline::parse(&text).unwrap_or_default().0 {
            *earlier.entry(entry).or_default() += 1;
        }
        let mut added: BTreeMap<_, usize> = BTreeMap::new();
        for entry in Baseline::read(&home)?.0 {
            match earlier.get_mut(&entry).filter(|left| **left > 0) {
                Some(left) => *left -= 1,
                None => *added.entry((entry.file, entry.gate)).or_default() += 1,
            }
        }
        let place = (home == self.workspace.root).then(|| Place::new(baseline::FILE, 1));
        let describe = |((file, gate), count): ((String, String), usize)| {
            let message = format!("the baseline grows by {count}, for `{gate}` in {file}");
            Finding::new(
                Severity::Warning,
                "baseline-grown",
                place.clone(),
                &format!("{file} {gate}"),
                message,
            )
        };
        Ok(added.into_iter().map(describe).collect())
    }

    fn new_waivers(&self, changes: &Changes) -> Vec<Finding> {
        let mut found = Vec::new();
        for file in changes.files.keys() {
            let Some(adapter) = self.adapters.0.iter().find(|adapter| adapter.syntax.owns(file)) else {
                continue;
            };
            let source = read_source(self.workspace.root.join(file)).unwrap_or_default();
            let listed = match adapter.syntax.parse(file, &source) {
                Some(tree) => waivers(&tree),
                None => waivers_in_text(&source),
            };
            let is_new = |line| changes.touches(file, claimant_contract::Span { line, end_line: line });
            found.extend(listed.into_iter().filter(|waiver| is_new(waiver.line)).map(|waiver| {
                let reason = waiver.reason.as_deref().unwrap_or("no reason is given");
                let message = format!("a new `{MARK}` waives {}: {reason}", waiver.rules.join(", "));
                let place = Some(Place::new(file, waiver.line));
                Finding::new(Severity::Warning, "waiver-added", place, &message, message.clone())
            }));
        }
        found
    }

    /// Verdicts are reused from a cache, so one that came with the change could say anything.
    fn committed_cache(&self) -> anyhow::Result<Option<Finding>> {
        let cache = format!("/{OWN_FOLDER}/cache/");
        let file = self.git().tracked()?.into_iter().find(|file| format!("/{file}").contains(&cache));
        Ok(file.map(|file| {
            let message = "claimant's cache is committed, so its verdicts cannot be trusted".into();
            Finding::new(Severity::Error, "cache-committed", Some(Place::new(&file, 1)), "", message)
                .help("remove the folder with `git rm -r --cached`")
        }))
    }
}

/// The first, and how many more there are.
pub(crate) fn some_of(names: &[impl Display]) -> String {
    match names {
        [] => String::new(),
        [only] => only.to_string(),
        [first, rest @ ..] => format!("{first} and {} more", rest.len()),
    }
}

/// None for what takes nothing away.
fn weight(change: &Change) -> Option<Severity> {
    match change.kind {
        Kind::ClaimDeleted => Some(Severity::Error),
        Kind::SupportLost
        | Kind::ClaimRetired
        | Kind::ClaimChanged
        | Kind::PinsRemoved
        | Kind::AcceptanceAdded
        | Kind::AcceptanceRemoved
        | Kind::LockRemoved
        | Kind::LockAdded => Some(Severity::Warning),
        _ => None,
    }
}

/// Empty if the text is not YAML.
fn settings(text: &str) -> Settings {
    let mut found = Settings::new();
    for document in yaml::parse(CONFIG_FILE, text, 1).unwrap_or_default() {
        flatten(&document, "", &mut found);
    }
    found
}

fn flatten(node: &Node, name: &str, found: &mut Settings) {
    match &node.content {
        Content::Mapping(entries) if !entries.is_empty() => {
            for (key, value) in entries.iter() {
                flatten(value, format!("{name}.{}", spelt(key)).trim_start_matches('.'), found);
            }
        }
        _ if name.is_empty() => {}
        _ => drop(found.insert(name.to_owned(), (node.line, spelt(node)))),
    }
}

fn spelt(node: &Node) -> String {
    match &node.content {
        Content::Scalar { text, .. } if text.is_empty() => "nothing".into(),
        Content::Scalar { text, .. } => text.to_string(),
        Content::Sequence(items) => format!("[{}]", items.iter().map(spelt).collect::<Vec<_>>().join(", ")),
        Content::Mapping(entries) => {
            let entries = entries.iter().map(|(key, value)| format!("{}: {}", spelt(key), spelt(value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
    }
}
