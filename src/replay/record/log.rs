//! What both recorders share: ticks wait until they are confirmed, and are then written.

use alloc::collections::VecDeque;
use alloc::format;
use alloc::string::String;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use super::file::Partial;
use crate::replay::delta::Delta;
use crate::replay::frame::{END, FileKind, OPENING, STATE, Sink, TICK};
use crate::replay::wire::{End, Opening, encode};
use crate::replay::{Error, ErrorKind, Level, Options, Tick};
use crate::sim::{Sim, Snapshot};

/// A file's passing name, and how to get its bytes onto the disk.
type Commit<W> = (Partial, fn(&W) -> io::Result<()>);

#[derive(Debug)]
pub(super) struct Log<W> {
    sink: Sink<W>,
    commit: Option<Commit<W>>,
    pub(super) options: Options,
    world_only: bool,
    /// The ticks that may yet be rolled back, each with the state after it if that is kept.
    waiting: VecDeque<(Tick, Option<Snapshot>)>,
    /// The number of the first tick that is not written.
    unwritten: u64,
    first_tick: u64,
    /// The state at the last tick written, if states are kept.
    written: Snapshot,
    /// The same state, at [`Level::Changes`], in a form that can be searched.
    mirror: Sim,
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
        mut options: Options,
        world_only: bool,
    ) -> Result<Self, Error> {
        let mut sink = Sink::new(output, FileKind::Replay, start.world.rules, options.content)?;
        let labels = core::mem::take(&mut options.labels);
        sink.send(OPENING, &encode(&Opening { level: options.level, world_only, labels }))?;
        sink.send(STATE, &encode(&(start.tick, Delta::whole(&start))))?;
        let has_mirror = options.level == Level::Changes && !world_only;
        Ok(Self {
            sink,
            commit: None,
            options,
            world_only,
            waiting: VecDeque::new(),
            unwritten: start.tick,
            first_tick: start.tick,
            mirror: if has_mirror { Sim::from(&start) } else { Sim::default() },
            written: start,
            failure: None,
        })
    }

    pub(super) fn partial_path(&self) -> Option<&Path> {
        self.commit.as_ref().map(|(partial, _)| partial.path.as_path())
    }

    /// The number of the tick that follows those that it has been given.
    pub(super) fn next_tick(&self) -> u64 {
        self.unwritten + self.waiting.len() as u64
    }

    pub(super) fn status(&self) -> Result<(), Error> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// Stops the recording, since what follows would not verify.
    pub(super) fn refuse(&mut self, why: String) -> Error {
        self.fail(Error::new(ErrorKind::Usage, why))
    }

    fn fail(&mut self, error: Error) -> Error {
        self.waiting.clear();
        let last = (self.unwritten > self.first_tick).then(|| self.unwritten - 1);
        self.failure.get_or_insert(error.after(last)).clone()
    }

    /// Forgets the ticks after this one, and gives the state there if states are kept.
    pub(super) fn rewind(&mut self, tick: u64) -> Result<&Snapshot, Error> {
        self.status()?;
        let (written, latest) = (self.unwritten - 1, self.next_tick() - 1);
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
        self.waiting.truncate((tick - written) as usize);
        Ok(self.waiting.back().and_then(|(_, state)| state.as_ref()).unwrap_or(&self.written))
    }

    /// Takes the next tick. Without rollback it is written at once, and so is the first.
    pub(super) fn push(&mut self, tick: Tick, state: Option<Snapshot>) -> Result<(), Error> {
        self.status()?;
        self.waiting.push_back((tick, state));
        self.confirm(if self.options.rollback { self.first_tick } else { u64::MAX })
    }

    pub(super) fn confirm(&mut self, through: u64) -> Result<(), Error> {
        while self.unwritten <= through
            && let Some((tick, state)) = self.waiting.pop_front()
        {
            self.write(tick, state).map_err(|error| self.fail(error.into()))?;
        }
        self.status()
    }

    fn write(&mut self, mut tick: Tick, state: Option<Snapshot>) -> io::Result<()> {
        if let Some(state) = state {
            match self.options.level {
                _ if self.world_only => {}
                Level::Changes => {
                    tick.changes = Some(Delta::between(&self.mirror, &state));
                    self.mirror.restore(&state);
                }
                _ if self.is_keyframe(self.unwritten) => tick.keyframe = Some(Delta::whole(&state)),
                _ => {}
            }
            self.written = state;
        }
        self.sink.send(TICK, &encode(&tick))?;
        self.unwritten += 1;
        Ok(())
    }

    fn is_keyframe(&self, tick: u64) -> bool {
        tick.is_multiple_of(self.options.keyframe_ticks)
    }

    pub(super) fn finish(mut self) -> Result<W, Error> {
        self.status()?;
        let last_tick = self.unwritten - 1;
        let is_stored =
            self.world_only || last_tick == self.first_tick || self.is_keyframe(last_tick);
        let keyframe = (self.options.level == Level::Keyframes && !is_stored)
            .then(|| Delta::whole(&self.written));
        self.close(&End { last_tick, keyframe }).map_err(|error| self.fail(error.into()))?;
        Ok(self.sink.output)
    }

    fn close(&mut self, end: &End) -> io::Result<()> {
        self.sink.send(END, &encode(end))?;
        let Some((partial, sync)) = &self.commit else { return Ok(()) };
        sync(&self.sink.output)?;
        partial.commit()
    }
}
