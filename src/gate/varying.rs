//! Counts that vary from process to process, as those of a `HashMap` do with its random keys.
//!
//! A count that has not changed costs nothing more. One that has is counted again, and if the
//! repeats differ, the case is judged against their spread.

use std::collections::HashMap;

use anyhow::Result;

use super::Config;
use super::gauge::{Gauge, LimitKey};
use super::outcome::{Outcome, factor};
use crate::analysis::median;
use crate::measure::{Repeats, Worker, repeat};
use crate::report::text::{code, list};
use crate::results::{Case, CaseId, Results};

/// Instructions move with any change of path, so a few equal counts show that a case is steady.
const STEADY_INSTRUCTIONS: usize = 3;
const VARYING_INSTRUCTIONS: usize = 16;
/// A table may grow in one process out of many, so the heap takes more to be sure of.
const STEADY_HEAPS: usize = 3;
const VARYING_HEAPS: usize = 40;
/// From this many counts, the old side's own spread is known.
const KNOWN_SPREAD: usize = 10;

/// One figure of one case, from each process that counted it.
pub struct Counts {
    pub median: f64,
    low: f64,
    high: f64,
    processes: usize,
    /// Enough processes were counted to show how far it varies.
    pub is_spread_known: bool,
}

impl Counts {
    pub fn of(case: &Case, gauge: Gauge) -> Option<Self> {
        let mut all: Vec<f64> =
            [gauge.read(case)?].into_iter().chain(gauge.read_repeats(case)).collect();
        let median = median(&mut all);
        let is_spread_known = all.len() >= KNOWN_SPREAD || is_steady(case);
        Some(Self {
            is_spread_known,
            median,
            low: all[0],
            high: all[all.len() - 1],
            processes: all.len(),
        })
    }

    fn spread(&self) -> f64 {
        self.high - self.low
    }

    /// Whether chance cannot explain the gap from `old`. Between steady counts, it explains none.
    pub fn is_apart_from(&self, old: &Self) -> bool {
        // A stored count may itself have been a rare one, beyond all that are seen now.
        let reach =
            if old.is_spread_known { old.spread() } else { 1.5 * self.spread().max(old.spread()) };
        (self.median - old.median).abs() > reach
    }
}

fn varies(case: &Case, gauges: &[Gauge]) -> bool {
    gauges
        .iter()
        .any(|gauge| gauge.read_repeats(case).iter().any(|&again| Some(again) != gauge.read(case)))
}

fn varies_at_all(case: &Case) -> bool {
    varies(case, &Gauge::HEAP) || varies(case, &[Gauge::Instructions])
}

fn is_steady(case: &Case) -> bool {
    !case.more_instructions.is_empty() && !varies_at_all(case)
}

/// Finds the spread of a user's own cases, so that stored results can be judged by it later.
pub fn find_own_spreads(results: &mut Results, worker: &Worker) -> Result<()> {
    let stages: [fn(&Case) -> Option<Repeats>; 4] = [
        |_| Some(Repeats::Instructions(2)),
        |case| varies_at_all(case).then_some(Repeats::Instructions(VARYING_INSTRUCTIONS)),
        // Without instructions to tell, only many heap counts can.
        |case| case.instructions.is_none().then_some(Repeats::Heap(KNOWN_SPREAD)),
        |case| varies_at_all(case).then_some(Repeats::Heap(VARYING_HEAPS)),
    ];
    let Results { catalog, cases, .. } = results;
    let is_own = |case: &&Case| catalog.variant(&case.id).is_some_and(|it| !it.builtin);
    stages.iter().try_for_each(|stage| {
        repeat(worker, cases, |case| Some(case).filter(is_own).and_then(stage))
    })
}

/// The side that the new results are compared with. It has a worker if it can be measured again.
pub type OldSide<'a> = (&'a mut Results, Option<&'a Worker>);

/// Counts again, on both sides, whatever has changed or broken a budget.
pub fn find_spreads(
    new: &mut Results,
    worker: &Worker,
    mut old: Option<OldSide>,
    config: &Config,
) -> Result<()> {
    type Stage = fn(Option<&Case>, &Case, &Config) -> Option<Repeats>;
    for stage in [changed_instructions as Stage, varying_instructions, doubtful_heap, doubtful_heap]
    {
        let before: HashMap<&CaseId, &Case> =
            old.iter().flat_map(|(old, _)| &old.cases).map(|case| (&case.id, case)).collect();
        let plan = |case: &Case| {
            Some((case.id.clone(), stage(before.get(&case.id).copied(), case, config)?))
        };
        let wanted: HashMap<CaseId, Repeats> = new.cases.iter().filter_map(plan).collect();
        repeat(worker, &mut new.cases, |case| wanted.get(&case.id).copied())?;
        if let Some((old, Some(worker))) = &mut old {
            repeat(worker, &mut old.cases, |case| wanted.get(&case.id).copied())?;
        }
    }
    Ok(())
}

/// A change of under a tenth of the limit is no sign of a spread that could matter.
fn changed_instructions(old: Option<&Case>, new: &Case, config: &Config) -> Option<Repeats> {
    let change = factor(old?.instructions_per_frame()?, new.instructions_per_frame()?) - 1.0;
    let limit = config.limit(&new.id, LimitKey::Instructions).factor() - 1.0;
    (change.abs() > limit / 10.0).then_some(Repeats::Instructions(STEADY_INSTRUCTIONS))
}

fn varying_instructions(old: Option<&Case>, new: &Case, _: &Config) -> Option<Repeats> {
    let varying = [old?, new].iter().any(|case| varies(case, &[Gauge::Instructions]));
    varying.then_some(Repeats::Instructions(VARYING_INSTRUCTIONS))
}

fn doubtful_heap(old: Option<&Case>, new: &Case, config: &Config) -> Option<Repeats> {
    let (mut has_changed, mut would_fail) = (false, false);
    for gauge in Gauge::HEAP {
        let is = gauge.read(new)?;
        would_fail |= config.budget(&new.id, gauge).is_some_and(|budget| is > budget);
        if let Some(was) = old.and_then(|old| gauge.read(old)) {
            has_changed |= is != was;
            would_fail |= !config.limit(&new.id, gauge.limit()).allows(factor(was, is));
        }
    }
    let mut sides = old.into_iter().chain([new]);
    let varying = sides.any(varies_at_all);
    // A case that has had its time is not asked again.
    let has_had_many = 1 + new.more_heaps.len() > STEADY_HEAPS;
    match () {
        () if has_had_many => None,
        () if varying || would_fail && !is_steady(new) => Some(Repeats::Heap(VARYING_HEAPS)),
        () => (has_changed || would_fail).then_some(Repeats::Heap(STEADY_HEAPS)),
    }
}

/// Says which cases vary, and how far.
pub fn note_spreads(new: &Results, outcome: &mut Outcome) {
    let sentence = |case: &Case| {
        let ranges = Gauge::HEAP.into_iter().chain([Gauge::Instructions]).filter_map(|gauge| {
            let it = Counts::of(case, gauge).filter(|it| it.spread() > 0.0)?;
            let [low, high] = gauge.write_apart([it.low, it.high]);
            Some(format!("{} from {low} to {high} in {} processes", gauge.name(), it.processes))
        });
        Some(list(ranges))
            .filter(|ranges| !ranges.is_empty())
            .map(|it| format!("{}: {it}", code(&case.id.to_string())))
    };
    let heading =
        "Counts that vary between processes (a rise must also be larger than that spread)";
    outcome.note(heading, new.cases.iter().filter_map(sentence));
}
