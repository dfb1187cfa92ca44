use std::marker::PhantomData;
use std::rc::Rc;

use anyhow::{Context, Result};
use patternbench_games::Frames;
use patternbench_games::protocol::SpareCapacity;
use patternbench_results::game::{Condition, Factor, Scene};
use patternbench_results::{Seed, Size, SizeRule, WorkloadInfo};

use super::csharp::Tape;
use super::runner::{AnyScript, Pace, Runner};
use super::{Simulation, Variant};

/// A seeded script of frames, of type `S`, and the variants that it drives.
///
/// The first variant added is the reference. See [`Family`](crate::Family) for an example.
pub struct Workload<S> {
    pub(super) info: WorkloadInfo,
    pub(super) variants: Vec<Variant>,
    warm_up: Frames,
    restarts: bool,
    script: Box<dyn Fn(Size, Seed, SpareCapacity) -> AnyScript>,
    write: Option<WriteScript>,
    of: PhantomData<S>,
}

type WriteScript = Box<dyn Fn(&AnyScript, Size, &mut Tape)>;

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
        script: impl Fn(Size, Seed, SpareCapacity) -> S + 'static,
    ) -> Self {
        let (info, variants) = (WorkloadInfo::new(name, question), Vec::new());
        let script =
            Box::new(move |size, seed, room| Rc::new(script(size, seed, room)) as AnyScript);
        Self {
            info,
            variants,
            warm_up: Frames(0),
            restarts: false,
            script,
            write: None,
            of: PhantomData,
        }
        .sizes([10, 100, 1000])
    }

    /// Adds a variant, played by `R`.
    #[must_use]
    pub fn variant<R: Simulation<Script = S>>(self, variant: impl Into<Variant>) -> Self {
        self.variants([variant.into().played_by::<R>()])
    }

    /// Sets the sizes to sweep.
    #[must_use]
    pub fn sizes(mut self, sizes: impl IntoIterator<Item = u64>) -> Self {
        self.info.sizes = sizes.into_iter().map(|size| Size(size).into()).collect();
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
        self.info.game.frames_per_cycle = Frames(frames);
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
        // C# would collect the teardown on the clock.
        (self.restarts, self.info.game.is_portable) = (true, false);
        self
    }

    /// Also times this many frames one by one, from a new start, to find the worst of them.
    #[must_use]
    pub fn profiled(mut self, frames: u64) -> Self {
        self.info.game.profiled_frames = (frames > 0).then_some(Frames(frames));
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
        self.info.game.conditions.push(Condition {
            factor,
            variants,
            text: sentence.into(),
        });
        self
    }

    pub(super) fn variants(mut self, variants: impl IntoIterator<Item = Variant>) -> Self {
        for variant in variants {
            if variant.only_at.is_none() || !self.info.variants.contains(&variant.info.name) {
                self.info.variants.push(variant.info.name.clone());
            }
            self.variants.push(variant);
        }
        self
    }

    /// Drops the variants that are not wanted, except the reference.
    pub(super) fn keep(mut self, is_wanted: impl Fn(&str) -> bool) -> Self {
        let reference = self.info.reference().to_owned();
        self.info
            .variants
            .retain(|name| *name == reference || is_wanted(name));
        self
    }

    pub(super) fn allowed(mut self, rule: SizeRule) -> Self {
        self.info.allowed = rule;
        self
    }

    /// Lets C# play it: `write` gives the script in the form that the player reads.
    pub(super) fn portable(mut self, write: impl Fn(&S, Size, &mut Tape) + 'static) -> Self {
        self.info.game.is_portable = true;
        self.write = Some(Box::new(move |script, size, tape| {
            write(
                script.downcast_ref().expect("it is this workload's script"),
                size,
                tape,
            );
        }));
        self
    }

    /// Has C# play ten minutes of it among other live objects, to find the collector's pauses.
    pub(super) fn in_a_scene(mut self, scene: Scene) -> Self {
        self.info.game.scene = Some(scene);
        self
    }

    /// Forgets the script's type, so that a family can hold workloads of several.
    pub(super) fn untyped(self) -> Workload<AnyScript> {
        let Self {
            info,
            variants,
            warm_up,
            restarts,
            script,
            write,
            ..
        } = self;
        Workload {
            info,
            variants,
            warm_up,
            restarts,
            script,
            write,
            of: PhantomData,
        }
    }

    fn pace(&self) -> Pace {
        Pace {
            cycle: self.info.game.frames_per_cycle,
            warm_up: self.warm_up,
            restarts: self.restarts,
        }
    }

    /// The script as C#'s `Program` reads it.
    pub(super) fn tape(&self, size: Size, seed: Seed) -> Result<Vec<u8>> {
        let write = self
            .write
            .as_ref()
            .context("C# cannot play this workload")?;
        let (pace, mut tape) = (self.pace(), Tape::default());
        let whole = |frames: Frames| frames.0.next_multiple_of(pace.cycle.0);
        tape.numbers([
            pace.cycle.0,
            whole(pace.warm_up),
            pace.checked_cycles() * pace.cycle.0,
            self.info.game.profiled_frames.unwrap_or_default().0,
            self.info.game.scene.map_or(0, |_| whole(Scene::PLAY)),
            self.info
                .game
                .scene
                .map_or(0, |scene| scene.objects(size).0),
        ]);
        write(
            &(self.script)(size, seed, SpareCapacity::default()),
            size,
            &mut tape,
        );
        Ok(tape.into_bytes())
    }

    /// Generates the script, and returns a function that sets a variant up on it.
    pub(crate) fn prepare(
        &self,
        size: Size,
        seed: Seed,
        room: SpareCapacity,
    ) -> impl Fn(&str) -> Result<Runner> {
        let (script, pace) = ((self.script)(size, seed, room), self.pace());
        move |name| {
            let mut named = self
                .variants
                .iter()
                .filter(|variant| variant.info.name == name);
            let variant = named.find(|variant| variant.only_at.is_none_or(|only| only == size));
            let set_up = variant
                .and_then(|it| it.set_up)
                .with_context(|| format!("there is no variant `{name}` here"))?;
            Ok(set_up(Rc::clone(&script), pace, size))
        }
    }
}
