//! Turns a chapter as written into the chapter as shown, and collects its claims.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Error, Result, bail, ensure};
use regex::Regex;
use steps::{Checkpoint, Sources};

use crate::directives::{self, stepper::Stepper};
use crate::fence::{Fence, RunsOn};
use crate::markdown::{labelled, line_at, relabelled};
use crate::pieces::{Piece, pieces};
use crate::programs::Ending;
use crate::{Workspace, step, twin};

static DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^([ >]*)\{\{#(\w+)(.*)\}\} *$").unwrap());

/// Where the reader puts each program.
pub(crate) const MAIN: &str = "src/main.rs";

/// Something on a page that the book's test verifies.
pub enum Claim {
    Program(Program),
    /// The reader's crate compiles in this state.
    Compiles(Sources),
    /// A stepper shows this output for this program.
    Recorded {
        source: String,
        output: String,
    },
    /// The playground's `twin` does what the program in `source` does.
    Twin {
        source: String,
        twin: String,
    },
    /// This file compiles in the form in which listings show it.
    Listing(String),
}

/// A program, how it ends, what it prints, and on what it does so.
pub struct Program {
    pub source: String,
    pub ending: Ending,
    pub output: Option<String>,
    pub on_library: bool,
    /// States of the reader's crate.
    pub crates: Vec<Sources>,
}

impl Program {
    pub fn new(source: String, ending: Ending) -> Self {
        Self {
            source,
            ending,
            output: None,
            on_library: true,
            crates: Vec::new(),
        }
    }
}

pub struct Page<'a> {
    pub markdown: String,
    /// Each with the line of the chapter that makes it.
    pub claims: Vec<(usize, Claim)>,
    pub faults: Faults,
    workspace: &'a Workspace,
    /// In a chapter that has steps: its checkpoint, and the reader's crate at this point.
    building: Option<(&'a Checkpoint, Sources)>,
}

/// What is wrong with a chapter, by line.
#[derive(Default)]
pub struct Faults(Vec<(usize, Error)>);

impl Faults {
    pub fn note(&mut self, line: usize, result: Result<()>) {
        self.0.extend(result.err().map(|error| (line, error)));
    }

    /// Fails with every fault, each under the chapter's name.
    pub fn report(mut self, chapter: &Path) -> Result<()> {
        self.0.sort_by_key(|(line, _)| *line);
        let name = chapter.display();
        let faults = self
            .0
            .iter()
            .map(|(line, error)| format!("{name}:{line}: {error:#}"));
        let faults: Vec<String> = faults.collect();
        ensure!(faults.is_empty(), faults.join("\n\n"));
        Ok(())
    }
}

impl<'a> Page<'a> {
    /// Expands `text`, which is that of `file`.
    pub fn expand(workspace: &'a Workspace, file: &Path, text: &str) -> Self {
        let mut page = Self::new(workspace, file);
        let mut copied = 0;
        for (range, piece) in pieces(text) {
            let line = line_at(text, range.start);
            let written = &text[range.clone()];
            let shown = match piece {
                Piece::Block { tags, code } => {
                    page.block(line, &tags, &code, written, &text[..range.start])
                }
                Piece::Heading => {
                    page.claim_that_it_compiles(line);
                    continue;
                }
                Piece::Directive => page.directive(line, written),
                Piece::ApiLink(path) => workspace.api().and_then(|api| api.resolve(&path)),
            };
            let result = shown.map(|shown| {
                page.markdown += &text[copied.min(range.start)..range.start];
                page.markdown += &shown;
                copied = range.end;
            });
            page.faults.note(line, result);
        }
        page.markdown += &text[copied..];
        page.claim_that_it_compiles(line_at(text, text.len()));
        page
    }

    fn new(workspace: &'a Workspace, file: &Path) -> Self {
        let mut faults = Faults::default();
        let checkpoints = workspace.checkpoints().unwrap_or_else(|error| {
            faults.note(1, Err(error));
            &[]
        });
        let is_this = |it: &&Checkpoint| file.file_stem() == Some(it.chapter.as_ref());
        let checkpoint = checkpoints.iter().find(is_this);
        Self {
            markdown: String::new(),
            claims: Vec::new(),
            faults,
            workspace,
            building: checkpoint.map(|it| (it, it.before.clone())),
        }
    }

    /// A reader may stop at any heading.
    fn claim_that_it_compiles(&mut self, line: usize) {
        if let Some((_, sources)) = self.building.as_ref().filter(|(it, now)| *now != it.before) {
            self.claims.push((line, Claim::Compiles(sources.clone())));
        }
    }

    fn block(
        &mut self,
        line: usize,
        tags: &str,
        code: &str,
        written: &str,
        before: &str,
    ) -> Result<String> {
        match Fence::parse(tags, code)? {
            Fence::Program {
                source,
                ending,
                runs_on,
            } => {
                self.claim_program(line, Program::new(source, ending), runs_on);
                // mdBook would make a CSS class of each word of a reason.
                let plain = tags.split('=').next().unwrap_or(tags);
                return Ok(match (&self.building, runs_on) {
                    (None, RunsOn::Both) => written.replacen(tags, plain, 1),
                    (None, _) => bail!("only a chapter with steps has two crates to choose from"),
                    (_, RunsOn::Library) => labelled("For the full library", plain, code),
                    (_, _) => labelled(MAIN, plain, code),
                });
            }
            Fence::Step(step) => {
                let (_, sources) = self.building.as_mut().context("a step outside the book")?;
                return Ok(step::show(&step.file, &sources.apply(&step)?));
            }
            Fence::Output(text) => self.awaiting_output()?.output = Some(text),
            Fence::Question(question) => {
                ensure!(
                    before.rfind("<details") > before.rfind("</details>"),
                    "a question's output goes inside <details>, with its explanation"
                );
                let program = self.awaiting_output()?;
                program.output = Some(question.output());
                // A prediction is about what the chapter is going to build.
                program.crates = Vec::from_iter(program.crates.pop());
                return question.markdown();
            }
            Fence::Again(text) => {
                let failed = self.programs().rfind(|program| !program.on_library);
                let failed = failed.context("this output follows no `rust,yours` program")?;
                let mut program = Program::new(failed.source.clone(), Ending::Success);
                program.output = Some(text);
                self.claim_program(line, program, RunsOn::Both);
            }
            Fence::Twin => {
                let source = self.latest_on_library();
                let source = source.context("this twin follows no program that succeeds")?;
                let twin = code.to_owned();
                self.claims.push((line, Claim::Twin { source, twin }));
                return twin::link(code);
            }
            Fence::Diagram(words) => return Ok(format!("{written}\n\n{words}")),
            Fence::Prose => {}
        }
        Ok(written.to_owned())
    }

    fn claim_program(&mut self, line: usize, mut program: Program, runs_on: RunsOn) {
        let building = self.building.as_ref();
        if let Some((it, now)) = building.filter(|_| program.source.contains("rx_scheduler")) {
            program.on_library = runs_on != RunsOn::Yours;
            program.crates = match runs_on {
                RunsOn::Both => vec![now.clone(), it.after.clone()],
                RunsOn::Yours => vec![now.clone()],
                RunsOn::Library => Vec::new(),
            };
        }
        self.claims.push((line, Claim::Program(program)));
    }

    fn programs(&mut self) -> impl DoubleEndedIterator<Item = &mut Program> {
        self.claims.iter_mut().filter_map(|(_, claim)| match claim {
            Claim::Program(program) => Some(program),
            _ => None,
        })
    }

    /// The latest program, which must run and have no output yet.
    fn awaiting_output(&mut self) -> Result<&mut Program> {
        let runs = |it: &Program| !matches!(it.ending, Ending::CompileError(_));
        let latest = self.programs().next_back();
        let awaiting = latest.filter(|it| runs(it) && it.output.is_none());
        awaiting.context("this output follows no program of its own that runs")
    }

    /// The latest program's source, if it succeeds on the library.
    fn latest_on_library(&mut self) -> Option<String> {
        let latest = self.programs().next_back()?;
        let succeeds = latest.on_library && matches!(latest.ending, Ending::Success);
        succeeds.then(|| latest.source.clone())
    }

    fn directive(&mut self, line: usize, written: &str) -> Result<String> {
        let parts = DIRECTIVE
            .captures(written)
            .context("a directive stands on a line of its own")?;
        let expansion = match (&parts[2], parts[3].trim()) {
            ("stepper", arguments) => {
                let latest = self.latest_on_library();
                let built = self.building.as_ref().map(|(it, _)| &it.after);
                Stepper::parse(arguments).expand(self.workspace, latest.as_deref(), built)?
            }
            ("files", "") => {
                let (it, now) = self
                    .building
                    .as_ref()
                    .context("this chapter has no steps")?;
                ensure!(*now == it.after, "the files come after the last step");
                step::changed_files(self.workspace, &it.before, now)?.into()
            }
            (name, arguments) => directives::expand(self.workspace, name, arguments)?,
        };
        // Among steps, a file's name would read as an order to make that file.
        let label = match (&self.building, &expansion.claim) {
            (Some(_), Some(Claim::Program(_))) => Some(MAIN.to_owned()),
            (Some(_), Some(Claim::Listing(file))) => Some(format!("From the library's {file}")),
            _ => None,
        };
        let shown = label.map(|label| relabelled(&expansion.markdown, &label));
        match expansion.claim {
            Some(Claim::Program(program)) => self.claim_program(line, program, RunsOn::Both),
            claim => self.claims.extend(claim.map(|claim| (line, claim))),
        }
        // The margin keeps the expansion inside its list item or quotation.
        let markdown = format!("\n{}\n", shown.unwrap_or(expansion.markdown));
        Ok(markdown
            .lines()
            .map(|text| format!("{}{text}\n", &parts[1]))
            .collect())
    }
}
