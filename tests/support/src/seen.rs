//! Events as plain data, which the model can build.

use hitlock::{
    Bump, Contact, EndReason, Event, ExitReason, Fx, Refusal, Strike, TaskId, UnitId, Vec2,
};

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
    /// The time and the edge distance of a burst's hit.
    pub burst: Option<(Fx, Fx)>,
}

impl From<Strike> for Blow {
    fn from(strike: Strike) -> Self {
        Self {
            task: (strike.task(), strike.task_user()),
            caster: strike.caster(),
            unit: (strike.unit(), strike.unit_user()),
            touch: strike.contact().map(Touch::from),
            burst: strike.edge_distance().map(|distance| (strike.time(), distance)),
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
    Bounce(Blow),
    Bump(Bump),
    Crushed(UnitId),
    Arrived(UnitId),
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
            Event::Bounce(strike) => Self::Bounce(strike.into()),
            Event::Bump(bump) => Self::Bump(bump),
            Event::Crushed { unit, .. } => Self::Crushed(unit),
            Event::Arrived { unit, .. } => Self::Arrived(unit),
            _ => panic!("the model does not know {event:?}"),
        }
    }
}
