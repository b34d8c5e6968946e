//! Saving and restoring the whole state.

use alloc::vec::Vec;

use super::memory::Mark;
use super::shields::MarkBlock;
use super::{Sim, TaskState};
use crate::movement::Gait;
use crate::world::WorldState;

/// All of a simulation at one tick: units, their orders, alliances, settings, tasks and their memory of hits.
///
/// ```
/// let mut sim = hitlock::Sim::default();
/// let saved = sim.snapshot();
/// sim.step(&[], &mut Vec::new());
/// sim.restore(&saved);
/// assert_eq!((sim.tick(), sim.checksum()), (0, saved.checksum()));
/// ```
///
/// There is no empty one, which could be restored by mistake:
///
/// ```compile_fail,E0599
/// hitlock::Sim::default().restore(&hitlock::Snapshot::default());
/// ```
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(crate) tick: u64,
    pub(crate) event_digest: u64,
    pub(crate) world: WorldState,
    pub(crate) gaits: Vec<Gait>,
    /// Running and waiting, by id.
    pub(crate) tasks: Vec<TaskState>,
    pub(super) marks: Vec<Mark>,
    pub(super) shields: Vec<MarkBlock>,
}

impl Snapshot {
    /// One to [save](Sim::save) into at once.
    pub(crate) fn empty() -> Self {
        Self {
            tick: 0,
            event_digest: 0,
            world: WorldState::default(),
            gaits: Vec::new(),
            tasks: Vec::new(),
            marks: Vec::new(),
            shields: Vec::new(),
        }
    }

    /// As [`Sim::marks`].
    #[cfg(feature = "replay")]
    pub(crate) fn marks(&self) -> alloc::borrow::Cow<'_, [Mark]> {
        super::shields::all_marks(&self.marks, self.shields.iter().copied())
    }

    /// The tick that it was taken at.
    pub const fn tick(&self) -> u64 {
        self.tick
    }
}

impl Sim {
    /// Copies the state into a snapshot, which allocates only if it must grow.
    pub fn save(&self, snapshot: &mut Snapshot) {
        (snapshot.tick, snapshot.event_digest) = (self.tick, self.event_digest);
        self.world.save_state(&mut snapshot.world);
        snapshot.gaits.clone_from(&self.gaits);
        let mut running = self.running.iter().peekable();
        snapshot.tasks.clear();
        for waiting in self.waiting.iter() {
            let earlier = core::iter::from_fn(|| running.next_if(|state| state.id < waiting.id));
            snapshot.tasks.extend(earlier.chain([waiting]).cloned());
        }
        snapshot.tasks.extend(running.cloned());
        snapshot.shields.clear();
        snapshot.shields.extend(self.memory.shields.blocks());
        snapshot.marks.clone_from(&self.memory.marks);
    }

    /// A new snapshot of the state.
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::empty();
        self.save(&mut snapshot);
        snapshot
    }

    /// Goes back, or forward, to a snapshot of this or any other simulation. Nothing else is needed.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        (self.tick, self.event_digest) = (snapshot.tick, snapshot.event_digest);
        self.world.restore_state(&snapshot.world);
        self.gaits.clone_from(&snapshot.gaits);
        self.load_tasks(&snapshot.tasks);
        self.memory.shields.set_blocks(&snapshot.shields);
        self.memory.marks.clone_from(&snapshot.marks);
    }
}

impl From<&Snapshot> for Sim {
    fn from(snapshot: &Snapshot) -> Self {
        let mut sim = Self::default();
        sim.restore(snapshot);
        sim
    }
}
