//! Whether a source is too deep for oxc, which recurses. Only a suspect is worth the grammar's time.

use std::path::Path;

use super::grammar_of;

/// Each level takes a token, or a bracket for two.
const SUSPECT: usize = 900;

/// The line at which it passes the limit on nesting.
pub fn too_deep(file: &Path, source: &str) -> Option<u32> {
    is_suspect(source).then(|| grammar_of(&file.to_string_lossy()).parse(source).too_deep())?
}

/// Whether many tokens are ever open at once: those since the last separator, in each bracket that is open.
fn is_suspect(source: &str) -> bool {
    let (mut floors, mut open, mut angles, mut is_in_word) = (Vec::new(), 0, 0usize, false);
    source.bytes().enumerate().any(|(at, byte)| {
        let was_in_word =
            std::mem::replace(&mut is_in_word, byte.is_ascii_alphanumeric() || !byte.is_ascii());
        match byte {
            b'(' | b'[' | b'{' => {
                open += 1;
                floors.push(open);
            }
            b')' | b']' | b'}' => open = floors.pop().unwrap_or(open),
            b';' if !source[at + 1..].trim_start().starts_with("else") => {
                (open, angles) = (floors.last().copied().unwrap_or(0), 0);
            }
            b',' if angles == 0 => open = floors.last().copied().unwrap_or(0),
            b'<' => (open, angles) = (open + 1, angles + 1),
            b'>' => angles = angles.saturating_sub(1),
            _ => open += usize::from(!(byte.is_ascii_whitespace() || is_in_word && was_in_word)),
        }
        open > SUSPECT
    })
}
