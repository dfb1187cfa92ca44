//! The results files of a chart, the cases chosen from them, and the user's labels for those.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use patternbench_report::chosen::Run;
use patternbench_results::{CaseId, Filter, Results, select_from};
use patternbench_text::literal;

use super::LONGEST_TEXT;
use crate::options::file_name;

const MOST_FILES: usize = 20;

/// One use of `--label ID=TEXT`.
#[derive(Clone)]
pub struct Label {
    id: String,
    text: String,
}

impl Label {
    pub fn parse(argument: &str) -> Result<Self, String> {
        let (id, text) = argument.split_once('=').unwrap_or_default();
        let text = text.trim();
        if !(1..=LONGEST_TEXT).contains(&text.chars().count()) {
            return Err(format!(
                "it takes ID=TEXT, with 1 to {LONGEST_TEXT} letters of text"
            ));
        }
        Ok(Self {
            id: id.trim().into(),
            text: literal(text),
        })
    }
}

#[derive(Default)]
pub struct Runs {
    pub runs: Vec<Run>,
    /// Each path as it was typed, with the name of its run. A label may use either.
    typed_paths: Vec<(String, String)>,
}

impl Runs {
    /// Files of one run are joined, so that their times stay paired.
    pub fn load(paths: &[&Path]) -> Result<Self> {
        ensure!(
            paths.len() <= MOST_FILES,
            "a chart takes at most {MOST_FILES} results files"
        );
        let mut loaded = Self::default();
        for &path in paths {
            let mut name = short_name(path);
            if paths
                .iter()
                .filter(|other| short_name(other) == name)
                .count()
                > 1
            {
                name += &format!(" {}", loaded.runs.len() + 1);
            }
            let name = loaded.add(name, patternbench_import::load(path)?);
            loaded.typed_paths.push((path.display().to_string(), name));
        }
        Ok(loaded)
    }

    /// Returns the name that the run goes by, which is an earlier file's if that had the same run.
    fn add(&mut self, name: String, mut results: Results) -> String {
        let Some(known) = self
            .runs
            .iter_mut()
            .find(|run| run.results.run == results.run)
        else {
            self.runs.push(Run {
                name: name.clone(),
                results,
            });
            return name;
        };
        results
            .cases
            .retain(|case| known.results.case(&case.id).is_none());
        known.results.cases.append(&mut results.cases);
        known.name.clone()
    }

    /// The cases that the filters choose. Every run must have one of them.
    pub fn select(&self, filters: &[Filter], excluded: &[Filter]) -> Result<Vec<CaseId>> {
        let ids: Vec<CaseId> = self.runs.iter().flat_map(|run| run.results.ids()).collect();
        let terms = self.runs[0].results.catalog.terms();
        let chosen = select_from(&ids, filters, excluded, terms)?;
        for run in &self.runs {
            let has_one = run
                .results
                .cases
                .iter()
                .any(|case| chosen.contains(&case.id));
            ensure!(
                has_one,
                "{} has none of the chosen {}s",
                run.name,
                terms.case
            );
        }
        Ok(chosen)
    }

    /// Each label's text, after the id that the chart knows its subject by.
    pub fn resolve_labels(
        &self,
        labels: &[Label],
        cases: &[CaseId],
        reference: Option<&str>,
    ) -> Result<Vec<(String, String)>> {
        let mut known = self.ids_in_the_chart(cases);
        known.extend(reference.map(String::from));
        let mut names = Vec::new();
        for Label { id, text } in labels {
            let typed_path = self.typed_paths.iter().find(|(path, _)| path == id);
            let subject = known
                .get(id)
                .or(typed_path.map(|(_, run_name)| run_name))
                .or(known.iter().find(|known| known.eq_ignore_ascii_case(id)))
                .or(variant_meant_by(id, cases));
            let subject = subject.with_context(|| {
                let known = Vec::from_iter(known.iter().map(String::as_str)).join(", ");
                format!("--label names `{id}`, which is not in this chart; it has {known}")
            })?;
            names.push((subject.clone(), text.clone()));
        }
        Ok(names)
    }

    /// The runs, variants, runtimes and workloads that the chart may show.
    fn ids_in_the_chart(&self, cases: &[CaseId]) -> BTreeSet<String> {
        let mut ids: BTreeSet<String> = self.runs.iter().map(|run| run.name.clone()).collect();
        for id in cases {
            ids.insert(id.variant.clone());
            ids.insert(id.runtime.0.clone());
            ids.insert(
                format!("{}/{}", id.family, id.workload)
                    .trim_start_matches('/')
                    .into(),
            );
            if let Some(workload) = self
                .runs
                .iter()
                .find_map(|run| run.results.catalog.workload(id))
            {
                ids.insert(workload.first_variant().into());
            }
        }
        ids
    }
}

/// A run goes by the name of its file, or by that of the folder of a `results.json`.
fn short_name(path: &Path) -> String {
    if path.ends_with("results.json")
        && let Ok(absolute) = std::path::absolute(path)
        && let Some(folder) = absolute.parent()
    {
        return file_name(folder);
    }
    file_name(&path.with_extension(""))
}

/// The variant that an id such as `pool/steady/queue` stands for. A label renames a variant
/// throughout, so the id must match all of that variant's cases and no others.
fn variant_meant_by<'a>(id: &str, cases: &'a [CaseId]) -> Option<&'a String> {
    if id.split('/').count() <= 2 {
        return None;
    }
    let filter = Filter::from(id.to_owned());
    let mut variants = cases.iter().map(|case| &case.variant);
    variants.find(|variant| {
        cases
            .iter()
            .all(|case| filter.matches(case) == (case.variant == **variant))
    })
}
