//! The rest of a game, as far as it matters to the garbage collector.

use serde::{Deserialize, Serialize};

use crate::{Iterations, Size};

/// The other live objects among which C# plays ten minutes of a workload.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scene {
    OfTheSize,
    Of(Size),
}

impl Scene {
    pub const PLAY: Iterations = Iterations(36_000);
    /// Where a user gives no number.
    pub const USUAL: Size = Size(20_000);
    pub const LARGEST: Size = Size(10_000_000);

    pub fn objects(self, size: Size) -> Size {
        if let Self::Of(objects) = self {
            objects
        } else {
            size
        }
    }
}
