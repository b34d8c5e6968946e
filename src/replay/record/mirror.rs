//! A world as a reader will have it, kept up with the game's at a cost that follows the changes.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::id::UnitId;
use crate::replay::delta::Delta;
use crate::replay::wire::Edit;
use crate::sim::{Sim, Snapshot};
use crate::world::{JournalPosition, World};

#[derive(Debug)]
pub(super) struct Mirror {
    pub(super) sim: Sim,
    /// How far the game's journal has been read. `None` if any unit may differ.
    seen: Option<JournalPosition>,
    /// The units that it has named since the mirror last caught up.
    suspects: Vec<UnitId>,
    /// Whether the tolerance and the alliances were the same, when it last looked.
    is_alike: bool,
}

impl Mirror {
    pub(super) fn new(world: &World) -> Self {
        let seen = Some(world.store.journal.position());
        Self { sim: Sim::new(world.clone()), seen, suspects: Vec::new(), is_alike: true }
    }

    pub(super) fn restore(&mut self, state: &Snapshot) {
        self.sim.restore(state);
        self.seen = None;
    }

    /// Reads the journal, before it overflows, and tells whether the world may differ.
    pub(super) fn may_differ(&mut self, world: &World) -> bool {
        let (journal, own) = (&world.store.journal, &self.sim.world);
        let news = self.seen.and_then(|seen| journal.since(seen));
        let news = news.filter(|_| self.suspects.len() <= world.len());
        self.seen = news.map(|ids| {
            self.suspects.extend(ids);
            journal.position()
        });
        self.is_alike = own.tolerance == world.tolerance && own.allies == world.allies;
        !(self.is_alike && self.seen.is_some() && self.suspects.is_empty())
    }

    /// Becomes as the world is, and gives the change if there was one.
    pub(super) fn catch_up(&mut self, world: &World) -> Option<Edit> {
        if !self.may_differ(world) {
            return None;
        }
        self.suspects.sort_unstable();
        self.suspects.dedup();
        let edit = self.follow_one_move(world).or_else(|| self.follow_any(world));
        self.seen = Some(world.store.journal.position());
        self.suspects.clear();
        edit
    }

    /// `None` unless the move of one unit is all that has changed.
    fn follow_one_move(&mut self, world: &World) -> Option<Edit> {
        let (&[id], Some(_), true) = (&self.suspects[..], self.seen, self.is_alike) else {
            return None;
        };
        let (old, new) = (self.sim.world.unit(id)?, world.unit(id)?);
        let to = new.position;
        (old.position != to && old.at(to) == new).then(|| {
            self.sim.world.set_position(id, to).expect("it comes from a valid world");
            Edit::Move(id, to)
        })
    }

    fn follow_any(&mut self, world: &World) -> Option<Edit> {
        let edit = Delta::of_worlds(&self.sim.world, world, self.seen.map(|_| &self.suspects[..]));
        edit.apply_to_world(&mut self.sim.world).expect("it comes from a valid world");
        (edit != Delta::default()).then(|| Edit::Other(Box::new(edit)))
    }
}
