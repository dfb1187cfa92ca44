//! The command line: a file per subcommand.

mod audit;
mod chart;
mod completions;
mod export;
mod gate;
mod heap;
mod list;
mod measuring;
mod options;
mod progress;
mod report;
mod run;
mod trace;
mod verify;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::front_doors::PLAY_COMMAND;
use crate::measure::{self, WORKER_ARGUMENT};
use crate::report::text::plain;
use crate::results::Selection;
use crate::suite::{DEFAULT_SEED, Lineup, Suite};

const EXAMPLES: &str = "\
Examples:
  patternbench                                  measure pools, states and events
  patternbench run --quick                      the same at one size each
  patternbench run 'pool/*/queue' --sizes 50    one variant and its reference, at your size
  patternbench report results.json --title Lab  rebuild a report without measuring
  patternbench run --scenario my-game.toml      workloads that you describe
  patternbench trace bullets.csv                replay lifetimes logged from your game
  patternbench chart results.json pool/steady --out pools.png
  patternbench gate --against origin/main       fail on a regression since that commit

Exit codes: 0 done or passed; 1 the gate found a regression, or the audit a ratio that moves; 2 bad input, or something could not be measured.";

/// Measures rival implementations of game design patterns, and charts the answer.
///
/// With no command, it does the same as `run`.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Run,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    List(list::List),
    Verify(verify::Verify),
    Report(report::Report),
    Chart(chart::Chart),
    Trace(trace::Trace),
    Gate(gate::Gate),
    Export(export::Export),
    Heap(heap::Heap),
    Audit(audit::Audit),
    Completions(completions::Completions),
}

/// How a command ended.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Done = 0,
    Regression = 1,
    /// Bad input, or something could not be measured.
    Broken = 2,
}

impl Suite {
    /// Runs the whole command line over this suite.
    ///
    /// Call it first thing in `main`: the program is started again for each measurement.
    pub fn main(self) -> ExitCode {
        let mut arguments = std::env::args_os().skip(1);
        let ended = match (arguments.next(), arguments.next()) {
            (Some(first), Some(folder)) if first == WORKER_ARGUMENT => {
                measure::serve(self, folder.as_ref()).map(|()| Exit::Done)
            }
            (Some(first), Some(id)) if first == PLAY_COMMAND => {
                play(&Lineup::plain(self), &id.to_string_lossy())
            }
            _ => dispatch(self, Cli::parse()),
        };
        ExitCode::from(ended.unwrap_or_else(|error| {
            complain(&format!("{error:#}"));
            Exit::Broken
        }) as u8)
    }
}

fn dispatch(suite: Suite, cli: Cli) -> Result<Exit> {
    match cli.command.unwrap_or(Command::Run(cli.run)) {
        Command::Run(command) => command.execute(suite),
        Command::List(command) => command.execute(suite),
        Command::Verify(command) => command.execute(suite),
        Command::Report(command) => command.execute(),
        Command::Chart(command) => command.execute(),
        Command::Trace(command) => command.execute(suite),
        Command::Completions(command) => command.execute(),
        Command::Gate(command) => command.execute(suite),
        Command::Export(command) => command.execute(),
        Command::Audit(command) => command.execute(suite),
        Command::Heap(command) => command.execute(suite),
    }
}

/// Plays one case's counted frames, for iai-callgrind to count.
fn play(lineup: &Lineup, id: &str) -> Result<Exit> {
    let selection = Selection { filters: vec![id.parse()?], ..Selection::default() };
    measure::count_alone(lineup, DEFAULT_SEED, &selection.resolve(&lineup.catalog()?)?[0])?;
    Ok(Exit::Done)
}

/// Prints a result. A reader that has seen enough, as `head` has, is no error.
fn say(text: &str) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Prints to standard error, whose loss must not end a run.
fn remark(text: &str) {
    let lines: Vec<String> = text.lines().map(plain).collect();
    let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
}

fn complain(text: &str) {
    remark(&format!("error: {text}"));
}
