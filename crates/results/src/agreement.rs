//! Decides who is wrong when rivals give different answers.

use crate::{Case, CaseId, Checksum};

/// The rivals that differ from the commonest answer, each with a sentence that says how.
/// In a tie the earliest rival is believed, and the reference comes first.
pub fn dissenters(rivals: &[&Case]) -> Vec<(CaseId, String)> {
    // Rivals that were allowed to drop work answer only to those that dropped as much.
    let mut rivals = rivals.to_vec();
    rivals.sort_by(|a, b| a.dropped_share().total_cmp(&b.dropped_share()));
    rivals
        .chunk_by(|a, b| a.dropped_share() == b.dropped_share())
        .flat_map(outvoted)
        .collect()
}

fn outvoted(rivals: &[&Case]) -> Vec<(CaseId, String)> {
    let answered: Vec<_> = rivals
        .iter()
        .filter_map(|case| Some((&case.id, case.answer()?)))
        .collect();
    let support = |wanted| answered.iter().filter(move |(_, answer)| *answer == wanted);
    let Some(&(_, right)) = answered
        .iter()
        .rev()
        .max_by_key(|(_, answer)| support(*answer).count())
    else {
        return Vec::new();
    };
    let majority: Vec<&str> = support(right).map(|(id, _)| id.variant.as_str()).collect();
    let explain = |(checksum, operations): (Checksum, u64)| {
        format!(
            "it gives a different answer from {}: checksum {checksum} after {operations} \
             operations, against {} after {}",
            majority.join(", "),
            right.0,
            right.1
        )
    };
    let wrong = answered.iter().filter(|(_, answer)| *answer != right);
    wrong
        .map(|&(id, answer)| (id.clone(), explain(answer)))
        .collect()
}
