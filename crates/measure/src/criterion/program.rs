//! Makes the command that starts a benchmark program as `cargo bench` does, either by itself or
//! under callgrind.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use patternbench_probe::protocol::{CHANNEL_VARIABLE, LAYOUT_VARIABLE, SEED_VARIABLE};
use patternbench_results::{Checksum, Round};

use crate::project::BenchProgram;
use crate::variables::COUNTING_TUNABLES;
use crate::{Reading, Setup, callgrind};

/// These keep what is not the routine's own state out of its process's memory. Without its two caches,
/// malloc merges each freed block at once, and so forgets their order. Without `rseq`, Linux does not
/// store the number of the current CPU there.
const TUNABLES_FOR_A_STATE_CHECK: &str =
    "glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0:glibc.pthread.rseq=0";

pub struct Program {
    pub built: BenchProgram,
    pub setup: Setup,
    /// The library that seeds its random bytes, where there is one.
    pub seeded_random: Option<PathBuf>,
}

/// What a process of the program is started for.
#[derive(Clone, Copy)]
pub enum Mode {
    /// Listing, trials and timing. Nothing is changed but the layout of the heap.
    Plain { layout: Layout },
    /// Running each benchmark once, to see which files it opens. Nothing is changed.
    Watched,
    /// Finding the routines that are stateless. The program's random bytes are seeded.
    StateCheck,
    /// Counting allocations. The program's random bytes are seeded too.
    HeapCount { layout: Layout },
    /// Counting instructions. The random bytes are seeded, and the stack is placed too.
    /// Addresses are needed only to find the lines that the instructions belong to.
    Callgrind {
        layout: Layout,
        with_addresses: bool,
    },
}

/// Chooses the things that should not matter to a count: hash keys, and where the stack and the
/// heap's blocks lie. Equal layouts give the same code the same counts.
#[derive(Clone, Copy, PartialEq)]
pub struct Layout(pub u64);

impl Layout {
    /// The layout of a first count. It leaves the heap untouched.
    pub const FIRST: Self = Self(0);

    /// Each reading of a count has a layout of its own, so that repeats show how far chance moves it.
    pub fn of_reading(reading: Reading) -> Self {
        Self(reading.0 as u64)
    }

    /// The first batch of rounds is timed on an untouched heap, as by `cargo bench`.
    ///
    /// The gaps that setup leaves there can move an allocating routine's time by half. So a change
    /// of time is confirmed only in later batches, in which every round has other gaps.
    pub fn of_round(round: Round) -> Self {
        if round.0 < Round::PER_BATCH {
            Self::FIRST
        } else {
            Self(round.0)
        }
    }
}

/// Environment variables, by name.
type Variables = BTreeMap<OsString, OsString>;

impl Program {
    pub fn file(&self) -> &Path {
        &self.built.file
    }

    /// `folder` is for the program's files, and `address` tells its probe how to connect to us.
    pub fn command(&self, mode: Mode, folder: &Path, address: &str) -> Command {
        let words = self.command_line(mode, folder);
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(&self.built.folder);
        command
            .env_clear()
            .envs(self.variables(mode, folder, address));
        command
    }

    fn command_line(&self, mode: Mode, folder: &Path) -> Vec<OsString> {
        let mut words = self.built.runner.clone();
        if let Mode::Callgrind { with_addresses, .. } = mode {
            let valgrind = self.under_callgrind(folder, with_addresses);
            words.push(valgrind.get_program().into());
            words.extend(valgrind.get_args().map(OsString::from));
        } else {
            words.push(self.file().into());
        }
        words.push("--bench".into());
        words
    }

    fn under_callgrind(&self, folder: &Path, with_addresses: bool) -> Command {
        // The probe switches both on, for the routine alone.
        let mut options = vec![
            "--instr-atstart=no".to_owned(),
            "--collect-atstart=no".to_owned(),
        ];
        if with_addresses {
            options.push(callgrind::WITH_ADDRESSES.into());
        }
        callgrind::command(self.file(), folder, &options)
    }

    fn variables(&self, mode: Mode, folder: &Path, address: &str) -> Variables {
        let mut variables = self.built.variables.clone();
        // With this, criterion would try to report to cargo-criterion.
        variables.remove(OsStr::new("CARGO_CRITERION_PORT"));
        variables.insert(CHANNEL_VARIABLE.into(), address.into());
        // Nothing is written there. Without it, criterion would call cargo to find `target/`.
        variables.insert("CRITERION_HOME".into(), folder.join("criterion").into());
        match mode {
            Mode::Watched => self.set_heap_layout(Layout::FIRST, &mut variables),
            Mode::Plain { layout } => self.set_heap_layout(layout, &mut variables),
            Mode::StateCheck => {
                self.set_heap_layout(Layout::FIRST, &mut variables);
                self.seed_random_bytes(Layout::FIRST, &mut variables);
                append_to_list(
                    &mut variables,
                    "GLIBC_TUNABLES",
                    TUNABLES_FOR_A_STATE_CHECK.as_ref(),
                );
            }
            Mode::HeapCount { layout } => {
                self.set_heap_layout(layout, &mut variables);
                self.seed_random_bytes(layout, &mut variables);
            }
            Mode::Callgrind { layout, .. } => {
                self.set_heap_layout(layout, &mut variables);
                self.seed_random_bytes(layout, &mut variables);
                append_to_list(&mut variables, "GLIBC_TUNABLES", COUNTING_TUNABLES.as_ref());
                // This comes last, since it depends on the size of all the other variables.
                place_stack(layout, &mut variables);
            }
        }
        variables
    }

    fn seed_of(&self, layout: Layout) -> u64 {
        Checksum::of([self.setup.seed.0, layout.0]).as_u64()
    }

    fn set_heap_layout(&self, layout: Layout, variables: &mut Variables) {
        const UNTOUCHED_HEAP: u64 = 0;
        let number = if layout == Layout::FIRST {
            UNTOUCHED_HEAP
        } else {
            self.seed_of(layout)
        };
        variables.insert(LAYOUT_VARIABLE.into(), number.to_string().into());
    }

    fn seed_random_bytes(&self, layout: Layout, variables: &mut Variables) {
        variables.insert(
            SEED_VARIABLE.into(),
            self.seed_of(layout).to_string().into(),
        );
        // The library is loaded by its bare name, since LD_PRELOAD takes no path with a space in
        // it.
        if let Some(library) = &self.seeded_random
            && let Some(folder) = library.parent()
            && let Some(name) = library.file_name()
        {
            append_to_list(variables, "LD_LIBRARY_PATH", folder.as_os_str());
            append_to_list(variables, "LD_PRELOAD", name);
        }
    }
}

/// Adds `item` to a variable that holds a list with colons.
fn append_to_list(variables: &mut Variables, name: &str, item: &OsStr) {
    let list = variables.entry(name.into()).or_default();
    if !list.is_empty() {
        list.push(":");
    }
    list.push(item);
}

/// Under valgrind the stack starts just below the environment. Padding that to a set size puts the
/// stack where the layout says, whatever the user's variables are.
fn place_stack(layout: Layout, variables: &mut Variables) {
    const BLOCK_SIZE: usize = 32 << 10;
    // An odd multiple of 16 bytes, so that successive layouts go through every alignment.
    const OFFSET_PER_LAYOUT: usize = 16 * 37;
    // Each variable also has an equals sign, a final zero and a pointer to it.
    const OVERHEAD_PER_VARIABLE: usize = 2 + size_of::<usize>();

    let mut size = 0;
    for (name, value) in variables.iter() {
        size += name.len() + value.len() + OVERHEAD_PER_VARIABLE;
    }
    let to_whole_blocks = size.next_multiple_of(BLOCK_SIZE) - size;
    let offset = (layout.0 as usize * OFFSET_PER_LAYOUT) % BLOCK_SIZE;
    let padding = "-".repeat(to_whole_blocks + offset);
    variables.insert("PATTERNBENCH_PADDING".into(), padding.into());
}
