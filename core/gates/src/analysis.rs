//! What each source file holds, worked out once for each of its versions.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use claimant_syntax::Language;
use claimant_syntax::waiver::{Waiver, waivers, waivers_in_text};
use claimant_workspace::authorship::{Unauthored, by_text};
use claimant_workspace::cache::Cache;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::audit::Onlooker;
use crate::catalogue::SYNTAX_ERROR;
use crate::rules::{Alarm, Facts, examine};
use crate::state::{File, State, Text, Version};

const CACHE_ENTRY: &str = "gates";
/// Those of the working tree, the index and a commit.
const VERSIONS_KEPT: usize = 3;
/// So many files' texts are in memory at once.
const BATCH: usize = 4096;
/// To analyse one file again takes about as long as to write out so many, so a few wait for more.
const WRITES_PER_ANALYSIS: usize = 1000;
const MAX_SUBJECT: usize = 120;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Analysis {
    pub left_out: Option<Unauthored>,
    /// None if it has no tree.
    pub facts: Option<Facts>,
    /// Those that do not come from the facts.
    pub alarms: Vec<Alarm>,
    pub waivers: Vec<Waiver>,
}

pub(crate) struct Source<'a> {
    pub file: &'a File,
    pub language: &'a dyn Language,
    pub onlooker: Option<Onlooker<'a>>,
}

impl Source<'_> {
    /// An adapter that is not built in can change under claimant, and keeps its own answers.
    pub fn is_cached(&self) -> bool {
        self.language.conduct().is_some() && self.file.version != Version::Unsettled
    }
}

/// All but its text that a file's analysis depends on.
#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Key {
    path: String,
    project_length: usize,
    is_vouched_for: bool,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    /// The latest first.
    versions: Vec<Version>,
    hash: [u8; 32],
    analysis: Arc<Analysis>,
}

#[derive(Default)]
pub(crate) struct Analyses {
    kept: HashMap<Key, Vec<Kept>>,
    used: HashSet<String>,
    /// How many versions this run has met for the first time.
    learnt: usize,
}

impl Analyses {
    pub fn load(cache: &Cache, program: &str) -> Self {
        Self { kept: cache.load_compact(CACHE_ENTRY, program).unwrap_or_default(), ..Self::default() }
    }

    /// Forgets the files that this run did not meet and that no longer `exist`.
    pub fn store(&mut self, cache: &Cache, program: &str, exists: impl Fn(&str) -> bool) {
        if self.learnt > self.kept.len() / WRITES_PER_ANALYSIS {
            self.kept.retain(|key, _| self.used.contains(&key.path) || exists(&key.path));
            // A cache that cannot be written only makes the next run slower.
            cache.store_compact(CACHE_ENTRY, program, &self.kept).ok();
        }
    }

    /// One for each source, and whether all could be read.
    pub fn of(
        &mut self,
        state: &State<'_>,
        sources: &[Source<'_>],
    ) -> anyhow::Result<(Vec<Arc<Analysis>>, bool)> {
        let key = |source: &Source<'_>| Key {
            path: source.file.path.clone(),
            project_length: state.projects[source.file.project].0.len(),
            is_vouched_for: state.authorship.is_vouched_for(&source.file.path),
        };
        let known = |source: &Source<'_>| {
            let kept = self.kept.get(&key(source)).filter(|_| source.is_cached())?;
            kept.iter().find(|it| it.versions.contains(&source.file.version)).map(|it| it.analysis.clone())
        };
        let mut analyses: Vec<_> = sources.iter().map(known).collect();
        let unknown: Vec<_> = (0..sources.len()).filter(|at| analyses[*at].is_none()).collect();
        let mut all_read = true;
        for batch in unknown.chunks(BATCH) {
            let paths: Vec<_> = batch.iter().map(|at| sources[*at].file.path.as_str()).collect();
            let work =
                |(at, text): (&usize, Text)| self.work_out(state, &sources[*at], &key(&sources[*at]), text);
            // Files differ a hundredfold in size, so no thread is given a run of them.
            let done: Vec<_> = batch.par_iter().zip(state.texts(&paths)?).with_max_len(1).map(work).collect();
            for (at, (hash, analysis)) in batch.iter().zip(done) {
                all_read &= hash.is_some();
                if let Some(hash) = hash.filter(|_| sources[*at].language.conduct().is_some()) {
                    self.keep(key(&sources[*at]), &sources[*at].file.version, hash, &analysis);
                }
                analyses[*at] = Some(analysis);
            }
        }
        self.used.extend(sources.iter().map(|source| source.file.path.clone()));
        Ok((analyses.into_iter().flatten().collect(), all_read))
    }

    fn work_out(
        &self,
        state: &State<'_>,
        source: &Source<'_>,
        key: &Key,
        text: Text,
    ) -> (Option<[u8; 32]>, Arc<Analysis>) {
        let text = match text {
            Ok(text) => text,
            Err(why) => {
                let alarm =
                    unparsed(source, 1, "unreadable".into(), format!("this file cannot be read: {why}"));
                return (None, Arc::new(Analysis { alarms: vec![alarm], ..Analysis::default() }));
            }
        };
        let hash = *blake3::hash(text.as_bytes()).as_bytes();
        let kept = self.kept.get(key).filter(|_| source.language.conduct().is_some());
        let same = kept.into_iter().flatten().find(|it| it.hash == hash).map(|it| it.analysis.clone());
        let afresh = || match by_text(&text).filter(|_| !key.is_vouched_for) {
            None => analyse(source, state.inside(source.file), &text),
            left_out => Analysis { left_out, ..Analysis::default() },
        };
        (Some(hash), same.unwrap_or_else(|| Arc::new(afresh())))
    }

    fn keep(&mut self, key: Key, version: &Version, hash: [u8; 32], analysis: &Arc<Analysis>) {
        let kept = self.kept.entry(key).or_default();
        let mut versions = vec![version.clone()];
        if let Some(at) = kept.iter().position(|it| it.hash == hash) {
            versions.extend(kept.remove(at).versions.into_iter().take(VERSIONS_KEPT - 1));
        }
        kept.insert(0, Kept { versions, hash, analysis: analysis.clone() });
        kept.truncate(VERSIONS_KEPT);
        self.learnt += 1;
    }
}

fn analyse(source: &Source<'_>, file: &str, text: &str) -> Analysis {
    let language = source.language;
    let tree = language.parse(file, text);
    let is_too_deep = tree.as_ref().is_some_and(|tree| tree.too_deep().is_some());
    let (facts, waivers, error) = match tree {
        Some(tree) => {
            source.onlooker.inspect(|onlooker| onlooker(&source.file.path, &tree));
            (Some(examine(language, file, &tree)), waivers(&tree), language.syntax_error(file, &tree))
        }
        None => (None, waivers_in_text(text), language.index(file, text).syntax_error.map(|span| span.line)),
    };
    let reported = language.findings(file, text).into_iter().map(|found| Alarm {
        gate: found.gate,
        file: source.file.path.clone(),
        line: found.line.max(1),
        subject: code_at(text, found.line),
        message: found.message,
        help: None,
    });
    let message = || match is_too_deep {
        true => format!("no gate can judge this file: {}", claimant_syntax::TOO_DEEP),
        false => "this file does not parse, so no gate can judge it".into(),
    };
    let error = error.map(|line| unparsed(source, line, code_at(text, line), message()));
    Analysis { left_out: None, facts, alarms: reported.chain(error).collect(), waivers }
}

fn unparsed(source: &Source<'_>, line: u32, subject: String, message: String) -> Alarm {
    let help = Some("mend it or, if it is meant to be so, list it under `exclude` in claimant.yaml".into());
    Alarm { gate: SYNTAX_ERROR.into(), file: source.file.path.clone(), line, subject, message, help }
}

/// The line without its spacing, which a formatter may change.
fn code_at(text: &str, line: u32) -> String {
    let code = text.lines().nth(line.saturating_sub(1) as usize).unwrap_or_default();
    code.chars().filter(|c| !c.is_whitespace()).take(MAX_SUBJECT).collect()
}
