//! [`Family`]: the workloads of one problem, and the checks that they are well formed.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use patternbench_results::game::{Claim, FamilyFacts};
use patternbench_results::{FamilyInfo, Source, VariantInfo, WorkloadInfo};
use patternbench_text::UserError;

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

    /// Adds a statement or a question that the report tests against the results.
    pub(super) fn claim(mut self, claim: Claim) -> Self {
        self.claims.push(claim);
        self
    }

    /// Leaves its workloads out of a default run. `--all` or a filter still selects them.
    pub(super) fn not_run_by_default(mut self) -> Self {
        for workload in &mut self.workloads {
            workload.info.core = false;
        }
        self
    }

    /// Its entry in the catalog. This fails if the family is malformed.
    pub(super) fn info(&self) -> Result<FamilyInfo> {
        let workloads: Vec<WorkloadInfo> = self
            .workloads
            .iter()
            .map(|workload| workload.info.clone())
            .collect();
        let names = workloads.iter().map(|workload| workload.name.as_str());
        ensure_distinct_names("workload", names)?;
        for workload in &workloads {
            ensure_well_formed(workload)
                .with_context(|| format!("in {}/{}", self.name, workload.name))?;
        }
        let variants = self.distinct_variants();
        ensure_twins_do_not_clash(&variants)?;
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

    /// Each variant once, as the first workload that has it describes it.
    fn distinct_variants(&self) -> Vec<VariantInfo> {
        let mut distinct: Vec<VariantInfo> = Vec::new();
        for workload in &self.workloads {
            for variant in &workload.variants {
                let is_listed = distinct
                    .iter()
                    .any(|listed| listed.name == variant.info.name);
                if !is_listed {
                    distinct.push(variant.info.clone());
                }
            }
        }
        distinct
    }
}

fn ensure_well_formed(workload: &WorkloadInfo) -> Result<()> {
    ensure!(!workload.variants.is_empty(), "a workload needs a variant");
    ensure!(
        workload.game.frames_per_cycle.0 > 0,
        "a cycle needs at least one frame"
    );
    let parameters_are_finite = workload.parameters.values().all(|value| value.is_finite());
    ensure!(parameters_are_finite, "a parameter is not a number");
    let sizes_fit = workload
        .sizes
        .iter()
        .all(|size| workload.allowed.allows(size));
    ensure!(
        sizes_fit && !workload.sizes.is_empty(),
        "it needs sizes {}",
        workload.allowed
    );
    ensure_distinct_names("variant", workload.variants.iter().map(String::as_str))
}

/// The C# twins are compiled into one program, so two different ones cannot share a class name.
fn ensure_twins_do_not_clash(variants: &[VariantInfo]) -> Result<()> {
    let twins: Vec<&Source> = variants
        .iter()
        .filter_map(|variant| variant.game.twin.as_ref())
        .collect();
    for twin in &twins {
        let clashes = |other: &&Source| other.stem() == twin.stem() && other.text != twin.text;
        if twins.iter().any(clashes) {
            bail!(UserError::new(
                format!("two twins are named {}", twin.stem()),
                "rename one's file and class"
            ));
        }
    }
    Ok(())
}

/// Fails if a name is empty or repeated. `kind` says what they are the names of.
pub(super) fn ensure_distinct_names<'a>(
    kind: &str,
    names: impl Iterator<Item = &'a str>,
) -> Result<()> {
    let mut seen = HashSet::new();
    for name in names {
        ensure!(!name.is_empty(), "a {kind} has an empty name");
        ensure!(seen.insert(name), "the {kind} name `{name}` is used twice");
    }
    Ok(())
}
