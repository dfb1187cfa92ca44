//! Finds the limits that a change made easier to meet, so that a reviewer sees them.

use std::collections::BTreeMap;

use patternbench_results::analysis::{Limit, Metric};
use patternbench_results::{CaseId, Instrument, Terms};
use patternbench_text::code;

use crate::Config;

/// A sentence for each limit or budget that is looser in `new` for any of `ids`.
pub fn loosened(old: &Config, new: &Config, ids: &[CaseId], terms: Terms) -> Vec<String> {
    let mut changes = BTreeMap::<String, Vec<&CaseId>>::new();
    let mut limits: Vec<Limit> = Metric::all().filter_map(|it| it.limit).collect();
    limits.sort_by_key(|limit| limit.key);
    limits.dedup();
    for id in ids {
        for &key in &limits {
            let (was, is) = (old.limit(id, key), new.limit(id, key));
            if is > was {
                changes
                    .entry(format!("the limit on {} went from {was} to {is}", key.key))
                    .or_default()
                    .push(id);
            }
        }
        for instrument in Instrument::ALL {
            if old.measures(id, instrument) && !new.measures(id, instrument) {
                changes
                    .entry(format!("`metrics` now leaves out {instrument}"))
                    .or_default()
                    .push(id);
            }
        }
        for metric in Metric::of_the_heap() {
            let change = match (old.budget(id, metric), new.budget(id, metric)) {
                (Some(was), None) => format!("the budget of {was} {} is gone", metric.label(terms)),
                (Some(was), Some(is)) if is > was => {
                    format!(
                        "the budget for {} went from {was} to {is}",
                        metric.label(terms)
                    )
                }
                _ => continue,
            };
            changes.entry(change).or_default().push(id);
        }
    }
    let sentence = |(change, ids): (String, Vec<&CaseId>)| match ids.len() - 1 {
        0 => format!("{change} for {}", code(&ids[0].to_string())),
        more => format!("{change} for {} and {more} more", code(&ids[0].to_string())),
    };
    changes.into_iter().map(sentence).collect()
}
