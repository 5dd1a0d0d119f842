//! Runs every gate over one state of the workspace, unless that has been done before.

use std::collections::BTreeMap;
use std::sync::Arc;

use claimant_languages::Adapters;
use claimant_syntax::waiver::Waiver;
use claimant_workspace::authorship::Unauthored;
use claimant_workspace::basis::stamp;
use claimant_workspace::cache::Cache;
use claimant_workspace::project::Workspace;
use serde::{Deserialize, Serialize};

use crate::analysis::{Analyses, Analysis, Source};
use crate::audit::Onlooker;
use crate::rules::{Alarm, Evidence, Examined, judge};
use crate::state::{State, Version};

/// What the gates find, before any mode, waiver or baseline. Paths are from the workspace's root.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Survey {
    pub alarms: Vec<Alarm>,
    pub waivers: BTreeMap<String, Vec<Waiver>>,
    pub checked: Vec<String>,
    pub left_out: Vec<(String, Unauthored)>,
}

/// The last survey of each is kept.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    WorkingTree,
    Index,
    Base,
}

impl Role {
    fn cache_entry(self) -> &'static str {
        match self {
            Self::WorkingTree => "gates-of-tree",
            Self::Index => "gates-of-index",
            Self::Base => "gates-of-base",
        }
    }
}

pub(crate) struct Surveyor<'a> {
    workspace: &'a Workspace,
    adapters: &'a Adapters,
    cache: Cache,
    /// Moves when claimant does.
    program: String,
    /// Loaded when first needed.
    analyses: Option<Analyses>,
    pub onlooker: Option<Onlooker<'a>>,
}

impl<'a> Surveyor<'a> {
    pub fn new(workspace: &'a Workspace, adapters: &'a Adapters) -> anyhow::Result<Self> {
        let program = format!("{} {:?}", env!("CARGO_PKG_VERSION"), stamp(&std::env::current_exe()?));
        let cache = Cache::of(&workspace.root);
        Ok(Self { workspace, adapters, cache, program, analyses: None, onlooker: None })
    }

    pub fn survey(&mut self, state: &State<'_>, evidence: &Evidence, role: Role) -> anyhow::Result<Survey> {
        let (sources, left_out) = self.sources(state);
        let basis = self.basis(state, &sources, evidence)?;
        if let Some(survey) = basis.as_deref().and_then(|basis| self.recall(basis, role)) {
            return Ok(survey);
        }
        let (analyses, all_read) = self.analyses().of(state, &sources)?;
        let mut survey =
            Survey { alarms: judged(state, &sources, &analyses, evidence), left_out, ..Survey::default() };
        for (source, analysis) in sources.iter().zip(&analyses) {
            let path = &source.file.path;
            match analysis.left_out {
                Some(why) => survey.left_out.push((path.clone(), why)),
                None => survey.checked.push(path.clone()),
            }
            survey.alarms.extend_from_slice(&analysis.alarms);
            if !analysis.waivers.is_empty() {
                survey.waivers.insert(path.clone(), analysis.waivers.clone());
            }
        }
        if let Some(basis) = basis.filter(|_| all_read && !sources.is_empty()) {
            self.remember(&basis, role, &survey);
        }
        Ok(survey)
    }

    pub fn analyses(&mut self) -> &mut Analyses {
        self.analyses.get_or_insert_with(|| Analyses::load(&self.cache, &self.program))
    }

    /// Keeps what was learnt of each file.
    pub fn finish(self) {
        if let Some(mut analyses) = self.analyses {
            analyses.store(&self.cache, &self.program, |path| self.workspace.root.join(path).exists());
            // Its many small parts need not be freed before the answer is given.
            rayon::spawn(|| drop(analyses));
        }
    }

    /// The source files to read, and those that their paths leave out.
    fn sources<'s>(&self, state: &'s State<'_>) -> (Vec<Source<'s>>, Vec<(String, Unauthored)>)
    where
        'a: 's,
    {
        let (mut sources, mut left_out) = (Vec::new(), Vec::new());
        for file in &state.files {
            let Some(adapter) = self.adapters.0.iter().find(|it| it.syntax.owns(state.inside(file))) else {
                continue;
            };
            let is_link = (file.version == Version::Link).then_some(Unauthored::Linked);
            match state.authorship.by_path(&file.path).or(is_link) {
                Some(why) => left_out.push((file.path.clone(), why)),
                None => sources.push(Source { file, language: &*adapter.syntax, onlooker: self.onlooker }),
            }
        }
        (sources, left_out)
    }

    /// A hash of all that a survey rests on, if that can be known without reading the files. Those that are not
    /// source count too, since they may say what an import means.
    fn basis(
        &self,
        state: &State<'_>,
        sources: &[Source<'_>],
        evidence: &Evidence,
    ) -> anyhow::Result<Option<String>> {
        let is_settled = state.files.iter().all(|file| file.version != Version::Unsettled);
        if !is_settled || !sources.iter().all(Source::is_cached) {
            return Ok(None);
        }
        let paths = sources.iter().map(|source| &source.file.path);
        let read: Vec<_> = paths.map(|path| (path, state.authorship.is_vouched_for(path))).collect();
        let projects: Vec<_> = state.projects.iter().map(|(folder, _)| folder).collect();
        let all =
            postcard::to_stdvec(&(&self.program, projects, &state.files, read, format!("{evidence:?}")))?;
        Ok(Some(blake3::hash(&all).to_string()))
    }

    fn recall(&self, basis: &str, role: Role) -> Option<Survey> {
        let load = |role: Role| self.cache.load_compact(role.cache_entry(), basis);
        // What was staged last time has most likely been committed since, and an empty change stages its base.
        let twin = match role {
            Role::WorkingTree => None,
            Role::Index => Some(Role::Base),
            Role::Base => Some(Role::Index),
        };
        load(role).or_else(|| load(twin?).inspect(|survey| self.remember(basis, role, survey)))
    }

    fn remember(&self, basis: &str, role: Role, survey: &Survey) {
        // A cache that cannot be written only makes the next run slower.
        self.cache.store_compact(role.cache_entry(), basis, survey).ok();
    }
}

fn judged(
    state: &State<'_>,
    sources: &[Source<'_>],
    analyses: &[Arc<Analysis>],
    evidence: &Evidence,
) -> Vec<Alarm> {
    let mut modules = BTreeMap::new();
    for Source { file, language, .. } in sources {
        let layout = &state.projects[file.project].1;
        modules.entry((file.project, language.name())).or_insert_with(|| language.modules(layout));
    }
    let examined = sources.iter().zip(analyses).filter_map(|(Source { file, language, .. }, analysis)| {
        Some(Examined {
            project: &state.projects[file.project].0,
            file: state.inside(file),
            language: *language,
            modules: &*modules[&(file.project, language.name())],
            facts: analysis.facts.as_ref()?,
        })
    });
    judge(&examined.collect::<Vec<_>>(), evidence)
}
