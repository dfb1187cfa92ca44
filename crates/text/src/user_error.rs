//! An error that the user can do something about.

use std::fmt;

/// What is wrong, and what the user can do about it.
///
/// The terminal prints the remedy on a line of its own. Everywhere else the two are one sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct UserError {
    /// In lower case and with no full stop: "out already holds files".
    pub cause: String,
    /// An instruction, written in the same way: "choose another --out".
    pub remedy: String,
}

impl UserError {
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            remedy: remedy.into(),
        }
    }
}

impl fmt::Display for UserError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.cause, self.remedy)
    }
}

impl std::error::Error for UserError {}
