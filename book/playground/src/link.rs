//! The part of a link after `#`: `program=VERSION.CHECKSUM.TEXT`.
//!
//! People keep links. A change to this format, or to what a text means, needs a new version, and
//! the old ones must go on opening.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use serde::Serialize;

use crate::Fault;
use crate::language::tokens::check_length;
use crate::limits::{self, grouped};

/// Without its `=`, which some apps escape: such a link is damaged, and is not a heading.
const KEY: &str = "program";

/// The longest fragment: that of the longest text.
pub const LONGEST: usize = "program=1.00000000.".len() + (4 * limits::TEXT).div_ceil(3);

/// Why a link does not open, and as much of its text as can still be read.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Damage {
    pub message: String,
    pub remains: String,
}

/// The fragment that holds `text`, whether or not that is a valid program.
///
/// # Errors
///
/// If the text is past its limit.
pub fn write(text: &str) -> Result<String, Fault> {
    check_length(text)?;
    let (checksum, text) = (checksum(text.as_bytes()), BASE64.encode(text));
    Ok(format!("{KEY}=1.{checksum}.{text}"))
}

/// The text in a fragment, or `None` if that is something else, such as a heading's name.
///
/// # Errors
///
/// If it is too long, of another version, or not as it was written.
pub fn read(fragment: &str) -> Result<Option<String>, Damage> {
    let Some(fields) = fragment.strip_prefix(KEY) else {
        return Ok(None);
    };
    let refuse = |message: String| Damage {
        message,
        remains: String::new(),
    };
    if fragment.len() > LONGEST {
        let limit = grouped(LONGEST);
        return Err(refuse(format!(
            "This link is too long: the limit after `#` is {limit} characters."
        )));
    }
    let fields = fields.strip_prefix('=').unwrap_or(fragment);
    let (version, fields) = fields.split_once('.').unwrap_or((fields, ""));
    if let Ok(version @ 2..) = version.parse::<u32>() {
        return Err(refuse(format!(
            "This link is of version {version}, and this edition of the book reads only version 1."
        )));
    }
    let (sum, encoded) = fields.split_once('.').unwrap_or((fields, ""));
    let bytes = BASE64.decode(encoded).ok();
    let intact = bytes.filter(|bytes| version == "1" && checksum(bytes) == sum);
    let text = intact.and_then(|bytes| String::from_utf8(bytes).ok());
    text.map(Some).ok_or_else(|| Damage {
        message: "This link is damaged: it was cut short or changed on its way here.".to_owned(),
        remains: remains(encoded),
    })
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(bytes))
}

/// Base64 comes in groups of four, and each can be read alone.
fn remains(encoded: &str) -> String {
    let groups = encoded.as_bytes().chunks(4);
    let bytes = groups.map_while(|group| BASE64.decode(group).ok());
    String::from_utf8_lossy(&Vec::from_iter(bytes.flatten())).into_owned()
}
