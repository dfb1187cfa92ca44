//! Runs a program under callgrind, the tool of valgrind that counts instructions.
//!
//! callgrind writes its counts to files, each of which is read as a [`Dump`].

mod dump;
mod parser;

use std::fmt;
use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
pub use dump::{Call, Cost, Dump, DumpFile};
use object::ReadCache;
use object::read::elf::NativeElfFile;

/// The option that makes callgrind give the address of each instruction.
pub const WITH_ADDRESSES: &str = "--dump-instr=yes";

/// The name of a process's file is this, and then the id of the process.
const FILE_PREFIX: &str = "callgrind.";

/// This system has no valgrind. One that is there and does not work is another error.
#[derive(Debug)]
pub struct NoValgrind;

impl std::error::Error for NoValgrind {}

impl fmt::Display for NoValgrind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if cfg!(target_os = "linux") {
            "counting instructions needs valgrind, which is not installed \
             (on Debian or Ubuntu: sudo apt-get install valgrind)"
        } else {
            "counting instructions needs valgrind on Linux"
        })
    }
}

/// valgrind's version. Fails with [`NoValgrind`] if it is not installed.
pub fn valgrind_version() -> Result<String> {
    ensure!(cfg!(target_os = "linux"), NoValgrind);
    let output = match Command::new("valgrind").arg("--version").output() {
        Err(error) if error.kind() == ErrorKind::NotFound => bail!(NoValgrind),
        output => output.context("cannot start valgrind")?,
    };
    let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    ensure!(
        output.status.success(),
        "`valgrind --version` failed ({}) {}",
        output.status,
        text(&output.stderr)
    );
    Ok(text(&output.stdout))
}

/// Whether `program` has the symbols by which callgrind finds a function. Stripping removes them.
pub fn has_symbols(program: &Path) -> Result<bool> {
    let file = ReadCache::new(File::open(program)?);
    let elf = NativeElfFile::parse(&file)?;
    Ok(!elf.elf_symbol_table().is_empty())
}

/// Adds the remedy to the reason why a program stopped under valgrind, where one is known.
pub fn with_remedy(reason: String) -> String {
    if !reason.contains("SIGILL") {
        return reason;
    }
    format!(
        "{reason}. valgrind lacks an instruction of this build: \
         upgrade it, or build without -C target-cpu=native"
    )
}

/// The command that runs `program` under callgrind, with its output files in `folder`.
pub fn command(program: &Path, folder: &Path, options: &[String]) -> Command {
    // valgrind expands `%` in the name of the output file, and `%p` to the id of the process.
    let folder = folder.to_string_lossy().replace('%', "%%");
    let mut command = Command::new("valgrind");
    command
        .args([
            "--tool=callgrind",
            "--quiet",
            "--command-line-only=yes",
            "--vgdb=no",
        ])
        // These would tidy up for a leak check, which takes a fifth of a short count.
        .args(["--run-libc-freeres=no", "--run-cxx-freeres=no"])
        // The parser reads only names and positions that are written out in full.
        .args(["--compress-strings=no", "--compress-pos=no"])
        .arg(format!("--callgrind-out-file={folder}/{FILE_PREFIX}%p"))
        .args(options)
        .arg(program);
    command
}

/// The file that `process` left in `folder` when it ended.
pub fn file_of(folder: &Path, process: u32) -> PathBuf {
    folder.join(format!("{FILE_PREFIX}{process}"))
}
