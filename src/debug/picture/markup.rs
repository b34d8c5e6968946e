//! The few SVG elements that a picture is made of.

use std::fmt::{self, Display, Formatter, Write};

use super::path::Point;
use super::style::Style;
use crate::debug::prelude::*;

/// Centred, with a halo that keeps it legible over lines.
pub const LABEL: &str =
    r##" text-anchor="middle" stroke="#10141b" stroke-width="3" paint-order="stroke""##;

impl Style {
    /// For a path of which one unit is `scale` pixels.
    pub fn attributes(self, scale: f64) -> String {
        let Self { colour, width, dash, fill, opacity, .. } = self;
        let length = |pixels: &f64| ((pixels / scale) as f32).to_string();
        let mut text = format!(r#"stroke="{colour}" stroke-width="{}""#, length(&width));
        let _ = write!(text, r#" fill="{colour}" fill-opacity="{fill}" opacity="{opacity}""#);
        if !dash.is_empty() {
            let lengths: Vec<String> = dash.iter().map(length).collect();
            let _ = write!(text, r#" stroke-dasharray="{}""#, lengths.join(" "));
        }
        text
    }
}

/// A path in pixels.
pub fn glyph(f: &mut Formatter<'_>, path: &str, [x, y]: Point, pen: Style) -> fmt::Result {
    let pen = pen.attributes(1.0);
    writeln!(f, r#"<path d="{path}" transform="translate({x:.2} {y:.2})" {pen}/>"#)
}

/// `content` is markup: what comes from a file goes through [`Text`].
pub fn text(
    f: &mut Formatter<'_>,
    content: impl Display,
    [x, y]: Point,
    colour: &str,
    attributes: &str,
) -> fmt::Result {
    writeln!(f, r#"<text x="{x:.1}" y="{y:.1}" fill="{colour}"{attributes}>{content}</text>"#)
}

/// Any text as XML character data, cut to so many characters.
pub struct Text<'a>(pub &'a str, pub usize);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut chars = self.0.chars();
        for c in chars.by_ref().take(self.1) {
            match c {
                '<' => f.write_str("&lt;")?,
                '>' => f.write_str("&gt;")?,
                '&' => f.write_str("&amp;")?,
                // XML has no way to write these.
                _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => {
                    f.write_char(char::REPLACEMENT_CHARACTER)?;
                }
                _ => f.write_char(c)?,
            }
        }
        chars.next().map_or(Ok(()), |_| f.write_char('…'))
    }
}
