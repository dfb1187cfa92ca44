//! What follows for a game from the results of a student's paper.

use super::finding::{Finding, Value, finding};
use super::paper::{Study, TOPICS, Topic, is_noticeable};
use crate::analysis::advice::{NOTICEABLE, garbage};
use crate::analysis::{Comparison, Pauses, Sweep, ratio};
use crate::results::{Case, Scene};

impl Study<'_> {
    /// A paragraph for each topic that was measured.
    pub fn conclusion(&self) -> Vec<Vec<Finding>> {
        let mut paragraphs = vec![
            self.whether_to_pool(),
            self.which_pool(),
            self.which_of(&TOPICS[1], ["states-small", "states-large"]),
            self.which_of(&TOPICS[2], ["events-small", "events-large"]),
        ];
        paragraphs.retain(|it| !it.is_empty());
        paragraphs
    }

    fn whether_to_pool(&self) -> Vec<Finding> {
        let (Some(all), Some(scene)) = (self.scenes(), self.shown_scene()) else {
            return self
                .main(&TOPICS[0])
                .first()
                .map(|_| finding!("pool-question-open"))
                .into_iter()
                .collect();
        };
        let pools = ["queue", "generic"].into_iter().filter_map(|name| scene.largest().case(name));
        let counts: Vec<f64> = pools
            .filter(|it| it.dropped_share() == 0.0)
            .filter_map(|it| Some(Pauses::of(it)?.count.value))
            .collect();
        let stops = |rivals: &Comparison| {
            Pauses::of(rivals.case("allocate")?).and_then(|it| Some((it.median()?.value, it)))
        };
        let size = Value::size(scene.largest().size, &scene);
        let Some((pause, pauses)) = stops(scene.largest())
            .filter(|_| !counts.is_empty() && counts.iter().all(|&it| it == 0.0))
        else {
            return vec![finding!("pool-saved-no-pause", size: size)];
        };
        let mut found = vec![
            finding!(if is_noticeable(pause) { "use-a-pool" } else { "pool-gains-little" }),
            finding!("pool-because", size: size, count: Value::count(pauses.count.value), play: Value::Play(pauses.frames), time: Value::time(pause), share: Value::OfAFrame(pause)),
        ];
        if let Some(Scene::Of(objects)) = scene.workload.scene {
            found.push(finding!("pool-among", objects: Value::count(objects.0 as f64)));
        } else if let (Some((least, _)), Some((most, _)), 2..) =
            (stops(&all.comparisons[0]), stops(all.largest()), all.comparisons.len())
        {
            found.push(finding!("pool-stops-range", least: Value::time(least), small: Value::size(all.comparisons[0].size, all), most: Value::time(most), large: Value::size(all.largest().size, all)));
        }
        found
    }

    fn which_pool(&self) -> Vec<Finding> {
        let (main, stressed) = (self.main(&TOPICS[0]), self.stressed(&TOPICS[0]));
        let Some(sweep) = main.first() else { return Vec::new() };
        let time = |name| {
            Some(
                sweep
                    .largest()
                    .time(sweep.largest().case(name).filter(|it| it.dropped_share() == 0.0)?)?
                    .value,
            )
        };
        let choice = match (time("generic"), time("queue")) {
            (Some(generic), Some(queue)) if is_noticeable(generic - queue) => Some(
                finding!("take-the-queue", language: Value::Runtime(sweep.runtime.clone()), share: Value::OfAFrame(generic - queue)),
            ),
            (Some(_), Some(_)) => Some(
                finding!("take-the-generic-pool", language: Value::Runtime(sweep.runtime.clone()), bar: Value::Share(NOTICEABLE)),
            ),
            _ => None,
        };
        let large = stressed.first().unwrap_or(sweep);
        let rivals = large.largest();
        let is_slow = |case: &&Case| {
            rivals.case("queue").and_then(|queue| ratio(case, queue)).is_some_and(|it| it.low > 1.5)
        };
        let slow: Vec<&Case> = ["array", "list"]
            .into_iter()
            .filter_map(|name| rivals.case(name))
            .filter(is_slow)
            .collect();
        let avoid = (!slow.is_empty()).then(|| finding!("avoid-when-large", who: Value::names(&slow), size: Value::size(rivals.size, large)));
        choice.into_iter().chain(avoid).collect()
    }

    fn which_of(&self, topic: &Topic, [small, large]: [&'static str; 2]) -> Vec<Finding> {
        let (main, stressed) = (self.main(topic), self.stressed(topic));
        let Some(sweep) = main.first() else { return Vec::new() };
        let hard = stressed.first().filter(|it| it.runtime == sweep.runtime).unwrap_or(sweep);
        let Some((gap, best)) =
            [sweep, hard].into_iter().filter_map(gap).max_by(|a, b| a.0.total_cmp(&b.0))
        else {
            return Vec::new();
        };
        let language = || Value::Runtime(sweep.runtime.clone());
        let mut found = vec![
            finding!(if is_noticeable(gap) { large } else { small }, language: language(), size: Value::size(sweep.largest().size, sweep), who: Value::names(&[best]), share: Value::OfAFrame(gap)),
        ];
        let hard = hard.largest();
        let clean: Vec<&Case> = hard
            .cases
            .iter()
            .copied()
            .filter(|case| garbage(case).is_some_and(|it| it.1 == 0.0))
            .collect();
        let is_telling = !sweep.runtime.is_rust() && (1..hard.cases.len()).contains(&clean.len());
        found.extend(is_telling.then(|| finding!("for-no-garbage", who: Value::either(&clean))));
        let copying = hard
            .case("multicast")
            .zip(hard.case("trait"))
            .and_then(|(event, list)| ratio(event, list));
        let copying = copying.filter(|it| it.low > 1.5 && !stressed.is_empty());
        found.extend(copying.map(
            |it| finding!("for-much-churn", language: language(), ratio: Value::Ratio(it.value)),
        ));
        found
    }
}

/// The nanoseconds from the fastest variant to the slowest, and the fastest.
fn gap<'a>(sweep: &Sweep<'a>) -> Option<(f64, &'a Case)> {
    let (rivals, ranking) = (sweep.largest(), sweep.largest().ranking());
    Some((rivals.time(ranking.last()?)?.value - rivals.time(ranking[0])?.value, ranking[0]))
}
