//! Recording a game that has a world and queries, but no simulation.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use super::log::Log;
use crate::replay::delta::Delta;
use crate::replay::{Error, Labels, Options, RecordedQuery, Tick};
use crate::sim::Sim;
use crate::world::{Hits, Query, World};

/// Records a game that changes a [`World`] itself and only runs queries. It finds and stores what
/// changed in each tick, so [`diff`](crate::replay::diff) can name any field, whatever the level.
///
/// Change the world at any time. The recorder looks at all of it at a tick's first query and at
/// its end, and in between whenever a change has altered the answer to a query.
///
/// ```
/// use hitlock::replay::{Options, WorldRecorder, verify};
/// use hitlock::{Hits, Query, Unit, UnitId, World, fx, vec2};
///
/// let (mut world, mut hits) = (World::new(), Hits::new());
/// let mut recorder = WorldRecorder::new(Vec::new(), &world, Options::new())?;
/// world.insert(UnitId::new(1), Unit::point().at(vec2!(3, 4)))?;
/// recorder.query(&world, &Query::nearest(fx!(5)), &mut hits)?;
/// recorder.end_tick(&world, None)?;
/// assert!(verify(&recorder.finish()?[..]).is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "a replay that is not finished is truncated"]
pub struct WorldRecorder<W = File> {
    log: Log<W>,
    open: Tick,
    /// The world as a reader will have it.
    mirror: Sim,
    mirror_hits: Hits,
}

impl WorldRecorder<File> {
    /// Records to a file, as [`Recorder::create`](super::Recorder::create) does.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn create(path: impl AsRef<Path>, world: &World, options: Options) -> Result<Self, Error> {
        let mirror = Sim::new(world.clone());
        Self::begin(Log::create(path.as_ref(), mirror.snapshot(), options, true)?, mirror)
    }
}

impl<W: Write> WorldRecorder<W> {
    /// Records to any writer. The world as it is now is tick 0.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn new(output: W, world: &World, options: Options) -> Result<Self, Error> {
        let mirror = Sim::new(world.clone());
        Self::begin(Log::new(output, mirror.snapshot(), options, true)?, mirror)
    }

    fn begin(mut log: Log<W>, mirror: Sim) -> Result<Self, Error> {
        log.push(Tick { checksum: mirror.checksum(), ..Tick::blank() }, None)?;
        Ok(Self { log, open: Tick::blank(), mirror, mirror_hits: Hits::new() })
    }

    /// Where a [created](Self::create) file is until it is finished.
    pub fn partial_path(&self) -> Option<&Path> {
        self.log.partial_path()
    }

    /// [`World::query`], recorded with its result.
    ///
    /// # Errors
    /// The query's own, which is recorded too.
    pub fn query(
        &mut self,
        world: &World,
        query: &Query,
        hits: &mut Hits,
    ) -> Result<(), crate::Error> {
        self.ask(None, world, query, hits)
    }

    /// [`query`](Self::query), with a name for tools to show.
    ///
    /// # Errors
    /// The query's own, which is recorded too.
    pub fn named_query(
        &mut self,
        name: &str,
        world: &World,
        query: &Query,
        hits: &mut Hits,
    ) -> Result<(), crate::Error> {
        self.ask(Some(name), world, query, hits)
    }

    /// Adds names, as for a unit that is new in this tick.
    pub fn add_labels(&mut self, labels: Labels) {
        self.open.labels.0.extend(labels.0);
    }

    /// Ends the tick, with a checksum of the game's own state if it has one. Without rollback it
    /// is written and flushed.
    ///
    /// # Errors
    /// If writing has failed, or the world has other rules than it began with.
    pub fn end_tick(&mut self, world: &World, game_checksum: Option<u64>) -> Result<(), Error> {
        self.catch_up(world);
        let open = core::mem::replace(&mut self.open, Tick::blank());
        if world.rules != self.mirror.world.rules {
            return Err(self.log.refuse("the rules version changed during the recording".into()));
        }
        let state = self.log.options.rollback.then(|| self.mirror.snapshot());
        self.log.push(Tick { checksum: world.checksum(), game_checksum, ..open }, state)
    }

    /// [With rollback](Options::with_rollback): forgets all since the end of this tick. Call it
    /// when the game loads its state.
    ///
    /// # Errors
    /// If the recording has stopped, has no rollback, has not come to that tick or has written a
    /// later one.
    pub fn rewind(&mut self, tick: u64) -> Result<(), Error> {
        if !self.log.options.rollback {
            return Err(self.log.refuse("only a recording with rollback can be rewound".into()));
        }
        self.mirror.restore(self.log.rewind(tick)?);
        self.open = Tick::blank();
        Ok(())
    }

    /// With rollback: writes the ticks that have ended, up to and including this one.
    ///
    /// # Errors
    /// If the recording has stopped.
    pub fn confirm(&mut self, tick: u64) -> Result<(), Error> {
        self.log.confirm(tick)
    }

    /// Ends the replay, gives a [created](Self::create) file its name, and gives back the writer.
    /// Ticks that have not ended, or are not confirmed, are left out.
    ///
    /// # Errors
    /// If the recording has stopped, or writing fails now. The partial file then stays.
    pub fn finish(self) -> Result<W, Error> {
        self.log.finish()
    }

    fn ask(
        &mut self,
        name: Option<&str>,
        world: &World,
        query: &Query,
        hits: &mut Hits,
    ) -> Result<(), crate::Error> {
        let (record, result) = RecordedQuery::run(world, query, hits);
        // Asking twice is far cheaper than comparing every unit for every query.
        if self.open.queries.is_empty()
            || self.mirror.world.query(query, &mut self.mirror_hits) != result
            || self.mirror_hits != *hits
        {
            self.catch_up(world);
        }
        let phase = self.open.edits.len() as u64;
        self.open.queries.push(RecordedQuery { phase, name: name.map(Into::into), ..record });
        result
    }

    fn catch_up(&mut self, world: &World) {
        let edit = Delta::between(&self.mirror, world);
        if edit != Delta::default() {
            edit.apply_to_world(&mut self.mirror.world).expect("it comes from a valid world");
            self.open.edits.push(edit);
        }
    }
}
