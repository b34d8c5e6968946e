//! Commands.

use alloc::vec::Vec;

use super::form::{SchemaBuilder, schema, tables};
use super::{Fault, Form, Key, Mapped, Node, Schema};
use crate::id::{TaskId, UnitId};
use crate::math::{Fx, Vec2};
use crate::movement::Route;
use crate::sim::{Action, Command, Task};
use crate::world::{Faction, Unit, UnitChange};

static COMMAND: Schema = schema!(
    "Command",
    SchemaBuilder::NEW
        .with(Key::of::<(UnitId, Unit)>("spawn"))
        .with(Key::of::<UnitId>("despawn"))
        .with(Key::of::<(UnitId, UnitChange)>("set"))
        .with(Key::of::<MoveTo>("move_to"))
        .with(Key::of::<(TaskId, Task)>("start"))
        .with(Key::of::<TaskId>("stop"))
        .with(Key::of::<Alliance>("alliance"))
        .with(Key::of::<Place>("place"))
        .with(Key::of::<Steer>("steer"))
        .with(Key::of::<WalkTo>("walk_to"))
        .with(Key::of::<UnitId>("halt"))
);

tables! {
    MoveTo { id: UnitId, position: Vec2, slide: Option<bool> => later }
    Alliance { factions: [Faction; 2], allied: Option<bool> }
    Place { id: UnitId, position: Vec2, range: Fx }
    Steer { task: TaskId, velocity: Option<Vec2>, homing: Option<UnitId> }
    WalkTo { id: UnitId, position: Vec2, speed: Fx, via: Option<Vec<Vec2>> }
}

impl Mapped for Command {
    const FORM: Form = Form::Choice(&COMMAND);

    fn to_node(&self) -> Node {
        let move_to = |id, position, slide| ("move_to", MoveTo { id, position, slide }.to_node());
        Node::table([match self.0.clone() {
            Action::Spawn(id, unit) => ("spawn", (id, *unit).to_node()),
            Action::Despawn(id) => ("despawn", id.to_node()),
            Action::Set(id, change) => ("set", (id, change.unpack()).to_node()),
            Action::MoveTo(id, position) => move_to(id, position, None),
            Action::KnockBack(id, position) => move_to(id, position, Some(false)),
            Action::Start(id, task) => ("start", (id, task.to_task().into_owned()).to_node()),
            Action::Stop(id) => ("stop", id.to_node()),
            Action::SetAllied(a, b, allied) => {
                ("alliance", Alliance { factions: [a, b], allied: Some(allied) }.to_node())
            }
            Action::Place(id, position, range) => {
                ("place", Place { id, position, range }.to_node())
            }
            Action::Steer(task, velocity, homing) => {
                ("steer", Steer { task, velocity, homing }.to_node())
            }
            Action::WalkTo(id, Route { goal: position, speed, via }) => {
                let via = Some(via.points().to_vec()).filter(|via| !via.is_empty());
                ("walk_to", WalkTo { id, position, speed, via }.to_node())
            }
            Action::Halt(id) => ("halt", id.to_node()),
        }])
    }

    fn from_node(node: &Node) -> Result<Self, Fault> {
        let &[(key, _)] = node.entries() else { return Err(Fault::unsuited()) };
        match key {
            "spawn" => node.read(key).map(|(id, unit)| Self::spawn(id, unit)),
            "despawn" => node.read(key).map(Self::despawn),
            "set" => node.read(key).map(|(id, change)| Self::set(id, change)),
            "move_to" => node.read(key).map(|MoveTo { id, position, slide }| match slide {
                Some(false) => Self::knock_back_to(id, position),
                _ => Self::move_to(id, position),
            }),
            "start" => node.read(key).map(|(id, task)| Self::start(id, task)),
            "stop" => node.read(key).map(Self::stop),
            "alliance" => node.read(key).map(|Alliance { factions: [a, b], allied }| {
                Self::set_allied(a, b, allied.unwrap_or(true))
            }),
            "place" => node.read(key).map(|it: Place| Self::place(it.id, it.position, it.range)),
            "steer" => node.read(key).map(|it: Steer| Self::steer(it.task, it.velocity, it.homing)),
            "walk_to" => node.read(key).map(|WalkTo { id, position, speed, via }| {
                Self::walk_to(id, position, speed, &via.unwrap_or_default())
            }),
            "halt" => node.read(key).map(Self::halt),
            _ => Err(Fault::unsuited()),
        }
    }
}
