use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::builds::Builds;
use super::job::{self, Job, take_turn};
use super::{Exit, comparing, remark, say};
use crate::analysis::{ALLOCATIONS, BYTES, C_ALLOCATIONS, INSTRUCTIONS, PEAK, changed_sites};
use crate::project::{Repository, Slot};
use crate::report::profile::{self, Cost};
use crate::report::{Contents, OutputFolder, Purpose};
use crate::results::{CaseId, Cause, Instrument};

/// Print the costliest functions and lines of one case, or those that changed
#[derive(Args)]
pub struct Profile {
    #[command(flatten)]
    builds: Builds,
    /// Print what the working tree has changed since its merge base with this ref
    #[arg(long, value_name = "GIT_REF")]
    against: Option<String>,
    /// The folder for the profile and KCachegrind's file [default: reports/<date-time>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace an earlier profile in --out, and nothing else there
    #[arg(long, requires = "out")]
    force: bool,
}

impl Profile {
    pub fn execute(self) -> Result<Exit> {
        self.builds.cases.ensure_comparable("profile")?;
        let mut instruments = vec![Instrument::Allocations, Instrument::Instructions];
        let no_valgrind = comparing::do_without_valgrind(&mut instruments, &[])?;
        let folder = OutputFolder::claim(self.out.as_deref(), self.force, Purpose::Profile)?;
        let project = self.against.is_some().then(|| self.builds.project()).transpose()?;
        let (mut new, mut old) = match self.against.as_ref().zip(project.as_ref()) {
            Some((reference, project)) => {
                let repository = Repository::here()?;
                let commit = repository.base(reference)?.commit;
                let new = self.builds.job(project.build_working_tree(true)?, &[])?;
                let old =
                    self.builds.job(project.build_commit(&repository, &commit, Slot::Old)?, &[])?;
                (new, Some(old))
            }
            None => (self.builds.job_here()?, None),
        };
        let ids = new.selected()?;
        let [id] = &ids[..] else {
            bail!("a profile is of one case, such as {}, and {} are selected", ids[0], ids.len());
        };
        let _turn = take_turn()?;
        let mut contents = Contents::default();
        remark(&format!("profiling {id}"));
        let mut before = None;
        if let Some(old) = &mut old {
            let candidates = old.results.settings.selection.candidates(&old.results.catalog);
            ensure!(candidates.contains(id), "the old side has no case {id}");
            before = Some(self.costs(old, id, &instruments, "callgrind.out.old", &mut contents)?);
            new.count_like(&old.results);
        }
        let mut costs = self.costs(&mut new, id, &instruments, "callgrind.out", &mut contents)?;
        if let Some(before) = before {
            costs.retain_mut(|cost| {
                let Some(was) = before.iter().find(|it| it.metric == cost.metric) else {
                    return false;
                };
                cost.sites = changed_sites(&was.sites, &cost.sites);
                true
            });
        }

        let mut parts = vec![profile::summary(&costs, new.results.catalog.step(), old.is_some())];
        parts.extend(no_valgrind.map(|why| format!("No instructions: {why}.")));
        for case in old.iter().chain([&new]).flat_map(|job| &job.results.cases) {
            for &instrument in &instruments {
                let gap = case.gap(instrument).map(|it| format!("No {instrument}: {}.", it.reason));
                parts.extend(gap.filter(|gap| !parts.contains(gap)));
            }
        }
        let text = parts.join("\n\n");
        contents.add("profile.txt", format!("{text}\n"));
        let has_callgrinds = contents.files.iter().any(|(name, _)| name == "callgrind.out");
        super::publish(&folder, contents)?;
        say(&text)?;
        if has_callgrinds {
            say(&format!("\nFor KCachegrind: {}", folder.path().join("callgrind.out").display()))?;
        }
        Ok(Exit::Done)
    }

    /// Each cost that the case can be profiled for. callgrind's file goes into `contents` as `name`.
    fn costs(
        &self,
        job: &mut Job,
        id: &CaseId,
        instruments: &[Instrument],
        name: &str,
        contents: &mut Contents,
    ) -> Result<Vec<Cost>> {
        job.ensure_optimised(self.builds.allow_debug)?;
        job.check(std::slice::from_ref(id))?;
        let case = &job.results.cases[0];
        if let Some(why) = &case.failure {
            bail!("{id} cannot be profiled: {why}");
        }
        let mut wanted = vec![
            (INSTRUCTIONS, Cause::Instructions),
            (ALLOCATIONS, Cause::Allocations),
            (BYTES, Cause::Bytes),
        ];
        if job.results.catalog.benches_of.is_some() {
            wanted.extend([(PEAK, Cause::BytesHeld), (C_ALLOCATIONS, Cause::CAllocations)]);
        }
        wanted.retain(|(metric, _)| {
            let instrument = metric.instrument;
            instruments.contains(&instrument)
                && case.is_open_to(instrument)
                && job.has(instrument).is_ok()
        });
        if wanted.is_empty() {
            let why = case.gap(Instrument::Allocations).map(|gap| gap.reason);
            bail!(
                "{id} cannot be profiled: {}",
                why.as_deref().unwrap_or("nothing of it can be counted here")
            );
        }
        // A benchmark's count says how many iterations can be profiled in good time.
        job::count(job.sides(), &[Instrument::Allocations])?;

        let file = tempfile::NamedTempFile::new()?;
        let causes: Vec<_> = wanted.iter().map(|(_, cause)| (id.clone(), *cause)).collect();
        let mut costs = Vec::new();
        for ((metric, _), sites) in wanted.into_iter().zip(job.sites(&causes, Some(file.path()))) {
            let sites = sites?;
            if metric == INSTRUCTIONS {
                ensure!(
                    !sites.is_empty(),
                    "the program has no line numbers; set `debug = \"line-tables-only\"` in its profile"
                );
                contents.add(name, std::fs::read(file.path())?);
            }
            costs.push(Cost { metric, sites });
        }
        Ok(costs)
    }
}
