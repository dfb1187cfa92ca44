//! The subcommands, in the order in which `--help` lists them.

mod audit;
mod chart;
mod completions;
mod export;
mod gate;
mod heap;
mod history;
mod list;
mod paper;
mod profile;
mod report;
mod reproduce;
mod run;
mod trace;
mod verify;

use anyhow::Result;
use clap::Subcommand;
pub use run::Run;

use crate::{CommandLine, Exit};

#[derive(Subcommand)]
pub enum Command {
    Run(Run),
    List(list::List),
    Gate(gate::GateCommand),
    History(history::History),
    Profile(profile::Profile),
    Report(report::Report),
    Chart(chart::Chart),
    Export(export::Export),
    Reproduce(reproduce::Reproduce),
    Paper(paper::Paper),
    Trace(trace::Trace),
    Verify(verify::Verify),
    Heap(heap::Heap),
    Audit(audit::Audit),
    Completions(completions::Completions),
}

impl Command {
    /// `typed` is the command line that this was parsed from.
    pub fn execute(self, command_line: &CommandLine) -> Result<Exit> {
        match self {
            Self::Run(command) => command.execute(command_line),
            Self::List(command) => command.execute(command_line),
            Self::Gate(command) => command.execute(command_line),
            Self::History(command) => command.execute(command_line),
            Self::Profile(command) => command.execute(command_line),
            Self::Report(command) => command.execute(),
            Self::Chart(command) => command.execute(),
            Self::Export(command) => command.execute(),
            Self::Reproduce(command) => command.execute(),
            Self::Paper(command) => command.execute(),
            Self::Trace(command) => command.execute(command_line),
            Self::Verify(command) => command.execute(),
            Self::Heap(command) => command.execute(),
            Self::Audit(command) => command.execute(),
            Self::Completions(command) => command.execute(),
        }
    }
}
