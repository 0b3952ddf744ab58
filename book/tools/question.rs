//! A prediction for the reader to make: lines to put in order, or numbers to fill in.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use html_escape::encode_double_quoted_attribute;
use regex::Regex;
use serde::Serialize;

use crate::markdown::fenced;

static BLANK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{([0-9]+)\}").unwrap());

/// What `theme/question.js` is given.
#[derive(Serialize)]
pub struct Question {
    /// The right lines, with each blank in braces.
    lines: Vec<String>,
    /// The lines to choose from. A question with blanks has none.
    choices: Vec<String>,
}

impl Question {
    /// Wrong lines follow the right ones, under `---`.
    pub fn parse(text: &str) -> Result<Self> {
        let (right, wrong) = text.split_once("\n---\n").unwrap_or((text, ""));
        let lines = Vec::from_iter(right.lines().map(str::to_owned));
        if BLANK.is_match(right) {
            ensure!(
                wrong.is_empty(),
                "a question with blanks has no wrong lines"
            );
            let choices = Vec::new();
            return Ok(Self { lines, choices });
        }
        ensure!(
            wrong.lines().all(|line| lines.iter().all(|it| it != line)),
            "one of the wrong lines is a right one"
        );
        let mut choices = Vec::from_iter(right.lines().chain(wrong.lines()).map(str::to_owned));
        choices.sort();
        if choices.starts_with(&lines) {
            choices.reverse();
        }
        Ok(Self { lines, choices })
    }

    /// What the program must print.
    pub fn output(&self) -> String {
        BLANK.replace_all(&self.lines.join("\n"), "$1").into_owned()
    }

    pub fn markdown(&self) -> Result<String> {
        let json = serde_json::to_string(self)?;
        Ok(format!(
            "<div data-question=\"{}\"></div>\n\n{}",
            encode_double_quoted_attribute(&json),
            fenced("text,output,predict", self.output().lines())
        ))
    }
}
