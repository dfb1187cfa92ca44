//! A dump is one file of callgrind's counts. This finds and reads such files, and sums up their
//! counts.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use patternbench_probe::callgrind::DUMP_LABEL;
use patternbench_results::FunctionCost;
use patternbench_text::private;

use super::{file_of, parser};

const NO_FILE: &str = "callgrind's file is missing or cut off; is the temporary folder full?";

const C_ALLOCATOR_FUNCTIONS: [&str; 7] = [
    "malloc",
    "calloc",
    "realloc",
    "posix_memalign",
    "aligned_alloc",
    "memalign",
    "free",
];

/// A function is listed if it has at least one in so many of all the instructions. That is enough
/// to explain any change that a gate would fail on.
const LISTED_FROM_ONE_IN: u64 = 500;

/// What callgrind counted since the dump before.
#[derive(Default)]
pub struct Dump {
    /// The instructions that each place executed itself.
    pub costs: Vec<Cost>,
    pub calls: Vec<Call>,
}

/// A place in a program, and a number of instructions there.
#[derive(Clone, Default)]
pub struct Cost {
    /// The file of the program or the shared library.
    pub object: Arc<str>,
    pub function: Arc<str>,
    /// The source file.
    pub file: Arc<str>,
    /// This is 0 unless callgrind was asked for addresses.
    pub address: u64,
    pub instructions: u64,
}

/// The calls from one place to one function.
pub struct Call {
    /// Where they are made, with all the instructions that they lead to.
    pub from: Cost,
    pub to: Arc<str>,
    pub count: u64,
}

/// A dump that the probe asked for while its program ran, and the file that it was read from.
pub struct DumpFile {
    pub bytes: Vec<u8>,
    pub dump: Dump,
}

impl DumpFile {
    /// Reads the `count` dumps that the probe in `process` has left in `folder`, the oldest first.
    /// All of that process's dumps are then removed.
    ///
    /// Other code may ask for dumps too, so a file is known by its label.
    pub fn take(folder: &Path, process: u32, count: usize) -> Result<Vec<Self>> {
        let label_line = format!("Client Request: {}\n", DUMP_LABEL.trim_end_matches('\0'));
        let mut by_number = BTreeMap::new();
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            let Some(number) = number_of_dump(&path, &file_of(folder, process)) else {
                continue;
            };
            let bytes = fs::read(&path)?;
            fs::remove_file(path)?;
            let text = String::from_utf8_lossy(&bytes);
            if text.contains(&label_line) {
                let dump = Dump::from_text(&text)?;
                by_number.insert(number, Self { bytes, dump });
            }
        }
        ensure!(by_number.len() == count, NO_FILE);
        Ok(by_number.into_values().collect())
    }
}

/// callgrind names a dump after the file of its process, with a dot and a number.
fn number_of_dump(path: &Path, file_of_process: &Path) -> Option<u64> {
    if path.with_extension("") != file_of_process {
        return None;
    }
    path.extension()?.to_str()?.parse().ok()
}

impl Dump {
    pub fn read(file: &Path) -> Result<Self> {
        let bytes = fs::read(file).unwrap_or_default();
        Self::from_text(&String::from_utf8_lossy(&bytes))
    }

    fn from_text(text: &str) -> Result<Self> {
        // callgrind ends each file with its total, and says nothing when a write fails.
        ensure!(text.contains("\ntotals:") && text.ends_with('\n'), NO_FILE);
        parser::parse(text)
    }

    pub fn total(&self) -> u64 {
        self.costs.iter().map(|cost| cost.instructions).sum()
    }

    /// Those of [`Self::allocator_calls`] that allocate.
    pub fn allocations(&self) -> impl Iterator<Item = &Call> {
        self.allocator_calls()
            .filter(|call| c_name(&call.to) != "free")
    }

    /// The calls to the C library's allocator, apart from those that the allocator makes itself.
    pub fn allocator_calls(&self) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(|call| {
            let caller = &call.from.function;
            // glibc's inner functions have names such as `_int_malloc`.
            let is_internal = is_c_allocator_function(caller) || caller.starts_with("_int_");
            is_c_allocator_function(&call.to) && !is_internal
        })
    }

    /// The functions that execute the most instructions themselves, the costliest first. A function
    /// that has code inlined from other source files is listed once for each file.
    pub fn functions(&self) -> Vec<FunctionCost> {
        let mut by_function_and_file = BTreeMap::<(&str, &str), u64>::new();
        for cost in &self.costs {
            *by_function_and_file
                .entry((&cost.function, &cost.file))
                .or_default() += cost.instructions;
        }
        let total = self.total();
        let mut costliest = Vec::new();
        for ((function, file), instructions) in by_function_and_file {
            if instructions * LISTED_FROM_ONE_IN >= total {
                costliest.push(FunctionCost {
                    function: function.into(),
                    file: private::source(file),
                    instructions,
                });
            }
        }
        costliest.sort_by_key(|cost| Reverse(cost.instructions));
        costliest
    }
}

fn is_c_allocator_function(function: &str) -> bool {
    C_ALLOCATOR_FUNCTIONS.contains(&c_name(function))
}

/// A C function's name without glibc's prefix and version.
fn c_name(function: &str) -> &str {
    let name = function.trim_start_matches("__libc_");
    name.split_once('@').map_or(name, |(name, _version)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `frame` executes 30 instructions from two files, and calls `malloc`, which executes 30 more.
    const WITH_A_CALL: &str = "\
events: Ir
summary: 60
fl=/a/src/gun.rs
fn=frame
1 10
fi=/a/src/queue.rs
2 20
cfn=malloc
calls=1 0
2 30
fl=???
fn=malloc'2
0 30
totals: 60
";

    #[test]
    fn a_file_that_was_cut_off_is_no_count() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "events: Ir\nfn=frame\n1 10\n").unwrap();
        let error = Dump::read(file.path()).err().unwrap();
        assert!(error.to_string().contains("folder full"));
    }

    #[test]
    fn a_call_to_malloc_is_an_allocation() {
        let dump = Dump::from_text(WITH_A_CALL).unwrap();
        assert_eq!(dump.allocations().map(|call| call.count).sum::<u64>(), 1);
    }

    #[test]
    fn inclusive_costs_are_not_counted_twice() {
        let functions = Dump::from_text(WITH_A_CALL).unwrap().functions();
        let costs: Vec<_> = functions
            .iter()
            .map(|cost| (&*cost.function, &*cost.file, cost.instructions))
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

    #[test]
    fn dumps_are_found_by_their_process_and_their_label_in_the_order_of_their_numbers() {
        let folder = tempfile::tempdir().unwrap();
        let write_dump = |name: &str, label: &str, total: u64| {
            let text = format!(
                "desc: Trigger: Client Request: {label}\nfn=frame\n1 {total}\ntotals: {total}\n"
            );
            fs::write(folder.path().join(name), text).unwrap();
        };
        write_dump("callgrind.7.8", "of another library", 1);
        write_dump("callgrind.7.9", "patternbench", 2);
        write_dump("callgrind.7.10", "patternbench", 3);
        write_dump("callgrind.8.1", "patternbench", 4);

        let found = DumpFile::take(folder.path(), 7, 2).unwrap();
        let totals: Vec<u64> = found.iter().map(|file| file.dump.total()).collect();
        assert_eq!(totals, [2, 3]);
        let left: Vec<_> = fs::read_dir(folder.path())
            .unwrap()
            .map(|entry| entry.unwrap().file_name())
            .collect();
        assert_eq!(left, ["callgrind.8.1"]);
        assert!(DumpFile::take(folder.path(), 7, 1).is_err());
    }
}
