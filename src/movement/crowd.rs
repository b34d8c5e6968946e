//! The push that a unit gets from those that it overlaps.

use alloc::vec::Vec;

use super::tree::{Member, Tree};
use super::way::{WAY_BITS, narrowed};
use crate::id::UnitId;
use crate::math::{Fx, Vec2, ceil_sqrt};
use crate::shape::Bounds;
use crate::world::{Height, Slot, World};

/// Only so many push one unit, the nearest, which bounds the work in a pile.
const MAX_NEIGHBOURS: usize = 32;
/// 2^-16. Two are parted by this much more than they overlap, so that a crowd comes to a full stop.
const CLEARANCE: Fx = Fx::from_bits(1 << 16);

#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbour {
    pub(super) slot: Slot,
    /// From its centre to the pushed unit's, and the square of that.
    apart: Vec2,
    square: i128,
    /// The sum of the radii.
    reach: Fx,
}

/// The units that push one unit.
#[derive(Clone, Debug, Default)]
pub(super) struct Neighbours {
    pub(super) found: Vec<Neighbour>,
    /// The square of the least distance at which there are too many.
    cut: i128,
}

/// The unit whose neighbours are sought.
struct Pushed<'a> {
    world: &'a World,
    member: &'a Member,
    radius: Fx,
    bounds: Bounds,
    height: Height,
}

impl Neighbours {
    /// Whether the last unit overlapped more than can push it.
    pub(super) fn is_pile(&self) -> bool {
        self.cut != i128::MAX
    }

    /// The push on a member, from the members under some nodes.
    pub(super) fn push(
        &mut self,
        world: &World,
        tree: &Tree,
        nodes: &[usize],
        member: &Member,
    ) -> Vec2 {
        self.found.clear();
        self.cut = i128::MAX;
        let Some(radius) = member.radius else { return Vec2::ZERO };
        let (bounds, unit) = (Bounds::around(member.position, radius), world.get(member.slot));
        let pushed = Pushed { world, member, radius, bounds, height: unit.height() };
        for &node in nodes {
            self.search(tree, node, &pushed);
        }
        if self.cut == 0 {
            return scatter(unit.id()) * (radius + radius);
        } else if self.found.is_empty() {
            return Vec2::ZERO;
        }
        // At most 32 pushes of about 2^57 ULP.
        let (mut sum, mut shares, mut greatest) = (Vec2::ZERO, Fx::ZERO, Fx::ZERO);
        for neighbour in &self.found {
            let other = world.get(neighbour.slot);
            let share = other.mass() / (unit.mass() + other.mass());
            sum += neighbour.push(share, || scatter(unit.id()) - scatter(other.id()));
            (shares, greatest) = (shares + share, greatest.max(share));
        }
        // The plain sum would overshoot, and a packed crowd would shiver.
        sum / (Fx::ONE + Fx::from_bits((shares - greatest).to_bits() / 2))
    }

    fn search(&mut self, tree: &Tree, at: usize, pushed: &Pushed<'_>) {
        let node = &tree.nodes[at];
        let distance = |at: usize| distance_square(tree.nodes[at].centres, pushed.member.position);
        if !node.bodies.is_some_and(|bodies| bodies.overlaps(pushed.bounds))
            || self.is_pile() && distance(at) >= self.cut
        {
            return;
        } else if node.second_child == 0 {
            return tree.members[node.members.clone()]
                .iter()
                .for_each(|other| self.offer(other, pushed));
        }
        let mut children = [at + 1, node.second_child];
        if distance(children[1]) < distance(children[0]) {
            children.reverse();
        }
        children.into_iter().for_each(|child| self.search(tree, child, pushed));
    }

    #[inline]
    fn offer(&mut self, other: &Member, pushed: &Pushed<'_>) {
        let Some(radius) = other.radius else { return };
        let (apart, reach) = (pushed.member.position - other.position, pushed.radius + radius);
        let square = apart.wide_square();
        if square >= reach.wide_square()
            || square >= self.cut
            || other.slot == pushed.member.slot
            || !pushed.world.get(other.slot).height().overlaps(pushed.height)
        {
            return;
        }
        self.found.push(Neighbour { slot: other.slot, apart, square, reach });
        if self.found.len() > MAX_NEIGHBOURS {
            // All that tie for the last place go, so that none has precedence.
            self.cut = self.found.iter().map(|found| found.square).max().unwrap_or(0);
            self.found.retain(|found| found.square < self.cut);
        }
    }
}

impl Neighbour {
    /// A share of what would part the two. `parting` gives a direction if they are on one point.
    #[inline]
    fn push(&self, share: Fx, parting: impl Fn() -> Vec2) -> Vec2 {
        let length = |square: i128| Fx::from_wide(ceil_sqrt(square as u128) as i128);
        let (mut way, mut distance) = (self.apart, length(self.square));
        let amount = (self.reach - distance + CLEARANCE) * share;
        if way == Vec2::ZERO {
            way = parting();
            distance = length(way.wide_square());
        }
        let factor = ((amount.wide() as u128) << WAY_BITS) / distance.wide() as u128;
        let part = |value: Fx| narrowed(value.wide() * factor as i128);
        Vec2::new(part(way.x), part(way.y))
    }
}

fn distance_square(bounds: Bounds, point: Vec2) -> i128 {
    let (min, max) = (bounds.min(), bounds.max());
    (Vec2::new(point.x.clamp(min.x, max.x), point.y.clamp(min.y, max.y)) - point).wide_square()
}

/// A vector within ±1/2 that is different for each id.
fn scatter(id: UnitId) -> Vec2 {
    let mix = |bits: u64| {
        let bits = bits.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        bits ^ bits >> 32
    };
    let bits = mix(mix(id.get()));
    Vec2::from_bits((bits as i32).into(), ((bits >> 32) as i32).into())
}
