use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::builds::Builds;
use super::config_file::ConfigFile;
use super::job::{self, Job, take_turn};
use super::{Exit, comparing, complain, remark, say};
use crate::gate::{Config, Outcome, shortfalls, steps};
use crate::measure::{Schedule, this_machine};
use crate::project::{Project, Repository, Slot};
use crate::report::history::{self, Commit};
use crate::report::{OutputFolder, Purpose};
use crate::results::{Case, CaseId, Checksum, Instrument, Results, Round};
use crate::text::{one_line, private};

const MOST_COMMITS: usize = 1000;

/// Measure a range of commits, and name the commit of each change in cost
#[derive(Args)]
pub struct History {
    /// The commits: FROM itself, and those after it on the way to TO
    #[arg(value_name = "FROM..TO")]
    range: String,
    #[command(flatten)]
    builds: Builds,
    /// What to measure [default: all that this machine has]
    #[arg(long, value_delimiter = ',', ignore_case = true, value_name = "M,M")]
    metrics: Vec<Instrument>,
    #[command(flatten)]
    config: ConfigFile,
    /// The folder for history.csv and the charts [default: reports/<date-time>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace an earlier history in --out, and nothing else there
    #[arg(long, requires = "out")]
    force: bool,
}

/// Goes along the commits, with the last two builds at hand.
struct Walk<'a> {
    options: &'a History,
    repository: Repository,
    project: Project,
    config: Config,
    metrics: Vec<Instrument>,
    /// The last commit that was measured, its slot, and its build unless it came from the store.
    last: Option<(String, Option<Job>)>,
    slot: Slot,
}

impl History {
    pub fn execute(self) -> Result<Exit> {
        self.builds.cases.ensure_comparable("history")?;
        let (from, to) = self
            .range
            .split_once("..")
            .filter(|(from, to)| !from.is_empty() && !to.starts_with('.'))
            .context("give the commits as FROM..TO, such as main~20..main")?;
        let repository = Repository::here()?;
        let line = repository.line_of(from, if to.is_empty() { "HEAD" } else { to })?;
        ensure!(
            line.len() <= MOST_COMMITS,
            "the range has {} commits, and the limit is {MOST_COMMITS}",
            line.len()
        );
        let folder = OutputFolder::claim(self.out.as_deref(), self.force, Purpose::History)?;
        let config = self.config.load(&mut Outcome::default())?;
        let mut metrics = Instrument::ALL.to_vec();
        metrics.retain(|metric| self.metrics.is_empty() || self.metrics.contains(metric));
        let no_valgrind = comparing::do_without_valgrind(&mut metrics, &self.metrics)?;
        let project = self.builds.project()?;
        let store = project
            .scratch
            .join("history")
            .join(self.conditions(&metrics, project.surroundings(&repository)?)?.to_string());
        fs::create_dir_all(&store)?;
        let mut walk = Walk {
            options: &self,
            repository,
            project,
            config,
            metrics,
            last: None,
            slot: Slot::Old,
        };
        let mut commits = Vec::new();
        // What a commit lacks is said where it begins, and not at every later commit.
        let mut lacking =
            Vec::from_iter(no_valgrind.map(|why| format!("instructions not measured: {why}")));
        let mut said = HashSet::new();
        for (hash, subject) in line {
            let mut commit =
                Commit { hash, subject, results: None, steps: Vec::new(), doubts: Vec::new() };
            match walk.advance(&commit.hash, &store)? {
                Ok((old, new)) => {
                    let was_busy = old.iter().chain([&new]).any(Results::was_disturbed);
                    (commit.steps, commit.doubts) =
                        old.map(|old| steps(&old, &new, &walk.config)).unwrap_or_default();
                    if was_busy {
                        commit.doubts.push("the machine was busy while it was timed".into());
                    }
                    lacking.extend(shortfalls(&new));
                    commit.doubts.extend(lacking.iter().filter(|it| !said.contains(*it)).cloned());
                    said = HashSet::from_iter(lacking.drain(..));
                    commit.results = Some(new);
                }
                Err(why) => {
                    let why = one_line(&private::text(&why, &[]));
                    commit.doubts.push(format!("it is left out: {why}"));
                }
            }
            commits.push(commit);
        }
        let last = commits.last().and_then(|it| it.doubts.first()).cloned().unwrap_or_default();
        ensure!(walk.last.is_some(), "no commit could be measured. As for the last, {last}");
        super::publish(&folder, history::render(&commits)?)?;
        say(&format!(
            "{}\n\nHistory: {}",
            history::summary(&commits),
            folder.path().join("history.md").display()
        ))?;
        let measured = commits.iter().filter_map(|commit| commit.results.as_ref());
        if measured.flat_map(|it| &it.cases).any(|case| case.broken_instruments().next().is_some())
        {
            complain("an instrument failed, as said above, so steps may have been missed");
            return Ok(Exit::Broken);
        }
        Ok(Exit::Done)
    }

    /// A digest of everything but the commit that a figure depends on.
    fn conditions(&self, metrics: &[Instrument], project: Checksum) -> Result<Checksum> {
        let (setup, here) =
            (self.builds.workers.setup(self.builds.cases.input()?), std::env::current_dir()?);
        let cargo_files = here
            .ancestors()
            .flat_map(|it| [".cargo/config.toml", ".cargo/config"].map(|name| it.join(name)));
        let files: Vec<_> =
            cargo_files.chain([self.config.path()]).map(|it| fs::read(it).ok()).collect();
        let tool = (env!("CARGO_PKG_VERSION"), std::env::current_exe()?.metadata()?.len());
        let asked = (
            self.builds.build.words(),
            self.builds.cases.selection()?,
            metrics,
            setup.seed,
            setup.timeout,
            setup.digests(),
            &setup.input,
        );
        let all = serde_json::to_vec(&(this_machine(), project, files, tool, asked))?;
        Ok(Checksum::of_bytes(&all))
    }
}

/// The results of a commit, after those of the one before it, timed in the same rounds.
type Pair = (Option<Results>, Results);

impl Walk<'_> {
    /// The inner error is why this commit cannot be measured.
    fn advance(&mut self, commit: &str, store: &Path) -> Result<Result<Pair, String>> {
        let file = store.join(format!(
            "{}-{commit}.json",
            self.last.as_ref().map_or("first", |(commit, _)| commit)
        ));
        if let Some(pair) =
            fs::read(&file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok())
        {
            self.last = Some((commit.into(), None));
            return Ok(Ok(pair));
        }
        let (mut new, ids, is_whole) = match self.built(commit, self.slot.other()) {
            Ok(built) => built,
            Err(error) => return crate::interrupt::check().map(|()| Err(format!("{error:#}"))),
        };
        let mut old = match self.last.take() {
            Some((commit, None)) => {
                let (mut job, ids, _) = self.built(&commit, self.slot)?;
                let _turn = take_turn()?;
                comparing::check(&mut job, &ids, None, &self.config)?;
                comparing::count([&mut job], &self.metrics)?;
                Some(job)
            }
            last => last.and_then(|(_, job)| job),
        };
        let _turn = take_turn()?;
        comparing::check(&mut new, &ids, old.as_ref().map(|old| &old.results), &self.config)?;
        comparing::count([&mut new], &self.metrics)?;
        comparing::find_spreads(&mut new, old.as_mut(), None, &self.config)?;
        if self.metrics.contains(&Instrument::Time) {
            if let Some(old) = &mut old {
                old.results.cases.iter_mut().for_each(|case| case.rounds.clear());
                comparing::time(old, &mut new, &self.config, true)?;
            }
            job::time(
                &Schedule::new(vec![Round::PER_BATCH], |_, _, case| case.rounds.is_empty()),
                new.sides(),
            )?;
        }
        let pair = (old.map(|old| old.results), new.results.clone());
        let is_sound = |case: &Case| {
            case.failure.is_none()
                && case.broken_instruments().next().is_none()
                && !case.was_disturbed()
        };
        if is_whole && pair.0.iter().chain([&pair.1]).flat_map(|it| &it.cases).all(is_sound) {
            fs::write(file, serde_json::to_vec(&pair)?)?;
        }
        (self.last, self.slot) = (Some((commit.into(), Some(new))), self.slot.other());
        Ok(Ok(pair))
    }

    /// Also gives its cases, and whether the commit alone decides its code, so that its figures can be kept.
    fn built(&mut self, commit: &str, slot: Slot) -> Result<(Job, Vec<CaseId>, bool)> {
        remark(&format!("building {commit:.12}"));
        let built = self.project.build_commit(&self.repository, commit, slot)?;
        let is_whole = built.outside.is_empty();
        let job = self.options.builds.job(built, &self.metrics)?;
        ensure!(job.troubles.is_empty(), job.troubles.join("; "));
        // A filter may name a case that only later commits have.
        let catalog = &job.results.catalog;
        let mut ids = job.results.settings.selection.candidates(catalog);
        let selection = job.results.settings.selection.clone().pinned_to(&ids);
        self.config.pin_to(&ids);
        ids.retain(|id| selection.covers(catalog, id));
        let ids = selection.thinned(ids);
        let ids = if ids.is_empty() { job.selected()? } else { ids };
        Ok((job, ids, is_whole))
    }
}
