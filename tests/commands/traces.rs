//! Tests of `trace` on a log that holds several scenes.

use crate::support::{Sandbox, assert_lacks};

const SCENES: &str = "scene,spawn,despawn\n\
    ../<b>|x,0,9\n../<b>|x,20,30\nboss,0,9\nboss,4,30\nboss,4,4\nboss,20,30\n";
const MEASURE: &str = "--allow-debug --metrics allocations --out out";

#[test]
fn an_ambiguous_trace_is_refused_until_options_settle_it() {
    let sandbox = Sandbox::new();
    sandbox.write("log.csv", SCENES);
    sandbox
        .run(&format!("trace log.csv {MEASURE}"))
        .exits(2)
        .says("--by scene");
    sandbox
        .run("trace log.csv --summary --by scene")
        .exits(2)
        .says("--same-frame skip");
    sandbox
        .run("trace log.csv --summary --by scene --same-frame skip")
        .exits(0)
        .says("group: scene=../<b>|x\nspawns: 2\npeak live: 1\n")
        .says("group: scene=boss\nspawns: 3\npeak live: 2\n");
    assert_eq!(sandbox.files(".").len(), 1);
}

#[test]
fn a_report_gives_each_group_its_capacity_and_records_its_command() {
    let sandbox = Sandbox::new();
    sandbox.write("logs/log.csv", SCENES);
    let file = sandbox.path("logs/log.csv");
    let options = "--by scene --same-frame skip pool/trace/queue";
    let ended = sandbox
        .command("trace")
        .arg(&file)
        .args(format!("{options} {MEASURE}").split(' '))
        .output();
    assert!(ended.as_ref().unwrap().status.success(), "{ended:?}");
    let measured: Vec<String> = sandbox.rows().0.into_keys().collect();
    assert_eq!(measured, ["pool/trace/allocate/2", "pool/trace/queue/2"]);

    let page = sandbox.read("out/report.md");
    for words in [
        "| scene=boss | 2 | 0 | 0% |",
        "\\|x | 1 | 0 | 0% |",
        "only this one was replayed",
        &format!("patternbench trace log.csv {options}"),
    ] {
        assert!(page.contains(words), "`{words}` is not in:\n{page}");
    }
    assert_lacks(&sandbox.read("out/index.html"), "<b>|x");
    assert_lacks(&sandbox.read("out/results.json"), "logs");
    assert_eq!(sandbox.files(".").len(), sandbox.files("out").len() + 1);
    sandbox.run("report out/results.json --out again").exits(0);
    assert!(sandbox.files("out") == sandbox.files("again"));
}
