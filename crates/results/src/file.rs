//! Reading and writing `results.json`.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use patternbench_text::file;
use serde::Deserialize;

use crate::{Case, FORMAT, Results, dissenters, migrate};

/// A run of everything writes about 2 MB.
const LARGEST_MIB: u64 = 256;

impl Results {
    pub fn load(path: &Path) -> Result<Self> {
        let read = || {
            ensure!(
                !path.is_dir(),
                "it is a folder; name the results.json in it"
            );
            Self::parse(&file::read(path, LARGEST_MIB)?)
        };
        read().with_context(|| format!("cannot read results from {}", path.display()))
    }

    pub fn parse(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let Header { format } = serde_json::from_str(json)
            .context("it is cut off, or is not the results.json of a run")?;
        if format > FORMAT {
            bail!(
                "it has format {format}, from a newer patternbench; this one reads format \
                 {FORMAT}. Upgrade patternbench to open it"
            );
        }
        let results: Self = match format {
            1 => migrate::from_format_1(json)?,
            FORMAT => serde_json::from_str(json)?,
            _ => bail!("there is no results format {format}"),
        };
        results.validate()?;
        Ok(results)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("results hold only plain data") + "\n"
    }

    /// Rules out what would turn into NaN, infinity, a missing row or a wrong ranking further on.
    fn validate(&self) -> Result<()> {
        ensure!(!self.cases.is_empty(), "it holds no case");
        ensure!(
            self.trace
                .iter()
                .all(|facts| facts.spawns > 0 && facts.peak_live > 0),
            "its trace is empty"
        );
        let mut shortfalls = self
            .trace
            .iter()
            .flat_map(|facts| facts.shortfalls.iter().map(|it| (it.dropped, facts.spawns)));
        ensure!(
            shortfalls.all(|(dropped, spawns)| dropped <= spawns),
            "its trace drops more shots than it has"
        );
        let (mut seen, mut comparisons) = (HashSet::new(), HashMap::<_, Vec<_>>::new());
        for case in &self.cases {
            let id = &case.id;
            ensure!(seen.insert(id), "{id} is in it twice");
            let listed = self
                .catalog
                .workload(id)
                .is_some_and(|w| w.variants.contains(&id.variant));
            ensure!(
                listed && self.catalog.variant(id).is_some(),
                "{id} is not in its catalog"
            );
            case.validate()
                .with_context(|| format!("{id} is damaged"))?;
            comparisons.entry(id.comparison()).or_default().push(case);
        }
        if let Some((id, how)) = comparisons
            .values()
            .flat_map(|rivals| dissenters(rivals))
            .min()
        {
            bail!("{id} is damaged: {how}");
        }
        if let [first, ..] = &self.lacking()?[..] {
            bail!("it lacks {first}, which its settings select");
        }
        Ok(())
    }
}

impl Case {
    fn validate(&self) -> Result<()> {
        ensure!(self.id.size.place() != Some(0.0), "its size is 0");
        ensure!(
            self.failure.is_some() != self.work.is_some(),
            "it must be either checked or failed"
        );
        ensure!(
            (0.0..=1.0).contains(&self.dropped_share()),
            "its dropped share is not from 0 to 1"
        );
        self.again.iter().try_for_each(Self::validate)?;
        let has_figures =
            self.heap.is_some() || self.instructions.is_some() || !self.rounds.is_empty();
        ensure!(
            self.failure.is_none() || !has_figures,
            "it failed, and yet has figures"
        );
        let mut windows = (self.work.iter().map(|work| work.iterations))
            .chain(self.heap.iter().map(|heap| heap.iterations))
            .chain(self.instructions.iter().map(|count| count.iterations))
            .chain(self.rounds.iter().map(|timing| timing.iterations));
        ensure!(
            windows.all(|iterations| iterations.0 > 0),
            "a figure covers 0 iterations"
        );
        ensure!(
            self.instructions.iter().all(|count| count.total > 0),
            "it ran 0 instructions"
        );
        ensure!(
            self.quantities().iter().all(|q| q.value >= 0.0),
            "a quantity is negative"
        );
        ensure!(
            self.rounds.is_sorted_by(|a, b| a.round < b.round),
            "its rounds are out of order"
        );
        let is_whole = |repeat: &Vec<u64>| {
            repeat.len() == self.iteration_times[0].len() && !repeat.contains(&0)
        };
        ensure!(
            self.iteration_times.iter().all(is_whole),
            "an iteration has no time"
        );
        for timing in &self.rounds {
            let has_times = |nanos: &[u64]| !nanos.is_empty() && !nanos.contains(&0);
            let mut short = timing.between_collections.iter();
            let timed = has_times(&timing.nanos)
                && short.all(|it| it.iterations.0 > 0 && has_times(&it.nanos));
            ensure!(
                timing
                    .nanos
                    .first()
                    .is_none_or(|&whole| timing.paused() <= whole),
                "round {} is shorter than its pauses",
                timing.round
            );
            ensure!(timed, "round {} has no time", timing.round);
        }
        Ok(())
    }
}
