//! What the members remember of a tick: who has arrived, and who is coming to rest.

use super::body::Body;
use super::member::{Member, NONE, Role};
use super::outcome::{Arrival, Coast, Progress};
use super::picks::{BATCH, bits};
use super::solver::Solver;
use super::walk::Walker;
use super::xy::{ONE, Xy, squared};
use crate::broad::ones;
use crate::math::Fx;
use crate::movement::map::{clamped, map};
use crate::movement::slider::Slider;
use crate::movement::{Gait, IN_WALL, Route};
use crate::world::World;

/// The part of its last motion that a unit goes on with while it stands in a squeeze.
pub(super) const COAST: i64 = ONE / 16 * 15;
/// How often a unit that is settling may turn back, at least.
const PATIENCE: u32 = 32;
/// A walker that makes under one part in so many of its step has stalled.
const STALL: i64 = 64;
/// 2^-10. A walker that ends this near its goal is there, so that a wall's skin cannot keep it off.
const THERE: i64 = 1 << 22;

/// How often it may do so in this tick, if any has. The more are restless, the longer it takes for a
/// way out to reach those in the middle.
pub(super) fn patience(gaits: &[Gait]) -> Option<u32> {
    let (restless, most) = gaits.iter().fold((0_u32, 0), |(count, most), gait| {
        (count + u32::from(gait.restless > 0), gait.restless.max(most))
    });
    Some(PATIENCE + 2 * restless.isqrt()).filter(|&patience| most >= patience)
}

impl Coast {
    /// What a tick makes of it.
    #[inline(always)]
    fn after(self, member: &Member, body: &Body) -> Self {
        let turns_back = !body.motion.is_zero() & (body.motion.wide_dot(self.motion) <= 0);
        let restless = (self.restless + u32::from(turns_back)).min(Gait::MOST_RESTLESS);
        let stands = member.role == Role::Stands;
        let is_stalled =
            member.walker != NONE && member.way.dot(body.motion) < member.speed / STALL;
        Self {
            motion: if stands { body.motion.capped(Fx::LIMIT.to_bits()) } else { Xy::ZERO },
            restless: if body.is_settling { restless } else { u32::from(is_stalled) },
        }
    }
}

impl Solver {
    /// A unit that has turned back too often moves only if that eases its overlaps, and by half, so
    /// that two cannot undo each other's gain. So even a room that is too small comes to rest.
    #[inline(never)]
    pub(super) fn calm(&mut self, gaits: &[Gait], patience: u32) {
        let mut strains = core::mem::take(&mut self.strains);
        strains.clear();
        strains.resize(self.placed, [0; 2]);
        for link in self.links.iter().filter(|link| link.can_push()) {
            let approaches = self.approaches(link);
            for (end, place) in link.ends.into_iter().enumerate() {
                let depths = [-link.gap, approaches[end] - link.gap];
                for (strain, depth) in strains[place as usize].iter_mut().zip(depths) {
                    *strain = strain.saturating_add(depth.max(0));
                }
            }
        }
        for ((member, body), [before, after]) in
            self.members.iter().zip(&mut self.bodies).zip(&strains)
        {
            if body.is_settling
                && gaits.get(member.gait as usize).is_some_and(|gait| gait.restless >= patience)
            {
                let eases = before - after > member.radius.min(*before) / 16;
                body.motion = if eases { body.motion.times(ONE / 2) } else { Xy::ZERO };
                body.is_shortened = true;
            }
        }
        self.strains = strains;
    }

    /// Adds to the outcome what has changed.
    #[inline(never)]
    pub(super) fn conclude(&mut self, world: &World, gaits: &[Gait]) {
        let outcome = &mut self.outcome;
        for (members, bodies) in self.members.chunks(BATCH).zip(self.bodies.chunks(BATCH)) {
            let pairs = || members.iter().zip(bodies);
            let changed =
                bits(pairs().map(|(member, body)| !(body.motion - member.wish).is_zero()));
            let standing = bits(members.iter().map(|member| member.role == Role::Stands));
            let with_gaits = bits(members.iter().map(|member| member.gait != NONE));
            let of = |which: u64| ones(which).map(|at| (&members[at], &bodies[at]));
            of(changed).for_each(|(member, body)| outcome.motions.push((member.slot, body.motion)));
            for (member, body) in of(changed & standing & !with_gaits) {
                let coast = Coast::default().after(member, body);
                outcome.new_coasts.push((world.get(member.slot).id(), coast));
            }
            for (member, body) in of(with_gaits) {
                let gait = &gaits[member.gait as usize];
                let coast = Coast { motion: gait.coast.into(), restless: gait.restless };
                outcome.coasts.push((member.gait, coast.after(member, body)));
                if let Some(walker) = self.walkers.get(member.walker as usize) {
                    let progress = walker.progress(world, &mut self.slider, (member, body), gait);
                    outcome.walks.push(progress);
                }
            }
        }
    }
}

impl Member {
    /// By how much a motion falls short of its speed.
    fn lost(&self, motion: Xy) -> i64 {
        (self.speed - self.way.dot(motion)).max(0)
    }
}

impl Walker {
    /// Whether walls take over half of its wish.
    fn is_walled(&self, body: &Body) -> bool {
        body.free != self.wish && 2 * body.free.wide_dot(self.wish) < self.wish.square()
    }

    fn progress(
        &self,
        world: &World,
        slider: &mut Slider,
        (member, body): (&Member, &Body),
        gait: &Gait,
    ) -> Progress {
        // One that is fully turned and gets nowhere tries the other side.
        let is_stuck = self.turn.abs() == ONE && self.ahead.dot(body.motion) < member.speed / 10;
        let (mut turn, is_walled) =
            (if is_stuck { -self.turn / 2 } else { self.turn }, self.is_walled(body));
        let mut is_within = |at: Xy, gap: Fx, must_be_round: bool| {
            let counts = |wall| !must_be_round || world.get(wall).is_round();
            slider.is_within(world, self.slot, (at.into(), gap), counts)
        };
        // One that stands dead ahead of a round wall keeps right.
        if is_walled
            && self.turn == 0
            && !body.free.is_longer(member.speed >> 10)
            && is_within(member.position, IN_WALL, true)
        {
            turn = ONE / 2;
        }
        // If its goal is off the map or in a wall, it has come as near as it can.
        let is_off_map = || clamped(self.goal.into(), map(world)) != self.goal.into();
        let ends_at_wall = is_walled
            && self.is_last_leg
            && (is_off_map() || is_within(self.goal, -IN_WALL, false));
        Progress {
            slot: self.slot,
            gait: self.gait,
            turn,
            // One that has lost sight of where it is going, and runs into a wall, goes back a waypoint.
            passed: self.passed - u32::from(is_walled && self.passed > self.reached),
            reached: self.reached,
            arrival: match gait.route.as_ref() {
                _ if ends_at_wall => Arrival::There,
                _ if self.is_last_leg => self.arrival(member, body.motion),
                Some(route) if self.view.joins => {
                    self.join_on_the_way(world, member, body.motion, route)
                }
                _ => Arrival::NotYet,
            },
        }
    }

    /// A group may rest around a bend. Its distance from the goal is then that along its path.
    #[inline(never)]
    fn join_on_the_way(
        &self,
        world: &World,
        member: &Member,
        motion: Xy,
        route: &Route,
    ) -> Arrival {
        let ahead = &route.via.points()[self.passed as usize..];
        world.meter.charge(ahead.len());
        let (mut from, mut length) = (member.position + motion, 0);
        for &to in ahead.iter().chain([&route.goal]) {
            let leg = Xy::from(to) - from;
            (from, length) = (to.into(), (length + leg.unit().dot(leg)).min(1 << 60));
        }
        Arrival::Joins { goal: self.goal, far: squared(length), lost: member.lost(motion) }
    }

    fn arrival(&self, member: &Member, motion: Xy) -> Arrival {
        let (apart, size) = (self.goal - member.position - motion, member.radius.max(THERE));
        if !self.view.joins && apart.x.abs().max(apart.y.abs()) > size {
            return Arrival::NotYet;
        }
        let (far, lost) = (apart.square(), member.lost(motion));
        if far <= squared(THERE.min(member.speed / 8))
            || far < squared(member.radius) && lost > member.speed / 2
        {
            Arrival::There
        } else if self.view.joins {
            Arrival::Joins { goal: self.goal, far, lost }
        } else {
            Arrival::NotYet
        }
    }
}
