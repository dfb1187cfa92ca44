//! Plays the frames that callgrind counts.

use std::backtrace::Backtrace;

use anyhow::{Result, ensure};
use patternbench_games::protocol::{NO_SYMBOLS, Replies, SpareCapacity};
use patternbench_results::{CaseId, InstructionCount, Seed};

use crate::suite::Suite;

/// Never inlined: without debug information, an inlined function has no name in a backtrace.
#[inline(never)]
pub fn ensure_symbols() -> Result<()> {
    ensure!(
        Backtrace::force_capture()
            .to_string()
            .contains("ensure_symbols"),
        NO_SYMBOLS
    );
    Ok(())
}

/// Plays the counted cycles of one case in this process, for whichever callgrind is watching.
/// The count's total and functions are left for callgrind's output to fill in.
pub fn alone(
    suite: &Suite,
    seed: Seed,
    room: SpareCapacity,
    case: &CaseId,
) -> Result<InstructionCount> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    super::settle::settle_heap();
    let mut runner = suite.prepare(case, seed, room)?(&case.variant)?.warmed_up();
    let (cycles, before) = (runner.counted_cycles(), runner.operations());
    patternbench_probe::callgrind::Request::StartInstrumentation.send();
    runner.play(cycles, |stretch| stretch());
    let (frames, operations) = (runner.frames_in(cycles), runner.operations() - before);
    // The process is about to end, and under callgrind a drop is slow.
    std::mem::forget(runner);
    Ok(InstructionCount {
        iterations: frames,
        operations,
        total: 0,
        c_allocations: None,
        scans: None,
        functions: Vec::new(),
    })
}

#[cfg(not(target_os = "linux"))]
pub fn each(
    _: &[CaseId],
    _: &Replies,
    _: impl Fn(&CaseId) -> Result<InstructionCount>,
) -> Result<()> {
    anyhow::bail!("counting instructions needs valgrind on Linux")
}

/// Counts each case in a child of this process. A child starts from the same memory every time,
/// gets an output file of its own, and does not pay for starting valgrind again.
#[cfg(target_os = "linux")]
pub fn each(
    cases: &[CaseId],
    replies: &Replies,
    count: impl Fn(&CaseId) -> Result<InstructionCount>,
) -> Result<()> {
    use std::os::unix::process::ExitStatusExt;
    use std::process::{self, ExitStatus};

    use patternbench_games::protocol::Reply;

    for case in cases {
        replies.send(&Reply::Started(case.clone()))?;
        // SAFETY: the child has only this thread. A case beside which others work is not counted,
        // so none of them holds a lock.
        let child = unsafe { libc::fork() };
        ensure!(
            child >= 0,
            "cannot fork: {}",
            std::io::Error::last_os_error()
        );
        if child == 0 {
            // SAFETY: takes only numbers. It makes the child die with a worker that is killed.
            unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) };
            let count = count(case)?;
            replies.send(&Reply::Counted {
                case: case.clone(),
                process: process::id(),
                count,
            })?;
            // SAFETY: it takes only a number. Exit handlers are slow under valgrind, and not needed.
            unsafe { libc::_exit(0) };
        }
        let mut status = 0;
        // SAFETY: `status` outlives the call.
        let waited = unsafe { libc::waitpid(child, &raw mut status, 0) };
        ensure!(waited == child, "lost a child");
        let status = ExitStatus::from_raw(status);
        if !status.success() {
            return replies.send(&Reply::Failed(format!(
                "it stopped under valgrind ({status})"
            )));
        }
    }
    Ok(())
}
