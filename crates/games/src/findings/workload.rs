//! What a report's section on one workload says, beside its charts and its figures.

use patternbench_results::analysis::Sweep;
use patternbench_text::spans;

use super::speed::speed;
use super::{Finding, Value, finding};
use crate::analysis::crossover::crossovers;
use crate::analysis::growth::{Basis, Curve, growth};
use crate::analysis::standing::Standing;

/// How one variant fares as the size grows. Each finding is the cell of a table.
pub struct Trend<'a> {
    pub variant: &'a str,
    pub against_the_reference: Option<Finding>,
    /// How the cost of one operation grows.
    pub growth: Option<Finding>,
    /// The variants that it overtakes.
    pub overtakes: Vec<Finding>,
}

/// A workload of one size has none.
pub fn trends<'a>(sweep: &Sweep<'a>) -> Vec<Trend<'a>> {
    if sweep.comparisons.len() < 2 {
        return Vec::new();
    }
    let reference = sweep.workload.first_variant();
    let crossovers = crossovers(sweep);
    let mut trends = Vec::new();
    for variant in sweep.variants() {
        let standing = Standing::of(sweep, variant, reference).filter(|_| variant != reference);
        let mut overtakes = Vec::new();
        for crossover in crossovers
            .iter()
            .filter(|crossover| crossover.winner == variant)
        {
            overtakes.push(finding!(
                "overtakes",
                who: Value::name(variant),
                rival: Value::name(crossover.loser),
                from: Value::Sizes(vec![crossover.from.clone()], String::new()),
                to: Value::Sizes(vec![crossover.to.clone()], String::new()),
            ));
        }
        trends.push(Trend {
            variant,
            against_the_reference: standing.map(
                |standing| finding!("speed-cell", speed: Value::clause(speed(&standing, sweep))),
            ),
            growth: describe_growth(sweep, variant),
            overtakes,
        });
    }
    trends
}

fn describe_growth(sweep: &Sweep, variant: &str) -> Option<Finding> {
    let growth = growth(sweep, variant)?;
    let curve = finding!(match growth.curve {
        Curve::Constant => "grows-not",
        Curve::Linear => "grows-linearly",
        Curve::Quadratic => "grows-quadratically",
        Curve::Rising => "grows-somehow",
        Curve::Unclear => "grows-unclear",
    });
    Some(match growth.basis {
        Basis::Instructions => curve,
        Basis::Time => finding!("growth-from-times", curve: Value::clause(curve)),
    })
}

/// The suite's own prose on a workload, without any sentence about a variant that did not run.
pub fn on_what_ran(sweep: &Sweep, prose: &str) -> Vec<Finding> {
    let measured = sweep.variants();
    let is_left_out =
        |name: &str| sweep.family.variant(name).is_some() && !measured.contains(&name);
    let mut found = Vec::new();
    for sentence in prose.split_inclusive(". ") {
        if !spans(sentence).any(|(is_name, text)| is_name && is_left_out(&text)) {
            found.push(finding!("prose", text: Value::prose(sentence.trim_end())));
        }
    }
    found
}
