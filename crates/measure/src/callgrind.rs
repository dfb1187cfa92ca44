//! Starts valgrind's callgrind, and reads its output.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::{fmt, fs};

use anyhow::{Context, Result, bail, ensure};
use patternbench_probe::callgrind::label_of_dump;
use patternbench_results::FunctionCost;
use patternbench_text::private;

const FILE_PREFIX: &str = "callgrind.";
const NO_FILE: &str = "callgrind's file is missing or cut off; is the temporary folder full?";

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

/// valgrind's version, or what to do about its absence.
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

/// Why a program stopped under valgrind, with the remedy where one is known.
pub fn with_remedy(reason: String) -> String {
    if !reason.contains("SIGILL") {
        return reason;
    }
    format!(
        "{reason}. valgrind lacks an instruction of this build: upgrade it, or build without -C target-cpu=native"
    )
}

/// The command that runs `program` under callgrind, with its output files in `folder`.
pub fn command(program: &Path, folder: &Path, options: &[String]) -> Command {
    let mut command = Command::new("valgrind");
    // valgrind expands `%` in this option.
    let folder = folder.to_string_lossy().replace('%', "%%");
    command
        .args([
            "--tool=callgrind",
            "--quiet",
            "--command-line-only=yes",
            "--vgdb=no",
        ])
        // These tidy up for a leak check, and take a fifth of a short count.
        .args(["--run-libc-freeres=no", "--run-cxx-freeres=no"])
        .args(["--compress-strings=no", "--compress-pos=no"])
        .arg(format!("--callgrind-out-file={folder}/{FILE_PREFIX}%p"))
        .args(options)
        .arg(program);
    command
}

/// What callgrind counted between two of its dumps.
#[derive(Default)]
pub struct Dump {
    pub costs: Vec<Cost>,
    pub calls: Vec<Call>,
}

/// Instructions at one place.
#[derive(Clone, Default)]
pub struct Cost {
    /// The program or library.
    pub object: Arc<str>,
    pub function: Arc<str>,
    pub file: Arc<str>,
    /// 0 unless callgrind was asked for addresses.
    pub address: u64,
    pub instructions: u64,
}

pub struct Call {
    /// Where it is made, with all the instructions that it leads to.
    pub from: Cost,
    pub to: Arc<str>,
    pub count: u64,
}

pub const WITH_ADDRESSES: &str = "--dump-instr=yes";

/// The file that `process` left in `folder` when it ended.
pub fn file_of(folder: &Path, process: u32) -> PathBuf {
    folder.join(format!("{FILE_PREFIX}{process}"))
}

/// The file in `folder` that holds the probe's dump with this number.
pub fn file_of_dump(folder: &Path, process: u32, number: u64) -> Result<PathBuf> {
    let trigger = format!("Client Request: {}\n", label_of_dump(number));
    for entry in fs::read_dir(folder)? {
        let file = entry?.path();
        let is_of_the_process = file.with_extension("") == file_of(folder, process);
        if is_of_the_process && String::from_utf8_lossy(&fs::read(&file)?).contains(&trigger) {
            return Ok(file);
        }
    }
    bail!(NO_FILE)
}

impl Dump {
    pub fn read(file: &Path) -> Result<Self> {
        let bytes = fs::read(file).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        // callgrind ends each file with its total, and says nothing when a write fails.
        ensure!(text.contains("\ntotals:") && text.ends_with('\n'), NO_FILE);
        let mut dump = Self::default();
        dump.add(&text)?;
        Ok(dump)
    }

    /// Adds what the text of a file holds.
    fn add(&mut self, text: &str) -> Result<()> {
        let (mut at, mut own_file, mut callee, mut calls) =
            (Cost::default(), Arc::<str>::default(), "", None);
        // A suffix such as `'2` marks a level of recursion.
        let function = |name: &'_ str| -> Arc<str> {
            name.rsplit_once('\'')
                .filter(|(_, level)| level.parse::<u32>().is_ok())
                .map_or(name, |(name, _)| name)
                .into()
        };
        for line in text.lines() {
            match line.split_once('=') {
                Some(("ob", name)) => at.object = name.into(),
                Some(("fl", name)) => (own_file, at.file) = (name.into(), name.into()),
                Some(("fi" | "fe", name)) => at.file = name.into(),
                Some(("fn", name)) => (at.function, at.file) = (function(name), own_file.clone()),
                Some(("cfn", name)) => callee = name,
                Some(("calls", rest)) => {
                    calls = Some(rest.split(' ').next().unwrap_or("0").parse()?)
                }
                None if line.starts_with(|c: char| c.is_ascii_digit()) => {
                    let mut words = line.split_whitespace().peekable();
                    let address = words
                        .next_if(|word| word.starts_with("0x"))
                        .map_or(Ok(0), |it| u64::from_str_radix(&it[2..], 16))?;
                    let cost = Cost {
                        address,
                        instructions: words.nth(1).unwrap_or("0").parse()?,
                        ..at.clone()
                    };
                    match calls.take() {
                        Some(count) => self.calls.push(Call {
                            from: cost,
                            to: function(callee),
                            count,
                        }),
                        None => self.costs.push(cost),
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn total(&self) -> u64 {
        self.costs.iter().map(|cost| cost.instructions).sum()
    }

    /// The calls that allocate from the C library, less those that it makes itself.
    pub fn allocations(&self) -> impl Iterator<Item = &Call> {
        self.allocator_calls()
            .filter(|call| c_name(&call.to) != "free")
    }

    /// The same, and the calls that free.
    pub fn allocator_calls(&self) -> impl Iterator<Item = &Call> {
        const ENTRIES: [&str; 7] = [
            "malloc",
            "calloc",
            "realloc",
            "posix_memalign",
            "aligned_alloc",
            "memalign",
            "free",
        ];
        let is_entry = |function: &str| ENTRIES.contains(&c_name(function));
        self.calls.iter().filter(move |call| {
            let caller = &call.from.function;
            is_entry(&call.to) && !is_entry(caller) && !caller.starts_with("_int_")
        })
    }

    /// The costliest functions by their own instructions, each by source file: enough to explain
    /// any change that a gate would fail on.
    pub fn functions(&self) -> Vec<FunctionCost> {
        let mut costs = BTreeMap::<(&str, &str), u64>::new();
        self.costs
            .iter()
            .for_each(|it| *costs.entry((&it.function, &it.file)).or_default() += it.instructions);
        let total = self.total();
        let costly = costs
            .into_iter()
            .filter(|(_, instructions)| instructions * 500 >= total);
        let mut all: Vec<FunctionCost> = costly
            .map(|((name, file), instructions)| FunctionCost {
                function: name.into(),
                file: private::source(file),
                instructions,
            })
            .collect();
        all.sort_by_key(|cost| std::cmp::Reverse(cost.instructions));
        all
    }
}

/// A C function's name without glibc's prefix and version.
fn c_name(function: &str) -> &str {
    function
        .trim_start_matches("__libc_")
        .split('@')
        .next()
        .unwrap_or(function)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_was_cut_off_is_no_count() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "events: Ir\nfn=frame\n1 10\n").unwrap();
        assert!(
            Dump::read(file.path())
                .err()
                .unwrap()
                .to_string()
                .contains("folder full")
        );
    }

    #[test]
    fn inclusive_costs_are_not_counted_twice() {
        let text = "events: Ir\nsummary: 60\nfl=/a/src/gun.rs\nfn=frame\n1 10\nfi=/a/src/queue.rs\n\
                    2 20\ncfn=malloc\ncalls=1 0\n2 30\nfl=???\nfn=malloc'2\n0 30\ntotals: 60\n";
        let mut dump = Dump::default();
        dump.add(text).unwrap();
        assert_eq!(dump.allocations().map(|call| call.count).sum::<u64>(), 1);
        let costs = dump.functions();
        let costs: Vec<_> = costs
            .iter()
            .map(|c| (&*c.function, &*c.file, c.instructions))
            .collect();
        assert_eq!(
            costs,
            [
                ("malloc", "???", 30),
                ("frame", "src/queue.rs", 20),
                ("frame", "src/gun.rs", 10)
            ]
        );
    }
}
