//! What a game gives a step: commands and decisions.

use alloc::vec::Vec;

use super::codec::{Wire, codes, take, unknown};
use crate::replay::Error;
use crate::replay::delta::unit_change;
use crate::sim::{Action, Command, Decision};
use crate::world::{Unit, UnitChange};

codes!(Decision, "decision", { Accept = 0, Decline = 1, Kill = 2 });

impl Wire for Command {
    fn put(&self, out: &mut Vec<u8>) {
        match self.0.clone() {
            Action::Spawn(id, unit) => (0_u8, id, unit_change(&Unit::point(), unit)).put(out),
            Action::Despawn(id) => (1_u8, id).put(out),
            Action::Set(id, change) => (2_u8, id, change).put(out),
            Action::MoveTo(id, position) => (3_u8, id, position).put(out),
            Action::Start(id, spec) => (4_u8, id, spec).put(out),
            Action::KnockBack(..) | Action::Place(..) | Action::Steer(..) => todo!(),
            Action::Stop(id) => (5_u8, id).put(out),
            Action::SetAllied(a, b, allied) => (6_u8, a, b, allied).put(out),
        }
    }

    fn take(input: &mut &[u8]) -> Result<Self, Error> {
        Ok(match take(input)? {
            0 => Self::spawn(take(input)?, UnitChange::take(input)?.applied_to(Unit::point())),
            1 => Self::despawn(take(input)?),
            2 => Self::set(take(input)?, take(input)?),
            3 => Self::move_to(take(input)?, take(input)?),
            4 => Self::start(take(input)?, take(input)?),
            5 => Self::stop(take(input)?),
            6 => Self::set_allied(take(input)?, take(input)?, take(input)?),
            code => return Err(unknown("command", code)),
        })
    }
}
