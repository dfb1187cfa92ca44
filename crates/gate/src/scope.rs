//! Which cases a gate holds to account.

use anyhow::Result;
use patternbench_results::{CaseId, Catalog, Results, Selection, select_from};

pub struct Scope {
    /// The cases of the new side that are judged.
    pub ids: Vec<CaseId>,
    /// All that the new side has, judged or not.
    offered: Vec<CaseId>,
    selection: Selection,
}

impl Scope {
    /// For a new side that is still to be measured.
    pub fn of_suite(selection: Selection, catalog: &Catalog) -> Result<Self> {
        let (ids, offered) = (selection.resolve(catalog)?, selection.candidates(catalog));
        Ok(Self {
            ids,
            selection: selection.pinned_to(&offered),
            offered,
        })
    }

    /// For stored results. Without a filter they are judged whole, whatever they hold.
    pub fn of_file(selection: Selection, results: &Results) -> Result<Self> {
        let offered: Vec<CaseId> = results.cases.iter().map(|case| case.id.clone()).collect();
        let mut ids = select_from(
            &offered,
            &selection.filters,
            &selection.excluded,
            results.catalog.terms(),
        )?;
        let selection = Selection {
            all: true,
            ..selection
        }
        .pinned_to(&offered);
        ids.retain(|id| asks_for(&selection, &results.catalog, id));
        anyhow::ensure!(
            !ids.is_empty() || offered.iter().any(|id| id.runtime.is_rust()),
            "the gate is for Rust alone, and these results hold only C#"
        );
        Ok(Self {
            ids: selection.thinned(ids),
            offered,
            selection,
        })
    }

    /// A sentence on the cases that were left out although no filter said so.
    pub fn outside_the_core(&self, catalog: &Catalog) -> Option<String> {
        let everything = Selection {
            all: true,
            ..self.selection.clone()
        };
        let count = everything
            .resolve(catalog)
            .ok()?
            .len()
            .saturating_sub(self.ids.len());
        (count > 0 && !self.selection.all)
            .then(|| format!("{count} cases outside the core, and their budgets: add `--all`"))
    }

    /// The cases to measure on an old side that is still to be measured.
    pub fn in_old_suite(&self, old: &Catalog) -> Vec<CaseId> {
        self.selection
            .candidates(old)
            .into_iter()
            .filter(|id| self.concerns(old, id))
            .collect()
    }

    /// Whether a case of the old side counts: it is judged, or it would be had it not vanished.
    /// What `--quick` merely passed over has not vanished.
    pub fn concerns(&self, old: &Catalog, id: &CaseId) -> bool {
        self.ids.contains(id) || asks_for(&self.selection, old, id) && !self.offered.contains(id)
    }
}

fn asks_for(selection: &Selection, catalog: &Catalog, id: &CaseId) -> bool {
    id.runtime.is_rust()
        && selection.covers(catalog, id)
        && (selection.sizes.is_empty()
            || id
                .size
                .count()
                .is_some_and(|size| selection.sizes.contains(&size)))
}

#[cfg(test)]
mod tests {
    use patternbench_results::testing::{case, results};

    use super::*;

    #[test]
    fn a_case_that_quick_passes_over_has_not_vanished() {
        let catalog = results([]).catalog;
        let filters = vec!["pool/steady".parse().unwrap()];
        let selection = Selection {
            filters,
            quick: true,
            ..Selection::default()
        };
        let scope = Scope::of_suite(selection, &catalog).unwrap();
        let concerns = |id| scope.concerns(&catalog, &case(id, 1.0, 0).id);
        assert!(scope.outside_the_core(&catalog).is_none());
        assert!(
            Scope::of_suite(Selection::default(), &catalog)
                .unwrap()
                .outside_the_core(&catalog)
                .is_some()
        );
        assert!(concerns("pool/steady/queue/100"));
        assert!(concerns("pool/steady/renamed/1000"));
        assert!(!concerns("pool/steady/queue/1000"));
        assert!(!concerns("pool/burst/renamed/100"));
    }
}
