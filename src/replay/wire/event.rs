//! What a step gave back.

use super::codec::{Input, Output, Wire};
use super::mask::{PutFields, TakeFields};
use crate::narrow::Contact;
use crate::replay::Error;
use crate::replay::error::ensure;
use crate::sim::{Bump, EndReason, Event, ExitReason, Manner, Refusal, Strike};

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
});
