//! Patterns over case ids.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use crate::{CaseId, Terms};

/// The leading segments of an id, with `*` as a wildcard and in either letter case: `pool`,
/// `pool/*/queue`. A filter that is exactly a case's id takes that case alone.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Filter {
    text: String,
    /// Set by [`pin_to`](Self::pin_to), once the cases are known.
    is_exact: bool,
}

impl Filter {
    /// From here on, it matches one case alone if it is that case's id among `ids`.
    pub fn pin_to(&mut self, ids: &[CaseId]) {
        self.is_exact = ids.iter().any(|id| id.name() == self.text);
    }

    pub fn matches(&self, id: &CaseId) -> bool {
        let name = id.name();
        if self.is_exact || self.text == name {
            return self.text == name;
        }
        let text = self.text.trim().trim_end_matches('/');
        let text = text
            .strip_suffix(&id.runtime.0)
            .and_then(|it| it.strip_suffix('@'))
            .unwrap_or(text);
        let leads = |segments: Vec<&str>| {
            text.split('/').count() <= segments.len()
                && text
                    .split('/')
                    .zip(segments)
                    .all(|(pattern, name)| WildMatch::new_case_insensitive(pattern).matches(name))
        };
        // A name may itself hold a slash, so the id also matches as it is written.
        leads(id.segments().iter().map(String::as_str).collect())
            || leads(name.split('/').collect())
    }

    /// Fails if it matches none of `ids`, naming the nearest filters that would.
    pub fn ensure_matches_any(&self, ids: &[CaseId], terms: Terms) -> Result<()> {
        if ids.iter().any(|id| self.matches(id)) {
            Ok(())
        } else {
            Err(self.no_match(ids, terms))
        }
    }

    fn no_match(&self, ids: &[CaseId], terms: Terms) -> anyhow::Error {
        let case = terms.case;
        let depth = self.text.split('/').count().min(4);
        if let Some((stem, _)) = self.text.rsplit_once('/').filter(|_| depth == 4) {
            let stem = Self::from(stem.to_owned());
            let sizes: BTreeSet<_> = ids
                .iter()
                .filter(|id| stem.matches(id))
                .map(|id| &id.size)
                .collect();
            if !sizes.is_empty() {
                let sizes: Vec<String> = sizes.iter().map(ToString::to_string).collect();
                return anyhow!(
                    "no {case} matches `{self}`; the sizes there are {}",
                    sizes.join(", ")
                );
            }
        }
        let mut near: Vec<String> = ids
            .iter()
            .map(|id| {
                id.segments()
                    .into_iter()
                    .take(depth)
                    .collect::<Vec<_>>()
                    .join("/")
            })
            .collect();
        if depth == 1 {
            // A bare workload or variant name is the commonest slip.
            let ids = ids.iter().filter(|id| !id.family.is_empty());
            near.extend(
                ids.clone()
                    .map(|id| format!("{}/{}", id.family, id.workload)),
            );
            near.extend(ids.map(|id| format!("{}/*/{}", id.family, id.variant)));
        }
        near.sort();
        near.dedup();
        near.sort_by_cached_key(|id| {
            let compared = if depth == 1 {
                id.rsplit('/').next().unwrap_or(id)
            } else {
                id
            };
            strsim::damerau_levenshtein(compared, &self.text)
        });
        near.truncate(3);
        anyhow!(
            "no {case} matches `{self}`; the nearest are: {}",
            near.join(", ")
        )
    }
}

impl From<String> for Filter {
    fn from(text: String) -> Self {
        Self {
            text,
            is_exact: false,
        }
    }
}

impl From<Filter> for String {
    fn from(filter: Filter) -> Self {
        filter.text
    }
}

impl PartialEq for Filter {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl FromStr for Filter {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.to_owned().into())
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The ids that match any of `filters`, or all if there is none, less those that match any of `excluded`.
pub fn select_from(
    ids: &[CaseId],
    filters: &[Filter],
    excluded: &[Filter],
    terms: Terms,
) -> Result<Vec<CaseId>> {
    let pinned = |filters: &[Filter]| -> Result<Vec<Filter>> {
        let mut filters = filters.to_vec();
        for filter in &mut filters {
            filter.ensure_matches_any(ids, terms)?;
            filter.pin_to(ids);
        }
        Ok(filters)
    };
    let filters = pinned(filters)?;
    let excluded = pinned(excluded).context("--exclude has nothing to leave out")?;
    let is_wanted = |id: &&CaseId| {
        (filters.is_empty() || filters.iter().any(|filter| filter.matches(id)))
            && !excluded.iter().any(|filter| filter.matches(id))
    };
    let selected: Vec<CaseId> = ids.iter().filter(is_wanted).cloned().collect();
    ensure!(
        !selected.is_empty() || excluded.is_empty(),
        "--exclude leaves out every selected {}",
        terms.case
    );
    Ok(selected)
}
