//! Cuts a text into statements, and those into tokens.

use unicode_ident::is_xid_continue;

use crate::Fault;
use crate::limits::{self, grouped};

/// A word, a number, a quoted text or a sign.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub offset: usize,
    pub line: u32,
}

/// A line, and those that continue it: each that starts with a dot or inside a bracket.
#[derive(Debug)]
pub struct Statement<'a> {
    pub indent: &'a str,
    /// Never empty.
    pub tokens: Vec<Token<'a>>,
}

impl Statement<'_> {
    pub fn head(&self) -> &str {
        self.tokens[0].text
    }

    /// The first and the last.
    pub fn lines(&self) -> [u32; 2] {
        [self.tokens[0].line, self.tokens[self.tokens.len() - 1].line]
    }

    pub fn depth(&self) -> usize {
        self.indent.chars().count()
    }

    /// How many of the statements that follow are indented under this one.
    pub fn children_in(&self, following: &[Self]) -> usize {
        let is_child = |other: &&Self| other.depth() > self.depth();
        following.iter().take_while(is_child).count()
    }
}

pub fn check_length(text: &str) -> Result<(), Fault> {
    if text.len() <= limits::TEXT {
        return Ok(());
    }
    let (length, limit) = (grouped(text.len()), grouped(limits::TEXT));
    Err(Fault::new(format!(
        "The program is {length} bytes long, and the limit is {limit}."
    )))
}

pub fn statements(text: &str) -> Result<Vec<Statement<'_>>, Fault> {
    check_length(text)?;
    let mut statements: Vec<Statement> = Vec::new();
    let mut open = Vec::new();
    let mut offset = 0;
    for (number, line) in (1..).zip(text.split('\n')) {
        let tokens = tokens(line, offset, number)?;
        offset += line.len() + 1;
        let Some(first) = tokens.first() else {
            continue;
        };
        let continues = first.text == "." || !open.is_empty();
        track_brackets(&tokens, &mut open)?;
        match statements.last_mut().filter(|_| continues) {
            Some(statement) => statement.tokens.extend(tokens),
            None => statements.push(Statement {
                indent: &line[..line.len() - line.trim_start().len()],
                tokens,
            }),
        }
    }
    match open.pop() {
        Some(Token { text, line, .. }) => {
            Err(Fault::at(line, format!("A `{text}` is never closed.")))
        }
        None => Ok(statements),
    }
}

fn track_brackets<'a>(tokens: &[Token<'a>], open: &mut Vec<Token<'a>>) -> Result<(), Fault> {
    for token in tokens {
        match token.text {
            "(" | "[" if open.len() == limits::NESTING => {
                let message = format!("Brackets may nest {} deep at most.", limits::NESTING);
                return Err(Fault::at(token.line, message));
            }
            "(" | "[" => open.push(*token),
            ")" | "]" => check_pair(open.pop(), token)?,
            _ => {}
        }
    }
    Ok(())
}

fn check_pair(opening: Option<Token>, closing: &Token) -> Result<(), Fault> {
    let found = closing.text;
    let message = match (opening.map(|token| token.text), found) {
        (Some("["), ")") => "A `]` is missing before this `)`.".to_owned(),
        (Some("("), "]") => "A `)` is missing before this `]`.".to_owned(),
        (None, _) => format!("This `{found}` closes nothing."),
        _ => return Ok(()),
    };
    Err(Fault::at(closing.line, message))
}

fn tokens(text: &str, offset: usize, line: u32) -> Result<Vec<Token<'_>>, Fault> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() && !rest.starts_with("//") {
        let length = token_length(rest).map_err(|message| Fault::at(line, message))?;
        let token = Token {
            text: &rest[..length],
            offset: offset + text.len() - rest.len(),
            line,
        };
        if token.text.trim_matches('"').chars().count() > limits::WORD {
            let limit = limits::WORD;
            let message = format!("A name, number or text may have {limit} characters at most.");
            return Err(Fault::at(line, message));
        }
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

pub fn is_word(text: &str) -> bool {
    text.starts_with(is_letter)
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn token_length(rest: &str) -> Result<usize, &'static str> {
    let run = |from: usize, belongs: fn(char) -> bool| {
        rest.len() - rest[from..].trim_start_matches(belongs).len()
    };
    match rest.chars().next() {
        Some('"') => quoted_length(rest),
        Some('\'' | '“' | '”' | '‘' | '’') => {
            Err("Put a text in straight double quotes: `\"a\"`.")
        }
        Some('-' | '0'..='9') => Ok(run(1, |c| c.is_ascii_digit() || c == '.')),
        // Many scripts join their letters with marks that are not letters themselves.
        Some(c) if is_letter(c) => Ok(run(0, |c| is_letter(c) || is_xid_continue(c))),
        sign => Ok(sign.map_or(0, char::len_utf8)),
    }
}

fn quoted_length(rest: &str) -> Result<usize, &'static str> {
    const BACKSLASH: &str = r#"In a text, a backslash starts an escape such as `\"`. Write `\\` for the backslash itself."#;
    const CONTROL: &str =
        r"A text cannot hold a tab or another control character. Write `\t` for a tab.";
    let Some(end) = closing_quote(rest) else {
        return Err(match rest.contains("\\\"") {
            true => BACKSLASH,
            false => "A text needs a closing `\"` on the same line.",
        });
    };
    match serde_json::from_str::<String>(&rest[..=end]) {
        Ok(_) => Ok(end + 1),
        Err(_) if rest[..end].contains(|c| c < ' ') => Err(CONTROL),
        Err(_) => Err(BACKSLASH),
    }
}

fn closing_quote(rest: &str) -> Option<usize> {
    let mut bytes = rest.bytes().enumerate().skip(1);
    loop {
        match bytes.next()? {
            (_, b'\\') => drop(bytes.next()),
            (position, b'"') => return Some(position),
            _ => {}
        }
    }
}
