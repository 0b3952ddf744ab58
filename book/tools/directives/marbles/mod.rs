//! `{{#marbles "SOURCE" PIPELINE}}`: a marble diagram of what a pipeline does when it is run.

mod picture;

use anyhow::{Context, Result, bail, ensure};
use html_escape::encode_text;

use super::Expansion;
use crate::{Workspace, source};

const PROGRAM: &str = "book/programs/marbles.rs";

/// One stream's notifications: the time in milliseconds, and a value's text or one of `|#^`.
struct Row {
    name: String,
    events: Vec<(u32, String)>,
}

pub fn expand(workspace: &Workspace, arguments: &str) -> Result<Expansion> {
    let (watch, arguments) = match arguments.strip_prefix("nested ") {
        Some(rest) => ("watch_nested", rest),
        None => ("watch", arguments),
    };
    let (marble, pipeline) = arguments
        .strip_prefix('"')
        .and_then(|rest| rest.split_once("\" "))
        .context("expected \"SOURCE\" PIPELINE")?;
    let fill = |line: &str| match line.rsplit_once("// ") {
        Some((_, "SOURCE")) => format!("let source = m.cold({marble:?});\n"),
        Some((_, "RESULT")) => format!("{watch}(\"result\", {{ {pipeline} }});\n"),
        _ => format!("{line}\n"),
    };
    let program: String = source::program(workspace, PROGRAM)?
        .lines()
        .map(fill)
        .collect();
    let rows = rows(&workspace.programs()?.stdout(&program)?)?;
    let code = encode_text(pipeline)
        .replace("; ", ";<br>")
        .replace(").", ")<wbr>.");
    Ok(format!(
        "<figure class=\"listing marbles\">\n<figcaption>{code}</figcaption>\n{}\n</figure>\n",
        picture::draw(&rows, &describe(&rows)),
    )
    .into())
}

/// The source, the result, and then any inner streams.
fn rows(printed: &str) -> Result<Vec<Row>> {
    let empty = |name: &str| Row {
        name: name.to_owned(),
        events: Vec::new(),
    };
    let mut rows = vec![empty("source"), empty("result")];
    for line in printed.lines() {
        let [name, time, text] = line.splitn(3, '\t').collect::<Vec<_>>()[..] else {
            bail!("the pipeline printed `{line}` itself");
        };
        let index = rows
            .iter()
            .position(|row| row.name == name)
            .unwrap_or_else(|| {
                rows.push(empty(name));
                rows.len() - 1
            });
        rows[index].events.push((time.parse()?, text.to_owned()));
    }
    ensure!(
        !rows[1].events.is_empty(),
        "empty block: the pipeline sends nothing"
    );
    rows.retain(|row| !row.events.is_empty());
    Ok(rows)
}

/// The diagram in words, for a reader who cannot see it.
fn describe(rows: &[Row]) -> String {
    let event = |(time, text): &(u32, String)| match text.as_str() {
        "|" => format!("completes at {time} ms"),
        "#" => format!("fails at {time} ms"),
        "^" => format!("opens at {time} ms"),
        value => format!("sends {value} at {time} ms"),
    };
    let sentence = |row: &Row| {
        let events = Vec::from_iter(row.events.iter().map(event));
        format!(" The {} {}.", row.name, events.join(", "))
    };
    format!(
        "Marble diagram.{}",
        String::from_iter(rows.iter().map(sentence))
    )
}
