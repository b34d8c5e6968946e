//! Splitting the members into islands, which cannot meet each other in this tick.
//!
//! Each member marks its cell, or all that it can reach if it is large or fast. Cells that touch
//! belong together. An island fits the cache where a whole army does not, and needs no other thread.

use alloc::vec::Vec;
use core::ops::Range;

use super::cells::Table;
use super::member::radius_around;
use super::roster::{FEWEST, Wishes};
use super::xy::Xy;
use crate::broad::ones;
use crate::world::{Slot, World};

/// If the members mark more cells than so many each, they count as one island.
const MOST_CELLS: i64 = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Finder {
    /// By member: its cell and then its island, and whether it has a wish.
    homes: Vec<(u32, bool)>,
    /// A bit for each cell.
    marked: Vec<u64>,
    /// For each word of those: a bit for each run that starts in it, and how many start before it.
    starts: Vec<(u64, u32)>,
    /// Where each run of marked cells starts, and where it ends.
    edges: Vec<u32>,
    /// By run: an earlier one that it belongs with, or itself. In the end, its island.
    parents: Vec<u32>,
    islands: Islands,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Islands {
    slots: Vec<Slot>,
    /// Each one's part of those, and whether any has a wish.
    parts: Vec<(Range<u32>, bool)>,
}

impl Islands {
    pub(super) fn iter(&self) -> impl Iterator<Item = (&[Slot], bool)> {
        let slots = |part: &Range<u32>| &self.slots[part.start as usize..part.end as usize];
        self.parts.iter().map(move |(part, moves)| (slots(part), *moves))
    }
}

impl Finder {
    /// `None` if the members are few, or reach too far.
    pub(super) fn find(&mut self, wishes: &Wishes<'_>, slots: &[Slot]) -> Option<&Islands> {
        if slots.len() < 2 * FEWEST {
            return None;
        }
        let table = Table::new(8 * slots.len(), wishes.cell_bits(slots));
        self.mark(wishes.world, wishes, slots, table)?;
        self.join(table, slots.len());
        self.sort(slots);
        Some(&self.islands)
    }

    /// `world` is that of the wishes. As an argument, it is not read anew after each write.
    #[inline(never)]
    fn mark(
        &mut self,
        world: &World,
        wishes: &Wishes<'_>,
        slots: &[Slot],
        table: Table,
    ) -> Option<()> {
        self.marked.clear();
        self.marked.resize(table.len / 64, 0);
        self.homes.resize(slots.len(), (0, false));
        let (motions, marked) = (&wishes.motions[..world.len()], &mut self.marked[..]);
        let mut mark = |cell: usize| marked[cell / 64] |= 1 << (cell % 64);
        let mut budget = MOST_CELLS * slots.len() as i64;
        // One that is no faster than this widens no other.
        let harmless = wishes.least_radius / 10 * 6;
        // Most are slow and small enough for their own cell, which takes no root to tell.
        let slow = harmless.min(table.half_cell() / 4);
        let small = match wishes.walkers.is_empty() {
            true => (table.half_cell() / 32 * 23 - 4).max(0),
            false => table.half_cell() / 3,
        };
        for (home, &slot) in self.homes.iter_mut().zip(slots) {
            let position = Xy::from(world.get(slot).position());
            let (cell, wish) =
                (table.cell(table.locate(position)), Xy::from(motions[slot as usize]));
            *home = (cell as u32, !wish.is_zero());
            mark(cell);
            if radius_around(world, slot) < small && !wish.is_longer(slow) {
                continue;
            }
            let (mut extent, speed) = wishes.extent(slot);
            if speed > harmless {
                // One that it widens has a radius under twice this speed, stands within four times
                // that and twice this radius, and gets about this range.
                extent = 2 * extent + 5 * speed + 32;
            }
            if extent > table.half_cell() {
                let reach = Xy { x: extent, y: extent };
                let [low, high] = [position - reach, position + reach].map(|at| table.locate(at));
                let cells = (high[0] - low[0] + 1).saturating_mul(high[1] - low[1] + 1);
                budget = Some(budget - cells).filter(|&left| left >= 0)?;
                for y in low[1]..=high[1] {
                    (low[0]..=high[0]).for_each(|x| mark(table.cell([x, y])));
                }
            }
        }
        Some(())
    }

    /// Gives each run of marked cells its island.
    #[inline(never)]
    fn join(&mut self, table: Table, members: usize) {
        let Self { marked, starts, edges, parents, islands, .. } = self;
        let (len, stride, mut last) = (table.len as u32, table.stride as u32, 0);
        edges.clear();
        edges.reserve(2 * members);
        starts.clear();
        for (&word, first) in marked.iter().zip((0..).step_by(64)) {
            starts.push((word & !(word << 1 | last), edges.len().div_ceil(2) as u32));
            edges.extend(ones(word ^ (word << 1 | last)).map(|at| first + at as u32));
            last = word >> 63;
        }
        edges.extend((last == 1).then_some(len));
        let runs: &[[u32; 2]] = edges.as_chunks().0;
        parents.clear();
        parents.reserve(members);
        parents.extend(0..runs.len() as u32);
        // Past the table's end, it starts again.
        let run = |at: usize| match runs.get(at) {
            Some(&run) => (run, at),
            None => (runs[at - runs.len()].map(|edge| edge + len), at - runs.len()),
        };
        let (mut own, mut above) = (0, 0);
        while own < runs.len() && above < 2 * runs.len() {
            let ([start, end], ([next_start, next_end], other)) = (runs[own], run(above));
            if next_start <= end + stride && start + stride <= next_end {
                unite(parents, [own, other]);
            }
            let goes_farther = end + stride < next_end;
            (own, above) = (own + usize::from(goes_farther), above + usize::from(!goes_farther));
        }
        if runs[0][0] == 0 && last == 1 {
            unite(parents, [0, runs.len() - 1]);
        }
        islands.parts.clear();
        islands.parts.reserve(members);
        for at in 0..runs.len() {
            let parent = parents[at] as usize;
            parents[at] = if parent == at { islands.parts.len() as u32 } else { parents[parent] };
            islands.parts.extend((parent == at).then_some((0..0, false)));
        }
    }

    #[inline(never)]
    fn sort(&mut self, slots: &[Slot]) {
        let Islands { slots: sorted, parts } = &mut self.islands;
        for (home, has_wish) in &mut self.homes {
            let (starts, before) = self.starts[*home as usize / 64];
            let runs = before + (starts << (63 - *home % 64)).count_ones();
            *home = self.parents[runs as usize - 1];
            let (part, moves) = &mut parts[*home as usize];
            (part.end, *moves) = (part.end + 1, *moves | *has_wish);
        }
        parts.iter_mut().fold(0, |start, (part, _)| {
            let len = core::mem::replace(part, start..start).end;
            start + len
        });
        sorted.resize(slots.len(), 0);
        for (&(island, _), &slot) in self.homes.iter().zip(slots) {
            let part = &mut parts[island as usize].0;
            sorted[part.end as usize] = slot;
            part.end += 1;
        }
    }
}

#[inline]
fn unite(parents: &mut [u32], runs: [usize; 2]) {
    let [a, b] = runs.map(|mut at| {
        while parents[at] as usize != at {
            parents[at] = parents[parents[at] as usize];
            at = parents[at] as usize;
        }
        at
    });
    parents[a.max(b)] = a.min(b) as u32;
}

#[cfg(test)]
#[path = "islands_tests.rs"]
mod tests;
