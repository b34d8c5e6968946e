//! Recording a simulation.

use alloc::vec::Vec;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use super::log::Log;
use crate::replay::{Error, Labels, Level, Options, RecordedQuery, Tick};
use crate::sim::{Command, Decision, Event, Sim, Snapshot, Strike};
use crate::world::{Hits, Query, World};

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
/// use hitlock::{Command, Sim, Unit, UnitId};
///
/// let (mut sim, mut events) = (Sim::default(), Vec::new());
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
    /// The tick that is being recorded. Its number is that of the state that it has reached.
    open: Tick,
    /// Whether the open tick has had its step, or needs none.
    has_stepped: bool,
    state: Option<Snapshot>,
}

impl Recorder<File> {
    /// Records to a file. Until it is finished, `match.hlr` is written as `match.partial.hlr`, or
    /// as `match.partial-2.hlr` if that exists: so a crash leaves its replay, and harms no other.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn create(path: impl AsRef<Path>, sim: &Sim, options: Options) -> Result<Self, Error> {
        Self::begin(Log::create(path.as_ref(), sim.snapshot(), options, false)?, sim)
    }
}

impl<W: Write> Recorder<W> {
    /// Records to any writer, from the simulation's present tick on.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn new(output: W, sim: &Sim, options: Options) -> Result<Self, Error> {
        Self::begin(Log::new(output, sim.snapshot(), options, false)?, sim)
    }

    fn begin(log: Log<W>, sim: &Sim) -> Result<Self, Error> {
        let open =
            Tick { number: sim.tick, is_first: true, checksum: sim.checksum(), ..Tick::blank() };
        let mut recorder = Self { log, open, has_stepped: true, state: None };
        if recorder.log.options.rollback {
            // Queries that come before the first step must be rolled back with it.
            recorder.end_tick(None)?;
        }
        Ok(recorder)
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
        mut handler: impl FnMut(&Strike, &World) -> Decision,
    ) -> Result<(), Error> {
        self.close();
        self.follow(sim);
        if let Err(error) = self.log.rewind(sim.tick) {
            self.open = Tick::blank();
            sim.step_with(commands, events, handler);
            return Err(error);
        }
        let mut decisions = Vec::new();
        sim.step_with(commands, events, |strike, world| {
            let decision = handler(strike, world);
            if decision != Decision::Accept {
                decisions.push((strike.task, strike.unit, decision));
            }
            decision
        });
        let open = &mut self.open;
        (open.number, open.checksum) = (sim.tick, sim.checksum());
        (open.commands, open.decisions, open.events) =
            (commands.to_vec(), decisions, events.clone());
        self.state = (self.log.options.level != Level::Checksums).then(|| sim.snapshot());
        self.has_stepped = true;
        Ok(())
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
        self.open.labels.0.extend(labels.0);
    }

    /// Ends the tick, with a checksum of the game's own state if it has one. Queries from here on
    /// belong to the next tick. The next step ends a tick too, but a game with rollback must call
    /// this before it saves its state.
    ///
    /// # Errors
    /// If the recording has stopped, or there has been no step since the last tick ended.
    pub fn end_tick(&mut self, game_checksum: Option<u64>) -> Result<(), Error> {
        if !self.has_stepped {
            return Err(self.log.refuse("a tick was ended without a step".into()));
        }
        self.open.game_checksum = game_checksum;
        self.close();
        self.log.status()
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
        let (record, result) = RecordedQuery::run(&sim.world, query, hits);
        let phase = u64::from(self.has_stepped && !self.open.is_first);
        self.open.queries.push(RecordedQuery { phase, name: name.map(Into::into), ..record });
        result
    }

    /// If the simulation has been restored, what was asked of the state that it left is void.
    fn follow(&mut self, sim: &Sim) {
        if self.open.number != sim.tick {
            self.close();
            self.open.number = sim.tick;
            self.open.queries.clear();
        }
    }

    /// Hands over the open tick, if it has had its step. The log keeps any failure.
    fn close(&mut self) {
        if core::mem::take(&mut self.has_stepped) {
            let next = Tick { number: self.open.number, ..Tick::blank() };
            _ = self.log.push(core::mem::replace(&mut self.open, next), self.state.take());
        }
    }
}
