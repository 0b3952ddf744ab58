//! The public API, held to a snapshot and to the rules that no lint checks.

mod surface;

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use surface::Surface;

const UPDATE: &str = "UPDATE_API=1 cargo test --test api";

fn library() -> Surface {
    Surface::of_crate(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lib.rs"))
}

/// The lines that went and came, sorted so that an item's old and new forms are neighbours.
fn diff(old: &BTreeSet<String>, new: &BTreeSet<String>) -> String {
    let sign = |line| if old.contains(line) { '-' } else { '+' };
    let changed = old.symmetric_difference(new);
    changed.map(|it| format!("{} {it}\n", sign(it))).collect()
}

#[test]
fn the_api_matches_its_snapshot() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/api/snapshot.txt");
    let lines = library().lines;
    if env::var_os("UPDATE_API").is_some_and(|value| value == "1") {
        let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
        fs::write(&path, text).unwrap();
    }
    let snapshot = fs::read_to_string(&path).unwrap();
    let diff = diff(&snapshot.lines().map(String::from).collect(), &lines);
    assert!(
        diff.is_empty(),
        "the public API has changed:\n\n{diff}\nIf you meant it, run `{UPDATE}`"
    );
}

/// The `missing_docs` lint asks only for some words.
#[test]
fn every_item_has_an_example_or_a_link() {
    let mut docs = library().docs;
    assert!(docs.len() > 100);
    docs.retain(|(_, docs)| !docs.contains("```") && !docs.contains("[`"));
    let bare = Vec::from_iter(docs.into_iter().map(|(name, _)| name));
    assert!(bare.is_empty(), "no example, and no link to one: {bare:?}");
}

fn diff_of_sources(old: &str, new: &str) -> String {
    let lines = |source| Surface::of_source(source).lines;
    diff(&lines(old), &lines(new))
}

#[test]
fn a_changed_item_shows_as_its_two_forms() {
    assert_eq!(
        diff_of_sources(
            "pub mod a { pub fn f(n: &Vec<u8>) {} pub fn g() {} }",
            "pub mod a { pub fn f(n: &Vec<u8>) -> bool { true } pub fn g() {} }",
        ),
        "- a: fn f(n: &Vec<u8>)\n+ a: fn f(n: &Vec<u8>) -> bool\n"
    );
}

#[test]
fn every_kind_of_public_change_is_seen() {
    // Each source is read without, and then with, the part between the bars.
    for source in [
        "|pub fn f() {}|",
        "|pub const N: u8 = 1;|",
        "|pub static N: u8 = 1;|",
        "pub type T = Vec<|&'static |u8>;",
        "|pub |mod a {}",
        "mod a { pub struct S; } |pub use a::S;|",
        "pub use a::S| as T|;",
        "|#[cfg(target_family = \"wasm\")]| mod a { pub fn f() {} }",
        "|#[derive(Clone)]| pub struct S;",
        "pub struct S { |pub |n: u8 }",
        "pub struct S { pub n: u8, |m: u8| }",
        "pub struct S(|pub |u8);",
        "pub struct S<T| = u8|>(T);",
        "pub enum E { A, |B| }",
        "pub enum E { A|(u8)| }",
        "|#[non_exhaustive]| pub enum E { A }",
        "pub struct S; impl S { |pub |fn f() {} }",
        "pub struct S<T>(T); impl<T|: Clone|> S<T> { pub fn f() {} }",
        "pub struct S; |impl Copy for S {}|",
        "pub struct S; impl Iterator for S { type Item = |&'static |u8; }",
        "pub trait T|: Clone| {}",
        "pub trait T { |fn f();| }",
        "pub trait T { type A|: Clone|; }",
        "pub trait T {} |impl<S: Clone> T for S {}|",
        "macro_rules! m { () => { impl S { pub fn f(|n: u8|) {} } } }",
        "|m!(S);|",
    ] {
        let [before, part, after] = source.split('|').collect::<Vec<_>>()[..] else {
            unreachable!()
        };
        let (old, new) = ([before, after].concat(), [before, part, after].concat());
        assert_ne!(diff_of_sources(&old, &new), "", "{source}");
    }
    let provided = diff_of_sources("pub trait T { fn f(); }", "pub trait T { fn f() {} }");
    assert_ne!(provided, "");
}

#[test]
fn private_changes_are_not_seen() {
    let old = "mod a { pub struct S { n: u8 } impl S { pub fn f(self) {} } } pub use a::S;";
    let new = "mod b {
            /// Words.
            pub struct S { m: u16 }
            impl S { #[inline] pub fn f(mut self) { g() } pub(crate) fn g() {} }
            struct Private;
            impl Clone for Private {}
            trait Secret {}
            impl Secret for S {}
        }
        pub use b::S;";
    assert_eq!(diff_of_sources(old, new), "");
}

/// The snapshot is made from the source, which does not spell out auto traits.
#[test]
#[cfg(all(feature = "threads", feature = "futures"))]
fn what_crosses_threads_is_send_and_sync() {
    use rx_scheduler::{futures::AwaitError, prelude::*, sources::Timer, threads::*};

    fn shared<T: Send + Sync>() {}
    fn sent<T: Send>() {}
    fn error<T: std::error::Error + Send + Sync>() {}

    shared::<(Async, Asap, AnimationFrame, Queue, Timer)>();
    shared::<(Handle, Pool, Sender<u8>)>();
    sent::<Receiver<u8>>();
    error::<AwaitError<TimeoutError<std::io::Error>>>();
    error::<SendError<u8>>();
}
