//! What the tags on a hand-written code block mean.

use anyhow::{Context, Result, bail, ensure};
use html_escape::encode_text;
use steps::Step;

use crate::programs::Ending;
use crate::question::Question;

/// A code block that the book allows.
pub enum Fence {
    Program {
        source: String,
        ending: Ending,
        runs_on: RunsOn,
    },
    /// A change to the reader's crate.
    Step(Step),
    /// What the program before it prints.
    Output(String),
    /// The same, for the reader to predict.
    Question(Question),
    /// What the latest program that was for the reader's crate alone prints now.
    Again(String),
    /// The program before it, in the playground's language.
    Twin,
    /// A mermaid diagram, with what it shows in words.
    Diagram(String),
    /// Shown as it is, and not checked.
    Prose,
}

/// What a program is run on, in a chapter that has steps. Elsewhere there is only the library.
#[derive(Clone, Copy, PartialEq)]
pub enum RunsOn {
    Both,
    /// The reader's crate as it stands, whose fault the program shows.
    Yours,
    Library,
}

impl Fence {
    pub fn parse(tags: &str, code: &str) -> Result<Self> {
        ensure!(!code.trim().is_empty(), "empty block");
        if let Some(step) = Step::parse(tags, code)? {
            return Ok(Self::Step(step));
        }
        let (tags, runs_on) = match ["rust,yours", "rust,library"].map(|it| tags.strip_prefix(it)) {
            [Some(rest), _] => (&*format!("rust{rest}"), RunsOn::Yours),
            [_, Some(rest)] => (&*format!("rust{rest}"), RunsOn::Library),
            _ => (tags, RunsOn::Both),
        };
        let ending = match tags.split_once('=') {
            Some(("rust,should_panic", reason)) => Ending::Panic(unquote(reason)?),
            Some(("rust,compile_fail", reason)) => Ending::CompileError(unquote(reason)?),
            _ => match tags {
                "rust" => Ending::Success,
                "text,output" => return Ok(Self::Output(code.to_owned())),
                "text,output,predict" => return Ok(Self::Question(Question::parse(code)?)),
                "text,output,again" => return Ok(Self::Again(code.to_owned())),
                "text,unchecked" | "sh" | "toml" | "js" => return Ok(Self::Prose),
                "playground" => return Ok(Self::Twin),
                "mermaid" => return Ok(Self::Diagram(in_words(code)?)),
                "" => bail!("untagged block"),
                "text" => {
                    bail!("tag this block `text,output`, or `text,unchecked` if it is no output")
                }
                "rust,should_panic" | "rust,compile_fail" => {
                    bail!("state the reason, as in {tags}=\"part of the message\"")
                }
                _ if tags.contains("ignore") || tags.contains("no_run") => {
                    bail!("ignored block: every Rust block is compiled and run")
                }
                _ => bail!("unknown tags `{tags}`; book/README.md lists the known ones"),
            },
        };
        let visible = |line: &str| !line.trim().is_empty() && hidden(line).is_none();
        ensure!(
            code.lines().any(visible),
            "empty block: every line is hidden"
        );
        ensure!(
            !["#[test]", "#[cfg(test)]", "#[tokio::test"]
                .iter()
                .any(|mark| code.contains(mark)),
            "a test function here would never run: write `fn main`, or list it from a test file"
        );
        let lines = code.lines().map(|line| hidden(line).unwrap_or(line));
        let source = lines.collect::<Vec<_>>().join("\n");
        Ok(Self::Program {
            source,
            ending,
            runs_on,
        })
    }
}

/// What stands in a diagram's place until a script has drawn it.
fn in_words(diagram: &str) -> Result<String> {
    let value = |key: &str| {
        let found = diagram.lines().find_map(|it| it.trim().strip_prefix(key));
        (found.map(encode_text)).with_context(|| format!("describe the diagram with `{key}`"))
    };
    let (title, description) = (value("accTitle: ")?, value("accDescr: ")?);
    Ok(format!(
        "<p class=\"in-words\"><b>{title}.</b> {description}</p>\n"
    ))
}

fn unquote(reason: &str) -> Result<String> {
    let reason = reason.trim_matches('"');
    ensure!(
        !reason.trim().is_empty(),
        "state the reason between the quotes"
    );
    Ok(reason.to_owned())
}

/// The code on a line that mdBook hides.
fn hidden(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('#')?;
    (rest.is_empty() || rest.starts_with(' ')).then_some(rest)
}
