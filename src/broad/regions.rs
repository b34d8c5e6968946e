//! Which cells are in use, as trees of rectangles, so that a long search skips empty ground of any size.
//!
//! Each camp has a tree of its own, wherever it lies, so most searches need only the roots. The last
//! tree takes all for which none is left.
//!
//! A leaf is a region of eight by eight cells. A branch is split at the highest bit in which the
//! numbers of its cells differ, so a tree needs no balancing, and is never deeper than they have bits.

use alloc::vec::Vec;

use hashbrown::HashTable;

use super::cells::{Cells, Window, pack};
use super::distant::AREA_CELLS;
use super::hash;

/// A power of two.
pub(super) const MOST_TREES: usize = 16;
/// So many empty cells part two camps. One rectangle around both would seem nearer than either is.
const CAMP_GAP: u64 = 12;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    /// The least rectangle around its cells in use.
    low: [i32; 2],
    high: [i32; 2],
    /// For a leaf, a bit for each cell in use. For a branch, none.
    used: u64,
    /// For a branch, the number of its first child. The second follows it.
    children: u32,
    /// The number of its root.
    tree: u32,
}

impl Node {
    #[inline]
    pub(super) fn cells(&self) -> Cells {
        Cells { low: self.low.map(i64::from), high: self.high.map(i64::from) }
    }

    #[inline]
    pub(super) fn is_area(&self) -> bool {
        let Cells { low, high } = self.cells();
        (high[0] - low[0]) | (high[1] - low[1]) < AREA_CELLS
    }

    /// The square of the whole cells between it and a cell.
    #[inline(always)]
    pub(super) fn squared_gap(&self, cell: [i64; 2]) -> u64 {
        let Cells { low, high } = self.cells();
        let [x, y] = [0, 1].map(|axis| {
            (low[axis] - (cell[axis] + 1)).max(cell[axis] - 1 - high[axis]).max(0) as u64
        });
        (x * x).saturating_add(y * y)
    }

    /// Its region, if it is a leaf.
    #[inline]
    fn window(&self) -> Option<Window> {
        let low = self.low.map(|at| i64::from(at & !7));
        (self.used != 0).then_some(Window { low, used: self.used })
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
    /// The roots come first, with room for [`MOST_TREES`].
    nodes: Vec<Node>,
    trees: usize,
    /// The numbers of the leaves, by their regions.
    leaves: HashTable<u32>,
}

#[inline]
fn region(cell: [i32; 2]) -> u64 {
    pack(cell.map(|at| i64::from(at >> 3)))
}

impl Regions {
    /// Leaves room for twice as many as it had, so that units which roam allocate nothing.
    pub(super) fn clear(&mut self) {
        let room = 2 * self.leaves.len() + 16;
        self.leaves.clear();
        self.nodes.clear();
        if self.leaves.capacity() < room * 3 / 4 {
            self.leaves.reserve(room, |_| 0);
        }
        self.nodes.reserve_exact(MOST_TREES + 2 * self.leaves.capacity());
        self.nodes.resize(MOST_TREES, Node::default());
        self.trees = 0;
    }

    #[inline]
    pub(super) fn set(&mut self, cell: [i64; 2]) {
        let (bit, at) = (1 << ((cell[1] & 7) * 8 + (cell[0] & 7)), cell.map(|at| at as i32));
        let holds = |&leaf: &u32| self.nodes[leaf as usize].cells().contains(cell);
        match self.leaves.find(hash(region(at)), holds) {
            Some(&leaf) => self.nodes[leaf as usize].used |= bit,
            None => self.grow(at, bit),
        }
    }

    /// Widens the rectangles on the way to a cell's leaf, which it adds if there is none.
    #[inline(never)]
    fn grow(&mut self, cell: [i32; 2], bit: u64) {
        let tree = self.tree_for(cell);
        let leaf = Node { low: cell, high: cell, used: bit, children: 0, tree };
        if tree as usize == self.trees {
            (self.nodes[tree as usize], self.trees) = (leaf, self.trees + 1);
            return self.list(tree);
        }
        let (mut number, len) = (tree, self.nodes.len() as u32);
        loop {
            let node = &mut self.nodes[number as usize];
            let (old, wider) = (*node, node.around(cell));
            let Some(split @ (level, axis)) = wider.split() else {
                return *node = Node { used: old.used | bit, ..wider };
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
    }

    /// That of a cell's region, or else one nearby that would still fit an area, or else the next.
    #[inline]
    fn tree_for(&self, cell: [i32; 2]) -> u32 {
        let is_own = |&leaf: &u32| region(self.nodes[leaf as usize].low) == region(cell);
        if let Some(&leaf) = self.leaves.find(hash(region(cell)), is_own) {
            return self.nodes[leaf as usize].tree;
        }
        let near = self.roots().iter().position(|root| {
            root.around(cell).is_area() && root.squared_gap(cell.map(i64::from)) < CAMP_GAP.pow(2)
        });
        near.unwrap_or(self.trees.min(MOST_TREES - 1)) as u32
    }

    fn list(&mut self, leaf: u32) {
        let hash = |&leaf: &u32| hash(region(self.nodes[leaf as usize].low));
        self.leaves.insert_unique(hash(&leaf), leaf, hash);
    }

    #[inline]
    pub(super) fn roots(&self) -> &[Node] {
        &self.nodes[..self.trees]
    }

    #[inline]
    pub(super) fn children(&self, branch: &Node) -> &[Node] {
        &self.nodes[branch.children as usize..][..2]
    }

    /// Visits those of some cells that are in use, while `visit` says to go on. So does this.
    #[inline]
    pub(super) fn each_in(&self, cells: Cells, visit: &mut impl FnMut([i64; 2]) -> bool) -> bool {
        self.each_below(self.roots(), &cells, visit)
    }

    fn each_below(
        &self,
        nodes: &[Node],
        cells: &Cells,
        visit: &mut impl FnMut([i64; 2]) -> bool,
    ) -> bool {
        let mut near = nodes.iter().filter(|node| !node.cells().and(*cells).is_empty());
        near.all(|node| match node.window() {
            Some(Window { low, used }) => {
                Window { low, used: used & cells.mask_from(low) }.cells().all(&mut *visit)
            }
            None => self.each_below(self.children(node), cells, visit),
        })
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeSet;

    use super::*;
    use crate::math::Rng;

    #[test]
    fn it_lists_exactly_the_cells_in_use() {
        let (mut rng, mut found) = (Rng::new(1), 0);
        for case in 0..300 {
            let reach = (1 << (case % 31 + 1)) - 1;
            let mut cell = || [rng.int(-reach..=reach), rng.int(-reach..=reach)];
            let (mut regions, used): (_, BTreeSet<_>) =
                (Regions::default(), (0..40).map(|_| cell()).collect());
            regions.clear();
            used.iter().chain(&used).for_each(|&cell| regions.set(cell));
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
