//! Writes the title of a user's chart, and the part of its footer that says where it is from.

use patternbench_text::capitalised;

use super::{Kind, Request, all_sources};
use crate::chart::provenance;
use crate::chosen::{ChosenWorkload, Run};

/// What the chart shows, after the workload's name if there is only one.
pub fn title(request: &Request, workloads: &[ChosenWorkload], kind: Kind) -> String {
    let words = request.words;
    let sweep = workloads[0].first_sweep();
    let what = if let Kind::Custom(custom) = kind {
        custom.title(sweep, words)
    } else {
        let labels = request
            .metrics
            .iter()
            .map(|metric| words.phrase(&metric.label(sweep.terms)));
        words.list("and", labels)
    };
    match workloads {
        // Benchmarks in no group have no name in common.
        [workload] if !workload.name.is_empty() => {
            format!("{}: {what}", words.label(&workload.name))
        }
        _ => capitalised(&what),
    }
}

/// Any reasons to compare the sources with care, and then where each run was measured.
pub fn cautions_and_provenance(
    request: &Request,
    runs: &[Run],
    workloads: &[ChosenWorkload],
) -> String {
    let words = request.words;
    let mut sentences = cautions(request, runs, workloads);
    for (run_index, run) in runs.iter().enumerate() {
        let sources = all_sources(workloads).filter(|source| source.run_index == run_index);
        let measured_on = provenance(
            &run.results,
            sources.map(|source| source.sweep.runtime),
            words,
        );
        if runs.len() > 1 {
            sentences.push(format!("{}: {measured_on}", words.label(&run.name)));
        } else {
            sentences.push(measured_on);
        }
    }
    sentences.join(" ")
}

fn cautions(request: &Request, runs: &[Run], workloads: &[ChosenWorkload]) -> Vec<String> {
    let words = request.words;
    let is_timed = request.metrics.iter().any(|metric| metric.has_interval());
    let first_runtime = workloads[0].first_sweep().runtime;
    let mixes_runtimes = all_sources(workloads).any(|source| source.sweep.runtime != first_runtime);

    let mut cautions = Vec::new();
    if is_timed && runs.len() > 1 && !are_sides_of_a_gate(runs) {
        cautions.push(words.text("key-unpaired"));
    }
    if is_timed && mixes_runtimes {
        cautions.push(words.text("key-runtimes"));
    }
    if workloads
        .iter()
        .any(|workload| workload.has_differing_settings(runs))
    {
        cautions.push(words.text("key-workloads-differ"));
    }
    cautions
}

/// The two sides of a gate are separate runs, but they were timed side by side.
fn are_sides_of_a_gate(runs: &[Run]) -> bool {
    matches!(runs, [first, second] if first.results.paired_with == Some(second.results.run))
}
