//! The conclusion of a student's paper: what its results mean for a game.

use patternbench_results::analysis::{BYTES, Comparison, Pauses, Sweep, Unit};
use patternbench_results::game::Scene;
use patternbench_results::{Case, VariantInfo};

use super::paper::{in_test, pauses_without_a_pool, time_against};
use super::study::Study;
use super::{Finding, Value, finding};
use crate::analysis::garbage;
use crate::analysis::spread::{NOTICEABLE, is_noticeable};
use crate::paper::contents::{Section, TaughtVariant, Topic, Workload};

/// The paper warns against a variant that is shown to take more than this many times as long.
const FAR_BEHIND: f64 = 1.5;

/// One paragraph of the conclusion.
pub struct Paragraph {
    pub topic: Topic,
    /// The section whose table and chart bear it out.
    pub evidence: Section,
    pub findings: Vec<Finding>,
}

impl Study<'_> {
    /// A paragraph for each question that the run can answer, and for each of the student's classes.
    pub fn conclusion(&self) -> Vec<Paragraph> {
        let mut paragraphs = Vec::new();
        for topic in self.topics() {
            let mut add = |evidence, findings| {
                paragraphs.push(Paragraph {
                    topic,
                    evidence,
                    findings,
                })
            };
            if topic == Topic::Pool {
                add(Section::Pauses, self.whether_to_pool());
                add(Section::Topic(topic), self.which_pool());
            } else {
                add(Section::Topic(topic), self.which_variant(topic));
            }
            for variant in self.own_variants(topic) {
                add(Section::Topic(topic), self.how_own_did(topic, variant));
            }
        }
        paragraphs.retain(|paragraph| !paragraph.findings.is_empty());
        paragraphs
    }

    /// The variants that the student wrote, as `--own` or a suite of their own adds them.
    pub fn own_variants(&self, topic: Topic) -> Vec<&VariantInfo> {
        let tests = self.tests(topic);
        let Some(family) = tests.first().map(|sweep| sweep.family) else {
            return Vec::new();
        };
        let was_run = |name: &str| tests.iter().any(|sweep| sweep.variants().contains(&name));
        let variants = family.variants.iter();
        variants
            .filter(|variant| !variant.builtin && was_run(&variant.name))
            .collect()
    }

    /// Sets it against the table's baseline in each test. In the first test, it is also set against
    /// the workload's first variant, and a pool against Unity's own.
    fn how_own_did(&self, topic: Topic, variant: &VariantInfo) -> Vec<Finding> {
        let mut found = Vec::new();
        let mut stated_bytes = None;
        for sweep in &self.leading_tests(topic) {
            let comparison = sweep.largest();
            let Some(case) = comparison.case(&variant.name) else {
                continue;
            };
            let mut rivals = Vec::from_iter(comparison.reference);
            let mut message = "own-takes-again";
            if found.is_empty() {
                message = "own-takes";
                rivals.push(sweep.workload.first_variant());
                if topic == Topic::Pool {
                    rivals.push(TaughtVariant::Generic.id());
                }
            }
            let times = time_against(sweep, case, message, &rivals);
            if times.is_empty() {
                continue;
            }
            found.extend(times);
            match BYTES.of(case).filter(|&bytes| Some(bytes) != stated_bytes) {
                Some(0.0) => found.push(finding!("own-allocates-nothing")),
                Some(bytes) => {
                    found.push(finding!("own-allocates", amount: Value::Figure(Unit::Bytes, bytes)))
                }
                None => {}
            }
            stated_bytes = BYTES.of(case);
        }
        found
    }

    /// The answer rests on the collector's pauses, so it stays open if they were not measured.
    fn whether_to_pool(&self) -> Vec<Finding> {
        if let Some(scenes) = self.scenes()
            && let Some(shown_scene) = self.shown_scene()
        {
            what_a_pool_saves(scenes, &shown_scene)
        } else {
            vec![finding!("pool-question-open")]
        }
    }

    fn which_pool(&self) -> Vec<Finding> {
        let tests = self.leading_tests(Topic::Pool);
        let Some(main) = tests.first() else {
            return Vec::new();
        };
        let mut found = Vec::new();
        if let Some(no_pool) = main.largest().case(TaughtVariant::Allocate.id()) {
            let queue = TaughtVariant::Queue.id();
            found.extend(time_against(main, no_pool, "no-pool-takes", &[queue]));
        }
        found.extend(generic_or_queue(main));

        let largest = tests.last().unwrap_or(main);
        let slow_pools: Vec<&Case> = [TaughtVariant::Array, TaughtVariant::List]
            .into_iter()
            .filter(|&pool| ratio_if_far_behind(largest, pool, TaughtVariant::Queue).is_some())
            .filter_map(|pool| largest.largest().case(pool.id()))
            .collect();
        if !slow_pools.is_empty() {
            let warning = finding!("avoid-when-large", who: Value::names(&slow_pools));
            found.push(in_test(largest, warning));
        }
        found
    }

    /// One sentence covers all the topics whose choice is small. The first of them has it.
    fn whether_the_choice_shows(&self, topic: Topic) -> Option<Finding> {
        let is_small = |topic: &Topic| {
            let tests = self.leading_tests(*topic);
            !tests
                .iter()
                .filter_map(widest_gap)
                .any(|gap| is_noticeable(gap.nanos))
        };
        if !is_small(&topic) {
            return Some(finding!("choice-shows", topics: Value::Topics(vec![topic])));
        }
        let mut small = self.topics();
        small.retain(|other| *other != Topic::Pool && is_small(other));
        (small[0] == topic).then(|| finding!("choice-is-small", topics: Value::Topics(small)))
    }

    /// Says whether a player could notice the choice, and then what each of the topic's tests found.
    fn which_variant(&self, topic: Topic) -> Vec<Finding> {
        let tests = self.leading_tests(topic);
        let Some(hardest) = tests.last() else {
            return Vec::new();
        };
        let mut found = Vec::from_iter(self.whether_the_choice_shows(topic));
        found.extend(tests.iter().map(what_the_choice_saves));
        found.extend(without_garbage(hardest));
        if hardest.workload.name == Workload::Churn.id()
            && let Some(ratio) =
                ratio_if_far_behind(hardest, TaughtVariant::Multicast, TaughtVariant::Trait)
        {
            let warning = finding!("for-much-churn", ratio: Value::Ratio(ratio));
            found.push(in_test(hardest, warning));
        }
        found
    }
}

/// Recommends a pool only if the game paused without one, and never with one.
/// `shown_scene` is `scenes` at one of its sizes.
fn what_a_pool_saves(scenes: &Sweep, shown_scene: &Sweep) -> Vec<Finding> {
    let comparison = shown_scene.largest();
    let size = Value::largest_size(shown_scene);
    if pools_never_pause(comparison)
        && let Some(no_pool) = comparison.case(TaughtVariant::Allocate.id())
        && let Some(pauses) = Pauses::of(no_pool)
        && let Some(usual_pause) = pauses.median()
    {
        let nanos = usual_pause.value;
        let advice = if is_noticeable(nanos) {
            "use-a-pool"
        } else {
            "pool-gains-little"
        };
        let reason = finding!(
            "pool-because",
            size: size,
            count: Value::count(pauses.count.value),
            play: Value::Play(pauses.iterations),
            time: Value::time(nanos),
            share: Value::OfAFrame(nanos),
        );
        let mut found = vec![finding!(advice), reason];
        if let Some(Scene::Fixed(objects)) = shown_scene.workload.game.scene {
            found.push(finding!("pool-among", objects: Value::count(objects.0 as f64)));
        } else {
            found.extend(range_of_stops(scenes));
        }
        found
    } else {
        vec![finding!("pool-saved-no-pause", size: size)]
    }
}

/// Whether at least one pool did all the work under a collector, and no such pool paused.
fn pools_never_pause(comparison: &Comparison) -> bool {
    let pools: Vec<Pauses> = [TaughtVariant::Queue, TaughtVariant::Generic]
        .into_iter()
        .filter_map(|pool| comparison.case(pool.id()))
        .filter(|case| case.dropped_share() == 0.0)
        .filter_map(Pauses::of)
        .collect();
    !pools.is_empty() && pools.iter().all(|pauses| pauses.count.value == 0.0)
}

/// The usual pause in the smallest scene and in the largest, if they are shown to differ.
fn range_of_stops(scenes: &Sweep) -> Option<Finding> {
    let pauses = pauses_without_a_pool(scenes)?;
    let in_smallest = pauses.first()?.median()?;
    let in_largest = pauses.last()?.median()?;
    if in_largest.low <= in_smallest.high {
        return None;
    }
    Some(finding!(
        "pool-stops-range",
        least: Value::time(in_smallest.value),
        small: Value::size(scenes.comparisons[0].size, scenes),
        most: Value::time(in_largest.value),
        large: Value::largest_size(scenes),
    ))
}

/// Recommends Unity's own pool, unless a hand-written queue is shown to save a noticeable time.
fn generic_or_queue(sweep: &Sweep) -> Option<Finding> {
    let comparison = sweep.largest();
    let ranking = comparison.ranking();
    let ranked = |pool: TaughtVariant| ranking.iter().find(|case| case.id.variant == pool.id());
    let generic = ranked(TaughtVariant::Generic)?;
    let queue = ranked(TaughtVariant::Queue)?;
    let saved_nanos = comparison.time(generic)?.value - comparison.time(queue)?.value;
    let choice = if comparison.is_slower(generic, queue) && is_noticeable(saved_nanos) {
        finding!("take-the-queue", share: Value::OfAFrame(saved_nanos))
    } else {
        finding!("take-the-generic-pool", bar: Value::Share(NOTICEABLE))
    };
    Some(in_test(sweep, choice))
}

/// The time of `variant` over that of `rival`, if it is shown to be above [`FAR_BEHIND`].
fn ratio_if_far_behind(sweep: &Sweep, variant: TaughtVariant, rival: TaughtVariant) -> Option<f64> {
    let comparison = sweep.largest();
    let ratio =
        comparison.ratio_between(comparison.case(variant.id())?, comparison.case(rival.id())?)?;
    (ratio.low > FAR_BEHIND).then_some(ratio.value)
}

fn what_the_choice_saves(sweep: &Sweep) -> Finding {
    let saving = match widest_gap(sweep) {
        Some(gap) => finding!(
            "choice-saves",
            who: Value::names(&[gap.faster]),
            rival: Value::names(&[gap.slower]),
            time: Value::time(gap.nanos),
            share: Value::OfAFrame(gap.nanos),
        ),
        None => finding!("choice-saves-nothing"),
    };
    in_test(sweep, saving)
}

/// Names the variants that make no garbage, if there is a collector and other variants make some.
fn without_garbage(sweep: &Sweep) -> Option<Finding> {
    let cases = &sweep.largest().cases;
    let mut garbage_free = cases.clone();
    garbage_free.retain(|case| garbage::is_absent(case));
    let others_make_garbage = cases
        .iter()
        .filter_map(|case| garbage::amount(case))
        .any(|amount| amount > 0.0);
    if sweep.runtime.is_rust() || garbage_free.is_empty() || !others_make_garbage {
        return None;
    }
    let advice = finding!("for-no-garbage", who: Value::either(&garbage_free));
    Some(in_test(sweep, advice))
}

/// Two variants that are shown to differ, and the time per frame between them.
struct Gap<'a> {
    faster: &'a Case,
    slower: &'a Case,
    nanos: f64,
}

fn widest_gap<'a>(sweep: &Sweep<'a>) -> Option<Gap<'a>> {
    let comparison = sweep.largest();
    let ranking = comparison.ranking();
    let mut gaps = Vec::new();
    for &faster in &ranking {
        for &slower in &ranking {
            if comparison.is_slower(slower, faster) {
                let nanos = comparison.time(slower)?.value - comparison.time(faster)?.value;
                gaps.push(Gap {
                    faster,
                    slower,
                    nanos,
                });
            }
        }
    }
    gaps.into_iter().max_by(|a, b| a.nanos.total_cmp(&b.nanos))
}
