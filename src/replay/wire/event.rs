//! What a step gave back.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::codec::{PutFields, TakeFields, Wire, codes, put_record, take, take_record, unknown};
use crate::math::{Fx, Vec2};
use crate::narrow::Contact;
use crate::replay::Error;
use crate::sim::{EndReason, Event, ExitReason, Refusal, Strike};

codes!(ExitReason, "exit reason", { Left = 0, Dead = 1, Despawned = 2, Ended = 3 });
codes!(Refusal, "refusal", { UnknownId = 0, DuplicateId = 1, BadValue = 2, NoRoom = 3 });
codes!(EndReason, "end reason", {
    Duration = 0, Range = 1, MaxHits = 2, Blocked = 3, CasterMissing = 4,
    Stopped = 5, Arrived = 6, TargetLost = 7, ChainEnd = 8, OutOfBounds = 9, Dodged = 10,
});

/// An error's text may change between builds, so only the refusal's reason is stored.
const NOT_STORED: crate::Error =
    crate::Error::Invalid { what: "command", why: "it was refused; play its tick to learn more" };

#[derive(Serialize, Deserialize)]
struct ContactRecord {
    time: i64,
    point: [i64; 2],
    normal: [i64; 2],
}

impl Wire for Contact {
    fn put(&self, out: &mut Vec<u8>) {
        let [point, normal] = [self.point, self.normal].map(|v| [v.x.to_bits(), v.y.to_bits()]);
        put_record(&ContactRecord { time: self.time.to_bits(), point, normal }, out);
    }

    fn take(input: &mut &[u8]) -> Result<Self, Error> {
        let ContactRecord { time, point, normal } = take_record(input)?;
        let [point, normal] = [point, normal].map(|[x, y]| Vec2::from_bits(x, y));
        Ok(Self { time: Fx::from_bits(time), point, normal })
    }
}

impl Wire for Strike {
    fn put(&self, out: &mut Vec<u8>) {
        (self.task, self.unit).put(out);
        PutFields::new(out)
            .nonzero(&self.task_user)
            .nonzero(&self.unit_user)
            .option(&self.caster)
            .option(&self.contact());
    }

    fn take(input: &mut &[u8]) -> Result<Self, Error> {
        let (task, unit) = take(input)?;
        let mut fields = TakeFields::new(input, "a hit", 4)?;
        Ok(Self {
            task,
            unit,
            task_user: fields.nonzero()?,
            unit_user: fields.nonzero()?,
            caster: fields.option()?,
            manner: fields.option::<Contact>()?.into(),
        })
    }
}

impl Wire for Event {
    fn put(&self, out: &mut Vec<u8>) {
        match *self {
            Self::Hit(strike) => (0_u8, strike).put(out),
            Self::Bounce(_) | Self::Bump(_) => todo!(),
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
        }
    }

    fn take(input: &mut &[u8]) -> Result<Self, Error> {
        Ok(match take(input)? {
            0 => Self::Hit(take(input)?),
            1 => Self::Enter(take(input)?),
            2 => {
                let (task, unit, time, reason) = take(input)?;
                let mut fields = TakeFields::new(input, "an exit", 2)?;
                let (task_user, unit_user) = (fields.nonzero()?, fields.nonzero()?);
                Self::Exit { task, task_user, unit, unit_user, time, reason }
            }
            3 => {
                let (task, time, reason) = take(input)?;
                let mut fields = TakeFields::new(input, "an end", 3)?;
                let task_user = fields.nonzero()?;
                let (position, blocker) = (fields.option()?, fields.option()?);
                Self::End { task, task_user, time, reason, position, blocker }
            }
            4 => {
                let (command, reason): (u64, _) = take(input)?;
                let command = usize::try_from(command).unwrap_or(usize::MAX);
                let mut fields = TakeFields::new(input, "a refusal", 2)?;
                let (task, unit) = (fields.option()?, fields.option()?);
                Self::Refused { command, task, unit, reason, error: NOT_STORED }
            }
            code => return Err(unknown("event", code)),
        })
    }
}
