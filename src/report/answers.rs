//! Claims and questions in words: a verdict, and the numbers behind it.

use serde::Serialize;

use super::findings::size;
use super::format::{self, number, times};
use super::page::{Unity, anchor};
use super::text::{code, command, list};
use crate::analysis::{Answer, NOTICEABLE, Point, Reading, Spread, Sweep, Verdict, answer};
use crate::results::{Claim, FamilyInfo, Figure, Results, Rule};

/// The two lists stay apart: nobody should be shown refuting what no teacher said.
#[derive(Default, Serialize)]
pub struct Answers {
    pub claims: Vec<Entry>,
    pub questions: Vec<Entry>,
    pub unmeasured_claims: Vec<Unmeasured>,
    pub unmeasured_questions: Vec<Unmeasured>,
}

#[derive(Serialize)]
pub struct Entry {
    pub text: String,
    pub verdict: String,
    pub evidence: String,
    /// The section with the chart.
    anchor: String,
    unity: Unity,
}

#[derive(Serialize)]
pub struct Unmeasured {
    pub text: String,
    pub command: String,
}

impl Answers {
    pub fn of(results: &Results, sweeps: &[Sweep]) -> Self {
        let mut answers = Self::default();
        for family in &results.catalog.families {
            let own: Vec<&Sweep> =
                sweeps.iter().filter(|sweep| sweep.family.name == family.name).collect();
            for claim in &family.claims {
                let (answered, unmeasured) = match claim.rule {
                    Rule::Exceeds { .. } => (&mut answers.claims, &mut answers.unmeasured_claims),
                    _ => (&mut answers.questions, &mut answers.unmeasured_questions),
                };
                let text = claim.text.clone();
                match answer(&claim.rule, &own).and_then(|answer| words(&answer)) {
                    Some((verdict, evidence, sweep)) => {
                        answered.push(Entry {
                            text,
                            verdict,
                            evidence,
                            anchor: anchor(sweeps, sweep),
                            unity: (&claim.carry).into(),
                        });
                    }
                    None => unmeasured.push(Unmeasured {
                        text,
                        command: code(&measuring(results, family, claim)),
                    }),
                }
            }
        }
        answers
    }
}

fn measuring(results: &Results, family: &FamilyInfo, claim: &Claim) -> String {
    let filters =
        claim.workloads().into_iter().map(|workload| format!("{}/{workload}", family.name));
    command([results.build.program.clone(), "run".into()].into_iter().chain(filters))
}

/// The verdict, the evidence, and the workload whose chart shows it.
fn words<'a>(answer: &Answer<'a>) -> Option<(String, String, &'a Sweep<'a>)> {
    Some(match answer {
        Answer::Taught { ruling, by, tests, asides, is_partial } => {
            let mut sentences: Vec<String> = tests
                .iter()
                .map(|test| format!("In {}: {}.", span(test), turning(test, *by)))
                .collect();
            sentences.extend(asides.iter().map(|aside| format!("Even so, in {}.", span(aside))));
            sentences.push(format!("True means above {}×.", number(*by)));
            sentences.extend(is_partial.then(|| "Not every size was measured.".into()));
            (ruling.to_string(), sentences.join(" "), tests.first()?.sweep)
        }
        Answer::Costs(readings) => {
            let verdicts: Vec<Verdict> =
                readings.iter().map(|reading| Verdict::of(reading.largest().ratio)).collect();
            let is_shared = verdicts.iter().all(|verdict| *verdict == verdicts[0]);
            let verdict = if is_shared { verdicts.first()?.to_string() } else { "mixed".into() };
            (verdict, readings.iter().map(cost).collect::<Vec<_>>().join(" "), readings[0].sweep)
        }
        Answer::Matters(sweep, Spread { best, worst, gap, matters }) => {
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
                "At {}, the worst frame of {} takes {} against {} for {}, {} as long: {} of a 60 fps frame.",
                size(point.size, reading.sweep.workload),
                code(&contrast.variant),
                format::time(point.own),
                format::time(point.rival),
                code(&contrast.rival),
                times(point.ratio.value),
                format::share(point.own)
            );
            (
                yes_or_no((verdict != Verdict::Undecided).then_some(verdict == Verdict::Slower)),
                evidence,
                reading.sweep,
            )
        }
    })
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
            let ratios = reading.points.iter().map(|point| point.ratio.value);
            let mut ends = vec![
                times(ratios.clone().fold(f64::MAX, f64::min)),
                times(ratios.fold(0.0, f64::max)),
            ];
            ends.dedup();
            format!("{workload}, {variant} takes {} as long as {rival}", ends.join(" to "))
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
    for run in test.points.chunk_by(|a, b| a.exceeds(by) == b.exceeds(by)) {
        let (_, word) = outcomes
            .iter()
            .find(|(outcome, _)| *outcome == run[0].exceeds(by))
            .unwrap_or(&outcomes[1]);
        if run.len() == test.points.len() && run.len() > 1 {
            return format!("{word} at every size");
        }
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
    let extra = match case.operations_per_frame() {
        Some(operations) if verdict == Verdict::Slower && own > rival => format!(
            ": {} more, or {} of a frame, at {} {}s a frame",
            format::time(own - rival),
            format::share(own - rival),
            number(operations),
            workload.operation
        ),
        _ => format!(" ({verdict})"),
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
mod tests {
    use super::*;
    use crate::analysis::sweeps;
    use crate::invented::{case, results};
    use crate::results::{CaseId, Contrast, Quantity, Selection};

    /// The verdict on one claim, in a run where the variants that it suspects cost `factor(size)`
    /// times as much as all others, by every figure.
    fn verdict(
        family: &FamilyInfo,
        claim: &Claim,
        quick: bool,
        factor: impl Fn(u64) -> f64,
    ) -> Entry {
        let suspects: Vec<&str> = match &claim.rule {
            Rule::Exceeds { tests, .. } | Rule::Costs(tests) => {
                tests.iter().map(|test| &*test.variant).collect()
            }
            Rule::Spikes(Contrast { variant, .. }) => vec![variant],
            Rule::Matters { .. } => vec![&family.variants[1].name],
        };
        let invent = |id: &CaseId| {
            let cost =
                1000.0 * if suspects.contains(&&*id.variant) { factor(id.size.0) } else { 1.0 };
            let mut case = case(&id.to_string(), cost, cost as u64);
            case.work.as_mut().unwrap().quantities = vec![Quantity::new("bytes per second", cost)];
            case.frame_times = vec![vec![100, cost as u64]; 9];
            case
        };
        let filters = claim
            .workloads()
            .iter()
            .map(|name| format!("{}/{name}", family.name).parse().unwrap())
            .collect();
        let ids = Selection { filters, quick, ..Selection::default() }
            .resolve(&results([]).catalog)
            .unwrap();
        let results = results(ids.iter().map(invent));
        let Answers { claims, questions, .. } = Answers::of(&results, &sweeps(&results));
        claims.into_iter().chain(questions).find(|entry| entry.text == claim.text).unwrap()
    }

    #[test]
    fn every_verdict_flips_with_the_results() {
        let (catalog, mut taught) = (results([]).catalog, 0);
        for family in &catalog.families {
            for claim in &family.claims {
                let expected = match claim.rule {
                    Rule::Exceeds { .. } => ["confirmed", "refuted"],
                    Rule::Costs(_) => ["slower", "faster"],
                    Rule::Matters { .. } | Rule::Spikes(_) => ["yes", "no"],
                };
                taught += usize::from(expected[0] == "confirmed");
                let found =
                    [1000.0, 0.5].map(|factor| verdict(family, claim, false, |_| factor).verdict);
                assert_eq!(found, expected, "{}", claim.text);
            }
        }
        assert_eq!(taught, 6);
    }

    #[test]
    fn a_claim_can_depend_on_size_or_be_undecided() {
        let pool = &results([]).catalog.families[0];
        let list_is_slow = &pool.claims[3];
        let turns = verdict(pool, list_is_slow, false, |size| if size < 1000 { 1.0 } else { 9.0 });
        assert_eq!(turns.verdict, "depends");
        assert!(
            turns.evidence.contains("false at 10 and 100, true at 1,000 and 10,000 live bullets"),
            "{}",
            turns.evidence
        );
        assert_eq!(verdict(pool, list_is_slow, false, |_| 1.5).verdict, "undecided");
        assert_eq!(verdict(pool, list_is_slow, true, |_| 1.0).verdict, "undecided");
    }

    #[test]
    fn what_was_not_measured_gets_its_command() {
        let results = crate::invented::small_run();
        let unmeasured = Answers::of(&results, &sweeps(&results)).unmeasured_claims;
        assert_eq!(unmeasured.last().unwrap().command, "`patternbench run replay/record`");
    }
}
