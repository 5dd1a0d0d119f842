//! Lifts functions and constants into the intermediate form that proofs read.
//!
//! Each becomes two routines: its own code, which other Rust code calls, and what the runner puts around that when
//! a statement calls it. Nothing can rebind a name once the crate is built, so the source alone says what each one
//! is.

mod body;
mod boundary;
mod code;
mod integers;
mod macros;
mod methods;
mod names;
mod operators;
mod patterns;
mod types;

use std::collections::BTreeSet;
use std::iter::successors;
use std::path::Path;

use claimant_contract::{
    Code, Doubt, Formal, Global, GlobalKind, Inspected, LiftedFile, Passing, Reference, Referent, Role,
    Routine, Semantics, Symbol, Use,
};
use claimant_syntax::Node;

use self::body::{Body, named, part};
use self::code::RAISE;
use self::types::{Former, Ty};
use crate::model::{Entity, Kind, Program, Written};
use crate::syntax::GRAMMAR;

/// The file as proofs name it.
fn file_of(program: &Program, item: usize) -> String {
    let root = &program.packages[0].manifest.folder;
    root.join(program.relative(program.file_of(item))).to_string_lossy().into_owned()
}

/// The name of the routine that is the item's own code.
fn inner_name(program: &Program, item: usize) -> String {
    format!("self::{}", program.path_of(Entity::Item(item)).replace('.', "::"))
}

fn call(program: &Program, item: usize, arguments: Vec<Code>) -> Code {
    let callee = vec![format!("{}#{}", file_of(program, item), inner_name(program, item))];
    Code::Call { callee, arguments, keywords: Vec::new() }
}

fn with_syntax<T>(program: &Program, item: usize, read: impl FnOnce(Node) -> Option<T>) -> Option<T> {
    let source = &program.sources.get(program.file_of(item))?.text;
    let tree = GRAMMAR.parse(source.get(program.items[item].bytes.clone())?);
    read(tree.root().first_named().filter(|_| tree.first_error().is_none())?)
}

fn type_of_constant(program: &Program, item: usize) -> Option<Ty> {
    let Kind::Constant(_) = program.items[item].kind else { return None };
    let written = with_syntax(program, item, |node| node.child("type").map(Written::of))?;
    Ty::written(program, program.items[item].module, &written.parsed)
}

pub fn inspect(program: &Program, reference: &Reference) -> Inspected {
    let referent = match reference {
        Reference::Symbol(symbol) => referent(program, symbol),
        Reference::Use { path, .. } => path.first().and_then(|path| used(program, path)),
    };
    let referent =
        referent.unwrap_or_else(|| Referent::Other("is not a plain function, constant or variant".into()));
    Inspected { referent, holders: Vec::new(), unread: 0 }
}

/// What lifted code means by a path.
fn used(program: &Program, path: &str) -> Option<Referent> {
    if let Some(types) = path.strip_prefix(RAISE) {
        return Some(Referent::Builtin {
            name: path.into(),
            types: types.split(' ').map(Into::into).collect(),
        });
    }
    if let Some(data) = path.strip_prefix(boundary::MEMBER) {
        return member(program, data.parse().ok()?, 0);
    }
    path.rsplit_once('#').map(|(file, name)| Referent::Function { file: file.into(), name: name.into() })
}

fn member(program: &Program, data: usize, at: usize) -> Option<Referent> {
    Ty::of_enum(program, data)?;
    Some(Referent::Data { value: program.member(data, at)?, mutable: false, builtin: true })
}

fn referent(program: &Program, symbol: &Symbol) -> Option<Referent> {
    match program.find(symbol)? {
        Entity::Variant(data, at) => member(program, data, at),
        entity @ Entity::Item(item) => {
            matches!(program.items[item].kind, Kind::Function(_) | Kind::Constant(_))
                .then(|| Referent::Function { file: file_of(program, item), name: program.path_of(entity) })
        }
    }
}

pub fn lift(program: &Program, file: &Path) -> LiftedFile {
    let mut lifted = LiftedFile::default();
    let root = &program.packages[0].manifest.folder;
    let is_here: Vec<_> =
        program.modules.iter().map(|it| root.join(program.relative(&it.file)) == file).collect();
    for (at, item) in program.items.iter().enumerate() {
        if !is_here[item.module] || !matches!(item.kind, Kind::Function(_) | Kind::Constant(_)) {
            continue;
        }
        let routines = with_syntax(program, at, |node| Some(routines(program, at, node)));
        let routines = routines.unwrap_or_else(|| [(); 2].map(|()| doubted("cannot be parsed")));
        let names = [program.path_of(Entity::Item(at)), inner_name(program, at)];
        for (name, global) in names.into_iter().zip(routines) {
            let namesake = lifted.globals.contains_key(&name).then(|| doubted("is defined more than once"));
            lifted.globals.insert(name, namesake.unwrap_or(global));
        }
    }
    lifted
}

/// Why the item cannot be relied on, whatever its code.
fn obstacle(program: &Program, item: usize, node: Node) -> Option<&'static str> {
    let item = &program.items[item];
    let mut modules = successors(Some(item.module), |&module| program.modules[module].parent);
    let modifiers = node.child_of_kind("function_modifiers").map_or("const", Node::text);
    let obstacles = [
        (item.block.is_some(), "belongs to a type or a trait"),
        (program.crates[program.modules[item.module].krate].package != 0, "is in another package"),
        (!item.is_as_written, "has a `cfg`, or an attribute that may change it"),
        (
            modules.any(|it| !program.modules[it].is_as_written),
            "is in a module with a `cfg` or another attribute",
        ),
        (node.child("type_parameters").is_some(), "is generic"),
        (modifiers != "const", "is `async`, `unsafe` or `extern`"),
    ];
    obstacles.into_iter().find_map(|(applies, why)| applies.then_some(why))
}

/// What a statement calls, and the item's own code.
fn routines(program: &Program, item: usize, node: Node) -> [Global; 2] {
    let mut body = Body::new(program, program.items[item].module);
    let parameters: Vec<_> = node.child("parameters").into_iter().flat_map(Node::named_children).collect();
    let arguments = || (0..parameters.len()).map(|at| Code::Local(formal(at)));
    let signature = |body: &mut Body| {
        let types: Vec<_> =
            parameters.iter().map(|&it| body.written(it.child("type").unwrap_or(it))).collect();
        (types, node.child("return_type").or(node.child("type")).map_or(Ty::UNIT, |it| body.written(it)))
    };
    let own = body.twice(|body| {
        let (types, returns) = signature(body);
        let mut steps = Vec::new();
        for ((&parameter, ty), argument) in parameters.iter().zip(&types).zip(arguments()) {
            let bound = part(parameter, "pattern").and_then(|pattern| body.test(pattern, argument, ty));
            steps.push(bound.unwrap_or_else(|what| body.object(what)));
        }
        body.returns = returns.clone();
        let value = match node.child("body").or(node.child("value")) {
            Some(value) => body.expect(value, &returns),
            None => body.object(named(node)),
        };
        steps.push(Code::Return(Box::new(value)));
        Code::Block(steps)
    });
    let (types, returns) = signature(&mut body);
    let admitted = arguments().zip(&types).map(|(value, ty)| boundary::admitted(program, &value, ty));
    let admitted: Vec<_> = admitted.collect();
    let seen = if let Ty::Built(Former::Result, parts) = &returns { &parts[0] } else { &returns };
    let crosses = admitted.iter().all(Option::is_some) && body.is_held_whole(seen);
    let passed = admitted.into_iter().map(|it| it.unwrap_or_else(|| Code::unsupported("a parameter's type")));
    let around =
        Code::Return(Box::new(boundary::delivered(program, call(program, item, passed.collect()), &returns)));

    let doubt =
        obstacle(program, item, node).map(str::to_owned).or(body.obstacle.map(|what| format!("uses {what}")));
    let outer_doubt =
        doubt.clone().or((!crosses).then(|| "takes or returns a type that is not lifted".into()));
    [global(around, parameters.len(), outer_doubt), global(own, parameters.len(), doubt)]
}

fn formal(at: usize) -> String {
    format!("argument {at}")
}

fn doubted(why: &str) -> Global {
    global(Code::unsupported("its code"), 0, Some(why.to_owned()))
}

fn global(body: Code, parameters: usize, doubt: Option<String>) -> Global {
    let (mut paths, mut pending) = (BTreeSet::new(), vec![&body]);
    while let Some(code) = pending.pop() {
        if let Code::Call { callee: path, .. } | Code::Raise(path, _) | Code::Global(path) = code {
            paths.insert(path.clone());
        }
        pending.extend(code::parts(code));
    }
    let parameter = |at| Formal { name: formal(at), passing: Passing::Positional, default: None };
    let parameters = (0..parameters).map(parameter).collect();
    Global {
        uses: paths
            .into_iter()
            .map(|path| Use { path, role: Role::Called, harmless_member: false })
            .collect(),
        kind: GlobalKind::Function(Routine { semantics: Semantics::Portable, parameters, body }),
        doubt: doubt.map(Doubt::unsure),
    }
}
