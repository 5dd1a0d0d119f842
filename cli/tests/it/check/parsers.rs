//! Seeded properties of what reads waivers, baselines and doubtful syntax.

use claimant_gates::baseline::{Baseline, Entry};
use claimant_python::PythonSyntax;
use claimant_syntax::Language;
use claimant_syntax::waiver::{waivers, waivers_in_text};
use fastrand::Rng;

const PIECES: &str =
    "def |class |type |A|x|é|[|]|(|)|=|,|:|*|'|\"\"\"|\\|#|# |\n|\n    | |claimant-ignore|pdd-ignore|[a]";

fn soup(random: &mut Rng) -> String {
    let pieces: Vec<_> = PIECES.split('|').collect();
    (0..random.usize(..25)).map(|_| pieces[random.usize(..pieces.len())]).collect()
}

#[test]
fn every_line_that_is_named_is_in_the_file() {
    let mut random = Rng::with_seed(7);
    for _ in 0..2000 {
        let source = soup(&mut random);
        let (tree, lines) =
            (PythonSyntax.parse("a.py", &source).unwrap(), 1..=source.split('\n').count() as u32);
        assert!(
            PythonSyntax.syntax_error("a.py", &tree).is_none_or(|line| lines.contains(&line)),
            "{source:?}"
        );
        for waiver in waivers(&tree).into_iter().chain(waivers_in_text(&source)) {
            let text = source.lines().nth(waiver.line as usize - 1).unwrap();
            assert!(
                text.contains("-ignore") && text.contains(&waiver.reason.unwrap_or_default()),
                "{source:?}"
            );
            assert!((waiver.covers.line..=waiver.covers.end_line).contains(&waiver.line), "{source:?}");
        }
    }
}

#[test]
fn a_baseline_reads_the_same_in_any_order() {
    let mut random = Rng::with_seed(7);
    for _ in 0..200 {
        let mut entry =
            |_| Entry { file: soup(&mut random), gate: soup(&mut random), subject: soup(&mut random) };
        let mut entries: Vec<_> = (0..5).map(&mut entry).collect();
        let mut lines: Vec<_> = entries.iter().map(|entry| serde_json::to_string(entry).unwrap()).collect();
        lines.push(r#"{"version":1}"#.into());
        random.shuffle(&mut lines);
        entries.sort();
        assert_eq!(Baseline::parse(&lines.join("\n")), Ok(Baseline(entries)));
    }
}
