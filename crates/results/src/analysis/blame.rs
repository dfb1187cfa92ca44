//! Finds the lines of code that cost more, or less, in one build than in another.

use std::collections::BTreeMap;

use crate::Site;

/// A change no larger than this is taken for a rounding error.
const ROUNDING_ERROR: f64 = 1e-6;

/// Identifies a line in both builds. It goes by the text, since an edit moves the lines below it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct LineKey<'a> {
    file: &'a str,
    text: &'a str,
    /// Only a line whose text is not known goes by its number.
    number: Option<u32>,
}

impl<'a> LineKey<'a> {
    fn of(site: &'a Site) -> Self {
        Self {
            file: &site.file,
            text: &site.text,
            number: site.text.is_empty().then_some(site.line),
        }
    }
}

/// Each line whose amount has changed, with the change as its amount, the largest rise first.
///
/// A line that was only moved is recognised by its text. One whose text is gone is set against the
/// new line that has its number.
pub fn changed_sites(before: &[Site], after: &[Site]) -> Vec<Site> {
    let mut changes: BTreeMap<LineKey, Site> = BTreeMap::new();
    for site in after {
        let change = changes
            .entry(LineKey::of(site))
            .or_insert_with(|| unchanged(site));
        change.amount += site.amount;
    }
    for site in before {
        let current_line = reworded(site, before, after).unwrap_or(site);
        let change = changes
            .entry(LineKey::of(current_line))
            .or_insert_with(|| unchanged(site));
        change.amount -= site.amount;
    }
    let mut changes: Vec<Site> = changes.into_values().collect();
    changes.retain(|change| change.amount.abs() > ROUNDING_ERROR);
    changes.sort_by(|a, b| b.amount.total_cmp(&a.amount));
    changes
}

fn unchanged(site: &Site) -> Site {
    Site {
        amount: 0.0,
        ..site.clone()
    }
}

/// The line that an edit made of `old`: its text is gone, and new text stands at its number.
fn reworded<'a>(old: &Site, before: &[Site], after: &'a [Site]) -> Option<&'a Site> {
    if has_line(after, old) {
        return None;
    }
    after
        .iter()
        .find(|new| new.file == old.file && new.line == old.line && !has_line(before, new))
}

fn has_line(sites: &[Site], wanted: &Site) -> bool {
    sites
        .iter()
        .any(|site| LineKey::of(site) == LineKey::of(wanted))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn site(line: u32, text: &str, amount: f64) -> Site {
        Site {
            line,
            text: text.into(),
            amount,
            ..Site::default()
        }
    }

    #[test]
    fn a_line_that_was_only_moved_or_reworded_is_not_blamed() {
        let before = [site(1, "let a = f();", 900.0), site(2, "g()", 500.0)];
        let after = [
            site(1, "let b = f();", 900.0),
            site(2, "b.clone();", 30.0),
            site(3, "g()", 500.0),
        ];
        assert_eq!(
            changed_sites(&before, &after),
            [site(2, "b.clone();", 30.0)]
        );
    }
}
