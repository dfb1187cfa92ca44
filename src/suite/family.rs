use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use patternbench_results::game::{Claim, FamilyFacts};
use patternbench_results::{FamilyInfo, VariantInfo, WorkloadInfo};

use super::Workload;
use super::runner::AnyScript;

/// One problem with rival solutions.
///
/// ```
/// use patternbench::{Checksum, Family, Simulation, Suite, Workload};
///
/// /// Adds up the damage dealt in a frame.
/// struct Sum { frames: u64, total: u64 }
///
/// impl Simulation for Sum {
///     type Script = Vec<u64>;
///     fn set_up(_: &Vec<u64>) -> Self { Sum { frames: 0, total: 0 } }
///     fn frame(&mut self, hits: &Vec<u64>) {
///         self.total = hits.iter().fold(self.total, |sum, hit| sum.wrapping_add(*hit));
///         self.frames += 1;
///     }
///     fn operations(&self) -> u64 { self.frames }
///     fn checksum(&mut self, _: &Vec<u64>) -> Checksum { Checksum::of([self.total]) }
/// }
///
/// let melee = Workload::new("melee", "What does adding up cost?", |size, _| (0..size.0).collect())
///     .variant::<Sum>("sum");
/// let suite = Suite::empty().family(Family::new("damage", "Adding up hits.").workload(melee));
/// assert_eq!(suite.case_ids()[0], "damage/melee/sum/10");
/// ```
pub struct Family {
    pub(super) name: String,
    about: String,
    pub(super) workloads: Vec<Workload<AnyScript>>,
    claims: Vec<Claim>,
}

impl Family {
    /// A family with no workload yet. `about` states its problem in a sentence or two.
    pub fn new(name: &str, about: &str) -> Self {
        Self {
            name: name.into(),
            about: about.into(),
            workloads: Vec::new(),
            claims: Vec::new(),
        }
    }

    /// Adds a workload. The first one stands for the family in the report's summary.
    #[must_use]
    pub fn workload<S: 'static>(mut self, workload: Workload<S>) -> Self {
        self.workloads.push(workload.untyped());
        self
    }

    pub(super) fn claim(mut self, claim: Claim) -> Self {
        self.claims.push(claim);
        self
    }

    /// Leaves its workloads to `--all` and to filters.
    pub(super) fn outside_the_core(mut self) -> Self {
        self.workloads
            .iter_mut()
            .for_each(|workload| workload.info.core = false);
        self
    }

    pub(super) fn info(&self) -> Result<FamilyInfo> {
        let workloads: Vec<WorkloadInfo> = self.workloads.iter().map(|w| w.info.clone()).collect();
        distinct(
            "workload",
            workloads.iter().map(|workload| workload.name.as_str()),
        )?;
        for workload in &workloads {
            check(workload).with_context(|| format!("in {}/{}", self.name, workload.name))?;
        }
        let mut variants: Vec<VariantInfo> = Vec::new();
        for variant in self
            .workloads
            .iter()
            .flat_map(|workload| &workload.variants)
            .map(|it| &it.info)
        {
            if variants.iter().all(|known| known.name != variant.name) {
                variants.push(variant.clone());
            }
        }
        let twins = variants.iter().filter_map(|it| it.game.twin.as_ref());
        if let Some(twin) = twins.clone().find(|a| {
            twins
                .clone()
                .any(|b| a.stem() == b.stem() && a.text != b.text)
        }) {
            anyhow::bail!(
                "two twins are named {}; rename one's file and class",
                twin.stem()
            );
        }
        Ok(FamilyInfo {
            name: self.name.clone(),
            about: self.about.clone(),
            variants,
            workloads,
            game: FamilyFacts {
                claims: self.claims.clone(),
            },
        })
    }
}

fn check(workload: &WorkloadInfo) -> Result<()> {
    ensure!(!workload.variants.is_empty(), "a workload needs a variant");
    ensure!(
        workload.game.frames_per_cycle.0 > 0,
        "a cycle needs at least one frame"
    );
    ensure!(
        workload.parameters.values().all(|v| v.is_finite()),
        "a parameter is not a number"
    );
    let sizes_fit = workload
        .sizes
        .iter()
        .all(|size| workload.allowed.allows(size));
    ensure!(
        sizes_fit && !workload.sizes.is_empty(),
        "it needs sizes {}",
        workload.allowed
    );
    distinct("variant", workload.variants.iter().map(String::as_str))
}

pub(super) fn distinct<'a>(kind: &str, names: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut seen = HashSet::new();
    for name in names {
        ensure!(!name.is_empty(), "a {kind} has an empty name");
        ensure!(seen.insert(name), "the {kind} name `{name}` is used twice");
    }
    Ok(())
}
