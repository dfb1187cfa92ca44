//! Turns the stored settings of a run back into a command line that repeats it.

use crate::{Instrument, Results};

impl Results {
    /// The words of the command that measures the same cases again.
    ///
    /// They are made from the settings and not from what was typed, since the `report` command can
    /// narrow the settings.
    pub fn command_line(&self) -> Vec<String> {
        let settings = &self.settings;
        let mut words = vec![self.build.program.clone()];
        words.extend(settings.command.iter().cloned());
        // The `paper` command chooses the cases and the instruments itself.
        let is_paper = settings.bullets.is_some();
        if !is_paper {
            self.add_cases_and_instruments(&mut words);
        }
        add_option(&mut words, "--seed", [settings.seed]);
        words
    }

    fn add_cases_and_instruments(&self, words: &mut Vec<String>) {
        let selection = &self.settings.selection;
        words.extend(selection.filters.iter().map(ToString::to_string));
        for filter in &selection.excluded {
            add_option(words, "--exclude", [filter]);
        }
        add_flag(words, "--all", selection.all);
        add_flag(words, "--quick", selection.quick);
        add_flag(words, "--taught", selection.taught);
        add_flag(words, "--allow-debug", !self.build.is_optimised());
        add_option(words, "--sizes", &selection.sizes);
        add_option(
            words,
            "--runtime",
            selection.runtimes.iter().map(|runtime| &runtime.0),
        );
        if self.settings.instruments != Instrument::ALL {
            add_option(words, "--metrics", &self.settings.instruments);
        }
        for name in self.settings.variables.keys() {
            add_option(words, "--env", [name]);
        }
    }
}

fn add_flag(words: &mut Vec<String>, flag: &str, is_given: bool) {
    if is_given {
        words.push(flag.into());
    }
}

/// Adds `option` and its values with commas between them, unless there is no value.
fn add_option(
    words: &mut Vec<String>,
    option: &str,
    values: impl IntoIterator<Item = impl ToString>,
) {
    let values: Vec<String> = values.into_iter().map(|value| value.to_string()).collect();
    if !values.is_empty() {
        words.push(option.into());
        words.push(values.join(","));
    }
}
