//! Plays the frames whose instructions callgrind counts.
//!
//! The worker runs under callgrind, which does the counting. Whoever started it reads the figures
//! from callgrind's files afterwards.

use anyhow::Result;
use patternbench_games::protocol::{Replies, SpareCapacity};
use patternbench_probe::callgrind;
use patternbench_results::{CaseId, InstructionCount, Seed};

use crate::suite::Suite;

/// Plays the counted cycles of one case in this process, for whichever callgrind is watching.
/// The count's total and functions are left for callgrind's output to fill in.
pub fn play_counted_cycles(
    suite: &Suite,
    case: &CaseId,
    seed: Seed,
    spare_capacity: SpareCapacity,
) -> Result<InstructionCount> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    super::settle::settle_heap();
    let workload = suite.prepare(case, seed, spare_capacity)?;
    let mut runner = workload.set_up(&case.variant)?.warmed_up();
    drop(workload);
    let cycles = runner.counted_cycles();
    let operations_before = runner.operations();

    callgrind::Request::StartInstrumentation.send();
    runner.play(cycles, |play_stretch| play_stretch());

    let count = InstructionCount {
        iterations: runner.frames_in(cycles),
        operations: runner.operations() - operations_before,
        total: 0,
        c_allocations: None,
        scans: None,
        functions: Vec::new(),
    };
    // The process is about to end, and under callgrind a drop is slow.
    std::mem::forget(runner);
    Ok(count)
}

#[cfg(not(target_os = "linux"))]
pub fn each_in_a_child(
    _: &[CaseId],
    _: &Replies,
    _: impl Fn(&CaseId) -> Result<InstructionCount>,
) -> Result<()> {
    anyhow::bail!("counting instructions needs valgrind on Linux")
}

/// Counts each case in a child of this process. A child starts from the same memory every time,
/// gets an output file of its own, and does not pay for starting valgrind again.
#[cfg(target_os = "linux")]
pub fn each_in_a_child(
    cases: &[CaseId],
    replies: &Replies,
    play: impl Fn(&CaseId) -> Result<InstructionCount>,
) -> Result<()> {
    use anyhow::ensure;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{self, ExitStatus};

    use patternbench_games::protocol::Reply;

    for case in cases {
        replies.send(&Reply::Started(case.clone()))?;
        // SAFETY: the child has only this thread. A case is not counted if other threads work
        // while it plays, so no other thread holds a lock.
        let child = unsafe { libc::fork() };
        ensure!(
            child >= 0,
            "cannot fork: {}",
            std::io::Error::last_os_error()
        );
        if child == 0 {
            // SAFETY: it takes only numbers. It makes the child die with a worker that is killed.
            unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) };
            let count = play(case)?;
            replies.send(&Reply::Counted {
                case: case.clone(),
                process: process::id(),
                count,
            })?;
            // SAFETY: it takes only a number. It skips the exit handlers, which are slow under
            // valgrind and not needed.
            unsafe { libc::_exit(0) };
        }
        let mut status = 0;
        // SAFETY: `status` outlives the call.
        let ended = unsafe { libc::waitpid(child, &raw mut status, 0) };
        ensure!(ended == child, "lost a child");
        let status = ExitStatus::from_raw(status);
        if !status.success() {
            return replies.send(&Reply::Failed(format!(
                "it stopped under valgrind ({status})"
            )));
        }
    }
    Ok(())
}
