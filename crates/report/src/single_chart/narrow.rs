//! Narrows each workload to the cases that the user chose, and checks that all can be drawn.
//!
//! A chosen case that cannot be drawn is an error. Leaving it out would make a chart that looks
//! whole and is not.

use anyhow::{Result, bail, ensure};
use patternbench_results::Case;
use patternbench_results::analysis::{Comparison, Sweep, TIME, Unit};
use patternbench_text::{UserError, plural};

use super::{Kind, Request, all_sources};
use crate::chosen::ChosenWorkload;

/// Keeps the chosen cases, and the reference where a ratio needs it.
pub fn to_chosen_cases(
    request: &Request,
    workloads: &mut [ChosenWorkload],
    kind: Kind,
) -> Result<()> {
    let first_run = workloads[0].sources[0].run_index;
    let has_several_sources = all_sources(workloads).any(|source| source.run_index != first_run)
        || workloads.iter().any(|workload| workload.sources.len() > 1);
    for workload in workloads {
        for source in &mut workload.sources {
            ensure_comparable_between_variants(request, &source.sweep)?;
            narrow_sweep(request, &mut source.sweep, kind, has_several_sources)?;
        }
    }
    Ok(())
}

fn ensure_comparable_between_variants(request: &Request, sweep: &Sweep) -> Result<()> {
    for metric in request.metrics {
        if !metric.is_a_cost_in(sweep.workload) {
            let cause = format!(
                "the variants of {} played different numbers of {}s, so {} cannot be compared",
                sweep.name(),
                sweep.terms.iteration,
                metric.name
            );
            let remedy = "choose a workload that runs every variant for equally long";
            bail!(UserError::new(cause, remedy));
        }
    }
    Ok(())
}

/// `has_several_sources` says that the chart shows several runs, or one workload in several
/// runtimes.
fn narrow_sweep(
    request: &Request,
    sweep: &mut Sweep,
    kind: Kind,
    has_several_sources: bool,
) -> Result<()> {
    let name = sweep.name();
    let reference = if kind.is_ratio() {
        Some(find_reference(request, sweep)?)
    } else {
        None
    };
    for comparison in &mut sweep.comparisons {
        if let Some(reference) = reference {
            ensure!(
                comparison.case(reference).is_some(),
                "`{reference}` was not measured in {name} at size {}",
                comparison.size
            );
            comparison.reference = Some(reference);
        } else if has_several_sources {
            // This makes the intervals absolute.
            comparison.forget_the_reference();
        }
        comparison.cases.retain(|case| {
            request.cases.contains(&case.id) || reference == Some(case.id.variant.as_str())
        });
        for case in &comparison.cases {
            let Some(cause) = why_not_drawable(request, case, kind, &sweep.workload.operation)
            else {
                continue;
            };
            let remedy = if reference == Some(case.id.variant.as_str()) {
                "choose another --reference"
            } else {
                "leave it out"
            };
            bail!(UserError::new(cause, remedy));
        }
        if kind.is_ratio() && request.metrics.contains(&TIME) {
            ensure_ratios_of_time(comparison)?;
        }
    }
    Ok(())
}

/// An imported time with few samples can have an interval that reaches 0, and then has no ratio.
fn ensure_ratios_of_time(comparison: &Comparison) -> Result<()> {
    for case in &comparison.cases {
        let is_the_reference = comparison.reference == Some(case.id.variant.as_str());
        ensure!(
            is_the_reference || comparison.ratio_to_reference(case).is_some(),
            UserError::new(
                format!(
                    "{} has no ratio, since its time or the reference's is too uncertain",
                    case.id
                ),
                "take more samples, leave it out, or choose another --reference"
            )
        );
    }
    Ok(())
}

/// The variant of `sweep` that ratios are taken against.
fn find_reference<'a>(request: &Request, sweep: &Sweep<'a>) -> Result<&'a str> {
    let wanted = request.reference.unwrap_or(sweep.workload.first_variant());
    let variants = sweep.variants();
    let Some(&reference) = variants.iter().find(|&&variant| variant == wanted) else {
        bail!(
            "{} has no variant `{wanted}`; it has {}",
            sweep.name(),
            variants.join(", ")
        );
    };
    Ok(reference)
}

/// `operation` is the workload's word for one piece of its work.
fn why_not_drawable(request: &Request, case: &Case, kind: Kind, operation: &str) -> Option<String> {
    let id = &case.id;
    if let Some(reason) = &case.failure {
        return Some(format!("{id} failed ({reason})"));
    }
    // Only the bar of a count has room to say that some of the work was dropped.
    let has_a_time = request
        .metrics
        .iter()
        .any(|metric| metric.unit == Unit::Nanos);
    let can_show_drops = kind.is_bars() && !has_a_time;
    if case.dropped_share() > 0.0 && !can_show_drops {
        let operations = plural(operation);
        return Some(format!(
            "{id} dropped {operations}, so it cannot be compared"
        ));
    }
    for metric in request.metrics {
        if metric.of(case).is_none() {
            let reason = match case.why_missing(metric.instrument) {
                Some(missing) => missing.reason,
                None => "it was not measured".into(),
            };
            return Some(format!("{id} has no figure for {} ({reason})", metric.name));
        }
    }
    None
}
