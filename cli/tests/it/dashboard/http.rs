//! What the server answers, and whom it refuses.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value as Json, json};

use super::{LEDGER, Served, careless, data_of, ledger};
use crate::support::Repo;

impl Served {
    fn host(&self) -> &str {
        self.url.split('/').nth(2).unwrap()
    }

    fn token(&self) -> &str {
        self.url.split_once("?token=").unwrap().1
    }

    /// Writes to a new connection, with `HOST` and `TOKEN` filled in.
    fn open(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(self.host()).unwrap();
        stream
            .write_all(text.replace("HOST", self.host()).replace("TOKEN", self.token()).as_bytes())
            .unwrap();
        stream
    }

    /// The status, and the whole answer.
    fn ask(&self, head: &str, body: &str) -> (u16, String) {
        let request = format!("{head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        let mut answer = String::new();
        self.open(&request).read_to_string(&mut answer).unwrap();
        (answer.split(' ').nth(1).unwrap().parse().unwrap(), answer)
    }

    fn data(&self) -> Json {
        data_of(&self.ask(GET, "").1)
    }
}

const GET: &str = "GET /?token=TOKEN HTTP/1.1\r\nHost: HOST";
const POST: &str = "POST /decide?token=TOKEN HTTP/1.1\r\nHost: HOST\r\nOrigin: http://HOST\r\nContent-Type: application/json";

#[test]
fn only_the_page_itself_can_read_or_decide() {
    let repo = careless(Repo::new());
    let served = Served::from(&repo);
    assert!(served.host().starts_with("127.0.0.1:"), "{}", served.url);
    // These stay open, and unfinished, while all the others are answered.
    let _slow =
        ["", "GET /", &format!("{POST}\r\nContent-Length: 5000\r\n\r\n{{")].map(|text| served.open(text));

    let plan = served.data()["plan"]["data"].take();
    let (unit, seen) = (&plan["units"][0]["id"], &plan["version"]);
    let proposal = |decision| json!({"decision": decision, "seen": seen}).to_string();
    let approve = &proposal(json!({"op": "approve", "units": [unit]}));
    let refused = [
        (403, GET.replace("?token=TOKEN", ""), ""),
        (403, GET.replace("TOKEN", "TOKEN0"), ""),
        (403, GET.replace("HOST", &served.host().replace("127.0.0.1", "elsewhere.test")), ""),
        (403, format!("{GET}\r\nOrigin: http://elsewhere.test"), ""),
        (404, GET.replace("/?", "/shop/load.py?"), ""),
        (403, POST.replace("TOKEN", ""), approve),
        (403, POST.replace("HOST", "elsewhere.test"), approve),
        (403, POST.replace("http://HOST", "http://elsewhere.test"), approve),
        (403, POST.replace("http://HOST", "null"), approve),
        (403, POST.replace("\r\nOrigin: http://HOST", ""), approve),
        (415, POST.replace("application/json", "text/plain"), approve),
        (413, POST.into(), &(" ".repeat(1024 * 1024) + approve)),
        (400, POST.into(), "{"),
        (400, POST.into(), &proposal(json!({"op": "edit", "unit": unit, "scope": ["**"]}))),
        (409, POST.into(), &proposal(json!({"op": "deny", "units": [unit], "reason": " "}))),
    ];
    for (status, head, body) in &refused {
        assert_eq!(served.ask(head, body).0, *status, "{head}");
    }
    assert!(!repo.exists(LEDGER));

    let (status, answer) = served.ask(POST, approve);
    assert!(status == 200 && answer.contains("Content-Security-Policy: default-src 'none'"), "{answer}");
    let (status, answer) = served.ask(POST, &proposal(json!({"op": "sign-off"})));
    assert!(status == 409 && answer.contains("had changed since"), "{answer}");
    assert_eq!(ledger(&repo), [json!({"op": "approve", "units": [unit], "reason": null})]);
}

#[test]
fn it_follows_the_files_until_it_is_interrupted() {
    let repo = careless(Repo::new());
    let (mut served, other) = (Served::from(&repo), Served::from(&repo));
    assert_ne!(served.token(), other.token());
    let port = served.host().split_once(':').unwrap().1;
    repo.run(&["dashboard", "--port", port]).shows(2, &["cannot listen", "leave out `--port`"]);

    let findings = || served.data()["findings"]["data"]["groups"][0]["found"].as_array().unwrap().len();
    assert_eq!(findings(), 2);
    repo.replace("shop/load.py", "pass", "raise");
    assert_eq!(findings(), 1);

    repo.program("sh").args(["-c", &format!("kill -INT {}", served.child.id())]).status().unwrap();
    assert_eq!(served.child.wait().unwrap().code(), Some(130));
}
