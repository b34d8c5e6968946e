//! Why a scene cannot be read or built.

use std::fmt;
use std::format;
use std::path::{Path, PathBuf};
use std::prelude::rust_2024::*;

use crate::printable::printable;

/// Why a scene cannot be read or built. It prints as `file:line:column: key: cause`, without the
/// parts that are unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    file: Option<PathBuf>,
    place: Option<(usize, usize)>,
    key: Option<String>,
    cause: String,
}

impl SceneError {
    pub(super) fn new(cause: impl fmt::Display) -> Self {
        Self(Box::new(Details { file: None, place: None, key: None, cause: cause.to_string() }))
    }

    /// Places it at a byte offset of the text.
    pub(super) fn at(mut self, text: &str, offset: usize) -> Self {
        let before = &text.as_bytes()[..offset.min(text.len())];
        let lines = before.split(|&byte| byte == b'\n');
        let (index, line) = lines.enumerate().last().unwrap_or_default();
        self.0.place = Some((index + 1, String::from_utf8_lossy(line).chars().count() + 1));
        self
    }

    pub(super) fn with_key(mut self, key: impl Into<String>) -> Self {
        self.0.key = Some(key.into()).filter(|key| !key.is_empty());
        self
    }

    /// The same error, in this file. [`Scene::load`](super::Scene::load) does that itself.
    #[must_use]
    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.0.file = Some(file.as_ref().into());
        self
    }

    /// The file.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.place.map(|(line, _)| line)
    }

    /// The column, in characters and counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.place.map(|(_, column)| column)
    }

    /// The key at fault and those that lead to it, such as `unit.shape.radius`.
    pub fn key(&self) -> Option<&str> {
        self.0.key.as_deref()
    }

    /// What is wrong. The wording may change.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.0.place) {
            (Some(file), Some((line, column))) => {
                write!(f, "{}:{line}:{column}: ", file.display())?;
            }
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some((line, column))) => write!(f, "line {line}, column {column}: ")?,
            (None, None) => {}
        }
        if let Some(key) = self.key() {
            write!(f, "{key}: ")?;
        }
        f.write_str(self.cause())
    }
}

impl std::error::Error for SceneError {}

impl From<crate::Error> for SceneError {
    fn from(error: crate::Error) -> Self {
        Self::new(&error).with_key(error.what())
    }
}

/// Text from a file as a message shows it: short, and with nothing that a terminal would obey.
pub(super) struct Excerpt<'a>(pub(super) &'a str);

impl fmt::Display for Excerpt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = self.0.char_indices().nth(48).map_or(self.0.len(), |(end, _)| end);
        write!(f, "{}{}", printable(&self.0[..end]), if end < self.0.len() { "…" } else { "" })
    }
}

/// What to say after an unknown word: the nearest known one, or else all of them.
pub(super) fn suggestion<'a>(word: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    let word: String = word.chars().take(64).collect::<String>().to_lowercase();
    if word == "position" && known.clone().any(|other| other == "offset") {
        return "did you mean `offset`?".into();
    }
    let distance = |other: &str| strsim::osa_distance(&word, &other.to_lowercase());
    match known.clone().min_by_key(|other| distance(other)) {
        Some(nearest) if distance(nearest) <= nearest.len().max(word.len()).div_ceil(3) => {
            format!("did you mean `{}`?", Excerpt(nearest))
        }
        Some(nearest) => {
            let related = |other: &&str| word.len() > 2 && other.contains(&word);
            let nearest = known.clone().find(related).unwrap_or(nearest);
            let all: Vec<_> = known.take(64).map(|word| Excerpt(word).to_string()).collect();
            format!("the closest is `{}`, out of {}", Excerpt(nearest), all.join(", "))
        }
        None => "there are none".into(),
    }
}
