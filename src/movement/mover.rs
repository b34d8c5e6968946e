//! The motions of all units in one tick.

use alloc::vec::Vec;

use super::crowd::Neighbours;
use super::room::PLACED_GAP;
use super::slide::{Slider, slide_reach, within_map};
use super::tree::{LEAF, Member, Tree};
use super::walker::{Meeting, push_meetings};
use super::walls::{Figure, Wall, Walls};
use crate::math::{Fx, Vec2};
use crate::narrow::Contact;
use crate::shape::Bounds;
use crate::world::{Among, Slot, Tags, World};

/// Past so many leaves or walls around a leaf, its members search for themselves.
const MAX_LEAVES: usize = 32;
const MAX_WALLS: usize = 256;
/// The fewest members that are worth a thread.
#[cfg(feature = "rayon")]
const SHARE: usize = 1024;

/// The end of a knockback against a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stop {
    pub(crate) slot: Slot,
    pub(crate) blocker: Slot,
    pub(crate) contact: Contact,
}

/// The buffers for moving a world's units. Nothing in them affects a result.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mover {
    tree: Tree,
    /// By member.
    motions: Vec<Vec2>,
    workers: Vec<Worker>,
}

/// What one thread needs.
#[derive(Clone, Debug, Default)]
struct Worker {
    slider: Slider,
    neighbours: Neighbours,
    nodes: Vec<usize>,
    walls: Vec<Wall>,
    stops: Vec<Stop>,
    /// The tags of the bodies without a mass, once a pile has needed them in this tick.
    still_tags: Option<Tags>,
}

#[derive(Clone, Copy)]
struct Tick<'a> {
    world: &'a World,
    tree: &'a Tree,
    wishes: &'a [Vec2],
    knocked: &'a [Slot],
}

/// What acts on one unit.
#[derive(Clone, Copy, Default)]
struct Drive {
    wish: Vec2,
    push: Vec2,
    is_knocked: bool,
    is_in_pile: bool,
}

impl Mover {
    /// Turns each unit's wish, by slot, into its motion. `knocked` is sorted, and so will `stops` be.
    pub(crate) fn resolve(
        &mut self,
        world: &World,
        motions: &mut [Vec2],
        knocked: &[Slot],
        stops: &mut Vec<Stop>,
    ) {
        stops.clear();
        for (unit, wish) in world.stored().zip(&mut *motions) {
            if *wish != Vec2::ZERO {
                *wish = within_map(unit.position(), *wish);
            }
        }
        if !self.enlist(world, |slot| motions[slot as usize] != Vec2::ZERO) {
            return;
        }
        self.motions.resize(self.tree.members.len(), Vec2::ZERO);
        let tick = Tick { world, tree: &self.tree, wishes: motions, knocked };
        share_out(tick, &mut self.motions, &mut self.workers);
        for (member, &motion) in self.tree.members.iter().zip(&self.motions) {
            motions[member.slot as usize] = motion;
        }
        self.workers.iter_mut().for_each(|worker| stops.append(&mut worker.stops));
        stops.sort_unstable_by_key(|stop| stop.slot);
    }

    /// The motion that [`resolve`](Self::resolve) gives one unit, and all that it meets.
    pub(crate) fn meetings(
        &mut self,
        world: &World,
        slot: Slot,
        wish: Vec2,
        is_knocked: bool,
    ) -> (Vec2, Vec<Meeting>) {
        self.enlist(world, |_| false);
        let (figure, mut worker, mut meetings) =
            (Figure::of(world, slot), Worker::default(), Vec::new());
        let wish = within_map(figure.pose.position(), wish);
        let mut drive = Drive { wish, is_knocked, ..Drive::default() };
        let member = self.tree.members.iter().find(|member| member.slot == slot);
        if let Some(member) = member.filter(|_| !is_knocked) {
            drive.push = worker.neighbours.push(world, &self.tree, &[0], member);
            let pushers = worker.neighbours.found.iter();
            meetings.extend(pushers.map(|pusher| Meeting::push(world, &figure, pusher.slot)));
            meetings.sort_unstable_by_key(Meeting::unit);
        }
        let walls = Walls::new(world, figure);
        let note = |slider: &Slider| push_meetings(&walls, &slider.met, &mut meetings);
        (travel(&mut worker.slider, &walls, drive, true, walls.figure.blocked_by, note), meetings)
    }

    /// The nearest spot to `position`, within `range`, at which a unit is clear of its `blocked_by`.
    pub(crate) fn room(
        &mut self,
        world: &World,
        slot: Slot,
        position: Vec2,
        range: Fx,
    ) -> Option<Vec2> {
        self.workers.resize_with(self.workers.len().max(1), Worker::default);
        let walls = Walls::new(world, Figure::of(world, slot));
        let from = walls.figure.pose.position();
        let spot = self.workers[0].slider.room.find(&walls, position, range, PLACED_GAP, from)?;
        Some(position + spot.offset)
    }

    /// Builds the tree of the crowd and of the units that walls may stop. False if there are none.
    fn enlist(&mut self, world: &World, moves: impl Fn(Slot) -> bool) -> bool {
        self.tree.members.clear();
        for (slot, unit) in world.slots().zip(world.stored()) {
            let radius = (unit.mass() > Fx::ZERO && unit.is_alive()).then(|| unit.radius());
            if radius.is_some() || unit.blocked_by() != Tags::NONE && moves(slot) {
                self.tree.members.push(Member { position: unit.position(), radius, slot });
            }
        }
        let has_any = !self.tree.members.is_empty();
        if has_any {
            self.tree.build();
        }
        has_any
    }
}

fn share_out(tick: Tick<'_>, motions: &mut [Vec2], workers: &mut Vec<Worker>) {
    #[cfg(feature = "rayon")]
    if motions.len() >= 2 * SHARE && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        let size = motions.len().div_ceil(4 * rayon::current_num_threads()).max(SHARE / 2);
        let size = size.next_multiple_of(LEAF);
        workers.resize_with(workers.len().max(motions.len().div_ceil(size)), Worker::default);
        let shares = motions.par_chunks_mut(size).zip(workers).enumerate();
        return shares
            .for_each(|(at, (motions, worker))| worker.run(tick, at * size / LEAF, motions));
    }
    workers.resize_with(workers.len().max(1), Worker::default);
    workers[0].run(tick, 0, motions);
}

impl Worker {
    fn run(&mut self, tick: Tick<'_>, first_leaf: usize, motions: &mut [Vec2]) {
        self.still_tags = None;
        for (&leaf, motions) in tick.tree.leaves[first_leaf..].iter().zip(motions.chunks_mut(LEAF))
        {
            let members = &tick.tree.members[tick.tree.nodes[leaf].members.clone()];
            let drives = self.drives(tick, leaf, members);
            let is_listed = self.list_walls(tick.world, members, &drives);
            for ((member, drive), motion) in members.iter().zip(drives).zip(motions) {
                *motion = if is_listed && self.walls.is_empty() {
                    within_map(member.position, drive.wish + drive.push)
                } else {
                    self.advance(tick.world, member.slot, drive, is_listed)
                };
            }
        }
    }

    fn drives(&mut self, tick: Tick<'_>, leaf: usize, members: &[Member]) -> [Drive; LEAF] {
        self.nodes.clear();
        if let Some(bodies) = tick.tree.nodes[leaf].bodies
            && !tick.tree.list_leaves(0, &bodies, MAX_LEAVES, &mut self.nodes)
        {
            self.nodes.clear();
            self.nodes.push(0);
        }
        let mut drives = [Drive::default(); LEAF];
        for (drive, member) in drives.iter_mut().zip(members) {
            drive.wish = tick.wishes[member.slot as usize];
            drive.is_knocked = tick.knocked.binary_search(&member.slot).is_ok();
            if !drive.is_knocked {
                drive.push = self.neighbours.push(tick.world, tick.tree, &self.nodes, member);
                drive.is_in_pile = self.neighbours.is_pile();
            }
        }
        drives
    }

    /// Lists all that can block the members of a leaf, unless they are too many or too far apart.
    fn list_walls(&mut self, world: &World, members: &[Member], drives: &[Drive]) -> bool {
        self.walls.clear();
        let (mut tags, mut area, mut least) = (Tags::NONE, None::<Bounds>, Fx::MAX);
        for (member, drive) in members.iter().zip(drives) {
            let blocked_by = world.get(member.slot).blocked_by();
            if drive.is_in_pile {
                return false;
            } else if blocked_by != Tags::NONE
                && (drive.wish, drive.push) != (Vec2::ZERO, Vec2::ZERO)
            {
                let body = world.body_bounds(member.slot);
                let reach = slide_reach(drive.wish) + drive.push.length_bound();
                let own = body.padded(reach + reach);
                (tags, area) = (tags | blocked_by, Some(area.map_or(own, |area| area.union(own))));
                least = least.min(body.max().x - body.min().x);
            }
        }
        let Some(area) = area else { return true };
        let size = area.max() - area.min();
        if size.x.max(size.y).wide() > 32 * least.wide() {
            return false;
        }
        world.each_in(Among::tagged(tags), area, |slot| {
            if self.walls.len() <= MAX_WALLS {
                self.walls.push(Wall::new(world, slot));
            }
        });
        self.walls.len() <= MAX_WALLS
    }

    fn advance(&mut self, world: &World, slot: Slot, drive: Drive, is_listed: bool) -> Vec2 {
        let listed = is_listed.then_some(&self.walls[..]);
        let walls = Walls { listed, ..Walls::new(world, Figure::of(world, slot)) };
        let has_mass = listed.is_none_or(|walls| walls.iter().any(|wall| wall.has_mass));
        // Only to pass over the pile itself, if its units block each other.
        let still_tags = if drive.is_in_pile {
            *self.still_tags.get_or_insert_with(|| still_tags(world))
        } else {
            walls.figure.blocked_by
        };
        let motion = travel(&mut self.slider, &walls, drive, has_mass, still_tags, |_| ());
        if drive.is_knocked {
            let contacts = self.slider.met.iter().map(|met| (met.slot, met.contact(&walls)));
            let start = walls.figure.pose.position();
            let first = contacts.min_by_key(|&(blocker, contact)| {
                let unit = world.get(blocker);
                let head_on = contact.normal.wide_dot(drive.wish);
                let normal = (contact.normal.x, contact.normal.y);
                (head_on, (unit.position() - start).wide_square(), unit.id(), normal)
            });
            self.stops.extend(first.map(|(blocker, contact)| Stop { slot, blocker, contact }));
        }
        motion
    }
}

fn still_tags(world: &World) -> Tags {
    let still = world.stored().filter(|unit| unit.mass() == Fx::ZERO);
    still.fold(Tags::NONE, |tags, unit| tags | unit.tags())
}

/// One unit's motion. `has_mass` is false if no wall near has a mass, and `still_tags` covers those
/// without one. `note` sees each slide that counts.
fn travel(
    slider: &mut Slider,
    walls: &Walls<'_>,
    Drive { wish, push, is_knocked, .. }: Drive,
    has_mass: bool,
    still_tags: Tags,
    mut note: impl FnMut(&Slider),
) -> Vec2 {
    if is_knocked || push == Vec2::ZERO {
        let motion = if is_knocked { slider.stop(walls, wish) } else { slider.slide(walls, wish) };
        note(slider);
        return motion;
    }
    let mut own = wish;
    if has_mass {
        let motion = slider.slide(walls, wish);
        if slider.is_jammed || slider.met.iter().any(|met| met.has_mass) {
            own = motion;
            note(slider);
        }
    }
    let mut still = Walls { with_mass: false, ..*walls };
    still.figure.blocked_by =
        Tags::from_bits(walls.figure.blocked_by.to_bits() & still_tags.to_bits());
    let motion = slider.slide(&still, within_map(walls.figure.pose.position(), own + push));
    note(slider);
    motion
}
