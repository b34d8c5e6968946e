//! Who has been hit by what, and who is in which aura: one sorted list for all tasks, so that it
//! is saved with one copy and never allocates once it is warm.

use alloc::vec::Vec;
use core::ops::Range;

use super::merge::merge_into;
use super::scratch_map::ScratchMap;
use super::shields::Shields;
use crate::broad::hash;
use crate::id::{TaskId, UnitId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Owner {
    Task(TaskId),
    Group(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mark {
    pub(crate) owner: Owner,
    pub(crate) unit: UnitId,
    /// The tick of the last hit, or the last tick in the aura. Zero, which is no step's tick, for
    /// one that is forgotten and waits to be swept away.
    pub(crate) tick: u64,
}

impl Mark {
    pub(crate) const fn key(&self) -> (Owner, UnitId) {
        (self.owner, self.unit)
    }

    fn last(&self) -> Option<u64> {
        (self.tick != 0).then_some(self.tick)
    }
}

/// One task's way into the marks of one owner, while contacts are delivered.
#[derive(Clone, Debug)]
pub(super) struct MarkCursor {
    owner: Owner,
    /// The owner's marks from earlier ticks.
    old: Range<u32>,
    /// Whether a unit can be asked about again after it is marked: in a group, or after a bounce.
    can_repeat: bool,
    /// The last of the new marks that were made through this.
    newest: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    /// By owner, then unit.
    pub(super) marks: Vec<Mark>,
    /// In place of the marks that shielding tasks own.
    pub(super) shields: Shields,
    /// This tick's, each with the one made before it through the same [`MarkCursor`].
    new: Vec<(Mark, Option<u32>)>,
    /// Where in `new` the marks are that can be asked for.
    new_at: ScratchMap<usize>,
    has_forgotten: bool,
    released: Vec<UnitId>,
    sorted: Vec<Mark>,
}

fn new_key(owner: Owner, unit: UnitId) -> [u64; 3] {
    match owner {
        Owner::Task(id) => [0, id.get(), unit.get()],
        Owner::Group(group) => [1, group, unit.get()],
    }
}

impl MarkCursor {
    #[inline]
    const fn old(&self) -> Range<usize> {
        self.old.start as usize..self.old.end as usize
    }
}

impl Memory {
    fn range_of(&self, owner: Owner) -> Range<usize> {
        let start = self.marks.partition_point(|mark| mark.owner < owner);
        // Most owners have few marks, so the end is looked for nearby first.
        let rest = &self.marks[start..];
        let mut reach = 1;
        while rest.get(reach - 1).is_some_and(|mark| mark.owner == owner) {
            reach *= 4;
        }
        start..start + rest[..reach.min(rest.len())].partition_point(|mark| mark.owner == owner)
    }

    /// [`cursor`](Self::cursor) for tasks by rising id. `from` is where the last one's marks ended.
    #[inline]
    pub(super) fn next_cursor(
        &self,
        task: TaskId,
        can_repeat: bool,
        from: &mut usize,
    ) -> MarkCursor {
        let owner = Owner::Task(task);
        let start =
            *from + self.marks[*from..].iter().take_while(|mark| mark.owner < owner).count();
        *from = start + self.marks[start..].iter().take_while(|mark| mark.owner == owner).count();
        MarkCursor { owner, old: start as u32..*from as u32, can_repeat, newest: None }
    }

    pub(super) fn cursor(&self, owner: Owner, can_repeat: bool) -> MarkCursor {
        let Range { start, end } = self.range_of(owner);
        MarkCursor { owner, old: start as u32..end as u32, can_repeat, newest: None }
    }

    #[inline]
    pub(super) fn old_index(&self, cursor: &MarkCursor, unit: UnitId) -> Option<usize> {
        let found = self.marks[cursor.old()].binary_search_by_key(&unit, |mark| mark.unit);
        found.ok().map(|index| cursor.old().start + index)
    }

    /// [`old_index`](Self::old_index) for many units, most of which have a mark.
    #[inline]
    pub(super) fn old_indexes(&self, cursor: &MarkCursor) -> impl Fn(UnitId) -> Option<usize> {
        let (marks, mut guesses) = (&self.marks[cursor.old()], [0_u8; 512]);
        let bucket = |unit: UnitId| (hash(unit.get()) >> 55) as usize;
        (0..=u8::MAX).zip(marks).for_each(|(index, mark)| guesses[bucket(mark.unit)] = index);
        move |unit| match usize::from(guesses[bucket(unit)]) {
            guess if marks.get(guess)?.unit == unit => Some(cursor.old().start + guess),
            _ => self.old_index(cursor, unit),
        }
    }

    #[inline]
    fn new_index(&self, cursor: &MarkCursor, unit: UnitId) -> Option<usize> {
        cursor.can_repeat.then(|| self.new_at.get(new_key(cursor.owner, unit)))?.copied()
    }

    /// The tick of a unit's mark.
    #[inline]
    pub(super) fn last(&self, cursor: &MarkCursor, unit: UnitId) -> Option<u64> {
        match self.old_index(cursor, unit) {
            Some(index) => self.marks[index].last(),
            None => self.new[self.new_index(cursor, unit)?].0.last(),
        }
    }

    /// Marks a unit, and gives the tick of the mark that it had.
    #[inline]
    pub(super) fn mark(&mut self, cursor: &mut MarkCursor, unit: UnitId, tick: u64) -> Option<u64> {
        if let Some(index) = self.old_index(cursor, unit) {
            let mark = &mut self.marks[index];
            return core::mem::replace(mark, Mark { tick, ..*mark }).last();
        }
        if let Some(index) = self.new_index(cursor, unit) {
            return self.new[index].0.last();
        }
        if cursor.can_repeat {
            self.new_at.or_insert(new_key(cursor.owner, unit), self.new.len());
        }
        let before = cursor.newest.replace(self.new.len() as u32);
        self.new.push((Mark { owner: cursor.owner, unit, tick }, before));
        None
    }

    /// Forgets all marks of an owner that a cursor knows of, and gives their units, by id.
    pub(super) fn release(&mut self, cursor: &MarkCursor) -> &[UnitId] {
        self.released.clear();
        let mut forget = |mark: &mut Mark| {
            self.released.extend(mark.last().map(|_| mark.unit));
            mark.tick = 0;
        };
        self.marks[cursor.old()].iter_mut().for_each(&mut forget);
        let mut next = cursor.newest;
        while let Some((mark, before)) = next.map(|index| &mut self.new[index as usize]) {
            forget(mark);
            next = *before;
        }
        self.has_forgotten |= !cursor.old.is_empty();
        self.released.sort_unstable();
        &self.released
    }

    /// Forgets those of an owner's marks, from before this tick's [merge](Self::merge) or after it,
    /// that `is_stale` picks. It sees them by unit.
    pub(super) fn forget(&mut self, owner: Owner, mut is_stale: impl FnMut(&Mark) -> bool) {
        let range = self.range_of(owner);
        for mark in self.marks[range].iter_mut().filter(|mark| mark.tick != 0) {
            if is_stale(mark) {
                (mark.tick, self.has_forgotten) = (0, true);
            }
        }
    }

    /// Takes the marks of some units out of the list, and [sweeps](Self::sweep) it in the same pass.
    pub(super) fn forget_units(&mut self, is_gone: impl Fn(UnitId) -> bool) {
        self.marks.retain(|mark| mark.tick != 0 && !is_gone(mark.unit));
        self.has_forgotten = false;
        self.shields.forget_units(is_gone);
    }

    /// Moves the new marks into the list. Every [`MarkCursor`] is then out of date.
    pub(super) fn merge(&mut self) {
        self.new_at.clear();
        self.sorted.extend(self.new.drain(..).map(|(mark, _)| mark).filter(|mark| mark.tick != 0));
        self.sorted.sort_unstable_by_key(Mark::key);
        merge_into(&mut self.marks, &mut self.sorted, Mark::key);
    }

    /// Takes the forgotten marks out of the list.
    pub(super) fn sweep(&mut self) {
        if core::mem::take(&mut self.has_forgotten) {
            self.marks.retain(|mark| mark.tick != 0);
        }
    }
}
