//! A world as a reader will have it, kept up with the game's at a cost that follows the changes.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::id::UnitId;
use crate::replay::delta::Delta;
use crate::replay::wire::Edit;
use crate::sim::{Sim, Snapshot};
use crate::world::{JournalPosition, Unit, World};

#[derive(Debug)]
pub(super) struct Mirror {
    pub(super) sim: Sim,
    /// How far the game's journal has been read. `None` if any unit may differ.
    seen: Option<JournalPosition>,
    /// The units that it has named since then.
    dirty: Vec<UnitId>,
}

impl Mirror {
    pub(super) fn new(world: &World) -> Self {
        let seen = Some(world.store.journal.position());
        Self { sim: Sim::new(world.clone()), seen, dirty: Vec::new() }
    }

    pub(super) fn restore(&mut self, state: &Snapshot) {
        self.sim.restore(state);
        self.seen = None;
    }

    /// Becomes as the world is, and gives the change if there was one.
    pub(super) fn catch_up(&mut self, world: &World) -> Option<Edit> {
        let (journal, own) = (&world.store.journal, &mut self.sim.world);
        self.dirty.clear();
        let news = self.seen.replace(journal.position()).and_then(|seen| journal.since(seen));
        let dirty = news.map(|ids| {
            self.dirty.extend(ids);
            self.dirty.sort_unstable();
            self.dirty.dedup();
            &self.dirty[..]
        });
        let is_alike = (own.tolerance, own.bounds) == (world.tolerance, world.bounds)
            && own.allies == world.allies;
        match dirty.filter(|_| is_alike) {
            Some([]) => None,
            Some(&[id]) => follow_move(own, world, id).or_else(|| follow_any(own, world, dirty)),
            _ => follow_any(own, world, dirty),
        }
    }
}

/// `None` unless a move is all that has changed in the unit.
fn follow_move(own: &mut World, world: &World, id: UnitId) -> Option<Edit> {
    let (old, new) = (own.unit(id)?, world.unit(id)?);
    let to = new.position;
    (old.position != to && Unit { position: to, ..old } == new).then(|| {
        own.set_position(id, to).expect("it comes from a valid world");
        Edit::Move(id, to)
    })
}

fn follow_any(own: &mut World, world: &World, dirty: Option<&[UnitId]>) -> Option<Edit> {
    let edit = Delta::of_worlds(own, world, dirty);
    edit.apply_to_world(own).expect("it comes from a valid world");
    (edit != Delta::default()).then(|| Edit::Other(Box::new(edit)))
}
