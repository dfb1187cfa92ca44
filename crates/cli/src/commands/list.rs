//! `list`: prints the ids that filters choose from.

use anyhow::Result;
use clap::Args;
use patternbench_text::plain;

use crate::options::{Cases, Measuring};
use crate::subject::{ProjectOptions, Subject};
use crate::terminal::{print, print_error, print_note};
use crate::{CommandLine, Exit};
/// Print the ids of your benchmarks or of the game patterns' cases, one a line
#[derive(Args)]
pub struct List {
    #[command(flatten)]
    project: ProjectOptions,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    cases: Cases,
}

impl List {
    pub fn execute(self, command_line: &CommandLine) -> Result<Exit> {
        let subject = Subject {
            project: &self.project,
            cases: &self.cases,
            measuring: &self.measuring,
            command_line,
        };
        let job = subject.open_current()?.with_every_workload();
        let ids: Vec<String> = job
            .selected()?
            .iter()
            .map(|id| plain(&id.to_string()))
            .collect();
        for note in &job.results.notes {
            print_note(&format!("note: {note}"));
        }
        print(&ids.join("\n"))?;
        for failure in &job.listing_failures {
            print_error(failure);
        }
        Ok(if job.listing_failures.is_empty() {
            Exit::Done
        } else {
            Exit::Error
        })
    }
}
