use crate::private;
use crate::results::{Source, VariantInfo};

/// The name and description of one solution to a family's problem.
///
/// ```
/// use patternbench::Variant;
///
/// let variant = Variant::new("stack").mechanism("Reuses the bullet that came back last.");
/// ```
#[derive(Clone, Debug)]
pub struct Variant(pub(super) VariantInfo);

impl Variant {
    /// A variant with this name, which is the third segment of its cases' ids.
    pub fn new(name: &str) -> Self {
        Self(VariantInfo {
            name: name.into(),
            mechanism: String::new(),
            group: None,
            source: None,
            builtin: false,
        })
    }

    /// Says how it works, in a sentence.
    #[must_use]
    pub fn mechanism(mut self, sentence: &str) -> Self {
        self.0.mechanism = sentence.into();
        self
    }

    /// Gives its code, which the report shows, and its path in the repository, which the gate
    /// annotates. Unless it has a mechanism, the first paragraph of the `//!` comment becomes it.
    #[must_use]
    pub fn source(mut self, path: &str, text: &str) -> Self {
        if self.0.mechanism.is_empty() {
            let opening = text.lines().map_while(|line| line.strip_prefix("//! "));
            self.0.mechanism = opening.collect::<Vec<_>>().join(" ");
        }
        self.0.source = Some(Source { path: private::path(path.as_ref()), text: text.into() });
        self
    }

    /// Charts it with the other variants of this group, apart from the rest.
    #[must_use]
    pub fn group(mut self, name: &str) -> Self {
        self.0.group = Some(name.into());
        self
    }

    pub(super) fn builtin(mut self) -> Self {
        self.0.builtin = true;
        self
    }
}

impl From<&str> for Variant {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

/// A built-in variant, described by its file under `src/patterns`.
macro_rules! described {
    ($name:literal, $file:literal) => {
        $crate::suite::Variant::new($name).builtin().source(
            concat!("src/patterns/", $file),
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/patterns/", $file)),
        )
    };
}
pub(super) use described;
