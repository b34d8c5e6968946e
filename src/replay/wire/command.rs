//! What a game gives a step: commands, and its handler's rulings.

use alloc::vec::Vec;

use super::codec::{Format, Input, Output, Wire, codes};
use super::mask::{PutFields, TakeFields};
use super::motions::{MOVE, Motions};
use crate::id::UnitId;
use crate::math::Vec2;
use crate::replay::Error;
use crate::replay::rulings::Ruling;
use crate::sim::{Act, Action, Command, Decision};
use crate::world::{Unit, UnitChange};

codes!(Decision, "decision", 3);

impl Wire for Command {
    fn put(&self, out: &mut Output) {
        match self.0.clone() {
            Action::Spawn(id, unit) => {
                (0_u8, id, UnitChange::between(&Unit::point(), &unit)).put(out)
            }
            Action::Despawn(id) => (1_u8, id).put(out),
            Action::Set(id, change) => (2_u8, id, change).put(out),
            Action::MoveTo(id, position) => (3_u8, id, position).put(out),
            Action::Start(id, spec) => (4_u8, id, spec).put(out),
            Action::Stop(id) => (5_u8, id).put(out),
            Action::SetAllied(a, b, allied) => (6_u8, a, b, allied).put(out),
            Action::KnockBack(id, position) => {
                out.needs_format_2("slide");
                (7_u8, id, position).put(out);
            }
            Action::Place(id, position, range) => {
                out.needs_format_2("place");
                (8_u8, id, position, range).put(out);
            }
            Action::Steer(id, velocity, homing) => {
                out.needs_format_2("steer");
                (9_u8, id).put(out);
                PutFields::new(out).option(&velocity).option(&homing);
            }
        }
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        Ok(match input.code("command", 7)? {
            0 => Self::spawn(input.take()?, input.take::<UnitChange>()?.applied_to(Unit::point())),
            1 => Self::despawn(input.take()?),
            2 => Self::set(input.take()?, input.take()?),
            3 => Self::move_to(input.take()?, input.take()?),
            4 => Self(Action::Start(input.take()?, input.take()?)),
            5 => Self::stop(input.take()?),
            6 => Self::set_allied(input.take()?, input.take()?, input.take()?),
            7 => Self::knock_back(input.take()?, input.take()?),
            8 => Self::place(input.take()?, input.take()?, input.take()?),
            9 => {
                let id = input.take()?;
                let mut fields = TakeFields::new(input, "a steer", [2; 2])?;
                Self::steer(id, fields.option()?, fields.option()?)
            }
            code => return Err(input.unknown("command", code)),
        })
    }
}

/// Keeps up with a command that is not told as a move, whether or not it is refused.
fn follow(motions: &mut Motions, command: &Command) {
    match command.0 {
        Action::Spawn(id, ref unit) => motions.add(id, unit.position),
        Action::Despawn(id) => motions.remove(id),
        Action::Set(id, UnitChange { position: Some(position), .. })
        | Action::MoveTo(id, position)
        | Action::KnockBack(id, position)
        | Action::Place(id, position, _) => motions.teleport(id, position),
        _ => {}
    }
}

/// A copy of a tick's commands, to be written. Most are moves, which need a fraction of the room
/// of a [`Command`].
#[derive(Debug, Default)]
pub(crate) struct Orders {
    moves: Vec<(UnitId, Vec2)>,
    /// Each with the number of moves before it.
    others: Vec<(usize, Command)>,
}

impl Orders {
    pub(crate) fn set(&mut self, commands: &[Command]) {
        self.moves.clear();
        self.others.clear();
        for command in commands {
            match command.0 {
                Action::MoveTo(id, to) => self.moves.push((id, to)),
                _ => self.others.push((self.moves.len(), command.clone())),
            }
        }
    }

    pub(super) fn len(&self) -> usize {
        self.moves.len() + self.others.len()
    }

    pub(super) fn put(&self, motions: &mut Motions, out: &mut Output) {
        (self.len() as u64).put(out);
        let mut done = 0;
        for (moves_before, command) in &self.others {
            put_moves(motions, &self.moves[done..*moves_before], out);
            done = *moves_before;
            command.put(out);
            if out.format == Format::Two {
                follow(motions, command);
            }
        }
        put_moves(motions, &self.moves[done..], out);
    }
}

fn put_moves(motions: &mut Motions, moves: &[(UnitId, Vec2)], out: &mut Output) {
    for &(id, to) in moves {
        if out.format == Format::One || !motions.put(id, to, out) {
            Command::move_to(id, to).put(out);
        }
    }
}

pub(super) fn take_commands(
    motions: &mut Motions,
    input: &mut Input<'_>,
) -> Result<Vec<Command>, Error> {
    if input.format == Format::One {
        return input.take();
    }
    input.runs(|input, commands| {
        if input.bytes.first().is_some_and(|&head| head >= MOVE) {
            return motions.take(input, |id, to| commands.push(Command::move_to(id, to)));
        }
        let command = input.take()?;
        follow(motions, &command);
        commands.push(command);
        Ok(())
    })
}

impl Wire for Act {
    fn put(&self, out: &mut Output) {
        match *self {
            Self::Kill(unit) => (0_u8, unit).put(out),
            Self::End(task) => (1_u8, task).put(out),
            Self::Dodge => 2_u8.put(out),
        }
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        Ok(match input.take()? {
            0 => Self::Kill(input.take()?),
            1 => Self::End(input.take()?),
            2 => Self::Dodge,
            code => return Err(input.unknown("act", code)),
        })
    }
}

impl Wire for Ruling {
    fn put(&self, out: &mut Output) {
        (self.task, self.unit, self.decision).put(out);
        if out.format == Format::Two {
            PutFields::new(out).flag(self.is_blocker).nonzero(&self.passed).nonzero(&self.acts);
        }
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        let (task, unit, decision) = input.take()?;
        let plain = Self { task, unit, decision, is_blocker: false, passed: 0, acts: Vec::new() };
        if input.format == Format::One {
            return Ok(plain);
        }
        let mut fields = TakeFields::new(input, "a decision", [3; 2])?;
        Ok(Self {
            is_blocker: fields.flag(),
            passed: fields.nonzero()?,
            acts: fields.nonzero()?,
            ..plain
        })
    }
}
