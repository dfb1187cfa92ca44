//! The table that `audit` prints.

use std::collections::BTreeMap;

use patternbench_report::terminal::table;
use patternbench_results::Catalog;
use patternbench_results::game::Factor;
use patternbench_text::format::times;

use super::moves::{LARGEST_MOVE, Move};

/// How one ratio moved in one set-up.
pub struct Varied {
    pub factor: Factor,
    /// The set-up, in words.
    pub description: String,
    pub moved: Move,
}

pub struct Summary {
    pub text: String,
    /// The rows that are large moves whose cause the workload does not name.
    pub unexplained_moves: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Holds,
    /// It moved far, but no further than from one process to the next.
    Noise,
    /// It moved far, and the workload names the cause.
    Named,
    Moves,
}

impl Varied {
    fn status(&self, catalog: &Catalog) -> Status {
        if self.moved.factor() <= LARGEST_MOVE {
            Status::Holds
        } else if !self.moved.is_sure {
            Status::Noise
        } else if self.is_named(catalog) {
            Status::Named
        } else {
            Status::Moves
        }
    }

    /// Whether the workload says that either rival depends on what was varied.
    fn is_named(&self, catalog: &Catalog) -> bool {
        let Some(workload) = catalog.workload(&self.moved.id) else {
            return false;
        };
        workload.game.conditions.iter().any(|condition| {
            let is_about_a_rival = condition.variants.contains(&self.moved.id.variant)
                || condition.variants.contains(&self.moved.rival);
            condition.factor == self.factor && is_about_a_rival
        })
    }

    fn row(&self, catalog: &Catalog) -> Vec<String> {
        let status = match self.status(catalog) {
            Status::Holds => "holds",
            Status::Noise => "noise",
            Status::Named => "named",
            Status::Moves => "MOVES",
        };
        let moved = &self.moved;
        vec![
            moved.id.to_string(),
            moved.rival.clone(),
            self.description.clone(),
            times(moved.usual),
            times(moved.varied),
            status.into(),
        ]
    }
}

pub fn summary(catalog: &Catalog, mut moves: Vec<Varied>) -> Summary {
    moves.sort_by(|a, b| b.moved.factor().total_cmp(&a.moved.factor()));
    let mut shown = Vec::new();
    for (family, workload) in catalog.workloads() {
        let is_here = |varied: &&Varied| {
            varied.moved.id.family == family.name && varied.moved.id.workload == workload.name
        };
        shown.extend(worth_showing(
            moves.iter().filter(is_here).collect(),
            catalog,
        ));
    }
    let unexplained_moves = shown
        .iter()
        .filter(|varied| varied.status(catalog) == Status::Moves)
        .count();
    let verdict = match unexplained_moves {
        0 => "Every ratio holds to within a third, or within its own noise, \
              or its finding names what it depends on."
            .into(),
        count => format!(
            "Ratios that move by more than a third: {count}. \
             Change each workload so that its ratio holds, or declare the cause with `Workload::depends_on`."
        ),
    };
    let headings = ["case", "over", "with", "usual", "varied", ""]
        .map(String::from)
        .into();
    let table = table(headings, shown.iter().map(|varied| varied.row(catalog)));
    Summary {
        text: format!("{table}\n\n{verdict}"),
        unexplained_moves,
    }
}

/// Of one workload's `moves`, largest first: the largest real one for each factor and variant.
/// With no real move, it is the largest of all.
fn worth_showing<'a>(moves: Vec<&'a Varied>, catalog: &Catalog) -> Vec<&'a Varied> {
    let mut largest = BTreeMap::new();
    for &varied in &moves {
        let status = varied.status(catalog);
        if matches!(status, Status::Named | Status::Moves) {
            let key = (
                varied.factor,
                &varied.moved.id.variant,
                status == Status::Named,
            );
            largest.entry(key).or_insert(varied);
        }
    }
    if largest.is_empty() {
        moves.into_iter().take(1).collect()
    } else {
        largest.into_values().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{id, results};

    #[test]
    fn a_large_move_counts_unless_the_workload_names_its_cause() {
        let catalog = results([]).catalog;
        let unnamed = |factor, varied| {
            let moved = Move {
                id: id("pool/steady/list/1000"),
                rival: "queue".into(),
                usual: 3.0,
                is_sure: true,
                varied,
            };
            summary(
                &catalog,
                vec![Varied {
                    factor,
                    description: String::new(),
                    moved,
                }],
            )
            .unexplained_moves
        };
        assert_eq!(
            [2.2, 2.3, 3.9, 4.1].map(|to| unnamed(Factor::Order, to)),
            [1, 0, 0, 1]
        );
        assert_eq!(unnamed(Factor::Capacity, 9.0), 0);
    }
}
