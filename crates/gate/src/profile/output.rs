//! What `profile` prints.

use std::collections::BTreeMap;

use patternbench_results::analysis::{C_ALLOCATIONS, INSTRUCTIONS, Metric};
use patternbench_results::{Site, Terms};
use patternbench_text::format::number;
use patternbench_text::{capitalised, plain};

const MOST_ROWS: usize = 12;

/// One metric of a case, by line.
pub struct Cost {
    pub metric: &'static Metric,
    pub sites: Vec<Site>,
}

/// With `are_changes`, the amounts are new less old.
pub fn summary(costs: &[Cost], terms: Terms, are_changes: bool) -> String {
    let mut parts = Vec::new();
    for Cost { metric, sites } in costs {
        let label = capitalised(&metric.label(terms));
        if *metric == INSTRUCTIONS {
            let mut functions = BTreeMap::<String, f64>::new();
            for site in sites {
                let name = format!("{}  in {}", site.function, site.file);
                *functions.entry(name).or_default() += site.amount;
            }
            parts.push(table(
                &format!("{label} by function"),
                functions.into_iter().collect(),
                are_changes,
            ));
        }
        // Most programs have no C code.
        if *metric != C_ALLOCATIONS || !sites.is_empty() {
            let row = |site: &Site| {
                (
                    format!("{}:{}  {:.70}", site.file, site.line, site.text),
                    site.amount,
                )
            };
            parts.push(table(
                &format!("{label} by line"),
                sites.iter().map(row).collect(),
                are_changes,
            ));
        }
    }
    parts.push("What a library does is charged to the line of yours that calls it.".into());
    parts.join("\n\n")
}

fn table(heading: &str, mut rows: Vec<(String, f64)>, are_changes: bool) -> String {
    rows.retain(|(_, amount)| amount.abs() > 1e-6);
    rows.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    let mut text = format!(
        "{heading}{}:",
        if are_changes { ", new less old" } else { "" }
    );
    if rows.is_empty() {
        text += " none seen";
    }
    for (name, amount) in rows.iter().take(MOST_ROWS) {
        let sign = match (*amount < 0.0, are_changes) {
            (true, _) => "-",
            (false, true) => "+",
            (false, false) => "",
        };
        text += &format!(
            "\n{:>14}  {}",
            format!("{sign}{}", number(amount.abs())),
            plain(name)
        );
    }
    text
}
