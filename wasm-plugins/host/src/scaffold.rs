//! The files of a new plugin. The SDK is not published, so they include a copy of it, in a hidden folder so that its
//! claims are not taken for the user's.

macro_rules! copies {
    ($to:literal <- $from:literal: $($file:literal),+) => {
        [$((concat!($to, $file), include_str!(concat!($from, $file)))),+]
    };
}

const MANIFEST: &str = include_str!("../template/Cargo.toml.in");
const CONTRACT_MANIFEST: &str = include_str!("../../../core/contract/Cargo.toml");
const WORKSPACE_MANIFEST: &str = include_str!("../../../Cargo.toml");

/// The command that builds it, and the entry under `adapters` for what that makes.
pub const BUILD: &str = "cargo build --release --target wasm32-unknown-unknown";
pub const REGISTRATION: &str = "wasm: target/wasm32-unknown-unknown/release/plugin.wasm";

/// Each file's path and text.
pub fn files(name: &str) -> Vec<(String, String)> {
    let own = copies!("" <- "../template/": "src/lib.rs", "src/toy.rs", "fixture/fixture.toy");
    let sdk = copies!(".sdk/plugin/" <- "../../sdk/":
        "Cargo.toml", "src/lib.rs", "src/exports.rs", "src/server.rs", "src/sources.rs");
    let contract = copies!(".sdk/contract/" <- "../../../core/contract/":
        "Cargo.toml", "src/lib.rs", "src/call.rs", "src/domain.rs", "src/index.rs", "src/inspect.rs",
        "src/lifted.rs", "src/message.rs", "src/probe.rs", "src/spelling.rs", "src/text.rs", "src/value.rs",
        "src/wire.rs");
    let manifest = MANIFEST.to_owned() + &inherited_dependencies();
    let own = own.into_iter().chain([("Cargo.toml", manifest.as_str()), (".gitignore", "/target/\n")]);
    let named = own.map(|(path, text)| (path.to_owned(), text.replace("NAME", name)));
    let copied = sdk.into_iter().chain(contract).map(|(path, text)| (path.to_owned(), text.to_owned()));
    named.chain(copied).collect()
}

/// The lines of claimant's own manifest that the contract's refers to.
fn inherited_dependencies() -> String {
    let dependencies = CONTRACT_MANIFEST.lines().skip_while(|line| *line != "[dependencies]");
    let names: Vec<_> = dependencies.filter_map(|line| line.strip_suffix(".workspace = true")).collect();
    let is_inherited = |line: &&str| line.split_once(" = ").is_some_and(|(name, _)| names.contains(&name));
    WORKSPACE_MANIFEST.lines().filter(is_inherited).map(|line| format!("{line}\n")).collect()
}
