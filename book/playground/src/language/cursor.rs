//! Reads the small things in one statement: names, times, values and lists.

use conformance::{Kind, Millis};
use serde_json::{Number, Value};

use super::tokens::{Statement, Token, is_word};
use super::{Mention, Notes, word_for};
use crate::Fault;

pub struct Cursor<'a> {
    rest: &'a [Token<'a>],
    last_line: u32,
    notes: &'a mut Notes,
}

impl<'a> Cursor<'a> {
    pub fn new(statement: &'a Statement<'a>, notes: &'a mut Notes) -> Self {
        Self {
            rest: &statement.tokens,
            last_line: statement.lines()[1],
            notes,
        }
    }

    pub fn peek(&self) -> &'a str {
        self.rest.first().map_or("", |token| token.text)
    }

    fn line(&self) -> u32 {
        self.rest.first().map_or(self.last_line, |token| token.line)
    }

    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::at(self.line(), message)
    }

    pub fn expected(&self, what: &str) -> Fault {
        match self.peek() {
            "" => self.fault(format!("Expected {what}, but the line ends.")),
            found => self.fault(format!("Expected {what}, but found `{found}`.")),
        }
    }

    pub fn count_part(&mut self) -> Result<(), Fault> {
        self.notes.count_part(self.line())
    }

    /// Takes the next token if `read` makes something of it.
    pub fn take<T>(
        &mut self,
        what: &str,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T, Fault> {
        let taken = self.rest.first().and_then(|token| read(token.text));
        let taken = taken.ok_or_else(|| self.expected(what))?;
        self.rest = &self.rest[1..];
        Ok(taken)
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        self.rest = &self.rest[usize::from(is_next)..];
        is_next
    }

    pub fn expect(&mut self, token: &str) -> Result<(), Fault> {
        match self.eat(token) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{token}`"))),
        }
    }

    pub fn end(&self) -> Result<(), Fault> {
        match self.rest {
            [] => Ok(()),
            _ => Err(self.expected("the end of the line")),
        }
    }

    pub fn name(&mut self) -> Result<&'a str, Fault> {
        self.take("a name, such as `a`", |text| is_word(text).then_some(text))
    }

    pub fn quoted(&mut self) -> Result<String, Fault> {
        self.take("a quoted text, such as `\"hello\"`", |text| {
            serde_json::from_str(text).ok()
        })
    }

    pub fn time(&mut self) -> Result<Millis, Fault> {
        let read = |text: &str| text.parse::<Number>().ok()?.try_into().ok();
        let time = self.take("a time, such as `10 ms`", read)?;
        self.expect("ms")?;
        Ok(time)
    }

    pub fn scheduler(&mut self, user: &str) -> Result<Kind, Fault> {
        let tokens = self.rest;
        let read = |text| Kind::ALL.into_iter().find(|kind| word_for(*kind) == text);
        let kind = self.take("`async`, `asap`, `frame` or `queue`", read)?;
        let Token { text, offset, line } = tokens[0];
        self.notes.mentions.push(Mention {
            bytes: offset..offset + text.len(),
            line,
            user: user.to_owned(),
        });
        Ok(kind)
    }

    /// As in JSON, except that a word needs no quotes.
    pub fn value(&mut self) -> Result<Value, Fault> {
        if self.peek() == "[" {
            return self.list(Self::value);
        }
        let read = |text: &str| {
            let word = || is_word(text).then(|| text.into());
            serde_json::from_str(text).ok().or_else(word)
        };
        self.take("a value, such as `1` or `\"a\"`", read)
    }

    pub fn list(&mut self, item: fn(&mut Self) -> Result<Value, Fault>) -> Result<Value, Fault> {
        self.expect("[")?;
        let mut items = Vec::new();
        while !self.eat("]") {
            items.push(item(self)?);
            if !self.eat(",") && self.peek() != "]" {
                return Err(self.expected("`,` or `]`"));
            }
        }
        Ok(items.into())
    }
}
