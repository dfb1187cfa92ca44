//! Makes a copy of a `Cargo.toml` mean what the original does.

use std::path::Path;

use toml::{Table, Value};

use super::tree::without_dots;

/// The text for the copy, if it must differ. `folder` is where the original lies. `outside` gets
/// the name of each path dependency that is not in the repository at `root`. For the manifest at
/// the top of the workspace, `nested` lists the folders below it that hold another.
pub fn for_a_copy(
    text: &str,
    folder: &Path,
    root: &Path,
    nested: Option<&[String]>,
    outside: &mut Vec<String>,
) -> Option<String> {
    let original: Table = text.parse().ok()?;
    let mut copy = original.clone();
    anchor_paths(&mut copy, false, &mut |name, path| {
        let whole = without_dots(&folder.join(&*path));
        match whole.strip_prefix(root) {
            Err(_) => {
                outside.extend((name != "patternbench").then(|| name.into()));
                *path = whole.to_string_lossy().into();
            }
            // An absolute path would lead out of the copy, to the working tree's code.
            Ok(inside) if Path::new(path).is_absolute() => {
                let up = folder
                    .strip_prefix(root)
                    .map_or(0, |below| below.components().count());
                *path = format!("{}{}", "../".repeat(up), inside.display());
            }
            Ok(_) => {}
        }
    });
    // The copy lies inside the working tree, whose workspace would otherwise claim it.
    // A package with no workspace has no members, so it must not gain any.
    if let Some(nested) = nested {
        let alone = Table::from_iter([("exclude".to_owned(), nested.to_vec().into())]);
        copy.entry("workspace").or_insert(alone.into());
    }
    (copy != original).then(|| copy.to_string())
}

fn anchor_paths(table: &mut Table, is_in_a_list: bool, anchor: &mut dyn FnMut(&str, &mut String)) {
    for (key, value) in table {
        let Value::Table(inner) = value else { continue };
        if let Some(Value::String(path)) = inner.get_mut("path").filter(|_| is_in_a_list) {
            anchor(key, path);
        }
        anchor_paths(
            inner,
            is_in_a_list || key.ends_with("dependencies") || key == "patch" || key == "replace",
            anchor,
        );
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn paths_that_leave_the_repository_are_anchored_and_no_other_leads_out_of_the_copy() {
        let text = "[lib]\npath = '../../x.rs'\n[dependencies]\nnear.path = '../near'\nown.path = '/w/game/own'\n\
                    [target.'cfg(unix)'.dev-dependencies]\nfar.path = '../../far'\n[patch.crates-io]\nglam.path = '../../glam'";
        let mut outside = Vec::new();
        let copy = for_a_copy(
            text,
            "/w/game/app".as_ref(),
            "/w/game".as_ref(),
            Some(&[]),
            &mut outside,
        )
        .unwrap();
        for path in ["../../x.rs", "../near", "../own", "/w/far", "/w/glam"] {
            assert!(
                copy.contains(&format!("path = \"{path}\"")),
                "{path} in {copy}"
            );
        }
        assert!(copy.contains("[workspace]"));
        assert_eq!(outside, ["glam", "far"]);
    }
}
