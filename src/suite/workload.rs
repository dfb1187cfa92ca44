use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::runner::{Pace, Playing, Stage, play};
use super::{Simulation, Variant};
use crate::results::{Condition, Factor, Frames, Seed, Size, SizeRule, VariantInfo, WorkloadInfo};

/// A seeded script of frames, of type `S`, and the variants that it drives.
///
/// The first variant added is the reference. See [`Family`](crate::Family) for an example.
pub struct Workload<S> {
    info: WorkloadInfo,
    warm_up: Frames,
    restarts: bool,
    script: Box<dyn Fn(Size, Seed, Room) -> S>,
    entries: Vec<Entry<S>>,
}

/// The slots that a fixed pool gets for each object that it needs, where an audit sets that.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Room(pub Option<f64>);

impl Room {
    /// The capacity for `needed` objects, in a workload that gives each `usual` slots.
    pub(super) fn capacity(self, needed: usize, usual: f64) -> usize {
        (needed as f64 * self.0.unwrap_or(usual)).ceil() as usize
    }
}

/// A variant, and how to set it up on a script.
pub(super) struct Entry<S> {
    variant: VariantInfo,
    /// Set where the size is a type, so that each size needs an entry of its own.
    only_at: Option<Size>,
    set_up: fn(Rc<S>) -> Box<dyn Playing>,
}

impl<S> Clone for Entry<S> {
    fn clone(&self) -> Self {
        Self { variant: self.variant.clone(), ..*self }
    }
}

impl<S: 'static> Entry<S> {
    pub fn new<R: Simulation<Script = S>>(variant: Variant) -> Self {
        Self { variant: variant.0, only_at: None, set_up: play::<R> }
    }

    pub fn name(&self) -> &str {
        &self.variant.name
    }

    pub fn only_at(self, size: Size) -> Self {
        Self { only_at: Some(size), ..self }
    }
}

impl<S: 'static> Workload<S> {
    /// A workload whose script `script` generates, off the clock. It runs at sizes 10, 100 and
    /// 1000, and one frame is typical of it, until other methods say otherwise.
    pub fn new(name: &str, question: &str, script: impl Fn(Size, Seed) -> S + 'static) -> Self {
        Self::with_room(name, question, move |size, seed, _| script(size, seed))
    }

    /// As [`new`](Self::new), for a script that has a capacity.
    pub(super) fn with_room(
        name: &str,
        question: &str,
        script: impl Fn(Size, Seed, Room) -> S + 'static,
    ) -> Self {
        let info = WorkloadInfo {
            name: name.into(),
            question: question.into(),
            why: None,
            in_unity: None,
            size_unit: "items".into(),
            operation: "operation".into(),
            sizes: [10, 100, 1000].map(Size).into(),
            allowed: SizeRule::UpTo(SizeRule::LARGEST),
            variants: Vec::new(),
            core: true,
            frames_per_cycle: Frames(1),
            parameters: BTreeMap::new(),
            profiled_frames: None,
            conditions: Vec::new(),
        };
        let script = Box::new(script);
        Self { info, warm_up: Frames(0), restarts: false, script, entries: Vec::new() }
    }

    /// Adds a variant, played by `R`.
    #[must_use]
    pub fn variant<R: Simulation<Script = S>>(self, variant: impl Into<Variant>) -> Self {
        self.entries([Entry::new::<R>(variant.into())])
    }

    /// Sets the sizes to sweep.
    #[must_use]
    pub fn sizes(mut self, sizes: impl IntoIterator<Item = u64>) -> Self {
        self.info.sizes = sizes.into_iter().map(Size).collect();
        self
    }

    /// Names what size counts (`"live bullets"`) and one operation (`"shot"`).
    #[must_use]
    pub fn units(mut self, size: &str, operation: &str) -> Self {
        (self.info.size_unit, self.info.operation) = (size.into(), operation.into());
        self
    }

    /// Sets the shortest run of frames that is typical. Instruments cover whole cycles only, so
    /// a costly frame that comes once a second needs a cycle of 60.
    #[must_use]
    pub fn cycle(mut self, frames: u64) -> Self {
        self.info.frames_per_cycle = Frames(frames);
        self
    }

    /// Plays this many frames before measuring, to reach a steady state.
    #[must_use]
    pub fn warm_up(mut self, frames: u64) -> Self {
        self.warm_up = Frames(frames);
        self
    }

    /// Calls [`Simulation::rewind`] before each cycle, off the clock.
    #[must_use]
    pub fn restarts(mut self) -> Self {
        self.restarts = true;
        self
    }

    /// Also times this many frames one by one, from a new start, to find the worst of them.
    #[must_use]
    pub fn profiled(mut self, frames: u64) -> Self {
        self.info.profiled_frames = (frames > 0).then_some(Frames(frames));
        self
    }

    /// Explains the mechanism behind the result, for the report. A sentence that names a variant
    /// in backticks is left out of a run without that variant.
    #[must_use]
    pub fn why(mut self, text: &str) -> Self {
        self.info.why = Some(text.into());
        self
    }

    /// Records a number that shapes the script. The gate compares only runs where it is equal.
    #[must_use]
    pub fn parameter(mut self, name: &str, value: impl Into<f64>) -> Self {
        self.info.parameters.insert(name.into(), value.into());
        self
    }

    /// Says that the time of `variants` depends on something that `audit` varies. The report gives
    /// `sentence` beside each finding about them, and `audit` then lets their ratios move.
    #[must_use]
    pub fn depends_on(mut self, factor: Factor, variants: &[&str], sentence: &str) -> Self {
        let variants = variants.iter().map(|&name| name.into()).collect();
        self.info.conditions.push(Condition { factor, variants, text: sentence.into() });
        self
    }

    pub(super) fn entries(mut self, entries: impl IntoIterator<Item = Entry<S>>) -> Self {
        for entry in entries {
            if entry.only_at.is_none() || !self.info.variants.contains(&entry.variant.name) {
                self.info.variants.push(entry.variant.name.clone());
            }
            self.entries.push(entry);
        }
        self
    }

    pub(super) fn variant_names(&self) -> &[String] {
        &self.info.variants
    }

    /// Drops the variants that are not wanted, except the reference.
    pub(super) fn keep(mut self, is_wanted: impl Fn(&str) -> bool) -> Self {
        let reference = self.info.reference().to_owned();
        self.info.variants.retain(|name| *name == reference || is_wanted(name));
        self
    }

    pub(super) fn allowed(mut self, rule: SizeRule) -> Self {
        self.info.allowed = rule;
        self
    }

    pub(super) fn in_unity(mut self, expectation: &str) -> Self {
        self.info.in_unity = Some(expectation.into());
        self
    }
}

/// A workload, whatever the type of its script.
pub(super) trait AnyWorkload {
    fn info(&self) -> &WorkloadInfo;
    fn leave_the_core(&mut self);
    fn variants(&self) -> Vec<&VariantInfo>;
    fn stage(&self, size: Size, seed: Seed, room: Room) -> Stage<'_>;
}

impl<S: 'static> AnyWorkload for Workload<S> {
    fn info(&self) -> &WorkloadInfo {
        &self.info
    }

    fn leave_the_core(&mut self) {
        self.info.core = false;
    }

    fn variants(&self) -> Vec<&VariantInfo> {
        self.entries.iter().map(|entry| &entry.variant).collect()
    }

    fn stage(&self, size: Size, seed: Seed, room: Room) -> Stage<'_> {
        let script = Rc::new((self.script)(size, seed, room));
        let cycle = self.info.frames_per_cycle;
        let pace = Pace { size, cycle, warm_up: self.warm_up, restarts: self.restarts };
        Stage::new(pace, move |name| {
            let mut entries = self.entries.iter().filter(|entry| entry.variant.name == name);
            let entry = entries.find(|entry| entry.only_at.is_none_or(|only| only == size))?;
            Some((entry.set_up)(Rc::clone(&script)))
        })
    }
}
