//! What both recorders share: ticks wait until they are confirmed, and are then written.

use alloc::collections::VecDeque;
use alloc::format;
use alloc::vec::Vec;
use core::fmt;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use super::draft::Draft;
use super::file::Partial;
use super::writer::Writer;
use super::{Level, Options};
use crate::game::GameFields;
use crate::replay::Error;
use crate::sim::Snapshot;

/// A file's passing name, and how to get its bytes onto the disk.
type Commit<W> = (Partial, fn(&W) -> io::Result<()>);

#[derive(Debug)]
pub(super) struct Log<W> {
    pub(super) writer: Writer<W>,
    commit: Option<Commit<W>>,
    pub(super) rollback: bool,
    /// The tick that is being recorded.
    pub(super) open: Draft,
    /// The ticks that may yet be rolled back.
    waiting: VecDeque<Draft>,
    spare: Vec<Draft>,
    /// The first failure. Nothing is written after it.
    failure: Option<Error>,
}

impl Log<File> {
    pub(super) fn create(
        path: &Path,
        start: Snapshot,
        options: Options,
        world_only: bool,
    ) -> Result<Self, Error> {
        options.check(start.world.rules)?;
        let (file, partial) = Partial::create(path)?;
        let log = Self::new(file, start, options, world_only)
            .inspect_err(|_| partial.iter().for_each(Partial::discard))?;
        Ok(Self { commit: partial.map(|partial| (partial, File::sync_all as _)), ..log })
    }
}

impl<W: Write> Log<W> {
    pub(super) fn new(
        output: W,
        start: Snapshot,
        options: Options,
        world_only: bool,
    ) -> Result<Self, Error> {
        options.check(start.world.rules)?;
        Ok(Self {
            rollback: options.rollback,
            writer: Writer::new(output, start, options, world_only)?,
            commit: None,
            open: Draft::default(),
            waiting: VecDeque::new(),
            spare: Vec::new(),
            failure: None,
        })
    }

    pub(super) fn partial_path(&self) -> Option<&Path> {
        self.commit.as_ref().map(|(partial, _)| partial.path.as_path())
    }

    /// The number of the tick that follows those that have ended.
    pub(super) fn next_tick(&self) -> u64 {
        self.writer.next_tick + self.waiting.len() as u64
    }

    pub(super) fn status(&self) -> Result<(), Error> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// Refuses `what` under rules 1. The recording goes on.
    pub(super) fn allow(&self, what: &'static str) -> Result<(), Error> {
        self.writer.state.world.rules.allow(what).map_err(Error::usage)
    }

    /// Gives the open tick the game's own state.
    pub(super) fn report(&mut self, checksum: Option<u64>, fields: &GameFields) {
        let Draft { tick, fields: kept, .. } = &mut self.open;
        tick.own_checksum = checksum;
        tick.fields_checksum = (!fields.is_empty()).then(|| {
            if self.writer.level == Level::Checksums {
                return fields.checksum();
            }
            // The copy is sorted, which its checksum needs too.
            kept.copy_from(fields);
            kept.checksum()
        });
    }

    /// Stops the recording, since what follows would not verify.
    pub(super) fn refuse(&mut self, why: impl fmt::Display) -> Error {
        self.fail(Error::usage(why))
    }

    fn fail(&mut self, error: Error) -> Error {
        self.waiting.clear();
        let Writer { first_tick, next_tick, .. } = self.writer;
        let last = (next_tick > first_tick).then(|| next_tick - 1);
        self.failure.get_or_insert(error.after(last)).clone()
    }

    /// Forgets the ticks that ended after this one, and gives the state there if states are kept.
    pub(super) fn rewind(&mut self, tick: u64) -> Result<&Snapshot, Error> {
        self.status()?;
        let (written, latest) = (self.writer.next_tick - 1, self.next_tick() - 1);
        if tick > latest {
            return Err(self.refuse(format!(
                "the game is at tick {tick} and the recording at {latest}: record every tick"
            )));
        } else if tick < written {
            return Err(self.refuse(format!(
                "the game went back to tick {tick}, but tick {written} is written: record with \
                 rollback, and confirm only ticks that are final"
            )));
        }
        self.spare.extend(self.waiting.drain((tick - written) as usize..));
        Ok(self.waiting.back().map_or(&self.writer.state, |draft| &draft.state))
    }

    /// Ends the open tick. Without rollback it is written at once, and so is the first.
    pub(super) fn push(&mut self) -> Result<(), Error> {
        self.status().inspect_err(|_| self.open.clear())?;
        self.waiting.push_back(core::mem::take(&mut self.open));
        let status = self.confirm(if self.rollback { self.writer.first_tick } else { u64::MAX });
        // The latest that was written, whose memory is still in the cache.
        self.open = self.spare.pop().unwrap_or_default();
        self.open.clear();
        status
    }

    pub(super) fn confirm(&mut self, through: u64) -> Result<(), Error> {
        while self.writer.next_tick <= through
            && let Some(mut draft) = self.waiting.pop_front()
        {
            self.writer.write(&mut draft).map_err(|error| self.fail(error))?;
            self.spare.push(draft);
        }
        self.status()
    }

    pub(super) fn finish(mut self) -> Result<W, Error> {
        self.status()?;
        self.close().map_err(|error| self.fail(error))?;
        Ok(self.writer.sink.output)
    }

    fn close(&mut self) -> Result<(), Error> {
        self.writer.end()?;
        let Some((partial, sync)) = &self.commit else { return Ok(()) };
        sync(&self.writer.sink.output)?;
        Ok(partial.commit()?)
    }
}
