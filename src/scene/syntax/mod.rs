//! From bytes to a tree of keys and values that keeps each number's text and place.

mod encoding;
mod json;
mod toml;
mod tree;

pub(super) use encoding::decode;
pub(super) use tree::{Kind, Tree, Value};

use super::SceneError;

pub(super) fn parse(text: &str) -> Result<Tree<'_>, SceneError> {
    if json::is_json(text) { json::parse(text) } else { toml::parse(text) }
}
