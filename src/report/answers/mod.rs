//! Claims and questions in words: a verdict, and the numbers behind it.

use serde::Serialize;

use super::findings::{conditions, on_what_ran, size};
use super::format::{self, number, times};
use super::page::anchor;
use super::text::{code, list, plural};
use crate::analysis::{
    Answer, Estimate, NOTICEABLE, Point, Reading, Spread, Sweep, Verdict, answer,
};
use crate::results::{Figure, Results};

/// The two lists stay apart: nobody should be shown refuting what no teacher said. What the run
/// did not measure is in neither.
#[derive(Default, Serialize)]
pub struct Answers {
    pub claims: Vec<Entry>,
    pub questions: Vec<Entry>,
}

#[derive(Serialize)]
pub struct Entry {
    pub text: String,
    pub verdict: String,
    pub evidence: String,
    /// For a claim, the workloads and sizes that it was judged on.
    pub judged_on: String,
    /// The section with the chart.
    anchor: String,
    unity: Option<String>,
}

impl Answers {
    pub fn of(results: &Results, sweeps: &[Sweep]) -> Self {
        let mut answers = Self::default();
        for family in &results.catalog.families {
            let own: Vec<&Sweep> =
                sweeps.iter().filter(|sweep| sweep.family.name == family.name).collect();
            for claim in &family.claims {
                let Some(answer) = answer(&claim.rule, &own) else { continue };
                let Some((verdict, evidence, sweep)) = words(&answer) else { continue };
                let (list, judged_on) = match &answer {
                    Answer::Taught { tests, .. } => (
                        &mut answers.claims,
                        tests.iter().map(sizes_of).collect::<Vec<_>>().join("; "),
                    ),
                    _ => (&mut answers.questions, String::new()),
                };
                list.push(Entry {
                    text: claim.text.clone(),
                    verdict,
                    evidence: [evidence]
                        .into_iter()
                        .chain(conditions_of(&answer))
                        .collect::<Vec<_>>()
                        .join(" "),
                    judged_on,
                    anchor: anchor(sweeps, sweep),
                    unity: on_what_ran(sweep, &claim.in_unity),
                });
            }
        }
        answers
    }
}

/// "`steady` at 10 and 100".
fn sizes_of(reading: &Reading) -> String {
    let sizes = list(reading.points.iter().map(|point| number(point.size.0 as f64)));
    format!("{} at {sizes}", code(&reading.contrast.workload))
}

/// What the times behind an answer depend on, each once.
fn conditions_of(answer: &Answer) -> Vec<String> {
    let readings = match answer {
        Answer::Taught { tests: readings, .. } | Answer::Costs(readings) => &readings[..],
        Answer::Spikes(reading) => std::slice::from_ref(reading),
        Answer::Matters(..) => &[],
    };
    let mut found: Vec<String> = Vec::new();
    for Reading { contrast, sweep, .. } in
        readings.iter().filter(|it| it.contrast.figure == Figure::Time)
    {
        let mut own = conditions(sweep, &[&contrast.variant, &contrast.rival]);
        own.retain(|sentence| !found.contains(sentence));
        found.extend(own);
    }
    found
}

/// The verdict, the evidence, and the workload whose chart shows it.
fn words<'a>(answer: &Answer<'a>) -> Option<(String, String, &'a Sweep<'a>)> {
    Some(match answer {
        Answer::Taught { ruling, by, tests, asides } => {
            let mut sentences: Vec<String> = tests
                .iter()
                .map(|test| format!("In {}: {}.", span(test), turning(test, *by)))
                .collect();
            sentences.push(format!("True means above {}×.", number(*by)));
            sentences.extend(asides.iter().map(|aside| format!("Even so, in {}.", span(aside))));
            (ruling.to_string(), sentences.join(" "), tests.first()?.sweep)
        }
        Answer::Costs(readings) => {
            let evidence = readings.iter().map(cost).collect::<Vec<_>>().join(" ");
            (how_much(readings), evidence, readings.first()?.sweep)
        }
        Answer::Matters(sweep, Spread { best, worst, gap, matters, .. }) => {
            let evidence = format!(
                "From the best, {}, to the worst, {}, is {} a frame: {} of it, where we call {}% noticeable.",
                code(&best.id.variant),
                code(&worst.id.variant),
                format::time(gap.0),
                format::share(gap.0),
                number(NOTICEABLE * 100.0)
            );
            (yes_or_no(*matters), evidence, sweep)
        }
        Answer::Spikes(reading) => {
            let (point, contrast) = (reading.largest(), reading.contrast);
            let verdict = Verdict::of(point.ratio);
            let evidence = format!(
                "At {}, the worst frame of {} takes {}, or {} of a 60 fps frame, against {} for {}.",
                size(point.size, reading.sweep.workload),
                code(&contrast.variant),
                format::time(point.own),
                format::share(point.own),
                format::time(point.rival),
                code(&contrast.rival)
            );
            (
                yes_or_no((verdict != Verdict::Undecided).then_some(verdict == Verdict::Slower)),
                evidence,
                reading.sweep,
            )
        }
    })
}

/// What the variants cost at their largest sizes, in a few words.
fn how_much(readings: &[Reading]) -> String {
    let ratios = || readings.iter().map(|reading| reading.largest().ratio);
    let any = |verdict| ratios().any(|ratio| Verdict::of(ratio) == verdict);
    if any(Verdict::Slower) || any(Verdict::Faster) {
        format!("{} the time", range(ratios()))
    } else if any(Verdict::Undecided) {
        "too close to call".into()
    } else {
        "within 5%".into()
    }
}

/// "1.20× to 30.0×".
fn range(ratios: impl Iterator<Item = Estimate>) -> String {
    let (low, high) = ratios
        .fold((f64::MAX, 0.0), |(low, high), ratio| (ratio.value.min(low), ratio.value.max(high)));
    let mut ends = vec![times(low), times(high)];
    ends.dedup();
    ends.join(" to ")
}

fn yes_or_no(answer: Option<bool>) -> String {
    answer.map_or("undecided", |yes| if yes { "yes" } else { "no" }).into()
}

/// "`steady`, `array` takes 1.2× to 30× as long as `queue`".
fn span(reading: &Reading) -> String {
    let (contrast, point) = (reading.contrast, reading.largest());
    let (workload, variant, rival) =
        (code(&contrast.workload), code(&contrast.variant), code(&contrast.rival));
    let exact = |verb: &str, write: fn(f64) -> String, unit: &str| {
        let at = size(point.size, reading.sweep.workload);
        format!(
            "{workload} at {at}, {variant} {verb} {}{unit} and {rival} {}",
            write(point.own),
            write(point.rival)
        )
    };
    match &contrast.figure {
        Figure::Time => {
            let range = range(reading.points.iter().map(|point| point.ratio));
            format!("{workload}, {variant} takes {range} as long as {rival}")
        }
        Figure::BytesPerFrame => exact("allocates", format::bytes, " a frame"),
        Figure::PeakBytes => exact("holds", format::bytes, ""),
        Figure::Quantity(name) => exact("takes", number, &format!(" {name}")),
    }
}

/// Where a test holds and where it does not.
fn turning(test: &Reading, by: f64) -> String {
    let outcomes = [(Some(false), "false"), (None, "undecided"), (Some(true), "true")];
    let mut parts = Vec::new();
    for run in test.points.chunk_by(|a, b| a.ratio.exceeds(by) == b.ratio.exceeds(by)) {
        let (_, word) = outcomes
            .iter()
            .find(|(outcome, _)| *outcome == run[0].ratio.exceeds(by))
            .unwrap_or(&outcomes[1]);
        parts.push(format!(
            "{word} at {}",
            list(run.iter().map(|point| number(point.size.0 as f64)))
        ));
    }
    format!("{} {}", parts.join(", "), test.sweep.workload.size_unit)
}

fn cost(reading: &Reading) -> String {
    let (Point { size: at, case, own, rival, ratio }, contrast) =
        (reading.largest(), reading.contrast);
    let (workload, verdict) = (reading.sweep.workload, Verdict::of(*ratio));
    let extra = if verdict == Verdict::Slower && own > rival {
        // Where the size is itself the number of operations, it has been said.
        let rate = (case.operations_per_frame().filter(|&count| count != at.0 as f64))
            .map(|count| format!(", at {} {} a frame", number(count), plural(&workload.operation)));
        let (time, share) = (format::time(own - rival), format::share(own - rival));
        format!(": {time} more, or {share} of a frame{}", rate.unwrap_or_default())
    } else {
        format!(" ({verdict})")
    };
    format!(
        "In {} at {}, {} takes {} as long as {}{extra}.",
        code(&workload.name),
        size(*at, workload),
        code(&contrast.variant),
        times(ratio.value),
        code(&contrast.rival)
    )
}

#[cfg(test)]
mod tests;
