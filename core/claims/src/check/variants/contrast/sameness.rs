//! Proving that a variant of a function does just what the original does, on all of its annotated types.

use claimant_contract::{
    Callee, Definition, DefinitionKind, Domain, Equality, Outcome, Passing, Symbol, Value,
};
use claimant_inputs::inner_domains;
use claimant_proof::{Attempt, Formula, Twins, World, solved_inputs};

use super::entry::{Entry, Input};
use crate::check::lab::Lab;
use crate::check::proof::{self, EXHAUSTIVE, SMT};
use crate::check::session::Session;
use crate::check::variants::Variant;

const MAX_SOLVED: usize = 100;
const MAX_FILLERS: usize = 24;

/// One input, and what the original and the variant did on it.
pub type Trial = (Input, [Outcome; 2]);

/// Both versions of an entry, as their runners have them.
pub struct Pair<'a> {
    entry: &'a Entry,
    worlds: [World<'a>; 2],
    formula: Formula,
}

impl<'a> Pair<'a> {
    pub fn new<'o: 'a, 'v: 'a>(
        entry: &'a Entry,
        original: &mut Session<'o>,
        variant: &mut Session<'v>,
    ) -> Self {
        let symbol = entry.located.symbol();
        let mut symbols = vec![symbol.clone()];
        entry.domains.iter().for_each(|domain| gather_members(domain, &mut symbols));
        let mut worlds = [World::new(&original.lab.library), World::new(&variant.lab.library)];
        proof::explore(original, &mut worlds[0], symbols.clone());
        proof::explore(variant, &mut worlds[1], symbols);
        let keyword =
            |slot: &usize| Some(&entry.parameters[*slot]).filter(|it| it.passing == Passing::Keyword);
        let keywords = entry.slots.iter().map(|slot| keyword(slot).map(|it| it.name.as_str()));
        let arguments: Vec<_> = keywords.zip(&entry.domains).collect();
        let doubles_only = original.lab.dialect.doubles_only;
        let formula = Formula::of_twins(&Twins {
            symbol: &symbol,
            arguments: &arguments,
            worlds: worlds.each_ref(),
            doubles_only,
        });
        Self { entry, worlds, formula }
    }

    /// Inputs for the branches of both versions.
    pub fn solved(&self, seed: u64) -> Vec<Input> {
        let fillers: Vec<_> = self.entry.known.keys().take(MAX_FILLERS).cloned().collect();
        solved_inputs(&self.formula, &fillers, seed, MAX_SOLVED)
    }

    /// Whether the variant changes only this function's body, whose types hold no float and nothing that can change.
    pub fn is_provable(&self, lab: &Lab<'_>, variant: &dyn Variant) -> bool {
        let Entry { located, is_annotated, domains, .. } = self.entry;
        let is_pure = self.worlds.iter().all(|world| world.is_pure() == Some(true));
        let changes_only_it = || {
            let before = lab.catalog.index.file(variant.file()).unwrap_or_default();
            let after = lab.adapter.syntax.index(variant.file(), &variant.text());
            let is_in_order = |(old, new): (&Definition, &Definition)| {
                (&old.name, &old.sig) == (&new.name, &new.sig)
                    && (old.form == new.form) != (old.name == located.definition.name)
            };
            after.syntax_error.is_none()
                && (&before.imports, before.definitions.len()) == (&after.imports, after.definitions.len())
                && before.definitions.iter().zip(&after.definitions).all(is_in_order)
        };
        (located.file == variant.file() && located.definition.kind == DefinitionKind::Function)
            && (*is_annotated && domains.iter().all(is_discrete) && is_pure)
            && changes_only_it()
    }

    /// What the solver makes of it, unless the whole type is run anyway.
    pub fn attempt(&self, lab: &Lab<'_>) -> Option<Attempt> {
        lab.solver.as_ref().filter(|_| !self.entry.is_whole).map(|solver| solver.prove(&self.formula))
    }

    /// The proof's route, if there is one. The two have agreed in all the `trials`, which include the entry's own.
    pub fn confirm(
        &self,
        attempt: Option<&Attempt>,
        trials: &[Trial],
        original: &mut Session<'_>,
        variant: &mut Session<'_>,
    ) -> Option<&'static str> {
        let is_opaque =
            |value: &Value| matches!(value, Value::Object(object) if object.equality != Equality::Singleton);
        let is_seen_whole =
            |(_, [outcome, _]): &Trial| !outcome.as_ref().is_ok_and(|it| it.any(&mut |part| is_opaque(part)));
        let route = if self.entry.is_whole {
            let was_run = |input: &Input| trials.iter().any(|(tried, _)| tried == input);
            (self.entry.known.keys().all(was_run) && trials.iter().all(is_seen_whole))
                .then_some(EXHAUSTIVE)?
        } else {
            let mut agreement = self.formula.agreement();
            trials.iter().for_each(|(input, outcomes)| agreement.check(input, true, outcomes));
            let inputs: Vec<_> = trials.iter().map(|(input, _)| input.as_slice()).collect();
            let is_faithful = agreement.objection.is_none() && self.formula.raises_all_ways(&inputs);
            (matches!(attempt, Some(Attempt::Proven)) && is_faithful).then_some(SMT)?
        };
        let is_steady = self.worlds[0].is_unchanged(&mut |references| proof::inspect(original, references))
            && self.worlds[1].is_unchanged(&mut |references| proof::inspect(variant, references));
        is_steady.then_some(route)
    }
}

/// A float's domain lacks NaN and the infinities, which its type has.
fn is_discrete(domain: &Domain) -> bool {
    match domain {
        Domain::Int(_) => true,
        Domain::Literals(values) => {
            !values.iter().any(|it| matches!(it.bare(), Value::List(_) | Value::Set(_) | Value::Dict(_)))
        }
        Domain::Union(members) => !members.is_empty() && members.iter().all(is_discrete),
        Domain::Tuple(_) | Domain::As { .. } => inner_domains(domain).into_iter().all(is_discrete),
        _ => false,
    }
}

/// The members of enums, whose classes are code too.
fn gather_members(domain: &Domain, symbols: &mut Vec<Symbol>) {
    for value in if let Domain::Literals(values) = domain { values.as_slice() } else { &[] } {
        if let Value::Object(object) = value.bare()
            && let Some(Callee::Constant(member)) = object.recipe.as_ref().map(|recipe| &recipe.site.callee)
        {
            symbols.push(member.clone());
        }
    }
    inner_domains(domain).into_iter().for_each(|inner| gather_members(inner, symbols));
}
