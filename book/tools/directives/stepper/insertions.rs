//! Adds to a Rust text in many places, and leaves the rest as it was.

use std::rc::Rc;

use anyhow::Result;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Block, Item};

pub struct Insertions {
    pub text: String,
    pub syntax: Rc<syn::File>,
    additions: Vec<(usize, String)>,
}

impl Insertions {
    pub fn new(text: &str) -> Result<Self> {
        Ok(Self {
            text: text.to_owned(),
            syntax: Rc::new(syn::parse_file(text)?),
            additions: Vec::new(),
        })
    }

    /// Statements without a `main` get one.
    pub fn of_program(code: &str) -> Result<Self> {
        let is_main = |item: &Item| matches!(item, Item::Fn(it) if it.sig.ident == "main");
        match Self::new(code) {
            Ok(program) if program.syntax.items.iter().any(is_main) => Ok(program),
            _ => Self::new(&format!("fn main() {{ {code}\n}}")),
        }
    }

    pub fn before(&mut self, node: &impl Spanned, text: &str) {
        self.add(node.span().byte_range().start, text);
    }

    pub fn after(&mut self, node: &impl Spanned, text: &str) {
        self.add(node.span().byte_range().end, text);
    }

    pub fn at_start_of(&mut self, block: &Block, text: &str) {
        self.after(&block.brace_token.span.open(), text);
    }

    fn add(&mut self, offset: usize, text: &str) {
        self.additions.push((offset, text.to_owned()));
    }

    pub fn apply(mut self) -> String {
        // From the back, so that the offsets stay true. The sort keeps the order at one offset.
        self.additions.sort_by_key(|(offset, _)| *offset);
        for (offset, text) in self.additions.iter().rev() {
            self.text.insert_str(*offset, text);
        }
        self.text
    }
}

/// The lines to mark for a statement, as `FIRST, LAST`. One with a block inside has only its first.
pub fn lines(node: &impl Spanned, visit: impl FnOnce(&mut HasBlock)) -> String {
    let mut has_block = HasBlock(false);
    visit(&mut has_block);
    let (first, last) = (node.span().start().line, node.span().end().line);
    format!("{first}, {}", if has_block.0 { first } else { last })
}

pub struct HasBlock(bool);

impl Visit<'_> for HasBlock {
    fn visit_block(&mut self, _: &Block) {
        self.0 = true;
    }

    fn visit_arm(&mut self, _: &syn::Arm) {
        self.0 = true;
    }
}
