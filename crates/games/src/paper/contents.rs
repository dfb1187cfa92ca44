//! The one list of what a paper contains: its sections, topics, workloads and variants.
//!
//! The suite builds a paper's workloads from this list, and the findings and the layout read it
//! too.

use std::collections::BTreeSet;

use patternbench_results::Size;

/// The bullets in flight, and the agents and listeners, where the student gives no number.
pub const USUAL_SIZE: Size = Size(300);
/// A topic with no harder workload is also tested at this many times the student's size.
pub const HARDER_SIZE_FACTOR: u64 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Question,
    Method,
    Results,
    Topic(Topic),
    Pauses,
    Limits,
    Conclusion,
}

impl Section {
    /// In reading order.
    pub const ALL: [Self; 9] = [
        Self::Question,
        Self::Method,
        Self::Results,
        Self::Topic(Topic::Pool),
        Self::Pauses,
        Self::Topic(Topic::State),
        Self::Topic(Topic::Event),
        Self::Limits,
        Self::Conclusion,
    ];

    /// Its heading is the message `paper-ID`. `paper-ID-also` has other ways to write that.
    pub fn id(self) -> &'static str {
        match self {
            Self::Question => "question",
            Self::Method => "method",
            Self::Results => "results",
            Self::Topic(topic) => topic.family(),
            Self::Pauses => "pauses",
            Self::Limits => "limits",
            Self::Conclusion => "conclusion",
        }
    }

    pub fn is_part_of_the_results(self) -> bool {
        matches!(self, Self::Topic(_) | Self::Pauses)
    }
}

/// A family of patterns that the paper has results for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Pool,
    State,
    Event,
}

impl Topic {
    pub const ALL: [Self; 3] = [Self::Pool, Self::State, Self::Event];

    pub fn of_family(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|topic| topic.family() == name)
    }

    /// Its family's name in the suite.
    pub fn family(self) -> &'static str {
        match self {
            Self::Pool => "pool",
            Self::State => "state",
            Self::Event => "event",
        }
    }

    pub fn variants(self) -> &'static [TaughtVariant] {
        use TaughtVariant::*;
        match self {
            Self::Pool => &[Allocate, Array, List, Queue, Generic, GrowingQueue],
            Self::State => &[Boxed, Reused, Enum, Delegate],
            Self::Event => &[Closure, Trait, Multicast],
        }
    }

    /// The variant that its chart and its text set every other against. It need not be the
    /// workload's reference.
    pub fn compared_against(self) -> TaughtVariant {
        match self {
            Self::Pool => TaughtVariant::Queue,
            Self::State => TaughtVariant::Boxed,
            Self::Event => TaughtVariant::Trait,
        }
    }

    /// The workload that its chart shows. Any others stand in for it, in results of `run` that lack
    /// it.
    pub fn main_workloads(self) -> &'static [Workload] {
        match self {
            Self::Pool => &[Workload::SteadyPrefab, Workload::Steady],
            Self::State => &[Workload::Patrol],
            Self::Event => &[Workload::Mixed, Workload::Broadcast],
        }
    }

    /// Without one, the harder test is the main workload at a larger size.
    pub fn harder_workload(self) -> Option<Workload> {
        match self {
            Self::Pool => None,
            Self::State => Some(Workload::PatrolTwitchy),
            Self::Event => Some(Workload::Churn),
        }
    }

    /// The sizes at which `paper` measures the workload with this name, for a student's `size`.
    pub fn sizes_to_measure(self, workload: &str, size: Size) -> Option<Sizes> {
        let is_main = workload == self.main_workloads()[0].id();
        let is_harder = self
            .harder_workload()
            .is_some_and(|harder| harder.id() == workload);
        if self == Self::Pool && workload == Workload::Scene.id() {
            Some(Sizes::ItsOwn)
        } else if is_main && self.harder_workload().is_none() {
            let smaller = size.0.div_ceil(HARDER_SIZE_FACTOR);
            Some(Sizes::Only(
                [smaller, size.0, size.0 * HARDER_SIZE_FACTOR].into(),
            ))
        } else if is_main || is_harder {
            Some(Sizes::Only([size.0].into()))
        } else {
            None
        }
    }
}

pub enum Sizes {
    /// Those that the workload has in the suite.
    ItsOwn,
    Only(BTreeSet<u64>),
}

/// A workload that the paper knows by name. `Scene` is the long play that shows the collector's
/// pauses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Workload {
    SteadyPrefab,
    Steady,
    Scene,
    Patrol,
    PatrolTwitchy,
    Mixed,
    Broadcast,
    Churn,
}

impl Workload {
    /// Its name in the suite.
    pub const fn id(self) -> &'static str {
        match self {
            Self::SteadyPrefab => "steady-prefab",
            Self::Steady => "steady",
            Self::Scene => "scene",
            Self::Patrol => "patrol",
            Self::PatrolTwitchy => "patrol-twitchy",
            Self::Mixed => "mixed",
            Self::Broadcast => "broadcast",
            Self::Churn => "churn",
        }
    }
}

/// A taught variant. Each has the messages `name-ID` and `about-ID`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TaughtVariant {
    Allocate,
    Array,
    List,
    Queue,
    Generic,
    GrowingQueue,
    Boxed,
    Reused,
    Enum,
    Delegate,
    Closure,
    Trait,
    Multicast,
}

impl TaughtVariant {
    /// Its name in the suite.
    pub const fn id(self) -> &'static str {
        match self {
            Self::Allocate => "allocate",
            Self::Array => "array",
            Self::List => "list",
            Self::Queue => "queue",
            Self::Generic => "generic",
            Self::GrowingQueue => "growing-queue",
            Self::Boxed => "boxed",
            Self::Reused => "reused",
            Self::Enum => "enum",
            Self::Delegate => "delegate",
            Self::Closure => "closure",
            Self::Trait => "trait",
            Self::Multicast => "multicast",
        }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Topic::ALL
            .into_iter()
            .flat_map(|topic| topic.variants().iter().copied())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_suite_has_all_that_the_paper_names_and_teaches_no_other_variant() {
        let catalog = crate::testing::results([]).catalog;
        for topic in Topic::ALL {
            let family = catalog.family(topic.family()).unwrap();
            let taught = family
                .variants
                .iter()
                .filter(|variant| family.is_featured(&variant.name));
            let taught: BTreeSet<&str> = taught.map(|variant| variant.name.as_str()).collect();
            assert_eq!(
                taught,
                topic
                    .variants()
                    .iter()
                    .map(|variant| variant.id())
                    .collect()
            );
            for workload in topic
                .main_workloads()
                .iter()
                .chain(&topic.harder_workload())
            {
                assert!(family.workload(workload.id()).is_some(), "{workload:?}");
            }
        }
        assert!(
            catalog
                .family("pool")
                .unwrap()
                .workload(Workload::Scene.id())
                .is_some()
        );
    }
}
