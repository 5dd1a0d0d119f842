//! Requirements that no test names.

use claimant_syntax::conduct::{Act, Literal};
use foldhash::HashSet;

use super::code::Code;
use super::words::words;
use super::{Alarm, Evidence, Examined, Gate, Mode};

pub const GATE: Gate = Gate {
    name: "trace-requirements",
    default: Mode::Off,
    summary: "A requirement that no test names",
    help: "name it in the title or the docstring of a test that shows it",
    explanation: r#"Reports a requirement whose id is in no test's title, name, docstring, decorator or tag
comment, nor in the title of a group around one, and that no scenario of the living spec proves.

A requirement that no test names can stop being true without anything failing.

Case and punctuation do not matter, so `test_req_12_refunds` names `REQ-12`, but `REQ-123` does not. A test
that is skipped does not count, and neither does a mention in source code or in a test's data.

Bad, where `REQ-12` is a requirement:

```python
def test_refund():
    assert refund(100) == 100
```

Good:

```python
def test_refund():
    """REQ-12: a refund returns the whole price."""
    assert refund(100) == 100
```"#,
};

/// What the tests of a file are labelled with, a label to a line.
pub fn examine(code: &Code) -> String {
    let mut labels: Vec<&str> = Vec::new();
    let documentation = |body| code.documentation(body);
    let mut groups = HashSet::default();
    for case in code.cases.iter().filter(|case| !case.is_skipped) {
        labels.push(&case.name);
        labels.extend(code.comments_on(case.span.line, case.span.end_line));
        let above = (1..case.span.line).rev().map_while(|line| code.comments_on(line, line).next());
        labels.extend(above.chain(case.node.comments_before().map(|(text, _)| text)));
        let start = case.body.map_or(usize::MAX, |body| body.id());
        let heading = code.within(case.node).take_while(|(node, _)| node.id() < start);
        labels.extend(heading.filter_map(|(_, act)| {
            if let Act::Literal(Literal::Text(text)) = act { Some(text) } else { None }
        }));
        labels.extend(case.body.and_then(documentation));
        for (group, act) in code.around(case.node).filter(|(group, _)| groups.insert(group.id())) {
            match act {
                Act::Class { name, .. } => labels
                    .extend([name].into_iter().chain(group.named_children().last().and_then(documentation))),
                Act::Call { .. } => labels.extend(
                    code.call(group).and_then(|call| call.arguments().next()).map(|title| title.text()),
                ),
                _ => {}
            }
        }
    }
    labels.dedup();
    labels.join("\n")
}

/// Its words in lower case. A dotted number stays one word, so that `1.2` is not taken for `1`.
fn spelling(text: &str) -> Vec<String> {
    let mut spelt: Vec<String> = Vec::new();
    let mut end = 0;
    for word in words(text) {
        let start = end + text[end..].find(word).unwrap_or_default();
        let is_number = |word: &str| word.starts_with(char::is_numeric);
        match spelt.last_mut() {
            Some(last) if &text[end..start] == "." && is_number(last) && is_number(word) => {
                *last += &format!(".{word}")
            }
            _ => spelt.push(word.to_lowercase()),
        }
        end = start + word.len();
    }
    spelt
}

pub fn judge(files: &[Examined], evidence: &Evidence) -> Vec<Alarm> {
    let open = evidence.requirements.iter().filter(|requirement| !evidence.traced.contains(&requirement.id));
    // A function's name has no dots, so it may spell `1.2` as `1_2`.
    let spellings = |id: &str| [spelling(id), spelling(&id.replace('.', " "))];
    let mut unnamed: HashSet<_> = open.clone().flat_map(|requirement| spellings(&requirement.id)).collect();
    let lengths: HashSet<_> = unnamed.iter().map(Vec::len).filter(|length| *length > 0).collect();
    for label in files.iter().filter(|_| !lengths.is_empty()).flat_map(|file| file.facts.labels.lines()) {
        let label = spelling(label);
        for phrase in lengths.iter().flat_map(|length| label.windows(*length)) {
            unnamed.remove(phrase);
        }
    }
    let untraced =
        open.filter(|requirement| spellings(&requirement.id).iter().all(|spelt| unnamed.contains(spelt)));
    let alarms = untraced.map(|requirement| Alarm {
        gate: GATE.name.into(),
        file: requirement.file.clone(),
        line: requirement.line,
        subject: requirement.id.clone(),
        message: format!("no test names the requirement `{}`", requirement.id),
        help: Some(GATE.help.into()),
    });
    alarms.collect()
}
