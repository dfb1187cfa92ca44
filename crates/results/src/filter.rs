//! The patterns with which a user chooses cases by their ids, such as `pool/*/queue`.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use crate::{CaseId, SizeName, Terms};

/// A full id has a family, a workload, a variant and a size.
const SEGMENTS_OF_AN_ID: usize = 4;

/// How many other filters are suggested in place of one that matches nothing.
const SUGGESTIONS: usize = 3;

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
    /// If the filter is exactly the name of one of `ids`, makes it match that name alone, and not
    /// the longer ids that begin with it.
    pub fn pin_to(&mut self, ids: &[CaseId]) {
        self.is_exact = ids.iter().any(|id| id.name() == self.text);
    }

    /// Whether the filter takes this case.
    pub fn matches(&self, id: &CaseId) -> bool {
        let name = id.name();
        if self.text == name {
            return true;
        }
        if self.is_exact {
            return false;
        }
        let pattern = self.pattern_for(id);
        // A segment may itself hold a slash, so the id also matches as it is written.
        matches_start(pattern, id.segments().iter().map(String::as_str))
            || matches_start(pattern, name.split('/'))
    }

    /// The filter without a final slash, and without its `@runtime` if that is the runtime of `id`.
    fn pattern_for(&self, id: &CaseId) -> &str {
        let text = self.text.trim().trim_end_matches('/');
        let without_runtime = text
            .strip_suffix(&id.runtime.0)
            .and_then(|rest| rest.strip_suffix('@'));
        without_runtime.unwrap_or(text)
    }

    pub(crate) fn matches_any(&self, ids: &[CaseId]) -> bool {
        ids.iter().any(|id| self.matches(id))
    }

    /// Fails if it matches none of `ids`, naming the nearest filters that would.
    pub fn ensure_matches_any(&self, ids: &[CaseId], terms: Terms) -> Result<()> {
        if self.matches_any(ids) {
            return Ok(());
        }
        let case = terms.case;
        let sizes = self.sizes_that_would_match(ids);
        if !sizes.is_empty() {
            let sizes = sizes.join(", ");
            bail!("no {case} matches `{self}`; the sizes there are {sizes}");
        }
        let nearest = self.nearest_filters(ids).join(", ");
        bail!("no {case} matches `{self}`; the nearest are: {nearest}")
    }

    /// How many segments of an id the filter gives.
    fn depth(&self) -> usize {
        self.text.split('/').count().min(SEGMENTS_OF_AN_ID)
    }

    /// If the filter ends in a size: the sizes of the cases that the rest of it matches.
    fn sizes_that_would_match(&self, ids: &[CaseId]) -> Vec<String> {
        if self.depth() < SEGMENTS_OF_AN_ID {
            return Vec::new();
        }
        let Some((without_size, _)) = self.text.rsplit_once('/') else {
            return Vec::new();
        };
        let without_size = Self::from(without_size.to_owned());
        let matching = ids.iter().filter(|id| without_size.matches(id));
        let sizes: BTreeSet<&SizeName> = matching.map(|id| &id.size).collect();
        sizes.iter().map(ToString::to_string).collect()
    }

    /// The filters that match some of `ids` and are spelt most like this one, the nearest first.
    fn nearest_filters(&self, ids: &[CaseId]) -> Vec<String> {
        let depth = self.depth();
        let is_one_word = depth == 1;
        let mut candidates = Vec::new();
        for id in ids {
            let mut segments = id.segments();
            segments.truncate(depth);
            candidates.push(segments.join("/"));
            // The commonest mistake is to give the name of a workload or a variant alone.
            if is_one_word && !id.family.is_empty() {
                candidates.push(format!("{}/{}", id.family, id.workload));
                candidates.push(format!("{}/*/{}", id.family, id.variant));
            }
        }
        candidates.sort();
        candidates.dedup();
        candidates.sort_by_cached_key(|candidate| {
            let compared = if is_one_word {
                last_segment(candidate)
            } else {
                candidate
            };
            strsim::damerau_levenshtein(compared, &self.text)
        });
        candidates.truncate(SUGGESTIONS);
        candidates
    }
}

/// Whether each segment of `pattern` matches the one at the same place in `segments`.
fn matches_start<'a>(pattern: &str, mut segments: impl Iterator<Item = &'a str>) -> bool {
    pattern.split('/').all(|wanted| {
        let Some(segment) = segments.next() else {
            return false;
        };
        WildMatch::new_case_insensitive(wanted).matches(segment)
    })
}

fn last_segment(text: &str) -> &str {
    text.rsplit('/').next().unwrap_or(text)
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

/// The ids that match any of `filters` and none of `excluded`. With no filter, every id matches.
///
/// Fails if one of the filters matches nothing, or if `excluded` leaves nothing.
pub fn select_from(
    ids: &[CaseId],
    filters: &[Filter],
    excluded: &[Filter],
    terms: Terms,
) -> Result<Vec<CaseId>> {
    let filters = check_and_pin(filters, ids, terms)?;
    let excluded =
        check_and_pin(excluded, ids, terms).context("--exclude has nothing to leave out")?;
    let mut selected = Vec::new();
    for id in ids {
        let is_wanted = filters.is_empty() || any_matches(&filters, id);
        if is_wanted && !any_matches(&excluded, id) {
            selected.push(id.clone());
        }
    }
    ensure!(
        !selected.is_empty() || excluded.is_empty(),
        "--exclude leaves out every selected {}",
        terms.case
    );
    Ok(selected)
}

/// Whether any of `filters` takes this case.
pub(crate) fn any_matches(filters: &[Filter], id: &CaseId) -> bool {
    filters.iter().any(|filter| filter.matches(id))
}

/// Copies of `filters` that are pinned to `ids`. Fails if one of them matches nothing.
fn check_and_pin(filters: &[Filter], ids: &[CaseId], terms: Terms) -> Result<Vec<Filter>> {
    let mut pinned = filters.to_vec();
    for filter in &mut pinned {
        filter.ensure_matches_any(ids, terms)?;
        filter.pin_to(ids);
    }
    Ok(pinned)
}
