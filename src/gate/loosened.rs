//! Finds the limits that a change made easier to meet, so that a reviewer sees them.

use std::collections::BTreeMap;

use super::Config;
use super::gauge::{Gauge, LimitKey};
use crate::report::text::code;
use crate::results::CaseId;

/// A sentence for each limit or budget that is looser in `new` for any of `ids`.
pub fn loosened(old: &Config, new: &Config, ids: &[CaseId]) -> Vec<String> {
    let mut changes = BTreeMap::<String, Vec<&CaseId>>::new();
    for id in ids {
        for key in LimitKey::ALL {
            let (was, is) = (old.limit(id, key), new.limit(id, key));
            if is > was {
                changes
                    .entry(format!("the limit on {} went from {was} to {is}", key.name()))
                    .or_default()
                    .push(id);
            }
        }
        for gauge in Gauge::HEAP {
            let change = match (old.budget(id, gauge), new.budget(id, gauge)) {
                (Some(was), None) => format!("the budget of {was} {} is gone", gauge.name()),
                (Some(was), Some(is)) if is > was => {
                    format!("the budget for {} went from {was} to {is}", gauge.name())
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
