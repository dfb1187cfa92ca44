//! [`Variant`], and the `builtin_variant!` macro, which makes one from its source file.

use patternbench_probe::protocol::Entry;
use patternbench_results::{Size, Source, VariantInfo};
use patternbench_text::private;

use super::Simulation;
use super::runner::{AnyScript, CyclePlan, Runner};

/// The name and description of one solution to a family's problem.
///
/// ```
/// use patternbench::Variant;
///
/// let variant = Variant::new("stack").mechanism("Reuses the bullet that came back last.");
/// ```
#[derive(Clone, Debug)]
pub struct Variant {
    pub(super) info: VariantInfo,
    /// Builds its simulation. It is `None` until [`Self::simulated_by`] names the type.
    pub(super) set_up: Option<fn(AnyScript, CyclePlan, Size) -> Runner>,
    /// Set if it is compiled for one size only, as in `fire-return`, whose size is the object's bytes.
    /// The workload then holds a variant of this name for each size.
    pub(super) only_at: Option<Size>,
}

impl Variant {
    /// A variant with this name, which is the third segment of its cases' ids.
    pub fn new(name: &str) -> Self {
        Self {
            info: VariantInfo {
                name: name.into(),
                ..VariantInfo::default()
            },
            set_up: None,
            only_at: None,
        }
    }

    /// Says how it works, in a sentence.
    #[must_use]
    pub fn mechanism(mut self, sentence: &str) -> Self {
        self.info.mechanism = sentence.into();
        self
    }

    /// Gives its code, which the report shows, and its path in the repository, which the gate
    /// annotates. If [`Self::mechanism`] has set no description, the first paragraph of the code's
    /// `//!` comment is used.
    #[must_use]
    pub fn source(mut self, path: &str, text: &str) -> Self {
        if self.info.mechanism.is_empty() {
            let first_paragraph: Vec<&str> = text
                .lines()
                .map_while(|line| line.strip_prefix("//! "))
                .collect();
            self.info.mechanism = first_paragraph.join(" ");
        }
        self.info.source = Some(Source {
            path: private::path(path.as_ref()),
            text: text.into(),
        });
        self
    }

    /// Gives it a twin in C#, which `--runtime` measures in the workloads of `pool`. Its class must
    /// be named after the file, implement `IBulletPool`, and have a constructor like that of
    /// `src/csharp/Pools/QueuePool.cs`.
    #[must_use]
    pub fn twin(mut self, path: &str, text: &str) -> Self {
        self.info.game.twin = Some(Source {
            path: private::path(path.as_ref()),
            text: text.into(),
        });
        self
    }

    /// Charts it with the other variants of this group, apart from the rest.
    #[must_use]
    pub fn group(mut self, name: &str) -> Self {
        self.info.group = Some(name.into());
        self
    }

    /// Names the simulation that runs it.
    pub(super) fn simulated_by<R: Simulation>(self) -> Self {
        Self {
            set_up: Some(Runner::set_up::<R>),
            ..self
        }
    }

    /// Where the code that is particular to this variant begins.
    pub(super) fn entry(&self) -> Option<Entry> {
        self.set_up.map(|set_up| Entry::of(set_up as *const ()))
    }

    /// Marks it as one that comes with patternbench.
    pub(super) fn builtin(mut self) -> Self {
        self.info.builtin = true;
        self
    }

    /// Marks it as one that courses teach. `--taught` takes those, and a report leads with them.
    pub(super) fn taught(mut self) -> Self {
        self.info.game.taught = true;
        self
    }
}

impl From<&str> for Variant {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

/// Makes a built-in [`Variant`] from its name and its file under `src/patterns`. It embeds
/// that file, which the report shows. The first paragraph of the file's `//!` comment describes the
/// variant there.
///
/// A third argument, `csharp: "Pools/QueuePool.cs"`, does two things. It embeds that file under
/// `src/csharp` as the variant's twin, and it marks the variant as [taught](Variant::taught).
macro_rules! builtin_variant {
    ($name:literal, $file:literal, csharp: $twin:literal) => {{
        let twin = $crate::suite::csharp::embed_csharp!($twin);
        builtin_variant!($name, $file)
            .taught()
            .twin(twin.path, twin.text)
    }};
    ($name:literal, $file:literal) => {{
        // The gate recognises a static named `TEXT_FOR_REPORTS`, and does not count an edit to its
        // text as a change to any case. `black_box` keeps the text's length out of the code around
        // it.
        static TEXT_FOR_REPORTS: &str =
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/patterns/", $file));
        let text = *std::hint::black_box(&TEXT_FOR_REPORTS);
        $crate::suite::Variant::new($name)
            .builtin()
            .source(concat!("src/patterns/", $file), text)
    }};
}
pub(super) use builtin_variant;
