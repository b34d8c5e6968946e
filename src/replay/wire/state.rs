//! States, and changes to them.

use alloc::vec::Vec;

use super::codec::{PutFields, TakeFields, Wire, stored_as, take, unknown};
use crate::id::{TaskId, UnitId};
use crate::math::Pose;
use crate::replay::Error;
use crate::replay::delta::{Delta, TaskChange};
use crate::sim::{Flight, Mark, Owner};

stored_as!(
    Owner,
    (u8, u64),
    |owner| match *owner {
        Owner::Task(id) => (0, id.get()),
        Owner::Group(group) => (1, group),
    },
    |(code, number)| match code {
        0 => Ok(Owner::Task(TaskId::new(number))),
        1 => Ok(Owner::Group(number)),
        _ => Err(unknown("owner", code)),
    }
);
stored_as!(Mark, (Owner, UnitId, u64), |mark| (mark.owner, mark.unit, mark.tick), |parts| {
    Ok(Mark { owner: parts.0, unit: parts.1, tick: parts.2 })
});

impl Wire for Flight {
    fn put(&self, out: &mut Vec<u8>) {
        (self.pose.position(), self.pose.facing()).put(out);
        PutFields::new(out).option(&self.faction).option(&self.range_left);
    }

    fn take(input: &mut &[u8]) -> Result<Self, Error> {
        let pose = Pose::new(take(input)?, take(input)?);
        let mut fields = TakeFields::new(input, "a flight", 2)?;
        Ok(Self { pose, faction: fields.option()?, range_left: fields.option()? })
    }
}

impl Wire for TaskChange {
    fn put(&self, out: &mut Vec<u8>) {
        (self.id, self.first_tick).put(out);
        PutFields::new(out)
            .option(&self.spec)
            .nonzero(&self.hits)
            .option(&self.caster)
            .option(&self.target)
            .option(&self.flight);
    }

    fn take(input: &mut &[u8]) -> Result<Self, Error> {
        let (id, first_tick) = take(input)?;
        let mut fields = TakeFields::new(input, "a running task", 5)?;
        Ok(Self {
            id,
            first_tick,
            spec: fields.option()?,
            hits: fields.nonzero()?,
            caster: fields.option()?,
            target: fields.option()?,
            flight: fields.option()?,
            progress: Default::default(),
        })
    }
}

impl Wire for Delta {
    fn put(&self, out: &mut Vec<u8>) {
        PutFields::new(out)
            .option(&self.tolerance)
            .nonzero(&self.allies)
            .nonzero(&self.removed_units)
            .nonzero(&self.units)
            .nonzero(&self.removed_tasks)
            .nonzero(&self.tasks)
            .nonzero(&self.removed_marks)
            .nonzero(&self.marks);
    }

    fn take(input: &mut &[u8]) -> Result<Self, Error> {
        let mut fields = TakeFields::new(input, "a state", 8)?;
        Ok(Self {
            tolerance: fields.option()?,
            allies: fields.nonzero()?,
            removed_units: fields.nonzero()?,
            units: fields.nonzero()?,
            removed_tasks: fields.nonzero()?,
            tasks: fields.nonzero()?,
            removed_marks: fields.nonzero()?,
            marks: fields.nonzero()?,
        })
    }
}
