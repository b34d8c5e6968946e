//! A tree of the members, for when they stand too densely for the cells.

use alloc::vec::Vec;
use core::ops::Range;

use super::member::Member;
use super::xy::{Xy, squared};
use crate::world::Height;

/// The most members of a leaf.
const LEAF: usize = 8;

#[derive(Clone, Debug)]
struct Node {
    /// Around their centres.
    min: Xy,
    max: Xy,
    /// The greatest.
    extent: i64,
    /// Around all their heights.
    height: Height,
    places: Range<usize>,
    /// Zero for a leaf. The first child comes right after its parent.
    second_child: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tree {
    places: Vec<u32>,
    nodes: Vec<Node>,
}

impl Tree {
    pub(super) fn build(&mut self, members: &[Member]) {
        self.places.clear();
        self.places.extend(0..members.len() as u32);
        self.nodes.clear();
        self.split(members, 0..members.len());
    }

    fn split(&mut self, members: &[Member], places: Range<usize>) {
        let (at, own) = (self.nodes.len(), &mut self.places[places.clone()]);
        let first = &members[own[0] as usize];
        let (mut min, mut max, mut extent) = (first.position, first.position, 0);
        let (mut height, mut shared) = (first.height, first.height);
        for member in own.iter().map(|&place| &members[place as usize]) {
            let (Xy { x, y }, Height { low, high }) = (member.position, member.height);
            min = Xy { x: min.x.min(x), y: min.y.min(y) };
            max = Xy { x: max.x.max(x), y: max.y.max(y) };
            extent = extent.max(member.extent());
            height = Height { low: height.low.min(low), high: height.high.max(high) };
            shared = Height { low: shared.low.max(low), high: shared.high.min(high) };
        }
        self.nodes.push(Node { min, max, extent, height, places: places.clone(), second_child: 0 });
        if own.len() <= LEAF {
            return;
        }
        let (size, half) = (max - min, own.len() / 2);
        // Members that share no height are parted first, once they stand close together.
        let by_height = shared.low > shared.high && size.x.max(size.y) <= 4 * extent;
        own.select_nth_unstable_by_key(half, |&place| {
            let Member { position, height, .. } = members[place as usize];
            (
                by_height.then_some(height.low),
                if size.x >= size.y { position.x } else { position.y },
            )
        });
        self.split(members, places.start..places.start + half);
        self.nodes[at].second_child = self.nodes.len();
        self.split(members, places.start + half..places.end);
    }

    /// Visits a member's neighbours, roughly the nearest first, with the squares of their distances.
    /// Only those below `cut` are visited, which `visit` may lower. Gives the work.
    pub(super) fn search(
        &self,
        members: &[Member],
        place: usize,
        mut cut: i128,
        mut visit: impl FnMut(u32, i128, &mut i128),
    ) -> usize {
        let (own, mut work) = (&members[place], 0);
        let distance = |at: usize| {
            let (Node { min, max, .. }, Xy { x, y }) = (&self.nodes[at], own.position);
            (
                (Xy { x: x.clamp(min.x, max.x), y: y.clamp(min.y, max.y) } - own.position).square(),
                at,
            )
        };
        // Each level halves at most 2^26 members, and leaves one node waiting.
        let (mut waiting, mut len) = ([(0, 0); 32], 1);
        while len > 0 {
            len -= 1;
            let (least, at) = waiting[len];
            let node = &self.nodes[at];
            work += 1;
            if least >= cut.min(squared(own.extent() + node.extent))
                || !node.height.overlaps(own.height)
            {
                continue;
            } else if node.second_child != 0 {
                let [first, second] = [at + 1, node.second_child].map(distance);
                waiting[len..len + 2].copy_from_slice(&[first.max(second), first.min(second)]);
                len += 2;
                continue;
            }
            work += node.places.len();
            for &other in &self.places[node.places.clone()] {
                let member = &members[other as usize];
                let square = (own.position - member.position).square();
                if square < cut && other as usize != place && own.is_near_at(member, square) {
                    visit(other, square, &mut cut);
                }
            }
        }
        work
    }
}
