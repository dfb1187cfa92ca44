//! Turns criterion's ids into cases.

use std::collections::HashMap;

use crate::results::{
    CaseId, Catalog, FamilyInfo, Runtime, SizeName, SizeRule, VariantInfo, WorkloadInfo,
};

/// A case whose name is criterion's id, after `family` if that is not empty.
pub fn case(family: &str, id: &str) -> CaseId {
    let parts: Vec<&str> = id.split('/').collect();
    let (workload, variant, size) = match parts[..] {
        _ if parts.len() == 1 || parts.contains(&"") => ("", id.into(), ""),
        [group, size] if SizeName::from(size).count().is_some() => (group, String::new(), size),
        [group, function] => (group, function.into(), ""),
        [group, ref functions @ .., input] => (group, functions.join("/"), input),
        _ => unreachable!("a split has a part"),
    };
    CaseId {
        family: family.into(),
        workload: workload.into(),
        variant,
        size: size.into(),
        runtime: Runtime::default(),
    }
}

pub fn catalog(project: &str, ids: &[CaseId]) -> Catalog {
    fn place<T>(all: &mut Vec<T>, is_it: impl Fn(&T) -> bool, new: impl FnOnce() -> T) -> &mut T {
        let at = all.iter().position(is_it).unwrap_or(all.len());
        all.extend((at == all.len()).then(new));
        &mut all[at]
    }
    let mut families: Vec<FamilyInfo> = Vec::new();
    let mut held = HashMap::<_, Vec<_>>::new();
    for id in ids {
        let family = place(
            &mut families,
            |it| it.name == id.family,
            || FamilyInfo { name: id.family.clone(), ..FamilyInfo::default() },
        );
        place(
            &mut family.variants,
            |it| it.name == id.variant,
            || VariantInfo { name: id.variant.clone(), ..VariantInfo::default() },
        );
        let workload = place(
            &mut family.workloads,
            |it| it.name == id.workload,
            || WorkloadInfo {
                size_unit: String::new(),
                operation: WorkloadInfo::ITERATION.into(),
                has_no_rivals: true,
                ..WorkloadInfo::new(&id.workload, "")
            },
        );
        place(&mut workload.variants, |it| *it == id.variant, || id.variant.clone());
        place(&mut workload.sizes, |it| *it == id.size, || id.size.clone());
        held.entry((&id.family, &id.workload))
            .or_default()
            .push((id.variant.clone(), id.size.clone()));
    }
    for family in &mut families {
        for workload in &mut family.workloads {
            let every = workload.variants.iter().flat_map(|variant| {
                workload.sizes.iter().map(|size| (variant.clone(), size.clone()))
            });
            workload.absent = every
                .filter(|pair| !held[&(&family.name, &workload.name)].contains(pair))
                .collect();
            // An input is no number of ours, and may be as large as it likes.
            workload.allowed =
                SizeRule::OneOf(workload.sizes.iter().filter_map(SizeName::count).collect());
        }
    }
    Catalog { families, benches_of: Some(project.into()), ..Catalog::default() }
}

/// A regular expression that matches just these ids.
pub fn exactly(ids: &[&str]) -> String {
    let escape =
        |c: char| if r"\.+*?()|[]{}^$#&-~".contains(c) { format!("\\{c}") } else { c.into() };
    format!(
        "^({})$",
        ids.iter()
            .map(|id| id.chars().map(escape).collect::<String>())
            .collect::<Vec<_>>()
            .join("|")
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::Selection;

    #[test]
    fn every_id_is_listed_and_matched_as_criterion_writes_it() {
        let names = [
            "sort by depth",
            "a/b",
            "a/b/10",
            "a/c/9999999999",
            "fib/20",
            "a/x/y/small",
            "총알/풀",
            "odd//id",
            "a/b/007",
            "c++ (fast?)",
        ];
        let catalog = catalog("game", &names.map(|name| case("", name)));
        let listed = |filters: &[&str]| {
            let selection = Selection {
                filters: filters.iter().map(|it| it.parse().unwrap()).collect(),
                ..Selection::default()
            };
            selection
                .resolve(&catalog)
                .unwrap()
                .iter()
                .map(CaseId::to_string)
                .collect::<std::collections::BTreeSet<_>>()
        };
        assert_eq!(listed(&[]), names.map(String::from).into());
        assert!(names.iter().all(|name| listed(&[name]).contains(*name)));
        assert_eq!(listed(&["a/x/y"]), ["a/x/y/small".to_owned()].into());
    }
}
