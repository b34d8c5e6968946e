//! The memory of [shielding](crate::Task::with_shielding) tasks.
//!
//! Such a task remembers each unit that shields another from it, though no hit lands. A volley can
//! so remember far more units than it hits, and here each takes a bit in place of a [`Mark`].

use hashbrown::HashTable;

use super::memory::{Mark, Owner};
use super::scratch_map::hash;
use crate::broad::ones;
use crate::id::{TaskId, UnitId};

/// One task's marks of one tick, on some of 64 ids in a row.
#[derive(Clone, Copy, Debug)]
pub(super) struct MarkBlock {
    pub(super) task: TaskId,
    pub(super) tick: u64,
    first_id: u64,
    units: u64,
}

impl MarkBlock {
    const fn of(task: TaskId, unit: UnitId, tick: u64) -> Self {
        Self { task, tick, first_id: unit.get() & !63, units: 1 << (unit.get() & 63) }
    }

    fn hash(&self) -> u64 {
        hash([self.task.get(), self.first_id, 0])
    }

    fn meets(&self, other: &Self) -> bool {
        (self.task, self.first_id) == (other.task, other.first_id) && self.units & other.units != 0
    }

    pub(super) fn marks(self) -> impl Iterator<Item = Mark> {
        let Self { task, tick, first_id, units } = self;
        let unit = move |bit| UnitId::new(first_id + bit as u64);
        ones(units).map(move |bit| Mark { owner: Owner::Task(task), unit: unit(bit), tick })
    }
}

/// Its order is that of a hash table, and must not reach a result.
#[derive(Clone, Debug, Default)]
pub(super) struct Shields(HashTable<MarkBlock>);

impl Shields {
    /// The tick of a unit's mark.
    pub(super) fn last(&self, task: TaskId, unit: UnitId) -> Option<u64> {
        let own = MarkBlock::of(task, unit, 0);
        self.0.find(own.hash(), |block| block.meets(&own)).map(|block| block.tick)
    }

    pub(super) fn mark(&mut self, task: TaskId, unit: UnitId, tick: u64) {
        let own = MarkBlock::of(task, unit, tick);
        if let Some(earlier) = self.0.find_mut(own.hash(), |block| block.meets(&own)) {
            earlier.units &= !own.units;
        }
        let is_its = |block: &MarkBlock| {
            (block.task, block.first_id, block.tick) == (task, own.first_id, tick)
        };
        self.0.entry(own.hash(), is_its, MarkBlock::hash).or_insert(own).get_mut().units |=
            own.units;
    }

    pub(super) fn retain(&mut self, is_kept: impl Fn(&MarkBlock) -> bool) {
        self.0.retain(|block| block.units != 0 && is_kept(block));
    }

    pub(super) fn forget_units(&mut self, is_gone: impl Fn(UnitId) -> bool) {
        for block in &mut self.0 {
            let gone = block.marks().filter(|mark| is_gone(mark.unit));
            block.units &= !gone.fold(0, |bits, mark| bits | 1 << (mark.unit.get() & 63));
        }
    }

    /// The number of marks.
    pub(super) fn len(&self) -> usize {
        self.blocks().map(|block| block.units.count_ones() as usize).sum()
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = MarkBlock> {
        self.0.iter().copied()
    }

    pub(super) fn set_blocks(&mut self, blocks: &[MarkBlock]) {
        self.0.clear();
        blocks
            .iter()
            .for_each(|block| _ = self.0.insert_unique(block.hash(), *block, MarkBlock::hash));
    }
}

/// A sorted list of marks, with those of some blocks sorted in.
#[cfg(feature = "replay")]
pub(super) fn all_marks(
    marks: &[Mark],
    blocks: impl Iterator<Item = MarkBlock>,
) -> alloc::borrow::Cow<'_, [Mark]> {
    let mut all: alloc::vec::Vec<Mark> = blocks.flat_map(MarkBlock::marks).collect();
    if all.is_empty() {
        return marks.into();
    }
    all.extend_from_slice(marks);
    all.sort_unstable_by_key(Mark::key);
    all.into()
}
