//! Tests of `gate --against` in repositories with compiler flags, patches, workspaces, Git LFS
//! files and submodules.

use crate::against::{GATE, commit, repository, write_program};
use crate::support::{Ended, Sandbox};

fn append(sandbox: &Sandbox, file: &str, text: &str) {
    sandbox.write(file, sandbox.read(file) + text);
}

/// Gates the working tree against `HEAD`, and asserts the exit code.
#[track_caller]
fn gate(sandbox: &Sandbox, exit_code: i32) -> Ended {
    sandbox.run(&format!("{GATE} HEAD")).exits(exit_code)
}

#[cfg(unix)]
pub fn our_alignment_joins_the_users_flags_however_they_are_given() {
    for config in [
        "[build]\nrustflags = '--cfg mine'",
        "[target.'cfg(all())']\nrustflags = ['--cfg', 'mine']",
    ] {
        check_that_both_builds_get_both_flags(repository(), config);
    }
    for (variable, flags) in [
        ("RUSTFLAGS", "--cfg mine"),
        ("CARGO_ENCODED_RUSTFLAGS", "--cfg\x1fmine"),
    ] {
        let mut sandbox = repository();
        sandbox.set_env(variable, flags);
        check_that_both_builds_get_both_flags(sandbox, "");
    }
}

#[cfg(unix)]
fn check_that_both_builds_get_both_flags(mut sandbox: Sandbox, cargo_config: &str) {
    use std::os::unix::fs::PermissionsExt;
    sandbox.write(".cargo/config.toml", cargo_config);
    commit(&sandbox, "quiet");

    // A wrapper around the compiler logs the arguments that it is given.
    let wrapper = sandbox.path("target/wrapper");
    let log = sandbox.path("target/log");
    sandbox.write(
        "target/wrapper",
        format!("#!/bin/sh\necho \"$@\" >>{log:?}\nexec \"$@\""),
    );
    std::fs::set_permissions(&wrapper, PermissionsExt::from_mode(0o755)).unwrap();
    sandbox.set_env("RUSTC_WRAPPER", wrapper.display().to_string());
    gate(&sandbox, 0);

    let log = sandbox.read("target/log");
    let builds: Vec<&str> = log.lines().filter(|line| line.contains("--emit")).collect();
    assert_eq!(builds.len(), 2, "{log}");
    for build in builds {
        assert!(build.contains("--cfg mine"), "{log}");
        assert!(build.contains("align-all-functions"), "{log}");
    }
}

pub fn patches_siblings_and_a_new_workspace_are_built() {
    let mut sandbox = repository();
    let outside = Sandbox::new();
    for name in ["patched", "far"] {
        outside.write(
            &format!("{name}/Cargo.toml"),
            format!("[package]\nname = '{name}'\nversion = '1.0.0'\nedition = '2024'"),
        );
        outside.write(&format!("{name}/src/lib.rs"), "");
    }
    let outside_path = format!("../{}", outside.path("").file_name().unwrap().display());
    sandbox.write(
        "near/Cargo.toml",
        format!(
            "[package]\nname = 'near'\nedition = '2024'\n\
             [dependencies]\nfar.path = '../{outside_path}/far'"
        ),
    );
    sandbox.write("near/src/lib.rs", "");
    write_program(&sandbox, "quiet");
    let dependencies = format!(
        "[dependencies]\nnear.path = 'near'\npatched = '1'\n\
         [patch.crates-io]\npatched.path = '{outside_path}/patched'\n"
    );
    sandbox.write(
        "Cargo.toml",
        sandbox
            .read("Cargo.toml")
            .replace("[workspace]", &dependencies),
    );
    sandbox.commit("lists");
    append(&sandbox, "Cargo.toml", "[workspace]");
    sandbox.set_env("CARGO_NET_OFFLINE", "true");
    gate(&sandbox, 0).says("no change to far and patched is checked");
}

pub fn a_renamed_member_builds_and_a_patch_to_the_working_tree_is_refused() {
    let mut sandbox = repository();
    sandbox.set_env("CARGO_NET_OFFLINE", "true");
    write_program(&sandbox, "quiet");
    append(&sandbox, "Cargo.toml", "\nmembers = ['crates/*']");
    sandbox.write(
        "crates/a/Cargo.toml",
        "[package]\nname = 'engine'\nversion = '1.0.0'\nedition = '2024'",
    );
    sandbox.write("crates/a/src/lib.rs", "");
    sandbox.commit("member");
    gate(&sandbox, 0);
    sandbox.git("mv crates/a crates/b");
    gate(&sandbox, 0);

    sandbox.write(
        "Cargo.toml",
        sandbox
            .read("Cargo.toml")
            .replace("members = ['crates/*']", "[dependencies]\nengine = '1'"),
    );
    sandbox.write(
        ".cargo/config.toml",
        "[patch.crates-io]\nengine.path = 'crates/b'",
    );
    gate(&sandbox, 2).says("both sides would get");
}

pub fn an_lfs_file_comes_from_the_local_store_and_is_never_downloaded() {
    let sandbox = repository();
    let oid = "ab".repeat(32);
    write_program(&sandbox, "quiet");
    append(
        &sandbox,
        "src/main.rs",
        "\nconst _: () = assert!(include_bytes!(\"level.bin\").len() < 20);",
    );
    sandbox.write(
        "src/level.bin",
        format!("version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize 3\n"),
    );
    sandbox.write(".gitattributes", "*.bin filter=lfs");
    sandbox.commit("pointer");
    for setting in ["smudge false", "clean cat", "required true"] {
        sandbox.git(&format!("config filter.lfs.{setting}"));
    }
    sandbox.write("src/level.bin", "new");
    gate(&sandbox, 0).says("src/level.bin are not in the local LFS store");
    sandbox.write(&format!(".git/lfs/objects/ab/ab/{oid}"), "old");
    assert!(!gate(&sandbox, 0).stdout.contains("LFS"));
}

pub fn a_submodule_works_in_a_hook_and_a_shallow_one_says_what_to_fetch() {
    let mut sandbox = repository();
    let library = Sandbox::new();
    library.git("init --quiet");
    library.write("data.rs", "");
    library.commit("first");
    let address = format!("file://{}", library.path("").display());
    sandbox.git(&format!("submodule add --quiet {address} library"));
    commit(&sandbox, "quiet");
    sandbox.set_env("GIT_INDEX_FILE", ".git/index");
    gate(&sandbox, 0);

    library.write("data.rs", "// second");
    library.commit("second");
    std::fs::remove_dir_all(sandbox.path("library")).unwrap();
    sandbox.git(&format!("clone --quiet --depth 1 {address} library"));
    let ended = gate(&sandbox, 2).says("git -C library fetch origin");
    assert!(!ended.stdout.contains("first-gate"));
}

pub fn a_base_that_does_not_compile_is_not_taken_for_a_first_gate() {
    let sandbox = repository();
    write_program(&sandbox, "quiet");
    append(&sandbox, "src/main.rs", "oops");
    sandbox.commit("broken");
    write_program(&sandbox, "quiet");
    let ended = gate(&sandbox, 2).says("cargo failed");
    assert!(!ended.stdout.contains("first-gate"));
}

pub fn history_and_profile_serve_a_suite() {
    let sandbox = repository();
    commit(&sandbox, "quiet");
    commit(&sandbox, "wasteful");
    let history = "history HEAD~2..HEAD sum/edited --allow-debug --metrics allocations --out out";
    sandbox
        .run(history)
        .exits(0)
        .says("sum/edited/edited/100: allocations per frame: 0 to")
        .says("2 of 3");
    sandbox
        .run("history HEAD..HEAD~1")
        .exits(2)
        .says("descendants");
    if crate::support::has_valgrind() {
        crate::sandbox("wasteful")
            .run("profile sum/edited/edited/100 --allow-debug")
            .exits(0)
            .says("fixture.rs:");
    }
}
