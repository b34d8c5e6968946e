//! Who has been hit by what, and who is in which aura: one sorted list for all tasks, so that it
//! is saved with one copy and never allocates once it is warm.

use alloc::vec::Vec;
use core::ops::{Range, RangeInclusive};

use super::TaskState;
use super::scratch_map::ScratchMap;
use super::shields::Shields;
use crate::id::{TaskId, UnitId};
use crate::prefetch::prefetch_some;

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
#[derive(Clone, Copy, Debug)]
pub(super) struct MarkCursor {
    owner: Owner,
    /// The owner's marks from earlier ticks.
    old: [u32; 2],
    /// Whether a unit can be asked about again after it is marked: in a group, or after a bounce.
    can_repeat: bool,
    /// The last of the new marks that were made through this.
    newest: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
struct NewMark {
    mark: Mark,
    /// The old marks that come before it.
    place: u32,
    /// The one that was made before it through the same [`MarkCursor`].
    earlier: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    /// By owner, then unit.
    pub(super) marks: Vec<Mark>,
    /// In place of the marks that shielding tasks own.
    pub(super) shields: Shields,
    /// This tick's.
    new: Vec<NewMark>,
    /// Where in `new` the marks are that can be asked for.
    new_at: ScratchMap<usize>,
    has_forgotten: bool,
    released: Vec<UnitId>,
}

fn new_key(owner: Owner, unit: UnitId) -> [u64; 3] {
    match owner {
        Owner::Task(id) => [0, id.get(), unit.get()],
        Owner::Group(group) => [1, group, unit.get()],
    }
}

/// The partition point of some marks, which is most often near their start.
#[inline]
fn gallop(marks: &[Mark], is_before: impl Fn(&Mark) -> bool) -> usize {
    let (mut start, mut stride) = (0, 1);
    while marks.get(start + stride - 1).is_some_and(&is_before) {
        (start, stride) = (start + stride, 2 * stride);
    }
    start + marks[start..marks.len().min(start + stride - 1)].partition_point(is_before)
}

impl MarkCursor {
    /// Whether it knows of no mark.
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.old().is_empty() && self.newest.is_none()
    }

    #[inline]
    const fn old(&self) -> Range<usize> {
        self.old[0] as usize..self.old[1] as usize
    }
}

impl Memory {
    /// Where an owner's marks are, or would be.
    pub(super) fn range_of(&self, owner: Owner) -> Range<usize> {
        let start = self.marks.partition_point(|mark| mark.owner < owner);
        start..start + gallop(&self.marks[start..], |mark| mark.owner == owner)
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
        let start = *from + gallop(&self.marks[*from..], |mark| mark.owner < owner);
        *from = start + gallop(&self.marks[start..], |mark| mark.owner == owner);
        // The next task most likely has about as many.
        prefetch_some(self.marks.get(*from..2 * *from - start));
        MarkCursor { owner, old: [start as u32, *from as u32], can_repeat, newest: None }
    }

    pub(super) fn cursor(&self, owner: Owner, can_repeat: bool) -> MarkCursor {
        let Range { start, end } = self.range_of(owner);
        MarkCursor { owner, old: [start as u32, end as u32], can_repeat, newest: None }
    }

    /// Where a unit's mark is, or else would be.
    #[inline]
    fn old_index(&self, cursor: &MarkCursor, unit: UnitId) -> Result<usize, usize> {
        let (start, marks) = (cursor.old().start, &self.marks[cursor.old()]);
        marks
            .binary_search_by_key(&unit, |mark| mark.unit)
            .map(|at| start + at)
            .map_err(|at| start + at)
    }

    /// Where the marks are that are not forgotten, for many units, most of which have one. `guesses`
    /// is room to work in.
    #[inline]
    pub(super) fn old_indexes(
        &self,
        cursor: &MarkCursor,
        guesses: &mut Vec<u16>,
    ) -> impl Fn(UnitId) -> Option<usize> {
        let marks = &self.marks[cursor.old()];
        let buckets = (32 * marks.len()).next_power_of_two().min(1 << 16);
        let bucket = move |unit: UnitId| {
            (unit.get().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize & (buckets - 1)
        };
        // What an earlier call has left there does no harm.
        guesses.resize(guesses.len().max(buckets), 0);
        let guesses = &mut guesses[..buckets];
        marks
            .iter()
            .enumerate()
            .for_each(|(index, mark)| guesses[bucket(mark.unit)] = index as u16);
        let start = cursor.old().start;
        move |unit| match usize::from(guesses[bucket(unit)]) {
            guess if marks.get(guess).is_some_and(|mark| mark.unit == unit && mark.tick != 0) => {
                Some(start + guess)
            }
            _ => Self::search(marks, unit).map(|at| start + at),
        }
    }

    #[inline(never)]
    fn search(marks: &[Mark], unit: UnitId) -> Option<usize> {
        marks.binary_search_by_key(&unit, |mark| mark.unit).ok().filter(|&at| marks[at].tick != 0)
    }

    #[inline]
    fn new_index(&self, cursor: &MarkCursor, unit: UnitId) -> Option<usize> {
        cursor.can_repeat.then(|| self.new_at.get(new_key(cursor.owner, unit)))?.copied()
    }

    /// The tick of a unit's mark.
    #[inline]
    pub(super) fn last(&self, cursor: &MarkCursor, unit: UnitId) -> Option<u64> {
        match self.old_index(cursor, unit) {
            Ok(index) => self.marks[index].last(),
            Err(_) => self.new[self.new_index(cursor, unit)?].mark.last(),
        }
    }

    /// Marks a unit, and gives the tick of the mark that it had.
    #[inline]
    pub(super) fn mark(&mut self, cursor: &mut MarkCursor, unit: UnitId, tick: u64) -> Option<u64> {
        let place = match self.old_index(cursor, unit) {
            Ok(index) => {
                let mark = &mut self.marks[index];
                return core::mem::replace(mark, Mark { tick, ..*mark }).last();
            }
            Err(place) => place as u32,
        };
        if let Some(index) = self.new_index(cursor, unit) {
            return self.new[index].mark.last();
        }
        if cursor.can_repeat {
            self.new_at.or_insert(new_key(cursor.owner, unit), self.new.len());
        }
        let earlier = cursor.newest.replace(self.new.len() as u32);
        self.new.push(NewMark { mark: Mark { owner: cursor.owner, unit, tick }, place, earlier });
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
        while let Some(NewMark { mark, earlier, .. }) =
            next.map(|index| &mut self.new[index as usize])
        {
            forget(mark);
            next = *earlier;
        }
        self.has_forgotten |= !cursor.old().is_empty();
        self.released.sort_unstable();
        &self.released
    }

    /// Forgets those of a cursor's old marks that `is_stale` picks. It sees them by unit.
    pub(super) fn forget(&mut self, cursor: &MarkCursor, mut is_stale: impl FnMut(&Mark) -> bool) {
        for mark in self.marks[cursor.old()].iter_mut().filter(|mark| mark.tick != 0) {
            if is_stale(mark) {
                (mark.tick, self.has_forgotten) = (0, true);
            }
        }
    }

    pub(super) fn forget_group(&mut self, group: u64) {
        self.forget(&self.cursor(Owner::Group(group), false), |_| true);
    }

    /// Forgets the marks of some units. `on_forgotten` sees them in order.
    pub(super) fn forget_units(
        &mut self,
        is_gone: impl Fn(UnitId) -> bool,
        mut on_forgotten: impl FnMut(&Mark),
    ) {
        for mark in self.marks.iter_mut().filter(|mark| is_gone(mark.unit) && mark.tick != 0) {
            on_forgotten(mark);
            (mark.tick, self.has_forgotten) = (0, true);
        }
        self.shields.forget_units(is_gone);
    }

    /// Forgets the marks of the shielding tasks that have ended, and those that are due in a tick.
    pub(super) fn forget_shields(&mut self, tasks: &[TaskState], tick: u64) {
        self.shields.retain(|block| {
            let index = tasks.binary_search_by_key(&block.task, TaskState::id);
            index.map(|index| &tasks[index]).is_ok_and(|state| {
                state.first_tick <= block.tick && !state.is_due(Some(block.tick), tick)
            })
        });
    }

    /// Moves the new marks into the list. Says whether there were any, so that every [`MarkCursor`] is out of date.
    pub(super) fn merge(&mut self) -> bool {
        let has_new = !self.new.is_empty();
        self.new_at.clear();
        self.new.retain(|new| new.mark.tick != 0);
        self.new.sort_unstable_by_key(|new| (new.place, new.mark.key()));
        let mut end = self.marks.len();
        self.marks.extend(self.new.iter().map(|new| new.mark));
        while let Some(NewMark { mark, place, .. }) = self.new.pop() {
            let (place, earlier) = (place as usize, self.new.len());
            self.marks.copy_within(place..end, place + earlier + 1);
            (self.marks[place + earlier], end) = (mark, place);
        }
        has_new
    }

    /// Whether any group has a mark.
    pub(super) fn has_groups(&self) -> bool {
        self.marks.last().is_some_and(|mark| matches!(mark.owner, Owner::Group(_)))
    }

    /// Becomes a copy of the marks that some tasks own.
    pub(super) fn copy_part(&mut self, whole: &Self, tasks: RangeInclusive<TaskId>) {
        let [first, last] =
            [*tasks.start(), *tasks.end()].map(|id| whole.range_of(Owner::Task(id)));
        self.marks.clear();
        self.marks.extend_from_slice(&whole.marks[first.start..last.end]);
        self.has_forgotten = whole.has_forgotten;
    }

    /// Takes the marks of some [parts](Self::copy_part), which are in order and swept, in place of all its own.
    pub(super) fn join<'a>(&mut self, parts: impl Iterator<Item = &'a Self>) {
        self.marks.clear();
        parts.for_each(|part| self.marks.extend_from_slice(&part.marks));
        self.has_forgotten = false;
    }

    /// Takes the forgotten marks out of the list.
    pub(super) fn sweep(&mut self) {
        if !core::mem::take(&mut self.has_forgotten) {
            return;
        }
        let (mut start, mut kept) = (0, 0);
        while let Some(rest) = self.marks.get(start..) {
            let run = rest.iter().position(|mark| mark.tick == 0).unwrap_or(rest.len());
            self.marks.copy_within(start..start + run, kept);
            (start, kept) = (start + run + 1, kept + run);
        }
        self.marks.truncate(kept);
    }
}
