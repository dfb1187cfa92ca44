//! Choosing cases from a suite, by filter and by size.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use crate::{
    CaseId, Catalog, ComparisonId, FamilyInfo, Filter, Runtime, Size, SizeName, WorkloadInfo,
    select_from,
};

/// Which cases the user asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    pub filters: Vec<Filter>,
    /// What `--exclude` leaves out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub excluded: Vec<Filter>,
    /// Workloads outside the core too.
    pub all: bool,
    /// One size per workload.
    pub quick: bool,
    /// Only the variants that courses teach.
    #[serde(default)]
    pub taught: bool,
    /// Sizes in place of each workload's own.
    pub sizes: Vec<Size>,
    /// With none, Rust alone.
    #[serde(default)]
    pub runtimes: Vec<Runtime>,
}

impl Selection {
    /// The selection that asks for `ids`, in as few filters as whole workloads and variants allow.
    pub fn of_exactly(ids: &[&CaseId], catalog: &Catalog) -> Self {
        let mut exact = Self {
            all: true,
            ..Self::default()
        };
        if !ids.iter().all(|id| catalog.lists(id)) {
            exact.sizes = BTreeSet::from_iter(ids.iter().filter_map(|id| id.size.count()))
                .into_iter()
                .collect();
        }
        if ids.iter().any(|id| !id.runtime.is_rust()) {
            exact.runtimes = BTreeSet::from_iter(ids.iter().map(|id| id.runtime.clone()))
                .into_iter()
                .collect();
        }
        let wanted: HashSet<&CaseId> = ids.iter().copied().collect();
        let mut others = exact.candidates(catalog);
        others.retain(|id| !wanted.contains(id));
        for id in ids {
            if exact.filters.iter().rev().any(|filter| filter.matches(id)) {
                continue;
            }
            let (CaseId { variant, size, .. }, whole) = (
                id,
                if exact.runtimes.is_empty() {
                    id.name()
                } else {
                    format!("{}@{}", id.name(), id.runtime.0)
                },
            );
            let stem = format!("{}/{}", id.family, id.workload)
                .trim_start_matches('/')
                .to_owned();
            let wider = [
                stem.clone(),
                format!("{stem}/{variant}"),
                format!("{stem}/*/{size}"),
            ]
            .map(Filter::from);
            let in_its_runtime = wider
                .clone()
                .map(|it| Filter::from(format!("{it}@{}", id.runtime.0)));
            let fits = |filter: &Filter| {
                filter.matches(id) && !others.iter().any(|other| filter.matches(other))
            };
            exact.filters.push(
                wider
                    .into_iter()
                    .chain(in_its_runtime)
                    .find(fits)
                    .unwrap_or(whole.into()),
            );
        }
        Self {
            all: false,
            ..exact
        }
    }

    /// The cases asked for, in suite order.
    pub fn resolve(&self, catalog: &Catalog) -> Result<Vec<CaseId>> {
        let candidates = self.candidates(catalog);
        let idle = self
            .filters
            .iter()
            .find(|f| !candidates.iter().any(|id| f.matches(id)));
        if idle.is_some() || candidates.is_empty() {
            // The filter may name real workloads, which `--sizes` then ruled out.
            let alone = Self {
                filters: idle.into_iter().cloned().collect(),
                ..self.clone()
            };
            if let Some(reason) = alone.refused_sizes(catalog).first() {
                bail!("nothing to measure: {reason}");
            }
        }
        let unlimited = Self {
            taught: false,
            runtimes: Vec::new(),
            ..self.clone()
        };
        if let Some(filter) = idle.filter(|it| {
            unlimited
                .candidates(catalog)
                .iter()
                .any(|id| it.matches(id))
        }) {
            bail!(
                "`{filter}` matches no case that {}",
                if self.taught {
                    "--taught takes"
                } else {
                    "C# can play; add rust to --runtime"
                }
            );
        }
        let ids = self.thinned(select_from(
            &candidates,
            &self.filters,
            &self.excluded,
            catalog.terms(),
        )?);
        if ids.is_empty() {
            bail!(
                "nothing is selected: there is no such {}",
                catalog.terms().case
            );
        }
        Ok(ids)
    }

    /// The same, with each filter that is an id of `ids` taking that case alone.
    pub fn pinned_to(mut self, ids: &[CaseId]) -> Self {
        for filter in self.filters.iter_mut().chain(&mut self.excluded) {
            filter.pin_to(ids);
        }
        self
    }

    /// What `--quick` keeps of `ids`.
    pub fn thinned(&self, ids: Vec<CaseId>) -> Vec<CaseId> {
        if self.quick { middle_sizes(&ids) } else { ids }
    }

    /// `chosen` and the reference of each of their comparisons, in suite order.
    pub fn with_references(&self, catalog: &Catalog, chosen: &[CaseId]) -> Vec<CaseId> {
        catalog.with_references(&self.candidates(catalog), chosen)
    }

    /// Whether the filters, or without them the core, take in this case. Sizes are not judged.
    pub fn covers(&self, catalog: &Catalog, id: &CaseId) -> bool {
        if !self.takes_variant(catalog, id) || self.excluded.iter().any(|it| it.matches(id)) {
            false
        } else if self.filters.is_empty() {
            self.all || catalog.workload(id).is_some_and(|workload| workload.core)
        } else {
            self.filters.iter().any(|filter| filter.matches(id))
        }
    }

    fn takes_variant(&self, catalog: &Catalog, id: &CaseId) -> bool {
        !self.taught || catalog.variant(id).is_some_and(|it| it.game.taught)
    }

    /// Every case at the sizes in force, before filters.
    pub fn candidates(&self, catalog: &Catalog) -> Vec<CaseId> {
        let open = self.all || !self.filters.is_empty();
        let workloads = catalog
            .workloads()
            .filter(|(_, workload)| open || workload.core);
        let in_rust: Vec<CaseId> = workloads
            .flat_map(|(family, workload)| cases(family, workload, &self.sizes_of(workload)))
            .collect();
        let runtimes = if self.runtimes.is_empty() {
            &vec![Runtime::default()]
        } else {
            &self.runtimes
        };
        let all = runtimes.iter().flat_map(|runtime| {
            in_rust.iter().map(|id| CaseId {
                runtime: runtime.clone(),
                ..id.clone()
            })
        });
        all.filter(|id| catalog.has(id) && self.takes_variant(catalog, id))
            .collect()
    }

    /// A sentence for each selected workload that cannot take all of `--sizes`.
    pub fn refused_sizes(&self, catalog: &Catalog) -> Vec<String> {
        let mut reasons = Vec::new();
        for (family, workload) in catalog.workloads() {
            let refused: Vec<SizeName> = self
                .sizes
                .iter()
                .map(|&size| size.into())
                .filter(|size| !workload.allowed.allows(size))
                .collect();
            if cases(family, workload, &refused)
                .iter()
                .any(|id| self.covers(catalog, id))
            {
                let refused: Vec<String> = refused.iter().map(SizeName::to_string).collect();
                reasons.push(format!(
                    "{}/{} cannot run at size {}: its size is {}, {}",
                    family.name,
                    workload.name,
                    refused.join(", "),
                    workload.size_unit,
                    workload.allowed
                ));
            }
        }
        reasons
    }

    fn sizes_of(&self, workload: &WorkloadInfo) -> Vec<SizeName> {
        let mut sizes: Vec<SizeName> = self.sizes.iter().map(|&size| size.into()).collect();
        sizes.extend(
            workload
                .sizes
                .iter()
                .filter(|_| self.sizes.is_empty())
                .cloned(),
        );
        sizes.retain(|size| workload.allowed.allows(size));
        sizes.sort_by_key(SizeName::count);
        sizes.dedup();
        sizes
    }
}

fn cases(family: &FamilyInfo, workload: &WorkloadInfo, sizes: &[SizeName]) -> Vec<CaseId> {
    let case = |size: &SizeName, variant: &String| CaseId {
        family: family.name.clone(),
        workload: workload.name.clone(),
        variant: variant.clone(),
        size: size.clone(),
        runtime: Runtime::default(),
    };
    sizes
        .iter()
        .flat_map(|size| workload.variants.iter().map(move |name| case(size, name)))
        .collect()
}

/// Keeps the middle size of each workload; of two, the smaller.
fn middle_sizes(ids: &[CaseId]) -> Vec<CaseId> {
    let of_workload = |cases: &[CaseId]| {
        let sizes = ComparisonId::all_of(cases);
        cases
            .iter()
            .filter(|id| id.is_in(&sizes[(sizes.len() - 1) / 2]))
            .cloned()
            .collect::<Vec<_>>()
    };
    ids.chunk_by(|a, b| {
        (&a.family, &a.workload, &a.runtime) == (&b.family, &b.workload, &b.runtime)
    })
    .flat_map(of_workload)
    .collect()
}
