//! Decides who is wrong when rivals, which do the same job, give different answers.

use crate::{Case, CaseId, Checksum};

/// What rivals must agree on.
#[derive(Clone, Copy, PartialEq)]
struct Answer {
    checksum: Checksum,
    operations: u64,
}

/// The answer that one rival gave.
struct Vote<'a> {
    id: &'a CaseId,
    answer: Answer,
}

/// The rivals that differ from the commonest answer, each with a sentence that says how.
///
/// In a tie the earliest rival is believed, and the reference comes first.
pub fn dissenters(rivals: &[&Case]) -> Vec<(CaseId, String)> {
    // A rival that was allowed to drop work is compared only with those that dropped as much.
    let mut rivals = rivals.to_vec();
    rivals.sort_by(|a, b| a.dropped_share().total_cmp(&b.dropped_share()));
    let groups = rivals.chunk_by(|a, b| a.dropped_share() == b.dropped_share());
    groups.flat_map(outvoted).collect()
}

/// The dissenters among rivals that all did the same amount of work.
fn outvoted(rivals: &[&Case]) -> Vec<(CaseId, String)> {
    let mut votes = Vec::new();
    for case in rivals {
        if let Some((checksum, operations)) = case.answer() {
            let answer = Answer {
                checksum,
                operations,
            };
            votes.push(Vote {
                id: &case.id,
                answer,
            });
        }
    }
    let Some(commonest) = commonest_answer(&votes) else {
        return Vec::new();
    };
    let majority = variants_that_gave(commonest, &votes).join(", ");

    let mut dissenters = Vec::new();
    for Vote { id, answer } in votes {
        if answer != commonest {
            let explanation = format!(
                "it gives a different answer from {majority}: checksum {} after {} operations, \
                 against {} after {}",
                answer.checksum, answer.operations, commonest.checksum, commonest.operations
            );
            dissenters.push((id.clone(), explanation));
        }
    }
    dissenters
}

fn commonest_answer(votes: &[Vote]) -> Option<Answer> {
    // `max_by_key` takes the last of a tie, so going backwards makes it take the earliest vote.
    let answers = votes.iter().rev().map(|vote| vote.answer);
    answers.max_by_key(|&answer| variants_that_gave(answer, votes).len())
}

fn variants_that_gave<'a>(answer: Answer, votes: &[Vote<'a>]) -> Vec<&'a str> {
    let agreeing = votes.iter().filter(|vote| vote.answer == answer);
    agreeing.map(|vote| vote.id.variant.as_str()).collect()
}
