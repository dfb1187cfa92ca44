use anyhow::{Result, ensure};
use clap::Args;

use super::job::{self, Job, take_turn};
use super::options::{Cases, Workers};
use super::{Exit, conclude, remark, say};
use crate::analysis::moves;
use crate::measure::{Schedule, Side};
use crate::report::{Words, audit, busy};
use crate::results::{Case, ComparisonId, Round, Size};
use crate::targets::{Variation, Worker};

/// Every comparison gets these rounds in every set-up. One that then shows a move gets a batch.
const FIRST_ROUNDS: u64 = 3;
const SUSPICIOUS_MOVE: f64 = 1.25;
const LARGEST_UNASKED: Size = Size(100_000);

/// Vary what should not matter, and say which ratios move; with no filter, every workload
#[derive(Args)]
pub struct Audit {
    #[command(flatten)]
    cases: Cases,
    #[command(flatten)]
    workers: Workers,
    /// Measure an unoptimised build
    #[arg(long)]
    allow_debug: bool,
}

impl Audit {
    pub fn execute(self) -> Result<Exit> {
        self.cases.ensure_rust("audit")?;
        let program = self.workers.this_program(self.cases.input()?)?;
        let mut job = Job::of(program.clone(), &self.cases)?.with_every_workload();
        let mut ids = job.with_references(&job.selected()?);
        let is_large = |id: &mut crate::results::CaseId| id.size.count() > Some(LARGEST_UNASKED);
        if job.results.settings.selection.sizes.is_empty()
            && ids.extract_if(.., is_large).count() > 0
        {
            remark(&format!(
                "note: sizes above {LARGEST_UNASKED} are slow to set up, and are audited only with --sizes"
            ));
        }
        job.ensure_optimised(self.allow_debug)?;
        let _turn = take_turn()?;
        job.check_and_count(&ids)?;

        // The first side has the usual set-up, and goes on while any other does.
        let variations = [Variation::Usual].into_iter().chain(Variation::all());
        let mut measured: Vec<_> = variations
            .map(|variation| (Worker { variation, ..program.clone() }, job.results.cases.clone()))
            .collect();
        let schedule = Schedule::new(
            vec![FIRST_ROUNDS, Round::PER_BATCH - FIRST_ROUNDS],
            |sides, side, case| {
                let is_suspicious = |varied: &Vec<&Case>| {
                    moves(&sides[0], varied).iter().any(|it| it.factor() > SUSPICIOUS_MOVE)
                };
                case.rounds.is_empty()
                    || if side == 0 {
                        sides.iter().any(is_suspicious)
                    } else {
                        is_suspicious(&sides[side])
                    }
            },
        );
        job::time(
            &schedule,
            measured.iter_mut().map(|(target, cases)| Side { target, cases }).collect(),
        )?;

        let mut found = Vec::new();
        for comparison in ComparisonId::all_of(&ids) {
            let [usual, others @ ..] = &measured[..] else { break };
            for ((factor, how), varied) in others
                .iter()
                .filter_map(|(worker, cases)| Some((worker.variation.meaning()?, cases)))
            {
                let [usual, varied] = [&usual.1, varied].map(|cases| {
                    Vec::from_iter(cases.iter().filter(|it| it.id.is_in(&comparison)))
                });
                found
                    .extend(moves(&usual, &varied).into_iter().map(|it| (factor, how.clone(), it)));
            }
        }
        let has_failed = measured.iter().any(|(_, cases)| conclude(cases) != Exit::Done);
        ensure!(!found.is_empty(), "there is no ratio to audit: no selected case has a rival");
        let (table, unnamed) = audit::summary(&job.results.catalog, found);
        say(&table)?;
        let all_cases: Vec<Case> = measured.into_iter().flat_map(|(_, cases)| cases).collect();
        if let Some(warning) = busy(&all_cases, Words::default()) {
            say(&warning)?;
        }
        Ok(if has_failed {
            Exit::Broken
        } else if unnamed > 0 {
            Exit::Regression
        } else {
            Exit::Done
        })
    }
}
