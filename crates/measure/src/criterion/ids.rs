//! Turns criterion's ids into cases.

use std::collections::{HashMap, HashSet};

use patternbench_results::{CaseId, Runtime, SizeName};

/// A benchmark of one program. criterion lets an id be used more than once, in different groups.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BenchName {
    pub id: String,
    /// How many earlier benchmarks of the program have this id.
    pub earlier: usize,
}

/// The case of each benchmark in `programs`, which are given with their names.
///
/// An id that two programs have gets its program's name in front. One that would still be there
/// twice gets a number, as in criterion's own reports: `sort #2`.
pub fn cases(programs: &[(String, &[BenchName])]) -> Vec<Vec<CaseId>> {
    let mut programs_with = HashMap::<&str, usize>::new();
    for bench in programs
        .iter()
        .flat_map(|(_, benches)| *benches)
        .filter(|it| it.earlier == 0)
    {
        *programs_with.entry(&bench.id).or_default() += 1;
    }
    let mut taken = HashSet::new();
    let mut unique_case = |program: &str, id: &str| {
        let family = if programs_with[id] > 1 { program } else { "" };
        let mut unique = case(family, id);
        for number in 2.. {
            if taken.insert(unique.name()) {
                break;
            }
            unique = case(family, &format!("{id} #{number}"));
        }
        unique
    };
    let of_program = |(program, benches): &(String, &[BenchName])| {
        benches
            .iter()
            .map(|bench| unique_case(program, &bench.id))
            .collect()
    };
    programs.iter().map(of_program).collect()
}

/// A case whose name is criterion's id, after `family` if that is not empty.
fn case(family: &str, id: &str) -> CaseId {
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

#[cfg(test)]
mod tests {
    use patternbench_results::{Catalog, Selection};

    use super::*;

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
        let catalog = Catalog::of_benchmarks("game", &names.map(|name| case("", name)));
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
        assert_eq!(listed(&["a/b"]), ["a/b".to_owned()].into());
        assert_eq!(listed(&["A/B"]).len(), 3);
    }

    #[test]
    fn a_repeated_id_gets_a_number_and_a_shared_one_its_programs_name() {
        let bench = |id: &str, earlier| BenchName {
            id: id.into(),
            earlier,
        };
        let first = [bench("sort", 0), bench("sort", 1), bench("load", 0)];
        let ids = cases(&[("one".into(), &first), ("two".into(), &[bench("load", 0)])]);
        let names: Vec<String> = ids.concat().iter().map(CaseId::name).collect();
        assert_eq!(names, ["sort", "sort #2", "one/load", "two/load"]);
    }
}
