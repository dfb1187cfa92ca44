//! What happens around a run must not move its figures.

const GATE: &str = "gate --baseline out/results.json --metrics allocations --allow-debug";

pub fn a_variable_is_kept_from_the_code_or_else_recorded_and_compared() {
    let mut sandbox = crate::sandbox("quiet");
    sandbox
        .measure("sum/environment --metrics allocations")
        .exits(0);
    sandbox.environment.push(("EXTRA", "secret".into()));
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
    assert!(sandbox.read("out/report.md").contains("--env EXTRA"));
    assert!(!sandbox.read("out/results.json").contains("secret"));

    sandbox.environment.push(("MORE", "1".into()));
    sandbox.run("verify sum/more").exits(2).says("--env NAME");
    sandbox.run("verify sum/more --env MORE").exits(0);
}

#[cfg(unix)]
mod unix {
    use std::process::{Child, Stdio};
    use std::time::Duration;

    use crate::signal;
    use crate::support::Sandbox;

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
        while !sandbox
            .path("timed")
            .metadata()
            .is_ok_and(|file| file.len() > 0)
        {
            assert!(
                run.try_wait().unwrap().is_none(),
                "the run ended before its first round"
            );
            std::thread::sleep(Duration::from_millis(10));
        }
        run
    }

    fn let_go(sandbox: &Sandbox, run: Child) -> (Option<i32>, String) {
        sandbox.write("go", "");
        let ended = run.wait_with_output().unwrap();
        (
            ended.status.code(),
            String::from_utf8(ended.stderr).unwrap(),
        )
    }

    pub fn a_pause_is_not_charged_and_its_round_is_played_again() {
        let sandbox = crate::sandbox("quiet");
        let run = held_in_its_first_round(&sandbox, "--timeout 3");
        let both = format!("{} {}", run.id(), sandbox.read("timed").trim());
        assert!(signal("STOP", &both));
        std::thread::sleep(Duration::from_secs(4));
        assert!(signal("CONT", &both));
        std::thread::sleep(Duration::from_millis(300));
        assert_eq!(let_go(&sandbox, run).0, Some(0));
        assert_eq!(sandbox.rows().number("sum/waits/waits/100", "rounds"), 7.0);
        assert!(sandbox.read("timed").lines().count() > 7);
    }

    pub fn a_program_that_is_replaced_is_measured_to_the_end() {
        let home = Sandbox::new();
        let mut copy = std::process::Command::new("cp");
        assert!(
            copy.arg(std::env::current_exe().unwrap())
                .arg(home.path("game"))
                .status()
                .unwrap()
                .success()
        );
        let sandbox = Sandbox::of(home.path("game"));
        sandbox.write("fixture", "quiet");
        let run = held_in_its_first_round(&sandbox, "");
        home.write("next", "#!/bin/sh\nexit 3\n");
        std::fs::rename(home.path("next"), home.path("game")).unwrap();
        assert_eq!(let_go(&sandbox, run).0, Some(0));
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
        let (code, said) = let_go(&sandbox, run);
        assert_eq!((code, &*sandbox.read("out/index.html")), (Some(2), "mine"));
        let saved = said.trim().rsplit_once("saved in ").unwrap().1;
        sandbox
            .run(&format!("report {saved}/results.json --out again"))
            .exits(0);
    }
}
#[cfg(unix)]
pub use unix::*;
