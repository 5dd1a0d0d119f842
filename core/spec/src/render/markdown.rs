//! Puts people's text into Markdown so that it stays text.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

const EXTENSIONS: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH).union(Options::ENABLE_FOOTNOTES);
/// Escaping one piece of HTML can uncover another. Past this many rounds, prose is shown as code.
const MAX_ROUNDS: usize = 8;
const NOT_IN_A_LINK: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'(')
    .add(b')')
    .add(b'<')
    .add(b'>')
    .add(b'#')
    .add(b'?')
    .add(b':')
    .add(b'%')
    .add(b'&')
    .add(b'`')
    .add(b'\\');

/// A title or a step. It is left alone if it holds no markup but code spans.
pub fn inline(text: &str) -> String {
    let heading = format!("# {text}");
    let mut shown = String::new();
    for (event, range) in Parser::new_ext(&heading, EXTENSIONS).into_offset_iter() {
        match event {
            Event::Text(text) => shown += &text,
            Event::Code(_) => shown += &heading[range],
            _ => {}
        }
    }
    if shown == text { shown } else { escaped(text) }
}

pub fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        match c {
            '<' => safe += "&lt;",
            '&' => safe += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '~' => safe.extend(['\\', c]),
            '\n' | '\r' => safe.push(' '),
            _ => safe.push(c),
        }
    }
    safe
}

/// A description, which is Markdown of its own. It may hold no HTML and no link that runs code, and may not leave
/// a fence open.
pub fn prose(text: &str) -> String {
    let mut safe = text.to_owned();
    for _ in 0..MAX_ROUNDS {
        let offsets = unsafe_offsets(&safe);
        if offsets.is_empty() {
            return safe;
        }
        let escape = |(at, c): (usize, char)| match c {
            _ if !offsets.contains(&at) => c.to_string(),
            '<' => "&lt;".to_owned(),
            _ => format!("&#{};", u32::from(c)),
        };
        safe = safe.char_indices().map(escape).collect();
    }
    fenced("text", text)
}

fn unsafe_offsets(text: &str) -> BTreeSet<usize> {
    let page = format!("{text}\n\n# Next\n");
    let parser = Parser::new_ext(&page, EXTENSIONS).into_offset_iter();
    // A definition would make links of the brackets in titles too.
    let definitions = parser.reference_definitions().iter().filter(|(_, it)| runs_code(&it.dest));
    let mut offsets: BTreeSet<_> = definitions.map(|(_, it)| it.span.start).collect();
    for (event, range) in parser {
        match event {
            Event::Html(_) | Event::InlineHtml(_) => {
                offsets.extend(page[range.clone()].match_indices('<').map(|(at, _)| range.start + at));
            }
            Event::End(TagEnd::CodeBlock) if range.end == page.len() => {
                offsets.extend(page[range.clone()].find(['`', '~']).map(|at| range.start + at));
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. })
                if runs_code(&dest_url) =>
            {
                offsets.insert(range.start);
            }
            _ => {}
        }
    }
    offsets
}

fn runs_code(link: &str) -> bool {
    let link: String = link.chars().filter(char::is_ascii_graphic).collect();
    let scheme = link.split_once(':').map(|(scheme, _)| scheme.to_lowercase());
    matches!(scheme.as_deref(), Some("javascript" | "vbscript" | "data"))
}

pub fn fenced(language: &str, code: &str) -> String {
    let runs = code.lines().map(|line| line.trim_start().bytes().take_while(|&byte| byte == b'`').count());
    let fence = "`".repeat(runs.fold(2, usize::max) + 1);
    format!("{fence}{language}\n{code}\n{fence}")
}

pub fn code(text: &str) -> String {
    let marks = "`".repeat(text.split(|c| c != '`').map(str::len).fold(0, usize::max) + 1);
    let gap = if marks.len() > 1 { " " } else { "" };
    format!("{marks}{gap}{}{gap}{marks}", text.replace(['\n', '\r'], " "))
}

pub fn link(text: &str, path: &str, fragment: &str) -> String {
    let text = if text.contains(['[', ']', '`']) { escaped(text) } else { inline(text) };
    format!("[{text}]({}{fragment})", utf8_percent_encode(path, NOT_IN_A_LINK))
}

pub fn front_matter(title: &str) -> String {
    let is_word = title.starts_with(char::is_alphabetic)
        && title.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c))
        && !["true", "false", "null", "yes", "no", "on", "off", "y", "n"].contains(&&*title.to_lowercase());
    let quoted = || serde_json::Value::from(title).to_string().replace('<', "\\u003c");
    format!("---\ntitle: {}\n---", if is_word { title.to_owned() } else { quoted() })
}

pub fn slug(title: &str) -> String {
    let kept = title.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && !"_- ".contains(c), "");
    kept.replace(' ', "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn harmless_text_is_left_as_it_is() {
        for text in ["a < b && `<i>` is snake_case [sic] 2 * 3", "one ` tick"] {
            assert_eq!((inline(text), prose(text)), (text.to_owned(), text.to_owned()));
        }
        let markdown = "**Bold** [link](https://example.com)\n\n```html\n<b>\n```";
        assert_eq!(prose(markdown), markdown);
    }

    #[test]
    fn no_text_becomes_html_or_swallows_what_follows() {
        let pieces =
            ["<script>", "<!--", "`", "```", "~~~", "\\", "[", "](javascript:x)", "a", " ", "- ", "*", "#"];
        for seed in 0..2000 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut text = |gap: &str| -> String {
                (0..8)
                    .flat_map(|_| [random.choice(pieces).unwrap(), random.choice([gap, ""]).unwrap()])
                    .collect()
            };
            let page = format!("## {}\n\n{}\n\n## End", inline(text(" ").trim()), prose(&text("\n")));
            let events: Vec<_> = Parser::new(&page).collect();
            let is_live = |event: &Event| {
                matches!(event, Event::Html(_) | Event::InlineHtml(_))
                    || matches!(event, Event::Start(Tag::Link { dest_url, .. }) if runs_code(dest_url))
            };
            assert!(!events.iter().any(is_live), "{page}");
            assert!(matches!(events.last(), Some(Event::End(TagEnd::Heading(_)))), "{page}");
        }
    }
}
