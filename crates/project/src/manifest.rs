//! Edits a `Cargo.toml` so that it means the same in a copy of a project as in the original.
//!
//! The copy lies in another folder, which changes where path dependencies lead and which workspace
//! a package belongs to.

use std::path::Path;

use toml::{Table, Value};

use super::tree;

/// A manifest of the user's.
pub struct Manifest<'a> {
    pub text: &'a str,
    /// The folder that it lies in.
    pub folder: &'a Path,
    /// The folder that is copied.
    pub root: &'a Path,
    /// For the manifest at the top of the workspace, the folders below it that hold another
    /// manifest. It is `None` for every other manifest.
    pub nested_packages: Option<Vec<String>>,
}

impl Manifest<'_> {
    /// The text for the copy, if it must differ. The name of each path dependency that lies outside
    /// the root is added to `outside`.
    pub fn text_for_a_copy(&self, outside: &mut Vec<String>) -> Option<String> {
        let original: Table = self.text.parse().ok()?;
        let mut edited = original.clone();
        let is_in_dependencies = false;
        self.redirect_dependencies(&mut edited, is_in_dependencies, outside);
        if let Some(nested_packages) = &self.nested_packages {
            ensure_workspace_table(&mut edited, nested_packages);
        }
        if edited == original {
            None
        } else {
            Some(edited.to_string())
        }
    }

    /// Redirects the `path` of every dependency in `table`, however deeply it is nested.
    fn redirect_dependencies(
        &self,
        table: &mut Table,
        is_in_dependencies: bool,
        outside: &mut Vec<String>,
    ) {
        for (key, value) in table {
            let Value::Table(inner) = value else { continue };
            if is_in_dependencies && let Some(Value::String(path)) = inner.get_mut("path") {
                self.redirect_path(key, path, outside);
            }
            self.redirect_dependencies(
                inner,
                is_in_dependencies || lists_dependencies(key),
                outside,
            );
        }
    }

    fn redirect_path(&self, dependency: &str, path: &mut String, outside: &mut Vec<String>) {
        let absolute = tree::normalise(&self.folder.join(&*path));
        let Ok(path_in_root) = absolute.strip_prefix(self.root) else {
            // The dependency is not copied, so the copy must name the original.
            *path = absolute.to_string_lossy().into();
            if dependency != "patternbench" {
                outside.push(dependency.into());
            }
            return;
        };
        // An absolute path would lead out of the copy, to the working tree's code.
        if Path::new(path).is_absolute() {
            let depth = match self.folder.strip_prefix(self.root) {
                Ok(folder_in_root) => folder_in_root.components().count(),
                Err(_) => 0,
            };
            *path = format!("{}{}", "../".repeat(depth), path_in_root.display());
        }
    }
}

/// Whether the table with this key holds dependencies.
fn lists_dependencies(key: &str) -> bool {
    key.ends_with("dependencies") || key == "patch" || key == "replace"
}

/// Gives a manifest a `[workspace]` table if it has none.
///
/// The copy lies inside the working tree, whose workspace would otherwise claim it. A package with
/// no workspace has no members, so the nested packages are excluded from the new one.
fn ensure_workspace_table(manifest: &mut Table, nested_packages: &[String]) {
    let mut workspace = Table::new();
    workspace.insert("exclude".into(), nested_packages.to_vec().into());
    manifest.entry("workspace").or_insert(workspace.into());
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    const TEXT: &str = "
        [lib]
        path = '../../x.rs'
        [dependencies]
        near.path = '../near'
        own.path = '/w/game/own'
        [target.'cfg(unix)'.dev-dependencies]
        far.path = '../../far'
        [patch.crates-io]
        glam.path = '../../glam'
    ";

    fn manifest() -> Manifest<'static> {
        Manifest {
            text: TEXT,
            folder: Path::new("/w/game/app"),
            root: Path::new("/w/game"),
            nested_packages: Some(Vec::new()),
        }
    }

    #[track_caller]
    fn assert_copy_has_path(path: &str) {
        let copy = manifest().text_for_a_copy(&mut Vec::new()).unwrap();
        assert!(
            copy.contains(&format!("path = \"{path}\"")),
            "{path} in {copy}"
        );
    }

    #[test]
    fn the_path_of_a_target_is_left_alone() {
        assert_copy_has_path("../../x.rs");
    }

    #[test]
    fn a_relative_path_within_the_repository_is_left_alone() {
        assert_copy_has_path("../near");
    }

    #[test]
    fn an_absolute_path_within_the_repository_becomes_relative() {
        assert_copy_has_path("../own");
    }

    #[test]
    fn a_path_that_leaves_the_repository_becomes_absolute() {
        assert_copy_has_path("/w/far");
        assert_copy_has_path("/w/glam");
    }

    #[test]
    fn the_dependencies_outside_the_repository_are_named() {
        let mut outside = Vec::new();
        manifest().text_for_a_copy(&mut outside).unwrap();
        assert_eq!(outside, ["glam", "far"]);
    }

    #[test]
    fn the_top_manifest_becomes_a_workspace() {
        let copy = manifest().text_for_a_copy(&mut Vec::new()).unwrap();
        assert!(copy.contains("[workspace]"));
    }
}
