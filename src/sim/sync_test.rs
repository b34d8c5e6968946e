//! A check, on one machine, that rolling back and playing again changes nothing.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::fmt;

use super::{Command, Event, Sim, Snapshot};
use crate::game::{Disagreement, GameFields};
use crate::id::UnitId;
use crate::printable::printable;

/// Plays each tick, then rolls back some ticks, plays them again and compares.
///
/// For commands alone, use [`step`](Self::step). To test a whole game, use
/// [`step_game`](Self::step_game), where `G` is the game's own state and `I` one tick's input:
/// that finds state which the game forgot to save, and [names it](Self::with_fields).
///
/// ```
/// use hitlock::{Sim, SyncTest, World};
///
/// let mut sim = Sim::new(World::new());
/// let (mut test, mut events) = (SyncTest::new(8), Vec::new());
/// for _ in 0..100 {
///     test.step(&mut sim, &[], &mut events)?;
/// }
/// # Ok::<(), hitlock::SyncError>(())
/// ```
#[derive(Clone, Debug)]
pub struct SyncTest<G = (), I = Vec<Command>> {
    depth_ticks: usize,
    frames: VecDeque<Frame<G, I>>,
    replayed: Vec<Event>,
    report: Option<fn(&G, &mut GameFields)>,
}

/// One tick as it was first played.
#[derive(Clone, Debug)]
struct Frame<G, I> {
    before: (Snapshot, G),
    input: I,
    events: Vec<Event>,
    after: (u64, G),
    fields: GameFields,
}

/// A tick that came out differently when it was played again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyncError {
    tick: u64,
    rolled_back_to: u64,
    part: &'static str,
    field: Option<Box<Disagreement>>,
}

impl SyncError {
    /// The first tick that differed.
    pub const fn tick(&self) -> u64 {
        self.tick
    }

    /// The name of the first of the [game's fields](SyncTest::with_fields) that differed.
    pub fn field(&self) -> Option<&str> {
        self.field.as_ref().map(|field| &field.name[..])
    }

    /// The unit that has that field, unless it is the match's.
    pub fn unit(&self) -> Option<UnitId> {
        self.field.as_ref()?.unit
    }
}

impl fmt::Display for SyncError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tick, rolled_back_to, part, field } = self;
        write!(
            f,
            "desync at tick {tick}: {part} changed after a rollback to tick {rolled_back_to}"
        )?;
        let Some(Disagreement { unit, name, values: [first, second] }) = field.as_deref() else {
            return Ok(());
        };
        write!(f, "; tick {tick}")?;
        unit.map_or(Ok(()), |id| write!(f, ", unit {id}"))?;
        write!(f, ", {}: {first} against {second}", printable(name))
    }
}

impl core::error::Error for SyncError {}

impl<G: Clone + PartialEq, I> SyncTest<G, I> {
    /// A test that rolls back `depth_ticks` at every tick. It keeps that many snapshots.
    pub const fn new(depth_ticks: usize) -> Self {
        Self { depth_ticks, frames: VecDeque::new(), replayed: Vec::new(), report: None }
    }

    /// Also compares the fields that `report` sets after each play of a tick, so that an error
    /// names the one that differs, with its first value against its second.
    ///
    /// ```
    /// # #[derive(Clone, PartialEq)] struct Game { score: u32 }
    /// let test = hitlock::SyncTest::<Game, ()>::new(8).with_fields(|game, fields| {
    ///     fields.game().set("score", game.score);
    /// });
    /// ```
    #[must_use]
    pub fn with_fields(self, report: fn(&G, &mut GameFields)) -> Self {
        // The ticks so far were not reported, and could not be compared.
        Self { report: Some(report), frames: VecDeque::new(), ..self }
    }

    fn fields(&self, game: &G) -> GameFields {
        let mut fields = GameFields::new();
        self.report.inspect(|report| report(game, &mut fields));
        fields
    }

    /// Plays one tick by calling `play`, which must take one step of the simulation into the
    /// events that it is given. Then it rolls back and calls `play` again for each tick.
    ///
    /// # Errors
    /// If the events, the checksum, the game's state or its fields differ. Both states are then those of the
    /// second play of the tick that differed.
    pub fn step_game(
        &mut self,
        sim: &mut Sim,
        game: &mut G,
        input: I,
        events: &mut Vec<Event>,
        mut play: impl FnMut(&mut Sim, &mut G, &I, &mut Vec<Event>),
    ) -> Result<(), SyncError> {
        if self.depth_ticks == 0 {
            play(sim, game, &input, events);
            return Ok(());
        }
        let oldest =
            if self.frames.len() == self.depth_ticks { self.frames.pop_front() } else { None };
        let mut before =
            (oldest.map_or_else(Snapshot::empty, |frame| frame.before.0), game.clone());
        sim.save(&mut before.0);
        play(sim, game, &input, events);
        self.frames.push_back(Frame {
            before,
            input,
            events: events.clone(),
            after: (sim.checksum(), game.clone()),
            fields: self.fields(game),
        });

        let (snapshot, saved_game) = &self.frames[0].before;
        sim.restore(snapshot);
        game.clone_from(saved_game);
        for frame in &self.frames {
            play(sim, game, &frame.input, &mut self.replayed);
            let field = frame.fields.first_difference(&self.fields(game)).map(Box::new);
            let parts = [
                ("the events", self.replayed == frame.events),
                ("the checksum", sim.checksum() == frame.after.0),
                ("the game's state", *game == frame.after.1 && field.is_none()),
            ];
            if let Some((part, _)) = parts.into_iter().find(|(_, same)| !same) {
                return Err(SyncError {
                    tick: frame.before.0.tick + 1,
                    rolled_back_to: snapshot.tick,
                    part,
                    field,
                });
            }
        }
        Ok(())
    }
}

impl SyncTest {
    /// [`Sim::step`], followed by the rollback.
    ///
    /// # Errors
    /// If the events or the checksum differ.
    pub fn step(
        &mut self,
        sim: &mut Sim,
        commands: &[Command],
        events: &mut Vec<Event>,
    ) -> Result<(), SyncError> {
        self.step_game(sim, &mut (), commands.to_vec(), events, |sim, (), commands, events| {
            sim.step(commands, events)
        })
    }
}
