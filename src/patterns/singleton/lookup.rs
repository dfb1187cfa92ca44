//! The scene is searched by name on each use.
//!
//! - **Cost:** a string comparison for every object that comes before the one wanted.
//! - **Pitfall:** it gets slower as the level gets richer, and renaming the object breaks it.
//! - **Choose it** once, at start-up, and keep what it finds.

use super::{Score, ScoreAccess};

const NAME: &str = "ScoreManager";

/// `GameObject.Find("ScoreManager").GetComponent<Score>()`.
pub struct Lookup {
    scene: Vec<GameObject>,
}

struct GameObject {
    name: String,
    score: Option<Score>,
}

impl ScoreAccess for Lookup {
    fn new_game(scene_objects: usize) -> Self {
        let object = |index: usize| {
            let kind = ["Enemy", "Wall", "Torch", "Crate", "Platform"][index % 5];
            GameObject {
                name: format!("{kind} ({index})"),
                score: None,
            }
        };
        let mut scene: Vec<GameObject> = (0..scene_objects.max(1)).map(object).collect();
        // Half-way down, which is where a search ends on average.
        scene[scene_objects / 2] = GameObject {
            name: NAME.into(),
            score: Some(Score::default()),
        };
        Self { scene }
    }

    #[inline]
    fn with_score<R>(&mut self, action: impl FnOnce(&mut Score) -> R) -> R {
        let found = self.scene.iter_mut().find(|object| object.name == NAME);
        action(
            found
                .and_then(|object| object.score.as_mut())
                .expect("the scene has a score"),
        )
    }
}
