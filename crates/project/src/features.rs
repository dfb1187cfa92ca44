//! Asks cargo which features a build enables. The manifest and the options alone do not say, since
//! other selected members and dev-dependencies can enable features too.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use cargo_metadata::Package;

use super::options::BuildOptions;
use super::workspace::{cargo, package_spec, query_cargo};

/// The enabled features of each selected package.
#[derive(Default)]
pub struct EnabledFeatures {
    /// The key is a package's name. Features are written as in `required-features`: `feature` for
    /// the package's own, and `dependency/feature` for those of a dependency.
    by_package: HashMap<String, Vec<String>>,
}

impl EnabledFeatures {
    pub fn read(manifest: &Path, packages: &[&Package], options: &BuildOptions) -> Result<Self> {
        let mut command = cargo(&["tree", "--depth=1", "--no-dedupe", "--prefix=depth"]);
        command.arg("--format=|{f}|{p}");
        command.arg("--manifest-path").arg(manifest);
        for package in packages {
            command.arg("--package").arg(package_spec(&package.id));
        }
        command.args(options.feature_arguments());
        let tree = query_cargo(&mut command)?;
        Ok(Self::parse(&tree))
    }

    /// Parses the output of `cargo tree`. A selected package is a line such as
    /// `0|default,std|game v0.1.0`, and its dependencies follow it at depth 1.
    fn parse(tree: &str) -> Self {
        let mut by_package: HashMap<String, Vec<String>> = HashMap::new();
        let mut current_package = "";
        for line in tree.lines() {
            let fields: Vec<&str> = line.splitn(3, '|').collect();
            let [depth, features, name_and_version] = fields[..] else {
                continue;
            };
            let name = name_and_version.split(' ').next().unwrap_or_default();
            let is_dependency = depth != "0";
            if !is_dependency {
                current_package = name;
            }
            let enabled = by_package.entry(current_package.into()).or_default();
            for feature in features.split(',') {
                if is_dependency {
                    enabled.push(format!("{name}/{feature}"));
                } else {
                    enabled.push(feature.into());
                }
            }
        }
        Self { by_package }
    }

    /// Whether `feature`, an entry of `required-features` in `package`, is enabled.
    pub fn contains(&self, package: &Package, feature: &str) -> bool {
        let feature = with_real_dependency_name(package, feature);
        self.by_package
            .get(package.name.as_str())
            .is_some_and(|enabled| enabled.contains(&feature))
    }
}

/// A manifest may rename a dependency, while `cargo tree` prints its real name.
fn with_real_dependency_name(package: &Package, feature: &str) -> String {
    if let Some((name_in_manifest, feature_of_dependency)) = feature.split_once('/') {
        for dependency in &package.dependencies {
            if dependency.rename.as_deref() == Some(name_in_manifest) {
                return format!("{}/{feature_of_dependency}", dependency.name);
            }
        }
    }
    feature.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_features_of_a_dependency_belong_to_the_package_above_it() {
        let tree = "0|default,std|game v0.1.0 (/game)\n\
                    1|serde|glam v0.30.0\n\
                    \n\
                    0|gui|editor v0.1.0 (/editor)\n";
        let features = EnabledFeatures::parse(tree);
        assert_eq!(
            features.by_package["game"],
            ["default", "std", "glam/serde"]
        );
        assert_eq!(features.by_package["editor"], ["gui"]);
    }
}
