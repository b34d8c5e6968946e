//! Snapshots as bytes, and bringing an old one up to the game's present content.

use alloc::format;
use alloc::vec::Vec;
use std::io;
use std::path::Path;

use super::delta::Delta;
use super::error::ensure;
use super::record::replace_file;
use super::wire::{END, End, FileKind, Keyframe, STATE, Sink, Source};
use super::{Error, ErrorKind};
use crate::accessors::getters;
use crate::id::{TaskId, UnitId};
use crate::shape::Shape;
use crate::sim::{Sim, Snapshot};
use crate::world::{QueryKind, UnitChange};

getters! {
    /// A unit's body or a task's shape, in a snapshot of another content version.
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct StoredShape {
        /// The content version that it was saved under.
        content: u64,
        /// The unit, if it is a body.
        unit: Option<UnitId>,
        /// The task, if it is a task's shape.
        task: Option<TaskId>,
        /// The game's own value on that unit or task.
        user: u64,
        /// The shape as it was saved.
        shape: Shape as &Shape,
    }
}

getters! {
    /// A shape that a [migration](Snapshot::from_bytes_migrating) changed.
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct Rewrite {
        /// Whose it is, and what it was.
        stored: StoredShape as &StoredShape,
        /// What it is now.
        shape: Shape as &Shape,
    }
}

impl Snapshot {
    /// Its bytes, under the game's own `content` version. They do not depend on the machine, or on
    /// the order in which units were added.
    ///
    /// ```
    /// use hitlock::{Sim, Snapshot, World};
    ///
    /// let bytes = Sim::new(World::new()).snapshot().to_bytes(7);
    /// let sim = Sim::from(&Snapshot::from_bytes(&bytes, 7)?);
    /// assert!(Snapshot::from_bytes(&bytes, 8).is_err());
    /// # Ok::<(), hitlock::replay::Error>(())
    /// ```
    pub fn to_bytes(&self, content: u64) -> Vec<u8> {
        self.write(content).expect("writing to a vector cannot fail")
    }

    /// Writes [its bytes](Self::to_bytes) to a file, which is replaced only once they are all on disk.
    ///
    /// # Errors
    /// If writing fails. An existing file is then as it was.
    pub fn write_file(&self, path: impl AsRef<Path>, content: u64) -> Result<(), Error> {
        Ok(replace_file(path.as_ref(), &self.to_bytes(content))?)
    }

    /// The snapshot that has these bytes.
    ///
    /// # Errors
    /// If they are truncated, damaged, newer than this build or of another content version, or
    /// describe a state that no simulation could be in.
    pub fn from_bytes(bytes: &[u8], content: u64) -> Result<Self, Error> {
        let (sim, stored) = read(bytes)?;
        if stored != content {
            let message = format!(
                "its content version is {stored}, and the game's is {content}: load it with a migration"
            );
            return Err(Error::new(ErrorKind::Content, message));
        }
        Ok(sim.snapshot())
    }

    /// [`from_bytes`](Self::from_bytes), which also takes another content version. `migration` is
    /// then asked for the present shape of each unit and task, and what it changed is listed.
    ///
    /// # Errors
    /// As for `from_bytes`, and if a new shape does not suit its unit or task.
    pub fn from_bytes_migrating(
        bytes: &[u8],
        content: u64,
        migration: impl FnMut(&StoredShape) -> Shape,
    ) -> Result<(Self, Vec<Rewrite>), Error> {
        let (mut sim, stored) = read(bytes)?;
        let rewrites =
            if stored == content { Vec::new() } else { migrate(&mut sim, stored, migration)? };
        Ok((sim.snapshot(), rewrites))
    }

    fn write(&self, content: u64) -> io::Result<Vec<u8>> {
        let mut sink = Sink::new(Vec::new(), FileKind::SNAPSHOT, self.world.rules, content)?;
        let state = Delta::whole(self);
        sink.send(STATE, &Keyframe { tick: self.tick, state, ..Keyframe::default() })?;
        sink.send(END, &End { last_tick: self.tick, keyframe: None })?;
        Ok(sink.output)
    }
}

/// The state and its content version.
fn read(bytes: &[u8]) -> Result<(Sim, u64), Error> {
    let mut source = Source::new(bytes, FileKind::SNAPSHOT, u64::MAX)?;
    let Keyframe { tick, state, .. } = source.expect(STATE)?.decode()?;
    let end: End = source.expect(END)?.decode()?;
    ensure(end.last_tick == tick && end.keyframe.is_none(), "its end is not its own")?;
    source.expect_no_more()?;
    Ok((state.to_sim(source.header.rules, tick)?, source.header.content))
}

fn migrate(
    sim: &mut Sim,
    content: u64,
    mut migration: impl FnMut(&StoredShape) -> Shape,
) -> Result<Vec<Rewrite>, Error> {
    let mut rewrites = Vec::new();
    let mut rewrite = |unit, task, user, shape| {
        let stored = StoredShape { content, unit, task, user, shape };
        let shape = migration(&stored);
        (shape != stored.shape).then(|| {
            rewrites.push(Rewrite { stored, shape: shape.clone() });
            shape
        })
    };
    let unfit = |what: &str, id: u64, error: crate::Error| {
        Error::new(ErrorKind::Content, format!("the migration's shape for {what} {id}: {error}"))
    };
    for (id, unit) in sim.world.units().collect::<Vec<_>>() {
        if let Some(shape) = rewrite(Some(id), None, unit.user, unit.shape()) {
            let change = UnitChange::new().with_shape(shape);
            let changed = change.and_then(|change| sim.world.update(id, &change));
            changed.map_err(|error| unfit("unit", id.get(), error))?;
        }
    }
    let mut tasks = Vec::from_iter(sim.tasks().cloned());
    for state in &mut tasks {
        let mut task = state.task().clone();
        if let QueryKind::Overlap { shape } = &mut task.query.kind
            && let Some(new) = rewrite(None, Some(state.id), task.user, shape.clone())
        {
            *shape = new;
            task.check().map_err(|error| unfit("task", state.id.get(), error))?;
            state.set_task(task);
        }
    }
    sim.set_tasks(tasks, sim.marks().into_owned());
    Ok(rewrites)
}
