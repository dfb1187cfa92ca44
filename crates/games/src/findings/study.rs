//! Picks the part of a run that a student's paper is about.
//!
//! A paper has a main test for each topic, and a harder one. A *test* is one workload at one size.
//! It is given as a list of sweeps, one for each runtime, with C# first.

use patternbench_results::analysis::{Comparison, Sweep};
use patternbench_results::game::Scene;
use patternbench_results::{Runtime, Size};

use crate::analysis::{Featured, shows_pauses};
use crate::paper::contents::{HARDER_SIZE_FACTOR, Topic};

/// The size of scene that the chart and the conclusion are about, if it was run.
const SHOWN_SCENE: Size = Size(200_000);

/// The taught variants of a run, in Rust and in the C# runtime that is nearest to Unity's.
pub struct Study<'a> {
    sweeps: Vec<Sweep<'a>>,
    pub csharp: Option<&'a Runtime>,
    /// The student's number of bullets, agents and listeners.
    size: Size,
}

impl<'a> Study<'a> {
    pub fn of(measured: &[Sweep<'a>], size: Size) -> Self {
        let mut sweeps: Vec<Sweep> = measured
            .iter()
            .filter(|sweep| Topic::of_family(&sweep.family.name).is_some())
            .map(Sweep::featured)
            .filter(has_times_to_compare)
            .collect();
        let csharp = runtime_nearest_to_unity(&sweeps);
        sweeps.retain(|sweep| sweep.runtime.is_rust() || Some(sweep.runtime) == csharp);
        // `false` sorts first, and so does C#.
        sweeps.sort_by_key(|sweep| sweep.runtime.is_rust());
        for sweep in &mut sweeps {
            compare_with_the_papers_reference(sweep);
        }
        Self {
            sweeps,
            csharp,
            size,
        }
    }

    /// A topic's main test. The user's own workload stands in if none of the paper's was run.
    pub fn main_test(&self, topic: Topic) -> Vec<Sweep<'a>> {
        let built_in = topic.main_workloads().iter().map(|workload| workload.id());
        let users_own = self
            .sweeps
            .iter()
            .filter(|sweep| matches!(sweep.workload.game.scene, Some(Scene::Fixed(_))))
            .map(|sweep| sweep.workload.name.as_str());
        for workload in built_in.chain(users_own) {
            let test = self.test(topic, workload, self.size.0 as f64);
            if !test.is_empty() {
                return test;
            }
        }
        Vec::new()
    }

    /// A topic's harder test. It is empty if nothing but the main test was run.
    pub fn harder_test(&self, topic: Topic) -> Vec<Sweep<'a>> {
        let Some(main) = self.main_test(topic).pop() else {
            return Vec::new();
        };
        let size = self.size.0 as f64;
        let mut test = match topic.harder_workload() {
            Some(harder) => self.test(topic, harder.id(), size),
            None => self.test(topic, &main.workload.name, size * HARDER_SIZE_FACTOR as f64),
        };
        test.retain(|sweep| {
            sweep.workload.name != main.workload.name || sweep.largest().size != main.largest().size
        });
        test
    }

    /// The pools in long play under a garbage collector, at every size.
    pub fn scenes(&self) -> Option<&Sweep<'a>> {
        self.sweeps
            .iter()
            .find(|sweep| sweep.family.name == Topic::Pool.family() && shows_pauses(sweep))
    }

    /// The same at the one size that the paper's chart shows.
    pub fn shown_scene(&self) -> Option<Sweep<'a>> {
        let scenes = self.scenes()?;
        let size_counts_the_scene = scenes.workload.game.scene == Some(Scene::FollowsSize);
        let size = if size_counts_the_scene {
            SHOWN_SCENE
        } else {
            self.size
        };
        Some(at_nearest_size(scenes, size.0 as f64))
    }

    fn test(&self, topic: Topic, workload: &str, size: f64) -> Vec<Sweep<'a>> {
        self.sweeps
            .iter()
            .filter(|sweep| sweep.family.name == topic.family() && sweep.workload.name == workload)
            .map(|sweep| at_nearest_size(sweep, size))
            .collect()
    }
}

fn has_times_to_compare(sweep: &Sweep) -> bool {
    let comparison = sweep.largest();
    let times = comparison
        .cases
        .iter()
        .filter_map(|case| comparison.time(case));
    times.count() > 1
}

/// `Runtime::CSHARP` lists the runtimes that are most like Unity's first.
fn runtime_nearest_to_unity<'a>(sweeps: &[Sweep<'a>]) -> Option<&'a Runtime> {
    Runtime::CSHARP.iter().find_map(|name| {
        let sweep = sweeps.iter().find(|sweep| sweep.runtime.0 == *name)?;
        Some(sweep.runtime)
    })
}

/// Makes [`Topic::compared_against`] the reference, at each size where it is ranked.
fn compare_with_the_papers_reference(sweep: &mut Sweep) {
    let Some(topic) = Topic::of_family(&sweep.family.name) else {
        return;
    };
    let reference = topic.compared_against().id();
    for comparison in &mut sweep.comparisons {
        let ranking = comparison.ranking();
        if ranking.iter().any(|case| case.id.variant == reference) {
            comparison.reference = Some(reference);
        }
    }
}

/// `sweep` with only the size that differs from `size` by the smallest factor.
fn at_nearest_size<'a>(sweep: &Sweep<'a>, size: f64) -> Sweep<'a> {
    let distance = |comparison: &Comparison| {
        let measured_size = comparison.size.as_f64().unwrap_or(1.0);
        (measured_size / size).ln().abs()
    };
    let nearest = sweep
        .comparisons
        .iter()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .expect("a sweep has a comparison");
    Sweep {
        comparisons: vec![nearest.clone()],
        ..sweep.clone()
    }
}
