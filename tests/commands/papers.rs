//! Tests of `paper`, which writes a run up as a lab report, and `reproduce`, which checks a run.

use crate::support::{Sandbox, assert_contains, assert_lacks};

#[test]
fn a_paper_without_csharp_says_how_to_get_it_and_is_rebuilt_with_notes() {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("PATH", "");
    sandbox.write("notes.md", "Conclusion\nmy words");
    sandbox
        .run("paper --notes notes.md --out lab")
        .exits(2)
        .says("line 1");
    sandbox
        .run("paper --bullets 5 --allow-debug --out lab")
        .exits(0)
        .says("apt-get install mono-runtime-boehm");
    let page = sandbox.read("lab/paper.md");
    let measured = sandbox.read("lab/results.json");
    assert_contains(&page, "5 and 50 live bullets");
    assert_contains(&page, "cannot say whether");
    assert_lacks(&page, "packed");
    assert!(sandbox.path("lab/charts/paper-pool.png").is_file());

    sandbox.write("lab/notes.md", "## 결론\n내 생각");
    sandbox
        .run("paper lab/results.json --notes lab/notes.md --language ko --out lab --force")
        .exits(0);
    assert_contains(&sandbox.read("lab/paper.html"), "<p>내 생각</p>");
    assert_eq!(sandbox.read("lab/results.json"), measured);
    sandbox
        .run("report lab/results.json --out lab --force")
        .exits(2)
        .says("holds a paper");
}

#[test]
fn reproduce_accepts_honest_counts_and_names_an_edited_one() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "game.toml",
        "[state]\nagents = 20\ntransitions_per_second = 30\nvariants = ['reused']",
    );
    sandbox
        .measure("--scenario game.toml --seed 7 --metrics allocations")
        .exits(0);
    sandbox
        .run("reproduce out/results.json --allow-debug")
        .exits(0)
        .says("2 of 2 answers")
        .says("Reproduced.");

    let mut results: serde_json::Value =
        serde_json::from_str(&sandbox.read("out/results.json")).unwrap();
    results["cases"][0]["heap"]["allocations"] = 3.into();
    sandbox.write("edited.json", results.to_string());
    sandbox
        .run("reproduce edited.json --allow-debug")
        .exits(1)
        .says("state/scenario/boxed/20")
        .says("Not reproduced");
}
