//! The commands of a step.

use hitlock::{Angle, Command, Faction, Fx, Task, TaskId, UnitChange, UnitId, Vec2};

use super::arguments::{Vectors, one_each};
use super::definitions::Unit;
use super::{In, Value, records, unknown_key};
use crate::describe::Interface;
use crate::fault::Result;

records! {
    /// A task and its id.
    Start [task: Task] {
        /// At equal times, the task with the lower id hits first.
        id: TaskId,
    }
    /// A move during the tick, in place of the unit's velocity.
    MoveTo {
        id: UnitId,
        position: Vec2,
        /// With false it is a knockback, which stops at the first contact with a `bump`.
        slide: Option<bool>,
    }
    /// A teleport to the nearest spot that is clear of all that blocks the unit.
    Place {
        id: UnitId,
        position: Vec2,
        range: Fx,
    }
    /// A new course for a projectile.
    Steer {
        task: TaskId,
        /// In the world's axes.
        velocity: Option<Vec2>,
        homing: Option<UnitId>,
    }
    /// Two factions as allies, or with `allied: false` as enemies.
    Alliance {
        factions: [Faction; 2],
        allied: Option<bool>,
    }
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

impl In for Commands {
    fn ts() -> String {
        "readonly Command[]".into()
    }

    fn read(value: Value<'_>) -> Result<Self> {
        let Some(items) = value.items() else { return value.refuse("a list of commands") };
        let mut commands = Self::default();
        for (index, item) in items.enumerate() {
            add(item, &mut commands.list).map_err(|fault| fault.at(index))?;
            commands.ends.push(commands.list.len());
        }
        Ok(commands)
    }
}

macro_rules! commands {
    ($($(#[doc = $doc:literal])* $key:ident($it:ident: $type:ty) => $commands:expr,)*) => {
        fn add(value: Value<'_>, list: &mut Vec<Command>) -> Result<()> {
            let mut entries = value.entries()?;
            let (Some((key, content)), None) = (entries.next(), entries.next()) else {
                return value.refuse("one key, such as `start` or `despawn`");
            };
            $(if key == stringify!($key).as_bytes() {
                let $it = <$type>::read_as(stringify!($key), content)?;
                list.extend($commands);
                return Ok(());
            })*
            Err(unknown_key(key))
        }

        pub fn describe() -> Interface {
            Interface {
                name: "Command",
                doc: &[" An order for one step. One that the engine refuses gives a `refused` event."],
                extends: Vec::new(),
                keys: vec![$(<$type>::describe_as(stringify!($key), &[$($doc),*])),*],
            }
        }
    };
}

commands! {
    spawn(unit: Unit) => [Command::spawn(unit.id, unit.build())],
    despawn(id: UnitId) => [Command::despawn(id)],
    /// Changes the given keys. A `position` is a teleport.
    set(unit: Unit) => [Command::set(unit.id, unit.keys)],
    move_to(it: MoveTo) => [move_to(it.id, it.position, it.slide)],
    place(it: Place) => [Command::place(it.id, it.position, it.range)],
    start(it: Start) => [Command::start(it.id, it.task)],
    stop(id: TaskId) => [Command::stop(id)],
    steer(it: Steer) => [Command::steer(it.task, it.velocity, it.homing)],
    alliance(it: Alliance) => {
        [Command::set_allied(it.factions[0], it.factions[1], it.allied.unwrap_or(true))]
    },
    move_many(it: MoveMany) => it.commands()?,
    set_many(it: SetMany) => it.commands()?,
}

fn move_to(id: UnitId, position: Vec2, slide: Option<bool>) -> Command {
    if slide == Some(false) {
        Command::knock_back(id, position)
    } else {
        Command::move_to(id, position)
    }
}

impl MoveMany {
    fn commands(self) -> Result<impl Iterator<Item = Command>> {
        let Self { ids, positions: Vectors(positions), slide } = self;
        one_each("positions", Some(&positions), ids.len())?;
        Ok(ids.into_iter().zip(positions).map(move |(id, position)| move_to(id, position, slide)))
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
