//! Recorders that refuse wrong use and go on, where the engine's own would stop for good.

use std::collections::VecDeque;

use hitlock::replay::{ErrorKind, Labels, Options, Recorder, WorldRecorder};
use hitlock::{Event, Explanation, GameFields, Hits, Query, Sim, Snapshot, Step, World};

use crate::fault::{FREED, Fault, Result};

/// A recorder together with what it records.
pub trait Recording {
    fn input(&mut self, player: u32, bytes: Vec<u8>) -> Result<()>;
    fn query(&mut self, name: Option<&str>, query: &Query, hits: &mut Hits) -> Result<()>;
    fn add_labels(&mut self, labels: Labels);
    fn end_tick(&mut self, checksum: Option<u64>, fields: &GameFields) -> Result<()>;
    fn confirm(&mut self, tick: u64) -> Result<()>;
    fn rewind(&mut self, tick: u64) -> Result<()>;
    fn unconfirmed_ticks(&mut self) -> Result<u64>;
    fn finish(&mut self) -> Result<Vec<u8>>;
}

/// A log, unless it has finished, and its simulation or world.
pub struct Recorded<'a, L, S>(pub &'a mut Option<L>, pub &'a S);

impl<L, S> Recorded<'_, L, S> {
    fn log(&mut self) -> Result<&mut L> {
        self.0.as_mut().ok_or_else(finished)
    }
}

/// The methods of [`Recording`] that both recorders have alike.
macro_rules! common_methods {
    () => {
        fn input(&mut self, player: u32, bytes: Vec<u8>) -> Result<()> {
            Ok(self.log()?.recorder.input(player, &bytes)?)
        }

        fn query(&mut self, name: Option<&str>, query: &Query, hits: &mut Hits) -> Result<()> {
            let subject = self.1;
            let recorder = &mut self.log()?.recorder;
            Ok(match name {
                Some(name) => recorder.named_query(name, subject, query, hits),
                None => recorder.query(subject, query, hits),
            }?)
        }

        fn add_labels(&mut self, labels: Labels) {
            if let Some(log) = self.0 {
                log.recorder.add_labels(labels);
            }
        }

        fn unconfirmed_ticks(&mut self) -> Result<u64> {
            let Span { has_rollback, confirmed, latest } = self.log()?.span;
            Ok(if has_rollback { latest - confirmed } else { 0 })
        }

        fn finish(&mut self) -> Result<Vec<u8>> {
            Ok(self.0.take().ok_or_else(finished)?.recorder.finish()?)
        }
    };
}

fn finished() -> Fault {
    Fault::new(FREED, "the recorder has finished")
}

/// The ticks that a recording can go on from.
struct Span {
    has_rollback: bool,
    /// The last that is final.
    confirmed: u64,
    latest: u64,
}

impl Span {
    fn admit(&self, tick: u64) -> Result<()> {
        let Self { has_rollback, confirmed, latest } = *self;
        let why = match tick {
            _ if !has_rollback => "record with `rollback: true`".into(),
            _ if tick < confirmed => format!("tick {confirmed} is confirmed"),
            _ if tick > latest => format!("it has only reached tick {latest}"),
            _ => return Ok(()),
        };
        Err(Fault::usage(format_args!("the recording cannot go on from tick {tick}: {why}")))
    }
}

pub struct SimLog {
    recorder: Recorder<Vec<u8>>,
    span: Span,
    /// Whether the latest tick has yet to end.
    is_open: bool,
    /// With rollback, the tick and checksum of each state in the span that has been saved.
    states: VecDeque<(u64, u64)>,
}

impl SimLog {
    pub fn new(sim: &Sim, options: Options, has_rollback: bool) -> Result<Self> {
        let recorder = Recorder::new(Vec::new(), sim, options)?;
        let span = Span { has_rollback, confirmed: sim.tick(), latest: sim.tick() };
        let states = [(sim.tick(), sim.checksum())].into();
        Ok(Self { recorder, span, is_open: true, states })
    }

    /// Takes a step, and gives its explanation. Gives `None` if its handler fails.
    ///
    /// An error must change nothing. So the step in which the recording stops counts, and every
    /// later step and call of the recorder says why it has stopped.
    pub fn run(
        &mut self,
        sim: &mut Sim,
        step: Step<'_>,
        events: &mut Vec<Event>,
    ) -> Result<Option<Option<Explanation>>> {
        self.recorder.confirm(self.span.confirmed).map_err(|error| {
            Fault::usage(format_args!("{error}. To go on without the recorder, finish it"))
        })?;
        let outcome = self.recorder.run(sim, step, events);
        if outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::HandlerFailed) {
            return Ok(None);
        }
        self.stepped(sim.tick());
        Ok(Some(outcome.unwrap_or_default()))
    }

    fn stepped(&mut self, tick: u64) {
        (self.span.latest, self.is_open) = (tick, true);
        self.states.truncate(self.states.partition_point(|state| state.0 < tick));
        self.states.drain(..self.states.partition_point(|state| state.0 < self.span.confirmed));
    }

    pub fn saved(&mut self, sim: &Sim) {
        if self.span.has_rollback
            && let Err(place) = self.states.binary_search_by_key(&sim.tick(), |state| state.0)
        {
            self.states.insert(place, (sim.tick(), sim.checksum()));
        }
    }

    /// Whether the simulation may be restored to this.
    pub fn admit(&self, snapshot: &Snapshot) -> Result<()> {
        self.span.admit(snapshot.tick())?;
        match self.states.binary_search(&(snapshot.tick(), snapshot.checksum())) {
            Ok(_) => Ok(()),
            Err(_) => Err(Fault::usage(
                "this state was not saved from the recording, or it has been replaced",
            )),
        }
    }

    fn confirm(&mut self, tick: u64) -> Result<()> {
        let ended = self.span.latest.saturating_sub(self.is_open.into());
        self.span.confirmed = self.span.confirmed.max(tick.min(ended));
        Ok(self.recorder.confirm(self.span.confirmed)?)
    }
}

impl Recording for Recorded<'_, SimLog, Sim> {
    common_methods!();

    fn end_tick(&mut self, checksum: Option<u64>, fields: &GameFields) -> Result<()> {
        let log = self.log()?;
        if !log.is_open {
            return Err(Fault::usage("there has been no step since the last tick ended"));
        }
        log.recorder.end_tick_with(checksum, fields)?;
        log.is_open = false;
        Ok(())
    }

    fn confirm(&mut self, tick: u64) -> Result<()> {
        // Ticks after a restored one are mispredictions, unless it is restored forwards again.
        let tick = tick.min(self.1.tick());
        self.log()?.confirm(tick)
    }

    fn rewind(&mut self, _: u64) -> Result<()> {
        Err(Fault::usage("a Sim's recorder follows its `restore`, and needs no rewind"))
    }
}

pub struct WorldLog {
    recorder: WorldRecorder<Vec<u8>>,
    span: Span,
}

impl WorldLog {
    pub fn new(world: &World, options: Options, has_rollback: bool) -> Result<Self> {
        let recorder = WorldRecorder::new(Vec::new(), world, options)?;
        Ok(Self { recorder, span: Span { has_rollback, confirmed: 0, latest: 0 } })
    }
}

impl Recording for Recorded<'_, WorldLog, World> {
    common_methods!();

    fn end_tick(&mut self, checksum: Option<u64>, fields: &GameFields) -> Result<()> {
        let world = self.1;
        let log = self.log()?;
        log.recorder.end_tick_with(world, checksum, fields)?;
        log.span.latest += 1;
        Ok(())
    }

    fn confirm(&mut self, tick: u64) -> Result<()> {
        let WorldLog { recorder, span } = self.log()?;
        span.confirmed = span.confirmed.max(tick.min(span.latest));
        Ok(recorder.confirm(tick)?)
    }

    fn rewind(&mut self, tick: u64) -> Result<()> {
        let WorldLog { recorder, span } = self.log()?;
        span.admit(tick)?;
        span.latest = tick;
        Ok(recorder.rewind(tick)?)
    }
}
