//! The pairs of members that can meet in this tick.

use alloc::vec::Vec;

use super::member::Member;
use super::solver::Solver;
use super::tree::Tree;
use super::xy::squared;
use crate::world::World;

/// A member with more centres than this within its radius is *packed*.
const PACKED: u8 = 8;
/// Of the other packed members, it heeds only those among so many of its nearest neighbours.
const NEAREST: usize = 16;
/// The cells give up on members whose searches take more work than this, on average.
const WORK_A_MEMBER: usize = 512;

/// The places of two neighbours.
pub(super) type Pair = [u32; 2];

#[derive(Clone, Debug, Default)]
pub(super) struct Neighbours {
    pub(super) pairs: Vec<Pair>,
    /// The packed members that have too many others on their very centres to heed any.
    pub(super) lost: Vec<u32>,
    /// False only if none is packed.
    pub(super) are_packed: bool,
    /// By place, how many centres are within its radius.
    counts: Vec<u8>,
    tree: Tree,
    nearest: Vec<(i128, u32)>,
    /// The places of those that are widened, with their new ranges.
    ranges: Vec<(u32, i64)>,
}

/// The most pairs of all members, which bounds the time and memory of a tick; or some members' part of that.
fn most_pairs(own: usize, all: usize) -> usize {
    own.saturating_mul(64).saturating_add((((own as u64) << 18) / all.max(1) as u64) as usize)
}

impl Solver {
    /// False if there are too many pairs, and the members are only some of `all`.
    #[inline(never)]
    pub(super) fn find_neighbours(&mut self, world: &World, all: usize) -> bool {
        self.search(world, all) && (!self.widen_for_fast_pushers(world) || self.search(world, all))
    }

    /// With too many pairs, the fastest members are slowed; and if that is no help, all count as packed.
    fn search(&mut self, world: &World, all: usize) -> bool {
        let most = most_pairs(self.placed, all);
        self.neighbours.lost.clear();
        self.neighbours.are_packed = false;
        while !self.search_cells(world) || self.neighbours.pairs.len() > most {
            let members = &mut self.members[..self.placed];
            self.neighbours.are_packed = true;
            if self.neighbours.search_tree(world, members, Some(most)) {
                break;
            } else if members.len() < all {
                return false;
            }
            let fast = members.iter().filter(|member| member.range > member.radius);
            let Some(ceiling) = fast.map(|member| member.range / 2).max() else {
                return self.neighbours.search_tree(world, members, None);
            };
            members.iter_mut().for_each(|it| it.range = it.range.min(ceiling.max(it.radius)));
        }
        true
    }

    /// Finds the pairs, unless a member is packed or it would take long.
    fn search_cells(&mut self, world: &World) -> bool {
        let (members, Neighbours { pairs, counts, .. }) =
            (&self.members[..self.placed], &mut self.neighbours);
        self.cells.measure(members);
        pairs.clear();
        counts.clear();
        counts.resize(members.len(), 0);
        let (most, mut is_any_packed) = (WORK_A_MEMBER * (members.len() + 64), false);
        let work = self.cells.search(members, most, |place, other| {
            let (own, theirs) = (&members[place], &members[other]);
            let square = (own.position - theirs.position).square();
            if own.is_near_at(theirs, square) {
                pairs.push([place as u32, other as u32]);
                if square <= squared(own.radius.max(theirs.radius)) {
                    for at in [place, other] {
                        let covers = square <= squared(members[at].radius);
                        counts[at] = counts[at].saturating_add(covers.into());
                        is_any_packed |= counts[at] > PACKED;
                    }
                }
            }
        });
        world.meter.charge(work / 8);
        work <= most && !is_any_packed
    }

    /// Gives a member that is in the way of a far faster ally the range to get out of it.
    fn widen_for_fast_pushers(&mut self, world: &World) -> bool {
        let (members, Neighbours { pairs, ranges, .. }) =
            (&mut self.members[..self.placed], &mut self.neighbours);
        let (least, most) = members.iter().fold((i64::MAX, 0), |(least, most), member| {
            (least.min(member.range), most.max(member.speed))
        });
        if most / 2 <= least {
            return false;
        }
        ranges.clear();
        for &[a, b] in &*pairs {
            for (pusher, place) in [(a, b), (b, a)] {
                let (pusher, own) = (&members[pusher as usize], &members[place as usize]);
                if pusher.speed / 2 > own.range && is_in_the_way(world, own, pusher) {
                    ranges.push((place, pusher.drive()));
                }
            }
        }
        for &(place, range) in &*ranges {
            members[place as usize].range = members[place as usize].range.max(range);
        }
        !ranges.is_empty()
    }
}

fn is_in_the_way(world: &World, own: &Member, pusher: &Member) -> bool {
    let (apart, reach) = (own.position - pusher.position, own.radius + own.range + pusher.radius);
    (0..pusher.speed + reach).contains(&pusher.way.dot(apart))
        && pusher.way.right().dot(apart).abs() < reach
        && pusher.mass > 0
        && own.yields()
        && own.is_ally(pusher, world)
}

impl Neighbours {
    /// Finds the pairs, unless they are more than `most`. Without that, all members count as packed.
    fn search_tree(&mut self, world: &World, members: &[Member], most: Option<usize>) -> bool {
        let are_all_packed = most.is_none();
        self.tree.build(members);
        self.pairs.clear();
        self.lost.clear();
        self.counts.fill(if are_all_packed { u8::MAX } else { 0 });
        let places = || (0..members.len()).take_while(|_| !world.meter.is_exhausted());
        for place in places().filter(|_| !are_all_packed) {
            let count = &mut self.counts[place];
            let within = squared(members[place].radius) + 1;
            world.meter.charge(self.tree.search(members, place, within, |_, _, cut| {
                *count += 1;
                *cut = if *count > PACKED { 0 } else { *cut };
            }));
        }
        for place in places().filter(|&place| self.counts[place] <= PACKED) {
            world.meter.charge(self.tree.search(members, place, i128::MAX, |other, _, _| {
                if other as usize > place || self.counts[other as usize] > PACKED {
                    self.pairs.push([place as u32, other]);
                }
            }));
            if most.is_some_and(|most| self.pairs.len() > most) {
                return false;
            }
        }
        for place in places() {
            if self.counts[place] > PACKED {
                world.meter.charge(self.add_nearest(members, place));
            }
        }
        self.pairs.sort_unstable();
        self.pairs.dedup();
        true
    }

    /// All that tie for the last place are left out, so that none has precedence.
    fn add_nearest(&mut self, members: &[Member], place: usize) -> usize {
        let (nearest, mut last) = (&mut self.nearest, i128::MAX);
        nearest.clear();
        let work = self.tree.search(members, place, i128::MAX, |other, square, cut| {
            nearest.insert(nearest.partition_point(|near| near.0 < square), (square, other));
            if nearest.len() > NEAREST {
                last = nearest[NEAREST].0;
                nearest.truncate(NEAREST);
                *cut = last;
            }
        });
        let heeded = nearest.iter().filter(|it| it.0 < last && self.counts[it.1 as usize] > PACKED);
        let place = place as u32;
        self.pairs.extend(heeded.map(|&(_, other)| [place.min(other), place.max(other)]));
        self.lost.extend((last == 0).then_some(place));
        work
    }
}
