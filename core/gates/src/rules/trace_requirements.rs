//! Requirements that no test names.

use claimant_syntax::Node;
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
comment, nor in those of a group or a file around one, and that no scenario of the living spec proves.

A requirement that no test names can stop being true without anything failing.

Case, punctuation and leading zeros do not matter, so `test_req_12_refunds` names `REQ-012`, but `REQ-123` does
not. A test of a clause, such as `REQ-12.3`, names `REQ-12`. A test that is skipped does not count, and neither
does a mention in source code or in a test's data.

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
        labels.extend(comments_above(code, case.span.line));
        labels.extend(case.node.comments_before().map(|(text, _)| text));
        labels.extend(texts_before(code, case.node, case.body));
        labels.extend(case.body.and_then(documentation));
        for (group, act) in code.around(case.node).filter(|(group, _)| groups.insert(group.id())) {
            match act {
                Act::Class { name, .. } => {
                    let decorators = group.parent().filter(|whole| !matches!(code.act(*whole), Act::Block));
                    labels.push(name);
                    labels.extend(group.named_children().last().and_then(documentation));
                    labels.extend(
                        decorators.into_iter().flat_map(|whole| texts_before(code, whole, Some(group))),
                    );
                    labels.extend(comments_above(code, decorators.unwrap_or(group).span().line));
                }
                Act::Call { .. } => {
                    let title = code.call(group).and_then(|call| call.arguments().next());
                    labels.extend(title.map(Node::text));
                    labels.extend(comments_above(code, group.span().line));
                }
                _ if group == code.root => {
                    let header = code.comments_on(1, 1).filter(|comment| comment.starts_with("/**"));
                    labels.extend(documentation(group).into_iter().chain(header));
                }
                _ => {}
            }
        }
    }
    labels.dedup();
    labels.join("\n")
}

/// The comments that stand right above a line, with no gap.
fn comments_above<'a>(code: &Code<'a>, line: u32) -> impl Iterator<Item = &'a str> {
    let earlier = &code.comments[..code.comments.partition_point(|(_, start)| *start < line)];
    earlier.iter().rev().scan(line, |below, (text, start)| {
        let touches = start + text.lines().count() as u32 >= *below;
        *below = *start;
        touches.then_some(*text)
    })
}

/// The strings in a node's heading.
fn texts_before<'a>(
    code: &Code<'a>,
    node: Node<'a>,
    body: Option<Node<'a>>,
) -> impl Iterator<Item = &'a str> {
    let heading = code.within(node).take_while(move |(part, _)| Some(*part) != body);
    heading.filter_map(|(_, act)| if let Act::Literal(Literal::Text(text)) = act { Some(text) } else { None })
}

/// Its words in lower case, and its numbers without leading zeros.
fn spelling(text: &str) -> Vec<String> {
    words(text).map(|word| word.trim_start_matches('0').to_lowercase()).collect()
}

pub fn judge(files: &[Examined], evidence: &Evidence) -> Vec<Alarm> {
    let open = evidence.requirements.iter().filter(|requirement| !evidence.traced.contains(&requirement.id));
    let mut unnamed: HashSet<_> = open.clone().map(|requirement| spelling(&requirement.id)).collect();
    let lengths: HashSet<_> = unnamed.iter().map(Vec::len).filter(|length| *length > 0).collect();
    for label in files.iter().filter(|_| !lengths.is_empty()).flat_map(|file| file.facts.labels.lines()) {
        let label = spelling(label);
        for phrase in lengths.iter().flat_map(|length| label.windows(*length)) {
            unnamed.remove(phrase);
        }
    }
    let untraced = open.filter(|requirement| unnamed.contains(&spelling(&requirement.id)));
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
