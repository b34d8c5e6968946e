//! Single values in the spelling of scenes, for a game's data files.

use std::format;
use std::prelude::rust_2024::*;

use super::fields::Reader;
use super::value::{Read, Table};
use super::{named, rules, task};
use crate::error::check_count;
use crate::scene::SceneError;
use crate::scene::build::check_command;
use crate::scene::error::Excerpt;
use crate::scene::names::TagNames;
use crate::scene::state::check_size;
use crate::scene::syntax::{self, Value};
use crate::{Command, Error, Query, Rules, Task, Unit, UnitId};

/// Reads an ability from TOML or JSON: the keys of a scene's `task`, without `name` and `expect`,
/// with a `delay` in ticks in place of `start`, and with a number as its `group`.
///
/// `tags` are the game's names for its tags, from [`Tags::bit(0)`](crate::Tags::bit) on. An empty
/// one skips a bit. The task is [checked](Task::check) as if it had what a game gives it when it is
/// cast: a caster, and if need be a unit to home on and a group.
///
/// ```
/// use hitlock::{Tags, UnitId, scene};
///
/// let text = r#"
///     shape = { kind = "circle", radius = 0.5 }
///     velocity = [3, 0]
///     range = 13
///     blocked_by = "wall"
///     returns = true
/// "#;
/// let glaive = scene::parse_task(text, &["air", "wall"])?.cast_by(UnitId::new(1));
/// assert_eq!(glaive.blocked_by(), Tags::bit(1));
/// # Ok::<(), scene::SceneError>(())
/// ```
///
/// # Errors
/// If the text is malformed, has an unknown key or tag, or fails the check; or if `tags` has more
/// than 64 names, or one twice.
pub fn parse_task(text: impl AsRef<[u8]>, tags: &[&str]) -> Result<Task, SceneError> {
    parse(text.as_ref(), tags, |reader, root| reader.ability(root, &[]))
}

/// Reads a file of abilities, and gives them in its order with their names. It has a `[[task]]`
/// for each, with a `name` and the keys of [`parse_task`]. If it names its `rules`, the keys of
/// later ones are refused.
///
/// # Errors
/// As for [`parse_task`], and if a name is missing or comes twice.
pub fn parse_abilities(
    text: impl AsRef<[u8]>,
    tags: &[&str],
) -> Result<Vec<(String, Task)>, SceneError> {
    parse(text.as_ref(), tags, |reader, root| {
        let top = root.table(["rules", "task"])?;
        reader.rules = rules(top)?.unwrap_or(reader.rules);
        top.need("task", Ok)?;
        let ability = |(name, value)| {
            let task = reader.ability(value, &["name"])?;
            Table(value).need("name", Ok).map(|_| (name, task))
        };
        named(top, "task")?.entries.into_iter().map(ability).collect()
    })
}

/// Reads the keys of a scene's `query`, without `name` and `expect`. It is
/// [checked](Query::check) as if it had a caster.
///
/// # Errors
/// As for [`parse_task`].
pub fn parse_query(text: impl AsRef<[u8]>, tags: &[&str]) -> Result<Query, SceneError> {
    parse(text.as_ref(), tags, |reader, root| {
        let query = reader.query(root, &[])?;
        Table(root).check(query.clone().cast_by(ANYONE).check()).map(|()| query)
    })
}

/// Reads the keys of a scene's `unit`, all optional, without `id`, `name` and `expect`.
///
/// # Errors
/// As for [`parse_task`].
pub fn parse_unit(text: impl AsRef<[u8]>, tags: &[&str]) -> Result<Unit, SceneError> {
    parse(text.as_ref(), tags, |reader, root| {
        let unit = reader.change(root, &[])?.applied_to(Unit::point());
        Table(root).check(unit.check(reader.rules)).map(|()| unit)
    })
}

/// Reads a scene's `command` without its `tick`, such as `despawn = 7`. A `stop` and a `steer` have
/// the task's id, and a `start` has an `id` and the keys of [`parse_task`].
///
/// # Errors
/// As for [`parse_task`].
pub fn parse_command(text: impl AsRef<[u8]>, tags: &[&str]) -> Result<Command, SceneError> {
    parse(text.as_ref(), tags, |reader, root| {
        let command = reader.lone_command(root)?;
        Table(root).check(check_command(&command, reader.rules)).map(|()| command)
    })
}

/// Stands in for the unit that a game names later.
const ANYONE: UnitId = UnitId::new(0);

fn parse<T>(
    bytes: &[u8],
    tags: &[&str],
    read: impl FnOnce(&mut Reader, Value<'_>) -> Read<T>,
) -> Read<T> {
    check_size(bytes.len() as u64)?;
    // A value has no rules of its own: the world that gets it refuses what it lacks.
    let mut reader = Reader { rules: Rules::LATEST, tag_names: tag_names(tags)?, adds_tags: false };
    read(&mut reader, syntax::parse(&syntax::decode(bytes)?)?.root())
}

fn tag_names(tags: &[&str]) -> Read<TagNames> {
    check_count("tags", tags.len(), TagNames::MAX)?;
    let names = TagNames(tags.iter().map(|&name| name.into()).collect());
    match (0..).zip(tags).find(|&(bit, name)| !name.is_empty() && names.bit(name) != Some(bit)) {
        Some((_, name)) => {
            Err(SceneError::new(format!("the list of tags has \"{}\" twice", Excerpt(name))))
        }
        None => Ok(names),
    }
}

impl Reader {
    fn ability(&mut self, value: Value<'_>, own: &[&'static str]) -> Read<Task> {
        let task = self.task(value, own, &[])?;
        task::checked(task.clone().cast_by(ANYONE), Table(value), check_as_cast)?;
        Ok(task)
    }
}

/// Gives the task a target or a group only if it asks for one, since some options allow none.
fn check_as_cast(task: Task) -> Result<(), Error> {
    let can_home = task.velocity().is_some() && task.homing().is_none();
    match task.check() {
        Err(Error::Invalid { why, .. }) if can_home && why.contains("needs homing") => {
            check_as_cast(task.with_homing(ANYONE))
        }
        Err(Error::Invalid { what: "shielding", .. }) if task.group().is_none() => {
            check_as_cast(task.with_group(0))
        }
        checked => checked,
    }
}
