//! Asks cargo which features a build switches on. Other selected members and dev-dependencies can
//! switch them on too, so the manifest and the options alone do not tell.

use std::collections::HashMap;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Result, ensure};

use super::options::BuildOptions;
use super::workspace::{Package, cargo};
use crate::process;

/// The features of each selected package, by its name, as `required-features` writes them:
/// `feature` for its own, and `dependency/feature`.
#[derive(Default)]
pub struct EnabledFeatures(HashMap<String, Vec<String>>);

impl EnabledFeatures {
    pub fn read(manifest: &Path, packages: &[&Package], options: &BuildOptions) -> Result<Self> {
        let mut tree = cargo(&["tree", "--depth=1", "--no-dedupe", "--prefix=depth"]);
        tree.arg("--format=|{f}|{p}")
            .arg("--manifest-path")
            .arg(manifest);
        for package in packages {
            tree.args(["--package", &package.spec()]);
        }
        let output = process::output(tree.args(options.feature_words()).stderr(Stdio::piped()))?;
        ensure!(output.is_success, "cargo says: {}", output.stderr.trim());
        Ok(Self::parse(&output.stdout))
    }

    /// A package is a line such as `0|default,std|game v0.1.0`. Its dependencies follow at depth 1.
    fn parse(tree: &str) -> Self {
        let mut enabled = Self::default();
        let mut package = "";
        for line in tree.lines() {
            let [depth, features, described] = Vec::from_iter(line.splitn(3, '|'))[..] else {
                continue;
            };
            let name = described.split(' ').next().unwrap_or_default();
            let mut prefix = String::new();
            if depth == "0" {
                package = name;
            } else {
                prefix = format!("{name}/");
            }
            let features = features
                .split(',')
                .map(|feature| format!("{prefix}{feature}"));
            enabled
                .0
                .entry(package.into())
                .or_default()
                .extend(features);
        }
        enabled
    }

    pub fn has(&self, package: &Package, feature: &str) -> bool {
        let mut feature = feature.to_owned();
        for dependency in &package.dependencies {
            let renamed = dependency.rename.as_ref().map(|name| format!("{name}/"));
            if let Some(own_feature) = renamed.and_then(|prefix| feature.strip_prefix(&prefix)) {
                feature = format!("{}/{own_feature}", dependency.name);
                break;
            }
        }
        self.0
            .get(&package.name)
            .is_some_and(|features| features.contains(&feature))
    }
}
