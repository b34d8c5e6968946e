//! Ability definitions, from the text that every binding reads.

use bevy_ecs::prelude::*;
use hitlock::Task;
use hitlock::scene::{self, SceneError};

use crate::Error;

/// A game's abilities, by name.
#[derive(Resource, Clone, Debug)]
pub struct Abilities(Vec<(String, Task)>);

impl Abilities {
    /// Reads TOML or JSON, as [`scene::parse_abilities`] does.
    ///
    /// # Errors
    /// As for that, with the line and the key.
    pub fn parse(text: impl AsRef<[u8]>, tags: &[&str]) -> Result<Self, SceneError> {
        scene::parse_abilities(text, tags).map(Self)
    }

    /// A copy of one, to be given its caster and its aim.
    ///
    /// # Errors
    /// If none has this name.
    pub fn get(&self, name: &str) -> Result<Task, Error> {
        let found = self.iter().find(|&(own, _)| own == name);
        found.map(|(_, task)| task.clone()).ok_or_else(|| Error::UnknownAbility(name.into()))
    }

    /// All of them, in the text's order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Task)> {
        self.0.iter().map(|(name, task)| (name.as_str(), task))
    }
}
