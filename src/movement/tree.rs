//! The units that move in a tick, sorted into small groups that stand together.
//!
//! A group shares its searches for walls and for neighbours. The world's index cannot serve here:
//! only a tree finds the nearest few of a pile in less than the pile's size.

use alloc::vec::Vec;
use core::ops::Range;

use crate::math::{Fx, Vec2};
use crate::shape::Bounds;
use crate::world::Slot;

/// The members of a leaf. Only the last has fewer.
pub(super) const LEAF: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub(super) position: Vec2,
    /// `None` if it takes no part in crowds.
    pub(super) radius: Option<Fx>,
    pub(super) slot: Slot,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    /// Around its members' positions,
    pub(super) centres: Bounds,
    /// and around the bodies of those in the crowd.
    pub(super) bodies: Option<Bounds>,
    pub(super) members: Range<usize>,
    /// Zero for a leaf. The first child comes right after its parent.
    pub(super) second_child: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tree {
    pub(super) members: Vec<Member>,
    pub(super) nodes: Vec<Node>,
    /// In the order of their members.
    pub(super) leaves: Vec<usize>,
}

impl Tree {
    /// Sorts the members, of which there must be some.
    pub(super) fn build(&mut self) {
        self.nodes.clear();
        self.leaves.clear();
        let all = 0..self.members.len();
        let Node { centres, .. } = self.leaf(all.clone());
        self.split(all, centres.max() - centres.min());
    }

    fn leaf(&self, members: Range<usize>) -> Node {
        let own = &self.members[members.clone()];
        let centre = |member: &Member| Bounds::around(member.position, Fx::ZERO);
        let body = |member: &Member| Some(Bounds::around(member.position, member.radius?));
        Node {
            centres: own.iter().map(centre).fold(centre(&own[0]), Bounds::union),
            bodies: own.iter().filter_map(body).reduce(Bounds::union),
            members,
            second_child: 0,
        }
    }

    fn split(&mut self, members: Range<usize>, size: Vec2) {
        let at = self.nodes.len();
        if members.len() <= LEAF {
            self.leaves.push(at);
            return self.nodes.push(self.leaf(members));
        }
        let (own, count) =
            (&mut self.members[members.clone()], members.len().div_ceil(2 * LEAF) * LEAF);
        if size.x >= size.y {
            own.select_nth_unstable_by_key(count, |member| member.position.x);
        } else {
            own.select_nth_unstable_by_key(count, |member| member.position.y);
        }
        let middle = members.start + count;
        self.nodes.push(self.leaf(middle..middle + 1));
        let mut children = [0; 2];
        for (child, part) in children.iter_mut().zip([members.start..middle, middle..members.end]) {
            *child = self.nodes.len();
            self.split(part.clone(), self.rough_size(part));
        }
        let [first, second] = children.map(|child| &self.nodes[child]);
        self.nodes[at] = Node {
            centres: first.centres.union(second.centres),
            bodies: first.bodies.into_iter().chain(second.bodies).reduce(Bounds::union),
            members,
            second_child: children[1],
        };
    }

    /// The extent of a sample, which is enough to choose an axis.
    fn rough_size(&self, members: Range<usize>) -> Vec2 {
        let own = &self.members[members];
        let centre = |member: &Member| Bounds::around(member.position, Fx::ZERO);
        let sample = own.iter().step_by(own.len() / 8 + 1).map(centre);
        let bounds = sample.fold(centre(&own[0]), Bounds::union);
        bounds.max() - bounds.min()
    }

    /// Lists the leaves under a node whose crowd may reach into `bounds`, or fails past `limit`.
    pub(super) fn list_leaves(
        &self,
        at: usize,
        bounds: &Bounds,
        limit: usize,
        leaves: &mut Vec<usize>,
    ) -> bool {
        let node = &self.nodes[at];
        if !node.bodies.is_some_and(|bodies| bodies.overlaps(*bounds)) {
            return true;
        } else if node.second_child == 0 {
            leaves.push(at);
            return leaves.len() <= limit;
        }
        self.list_leaves(at + 1, bounds, limit, leaves)
            && self.list_leaves(node.second_child, bounds, limit, leaves)
    }
}
