//! The checks themselves: each fault must fail, for its own reason and under its chapter's name.

use std::path::Path;
use std::{fs, time::Duration};

use anyhow::{Context, Result, ensure};
use book::Workspace;
use book::checks::{self, checkpoints};
use book::programs::Ending;
use libtest_mimic::Trial;
use tempfile::TempDir;

use crate::{TOOLS, WORKSPACE, trial};

/// A name, a chapter, and part of the complaint that it must draw.
#[rustfmt::skip]
const FAULTS: &[(&str, &str, &str)] = &[
    ("false_assertion", "```rust\nassert_eq!(1, 2);\n```", "the program fails"),
    ("type_error", "```rust\nlet _: u8 = \"\";\n```", "E0308"),
    ("wrong_output", "```rust\nprintln!(\"1\");\n```\n```text,output\n2\n```", "wrong output"),
    ("wrong_example_output", "{{#example examples/hello.rs}}\n```text,output\nbye\n```", "wrong output"),
    ("output_of_nothing", "```text,output\n1\n```", "follows no program"),
    ("second_output", "```rust\nprintln!(\"1\");\n```\n```text,output\n1\n```\n```text,output\n1\n```", "follows no program"),
    ("bare_text", "```text\n1\n```", "text,unchecked"),
    ("ignored", "```rust,ignore\nf();\n```", "ignored block"),
    ("not_run", "```rust,no_run\nf();\n```", "ignored block"),
    ("test_function", "```rust\n#[test]\nfn f() { panic!() }\n```", "would never run"),
    ("untagged", "```\nf();\n```", "untagged block"),
    ("indented", "    f();", "untagged block"),
    ("raw_html", "<pre>1</pre>", "untagged block"),
    ("unknown_tag", "```rs\nf();\n```", "unknown tags"),
    ("empty", "```rust\n```", "empty block"),
    ("all_hidden", "```rust\n# let _ = 1;\n```", "empty block"),
    ("no_reason", "```rust,should_panic\npanic!();\n```", "state the reason"),
    ("blank_reason", "```rust,compile_fail=\"\"\nf();\n```", "state the reason"),
    ("no_panic", "```rust,should_panic=\"boom\"\nprintln!(\"1\");\n```", "should panic"),
    ("other_panic", "```rust,should_panic=\"boom\"\nlet boom = 1; panic!(\"bang\");\n```", "another reason"),
    ("panic_that_does_not_compile", "```rust,should_panic=\"boom\"\nboom();\n```", "does not compile"),
    ("compiles", "```rust,compile_fail=\"E0308\"\nprintln!(\"1\");\n```", "should not compile"),
    ("other_error", "```rust,compile_fail=\"E0382\"\nf(); // E0382\n```", "another reason"),
    ("extra_error", "```rust,compile_fail=\"E0308\"\nlet _: u8 = \"\"; f();\n```", "another reason"),
    ("missing_anchor", "{{#listing src/part.rs:absent}}", "missing anchor"),
    ("empty_anchor", "{{#listing src/part.rs:nothing}}", "empty block"),
    ("missing_file", "{{#listing src/absent.rs:part}}", "cannot read"),
    ("stray_file", "{{#listing src/stray.rs}}", "not a module"),
    ("broken_listing", "{{#listing examples/broken.rs}}", "E0308"),
    ("unknown_directive", "{{#include src/part.rs}}", "unknown directive"),
    ("directive_in_prose", "See {{#listing src/part.rs:part}}", "line of its own"),
    ("failing_generator", "{{#output examples/broken.rs}}", "does not compile"),
    ("no_picture", "{{#svg examples/hello.rs}}", "no <svg>"),
    ("missing_case", "{{#traces cases.jsonl \"absent\"}}", "no case"),
    ("wrong_prediction", "{{#example examples/hello.rs}}\n<details>\n\n```text,output,predict\nbye\n```", "wrong output"),
    ("question_in_the_open", "{{#example examples/hello.rs}}\n```text,output,predict\nhello\n```", "inside <details>"),
    ("wrong_blank", "```rust\nprintln!(\"at 1\");\n```\n<details>\n\n```text,output,predict\nat {2}\n```", "wrong output"),
    ("right_line_among_the_wrong", "{{#example examples/hello.rs}}\n<details>\n\n```text,output,predict\nhello\n---\nhello\n```", "is a right one"),
    ("twin_of_nothing", "```playground\nlog \"a\"\n```", "follows no program"),
    ("refused_twin", "{{#example examples/soon.rs}}\n```playground\nschedule a\n```", "the playground refuses"),
    ("false_twin", "{{#example examples/soon.rs}}\n```playground\nschedule a on frame\n```", "another course"),
    ("undescribed_diagram", "```mermaid\nflowchart TD\n```", "accTitle"),
    ("part_with_main", "{{#listing examples/soon.rs:main}}", "looks like a whole program"),
    ("annotated_for_no_chapter", "{{#annotated src/part.rs page.md#absent}}", "broken link"),
    ("stepper_of_nothing", "{{#stepper}}", "follows no program"),
    ("idle_stepper", "{{#stepper examples/hello.rs}}", "schedules nothing"),
    ("long_stepper", "```rust\nfor n in 0..999 { println!(\"{n}\") }\n```\n{{#stepper}}", "shorter one"),
    ("misplaced_step", "```rust,new=src/lib.rs\n// a\n```\n```diff,change=src/lib.rs\n-// b\n```", "0 places"),
    ("step_that_uses_what_is_not_built", "```rust,new=src/lib.rs\npub fn a() { b() }\n```\n# Later\n```rust,append=src/lib.rs\nfn b() {}\n```", "E0425"),
    ("program_ahead_of_its_steps", "```rust,new=src/lib.rs\n// a\n```\n```rust\nuse rx_scheduler::Asap; fn main() {}\n```\n```rust,append=src/lib.rs\npub struct Asap;\n```", "on the reader's crate"),
    ("program_with_a_name_of_our_own", "```rust,new=src/lib.rs\npub struct Ours;\n```\n```rust\nuse rx_scheduler::Ours; fn main() {}\n```", "E0432"),
    ("wrong_output_of_yours", "```rust,new=src/lib.rs\npub const N: u8 = 1;\n```\n```rust,yours\nfn main() { print!(\"{}\", rx_scheduler::N) }\n```\n```text,output\n2\n```", "wrong output"),
    ("again_of_nothing", "```text,output,again\n1\n```", "follows no `rust,yours`"),
    ("yours_without_steps", "```rust,yours\nfn main() {}\n```", "only a chapter with steps"),
    ("early_files", "```rust,new=src/lib.rs\n// a\n```\n{{#files}}\n```rust,append=src/lib.rs\n// b\n```", "after the last step"),
    ("missing_page", "[a](absent.md)", "broken link"),
    ("missing_heading", "[a](page.md#absent)", "broken link"),
    ("missing_definition", "[a][absent]", "broken link"),
    ("missing_in_html", "<a href=\"absent.html\">a</a>", "broken link"),
    ("link_out_of_the_site", "[a](../../src/lib.rs)", "broken link"),
    ("missing_api_member", "[a](api:Scheduler::no_such_method)", "the API has no"),
    ("missing_api_item", "[a](api:NoSuchItem)", "the API has no"),
];

const SOUND: &str = r#"# A `sound` page
[Top](page.md#a-sound-page), [the API](api:), [a method](api:Scheduler::now) and `{{#quoted}}`.
```rust
# use pretty_assertions::assert_eq;
use rx_scheduler as _;
assert_eq!(1, 1);
```
```rust,should_panic="boom, twice"
fn main() { println!("before"); panic!("boom, twice") }
```
```text,output
before
```
```rust,compile_fail="E0308"
let _: u8 = "";
```
{{#example examples/hello.rs}}
```text,output
hello
```
{{#output examples/hello.rs}}
{{#listing src/part.rs:part}}
{{#traces cases.jsonl "one"}}
{{#example examples/soon.rs}}
```playground
schedule a on asap
```
"#;

const PART: &str = r#"pub struct Part;
impl Part {
    // ANCHOR: part
    /// Counts [`Part`]s, in a [`byte`](u8) and not a `[u8]`.
    ///
    /// # Examples
    ///
    /// ```
    /// # let hidden = 1;
    /// ```
    #[doc(alias = "tally")]
    #[inline]
    #[cfg_attr(
        feature = "tracing",
        track_caller
    )]
    #[must_use]
    pub fn count() -> u8 {
        trace!(
            "(", count()
        );
        // ANCHOR: nothing
        // ANCHOR_END: nothing
        1
    }
    // ANCHOR_END: part
}
"#;

const SOON: &str = "use rx_scheduler::prelude::*;
// ANCHOR: main
fn main() { EventLoop::virtual_time().run(|| Asap.schedule(|| {})); }
// ANCHOR_END: main
";

const CASE: &str = r#"{"name":"one","program":[{"do":"schedule","id":"a","on":"asap","ms":5,"runs":[[{"do":"cancel","id":"a"}]]}],"expect":["5 a"],"rxjs":["6 a"]}"#;
const PAGE: &str = "book/src/page.md";

pub fn trials() -> Vec<Trial> {
    let mut trials = vec![
        trial("guards::sound_page_passes", || Fixture::new(SOUND)?.check()),
        trial("guards::expansions_read_well", expansions_read_well),
        trial("guards::broken_library", broken_library),
        trial("guards::gated_listing", gated_listing),
        trial("guards::unlisted_page", unlisted_page),
        trial("guards::stale_stepper", stale_stepper),
        trial("guards::unannotated_file", unannotated_file),
        trial("guards::hang", hang),
        trial("guards::broken_promises", broken_promises),
    ];
    trials.extend(FAULTS.iter().map(|&(name, text, complaint)| {
        trial(&format!("guards::{name}"), move || {
            fails(Fixture::new(text)?.check(), &["page.md:", complaint])
        })
    }));
    trials
}

fn expansions_read_well() -> Result<()> {
    let fixture = Fixture::new("")?;
    let text = "{{#listing src/part.rs:part}}\n{{#traces cases.jsonl \"one\"}}";
    let shown = book::Page::expand(&fixture.workspace, Path::new(PAGE), text).markdown;
    for part in [
        "<figcaption>src/part.rs</figcaption>",
        "```rust\n/// Counts `Part`s, in a `byte` and not a `[u8]`.\npub fn count() -> u8 {\n    1\n}\n```",
        "schedule a on asap after 5 ms\n  on run 1:\n    cancel a\n",
        "rx-scheduler</figcaption>\n\n```text\n5 a\n",
        "RxJS</figcaption>\n\n```text\n6 a\n",
    ] {
        ensure!(shown.contains(part), "{part:?} is not in:\n{shown}");
    }
    Ok(())
}

fn broken_library() -> Result<()> {
    let fixture = Fixture::new("{{#listing src/part.rs:part}}")?;
    fixture.check()?;
    fixture.write("src/part.rs", &PART.replace("-> u8", "-> bool"))?;
    fails(fixture.check(), &["page.md:1", "E0308"])
}

fn gated_listing() -> Result<()> {
    let fixture = Fixture::new("{{#listing src/part.rs}}")?;
    fixture.write(
        "src/part.rs",
        "#[cfg(feature = \"tokio\")]\nfn f() -> u8 { true }",
    )?;
    fails(fixture.check(), &["page.md:1", "E0308"])
}

fn unlisted_page() -> Result<()> {
    let fixture = Fixture::new("")?;
    checks::summary(&fixture.workspace)?;
    fixture.write("book/src/lost.md", "# Lost")?;
    fails(
        checks::summary(&fixture.workspace),
        &["lost.md is missing from SUMMARY.md"],
    )
}

fn stale_stepper() -> Result<()> {
    for (rest, complaint) in [
        ("into src/prelude.rs", "no line of src/prelude.rs runs"),
        (
            "into src/scheduler/batch.rs watch Batch.gone",
            "no field `gone`",
        ),
    ] {
        let text = format!("{{{{#stepper book/programs/asap_batch.rs {rest}}}}}");
        let page = book::Page::expand(&WORKSPACE, Path::new("asap.md"), &text);
        fails(page.faults.report(Path::new("asap.md")), &[complaint])?;
    }
    Ok(())
}

fn unannotated_file() -> Result<()> {
    let listing = "{{#listing src/part.rs:part}}\n";
    fails(
        checks::annotated(&Fixture::new(listing)?.workspace),
        &["src/part.rs is missing"],
    )?;
    let fixture = Fixture::new(&format!("{listing}{{{{#annotated src/part.rs page.md}}}}"))?;
    checks::annotated(&fixture.workspace)
}

fn broken_promises() -> Result<()> {
    let step = |code: &str| Fixture::new(&format!("```rust,new=src/lib.rs\n{code}```"));
    let idle = step("pub fn idle() {}\n")?;
    fails(
        checkpoints::nothing_unused(&idle.workspace),
        &["`idle` is never used"],
    )?;
    idle.write("src/scheduler/async.rs", "pub struct Async;")?;
    fails(
        checkpoints::same_text(&idle.workspace),
        &["async.rs differs"],
    )?;
    let long = step(&"a\n".repeat(36))?;
    fails(
        checkpoints::size(&long.workspace),
        &["36 lines is too long"],
    )
}

fn hang() -> Result<()> {
    let source = "loop { std::thread::park() }";
    let result =
        WORKSPACE
            .programs()?
            .verify(source, &Ending::Success, None, Duration::from_millis(100));
    fails(result.map(drop), &["hangs"])
}

fn fails(result: Result<()>, parts: &[&str]) -> Result<()> {
    let complaint = format!("{:#}", result.err().context("the fault went unnoticed")?);
    ensure!(
        parts.iter().all(|part| complaint.contains(part)),
        "expected {parts:?} in:\n{complaint}"
    );
    Ok(())
}

/// A small repository with one chapter.
struct Fixture {
    folder: TempDir,
    workspace: Workspace,
}

impl Fixture {
    fn new(chapter: &str) -> Result<Self> {
        let folder = TempDir::new()?;
        let workspace = Workspace::new(folder.path(), TOOLS);
        let fixture = Self { folder, workspace };
        for (file, text) in [
            ("book.toml", "[book]\nsrc = \"book/src\""),
            ("book/src/SUMMARY.md", "- [Page](page.md)"),
            (PAGE, chapter),
            ("src/lib.rs", "pub mod part;"),
            ("src/part.rs", PART),
            ("src/stray.rs", "fn stray() {}"),
            ("examples/hello.rs", "fn main() { println!(\"hello\") }"),
            ("examples/soon.rs", SOON),
            ("examples/broken.rs", "fn main() { 1 }"),
            ("conformance/cases/cases.jsonl", CASE),
        ] {
            fixture.write(file, text)?;
        }
        Ok(fixture)
    }

    fn write(&self, file: &str, text: &str) -> Result<()> {
        let path = self.folder.path().join(file);
        fs::create_dir_all(path.with_file_name(""))?;
        Ok(fs::write(path, text)?)
    }

    fn check(&self) -> Result<()> {
        checks::chapter(&self.workspace, Path::new(PAGE))
    }
}
