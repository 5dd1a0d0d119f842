//! What is proven of Rust, and what must never be. Builds are costly, so all the cases share one crate.
//!
//! `CLAIMANT_PROGRAMS` sets how many programs are generated.

use fastrand::Rng;

use crate::support::{Repo, Verified};

const LARGE: &str = "domain: {n: 'int[0, 1000000000]'}";
const SMALL: &str = "domain: {n: 'int[0, 20]'}";

const PLAIN: &str = r#"
    use std::cmp;
    use crate::units::{Cents, LIMIT};
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Tier { Free, Paid }
    impl Tier { fn age(self) -> u64 { std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() } }
    #[derive(Debug)]
    pub enum Fault { Empty, TooLarge(u64) }
    impl std::fmt::Display for Fault {
        fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result { panic!() }
    }
    #[inline]
    pub const fn twice(n: u32) -> u64 { n as u64 * 2 }
    fn capped(cents: Cents) -> Cents { cmp::min(cents, LIMIT) }
    fn checked(n: u64) -> Result<u64, Fault> {
        match n { 0 => Err(Fault::Empty), 1..=LIMIT => Ok(n), _ => Err(Fault::TooLarge(n)) }
    }
    fn chained(n: u64) -> Result<u64, Fault> { Ok(checked(n)? - 1) }
    fn fee(tier: Tier, n: u32) -> u32 { match tier { Tier::Free => 0, Tier::Paid => n / 10 } }
    fn tier(n: u32) -> Tier { if (10..=99).contains(&n) { Tier::Paid } else { Tier::Free } }
    fn half(n: i64) -> Option<i64> { if n % 2 == 0 { Some(n / 2) } else { None } }
    fn or_one(n: Option<u32>) -> u32 { let Some(n) = n else { return 1 }; n.max(1) }
    fn ratio(a: i64, b: i64) -> i64 { a / b }
    fn size(n: i32) -> i32 { n.abs() }
    fn inferred(n: u8) -> u64 { let step = 200; let wide = 200; n.wrapping_add(step) as u64 + (wide + 100) as u8 as u64 }
    fn scoped(n: u32) -> u32 { let m = n; { let m = 0; assert_eq!(m, 0, "{m} at {}", n); } m }
    fn swapped(mut a: u32, mut b: u32) -> u32 { (a, b) = (b, a); let c = a.min(LIMIT); const LIMIT: u32 = 5; c + b * 0 }
    fn byte(x: f64) -> u8 { x as u8 }
    fn root(n: u32) -> f64 { f64::from(n).sqrt() }
    fn rare(a: u32, b: u32) -> bool { a as u64 * 7 + 3 != b as u64 * 5 + 1_234_567_891 }
    fn rare_beside(a: u32, b: u32) -> bool { let _ = vec![a]; a / 3 != b / 7 + 123_456_789 }
"#;

/// A function of `PLAIN`, and a claim that a solver proves.
const PROVEN: [(&str, &str); 17] = [
    ("swapped", "f(a, b) == min(b, 5)"),
    ("twice", "f(n) == 2 * n"),
    ("twice", "f(n + 1) > f(n)"),
    ("capped", "f(cents) <= min(cents, 1000)"),
    ("checked", "raises(f(n), Err) == (n == 0 or n > 1000)"),
    ("chained", "implies(n > 1000, raises(f(n), TooLarge))"),
    ("chained", "implies(0 < n <= 1000, f(n) == n - 1)"),
    ("fee", "f(tier, n) <= n and f(Tier.Free, n) == 0"),
    ("tier", "(f(n) == Tier.Paid) == (9 < n < 100)"),
    ("half", "f(n) is None or 2 * f(n) == n"),
    ("or_one", "f(n) >= 1"),
    ("ratio", "raises(f(a, b), panic) == (b == 0 or (a == -2**63 and b == -1))"),
    ("ratio", "f(a, 4) == -f(-a, 4)"),
    ("size", "raises(f(n)) == (n == -2**31)"),
    ("inferred", "f(n) == (n + 200) % 256 + 44"),
    ("scoped", "f(n) == n"),
    ("byte", "implies(x > 300, f(x) == 255)"),
];

/// A module whose `f(n) >= 0` holds, and a fragment of why that is not proven.
const TRAPS: [(&str, &str); 22] = [
    ("#[cfg(unix)] fn f(n: u32) -> u32 { n }", "`cfg`"),
    ("#[cfg_attr(unix, inline)] fn f(n: u32) -> u32 { n }", "attribute"),
    ("fn f(n: u32) -> u32 { #[cfg(windows)] let n = 0; n }", "cfg"),
    ("fn f(n: u32) -> u32 { if cfg!(unix) { n } else { 0 } }", "`cfg!`"),
    ("#[cfg(unix)] use crate::units::same; fn f(n: u32) -> u32 { same(n) }", "`same`"),
    ("macro_rules! todo { () => { 1 } } fn f(n: u32) -> u32 { if n == 7 { todo!() } else { n } }", "`todo!`"),
    ("use std::debug_assert as debug_assert_ne; fn f(n: u32) -> u32 { debug_assert_ne!(true); n }", "macro"),
    ("macro_rules! more { () => { type u8 = u32; } } more!(); fn f(n: u32) -> u32 { n as u8 as u32 }", "type"),
    ("mod m { pub type u8 = u32; } use self::m::*; fn f(n: u32) -> u32 { n as u8 as u32 }", "type"),
    ("use std::cmp::*; fn f(n: u32) -> u32 { min(n, 1) }", "type"),
    ("mod m { const K: u32 = 1; } use self::m::*; fn f(n: u32) -> u32 { match n { K => K, _ => 0 } }", "`K`"),
    (
        "trait Own { fn div_ceil(self, by: i32) -> i32; } impl Own for i32 { fn div_ceil(self, _: i32) -> i32 { 1 } }
         fn f(n: i32) -> i32 { n.div_ceil(-1) }",
        "trait",
    ),
    (
        "struct Own; impl std::ops::Add<Own> for u32 { type Output = u32; fn add(self, _: Own) -> u32 { 0 } }
         fn f(n: u32) -> u32 { n + Own }",
        "`Own`",
    ),
    (
        "enum E { A, B } impl PartialEq for E { fn eq(&self, _: &E) -> bool { true } }
         fn f(n: u32) -> u32 { if E::A == E::B { n } else { 0 } }",
        "`E::A`",
    ),
    ("type Same<T> = T; fn f(n: u32) -> u32 { let m: Same<u32> = n; m }", "`Same<u32>`"),
    ("fn same<T>(n: T) -> T { n } fn f(n: u32) -> u32 { same(n) }", "`same`"),
    ("static K: u32 = 1; fn f(n: u32) -> u32 { n + K }", "`K`"),
    ("fn f(n: u32) -> u32 { let cell = std::cell::Cell::new(n); cell.get() }", "Cell::new"),
    ("fn f(n: u32) -> u32 { unsafe { n } }", "unsafe"),
    ("async fn f(n: u32) -> u32 { n }", "`async`"),
    ("fn g(n: u32) -> u32 { n } fn f(n: u32) -> u32 { let m = g(n); fn g(_: u32) -> u32 { 0 } m }", "fn g"),
    ("fn f(n: u32) -> u32 { n + 300 as u8 as u32 }", "does not fit"),
];

/// Forms of expression, where `$` is a number of the type `T`, `@` one whose type is evident, and `?` a condition.
const NUMBERS: &str = "($ + $)#($ - $)#($ * $)#($ / $)#($ % $)#($ / 3)#($ % 5)#(@ >> 2)#(@ << 3)#(@ << (b % 9))#(@ >> b)#\
    ($ & 6)#($ | 5)#($ ^ 9)#(@ & !3)#(!@)#@.min($)#@.max($)#@.clamp(2, $)#@.pow(2)#@.wrapping_pow(b as u32)#\
    (@.abs_diff($) as T)#@.rem_euclid($)#@.div_euclid($)#@.wrapping_add($)#@.wrapping_sub($)#@.wrapping_mul($)#\
    @.wrapping_neg()#@.saturating_add($)#@.saturating_sub($)#@.saturating_mul($)#@.checked_add($).unwrap_or(7)#\
    @.checked_div($).unwrap_or($)#@.checked_mul(3).unwrap()#((@ as i8).abs() as T)#((@ as i8).signum() as T)#\
    (-(@ as i8) as T)#((@ as u8).wrapping_mul(77) as T)#((@ as i16 * 100) as T)#((@ as f64 * -1.5).round() as T)#\
    ((@ as f64 / 0.3) as T)#(? as T)#(if ? { $ } else { $ })#({ let c: T = $; $ })#[1, 2, $][b as usize % 4]#\
    (match @ { 0 | 9 => $, 1..=5 => $, n if n > 100 => n, _ => $ })#(match (?, @) { (true, ..=3) => $, (_, n) => n })#\
    (match @.checked_sub($) { Some(0) => 1, Some(n) => n, None => $ })#({ c = c.wrapping_add(1); c })";
const CONDITIONS: &str =
    "(@ < $)#(@ >= $)#(@ == $)#(@ != $)#(!?)#(? && ?)#(? || ?)#(? ^ ?)#matches!(@, 2..=40 | 77)";
const STATEMENTS: &str = "c = $;#c += $;#c /= $;#c >>= 1;#let mut c: T = $;#if ? { return $; }#if ? { c = $; }#\
    assert!(? || b < 6);#for i in 0..b % 3 { if ? { continue; } c = c.wrapping_add(i as T); }#\
    for _ in 1..=3 { c /= 2; if ? { break; } }#while c > 9 { c /= 4; }";

fn write(random: &mut Rng, forms: &str, depth: usize) -> String {
    let form = random.choice(forms.split('#').collect::<Vec<_>>()).unwrap();
    let number = |random: &mut Rng| match (depth, random.u8(..3)) {
        (0, _) | (_, 0) => write(random, "a#a#(b as T)#c#c#2#100", 0),
        _ => write(random, NUMBERS, depth - 1),
    };
    let fill = |mark| match mark {
        '$' => number(random),
        '@' => format!("same({})", number(random)),
        '?' if depth == 0 => write(random, "(a > c)#(b == 2)", 0),
        '?' => write(random, CONDITIONS, depth - 1),
        other => other.to_string(),
    };
    form.chars().map(fill).collect()
}

/// A module, and the domain of its `f`.
fn program(seed: u64) -> (String, String) {
    let random = &mut Rng::with_seed(seed);
    let (name, range) = [("i8", "-128, 127"), ("u8", "0, 255")][random.usize(..2)];
    let body = [STATEMENTS, STATEMENTS, NUMBERS].map(|forms| write(random, forms, 1)).join(" ");
    let source = format!(
        "type T = {name}; fn same(n: T) -> T {{ n }} fn f(a: T, b: u8) -> T {{ let mut c: T = 3; {body} }}"
    );
    (source, format!("domain: {{a: 'int[{range}]', b: 'int[0, 8]'}}"))
}

const POINTS: usize = 256 * 9;
const GENERATED: [&str; 3] =
    ["not raises(f(a, b))", "raises(f(a, b)) or f(a, b) >= 1", "raises(f(a, b)) or f(a, b) != 13"];

#[test]
fn proofs_follow_the_compiler() {
    let mut repo = Repo::with_engines();
    repo.set_env("XDG_CACHE_HOME", concat!(env!("CARGO_TARGET_TMPDIR"), "/rust cache"));
    repo.write("Cargo.toml", "[package]\nname = \"proven\"\nversion = \"0.1.0\"\nedition = \"2021\"");
    let count = std::env::var("CLAIMANT_PROGRAMS").map_or(8, |count| count.parse().unwrap());
    let mut root = String::from("mod plain; mod units;\n");
    let mut claims = Vec::new();
    let mut claim =
        |id: String, statement: &'static str, fields: &str| claims.push((id, statement, fields.to_owned()));
    for (at, (function, statement)) in PROVEN.into_iter().enumerate() {
        claim(format!("plain.{function}::proven{at}"), statement, "trials: 40");
    }
    claim("plain.root::large".into(), "f(n) >= 0", LARGE);
    claim("plain.root::small".into(), "f(n) >= 0", SMALL);
    claim("plain.tier::method".into(), "f(n).age() > 0", SMALL);
    claim("plain.fee::method".into(), "f(tier, n) < tier.age()", SMALL);
    claim("plain.fee::small".into(), "f(tier, n) <= n", SMALL);
    claim("plain.rare::always".into(), "f(a, b)", "");
    claim("plain.rare_beside::always".into(), "f(a, b)", "");
    claim("units.same::capped".into(), "min(f(n), LIMIT) <= 1000", "");
    for (at, (source, _)) in TRAPS.iter().enumerate() {
        root += &format!("mod trap{at};\n");
        repo.write(&format!("src/trap{at}.rs"), source);
        claim(format!("trap{at}.f::small"), "f(n) >= 0", SMALL);
    }
    for seed in 0..count {
        let (source, domain) = program(seed);
        root += &format!("mod made{seed};\n");
        repo.write(&format!("src/made{seed}.rs"), &source);
        let agrees = "raises(f(a, b)) or f(a, b) < 256";
        claim(format!("made{seed}.f::agrees"), agrees, &format!("{domain}, trials: {}", POINTS - 1));
        for (at, statement) in GENERATED.into_iter().enumerate() {
            claim(format!("made{seed}.f::solved{at}"), statement, &format!("{domain}, trials: 3"));
            claim(format!("made{seed}.f::run{at}"), statement, &format!("{domain}, trials: {POINTS}"));
        }
    }
    repo.write("src/lib.rs", &root).write("src/plain.rs", PLAIN).write(
        "src/units.rs",
        "pub type Cents = u64; pub const LIMIT: Cents = 10 * 100; pub fn same(n: u32) -> u32 { n }",
    );
    let claims: Vec<_> =
        claims.iter().map(|(id, statement, fields)| (&**id, *statement, &**fields)).collect();
    let verified = repo.claims(&claims).verify();

    let mut faults = unexpected(&verified);
    let mut proofs = 0;
    for seed in 0..count {
        let claim = |name: String| verified.claim(&format!("made{seed}.f::{name}"));
        let mut fault = |claim| faults.push(format!("{claim}\n{}", program(seed).0));
        let agrees = claim("agrees".into());
        let is_hard = agrees["unproven"]
            .as_str()
            .is_some_and(|why| why.contains("solver") || why.contains("not lifted"));
        if agrees["verdict"] != "proven" && !is_hard {
            fault(agrees);
        }
        for at in 0..GENERATED.len() {
            let (solved, run) = (claim(format!("solved{at}")), claim(format!("run{at}")));
            proofs += u64::from(solved["verdict"] == "proven");
            if solved["verdict"] == "proven" && run["route"] != "derive:exhaustive" {
                fault(run);
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    assert!(proofs >= count / 2, "only {proofs} claims were proven");
    assert_eq!(repo.record("plain.twice")["identity"]["pure"], true);
}

/// The hand-written claims that did not come out as they should.
fn unexpected(verified: &Verified) -> Vec<String> {
    let proven = PROVEN.iter().enumerate().map(|(at, (function, _))| format!("plain.{function}::proven{at}"));
    let mut expected: Vec<_> =
        proven.chain(["units.same::capped".into()]).map(|id| (id, "route", "derive:smt")).collect();
    expected.extend([
        ("plain.root::large".into(), "unproven", "the method `sqrt` is not lifted"),
        ("plain.root::small".into(), "route", "derive:exhaustive"),
        ("plain.tier::method".into(), "verdict", "holds"),
        ("plain.fee::method".into(), "verdict", "holds"),
        ("plain.fee::small".into(), "route", "derive:exhaustive"),
        ("plain.rare::always".into(), "verdict", "falsified"),
        ("plain.rare_beside::always".into(), "verdict", "falsified"),
    ]);
    for (at, (_, why)) in TRAPS.iter().enumerate() {
        let id = format!("trap{at}.f::small");
        expected.extend([(id.clone(), "verdict", "holds"), (id, "unproven", *why)]);
    }
    let check = |(id, field, fragment): (String, &str, &str)| {
        let claim = verified.claim(&id);
        (!claim[field].as_str().is_some_and(|it| it.contains(fragment)))
            .then(|| format!("not {fragment}: {claim}"))
    };
    expected.into_iter().filter_map(check).collect()
}
