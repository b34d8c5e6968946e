//! What both recorders share: ticks wait until they are confirmed, and are then written.

use alloc::collections::VecDeque;
use alloc::format;
use alloc::vec::Vec;
use core::fmt;
use std::io::{self, Write};

use super::file::PartialFile;
use super::pending::PendingTick;
use super::writer::Writer;
use super::{Level, Options};
use crate::game::GameFields;
use crate::replay::Error;
use crate::replay::tick::{FieldsChecksum, Inputs};
use crate::sim::{Sim, Snapshot};

/// A file's passing name, and how to get its bytes onto the disk.
type Commit<W> = (PartialFile, fn(&W) -> io::Result<()>);

#[derive(Debug)]
pub(super) struct Log<W> {
    pub(super) writer: Writer<W>,
    pub(super) commit: Option<Commit<W>>,
    pub(super) rollback: bool,
    backlog_ticks: u64,
    /// Those that are not yet a tick's, in the order given.
    pub(super) inputs: Inputs,
    /// The tick that is being recorded.
    pub(super) open: PendingTick,
    /// The ticks that may yet be rolled back.
    waiting: VecDeque<PendingTick>,
    spare: Vec<PendingTick>,
    /// The first failure. Nothing is written after it.
    failure: Option<Error>,
}

impl<W: Write> Log<W> {
    pub(super) fn new(
        output: W,
        start: &Sim,
        options: Options,
        world_only: bool,
    ) -> Result<Self, Error> {
        Ok(Self {
            rollback: options.rollback,
            backlog_ticks: options.backlog_ticks,
            writer: Writer::new(output, start.snapshot(), options, world_only)?,
            commit: None,
            inputs: Inputs::new(),
            open: PendingTick::default(),
            waiting: VecDeque::new(),
            spare: Vec::new(),
            failure: None,
        })
    }

    /// The number of the tick that follows those that have ended.
    pub(super) fn next_tick(&self) -> u64 {
        self.writer.next_tick + self.waiting.len() as u64
    }

    pub(super) fn status(&self) -> Result<(), Error> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// Gives the open tick the game's own state, and the inputs that wait.
    pub(super) fn report(&mut self, checksum: Option<u64>, fields: &GameFields) {
        let PendingTick { tick, fields: kept, .. } = &mut self.open;
        tick.inputs.append(&mut self.inputs);
        tick.own_checksum = checksum;
        tick.fields_checksum = if self.writer.level == Level::Checksums {
            FieldsChecksum::of(fields)
        } else {
            // The copy is sorted, which its checksum needs too.
            kept.copy_from(fields);
            FieldsChecksum::of(kept)
        };
    }

    /// Stops the recording, since what follows would not verify.
    pub(super) fn refuse(&mut self, why: impl fmt::Display) -> Error {
        self.fail(Error::usage(why))
    }

    fn fail(&mut self, error: Error) -> Error {
        self.waiting.clear();
        self.spare.clear();
        let Writer { first_tick, next_tick, .. } = self.writer;
        let last = (next_tick > first_tick).then(|| next_tick - 1);
        self.failure.get_or_insert(error.after(last)).clone()
    }

    /// How many waiting ticks there are up to this one, which the game must be able to go on from.
    fn waiting_through(&mut self, tick: u64) -> Result<usize, Error> {
        self.status()?;
        let (written, latest) = (self.writer.next_tick - 1, self.next_tick() - 1);
        if tick > latest {
            return Err(self.refuse(format!(
                "the game is at tick {tick} and the recording at {latest}: it was stepped without \
                 the recorder, or restored to a later state"
            )));
        } else if tick < written {
            return Err(self.refuse(format!(
                "the game went back to tick {tick}, but tick {written} is written: record with \
                 rollback, and confirm only ticks that are final"
            )));
        }
        Ok((tick - written) as usize)
    }

    /// The checksum of a tick that has ended, and that the game can go on from.
    pub(super) fn checksum_at(&mut self, tick: u64) -> Result<u64, Error> {
        let place = self.waiting_through(tick)?.checked_sub(1);
        Ok(place.map_or(self.writer.checksum, |place| self.waiting[place].tick.checksum))
    }

    /// Forgets the ticks that ended after this one, and gives the state there if states are kept.
    pub(super) fn rewind(&mut self, tick: u64) -> Result<&Snapshot, Error> {
        let kept = self.waiting_through(tick)?;
        self.spare.extend(self.waiting.drain(kept..));
        Ok(self.waiting.back().map_or(&self.writer.state, |pending| &pending.state))
    }

    /// Ends the open tick. Without rollback it is written at once, and so is the first.
    pub(super) fn push(&mut self) -> Result<(), Error> {
        self.status().inspect_err(|_| self.open.clear())?;
        self.waiting.push_back(core::mem::take(&mut self.open));
        let status = self.confirm(if self.rollback { self.writer.first_tick } else { u64::MAX });
        // The latest that was written, whose memory is still in the cache.
        self.open = self.spare.pop().unwrap_or_default();
        self.open.clear();
        if self.waiting.len() as u64 > self.backlog_ticks {
            return Err(self.refuse(format!(
                "more than {} ticks wait to be confirmed: call `confirm` as ticks become final",
                self.backlog_ticks
            )));
        }
        status
    }

    pub(super) fn confirm(&mut self, through: u64) -> Result<(), Error> {
        while self.writer.next_tick <= through
            && let Some(mut pending) = self.waiting.pop_front()
        {
            self.writer.write(&mut pending).map_err(|error| self.fail(error))?;
            self.spare.push(pending);
        }
        self.status()
    }

    /// With the number of ticks that are left out. The open one counts if it `has_begun`.
    pub(super) fn finish(mut self, has_begun: bool) -> Result<(W, u64), Error> {
        self.status()?;
        let left_out = self.waiting.len() as u64 + u64::from(has_begun);
        if left_out > 0 && self.writer.next_tick == self.writer.first_tick + 1 {
            let call = if self.waiting.is_empty() { "end_tick" } else { "confirm" };
            return Err(self.refuse(format!(
                "all its ticks, {left_out} of them, would be left out: call `{call}` before `finish`"
            )));
        }
        self.close().map_err(|error| self.fail(error))?;
        Ok((self.writer.sink.output, left_out))
    }

    fn close(&mut self) -> Result<(), Error> {
        self.writer.end()?;
        let Some((partial, sync)) = &self.commit else { return Ok(()) };
        sync(&self.writer.sink.output)?;
        Ok(partial.commit()?)
    }
}
