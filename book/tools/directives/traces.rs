//! `{{#traces FILE "NAME"}}`: a conformance case, with our trace beside RxJS's.

use anyhow::{Context, Result, bail};
use conformance::Case;

use super::Expansion;
use crate::{Workspace, markdown::labelled, twin};

pub fn expand(workspace: &Workspace, arguments: &str) -> Result<Expansion> {
    let (file, name) = arguments
        .split_once(' ')
        .context("expected FILE \"NAME\"")?;
    let case = find(workspace, file, name.trim().trim_matches('"'))?;
    let trace = |label: &str, lines: &[String]| labelled(label, "text", &lines.join("\n"));
    let traces = match &case.rxjs {
        Some(rxjs) => trace("rx-scheduler", &case.expect) + &trace("RxJS", rxjs),
        None => trace("rx-scheduler and RxJS", &case.expect),
    };
    let text = case.program.to_string();
    let program = labelled("Program", "text", &text);
    // The playground cannot express every case.
    let link = twin::link(&text).unwrap_or_default();
    Ok(format!("{program}{link}<div class=\"traces\">\n{traces}</div>\n").into())
}

fn find(workspace: &Workspace, file: &str, name: &str) -> Result<Case> {
    let cases = workspace.read(format!("conformance/cases/{file}"))?;
    for case in serde_json::Deserializer::from_str(&cases).into_iter::<Case>() {
        let case = case?;
        if case.name == name {
            return Ok(case);
        }
    }
    bail!("no case has that name")
}
