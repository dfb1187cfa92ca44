//! What C# needs from a suite: the sources to compile, and each script as data.

use std::collections::BTreeMap;

use patternbench_results::{Catalog, Source};

/// A file under `src/csharp`.
macro_rules! csharp {
    ($file:literal) => {
        (
            concat!("src/csharp/", $file),
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/csharp/", $file)),
        )
    };
}
pub(super) use csharp;

/// The player, and what the twins share.
const SHARED: [(&str, &str); 17] = [
    csharp!("Vec2.cs"),
    csharp!("Pools/Bullet.cs"),
    csharp!("Pools/Prefab.cs"),
    csharp!("States/IState.cs"),
    csharp!("States/Guard.cs"),
    csharp!("States/Slime.cs"),
    csharp!("States/Stride.cs"),
    csharp!("States/Leap.cs"),
    csharp!("Events/Listeners.cs"),
    csharp!("Player/Pipe.cs"),
    csharp!("Player/Simulation.cs"),
    csharp!("Player/Gun.cs"),
    csharp!("Player/Crowd.cs"),
    csharp!("Player/Audience.cs"),
    csharp!("Player/Clock.cs"),
    csharp!("Player/Window.cs"),
    csharp!("Player/Program.cs"),
];

/// Every file of the player, with the catalog's twins.
pub fn sources(catalog: &Catalog) -> Vec<Source> {
    let mut twins = BTreeMap::new();
    for family in &catalog.families {
        let play = match family.name.as_str() {
            "pool" => "Gun.Read((create, capacity) => new TWIN(create, capacity))",
            "state" => "Crowd.Read(TWIN.Start)",
            "event" => "Audience.Read(() => new TWIN())",
            _ => continue,
        };
        for twin in family
            .variants
            .iter()
            .filter_map(|variant| variant.game.twin.as_ref())
        {
            twins.insert(twin.stem(), (twin, play));
        }
    }
    let choices: String = (twins.iter())
        .map(|(name, (_, play))| {
            format!(
                "if (name == {name:?}) return {};\n",
                play.replace("TWIN", name)
            )
        })
        .collect();
    let index = format!(
        "namespace Patterns.Player {{ static class Twins {{\n\
         public static System.Func<Simulation> Read(string name) {{\n\
         {choices}throw new System.ArgumentException(name); }} }} }}\n"
    );
    let own = SHARED.into_iter().chain([("Twins.cs", index.as_str())]);
    let own = own.map(|(path, text)| Source {
        path: path.into(),
        text: text.into(),
    });
    own.chain(twins.into_values().map(|(twin, _)| twin.clone()))
        .collect()
}

/// A script on its way to C#'s `Pipe`.
#[derive(Default)]
pub struct Tape(Vec<u8>);

impl Tape {
    /// Each as 32 bits.
    pub fn numbers<const N: usize>(&mut self, numbers: [u64; N]) {
        let narrow = |number| u32::try_from(number).expect("sizes and frames are limited");
        self.0.extend(
            numbers
                .into_iter()
                .flat_map(|number| narrow(number).to_le_bytes()),
        );
    }

    /// For `Pipe.List`: the number of bytes, and then the bytes.
    pub fn list(&mut self, bytes: impl Iterator<Item = u8>) {
        let bytes: Vec<u8> = bytes.collect();
        self.numbers([bytes.len() as u64]);
        self.0.extend(bytes);
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }
}
