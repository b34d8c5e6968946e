//! Recording a simulation.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::mem;
use std::fs::File;
use std::io::Write;

use super::log::Log;
use crate::game::GameFields;
use crate::replay::decisions::DecisionLog;
use crate::replay::wire::CommandLog;
use crate::replay::{Error, ErrorKind, Level, Options};
use crate::sim::{Command, Context, Decision, Event, Sim, Snapshot, Step, Strike, of_hits};
use crate::world::{Explanation, Hits, JournalPosition, Query, World};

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
/// use hitlock::{Command, Sim, Unit, UnitId, World};
///
/// let (mut sim, mut events) = (Sim::new(World::new()), Vec::new());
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
    /// The [stamp] of the simulation as it was last seen.
    seen: (u64, JournalPosition),
    /// Those of the step that is being taken, which may yet fail.
    commands: CommandLog,
    decisions: DecisionLog,
}

/// It changes if a simulation is stepped, restored or replaced. Only then need its state be checked.
#[inline]
fn stamp(sim: &Sim) -> (u64, JournalPosition) {
    (sim.tick, sim.world.store.journal.position())
}

shared_calls!(Recorder of sim: Sim);

impl<W: Write> Recorder<W> {
    /// Records to any writer, from the simulation's present tick on.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn new(output: W, sim: &Sim, options: Options) -> Result<Self, Error> {
        let mut log = Log::new(output, sim, options, false)?;
        (log.open.tick.is_first, log.open.tick.checksum) = (true, sim.checksum());
        log.has_stepped = true;
        Ok(Self {
            log,
            seen: stamp(sim),
            commands: CommandLog::default(),
            decisions: DecisionLog::default(),
        })
    }

    /// [`Sim::run`], recorded with all that the handler decides and does, so that the replay
    /// verifies without the game. The handler's queries are not recorded. It also ends the previous
    /// tick, if that is still open.
    ///
    /// # Errors
    /// [`ErrorKind::HandlerFailed`] if the handler [fails](Context::fail). No step is then taken,
    /// and the recording is as it was: the inputs and queries so far await the next step.
    ///
    /// With any other error the step is taken, and the recording has stopped: writing has failed,
    /// too many ticks wait to be confirmed, or the simulation is not in a state that was recorded
    /// and can be gone on from.
    pub fn run(
        &mut self,
        sim: &mut Sim,
        step: Step<'_>,
        events: &mut Vec<Event>,
    ) -> Result<Option<Explanation>, Error> {
        self.follow(sim);
        let Step { commands, handler, .. } = step;
        // Now, since afterwards they would push the world out of the cache, ahead of the queries.
        self.commands.set(commands);
        let mut noted = handler.map(|handler| {
            |context: &mut Context<'_>| {
                let decision = handler(context);
                self.decisions.note(context, decision);
                decision
            }
        });
        let outcome = sim.run(Step { handler: noted.as_mut().map(|own| own as _), ..step }, events);
        let decisions = self.decisions.take();
        let (before, _) = mem::replace(&mut self.seen, stamp(sim));
        let explanation =
            outcome.map_err(|error| Error::new(ErrorKind::HandlerFailed, error.to_string()))?;
        self.log.close();
        let inputs = mem::take(&mut self.log.inputs);
        if let Err(error) = self.log.rewind(before) {
            self.log.open.clear();
            return Err(self.log.fail(error));
        }
        self.log.has_stepped = true;
        let open = &mut self.log.open;
        (open.tick.checksum, open.tick.decisions, open.tick.inputs) =
            (sim.checksum(), decisions, inputs);
        mem::swap(&mut open.logs.command_log, &mut self.commands);
        open.tick.events.clone_from(events);
        // Any tick may be the last, whose state is stored.
        open.has_state = self.log.writer.level != Level::Checksums;
        if open.has_state {
            sim.save(&mut open.state);
        }
        Ok(explanation)
    }

    /// [`Sim::step`], recorded.
    ///
    /// # Errors
    /// As for [`run`](Self::run). The step is taken all the same.
    pub fn step(
        &mut self,
        sim: &mut Sim,
        commands: &[Command],
        events: &mut Vec<Event>,
    ) -> Result<(), Error> {
        self.run(sim, Step::new(commands), events).map(drop)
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
        self.run(sim, Step::new(commands).decided_by(&mut of_hits(handler)), events).map(drop)
    }

    /// Ends the tick, with a checksum of the game's own state if it has one. Queries from here on
    /// belong to the next tick. The next step ends a tick too, but a game with rollback must call
    /// this before it saves its state.
    ///
    /// # Errors
    /// If the recording has stopped, or now does because too many ticks
    /// [wait to be confirmed](Options::with_backlog_ticks). Also if there has been no step since the
    /// last tick ended, a slip that changes nothing.
    pub fn end_tick(&mut self, game_checksum: Option<u64>) -> Result<(), Error> {
        self.end_tick_with(game_checksum, &GameFields::new())
    }

    /// [`end_tick`](Self::end_tick), with the game's own state as named fields. They enter its
    /// checksum, and are stored as changes unless the level is [`Level::Checksums`].
    ///
    /// # Errors
    /// As for `end_tick`.
    pub fn end_tick_with(
        &mut self,
        game_checksum: Option<u64>,
        fields: &GameFields,
    ) -> Result<(), Error> {
        if !mem::take(&mut self.log.has_stepped) {
            self.log.status()?;
            return Err(Error::usage("a tick was ended without a step"));
        }
        self.log.report(game_checksum, fields);
        self.log.push()
    }

    /// Tells whether the recording could go on from this state, before it is restored. A state that
    /// fails here stops the recording if it is restored and stepped.
    ///
    /// # Errors
    /// If the recording has stopped or has no rollback, or the state is not that of a recorded tick
    /// from the last confirmed one on. It changes nothing.
    pub fn check_restore(&self, state: &Snapshot) -> Result<(), Error> {
        self.log.check_rollback()?;
        self.log.check_state(state.tick, state.checksum())
    }

    #[inline(always)]
    fn ask(
        &mut self,
        name: Option<&str>,
        sim: &Sim,
        query: &Query,
        hits: &mut Hits,
    ) -> Result<(), crate::Error> {
        if self.seen != stamp(sim) {
            return self.follow_and_ask(name, sim, query, hits);
        }
        let phase = u64::from(self.log.has_stepped && !self.log.open.tick.is_first);
        self.log.open.logs.query_log.run((name, phase), &sim.world, query, hits)
    }

    #[cold]
    #[inline(never)]
    fn follow_and_ask(
        &mut self,
        name: Option<&str>,
        sim: &Sim,
        query: &Query,
        hits: &mut Hits,
    ) -> Result<(), crate::Error> {
        self.follow(sim);
        self.ask(name, sim, query, hits)
    }

    /// Stops the recording if the simulation has left the states that it holds.
    fn follow(&mut self, sim: &Sim) {
        let seen @ (tick, _) = mem::replace(&mut self.seen, stamp(sim));
        if seen == self.seen || self.log.status().is_err() {
            return;
        }
        let checksum = sim.checksum();
        if self.log.has_stepped && checksum == self.log.open.tick.checksum {
            return;
        }
        self.log.close();
        if tick != sim.tick {
            // What was asked of the state that it left is void.
            self.log.open.logs.query_log.clear();
        }
        if let Err(error) = self.log.check_state(sim.tick, checksum) {
            self.log.fail(error);
        }
    }
}
