//! What a step gave back.

use super::codec::{Input, Output, Wire, codes};
use super::mask::{PutFields, TakeFields};
use crate::narrow::Contact;
use crate::replay::Error;
use crate::replay::error::ensure;
use crate::sim::{Bump, EndReason, Event, ExitReason, Manner, Refusal, Strike};

codes!(ExitReason, "exit reason", 4);
codes!(Refusal, "refusal", 3);
codes!(EndReason, "end reason", 10);

/// An error's text may change between builds, so only the refusal's reason is stored.
const NOT_STORED: crate::Error =
    crate::Error::Invalid { what: "command", why: "it was refused; play its tick to learn more" };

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
        let mut fields = TakeFields::new(input, "a hit", [4, 5])?;
        let (task_user, unit_user) = (fields.nonzero()?, fields.nonzero()?);
        let (caster, contact) = (fields.option()?, fields.option::<Contact>()?);
        let burst =
            fields.option()?.map(|(time, edge_distance)| Manner::Burst { time, edge_distance });
        ensure(contact.is_none() || burst.is_none(), "a burst's hit has a contact")?;
        let manner = burst.unwrap_or(contact.into());
        Ok(Self { task, unit, task_user, unit_user, caster, manner })
    }
}

impl Wire for Bump {
    fn put(&self, out: &mut Output) {
        (self.unit, self.blocker, self.contact).put(out);
        PutFields::new(out).nonzero(&self.unit_user).nonzero(&self.blocker_user);
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        let (unit, blocker, contact) = input.take()?;
        let mut fields = TakeFields::new(input, "a bump", [2; 2])?;
        Ok(Self {
            unit,
            blocker,
            contact,
            unit_user: fields.nonzero()?,
            blocker_user: fields.nonzero()?,
        })
    }
}

impl Wire for Event {
    fn put(&self, out: &mut Output) {
        match *self {
            Self::Hit(strike) => (0_u8, strike).put(out),
            Self::Enter(strike) => (1_u8, strike).put(out),
            Self::Exit { task, task_user, unit, unit_user, time, reason } => {
                (2_u8, (task, unit, time, reason)).put(out);
                PutFields::new(out).nonzero(&task_user).nonzero(&unit_user);
            }
            Self::End { task, task_user, time, reason, position, blocker } => {
                (3_u8, task, time, reason).put(out);
                PutFields::new(out).nonzero(&task_user).option(&position).option(&blocker);
            }
            Self::Refused { command, task, unit, reason, error: _ } => {
                (4_u8, command as u64, reason).put(out);
                PutFields::new(out).option(&task).option(&unit);
            }
            Self::Bounce(strike) => (5_u8, strike).put(out),
            Self::Bump(bump) => (6_u8, bump).put(out),
        }
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        Ok(match input.code("event", 5)? {
            0 => Self::Hit(input.take()?),
            1 => Self::Enter(input.take()?),
            2 => {
                let (task, unit, time, reason) = input.take()?;
                let mut fields = TakeFields::new(input, "an exit", [2; 2])?;
                let (task_user, unit_user) = (fields.nonzero()?, fields.nonzero()?);
                Self::Exit { task, task_user, unit, unit_user, time, reason }
            }
            3 => {
                let (task, time, reason) = input.take()?;
                let mut fields = TakeFields::new(input, "an end", [3; 2])?;
                let task_user = fields.nonzero()?;
                let (position, blocker) = (fields.option()?, fields.option()?);
                Self::End { task, task_user, time, reason, position, blocker }
            }
            4 => {
                let (command, reason): (u64, _) = input.take()?;
                let command = usize::try_from(command).unwrap_or(usize::MAX);
                let mut fields = TakeFields::new(input, "a refusal", [2; 2])?;
                let (task, unit) = (fields.option()?, fields.option()?);
                Self::Refused { command, task, unit, reason, error: NOT_STORED }
            }
            5 => Self::Bounce(input.take()?),
            6 => Self::Bump(input.take()?),
            code => return Err(input.unknown("event", code)),
        })
    }
}
