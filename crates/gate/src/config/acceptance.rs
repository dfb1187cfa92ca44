//! Decides which `[[accept]]` entries of `gate.toml` are in force, and what they cover.
//!
//! An entry that stayed in force would hide the next regression in the same cases. So each one
//! covers only the change that adds it, and is *spent* once that change is in the base.

use patternbench_results::analysis::LimitKind;
use patternbench_results::{CaseId, Filter, Terms};
use patternbench_text::code;
use toml::Spanned;

use super::Config;
use super::values::{Accept, Change};
use crate::Outcome;

/// What one gate accepts. The default accepts nothing.
#[derive(Default)]
pub struct Acceptances<'a> {
    in_force: Vec<Grant<'a>>,
    /// A sentence for each part of an entry that has no effect, which says why.
    pub not_in_force: Vec<String>,
}

/// One filter of one entry. Grants are spent one by one, so that adding a filter to an old entry
/// does not revive its other filters.
struct Grant<'a> {
    entry: &'a Spanned<Accept>,
    filter: Option<&'a Filter>,
}

impl<'a> Grant<'a> {
    fn all_in(config: &'a Config) -> Vec<Self> {
        let mut grants = Vec::new();
        for entry in &config.accept {
            let Some(cases) = &entry.get_ref().cases else {
                grants.push(Self {
                    entry,
                    filter: None,
                });
                continue;
            };
            for filter in cases.filters() {
                grants.push(Self {
                    entry,
                    filter: Some(filter),
                });
            }
        }
        grants
    }

    fn contents(&self) -> &'a Accept {
        self.entry.get_ref()
    }

    /// Whether both accept the same kind of change to the same cases.
    fn is_like(&self, other: &Grant) -> bool {
        self.contents().change == other.contents().change && self.filter == other.filter
    }

    fn has_same_reason(&self, other: &Grant) -> bool {
        self.contents().reason == other.contents().reason
    }

    /// Without an `id`, any grant for this kind of change will do.
    fn covers(&self, change: Change, id: Option<&CaseId>) -> bool {
        let covers_case = |id| self.filter.is_some_and(|filter| filter.matches(id));
        self.contents().change == change && id.is_none_or(covers_case)
    }

    /// Its line and its filter, by which the user finds it.
    fn place(&self, config: &Config) -> String {
        let line = config.line_of(self.entry);
        match self.filter {
            Some(filter) => format!("line {line}, {}", code(&filter.to_string())),
            None => format!("line {line}"),
        }
    }
}

impl<'a> Acceptances<'a> {
    /// For a gate against a commit: what `config` accepts and that commit's own file does not.
    ///
    /// Each grant of `base` spends one like it, even if its reason has been reworded.
    pub fn since(config: &'a Config, base: &Config) -> Self {
        let mut in_force = Grant::all_in(config);
        let mut spent = Vec::new();
        // Exact copies go first, so that a second entry with a new reason is the one that is left.
        let mut reworded = Vec::new();
        for old in Grant::all_in(base) {
            let is_copy = |grant: &Grant| grant.is_like(&old) && grant.has_same_reason(&old);
            match in_force.iter().position(is_copy) {
                Some(index) => spent.push(in_force.remove(index)),
                None => reworded.push(old),
            }
        }
        for old in reworded {
            if let Some(index) = in_force.iter().position(|grant| grant.is_like(&old)) {
                spent.push(in_force.remove(index));
            }
        }
        let why = "the base accepts this too, so it is spent. \
                   Delete it, or keep it and add a second entry to accept more";
        Self::new(config, in_force, &spent, why)
    }

    /// For a gate against a commit whose own file cannot be read. No entry is known to be new.
    pub fn since_an_unreadable_file(config: &'a Config) -> Self {
        let why = "the base's file cannot be read, so this entry may be spent. \
                   Mend that file in a change of its own";
        Self::new(config, Vec::new(), &Grant::all_in(config), why)
    }

    /// For a gate against stored results: the entries whose `baseline` is `started`, the start time
    /// of that run.
    ///
    /// A removal need name no baseline. It then stays in force until it is deleted.
    pub fn for_baseline(config: &'a Config, started: &str) -> Self {
        let applies = |grant: &Grant| match &grant.contents().baseline {
            Some(named) => named == started,
            None => grant.contents().change == Change::Removal,
        };
        let (in_force, others): (Vec<_>, Vec<_>) =
            Grant::all_in(config).into_iter().partition(applies);
        let why = format!("to apply it to this baseline, give it `baseline = \"{started}\"`");
        Self::new(config, in_force, &others, &why)
    }

    fn new(config: &Config, in_force: Vec<Grant<'a>>, others: &[Grant], why_not: &str) -> Self {
        let sentence = |grant: &Grant| format!("{}: {why_not}", grant.place(config));
        Self {
            in_force,
            not_in_force: others.iter().map(sentence).collect(),
        }
    }

    /// Lists as not in force each accepted regression whose filter matches no case.
    pub fn mark_unmatched_filters(
        &mut self,
        config: &Config,
        whole_suite: &[CaseId],
        terms: Terms,
    ) {
        for grant in &self.in_force {
            if grant.contents().change == Change::Regression
                && let Some(filter) = grant.filter
                && let Err(error) = filter.ensure_matches_any(whole_suite, terms)
            {
                self.not_in_force
                    .push(format!("line {}: {error}", config.line_of(grant.entry)));
            }
        }
    }

    pub fn note_those_not_in_force(&self, outcome: &mut Outcome) {
        for sentence in &self.not_in_force {
            outcome.note("Acceptances that are not in force", sentence);
        }
    }

    /// The reason that an entry gives for this change to this case. With no `id`, any entry of this
    /// kind counts.
    pub fn reason_if_accepted(&self, change: Change, id: Option<&CaseId>) -> Option<&'a str> {
        let accept = self.covering(change, id).next()?;
        Some(&accept.reason)
    }

    /// The reason given for a rise by `factor` in a figure under `limit`, if that is accepted.
    pub fn reason_if_rise_is_accepted(
        &self,
        id: &CaseId,
        limit: LimitKind,
        factor: f64,
    ) -> Option<&'a str> {
        let accept = self.covering(Change::Regression, Some(id)).find(|accept| {
            let keys = accept.metrics.as_ref();
            let covers_metric = keys.is_none_or(|keys| keys.iter().any(|key| key.0 == limit.key));
            let covers_size = accept.up_to.is_none_or(|most| most.allows(factor));
            covers_metric && covers_size
        })?;
        Some(&accept.reason)
    }

    fn covering(&self, change: Change, id: Option<&CaseId>) -> impl Iterator<Item = &'a Accept> {
        self.in_force
            .iter()
            .filter(move |grant| grant.covers(change, id))
            .map(Grant::contents)
    }
}
