//! The one record of what the user typed.
//!
//! Every command that patternbench stores or suggests is cut from it. So a new option is repeated
//! there without any code of its own.

use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command};

#[derive(Clone)]
pub struct CommandLine {
    subcommand: String,
    arguments: Vec<Argument>,
}

/// One use of an option, or one positional argument.
#[derive(Clone)]
struct Argument {
    /// clap's id, which is the name of the field that holds it.
    id: String,
    /// The option's long name. A positional argument has none.
    long: Option<String>,
    value: Value,
}

#[derive(Clone)]
enum Value {
    /// The option is a flag.
    Nothing,
    Text(String),
    /// Kept apart from text, since a path must be shortened before it is published.
    Path(PathBuf),
}

impl CommandLine {
    /// Records what `parser` has parsed into `matches`.
    pub fn record(parser: &Command, matches: &ArgMatches) -> Self {
        let (subcommand, parser, matches) = match matches.subcommand() {
            Some((name, matches)) => (
                name,
                parser.find_subcommand(name).expect("it was parsed"),
                matches,
            ),
            None => ("run", parser, matches),
        };
        let mut arguments = Vec::new();
        for option in parser.get_arguments() {
            for value in typed_values(option, matches) {
                let id = option.get_id().to_string();
                arguments.push(Argument {
                    id,
                    long: option.get_long().map(String::from),
                    value,
                });
            }
        }
        Self {
            subcommand: subcommand.into(),
            arguments,
        }
    }

    /// The same, with only the arguments that `T` declares.
    pub fn only<T: Args>(mut self) -> Self {
        let declared = T::augment_args(Command::default());
        let is_declared = |argument: &Argument| {
            declared
                .get_arguments()
                .any(|option| option.get_id() == &argument.id)
        };
        self.arguments.retain(is_declared);
        self
    }

    /// The same, without the arguments that have these ids.
    pub fn without(mut self, ids: &[&str]) -> Self {
        self.arguments
            .retain(|argument| !ids.contains(&argument.id.as_str()));
        self
    }

    /// The long name of its first option, if it has one.
    pub fn first_option(&self) -> Option<&str> {
        self.arguments
            .iter()
            .find_map(|argument| argument.long.as_deref())
    }

    /// Every path in it.
    pub fn paths(&self) -> Vec<&Path> {
        let mut paths = Vec::new();
        for argument in &self.arguments {
            if let Value::Path(path) = &argument.value {
                paths.push(path.as_path());
            }
        }
        paths
    }

    /// The subcommand and its arguments, with each path as `show_path` writes it.
    pub fn words(&self, show_path: impl Fn(&Path) -> String) -> Vec<String> {
        let mut words = vec![self.subcommand.clone()];
        for Argument { long, value, .. } in &self.arguments {
            let text = match value {
                Value::Nothing => None,
                Value::Text(text) => Some(text.clone()),
                Value::Path(path) => Some(show_path(path)),
            };
            // A value that starts with a dash would be read as an option.
            match (long, text) {
                (Some(long), None) => words.push(format!("--{long}")),
                (Some(long), Some(text)) if text.starts_with('-') => {
                    words.push(format!("--{long}={text}"))
                }
                (Some(long), Some(text)) => words.extend([format!("--{long}"), text]),
                (None, Some(text)) if text.starts_with('-') => words.push(format!("./{text}")),
                (None, text) => words.extend(text),
            }
        }
        words
    }
}

/// A value for each time that the user typed `option`. Defaults are left out.
fn typed_values(option: &Arg, matches: &ArgMatches) -> Vec<Value> {
    let id = option.get_id().as_str();
    let is_present = matches.try_contains_id(id).unwrap_or(false);
    if !is_present || matches.value_source(id) != Some(ValueSource::CommandLine) {
        return Vec::new();
    }
    if !option.get_action().takes_values() {
        return vec![Value::Nothing];
    }
    if let Ok(Some(paths)) = matches.try_get_many::<PathBuf>(id) {
        return paths.cloned().map(Value::Path).collect();
    }
    let values = matches.get_raw(id).into_iter().flatten();
    let texts: Vec<String> = values.map(|text| text.to_string_lossy().into()).collect();
    match option.get_value_delimiter() {
        Some(delimiter) => vec![Value::Text(texts.join(&delimiter.to_string()))],
        None => texts.into_iter().map(Value::Text).collect(),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::Cli;
    use crate::subject::ProjectOptions;

    fn record(line: &str) -> CommandLine {
        let mut parser = Cli::command();
        let matches = parser.try_get_matches_from_mut(line.split(' ')).unwrap();
        CommandLine::record(&parser, &matches)
    }

    fn written(command_line: &CommandLine) -> String {
        command_line.words(crate::options::file_name).join(" ")
    }

    #[test]
    fn what_was_typed_is_kept_and_defaults_are_not() {
        let command_line = record(
            "patternbench gate --against=-x -p a -p b --criterion --env A --env B --config /home/kim/g.toml",
        );
        assert_eq!(
            written(&command_line),
            "gate --criterion --package a --package b --against=-x --config g.toml --env A,B"
        );
    }

    #[test]
    fn every_option_that_reads_a_trace_is_repeated() {
        let options = "--columns a,b --id none --events on,off --fps 59.94 --unit ms \
                       --decimal comma --by=-x --by scene=2 --plays one --same-frame skip";
        let command_line = record(&format!("patternbench trace logs/shots.csv {options}"));
        assert_eq!(written(&command_line), format!("trace shots.csv {options}"));
    }

    #[test]
    fn a_part_of_the_line_can_be_cut_out() {
        let command_line = record("patternbench sort --criterion --bench a --seed 2 --out here");
        assert_eq!(
            written(&command_line.clone().only::<ProjectOptions>()),
            "run --criterion --bench a"
        );
        assert_eq!(
            written(&command_line.without(&["filters", "out", "bench"])),
            "run --criterion --seed 2"
        );
    }
}
