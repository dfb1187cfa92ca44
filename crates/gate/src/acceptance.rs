//! `[[accept]]` entries, and which of them are in force.
//!
//! An entry that stayed in force would hide the next regression in the same cases. So each one
//! covers only the change that adds it, and is spent once that change is the base.

use patternbench_results::analysis::Limit;
use patternbench_results::{CaseId, Filter, Terms};
use patternbench_text::code;
use toml::Spanned;

use crate::Config;
use crate::values::{Accept, Change};

#[derive(Default)]
pub struct Acceptances<'a> {
    in_force: Vec<Grant<'a>>,
    /// A sentence for each part of an entry that is not in force.
    pub spent: Vec<String>,
}

/// One filter of one entry. They are spent one by one, so that adding a filter to an old entry
/// does not revive the others.
struct Grant<'a> {
    entry: &'a Spanned<Accept>,
    filter: Option<&'a Filter>,
}

impl<'a> Grant<'a> {
    fn all(config: &'a Config) -> Vec<Self> {
        let of_entry = |entry: &'a Spanned<Accept>| match &entry.get_ref().cases {
            Some(cases) => cases
                .filters()
                .iter()
                .map(|it| Self {
                    entry,
                    filter: Some(it),
                })
                .collect(),
            None => vec![Self {
                entry,
                filter: None,
            }],
        };
        config.accept.iter().flat_map(of_entry).collect()
    }

    fn accept(&self) -> &'a Accept {
        self.entry.get_ref()
    }

    fn is_like(&self, other: &Grant) -> bool {
        (self.accept().change, self.filter) == (other.accept().change, other.filter)
    }
}

impl<'a> Acceptances<'a> {
    /// Against a git ref: what the ref's own file does not have. Each of its grants spends one of
    /// ours, even if that has been reworded.
    pub fn since(config: &'a Config, base: &Config) -> Self {
        let (mut in_force, mut spent) = (Grant::all(config), Vec::new());
        let mut reworded = Grant::all(base);
        let mut spend = |is_match: &dyn Fn(&Grant) -> bool| {
            let place = in_force.iter().position(is_match);
            spent.extend(place.map(|place| in_force.remove(place)));
            place.is_some()
        };
        reworded.retain(|old| {
            !spend(&|new| new.is_like(old) && new.accept().reason == old.accept().reason)
        });
        for old in &reworded {
            spend(&|new| new.is_like(old));
        }
        let why = "the base accepts this too, so it is spent. Delete it, or keep it and add a second entry to accept more";
        Self::new(config, in_force, &spent, why)
    }

    /// Against stored results: the entries that name them. A removal can hide nothing later.
    pub fn for_baseline(config: &'a Config, started: &str) -> Self {
        let applies = |grant: &Grant| match &grant.accept().baseline {
            Some(named) => named == started,
            None => grant.accept().change == Change::Removal,
        };
        let (in_force, spent): (_, Vec<_>) = Grant::all(config).into_iter().partition(applies);
        let why = format!("to apply it to this baseline, give it `baseline = \"{started}\"`");
        Self::new(config, in_force, &spent, &why)
    }

    fn new(config: &Config, in_force: Vec<Grant<'a>>, spent: &[Grant], why: &str) -> Self {
        let sentence = |grant: &Grant| {
            let filter = grant
                .filter
                .map(|filter| format!(", {}", code(&filter.to_string())));
            format!(
                "line {}{}: {why}",
                config.line(grant.entry),
                filter.unwrap_or_default()
            )
        };
        Self {
            in_force,
            spent: spent.iter().map(sentence).collect(),
        }
    }

    /// Also lists the accepted regressions whose filter is mistyped.
    pub fn checked(mut self, config: &Config, whole_suite: &[CaseId], terms: Terms) -> Self {
        let regressions = self
            .in_force
            .iter()
            .filter(|it| it.accept().change == Change::Regression);
        self.spent
            .extend(regressions.filter_map(|Grant { entry, filter }| {
                let error = filter
                    .as_ref()?
                    .ensure_matches_any(whole_suite, terms)
                    .err()?;
                Some(format!("line {}: {error}", config.line(entry)))
            }));
        self
    }

    /// The reason given for this change to this case, if it is accepted.
    pub fn reason(&self, change: Change, id: Option<&CaseId>) -> Option<&'a str> {
        self.covering(change, id)
            .next()
            .map(|accept| accept.reason.as_str())
    }

    /// The reason given for this figure's growing by `factor`, if that is accepted.
    pub fn reason_for_rise(&self, id: &CaseId, limit: Limit, factor: f64) -> Option<&'a str> {
        let allows = |accept: &&Accept| {
            accept
                .metrics
                .as_ref()
                .is_none_or(|keys| keys.iter().any(|key| key.0 == limit.key))
                && accept.up_to.is_none_or(|most| most.allows(factor))
        };
        self.covering(Change::Regression, Some(id))
            .find(allows)
            .map(|accept| accept.reason.as_str())
    }

    fn covering(&self, change: Change, id: Option<&CaseId>) -> impl Iterator<Item = &'a Accept> {
        let covers = move |grant: &&Grant| {
            grant.accept().change == change
                && id.is_none_or(|id| grant.filter.is_some_and(|filter| filter.matches(id)))
        };
        self.in_force.iter().filter(covers).map(Grant::accept)
    }
}
