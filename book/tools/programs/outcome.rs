//! How a program ended, and whether that is how the book says it ends.

use std::process::Output;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use regex::Regex;
use serde::{Deserialize, Serialize};

/// Parts rustc's messages from the program's.
const STARTED: &str = "[the program started]";
const HUNG: &str = "[the program hung]";

/// How a program is meant to end.
#[derive(Clone)]
pub enum Ending {
    /// It returns from `main`.
    Success,
    /// Its last panic has a message that holds this text.
    Panic(String),
    /// It does not compile, and each error holds this text.
    CompileError(String),
}

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    success: bool,
    compiler: String,
    /// Missing if the program never started.
    stderr: Option<String>,
    pub stdout: String,
}

/// Makes `main` announce itself and stop at the time limit. Statements with no `main` get one.
pub fn instrument(source: &str, limit: Duration) -> String {
    let watchdog = format!(
        "::std::eprintln!({STARTED:?}); ::std::thread::spawn(|| {{ \
         ::std::thread::sleep(::std::time::Duration::from_millis({})); \
         ::std::eprintln!({HUNG:?}); ::std::process::exit(1) }});",
        limit.as_millis()
    );
    match start_of_main(source) {
        Some(start) => format!("{}{watchdog}{}", &source[..start], &source[start..]),
        None => format!("fn main() {{ {watchdog} {source}\n}}"),
    }
}

/// The offset just inside the body of `main`, which may stand among statements.
fn start_of_main(source: &str) -> Option<usize> {
    use proc_macro2::{Delimiter, TokenStream, TokenTree};
    let tokens: Vec<TokenTree> = source.parse::<TokenStream>().ok()?.into_iter().collect();
    let is =
        |token: &TokenTree, word: &str| matches!(token, TokenTree::Ident(name) if name == word);
    let main = tokens
        .windows(2)
        .position(|pair| is(&pair[0], "fn") && is(&pair[1], "main"))?;
    tokens[main..].iter().find_map(|token| match token {
        TokenTree::Group(body) if body.delimiter() == Delimiter::Brace => {
            Some(body.span_open().byte_range().end)
        }
        _ => None,
    })
}

impl Outcome {
    pub fn new(output: &Output) -> Self {
        let messages = String::from_utf8_lossy(&output.stderr);
        let started = format!("\n{STARTED}\n");
        let messages = format!("\n{messages}");
        let (compiler, stderr) = match messages.split_once(&started) {
            Some((compiler, stderr)) => (compiler, Some(stderr.to_owned())),
            None => (messages.as_str(), None),
        };
        Self {
            success: output.status.success(),
            compiler: compiler.to_owned(),
            stderr,
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        }
    }

    pub fn expect(&self, ending: &Ending) -> Result<()> {
        match (ending, &self.stderr) {
            (_, Some(stderr)) if stderr.contains(HUNG) => {
                bail!("the program hangs: it was stopped at the time limit")
            }
            (Ending::Success, _) if self.success => {}
            (Ending::CompileError(_), Some(_)) => {
                bail!("the program should not compile, but it does")
            }
            (Ending::CompileError(reason), None) => ensure!(
                self.fails_only_with(reason),
                "it fails to compile for another reason than `{reason}`:\n{}",
                self.errors().join("\n")
            ),
            (_, None) => bail!("it does not compile:\n{}", self.errors().join("\n")),
            (Ending::Success, Some(stderr)) => bail!("the program fails:\n{stderr}"),
            (Ending::Panic(_), _) if self.success => {
                bail!("the program should panic, but it does not")
            }
            (Ending::Panic(reason), Some(stderr)) => ensure!(
                last_panic(stderr).is_some_and(|message| message.contains(reason)),
                "the program fails for another reason than `{reason}`:\n{stderr}"
            ),
        }
        Ok(())
    }

    /// Rustc's errors without its warnings, or all that was said if none is an error.
    fn errors(&self) -> Vec<&str> {
        let errors = self.compiler.trim().split("\n\n");
        let errors: Vec<&str> = errors
            .filter(|message| {
                message.starts_with("error") && !message.starts_with("error: aborting")
            })
            .collect();
        if errors.is_empty() {
            vec![&self.compiler]
        } else {
            errors
        }
    }

    fn fails_only_with(&self, reason: &str) -> bool {
        // Rustc quotes the program, and the program is no evidence.
        static QUOTED: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?m)^ *\d+ +[|+~-].*$").unwrap());
        self.errors().iter().all(|error| {
            error.starts_with("error") && QUOTED.replace_all(error, "").contains(reason)
        })
    }
}

fn last_panic(stderr: &str) -> Option<&str> {
    let (_, report) = stderr.rsplit_once(" panicked at ")?;
    let (_place, message) = report.split_once('\n')?;
    message.split("note: run with `RUST_BACKTRACE").next()
}
