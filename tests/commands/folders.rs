use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::Sandbox;

const SMALL: &str = "event/churn/enum/10 --metrics allocations";

#[test]
fn report_rebuilds_the_same_folder_from_results_alone() {
    let sandbox = Sandbox::new();
    sandbox
        .measure("state/patrol/enum --sizes 5,10 --metrics time,allocations --title Lab")
        .exits(0);
    sandbox.run("report out/results.json --out again").exits(0).says("Report: again");
    assert!(sandbox.files("out") == sandbox.files("again"));
    assert!(sandbox.files("out").len() > 10);
}

#[test]
fn results_name_no_path_of_this_machine() {
    let sandbox = Sandbox::new();
    sandbox.measure("pool/steady/allocate/10").exits(0);
    let json = sandbox.read("out/results.json");
    for private in [env!("CARGO_MANIFEST_DIR"), env!("CARGO_HOME"), "\"/"] {
        assert!(!json.replace("\"//", "").contains(private), "{private}");
    }
}

#[test]
fn force_replaces_the_earlier_run_whole_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.measure(SMALL).exits(0);
    sandbox.write("out/notes.txt", "mine");
    sandbox.write("out/charts/sketch.png", "mine");
    let before = sandbox.files("out");
    sandbox.run(&format!("run --allow-debug --out out {SMALL}")).exits(2).says("--force");
    assert!(sandbox.files("out") == before);

    sandbox.measure("state/patrol/enum/10 --metrics allocations").exits(0);
    assert!(!sandbox.path("out/charts/event-churn-heap.svg").exists());
    assert_eq!(
        [sandbox.read("out/notes.txt"), sandbox.read("out/charts/sketch.png")],
        ["mine", "mine"]
    );
}

#[test]
fn force_does_not_overwrite_a_page_that_is_not_ours() {
    let sandbox = Sandbox::new();
    sandbox.write("out/index.html", "my site");
    sandbox.measure(SMALL).exits(2).says("index.html");
    assert_eq!(sandbox.read("out/index.html"), "my site");
}

#[test]
fn a_filtered_report_does_not_replace_its_own_results() {
    let sandbox = Sandbox::new();
    sandbox.measure("event/churn/*/10 --metrics allocations").exits(0);
    sandbox
        .run("report out/results.json event/*/enum --out out --force")
        .exits(2)
        .says("only a part");
}

#[test]
fn a_second_run_waits_its_turn_in_a_folder_of_its_own() {
    let sandbox = Sandbox::new();
    let lock = std::fs::File::create(sandbox.temporary.path().join("patternbench.lock")).unwrap();
    lock.lock().unwrap();
    let mut command = sandbox.command(&format!("run --allow-debug {SMALL}"));
    let mut runs =
        [(); 2].map(|()| command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    for run in &mut runs {
        let mut lines = BufReader::new(run.stderr.as_mut().unwrap()).lines();
        assert!(lines.next().unwrap().unwrap().contains("waiting"));
    }
    drop(lock);
    assert!(runs.iter_mut().all(|run| run.wait().unwrap().success()));
    assert_eq!(
        sandbox.files("reports").keys().filter(|path| path.ends_with("results.json")).count(),
        2
    );
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_earlier_report_untouched() {
    let sandbox = Sandbox::new();
    sandbox.measure(SMALL).exits(0);
    let before = sandbox.files("out");
    // A limit on file size fails writes part-way, as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" report out/results.json --out out --force --title New";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_patternbench")]).current_dir(sandbox.path("."));
    let output = shell.output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write to out"));
    assert!(sandbox.files("out") == before);
}
