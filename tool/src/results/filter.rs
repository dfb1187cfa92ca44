//! Patterns over case ids.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use super::CaseId;

/// The leading segments of an id, with `*` as a wildcard: `pool`, `pool/*/queue`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filter(String);

impl Filter {
    pub fn matches(&self, id: &CaseId) -> bool {
        let text = self.0.trim().trim_end_matches('/');
        let text =
            text.strip_suffix(&id.runtime.0).and_then(|it| it.strip_suffix('@')).unwrap_or(text);
        let (name, parts) = (id.name(), id.segments());
        let leads = |segments: Vec<&str>| {
            text.split('/').count() <= segments.len()
                && text
                    .split('/')
                    .zip(segments)
                    .all(|(pattern, name)| WildMatch::new_case_insensitive(pattern).matches(name))
        };
        // A name may itself hold a slash, so the id also matches as it is written.
        self.0 == name
            || leads(parts.iter().map(String::as_str).collect())
            || leads(name.split('/').collect())
    }

    /// Fails if it matches none of `ids`, naming the nearest filters that would.
    pub fn ensure_matches_any(&self, ids: &[CaseId]) -> Result<()> {
        if ids.iter().any(|id| self.matches(id)) { Ok(()) } else { Err(self.no_match(ids)) }
    }

    fn no_match(&self, ids: &[CaseId]) -> anyhow::Error {
        let depth = self.0.split('/').count().min(4);
        if let Some((stem, _)) = self.0.rsplit_once('/').filter(|_| depth == 4) {
            let stem = Self(stem.into());
            let sizes: BTreeSet<_> =
                ids.iter().filter(|id| stem.matches(id)).map(|id| &id.size).collect();
            if !sizes.is_empty() {
                let sizes: Vec<String> = sizes.iter().map(ToString::to_string).collect();
                return anyhow!(
                    "no case matches `{self}`; the sizes there are {}",
                    sizes.join(", ")
                );
            }
        }
        let mut near: Vec<String> = ids
            .iter()
            .map(|id| id.segments().into_iter().take(depth).collect::<Vec<_>>().join("/"))
            .collect();
        if depth == 1 {
            // A bare workload or variant name is the commonest slip.
            let ids = ids.iter().filter(|id| !id.family.is_empty());
            near.extend(ids.clone().map(|id| format!("{}/{}", id.family, id.workload)));
            near.extend(ids.map(|id| format!("{}/*/{}", id.family, id.variant)));
        }
        near.sort();
        near.dedup();
        near.sort_by_cached_key(|id| {
            let compared = if depth == 1 { id.rsplit('/').next().unwrap_or(id) } else { id };
            strsim::damerau_levenshtein(compared, &self.0)
        });
        near.truncate(3);
        anyhow!("no case matches `{self}`; the nearest are: {}", near.join(", "))
    }
}

impl From<String> for Filter {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl FromStr for Filter {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(Self(text.to_owned()))
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The ids that match any filter, or all of them if there is none.
pub fn select_from(ids: &[CaseId], filters: &[Filter]) -> Result<Vec<CaseId>> {
    filters.iter().try_for_each(|filter| filter.ensure_matches_any(ids))?;
    let wanted = |id: &&CaseId| filters.is_empty() || filters.iter().any(|f| f.matches(id));
    Ok(ids.iter().filter(wanted).cloned().collect())
}
