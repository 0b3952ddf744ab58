//! `serve` on a machine whose `rustc` and `rustup` are scripts. No real build can follow them.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

/// What `serve` says, given the folder that `rustc` names for wasm and the text of `rustup`.
fn serve(wasm_folder: &str, rustup: Option<&str>) -> String {
    let path = tempfile::tempdir().unwrap();
    let rustc = format!("echo {wasm_folder}");
    for (name, text) in [("rustc", Some(&*rustc)), ("rustup", rustup)] {
        let Some(text) = text else { continue };
        let file = path.path().join(name);
        fs::write(&file, format!("#!/bin/sh\n{text}\n")).unwrap();
        fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
    xtask.args(["serve", "--port=0"]).env("PATH", path.path());
    xtask.env("RUSTC", path.path().join("absent"));
    String::from_utf8(xtask.output().unwrap().stderr).unwrap()
}

#[test]
fn a_missing_wasm_target_is_added_or_else_explained() {
    let rustup = Some(r#"echo "rustup got: $*" >&2"#);
    assert!(!serve("/", rustup).contains("rustup"));

    let said = serve("/absent", rustup);
    assert!(said.contains("Running `rustup target add"), "{said}");
    assert!(said.contains("got: target add wasm32-unknown-unknown"));
    assert!(!said.contains("That failed"));

    for rustup in [Some("exit 1"), None] {
        let said = serve("/absent", rustup);
        assert!(said.contains("That failed") && said.contains("run `rustup target add"));
        assert!(said.contains("could not execute"), "cargo ran next: {said}");
    }
}
