//! Artefacts: the known ways in which a count can rise although the code does no more work.
//!
//! For each of them, this estimates the most that it can have added. If the count would be within
//! its limit without that much, the gate cannot be sure of a regression.

use std::collections::BTreeMap;

use patternbench_results::Case;
use patternbench_results::analysis::{INSTRUCTIONS, PEAK, is_known_not_to_vary, varies};

use super::Figures;
use crate::check::factor_from_to;
use crate::config::Percent;

/// The extra cost of not inlining a small function, as a share of its work. Up to 0.15
/// has been seen.
const CALL_OVERHEAD: f64 = 0.25;

/// The most instructions that alignment adds to one scan: about 20 bytes that are scanned one at a
/// time, at up to 8 instructions each.
const MOST_FOR_ALIGNMENT: f64 = 160.0;

/// A sentence on what may explain a count's rise past its limit, other than more work.
pub fn possible_artefact(figures: &Figures, limit: Percent, cores: usize) -> Option<&'static str> {
    let old = figures.old.median;
    let new = figures.new.median;
    if figures.metric == INSTRUCTIONS {
        let passes_without = |cost: f64| limit.allows(factor_from_to(old, new - cost));
        if passes_without(cost_of_lost_inlining(figures.old_case, figures.new_case)) {
            return Some(
                "Library code is inlined differently, as a new HashMap anywhere can cause",
            );
        }
        if passes_without(cost_of_alignment(figures.old_case, figures.new_case)) {
            return Some(
                "The rise is in scans such as memchr, whose cost follows a constant's address",
            );
        }
    }
    // Overlap can explain a higher peak only if both sides have threads. Without them, the old peak
    // cannot have been low by chance.
    if figures.metric == PEAK && has_threads(figures.old_case) && has_threads(figures.new_case) {
        let threads_at_once = cores.max(2) as f64;
        if limit.allows(factor_from_to(old * threads_at_once, new)) {
            return Some("The peak heap of several threads depends on how their work overlaps");
        }
    }
    None
}

fn has_threads(case: &Case) -> bool {
    case.heap.as_ref().is_some_and(|heap| heap.has_threads)
}

/// The most instructions per iteration that lost inlining can have added, in a case whose counts
/// vary.
///
/// Every `HashMap` of a program shares the hashing code. So adding one anywhere can stop the
/// compiler from inlining that code in the others. Functions of the standard library then appear on
/// one side only, and other functions lose about as many instructions as those contain.
fn cost_of_lost_inlining(old: &Case, new: &Case) -> f64 {
    // A count that varies is our only sign of a `HashMap`, and only a case with one on both sides can
    // lose inlining. If one side is known not to vary, the case has gained or lost its map, which is a
    // real change.
    let may_both_vary = !is_known_not_to_vary(old) && !is_known_not_to_vary(new);
    let either_varies = varies(old) || varies(new);
    if !(may_both_vary && either_varies) {
        return 0.0;
    }
    let old_costs = instructions_by_function(old);
    let new_costs = instructions_by_function(new);

    let mut in_functions_of_one_side_only = 0.0;
    let mut involves_hashing = false;
    for (function, cost) in old_costs.iter().chain(&new_costs) {
        let is_one_sided = old_costs.contains_key(function) != new_costs.contains_key(function);
        if is_one_sided && is_in_standard_library(function) {
            in_functions_of_one_side_only += cost;
            involves_hashing |= function.to_lowercase().contains("hash");
        }
    }
    if !involves_hashing {
        return 0.0;
    }

    let mut total_fall = 0.0;
    for (function, old_cost) in &old_costs {
        let new_cost = new_costs.get(function).unwrap_or(&0.0);
        total_fall += (old_cost - new_cost).max(0.0);
    }
    let moved = f64::min(in_functions_of_one_side_only, total_fall);
    moved * CALL_OVERHEAD
}

/// Each function's own instructions per iteration.
fn instructions_by_function(case: &Case) -> BTreeMap<&str, f64> {
    let mut costs = BTreeMap::new();
    if let Some(count) = &case.instructions {
        for cost in &count.functions {
            let per_iteration = count.iterations.average(cost.instructions);
            *costs.entry(cost.function.as_str()).or_default() += per_iteration;
        }
    }
    costs
}

fn is_in_standard_library(function: &str) -> bool {
    let path = function.trim_start_matches('<');
    ["std::", "core::", "alloc::", "hashbrown::"]
        .iter()
        .any(|prefix| path.starts_with(prefix))
}

/// The most instructions per iteration that another alignment can have added.
///
/// Any edit can move a constant, such as a benchmark's input, by a few bytes, and no repeat moves
/// it back. The same calls then scan more of its bytes one at a time.
fn cost_of_alignment(old: &Case, new: &Case) -> f64 {
    match (ScansPerIteration::of(old), ScansPerIteration::of(new)) {
        (Some(old), Some(new)) if old.calls == new.calls => {
            (new.instructions - old.instructions).clamp(0.0, new.calls * MOST_FOR_ALIGNMENT)
        }
        _ => 0.0,
    }
}

/// A case's use of functions, such as `memchr`, that go byte by byte up to an aligned address.
struct ScansPerIteration {
    calls: f64,
    instructions: f64,
}

impl ScansPerIteration {
    fn of(case: &Case) -> Option<Self> {
        let count = case.instructions.as_ref()?;
        let scans = count.scans?;
        Some(Self {
            calls: count.iterations.average(scans.calls),
            instructions: count.iterations.average(scans.instructions),
        })
    }
}
