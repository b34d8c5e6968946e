//! Reading a replay, tick by tick.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::seek::Index;
use crate::game::GameFields;
use crate::replay::budget::state_bytes;
use crate::replay::delta::Delta;
use crate::replay::error::ensure;
use crate::replay::field_changes::FieldChange;
use crate::replay::wire::{
    END, End, FileKind, Format, Keyframe, OPENING, Opening, STATE, Source, TICK, TickCodec,
};
use crate::replay::{Budget, Error, Labels, Level, Tick};
use crate::sim::{Event, Sim, Snapshot};
use crate::world::Rules;

/// The tick of a stored state that is not to be used. No state has it.
pub(super) const NO_TICK: u64 = u64::MAX;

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
pub struct Reader<R: ?Sized = File> {
    pub(crate) budget: Budget,
    pub(super) opening: Opening,
    pub(super) start: Snapshot,
    /// The latest state that the replay stores.
    pub(super) stored: Sim,
    pub(super) state: ReadState,
    /// The tag of the message that has been read ahead, since a tick's state may follow it.
    /// `None` once all has been said.
    pub(super) ahead: Option<Result<u8, Error>>,
    pub(super) labels: Labels,
    /// Labels can grow with the length of the match.
    pub(crate) gathers_labels: bool,
    pub(super) index: Index,
    pub(crate) source: Source<R>,
}

/// What the next tick is read against, beside the stored state.
#[derive(Clone, Debug, Default)]
pub(super) struct ReadState {
    pub(super) last_tick: Option<u64>,
    codec: TickCodec,
    /// As they were last reported.
    fields: GameFields,
    /// Whether that was in the last tick.
    has_fields: bool,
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
    /// Reads as far as the first state, with the default [`Budget`]. The input need not be buffered.
    ///
    /// # Errors
    /// If it is no replay, is newer than this build, or cannot be read that far.
    pub fn new(input: R) -> Result<Self, Error> {
        Self::with_budget(input, Budget::new())
    }

    /// [`new`](Self::new), with the budget that a [`Playback`](crate::replay::Playback) or a
    /// [`diff`](crate::replay::diff) of it is to keep. By itself a reader limits only the memory of
    /// each tick and keyframe.
    ///
    /// # Errors
    /// As for `new`.
    pub fn with_budget(input: R, budget: Budget) -> Result<Self, Error> {
        // The lists of a decoded message grow by doubling, and some are copied.
        let mut source = Source::new(input, FileKind::REPLAY, budget.memory_bytes / 4)?;
        let opening: Opening = source.expect(OPENING)?.decode()?;
        source.expect(STATE)?;
        let mut reader = Self {
            index: Index::new(source.position),
            source,
            budget,
            labels: opening.labels.clone(),
            opening,
            start: Snapshot::empty(),
            stored: Sim::default(),
            state: ReadState::default(),
            ahead: None,
            gathers_labels: true,
        };
        reader.read_keyframe()?;
        (reader.start, reader.ahead) = (reader.stored.snapshot(), Some(reader.source.receive()));
        Ok(reader)
    }
}

impl<R: Read + ?Sized> Reader<R> {
    /// The version of its bytes.
    pub const fn format(&self) -> u32 {
        self.source.header.format as u32
    }

    /// The rules that it was played by.
    pub const fn rules(&self) -> Rules {
        self.source.header.rules
    }

    /// The game's own [content version](crate::replay::Options::with_content).
    pub const fn content(&self) -> u64 {
        self.source.header.content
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
        &self.labels
    }

    /// The game's own [header](crate::replay::Options::with_game_header). It may be empty.
    pub fn game_header(&self) -> &[u8] {
        &self.opening.game_header
    }

    /// A new simulation in the first state, to [play](Tick::play) the ticks on.
    pub fn start(&self) -> Sim {
        Sim::from(&self.start)
    }

    /// The state after the tick just read, as the recording machine had it, if that is stored.
    pub fn stored_state(&self) -> Option<&Sim> {
        (Some(self.stored.tick) == self.state.last_tick).then_some(&self.stored)
    }

    /// The game's fields after the tick just read, if it reported them and they are stored.
    pub fn game_fields(&self) -> Option<&GameFields> {
        self.state.has_fields.then_some(&self.state.fields)
    }

    pub(super) fn next_tick(&self) -> u64 {
        self.state.last_tick.map_or(self.start.tick, |last| last + 1)
    }

    /// About how much memory it keeps from tick to tick.
    pub(crate) fn kept_bytes(&self) -> usize {
        let ReadState { codec, fields, .. } = &self.state;
        state_bytes(&self.stored) + codec.bytes() + fields.bytes() + self.labels.bytes()
    }

    /// Keeps the names from growing with the match: forgets those of what is no longer in `sim`,
    /// or without one in the stored state.
    pub(crate) fn prune_labels(&mut self, sim: Option<&Sim>) {
        let (first, sim) = (&self.opening.labels, sim.unwrap_or(&self.stored));
        let present = first.0.len() + sim.world.len() + sim.tasks().len();
        if self.gathers_labels && self.labels.outnumber(present) {
            self.labels.keep_in_use(first, sim);
        }
    }

    /// Takes up the state in the message at hand, as if nothing had come before it.
    pub(super) fn read_keyframe(&mut self) -> Result<Keyframe, Error> {
        let keyframe: Keyframe = self.source.decode()?;
        let stored = keyframe.state.to_sim(self.rules(), keyframe.tick)?;
        ensure(
            !self.opening.world_only || keyframe.state.tasks.is_empty(),
            "a world alone has no tasks",
        )?;
        let (codec, mut fields) = (TickCodec::at(&keyframe)?, GameFields::new());
        FieldChange::apply_all(&keyframe.game_fields, &mut fields)?;
        (self.stored, self.state.codec, self.state.fields) = (stored, codec, fields);
        Ok(keyframe)
    }

    pub(super) fn read_tick(&mut self) -> Result<Tick, Error> {
        self.state.has_fields = false;
        let mut tick = Tick {
            number: self.next_tick(),
            is_first: self.state.last_tick.is_none(),
            world_only: self.opening.world_only,
            ..self.source.decode_with(|input| self.state.codec.decode(input))?
        };
        check_parts(&tick, self.level())?;
        self.store(&tick).inspect_err(|_| self.stored.tick = NO_TICK)?;
        self.state.last_tick = Some(tick.number);
        self.state.has_fields = tick.fields_checksum.is_some() && self.level() != Level::Checksums;
        if self.gathers_labels {
            self.labels.extend(&tick.labels);
        }
        if tick.is_first {
            tick.keyframe = Some(Delta::whole(&self.start));
        }
        self.ahead = self.read_ahead(&mut tick).transpose();
        Ok(tick)
    }

    fn store(&mut self, tick: &Tick) -> Result<(), Error> {
        FieldChange::apply_all(&tick.field_changes, &mut self.state.fields)?;
        if let Some(keyframe) = &tick.keyframe {
            self.stored = keyframe.to_sim(self.rules(), tick.number)?;
        } else if tick.world_only || tick.changes.is_some() {
            self.stored.tick = tick.number;
        }
        tick.edits
            .iter()
            .chain(&tick.changes)
            .try_for_each(|delta| delta.apply(&mut self.stored))?;
        ensure(!tick.world_only || self.stored.tasks().len() == 0, "a world alone has no tasks")
    }

    /// Reads the state that may follow a tick, and gives the tag after it unless that is the end's.
    fn read_ahead(&mut self, tick: &mut Tick) -> Result<Option<u8>, Error> {
        let mut tag = self.source.receive()?;
        if tag == STATE && self.source.header.format == Format::Two {
            ensure(
                !tick.is_first && self.level() != Level::Checksums,
                "a keyframe is out of place",
            )?;
            tick.keyframe = Some(self.read_later_keyframe(tick.number)?);
            tag = self.source.receive()?;
        }
        if tag == END { self.read_end(tick).map(|()| None) } else { Ok(Some(tag)) }
    }

    /// A reader that seeks must find in it what one that reads on has pieced together.
    fn read_later_keyframe(&mut self, tick: u64) -> Result<Delta, Error> {
        let checksums = |reader: &Self| {
            let state = (reader.level() == Level::Changes).then(|| reader.stored.checksum());
            (reader.stored.tick, state, reader.state.fields.checksum())
        };
        let (_, state, fields) = checksums(self);
        let keyframe = self.read_keyframe()?;
        if checksums(self) != (tick, state, fields) {
            (self.stored.tick, self.state.has_fields) = (NO_TICK, false);
            return Err(Error::invalid("a keyframe does not agree with the ticks before it"));
        }
        Ok(keyframe.state)
    }

    fn read_end(&mut self, last: &mut Tick) -> Result<(), Error> {
        let End { last_tick, keyframe } = self.source.decode()?;
        ensure(last_tick == last.number, format_args!("its end is that of tick {last_tick}"))?;
        if let Some(keyframe) = keyframe {
            ensure(self.stored_state().is_none(), "the last state is stored twice")?;
            self.stored = keyframe.to_sim(self.rules(), last_tick)?;
            last.keyframe = Some(keyframe);
        }
        self.source.expect_no_more()
    }
}

impl<R: Read + ?Sized> Iterator for Reader<R> {
    type Item = Result<Tick, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let tick = self.ahead.take()?.and_then(|tag| match tag {
            TICK => self.read_tick(),
            other => Err(self.source.unexpected(other)),
        });
        Some(tick.map_err(|error| error.after(self.state.last_tick)))
    }
}

/// Checks that a tick has the parts that its place in this kind of replay calls for.
fn check_parts(tick: &Tick, level: Level) -> Result<(), Error> {
    let is_step = tick.has_step();
    let has_step =
        !(tick.commands.is_empty() && tick.decisions.is_empty() && tick.events.is_empty());
    let fits = (is_step || !has_step)
        && (tick.edits.is_empty() || tick.world_only && !tick.is_first)
        && tick.changes.is_some() == (is_step && level == Level::Changes)
        && (tick.keyframe.is_none() || is_step && level == Level::Keyframes)
        && (tick.field_changes.is_empty()
            || tick.fields_checksum.is_some() && level != Level::Checksums);
    ensure(fits, "a tick's parts do not suit this kind of replay")?;
    let is_stray = |event: &Event| matches!(event, Event::Refused { command, .. } if *command >= tick.commands.len());
    ensure(!tick.events.iter().any(is_stray), "a refusal is of no command")?;
    let phases = tick.queries.iter().map(|query| query.phase);
    ensure(phases.chain([tick.phases()]).is_sorted(), "a tick's queries are out of order")
}
