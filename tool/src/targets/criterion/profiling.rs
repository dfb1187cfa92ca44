//! Charges the costs of benches to the user's lines.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use super::calls::{self, Bench, Span};
use super::program::Program;
use crate::results::{Cause, Instrument};
use crate::targets::blame::{Charges, Lines};
use crate::targets::callgrind::WITH_ADDRESSES;

/// Of one iteration.
pub struct Profile {
    instructions: Charges,
    allocations: Charges,
}

impl Profile {
    pub fn of(&self, cause: Cause) -> &Charges {
        if cause == Cause::Instructions { &self.instructions } else { &self.allocations }
    }

    fn read(bench: &Bench, lines: &Lines, keep: Option<&Path>) -> Result<Self> {
        let steady = bench.steady()?.map_err(|why| anyhow!("it cannot be counted: {why}"))?;
        keep.map(|keep| std::fs::copy(&steady.largest_file, keep)).transpose()?;
        let [instructions, allocations] =
            [Instrument::Instructions, Instrument::Allocations].map(|what| {
                let mut charges = Charges::new();
                for (dump, sign) in [(&steady.last, 1.0), (&steady.before, -1.0)] {
                    lines.charge(dump, what, sign / steady.iterations as f64, &mut charges);
                }
                charges
            });
        Ok(Self { instructions, allocations })
    }
}

/// Profiles benches that are given in criterion's order: in one process, or else one by one.
pub fn profile(
    program: &Program,
    names: &[&str],
    span: Span,
    keep: Option<&Path>,
) -> Vec<Result<Profile>> {
    let together = || -> Result<Vec<Profile>> {
        let ended = program.count(names, span, program.setup.seed, &[WITH_ADDRESSES])?;
        let (benches, _) = calls::benches(ended.folder.path(), span)?;
        ensure!(benches.len() == names.len(), "it cannot be counted");
        let lines = Lines::of(&program.built.file)?;
        benches.iter().map(|bench| Profile::read(bench, &lines, keep)).collect()
    };
    match together() {
        Ok(profiles) => profiles.into_iter().map(Ok).collect(),
        Err(why) if names.len() == 1 => vec![Err(why)],
        Err(_) => names.chunks(1).flat_map(|one| profile(program, one, span, keep)).collect(),
    }
}
