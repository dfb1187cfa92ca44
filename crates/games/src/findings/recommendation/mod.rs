//! Answers a family's main question in one sentence, and chooses the cases that show the answer.
//!
//! `pair` answers a question that names two variants, such as "Closures or traits?". `choice`
//! answers any other, by choosing among the variants that courses teach.

mod choice;
mod pair;

use patternbench_results::analysis::{Comparison, Pauses, Sweep, Verdict};
use patternbench_results::game::Scene;
use patternbench_results::{Case, SizeName};

use super::caveats::shortages;
use super::{Finding, Value, finding};
use crate::analysis::advice::Advice;
use crate::analysis::spread::NOTICEABLE;
use crate::analysis::standing::spans_its_workload;
use crate::analysis::{featured_or_all, shows_pauses};

pub struct Recommendation<'a> {
    pub question: Finding,
    /// There is none if fewer than two variants were timed.
    pub sentence: Option<Finding>,
    /// What else to know before following it, such as a faster third way.
    pub notes: Vec<Finding>,
    /// What its chart shows. It is never empty.
    pub situations: Vec<Situation<'a>>,
}

/// Some variants of one workload, at one size.
pub struct Situation<'a> {
    pub sweep: Sweep<'a>,
    pub size: &'a SizeName,
    /// The id of the message that tells it from the others, if there are any.
    pub when_message_id: Option<&'static str>,
}

impl<'a> Situation<'a> {
    pub fn comparison(&self) -> &Comparison<'a> {
        let mut comparisons = self.sweep.comparisons.iter();
        let found = comparisons.find(|comparison| comparison.size == self.size);
        found.expect("it was measured at its size")
    }
}

/// `sweeps` are those of one family in one runtime.
pub fn recommend<'a>(sweeps: &[Sweep<'a>]) -> Recommendation<'a> {
    let mut recommendation =
        pair::recommend(sweeps).unwrap_or_else(|| choice::recommend(&sweeps[0]));
    let sweep = &sweeps[0];
    let notes = &mut recommendation.notes;
    notes.splice(0..0, shortages(sweep));
    notes.extend(only_some_sizes(sweep));
    notes.extend(collector_pauses(sweeps));
    let is_in_the_chart = |sweep: &&Sweep| {
        let mut situations = recommendation.situations.iter();
        situations.any(|situation| situation.sweep.workload.name == sweep.workload.name)
    };
    // A workload in which the choice may show counts for more than one in which it does not.
    let in_each_workload = sweeps
        .iter()
        .filter(is_in_the_chart)
        .filter_map(whether_it_shows);
    notes.extend(in_each_workload.min_by_key(|finding| finding.message == "barely-shows"));
    recommendation
}

fn only_some_sizes(sweep: &Sweep) -> Option<Finding> {
    if spans_its_workload(sweep) {
        return None;
    }
    let sizes = sweep.sizes().into_iter().cloned().collect();
    Some(finding!("only-these-sizes", sizes: Value::sizes(sizes, sweep)))
}

/// Says which variants make the collector stop the game, in long play among other objects.
fn collector_pauses(sweeps: &[Sweep]) -> Vec<Finding> {
    let Some(scene) = sweeps.iter().find(|sweep| shows_pauses(sweep)) else {
        return Vec::new();
    };
    let mut paused = scene.largest().cases.clone();
    paused.retain(|case| Pauses::of(case).is_some_and(|pauses| pauses.median().is_some()));
    if paused.is_empty() {
        return Vec::new();
    }
    let mut found = vec![finding!("collector-stops", who: Value::either(&paused))];
    if let Some(Scene::Fixed(objects)) = scene.workload.game.scene {
        found.push(finding!("in-a-scene", objects: Value::count(objects.0 as f64)));
    }
    found
}

/// Says from what size a player could notice the choice, if at any.
fn whether_it_shows(sweep: &Sweep) -> Option<Finding> {
    // A brief run in C# has an empty scene, so its pauses are not those of a real game.
    if !sweep.runtime.is_rust() && sweep.workload.game.scene.is_none() {
        return None;
    }
    let advice = Advice::of(&featured_or_all(sweep))?;
    let Some(noticeable) = advice.matters_from else {
        let size = Value::size(advice.harmless_to?.size, sweep);
        return Some(finding!("barely-shows", size: size, bar: Value::Share(NOTICEABLE)));
    };
    let size = Value::size(noticeable.size, sweep);
    if noticeable.spread.matters.is_none() || !noticeable.spread.is_ranked {
        return Some(finding!("may-show", size: size));
    }
    Some(finding!("shows", size: size, who: Value::names(&[noticeable.spread.worst])))
}

/// Names the fastest variant at the largest size, if it is shown to be faster than all of `chosen`.
fn faster_still(sweep: &Sweep, chosen: &[&str]) -> Option<Finding> {
    let comparison = sweep.largest();
    let fastest = *comparison.ranking().first()?;
    let is_beaten = |name: &&str| {
        comparison
            .case(name)
            .is_some_and(|case| comparison.is_slower(case, fastest))
    };
    if !chosen.iter().all(is_beaten) {
        return None;
    }
    let is_taught = sweep.family.is_featured(&fastest.id.variant);
    Some(finding!(
        if is_taught { "faster-still" } else { "faster-still-untaught" },
        who: Value::names(&[fastest]),
        size: Value::largest_size(sweep),
    ))
}

/// For the terminal. Names a variant that courses do not teach, if it is shown to be faster than
/// the best of `shown`. `shown` is `sweep` with only some of its variants.
pub fn best_of_the_rest(sweep: &Sweep, shown: &Sweep) -> Vec<Finding> {
    let comparison = sweep.largest();
    if let Some(&fastest) = comparison.ranking().first()
        && let Some(&fastest_shown) = shown.largest().ranking().first()
        && let Some(ratio) = ratio_if_slower(comparison, fastest_shown, fastest)
    {
        return vec![finding!(
            "fastest-of-the-rest",
            who: Value::names(&[fastest]),
            ratio: Value::Ratio(ratio),
            rival: Value::names(&[fastest_shown]),
        )];
    }
    Vec::new()
}

/// The time of `case` over that of `rival`, if `case` is shown to be the slower.
fn ratio_if_slower(comparison: &Comparison, case: &Case, rival: &Case) -> Option<f64> {
    let ratio = comparison.ratio_between(case, rival)?;
    (Verdict::of(ratio) == Verdict::Slower).then_some(ratio.value)
}
