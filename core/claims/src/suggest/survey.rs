//! What each selected function's signature, name and documentation say.

use std::collections::HashSet;

use claimant_contract::{Symbol, SymbolKind};
use rayon::prelude::*;

use super::selection::{Member, Selection};
use super::signature::Signature;
use super::{Suggestions, Untried};
use crate::catalog::Function;
use crate::check::{Ruling, Workbench};
use crate::words::words;

/// Modules are imported this many at a time, until enough functions have been found.
const MODULES_AT_ONCE: usize = 8;

/// A function that inputs can be drawn for.
pub struct Profile {
    pub function: Function,
    /// What a statement about a sibling calls it.
    pub name: String,
    /// Those of the last part of its name.
    pub words: Vec<String>,
    /// In lower case.
    pub docs: String,
    pub signature: Signature,
    /// False for a sibling that was not asked about.
    pub chosen: bool,
}

#[derive(Default)]
pub struct Module {
    pub profiles: Vec<Profile>,
    untried: Vec<(String, Box<Ruling>)>,
}

impl Selection {
    /// Imports the modules and describes their functions, while there is `room` for more.
    pub fn survey(
        self,
        bench: &Workbench<'_>,
        room: &mut usize,
        suggestions: &mut Suggestions,
    ) -> Vec<Module> {
        let project = &bench.catalog().project.name;
        let all: Vec<_> = self.0.into_iter().collect();
        let mut modules = Vec::new();
        for batch in all.chunks(MODULES_AT_ONCE) {
            if *room == 0 {
                let wanted = batch
                    .iter()
                    .flat_map(|(_, members)| members)
                    .filter(|member| member.is_wanted() && !member.is_constant());
                suggestions.left_out.extend(wanted.map(|member| member.function.key.clone()));
                continue;
            }
            let described: Vec<_> =
                batch.par_iter().map(|(name, members)| describe(bench, name, members)).collect();
            for mut module in described {
                for profile in module.profiles.iter_mut().filter(|profile| profile.chosen) {
                    profile.chosen = *room > 0;
                    *room = room.saturating_sub(1);
                    suggestions.left_out.extend((!profile.chosen).then(|| profile.function.key.clone()));
                }
                let untried = module.untried.drain(..);
                suggestions.untried.extend(untried.map(|(key, ruling)| Untried {
                    project: project.clone(),
                    key,
                    ruling,
                }));
                modules.push(module);
            }
        }
        modules
    }
}

fn describe(bench: &Workbench<'_>, name: &str, members: &[Member]) -> Module {
    let catalog = bench.catalog();
    let mut module = Module::default();
    let home = members[0].function.located();
    let opened = bench.sit(&members[0].function).and_then(|mut sitting| {
        let exports =
            home.map(|it| sitting.exports(&Symbol { name: String::new(), ..it.symbol() })).transpose()?;
        Ok((sitting, exports.flatten().unwrap_or_default()))
    });
    let (mut sitting, exports) = match opened {
        Ok(opened) => opened,
        Err(ruling) => {
            module.untried.push((home.map_or(name, |it| &it.module).to_owned(), ruling));
            return module;
        }
    };
    let mut origins = HashSet::new();
    for member in members.iter().filter(|it| it.is_named() || it.is_public(catalog, &exports)) {
        let mut function = member.function.clone();
        function.key =
            function.located().map_or_else(|| function.key.clone(), |it| catalog.keys().full_key(it));
        let described = sitting.describe(&function).and_then(|(description, installed)| {
            // One installed function may go by several names.
            let origin = description.origin.as_ref().filter(|_| installed.is_some());
            let is_alias = origin.is_some_and(|it| {
                it.name != member.name && members.iter().any(|other| other.name == it.name)
            });
            let is_repeat =
                origin.is_some_and(|it| !is_alias && !origins.insert((it.file.clone(), it.name.clone())));
            // A constant whose type is not known to be a function's may still hold one.
            let is_exported = home.is_none() || exports.contains(&member.name);
            let is_callable = description.kind == SymbolKind::Function
                || (description.kind == SymbolKind::Constant && is_exported);
            let is_function = is_callable && !is_alias && !is_repeat;
            let signature = is_function.then(|| Signature::of(&function.key, &description)).transpose()?;
            // With no input there is nothing to search.
            Ok(signature.filter(|it| !it.slots.is_empty()).map(|signature| (signature, installed)))
        });
        match described {
            Ok(Some((signature, installed))) => {
                let definition = function.located().map(|it| &*it.definition).or(installed.as_ref());
                let docs = definition
                    .and_then(|it| it.docs.as_ref())
                    .map(|it| it.text.to_lowercase())
                    .unwrap_or_default();
                let (name, words, chosen) = (member.name.clone(), words(function.name()), member.is_wanted());
                module.profiles.push(Profile { function, name, words, docs, signature, chosen });
            }
            Err(ruling) if member.is_wanted() => module.untried.push((function.key, ruling)),
            _ => {}
        }
    }
    module
}
