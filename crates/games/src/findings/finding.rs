use patternbench_results::analysis::{Estimate, Sweep, Unit};
use patternbench_results::{Case, Runtime, SizeName};

use crate::Frames;

/// One statement: the id of its message, and what goes into that.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub message: &'static str,
    pub values: Vec<(&'static str, Value)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Variants or workloads, all of them.
    Names(Vec<String>),
    /// Variants, any one of them.
    Either(Vec<String>),
    /// Variants, each with its ratio.
    Rated(Vec<(String, f64)>),
    Figure(Unit, f64),
    /// A time from one reading of a clock, and that clock's step.
    Reading(f64, f64),
    Ratio(f64),
    /// The lowest and the highest of several ratios.
    Ratios(f64, f64),
    /// Nanoseconds, as a share of a frame at 60 frames a second.
    OfAFrame(f64),
    Share(f64),
    /// The bounds of a figure.
    Interval(Unit, Estimate),
    /// Frames, as a length of play.
    Play(Frames),
    Runtime(Runtime),
    /// Sizes, and what they count.
    Sizes(Vec<SizeName>, String),
    /// A workload's name, as the clause that opens a sentence about it.
    Situation(String),
    /// Words from the suite.
    Prose(String),
}

/// `finding!("fastest", who: Value::names(..), time: Value::time(..))`.
macro_rules! finding {
    ($message:expr $(, $name:ident: $value:expr)* $(,)?) => {
        $crate::findings::Finding { message: $message, values: vec![$((stringify!($name), $value)),*] }
    };
}
pub(crate) use finding;

impl Value {
    pub fn names(cases: &[&Case]) -> Self {
        Self::Names(cases.iter().map(|case| case.id.variant.clone()).collect())
    }

    pub fn either(cases: &[&Case]) -> Self {
        Self::Either(cases.iter().map(|case| case.id.variant.clone()).collect())
    }

    pub fn name(name: &str) -> Self {
        Self::Names(vec![name.into()])
    }

    pub fn prose(text: &str) -> Self {
        Self::Prose(text.into())
    }

    pub fn time(nanos: f64) -> Self {
        Self::Figure(Unit::Nanos, nanos)
    }

    pub fn count(count: f64) -> Self {
        Self::Figure(Unit::Count, count)
    }

    pub fn size(size: &SizeName, sweep: &Sweep) -> Self {
        Self::Sizes(vec![size.clone()], sweep.workload.size_unit.clone())
    }
}
