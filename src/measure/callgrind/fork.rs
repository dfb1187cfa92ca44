//! The Linux-only part of the counter.

use std::os::unix::process::ExitStatusExt;
use std::process::{self, ExitStatus};

use anyhow::{Result, ensure};

use super::count_alone;
use crate::measure::protocol::Reply;
use crate::measure::serve::Replies;
use crate::results::{CaseId, Seed};
use crate::suite::Lineup;

/// Counts each case in a child of this process. A child starts from the same memory every time,
/// gets an output file of its own, and does not pay for starting valgrind again.
pub fn count_each(lineup: &Lineup, seed: Seed, cases: &[CaseId], replies: &Replies) -> Result<()> {
    for case in cases {
        replies.send(&Reply::Started(case.clone()))?;
        // SAFETY: the child has only this thread. A case beside which others work is not counted,
        // so none of them holds a lock.
        let child = unsafe { libc::fork() };
        ensure!(child >= 0, "cannot fork: {}", std::io::Error::last_os_error());
        if child == 0 {
            // SAFETY: takes only numbers. It makes the child die with a worker that is killed.
            unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) };
            let count = count_alone(lineup, seed, case)?;
            replies.send(&Reply::Counted { case: case.clone(), process: process::id(), count })?;
            process::exit(0);
        }
        let mut status = 0;
        // SAFETY: `status` outlives the call.
        ensure!(unsafe { libc::waitpid(child, &raw mut status, 0) } == child, "lost a child");
        let status = ExitStatus::from_raw(status);
        if !status.success() {
            return replies.send(&Reply::Failed(format!("it stopped under valgrind ({status})")));
        }
    }
    Ok(())
}

/// `CALLGRIND_START_INSTRUMENTATION` from valgrind's `callgrind.h`.
#[cfg(target_arch = "x86_64")]
pub fn start_instrumentation() {
    const START: u64 = (b'C' as u64) << 24 | (b'T' as u64) << 16 | 4;
    let request = [START, 0, 0, 0, 0, 0];
    // SAFETY: on a real CPU this does nothing, as the rotations add up to 128 bits. valgrind
    // recognises the sequence, reads the six words at `rax` and answers in `rdx`.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") request.as_ptr(),
            inout("rdx") 0_u64 => _,
            options(nostack),
        );
    }
}
