//! One claim, with everything that checking it depends on.

use std::time::Duration;

use claimant_contract::{Definition, Witness};
use claimant_inputs::{Hints, Stated};
use claimant_syntax::{Index, Located, Reach};
use claimant_workspace::cache::digest;
use claimant_workspace::config::Config;
use indexmap::IndexMap;
use serde_yaml::Value as Yaml;

use super::Ruling;
use super::statement::Statement;
use crate::catalog::{Catalog, Function};
use crate::claim::{Claim, Difference, PORTABLE_GRAMMAR, Terms};
use crate::data::from_yaml;
use crate::mathema::{self, Translation};
use crate::prerequisites;
use crate::record::Row;
use crate::verdict::Verdict;

#[derive(Clone)]
pub struct Task<'a> {
    pub catalog: &'a Catalog<'a>,
    pub function: &'a Function,
    pub claim: &'a Claim,
    /// Its premise, unless that names another claim.
    pub premise: Option<&'a str>,
    pub pins: Vec<Witness>,
    /// The domain that the record binds it to, if it now states another.
    pub former_domain: Option<IndexMap<String, Yaml>>,
    pub trials: usize,
    pub timeout: Duration,
    /// A hash of all the project's code that it reaches.
    pub code: String,
    /// Only whether it survives matters, so a failing input is neither shrunk nor confirmed. Such a ruling must not
    /// be shown or recorded.
    pub(crate) screening: bool,
    /// Whether its record is about that same code.
    pub(super) settled: bool,
    /// The project's other code that its statement and its terms name.
    named: Vec<Located>,
    /// Absent for a native claim.
    pub(super) statement: Option<Result<Statement, Box<Ruling>>>,
    pub(super) hints: Hints,
    /// What is checked, for a claim in mathema's grammar.
    pub(super) translation: Option<Translation>,
}

impl<'a> Task<'a> {
    /// `reach` is that of the function. `trials` is what the command line asks for.
    pub fn new(
        catalog: &'a Catalog<'a>,
        function: &'a Function,
        claim: &'a Claim,
        reach: &Reach,
        row: Option<&Row>,
        config: &Config,
        trials: Option<usize>,
    ) -> Self {
        let terms = &claim.terms;
        let premise = terms
            .premise
            .as_deref()
            .filter(|_| prerequisites::named_by_premise(catalog, function, claim).is_none());
        let definition = function.located().map(|located| &*located.definition);
        let translation = (mathema::is_grammar(&terms.grammar) && terms.property.is_none()).then(|| {
            mathema::translate(&Terms { premise: premise.map(str::to_owned), ..terms.clone() }, definition)
        });
        let statement = match &translation {
            Some(Ok(Translation { terms, .. })) => Some(Statement::parse(terms, terms.premise.as_deref())),
            Some(Err(form)) => Some(Err(untranslated(form))),
            None => terms.is_portable().then(|| Statement::parse(terms, premise)),
        };
        let parsed = statement.as_ref().and_then(|statement| statement.as_ref().ok());

        let mut named = parsed.map(|parsed| parsed.named_code(function, &catalog.index)).unwrap_or_default();
        named.extend(named_by_terms(catalog, function, claim));
        let reaches: Vec<_> = named.iter().map(|located| catalog.index.reach(located)).collect();
        let reaches = || [reach].into_iter().chain(&reaches);
        let code = digest(&reaches().map(|reach| &reach.hash).collect::<Vec<_>>());

        let written =
            parsed.into_iter().flat_map(|parsed| [&parsed.assertion].into_iter().chain(&parsed.premise));
        let hints = Hints {
            constants: written
                .flat_map(claimant_grammar::constants)
                .chain(reaches().flat_map(|reach| reach.constants.clone()))
                .collect(),
            patterns: reaches().flat_map(|reach| reach.patterns.clone()).collect(),
        };
        let mut pins = row.and_then(|row| row.pins().ok()).unwrap_or_default();
        let positional = row.zip(definition).map(|(row, it)| row.positional_pins(&it.parameters));
        pins.extend(positional.into_iter().flatten().filter(|pin| !pins.contains(pin)).collect::<Vec<_>>());
        let restated = row.filter(|row| row.is_binding() && row.difference(terms) == Difference::Domain);
        Self {
            catalog,
            function,
            claim,
            premise,
            pins,
            former_domain: restated.and_then(|row| row.terms().ok()).map(|terms| terms.domain),
            trials: trials.or(terms.trials).unwrap_or(config.trials),
            timeout: terms
                .timeout
                .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
                .unwrap_or(config.timeout),
            screening: false,
            settled: row.is_some_and(|row| row.code() == Some(&code)),
            code,
            named,
            statement,
            hints,
            translation: translation.and_then(Result::ok),
        }
    }

    /// The claim's terms as they are checked: its own, or their translation.
    pub(super) fn terms(&self) -> &Terms {
        self.translation.as_ref().map_or(&self.claim.terms, |translation| &translation.terms)
    }

    /// The task with the literals of an installed function's source to aim at.
    pub(super) fn aimed_at(&self, installed: &Definition) -> Self {
        let mut aimed = self.clone();
        aimed.hints.constants.extend_from_slice(&installed.constants);
        aimed.hints.patterns.extend_from_slice(&installed.patterns);
        aimed
    }

    /// Its function, and the project's other code that it names.
    pub(super) fn code_named(&self) -> impl Iterator<Item = &Located> {
        self.function.located().into_iter().chain(&self.named)
    }

    pub(super) fn reads_clock(&self) -> bool {
        self.code_named().any(|it| self.catalog.index.reads_clock(it))
    }

    /// Whether its author advises a route of this kind.
    pub(super) fn is_routed(&self, kind: &str) -> bool {
        self.claim.route.as_deref().is_some_and(|route| route.starts_with(kind))
    }

    /// Its code's hash once the ruling has shown the source of an installed function.
    pub fn code_with(&self, ruling: &Ruling) -> String {
        let installed = ruling.subject.as_ref().and_then(|subject| subject.installed.as_ref());
        self.code_of(installed.map(|installed| (&*installed.form, &*installed.sig)))
    }

    /// Its code's hash, given the form and sig of its function if that is installed.
    pub fn code_of(&self, installed: Option<(&str, &str)>) -> String {
        match installed {
            Some((form, sig)) => digest(&(&self.code, form, sig)),
            None => self.code.clone(),
        }
    }
}

fn untranslated(form: &str) -> Box<Ruling> {
    Ruling::because(Verdict::BAD_GRAMMAR, format!("in mathema's grammar, claimant cannot check {form}"))
        .advise(format!("restate it with `grammar: {PORTABLE_GRAMMAR}`, or let it pass with `--lenient`"))
}

/// The types and strategies in its domains, its adopted property, and the functions whose form it depends on.
fn named_by_terms(catalog: &Catalog<'_>, function: &Function, claim: &Claim) -> Vec<Located> {
    let (index, terms) = (&catalog.index, &claim.terms);
    let types = terms
        .domain
        .values()
        .filter_map(|written| Stated::parse(&from_yaml(written)).ok())
        .flat_map(|stated| stated.names());
    let forms = terms
        .dependencies
        .iter()
        .filter(|it| it.kind == prerequisites::FUNCTION_FORM)
        .map(|it| it.reference.clone());
    let find = |name: String| {
        let own = function.located().and_then(|located| index.find_from(&located.file, &name));
        own.or_else(|| index.find(&name).into_iter().next())
    };
    types
        .chain(forms)
        .filter_map(find)
        .chain(terms.adopted().into_iter().flat_map(|(file, name)| adopted_code(index, file, name)))
        .collect()
}

/// A test, the fixtures beside it that it names, and its file's top-level code, where a test that has a title stands.
fn adopted_code(index: &Index, file: &str, name: &str) -> Vec<Located> {
    let without_case = name.split('[').next().unwrap_or(name);
    let test = index.find_from(file, &without_case.replace("::", "."));
    let parameters = test.iter().flat_map(|test| &test.definition.parameters);
    let fixtures = parameters.filter_map(|it| index.find_from(file, &it.name));
    fixtures.chain(test.clone()).chain(index.top_level(file)).collect()
}
