//! Results: everything that a run found, and all that any other output is made from.
//!
//! [`Results`] is the file `results.json`. It holds a [`Catalog`] of what could be measured, and a
//! [`Case`] for each thing that was. [`analysis`] turns a case's samples into figures.
//!
//! The file's keys call an iteration a "frame", for any kind of results.

#![allow(
    clippy::disallowed_fields,
    reason = "this crate stores the facts of a game suite"
)]

mod agreement;
pub mod analysis;
mod case;
mod catalog;
mod command_line;
mod file;
mod filter;
pub mod game;
mod id;
mod migrate;
mod plain_catalog;
mod provenance;
mod selection;
mod terms;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
mod timing;
mod units;

use std::collections::HashSet;

pub use agreement::dissenters;
pub use case::{
    Case, Cause, FunctionCost, Gap, GapKind, Heap, InstructionCount, Quantity, Scans, Site, Sites,
    Work,
};
pub use catalog::{Catalog, FamilyInfo, RuntimeInfo, SizeRule, Source, VariantInfo, WorkloadInfo};
pub use filter::{Filter, select_from};
pub use id::{CaseId, ComparisonId, Runtime, SizeName};
pub use provenance::{Build, Instrument, Machine, Revision, Settings};
pub use selection::Selection;
use serde::{Deserialize, Serialize};
pub use terms::Terms;
pub use timing::{Pause, Samples, Timing};
pub use units::{Bytes, Checksum, Iterations, Nanos, Round, RunId, Seed, Size};

/// The format version that this build writes.
pub const FORMAT: u32 = 2;

/// One run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub format: u32,
    #[serde(default)]
    pub run: RunId,
    /// The run whose cases were timed in turns with these, as the two sides of a gate are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paired_with: Option<RunId>,
    /// When the run began, in UTC.
    pub started: String,
    pub title: Option<String>,
    pub author: Option<String>,
    pub settings: Settings,
    pub build: Build,
    pub machine: Machine,
    /// What was left out of the run, and why.
    pub notes: Vec<String>,
    /// The whole suite, measured or not, so that a report needs no access to the program.
    pub catalog: Catalog,
    pub trace: Option<game::TraceFacts>,
    pub cases: Vec<Case>,
    /// What a file of format 1 selected and does not hold. It may have been filtered, or damaged.
    #[serde(skip)]
    pub missing: Vec<CaseId>,
}

impl Results {
    /// Results with no case yet, for a run that starts now.
    pub fn begin(settings: Settings, build: Build, machine: Machine, catalog: Catalog) -> Self {
        Self {
            format: FORMAT,
            run: Checksum::of([fastrand::u64(..)]).into(),
            started: chrono::Utc::now().format("%Y-%m-%dT%H:%M:%SZ").to_string(),
            settings,
            build,
            machine,
            catalog,
            ..Self::default()
        }
    }

    pub fn ids(&self) -> Vec<CaseId> {
        self.cases.iter().map(|case| case.id.clone()).collect()
    }

    pub fn case(&self, id: &CaseId) -> Option<&Case> {
        self.cases.iter().find(|case| case.id == *id)
    }

    /// Whether other programs disturbed the timing of any case.
    pub fn was_disturbed(&self) -> bool {
        self.cases.iter().any(Case::was_disturbed)
    }

    pub fn failures(&self) -> impl Iterator<Item = (&CaseId, &str)> {
        self.cases
            .iter()
            .filter_map(|case| Some((&case.id, case.failure.as_deref()?)))
    }

    /// Keeps the cases that match, with the reference of each comparison that they are in.
    pub fn narrow(&mut self, filters: &[Filter], excluded: &[Filter]) -> anyhow::Result<()> {
        let ids = self.ids();
        let kept = self.catalog.with_references(
            &ids,
            &select_from(&ids, filters, excluded, self.catalog.terms())?,
        );
        self.keep(|id| kept.contains(id));
        Ok(())
    }

    /// Keeps these cases, and makes the settings select no others.
    pub fn keep(&mut self, is_kept: impl Fn(&CaseId) -> bool) {
        self.cases.retain(|case| is_kept(&case.id));
        if !self.lacking().is_ok_and(|lacking| lacking.is_empty()) {
            let ids: Vec<&CaseId> = self.cases.iter().map(|case| &case.id).collect();
            self.settings.selection = Selection::of_exactly(&ids, &self.catalog);
        }
    }

    /// The cases that the settings select and that are not here.
    fn lacking(&self) -> anyhow::Result<Vec<CaseId>> {
        let held: HashSet<&CaseId> = self.cases.iter().map(|case| &case.id).collect();
        let mut selected = self.settings.selection.resolve(&self.catalog)?;
        selected.retain(|id| !held.contains(id));
        Ok(selected)
    }
}
