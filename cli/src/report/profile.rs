//! A function's claims, evidence and history, and the list of all claimed functions.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use anstyle::Style;
use claimant_claims::evidence::Freshness;
use claimant_claims::show::{Live, Profile, Retired, Timeline};
use claimant_claims::verdict::Verdict;
use claimant_workspace::wording::counted;
use serde::Serialize;

use super::failure::input_line;
use super::json::Input;
use super::style::{ACCENT, BAD, BOLD, DIM, DOUBTFUL, look, paint, printable};
use super::wording::{self, short, signed};

const LABEL_WIDTH: usize = 16;
const MAX_KEY_WIDTH: usize = 60;

#[derive(Serialize)]
pub struct Functions<F> {
    pub functions: Vec<F>,
}

#[derive(Serialize)]
pub struct Function<'a> {
    #[serde(flatten)]
    profile: &'a Profile,
    claims: Vec<Claim<'a>>,
    #[serde(flatten)]
    timeline: Option<&'a Timeline>,
}

#[derive(Serialize)]
struct Claim<'a> {
    #[serde(flatten)]
    live: &'a Live,
    counterexample: Option<Input<'a>>,
    pins: Vec<Input<'a>>,
}

pub fn json<'a>(profile: &'a Profile, timeline: Option<&'a Timeline>) -> Function<'a> {
    let claim = |live: &'a Live| Claim {
        live,
        counterexample: live.counterexample.as_ref().map(Input),
        pins: live.pins.iter().map(Input).collect(),
    };
    Function { profile, claims: profile.claims.iter().map(claim).collect(), timeline }
}

pub fn text(profile: &Profile, timeline: &Timeline) -> String {
    let mut out = heading(profile);
    if profile.claims.is_empty() {
        out += "\nIt has no live claims.\n";
    }
    profile.claims.iter().for_each(|claim| live(&mut out, claim));
    if !profile.retired.is_empty() {
        let _ = writeln!(out, "\n{}", paint(BOLD, "Retired"));
        profile.retired.iter().for_each(|claim| retired(&mut out, claim));
    }
    history(&mut out, timeline);
    if profile.claims.iter().any(|claim| claim.freshness != Freshness::AsRecorded) {
        let _ = writeln!(
            out,
            "\n{}",
            paint(DIM, "Nothing was run. `claimant verify` checks what is stale or never checked.")
        );
    }
    out
}

fn field(out: &mut String, label: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) {
    let mut label = label;
    for text in texts {
        for line in text.as_ref().lines() {
            let _ = writeln!(
                out,
                "{} {}",
                paint(ACCENT, format!("{:>LABEL_WIDTH$}", std::mem::take(&mut label))),
                printable(line)
            );
        }
    }
}

fn heading(profile: &Profile) -> String {
    let mut out = format!(
        "{}  {}\n",
        paint(BOLD, &profile.key),
        paint(DIM, format!("{}:{}", profile.file, profile.line))
    );
    field(&mut out, "intent", &profile.intent);
    field(&mut out, "signature", &profile.signature);
    field(&mut out, "source", &profile.absent);
    let recorded =
        profile.recorded_identity.as_ref().filter(|recorded| Some(*recorded) != profile.identity.as_ref());
    let identities = [(profile.identity.as_ref(), ""), (recorded, " when last recorded")];
    let identities = identities.iter().filter_map(|(it, when)| {
        it.map(|it| format!("form {}, sig {}{when}", short(&it.form), short(&it.sig)))
    });
    field(&mut out, "identity", identities);
    field(&mut out, "uses", [profile.uses.join(", ")]);
    field(&mut out, "formerly", [profile.former_keys.join(", ")]);
    if let Some(lock) = &profile.lock {
        let broken =
            lock.broken.then(|| "broken: the function no longer has the form that was locked".to_owned());
        field(&mut out, "locked", [signed(&lock.signed)].into_iter().chain(broken));
    }
    out
}

/// Only a verdict that still applies gets its own mark and colour.
fn standing(claim: &Live) -> (&'static str, Style, String) {
    match (&claim.verdict, claim.freshness) {
        (Some(verdict), Freshness::AsRecorded) => (look(verdict).0, look(verdict).1, verdict.to_string()),
        (Some(_), _) => ("~", DOUBTFUL, "stale".into()),
        (None, _) => ("·", DIM, "never checked".into()),
    }
}

fn live(out: &mut String, claim: &Live) {
    let (mark, style, word) = standing(claim);
    let remark = match (&claim.verdict, claim.freshness) {
        (Some(verdict), Freshness::Stale(why)) => format!(": it was recorded as {verdict}, but {why}"),
        (Some(_), _) => ", as recorded".into(),
        (None, _) => String::new(),
    };
    let _ = writeln!(
        out,
        "\n{} {}  {}{}",
        paint(style, mark),
        paint(BOLD, &claim.name),
        paint(style, word),
        paint(DIM, remark)
    );
    wording::parts(&claim.wording).into_iter().for_each(|(label, text)| field(out, label, [text]));
    let inputs = claim.n.filter(|n| *n > 0).map(|n| counted(n as usize, "input"));
    field(
        out,
        "evidence",
        [[claim.route.clone(), inputs].into_iter().flatten().collect::<Vec<_>>().join(", ")],
    );
    field(out, "condition", &claim.condition);
    field(out, "not proven", &claim.unproven);
    field(out, "capped by", &claim.capped_by);
    field(out, "was", &claim.previous_verdict);
    field(out, "counterexample", claim.counterexample.iter().map(input_line));
    field(out, "pins", claim.pins.iter().map(input_line));
    field(out, "not replayable", &claim.unreplayable);
    field(out, "authored", [authorship(claim)]);
    if let Some(accepted) = &claim.accepted {
        let decision =
            accepted.signed.decision.iter().map(|decision| format!("as {decision} ")).collect::<String>();
        let lapsed = accepted.lapsed.then(|| "lapsed: it was about other code".to_owned());
        field(out, "accepted", [decision + &signed(&accepted.signed)].into_iter().chain(lapsed));
    }
}

fn authorship(claim: &Live) -> String {
    let place = if claim.declared {
        format!("{}:{}", claim.file, claim.line)
    } else {
        "only its record still states it".into()
    };
    let known =
        [("surface", ""), ("by", "by "), ("at", "on "), ("commit", "in commit "), ("reviewed", "reviewed ")];
    let known =
        known.iter().filter_map(|(name, words)| Some(format!("{words}{}", claim.authored.get(*name)?)));
    known.chain([place]).collect::<Vec<_>>().join(", ")
}

fn retired(out: &mut String, claim: &Retired) {
    let _ = writeln!(
        out,
        "  {}  {}",
        printable(&claim.name),
        paint(DIM, format!("{}; it was {}", claim.exit, claim.verdict))
    );
    claim.wording.iter().flat_map(wording::parts).for_each(|(label, text)| field(out, label, [text]));
    field(out, "retired", claim.accepted.iter().map(signed));
    field(out, "successor", &claim.successor);
}

fn history(out: &mut String, timeline: &Timeline) {
    if !timeline.moments.is_empty() {
        let _ = writeln!(out, "\n{}", paint(BOLD, "History"));
    }
    for moment in &timeline.moments {
        let commit = moment.commit.as_deref().map_or("not committed".into(), short);
        let about: Vec<_> =
            [&moment.date, &moment.author].into_iter().flatten().map(String::as_str).collect();
        let title = moment.subject.as_ref().map(|subject| {
            format!(" {} {}", printable(subject), paint(DIM, format!("({})", about.join(", "))))
        });
        let _ = writeln!(out, "  {}{}", paint(DOUBTFUL, commit), title.unwrap_or_default());
        out.extend(moment.events.iter().map(|event| format!("    {}\n", printable(event))));
    }
    if timeline.truncated {
        let _ = writeln!(out, "  {}", paint(DIM, "earlier commits are not shown"));
    }
}

pub fn list(profiles: &[Profile]) -> String {
    let width =
        profiles.iter().map(|profile| profile.key.chars().count()).max().unwrap_or(0).min(MAX_KEY_WIDTH);
    let mut out = String::new();
    for project in profiles.chunk_by(|one, other| one.project == other.project) {
        if project[0].project != "." {
            let _ = writeln!(out, "{}", paint(BOLD, &project[0].project));
        }
        out.extend(project.iter().map(|profile| line(profile, width)));
        out.push('\n');
    }
    let claims = counted(profiles.iter().map(|profile| profile.claims.len()).sum(), "claim");
    out + &format!(
        "{claims} on {}, as recorded {}\n",
        counted(profiles.len(), "function"),
        paint(DIM, "(`claimant show KEY` tells more)")
    )
}

/// It bears the mark of its weakest claim.
fn line(profile: &Profile, width: usize) -> String {
    let mut groups = BTreeMap::new();
    for claim in &profile.claims {
        let (mark, style, word) = standing(claim);
        let verdict = claim.verdict.as_ref().filter(|_| claim.freshness == Freshness::AsRecorded);
        let strength = verdict.map_or(Verdict::UNKNOWN.strength(), |verdict| verdict.strength());
        groups.entry((Reverse(strength), word)).or_insert((mark, style, 0)).2 += 1;
    }
    let mut parts: Vec<_> = groups
        .iter()
        .map(|((_, word), (_, style, count))| paint(*style, format!("{count} {word}")))
        .collect();
    parts.extend(
        (!profile.retired.is_empty()).then(|| paint(DIM, format!("{} retired", profile.retired.len()))),
    );
    parts.extend(
        profile
            .lock
            .iter()
            .map(|lock| if lock.broken { paint(BAD, "lock broken") } else { paint(DIM, "locked") }),
    );
    let mark = groups.values().next_back().map_or(" ".into(), |(mark, style, _)| paint(*style, mark));
    format!("  {mark} {:width$}  {}\n", printable(&profile.key), parts.join(", "))
}
