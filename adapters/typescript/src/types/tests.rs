//! Descriptions of small projects and of installed packages, compared in a compact notation.

use std::fs;
use std::path::Path;

use claimant_contract::{Domain, Parameter, Passing, Symbol, SymbolKind, Value};
use claimant_syntax::Layout;
use tempfile::TempDir;

use super::Types;

struct Project {
    types: Types,
    main: String,
    _folder: TempDir,
}

impl Project {
    /// Names are looked up in the first file.
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, source) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, source).unwrap();
        }
        Self { types: types_of(folder.path(), files), main: files[0].0.to_owned(), _folder: folder }
    }

    fn symbol(&self, name: &str) -> Symbol {
        Symbol { module: "main".to_owned(), file: Some(self.main.clone()), name: name.to_owned() }
    }

    #[track_caller]
    fn check(&self, cases: &[(&str, &str)]) {
        let shown =
            cases.iter().map(|&(name, wanted)| (name, show_symbol(&self.types, &self.symbol(name)), wanted));
        let wrong: Vec<_> = shown.filter(|(_, actual, wanted)| actual != wanted).collect();
        assert!(wrong.is_empty(), "name, actual and wanted: {wrong:#?}");
    }
}

fn types_of(root: &Path, files: &[(&str, &str)]) -> Types {
    let files = files.iter().map(|(name, _)| (*name).to_owned()).collect();
    Types::new(Layout { root: root.to_owned(), files }.into())
}

fn installed(key: &str) -> Symbol {
    Symbol { name: key.to_owned(), ..Symbol::default() }
}

fn show_symbol(types: &Types, symbol: &Symbol) -> String {
    let Some(it) = types.describe(symbol) else { return "missing".to_owned() };
    let parameters = it.parameters.as_deref().map_or("unknown".to_owned(), show_parameters);
    let domain = it.domain.as_ref().map(show).unwrap_or_default();
    match (it.kind, &it.returns) {
        (SymbolKind::Function, Some(returns)) => format!("({parameters}) -> {}", show(returns)),
        (SymbolKind::Function, None) => format!("({parameters})"),
        (SymbolKind::Class, _) => format!("class {domain}"),
        (SymbolKind::Type, _) => domain,
        (SymbolKind::Constant, _) => format!("const {domain}").trim().to_owned(),
    }
}

fn list<T>(items: &[T], separator: &str, show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(separator)
}

fn show_parameters(parameters: &[Parameter]) -> String {
    list(parameters, ", ", |it| {
        let rest = if it.passing == Passing::Rest { "..." } else { "" };
        let optional = if it.optional { "?" } else { "" };
        let domain = it.domain.as_ref().map(|it| format!(": {}", show(it))).unwrap_or_default();
        let default = it.default.as_ref().map(|[it]| format!(" = {}", show_value(it))).unwrap_or_default();
        format!("{rest}{}{optional}{domain}{default}", it.name)
    })
}

fn show_value(value: &Value) -> String {
    match value {
        Value::Str(text) => format!("'{text}'"),
        Value::Float(number) => format!("{:?}", number.0),
        Value::List(items) => format!("[{}]", list(items, ", ", show_value)),
        Value::Dict(entries) => {
            format!(
                "{{{}}}",
                list(entries, ", ", |(key, it)| format!("{}: {}", show_value(key), show_value(it)))
            )
        }
        other => super::algebra::spelling(other).unwrap(),
    }
}

fn show(domain: &Domain) -> String {
    match domain {
        Domain::Literals(values) => list(values, "|", show_value),
        Domain::Int(_) => "int".to_owned(),
        Domain::Float { nan: false, infinite: false, .. } => "num".to_owned(),
        Domain::Str { regex, .. } => regex.as_ref().map_or("str".to_owned(), |regex| format!("/{regex}/")),
        Domain::Bytes(_) => "bytes".to_owned(),
        Domain::DateTime { aware: true, millis: true, .. } => "date".to_owned(),
        Domain::List(items) => format!("list{}<{}>", "+".repeat(items.length.min), show(&items.item)),
        Domain::Set(items) => format!("set<{}>", show(&items.item)),
        Domain::Tuple(items) => format!("[{}]", list(items, ", ", show)),
        Domain::Dict { key, value, .. } => format!("dict<{}, {}>", show(key), show(value)),
        Domain::Record(fields) => format!("{{{}}}", show_parameters(fields)),
        Domain::Union(members) if members.is_empty() => "never".to_owned(),
        Domain::Union(members) => list(members, "|", show),
        Domain::As { flavor, domain } => format!("{flavor} {}", show(domain)),
        Domain::Instance { class, types, parameters } => {
            let file = class.file.as_deref().unwrap_or_default();
            format!("{file}#{}[{}]({})", class.name, types.join(" "), show_parameters(parameters))
        }
        Domain::Unresolved(text) => format!("?{text}"),
        other => panic!("no TypeScript type means {other:?}"),
    }
}

const DECLARATIONS: &str = "
    interface Base { id: number; note?: string }
    interface Item extends Base { id: 1 | 2 }
    interface Item { tags: string[] }
    type Shape = { kind: 'dot' } | { kind: 'box'; side: number };
    type Pair<A, B = A[]> = [A, B];
    type Only<T, K extends keyof T> = { [P in K]: T[P] };
    enum Color { Red, Green = 5, Blue, Both = Green | 1 << 3, Named = 'n' }
    enum Late { A = 'abc'.length }
    const SIZES = ['s', 'm'] as const;
    const RATES = { low: 1, high: 2.5 } as const;
    const LOOSE = { low: 1 };
";

#[track_caller]
fn check_types(cases: &[(&str, &str)]) {
    let names: Vec<_> = (0..cases.len()).map(|at| format!("T{at}")).collect();
    let aliases = names.iter().zip(cases).map(|(name, (written, _))| format!("type {name} = {written};\n"));
    let source = DECLARATIONS.to_owned() + &aliases.collect::<String>();
    let cases: Vec<_> = names.iter().zip(cases).map(|(name, (_, wanted))| (name.as_str(), *wanted)).collect();
    Project::new(&[("main.ts", &source)]).check(&cases);
}

#[test]
fn plain_types_have_exact_domains() {
    check_types(&[
        ("string | null | number | undefined", "str|null|num|undefined"),
        ("[bigint, boolean, -1, 0.5, 'a', Date]", "[bigint int, false|true, -1, 0.5, 'a', date]"),
        ("readonly Set<Uint8Array>[]", "list<set<bytes>>"),
        ("Map<number, Buffer>", "Map dict<num, Buffer bytes>"),
        ("{ [key: string]: Iterable<number> }", "dict<str, list<num>>"),
        ("Record<'a' | 'b', number>", "{a: num, b: num}"),
        ("[a: string, b?: number]", "[str]|[str, num]"),
        ("[number, ...number[]]", "list+<num>"),
        ("`${'a' | 'b'}-${1 | 2}`", "'a-1'|'a-2'|'b-1'|'b-2'"),
        ("`id.${string}`", r"/id\.[\s\S]*/"),
        ("Color", "0|5|6|13|'n'"),
        ("Color.Blue", "6"),
        ("Item", "{id: 1|2, note?: str, tags: list<str>}"),
        ("Pair<string>", "[str, list<str>]"),
    ]);
}

#[test]
fn type_operators_are_evaluated() {
    check_types(&[
        ("Partial<Base>", "{id?: num, note?: str}"),
        ("Required<Readonly<Base>>", "{id: num, note: str}"),
        ("Pick<Item, 'id'> & Omit<Base, 'id'>", "{id: 1|2, note?: str}"),
        ("NonNullable<Base['note']>", "str"),
        ("Exclude<keyof Item, 'id'>", "'note'|'tags'"),
        ("Extract<Shape, { kind: 'box' }>", "{kind: 'box', side: num}"),
        ("Shape & { kind: 'dot'; x: 1 }", "{kind: 'dot', x: 1}"),
        ("Shape['kind']", "'dot'|'box'"),
        ("(typeof SIZES)[number]", "'s'|'m'"),
        ("(typeof RATES)[keyof typeof RATES]", "1|2.5"),
        ("[typeof RATES.low, typeof LOOSE.low]", "[1, num]"),
        ("{ [K in keyof Base]: Base[K][] }", "{id: list<num>, note?: list<str|undefined>}"),
        ("Only<Base, 'note'>", "{note?: str}"),
        ("'a' | (string & {})", "'a'|str"),
    ]);
}

#[test]
fn what_is_not_exact_stays_as_written() {
    let written = [
        "any",
        "object",
        "{}",
        "() => void",
        "string & { __brand: 'id' }",
        "string extends number ? 1 : 2",
        "`${number}px`",
        "[string, ...number[]]",
        "{ a: string; [key: string]: string }",
        "Omit<Shape, 'kind'>",
        "Exclude<unknown, null>",
        "Promise<number>",
        "Late",
        "Nowhere",
    ];
    let wanted = written.map(|text| format!("?{text}"));
    check_types(
        &written.iter().zip(&wanted).map(|(text, wanted)| (*text, wanted.as_str())).collect::<Vec<_>>(),
    );
}

#[test]
fn recursion_is_cut_and_size_is_capped() {
    let wide: String = (0..40).map(|at| format!("f{at}?: Wide;")).collect();
    let doubled = format!("{}1{}", "Two<".repeat(40), ">".repeat(40));
    let source = format!(
        "type Chain = {{ next: Chain | null }}; interface Wide {{ {wide} }} class Loop extends Loop {{}}
         type Two<T> = [T, T]; type Huge = {doubled}; const a = b; const b = a.c; type Cycle = typeof a;"
    );
    let project = Project::new(&[("main.ts", &source)]);
    project.check(&[("Chain", "{next: {next: {next: never|null}|null}|null}"), ("Cycle", "?typeof a")]);
    project.check(&[("Loop", "class ?Loop")]);
    assert!(show_symbol(&project.types, &project.symbol("Wide")).len() < 50_000);
    assert!(show_symbol(&project.types, &project.symbol("Huge")).contains('?'));
}

#[test]
fn functions_take_many_forms() {
    let source = "\u{feff}const LIMIT = -5; enum Mode { On, Off }\r
        type Parse<T> = (text: string) => T;
        export async function a(this: Window, x?: string, n = LIMIT, m = Mode.Off): Promise<number> {}
        const b = ({ x }: { x: 1 }, xs: string[] = [], o = { k: [true] }, ...rest: number[]) => 0;
        const c: Parse<boolean> = (text) => true;
        function d<T extends string, U>(t: T, u: U, LIMIT: 1, v = LIMIT) { return arguments[4]; }
        function e<K extends keyof M>(key: K, value: M[K]) {}
        interface M { a: 1; b: 2 }
        const api = { parse(text: string) {}, b, deep: { f: ({ n = 1 } = {}) => n } };
        const typed: { run: Parse<1> } = { run: (text) => 1 };
        namespace N.O { type T = 7; export function f(t: T) {} }
        const Level = { Low: 1 } as const; type Level = 1;
        export default function (x: bigint) {}";
    Project::new(&[("main.ts", source)]).check(&[
        ("a", "(x?: str, n?: num = -5, m?: 0|1 = 1) -> num"),
        (
            "api.b",
            "(options: {x: 1}, xs?: list<str> = [], o?: {k: list<false|true>} = {'k': [true]}, ...rest: num)",
        ),
        ("c", "(text: str) -> false|true"),
        ("d", "(t: str, u: ?U, LIMIT: 1, v?: ?v = LIMIT, ...arguments)"),
        ("e", "(key: 'a'|'b', value: ?M[K])"),
        ("api.parse", "(text: str)"),
        ("api.deep.f", "(options?: {n?: num} = {})"),
        ("typed.run", "(text: str) -> 1"),
        ("N.O.f", "(t: 7)"),
        ("default", "(x: bigint int)"),
        ("LIMIT", "const"),
        ("Mode.On", "const 0"),
        ("Level", "const 1"),
        ("absent", "missing"),
    ]);
}

#[test]
fn overloads_admit_no_new_combination() {
    let source = "
        function wide(a: 'x'): 1; function wide(a: string, b?: number): 2; function wide(a: any, b?: any) {}
        function lone(a: string, n: 1): 1; function lone(a: number, n: 1): 1; function lone(a: any, n: any) {}
        declare function bare(): 1; declare function bare(a: string, b?: number): 1;
        declare function mixed(n: 1, a: string, b: string); declare function mixed(n: 1, a: number, b: number);";
    let differ = "?a parameter whose overloads differ";
    Project::new(&[("main.ts", source)]).check(&[
        ("wide", "(a: str, b?: num) -> 1|2"),
        ("bare", "(a: str, b?: num) -> 1"),
        ("lone", "(a: str|num, n: 1) -> 1"),
        ("mixed", &format!("(n: 1, a: {differ}, b: {differ})")),
    ]);
}

#[test]
fn classes_inherit_across_files() {
    let main = "import Box from './box.js';
        class Cart extends Box<string> { get size(): number {} drop = (n: number) => 0; static of(n: 1) {} }
        class Single { private constructor() {} } class Oops extends Error {} class Odd extends Unknown {}";
    let base = "export default abstract class Box<T> { constructor(private items: T[]) {} add(item: T) {} }";
    let cart = "main.ts#Cart[Cart Box](items: list<str>)";
    Project::new(&[("main.ts", main), ("box.ts", base)]).check(&[
        ("Cart", &format!("class {cart}")),
        ("Cart.add", &format!("(self: {cart}, item: str)")),
        ("Cart.size", &format!("(self: {cart}) -> num")),
        ("Cart.drop", &format!("(self: {cart}, n: num)")),
        ("Cart.of", "(n: 1)"),
        ("Box", "class ?Box"),
        ("Single", "class ?Single"),
        ("Oops", "class main.ts#Oops[Oops Error](message?: str)"),
        ("Odd", "class ?Odd"),
    ]);
}

#[test]
fn names_are_followed_through_re_exports_and_cycles() {
    let main = "import { renamed, Set, nothing } from './a'; import * as all from './a';
        import type { Date } from 'not-installed'; import old = require('./old'); export * from './a';
        function f(a: Set, b: Date, c: import('./b').Set) {}";
    let project = Project::new(&[
        ("main.ts", main),
        ("a.ts", "export * from './b'; export { inner as renamed } from './b'; export * as b from './b';"),
        ("b.ts", "export * from './a'; export type Set = 3; export function inner(x: Set) {}"),
        (
            "old.d.ts",
            "declare function old(x: old.T): void; declare namespace old { type T = 4 } export = old;",
        ),
    ]);
    project.check(&[
        ("renamed", "(x: 3)"),
        ("inner", "(x: 3)"),
        ("all.b.inner", "(x: 3)"),
        ("old", "(x: 4) -> undefined"),
        ("f", "(a: 3, b: ?Date, c: 3)"),
        ("nothing", "missing"),
    ]);
    let origin = project.types.describe(&project.symbol("renamed")).unwrap().origin.unwrap();
    assert!(origin.file.ends_with("b.ts") && origin.name == "inner");
    let read = project.types.files_read();
    let names: Vec<_> = read.iter().filter_map(|file| Path::new(file).file_name()?.to_str()).collect();
    // A file that was looked for in vain counts too, since making it would change the types.
    for name in ["a.ts", "b.ts", "main.ts", "old.d.ts", "old.ts", "tsconfig.json", "package.json"] {
        assert!(names.contains(&name), "{name} is not in {names:?}");
    }
}

#[test]
fn javascript_takes_its_types_from_jsdoc() {
    let main = "const { g } = require('./other');
        /** @import { Id } from './other' */
        /**
         * @typedef {Object} Line
         * @property {number} price in cents
         * @property {Array.<String>} [tags]
         */
        /**
         * Mail me@example.com.
         * @param {Line} line
         * @param {?import('./other').Id} [id=1] - which
         * @param {Object} options
         * @param {Id=} options.deep
         * @param {...number} more
         * @returns {Promise<Object<string, number>>}
         */
        exports.total = async function (line, id, { deep }, ...more) {};
        module.exports.bare = (a, b = 'x') => a;
        /** @type {(n: number) => string} */
        const typed = (n) => '';
        /** @param {*} x */
        function loose(x) {}";
    let other =
        "/** @typedef {1 | 2} Id */\n/** @param {Id} id */\nfunction g(id) {}\nmodule.exports = { g };";
    let total = "(line: {price: num, tags?: list<str>}, id?: 1|2|null, options: {deep?: 1|2}, ...more: num)";
    Project::new(&[("main.js", main), ("other.js", other)]).check(&[
        ("total", &format!("{total} -> dict<str, num>")),
        ("bare", "(a, b?: str = 'x')"),
        ("typed", "(n: num) -> str"),
        ("loose", "(x: ?*)"),
        ("g", "(id: 1|2)"),
    ]);
}

#[test]
fn packages_are_read_from_their_declarations() {
    let project = Project::new(&[
        ("node_modules/@types/a.b/index.d.ts", "declare const it: { f(x: 1): 2 }; export = it;"),
        ("node_modules/@s/p/index.d.ts", "export class K { constructor(n: 1) } export function f(k: K): 2;"),
    ]);
    assert_eq!(show_symbol(&project.types, &installed("a.b.f")), "(x: 1) -> 2");
    assert_eq!(show_symbol(&project.types, &installed("@s/p.f")), "(k: #@s/p.K[K](n: 1)) -> 2");

    let types = types_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tools"), &[]);
    let shown = |key| show_symbol(&types, &installed(key));
    assert_eq!(shown("ufo.withLeadingSlash"), "(input?: str) -> str");
    assert_eq!(shown("ufo.joinURL"), "(base: str, ...input: str) -> str");
    assert_eq!(shown("ufo.$URL"), "class #ufo.$URL[$URL](input?: str)");
    assert_eq!(shown("ufo.nothing"), "missing");
    assert_eq!(shown("fast-check.IntegerConstraints"), "{min?: num, max?: num}");
    assert!(shown("fast-check.integer").starts_with("(constraints?: {min?: num, max?: num}) -> ?Arbitrary"));
}

#[test]
fn broken_and_empty_files_describe_nothing() {
    for source in ["", "function f(a: {", "\0\u{1}"] {
        Project::new(&[("main.ts", source)]).check(&[("f", "missing"), ("", "missing")]);
    }
}

#[test]
fn an_interface_that_another_module_adds_to_is_not_guessed() {
    let main = "export interface A { a: 1 } export interface B extends A { b: 2 } export interface C { c: 3 }
        export function f(a: A, b: B, c: C): 4 {}";
    let more = "import './main'; declare module './main' { interface A { extra: string } }";
    Project::new(&[("main.ts", main), ("more.d.ts", more)]).check(&[("f", "(a: ?A, b: ?B, c: {c: 3}) -> 4")]);
}
