//! `prove`.

use super::{CHECK, outcomes};
use crate::support::Repo;

#[test]
fn names_each_limit_that_no_test_pins_with_the_value_to_test() {
    let repo = Repo::new();
    repo.write(
        "shop.py",
        "
        FREE_FROM = 100

        def fee(total, age, tries, config, low, high):
            i = 0
            while i < 3 and low < high:
                i += 1
            return [
                total >= FREE_FROM,
                18 > age,
                tries < config.max_tries,
            ]
    ",
    );
    let check = |total| {
        format!(
            "from shop import *\nclass C: max_tries = 3\nassert fee({total}, 18, 3, C, 0, 0) == [True, False, False]"
        )
    };
    let args = ["prove", "shop.py", "--no-lessons", "--test-command", CHECK];
    assert_eq!(
        outcomes(repo.write("check.py", &check(500)).json(&args).exits(1)),
        ["shop.py:8 survived", "shop.py:9 killed", "shop.py:10 killed"]
    );
    repo.run(&args).shows(
        1,
        &[
            "shop.py:8 `FREE_FROM` is not pinned",
            "test with `total` exactly at `FREE_FROM` (100)",
            "2 of 3 limits pinned",
        ],
    );
    repo.write("check.py", &check(100)).run(&args).shows(0, &["3 of 3 limits pinned"]);
    repo.write("shop.py", "def less(a, b): return a < b")
        .run(&args)
        .shows(2, &["no comparison with a limit"]);
}
