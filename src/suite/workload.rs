//! [`Workload`]: a way to generate a script, the variants that play it, and how they are measured.

use std::marker::PhantomData;
use std::rc::Rc;

use anyhow::{Context, Result};
use patternbench_games::Frames;
use patternbench_games::protocol::SpareCapacity;
use patternbench_probe::protocol::Entry;
use patternbench_results::game::{Condition, Factor, Scene};
use patternbench_results::{Seed, Size, SizeRule, WorkloadInfo};

use super::csharp::ScriptWriter;
use super::runner::{AnyScript, CyclePlan, Runner};
use super::{Simulation, Variant};

/// A seeded script of frames, of type `S`, and the variants that it drives.
///
/// The first variant added is the reference. See [`Family`](crate::Family) for an example.
pub struct Workload<S> {
    pub(super) info: WorkloadInfo,
    pub(super) variants: Vec<Variant>,
    warm_up: Frames,
    restarts: bool,
    generate_script: GenerateScript,
    write_for_csharp: Option<WriteScript>,
    /// Lets the compiler check that each variant plays this type of script.
    script_type: PhantomData<S>,
}

type GenerateScript = Box<dyn Fn(Size, Seed, SpareCapacity) -> AnyScript>;
type WriteScript = Box<dyn Fn(&AnyScript, Size, &mut ScriptWriter)>;

impl<S: 'static> Workload<S> {
    /// A workload whose script `script` generates, off the clock. It runs at sizes 10, 100 and
    /// 1000, and one frame is typical of it, until other methods say otherwise.
    pub fn new(name: &str, question: &str, script: impl Fn(Size, Seed) -> S + 'static) -> Self {
        Self::with_spare_capacity(name, question, move |size, seed, _| script(size, seed))
    }

    /// As [`new`](Self::new), for a script that sizes a pool. `audit` varies the spare capacity.
    pub(super) fn with_spare_capacity(
        name: &str,
        question: &str,
        script: impl Fn(Size, Seed, SpareCapacity) -> S + 'static,
    ) -> Self {
        let workload = Self {
            info: WorkloadInfo::new(name, question),
            variants: Vec::new(),
            warm_up: Frames(0),
            restarts: false,
            generate_script: Box::new(move |size, seed, spare_capacity| {
                Rc::new(script(size, seed, spare_capacity))
            }),
            write_for_csharp: None,
            script_type: PhantomData,
        };
        workload.sizes([10, 100, 1000])
    }

    /// Adds a variant, played by `R`.
    #[must_use]
    pub fn variant<R: Simulation<Script = S>>(self, variant: impl Into<Variant>) -> Self {
        self.variants([variant.into().simulated_by::<R>()])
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
        self.info.size_unit = size.into();
        self.info.operation = operation.into();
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
        self.restarts = true;
        // C# would collect the garbage of each teardown while the next cycle is timed.
        self.rust_only()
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

    /// Says that the time of `variants` depends on `factor`. The report prints `sentence` beside
    /// their findings, and the `audit` command does not fail when `factor` changes their ratios.
    #[must_use]
    pub fn depends_on(mut self, factor: Factor, variants: &[&str], sentence: &str) -> Self {
        self.info.game.conditions.push(Condition {
            factor,
            variants: variants.iter().map(|&name| name.into()).collect(),
            text: sentence.into(),
        });
        self
    }

    /// Adds variants whose simulations are already named, by [`Variant::simulated_by`].
    pub(super) fn variants(mut self, variants: impl IntoIterator<Item = Variant>) -> Self {
        for variant in variants {
            let is_another_size_of_a_listed_variant =
                variant.only_at.is_some() && self.info.variants.contains(&variant.info.name);
            if !is_another_size_of_a_listed_variant {
                self.info.variants.push(variant.info.name.clone());
            }
            self.variants.push(variant);
        }
        self
    }

    /// Keeps the rivals whose names are wanted. The reference always stays.
    pub(super) fn keep_rivals(mut self, is_wanted: impl Fn(&str) -> bool) -> Self {
        let reference = self.info.first_variant().to_owned();
        self.info
            .variants
            .retain(|name| *name == reference || is_wanted(name));
        self
    }

    /// Limits the sizes that a user may ask for.
    pub(super) fn allowed_sizes(mut self, rule: SizeRule) -> Self {
        self.info.allowed = rule;
        self
    }

    /// Leaves it out of a default run. `--all` or a filter still selects it.
    pub(super) fn not_run_by_default(mut self) -> Self {
        self.info.core = false;
        self
    }

    /// Lets C# play it. `write` gives the script in the form that the C# player reads.
    pub(super) fn playable_in_csharp(
        mut self,
        write: impl Fn(&S, Size, &mut ScriptWriter) + 'static,
    ) -> Self {
        self.info.game.is_portable = true;
        self.write_for_csharp = Some(Box::new(move |script, size, writer| {
            let script = script.downcast_ref().expect("it is this workload's script");
            write(script, size, writer);
        }));
        self
    }

    /// Keeps C# from playing it.
    pub(super) fn rust_only(mut self) -> Self {
        self.info.game.is_portable = false;
        self
    }

    /// Has C# play ten minutes of it among other live objects, to find the collector's pauses.
    pub(super) fn in_a_scene(mut self, scene: Scene) -> Self {
        self.info.game.scene = Some(scene);
        self
    }

    /// Forgets the script's type, so that a family can hold workloads of several types.
    pub(super) fn untyped(self) -> Workload<AnyScript> {
        Workload {
            info: self.info,
            variants: self.variants,
            warm_up: self.warm_up,
            restarts: self.restarts,
            generate_script: self.generate_script,
            write_for_csharp: self.write_for_csharp,
            script_type: PhantomData,
        }
    }

    /// Generates the script for this size.
    pub(super) fn prepare(
        &self,
        size: Size,
        seed: Seed,
        spare_capacity: SpareCapacity,
    ) -> PreparedWorkload<'_> {
        PreparedWorkload {
            variants: &self.variants,
            script: (self.generate_script)(size, seed, spare_capacity),
            plan: self.cycle_plan(),
            size,
        }
    }

    /// The script as `Program.cs` reads it: six numbers that every workload has, and then the
    /// family's own part.
    pub(super) fn csharp_script(&self, size: Size, seed: Seed) -> Result<Vec<u8>> {
        let write = self
            .write_for_csharp
            .as_ref()
            .context("C# cannot play this workload")?;
        let plan = self.cycle_plan();
        let in_whole_cycles = |frames: Frames| frames.0.next_multiple_of(plan.cycle.0);
        let checked_frames = plan.checked_cycles() * plan.cycle.0;
        let profiled_frames = self.info.game.profiled_frames.unwrap_or_default();
        let scene = self.info.game.scene;
        let scene_frames = scene.map_or(0, |_| in_whole_cycles(Scene::PLAY));
        let scene_objects = scene.map_or(0, |scene| scene.objects(size).0);

        let mut writer = ScriptWriter::default();
        writer.number(plan.cycle.0);
        writer.number(in_whole_cycles(plan.warm_up));
        writer.number(checked_frames);
        writer.number(profiled_frames.0);
        writer.number(scene_frames);
        writer.number(scene_objects);
        let script = (self.generate_script)(size, seed, SpareCapacity::default());
        write(&script, size, &mut writer);
        Ok(writer.into_bytes())
    }

    fn cycle_plan(&self) -> CyclePlan {
        CyclePlan {
            cycle: self.info.game.frames_per_cycle,
            warm_up: self.warm_up,
            restarts: self.restarts,
        }
    }
}

/// A workload at one size, with its script generated. The rivals set up from it share that script.
pub struct PreparedWorkload<'a> {
    variants: &'a [Variant],
    script: AnyScript,
    plan: CyclePlan,
    size: Size,
}

impl PreparedWorkload<'_> {
    /// Builds the variant with this name. It has yet to be warmed up.
    pub fn set_up(&self, name: &str) -> Result<Runner> {
        let set_up = self
            .variant(name)
            .and_then(|variant| variant.set_up)
            .with_context(|| format!("there is no variant `{name}` here"))?;
        Ok(set_up(Rc::clone(&self.script), self.plan, self.size))
    }

    pub fn entry_of(&self, name: &str) -> Option<Entry> {
        self.variant(name)?.entry()
    }

    fn variant(&self, name: &str) -> Option<&Variant> {
        self.variants.iter().find(|variant| {
            variant.info.name == name && variant.only_at.is_none_or(|size| size == self.size)
        })
    }
}
