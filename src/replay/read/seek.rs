//! Going to a tick without playing all that came before.

use alloc::format;
use alloc::vec::Vec;
use std::io::{Read, Seek};

use super::Reader;
use super::reader::{NO_TICK, ReadState};
use crate::replay::error::ensure;
use crate::replay::wire::{END, Format, Position, STATE, TICK, TickCodec};
use crate::replay::{Error, Level};
use crate::sim::{Sim, Snapshot};

/// The most keyframes that a reader remembers. Those between are found by reading on.
const MOST_KEYFRAMES: usize = 4096;

/// The tick of a keyframe, and where its message is.
type KeyframePosition = (u64, Position);

/// Where the keyframes are, as far as seeking has come. The file holds no such list, since one
/// that was cut short would have lost it.
#[derive(Debug)]
pub(super) struct Index {
    first_state: Position,
    /// By tick, each at least `stride` after the one before.
    keyframes: Vec<KeyframePosition>,
    stride: u64,
}

impl Index {
    pub(super) const fn new(first_state: Position) -> Self {
        Self { first_state, keyframes: Vec::new(), stride: 1 }
    }

    fn note(&mut self, keyframe: KeyframePosition) {
        if self.keyframes.last().is_none_or(|last| keyframe.0 >= last.0 + self.stride) {
            self.keyframes.push(keyframe);
        }
        if self.keyframes.len() == MOST_KEYFRAMES {
            self.keyframes = self.keyframes.iter().copied().step_by(2).collect();
            let span = keyframe.0 - self.keyframes[0].0;
            self.stride = span / self.keyframes.len() as u64;
        }
    }

    fn before(&self, tick: u64) -> Option<KeyframePosition> {
        self.keyframes[..self.keyframes.partition_point(|known| known.0 < tick)].last().copied()
    }
}

/// A place between two ticks of a replay, to [come back to](Reader::go_to). It takes about as much
/// memory as a state.
#[derive(Clone, Debug)]
pub struct Bookmark {
    /// That of the message that was read ahead.
    position: Position,
    ahead: Option<Result<u8, Error>>,
    state: ReadState,
    stored: Option<Snapshot>,
}

impl<R: Read> Reader<R> {
    /// The place after the tick just read. With a [snapshot](Sim::snapshot) beside it, it is a
    /// keyframe of one's own.
    pub fn bookmark(&self) -> Bookmark {
        let is_current = self.stored.tick == self.state.last_tick.unwrap_or(self.start.tick);
        Bookmark {
            position: self.source.position,
            ahead: self.ahead.clone(),
            state: self.state.clone(),
            stored: is_current.then(|| self.stored.snapshot()),
        }
    }
}

impl<R: Read + Seek> Reader<R> {
    /// Goes to a bookmark from any reader of the same replay. The labels stay as they are.
    ///
    /// # Errors
    /// If the input cannot seek.
    pub fn go_to(&mut self, bookmark: &Bookmark) -> Result<(), Error> {
        self.ahead = match &bookmark.ahead {
            Some(Ok(_)) => {
                Some(self.source.go_to(bookmark.position).map(|()| self.source.receive())?)
            }
            ended => ended.clone(),
        };
        self.state.clone_from(&bookmark.state);
        match &bookmark.stored {
            Some(stored) => self.stored.restore(stored),
            None => self.stored.tick = NO_TICK,
        }
        Ok(())
    }

    /// Goes forward or back, so that this tick is the next to be read, and gives the simulation to
    /// [play](crate::replay::Tick::play) it on.
    ///
    /// It plays only the ticks since the last keyframe. To find that, it checks the bytes that no
    /// earlier seek has passed, and decodes them only in format 1. Memory does not grow with the
    /// replay's length. The [labels](Self::labels) are then at least the first ones, and those of
    /// the units and tasks that are there.
    ///
    /// ```no_run
    /// let mut reader = hitlock::replay::Reader::open("match.hlr")?;
    /// let mut sim = reader.seek(54_000)?;
    /// reader.next().unwrap()?.play(&mut sim, &mut Vec::new());
    /// assert_eq!(sim.tick(), 54_000);
    /// # Ok::<(), hitlock::replay::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the replay has no such tick, or is cut or damaged before the end of it. The reader is then
    /// where it was.
    pub fn seek(&mut self, tick: u64) -> Result<Sim, Error> {
        if tick < self.start.tick {
            return Err(no_tick(tick, format!("starts at tick {}", self.start.tick)));
        }
        let before = self.bookmark();
        let found = self.find_keyframe(tick).and_then(|from| self.play_up_to(from, tick));
        found.or_else(|error| self.go_to(&before).and(Err(error)))
    }

    /// Passes over the messages up to a tick's own, and gives the last keyframe before it.
    fn find_keyframe(&mut self, wanted: u64) -> Result<Option<KeyframePosition>, Error> {
        let mut found = self.index.before(wanted);
        let mut last = found.map(|(tick, _)| tick);
        self.source.go_to(found.map_or(self.index.first_state, |(_, position)| position))?;
        self.source.receive()?;
        loop {
            let is_keyframe = match self.source.receive().map_err(|error| error.after(last))? {
                TICK => {
                    last = Some(last.map_or(self.start.tick, |last| last + 1));
                    if last == Some(wanted) {
                        return Ok(found);
                    }
                    self.source.header.format == Format::One && self.has_keyframe()?
                }
                STATE if self.source.header.format == Format::Two => true,
                END if last.is_some() => {
                    return Err(no_tick(wanted, format!("ends with tick {}", last.unwrap_or(0))));
                }
                other => return Err(self.source.unexpected(other).after(last)),
            };
            if let Some(tick) = last.filter(|_| is_keyframe) {
                found = Some((tick, self.source.position));
                self.index.note((tick, self.source.position));
            }
        }
    }

    /// Whether a tick of format 1 holds a keyframe. That does not repeat names, so they are gathered.
    fn has_keyframe(&mut self) -> Result<bool, Error> {
        let tick = self.source.decode_with(|input| TickCodec::default().decode(input))?;
        if self.gathers_labels {
            self.labels.extend(&tick.labels);
        }
        Ok(tick.keyframe.is_some())
    }

    fn play_up_to(&mut self, from: Option<KeyframePosition>, wanted: u64) -> Result<Sim, Error> {
        self.begin_at(from)?;
        let (mut sim, mut events) = (self.stored.clone(), Vec::new());
        // Changes that are stored need not be computed.
        let plays = self.level() != Level::Changes;
        while self.next_tick() < wanted {
            if self.source.header.format == Format::Two {
                self.prune_labels(plays.then_some(&sim));
            }
            let tick = self.next().ok_or_else(|| no_tick(wanted, "has changed"))??;
            if plays {
                tick.play(&mut sim, &mut events);
            }
        }
        Ok(if plays { sim } else { self.stored.clone() })
    }

    /// Takes up a keyframe, or with `None` the first state.
    fn begin_at(&mut self, from: Option<KeyframePosition>) -> Result<(), Error> {
        self.source.go_to(from.map_or(self.index.first_state, |(_, position)| position))?;
        let tag = self.source.receive()?;
        self.state = ReadState::default();
        if tag == TICK {
            let before = from.and_then(|(tick, _)| tick.checked_sub(1));
            self.state.last_tick = before.filter(|&before| before >= self.start.tick);
            return self.read_tick().map(drop);
        }
        self.state.last_tick = from.map(|(tick, _)| tick);
        let keyframe = self.read_keyframe()?;
        ensure(from.is_none_or(|(tick, _)| tick == keyframe.tick), "a keyframe is out of place")?;
        if self.source.header.format == Format::Two && self.gathers_labels {
            self.labels.clone_from(&self.opening.labels);
            self.labels.extend(&keyframe.labels);
        }
        self.ahead = Some(self.source.receive());
        Ok(())
    }
}

fn no_tick(tick: u64, why: impl core::fmt::Display) -> Error {
    Error::usage(format_args!("there is no tick {tick}: the replay {why}"))
}
