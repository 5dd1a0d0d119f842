//! What happens as a module is imported or required.

use claimant_contract::Import;
use claimant_syntax::Node;
use claimant_syntax::conduct::Callee;
use claimant_syntax::loading::Loading;

use super::{exchange, literals};

pub struct ScriptLoading;

impl Loading for ScriptLoading {
    fn loads(&self, statement: Node) -> Vec<Import> {
        let whole = |from| Import { from, ..Import::default() };
        match statement.kind() {
            "import_statement" | "export_statement" if statement.has("type") => Vec::new(),
            "import_statement" | "export_statement" => {
                let bare = || Vec::from_iter(statement.child("source").and_then(literals::string).map(whole));
                let mut taken = exchange::imports(statement).unwrap_or_else(bare);
                if !taken.is_empty() {
                    let types =
                        statement.subtree().filter(|it| it.kind().ends_with("_specifier") && it.has("type"));
                    let types: Vec<_> = types.filter_map(|it| Some(it.child("name")?.text())).collect();
                    taken.retain(|import| import.name.as_deref().is_none_or(|name| !types.contains(&name)));
                }
                taken
            }
            "lexical_declaration" | "variable_declaration" | "expression_statement" => {
                let values = statement.named_children().map(|it| it.child("value").unwrap_or(it));
                values.filter_map(exchange::required_module).map(whole).collect()
            }
            _ => Vec::new(),
        }
    }

    fn effect(&self, callee: &Callee) -> Option<&'static str> {
        Some(match (callee.receiver, callee.name) {
            (_, "readFileSync" | "readFile" | "readdirSync" | "openSync" | "createReadStream") => {
                "opens a file"
            }
            (
                _,
                "writeFileSync" | "writeFile" | "appendFileSync" | "mkdirSync" | "rmSync" | "unlinkSync"
                | "renameSync" | "createWriteStream",
            ) => "changes files",
            (_, "execSync" | "execFileSync" | "spawnSync" | "spawn") => "runs a program",
            ("", "fetch") | ("axios" | "http" | "https", "get" | "post" | "request") | (_, "listen") => {
                "uses the network"
            }
            ("", "setInterval") => "starts a timer",
            ("process", "on" | "chdir" | "umask") | ("dotenv", "config") => {
                "changes a setting of the whole process"
            }
            _ => return None,
        })
    }

    fn assigns_outside(&self, name: Node) -> bool {
        name.parent_kind() != "variable_declarator"
    }
}
