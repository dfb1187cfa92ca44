use std::collections::{BTreeMap, BTreeSet};

use patternbench_report::figures::Gallery;
use patternbench_report::{Language, id_of};
use patternbench_results::Selection;
use patternbench_results::analysis::Metric;
use patternbench_results::game::TERMS;

use super::*;
use crate::testing::{case, paused, results};

fn both_files(language: Language) -> String {
    [
        patternbench_report::MESSAGES.source(language),
        crate::sentences::MESSAGES.source(language),
    ]
    .concat()
}

/// Each message of a language, with the values that it names.
fn messages(language: Language) -> BTreeMap<String, BTreeSet<String>> {
    let file = both_files(language);
    let lines = file.lines().filter(|line| !line.starts_with('#'));
    let (mut all, mut id) = (BTreeMap::<_, BTreeSet<_>>::new(), "");
    for line in lines {
        id = line
            .split_once(" = ")
            .filter(|_| !line.starts_with([' ', '}']))
            .map_or(id, |it| it.0);
        let values = line
            .split('$')
            .skip(1)
            .map(|it| it.split([' ', '-']).next().unwrap().to_owned());
        all.entry(id.to_owned()).or_default().extend(values);
    }
    all
}

#[test]
fn both_languages_have_every_message_with_the_same_values() {
    let (english, mut korean) = (messages(Language::En), messages(Language::Ko));
    korean.retain(|id, _| !id.starts_with("text-"));
    for id in english.keys().chain(korean.keys()) {
        assert_eq!(english.get(id), korean.get(id), "{id}");
    }
}

#[test]
fn no_inserted_value_decides_a_particle() {
    let file = both_files(Language::Ko);
    for (at, _) in file.match_indices(" }") {
        let (name, next) = (file[..at].rsplit('$').next().unwrap(), &file[at + 2..]);
        let is_particle = [
            "은", "는", "이 ", "가 ", "을", "를", "와", "과", "로", "으로",
        ]
        .iter()
        .any(|it| next.starts_with(it));
        // A ratio always ends in 배.
        assert!(!is_particle || name == "bar", "{name}: {next:.20}");
    }
}

#[test]
fn korean_has_every_sentence_of_the_suite() {
    let (catalog, korean) = (results([]).catalog, messages(Language::Ko));
    let labels: Vec<String> = Metric::all().map(|metric| metric.label(TERMS)).collect();
    let mut english: Vec<&str> = labels.iter().map(String::as_str).collect();
    for family in &catalog.families {
        english.push(&family.about);
        english.extend(
            family
                .variants
                .iter()
                .flat_map(|it| it.group.iter().chain([&it.mechanism]))
                .map(String::as_str),
        );
        english.extend(family.game.claims.iter().map(|it| it.text.as_str()));
        for workload in &family.workloads {
            let texts = [&workload.question, &workload.size_unit, &workload.operation]
                .into_iter()
                .chain(&workload.why);
            english.extend(
                texts
                    .chain(workload.parameters.keys())
                    .chain(workload.game.conditions.iter().map(|it| &it.text))
                    .map(String::as_str),
            );
        }
    }
    let missing = english
        .iter()
        .flat_map(|it| it.split(". "))
        .filter_map(id_of)
        .filter(|id| !korean.contains_key(id));
    assert_eq!(BTreeSet::from_iter(missing), [].into());
}

/// The lower-case Latin words of some Markdown, outside its code, links and tags.
pub fn english_in(page: &str) -> BTreeSet<String> {
    let outside = page
        .split("```")
        .step_by(2)
        .flat_map(|it| it.split('`').step_by(2));
    let text = outside.flat_map(|it| it.split("](")).map(|it| {
        if it.starts_with(['#', 'c']) {
            it.split_once(')').map_or(it, |rest| rest.1)
        } else {
            it
        }
    });
    let words = text.flat_map(|it| it.split('<')).flat_map(|it| {
        it.rsplit('>')
            .next()
            .unwrap()
            .split(|c: char| !c.is_ascii_alphabetic())
    });
    words
        .filter(|it| it.len() > 2 && it.chars().all(|c| c.is_ascii_lowercase()))
        .map(String::from)
        .collect()
}

#[test]
fn the_korean_report_has_no_english_but_ids_and_names() {
    let runtimes = ["rust", "mono-boehm"]
        .map(|it| patternbench_results::Runtime(it.into()))
        .into();
    let selection = Selection {
        filters: vec![
            "pool/scene".parse().unwrap(),
            "pool/steady-prefab".parse().unwrap(),
        ],
        runtimes,
        ..Selection::default()
    };
    let invent = |(id, place): (&patternbench_results::CaseId, u64)| match id.runtime.is_rust() {
        true => case(
            &id.to_string(),
            100.0 + 30.0 * (place % 5) as f64,
            place % 2,
        ),
        false => paused(&id.to_string(), 100.0, place % 3, 2e7),
    };
    let mut results = results(
        selection
            .resolve(&results([]).catalog)
            .unwrap()
            .iter()
            .zip(0..)
            .map(invent),
    );
    results.catalog.families[0]
        .variants
        .iter_mut()
        .for_each(|it| (it.source, it.game.twin) = (None, None));
    let (sweeps, words) = (sweeps(&results), crate::words(Language::Ko));
    let figures = figures::plan(&results, &sweeps, words);
    let svgs: Vec<String> = figures.iter().map(|it| it.chart.svg().unwrap()).collect();
    let svgs: Vec<&str> = svgs.iter().map(String::as_str).collect();
    let page = page::Page::new(
        &results,
        &sweeps,
        Gallery {
            figures: &figures,
            svgs: &svgs,
        },
        words,
    );
    let markdown = TEMPLATES.pages("report", &page, words).unwrap().markdown;
    let known = "pool scene steady prefab allocate array list queue generic checked growing mono boehm fps \
                 criterion dhat callgrind valgrind patternbench glibc rustc unknown linux gnu opt level";
    let mut found = english_in(&[markdown, svgs.concat()].concat());
    found.retain(|word| !known.split(' ').any(|it| it == word));
    assert_eq!(found, [].into());
}
