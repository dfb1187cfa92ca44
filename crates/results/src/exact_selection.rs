//! Works back from a list of cases to the filters and options that would select them.
//!
//! Results that have been narrowed need this, so that their settings still say what they hold.

use std::collections::{BTreeSet, HashSet};

use crate::{CaseId, Catalog, Filter, Runtime, Selection, Size};

impl Selection {
    /// The selection that asks for `ids`, in as few filters as whole workloads and variants allow.
    pub fn of_exactly(ids: &[&CaseId], catalog: &Catalog) -> Self {
        let mut selection = Self {
            sizes: sizes_to_name(ids, catalog),
            runtimes: runtimes_to_name(ids),
            ..Self::default()
        };
        let everything = Self {
            all: true,
            ..selection.clone()
        };
        let wanted: HashSet<&CaseId> = ids.iter().copied().collect();
        let mut unwanted = everything.candidates(catalog);
        unwanted.retain(|id| !wanted.contains(id));

        for id in ids {
            // Neighbouring ids tend to share a filter, so the newest is tried first.
            if selection
                .filters
                .iter()
                .rev()
                .any(|filter| filter.matches(id))
            {
                continue;
            }
            let filter =
                wide_filter(id, &unwanted).unwrap_or_else(|| selection.filter_for_only(id));
            selection.filters.push(filter);
        }
        selection
    }

    /// The whole of `id` as a filter. It names even Rust if the selection has other runtimes.
    fn filter_for_only(&self, id: &CaseId) -> Filter {
        if self.runtimes.is_empty() {
            id.name().into()
        } else {
            in_runtime(&id.name(), &id.runtime).into()
        }
    }
}

/// The value of `--sizes`. It is not needed if every case is at one of its workload's own sizes.
fn sizes_to_name(ids: &[&CaseId], catalog: &Catalog) -> Vec<Size> {
    if ids.iter().all(|id| catalog.lists(id)) {
        return Vec::new();
    }
    let sizes: BTreeSet<Size> = ids.iter().filter_map(|id| id.size.count()).collect();
    sizes.into_iter().collect()
}

/// The value of `--runtime`. It is not needed if every case is in Rust.
fn runtimes_to_name(ids: &[&CaseId]) -> Vec<Runtime> {
    if ids.iter().all(|id| id.runtime.is_rust()) {
        return Vec::new();
    }
    let runtimes: BTreeSet<Runtime> = ids.iter().map(|id| id.runtime.clone()).collect();
    runtimes.into_iter().collect()
}

/// A filter for the whole workload of `id`, or else its whole variant or size, that takes none of
/// `unwanted`. A filter that holds in every runtime is preferred.
fn wide_filter(id: &CaseId, unwanted: &[CaseId]) -> Option<Filter> {
    let workload = format!("{}/{}", id.family, id.workload);
    // A benchmark may have no family.
    let workload = workload.trim_start_matches('/');
    let in_every_runtime = [
        workload.to_owned(),
        format!("{workload}/{}", id.variant),
        format!("{workload}/*/{}", id.size),
    ];
    let in_its_runtime = in_every_runtime
        .each_ref()
        .map(|pattern| in_runtime(pattern, &id.runtime));
    let patterns = in_every_runtime.into_iter().chain(in_its_runtime);
    patterns
        .map(Filter::from)
        .find(|filter| filter.matches(id) && !filter.matches_any(unwanted))
}

fn in_runtime(pattern: &str, runtime: &Runtime) -> String {
    format!("{pattern}@{}", runtime.0)
}
