//! JSON, taken apart one level at a time, since only a raw value keeps its text and place.

use std::borrow::Cow;
use std::prelude::rust_2024::*;
use std::{fmt, format};

use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::tree::{Kind, NodeId, ROOT, Tree};
use crate::scene::SceneError;

/// No TOML starts with a brace or a slash, or with a bracket and then a brace.
pub(super) fn is_json(text: &str) -> bool {
    let text = text.trim_start();
    text.strip_prefix('[').unwrap_or(text).trim_start().starts_with(['{', '/'])
}

pub(super) fn parse(text: &str) -> Result<Tree<'_>, SceneError> {
    let root: &RawValue = serde_json::from_str(text).map_err(|error| syntax(text, 0, &error))?;
    if !root.get().starts_with('{') {
        return Err(SceneError::new("the JSON must be one object, like {\"unit\": []}").at(text, 0));
    }
    let mut builder = Builder { text, tree: Tree::new(text), failure: None };
    builder.fill(ROOT, root.get())?;
    Ok(builder.tree)
}

/// An error of serde_json in the part of the text that starts at `start`.
fn syntax(text: &str, start: usize, error: &serde_json::Error) -> SceneError {
    let lines = text[start..].split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = start + lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    let (before, after) = text.split_at_checked(offset).unwrap_or_default();
    let hint = if after.starts_with(['/', '#']) {
        " (JSON has no comments; TOML has)"
    } else if after.starts_with([']', '}']) && before.trim_end().ends_with(',') {
        " (remove the comma before it)"
    } else if ["NaN", "Inf"].iter().any(|word| after.starts_with(word)) {
        " (NaN and infinity are not numbers)"
    } else {
        ""
    };
    SceneError::new(format!("invalid JSON: {message}{hint}")).at(text, offset)
}

struct Builder<'s> {
    text: &'s str,
    tree: Tree<'s>,
    /// Our own error, while serde unwinds with a blank one.
    failure: Option<SceneError>,
}

impl<'s> Builder<'s> {
    fn offset(&self, raw: &str) -> usize {
        self.tree.offset_of(raw).unwrap_or(0)
    }

    fn fill(&mut self, parent: NodeId, raw: &'s str) -> Result<(), SceneError> {
        let filled = serde_json::Deserializer::from_str(raw).deserialize_any(Fill(self, parent));
        filled.map_err(|error| {
            self.failure.take().unwrap_or_else(|| syntax(self.text, self.offset(raw), &error))
        })
    }

    fn string(&self, raw: &'s str) -> Result<Cow<'s, str>, SceneError> {
        if !raw.contains('\\') {
            return Ok(raw[1..raw.len() - 1].into());
        }
        serde_json::from_str(raw).map_err(|error| syntax(self.text, self.offset(raw), &error))
    }

    fn add(
        &mut self,
        parent: NodeId,
        key: Option<&'s str>,
        raw: &'s str,
    ) -> Result<(), SceneError> {
        let (kind, text) = match raw.as_bytes().first() {
            Some(b'{') => (Kind::Table, "".into()),
            Some(b'[') => (Kind::List, "".into()),
            Some(b'"') => (Kind::String, self.string(raw)?),
            Some(b't' | b'f') => (Kind::Bool, raw.into()),
            Some(b'n') => (Kind::Null, raw.into()),
            _ => (Kind::Number, raw.into()),
        };
        let offset = self.offset(key.unwrap_or(raw));
        let key = key.map(|key| self.string(key)).transpose()?.unwrap_or_default();
        let id = self.tree.push(parent, &key, offset, kind, &text)?;
        if matches!(kind, Kind::Table | Kind::List) { self.fill(id, raw) } else { Ok(()) }
    }
}

struct Fill<'b, 's>(&'b mut Builder<'s>, NodeId);

impl<'s> Fill<'_, 's> {
    fn add<E: de::Error>(&mut self, key: Option<&'s str>, raw: &'s str) -> Result<(), E> {
        self.0.add(self.1, key, raw).map_err(|error| {
            self.0.failure = Some(error);
            E::custom("")
        })
    }
}

impl<'s> Visitor<'s> for Fill<'_, 's> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object or an array")
    }

    fn visit_seq<A: SeqAccess<'s>>(mut self, mut entries: A) -> Result<(), A::Error> {
        while let Some(raw) = entries.next_element::<&RawValue>()? {
            self.add(None, raw.get())?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'s>>(mut self, mut entries: A) -> Result<(), A::Error> {
        while let Some((key, raw)) = entries.next_entry::<&RawValue, &RawValue>()? {
            self.add(Some(key.get()), raw.get())?;
        }
        Ok(())
    }
}
