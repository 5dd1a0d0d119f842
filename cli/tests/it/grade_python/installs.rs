//! The copy is what runs, however the project is installed.

use std::process::Command;

use super::grades_as_marked;
use crate::support::{Repo, tools};

const VALUES: &str = "def inside():\n    return 7  # killed\ndef outside():\n    return 7  # killed";
const TESTS: &str = r#"
    import subprocess, sys, unittest
    import shop

    class Values(unittest.TestCase):
        def test_inside(self):
            self.assertEqual(shop.inside(), 7)

        def test_outside(self):
            command = [sys.executable, "-c", "import shop; print(shop.outside())"]
            self.assertEqual(subprocess.check_output(command, cwd="/"), b"7\n")
    "#;

/// A project with an empty environment of its own, and the folder that its packages go in.
fn project(source: &str) -> (Repo, String) {
    let repo = Repo::new();
    let mut venv = Command::new(tools().join(".venv/bin/python"));
    assert!(
        venv.args(["-m", "venv", "--without-pip"]).arg(repo.root.join(".venv")).status().unwrap().success()
    );
    let version = repo.root.join(".venv/lib").read_dir().unwrap().next().unwrap().unwrap().file_name();
    repo.write("pyproject.toml", "").write(source, VALUES).write("tests/test_shop.py", TESTS);
    (repo, format!(".venv/lib/{}/site-packages", version.display()))
}

#[test]
fn an_editable_install_by_path() {
    let (repo, packages) = project("code/shop/__init__.py");
    // Python reads such a file in the locale's encoding, so the accent of the real path is avoided.
    repo.write(&format!("{packages}/shop.pth"), "../../../../code");
    grades_as_marked(&repo, &["code/shop/__init__.py"]);
}

#[test]
fn an_editable_install_by_finder() {
    let (repo, packages) = project("code/__init__.py");
    repo.write(&format!("{packages}/shop.pth"), "import shop_finder");
    repo.write(
        &format!("{packages}/shop_finder.py"),
        r#"
        import importlib.util, os, sys

        class Finder:
            def find_spec(name, path=None, target=None):
                file = os.path.join(os.path.dirname(sys.prefix), "code", "__init__.py")
                return importlib.util.spec_from_file_location(name, file) if name == "shop" else None

        sys.meta_path.append(Finder)
        "#,
    );
    grades_as_marked(&repo, &["code/__init__.py"]);
}

#[test]
fn an_ordinary_install_lends_only_what_its_build_generated() {
    let (repo, packages) = project("src/shop/__init__.py");
    repo.write(&format!("{packages}/shop/__init__.py"), VALUES)
        .write(&format!("{packages}/shop/_built.py"), "");
    repo.replace("tests/test_shop.py", "import shop\n", "import shop._built\n");
    grades_as_marked(&repo, &["src/shop/__init__.py"]);
}

#[test]
fn a_package_of_a_workspace_is_graded_by_the_tests_at_the_top() {
    let source = "packages/shop/src/shop/__init__.py";
    let (repo, packages) = project(source);
    repo.write("packages/shop/pyproject.toml", "");
    repo.write(&format!("{packages}/shop.pth"), "../../../../packages/shop/src");
    grades_as_marked(&repo, &[source]);
}
