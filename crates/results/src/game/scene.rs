//! The rest of a game, as far as it matters to the garbage collector: its other live objects.

use serde::{Deserialize, Serialize};

use crate::{Iterations, Size};

/// The other live objects among which C# plays ten minutes of a workload.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scene {
    /// As many objects as the size of the case.
    #[serde(rename = "of_the_size")]
    FollowsSize,
    /// This many objects, at any size.
    #[serde(rename = "of")]
    Fixed(Size),
}

impl Scene {
    /// How long a scene is played for: ten minutes at 60 frames a second.
    pub const PLAY: Iterations = Iterations(36_000);
    /// The number of objects where the user gives none.
    pub const USUAL: Size = Size(20_000);
    /// The most objects that the user may ask for.
    pub const LARGEST: Size = Size(10_000_000);

    /// How many objects the scene has, for a case of this size.
    pub fn objects(self, size: Size) -> Size {
        match self {
            Self::FollowsSize => size,
            Self::Fixed(objects) => objects,
        }
    }
}
