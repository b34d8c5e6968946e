//! Building and amending a scene in code. Files pass the same checks.

use std::format;
use std::prelude::rust_2024::*;

use super::names::TagNames;
use super::state::id_at;
use super::{Scene, SceneError, SceneQuery, SceneTask};
use crate::error::{check_count, check_vector, require};
use crate::sim::Action;
use crate::{Command, Error, Query, Tags, TaskId, Unit, UnitId, World};

impl Scene {
    /// Sets the game's own version of its content.
    pub const fn set_content(&mut self, content: u64) {
        self.content = content;
    }

    /// Sets how many ticks it runs for.
    ///
    /// # Errors
    /// Above [`MAX_TICKS`](Self::MAX_TICKS).
    pub fn set_ticks(&mut self, ticks: u64) -> Result<(), SceneError> {
        check_tick("ticks", ticks.max(1))?;
        self.ticks = ticks;
        Ok(())
    }

    /// Replaces the world at tick 0.
    ///
    /// # Errors
    /// If that would leave a query or a task without its caster.
    pub fn set_world(&mut self, world: World) -> Result<(), SceneError> {
        for entry in self.queries() {
            check_caster(entry.query(), |id| world.contains(id))?;
        }
        for (_, entry) in self.tasks() {
            check_caster(entry.task().query(), |id| {
                world.contains(id) || self.spawned.contains(&id)
            })?;
        }
        self.world = world;
        Ok(())
    }

    /// Names a unit. Many can have the same name.
    pub fn set_unit_name(&mut self, id: UnitId, name: &str) {
        self.unit_names.insert(id, name.into());
    }

    /// Names the tag with this number. Tags without a name are written as `tag-0` and so on.
    ///
    /// # Errors
    /// If the number is 64 or more, or another tag has the name, in any letter case.
    pub fn set_tag_name(&mut self, number: u8, name: &str) -> Result<(), SceneError> {
        let bit = usize::from(number);
        check_count("tags", bit + 1, TagNames::MAX)?;
        let mut names = self.tag_names.clone();
        names.cover(Tags::bit(number));
        require(
            names.bit(name).is_none_or(|other| other == bit),
            "tags",
            "another tag has this name",
        )?;
        names.0[bit] = name.into();
        self.tag_names = names;
        Ok(())
    }

    /// Adds a query, or replaces the one of its name.
    ///
    /// # Errors
    /// If the query fails [its check](Query::check), or its caster is not in the world.
    pub fn insert_query(&mut self, query: SceneQuery) -> Result<(), SceneError> {
        Ok(self.put_query(query)?)
    }

    /// Adds a task, or replaces the one of its name. Gives its id.
    ///
    /// # Errors
    /// If the task fails [its check](crate::Task::check), if its start is 0 or past the limit, or
    /// if its caster is neither in the world nor spawned by a command that has been added.
    pub fn insert_task(&mut self, task: SceneTask) -> Result<TaskId, SceneError> {
        check_tick("start", task.start_tick())?;
        Ok(self.put_task(task)?)
    }

    /// Adds a command after the others of its tick.
    ///
    /// # Errors
    /// If the tick is 0 or past the limit, if a value is out of range, if it stops a task that the
    /// scene does not have, or if it starts one: use [`insert_task`](Self::insert_task) for that.
    pub fn push_command(&mut self, tick: u64, command: Command) -> Result<(), SceneError> {
        check_tick("tick", tick)?;
        if let Action::Stop(id) = command.0 {
            self.task(id).ok_or(Error::UnknownTask { id })?;
        }
        Ok(self.put_command(tick, command)?)
    }

    pub(super) fn put_query(&mut self, entry: SceneQuery) -> Result<(), Error> {
        entry.query().check()?;
        check_caster(entry.query(), |id| self.world.contains(id))?;
        self.queries.insert(entry.name().into(), entry);
        Ok(())
    }

    pub(super) fn put_task(&mut self, entry: SceneTask) -> Result<TaskId, Error> {
        entry.task().check()?;
        check_caster(entry.task().query(), |id| {
            self.world.contains(id) || self.spawned.contains(&id)
        })?;
        self.schedule.take();
        Ok(id_at(self.tasks.insert(entry.name().into(), entry)))
    }

    pub(super) fn put_command(&mut self, tick: u64, command: Command) -> Result<(), Error> {
        check_command(&command.0)?;
        if let Action::Spawn(id, _) = command.0 {
            self.spawned.insert(id);
        }
        self.schedule.take();
        self.commands.push((tick, command));
        Ok(())
    }
}

fn check_tick(key: &str, tick: u64) -> Result<(), SceneError> {
    if (1..=Scene::MAX_TICKS).contains(&tick) {
        return Ok(());
    }
    let cause = format!("{tick} is out of range: ticks go from 1 to {}", Scene::MAX_TICKS);
    Err(SceneError::new(cause).with_key(key))
}

fn check_caster(query: &Query, exists: impl Fn(UnitId) -> bool) -> Result<(), Error> {
    query.caster().filter(|&id| !exists(id)).map_or(Ok(()), |id| Err(Error::MissingCaster { id }))
}

/// Only the values: whether an id is in use is for the simulation to say.
fn check_command(action: &Action) -> Result<(), Error> {
    match action {
        Action::Spawn(_, unit) => unit.check(crate::Rules::LATEST),
        Action::Set(_, change) => change.applied_to(Unit::point()).check(crate::Rules::LATEST),
        Action::MoveTo(_, position) => check_vector("position", *position),
        Action::SetAllied(a, b, allied) => {
            require(*allied || a != b, "factions", "a faction cannot be its own enemy")
        }
        Action::Start(..) => require(false, "command", "add a task with insert_task"),
        _ => Ok(()),
    }
}
