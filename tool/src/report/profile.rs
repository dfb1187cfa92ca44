//! What `profile` prints.

use std::collections::BTreeMap;

use crate::results::Site;
use crate::text::format::number;
use crate::text::plain;

const MOST_ROWS: usize = 12;

/// `sites` are of instructions and of allocations. With `are_changes`, they are new less old.
pub fn summary(
    [instructions, allocations]: &[Vec<Site>; 2],
    step: &str,
    are_changes: bool,
) -> String {
    let line =
        |site: &Site| (format!("{}:{}  {:.70}", site.file, site.line, site.text), site.amount);
    let mut functions = BTreeMap::<String, f64>::new();
    for site in instructions {
        *functions.entry(format!("{}  in {}", site.function, site.file)).or_default() +=
            site.amount;
    }
    let tables = [
        ("Instructions", "function", functions.into_iter().collect()),
        ("Instructions", "line", instructions.iter().map(line).collect()),
        ("Allocations", "line", allocations.iter().map(line).collect()),
    ];
    let table = |(what, by, mut rows): (&str, &str, Vec<(String, f64)>)| {
        rows.retain(|(_, amount)| amount.abs() > 1e-6);
        rows.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let sign = |amount: f64| {
            if amount < 0.0 {
                "-"
            } else if are_changes {
                "+"
            } else {
                ""
            }
        };
        let each = rows.iter().take(MOST_ROWS).map(|(name, amount)| {
            format!(
                "\n{:>14}  {}",
                format!("{}{}", sign(*amount), number(amount.abs())),
                plain(name)
            )
        });
        let (change, none) = (
            if are_changes { ", new less old" } else { "" },
            if rows.is_empty() { " none seen" } else { "" },
        );
        format!("{what} per {step} by {by}{change}:{none}{}", each.collect::<String>())
    };
    tables.map(table).join("\n\n")
        + "\n\nWhat a library does is charged to the line of yours that calls it."
}
