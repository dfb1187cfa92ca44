//! What follows for a game from the results of a student's paper.

use patternbench_results::Case;
use patternbench_results::analysis::{Comparison, Pauses, Sweep};
use patternbench_results::game::Scene;

use super::finding::{Finding, Value, finding};
use super::paper::{Study, in_test, is_noticeable, pauses_without_a_pool};
use crate::analysis::advice::{NOTICEABLE, garbage};
use crate::paper::contents::{Topic, Variant};

impl Study<'_> {
    /// A paragraph for each topic that was measured.
    pub fn conclusion(&self) -> Vec<Vec<Finding>> {
        let mut paragraphs = vec![
            self.whether_to_pool(),
            self.which_pool(),
            self.which_of(Topic::State, ["states-small", "states-large"]),
            self.which_of(Topic::Event, ["events-small", "events-large"]),
        ];
        paragraphs.retain(|it| !it.is_empty());
        paragraphs
    }

    fn whether_to_pool(&self) -> Vec<Finding> {
        let (Some(all), Some(scene)) = (self.scenes(), self.shown_scene()) else {
            return self
                .main(Topic::Pool)
                .first()
                .map(|_| finding!("pool-question-open"))
                .into_iter()
                .collect();
        };
        let pools = [Variant::Queue.id(), Variant::Generic.id()]
            .into_iter()
            .filter_map(|name| scene.largest().case(name));
        let counts: Vec<f64> = pools
            .filter(|it| it.dropped_share() == 0.0)
            .filter_map(|it| Some(Pauses::of(it)?.count.value))
            .collect();
        let stops = |rivals: &Comparison| {
            Pauses::of(rivals.case(Variant::Allocate.id())?)
                .and_then(|it| Some((it.median()?.value, it)))
        };
        let size = Value::size(scene.largest().size, &scene);
        let Some((pause, pauses)) = stops(scene.largest())
            .filter(|_| !counts.is_empty() && counts.iter().all(|&it| it == 0.0))
        else {
            return vec![finding!("pool-saved-no-pause", size: size)];
        };
        let mut found = vec![
            finding!(if is_noticeable(pause) {
                "use-a-pool"
            } else {
                "pool-gains-little"
            }),
            finding!("pool-because", size: size, count: Value::count(pauses.count.value), play: Value::Play(pauses.iterations), time: Value::time(pause), share: Value::OfAFrame(pause)),
        ];
        if let Some(Scene::Of(objects)) = scene.workload.game.scene {
            found.push(finding!("pool-among", objects: Value::count(objects.0 as f64)));
        } else {
            found.extend(range_of_stops(all));
        }
        found
    }

    fn which_pool(&self) -> Vec<Finding> {
        let (main, stressed) = (self.main(Topic::Pool), self.stressed(Topic::Pool));
        let Some(sweep) = main.first() else {
            return Vec::new();
        };
        let mut found = Vec::from_iter(generic_or_queue(sweep));
        let large = stressed.first().unwrap_or(sweep);
        let slow: Vec<&Case> = [Variant::Array.id(), Variant::List.id()]
            .into_iter()
            .filter(|name| far_behind(large, name, Variant::Queue.id()).is_some())
            .filter_map(|name| large.largest().case(name))
            .collect();
        if !slow.is_empty() {
            found.push(in_test(
                large,
                finding!("avoid-when-large", who: Value::names(&slow)),
            ));
        }
        found
    }

    /// Whether the choice shows, and then what each of the topic's tests found.
    fn which_of(&self, topic: Topic, [small, large]: [&'static str; 2]) -> Vec<Finding> {
        let (main, stressed) = (self.main(topic), self.stressed(topic));
        let Some(usual) = main.first() else {
            return Vec::new();
        };
        let hard = stressed.iter().find(|sweep| sweep.runtime == usual.runtime);
        let tests: Vec<&Sweep> = [usual].into_iter().chain(hard).collect();
        let shows = |sweep: &&Sweep| widest_gap(sweep).is_some_and(|gap| is_noticeable(gap.nanos));
        let mut found = vec![finding!(if tests.iter().any(shows) {
            large
        } else {
            small
        })];
        found.extend(tests.iter().map(|sweep| what_the_choice_saves(sweep)));
        found.extend(without_garbage(hard.unwrap_or(usual)));
        if let Some(hard) = hard
            && let Some(ratio) = far_behind(hard, Variant::Multicast.id(), Variant::Trait.id())
        {
            found.push(in_test(
                hard,
                finding!("for-much-churn", ratio: Value::Ratio(ratio)),
            ));
        }
        found
    }
}

/// The usual pause in the smallest scene and in the largest, if they are shown to differ.
fn range_of_stops(scenes: &Sweep) -> Option<Finding> {
    let pauses = pauses_without_a_pool(scenes)?;
    let least = pauses.first()?.median()?;
    let most = pauses.last()?.median()?;
    (most.low > least.high).then(|| {
        finding!(
            "pool-stops-range",
            least: Value::time(least.value),
            small: Value::size(scenes.comparisons[0].size, scenes),
            most: Value::time(most.value),
            large: Value::size(scenes.largest().size, scenes),
        )
    })
}

fn generic_or_queue(sweep: &Sweep) -> Option<Finding> {
    let rivals = sweep.largest();
    let ranked = |name: &str| {
        rivals
            .ranking()
            .into_iter()
            .find(|case| case.id.variant == name)
    };
    let (generic, queue) = ranked(Variant::Generic.id()).zip(ranked(Variant::Queue.id()))?;
    let saved = rivals.time(generic)?.value - rivals.time(queue)?.value;
    let choice = match rivals.is_slower(generic, queue) && is_noticeable(saved) {
        true => finding!("take-the-queue", share: Value::OfAFrame(saved)),
        false => finding!("take-the-generic-pool", bar: Value::Share(NOTICEABLE)),
    };
    Some(in_test(sweep, choice))
}

/// The ratio of two variants, if it is shown to be above 1.5.
fn far_behind(sweep: &Sweep, variant: &str, rival: &str) -> Option<f64> {
    let rivals = sweep.largest();
    let ratio = rivals.between(rivals.case(variant)?, rivals.case(rival)?)?;
    (ratio.low > 1.5).then_some(ratio.value)
}

fn what_the_choice_saves(sweep: &Sweep) -> Finding {
    let Some(gap) = widest_gap(sweep) else {
        return in_test(sweep, finding!("choice-saves-nothing"));
    };
    let saves = finding!(
        "choice-saves",
        who: Value::names(&[gap.faster]),
        rival: Value::names(&[gap.slower]),
        share: Value::OfAFrame(gap.nanos),
    );
    in_test(sweep, saves)
}

/// The variants that leave the collector nothing, if others do leave it something.
fn without_garbage(sweep: &Sweep) -> Option<Finding> {
    let cases = &sweep.largest().cases;
    let amount = |case: &Case| garbage(case).map(|(_, amount)| amount);
    let clean: Vec<&Case> = cases
        .iter()
        .copied()
        .filter(|case| amount(case) == Some(0.0))
        .collect();
    let has_garbage = cases.iter().any(|case| amount(case) > Some(0.0));
    let is_telling = !sweep.runtime.is_rust() && !clean.is_empty() && has_garbage;
    is_telling.then(|| {
        in_test(
            sweep,
            finding!("for-no-garbage", who: Value::either(&clean)),
        )
    })
}

/// Two variants that are shown to differ.
struct Gap<'a> {
    faster: &'a Case,
    slower: &'a Case,
    nanos: f64,
}

fn widest_gap<'a>(sweep: &Sweep<'a>) -> Option<Gap<'a>> {
    let rivals = sweep.largest();
    let ranking = rivals.ranking();
    let mut gaps = Vec::new();
    for &faster in &ranking {
        for &slower in ranking.iter().filter(|case| rivals.is_slower(case, faster)) {
            let nanos = rivals.time(slower)?.value - rivals.time(faster)?.value;
            gaps.push(Gap {
                faster,
                slower,
                nanos,
            });
        }
    }
    gaps.into_iter().max_by(|a, b| a.nanos.total_cmp(&b.nanos))
}
