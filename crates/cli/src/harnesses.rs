//! The kinds of benchmark that a user's project may have. Each gets a flag, such as `--criterion`.

use std::ffi::OsStr;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use patternbench_measure::HarnessKind;
use patternbench_measure::project::BENCHMARKS_HEADING;

/// To add a harness, add its line here.
#[rustfmt::skip]
static KINDS: &[&HarnessKind] = &[
    &patternbench_measure::criterion::KIND,
];

/// The harness whose flag is among these words of a command line.
pub fn named_in(words: &[impl AsRef<OsStr>]) -> Option<&'static HarnessKind> {
    let is_named = |kind: &&HarnessKind| {
        words
            .iter()
            .any(|word| *word.as_ref() == *format!("--{}", kind.flag))
    };
    KINDS.iter().copied().find(is_named)
}

/// The harness whose flag was given. With none, a command is about the game suite.
#[derive(Clone, Copy)]
pub struct HarnessFlag {
    pub kind: Option<&'static HarnessKind>,
}

impl HarnessFlag {
    pub fn is_game_suite(self) -> bool {
        self.kind.is_none()
    }
}

impl Args for HarnessFlag {
    fn augment_args(command: Command) -> Command {
        let flag = |kind: &&HarnessKind| {
            Arg::new(kind.flag)
                .long(kind.flag)
                .action(ArgAction::SetTrue)
                .help(kind.help)
                .help_heading(BENCHMARKS_HEADING)
                // clap lets only one flag of a group be given.
                .group("harness")
        };
        command.args(KINDS.iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for HarnessFlag {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let kind = KINDS
            .iter()
            .copied()
            .find(|kind| matches.get_flag(kind.flag));
        Ok(Self { kind })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
