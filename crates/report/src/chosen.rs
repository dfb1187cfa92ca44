//! The cases of a chart, gathered by workload from every run and runtime.

use patternbench_results::analysis::{Sweep, sweeps};
use patternbench_results::{CaseId, Results, SizeName};

use crate::{Words, plots};

pub struct Run {
    pub name: String,
    pub results: Results,
}

/// One workload.
pub struct Chosen<'a> {
    pub name: String,
    pub parts: Vec<Part<'a>>,
}

/// What was timed side by side: one run in one runtime.
pub struct Part<'a> {
    pub run: usize,
    pub sweep: Sweep<'a>,
    /// What tells its variants from those of the other parts.
    pub suffix: String,
}

impl<'a> Chosen<'a> {
    pub fn of(runs: &'a [Run], cases: &[CaseId], words: Words) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        let has_runtimes = cases.iter().any(|id| id.runtime != cases[0].runtime);
        for (run, mut sweep) in runs
            .iter()
            .enumerate()
            .flat_map(|(at, run)| sweeps(&run.results).into_iter().map(move |it| (at, it)))
        {
            sweep
                .comparisons
                .retain(|rivals| rivals.cases.iter().any(|case| cases.contains(&case.id)));
            let name = sweep
                .name()
                .trim_end_matches(&format!("@{}", sweep.runtime.0))
                .to_owned();
            let tags = [
                (runs.len() > 1, &runs[run].name),
                (has_runtimes, &sweep.runtime.0),
            ];
            let tags: Vec<String> = tags
                .into_iter()
                .filter(|it| it.0)
                .map(|it| words.label(it.1))
                .collect();
            let part = Part {
                run,
                suffix: if tags.is_empty() {
                    String::new()
                } else {
                    format!(" ({})", tags.join(", "))
                },
                sweep,
            };
            match all.iter_mut().find(|it| it.name == name) {
                _ if part.sweep.comparisons.is_empty() => {}
                Some(known) => known.parts.push(part),
                None => all.push(Self {
                    name,
                    parts: vec![part],
                }),
            }
        }
        all
    }

    pub fn sizes(&self) -> Vec<&'a SizeName> {
        let mut sizes = Vec::new();
        for rivals in self.parts.iter().flat_map(|it| &it.sweep.comparisons) {
            sizes.extend(Some(rivals.size).filter(|size| !sizes.contains(size)));
        }
        sizes.sort_by_key(|size| size.count());
        sizes
    }

    pub fn at(&self, size: &SizeName) -> Vec<plots::Part<'_>> {
        let numbered = self.parts.iter().enumerate();
        numbered
            .filter_map(|(source, Part { sweep, suffix, .. })| {
                Some((
                    sweep.family,
                    sweep.comparisons.iter().find(|it| it.size == size)?,
                    source,
                    suffix.as_str(),
                ))
            })
            .collect()
    }

    /// Whether its runs played different scripts under the one name.
    pub fn differs(&self, runs: &[Run]) -> bool {
        let seed = |part: &Part| runs[part.run].results.settings.seed;
        let first = &self.parts[0];
        self.parts.iter().any(|part| {
            seed(part) != seed(first)
                || !part
                    .sweep
                    .workload
                    .has_the_settings_of(first.sweep.workload)
        })
    }
}
