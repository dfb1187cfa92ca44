//! Turns measured results into the checks of an [`Outcome`](crate::Outcome). Nothing is run here.
//!
//! `new_side` records crashed cases and broken instruments, and checks the heap budgets.
//!
//! The comparison with an old side starts at [`Comparer::compare`]:
//!
//! 1. `cases` pairs the cases of the two sides, and accounts for whatever only one side has. It
//!    asks `comparable` whether both did the same work in the same conditions.
//! 2. `metric` makes one check of each figure that both have, and applies any `[[accept]]` entry.
//! 3. `count` and `time` are the two rules that give such a check its status. `artefact` can make a
//!    count's failure inconclusive.

mod artefact;
mod cases;
mod comparable;
mod count;
mod metric;
mod new_side;
mod time;
mod unused_limits;

use patternbench_results::analysis::{Metric, Readings};
use patternbench_results::{Case, Results};

pub use new_side::{check_new_side, note_budgets_left_out};
pub use time::needs_more_rounds;
pub use unused_limits::note_unused_limits;

use crate::check::factor_from_to;
use crate::config::{Acceptances, Config};

/// Compares two results, each already narrowed to the selected cases.
pub struct Comparer<'a> {
    pub old: &'a Results,
    pub new: &'a Results,
    /// Whether `old` comes from a file. Otherwise both sides were built and measured here.
    pub is_old_side_stored: bool,
    pub config: &'a Config,
    pub accepted: &'a Acceptances<'a>,
}

/// One metric of one case, on both sides.
pub struct Figures<'a> {
    pub metric: &'static Metric,
    pub old_case: &'a Case,
    pub new_case: &'a Case,
    pub old: Readings,
    pub new: Readings,
}

impl<'a> Figures<'a> {
    /// `None` if either side lacks the metric.
    pub fn of(metric: &'static Metric, old_case: &'a Case, new_case: &'a Case) -> Option<Self> {
        let old = Readings::of(old_case, metric)?;
        let new = Readings::of(new_case, metric)?;
        Some(Self {
            metric,
            old_case,
            new_case,
            old,
            new,
        })
    }

    /// The new median over the old one.
    fn factor(&self) -> f64 {
        factor_from_to(self.old.median, self.new.median)
    }
}
