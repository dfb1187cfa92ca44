//! Reads callgrind's output file.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::results::{FunctionCost, InstructionCount};

pub const FILE_PREFIX: &str = "callgrind.";

/// Fills in `count` from the file that `process` left in `folder`.
pub fn read_counts(folder: &Path, process: u32, count: &mut InstructionCount) -> Result<()> {
    let file = fs::read(folder.join(format!("{FILE_PREFIX}{process}")));
    let mut costs =
        self_costs(&String::from_utf8_lossy(&file.context("callgrind wrote no file")?))?;
    count.total = costs.iter().map(|cost| cost.instructions).sum();
    ensure!(count.total > 0, super::NO_SYMBOLS);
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
                *costs.entry((function, short_path(file))).or_default() += cost;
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

/// A source path without the part that depends on the machine or names its user.
pub fn short_path(path: &str) -> String {
    let parts: Vec<&str> = path.split(['/', '\\']).collect();
    let start = match parts.iter().rposition(|&part| part == "src") {
        Some(src) if src >= 2 && parts[src - 2] == "library" => src - 1,
        // A `src` that is further up is a folder of projects, not the source of this one.
        Some(src) if parts.len() - src <= 5 && path.ends_with(".rs") => src,
        _ => parts.len() - 1,
    };
    parts[start..].join("/")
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

    #[test]
    fn paths_lose_what_is_private() {
        assert_eq!(short_path("/home/kim/game/src/pool/queue.rs"), "src/pool/queue.rs");
        assert_eq!(short_path("/rustc/abc/library/core/src/ptr/mod.rs"), "core/src/ptr/mod.rs");
        assert_eq!(short_path(r"C:\Users\kim\game\bench.rs"), "bench.rs");
    }
}
