//! `matches`: full matches of regular expressions, on text that may hold lone surrogates.

use claimant_contract::Text;
use regex::Regex;

/// Each surrogate stands in as one private-use character, which is likewise no letter, digit or space.
fn representable(text: &Text) -> String {
    let stand_in = |point: u32| char::from_u32(point + 0x10_0000).unwrap_or(char::REPLACEMENT_CHARACTER);
    text.iter().map(|&point| char::from_u32(point).unwrap_or_else(|| stand_in(point))).collect()
}

/// Python's escapes, as the regex crate spells them. Its own `\w` has marks and lacks `²`, and its `\s` lacks four controls.
const ESCAPES: [(&str, &str); 5] = [
    (r"\Z", r"\z"),
    (r"\w", r"[\pL\pN_]"),
    (r"\W", r"[^\pL\pN_]"),
    (r"\s", r"[\p{White_Space}\x1c-\x1f]"),
    (r"\S", r"[^\p{White_Space}\x1c-\x1f]"),
];

fn respelt(pattern: &str) -> String {
    // Without Unicode the classes are ASCII's in both.
    let escapes = if pattern.contains("(?-u") { &ESCAPES[..1] } else { &ESCAPES };
    let respell =
        |part: &str| escapes.iter().fold(part.to_owned(), |part, (old, new)| part.replace(old, new));
    pattern.split(r"\\").map(respell).collect::<Vec<_>>().join(r"\\")
}

pub fn compile(pattern: &Text) -> Result<Regex, String> {
    let pattern = respelt(&representable(pattern));
    // Alone first: `a)(b` would be valid inside the group.
    Regex::new(&pattern).and_then(|_| Regex::new(&format!(r"\A(?:{pattern})\z"))).map_err(|error| {
        let explanation = error.to_string();
        let reason = explanation.lines().last().unwrap_or_default().trim_start_matches("error: ");
        format!("this regular expression cannot be used: {reason}")
    })
}

pub fn matches(regex: &Regex, text: &Text) -> bool {
    regex.is_match(&representable(text))
}
