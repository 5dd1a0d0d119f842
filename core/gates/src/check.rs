//! `check`: from a workspace to the findings that are new.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use claimant_languages::Adapters;
use claimant_workspace::config::{CONFIG_FILE, Config};
use claimant_workspace::problem::Problem;
use claimant_workspace::project::Workspace;

use crate::baseline::{Baseline, Entry};
use crate::catalogue::{BAD_WAIVER, Catalogue};
use crate::earlier::{Compared, compare};
use crate::look::{Look, Run};
use crate::report::{GateFinding, Report, Rewritten};
use crate::requirements;
use crate::rules::{Alarm, Evidence, Mode};
use crate::scope::Scope;
use crate::state::State;
use crate::stored::Stored;
use crate::survey::{Role, Surveyor};

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// From the folder that claimant was started in. They narrow what is reported, never what is read.
    pub paths: Vec<PathBuf>,
    pub gates: Vec<String>,
    pub extent: Extent,
    /// Whether each finding should carry the text of its line.
    pub quote: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Extent {
    /// The working tree.
    #[default]
    Whole,
    /// The same, and its findings are written to the baseline.
    IntoBaseline,
    /// What the working tree has brought since this revision.
    Since(String),
    /// What the index brings to `HEAD`.
    Staged,
}

/// What the gates are told by the features above them.
#[derive(Clone, Debug, Default)]
pub struct Beyond {
    /// It describes the working tree.
    pub evidence: Evidence,
    /// The rules that other commands let a waiver name.
    pub other_rules: Vec<&'static str>,
}

/// Runs no user code. `gather` is told which gates run.
pub fn check(
    workspace: &Workspace,
    adapters: &Adapters,
    request: &Request,
    gather: impl FnOnce(&[String]) -> anyhow::Result<Beyond>,
) -> anyhow::Result<Report> {
    // Its gates would be taken for unknown ones, and its files for gone.
    let all_work =
        || adapters.fault().map_or(Ok(()), |_| Err(Problem::new("the gates need every adapter to work")));
    all_work()?;
    let mut surveyor = Surveyor::new(workspace, adapters)?;
    // A hook nearly always has a change to judge, so the cache is read while git answers.
    let is_hook = request.extent == Extent::Staged;
    let (sides, _) = rayon::join(
        || Sides::open(workspace, adapters, &request.extent),
        || is_hook.then(|| surveyor.analyses()),
    );
    let Sides { config, baseline, baseline_lead, present, base } = sides?;
    let catalogue = Catalogue::of(adapters);
    let scope = Scope::new(workspace, &config, &catalogue, &request.gates, &request.paths)?;
    let beyond = &gather(&scope.gates)?;
    let mut run = Run { scope: &scope, catalogue: &catalogue, beyond, surveyor };
    let before = base.as_ref().map(|base| run.look(base, Role::Base)).transpose()?;
    let role = if is_hook { Role::Index } else { Role::WorkingTree };
    let now = run.look(&present, role)?;
    run.surveyor.finish();
    all_work()?;

    let mut report = now.opening(&scope, request)?;
    let present_files = paths_of(&present);
    let is_gone = |file: &str| !present_files.contains(file);
    let mut is_earlier = vec![false; now.alarms.len()];
    if let Some((base, before)) = base.as_ref().zip(before) {
        let (base_files, entries) = (paths_of(base), before.alarms.iter().map(Entry::from).collect());
        is_earlier = compare(entries, &now.alarms, is_gone, |file| !base_files.contains(file)).is_old;
    }
    let (mut listed, elsewhere) = baseline.split(&baseline_lead);
    listed.retain(|entry| entry.gate != BAD_WAIVER);
    let Compared { is_old: mut is_baselined, unmatched } = compare(listed, &now.alarms, is_gone, |_| true);
    let was_looked_for =
        |it: &Entry| scope.mode(&it.gate, &it.file) != Mode::Off && !now.unparsed.contains(&it.file);
    let (stale, unjudged): (Vec<_>, Vec<_>) = unmatched.into_iter().partition(was_looked_for);
    if request.extent == Extent::IntoBaseline {
        let (held, added) = accept(&now.alarms, &scope, &mut is_baselined);
        let rewritten = Baseline::joined(&baseline_lead, [held, unjudged].concat(), elsewhere);
        report.baseline = Some(Rewritten { entries: rewritten.0.len(), added, removed: stale.len() });
        rewritten.write(&Baseline::home(workspace))?;
    } else {
        report.stale = stale;
    }
    sort_out(&mut report, now.alarms, &scope, &is_baselined, &is_earlier);
    if request.quote {
        quote(&mut report.findings, &present)?;
    }
    Ok(report)
}

/// The files to judge, the settings that go with them, and the files to compare them with.
struct Sides<'a> {
    config: Config,
    baseline: Baseline,
    /// The workspace's root as seen from the baseline's folder.
    baseline_lead: String,
    present: State<'a>,
    base: Option<State<'a>>,
}

impl<'a> Sides<'a> {
    fn open(workspace: &'a Workspace, adapters: &Adapters, extent: &Extent) -> anyhow::Result<Self> {
        let conventions = adapters.conventions();
        let list = |stored, config: &Config| State::stored(workspace, stored, config, &conventions);
        if *extent == Extent::Staged {
            let (index, head) = rayon::join(|| Stored::index(workspace), || Stored::head(workspace));
            let (index, head) = (index?, head?);
            let (config, (baseline, baseline_lead)) = (index.config()?, index.baseline()?);
            let (present, base) =
                rayon::join(|| list(index, &config), || head.map(|head| list(head, &config)));
            return Ok(Self { present: present?, base: base.transpose()?, config, baseline, baseline_lead });
        }
        let (config, home) = (workspace.config.clone(), Baseline::home(workspace));
        let base = match extent {
            Extent::Since(revision) => Some(list(Stored::fork_point(workspace, revision)?, &config)?),
            _ => None,
        };
        let (baseline, baseline_lead) = (Baseline::read(&home)?, workspace.prefix_from(&home));
        Ok(Self { present: State::working(workspace), base, config, baseline, baseline_lead })
    }
}

impl Look {
    /// The report without its findings. To have nothing to check is an error, unless only a change is looked at.
    fn opening(&self, scope: &Scope, request: &Request) -> Result<Report, Problem> {
        let mut report = Report { gates: scope.gates.clone(), ..Report::default() };
        report.totals.files = self.survey.checked.iter().filter(|file| scope.holds(file)).count();
        report.totals.waived =
            self.waived.iter().filter(|it| scope.mode(&it.gate, &it.file) != Mode::Off).count();
        for (_, why) in self.survey.left_out.iter().filter(|(file, _)| scope.holds(file)) {
            *report.left_out.entry(*why).or_default() += 1;
        }
        let nothing_in = |place: &Path| {
            Problem::new(format!("there is no source file to check in {}", place.display()))
                .help("ignored, excluded, vendored, generated and minified files are left out")
        };
        let files = || self.survey.checked.iter().chain(&self.documents).map(Path::new);
        if let Some((given, _)) =
            scope.paths.iter().find(|(_, path)| !files().any(|file| file.starts_with(path)))
        {
            return Err(nothing_in(given));
        }
        let is_whole = matches!(request.extent, Extent::Whole | Extent::IntoBaseline);
        if is_whole && self.survey.checked.is_empty() {
            return Err(nothing_in(Path::new("this workspace")));
        }
        if scope.runs(requirements::GATE) && self.documents.is_empty() {
            let message = format!("`{}` found no requirement to trace", requirements::GATE);
            let help = format!("say where they are with `files` and `pattern` under it in {CONFIG_FILE}");
            if is_whole && scope.lead.is_empty() && !scope.policy.requirements.files.is_empty() {
                return Err(Problem::new(message).help(help));
            }
            report.gates.retain(|gate| gate != requirements::GATE);
            report.notes.push(format!("{message}; {help}"));
        }
        Ok(report)
    }
}

fn paths_of<'s>(state: &'s State<'_>) -> HashSet<&'s str> {
    state.files.iter().map(|file| file.path.as_str()).collect()
}

/// Marks all that the run would report as baselined. Returns the entries of all that is, and how many are new.
fn accept(alarms: &[Alarm], scope: &Scope, is_baselined: &mut [bool]) -> (Vec<Entry>, usize) {
    let (mut held, mut added) = (Vec::new(), 0);
    for (alarm, is_baselined) in alarms.iter().zip(is_baselined) {
        if !*is_baselined && alarm.gate != BAD_WAIVER && scope.mode(&alarm.gate, &alarm.file) != Mode::Off {
            (*is_baselined, added) = (true, added + 1);
        }
        held.extend(is_baselined.then(|| alarm.into()));
    }
    (held, added)
}

/// Makes findings of the alarms that are new, and counts the others.
fn sort_out(
    report: &mut Report,
    alarms: Vec<Alarm>,
    scope: &Scope,
    is_baselined: &[bool],
    is_earlier: &[bool],
) {
    let mut seen: BTreeMap<Entry, usize> = BTreeMap::new();
    for (at, alarm) in alarms.into_iter().enumerate() {
        let likes = *seen.entry((&alarm).into()).and_modify(|likes| *likes += 1).or_default();
        match scope.mode(&alarm.gate, &alarm.file) {
            Mode::Off => {}
            _ if is_baselined[at] => report.totals.baselined += 1,
            _ if is_earlier[at] => report.totals.earlier += 1,
            mode => {
                *if mode == Mode::Block { &mut report.totals.block } else { &mut report.totals.warn } += 1;
                report.findings.push(GateFinding::new(alarm, mode, likes));
            }
        }
    }
}

fn quote(findings: &mut [GateFinding], state: &State<'_>) -> anyhow::Result<()> {
    let mut by_file: Vec<_> =
        findings.chunk_by_mut(|one, other| one.alarm.file == other.alarm.file).collect();
    let texts = state.texts(&by_file.iter().map(|all| all[0].alarm.file.as_str()).collect::<Vec<_>>())?;
    for (findings, text) in by_file.iter_mut().zip(texts) {
        let lines: Vec<_> = text.iter().flat_map(|text| text.lines()).collect();
        for found in findings.iter_mut() {
            found.code =
                lines.get(found.alarm.line.saturating_sub(1) as usize).map(|line| line.trim().to_owned());
        }
    }
    Ok(())
}
