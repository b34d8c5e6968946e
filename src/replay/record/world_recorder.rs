//! Recording a game that has a world and queries, but no simulation.

use std::fs::File;
use std::io::Write;

use super::log::Log;
use super::mirror::Mirror;
use crate::game::GameFields;
use crate::replay::{Error, Options};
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

shared_calls!(WorldRecorder of world: World);

impl<W: Write> WorldRecorder<W> {
    /// Records to any writer. The world as it is now is tick 0.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn new(output: W, world: &World, options: Options) -> Result<Self, Error> {
        let mirror = Mirror::new(world);
        let mut log = Log::new(output, &mirror.sim, options, true)?;
        log.open.tick.checksum = mirror.sim.checksum();
        log.push().map(|()| Self { log, mirror })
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
    /// later one. It then changes nothing.
    pub fn rewind(&mut self, tick: u64) -> Result<(), Error> {
        self.log.check_rollback()?;
        self.mirror.restore(self.log.rewind(tick)?);
        self.log.open.clear();
        self.log.inputs.clear();
        Ok(())
    }

    fn ask(
        &mut self,
        name: Option<&str>,
        world: &World,
        query: &Query,
        hits: &mut Hits,
    ) -> Result<(), crate::Error> {
        // The log keeps any failure.
        _ = self.catch_up(world);
        let phase = self.log.open.logs.edits.len() as u64;
        self.log.open.logs.query_log.run((name, phase), world, query, hits)
    }

    fn catch_up(&mut self, world: &World) -> Result<(), Error> {
        if world.rules != self.mirror.sim.world.rules {
            return Err(self.log.refuse("the rules version changed during the recording"));
        }
        self.log.open.logs.edits.extend(self.mirror.catch_up(world));
        Ok(())
    }
}
