//! The command line: a file per subcommand.

mod audit;
mod builds;
mod chart;
mod comparing;
mod completions;
mod config_file;
mod export;
mod gate;
mod heap;
mod history;
mod job;
mod list;
mod options;
mod paper;
mod profile;
mod progress;
mod report;
mod reproduce;
mod run;
mod trace;
mod verify;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::report::{Contents, OutputFolder};
use crate::results::Case;
use crate::text::plain;

const EXAMPLES: &str = "\
Examples:
  patternbench                                  measure pools, states and events
  patternbench run --quick                      the same at one size each
  patternbench paper --language ko              a short report to hand in, in Korean
  patternbench run --taught --runtime rust,mono the patterns that courses teach, in C# too
  patternbench run 'pool/*/queue' --sizes 50    one pool against no pool, at your size
  patternbench report results.json --title Lab  rebuild a report without measuring
  patternbench run --scenario my-game.toml      workloads that you describe
  patternbench trace bullets.csv                replay lifetimes logged from your game
  patternbench chart results.json pool/steady --out pools.png
  patternbench gate --against origin/main       fail on a regression since that commit
  patternbench gate --criterion --against main  the same for the criterion benches that you have
  patternbench history main~20..main            find the commit of each change in cost

Exit codes: 0 done or passed; 1 `gate`, `audit` or `reproduce` found a difference; 2 bad input, or something could not be measured.";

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
    Paper(paper::Paper),
    Reproduce(reproduce::Reproduce),
    List(list::List),
    Verify(verify::Verify),
    Report(report::Report),
    Chart(chart::Chart),
    Trace(trace::Trace),
    Gate(gate::Gate),
    Profile(profile::Profile),
    History(history::History),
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

/// Runs the command line. Its suite is that of this very program, started again as a worker.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let ended = match cli.command.unwrap_or(Command::Run(cli.run)) {
        Command::Run(command) => command.execute(),
        Command::Paper(command) => command.execute(),
        Command::Reproduce(command) => command.execute(),
        Command::List(command) => command.execute(),
        Command::Verify(command) => command.execute(),
        Command::Report(command) => command.execute(),
        Command::Chart(command) => command.execute(),
        Command::Trace(command) => command.execute(),
        Command::Completions(command) => command.execute(),
        Command::Gate(command) => command.execute(),
        Command::Profile(command) => command.execute(),
        Command::History(command) => command.execute(),
        Command::Export(command) => command.execute(),
        Command::Audit(command) => command.execute(),
        Command::Heap(command) => command.execute(),
    };
    ExitCode::from(ended.unwrap_or_else(|error| {
        complain(&format!("{error:#}"));
        Exit::Broken
    }) as u8)
}

/// Writes a command's files, and says if a PNG is not among them.
fn publish(folder: &OutputFolder, contents: Contents) -> Result<()> {
    crate::interrupt::check()?;
    if let Some(why) = &contents.no_font {
        remark(&format!("note: some charts are written as SVG only, since {why}"));
    }
    folder.publish(contents)
}

/// Names each case that failed, or that an instrument failed on.
fn conclude(cases: &[Case]) -> Exit {
    let mut exit = Exit::Done;
    for case in cases {
        let mut faults = Vec::from_iter(case.failure.iter().map(|why| format!("failed: {why}")));
        for (instrument, why) in case.broken_instruments() {
            faults.push(format!("has no count of {instrument}: {why}"));
        }
        for fault in faults {
            complain(&format!("{} {fault}", case.id));
            exit = Exit::Broken;
        }
    }
    exit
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
