//! Writes results in the formats that other benchmark tools read.

use anyhow::Result;
use patternbench_results::analysis::{Estimate, Metric, TIME, Unit, sweeps};
use patternbench_results::{CaseId, Results};
use patternbench_text::{format, plain};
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

impl Format {
    pub fn render(self, results: &Results) -> Result<String> {
        let json = match self {
            Self::Csv => return crate::csv::render(results),
            Self::Bencher => bencher(&exported_cases(results)),
            Self::GithubBenchmark => github_benchmark(&exported_cases(results)),
        };
        Ok(serde_json::to_string_pretty(&json)?)
    }
}

struct ExportedCase<'a> {
    id: &'a CaseId,
    measures: Vec<Measure>,
}

struct Measure {
    metric: &'static Metric,
    estimate: Estimate,
}

/// Every case that did not fail, with those of its figures for which less is better.
fn exported_cases(results: &Results) -> Vec<ExportedCase<'_>> {
    let mut exported = Vec::new();
    for sweep in sweeps(results) {
        let metrics = Metric::all()
            .filter(|metric| metric.is_always_shown && metric.is_a_cost_in(sweep.workload));
        for rivals in &sweep.comparisons {
            for &case in &rivals.cases {
                if case.failure.is_some() {
                    continue;
                }
                let measure = |metric| {
                    let estimate = rivals.estimate(metric, case)?;
                    Some(Measure { metric, estimate })
                };
                let measures = metrics.clone().filter_map(measure).collect();
                exported.push(ExportedCase {
                    id: &case.id,
                    measures,
                });
            }
        }
    }
    exported
}

/// An object for each case, with an object for each of its metrics.
fn bencher(cases: &[ExportedCase]) -> Value {
    let mut benchmarks = Map::new();
    for case in cases {
        let mut measures = Map::new();
        for measure in &case.measures {
            let Estimate { value, low, high } = measure.estimate;
            if measure.metric == TIME && low == high {
                measures.insert("latency".into(), json!({ "value": value }));
            } else if measure.metric == TIME {
                let latency = json!({ "value": value, "lower_value": low, "upper_value": high });
                measures.insert("latency".into(), latency);
            } else {
                measures.insert(measure.metric.name.into(), json!({ "value": value }));
            }
        }
        benchmarks.insert(plain(&case.id.to_string()), Value::Object(measures));
    }
    Value::Object(benchmarks)
}

/// A flat list, with an entry for each metric of each case.
fn github_benchmark(cases: &[ExportedCase]) -> Value {
    let mut entries = Vec::new();
    for case in cases {
        for &Measure { metric, estimate } in &case.measures {
            // Entries are matched across runs by name alone, so the name carries the metric.
            let name = plain(&format!("{} {}", case.id, metric.name));
            let unit = match metric.unit {
                Unit::Nanos => "ns",
                Unit::Bytes => "bytes",
                Unit::Count => metric.name,
            };
            let mut entry = json!({ "name": name, "unit": unit, "value": estimate.value });
            if metric == TIME && estimate.low < estimate.high {
                let margin = (estimate.value - estimate.low).max(estimate.high - estimate.value);
                entry["range"] = format!("± {}", format::number(margin)).into();
            }
            entries.push(entry);
        }
    }
    Value::Array(entries)
}
