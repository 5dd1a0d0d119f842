//! Each decision, and what is refused.

use super::{LEDGER, answer, decide, ids, list, refuses, remapped, states, swallowing, text, three_units};

#[test]
fn units_are_reshaped_and_each_step_can_be_undone() {
    let repo = three_units();
    let first = answer(&repo, &["roadmap"]);
    let [a, b, c] = &ids(&first)[..] else { panic!("{first:#}") };
    refuses(&repo, &["undo"], "there is nothing to undo");
    refuses(&repo, &["approve", a, "nope"], "there is no unit `nope`");
    refuses(&repo, &["deny", a, "--reason", " "], "needs a reason");
    refuses(&repo, &["move", a, "4"], "there is no position 4");
    refuses(&repo, &["edit", a], "nothing to edit");
    refuses(&repo, &["edit", a, "--scope", "../*"], "is no scope");
    refuses(&repo, &["split", c], "all in one function");
    refuses(&repo, &["split", b, "four", "five"], "would leave nothing");

    assert_eq!(&ids(&decide(&repo, &["move", &c[..4], "1"])), &[c, a, b].map(String::clone));
    decide(&repo, &["edit", c, "--title", "Tell \u{1b}[2J", "--note", "Gently", "--scope", "lib/**"]);
    repo.run(&["roadmap", "show", c])
        .shows(0, &["Tell \\u{1b}[2J", "Gently", "lib/**", "c.py:4", "silent-failure"]);
    let split = decide(&repo, &["split", a, "two", "--title", "Two"]);
    assert_eq!(states(&split), ["c.py 1 pending", "a.py 2 pending", "b.py 2 pending", "a.py 1 pending"]);
    assert_eq!(
        (&split["units"][1]["id"], text(&split["units"][3]["title"])),
        (&first["units"][0]["id"], "Two")
    );

    let refactor = ["refactor", a, b, "--title", "Jobs", "--keep", a, "four"];
    let five = text(&first["units"][1]["findings"][1]["fingerprint"]);
    refuses(&repo, &refactor, &format!("these are neither: {five}"));
    refuses(&repo, &[&refactor[..], &["--drop", five]].concat(), "needs a reason");
    refuses(&repo, &[&refactor[..], &["--drop", five, "four"]].concat(), "both kept and dropped");
    let joined = decide(&repo, &[&refactor[..], &["--drop", five, "--reason", "Best effort"]].concat());
    assert_eq!(joined["dropped"][0]["finding"]["key"], "b.five");
    assert_eq!(remapped(&repo, &[]), ["c.py 1 pending", "a.py+b.py 3 pending", "a.py 1 pending"]);

    refuses(&repo, &["undo", text(&split["history"][2]["entry"])], "a later entry rests on it");
    let written = repo.read(LEDGER);
    let [.., undone] = [(); 4].map(|()| decide(&repo, &["undo"]));
    assert_eq!((&undone["units"], list(&undone["history"]).len()), (&first["units"], 8));
    assert!(repo.read(LEDGER).starts_with(&written));
    repo.run(&["roadmap", "log"]).shows(0, &["undid", "by Ada at 20", "not in force"]);
    assert_eq!(ids(&decide(&repo, &["split", a])).len(), 5);
}

#[test]
fn a_sign_off_freezes_what_was_approved_and_no_later_map_widens_it() {
    let repo = three_units();
    let [a, b, _] = &ids(&answer(&repo, &["map"]))[..] else { panic!() };
    decide(&repo, &["approve", a, b]);
    refuses(&repo, &["sign-off"], "1 unit still pending");
    refuses(&repo, &["reopen"], "open already");
    decide(&repo, &["deny", "--pending", "--reason", "Later"]);
    let frozen = decide(&repo, &["signoff"])["sign_off"].clone();
    assert_eq!((text(&frozen["by"]), ids(&frozen)), ("Ada", vec![a.clone(), b.clone()]));
    for edit in [&["deny", a, "--reason", "No"][..], &["undo"], &["move", a, "2"], &["sign-off"]] {
        refuses(&repo, edit, "claimant roadmap reopen");
    }

    repo.write("a.py", &(swallowing("seven") + &repo.read("a.py"))).remove("b.py").remove(".claimant/cache");
    repo.replace("test_all.py", "a.one(1)", "a.one(a.seven(1))");
    let later = answer(&repo, &["roadmap"]);
    assert_eq!(states(&later), ["a.py 3 approved", "a.py 1 pending", "c.py 1 denied", "b.py 2 resolved"]);
    assert_eq!((ids(&later)[1].clone(), &later["sign_off"]), (format!("{a}-2"), &frozen));
    assert_eq!(later["units"][2]["decided"]["reason"], "Later");

    assert!(decide(&repo, &["reopen"])["sign_off"].is_null());
    decide(&repo, &["approve", &format!("{a}-2")]);
    assert_eq!(ids(&decide(&repo, &["sign-off"])["sign_off"]), [a.clone(), format!("{a}-2")]);
}
