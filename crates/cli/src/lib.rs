//! The command line. It parses the arguments, calls the other crates, and prints.
//!
//! Each subcommand has a file in `commands`. No other crate prints, or writes to the user's folders.

#![allow(
    clippy::disallowed_fields,
    reason = "this crate may read the facts of a game suite"
)]

mod command_line;
mod commands;
mod harnesses;
mod options;
mod output_folder;
mod subject;
mod terminal;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use command_line::CommandLine;
use commands::{Command, Run};

const EXAMPLES: &str = "\
Your criterion benchmarks:
  patternbench gate --criterion --against main  fail on a regression since that commit
  patternbench run --criterion                  measure them, and write a report
  patternbench history --criterion main~9..main find the commit of each change in cost

Game patterns:
  patternbench                                  measure pools, states and events
  patternbench run --quick                      the same at one size each
  patternbench paper --language ko              a short report to hand in, in Korean
  patternbench run --taught --runtime rust,mono the patterns that courses teach, in C# too
  patternbench run 'pool/*/queue' --sizes 50    one pool against no pool, at your size
  patternbench run --scenario my-game.toml      workloads that you describe
  patternbench trace bullets.csv                replay lifetimes logged from your game

Saved results:
  patternbench report results.json --title Lab  rebuild a report without measuring
  patternbench chart results.json pool/steady --out pools.png

Exit codes: 0 done or passed; 1 `gate`, `audit` or `reproduce` found a difference; 2 bad input, or something could not be measured or checked.";

/// Measures rival implementations of game design patterns, or your own criterion benchmarks, and charts the answer.
///
/// With no command, it does the same as `run`, and takes the same options.
#[derive(Parser)]
#[command(name = "patternbench", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: Run,
}

/// How a command ended. Its number is the exit code.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Done = 0,
    Regression = 1,
    /// Bad input, or something could not be measured or checked.
    Error = 2,
}

/// Runs the command line. Its game suite is that of this very program, started again as a worker.
pub fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let mut parser = parser_for(&arguments);
    let matches = parser
        .try_get_matches_from_mut(arguments)
        .unwrap_or_else(|error| error.exit());
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let command_line = CommandLine::record(&parser, &matches);
    let command = cli.command.unwrap_or(Command::Run(cli.run));
    let exit = command.execute(&command_line).unwrap_or_else(|error| {
        terminal::print_failure(&error);
        Exit::Error
    });
    ExitCode::from(exit as u8)
}

/// The parser, whose help leaves out the options that do not apply to these `arguments`.
fn parser_for(arguments: &[OsString]) -> clap::Command {
    // `run --help` lists these.
    let parser = Cli::command().mut_args(|option| option.hide(true));
    if harnesses::named_in(arguments).is_none() {
        return parser;
    }
    parser.mut_subcommands(|command| {
        command.mut_args(|option| {
            let is_for_games = option.get_help_heading() == Some(options::GAMES_HEADING);
            if is_for_games {
                option.hide(true)
            } else {
                option
            }
        })
    })
}
