//! Whether an error that a function raised is one that it means.

use std::path::Path;

use claimant_contract::{Frame, Raised, Value, Witness};
use claimant_syntax::read_source;
use claimant_workspace::project::Project;
use claimant_workspace::runtime::ErrorSigns;

use super::siblings::is_reader;
use super::survey::Profile;

/// The portable grammar's class for a value that is not acceptable, and its word for one that is too large.
const REJECTION: &str = "ValueError";
const TOO_LARGE: &str = "Overflow";
const RAISING_WORDS: [&str; 2] = ["raise", "throw"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intent {
    Rejection,
    TooLarge,
    Accident,
}

pub fn intent(
    raised: &Raised,
    input: &Witness,
    profile: &Profile,
    project: &Project,
    signs: ErrorSigns,
) -> Intent {
    let Some(class) = raised.types.first().filter(|_| raised.accident.is_none()) else {
        return Intent::Accident;
    };
    let is_rejection =
        raised.types.iter().any(|class| class == REJECTION || signs.rejections.contains(&class.as_str()));
    let is_documented = raised.types.len() > 1 && profile.docs.contains(&class.to_lowercase());
    let is_own = |frame: &Frame| {
        let file = Path::new(&frame.file);
        project.holds(file) || file.parent() == Path::new(&raised.frames[0].file).parent()
    };
    // A library that objects to what the function passed it speaks for the function only about the value.
    let is_written =
        raised.frames.last().is_some_and(|frame| raises_there(frame) && (is_own(frame) || is_rejection));
    let says =
        |signs: &[&str]| signs.iter().any(|sign| class.contains(sign) || raised.message.contains(sign));
    // An option's type seldom says which values are meant, least of all when it is text: a format, a unit, a mode.
    let is_option = |name: &String| profile.signature.options.iter().any(|option| option.variable == *name);
    let options = || input.values.iter().filter(|(name, value)| is_option(name) && !value.is_absent());
    let has_text_option = options().any(|(_, value)| value.any(&mut |part| matches!(part, Value::Str(_))));
    if is_written || is_documented || raised.types.iter().any(|class| signs.returned == Some(class)) {
        Intent::Rejection
    } else if says(&[TOO_LARGE]) || says(signs.too_large) {
        Intent::TooLarge
    } else if has_text_option
        || is_rejection && (options().next().is_some() || is_reader(profile) || says(signs.not_a_number))
    {
        Intent::Rejection
    } else {
        Intent::Accident
    }
}

/// Whether the frame is at a statement that raises, or at the making of an error for one.
fn raises_there(frame: &Frame) -> bool {
    let source = read_source(&frame.file).unwrap_or_default();
    let line = source.lines().nth((frame.line as usize).wrapping_sub(1)).unwrap_or_default();
    let is_raising = |word: &str| RAISING_WORDS.contains(&word);
    let Some(column) = (frame.column as usize).checked_sub(1) else {
        return line.split(|c: char| !c.is_alphanumeric() && c != '_').any(is_raising);
    };
    // A line may hold a `throw` that was not reached, so a known column decides.
    let (before, from): (String, String) =
        (line.chars().take(column).collect(), line.chars().skip(column).take_while(|c| *c != '(').collect());
    RAISING_WORDS.iter().any(|word| before.trim_end().ends_with(word))
        || (from.starts_with("new ") && from.ends_with("Error"))
}
