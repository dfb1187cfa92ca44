//! Makes a catalog for benchmarks of which only the ids are known.

use std::collections::HashSet;

use crate::{
    CaseId, Catalog, FamilyInfo, Runtime, SizeName, SizeRule, Terms, VariantInfo, WorkloadInfo,
};

impl Catalog {
    /// The catalog that lists exactly `ids`, which are the benchmarks of `project`.
    ///
    /// Nothing checks that two benchmarks do the same job, so none is another's rival.
    pub fn of_benchmarks(project: &str, ids: &[CaseId]) -> Self {
        let mut families = Vec::new();
        for id in ids {
            add(&mut families, id);
        }
        let listed: HashSet<&CaseId> = ids.iter().collect();
        for family in &mut families {
            for workload in &mut family.workloads {
                workload.absent = absent_cases(&family.name, workload, &listed);
                // A benchmark's input is the project's own number, so our limit on sizes does not apply.
                let sizes = workload.sizes.iter().filter_map(SizeName::count);
                workload.allowed = SizeRule::OneOf(sizes.collect());
            }
        }
        Self {
            families,
            benches_of: Some(project.into()),
            ..Self::default()
        }
    }
}

/// Adds each part of `id` that `families` do not have yet.
fn add(families: &mut Vec<FamilyInfo>, id: &CaseId) {
    if families.iter().all(|family| family.name != id.family) {
        families.push(FamilyInfo {
            name: id.family.clone(),
            ..FamilyInfo::default()
        });
    }
    let family = families
        .iter_mut()
        .find(|family| family.name == id.family)
        .expect("it was added");
    if family.variant(&id.variant).is_none() {
        family.variants.push(VariantInfo {
            name: id.variant.clone(),
            ..VariantInfo::default()
        });
    }
    if family.workload(&id.workload).is_none() {
        family.workloads.push(WorkloadInfo {
            size_unit: String::new(),
            operation: Terms::OF_BENCHMARKS.iteration.into(),
            has_no_rivals: true,
            ..WorkloadInfo::new(&id.workload, "")
        });
    }
    let mut workloads = family.workloads.iter_mut();
    let workload = workloads
        .find(|workload| workload.name == id.workload)
        .expect("it was added");
    if !workload.variants.contains(&id.variant) {
        workload.variants.push(id.variant.clone());
    }
    if !workload.sizes.contains(&id.size) {
        workload.sizes.push(id.size.clone());
    }
}

/// The pairs of a variant and a size that `workload` implies, and that are not `listed`.
fn absent_cases(
    family: &str,
    workload: &WorkloadInfo,
    listed: &HashSet<&CaseId>,
) -> Vec<(String, SizeName)> {
    let mut absent = Vec::new();
    for variant in &workload.variants {
        for size in &workload.sizes {
            let id = CaseId {
                family: family.into(),
                workload: workload.name.clone(),
                variant: variant.clone(),
                size: size.clone(),
                runtime: Runtime::default(),
            };
            if !listed.contains(&id) {
                absent.push((id.variant, id.size));
            }
        }
    }
    absent
}
