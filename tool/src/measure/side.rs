use crate::results::Case;
use crate::targets::Target;

/// A target, and its cases as far as they are measured.
pub struct Side<'a> {
    pub target: &'a dyn Target,
    pub cases: &'a mut [Case],
}
