//! What both recorders share: ticks wait until they are confirmed, and are then written.

use alloc::collections::VecDeque;
use alloc::format;
use alloc::vec::Vec;
use core::{fmt, mem};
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
    /// Whether it has had a simulation's step, or is the first and needs none.
    pub(super) has_stepped: bool,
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
            has_stepped: false,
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

    pub(super) fn fail(&mut self, error: Error) -> Error {
        self.waiting.clear();
        self.spare.clear();
        let Writer { first_tick, next_tick, .. } = self.writer;
        let last = (next_tick > first_tick).then(|| next_tick - 1);
        self.failure.get_or_insert(error.after(last)).clone()
    }

    pub(super) fn unconfirmed_ticks(&self) -> u64 {
        let is_open = self.rollback && self.has_stepped && !self.open.tick.is_first;
        self.waiting.len() as u64 + u64::from(is_open)
    }

    pub(super) fn check_rollback(&self) -> Result<(), Error> {
        self.status()?;
        self.rollback.then_some(()).ok_or_else(|| Error::usage("the recording has no rollback"))
    }

    /// How many waiting ticks there are up to this one, which the game must be able to go on from.
    fn waiting_through(&self, tick: u64) -> Result<usize, Error> {
        self.status()?;
        let (written, latest) = (self.writer.next_tick - 1, self.next_tick() - 1);
        if tick > latest {
            return Err(Error::usage(format_args!(
                "the game is at tick {tick} and the recording at {latest}: it was stepped without \
                 the recorder, or restored to a later state"
            )));
        } else if tick < written {
            return Err(Error::usage(format_args!(
                "the game went back to tick {tick}, but tick {written} is written: record with \
                 rollback, and confirm only ticks that are final"
            )));
        }
        Ok((tick - written) as usize)
    }

    /// Checks that a simulation is in a state that was recorded, and that it can go on from.
    pub(super) fn check_state(&self, tick: u64, checksum: u64) -> Result<(), Error> {
        let recorded = if self.has_stepped && tick >= self.next_tick() {
            self.open.tick.checksum
        } else {
            let place = self.waiting_through(tick)?.checked_sub(1);
            place.map_or(self.writer.checksum, |place| self.waiting[place].tick.checksum)
        };
        (recorded == checksum).then_some(()).ok_or_else(|| {
            Error::usage(format_args!(
                "the simulation is not as it was recorded at tick {tick}: another state was \
                 restored into it, or it was replaced"
            ))
        })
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
        self.waiting.push_back(mem::take(&mut self.open));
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

    /// Ends the open tick, if it has had its step. Any failure is kept.
    pub(super) fn close(&mut self) {
        if !mem::take(&mut self.has_stepped) {
            return;
        }
        // The game has not ended this tick, so what came before its first step is rolled back
        // with that.
        let PendingTick { tick, logs, .. } = &mut self.open;
        let later = (self.rollback && tick.is_first)
            .then(|| (mem::take(&mut logs.query_log), mem::take(&mut tick.labels)));
        _ = self.push();
        if let Some(later) = later {
            (self.open.logs.query_log, self.open.tick.labels) = later;
        }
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

    /// With the number of ticks that are left out.
    pub(super) fn finish(mut self) -> Result<(W, u64), Error> {
        self.close();
        self.status()?;
        // A world has no step, so its tick begins with an input or a query.
        let is_blank = self.open.logs.query_log.is_empty() && self.inputs.is_empty();
        let left_out = self.waiting.len() as u64 + u64::from(self.writer.world_only && !is_blank);
        if left_out > 0 && self.writer.next_tick == self.writer.first_tick + 1 {
            let call = if self.waiting.is_empty() { "end_tick" } else { "confirm" };
            return Err(self.refuse(format!(
                "all its ticks, {left_out} of them, would be left out: call `{call}` before `finish`"
            )));
        }
        self.end().map_err(|error| self.fail(error))?;
        Ok((self.writer.sink.output, left_out))
    }

    fn end(&mut self) -> Result<(), Error> {
        self.writer.end()?;
        let Some((partial, sync)) = &self.commit else { return Ok(()) };
        sync(&self.writer.sink.output)?;
        Ok(partial.commit()?)
    }
}
