//! A tree of discs, which finds the nearest few of a pile in far less than the pile's size.

use alloc::vec::Vec;
use core::ops::Range;

use super::neighbours::{Member, Neighbours};
use crate::math::{Fx, Vec2};
use crate::shape::Bounds;
use crate::world::Height;

/// The most members of a leaf.
const LEAF: usize = 8;

#[derive(Clone, Debug)]
struct Node {
    centres: Bounds,
    bodies: Bounds,
    /// The greatest.
    radius: Fx,
    /// Around all their heights.
    height: Height,
    members: Range<usize>,
    /// Zero for a leaf. The first child comes right after its parent.
    second_child: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tree {
    members: Vec<Member>,
    nodes: Vec<Node>,
}

impl Tree {
    pub(super) fn build(&mut self, members: &[Member]) {
        self.members.clear();
        self.members.extend_from_slice(members);
        self.nodes.clear();
        if !members.is_empty() {
            self.split(0..members.len());
        }
    }

    fn split(&mut self, members: Range<usize>) {
        let (at, own) = (self.nodes.len(), &mut self.members[members.clone()]);
        let around = |radius: fn(&Member) -> Fx| {
            let bounds = |member: &Member| Bounds::around(member.position, radius(member));
            own.iter().map(bounds).fold(bounds(&own[0]), Bounds::union)
        };
        let (centres, bodies) = (around(|_| Fx::ZERO), around(|member| member.radius));
        let radius = own.iter().map(|member| member.radius).fold(Fx::ZERO, Fx::max);
        let (mut height, mut shared) = (own[0].height, own[0].height);
        for Height { low, high } in own.iter().map(|member| member.height) {
            height = Height { low: height.low.min(low), high: height.high.max(high) };
            shared = Height { low: shared.low.max(low), high: shared.high.min(high) };
        }
        self.nodes.push(Node {
            height,
            centres,
            bodies,
            radius,
            members: members.clone(),
            second_child: 0,
        });
        if own.len() <= LEAF {
            return;
        }
        let (size, half) = (centres.max() - centres.min(), own.len() / 2);
        let key = |at: Vec2| if size.x >= size.y { at.x } else { at.y };
        // Members that share no height are parted first, however closely they stand.
        let level = |height: Height| if shared.low <= shared.high { Fx::ZERO } else { height.low };
        own.select_nth_unstable_by_key(half, |member| (level(member.height), key(member.position)));
        self.split(members.start..members.start + half);
        self.nodes[at].second_child = self.nodes.len();
        self.split(members.start + half..members.end);
    }

    /// Offers every member that can be one of the neighbours.
    #[inline]
    pub(super) fn search(&self, neighbours: &mut Neighbours<'_>) {
        if !self.nodes.is_empty() {
            self.visit(0, 0, neighbours);
        }
    }

    /// Proposes the members whose circles may touch an area.
    pub(super) fn each_in(&self, area: Bounds, visit: &mut impl FnMut(&Member)) {
        if !self.nodes.is_empty() {
            self.each_under(0, area, visit);
        }
    }

    fn each_under(&self, at: usize, area: Bounds, visit: &mut impl FnMut(&Member)) {
        let node = &self.nodes[at];
        if !node.bodies.overlaps(area) {
            return;
        } else if node.second_child == 0 {
            return self.members[node.members.clone()].iter().for_each(visit);
        }
        self.each_under(at + 1, area, visit);
        self.each_under(node.second_child, area, visit);
    }

    /// No centre under the node has a squared distance below `least`.
    fn visit(&self, at: usize, least: i128, neighbours: &mut Neighbours<'_>) {
        let (node, &Member { position, radius, height, .. }) = (&self.nodes[at], neighbours.member);
        let reach = (radius + node.radius).wide_square();
        if least >= reach.min(neighbours.cut)
            || !node.height.overlaps(height)
            || !node.bodies.overlaps(Bounds::around(position, radius))
        {
            return;
        } else if node.second_child == 0 {
            return self.members[node.members.clone()].iter().for_each(|it| neighbours.offer(it));
        }
        let [first, second] = [at + 1, node.second_child]
            .map(|child| (distance_square(self.nodes[child].centres, position), child));
        for (least, child) in [first.min(second), first.max(second)] {
            self.visit(child, least, neighbours);
        }
    }
}

fn distance_square(bounds: Bounds, point: Vec2) -> i128 {
    let (min, max) = (bounds.min(), bounds.max());
    (Vec2::new(point.x.clamp(min.x, max.x), point.y.clamp(min.y, max.y)) - point).wide_square()
}
