//! Holds the imports of both crates to the diagram in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

type Graph = BTreeMap<String, BTreeSet<String>>;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Each line of the diagram reads `module -> what it may import`.
fn diagram() -> Graph {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let lines = page.split("```").nth(1).unwrap().lines().filter_map(|line| line.split_once("->"));
    lines
        .map(|(from, to)| (from.trim().into(), to.split_whitespace().map(String::from).collect()))
        .collect()
}

fn reachable(graph: &Graph, from: &str) -> BTreeSet<String> {
    let (mut found, mut waiting) = (BTreeSet::new(), vec![from]);
    while let Some(node) = waiting.pop() {
        let next = graph.get(node).into_iter().flatten();
        waiting.extend(next.filter(|it| found.insert(it.to_string())).map(String::as_str));
    }
    found
}

/// Every source file but the tests: its module path, and its code.
fn modules() -> Vec<(Vec<String>, String)> {
    let of_crate = |folder: PathBuf| {
        let files = WalkDir::new(&folder).into_iter().map(|it| it.unwrap().into_path());
        files.filter(|it| it.extension().is_some_and(|it| it == "rs")).map(move |file| {
            let below = file.strip_prefix(&folder).unwrap().with_extension("");
            let path =
                below.iter().map(|it| it.to_str().unwrap().to_owned()).filter(|it| it != "mod");
            let text = fs::read_to_string(&file).unwrap();
            let lines = text
                .split("#[cfg(test)]")
                .next()
                .unwrap()
                .split("#[cfg(all(test")
                .next()
                .unwrap()
                .lines();
            (
                path.collect(),
                lines.filter(|it| !it.trim().starts_with("//")).collect::<Vec<_>>().join("\n"),
            )
        })
    };
    let is_wanted = |path: &[String]| {
        !["lib", "main"].contains(&&*path[0]) && !path.iter().any(|it| it.contains("test"))
    };
    ["src", "tool/src"]
        .into_iter()
        .flat_map(|it| of_crate(root().join(it)))
        .filter(|(path, _): &(Vec<_>, _)| is_wanted(path))
        .collect()
}

/// The modules that `code` names, each from the root of its crate.
fn imports(own: &[String], code: &str) -> Vec<Vec<String>> {
    let paths = code.split(|c: char| !(c.is_alphanumeric() || "_:{".contains(c)));
    let resolve = |text: &str| {
        assert!(!text.starts_with("crate::{"), "in {own:?}, give each module its own `use`");
        let parts: Vec<String> = text.split("::").map(String::from).collect();
        let up = parts.iter().take_while(|it| *it == "super").count();
        match parts[0].as_str() {
            // The one thing that a worker does with the command line is to hand over to it.
            "patternbench_tool" if parts[1] == "main" => None,
            "crate" | "patternbench_tool" => Some(parts[1..].to_vec()),
            "super" => Some([&own[..own.len() - up], &parts[up..]].concat()),
            _ => None,
        }
    };
    paths.filter(|it| it.contains("::")).filter_map(resolve).collect()
}

#[test]
fn every_import_runs_with_the_diagram() {
    let diagram = diagram();
    for (path, code) in modules() {
        assert!(diagram.contains_key(&path[0]), "{} is not in the diagram", path[0]);
        let allowed = reachable(&diagram, &path[0]);
        assert!(!allowed.contains(&path[0]), "the diagram has a cycle through {}", path[0]);
        for import in imports(&path, &code) {
            assert!(
                import[0] == path[0] || allowed.contains(&import[0]),
                "{} imports {}",
                path.join("::"),
                import.join("::")
            );
        }
    }
}

#[test]
fn no_two_files_import_each_other_however_indirectly() {
    let modules = modules();
    let mut graph = Graph::new();
    for (path, code) in &modules {
        for import in imports(path, code) {
            let files =
                modules.iter().map(|(file, _)| file).filter(|file| import.starts_with(file));
            // A file may use what its own folder's `mod.rs` defines.
            let file = files.max_by_key(|file| file.len()).filter(|file| !path.starts_with(file));
            graph.entry(path.join("::")).or_default().extend(file.map(|it| it.join("::")));
        }
    }
    let in_a_cycle: Vec<&String> =
        graph.keys().filter(|file| reachable(&graph, file).contains(*file)).collect();
    assert!(in_a_cycle.is_empty(), "{in_a_cycle:?}");
}
