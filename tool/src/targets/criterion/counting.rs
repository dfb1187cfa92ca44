//! Counts many benches in one callgrind process, and keeps one's trouble from the others.

use std::time::Duration;

use anyhow::Result;

use super::calls::{self, Span, Steady};
use super::program::{Program, trouble};
use crate::results::{Case, Frames, Heap, InstructionCount, Seed};
use crate::targets::callgrind::Dump;

/// A bench with this many instructions an iteration is counted over the short span. The long one
/// would take callgrind ten seconds or more.
const COSTLY: f64 = 50e6;
/// No CPU does that many in less time.
pub const SHORTEST_COSTLY_ITERATION: Duration = Duration::from_millis(2);

/// The span that a case's count calls for, if it has one.
pub fn span_for(case: &Case) -> Option<Span> {
    let count = case.instructions.as_ref()?;
    let is_costly = count.frames.average(count.total) >= COSTLY;
    Some(if is_costly && count.frames == Span::SHORT_ITERATIONS { Span::Short } else { Span::Long })
}

/// Counts cases that are given in criterion's order.
pub fn count(
    program: &Program,
    cases: &mut [(&str, &mut Case)],
    span: Span,
    seed: Seed,
) -> Result<()> {
    if cases.is_empty() {
        return Ok(());
    }
    let ended = program.count(&Vec::from_iter(cases.iter().map(|it| it.0)), span, seed, &[])?;
    let (benches, sees_allocator) = calls::benches(ended.folder.path(), span)?;
    let is_whole = benches.len() == cases.len();
    if !is_whole && cases.len() > 1 {
        drop(ended);
        let (first, second) = cases.split_at_mut(cases.len() / 2);
        return count(program, first, span, seed).and_then(|()| count(program, second, span, seed));
    }
    let is_alone = cases.len() == 1;
    for (index, one) in cases.chunks_mut(1).enumerate() {
        let why = match if is_whole {
            benches[index].steady()?
        } else {
            Err("it does not call its `Bencher` once with criterion's own clock")
        } {
            Ok(steady) => {
                record(one[0].1, &steady, sees_allocator);
                continue;
            }
            // The threads may be those of an earlier bench, winding down.
            Err(calls::THREADS) if !is_alone => {
                count(program, one, span, seed)?;
                continue;
            }
            Err(why) => trouble(&ended)
                .map_or(why.into(), |it| format!("it does not run under valgrind: {it}")),
        };
        let case = &mut *one[0].1;
        (case.instructions, case.heap) = (None, None);
        case.work.iter_mut().for_each(|work| work.uncounted = Some(why.clone()));
    }
    Ok(())
}

fn record(case: &mut Case, Steady { last, before, iterations, .. }: &Steady, sees_allocator: bool) {
    let (frames, allocations) =
        (Frames(*iterations), |dump: &Dump| dump.allocations().map(|call| call.count).sum::<u64>());
    let total = last.total().saturating_sub(before.total()).max(1);
    let mut functions = last.functions();
    let share = total as f64 / last.total().max(1) as f64;
    functions.iter_mut().for_each(|it| it.instructions = (it.instructions as f64 * share) as u64);
    case.instructions =
        Some(InstructionCount { frames, operations: *iterations, total, functions });
    case.heap = sees_allocator.then(|| Heap {
        frames,
        allocations: Some(allocations(last).saturating_sub(allocations(before))),
        ..Heap::default()
    });
    case.work.iter_mut().for_each(|work| {
        work.uncounted = (!sees_allocator)
            .then(|| "its allocator is not the system's, so its allocations cannot be seen".into())
    });
}
