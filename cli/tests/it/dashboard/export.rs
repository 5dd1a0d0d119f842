//! `dashboard --out`.

use serde_json::json;

use super::{LEDGER, careless, data_of};
use crate::support::Repo;

fn export(repo: &Repo) -> String {
    repo.run(&["dashboard", "--out", "../page.html"]).shows(0, &["wrote ../page.html"]);
    repo.read("../page.html")
}

#[test]
fn an_export_runs_no_code_and_is_the_same_wherever_it_is_made() {
    let pages = [(), ()].map(|()| {
        let repo = careless(Repo::new());
        repo.write("eager.py", "open('ran', 'w')\n\ndef one() -> int:\n    return 1");
        let page = export(repo.claims(&[("eager.one::is_one", "f() == 1", "")]));
        assert!(page == export(&repo) && !repo.exists("ran"));
        page
    });
    assert!(pages[0] == pages[1]);
    assert_eq!(data_of(&pages[0])["claims"]["data"][0]["claims"][0]["rung"], "unchecked");
    for absent in ["token", "fetch(", "/decide"] {
        assert!(!pages[0].contains(absent), "{absent}");
    }
}

#[test]
fn what_cannot_be_read_hides_nothing_else() {
    let repo = careless(Repo::new());
    repo.claims(&[("load::is_whole", "f('1') == 1", "")]).write("bad.claims.yaml", "a: [");
    let data = data_of(&export(repo.write(LEDGER, "{")));
    let error = |part: &str| data[part]["errors"][0].as_str().unwrap_or_default();
    assert!(error("claims").starts_with("bad.claims.yaml:"), "{}", data["claims"]);
    assert!(error("plan").contains("line 1 is damaged"), "{}", data["plan"]);
    assert_eq!(data["claims"]["data"][0]["claims"][0]["name"], "is_whole");
    assert_eq!(data["findings"]["data"]["groups"][0]["found"][0]["rule"], "silent-failure");
    assert_eq!(data["spec"], json!({"data": null, "errors": []}));
}

#[test]
fn a_source_file_is_not_taken_for_the_page() {
    Repo::new().run(&["dashboard", "--out", "cart.py"]).shows(2, &["must end in .html"]);
}
