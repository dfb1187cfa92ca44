//! Claims and questions: a verdict, and the numbers behind it.

use patternbench_results::analysis::{Metric, Sweep, Verdict};
use patternbench_results::game::{Claim, Compared, TERMS};

use super::finding::{Finding, Value, finding};
use super::workload::conditions;
use crate::analysis::advice::{NOTICEABLE, Spread};
use crate::analysis::claims::{Answer, Point, Reading, Ruling, answer};

pub struct Answered<'a> {
    pub claim: &'a Claim,
    pub verdict: Finding,
    /// Some of the workloads that a taught claim is about were not run, and the verdict does not say so.
    pub is_partial: bool,
    pub evidence: Vec<Finding>,
    /// The workloads and sizes that a taught claim was judged on. A question has none.
    pub judged_on: Vec<Finding>,
    /// The workload whose chart shows it.
    pub sweep: &'a Sweep<'a>,
}

/// What can be answered from one family's sweeps. What the run did not measure is left out.
pub fn answered<'a>(sweeps: &'a [Sweep<'a>]) -> Vec<Answered<'a>> {
    let all: Vec<&Sweep> = sweeps.iter().collect();
    sweeps[0]
        .family
        .game
        .claims
        .iter()
        .filter_map(|claim| Some(explain(claim, answer(&claim.rule, &all)?)))
        .collect()
}

fn explain<'a>(claim: &'a Claim, answer: Answer<'a>) -> Answered<'a> {
    let (mut judged_on, yes_or_no) = (Vec::new(), |it: Option<bool>| {
        it.map_or("undecided", |yes| if yes { "yes" } else { "no" })
    });
    let mut is_partial = false;
    let (verdict, evidence, sweep) = match answer {
        Answer::Taught {
            ruling,
            by,
            tests,
            asides,
        } => {
            let sizes = |test: &Reading| {
                Value::Sizes(
                    test.points.iter().map(|it| it.size.clone()).collect(),
                    String::new(),
                )
            };
            judged_on.extend(tests.iter().map(|test| finding!("judged-on", workload: Value::name(&test.contrast.workload), sizes: sizes(test))));
            let each = tests.iter().flat_map(|test| {
                // A count's two figures speak for themselves.
                let bar = against_the_bar(test, by)
                    .into_iter()
                    .filter(|_| test.contrast.is_of_time());
                [span(test)].into_iter().chain(bar)
            });
            let verdict = match ruling {
                Ruling::Confirmed => finding!("confirmed"),
                Ruling::Refuted => finding!("refuted"),
                Ruling::HoldsInPart => verdict_in_part(&tests, by, true),
                Ruling::FailsInPart => verdict_in_part(&tests, by, false),
                Ruling::Depends => finding!("depends"),
                Ruling::Undecided => finding!("undecided"),
            };
            let names_its_scope = matches!(ruling, Ruling::HoldsInPart | Ruling::FailsInPart);
            is_partial = tests.len() < claim.contrasts().len() && !names_its_scope;
            (
                verdict,
                each.chain(asides.iter().map(span))
                    .chain(conditions_of(&tests))
                    .collect(),
                tests[0].sweep,
            )
        }
        Answer::Costs(readings) => (
            how_much(&readings),
            readings
                .iter()
                .flat_map(cost)
                .chain(conditions_of(&readings))
                .collect(),
            readings[0].sweep,
        ),
        Answer::Matters(
            sweep,
            Spread {
                best, gap, matters, ..
            },
        ) => {
            let evidence = finding!("best-to-worst", size: Value::size(&best.id.size, sweep), time: Value::time(gap.0), share: Value::OfAFrame(gap.0), bar: Value::Share(NOTICEABLE));
            (finding!(yes_or_no(matters)), vec![evidence], sweep)
        }
        Answer::Spikes(reading) => {
            let (point, verdict) = (reading.largest(), Verdict::of(reading.largest().ratio));
            let evidence = about(
                &reading,
                finding!("spike", time: Value::time(point.own), share: Value::OfAFrame(point.own), other: Value::time(point.rival)),
            );
            (
                finding!(yes_or_no(
                    (verdict != Verdict::Undecided).then_some(verdict == Verdict::Slower)
                )),
                vec![evidence],
                reading.sweep,
            )
        }
    };
    Answered {
        claim,
        is_partial,
        verdict,
        evidence,
        judged_on,
        sweep,
    }
}

/// Names the first workload in which a claim is decided, and the sizes at which it is.
fn verdict_in_part(tests: &[Reading], bar: f64, holds: bool) -> Finding {
    let decided = |test: &Reading| test.sizes_with(Some(holds), bar);
    let test = tests
        .iter()
        .find(|test| !decided(test).is_empty())
        .expect("a size is decided");
    finding!(
        if holds { "holds-at" } else { "fails-at" },
        workload: Value::prose(&test.contrast.workload),
        sizes: Value::Sizes(decided(test), test.sweep.workload.size_unit.clone()),
    )
}

/// `finding`, with who is compared, where, and at the largest size.
fn about(reading: &Reading, mut finding: Finding) -> Finding {
    let pair = reading.contrast;
    let names = [
        ("workload", &pair.workload),
        ("who", &pair.variant),
        ("rival", &pair.rival),
    ];
    finding
        .values
        .extend(names.map(|(key, name)| (key, Value::name(name))));
    finding
        .values
        .push(("size", Value::size(reading.largest().size, reading.sweep)));
    finding
}

/// What the times behind an answer depend on, each once.
fn conditions_of(readings: &[Reading]) -> Vec<Finding> {
    let timed = readings.iter().filter(|it| it.contrast.is_of_time());
    let all: Vec<Finding> = timed
        .flat_map(|it| conditions(it.sweep, &[&it.contrast.variant, &it.contrast.rival]))
        .collect();
    all.iter()
        .enumerate()
        .filter(|&(at, it)| !all[..at].contains(it))
        .map(|(_, it)| it.clone())
        .collect()
}

/// What the variants cost at their largest sizes, in a few words.
fn how_much(readings: &[Reading]) -> Finding {
    let any = |verdict| {
        readings
            .iter()
            .any(|it| Verdict::of(it.largest().ratio) == verdict)
    };
    if any(Verdict::Slower) || any(Verdict::Faster) {
        finding!("times-the-time", ratios: range(readings.iter().map(Reading::largest)))
    } else {
        finding!(if any(Verdict::Undecided) {
            "too-close"
        } else {
            "level"
        })
    }
}

fn range<'a>(points: impl Iterator<Item = &'a Point<'a>>) -> Value {
    let (low, high) = points.fold((f64::MAX, 0.0), |(low, high), it| {
        (it.ratio.value.min(low), it.ratio.value.max(high))
    });
    Value::Ratios(low, high)
}

fn span(reading: &Reading) -> Finding {
    let (what, unit) = match &reading.figure {
        _ if reading.contrast.is_of_time() => {
            return about(
                reading,
                finding!("takes-against", ratios: range(reading.points.iter())),
            );
        }
        Compared::Metric(key) => Metric::named(key)
            .map(|it| (it.label(TERMS), it.unit))
            .expect("it was read"),
        Compared::Quantity(name) => (name.clone(), patternbench_results::analysis::Unit::Count),
    };
    let Point { own, rival, .. } = *reading.largest();
    about(
        reading,
        finding!("figure-against", what: Value::Prose(what), own: Value::Figure(unit, own), other: Value::Figure(unit, rival)),
    )
}

/// Where a test holds and where it does not.
fn against_the_bar(test: &Reading, by: f64) -> Vec<Finding> {
    let at = |(outcome, message)| {
        let sizes = test.sizes_with(outcome, by);
        (!sizes.is_empty()).then(|| finding!(message, bar: Value::Ratio(by), sizes: Value::Sizes(sizes, test.sweep.workload.size_unit.clone())))
    };
    [
        (Some(true), "over-the-bar"),
        (None, "near-the-bar"),
        (Some(false), "under-the-bar"),
    ]
    .into_iter()
    .filter_map(at)
    .collect()
}

fn cost(reading: &Reading) -> Vec<Finding> {
    let Point {
        own, rival, ratio, ..
    } = *reading.largest();
    let meaning = match Verdict::of(ratio) {
        Verdict::Slower if own > rival => Some(
            finding!("that-adds", time: Value::time(own - rival), share: Value::OfAFrame(own - rival)),
        ),
        Verdict::Undecided => Some(finding!("that-is-open")),
        _ => None,
    };
    let stated = if Verdict::of(ratio) == Verdict::Faster {
        finding!("costs-less", ratio: Value::Ratio(1.0 / ratio.value))
    } else {
        finding!("costs", ratio: Value::Ratio(ratio.value))
    };
    [about(reading, stated)]
        .into_iter()
        .chain(meaning)
        .collect()
}
