//! Makes a catalog for benchmarks of which only the ids are known.

use std::collections::HashSet;

use crate::{
    CaseId, Catalog, FamilyInfo, Import, SizeName, SizeRule, Terms, VariantInfo, WorkloadInfo,
};

impl Catalog {
    /// The catalog that lists exactly `ids`, which are the benchmarks of `project`.
    ///
    /// Nothing checks that two benchmarks do the same job, so none is another's rival.
    pub fn of_benchmarks(project: &str, ids: &[CaseId]) -> Self {
        let mut families = families_of(ids);
        let listed: HashSet<&CaseId> = ids.iter().collect();
        for family in &mut families {
            for workload in &mut family.workloads {
                workload.absent = absent_cases(&family.name, workload, &listed);
            }
        }
        Self {
            families,
            benches_of: Some(project.into()),
            ..Self::default()
        }
    }

    /// The catalog of another tool's results. `title` says what they are of.
    pub fn of_import(title: &str, import: Import) -> Self {
        Self {
            families: families_of(&import.ids),
            benches_of: Some(title.into()),
            import: Some(import),
            ..Self::default()
        }
    }
}

fn families_of(ids: &[CaseId]) -> Vec<FamilyInfo> {
    let mut families = Vec::new();
    for id in ids {
        add_case(&mut families, id);
    }
    for workload in families.iter_mut().flat_map(|family| &mut family.workloads) {
        // The project chose these sizes itself, so our limit on sizes does not apply.
        let sizes = workload.sizes.iter().filter_map(SizeName::count);
        workload.allowed = SizeRule::OneOf(sizes.collect());
    }
    families
}

/// Adds each part of `id` that `families` do not have yet.
fn add_case(families: &mut Vec<FamilyInfo>, id: &CaseId) {
    let family = find_or_add_family(families, &id.family);
    if family.variant(&id.variant).is_none() {
        family.variants.push(VariantInfo {
            name: id.variant.clone(),
            ..VariantInfo::default()
        });
    }
    let workload = find_or_add_workload(&mut family.workloads, &id.workload);
    if !workload.variants.contains(&id.variant) {
        workload.variants.push(id.variant.clone());
    }
    if !workload.sizes.contains(&id.size) {
        workload.sizes.push(id.size.clone());
    }
}

fn find_or_add_family<'a>(families: &'a mut Vec<FamilyInfo>, name: &str) -> &'a mut FamilyInfo {
    if let Some(index) = families.iter().position(|family| family.name == name) {
        return &mut families[index];
    }
    families.push(FamilyInfo {
        name: name.into(),
        ..FamilyInfo::default()
    });
    families.last_mut().expect("it was just added")
}

fn find_or_add_workload<'a>(
    workloads: &'a mut Vec<WorkloadInfo>,
    name: &str,
) -> &'a mut WorkloadInfo {
    if let Some(index) = workloads.iter().position(|workload| workload.name == name) {
        return &mut workloads[index];
    }
    workloads.push(WorkloadInfo {
        size_unit: String::new(),
        operation: Terms::OF_BENCHMARKS.iteration.into(),
        has_no_reference: true,
        ..WorkloadInfo::new(name, "")
    });
    workloads.last_mut().expect("it was just added")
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
            let id = CaseId::new(family, &workload.name, variant, size.clone());
            if !listed.contains(&id) {
                absent.push((id.variant, id.size));
            }
        }
    }
    absent
}
