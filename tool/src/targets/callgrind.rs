//! Starts valgrind's callgrind, and reads its output.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::protocol::NO_SYMBOLS;
use crate::results::{FunctionCost, InstructionCount};
use crate::text::private;

const FILE_PREFIX: &str = "callgrind.";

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

/// The command that runs `program` under callgrind, with its output files in `folder`.
pub fn command(program: &Path, folder: &Path, options: &[String]) -> Command {
    let mut command = Command::new("valgrind");
    // valgrind expands `%` in this option.
    let folder = folder.to_string_lossy().replace('%', "%%");
    command
        .args(["--tool=callgrind", "--quiet", "--command-line-only=yes", "--vgdb=no"])
        .args(["--compress-strings=no", "--compress-pos=no"])
        .arg(format!("--callgrind-out-file={folder}/{FILE_PREFIX}%p"))
        .args(options)
        .arg(program);
    command
}

/// Fills in `count` from the file that `process` left in `folder`.
pub fn read_counts(folder: &Path, process: u32, count: &mut InstructionCount) -> Result<()> {
    let file = fs::read(folder.join(format!("{FILE_PREFIX}{process}")));
    let mut costs =
        self_costs(&String::from_utf8_lossy(&file.context("callgrind wrote no file")?))?;
    count.total = costs.iter().map(|cost| cost.instructions).sum();
    ensure!(count.total > 0, NO_SYMBOLS);
    // Enough to explain any change that a gate would fail on.
    costs.retain(|cost| cost.instructions * 500 >= count.total);
    count.functions = costs;
    Ok(())
}

/// Each function's own instructions by source file, the costliest first.
fn self_costs(text: &str) -> Result<Vec<FunctionCost>> {
    let mut costs = BTreeMap::<(&str, String), u64>::new();
    let (mut function, mut own_file, mut file) = ("", "", "");
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        match line.split_once('=') {
            Some(("fl", name)) => (own_file, file) = (name, name),
            Some(("fi" | "fe", name)) => file = name,
            // A suffix such as `'2` marks a level of recursion.
            Some(("fn", name)) => {
                let level =
                    name.rsplit_once('\'').filter(|(_, level)| level.parse::<u32>().is_ok());
                (function, file) = (level.map_or(name, |(name, _)| name), own_file);
            }
            // The next line is the inclusive cost of the call, which its target also lists.
            Some(("calls", _)) => drop(lines.next()),
            None if line.starts_with(|c: char| c.is_ascii_digit()) => {
                let cost: u64 = line.split_whitespace().nth(1).unwrap_or("0").parse()?;
                *costs.entry((function, private::source(file))).or_default() += cost;
            }
            _ => {}
        }
    }
    let mut costs: Vec<FunctionCost> = (costs.into_iter())
        .map(|((name, file), instructions)| FunctionCost {
            function: name.into(),
            file,
            instructions,
        })
        .collect();
    costs.sort_by_key(|cost| std::cmp::Reverse(cost.instructions));
    Ok(costs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inclusive_costs_are_not_counted_twice() {
        let text = "events: Ir\nsummary: 60\nfl=/a/src/gun.rs\nfn=frame\n1 10\nfi=/a/src/queue.rs\n\
                    2 20\ncfn=malloc\ncalls=1 0\n2 30\nfl=???\nfn=malloc'2\n0 30\ntotals: 60\n";
        let costs = self_costs(text).unwrap();
        let costs: Vec<_> =
            costs.iter().map(|c| (&*c.function, &*c.file, c.instructions)).collect();
        assert_eq!(
            costs,
            [("malloc", "???", 30), ("frame", "src/queue.rs", 20), ("frame", "src/gun.rs", 10)]
        );
    }
}
