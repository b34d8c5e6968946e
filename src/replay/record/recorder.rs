//! Recording a simulation.

use alloc::vec::Vec;
use core::mem;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use super::draft::set_input;
use super::log::Log;
use crate::game::GameFields;
use crate::id::TaskId;
use crate::replay::rulings::Minutes;
use crate::replay::{Error, Labels, Level, Options};
use crate::sim::{Command, Context, Decision, Event, Sim, Strike, of_hits};
use crate::world::{Explanation, Hits, Query, World};

/// Records a [`Sim`]: step and query it through the recorder, and then [`finish`](Self::finish).
///
/// Each tick is written and flushed when it [ends](Self::end_tick), so a crash leaves a truncated
/// replay of whole ticks. After any error the recording stops, and the game can go on: steps and
/// queries still run.
///
/// # Rollback
/// [With rollback](Options::with_rollback), ticks wait until they are confirmed. Restore the
/// simulation as usual: stepping it again replaces the ticks that were mispredicted. With GGRS,
/// step and end a tick for each `AdvanceFrame`. Once all the requests are handled, confirm
/// `session.confirmed_frame() + 1`, since frame 0 leads to tick 1.
///
/// ```
/// use hitlock::replay::{Options, Recorder, verify};
/// use hitlock::{Command, Rules, Sim, Unit, UnitId, World};
///
/// let (mut sim, mut events) = (Sim::new(World::with_rules(Rules::V2)), Vec::new());
/// let mut recorder = Recorder::new(Vec::new(), &sim, Options::new().with_rollback(true))?;
/// let saved = sim.snapshot();
/// recorder.step(&mut sim, &[], &mut events)?; // a prediction
/// recorder.end_tick(None)?;
///
/// sim.restore(&saved); // the real input has come
/// recorder.step(&mut sim, &[Command::spawn(UnitId::new(1), Unit::point())], &mut events)?;
/// recorder.end_tick(None)?;
/// recorder.confirm(1)?;
/// assert_eq!(verify(&recorder.finish()?[..]).checksum(), Some(sim.checksum()));
/// # Ok::<(), hitlock::replay::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a replay that is not finished is truncated"]
pub struct Recorder<W = File> {
    log: Log<W>,
    /// The tick of the state that the open tick has reached.
    tick: u64,
    /// Whether the open tick has had its step, or needs none.
    has_stepped: bool,
    /// Those that are not yet a tick's.
    inputs: Vec<(u32, Vec<u8>)>,
    minutes: Minutes,
}

impl Recorder<File> {
    /// Records to a file. Until it is finished, `match.hlr` is written as `match.partial.hlr`, or
    /// as `match.partial-2.hlr` if that exists: so a crash leaves its replay, and harms no other.
    ///
    /// # Errors
    /// If the file cannot be written, or an option needs rules 2.
    pub fn create(path: impl AsRef<Path>, sim: &Sim, options: Options) -> Result<Self, Error> {
        Ok(Self::begin(Log::create(path.as_ref(), sim.snapshot(), options, false)?, sim))
    }
}

impl<W: Write> Recorder<W> {
    /// Records to any writer, from the simulation's present tick on.
    ///
    /// # Errors
    /// If the writer fails, or an option needs rules 2.
    pub fn new(output: W, sim: &Sim, options: Options) -> Result<Self, Error> {
        Ok(Self::begin(Log::new(output, sim.snapshot(), options, false)?, sim))
    }

    fn begin(mut log: Log<W>, sim: &Sim) -> Self {
        (log.open.tick.is_first, log.open.tick.checksum) = (true, sim.checksum());
        let minutes = Minutes::default();
        Self { log, tick: sim.tick, has_stepped: true, inputs: Vec::new(), minutes }
    }

    /// Where a [created](Self::create) file is until it is finished.
    pub fn partial_path(&self) -> Option<&Path> {
        self.log.partial_path()
    }

    /// [`Sim::step`], recorded. It first ends the previous tick, if that is still open.
    ///
    /// # Errors
    /// If writing has failed, if a step was taken without the recorder, or if the simulation went
    /// back before a tick that is written. The step is taken all the same.
    pub fn step(
        &mut self,
        sim: &mut Sim,
        commands: &[Command],
        events: &mut Vec<Event>,
    ) -> Result<(), Error> {
        self.step_with(sim, commands, events, |_, _| Decision::Accept)
    }

    /// [`Sim::step_with`], recorded with the handler's decisions.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn step_with(
        &mut self,
        sim: &mut Sim,
        commands: &[Command],
        events: &mut Vec<Event>,
        handler: impl FnMut(&Strike, &World) -> Decision,
    ) -> Result<(), Error> {
        self.record(sim, commands, events, of_hits(handler), None).map(drop)
    }

    /// [`Sim::step_with_context`], recorded with all that the handler decides and does, so that the
    /// replay verifies without the game. The handler's queries are not recorded.
    ///
    /// # Errors
    /// As for [`step`](Self::step). Under rules 1 no step is taken, and the recording goes on.
    pub fn step_with_context(
        &mut self,
        sim: &mut Sim,
        commands: &[Command],
        events: &mut Vec<Event>,
        handler: impl FnMut(&mut Context<'_>) -> Decision,
    ) -> Result<(), Error> {
        sim.world.rules.allow("handler").map_err(Error::usage)?;
        self.record(sim, commands, events, handler, None).map(drop)
    }

    /// [`Sim::step_explained_with_context`], recorded.
    ///
    /// # Errors
    /// As for [`step_with_context`](Self::step_with_context).
    pub fn step_explained_with_context(
        &mut self,
        sim: &mut Sim,
        commands: &[Command],
        events: &mut Vec<Event>,
        handler: impl FnMut(&mut Context<'_>) -> Decision,
        task: TaskId,
    ) -> Result<Option<Explanation>, Error> {
        sim.world.rules.allow("handler").map_err(Error::usage)?;
        self.record(sim, commands, events, handler, Some(task))
    }

    /// Forgets the step just taken and the queries since, for a game that restores the simulation
    /// because its handler failed. It needs no rollback, and does nothing once the tick has ended.
    pub fn cancel_step(&mut self) {
        let open = &mut self.log.open;
        if !self.has_stepped || open.tick.is_first {
            return;
        }
        // The next step replaces the rest.
        open.lists.questions.keep_phase_0();
        let later = mem::replace(&mut self.inputs, mem::take(&mut open.tick.inputs));
        later.into_iter().for_each(|(player, bytes)| set_input(&mut self.inputs, player, bytes));
        (self.tick, self.has_stepped) = (self.tick - 1, false);
    }

    /// Stores a player's input, in bytes of the game's own, so that a match can be
    /// [played back](crate::replay::Playback) through the game's code. It belongs to the next step;
    /// or, if [`end_tick`](Self::end_tick) comes first, to the tick that ends.
    ///
    /// # Errors
    /// Under rules 1. The recording goes on without it.
    pub fn input(&mut self, player: u32, bytes: &[u8]) -> Result<(), Error> {
        self.log.allow("input").map(|()| set_input(&mut self.inputs, player, bytes.into()))
    }

    /// [`World::query`] on the simulation's world, recorded with its result. It may come before
    /// or after the tick's step.
    ///
    /// # Errors
    /// The query's own, which is recorded too.
    pub fn query(&mut self, sim: &Sim, query: &Query, hits: &mut Hits) -> Result<(), crate::Error> {
        self.ask(None, sim, query, hits)
    }

    /// [`query`](Self::query), with a name for tools to show.
    ///
    /// # Errors
    /// The query's own, which is recorded too.
    pub fn named_query(
        &mut self,
        name: &str,
        sim: &Sim,
        query: &Query,
        hits: &mut Hits,
    ) -> Result<(), crate::Error> {
        self.ask(Some(name), sim, query, hits)
    }

    /// Adds names, as for a unit or task that is new in this tick.
    pub fn add_labels(&mut self, labels: Labels) {
        self.log.open.tick.labels.0.extend(labels.0);
    }

    /// Ends the tick, with a checksum of the game's own state if it has one. Queries from here on
    /// belong to the next tick. The next step ends a tick too, but a game with rollback must call
    /// this before it saves its state.
    ///
    /// # Errors
    /// If the recording has stopped, or there has been no step since the last tick ended. That slip
    /// changes nothing.
    pub fn end_tick(&mut self, game_checksum: Option<u64>) -> Result<(), Error> {
        self.end_tick_with(game_checksum, &GameFields::new())
    }

    /// [`end_tick`](Self::end_tick), with the game's own state as named fields. They enter its
    /// checksum, and are stored as changes unless the level is [`Level::Checksums`].
    ///
    /// # Errors
    /// As for `end_tick`. Under rules 1 fields are refused, and the tick stays open.
    pub fn end_tick_with(
        &mut self,
        game_checksum: Option<u64>,
        fields: &GameFields,
    ) -> Result<(), Error> {
        if !fields.is_empty() {
            self.log.allow("game_fields")?;
        }
        if !mem::take(&mut self.has_stepped) {
            self.log.status()?;
            return Err(Error::usage("a tick was ended without a step"));
        }
        for (player, bytes) in self.inputs.drain(..) {
            set_input(&mut self.log.open.tick.inputs, player, bytes);
        }
        self.log.report(game_checksum, fields);
        self.log.push()
    }

    /// With rollback: writes the ticks that have ended, up to and including this one.
    ///
    /// # Errors
    /// If the recording has stopped.
    pub fn confirm(&mut self, tick: u64) -> Result<(), Error> {
        self.log.confirm(tick)
    }

    /// Ends the replay, gives a [created](Self::create) file its name, and gives back the writer.
    /// Ticks that are not confirmed are left out, and so are queries that still await their step.
    ///
    /// # Errors
    /// If the recording has stopped, or writing fails now. The partial file then stays.
    pub fn finish(mut self) -> Result<W, Error> {
        self.close();
        self.log.finish()
    }

    fn ask(
        &mut self,
        name: Option<&str>,
        sim: &Sim,
        query: &Query,
        hits: &mut Hits,
    ) -> Result<(), crate::Error> {
        self.follow(sim);
        let result = sim.world.query(query, hits);
        let phase = u64::from(self.has_stepped && !self.log.open.tick.is_first);
        self.log.open.lists.questions.add(name, phase, query, result.is_err(), hits);
        result
    }

    fn record(
        &mut self,
        sim: &mut Sim,
        commands: &[Command],
        events: &mut Vec<Event>,
        mut handler: impl FnMut(&mut Context<'_>) -> Decision,
        watched: Option<TaskId>,
    ) -> Result<Option<Explanation>, Error> {
        self.close();
        self.follow(sim);
        let status = self.log.rewind(sim.tick).map(drop);
        let mut noted = |context: &mut Context<'_>| {
            let decision = handler(context);
            self.minutes.note(context, decision);
            decision
        };
        let account = sim.play(commands, events, &mut noted, watched);
        let (rulings, inputs) = (self.minutes.close(), mem::take(&mut self.inputs));
        status.inspect_err(|_| self.log.open.clear())?;
        (self.tick, self.has_stepped) = (sim.tick, true);
        let open = &mut self.log.open;
        (open.tick.checksum, open.tick.rulings, open.tick.inputs) =
            (sim.checksum(), rulings, inputs);
        open.lists.orders.set(commands);
        open.tick.events.clone_from(events);
        // Any tick may be the last, whose state is stored.
        open.has_state = self.log.writer.level != Level::Checksums;
        if open.has_state {
            sim.save(&mut open.state);
        }
        Ok(account.map(|account| account.explanation))
    }

    /// If the simulation has been restored, what was asked of the state that it left is void.
    fn follow(&mut self, sim: &Sim) {
        if self.tick != sim.tick {
            self.close();
            self.tick = sim.tick;
            self.log.open.lists.questions.clear();
        }
    }

    /// Ends the open tick, if it has had its step. The log keeps any failure.
    fn close(&mut self) {
        if !mem::take(&mut self.has_stepped) {
            return;
        }
        let open = &mut self.log.open;
        if self.log.rollback && open.tick.is_first {
            // The game has not ended this tick, so what came before its first step is rolled
            // back with that.
            let later = (mem::take(&mut open.lists.questions), mem::take(&mut open.tick.labels));
            _ = self.log.push();
            (self.log.open.lists.questions, self.log.open.tick.labels) = later;
        } else {
            _ = self.log.push();
        }
    }
}
