//! Single values in the spelling of scenes, for a game's data files.

use std::format;
use std::prelude::rust_2024::*;

use super::names::Names;
use super::value::Read;
use super::{named, rules, task};
use crate::error::check_count;
use crate::scene::SceneError;
use crate::scene::build::check_command;
use crate::scene::error::Excerpt;
use crate::scene::names::TagNames;
use crate::scene::state::check_size;
use crate::scene::syntax::{self, Value};
use crate::text::{self, Besides, Known, Source, repeated_tag};
use crate::{Command, Query, Task, Unit, UnitId};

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
    parse(text.as_ref(), tags, |root, names| ability(root, &[], names))
}

/// Reads a file of abilities, and gives them in its order with their names. It has a `[[task]]`
/// for each, with a `name` and the keys of [`parse_task`]. It may name its `rules`, which
/// change nothing in it.
///
/// # Errors
/// As for [`parse_task`], and if a name is missing or comes twice.
pub fn parse_abilities(
    text: impl AsRef<[u8]>,
    tags: &[&str],
) -> Result<Vec<(String, Task)>, SceneError> {
    parse(text.as_ref(), tags, |top, names| {
        top.known_entries(Known::only(&["rules", "task"]))?;
        rules(top)?;
        top.required("task", Ok)?;
        let ability = |(name, table)| {
            let task = ability(table, &["name"], names)?;
            table.required("name", Ok).map(|_| (name, task))
        };
        named(top, "task")?.into_iter().map(ability).collect()
    })
}

/// Reads the keys of a scene's `query`, without `name` and `expect`. It is
/// [checked](Query::check) as if it had a caster.
///
/// # Errors
/// As for [`parse_task`].
pub fn parse_query(text: impl AsRef<[u8]>, tags: &[&str]) -> Result<Query, SceneError> {
    parse(text.as_ref(), tags, |root, names| {
        let query: Query = text::read(root, Besides::NONE, names)?;
        root.check(query.clone().cast_by(ANYONE).check()).map(|()| query)
    })
}

/// Reads the keys of a scene's `unit`, all optional, without `id`, `name` and `expect`.
///
/// # Errors
/// As for [`parse_task`].
pub fn parse_unit(text: impl AsRef<[u8]>, tags: &[&str]) -> Result<Unit, SceneError> {
    parse(text.as_ref(), tags, |root, names| {
        let unit: Unit = text::read(root, Besides::NONE, names)?;
        root.check(unit.check_values()).map(|()| unit)
    })
}

/// Reads a scene's `command` without its `tick`, such as `despawn = 7`. A `stop` and a `steer` have
/// the task's id, and a `start` has an `id` and the keys of [`parse_task`].
///
/// # Errors
/// As for [`parse_task`].
pub fn parse_command(text: impl AsRef<[u8]>, tags: &[&str]) -> Result<Command, SceneError> {
    parse(text.as_ref(), tags, |root, names| {
        let command = text::read(root, Besides::NONE, names)?;
        root.check(check_command(&command)).map(|()| command)
    })
}

/// Stands in for the unit that a game names later.
const ANYONE: UnitId = UnitId::new(0);

fn parse<T>(
    bytes: &[u8],
    tags: &[&str],
    read: impl FnOnce(Value<'_>, &mut Names) -> Read<T>,
) -> Read<T> {
    check_size(bytes.len() as u64)?;
    check_count("tags", tags.len(), TagNames::MAX)?;
    if let Some(name) = repeated_tag(tags) {
        return Err(SceneError::new(format!("the list of tags has \"{}\" twice", Excerpt(name))));
    }
    let tags = TagNames(tags.iter().map(|&name| name.into()).collect());
    read(syntax::parse(&syntax::decode(bytes)?)?.root(), &mut Names { tags, tasks: None })
}

fn ability(table: Value<'_>, own: &[&'static str], names: &mut Names) -> Read<Task> {
    let task = task::read(table, Besides { own, hidden: task::NOT_OF_TASKS }, names)?;
    // Only a projectile may have a target, and an aura may have no group.
    let mut cast = task.clone().cast_by(ANYONE);
    cast.homing = task.homing.or(task.velocity.map(|_| ANYONE));
    cast.group = task.group.or(task.shielding.then_some(0));
    task::check(&cast, table).map(|()| task)
}
