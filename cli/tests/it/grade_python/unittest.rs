//! Projects without pytest.

use super::grades_as_marked;
use crate::support::Repo;

#[test]
fn unittest_runs_where_pytest_is_absent() {
    let repo = Repo::new();
    let kinds = ["plain", "prepared", "released", "subtest", "expected"];
    let killed = kinds.map(|name| format!("def {name}():\n    return 7  # killed\n")).concat();
    repo.write("values.py", &(killed + "LIMIT = 3  # killed\ndef skipped():\n    return 7  # uncovered\n"));
    repo.write(
        "tests/test_values.py",
        r#"
        import unittest
        import values
        from values import LIMIT

        def tearDownModule(): assert values.released() == 7

        class Values(unittest.TestCase):
            @classmethod
            def setUpClass(cls): cls.prepared = values.prepared()

            def test_plain(self): self.assertEqual((values.plain(), LIMIT), (7, 3))
            def test_prepared(self): self.assertEqual(self.prepared, 7)

            def test_subtest(self):
                with self.subTest():
                    self.assertEqual(values.subtest(), 7)

            @unittest.expectedFailure
            def test_expected(self): self.assertNotEqual(values.expected(), 7)

            @unittest.skip("later")
            def test_skipped(self): values.skipped()
        "#,
    );
    grades_as_marked(&repo, &["values.py"]);

    repo.write("tests/test_more.py", "def test_more(): pass");
    repo.run(&["grade"]).shows(2, &["pytest is not installed"]);
}
