//! Recording a game that has a world and queries, but no simulation.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use super::log::Log;
use super::mirror::Mirror;
use super::pending::add_input;
use crate::game::GameFields;
use crate::replay::{Error, Labels, Options};
use crate::world::{Hits, Query, World};

/// Records a game that changes a [`World`] itself and only runs queries. It finds and stores what
/// changed in each tick, so [`diff`](crate::replay::diff) can name any field, whatever the level.
///
/// Change the world at any time. The recorder finds the changes before each query, and when the
/// tick ends, at a cost that follows their number.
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
    mirror: Mirror,
}

impl WorldRecorder<File> {
    /// Records to a file, as [`Recorder::create`](super::Recorder::create) does.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn create(path: impl AsRef<Path>, world: &World, options: Options) -> Result<Self, Error> {
        let mirror = Mirror::new(world);
        Self::begin(Log::create(path.as_ref(), mirror.sim.snapshot(), options, true)?, mirror)
    }
}

impl<W: Write> WorldRecorder<W> {
    /// Records to any writer. The world as it is now is tick 0.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn new(output: W, world: &World, options: Options) -> Result<Self, Error> {
        let mirror = Mirror::new(world);
        Self::begin(Log::new(output, mirror.sim.snapshot(), options, true)?, mirror)
    }

    fn begin(mut log: Log<W>, mirror: Mirror) -> Result<Self, Error> {
        log.open.tick.checksum = mirror.sim.checksum();
        log.push().map(|()| Self { log, mirror })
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

    /// Stores a player's input for this tick, as [`Recorder::input`](super::Recorder::input) does.
    ///
    /// # Errors
    /// If the recording has stopped.
    pub fn input(&mut self, player: u32, bytes: &[u8]) -> Result<(), Error> {
        self.log.status().map(|()| add_input(&mut self.log.open.tick.inputs, player, bytes))
    }

    /// Adds names, as for a unit that is new in this tick.
    pub fn add_labels(&mut self, labels: Labels) {
        self.log.open.tick.labels.0.extend(labels.0);
    }

    /// Ends the tick, with a checksum of the game's own state if it has one. Without rollback it
    /// is written and flushed.
    ///
    /// # Errors
    /// If writing has failed, too many ticks wait to be confirmed, or the world has other rules
    /// than it began with.
    pub fn end_tick(&mut self, world: &World, game_checksum: Option<u64>) -> Result<(), Error> {
        self.end_tick_with(world, game_checksum, &GameFields::new())
    }

    /// [`end_tick`](Self::end_tick), with the game's own state as named fields. They enter its
    /// checksum, and are stored as changes.
    ///
    /// # Errors
    /// As for `end_tick`.
    pub fn end_tick_with(
        &mut self,
        world: &World,
        game_checksum: Option<u64>,
        fields: &GameFields,
    ) -> Result<(), Error> {
        self.catch_up(world).inspect_err(|_| self.log.open.clear())?;
        self.log.report(game_checksum, fields);
        let has_state = self.log.rollback || self.log.writer.is_keyframe(self.log.next_tick());
        let open = &mut self.log.open;
        (open.tick.checksum, open.has_state) = (world.checksum(), has_state);
        if has_state {
            self.mirror.sim.save(&mut open.state);
        }
        self.log.push()
    }

    /// [With rollback](Options::with_rollback): forgets all since the end of this tick. Call it
    /// when the game loads its state.
    ///
    /// # Errors
    /// If the recording has stopped, has no rollback, has not come to that tick or has written a
    /// later one.
    pub fn rewind(&mut self, tick: u64) -> Result<(), Error> {
        if !self.log.rollback {
            return Err(self.log.refuse("only a recording with rollback can be rewound"));
        }
        self.mirror.restore(self.log.rewind(tick)?);
        self.log.open.clear();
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
    /// As for [`Recorder::finish`](super::Recorder::finish).
    pub fn finish(self) -> Result<W, Error> {
        self.finish_counted().map(|(output, _)| output)
    }

    /// [`finish`](Self::finish), which also says how many ticks it left out.
    ///
    /// # Errors
    /// As for that.
    pub fn finish_counted(self) -> Result<(W, u64), Error> {
        let open = &self.log.open;
        let has_begun = !(open.logs.query_log.is_empty() && open.tick.inputs.is_empty());
        self.log.finish(has_begun)
    }

    fn ask(
        &mut self,
        name: Option<&str>,
        world: &World,
        query: &Query,
        hits: &mut Hits,
    ) -> Result<(), crate::Error> {
        let result = world.query(query, hits);
        // The log keeps any failure.
        _ = self.catch_up(world);
        let phase = self.log.open.logs.edits.len() as u64;
        self.log.open.logs.query_log.add(name, phase, query, result.is_err(), hits);
        result
    }

    fn catch_up(&mut self, world: &World) -> Result<(), Error> {
        if world.rules != self.mirror.sim.world.rules {
            return Err(self.log.refuse("the rules version changed during the recording"));
        }
        self.log.open.logs.edits.extend(self.mirror.catch_up(world));
        Ok(())
    }
}
