//! `profile`: says where one benchmark's costs come from.

use anyhow::Result;
use clap::Args;
use patternbench_gate::profile::{CALLGRIND_FILE, FLAME_GRAPH_FILE, profile};
use patternbench_gate::{Builder, Edits, MergeBase};
use patternbench_measure::Job;
use patternbench_measure::project::Slot;
use patternbench_measure::{IfUnavailable, choose_instruments, machine_supports};
use patternbench_results::Instrument;

use crate::options::{
    AllowDebug, Cases, MEASURING_HEADING, Measuring, Output, hide_what_cannot_be_compared,
};
use crate::output_folder::Purpose;
use crate::subject::{ProjectOptions, Subject};
use crate::terminal::print;
use crate::{CommandLine, Exit};

/// Print the most expensive functions and lines of one benchmark or case, or those that changed
#[derive(Args)]
#[command(mut_args(hide_what_cannot_be_compared))]
pub struct Profile {
    #[command(flatten)]
    project: ProjectOptions,
    /// Print what the working tree has changed since its merge base with this ref
    #[arg(long, value_name = "GIT_REF", help_heading = MEASURING_HEADING)]
    against: Option<String>,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    allow_debug: AllowDebug,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    cases: Cases,
}

impl Profile {
    pub fn execute(self, command_line: &CommandLine) -> Result<Exit> {
        self.cases.refuse_taught_and_csharp("profile")?;
        let counting = [Instrument::Allocations, Instrument::Instructions];
        let instruments = choose_instruments(
            &counting,
            &[],
            IfUnavailable::LeaveOutIfNotInstalled,
            machine_supports,
        )?;
        let folder = self.output.reserve(Purpose::Profile)?;
        let subject = Subject {
            project: &self.project,
            cases: &self.cases,
            measuring: &self.measuring,
            command_line,
        };
        let ready = |job: Job| {
            self.allow_debug
                .admit(job.with_instruments(&instruments.used))
        };
        let profile = match &self.against {
            Some(reference) => {
                let project = subject.open_project()?;
                let base = MergeBase::with(reference)?;
                let open = |built| ready(subject.open_built(built)?);
                let new = open(project.build_working_tree_to_compare()?)?;
                let old = Builder {
                    project: &project,
                    open: &open,
                }
                .job_at(&base.repository, &base.commit, Slot::Old)?;
                let edits = Edits::of(&project, &project.edited_files()?);
                profile(Some(old), new, &edits, &instruments)?
            }
            None => profile(
                None,
                ready(subject.open_current()?)?,
                &Edits::default(),
                &instruments,
            )?,
        };

        let mut lines = vec![profile.text, String::new()];
        for (what, file) in [
            ("Flame graph", FLAME_GRAPH_FILE),
            ("For KCachegrind", CALLGRIND_FILE),
        ] {
            if profile.contents.get(file).is_some() {
                lines.push(format!("{what}: {}", folder.path().join(file).display()));
            }
        }
        folder.publish(profile.contents)?;
        print(lines.join("\n").trim_end())?;
        Ok(Exit::Done)
    }
}
