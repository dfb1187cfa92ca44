//! Which `[[accept]]` entries are in force.
//!
//! An entry that stayed in force would hide the next regression in the same cases. So each one
//! covers only the change that adds it, and is spent once that change is the base.

use toml::Spanned;

use super::config::{Accept, Change, Config};
use crate::results::CaseId;

#[derive(Default)]
pub struct Acceptances<'a> {
    in_force: Vec<&'a Accept>,
    /// A sentence for each entry that is not in force.
    pub spent: Vec<String>,
}

impl<'a> Acceptances<'a> {
    /// Against a git ref: the entries that the ref's own file does not have.
    pub fn since(config: &'a Config, base: &Config) -> Self {
        let is_new = |accept: &Accept| base.accept.iter().all(|old| old.get_ref() != accept);
        Self::sort(config, is_new, "the base has it too, so it is spent and can be deleted")
    }

    /// Against stored results: the entries that name them. A removal can hide nothing later.
    pub fn for_baseline(config: &'a Config, started: &str) -> Self {
        let applies = |accept: &Accept| match &accept.baseline {
            Some(named) => named == started,
            None => accept.change == Change::Removal,
        };
        Self::sort(
            config,
            applies,
            &format!("to apply it to this baseline, give it `baseline = \"{started}\"`"),
        )
    }

    fn sort(config: &'a Config, applies: impl Fn(&Accept) -> bool, why_not: &str) -> Self {
        let (in_force, spent): (Vec<_>, Vec<_>) =
            config.accept.iter().partition(|entry| applies(entry.get_ref()));
        Self {
            in_force: in_force.into_iter().map(Spanned::get_ref).collect(),
            spent: spent
                .iter()
                .map(|entry| format!("line {}: {why_not}", config.line(entry)))
                .collect(),
        }
    }

    /// The reason given for this change to this case, if it is accepted.
    pub fn reason(&self, change: Change, id: Option<&CaseId>) -> Option<&'a str> {
        let covers = |accept: &&&Accept| {
            accept.change == change
                && id.is_none_or(|id| accept.cases.as_ref().is_some_and(|c| c.include(id)))
        };
        self.in_force.iter().find(covers).map(|accept| accept.reason.as_str())
    }
}
