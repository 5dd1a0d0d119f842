//! The words that names are made of, and what the common ones say of code.

/// A name where only equality matters. It is the same in every run, since facts are cached.
pub type Id = u32;

pub fn id(name: &str) -> Id {
    name.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

pub fn number_id(value: f64) -> Id {
    let bits = value.to_bits();
    (bits >> 32) as Id ^ bits as Id
}

/// The words of a name in snake case or camel case, or of a sentence.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|letter: char| !letter.is_alphanumeric());
        let mut previous = rest.chars().next()?;
        let ends_word = |letter: char| {
            let is_new = letter.is_uppercase() && previous.is_lowercase()
                || letter.is_numeric() != previous.is_numeric();
            previous = letter;
            is_new || !letter.is_alphanumeric()
        };
        let word;
        (word, rest) = rest.split_at(rest.find(ends_word).unwrap_or(rest.len()));
        Some(word)
    })
}

/// Words with spaces between them, in lower case.
#[derive(Clone, Copy)]
pub struct Vocabulary(pub &'static str);

impl Vocabulary {
    pub fn has(self, word: &str) -> bool {
        let mut known = self.0.as_bytes().split(|&byte| byte == b' ');
        known.any(|known| known.eq_ignore_ascii_case(word.as_bytes()))
    }

    pub fn starts(self, name: &str) -> bool {
        words(name).next().is_some_and(|word| self.has(word))
    }

    pub fn ends(self, name: &str) -> bool {
        words(name).last().is_some_and(|word| self.has(word))
    }

    pub fn is_in(self, name: &str) -> bool {
        words(name).any(|word| self.has(word))
    }
}

/// It starts the name of a function that answers yes or no.
pub const PREDICATES: Vocabulary =
    Vocabulary("is has can should was are does exists supports contains includes matches allows needs");

/// It starts the name of a function that gives something back, or takes something down.
pub const RELEASES: Vocabulary = Vocabulary(
    "close stop dispose destroy release unlock unsubscribe unregister deregister unwatch unlisten unbind \
     unobserve disconnect detach off remove clear cancel abort shutdown teardown terminate kill quit end \
     exit aexit del cleanup unlink rm rmdir rmtree rollback",
);

pub fn is_upper_case(name: &str) -> bool {
    name.len() > 1 && !name.contains(char::is_lowercase) && name.contains(char::is_uppercase)
}

/// Whether some word of a name starts with a stem, in any case.
pub fn has_stem(name: &str, stem: &str) -> bool {
    words(name).any(|word| word.get(..stem.len()).is_some_and(|it| it.eq_ignore_ascii_case(stem)))
}

/// The name of the file, or of its folder where the file stands for that.
pub fn module_name(file: &str) -> &str {
    let mut parts = file.rsplit('/').map(|part| part.split('.').next().unwrap_or(part));
    parts.find(|part| !matches!(part.trim_matches('_'), "index" | "init" | "mod")).unwrap_or(file)
}

/// Code on one line, cut short for a message.
pub fn brief(code: &str) -> String {
    const LONGEST: usize = 60;
    let mut letters = code.split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let start: String = letters.by_ref().take(LONGEST).collect();
    if letters.next().is_some() { start + "…" } else { start }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_split_at_case_digits_and_punctuation() {
        let split: Vec<_> = words("_evictOld2Élan MAX_SIZE, REQ-12").collect();
        assert_eq!(split, ["evict", "Old", "2", "Élan", "MAX", "SIZE", "REQ", "12"]);
    }
}
