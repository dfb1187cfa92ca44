//! Finds the lines that one case spends its instructions and allocations on, or what changed there.

mod flame_graph;
mod output;

use anyhow::{Result, bail, ensure};
use patternbench_measure::{ClockLock, InstrumentChoice, Job};
use patternbench_report::Contents;
use patternbench_results::analysis::{
    ALLOCATIONS, BYTES, C_ALLOCATIONS, INSTRUCTIONS, Metric, PEAK, SETUP_ALLOCATIONS,
};
use patternbench_results::{Case, CaseId, Instrument, Site};
use patternbench_text::UserError;

use crate::explain::{Edits, by_line, change_by_line};
use crate::side_by_side::{BuildWithCases, Effort, OldSide, measure_side_by_side};
use crate::{Config, Coverage};
use output::Cost;

/// The name of the new side's file for KCachegrind.
pub const CALLGRIND_FILE: &str = "callgrind.out";

pub const FLAME_GRAPH_FILE: &str = "flamegraph.svg";

/// The call stacks behind one metric of a case.
struct Stacks {
    metric: &'static Metric,
    sites: Vec<Site>,
}

pub struct Profile {
    pub text: String,
    /// That text as a file, a flame graph, and callgrind's file for each side.
    pub contents: Contents,
}

/// Profiles the one case that `new` selects. With an `old` build, the profile is of what
/// `edits` have changed.
pub fn profile(
    mut old: Option<Job>,
    mut new: Job,
    edits: &Edits,
    instruments: &InstrumentChoice,
) -> Result<Profile> {
    let terms = new.results.catalog.terms();
    let ids = new.selected()?;
    let [id] = &ids[..] else {
        bail!(
            "a profile is of one {}, such as {}, and {} are selected",
            terms.case,
            ids[0],
            ids.len()
        );
    };
    if let Some(old) = &old {
        let candidates = old
            .results
            .settings
            .selection
            .candidates(&old.results.catalog);
        ensure!(
            candidates.contains(id),
            "the old side has no {} {id}",
            terms.case
        );
    }
    let _lock = ClockLock::acquire(new.console)?;
    new.console.note(&format!("profiling {id}"));

    count_allocations(old.as_mut(), &mut new, &ids)?;

    let mut contents = Contents::default();
    let used = &instruments.used;
    let new_stacks = stacks_of(&new, id, used, CALLGRIND_FILE, &mut contents)?;
    let old_stacks = match &old {
        Some(old) => Some(stacks_of(
            old,
            id,
            used,
            "callgrind.out.old",
            &mut contents,
        )?),
        None => None,
    };
    let mut costs = Vec::new();
    for Stacks { metric, sites } in &new_stacks {
        let old_sites = old_stacks
            .iter()
            .flatten()
            .find(|old| old.metric == *metric);
        let old_sites = old_sites.map(|old| &old.sites[..]);
        let charges = match old_sites {
            Some(old_sites) => change_by_line(old_sites, sites, edits),
            None if old.is_none() => by_line(sites),
            None => continue,
        };
        costs.push(Cost { metric, charges });
        // The graph is of the first metric that has any cost: instructions, if they were counted.
        if contents.get(FLAME_GRAPH_FILE).is_none()
            && let Some(svg) = flame_graph::draw(id, &metric.label(terms), old_sites, sites)?
        {
            contents.add(FLAME_GRAPH_FILE, svg);
        }
    }

    let mut paragraphs = vec![output::summary(&costs, terms, old.is_some())];
    let cases = old
        .iter()
        .chain([&new])
        .filter_map(|job| job.results.case(id));
    paragraphs.extend(missing_instruments(cases, instruments));
    let text = paragraphs.join("\n\n");
    contents.add("profile.txt", format!("{text}\n"));
    Ok(Profile { text, contents })
}

/// The count of allocations says how many iterations can be profiled in good time.
fn count_allocations(mut old: Option<&mut Job>, new: &mut Job, ids: &[CaseId]) -> Result<()> {
    for job in old.as_deref_mut().into_iter().chain([&mut *new]) {
        job.results.settings.instruments.clear();
        if job.supports(Instrument::Allocations).is_ok() {
            job.results
                .settings
                .instruments
                .push(Instrument::Allocations);
        }
    }
    let old_side = match old {
        Some(job) => OldSide::Built(BuildWithCases { job, ids }, Coverage::EveryCase),
        None => OldSide::Nothing,
    };
    let new_side = BuildWithCases { job: new, ids };
    measure_side_by_side(old_side, new_side, &Config::default(), Effort::CountOnce)?;
    Ok(())
}

/// A sentence for each instrument that this machine lacks, or that cannot see one of `cases`.
fn missing_instruments<'a>(
    cases: impl Iterator<Item = &'a Case>,
    instruments: &InstrumentChoice,
) -> Vec<String> {
    let mut sentences = Vec::new();
    for left_out in &instruments.unavailable {
        sentences.push(format!("No {}: {}.", left_out.instrument, left_out.reason));
    }
    for case in cases {
        for &instrument in &instruments.used {
            let Some(missing) = case.why_missing(instrument) else {
                continue;
            };
            let sentence = format!("No {instrument}: {}.", missing.reason);
            if !sentences.contains(&sentence) {
                sentences.push(sentence);
            }
        }
    }
    sentences
}

/// Each cost that the case can be profiled for. callgrind's file is added to `contents`.
fn stacks_of(
    job: &Job,
    id: &CaseId,
    instruments: &[Instrument],
    file_name: &str,
    contents: &mut Contents,
) -> Result<Vec<Stacks>> {
    let metrics = metrics_to_profile(job, id, instruments)?;
    let callgrind_file = tempfile::NamedTempFile::new()?;
    let causes: Vec<_> = metrics
        .iter()
        .filter_map(|metric| Some((id.clone(), metric.cause?)))
        .collect();
    let mut stacks = Vec::new();
    for (metric, sites) in metrics
        .into_iter()
        .zip(job.sites(&causes, Some(callgrind_file.path())))
    {
        let sites = sites?;
        if metric == INSTRUCTIONS {
            ensure!(
                !by_line(&sites).is_empty(),
                UserError::new(
                    "the program has no line numbers",
                    "set `debug = \"line-tables-only\"` in its profile"
                )
            );
            contents.add(file_name, std::fs::read(callgrind_file.path())?);
        }
        stacks.push(Stacks { metric, sites });
    }
    Ok(stacks)
}

fn metrics_to_profile(
    job: &Job,
    id: &CaseId,
    instruments: &[Instrument],
) -> Result<Vec<&'static Metric>> {
    let case = job.results.case(id).expect("it was measured");
    if let Some(reason) = &case.failure {
        bail!("{id} cannot be profiled: {reason}");
    }
    let mut metrics = vec![INSTRUCTIONS, ALLOCATIONS, BYTES, PEAK, C_ALLOCATIONS];
    // Where set-up is measured, the peak includes it, and no profile is taken at that moment.
    if SETUP_ALLOCATIONS.of(case).is_some() {
        metrics.retain(|metric| *metric != PEAK);
    }
    let mut supported = instruments.to_vec();
    supported.retain(|&instrument| job.supports(instrument).is_ok());
    metrics.retain(|metric| {
        // If one figure of the heap is missing, the others remain.
        let has_figure = case.can_be_measured_by(metric.instrument) || metric.of(case).is_some();
        let can_have_it = job.results.catalog.why_it_lacks(metric).is_none();
        supported.contains(&metric.instrument) && has_figure && can_have_it
    });
    if metrics.is_empty() {
        let reason = case
            .why_missing(Instrument::Allocations)
            .map(|missing| missing.reason);
        let reason = reason
            .as_deref()
            .unwrap_or("nothing of it can be counted here");
        bail!("{id} cannot be profiled: {reason}");
    }
    Ok(metrics)
}
