//! What happens around a run must not move its figures.

use crate::support::{assert_contains, assert_lacks};

const GATE: &str = "gate --baseline out/results.json --metrics allocations --allow-debug";

pub fn a_variable_is_kept_from_the_code_or_else_recorded_and_compared() {
    let mut sandbox = crate::sandbox("quiet");
    sandbox
        .measure("sum/environment --metrics allocations")
        .exits(0);
    sandbox.set_env("EXTRA", "secret");
    sandbox.run(&format!("{GATE} sum/environment")).exits(0);
    sandbox
        .run(&format!("{GATE} sum/environment --env EXTRA"))
        .exits(2)
        .says("not comparable: --env");

    sandbox
        .measure("sum/environment --metrics allocations --env EXTRA")
        .exits(0);
    assert!(
        sandbox
            .rows()
            .number("sum/environment/reads/100", "allocations_per_frame")
            > 0.0
    );
    assert_contains(&sandbox.read("out/report.md"), "--env EXTRA");
    assert_lacks(&sandbox.read("out/results.json"), "secret");
}

pub fn a_variable_that_changes_the_suite_must_be_passed_on() {
    let mut sandbox = crate::sandbox("quiet");
    sandbox.set_env("MORE", "1");
    sandbox.run("verify sum/more").exits(2).says("--env NAME");
    sandbox.run("verify sum/more --env MORE").exits(0);
}

#[cfg(unix)]
mod unix {
    use std::process::{Child, Stdio};
    use std::time::Duration;

    use crate::signal;
    use crate::support::{Ended, Sandbox, copy_program};

    /// Starts a run, and returns when its first round waits for the file `go`.
    fn held_in_its_first_round(sandbox: &Sandbox, options: &str) -> Child {
        let mut run = sandbox.command(&format!(
            "run sum/waits --metrics time --allow-debug --out out {options}"
        ));
        let mut run = run
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        sandbox.wait_for_file("timed", &mut run);
        run
    }

    /// Lets a held run go on, and waits for its end.
    fn release(sandbox: &Sandbox, run: Child) -> Ended {
        sandbox.write("go", "");
        let output = run.wait_with_output().unwrap();
        Ended {
            code: output.status.code(),
            stdout: String::new(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    pub fn a_pause_is_not_charged_and_its_round_is_played_again() {
        let sandbox = crate::sandbox("quiet");
        let run = held_in_its_first_round(&sandbox, "--timeout 3");
        let run_and_worker = format!("{} {}", run.id(), sandbox.read("timed").trim());
        assert!(signal("STOP", &run_and_worker));
        std::thread::sleep(Duration::from_secs(4));
        assert!(signal("CONT", &run_and_worker));
        std::thread::sleep(Duration::from_millis(300));
        release(&sandbox, run).exits(0);
        assert_eq!(sandbox.rows().number("sum/waits/waits/100", "rounds"), 7.0);
        assert!(sandbox.read("timed").lines().count() > 7);
    }

    pub fn a_program_that_is_replaced_is_measured_to_the_end() {
        let home = Sandbox::new();
        copy_program(&std::env::current_exe().unwrap(), &home.path("game"));
        let sandbox = Sandbox::for_program(home.path("game"));
        sandbox.write("fixture", "quiet");
        let run = held_in_its_first_round(&sandbox, "");
        home.write("next", "#!/bin/sh\nexit 3\n");
        std::fs::rename(home.path("next"), home.path("game")).unwrap();
        release(&sandbox, run).exits(0);
        assert_eq!(home.files(".").len(), 1);
    }

    pub fn a_folder_in_use_is_refused_at_once_and_a_late_clash_loses_nothing() {
        let sandbox = crate::sandbox("quiet");
        let run = held_in_its_first_round(&sandbox, "");
        let second = sandbox
            .measure("sum/edited")
            .exits(2)
            .says("another run is writing to out");
        assert!(!second.stderr.contains("measuring"));
        sandbox.write("out/index.html", "mine");
        let first = release(&sandbox, run).exits(2);
        assert_eq!(sandbox.read("out/index.html"), "mine");
        let saved = first.stderr.trim().rsplit_once("saved in ").unwrap().1;
        sandbox
            .run(&format!("report {saved}/results.json --out again"))
            .exits(0);
    }
}
#[cfg(unix)]
pub use unix::*;
