//! Which lines cost more, or less, than they did.

use std::collections::BTreeMap;

use crate::Site;

/// Each line whose amount has changed, with the change as its amount, the largest rise first.
///
/// A line is known by its text, since an edit moves the lines below it. One whose text is gone is
/// set against the new line that has its number.
pub fn changed_sites(before: &[Site], after: &[Site]) -> Vec<Site> {
    let key = |site: &Site| {
        (
            site.file.clone(),
            site.text.clone(),
            if site.text.is_empty() { site.line } else { 0 },
        )
    };
    let mut changes = BTreeMap::new();
    for site in after {
        changes
            .entry(key(site))
            .or_insert(Site {
                amount: 0.0,
                ..site.clone()
            })
            .amount += site.amount;
    }
    let is_in = |sites: &[Site], site: &Site| sites.iter().any(|it| key(it) == key(site));
    for site in before {
        let reworded = after.iter().find(|it| {
            (&it.file, it.line) == (&site.file, site.line)
                && !is_in(before, it)
                && !is_in(after, site)
        });
        changes
            .entry(key(reworded.unwrap_or(site)))
            .or_insert(Site {
                amount: 0.0,
                ..site.clone()
            })
            .amount -= site.amount;
    }
    let mut changes: Vec<Site> = changes
        .into_values()
        .filter(|it| it.amount.abs() > 1e-6)
        .collect();
    changes.sort_by(|a, b| b.amount.total_cmp(&a.amount));
    changes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_was_only_moved_or_reworded_is_not_blamed() {
        let site = |(line, text, amount): (u32, &str, f64)| Site {
            line,
            text: text.into(),
            amount,
            ..Site::default()
        };
        let before = [(1, "let a = f();", 900.0), (2, "g()", 500.0)].map(site);
        let after = [
            (1, "let b = f();", 900.0),
            (2, "b.clone();", 30.0),
            (3, "g()", 500.0),
        ]
        .map(site);
        assert_eq!(
            changed_sites(&before, &after),
            [site((2, "b.clone();", 30.0))]
        );
    }
}
