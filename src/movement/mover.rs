//! The motions of all units in one tick.

use alloc::vec::Vec;

use super::body::{MovingBody, has_walls};
use super::crowd::Crowd;
use super::map::within_map;
use super::nearby::Nearby;
use super::neighbours::Member;
use super::old::slide::{OVERREACH, Slider, halved};
use super::old::walker::push_meetings;
use super::old::walls::{Wall, Walls};
use super::pile::Pile;
use super::push::Push;
use super::walker::Meeting;
use crate::math::{Fx, Vec2};
use crate::narrow::Contact;
use crate::parallel::{Share, UNITS_A_SHARE, each_share};
use crate::shape::Bounds;
use crate::world::{Slot, Tags, World};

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
    members: Vec<Member>,
    crowd: Crowd,
    pile: Pile,
    /// Those that move and take no part in the crowd.
    loners: Vec<Member>,
    /// Of the crowd by place, and then of the loners.
    motions: Vec<Vec2>,
    workers: Vec<Worker>,
}

/// What acts on one unit.
#[derive(Clone, Copy, Debug)]
struct Drive {
    wish: Vec2,
    push: Push,
    is_knocked: bool,
}

/// What one thread needs.
#[derive(Clone, Debug, Default)]
struct Worker {
    slider: Slider,
    nearby: Nearby,
    walls: Vec<Wall>,
    stops: Vec<Stop>,
}

impl Mover {
    /// Turns the wish of each unit that something may hinder into its motion, which ends in the
    /// map. `motions` is by slot. `knocked` is sorted, and so will `stops` be.
    pub(crate) fn resolve(
        &mut self,
        world: &World,
        motions: &mut [Vec2],
        knocked: &[Slot],
        stops: &mut Vec<Stop>,
    ) {
        stops.clear();
        if world.movers().next().is_none() && !has_walls(world) {
            return;
        }
        self.plan(world, |slot| motions[slot as usize] != Vec2::ZERO);
        let pile = self.crowd.has_pile.then(|| self.pile.survey(world));
        let (members, pushes, loners) = (self.crowd.members(), &self.crowd.pushes, &self.loners);
        let usual_reach = self.crowd.usual_reach();
        self.motions.resize(members.len() + loners.len(), Vec2::ZERO);
        each_share(
            &mut self.workers,
            &mut self.motions,
            UNITS_A_SHARE,
            |worker, Share { first, .. }, share| {
                worker.nearby.reset(share.len(), usual_reach);
                for (place, motion) in (first..).zip(share) {
                    let unit = members.get(place).unwrap_or_else(|| &loners[place - members.len()]);
                    let is_knocked = knocked.binary_search(&unit.slot).is_ok();
                    let push =
                        pushes.get(place).filter(|_| !is_knocked).copied().unwrap_or_default();
                    let drive = Drive { wish: motions[unit.slot as usize], push, is_knocked };
                    *motion = worker.advance(world, unit, &drive, pile);
                }
            },
        );
        for (unit, &motion) in members.iter().chain(loners).zip(&self.motions) {
            motions[unit.slot as usize] = motion;
        }
        self.workers.iter_mut().for_each(|worker| stops.append(&mut worker.stops));
        stops.sort_unstable_by_key(|stop| stop.slot);
    }

    /// The motion that [`resolve`](Self::resolve) gives one unit, and all that it meets: those that
    /// push it, by id, and then what blocks it.
    pub(crate) fn meetings(
        &mut self,
        world: &World,
        slot: Slot,
        wish: Vec2,
        is_knocked: bool,
    ) -> (Vec2, Vec<Meeting>) {
        self.plan(world, |_| false);
        let (walls, mut meetings) = (Walls::new(world, MovingBody::of(world, slot)), Vec::new());
        let mut drive = Drive { wish, push: Push::default(), is_knocked };
        let place = self.crowd.members().iter().position(|member| member.slot == slot);
        if let Some(place) = place.filter(|_| !is_knocked) {
            drive.push = self.crowd.pushes[place];
            let pushers = self.crowd.pushers(place);
            meetings.extend(pushers.map(|pusher| Meeting::push(world, &walls.body, pusher)));
            meetings.sort_unstable_by_key(Meeting::unit);
        }
        let note = |slider: &Slider| push_meetings(&walls, &slider.met, &mut meetings);
        (drive.travel(&mut Slider::default(), &walls, note), meetings)
    }

    /// Works out the pushes, and lists the loners that `moves` accepts.
    fn plan(&mut self, world: &World, moves: impl Fn(Slot) -> bool) {
        self.members.clear();
        self.loners.clear();
        let add = |slot| {
            let unit = world.get(slot);
            if unit.mass() > Fx::ZERO && unit.is_alive() {
                self.members.push(Member::of(world, slot));
            } else if moves(slot) {
                self.loners.push(Member::of(world, slot));
            }
        };
        if has_walls(world) {
            world.slots().for_each(add)
        } else {
            world.movers().for_each(add)
        }
        self.crowd.find_pushes(world, &self.members);
    }
}

impl Worker {
    #[inline(always)]
    fn advance(
        &mut self,
        world: &World,
        unit: &Member,
        drive: &Drive,
        pile: Option<&Pile>,
    ) -> Vec2 {
        let (&Member { position, blocked_by, .. }, push) = (unit, drive.push.by);
        let free = within_map(world, position, drive.wish + push);
        let length = |by: Vec2| by.x.abs() + by.y.abs();
        let stride = length(drive.wish) + length(push);
        if blocked_by == Tags::NONE && !has_walls(world) || stride == Fx::ZERO {
            return free;
        }
        let reach = unit.radius + stride + OVERREACH;
        let listed = self.nearby.walls(world, blocked_by, position, reach);
        self.walls.clear();
        if let Some(listed) = listed {
            let area = Bounds::around(position, reach);
            let is_near = |wall: &&Wall| wall.bounds.overlaps(area);
            // Most are near none, and this finds that out with one branch.
            if !listed.iter().fold(false, |any, wall| any | is_near(&wall)) {
                return free;
            }
            self.walls.extend(listed.iter().filter(is_near));
        }
        let is_listed = listed.is_some();
        self.travel(world, unit.slot, drive, is_listed, pile)
    }

    #[inline(never)]
    fn travel(
        &mut self,
        world: &World,
        slot: Slot,
        drive: &Drive,
        is_listed: bool,
        pile: Option<&Pile>,
    ) -> Vec2 {
        let body = MovingBody::of(world, slot);
        self.walls.retain(|wall| body.is_blocked_by(world, wall.slot));
        let listed = is_listed.then_some(&self.walls[..]);
        let walls = Walls { listed, pile, ..Walls::new(world, body) };
        let motion = drive.travel(&mut self.slider, &walls, |_| ());
        if drive.is_knocked {
            let stops = self.slider.met.iter().map(|met| Stop {
                slot,
                blocker: met.slot,
                contact: met.contact(&walls),
            });
            // Of those met together: the most head-on, and then the nearest.
            self.stops.extend(stops.min_by_key(
                |&Stop { blocker, contact: Contact { normal, .. }, .. }| {
                    let unit = world.get(blocker);
                    let apart = (unit.position() - walls.body.pose.position()).wide_square();
                    (normal.wide_dot(drive.wish), apart, unit.id(), normal.x, normal.y)
                },
            ));
        }
        motion
    }
}

impl Drive {
    /// The unit's motion. `note` sees each slide that counts.
    fn travel(
        &self,
        slider: &mut Slider,
        walls: &Walls<'_>,
        mut note: impl FnMut(&Slider),
    ) -> Vec2 {
        let (wish, push) = (self.wish, self.push.by);
        if push == Vec2::ZERO {
            let travel = if self.is_knocked { Slider::stop } else { Slider::slide };
            let motion = travel(slider, walls, wish);
            note(slider);
            return motion;
        }
        let mut own = wish;
        if walls.listed.is_none_or(|listed| listed.iter().any(|wall| wall.has_mass)) {
            let motion = slider.slide(walls, wish);
            if slider.is_jammed || slider.met.iter().any(|met| met.has_mass) {
                own = motion;
                note(slider);
            }
        }
        let still = Walls { with_mass: false, ..*walls };
        let motion = slider.slide(&still, own + push);
        note(slider);
        if wish != Vec2::ZERO || self.push.pushers < 2 || slider.met.is_empty() {
            return motion;
        }
        // Idle units that are pushed to a wall would all end on one line, which nothing could buckle.
        slider.slide(&still, motion + halved(motion - push))
    }
}
