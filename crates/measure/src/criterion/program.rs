//! Starts a benchmark program as `cargo bench` does: by itself, or under callgrind.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use patternbench_probe::protocol::{CHANNEL_VARIABLE, LAYOUT_VARIABLE, SEED_VARIABLE};
use patternbench_results::{Checksum, Round};

use crate::project::BenchProgram;
use crate::variables::COUNTING_TUNABLES;
use crate::{Setup, callgrind};

pub struct Program {
    pub built: BenchProgram,
    pub setup: Setup,
    /// The library that seeds its random bytes, where there is one.
    pub seeded_random: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub enum Mode {
    /// For timing. Nothing is changed but the layout of the heap.
    Plain {
        layout: Layout,
    },
    Counted {
        layout: Layout,
    },
    Callgrind {
        layout: Layout,
        with_addresses: bool,
    },
}

/// Chooses the things that should not matter to a count: hash keys, and where the stack and the
/// heap's blocks lie. Equal layouts give the same code the same counts.
#[derive(Clone, Copy)]
pub struct Layout(pub u64);

impl Layout {
    /// That of a first count. Its heap is left as it comes.
    pub const FIRST: Self = Self(0);

    /// The first batch is timed on the heap as it comes, as by `cargo bench`. The gaps that setup leaves
    /// there can move an allocating routine's time by half. So a change of time is confirmed only in
    /// later batches, whose every round has other gaps.
    pub fn of_round(round: Round) -> Self {
        if round.0 < Round::PER_BATCH {
            Self::FIRST
        } else {
            Self(round.0)
        }
    }
}

type Variables = BTreeMap<OsString, OsString>;

impl Program {
    /// `folder` is for its files, and `address` is where its probe finds us.
    pub fn command(&self, mode: Mode, folder: &Path, address: &str) -> Command {
        let mut variables = self.built.variables.clone();
        variables.remove(OsStr::new("CARGO_CRITERION_PORT"));
        variables.insert(CHANNEL_VARIABLE.into(), address.into());
        // Nothing is written there. Without it, criterion would call cargo to find `target/`.
        variables.insert("CRITERION_HOME".into(), folder.join("criterion").into());
        let mut words = self.built.runner.clone();
        match mode {
            Mode::Plain { layout } => {
                self.set_heap_layout(layout, &mut variables);
                words.push(self.built.file.clone().into());
            }
            Mode::Counted { layout } => {
                self.set_layout(layout, &mut variables);
                words.push(self.built.file.clone().into());
            }
            Mode::Callgrind {
                layout,
                with_addresses,
            } => {
                self.set_layout(layout, &mut variables);
                append(&mut variables, "GLIBC_TUNABLES", COUNTING_TUNABLES.as_ref());
                place_stack(layout, &mut variables);
                words.extend(self.under_callgrind(folder, with_addresses));
            }
        }
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .arg("--bench")
            .current_dir(&self.built.folder);
        command.env_clear().envs(variables);
        command
    }

    fn under_callgrind(&self, folder: &Path, with_addresses: bool) -> Vec<OsString> {
        // The probe switches both on, for the routine alone.
        let mut options = vec![
            "--instr-atstart=no".to_owned(),
            "--collect-atstart=no".into(),
        ];
        if with_addresses {
            options.push(callgrind::WITH_ADDRESSES.into());
        }
        let valgrind = callgrind::command(&self.built.file, folder, &options);
        [valgrind.get_program()]
            .into_iter()
            .chain(valgrind.get_args())
            .map(Into::into)
            .collect()
    }

    fn seed_of(&self, layout: Layout) -> u64 {
        Checksum::of([self.setup.seed.0, layout.0]).as_u64()
    }

    fn set_heap_layout(&self, layout: Layout, variables: &mut Variables) {
        let heap = if layout.0 == Layout::FIRST.0 {
            0
        } else {
            self.seed_of(layout)
        };
        variables.insert(LAYOUT_VARIABLE.into(), heap.to_string().into());
    }

    fn set_layout(&self, layout: Layout, variables: &mut Variables) {
        self.set_heap_layout(layout, variables);
        variables.insert(
            SEED_VARIABLE.into(),
            self.seed_of(layout).to_string().into(),
        );
        // By its bare name, since LD_PRELOAD takes no path with a space in it.
        if let Some(library) = &self.seeded_random
            && let (Some(folder), Some(name)) = (library.parent(), library.file_name())
        {
            append(variables, "LD_LIBRARY_PATH", folder.as_os_str());
            append(variables, "LD_PRELOAD", name);
        }
    }
}

/// Adds `item` to a variable that holds a list with colons.
fn append(variables: &mut Variables, name: &str, item: &OsStr) {
    let list = variables.entry(name.into()).or_default();
    if !list.is_empty() {
        list.push(":");
    }
    list.push(item);
}

/// Under valgrind the stack starts just below the environment. Padding that to a set size puts the
/// stack where the layout says, whatever the user's variables are.
fn place_stack(layout: Layout, variables: &mut Variables) {
    const ROUND_SIZE: usize = 32 << 10;
    // An odd number of 16-byte steps, so that successive layouts take every alignment in turn.
    const STEP: usize = 16 * 37;
    let size_of =
        |(name, value): (&OsString, &OsString)| name.len() + value.len() + 2 + size_of::<usize>();
    let size: usize = variables.iter().map(size_of).sum();
    let padding = size.next_multiple_of(ROUND_SIZE) - size + layout.0 as usize * STEP % ROUND_SIZE;
    variables.insert("PATTERNBENCH_PADDING".into(), "-".repeat(padding).into());
}
