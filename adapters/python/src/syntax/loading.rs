//! What happens as a Python module is imported.

use claimant_contract::Import;
use claimant_syntax::Node;
use claimant_syntax::conduct::Callee;
use claimant_syntax::loading::Loading;

use super::definitions;

pub struct PythonLoading;

impl Loading for PythonLoading {
    fn loads(&self, statement: Node) -> Vec<Import> {
        match statement.kind() {
            "import_from_statement" => definitions::imports(statement),
            "import_statement" => {
                let modules = statement.named_children().map(|it| it.child("name").unwrap_or(it).text());
                modules.map(|from| Import { from: from.to_owned(), ..Import::default() }).collect()
            }
            _ => Vec::new(),
        }
    }

    fn effect(&self, callee: &Callee) -> Option<&'static str> {
        let imported_from = || callee.import.split(' ').nth(1).unwrap_or_default();
        let module = if callee.receiver.is_empty() { imported_from() } else { callee.receiver };
        Some(match (module, callee.name) {
            ("", "open") | (_, "read_text" | "read_bytes") => "opens a file",
            (_, "write_text" | "write_bytes" | "mkdir" | "makedirs" | "unlink" | "rmtree" | "rmdir")
            | ("os", "remove" | "rename" | "replace")
            | ("shutil", "copy" | "copyfile" | "copytree" | "move") => "changes files",
            ("subprocess", "run" | "call" | "check_call" | "check_output" | "Popen")
            | ("os", "system" | "popen") => "runs a program",
            ("requests" | "httpx", "get" | "post" | "put" | "delete" | "request")
            | (_, "urlopen" | "create_connection") => "uses the network",
            ("sqlite3" | "psycopg" | "psycopg2" | "pymysql", "connect") => "connects to a database",
            ("time", "sleep") | ("", "input") => "waits",
            ("os", "chdir" | "umask" | "putenv")
            | ("os.environ", "update" | "setdefault" | "pop")
            | ("sys.path", "insert" | "append")
            | ("sys", "setrecursionlimit")
            | ("logging", "basicConfig")
            | ("random" | "np.random" | "numpy.random", "seed")
            | ("signal", "signal")
            | ("socket", "setdefaulttimeout")
            | ("locale", "setlocale")
            | (_, "load_dotenv") => "changes a setting of the whole process",
            _ => return None,
        })
    }

    fn assigns_outside(&self, name: Node) -> bool {
        let function = name.ancestors().find(|outer| outer.kind() == "function_definition");
        let statements = function.and_then(|it| it.child("body")).into_iter().flat_map(Node::named_children);
        let declarations = statements.filter(|statement| statement.kind() == "global_statement");
        declarations.flat_map(Node::named_children).any(|global| global.text() == name.text())
    }

    fn shared_default<'a>(&self, node: Node<'a>) -> Option<(&'a str, Node<'a>)> {
        let is_field = || node.ancestors().nth(2).is_some_and(|it| it.kind() == "class_definition");
        match node.kind() {
            "default_parameter" | "typed_default_parameter" => {
                Some((node.child("name")?.text(), node.child("value")?))
            }
            // With a type it may be a field of a model, which copies its default.
            "assignment" if is_field() && node.child("type").is_none() => {
                Some((node.child("left")?.text(), node.child("right")?))
            }
            _ => None,
        }
    }
}
