//! The commands of a step.

use hitlock::{Angle, Command, UnitChange, UnitId};

use super::arguments::{Vectors, one_each};
use super::{In, Value, readers, records};
use crate::fault::Result;

records! {
    /// A `move_to` for each of many units.
    MoveMany {
        ids: Vec<UnitId>,
        positions: Vectors,
        slide: Option<bool>,
    }
    /// A `set` for each of many units.
    SetMany {
        ids: Vec<UnitId>,
        positions: Option<Vectors>,
        velocities: Option<Vectors>,
        facings: Option<Vec<Angle>>,
    }
}

/// The engine's commands for a list of JavaScript's.
#[derive(Default)]
pub struct Commands {
    pub list: Vec<Command>,
    /// For each of JavaScript's, where its own end.
    ends: Vec<usize>,
}

impl Commands {
    /// The place in JavaScript's list of the command that made this one.
    pub fn origin(&self, index: usize) -> usize {
        self.ends.partition_point(|&end| end <= index)
    }
}

readers! {
    Commands as "readonly Command[]" = |value| {
        let Some(items) = value.items() else { return value.refuse("a list of commands") };
        let mut commands = Self::default();
        for (index, item) in items.enumerate() {
            add(item, &mut commands.list).map_err(|fault| fault.at(index))?;
            commands.ends.push(commands.list.len());
        }
        Ok(commands)
    };
}

fn add(value: Value<'_>, list: &mut Vec<Command>) -> Result<()> {
    let mut entries = value.entries()?;
    match (entries.next(), entries.next()) {
        (Some((b"move_many", many)), None) => {
            list.extend(MoveMany::read_as("move_many", many)?.commands()?)
        }
        (Some((b"set_many", many)), None) => {
            list.extend(SetMany::read_as("set_many", many)?.commands()?)
        }
        (Some(_), None) => list.push(Command::read(value)?),
        _ => return value.refuse("one key, such as `start` or `despawn`"),
    }
    Ok(())
}

/// The commands that JavaScript has besides the engine's.
pub const OWN_TYPES: &str = " | { move_many: MoveMany } | { set_many: SetMany }";

impl MoveMany {
    fn commands(self) -> Result<impl Iterator<Item = Command>> {
        let Self { ids, positions: Vectors(positions), slide } = self;
        one_each("positions", Some(&positions), ids.len())?;
        let command = if slide == Some(false) { Command::knock_back_to } else { Command::move_to };
        Ok(ids.into_iter().zip(positions).map(move |(id, position)| command(id, position)))
    }
}

impl SetMany {
    fn commands(self) -> Result<impl Iterator<Item = Command>> {
        let Self { ids, positions, velocities, facings } = self;
        let (positions, velocities) = (positions.map(|it| it.0), velocities.map(|it| it.0));
        one_each("positions", positions.as_deref(), ids.len())?;
        one_each("velocities", velocities.as_deref(), ids.len())?;
        one_each("facings", facings.as_deref(), ids.len())?;
        Ok(ids.into_iter().enumerate().map(move |(index, id)| {
            let change = positions.iter().fold(UnitChange::new(), |it, all| it.at(all[index]));
            let change = velocities.iter().fold(change, |it, all| it.with_velocity(all[index]));
            Command::set(id, facings.iter().fold(change, |it, all| it.with_facing(all[index])))
        }))
    }
}
