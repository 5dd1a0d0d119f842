//! What is known of the browser's and Node's libraries.

use claimant_syntax::conduct::{Callee, Hold, Purpose, Resource};

const FILE: Resource = Resource {
    noun: "file",
    hold: Hold::Handle,
    releases: &["close", "closeSync", "createReadStream", "createWriteStream", "readLines"],
};
const STREAM: Resource =
    Resource { noun: "stream", hold: Hold::Handle, releases: &["end", "close", "destroy"] };
const SOURCE: Resource =
    Resource { noun: "stream", hold: Hold::Handle, releases: &["close", "destroy", "pipe"] };
const CONNECTION: Resource = Resource {
    noun: "connection",
    hold: Hold::Handle,
    releases: &["end", "close", "destroy", "terminate", "unref", "pipe"],
};
const CLIENT: Resource =
    Resource { noun: "connection", hold: Hold::Handle, releases: &["release", "end", "destroy"] };
const SERVER: Resource = Resource { noun: "server", hold: Hold::Handle, releases: &["close", "unref"] };
const BROWSER: Resource = Resource { noun: "browser", hold: Hold::Handle, releases: &["close"] };
const SOCKET: Resource =
    Resource { noun: "connection", hold: Hold::Running, releases: &["close", "terminate"] };
const WORKER: Resource = Resource { noun: "worker", hold: Hold::Running, releases: &["terminate", "unref"] };
const TIMER: Resource =
    Resource { noun: "timer", hold: Hold::Running, releases: &["clearInterval", "clearTimeout", "unref"] };
const WATCHER: Resource = Resource {
    noun: "watcher",
    hold: Hold::Running,
    releases: &["close", "disconnect", "unobserve", "unref"],
};
const LOCK: Resource = Resource { noun: "lock", hold: Hold::Lock, releases: &["release", "unlock"] };
const LISTENER: Resource = Resource {
    noun: "listener",
    hold: Hold::Listener,
    releases: &["removeEventListener", "removeListener", "removeAllListeners", "off", "unsubscribe"],
};
const REGISTRATION: Resource =
    Resource { noun: "registration", hold: Hold::Listener, releases: &["dispose"] };

pub fn resource(callee: &Callee) -> Option<&'static Resource> {
    let is_from = |modules: &[&str]| {
        let module = callee.import.split(['"', '\'']).nth(1).unwrap_or(callee.receiver);
        modules.contains(&module.trim_start_matches("node:"))
    };
    let is_files = || is_from(&["fs", "fs/promises", "fs.promises", "fs-extra"]);
    let is_lock = || ["lock", "mutex"].iter().any(|word| callee.receiver.to_lowercase().ends_with(word));
    Some(match callee.name {
        "openSync" => &FILE,
        // With a callback, the handle is not what the call returns.
        "open" if is_files() && (callee.receiver != "fs" || callee.import.contains("promises")) => &FILE,
        "createWriteStream" => &STREAM,
        "createReadStream" if is_files() => &SOURCE,
        "Socket" if is_from(&["net"]) => &CONNECTION,
        "createServer" if is_from(&["net", "tls", "http", "https"]) => &SERVER,
        "connect" | "createConnection" if is_from(&["net", "tls", "mysql", "mysql2", "mysql2/promise"]) => {
            &CONNECTION
        }
        "Client" | "Pool" if is_from(&["pg"]) => &CONNECTION,
        "MongoClient" if is_from(&["mongodb"]) => &CONNECTION,
        "createClient" if is_from(&["redis"]) => &CONNECTION,
        "Database" if is_from(&["better-sqlite3", "sqlite3"]) => &CONNECTION,
        "connect" if callee.receiver == "MongoClient" && callee.arguments == 1 => &CONNECTION,
        "launch" if is_from(&["puppeteer", "puppeteer-core", "playwright"]) => &BROWSER,
        "connect" | "getConnection"
            if callee.arguments == 0 && callee.receiver.to_lowercase().ends_with("pool") =>
        {
            &CLIENT
        }
        "WebSocket" | "EventSource" | "BroadcastChannel" => &SOCKET,
        "Worker" if callee.import.is_empty() || is_from(&["worker_threads"]) => &WORKER,
        "setInterval" if matches!(callee.receiver, "" | "window" | "globalThis" | "global" | "self") => {
            &TIMER
        }
        "watch" if is_files() || is_from(&["chokidar"]) => &WATCHER,
        "MutationObserver" | "ResizeObserver" | "IntersectionObserver" => &WATCHER,
        name if name.starts_with("register") && is_from(&["vscode"]) => &REGISTRATION,
        "createFileSystemWatcher" if is_from(&["vscode"]) => &REGISTRATION,
        "autorun" | "reaction" if is_from(&["mobx"]) => &REGISTRATION,
        "onSnapshot" | "onValue" | "onAuthStateChanged" if callee.import.contains("firebase") => {
            &REGISTRATION
        }
        _ if callee.receiver.is_empty() => return None,
        "acquire" if callee.arguments == 0 => &LOCK,
        "lock" if callee.arguments == 0 && is_lock() => &LOCK,
        "addEventListener" | "addListener" | "on" if callee.arguments >= 2 => &LISTENER,
        "subscribe" | "addListener" if callee.arguments > 0 => &LISTENER,
        _ => return None,
    })
}

pub fn purpose(callee: &Callee) -> Option<Purpose> {
    Some(match (callee.receiver, callee.name) {
        ("Array", "isArray") => Purpose::TypeTest,
        (_, "length") => Purpose::Length,
        (_, "filter") => Purpose::Filter,
        (_, "catch") if callee.arguments == 1 => Purpose::Rescue,
        (_, "then") if callee.arguments == 2 => Purpose::Rescue,
        ("", "Map" | "Set" | "Array") if callee.arguments == 0 => Purpose::Empty,
        ("", "NotImplementedError" | "NotImplementedException" | "NotImplemented") => Purpose::Unimplemented,
        ("", "finished") => Purpose::Borrow,
        (
            _,
            "readSync" | "writeSync" | "fstatSync" | "fsyncSync" | "ftruncateSync" | "readFileSync"
            | "writeFileSync" | "appendFileSync",
        ) => Purpose::Borrow,
        _ => return None,
    })
}
