//! A node in TOML and in JSON.

use std::fmt::{self, Display, Formatter, Write};
use std::prelude::rust_2024::*;

use crate::printable::is_unprintable;
use crate::text::Node;

/// Above this, a tool that reads numbers as floats would change a whole number.
const FLOAT_EXACT: u64 = 1 << 53;
/// Nor does a float keep more digits than these.
const FLOAT_DIGITS: usize = 15;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::scene) enum Syntax {
    Toml,
    Json,
}

/// A node on one line. Its tags must have been named.
pub(super) struct Spelled<'a>(pub(super) &'a Node, pub(super) Syntax);

impl Display for Spelled<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(node, syntax) = *self;
        match node {
            Node::Flag(value) => value.fmt(f),
            Node::Whole(value) => number(f, value, *value > FLOAT_EXACT),
            Node::Fx(value) => {
                let text = value.to_string();
                number(f, &text, text.bytes().filter(u8::is_ascii_digit).count() > FLOAT_DIGITS)
            }
            Node::Vec2(vector) => {
                write!(
                    f,
                    "[{}, {}]",
                    Spelled(&Node::Fx(vector.x), syntax),
                    Spelled(&Node::Fx(vector.y), syntax)
                )
            }
            Node::Word(word) => string(f, word),
            Node::Text(text) => string(f, text),
            Node::List(entries) => {
                f.write_char('[')?;
                for (index, entry) in entries.iter().enumerate() {
                    write!(f, "{}{}", if index == 0 { "" } else { ", " }, Spelled(entry, syntax))?;
                }
                f.write_char(']')
            }
            Node::Table(entries) => table(f, entries, syntax),
            Node::None | Node::Signed(_) | Node::Tags(_) => unreachable!("no scene has these"),
        }
    }
}

fn number(f: &mut Formatter<'_>, value: impl Display, quoted: bool) -> fmt::Result {
    if quoted { write!(f, "\"{value}\"") } else { write!(f, "{value}") }
}

/// With the escapes that TOML and JSON share.
fn string(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    f.write_char('"')?;
    for c in text.chars() {
        match c {
            '"' | '\\' => write!(f, "\\{c}")?,
            _ if is_unprintable(c) => write!(f, "\\u{:04x}", u32::from(c))?,
            _ => f.write_char(c)?,
        }
    }
    f.write_char('"')
}

fn table(f: &mut Formatter<'_>, entries: &[(&str, Node)], syntax: Syntax) -> fmt::Result {
    f.write_char('{')?;
    for (index, (key, value)) in entries.iter().enumerate() {
        let value = Spelled(value, syntax);
        match (syntax, index) {
            (Syntax::Toml, 0) => write!(f, " {key} = {value}")?,
            (Syntax::Toml, _) => write!(f, ", {key} = {value}")?,
            (Syntax::Json, 0) => write!(f, "\"{key}\": {value}")?,
            (Syntax::Json, _) => write!(f, ", \"{key}\": {value}")?,
        }
    }
    f.write_str(if syntax == Syntax::Toml { " }" } else { "}" })
}
