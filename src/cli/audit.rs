use anyhow::{Result, ensure};
use clap::Args;

use super::options::{Cases, Workers};
use super::{Exit, measuring, remark, say};
use crate::analysis::{BATCH, Move, moves};
use crate::measure::{Session, Variation, Worker, this_build};
use crate::report::audit;
use crate::results::{Case, ComparisonId, Round, Selection, Size};
use crate::suite::Suite;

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
    pub fn execute(self, suite: Suite) -> Result<Exit> {
        let (catalog, input) = self.cases.catalog(suite)?;
        let selection = Selection { all: true, ..self.cases.selection()? };
        let mut ids = selection.with_references(&catalog, &selection.resolve(&catalog)?);
        if selection.sizes.is_empty() && ids.iter().any(|id| id.size > LARGEST_UNASKED) {
            remark(&format!(
                "note: sizes above {LARGEST_UNASKED} are slow to set up, and are audited only with --sizes"
            ));
            ids.retain(|id| id.size <= LARGEST_UNASKED);
        }
        measuring::ensure_optimised(&this_build(), self.allow_debug)?;
        let program = self.workers.this_program(input)?;
        let _turn = measuring::take_turn()?;
        let checked = measuring::measure(&program, &catalog, &ids, &[])?;

        let workers: Vec<Worker> = ([Variation::Usual].into_iter().chain(Variation::all()))
            .map(|variation| Worker { variation, ..program.clone() })
            .collect();
        let (mut found, mut exit) = (Vec::new(), Exit::Done);
        for comparison in ComparisonId::all_of(&ids) {
            remark(&format!("auditing {}", comparison.case("*")));
            let rivals: Vec<Case> =
                checked.iter().filter(|it| it.id.is_in(&comparison)).cloned().collect();
            let mut sessions: Vec<Session> = workers
                .iter()
                .map(|worker| Session::resume(worker, rivals.clone(), &|_, _| {}))
                .collect();
            time_in_turns(&mut sessions)?;
            for (session, worker) in sessions.iter().zip(&workers) {
                if let Some((factor, how)) = worker.variation.meaning() {
                    found.extend(
                        moved(&sessions[0], session)
                            .into_iter()
                            .map(|it| (factor, how.clone(), it)),
                    );
                }
            }
            if sessions.iter().any(|session| measuring::conclude(&session.cases) != Exit::Done) {
                exit = Exit::Broken;
            }
        }
        ensure!(!found.is_empty(), "there is no ratio to audit: no selected case has a rival");
        let (table, unnamed) = audit::summary(&catalog, found);
        say(&table)?;
        Ok(if unnamed > 0 && exit == Exit::Done { Exit::Regression } else { exit })
    }
}

/// The first session has the usual set-up.
fn time_in_turns(sessions: &mut [Session]) -> Result<()> {
    let mut going_on: Vec<usize> = (0..sessions.len()).collect();
    for round in 0..BATCH {
        if round == FIRST_ROUNDS {
            let is_suspicious = |it: &Move| it.factor() > SUSPICIOUS_MOVE;
            going_on.retain(|&at| {
                at == 0 || moved(&sessions[0], &sessions[at]).iter().any(is_suspicious)
            });
            if going_on == [0] {
                break;
            }
        }
        fastrand::shuffle(&mut going_on);
        going_on.iter().try_for_each(|&at| sessions[at].time(|_| true, Round(round)))?;
    }
    Ok(())
}

fn moved(usual: &Session, varied: &Session) -> Vec<Move> {
    moves(&Vec::from_iter(&usual.cases), &Vec::from_iter(&varied.cases))
}
