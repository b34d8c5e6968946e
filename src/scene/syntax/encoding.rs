//! From a file's bytes to its text.

use std::borrow::Cow;
use std::prelude::rust_2024::*;

use crate::scene::SceneError;

/// Reads UTF-8 or UTF-16, with or without a byte order mark.
pub(in crate::scene) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, SceneError> {
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            return Err(SceneError::new("the file is UTF-32: save it as UTF-8"));
        }
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?.into(),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?.into(),
        // A scene starts with an ASCII character, so the zero byte gives the order.
        [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes)?.into(),
        [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes)?.into(),
        _ => Cow::Borrowed(utf8(bytes)?.trim_start_matches('\u{feff}')),
    };
    Ok(if text.contains('\n') || !text.contains('\r') {
        text
    } else {
        text.replace('\r', "\n").into()
    })
}

fn utf8(bytes: &[u8]) -> Result<&str, SceneError> {
    str::from_utf8(bytes).map_err(|error| {
        let valid = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
        SceneError::new("this is not UTF-8 or UTF-16 text: save the scene as UTF-8")
            .at(&valid, valid.len())
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, SceneError> {
    let (pairs, rest) = bytes.as_chunks();
    let damaged = |text: &str| SceneError::new("the UTF-16 text is damaged").at(text, text.len());
    let mut text = String::with_capacity(pairs.len());
    for c in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(c.map_err(|_| damaged(&text))?);
    }
    if rest.is_empty() { Ok(text) } else { Err(damaged(&text)) }
}
