//! The one list of what a paper contains: its sections, topics, workloads and variants.
//!
//! The suite builds a paper's workloads from this list, and the findings and the layout read it
//! too.

use std::collections::BTreeSet;

use clap::ValueEnum;
use patternbench_results::Size;

/// The bullets in flight, and whatever the other topics count, where the student gives no number.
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
    Unity,
    Limits,
    Conclusion,
}

impl Section {
    /// Every section that a paper can have, in reading order.
    pub fn all() -> Vec<Self> {
        let mut sections = vec![Self::Question, Self::Method, Self::Results];
        for topic in Topic::ALL {
            sections.push(Self::Topic(topic));
            if topic == Topic::Pool {
                sections.extend([Self::Pauses, Self::Unity]);
            }
        }
        sections.extend([Self::Limits, Self::Conclusion]);
        sections
    }

    /// Its heading is the message `paper-ID`. `paper-ID-also` has other ways to write that.
    pub fn id(self) -> &'static str {
        match self {
            Self::Question => "question",
            Self::Method => "method",
            Self::Results => "results",
            Self::Topic(topic) => topic.family(),
            Self::Pauses => "pauses",
            Self::Unity => "unity",
            Self::Limits => "limits",
            Self::Conclusion => "conclusion",
        }
    }

    pub fn is_part_of_the_results(self) -> bool {
        matches!(self, Self::Topic(_) | Self::Pauses | Self::Unity)
    }
}

/// A family of patterns that the paper has results for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Topic {
    Pool,
    State,
    Event,
    Strategy,
    Platform,
    Command,
    Replay,
    Singleton,
    Shooter,
}

impl Topic {
    pub const ALL: [Self; 9] = [
        Self::Pool,
        Self::State,
        Self::Event,
        Self::Strategy,
        Self::Platform,
        Self::Command,
        Self::Replay,
        Self::Singleton,
        Self::Shooter,
    ];
    /// What a paper is about unless the student chooses.
    pub const USUAL: [Self; 3] = [Self::Pool, Self::State, Self::Event];

    pub fn of_family(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|topic| topic.family() == name)
    }

    /// Its family's name in the suite.
    pub fn family(self) -> &'static str {
        match self {
            Self::Pool => "pool",
            Self::State => "state",
            Self::Event => "event",
            Self::Strategy => "strategy",
            Self::Platform => "platform",
            Self::Command => "command",
            Self::Replay => "replay",
            Self::Singleton => "singleton",
            Self::Shooter => "shooter",
        }
    }

    pub fn has_csharp(self) -> bool {
        !self.twins().is_empty()
    }

    /// Its variants that have a C# version.
    pub fn twins(self) -> &'static [TaughtVariant] {
        use TaughtVariant::*;
        match self {
            Self::Pool => &[Allocate, Array, List, Queue, Generic, GrowingQueue],
            Self::State => &[Boxed, Reused, Enum, Delegate],
            Self::Event => &[Closure, Trait, Multicast],
            _ => &[],
        }
    }

    /// The variant that its chart and its text set every other against. Without one, that is
    /// the workload's reference.
    pub fn compared_against(self) -> Option<TaughtVariant> {
        match self {
            Self::Pool => Some(TaughtVariant::Queue),
            Self::Event => Some(TaughtVariant::Trait),
            _ => None,
        }
    }

    /// The workload that its chart shows. Any others stand in for it, in results of `run` that lack
    /// it.
    pub fn main_workloads(self) -> &'static [Workload] {
        match self {
            Self::Pool => &[Workload::SteadyPrefab, Workload::Steady],
            Self::State => &[Workload::Patrol],
            Self::Event => &[Workload::Mixed, Workload::Broadcast],
            Self::Strategy => &[Workload::Swap],
            Self::Platform => &[Workload::Input],
            Self::Command => &[Workload::Immediate],
            Self::Replay => &[Workload::Record],
            Self::Singleton => &[Workload::Score],
            Self::Shooter => &[Workload::Waves],
        }
    }

    /// Without one, the harder test is the main workload at a larger size.
    pub fn harder_workload(self) -> Option<Workload> {
        match self {
            Self::State => Some(Workload::PatrolTwitchy),
            Self::Event => Some(Workload::Churn),
            Self::Command => Some(Workload::Undo),
            Self::Replay => Some(Workload::Playback),
            _ => None,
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
            Some(Sizes::Only([size.0, size.0 * HARDER_SIZE_FACTOR].into()))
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
    Swap,
    Input,
    Immediate,
    Undo,
    Record,
    Playback,
    Score,
    Waves,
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
            Self::Swap => "swap",
            Self::Input => "input",
            Self::Immediate => "immediate",
            Self::Undo => "undo",
            Self::Record => "record",
            Self::Playback => "playback",
            Self::Score => "score",
            Self::Waves => "waves",
        }
    }
}

/// A taught variant that has a C# version. Each has the messages `name-FAMILY-ID`,
/// `about-FAMILY-ID` and `familiar-FAMILY-ID`.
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_suite_has_all_that_the_paper_names_and_no_other_twin() {
        let catalog = crate::testing::results([]).catalog;
        assert_eq!(catalog.families.len(), Topic::ALL.len());
        for topic in Topic::ALL {
            let family = catalog.family(topic.family()).unwrap();
            let taught = family
                .variants
                .iter()
                .filter(|variant| variant.game.twin.is_some());
            let taught: BTreeSet<&str> = taught.map(|variant| variant.name.as_str()).collect();
            assert_eq!(
                taught,
                topic.twins().iter().map(|variant| variant.id()).collect()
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
