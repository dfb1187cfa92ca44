//! Finds the cases that a change cannot have reached, so that they need not be measured.

use std::collections::HashSet;

use anyhow::Result;
use patternbench_measure::fingerprint::Fingerprints;
use patternbench_measure::interrupt;
use patternbench_results::CaseId;

use crate::side_by_side::BuildWithCases;

/// Which of the selected cases are measured when two builds are compared.
#[derive(Clone, Copy, PartialEq)]
pub enum Coverage {
    /// Those that the change can reach.
    WhatChanged,
    EveryCase,
}

/// The cases that provably do the same work in two builds.
#[derive(Default)]
pub struct Unchanged {
    fingerprints: Fingerprints,
    /// Why nothing could be proved, if that is so.
    pub obstacle: Option<String>,
}

impl Unchanged {
    /// Looks among the cases that both builds have. Taking a case's fingerprint runs one
    /// iteration of it, on each side.
    pub fn find(old: &BuildWithCases, new: &BuildWithCases, coverage: Coverage) -> Result<Self> {
        let ids = in_both(old.ids, new.ids);
        if coverage == Coverage::EveryCase || ids.is_empty() {
            return Ok(Self::default());
        }
        new.job.console.note("finding what the change can reach");
        let sides = rayon::join(|| old.job.fingerprints(&ids), || new.job.fingerprints(&ids));
        interrupt::check()?;
        let obstacle = match sides {
            (Ok(of_old), Ok(mut fingerprints)) => {
                fingerprints.retain(|id, fingerprint| of_old.get(id) == Some(fingerprint));
                return Ok(Self {
                    fingerprints,
                    obstacle: None,
                });
            }
            (_, Err(error)) => format!("{error:#}"),
            (Err(error), _) => format!("on the old side, {error:#}"),
        };
        Ok(Self {
            obstacle: Some(obstacle),
            ..Self::default()
        })
    }

    /// Those of `ids` that are unchanged.
    pub fn among(&self, ids: &[CaseId]) -> Vec<CaseId> {
        let is_unchanged = |id: &&CaseId| self.fingerprints.contains_key(id);
        ids.iter().filter(is_unchanged).cloned().collect()
    }

    /// Those of `ids` that must be measured.
    pub fn to_measure_among(&self, ids: &[CaseId]) -> Vec<CaseId> {
        let may_have_changed = |id: &&CaseId| !self.fingerprints.contains_key(id);
        ids.iter().filter(may_have_changed).cloned().collect()
    }

    /// The unchanged cases among `ids` that are `wanted`, and those that may share data with them.
    /// Those must run together, since one may fill a cache that another uses. Cases that may share
    /// data get one fingerprint between them, which is how they are found.
    pub fn wanted_and_those_sharing_their_data(
        &self,
        ids: &[CaseId],
        wanted: impl Fn(&CaseId) -> bool,
    ) -> Vec<CaseId> {
        let mut unchanged = self.among(ids);
        let of_the_wanted: HashSet<_> = unchanged
            .iter()
            .filter(|id| wanted(id))
            .map(|id| self.fingerprints[id])
            .collect();
        unchanged.retain(|id| of_the_wanted.contains(&self.fingerprints[id]));
        unchanged
    }
}

/// The ids that are in both lists, in the order of the second.
fn in_both(old_ids: &[CaseId], new_ids: &[CaseId]) -> Vec<CaseId> {
    let old_ids: HashSet<&CaseId> = old_ids.iter().collect();
    let is_old = |id: &&CaseId| old_ids.contains(id);
    new_ids.iter().filter(is_old).cloned().collect()
}
