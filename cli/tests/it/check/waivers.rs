//! Where a waiver may stand, and what it must say.

use super::{Finds, check, strict};

#[test]
fn a_waiver_stands_on_above_or_inside_what_it_excuses() {
    let repo = strict();
    repo.write(
        "app.py",
        "
        class Store:
            # claimant-ignore[silent-failure, vestigial]: all of it is best effort
            @traced
            def first(self):
                try:
                    save(1)  # TODO: retry
                except Exception:
                    pass

            def second(self):
                try:
                    save(2)
                except Exception:
                    pass

        def places():
            try:
                save(3)
            except Exception:  # noqa  # claimant-ignore[silent-failure]: on the line
                pass
            try:
                save(4)
            # claimant-ignore[silent-failure]: above the handler
            except Exception:
                pass
            try:
                save(5)
            except Exception:
                # pdd-ignore: inside it
                pass
            try:
                save(6)
            except Exception:
                pass  # claimant-ignore[silent-failure] - after its statement
            try:
                save('# claimant-ignore[silent-failure]: only a string')
            except Exception:
                pass
        ",
    );
    repo.write(
        "app.ts",
        "
        try { save(1); } catch { /* claimant-ignore[silent-failure]: inline */ }
        try {
          save(2);
        } catch {
          // claimant-ignore[silent-failure]: alone
        }
        // claimant-ignore[silent-failure]: above the statement
        save(3)
          .catch(() => {});
        save(4)
          .then(show)
          .catch(() => {
            // pdd-ignore: in a callback
          });
        try { save(5); } catch {}
        ",
    );
    let found = check(&repo, &[]);
    found.finds(
        1,
        &[
            "app.py:13 block silent-failure",
            "app.py:37 block silent-failure",
            "app.ts:15 block silent-failure",
        ],
    );
}

#[test]
fn a_waiver_needs_a_reason_a_known_rule_and_a_use() {
    let repo = strict();
    repo.write(
        "app.ts",
        "
        try { save(1); } catch {} // claimant-ignore[silent-failure]:
        save(2); // claimant-ignore[silent-failures]: misspelt
        save(3); // claimant-ignore: names nothing
        save(4); // pdd-ignore
        save(5); // claimant-ignore[silent-failure]: nothing to excuse
        save(6); // claimant-ignore[mutation, cmp-boundary, cohesion]: not this command's, or off
        // To waive one, write `claimant-ignore[GATE]: reason`; claimant-ignore comments need a reason.
        ",
    );
    let bad = ["1", "2", "3", "4"].map(|line| format!("app.ts:{line} block bad-waiver"));
    let bad = bad.each_ref().map(String::as_str);
    let others = ["app.ts:1 block silent-failure", "app.ts:5 warn unused-waiver"];
    check(&repo, &[]).finds(1, &[bad[0], others[0], bad[1], bad[2], bad[3], others[1]]);
    check(&repo, &["--gate", "vestigial"]).finds(1, &bad);
    repo.run(&["check"]).shows(1, &["gives no reason", "did you mean `silent-failure`", "names no gate"]);
    check(&repo, &["--update-baseline"]).finds(1, &bad);
}
