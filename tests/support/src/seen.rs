//! Commands and events as plain data, which the model can read and build.

use hitlock::{
    Command, Contact, EndReason, Event, ExitReason, Faction, Fx, Refusal, Strike, Task, TaskId,
    Unit, UnitChange, UnitId, Vec2,
};

#[derive(Clone, Debug)]
pub enum Order {
    Spawn(UnitId, Unit),
    Despawn(UnitId),
    /// Any change but of the position.
    Set(UnitId, UnitChange),
    Teleport(UnitId, Vec2),
    MoveTo(UnitId, Vec2),
    Start(TaskId, Box<Task>),
    Stop(TaskId),
    Ally(Faction, Faction, bool),
}

impl Order {
    pub fn command(&self) -> Command {
        match self.clone() {
            Self::Spawn(id, unit) => Command::spawn(id, unit),
            Self::Despawn(id) => Command::despawn(id),
            Self::Set(id, change) => Command::set(id, change),
            Self::Teleport(id, to) => Command::set(id, UnitChange::new().at(to)),
            Self::MoveTo(id, to) => Command::move_to(id, to),
            Self::Start(id, task) => Command::start(id, *task),
            Self::Stop(id) => Command::stop(id),
            Self::Ally(a, b, allied) => Command::set_allied(a, b, allied),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    pub time: Fx,
    pub point: Vec2,
    pub normal: Vec2,
}

impl From<Contact> for Touch {
    fn from(contact: Contact) -> Self {
        Self { time: contact.time(), point: contact.point(), normal: contact.normal() }
    }
}

/// Each id comes with its user value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blow {
    pub task: (TaskId, u64),
    pub caster: Option<UnitId>,
    pub unit: (UnitId, u64),
    pub touch: Option<Touch>,
}

impl From<Strike> for Blow {
    fn from(strike: Strike) -> Self {
        Self {
            task: (strike.task(), strike.task_user()),
            caster: strike.caster(),
            unit: (strike.unit(), strike.unit_user()),
            touch: strike.contact().map(Touch::from),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Seen {
    Hit(Blow),
    Enter(Blow),
    Exit((TaskId, u64), (UnitId, u64), Fx, ExitReason),
    End((TaskId, u64), Fx, EndReason, Option<Vec2>, Option<Blow>),
    Refused(usize, Refusal),
}

impl From<&Event> for Seen {
    fn from(event: &Event) -> Self {
        match *event {
            Event::Hit(strike) => Self::Hit(strike.into()),
            Event::Enter(strike) => Self::Enter(strike.into()),
            Event::Exit { task, task_user, unit, unit_user, time, reason, .. } => {
                Self::Exit((task, task_user), (unit, unit_user), time, reason)
            }
            Event::End { task, task_user, time, reason, position, blocker, .. } => {
                Self::End((task, task_user), time, reason, position, blocker.map(Blow::from))
            }
            Event::Refused { command, reason, .. } => Self::Refused(command, reason),
            _ => panic!("the model does not know {event:?}"),
        }
    }
}
