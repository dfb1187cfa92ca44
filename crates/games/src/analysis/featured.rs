//! The variants and workloads that a report on game patterns features in its main findings.

use patternbench_results::analysis::{Comparison, Sweep};

/// If the longest bar is more than this many times the shortest, small gaps between the short bars
/// cannot be seen.
const WIDEST_CLEAR_GAP: f64 = 4.0;

/// A report features the variants that courses teach, and the user's own. The others may not be
/// possible in the reader's game engine: some pools exist only in Rust.
pub trait Featured {
    /// The same sweep with only the featured variants.
    fn featured(&self) -> Self;

    /// How many featured variants the workload has in this runtime, measured or not.
    fn featured_variant_count(&self) -> usize;
}

impl Featured for Sweep<'_> {
    fn featured(&self) -> Self {
        let mut variants = self.variants();
        variants.retain(|name| self.family.is_featured(name));
        self.only(&variants)
    }

    fn featured_variant_count(&self) -> usize {
        self.workload
            .variants
            .iter()
            .filter_map(|name| self.family.variant(name))
            .filter(|variant| self.family.is_featured(&variant.name))
            .filter(|variant| {
                if self.runtime.is_rust() {
                    !variant.game.is_own
                } else {
                    variant.game.twin.is_some()
                }
            })
            .count()
    }
}

/// The sweep that stands for each family in each runtime. That is the family's first sweep, unless
/// another shows the pauses of a garbage collector.
pub fn headline_sweeps<'a, 'b>(sweeps: &'b [Sweep<'a>]) -> impl Iterator<Item = &'b Sweep<'a>> {
    Sweep::by_family(sweeps).map(|family| {
        let with_pauses = family.iter().find(|sweep| shows_pauses(sweep));
        with_pauses.unwrap_or(&family[0])
    })
}

/// Whether the sweep was played under a garbage collector, among a scene of other live objects.
pub fn shows_pauses(sweep: &Sweep) -> bool {
    sweep.workload.game.scene.is_some() && !sweep.runtime.is_rust()
}

/// The featured variants of `sweep`, or all of them if that would leave nothing to compare.
pub fn featured_or_all<'a>(sweep: &Sweep<'a>) -> Sweep<'a> {
    let featured = sweep.featured();
    if featured.variants().len() > 1 {
        featured
    } else {
        sweep.clone()
    }
}

/// The comparison to show first: the largest size at which the slowest variant takes at most
/// [`WIDEST_CLEAR_GAP`] times as long as the fastest. Failing that, it is the one whose variants
/// lie closest together.
pub fn clearest_comparison<'a, 'b>(sweep: &'b Sweep<'a>) -> &'b Comparison<'a> {
    let slowest_over_fastest = |comparison: &Comparison| match comparison.ranking()[..] {
        [fastest, .., slowest] => comparison
            .ratio_between(slowest, fastest)
            .map_or(1.0, |ratio| ratio.value),
        // A size with nothing to compare is the last choice.
        _ => f64::INFINITY,
    };
    // All sizes within the limit tie, so the largest of them wins.
    let gap_or_limit =
        |comparison: &Comparison| slowest_over_fastest(comparison).max(WIDEST_CLEAR_GAP);
    let largest_first = sweep.comparisons.iter().rev();
    largest_first
        .min_by(|a, b| gap_or_limit(a).total_cmp(&gap_or_limit(b)))
        .expect("a sweep has a comparison")
}
