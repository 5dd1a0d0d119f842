//! Counts and lists, in words.

/// `1 line`, `2 lines`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a`, `a and b`, or `a, b and 3 more` if there are more than `most`.
pub fn listed(names: &[impl AsRef<str>], most: usize) -> String {
    let more = (names.len() > most).then(|| format!("{} more", names.len() - most));
    let mut shown: Vec<_> = names.iter().take(most).map(AsRef::as_ref).chain(more.as_deref()).collect();
    let last = shown.pop().unwrap_or_default();
    if shown.is_empty() { last.to_owned() } else { format!("{} and {last}", shown.join(", ")) }
}
