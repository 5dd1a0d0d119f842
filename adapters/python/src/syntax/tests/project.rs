//! Keys and reach across the files of a project.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;

use claimant_contract::{Origin, Value};
use claimant_syntax::{Index, Layout, read_source};
use tempfile::TempDir;

use super::PythonSyntax;
use crate::source_roots;

fn project(files: &[(&str, impl AsRef<[u8]>)]) -> (TempDir, Index) {
    let folder = TempDir::new().unwrap();
    let files: BTreeMap<_, _> = files.iter().map(|(file, source)| (file.to_string(), source)).collect();
    for (file, source) in &files {
        let path = folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, source).unwrap();
    }
    let layout = Layout { root: folder.path().to_owned(), files: files.into_keys().collect() };
    (folder, Index::new(Arc::new(layout), &[Arc::new(PythonSyntax)]))
}

fn keys(index: &Index, key: &str) -> Vec<String> {
    index.find(key).into_iter().map(|found| found.key).collect()
}

#[test]
fn keys_are_found_whole_then_by_suffix() {
    let (_folder, index) = project(&[
        (
            "src/shop/__init__.py",
            "from .total import total as price\nfrom .cart import *\nfrom . import loop",
        ),
        ("src/shop/total.py", "def total(): ..."),
        (
            "src/shop/cart.py",
            "from shop import *\nimport space.deep.tax\nclass Cart:\n  def total(self): ...",
        ),
        ("src/space/deep/tax.py", "from ...shop import price\ndef rate(): ..."),
    ]);
    assert_eq!(keys(&index, "python:shop.total.total"), ["shop.total.total"]);
    assert_eq!(keys(&index, "shop.price"), ["shop.total.total"]);
    assert_eq!(keys(&index, "shop.Cart.total"), ["shop.cart.Cart.total"]);
    assert_eq!(keys(&index, "total"), ["shop.cart.Cart.total", "shop.total.total"]);
    assert_eq!(keys(&index, "tax.rate"), ["space.deep.tax.rate"]);
    for missing in ["ate", "shop.loop.x", "shop.nothing", "", ".", "shop."] {
        assert_eq!(keys(&index, missing), [""; 0], "{missing}");
    }
    let seen = |dotted| index.find_from("src/shop/cart.py", dotted).map(|found| found.key);
    assert_eq!(seen("space.deep.tax.rate").as_deref(), Some("space.deep.tax.rate"));
    assert_eq!(seen("space.deep.tax.price").as_deref(), Some("shop.total.total"));
    assert_eq!(seen("rate"), None);
    assert_eq!(index.definitions().len(), 4);
    let marked = index.marked(|source| Vec::from_iter(source.contains("class ").then_some(1)));
    assert_eq!(marked.iter().map(|file| file.definitions.len()).sum::<usize>(), 2);
    assert!(index.file("gone.py").unwrap_err().to_string().contains("gone.py"));
}

#[test]
fn source_roots_follow_the_manifest_and_conventions() {
    let roots = |files: &[(&str, &str)]| {
        let (folder, index) = project(files);
        source_roots(folder.path(), &index.layout().files)
    };
    assert_eq!(roots(&[("src/a.py", "")]), ["src", ""]);
    assert_eq!(roots(&[("src/__init__.py", ""), ("lib/a.py", "")]), [""]);
    assert_eq!(roots(&[("python/a/__init__.py", "")]), ["python", ""]);
    for manifest in [
        "tool.setuptools.package-dir = {'' = 'code'}",
        "tool.setuptools.packages.find.where = ['code']",
        "tool.poetry.packages = [{include = 'a', from = 'code'}]",
        "tool.hatch.build.targets.wheel.packages = ['code/a']",
        "tool.pytest.ini_options.pythonpath = ['.', './code/']",
    ] {
        assert_eq!(roots(&[("pyproject.toml", manifest), ("code/a/b.py", "")]), ["code", ""], "{manifest}");
    }
}

const SHOP: [(&str, &str); 2] = [
    (
        "main.py",
        "from math import floor
import rates
from rates import Base, traced
class Cart(Base):
    def size(self): return 11
@traced
def price(cart: 'Cart', step=rates.STEP):
    local = rates.tax(cart)
    return floor(local) + price(cart)
def unrelated(): return 12
if __name__ == '__main__':
    print(price(None), unrelated())
",
    ),
    (
        "rates.py",
        "UNIT = 21
STEP = 2 * UNIT
TABLE = {}
TABLE['a'] = 22
class Base:
    def other(self): return 23
def traced(f): return f or 24
if TABLE:
    def lookup(x): return 25
else:
    def lookup(x): return 26
@singledispatch
def tax(x: int): return lookup(x) + TABLE[x]
def handles(f): TABLE[f.__name__] = f
@handles
def unnamed(): return 29
@tax.register
def _(x: str): return 27
def unused(): return 28
",
    ),
];

fn reach_after(old: &str, new: &str) -> String {
    assert!(SHOP.iter().any(|(_, source)| source.contains(old)), "{old}");
    let (_folder, index) = project(&SHOP.map(|(file, source)| (file, source.replace(old, new))));
    index.reach(&index.find(&"main.price".replace(old, new))[0]).hash
}

#[test]
fn reach_moves_with_all_that_a_function_depends_on_and_nothing_else() {
    let original = reach_after("", "");
    for number in ["11", "21", "22", "23", "24", "25", "26", "27", "29"] {
        assert_ne!(original, reach_after(number, "0"), "{number}");
    }
    for (old, new) in
        [("import floor", "import ceil as floor"), ("from math", "from numpy"), ("x: int", "x: bool")]
    {
        assert_ne!(original, reach_after(old, new), "{new}");
    }
    for (old, new) in [("12", "0"), ("28", "0"), ("local", "taxed"), ("price", "cost"), ("\n", "  # why\r\n")]
    {
        assert_eq!(original, reach_after(old, new), "{new}");
    }
}

#[test]
fn reach_lists_what_is_used_directly_and_the_constants_beyond() {
    let (_folder, index) = project(&SHOP);
    let reach = index.reach(&index.find("price")[0]);
    let direct: Vec<_> = reach.direct.iter().map(|used| used.key.as_str()).collect();
    assert_eq!(direct, ["rates.traced", "main.Cart", "rates.STEP", "rates.tax"]);
    assert!(reach.constants.contains(&Value::from(42)) && !reach.constants.contains(&Value::from(28)));
}

#[test]
fn an_inherited_method_has_a_key_under_its_heir() {
    let base = "class Top:\n  def both(self): pass\n  def own(self): return 1\n  SIZE = 1
class Left(Top): pass\nclass Right(Top):\n  def both(self, right): pass";
    let heirs =
        "import base\nfrom base import Left\n@final\nclass Heir(Left[int], base.Right, metaclass=Left): pass
class Loop(Loop): pass\nclass Alone:\n  class Inner(Left): pass";
    let (_folder, index) = project(&[("base.py", base), ("heirs.py", heirs)]);
    assert_eq!(keys(&index, "Heir.own"), ["heirs.Heir.own"]);
    assert_eq!(keys(&index, "own"), ["base.Top.own"]);
    assert_eq!(index.find("heirs.Heir.both")[0].definition.signature, "(self, right)");
    for key in ["Heir.other", "Heir.SIZE", "Loop.own", "Alone.own"] {
        assert_eq!(keys(&index, key), [""; 0], "{key}");
    }
    let (_other, changed) =
        project(&[("base.py", base.replace("return 1", "return 2").as_str()), ("heirs.py", heirs)]);
    let [before, after] = [index, changed].map(|index| index.reach(&index.find("Heir.own")[0]).hash);
    assert_ne!(before, after);
}

#[test]
fn encodings_are_read_without_losing_a_change() {
    let form = |bytes: &[u8]| {
        let (folder, index) = project(&[("a é.py", bytes)]);
        let file = folder.path().join("a é.py");
        assert!(read_source(&file).unwrap().starts_with("def"));
        index.outside("python", &Origin { file: file.display().to_string(), name: "f".into() }).unwrap().form
    };
    assert_eq!(form(b"\xef\xbb\xbfdef f():\r\n  return 1\r\n"), form(b"def f(): return 1"));
    assert_ne!(form(b"def f(): return '\xe9'"), form(b"def f(): return '\xe8'"));
}
