//! Measures each commit in a range against the one before it, and finds the changes in cost.
//!
//! A change past the gate's limit, up or down, is a [`Step`].

mod chart;
mod output;
mod steps;

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use patternbench_measure::project::{LogEntry, Repository, Slot};
use patternbench_measure::{ClockLock, Console, Job, Schedule, interrupt};
use patternbench_results::{Case, CaseId, Instrument, Results};
use patternbench_text::{one_line, private};
use serde::{Deserialize, Serialize};

pub use output::{render, summary};
pub use steps::Step;

use crate::side_by_side::{BuildWithCases, Effort, OldSide, measure_side_by_side};
use crate::{Builder, Config, Coverage};

/// Goes along the commits. The last build stays in its folder, so each commit is compiled once.
pub struct History<'a> {
    pub repository: &'a Repository,
    pub builder: &'a Builder<'a>,
    pub config: Config,
    pub coverage: Coverage,
    /// The folder that keeps measured pairs of commits for a later run with the same options.
    pub cache: PathBuf,
    pub console: &'a dyn Console,
}

/// One commit of the range, with what was found in it.
pub struct Commit {
    pub hash: String,
    pub subject: String,
    /// `None` if it could not be measured.
    pub results: Option<Results>,
    /// The steps since the last commit that was measured.
    pub steps: Vec<Step>,
    /// A sentence for whatever could not be measured, compared or decided.
    pub doubts: Vec<String>,
}

/// The last commit that could be measured.
struct Previous {
    hash: String,
    /// The folder that its build is in, or would go in.
    slot: Slot,
}

/// A commit's results, with those of the commit before it from the same rounds of timing.
#[derive(Serialize, Deserialize)]
struct Pair {
    old: Option<Results>,
    new: Results,
    /// The cases that do the same work in both, and that neither results hold.
    unchanged: Vec<CaseId>,
}

impl Pair {
    /// Whether another run would find the same. A failure or a busy machine may not recur.
    fn is_worth_keeping(&self) -> bool {
        let sides = self.old.iter().chain([&self.new]);
        sides.flat_map(|results| &results.cases).all(|case| {
            let has_broken_instrument = case.broken_instruments().next().is_some();
            case.failure.is_none() && !has_broken_instrument && !case.was_disturbed()
        })
    }
}

enum Measured {
    Pair(Box<Pair>),
    /// The commit cannot be built, or cannot list its cases.
    LeftOut {
        reason: String,
    },
}

/// A commit that has been built.
struct BuiltCommit {
    job: Job,
    ids: Vec<CaseId>,
    /// All its code comes from the commit, so its figures can be kept.
    is_self_contained: bool,
}

impl BuiltCommit {
    fn with_cases(&mut self) -> BuildWithCases<'_> {
        BuildWithCases {
            job: &mut self.job,
            ids: &self.ids,
        }
    }
}

impl History<'_> {
    /// Measures `range`, whose oldest commit comes first.
    ///
    /// `left_out` has a sentence for each instrument that this machine lacks.
    pub fn measure(mut self, range: Vec<LogEntry>, left_out: Vec<String>) -> Result<Vec<Commit>> {
        fs::create_dir_all(&self.cache)?;
        let mut commits = Vec::new();
        let mut previous = None;
        let mut shortfalls = left_out;
        // What a commit lacks is said where it begins, and not at every later commit.
        let mut previous_shortfalls = HashSet::new();
        for LogEntry { hash, subject } in range {
            let measured = self.measure_commit(&hash, &mut previous)?;
            let mut commit = Commit {
                hash,
                subject,
                results: None,
                steps: Vec::new(),
                doubts: Vec::new(),
            };
            match measured {
                Measured::Pair(pair) => {
                    let Pair {
                        old,
                        mut new,
                        unchanged,
                    } = *pair;
                    if let Some(old) = &old {
                        let changes = steps::changes(old, &new, &unchanged, &self.config);
                        commit.steps = changes.steps;
                        commit.doubts = changes.doubts;
                    }
                    if old.iter().chain([&new]).any(Results::was_disturbed) {
                        commit
                            .doubts
                            .push("the machine was busy while it was timed".into());
                    }
                    new.cases.extend(last_figures_of(&unchanged, &commits));
                    shortfalls.extend(steps::shortfalls(&new));
                    let is_new = |shortfall: &&String| !previous_shortfalls.contains(*shortfall);
                    commit
                        .doubts
                        .extend(shortfalls.iter().filter(is_new).cloned());
                    previous_shortfalls = shortfalls.drain(..).collect();
                    commit.results = Some(new);
                }
                Measured::LeftOut { reason } => {
                    let reason = one_line(&private::text(&reason, &[]));
                    commit.doubts.push(format!("it is left out: {reason}"));
                }
            }
            commits.push(commit);
        }
        let last_doubt = commits.last().and_then(|commit| commit.doubts.first());
        ensure!(
            previous.is_some(),
            "no commit could be measured. As for the last, {}",
            last_doubt.map_or("", String::as_str)
        );
        Ok(commits)
    }

    /// Measures the commit `hash` beside `previous`, whose place it then takes.
    fn measure_commit(&mut self, hash: &str, previous: &mut Option<Previous>) -> Result<Measured> {
        let previous_hash = previous.as_ref().map_or("first", |previous| &previous.hash);
        let cache_file = self.cache.join(format!("{previous_hash}-{hash}.json"));
        let previous_slot = previous
            .as_ref()
            .map_or(Slot::Old, |previous| previous.slot);
        let cached = fs::read_to_string(&cache_file)
            .ok()
            .and_then(|json| serde_json::from_str(&json).ok());
        if let Some(pair) = cached {
            *previous = Some(Previous {
                hash: hash.into(),
                slot: previous_slot,
            });
            return Ok(Measured::Pair(pair));
        }

        let slot = previous_slot.other();
        let mut new = match self.build(hash, slot) {
            Ok(built) => built,
            Err(error) => {
                interrupt::check()?;
                return Ok(Measured::LeftOut {
                    reason: format!("{error:#}"),
                });
            }
        };
        let pair = self.measure_pair(previous.take(), &mut new)?;
        if new.is_self_contained && pair.is_worth_keeping() {
            fs::write(cache_file, serde_json::to_vec(&pair)?)?;
        }
        *previous = Some(Previous {
            hash: hash.into(),
            slot,
        });
        Ok(Measured::Pair(Box::new(pair)))
    }

    fn measure_pair(&mut self, previous: Option<Previous>, new: &mut BuiltCommit) -> Result<Pair> {
        let mut old = match previous {
            Some(Previous { hash, slot }) => Some(self.build(&hash, slot)?),
            None => None,
        };
        let _lock = ClockLock::acquire(self.console)?;
        let old_side = match &mut old {
            Some(old) => OldSide::Built(old.with_cases(), self.coverage),
            None => OldSide::Nothing,
        };
        let effort = Effort::ConfirmAllChanges;
        let unchanged = measure_side_by_side(old_side, new.with_cases(), &self.config, effort)?;
        if let Some(obstacle) = &unchanged.obstacle {
            let note = format!(
                "everything was measured, since nothing could be proved unchanged: {obstacle}"
            );
            self.console.note(&note);
        }
        // The first commit has nothing to be timed beside, and its charts need times.
        if new
            .job
            .results
            .settings
            .instruments
            .contains(&Instrument::Time)
        {
            Schedule::one_batch().run(&mut new.job.lanes(), &self.console.progress_bar())?;
        }
        for built in old.iter_mut().chain([&mut *new]) {
            built.job.results.narrow_selection();
        }
        Ok(Pair {
            old: old.map(|old| old.job.results),
            new: new.job.results.clone(),
            unchanged: unchanged.among(&new.ids),
        })
    }

    fn build(&mut self, hash: &str, slot: Slot) -> Result<BuiltCommit> {
        self.console.note(&format!("building {hash:.12}"));
        let built = self
            .builder
            .project
            .build_commit(self.repository, hash, slot)?;
        let is_self_contained = built.outside.is_empty();
        let job = (self.builder.open)(built)?;
        ensure!(
            job.listing_failures.is_empty(),
            job.listing_failures.join("; ")
        );

        // A filter may name a case that only later commits have, so one that matches nothing is no
        // error yet.
        let catalog = &job.results.catalog;
        let mut ids = job.results.settings.selection.candidates(catalog);
        let selection = job.results.settings.selection.clone().pinned_to(&ids);
        self.config.pin_to(&ids);
        ids.retain(|id| selection.covers(catalog, id));
        let mut ids = selection.thinned(ids);
        if ids.is_empty() {
            ids = job.selected()?;
        }
        Ok(BuiltCommit {
            job,
            ids,
            is_self_contained,
        })
    }
}

/// The figures that these cases had in the last of `commits` that was measured.
fn last_figures_of(ids: &[CaseId], commits: &[Commit]) -> Vec<Case> {
    let ids: HashSet<&CaseId> = ids.iter().collect();
    let last = commits
        .iter()
        .rev()
        .find_map(|commit| commit.results.as_ref());
    let cases = last.iter().flat_map(|results| &results.cases);
    cases
        .filter(|case| ids.contains(&case.id))
        .cloned()
        .collect()
}
