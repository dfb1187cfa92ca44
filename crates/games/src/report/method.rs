//! What a report on game patterns says about its method and its limits.

use patternbench_report::Words;
use patternbench_results::analysis::Sweep;
use patternbench_results::{Instrument, Results};
use patternbench_text::capitalised;
use patternbench_text::format::number;

/// The ids of the messages on how the figures were made, for each instrument and runtime that ran.
pub fn paragraphs(results: &Results) -> Vec<String> {
    let instruments = &results.settings.instruments;
    let mut ids = vec!["method-answers".to_owned()];
    if results.cases.iter().any(|case| case.id.runtime.is_rust()) {
        ids.extend(
            instruments
                .iter()
                .map(|instrument| format!("method-{instrument}")),
        );
    }
    if has_csharp(results) {
        ids.push("method-csharp".into());
    }
    if instruments.contains(&Instrument::Time) {
        ids.push("method-ratios".into());
    }
    ids
}

/// The ids of the messages on what the numbers do not show.
pub fn limits(results: &Results) -> Vec<&'static str> {
    // Unity's garbage collector is Boehm's.
    let has_unitys_collector = results
        .cases
        .iter()
        .any(|case| case.id.runtime.has_boehms_collector());
    let mut ids = if has_unitys_collector {
        vec!["limits-csharp", "limits-incremental"]
    } else if has_csharp(results) {
        vec!["limits-csharp", "limits-other-collector"]
    } else {
        vec!["limits-rust"]
    };
    ids.extend([
        "limits-instantiate",
        "limits-machine",
        "limits-build",
        "limits-design",
    ]);
    ids
}

/// The id of the message on which languages were measured. It advises C# only where that can work.
pub fn scope(results: &Results) -> &'static str {
    if has_csharp(results) {
        "scope-csharp"
    } else if results
        .cases
        .iter()
        .any(|case| results.catalog.has_twin(&case.id))
    {
        "scope-rust"
    } else {
        "scope-no-twins"
    }
}

fn has_csharp(results: &Results) -> bool {
    results.cases.iter().any(|case| !case.id.runtime.is_rust())
}

/// A workload's parameters: "Capacity: 1,000; object bytes: 24".
pub fn parameters(sweep: &Sweep, words: Words) -> Option<String> {
    let mut parameters = Vec::new();
    for (name, &value) in &sweep.workload.parameters {
        // The size of an object is its size in Rust.
        if sweep.runtime.is_rust() || name != "object bytes" {
            parameters.push(format!("{}: {}", words.phrase(name), number(value)));
        }
    }
    (!parameters.is_empty()).then(|| capitalised(&parameters.join("; ")))
}
