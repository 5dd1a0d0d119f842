//! Claims that rest on other claims, or on a function's form. The weakest prerequisite caps the verdict.

use std::collections::{BTreeMap, BTreeSet};

use claimant_workspace::problem::{Problem, did_you_mean};

use crate::catalog::{Catalog, Function};
use crate::check::Ruling;
use crate::claim::{Claim, Dependency};
use crate::verdict::{Stance, Verdict};

pub const FUNCTION_FORM: &str = "function-form";

/// A claim of one project: its function's key and its name.
pub type ClaimId<'a> = (&'a str, &'a str);

pub enum Prerequisite<'a> {
    Claim {
        id: ClaimId<'a>,
        requires: Option<&'a str>,
    },
    /// It cannot be met, for this reason.
    Unmet {
        name: &'a str,
        why: String,
    },
}

/// `name` among the function's own claims, or `KEY::name`, or `KEY.name`.
fn find_claim<'a>(catalog: &'a Catalog<'_>, function: &'a Function, reference: &str) -> Option<ClaimId<'a>> {
    let of = |function: &'a Function, name: &str| {
        Some((function.key.as_str(), function.claim(name)?.name.as_str()))
    };
    of(function, reference).or_else(|| {
        let (key, name) = reference.rsplit_once("::").or_else(|| reference.rsplit_once(['.', '#', ':']))?;
        of(catalog.functions.get(&catalog.keys().resolve(key).ok()?.0)?, name)
    })
}

/// The claim that the premise names, if it is a name rather than a relation.
pub fn named_by_premise<'a>(
    catalog: &'a Catalog<'_>,
    function: &'a Function,
    claim: &'a Claim,
) -> Option<Prerequisite<'a>> {
    let name = claim.terms.premise.as_deref()?;
    let is_word = |text: &str| text.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    let words = || claim.terms.statement.split(|c: char| !c.is_alphanumeric() && c != '_');
    let is_variable = |word: &str| claim.terms.domain.contains_key(word) || words().any(|used| used == word);
    if !name.split(['.', ':', '#']).all(is_word)
        || (function.claim(name).is_none() && name.split(['.', '-']).any(is_variable))
    {
        return None;
    }
    match find_claim(catalog, function, name) {
        Some(id) => Some(Prerequisite::Claim { id, requires: None }),
        None if ["True", "False", "true", "false"].contains(&name) => None,
        None => Some(no_such_claim(function, name)),
    }
}

fn no_such_claim<'a>(function: &Function, name: &'a str) -> Prerequisite<'a> {
    let hint = did_you_mean(name, function.claims.iter().map(|claim| claim.name.as_str()));
    Prerequisite::Unmet { name, why: format!("it depends on a claim `{name}`, and there is none{hint}") }
}

/// Its prerequisites, other than those that are met without checking anything.
pub fn of<'a>(catalog: &'a Catalog<'_>, function: &'a Function, claim: &'a Claim) -> Vec<Prerequisite<'a>> {
    let resolve = |Dependency { kind, reference: name, requires, .. }: &'a Dependency| {
        let unmet = |why: String| Some(Prerequisite::Unmet { name, why });
        let requires = requires.as_deref();
        match kind.as_str() {
            "claim" => Some(
                find_claim(catalog, function, name)
                    .map_or_else(|| no_such_claim(function, name), |id| Prerequisite::Claim { id, requires }),
            ),
            FUNCTION_FORM => match catalog.index.find(name).as_slice() {
                [only]
                    if requires
                        .is_none_or(|form| form == "current" || only.definition.form.starts_with(form)) =>
                {
                    None
                }
                [_] => unmet(format!("it depends on a form of `{name}` that has since moved")),
                _ => unmet(format!("it depends on the form of `{name}`, which names no one function")),
            },
            _ => unmet(format!("it depends on `{name}`, of a kind `{kind}` that claimant cannot resolve")),
        }
    };
    named_by_premise(catalog, function, claim)
        .into_iter()
        .chain(claim.terms.dependencies.iter().filter_map(resolve))
        .collect()
}

/// The chosen claims and all that they rest on, each after its prerequisites.
pub fn in_order<'a>(
    catalog: &'a Catalog<'_>,
    chosen: impl IntoIterator<Item = ClaimId<'a>>,
) -> Result<Vec<ClaimId<'a>>, Problem> {
    let needs = |(key, name): ClaimId<'a>| {
        let function = &catalog.functions[key];
        let prerequisites =
            function.claim(name).map(|claim| of(catalog, function, claim)).unwrap_or_default();
        prerequisites
            .into_iter()
            .filter_map(|it| if let Prerequisite::Claim { id, .. } = it { Some(id) } else { None })
    };
    let (mut order, mut placed) = (Vec::new(), BTreeSet::new());
    for start in chosen {
        let mut path = vec![(start, needs(start))];
        while let Some((id, rest)) = path.last_mut() {
            let id = *id;
            match rest.find(|next| !placed.contains(next)) {
                Some(next) if path.iter().any(|(above, _)| *above == next) => {
                    let cycle = path.iter().map(|(id, _)| *id).skip_while(|id| *id != next).chain([next]);
                    let cycle: Vec<_> = cycle.map(|(key, name)| format!("{key}::{name}")).collect();
                    let place = catalog.functions[id.0]
                        .claim(id.1)
                        .map(|claim| claim.place.clone())
                        .unwrap_or_default();
                    let problem = place.problem(format!(
                        "these claims depend on each other in a cycle: {}",
                        cycle.join(" → ")
                    ));
                    return Err(problem.help("remove one of the dependencies"));
                }
                Some(next) => path.push((next, needs(next))),
                None => {
                    path.pop();
                    order.extend(placed.insert(id).then_some(id));
                }
            }
        }
    }
    Ok(order)
}

/// Lowers the ruling to what its prerequisites allow. `verdicts` holds theirs.
pub fn cap(
    ruling: &mut Ruling,
    prerequisites: &[Prerequisite<'_>],
    verdicts: &BTreeMap<ClaimId<'_>, Verdict>,
) {
    for prerequisite in prerequisites {
        let (name, ceiling, why) = match prerequisite {
            Prerequisite::Unmet { name, why } => ((*name).to_owned(), Verdict::UNKNOWN, why.clone()),
            Prerequisite::Claim { id, requires } => {
                let (verdict, name) = (&verdicts[id], format!("{}::{}", id.0, id.1));
                let needed = requires.filter(|it| *it != "supported").map_or(Verdict::HOLDS, Verdict::from);
                let is_met = verdict.is_supported()
                    && needed.is_supported()
                    && verdict.strength() >= needed.strength();
                // A witness stands unless the claim's own footing is refuted.
                if !ruling.verdict.is_supported() && verdict.stance() != Stance::Refuted {
                    continue;
                }
                let why = format!("it depends on {name}, which is `{verdict}` and must be `{needed}`");
                (name, if is_met { verdict.clone() } else { Verdict::UNKNOWN }, why)
            }
        };
        let is_lower = ceiling.strength() < ruling.verdict.strength()
            || (!ceiling.is_supported() && ruling.verdict.is_adjudicated());
        if is_lower {
            ruling.reason = (!ceiling.is_supported()).then_some(why);
            if !ceiling.is_supported() {
                (ruling.witness, ruling.advice, ruling.diagnosis) = (None, None, Default::default());
            }
            (ruling.verdict, ruling.capped_by) = (ceiling, Some(name));
        }
    }
}
