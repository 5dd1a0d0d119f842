//! How a script of `package.json` starts its test runner: with which variables, options and arguments.

use serde::Serialize;

use super::framework::Framework;

/// Node's options whose value may be the next word.
const VALUED: &[&str] = &[
    "-C",
    "-r",
    "--conditions",
    "--env-file",
    "--experimental-loader",
    "--import",
    "--loader",
    "--require",
    "--test-concurrency",
    "--test-name-pattern",
    "--test-reporter",
    "--test-reporter-destination",
    "--test-skip-pattern",
    "--test-timeout",
];
/// Node's options that concern its own way of running and reporting on the files.
const DROPPED: &[&str] = &[
    "--experimental-test-coverage",
    "--test",
    "--test-concurrency",
    "--test-reporter",
    "--test-reporter-destination",
    "--watch",
];

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(super) struct Script {
    pub variables: Vec<(String, String)>,
    /// For Node itself.
    pub options: Vec<String>,
    /// For vitest or jest. For `node:test`, the files and patterns.
    pub arguments: Vec<String>,
}

impl Script {
    /// The first of its commands that runs a known framework.
    pub(super) fn parse(text: &str) -> Option<(Framework, Self)> {
        let words = shlex::split(text)?;
        let ends = |word: &String| matches!(&**word, "&&" | "||" | ";" | "|" | "&" | ">" | "2>&1");
        words.split(ends).find_map(Self::command)
    }

    fn command(words: &[String]) -> Option<(Framework, Self)> {
        let mut script = Self::default();
        let (mut is_node, mut tests_itself) = (false, false);
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let program = word.rsplit('/').next()?.trim_end_matches(".js").trim_end_matches(".mjs");
            match program {
                _ if is_node && word.starts_with('-') => {
                    let value = VALUED.contains(&&**word).then(|| words.next()).flatten();
                    tests_itself |= word == "--test";
                    if !DROPPED.contains(&word.split('=').next()?) {
                        script.options.extend([word].into_iter().chain(value).cloned());
                    }
                }
                _ if tests_itself => script.arguments.push(word.clone()),
                _ if !word.starts_with('-') && word.contains('=') => {
                    let (name, value) = word.split_once('=')?;
                    let value = value.replace(&format!("${{{name}}}"), "").replace(&format!("${name}"), "");
                    script.variables.push((name.to_owned(), value));
                }
                "vitest" | "jest" => {
                    script.arguments = words.cloned().collect();
                    return Some((
                        if program == "jest" { Framework::Jest } else { Framework::Vitest },
                        script,
                    ));
                }
                "node" => is_node = true,
                "tsx" => {
                    is_node = true;
                    script.options.push("--import=tsx".into());
                }
                _ => {}
            }
        }
        tests_itself.then_some((Framework::Node, script))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> String {
        let Some((framework, script)) = Script::parse(text) else { return "none".into() };
        let variables: Vec<_> =
            script.variables.iter().map(|(name, value)| format!("{name}={value}")).collect();
        [framework.name(), &variables.join(" "), &script.options.join(" "), &script.arguments.join(" ")]
            .join("|")
    }

    #[test]
    fn finds_the_runner_and_what_it_is_given() {
        for (text, expected) in [
            ("pnpm lint && vitest run --config 'a b.ts' && tsc", "vitest|||run --config a b.ts"),
            ("cross-env TZ=Asia/Tokyo jest --ci", "jest|TZ=Asia/Tokyo||--ci"),
            (
                "node --experimental-vm-modules node_modules/jest/bin/jest.js",
                "jest||--experimental-vm-modules|",
            ),
            ("c8 node --import tsx --test --test-reporter spec 'a/*.ts'", "node:test||--import tsx|a/*.ts"),
            ("tsx --test", "node:test||--import=tsx|"),
            ("node test.js && mocha", "none"),
            ("vitest 'unclosed", "none"),
        ] {
            assert_eq!(parsed(text), expected, "{text}");
        }
    }
}
