//! Building and amending a scene in code. Files pass the same checks.

use std::format;
use std::prelude::rust_2024::*;

use super::names::TagNames;
use super::state::id_at;
use super::{Scene, SceneError, SceneQuery, SceneTask};
use crate::error::{check_count, check_size, check_vector, require};
use crate::sim::Action;
use crate::world::check_alliance;
use crate::{Command, Error, Query, Tags, TaskId, Unit, UnitId, Vec2, World};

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

    /// Replaces the world at tick 0. A unit that goes takes its `expect` with it.
    ///
    /// # Errors
    /// If that would leave a query or a task without its caster.
    pub fn set_world(&mut self, world: World) -> Result<(), SceneError> {
        let exists = |id| world.contains(id) || self.spawned.contains(&id);
        for entry in self.queries() {
            check_caster(entry.query(), |id| world.contains(id))?;
        }
        for (_, entry) in self.tasks() {
            check_caster(entry.task().query(), exists)?;
        }
        self.unit_expects.retain(|&id, _| exists(id));
        self.world = world;
        Ok(())
    }

    /// Names a unit. Many can have the same name.
    pub fn set_unit_name(&mut self, id: UnitId, name: &str) {
        self.unit_names.insert(id, name.into());
    }

    /// Sets where a unit should stand after the last tick, or with `None` leaves that unchecked.
    ///
    /// # Errors
    /// If the position is out of range, or if the unit is neither in the world nor
    /// spawned by a command that has been added.
    pub fn set_unit_expect(
        &mut self,
        id: UnitId,
        position: Option<Vec2>,
    ) -> Result<(), SceneError> {
        let Some(position) = position else {
            self.unit_expects.remove(&id);
            return Ok(());
        };
        check_vector("expect", position)?;
        if !self.ever_has(id) {
            return Err(Error::UnknownUnit { id }.into());
        }
        self.unit_expects.insert(id, position);
        Ok(())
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
        names.0[bit] = name.trim().into();
        self.tag_names = names;
        Ok(())
    }

    /// Adds a query, or replaces the one of its name.
    ///
    /// # Errors
    /// If the query fails [its check](Query::check) or has a caster that is
    /// not in the world.
    pub fn insert_query(&mut self, query: SceneQuery) -> Result<(), SceneError> {
        query.query().check()?;
        check_caster(query.query(), |id| self.world.contains(id))?;
        self.queries.insert(query.name().into(), query);
        Ok(())
    }

    /// Adds a task, or replaces the one of its name. Gives its id.
    ///
    /// # Errors
    /// If the task fails [its check](crate::Task::check), starts at 0 or past
    /// the limit, or has a caster that is neither in the world nor spawned by a command that has
    /// been added.
    pub fn insert_task(&mut self, task: SceneTask) -> Result<TaskId, SceneError> {
        check_tick("start", task.start_tick())?;
        task.task().check()?;
        check_caster(task.task().query(), |id| self.ever_has(id))?;
        self.schedule.take();
        Ok(id_at(self.tasks.insert(task.name().into(), task)))
    }

    /// Adds a command after the others of its tick.
    ///
    /// # Errors
    /// If the tick is 0 or past the limit, if a value is out of range, if
    /// it stops or steers a task that the scene does not have, or if it starts one: use
    /// [`insert_task`](Self::insert_task) for that.
    pub fn push_command(&mut self, tick: u64, command: Command) -> Result<(), SceneError> {
        check_tick("tick", tick)?;
        if let Action::Stop(id) | Action::Steer(id, ..) = command.0 {
            self.task(id).ok_or(Error::UnknownTask { id })?;
        }
        self.put_command(tick, command)
    }

    /// A file's commands come before the tasks that they name.
    pub(super) fn put_command(&mut self, tick: u64, command: Command) -> Result<(), SceneError> {
        let is_start = matches!(command.0, Action::Start(..));
        require(!is_start, "command", "add a task with insert_task")?;
        check_command(&command)?;
        if let Action::Spawn(id, _) = command.0 {
            self.spawned.insert(id);
        }
        self.schedule.take();
        self.commands.push((tick, command));
        Ok(())
    }

    /// Whether a unit is in the world, or is spawned later.
    pub(super) fn ever_has(&self, id: UnitId) -> bool {
        self.world.contains(id) || self.spawned.contains(&id)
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
pub(super) fn check_command(command: &Command) -> Result<(), Error> {
    match command.0 {
        Action::Spawn(_, ref unit) => unit.check_values(),
        Action::Set(_, ref change) => change.unpack().applied_to(Unit::point()).check_values(),
        Action::MoveTo(_, position) | Action::KnockBack(_, position) => {
            check_vector("position", position)
        }
        Action::Place(_, position, range) => {
            check_vector("position", position).and(check_size("range", range))
        }
        Action::Steer(_, velocity, homing) => {
            let is_given = velocity.is_some() || homing.is_some();
            require(is_given, "steer", "give it a `velocity`, a `homing`, or both")?;
            check_vector("velocity", velocity.unwrap_or_default())
        }
        Action::SetAllied(a, b, allied) => check_alliance(a, b, allied),
        Action::Start(_, ref task) => task.to_task().check(),
        Action::WalkTo(_, ref route) => route.check(),
        Action::Despawn(_) | Action::Stop(_) | Action::Halt(_) => Ok(()),
    }
}
