//! One run of the gate, from its cases to its [`Outcome`].

mod against_commit;
mod against_stored;

use patternbench_measure::Job;
use patternbench_results::{Instrument, Results, Selection};
use patternbench_text::list;

use crate::explain::add_sites;
use crate::{Config, ConfigFile, Outcome};

/// What a gate has been asked to check. It has a method for each thing that it can compare with.
pub struct Gate<'a> {
    pub config: Config,
    /// Where `config` was read from.
    pub config_file: &'a ConfigFile,
    pub selection: Selection,
    pub instruments: Vec<Instrument>,
}

/// What a gate has gathered. It is written up even if the gate stops with an error.
#[derive(Default)]
pub struct Evidence {
    pub outcome: Outcome,
    /// The old side, if this gate measured it.
    pub old: Option<Results>,
    pub new: Option<Results>,
    /// When the stored baseline was measured, if there is one.
    pub baseline_started: Option<String>,
}

/// Accounts for the benchmarks of the new side that cannot even be listed.
fn note_unlisted(new: &Job, outcome: &mut Outcome) {
    for failure in &new.listing_failures {
        outcome.problem(None, failure);
    }
    if !new.unsupported_targets.is_empty() {
        let names = list(new.unsupported_targets.clone());
        outcome.caveats.push(format!(
            "bench targets that are not criterion's are not gated: {names}"
        ));
    }
}

/// Gives each failed check the lines of the user's code that are to blame.
fn blame_lines(outcome: &mut Outcome, new: &Job, old: Option<&Job>) {
    add_sites(outcome, |costs| {
        rayon::join(
            || new.sites(costs, None),
            || old.map(|old| old.sites(costs, None)),
        )
    });
}
