//! Where each page's reader is taken to stand.

use crate::support::{Repo, checkout};

/// Few inputs and few mutants, for speed.
const SETTINGS: &str = "
    trials: 100
    solver: off
    grade: {exclude: [src/shop/pricing.py]}
    remediate: {providers: {agent: 'true'}}
";

/// The example's service, committed on `main`, with the cache that verifying and grading leave.
pub fn shop() -> Repo {
    let repo = empty();
    let entries = ["pyproject.toml", "src", "claims", "specs", "tests", ".claimant"];
    repo.copy(&checkout().join("examples/shop/service"), &entries);
    repo.write("claimant.yaml", SETTINGS);
    repo.run(&["verify"]).shows(0, &[]);
    repo.commit().run(&["map", "--grade"]).shows(0, &[]);
    repo
}

pub fn empty() -> Repo {
    let mut repo = Repo::new();
    repo.set_env("RUNNER_TEMP", repo.root.parent().unwrap().to_owned().to_str().unwrap());
    repo.git(&["init", "-q", "--initial-branch", "main"]).git(&["config", "user.name", "Reader"]);
    repo.git(&["config", "user.email", "reader@example.com"]);
    repo
}

/// A copy of the shop, with whatever else the page speaks of.
pub fn for_page(page: &str, shop: &Repo) -> Repo {
    let repo = empty();
    if page == "README.md" {
        return repo;
    }
    repo.copy(&shop.root, &["."]);
    match page {
        "conformance/README.md" => _ = repo.copy(&checkout().join("examples"), &["adapters"]),
        "docs/equiv.md" => {
            repo.write("src/dates.py", "def weekday(day: int) -> int:\n    return abs(day) % 7")
                .write("src/dates.ts", "export const weekday = (day: number) => Math.abs(day) % 7;")
                .write("src/maths.py", "def root(n: int) -> int:\n    return int(n**0.5)");
            for project in ["api", "web"] {
                repo.write(&format!("{project}/pyproject.toml"), "")
                    .write(&format!("{project}/slugs.py"), "def slugify(text):\n    return text.lower()");
            }
        }
        "docs/remediate.md" => {
            for decision in
                [&["approve", "ce8c"][..], &["deny", "--pending", "--reason", "Later"], &["sign-off"]]
            {
                repo.run(&[&["roadmap"], decision].concat()).shows(0, &[]);
            }
        }
        "docs/spec.md" => _ = repo.replace("tests/test_shop.py", "Cart().total()", "Cart([]).total()"),
        "docs/suggest.md" => {
            let pricing = repo.read("src/shop/pricing.py");
            repo.remove("claims").remove(".claimant");
            repo.write("src/shop/pricing.py", pricing.split("def instalments").next().unwrap());
        }
        _ => {}
    }
    repo
}
