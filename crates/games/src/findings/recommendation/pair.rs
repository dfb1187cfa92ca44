//! Answers the questions that name two variants: "Boxed or reused states?" and "Closures or
//! traits?".

use patternbench_results::analysis::{Sweep, Verdict};

use super::{Recommendation, Situation, faster_still};
use crate::analysis::garbage;
use crate::analysis::standing::{Standing, ratio_of};
use crate::findings::speed::speed;
use crate::findings::{Finding, Value, finding};
use crate::paper::contents::{TaughtVariant, Topic, Workload};

struct Question {
    topic: Topic,
    /// The id of its message.
    text: &'static str,
    pair: [TaughtVariant; 2],
    /// The workloads that answer it, each with the id of the message that says when it applies.
    situations: [(Workload, &'static str); 2],
}

const QUESTIONS: [Question; 2] = [
    Question {
        topic: Topic::State,
        text: "question-state",
        pair: [TaughtVariant::Boxed, TaughtVariant::Reused],
        situations: [
            (Workload::Patrol, "when-calm"),
            (Workload::PatrolTwitchy, "when-twitchy"),
        ],
    },
    Question {
        topic: Topic::Event,
        text: "question-event",
        pair: [TaughtVariant::Closure, TaughtVariant::Trait],
        situations: [
            (Workload::Broadcast, "when-alike"),
            (Workload::Mixed, "when-mixed"),
        ],
    },
];

/// `None` if the family has no such question, or if its pair was not timed.
pub fn recommend<'a>(sweeps: &[Sweep<'a>]) -> Option<Recommendation<'a>> {
    let topic = Topic::of_family(&sweeps[0].family.name)?;
    let question = QUESTIONS.iter().find(|question| question.topic == topic)?;
    let pair = question.pair.map(TaughtVariant::id);
    let mut situations = Vec::new();
    for (workload, name) in question.situations {
        let sweep = sweeps
            .iter()
            .find(|sweep| sweep.workload.name == workload.id());
        situations.extend(sweep.and_then(|sweep| situation(sweep, pair, Some(name))));
    }
    // A scenario has a workload of its own.
    if situations.is_empty() {
        situations.push(situation(&sweeps[0], pair, None)?);
    }
    let mut sentences = answer(&situations, pair);
    let sentence = sentences.remove(0);
    sentences.extend(faster_still(&sweeps[0], &pair));
    Some(Recommendation {
        question: finding!(question.text),
        sentence: Some(sentence),
        notes: sentences,
        situations,
    })
}

/// The pair in one workload, at the largest size where they are shown to differ, if there is one.
fn situation<'a>(
    sweep: &Sweep<'a>,
    pair: [&str; 2],
    name: Option<&'static str>,
) -> Option<Situation<'a>> {
    let mut verdicts = Vec::new();
    for comparison in sweep.comparisons.iter().rev() {
        if let Some(ratio) = ratio_of(comparison, pair[0], pair[1]) {
            verdicts.push((comparison.size, Verdict::of(ratio)));
        }
    }
    let with_a_gap = verdicts
        .iter()
        .find(|(_, verdict)| matches!(verdict, Verdict::Faster | Verdict::Slower));
    let &(size, _) = with_a_gap.or(verdicts.first())?;
    Some(Situation {
        sweep: sweep.only(&pair),
        size,
        when_message_id: name,
    })
}

/// One of the pair, as it stands against the other.
struct Contender<'a> {
    name: &'a str,
    /// In each situation.
    standings: Vec<Standing>,
    /// It is known to make garbage somewhere, or known to make none anywhere.
    makes_garbage: Option<bool>,
}

impl<'a> Contender<'a> {
    fn of(name: &'a str, rival: &str, situations: &[Situation]) -> Self {
        let standing = |situation: &Situation| Standing::of(&situation.sweep, name, rival);
        let cases = situations
            .iter()
            .flat_map(|situation| situation.sweep.cases());
        let amounts: Vec<Option<f64>> = cases
            .filter(|case| case.id.variant == name)
            .map(garbage::amount)
            .collect();
        let makes_garbage = if amounts.iter().all(|amount| *amount == Some(0.0)) {
            Some(false)
        } else if amounts.iter().flatten().any(|&amount| amount > 0.0) {
            Some(true)
        } else {
            None
        };
        Self {
            name,
            standings: situations.iter().filter_map(standing).collect(),
            makes_garbage,
        }
    }

    fn is_cleaner_than(&self, other: &Self) -> bool {
        self.makes_garbage == Some(false) && other.makes_garbage == Some(true)
    }

    fn is_ever_faster(&self) -> bool {
        self.standings
            .iter()
            .any(|standing| standing.faster.is_some())
    }
}

/// The answer, and then any note on garbage that it does not hold itself.
fn answer(situations: &[Situation], [first, second]: [&str; 2]) -> Vec<Finding> {
    let one = Contender::of(first, second, situations);
    let other = Contender::of(second, first, situations);
    // The sentence is about the one that has more to be said for it.
    let is_one_better =
        one.is_cleaner_than(&other) || (!other.is_cleaner_than(&one) && !other.is_ever_faster());
    let (subject, rival) = if is_one_better {
        (one, other)
    } else {
        (other, one)
    };

    let is_cleaner = subject.is_cleaner_than(&rival);
    let message = if rival.is_ever_faster() {
        "pair-depends"
    } else if is_cleaner || subject.is_ever_faster() {
        "pair-use"
    } else if subject
        .standings
        .iter()
        .all(|standing| standing.is_about_as_fast)
    {
        "pair-either"
    } else {
        "pair-undecided"
    };
    let mut found = vec![finding!(
        message,
        who: Value::name(subject.name),
        rival: Value::name(rival.name),
        garbage: Value::Wording(if is_cleaner { "less" } else { "unsaid" }),
        speed: Value::clause(speed_in(situations, &subject.standings)),
    )];
    if subject.makes_garbage == Some(false) && rival.makes_garbage == Some(false) {
        found.push(finding!("neither-makes-garbage"));
    }
    found
}

/// One clause if the variant stands alike in every situation, and otherwise one for each.
fn speed_in(situations: &[Situation], standings: &[Standing]) -> Finding {
    let clause = |index: usize| speed(&standings[index], &situations[index].sweep);
    let when = |index: usize| match situations[index].when_message_id {
        Some(name) => {
            finding!("speed-when", speed: Value::clause(clause(index)), when: Value::clause(finding!(name)))
        }
        None => clause(index),
    };
    match standings {
        [first, second] if first == second => clause(0),
        [_, _] => {
            finding!("speed-in-two", first: Value::clause(when(0)), second: Value::clause(when(1)))
        }
        _ => when(0),
    }
}
