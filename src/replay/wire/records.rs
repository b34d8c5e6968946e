//! The layouts of commands, decisions, events and states.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::codec::{Input, Output, Wire};
use super::mask::{PutFields, TakeFields};
use crate::math::Vec2;
use crate::movement::{Route, Waypoints};
use crate::narrow::Contact;
use crate::replay::Error;
use crate::replay::decisions::RecordedDecision;
use crate::replay::delta::{Delta, GaitChange, TaskChange};
use crate::replay::error::ensure;
use crate::sim::{
    Act, Action, Bump, Decision, EndReason, Event, ExitReason, Flight, Manner, Mark, Owner,
    PackedChange, Refusal, Strike,
};
use crate::world::Unit;

codes!(Decision, "decision", 3);

variants!(Action, "command", 7, {
    0 => Spawn(id, unit),
    1 => Despawn(id),
    2 => Set(id, change),
    3 => MoveTo(id, position),
    4 => Start(id, task),
    5 => Stop(id),
    6 => SetAllied(a, b, allied),
    7 => KnockBack(id, position),
    8 => Place(id, position, range),
    9 => Steer(id; velocity: option, homing: option),
    10 => WalkTo(id, route),
    11 => Halt(id),
});

impl Wire for Box<Unit> {
    fn put(&self, out: &mut Output) {
        Unit::put(self, out);
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        input.hold::<Unit>(1)?;
        input.take().map(Box::new)
    }
}

impl Wire for PackedChange {
    fn put(&self, out: &mut Output) {
        self.unpack().put(out);
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        let change = Self::new(input.take()?);
        // It counts as a spawn does, so that any tick that a release wrote is within the limit.
        input.hold::<Unit>(matches!(change, Self::Any(_)).into())?;
        Ok(change)
    }
}

stored_as!(Waypoints, Vec<Vec2>, |via| via.points().to_vec(), |via| Ok(Waypoints::new(&via)));

record!(Route, "route", 0, { goal, speed; via: nonzero });

record!(GaitChange, "gait", 0, {;
    route: option, keeps_route: flag, passed: nonzero, has_arrived: flag, turn: nonzero,
    slack: nonzero, coast: nonzero, restless: nonzero, reached: nonzero,
});

variants!(Act, "act", 0, {
    0 => Kill(unit),
    1 => End(task),
    2 => Dodge,
});

record!(RecordedDecision, "decision", 0, {
    task, unit, decision; is_blocker: flag, passed: nonzero, acts: nonzero,
});

codes!(ExitReason, "exit reason", 4);
codes!(Refusal, "refusal", 3);
codes!(EndReason, "end reason", 10);

/// A refusal's error takes no bytes, since its text may change between builds.
impl Wire for crate::Error {
    fn put(&self, _: &mut Output) {}

    fn take(_: &mut Input<'_>) -> Result<Self, Error> {
        Ok(Self::Invalid { what: "command", why: "it was refused; play its tick to learn more" })
    }
}

impl Wire for Strike {
    fn put(&self, out: &mut Output) {
        (self.task, self.unit).put(out);
        PutFields::new(out)
            .nonzero(&self.task_user)
            .nonzero(&self.unit_user)
            .option(&self.caster)
            .option(&self.contact())
            .option(&self.edge_distance().map(|distance| (self.time(), distance)));
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        let (task, unit) = input.take()?;
        let mut fields = TakeFields::new(input, "hit", [4, 5])?;
        let (task_user, unit_user) = (fields.nonzero()?, fields.nonzero()?);
        let (caster, contact) = (fields.option()?, fields.option::<Contact>()?);
        let burst =
            fields.option()?.map(|(time, edge_distance)| Manner::Burst { time, edge_distance });
        ensure(contact.is_none() || burst.is_none(), "a burst's hit has a contact")?;
        let manner = burst.unwrap_or(contact.into());
        Ok(Self { task, unit, task_user, unit_user, caster, manner })
    }
}

record!(Bump, "bump", 2, { unit, blocker, contact; unit_user: nonzero, blocker_user: nonzero });

variants!(Event, "event", 5, {
    0 => Hit(strike),
    1 => Enter(strike),
    2 => Exit { task, unit, time, reason; task_user: nonzero, unit_user: nonzero },
    3 => End { task, time, reason; task_user: nonzero, position: option, blocker: option },
    4 => Refused { command, reason, error; task: option, unit: option },
    5 => Bounce(strike),
    6 => Bump(bump),
    7 => Crushed { unit; unit_user: nonzero },
    8 => Arrived { unit; unit_user: nonzero },
});

variants!(Owner, "owner", 2, {
    0 => Task(id),
    1 => Group(group),
});

record!(Mark, "mark", 0, { owner, unit, tick });

record!(Flight, "flight", 2, { pose; faction: option, range_left: option });

record!(TaskChange, "running task", 5, {
    id, first_tick;
    task: option, hits: nonzero, caster: option, target: option, flight: option, progress: nonzero,
});

record!(Delta, "state", 8, {;
    tolerance: option, allies: nonzero, removed_units: nonzero, units: by_id,
    removed_tasks: nonzero, tasks: nonzero, removed_marks: nonzero, marks: nonzero,
    bounds: option, event_digest: option, removed_gaits: nonzero, gaits: by_id,
});
