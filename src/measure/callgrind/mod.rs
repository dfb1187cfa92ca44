//! Instruction counts: one valgrind process, which forks for each case.

#[cfg(target_os = "linux")]
mod fork;
mod output;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod settle;

use std::backtrace::Backtrace;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

#[cfg(target_os = "linux")]
pub(super) use fork::count_each;
pub(super) use output::{read_counts, short_path};

use crate::results::{CaseId, InstructionCount, Seed};
use crate::suite::{COUNTED_FUNCTION, Lineup};

/// Whether the worker can switch instrumentation on itself, after a set-up at near full speed.
const STARTS_LATE: bool = cfg!(all(target_os = "linux", target_arch = "x86_64"));

/// Keeps glibc from copying and clearing large blocks with `rep` instructions. valgrind counts
/// those once per byte, so a count would jump thirtyfold where a block crosses glibc's threshold.
pub const COUNTING_ENVIRONMENT: (&str, &str) = (
    "GLIBC_TUNABLES",
    "glibc.cpu.x86_rep_movsb_threshold=0x7fffffff:glibc.cpu.x86_rep_stosb_threshold=0x7fffffff",
);

/// valgrind's version, or what to do about its absence.
pub fn valgrind_version() -> Result<String> {
    ensure!(cfg!(target_os = "linux"), "counting instructions needs valgrind on Linux");
    let output = Command::new("valgrind").arg("--version").output().ok().context(
        "counting instructions needs valgrind, which is not installed \
         (on Debian or Ubuntu: sudo apt-get install valgrind)",
    )?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    ensure!(output.status.success(), "`valgrind --version` failed: {}", text(&output.stderr));
    Ok(text(&output.stdout))
}

const NO_SYMBOLS: &str = "callgrind finds the measured function by name, and this program's symbols \
                          are stripped; build it with CARGO_PROFILE_RELEASE_STRIP=false";

/// Fails unless valgrind is there and this very program has the symbols that it needs.
pub fn ensure_instructions_are_countable() -> Result<()> {
    valgrind_version()?;
    ensure!(finds_its_own_symbol(), NO_SYMBOLS);
    Ok(())
}

/// Never inlined: without debug information, an inlined function has no name in a backtrace.
#[inline(never)]
fn finds_its_own_symbol() -> bool {
    Backtrace::force_capture().to_string().contains("finds_its_own_symbol")
}

/// The command that runs `program` under callgrind, with its output files in `folder`.
pub(super) fn command(program: &Path, folder: &Path) -> Command {
    let mut command = Command::new("valgrind");
    // valgrind expands `%` in this option.
    let folder = folder.to_string_lossy().replace('%', "%%");
    command
        .args(["--tool=callgrind", "--quiet", "--command-line-only=yes", "--vgdb=no"])
        .args(["--compress-strings=no", "--compress-pos=no", "--collect-atstart=no"])
        .arg(format!("--instr-atstart={}", if STARTS_LATE { "no" } else { "yes" }))
        .arg(format!("--toggle-collect={COUNTED_FUNCTION}"))
        .arg(OsString::from(format!("--callgrind-out-file={folder}/{}%p", output::FILE_PREFIX)))
        .arg(program);
    command
}

/// Plays the counted cycles of one case in this process, for whichever callgrind is watching.
/// The count's total and functions are left for callgrind's output to fill in.
pub fn count_alone(lineup: &Lineup, seed: Seed, case: &CaseId) -> Result<InstructionCount> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    settle::settle_heap();
    let mut runner = lineup.stage(&case.comparison(), seed)?.warmed_up(&case.variant)?;
    let (cycles, before) = (runner.counted_cycles(), runner.operations());
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    fork::start_instrumentation();
    runner.play(cycles, |stretch| stretch());
    let (frames, operations) = (runner.frames_in(cycles), runner.operations() - before);
    // The process is about to end, and under callgrind a drop is slow.
    std::mem::forget(runner);
    Ok(InstructionCount { frames, operations, total: 0, functions: Vec::new() })
}

#[cfg(not(target_os = "linux"))]
pub(super) fn count_each(
    _: &Lineup,
    _: Seed,
    _: &[CaseId],
    _: &super::serve::Replies,
) -> Result<()> {
    valgrind_version().map(drop)
}
