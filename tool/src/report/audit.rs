//! The table that `audit` prints.

use std::collections::BTreeMap;

use super::terminal::table;
use crate::analysis::{LARGEST_MOVE, Move};
use crate::results::{Catalog, Factor};
use crate::text::format::times;

/// A ratio's move, with what was varied and how.
pub type Varied = (Factor, String, Move);

/// The table, and how many of its rows are large moves that no finding names.
pub fn summary(catalog: &Catalog, mut moves: Vec<Varied>) -> (String, usize) {
    let is_named = |(factor, _, moved): &Varied| {
        let mut conditions = catalog.workload(&moved.id).into_iter().flat_map(|it| &it.conditions);
        conditions.any(|it| {
            it.factor == *factor
                && (it.variants.contains(&moved.id.variant) || it.variants.contains(&moved.rival))
        })
    };
    moves.sort_by(|a, b| b.2.factor().total_cmp(&a.2.factor()));
    let (mut rows, mut unnamed) = (Vec::new(), 0);
    for (family, workload) in catalog.workloads() {
        let own = moves
            .iter()
            .filter(|(.., it)| it.id.family == family.name && it.id.workload == workload.name);
        let mut largest = BTreeMap::new();
        for varied in own.clone().filter(|(.., it)| it.is_sure && it.factor() > LARGEST_MOVE) {
            largest.entry((varied.0, &varied.2.id.variant, is_named(varied))).or_insert(varied);
        }
        let steady = own.take(usize::from(largest.is_empty()));
        for varied @ (_, how, moved) in largest.into_values().chain(steady) {
            let status = match (moved.factor() > LARGEST_MOVE, is_named(varied)) {
                (false, _) => "holds",
                _ if !moved.is_sure => "noise",
                (true, true) => "named",
                (true, false) => "MOVES",
            };
            unnamed += usize::from(status == "MOVES");
            let [usual, varied] = [moved.usual, moved.varied].map(times);
            rows.push(vec![
                moved.id.to_string(),
                moved.rival.clone(),
                how.clone(),
                usual,
                varied,
                status.into(),
            ]);
        }
    }
    let headings = ["case", "over", "with", "usual", "varied", ""].map(String::from).into();
    let verdict = match unnamed {
        0 => "Every ratio holds to within a third, or within its own noise, or its finding names what it depends on.".into(),
        _ => format!(
            "Ratios that move by more than a third: {unnamed}. Mend each workload, or name the cause with `Workload::depends_on`."
        ),
    };
    (format!("{}\n\n{verdict}", table(headings, rows)), unnamed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_results::{id, results};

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
            summary(&catalog, vec![(factor, String::new(), moved)]).1
        };
        assert_eq!([2.2, 2.3, 3.9, 4.1].map(|to| unnamed(Factor::Order, to)), [1, 0, 0, 1]);
        assert_eq!(unnamed(Factor::Capacity, 9.0), 0);
    }
}
