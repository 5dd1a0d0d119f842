//! What `roadmap` prints.

use claimant_map::item::Item;
use claimant_map::roadmap::{Decision, Event, Planned, Roadmap, Stamp, State};
use claimant_map::sweep::Presence;
use claimant_workspace::wording::counted;

use super::heading;
use crate::report::style::{ACCENT, BAD, DIM, DOUBTFUL, GOOD, paint, printable};

const STATES: [State; 4] = [State::Pending, State::Approved, State::Denied, State::Resolved];

pub fn list(roadmap: &Roadmap) -> String {
    let rows =
        roadmap.units.iter().zip(1..).map(|(planned, position)| format!("{position:>3}  {}\n", row(planned)));
    let gap = if roadmap.units.is_empty() { "" } else { "\n" };
    rows.collect::<String>() + gap + &standing(roadmap)
}

/// What was just decided, and the units that it made.
pub fn decided(roadmap: &Roadmap) -> String {
    let Some(event) = roadmap.history.last() else { return standing(roadmap) };
    let made = roadmap.units.iter().filter(|planned| event.made.contains(&planned.unit.id));
    let made: String = made.map(|planned| format!("  {}\n", row(planned))).collect();
    format!("{} {}.\n{made}{}", printable(&event.stamp.by), printable(&event.summary), standing(roadmap))
}

fn row(planned: &Planned) -> String {
    let style = match planned.state {
        State::Pending => DOUBTFUL,
        State::Approved | State::Resolved => GOOD,
        State::Denied => DIM,
    };
    let tell = |presence: Presence, word: &str| {
        let count = planned.presence.iter().filter(|it| **it == presence).count();
        let is_news = count > 0 && planned.state != State::Resolved;
        if is_news {
            paint(DIM, format!("  {count} of {} {word}", planned.presence.len()))
        } else {
            String::new()
        }
    };
    let progress = tell(Presence::Gone, "gone") + &tell(Presence::Unknown, "not looked for again");
    format!("{}  {}{progress}", paint(style, format!("{:<8}", planned.state)), heading(&planned.unit))
}

fn standing(roadmap: &Roadmap) -> String {
    let count = |state| roadmap.in_state(state).count();
    let counts = STATES.map(|state| format!("{} {state}", count(state))).join(", ");
    let next = match (&roadmap.sign_off, count(State::Pending), count(State::Approved)) {
        (Some(_), _, 1..) => Some("claimant remediate"),
        (Some(_), 1.., 0) => Some("claimant roadmap reopen"),
        (None, 1.., _) => Some("claimant roadmap show UNIT, then approve or deny it"),
        (None, 0, 1..) => Some("claimant roadmap sign-off"),
        (_, 0, 0) => None,
    };
    let mut lines: Vec<_> = roadmap.conflicts.iter().map(|conflict| paint(BAD, conflict)).collect();
    lines.push(format!("{}: {counts}.", counted(roadmap.units.len(), "unit")));
    lines.extend(
        roadmap.sign_off.iter().map(|it| {
            format!("Signed off {}, for {}.", signature(&it.stamp), counted(it.units.len(), "unit"))
        }),
    );
    lines.extend(next.map(|next| format!("Next: {}", paint(ACCENT, next))));
    lines.join("\n") + "\n"
}

fn signature(Stamp { by, at, reason, .. }: &Stamp) -> String {
    printable(&format!("by {by} at {at}{}", reason.as_ref().map(|it| format!(" ({it})")).unwrap_or_default()))
}

pub fn unit(planned: &Planned) -> String {
    let unit = &planned.unit;
    let facts = [
        ("files", unit.files.join(", ")),
        ("scope", unit.scope.join(", ")),
        ("why", unit.reasons.join("; ")),
        ("note", unit.note.clone().unwrap_or_default()),
        ("decided", planned.decided.as_ref().map(signature).unwrap_or_default()),
    ];
    let facts = facts.iter().filter(|(_, fact)| !fact.is_empty());
    let facts: String = facts.map(|(label, fact)| format!("  {label:<8} {}\n", printable(fact))).collect();
    let findings: String = unit.findings.iter().zip(&planned.presence).map(finding).collect();
    format!("{}\n{facts}{findings}", row(planned))
}

fn finding((item, presence): (&Item, &Presence)) -> String {
    let news = match presence {
        Presence::Found => String::new(),
        Presence::Gone => paint(GOOD, "  gone"),
        Presence::Unknown => paint(DOUBTFUL, "  not looked for again"),
    };
    let (place, about) =
        (format!("{}:{}", item.file, item.line), format!("{}, {}", item.finding.rule, item.class));
    let help = item.finding.help.iter().flat_map(|help| help.lines());
    let help: String = help.map(|line| format!("    {}\n", paint(DIM, line))).collect();
    let message = printable(&item.finding.message);
    format!(
        "\n  {}  {}  {}{news}\n    {message}\n{help}",
        paint(ACCENT, item.id()),
        printable(&place),
        paint(DIM, about)
    )
}

pub fn log(history: &[Event]) -> String {
    let line = |Event { stamp, decision, summary, in_force, .. }: &Event| {
        let title = match decision {
            Decision::Edit { title: Some(title), .. } | Decision::Refactor { title, .. } => {
                format!(" as \"{title}\"")
            }
            _ => String::new(),
        };
        let lapsed = if *in_force { String::new() } else { paint(DOUBTFUL, "  not in force") };
        let what = printable(&format!("{summary}{title}"));
        format!("{}  {what}  {}{lapsed}\n", paint(ACCENT, &stamp.entry), paint(DIM, signature(stamp)))
    };
    if history.is_empty() {
        "Nothing has been decided yet.\n".into()
    } else {
        history.iter().map(line).collect()
    }
}
