use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::builds::Builds;
use super::job::{Job, take_turn};
use super::{Exit, remark, say};
use crate::analysis::changed_sites;
use crate::project::{Repository, Slot};
use crate::report::{Contents, OutputFolder, Purpose, profile};
use crate::results::{CaseId, Cause, Instrument, Site};
use crate::targets::valgrind_version;

/// Print the costliest functions and lines of one case, or those that changed
#[derive(Args)]
pub struct Profile {
    #[command(flatten)]
    builds: Builds,
    /// Print what changed from this ref to the working tree
    #[arg(long, value_name = "GIT_REF")]
    against: Option<String>,
    /// The folder for KCachegrind's file [default: reports/<date-time>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace an earlier profile in --out, and nothing else there
    #[arg(long, requires = "out")]
    force: bool,
}

impl Profile {
    pub fn execute(self) -> Result<Exit> {
        self.builds.cases.ensure_comparable("profile")?;
        valgrind_version()?;
        let folder = OutputFolder::claim(self.out.as_deref(), self.force, Purpose::Profile)?;
        let project = self.against.is_some().then(|| self.builds.project()).transpose()?;
        let (new, old) = match self.against.as_ref().zip(project.as_ref()) {
            Some((reference, project)) => {
                let repository = Repository::here()?;
                let (commit, open) =
                    (repository.commit(reference)?, |built| self.builds.job(built, &[]));
                (
                    open(project.build_working_tree(&repository)?)?,
                    Some(open(project.build_commit(&repository, &commit, Slot::Old)?)?),
                )
            }
            None => (self.builds.job_here()?, None),
        };
        let (ids, step) = (new.selected()?, new.results.catalog.step());
        let is_named = |id: &&CaseId| {
            self.builds.cases.filters.len() == 1
                && self.builds.cases.filters[0].to_string() == id.to_string()
        };
        let Some(id) = ids.iter().find(is_named).or(ids.first().filter(|_| ids.len() == 1)) else {
            bail!("a profile is of one case, such as {}, and {} are selected", ids[0], ids.len());
        };
        let (_turn, mut contents) = (take_turn()?, Contents::default());
        remark(&format!("profiling {id}"));
        let mut sites = self.sites(new, id, "callgrind.out", &mut contents)?;
        if let Some(old) = old {
            ensure!(
                old.results.settings.selection.candidates(&old.results.catalog).contains(id),
                "the old side has no case {id}"
            );
            let before = self.sites(old, id, "callgrind.out.old", &mut contents)?;
            sites = [0, 1].map(|index| changed_sites(&before[index], &sites[index]));
        }
        super::publish(&folder, contents)?;
        let file = folder.path().join("callgrind.out");
        say(&format!(
            "{}\n\nFor KCachegrind: {}",
            profile::summary(&sites, step, self.against.is_some()),
            file.display()
        ))?;
        Ok(Exit::Done)
    }

    /// Instructions and allocations by line. callgrind's file goes into `contents` as `name`.
    fn sites(
        &self,
        mut job: Job,
        id: &CaseId,
        name: &str,
        contents: &mut Contents,
    ) -> Result<[Vec<Site>; 2]> {
        job.ensure_optimised(self.builds.allow_debug)?;
        job.check_and_count(std::slice::from_ref(id))?;
        let case = &job.results.cases[0];
        if let Some(why) = case.failure.as_deref().or(case.uncounted()) {
            bail!("{id} cannot be profiled: {why}");
        }
        let file = tempfile::NamedTempFile::new()?;
        let mut costs = vec![(id.clone(), Cause::Instructions)];
        costs.extend(job.has(Instrument::Allocations).map(|()| (id.clone(), Cause::Allocations)));
        let mut found = job.sites(&costs, Some(file.path())).into_iter();
        let mut next = || found.next().unwrap_or(Ok(Vec::new()));
        let (instructions, allocations) = (next()?, next()?);
        ensure!(
            !instructions.is_empty(),
            "the program has no line numbers; set `debug = \"line-tables-only\"` in its profile"
        );
        contents.add(name, std::fs::read(file)?);
        Ok([instructions, allocations])
    }
}
