//! Which cells are in use, as a tree of rectangles, so that a long search skips empty ground of any size.
//!
//! A leaf is a region of eight by eight cells. A branch is split at the highest bit in which the
//! numbers of its cells differ, so the tree needs no balancing, and is never deeper than they have bits.

use alloc::vec::Vec;

use hashbrown::HashTable;

use super::camps::Camps;
use super::cells::{Cells, Window, pack};
use super::hash;

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    /// The least rectangle around its cells in use.
    low: [i32; 2],
    high: [i32; 2],
    /// For a leaf, a bit for each cell in use. For a branch, none.
    used: u64,
    /// For a branch, the number of its first child. The second follows it.
    children: u32,
}

impl Node {
    #[inline]
    pub(super) fn cells(&self) -> Cells {
        Cells { low: self.low.map(i64::from), high: self.high.map(i64::from) }
    }

    /// Its region, if it is a leaf.
    #[inline]
    fn window(&self) -> Option<Window> {
        (self.used != 0).then_some(Window { low: self.corner(), used: self.used })
    }

    #[inline]
    fn corner(&self) -> [i64; 2] {
        self.low.map(|at| i64::from(at & !7))
    }

    /// The bit and the axis that part its children, or `None` if it fits one region.
    #[inline]
    fn split(&self) -> Option<(u32, usize)> {
        let [x, y] = [0, 1].map(|axis| ((self.low[axis] ^ self.high[axis]) & !7) as u32);
        let bit = (x | y).checked_ilog2()?;
        Some((bit, (y >> bit) as usize))
    }

    #[inline]
    fn around(self, cell: [i32; 2]) -> Self {
        let low = [self.low[0].min(cell[0]), self.low[1].min(cell[1])];
        Self { low, high: [self.high[0].max(cell[0]), self.high[1].max(cell[1])], ..self }
    }
}

/// Cells stay in use until all are cleared.
#[derive(Clone, Debug, Default)]
pub(super) struct Regions {
    /// The root is the first.
    nodes: Vec<Node>,
    /// The numbers of the leaves, by their regions.
    leaves: HashTable<u32>,
    /// They hold the rectangle of each leaf.
    pub(super) camps: Camps,
}

#[inline]
fn region(cell: [i32; 2]) -> u64 {
    pack(cell.map(|at| i64::from(at >> 3)))
}

/// A cell's bit in its leaf.
#[inline]
fn bit_of([x, y]: [i64; 2]) -> u64 {
    1 << ((y & 7) * 8 + (x & 7))
}

impl Regions {
    /// Leaves room for twice as many as it had, so that units which roam allocate nothing.
    pub(super) fn clear(&mut self) {
        let room = 2 * self.leaves.len() + 16;
        self.leaves.clear();
        self.nodes.clear();
        self.camps.clear();
        if self.leaves.capacity() < room * 3 / 4 {
            self.leaves.reserve(room, |_| 0);
        }
        self.nodes.reserve_exact(2 * self.leaves.capacity());
    }

    /// Keeps only these of its cells, which may repeat. The tree is built anew, a leaf at a time.
    /// `kept` is empty room to work in.
    pub(super) fn retain(&mut self, cells: impl Iterator<Item = [i64; 2]>, kept: &mut Vec<Window>) {
        kept.extend(self.nodes.iter().map(|node| Window { low: node.corner(), used: 0 }));
        cells.for_each(|cell| kept[self.leaf_of(cell).expect("it is in use")].used |= bit_of(cell));
        self.clear();
        for window in kept.drain(..).filter(|window| window.used != 0) {
            let Cells { low, high } = window.bounds();
            [low, high].into_iter().for_each(|corner| self.grow(corner, window.used));
        }
    }

    /// The cells in use, by region.
    pub(super) fn windows(&self) -> impl Iterator<Item = Window> {
        self.nodes.iter().filter_map(Node::window)
    }

    /// The number of the leaf whose rectangle holds a cell.
    #[inline]
    fn leaf_of(&self, cell: [i64; 2]) -> Option<usize> {
        let holds = |&leaf: &u32| self.nodes[leaf as usize].cells().contains(cell);
        self.leaves.find(hash(region(cell.map(|at| at as i32))), holds).map(|&leaf| leaf as usize)
    }

    #[inline]
    pub(super) fn set(&mut self, cell: [i64; 2]) {
        match self.leaf_of(cell) {
            Some(leaf) => self.nodes[leaf].used |= bit_of(cell),
            None => self.grow(cell, bit_of(cell)),
        }
    }

    /// Widens the rectangles on the way to a cell's leaf, which it adds if there is none, and gives it some bits.
    #[inline(never)]
    fn grow(&mut self, cell: [i64; 2], used: u64) {
        self.camps.include(cell);
        let cell = cell.map(|at| at as i32);
        let leaf = Node { low: cell, high: cell, used, children: 0 };
        let (mut number, len) = (0, self.nodes.len() as u32);
        while let Some(node) = self.nodes.get_mut(number as usize) {
            let (old, wider) = (*node, node.around(cell));
            let Some(split @ (level, axis)) = wider.split() else {
                return *node = Node { used: old.used | used, ..wider };
            };
            let side = cell[axis] as u32 >> level & 1;
            if old.split() == Some(split) {
                (*node, number) = (wider, old.children + side);
                continue;
            }
            *node = Node { used: 0, children: len, ..wider };
            self.nodes.extend(if side == 0 { [leaf, old] } else { [old, leaf] });
            if let Some(moved) = self.leaves.find_mut(hash(region(old.low)), |&it| it == number) {
                *moved = len + 1 - side;
            }
            return self.list(len + side);
        }
        self.nodes.push(leaf);
        self.list(0);
    }

    fn list(&mut self, leaf: u32) {
        let hash = |&leaf: &u32| hash(region(self.nodes[leaf as usize].low));
        self.leaves.insert_unique(hash(&leaf), leaf, hash);
    }

    #[inline]
    pub(super) fn root(&self) -> Option<&Node> {
        self.nodes.first()
    }

    #[inline(always)]
    pub(super) fn children(&self, branch: &Node) -> [&Node; 2] {
        let first = branch.children as usize;
        let both = &self.nodes[first..first + 2];
        [&both[0], &both[1]]
    }

    /// Visits those of some cells that are in use, while `visit` says to go on. So does this.
    #[inline]
    pub(super) fn each_in(&self, cells: Cells, visit: &mut impl FnMut([i64; 2]) -> bool) -> bool {
        self.root().is_none_or(|root| self.each_below(root, &cells, visit))
    }

    fn each_below(
        &self,
        node: &Node,
        cells: &Cells,
        visit: &mut impl FnMut([i64; 2]) -> bool,
    ) -> bool {
        if let Some(window) = node.window() {
            let used = window.used & cells.mask_from(window.low);
            return Window { used, ..window }.cells().all(visit);
        }
        self.children(node).iter().all(|child| {
            child.cells().and(*cells).is_empty() || self.each_below(child, cells, visit)
        })
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeSet;

    use super::*;
    use crate::math::Rng;

    #[test]
    fn camps_hold_every_cell_and_are_not_split() {
        let mut rng = Rng::new(1);
        for count in 1..=40 {
            let (mut regions, mut used) = (Regions::default(), Vec::new());
            for camp in 0..count {
                for _ in 0..rng.int(1..=200) {
                    used.push([camp % 7, camp / 7].map(|at| at * 37 - 100 + rng.int(0..=9)));
                    regions.set(used[used.len() - 1]);
                }
            }
            if count % 2 == 1 {
                regions.set([1000, 1000]);
                regions.retain(used.iter().copied(), &mut Vec::new());
            }
            let Some(camps) = regions.camps.all() else {
                assert!(count > 12);
                continue;
            };
            assert!(used.iter().all(|&cell| camps.iter().any(|camp| camp.contains(cell))));
            assert!((count..=count + 2).contains(&(camps.len() as i64)));
        }
    }

    #[test]
    fn it_lists_exactly_the_cells_in_use() {
        let (mut rng, mut found) = (Rng::new(1), 0);
        for case in 0..300 {
            let reach = (1 << (case % 31 + 1)) - 1;
            let mut cell = || [rng.int(-reach..=reach), rng.int(-reach..=reach)];
            let (mut regions, used): (_, BTreeSet<_>) =
                (Regions::default(), (0..40).map(|_| cell()).collect());
            used.iter().chain(&used).for_each(|&cell| regions.set(cell));
            if case % 2 == 1 {
                (0..40).for_each(|_| regions.set(cell()));
                regions.retain(used.iter().chain(&used).copied(), &mut Vec::new());
            }
            let mut extent = Cells::EMPTY;
            used.iter().for_each(|&cell| extent.include(cell));
            assert_eq!(regions.root().map(Node::cells), Some(extent));
            for _ in 0..20 {
                let (mut cells, mut listed) = (Cells::EMPTY, BTreeSet::new());
                [cell(), cell()].into_iter().for_each(|corner| cells.include(corner));
                assert!(regions.each_in(cells, &mut |cell| listed.insert(cell)));
                assert!(listed.iter().eq(used.iter().filter(|&&cell| cells.contains(cell))));
                found += listed.len();
            }
        }
        assert!(found > 10_000, "{found}");
    }
}
