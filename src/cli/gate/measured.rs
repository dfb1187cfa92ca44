//! A program that a gate measures.

use anyhow::Result;

use super::Gate;
use crate::cli::measuring;
use crate::measure::Worker;
use crate::results::{Build, CaseId, Catalog, Metric, Results};

/// A program, and its results so far.
pub struct Measured {
    pub worker: Worker,
    pub results: Results,
}

impl Gate {
    pub(super) fn begin(
        &self,
        worker: Worker,
        build: Build,
        catalog: Catalog,
        metrics: &[Metric],
    ) -> Result<Measured> {
        measuring::ensure_optimised(&build, self.allow_debug)?;
        let settings = self.cases.settings(&worker, metrics)?;
        Ok(Measured { worker, results: measuring::begin(settings, build, catalog) })
    }
}

impl Measured {
    pub fn revision(&self) -> String {
        self.results.build.revision.iter().map(ToString::to_string).collect()
    }

    /// Checks and counts `ids`. References are there for their answers, and stay only if they fail.
    pub fn count(&mut self, ids: &[CaseId]) -> Result<()> {
        let Results { catalog, settings, cases, .. } = &mut self.results;
        let counts: Vec<Metric> =
            settings.metrics.iter().copied().filter(|metric| *metric != Metric::Time).collect();
        let with_references = settings.selection.with_references(catalog, ids);
        *cases = measuring::measure(&self.worker, catalog, &with_references, &counts)?;
        cases.retain(|case| ids.contains(&case.id) || case.failure.is_some());
        self.results.keep(|_| true);
        Ok(())
    }
}
