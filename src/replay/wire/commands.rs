//! A tick's commands, with its moves as differences from earlier ones.

use alloc::vec::Vec;

use super::codec::{Format, Input, Output, Wire};
use super::moves::{MOVE, MoveTracker};
use crate::id::UnitId;
use crate::math::Vec2;
use crate::replay::Error;
use crate::sim::{Action, Command};

/// Keeps up with a command that is not stored as a move, whether or not it is refused.
fn follow(tracker: &mut MoveTracker, command: &Action) {
    match *command {
        Action::Spawn(id, ref unit) => tracker.add(id, unit.position),
        Action::Despawn(id) => tracker.remove(id),
        Action::Set(id, ref change) => {
            change.unpack().position.into_iter().for_each(|to| tracker.teleport(id, to));
        }
        Action::MoveTo(id, position)
        | Action::KnockBack(id, position)
        | Action::Place(id, position, _) => tracker.teleport(id, position),
        _ => {}
    }
}

/// A copy of a tick's commands, to be written. Most are moves, which need a fraction of the room
/// of a [`Command`].
#[derive(Debug, Default)]
pub(crate) struct CommandLog {
    moves: Vec<(UnitId, Vec2)>,
    /// Each with the number of moves before it.
    others: Vec<(usize, Action)>,
}

impl CommandLog {
    pub(crate) fn set(&mut self, commands: &[Command]) {
        self.moves.clear();
        self.others.clear();
        for command in commands {
            match command.0 {
                Action::MoveTo(id, to) => self.moves.push((id, to)),
                _ => self.others.push((self.moves.len(), command.0.clone())),
            }
        }
    }

    pub(super) fn len(&self) -> usize {
        self.moves.len() + self.others.len()
    }

    pub(super) fn put(&self, tracker: &mut MoveTracker, out: &mut Output) {
        (self.len() as u64).put(out);
        let mut done = 0;
        for (moves_before, command) in &self.others {
            put_moves(tracker, &self.moves[done..*moves_before], out);
            done = *moves_before;
            command.put(out);
            follow(tracker, command);
        }
        put_moves(tracker, &self.moves[done..], out);
    }
}

fn put_moves(tracker: &mut MoveTracker, mut moves: &[(UnitId, Vec2)], out: &mut Output) {
    while let Some((&(id, to), rest)) = moves[tracker.put(moves, out)..].split_first() {
        Action::MoveTo(id, to).put(out);
        moves = rest;
    }
}

pub(super) fn take_commands(
    tracker: &mut MoveTracker,
    input: &mut Input<'_>,
) -> Result<Vec<Command>, Error> {
    if input.format == Format::One {
        return input.list(|input| input.take().map(Command));
    }
    input.runs(|input, commands| {
        if input.bytes.first().is_some_and(|&head| head >= MOVE) {
            return tracker.take(input, |id, to| commands.push(Command::move_to(id, to)));
        }
        let command = input.take()?;
        follow(tracker, &command);
        commands.push(Command(command));
        Ok(())
    })
}
