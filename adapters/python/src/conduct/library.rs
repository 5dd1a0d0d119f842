//! What is known of the standard library, and of a few common packages.

use claimant_syntax::conduct::{Breadth, Callee, Hold, Purpose, Resource};

pub const PLAIN_TYPES: [&str; 16] = [
    "int",
    "float",
    "str",
    "bytes",
    "bool",
    "list",
    "dict",
    "set",
    "frozenset",
    "tuple",
    "object",
    "Decimal",
    "datetime",
    "Mapping",
    "Sequence",
    "Iterable",
];

const FILE: Resource = Resource { noun: "file", hold: Hold::Handle, releases: &["close", "detach"] };
const SOCKET: Resource =
    Resource { noun: "socket", hold: Hold::Handle, releases: &["close", "detach", "makefile"] };
const CONNECTION: Resource =
    Resource { noun: "connection", hold: Hold::Handle, releases: &["close", "quit", "logout"] };
const SESSION: Resource = Resource { noun: "session", hold: Hold::Handle, releases: &["close", "aclose"] };
const STREAM: Resource = Resource { noun: "stream", hold: Hold::Handle, releases: &["close"] };
const PROCESS: Resource = Resource {
    noun: "process",
    hold: Hold::Handle,
    releases: &["wait", "communicate", "poll", "kill", "terminate"],
};
const POOL: Resource =
    Resource { noun: "pool", hold: Hold::Handle, releases: &["shutdown", "close", "terminate", "join"] };
const WATCHER: Resource =
    Resource { noun: "watcher", hold: Hold::Running, releases: &["stop", "unschedule_all"] };
const TIMER: Resource = Resource { noun: "timer", hold: Hold::Running, releases: &["cancel", "join"] };
const LOCK: Resource = Resource { noun: "lock", hold: Hold::Lock, releases: &["release"] };
const LISTENER: Resource = Resource {
    noun: "listener",
    hold: Hold::Listener,
    releases: &[
        "unsubscribe",
        "remove_listener",
        "removeListener",
        "remove_event_listener",
        "remove_observer",
        "remove_all_listeners",
        "off",
    ],
};

const HANDLER: Resource = Resource { noun: "handler", hold: Hold::Listener, releases: &["removeHandler"] };

const FILE_MODULES: [&str; 11] =
    ["builtins", "io", "os", "codecs", "gzip", "bz2", "lzma", "tarfile", "shelve", "dbm", "wave"];
const DATABASES: [&str; 10] = [
    "sqlite3",
    "aiosqlite",
    "asyncpg",
    "psycopg",
    "psycopg2",
    "pymysql",
    "MySQLdb",
    "mysql",
    "pyodbc",
    "duckdb",
];

pub fn resource(callee: &Callee) -> Option<&'static Resource> {
    let module = callee.import.split([' ', '.', ',']).nth(1).unwrap_or_default();
    let is_from = |modules: &[&str]| modules.contains(&module) || modules.contains(&callee.receiver);
    let is_joined = || callee.receiver.ends_with(')') && callee.receiver.contains(" / ");
    let is_path = || callee.receiver.starts_with("Path(") || callee.receiver.to_lowercase().ends_with("path");
    let is_listening =
        || ["sock", "socket", "server", "listener"].iter().any(|it| callee.receiver.ends_with(it));
    Some(match callee.name {
        "open" if callee.receiver.is_empty() && callee.import.is_empty() => &FILE,
        "open" if is_from(&FILE_MODULES) || is_path() || is_joined() => &FILE,
        "fdopen" | "NamedTemporaryFile" | "TemporaryFile" | "mkstemp" | "ZipFile" | "GzipFile" => &FILE,
        "accept" if callee.arguments == 0 && is_listening() => &SOCKET,
        "socket" | "create_connection" | "create_server" if is_from(&["socket"]) => &SOCKET,
        "socket" if callee.arguments == 1 && callee.receiver.ends_with("context") => &SOCKET,
        "open_connection" if is_from(&["asyncio"]) => &STREAM,
        "connect" if is_from(&DATABASES) => &CONNECTION,
        "ClientSession" if is_from(&["aiohttp"]) => &CONNECTION,
        "Session" if is_from(&["requests"]) => &SESSION,
        "Client" | "AsyncClient" if is_from(&["httpx"]) => &SESSION,
        "urlopen" if is_from(&["urllib", "urllib.request"]) => &CONNECTION,
        "HTTPConnection" | "HTTPSConnection" | "SMTP" | "SMTP_SSL" | "FTP"
            if is_from(&["http", "http.client", "smtplib", "ftplib"]) =>
        {
            &CONNECTION
        }
        "Popen" => &PROCESS,
        "popen" if is_from(&["os"]) => &FILE,
        "ThreadPoolExecutor" | "ProcessPoolExecutor" => &POOL,
        "Pool" if is_from(&["multiprocessing"]) => &POOL,
        "Timer" if is_from(&["threading"]) => &TIMER,
        "Observer" if is_from(&["watchdog"]) => &WATCHER,
        _ if callee.receiver.is_empty() => return None,
        "acquire" => &LOCK,
        "addHandler" if callee.arguments == 1 => &HANDLER,
        "subscribe" | "add_listener" | "add_event_listener" | "add_observer" if callee.arguments > 0 => {
            &LISTENER
        }
        "on" | "addListener" if callee.arguments == 2 => &LISTENER,
        _ => return None,
    })
}

pub fn purpose(callee: &Callee) -> Option<Purpose> {
    Some(match (callee.receiver, callee.name) {
        ("", "isinstance") => Purpose::TypeTest,
        ("", "type") => Purpose::TypeOf,
        ("", "len") => Purpose::Length,
        ("", "filter") => Purpose::Filter,
        ("" | "contextlib", "suppress") => Purpose::Suppress,
        ("", "list" | "dict" | "set" | "tuple") if callee.arguments == 0 => Purpose::Empty,
        ("", "NotImplementedError" | "NotImplemented") => Purpose::Unimplemented,
        ("", "list" | "set" | "sorted" | "sum" | "next" | "print" | "enumerate")
        | (
            "json" | "pickle" | "yaml" | "toml" | "tomllib" | "marshal",
            "load" | "safe_load" | "dump" | "safe_dump",
        )
        | ("hashlib", "file_digest")
        | (_, "writelines" | "read_file")
        | ("requests" | "httpx", "post" | "put" | "patch")
        | ("subprocess", "run" | "call" | "check_call" | "check_output")
        | ("\"\"" | "''", "join")
        | ("csv", "reader" | "writer" | "DictReader" | "DictWriter")
        | ("os", "read" | "write" | "fstat" | "fsync")
        | ("shutil", "copyfileobj") => Purpose::Borrow,
        _ => return None,
    })
}

pub fn breadth(class: &str) -> Breadth {
    const ANSWERS: [&str; 29] = [
        "Import",
        "NotFound",
        "Key",
        "Index",
        "Lookup",
        "Attribute",
        "Stop",
        "Cancel",
        "Exit",
        "Exist",
        "Empty",
        "Full",
        "Timeout",
        "Interrupt",
        "NoSuch",
        "NotImplemented",
        "Name",
        "EOF",
        "Blocking",
        "BrokenPipe",
        "ZeroDivision",
        "Unsupported",
        "Skip",
        "Missing",
        "Already",
        "Shutdown",
        "Closed",
        "Reset",
        "Disconnect",
    ];
    let is_fault = class.ends_with("Error") || class.ends_with("Exception") || class == "error";
    let is_absence = class.strip_prefix("No").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    match class {
        _ if is_absence => Breadth::Answer,
        "Exception" | "BaseException" => Breadth::Everything,
        _ if is_fault && !ANSWERS.iter().any(|answer| class.contains(answer)) => Breadth::Fault,
        _ => Breadth::Answer,
    }
}
