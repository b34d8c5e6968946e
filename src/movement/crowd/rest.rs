//! What the members remember of a tick: who has arrived, and who is coming to rest.

use alloc::vec::Vec;

use super::Crowd;
use super::body::Body;
use super::member::{Member, NONE, Role};
use super::picks::{BATCH, bits};
use super::walk::{Walker, stored_turn};
use super::xy::{ONE, Xy, squared};
use crate::broad::ones;
use crate::id::UnitId;
use crate::math::{Fx, Vec2};
use crate::movement::direction::root;
use crate::movement::slider::Slider;
use crate::movement::{Gait, IN_WALL};
use crate::world::{Slot, World};

/// The part of its last motion that a unit goes on with while it stands in a squeeze.
pub(super) const COAST: i64 = ONE / 16 * 15;
/// How often a unit that is settling may turn back, at least.
const PATIENCE: u32 = 32;
/// 2^-10. A walker that ends this near its goal is there, so that a wall's skin cannot keep it off.
const THERE: i64 = 1 << 22;

#[derive(Clone, Debug, Default)]
pub(super) struct Rest {
    /// The slots of those that arrive in this tick.
    pub(super) arrivals: Vec<Slot>,
    /// The goals of the walkers that touch an ally who has arrived, with the squared radii of all who have.
    groups: Vec<([i64; 2], i128)>,
    /// By place, the sum of its overlaps before and after its motion.
    strains: Vec<[i64; 2]>,
    /// The ids and places of those that get a gait in this tick, and room to merge those.
    new: Vec<(UnitId, u32)>,
    merged: Vec<Gait>,
}

#[inline(always)]
fn settle(member: &Member, body: &Body, gait: &mut Gait) {
    let turns_back = !body.motion.is_zero() & (body.motion.wide_dot(gait.coast.into()) <= 0);
    let restless = (gait.restless + u32::from(turns_back)).min(Gait::MOST_RESTLESS);
    gait.restless = restless * u32::from(body.is_settling);
    gait.coast = match member.role {
        Role::Stands => body.motion.capped(Fx::LIMIT.to_bits()).into(),
        _ => Vec2::ZERO,
    };
}

impl Crowd {
    /// A unit that has turned back too often moves only if that eases its overlaps, and by half, so
    /// that two cannot undo each other's gain. So even a room that is too small comes to rest.
    #[inline(never)]
    pub(super) fn calm(&mut self, gaits: &[Gait]) {
        if gaits.iter().all(|gait| gait.restless < PATIENCE) {
            return;
        }
        // The more there are, the longer it takes for a way out to reach those in the middle.
        let settling = self.bodies.iter().filter(|body| body.is_settling).count();
        let is_weary = |gait: &Gait| gait.restless >= PATIENCE + 2 * settling.isqrt() as u32;
        if !gaits.iter().any(is_weary) {
            return;
        }
        let mut strains = core::mem::take(&mut self.rest.strains);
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
            if body.is_settling && gaits.get(member.gait as usize).is_some_and(is_weary) {
                let eases = before - after > member.radius.min(*before) / 16;
                body.motion = if eases { body.motion.times(ONE / 2) } else { Xy::ZERO };
                body.is_shortened = true;
            }
        }
        self.rest.strains = strains;
    }

    /// Also gives the motions, by slot.
    #[inline(never)]
    pub(super) fn remember(&mut self, world: &World, gaits: &mut Vec<Gait>, motions: &mut [Vec2]) {
        self.weigh_groups(gaits);
        let batches = self.members.chunks(BATCH).zip(self.bodies.chunks(BATCH));
        for (first, (members, bodies)) in (0..).step_by(BATCH).zip(batches) {
            let coasting = bits(members.iter().zip(bodies).map(|(member, body)| {
                motions[member.slot as usize] = body.motion.into();
                (member.role == Role::Stands) & !body.motion.is_zero()
            }));
            let with_gaits = bits(members.iter().map(|member| member.gait != NONE));
            for at in ones(coasting & !with_gaits) {
                self.rest.new.push((world.get(members[at].slot).id(), first + at as u32));
            }
            for (member, body) in ones(with_gaits).map(|at| (&members[at], &bodies[at])) {
                let gait = &mut gaits[member.gait as usize];
                settle(member, body, gait);
                let Some(walker) = self.walkers.get(member.walker as usize) else { continue };
                walker.remember(member, body, gait);
                let slider = &mut self.workers[0].slider;
                if walker.is_walled(body) && walker.ends_at_wall(world, slider, member, body, gait)
                    || walker.arrives(member, body.motion, gait, &self.rest.groups)
                {
                    *gait = Gait {
                        has_arrived: true,
                        passed: gait.passed,
                        ..Gait::new(gait.id, gait.route.take())
                    };
                    self.rest.arrivals.push(member.slot);
                }
            }
        }
        self.rest.arrivals.sort_unstable_by_key(|&slot| world.get(slot).id());
        self.renew(gaits);
    }

    /// Drops the gaits that hold nothing, and adds the new ones.
    #[inline(never)]
    fn renew(&mut self, gaits: &mut Vec<Gait>) {
        let Rest { new, merged, .. } = &mut self.rest;
        if new.is_empty() {
            return gaits.retain(|gait| !gait.is_blank());
        }
        new.sort_unstable_by_key(|&(id, _)| id);
        let begin = |(id, place): (UnitId, u32)| {
            let mut gait = Gait::new(id, None);
            settle(&self.members[place as usize], &self.bodies[place as usize], &mut gait);
            gait
        };
        let mut new = new.drain(..).peekable();
        for gait in gaits.drain(..).filter(|gait| !gait.is_blank()) {
            while let Some(earlier) = new.next_if(|&(id, _)| id < gait.id) {
                merged.push(begin(earlier));
            }
            merged.push(gait);
        }
        merged.extend(new.map(begin));
        core::mem::swap(gaits, merged);
    }

    fn weigh_groups(&mut self, gaits: &[Gait]) {
        let (groups, key) = (&mut self.rest.groups, |goal: Xy| [goal.x, goal.y]);
        groups.clear();
        groups.extend(self.walkers.iter().filter(|it| it.view.joins).map(|it| (key(it.goal), 0)));
        groups.sort_unstable();
        groups.dedup();
        for member in &self.members[..if groups.is_empty() { 0 } else { self.placed }] {
            let arrived =
                gaits.get(member.gait as usize).filter(|gait| gait.has_arrived && member.mass > 0);
            if let Some(route) = arrived.and_then(|gait| gait.route.as_ref())
                && let Ok(at) =
                    groups.binary_search_by_key(&key(route.goal.into()), |group| group.0)
            {
                groups[at].1 = groups[at].1.saturating_add(squared(member.radius));
            }
        }
    }
}

impl Walker {
    /// Whether walls take over half of its wish.
    fn is_walled(&self, body: &Body) -> bool {
        body.free != self.wish && 2 * body.free.wide_dot(self.wish) < self.wish.square()
    }

    /// For one that is walled: whether its goal is in a wall, so that it has come as near as it can.
    /// If not, and it stands dead ahead of a round wall, it keeps right.
    fn ends_at_wall(
        &self,
        world: &World,
        slider: &mut Slider,
        member: &Member,
        body: &Body,
        gait: &mut Gait,
    ) -> bool {
        if self.is_last_leg
            && slider.is_within(world, self.slot, (self.goal.into(), -IN_WALL), |_| true)
        {
            return true;
        }
        let is_round = |wall| world.get(wall).is_round();
        if self.turn == 0
            && body.free.square() <= squared(member.speed >> 10)
            && slider.is_within(world, self.slot, (member.position.into(), IN_WALL), is_round)
        {
            gait.turn = stored_turn(ONE / 2);
        }
        false
    }

    fn remember(&self, member: &Member, body: &Body, gait: &mut Gait) {
        // One that is fully turned and gets nowhere tries the other side.
        let is_stuck = self.turn.abs() == ONE && self.ahead.dot(body.motion) < member.speed / 10;
        gait.turn = stored_turn(if is_stuck { -self.turn / 2 } else { self.turn });
        // One that has lost sight of where it is going, and runs into a wall, goes back a waypoint.
        gait.passed = self.passed - u32::from(self.is_walled(body) && self.passed > self.reached);
        gait.reached = self.reached;
    }

    fn arrives(
        &self,
        member: &Member,
        motion: Xy,
        gait: &mut Gait,
        groups: &[([i64; 2], i128)],
    ) -> bool {
        let (apart, size) = (self.goal - member.position - motion, member.radius.max(THERE));
        if !self.is_last_leg || !self.view.joins && apart.x.abs().max(apart.y.abs()) > size {
            return false;
        }
        let (far, lost) = (apart.square(), (member.speed - member.way.dot(motion)).max(0));
        if far <= squared(THERE.min(member.speed / 8))
            || far < squared(member.radius) && lost > member.speed / 2
        {
            return true;
        } else if !self.view.joins {
            return false;
        }
        // Those who have arrived would fill a third of the disc in which others join them. For one
        // that they hold back, it grows.
        gait.slack = Fx::from_bits(gait.slack.to_bits() + 2 * lost).min(Fx::LIMIT);
        let group = groups.binary_search_by_key(&[self.goal.x, self.goal.y], |group| group.0);
        let area = group.map_or(0, |at| groups[at].1).min(1 << 116);
        far < squared(root(3 * area).to_bits() + member.radius + gait.slack.to_bits())
    }
}
