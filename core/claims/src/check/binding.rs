//! What each name in a statement means: a variable, the claimed function, or other code.

use claimant_contract::{DefinitionKind, Domain, Parameter, Passing, Symbol, SymbolKind};
use claimant_grammar::{Argument, Binding, Margin, Mention, Scope, builtin_names, is_builtin};
use claimant_workspace::problem::{did_you_mean, nearest};
use indexmap::IndexMap;

use super::calls::{Translator, parameter_for};
use super::names::{self, Named};
use super::session::Session;
use super::statement::Statement;
use super::{Ruling, Task};
use crate::verdict::Verdict;

/// How a variable is used, which decides its domain when none is stated.
#[derive(Default)]
pub struct Usage {
    /// The parameters that it is passed as, the claimed function's first.
    pub passed_as: Vec<Parameter>,
    /// Failing those: the parameter of that name, or one that a sum or the like of it is passed as.
    pub akin_to: Option<Parameter>,
    /// Whether the statement does more with it than pass it.
    pub inspected: bool,
}

pub struct Bound {
    pub scope: Scope,
    pub variables: IndexMap<String, Usage>,
    pub translator: Translator,
}

struct Binder<'a, 's> {
    session: &'a mut Session<'s>,
    task: &'a Task<'a>,
    statement: &'a Statement,
    subject: &'a Named,
    bound: Bound,
}

pub fn bind(
    session: &mut Session<'_>,
    task: &Task<'_>,
    statement: &Statement,
    subject: &Named,
) -> Result<Bound, Box<Ruling>> {
    let dialect = session.lab.dialect;
    let annotations = subject.description.parameters.iter().flatten().flat_map(|it| &it.domain);
    let is_single = annotations.chain(&subject.description.returns).any(claimant_inputs::has_singles);
    let scope = Scope {
        names: Vec::new(),
        tolerance: task.terms().tolerance,
        margin: task.translation.as_ref().map(|it| it.margin).or(is_single.then_some(Margin::SINGLE)),
        sequences_alike: dialect.doubles_only || session.stand_in.as_ref().is_some_and(|it| it.is_foreign()),
    };
    let bound = Bound { scope, variables: IndexMap::new(), translator: Translator::new(dialect) };
    let mut binder = Binder { session, task, statement, subject, bound };
    for mention in &statement.mentions {
        if binder.is_variable(&mention.path[0]) {
            binder.bound.variables.entry(mention.path[0].clone()).or_default();
        }
    }
    // The claimed function's parameters decide before any other's.
    let (own, others): (Vec<_>, Vec<_>) =
        statement.mentions.iter().partition(|it| statement.means_subject(&it.path, task.function));
    let (methods, others): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|it| binder.bound.variables.contains_key(&it.path[0]));
    for mention in own.into_iter().chain(others) {
        binder.bind_code(mention)?;
    }
    binder.note_namesakes()?;
    for mention in methods {
        binder.bind_method(mention)?;
    }
    Ok(binder.finish())
}

impl Binder<'_, '_> {
    fn parameters(&self) -> &[Parameter] {
        self.subject.description.parameters.as_deref().unwrap_or_default()
    }

    fn is_variable(&self, name: &str) -> bool {
        let mentions = || self.statement.mentions.iter();
        if name == "f" || mentions().any(|mention| mention.path == [name] && mention.call.is_some()) {
            return false;
        }
        if self.task.terms().domain.contains_key(name)
            || self.parameters().iter().any(|parameter| parameter.name == name)
        {
            return true;
        }
        let calls_to_code = mentions().filter(|it| {
            !is_builtin(&it.path[0]) || self.statement.means_subject(&it.path, self.task.function)
        });
        let mut arguments = calls_to_code.flat_map(|mention| mention.call.iter().flatten());
        let is_passed = arguments.any(|it| {
            it.variable.as_deref() == Some(name) || (it.arithmetic && it.names.iter().any(|it| it == name))
        });
        is_passed && !is_builtin_operand(name, self.statement) && !self.is_module_constant(name)
    }

    /// Only by its capitals: a variable must not turn into a constant because a script has a global `x`.
    fn is_module_constant(&self, name: &str) -> bool {
        let found = self
            .subject
            .symbol
            .file
            .as_ref()
            .and_then(|file| self.session.lab.catalog.index.find_from(file, name));
        found.is_some_and(|found| match found.definition.kind {
            DefinitionKind::Constant => name.len() > 1 && !name.contains(char::is_lowercase),
            DefinitionKind::Class | DefinitionKind::Type => {
                name.len() > 1 && name.starts_with(char::is_uppercase)
            }
            _ => false,
        })
    }

    fn bind_code(&mut self, mention: &Mention) -> Result<(), Box<Ruling>> {
        let (path, named) = if self.statement.means_subject(&mention.path, self.task.function) {
            (mention.path.as_slice(), self.subject.clone())
        } else if is_builtin(&mention.path[0]) && !self.is_project_key(&mention.path) {
            return Ok(());
        } else {
            match self.find_longest(mention)? {
                Some(found) => found,
                None => {
                    self.bound.variables.entry(mention.path[0].clone()).or_default();
                    return Ok(());
                }
            }
        };
        let call = mention.call.as_deref().filter(|_| path.len() == mention.path.len());
        let is_callable =
            matches!(named.description.kind, SymbolKind::Function | SymbolKind::Class) || call.is_some();
        let binding = if is_callable { Binding::Function } else { Binding::Constant };
        if !self.bound.scope.names.iter().any(|(known, _)| known == path) {
            self.bound.scope.names.push((path.to_vec(), binding(named.symbol.clone())));
        }
        if let Some(arguments) = call {
            self.pass(&path.join("."), named.description.parameters.as_deref(), arguments, 0)
                .map_err(|it| it.blame(mention.span.clone()))?;
        }
        self.bound.translator.learn(named.symbol, named.description);
        Ok(())
    }

    /// A module of the project may share its name with a built-in, as in `format.cents(x)`.
    fn is_project_key(&self, path: &[String]) -> bool {
        path.len() > 1 && !self.session.lab.catalog.index.find(&path.join(".")).is_empty()
    }

    /// The code that the longest start of the path names. None if it is a variable after all.
    fn find_longest<'m>(
        &mut self,
        mention: &'m Mention,
    ) -> Result<Option<(&'m [String], Named)>, Box<Ruling>> {
        let mut near = Vec::new();
        let whole = mention.path.len();
        for path in (1..=whole).rev().map(|length| &mention.path[..length]) {
            match names::find(self.session, &self.subject.symbol, &path.join("."))? {
                // `LIMITS.get(x)` is a method of a constant, and `Color.RED.value` a field of one.
                Ok(named) if path.len() == whole || named.description.kind == SymbolKind::Constant => {
                    return Ok(Some((path, named)));
                }
                Ok(_) => break,
                Err(names) => near.extend(names),
            }
        }
        let name = mention.path.join(".");
        let local = self
            .bound
            .variables
            .keys()
            .chain(self.task.terms().domain.keys())
            .chain(self.parameters().iter().map(|it| &it.name));
        let mut known: Vec<&str> = local.chain(&near).map(String::as_str).collect();
        known.extend(builtin_names().map(|name| -> &str { name }));
        let misspelt = [&mention.path[whole - 1], &mention.path[0]]
            .into_iter()
            .find(|part| part.len() > 2 && nearest(part, known.clone()).is_some());
        if mention.call.is_none() && misspelt.is_none() {
            return Ok(None);
        }
        let hint = match (builtin_for(&mention.path), misspelt) {
            (Some(builtin), _) => format!("; did you mean `{builtin}`?"),
            (None, part) => part.map(|part| did_you_mean(part, known)).unwrap_or_default(),
        };
        Err(Ruling::because(Verdict::BAD_STATEMENT, format!("there is no `{name}`{hint}"))
            .blame(mention.span.clone()))
    }

    /// `cart.add(item)` gives `item` the domain of that method's parameter.
    fn bind_method(&mut self, mention: &Mention) -> Result<(), Box<Ruling>> {
        let (Some(arguments), [receiver, method]) = (&mention.call, mention.path.as_slice()) else {
            return Ok(());
        };
        let domain = super::domains::resolve_one(
            self.session,
            self.task,
            self.subject,
            receiver,
            &self.bound.variables[receiver],
        );
        let Ok(Domain::Instance { class, .. }) = domain else { return Ok(()) };
        let symbol = Symbol { name: format!("{}.{method}", class.name), ..class };
        if let Ok(description) = self.session.look_up(&symbol)? {
            let parameters = description
                .parameters
                .as_deref()
                .filter(|it| it.first().is_some_and(|first| first.name == "self"));
            self.pass(method, parameters, arguments, 1).map_err(|it| it.blame(mention.span.clone()))?;
            self.bound.translator.learn(symbol, description);
        }
        Ok(())
    }

    /// Checks that the arguments fit, and notes which parameter each variable is passed as.
    fn pass(
        &mut self,
        callee: &str,
        parameters: Option<&[Parameter]>,
        arguments: &[Argument],
        receivers: usize,
    ) -> Result<(), Box<Ruling>> {
        let dialect = self.session.lab.dialect;
        let misfit = |why: String| Ruling::because(Verdict::BAD_STATEMENT, format!("`{callee}` {why}"));
        let Some(parameters) = parameters else {
            let needs_names =
                !dialect.keywords && arguments.iter().any(|argument| argument.keyword.is_some());
            return if needs_names {
                Err(misfit("has no known parameter names, so pass its arguments by position".into()))
            } else {
                Ok(())
            };
        };
        let mut given: Vec<&str> =
            parameters.iter().take(receivers).map(|parameter| parameter.name.as_str()).collect();
        let mut unpacked = false;
        for (position, argument) in arguments.iter().enumerate() {
            let keyword = argument.keyword.as_deref();
            let parameter = parameter_for(parameters, position + receivers, keyword, dialect);
            unpacked |= argument.starred;
            let Some(parameter) = parameter else {
                let names = parameters.iter().map(|parameter| parameter.name.as_str());
                return match keyword {
                    Some(keyword) => {
                        Err(misfit(format!("has no parameter `{keyword}`{}", did_you_mean(keyword, names))))
                    }
                    None if unpacked => Ok(()),
                    None => Err(misfit(format!(
                        "is given too many arguments: it takes ({})",
                        names.collect::<Vec<_>>().join(", ")
                    ))),
                };
            };
            if !unpacked && !is_rest(parameter) && given.contains(&parameter.name.as_str()) {
                return Err(misfit(format!("is given `{}` twice", parameter.name)));
            }
            given.push(&parameter.name);
            if !unpacked || keyword.is_some() || parameter.passing == Passing::Rest {
                self.note_argument(argument, parameter);
            }
        }
        // Where nothing is annotated and any call binds, a parameter may be optional without saying so.
        let is_required =
            |it: &&Parameter| !it.optional && !is_rest(it) && (dialect.keywords || it.domain.is_some());
        match parameters
            .iter()
            .filter(is_required)
            .find(|parameter| !unpacked && !given.contains(&parameter.name.as_str()))
        {
            Some(missing) => Err(misfit(format!("needs an argument for `{}`", missing.name))),
            None => Ok(()),
        }
    }

    fn note_argument(&mut self, argument: &Argument, parameter: &Parameter) {
        let mut parameter = parameter.clone();
        if argument.starred {
            let list_of =
                |item| Domain::List(Box::new(claimant_contract::Items { item, length: Default::default() }));
            parameter = Parameter { domain: parameter.domain.map(list_of), optional: false, ..parameter };
        }
        if let Some(usage) =
            argument.variable.as_ref().and_then(|variable| self.bound.variables.get_mut(variable))
        {
            usage.passed_as.push(parameter);
        } else if argument.arithmetic {
            for name in &argument.names {
                if let Some(usage) = self.bound.variables.get_mut(name) {
                    usage.akin_to.get_or_insert_with(|| parameter.clone());
                }
            }
        }
    }

    fn note_namesakes(&mut self) -> Result<(), Box<Ruling>> {
        let written = self.task.function.located().map_or(&[][..], |located| &located.definition.parameters);
        for (name, usage) in &mut self.bound.variables {
            let mut parameters = self.subject.description.parameters.iter().flatten();
            if let Some(namesake) = parameters.find(|it| it.name == *name && it.domain.is_some()) {
                usage.akin_to = Some(namesake.clone());
            } else if let Some(annotation) =
                written.iter().find(|it| it.name == *name).and_then(|it| it.annotation.as_deref())
            {
                // A decorator has hidden the signature from the runner, but the source still has it.
                let domain =
                    super::domains::of_written(self.session, self.subject, &annotation.into(), None)?;
                let domain = Some(domain.unwrap_or_else(|_| Domain::Unresolved(annotation.to_owned())));
                usage.akin_to = Some(Parameter {
                    name: name.clone(),
                    passing: Passing::Either,
                    domain,
                    optional: false,
                    default: None,
                });
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Bound {
        for (at, (name, usage)) in self.bound.variables.iter_mut().enumerate() {
            usage.inspected = self.statement.mentions.iter().filter(|it| it.path[0] == *name).count()
                > usage.passed_as.len();
            self.bound.scope.names.push((vec![name.clone()], Binding::Variable(at)));
        }
        self.bound
    }
}

/// What the grammar has in place of another language's `Math.abs` or `Math.floor`.
fn builtin_for(path: &[String]) -> Option<String> {
    match path {
        [_, member] if is_builtin(member) => Some(member.clone()),
        [owner, member] if owner == "Math" => Some(format!("math.{}", member.to_lowercase())),
        _ => None,
    }
}

/// `f(math.pi * x)` passes no variable named `math`.
fn is_builtin_operand(name: &str, statement: &Statement) -> bool {
    is_builtin(name)
        && statement.mentions.iter().any(|mention| mention.path[0] == name && mention.path.len() > 1)
}

fn is_rest(parameter: &Parameter) -> bool {
    matches!(parameter.passing, Passing::Rest | Passing::KeywordRest)
}
