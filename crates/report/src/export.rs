//! Results in the forms that other tools read.

use anyhow::Result;
use patternbench_results::analysis::{Comparison, Estimate, Metric, Unit, sweeps};
use patternbench_results::{Case, Results, WorkloadInfo};
use patternbench_text::plain;
use serde_json::{Map, Value, json};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// Bencher Metric Format, for its `json` adapter
    Bencher,
    /// github-action-benchmark's `customSmallerIsBetter`
    GithubBenchmark,
    /// The same as results.csv
    Csv,
}

/// A case, among its rivals.
type Placed<'a> = (&'a Comparison<'a>, &'a Case, &'a WorkloadInfo);

/// The measured figures of a case, each with its name and unit.
fn figures(
    (rivals, case, workload): Placed,
) -> impl Iterator<Item = (&'static str, &'static str, Estimate)> {
    let unit = |metric: &Metric| match metric.unit {
        Unit::Nanos => "ns",
        Unit::Bytes => "bytes",
        Unit::Count => metric.name,
    };
    Metric::all()
        .filter(|it| it.is_shown && it.is_a_cost_in(workload))
        .filter_map(move |it| Some((it.name, unit(it), rivals.figure(it, case)?)))
}

impl Format {
    pub fn render(self, results: &Results) -> Result<String> {
        let sweeps = sweeps(results);
        let cases = (sweeps.iter().flat_map(|sweep| {
            sweep
                .comparisons
                .iter()
                .map(|rivals| (rivals, sweep.workload))
        }))
        .flat_map(|(rivals, workload)| {
            rivals
                .cases
                .iter()
                .map(move |&case| (rivals, case, workload))
        })
        .filter(|(_, case, _)| case.failure.is_none());
        let value = match self {
            Self::Csv => return super::csv::render(results),
            Self::Bencher => Value::Object(
                cases
                    .map(|case| (plain(&case.1.id.to_string()), bencher(case)))
                    .collect(),
            ),
            Self::GithubBenchmark => cases.flat_map(github_benchmark).collect(),
        };
        Ok(serde_json::to_string_pretty(&value)?)
    }
}

fn bencher(case: Placed) -> Value {
    let measure = |(name, _, Estimate { value, low, high }): (&str, _, _)| match name {
        "time" => (
            "latency".into(),
            json!({ "value": value, "lower_value": low, "upper_value": high }),
        ),
        _ => (name.into(), json!({ "value": value })),
    };
    Value::Object(figures(case).map(measure).collect::<Map<_, _>>())
}

/// Entries are matched across runs by name alone, so the name carries the metric.
fn github_benchmark(case: Placed) -> impl Iterator<Item = Value> {
    figures(case).map(move |(name, unit, Estimate { value, low, high })| {
        let mut entry =
            json!({ "name": plain(&format!("{} {name}", case.1.id)), "unit": unit, "value": value });
        if name == "time" {
            entry["range"] =
                format!("± {}", patternbench_text::format::number((value - low).max(high - value))).into();
        }
        entry
    })
}
