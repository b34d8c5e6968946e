//! Reading a replay, tick by tick.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use crate::replay::delta::Delta;
use crate::replay::error::ensure;
use crate::replay::frame::{END, FileKind, Header, OPENING, STATE, Source, TICK, unexpected};
use crate::replay::wire::{End, Opening, decode};
use crate::replay::{Error, Labels, Level, Tick};
use crate::sim::{Event, Sim, Snapshot};
use crate::world::Rules;

/// Reads a replay as an iterator of [`Tick`]s, and checks every byte. It simulates nothing.
///
/// A damaged or truncated replay gives all its good ticks, then one error, and then no more.
///
/// ```no_run
/// let mut reader = hitlock::replay::Reader::open("match.hlr")?;
/// let (mut sim, mut events) = (reader.start(), Vec::new());
/// for tick in &mut reader {
///     tick?.play(&mut sim, &mut events);
///     println!("tick {}: {events:?}", sim.tick());
/// }
/// # Ok::<(), hitlock::replay::Error>(())
/// ```
#[derive(Debug)]
pub struct Reader<R = File> {
    source: Source<BufReader<R>>,
    header: Header,
    opening: Opening,
    start: Snapshot,
    /// The latest state that the replay stores.
    stored: Sim,
    last_tick: Option<u64>,
    /// The tag of the message that has been read ahead, since the end holds the last tick's state.
    /// `None` once all has been said.
    ahead: Option<Result<u8, Error>>,
    /// Labels can grow with the length of the match.
    pub(crate) gathers_labels: bool,
}

impl Reader<File> {
    /// Opens a file.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::new(File::open(path)?)
    }
}

impl<R: Read> Reader<R> {
    /// Reads as far as the first state. The input need not be buffered.
    ///
    /// # Errors
    /// If it is no replay, is newer than this build, or cannot be read that far.
    pub fn new(input: R) -> Result<Self, Error> {
        let (mut source, header) = Source::new(BufReader::new(input), FileKind::Replay)?;
        let opening: Opening = decode(source.expect(OPENING)?)?;
        let (tick, state): (u64, Delta) = decode(source.expect(STATE)?)?;
        let stored = state.to_sim(header.rules, tick)?;
        ensure(!opening.world_only || stored.tasks.is_empty(), "a world alone has no tasks")?;
        let (start, ahead) = (stored.snapshot(), Some(source.receive()));
        Ok(Self {
            source,
            header,
            opening,
            start,
            stored,
            last_tick: None,
            ahead,
            gathers_labels: true,
        })
    }

    /// The version of its bytes.
    pub const fn format(&self) -> u32 {
        self.header.format
    }

    /// The rules that it was played by.
    pub const fn rules(&self) -> Rules {
        self.header.rules
    }

    /// The game's own [content version](crate::replay::Options::with_content).
    pub const fn content(&self) -> u64 {
        self.header.content
    }

    /// How much state it stores.
    pub const fn level(&self) -> Level {
        if self.opening.world_only { Level::Changes } else { self.opening.level }
    }

    /// Whether a [`WorldRecorder`](crate::replay::WorldRecorder) made it. It then has no commands or events.
    pub const fn is_world_only(&self) -> bool {
        self.opening.world_only
    }

    /// The names given so far.
    pub const fn labels(&self) -> &Labels {
        &self.opening.labels
    }

    /// A new simulation in the first state, to [play](Tick::play) the ticks on.
    pub fn start(&self) -> Sim {
        Sim::from(&self.start)
    }

    /// The state after the tick just read, as the recording machine had it, if that is stored.
    pub fn stored_state(&self) -> Option<&Sim> {
        (Some(self.stored.tick) == self.last_tick).then_some(&self.stored)
    }

    fn read_tick(&mut self) -> Result<Tick, Error> {
        let mut tick = Tick {
            number: self.last_tick.map_or(self.start.tick, |last| last + 1),
            is_first: self.last_tick.is_none(),
            world_only: self.opening.world_only,
            ..decode(&self.source.message)?
        };
        check_parts(&tick, self.opening.level)?;
        self.store(&tick).inspect_err(|_| self.stored.tick = u64::MAX)?;
        self.last_tick = Some(tick.number);
        if self.gathers_labels {
            self.opening.labels.0.extend(tick.labels.0.clone());
        }
        if tick.is_first {
            tick.keyframe = Some(Delta::whole(&self.start));
        }
        self.ahead = match self.source.receive() {
            Ok(END) => self.read_end(&mut tick).err().map(Err),
            other => Some(other),
        };
        Ok(tick)
    }

    fn store(&mut self, tick: &Tick) -> Result<(), Error> {
        if let Some(keyframe) = &tick.keyframe {
            self.stored = keyframe.to_sim(self.header.rules, tick.number)?;
        } else if tick.world_only || tick.changes.is_some() {
            self.stored.tick = tick.number;
        }
        tick.edits
            .iter()
            .chain(&tick.changes)
            .try_for_each(|delta| delta.apply(&mut self.stored))?;
        ensure(!tick.world_only || self.stored.tasks.is_empty(), "a world alone has no tasks")
    }

    fn read_end(&mut self, last: &mut Tick) -> Result<(), Error> {
        let End { last_tick, keyframe } = decode(&self.source.message)?;
        ensure(last_tick == last.number, format_args!("its end is that of tick {last_tick}"))?;
        if let Some(keyframe) = keyframe {
            ensure(self.stored_state().is_none(), "the last state is stored twice")?;
            self.stored = keyframe.to_sim(self.header.rules, last_tick)?;
            last.keyframe = Some(keyframe);
        }
        self.source.expect_no_more()
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Tick, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let tick = self.ahead.take()?.and_then(|tag| match tag {
            TICK => self.read_tick(),
            other => Err(unexpected(other)),
        });
        Some(tick.map_err(|error| error.after(self.last_tick)))
    }
}

/// Checks that a tick has the parts that its place in this kind of replay calls for.
fn check_parts(tick: &Tick, level: Level) -> Result<(), Error> {
    let is_step = !tick.is_first && !tick.world_only;
    let has_step =
        !(tick.commands.is_empty() && tick.decisions.is_empty() && tick.events.is_empty());
    let fits = (is_step || !has_step)
        && (tick.edits.is_empty() || tick.world_only && !tick.is_first)
        && tick.changes.is_some() == (is_step && level == Level::Changes)
        && (tick.keyframe.is_none() || is_step && level == Level::Keyframes);
    ensure(fits, "a tick's parts do not suit this kind of replay")?;
    let is_stray = |event: &Event| matches!(event, Event::Refused { command, .. } if *command >= tick.commands.len());
    ensure(!tick.events.iter().any(is_stray), "a refusal is of no command")?;
    let phases = tick.queries.iter().map(|query| query.phase);
    ensure(phases.chain([tick.phases()]).is_sorted(), "a tick's queries are out of order")
}
