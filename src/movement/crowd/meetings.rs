//! Who held a unit back in the last tick that was planned, and who pushed it.

use alloc::vec::Vec;

use super::link::Kind;
use super::member::Role;
use super::solver::Solver;
use super::xy::Xy;
use super::{Crowd, Stop};
use crate::math::{Fx, Vec2};
use crate::movement::Meeting;
use crate::movement::slider::Slider;
use crate::world::{Slot, World};

impl Crowd {
    /// The straight step of a unit that walks.
    pub(crate) fn step_of(&self, slot: Slot) -> Option<Vec2> {
        self.walkers.iter().find(|walker| walker.slot == slot).map(|walker| walker.step.into())
    }

    /// The units that pushed it, by id; those that blocked it, by id; and then the walls that it met.
    pub(crate) fn meetings(&self, world: &World, slot: Slot) -> Vec<Meeting> {
        self.solvers[0].meetings(world, slot, self.stops().iter().find(|stop| stop.slot == slot))
    }
}

impl Solver {
    fn meetings(&self, world: &World, slot: Slot, bumped: Option<&Stop>) -> Vec<Meeting> {
        let mut meetings = Vec::new();
        let Some(place) = self.members.iter().position(|member| member.slot == slot) else {
            return meetings;
        };
        let (member, body) = (&self.members[place], &self.bodies[place]);
        for link in self.links.iter().filter(|link| link.kind != Kind::Apart) {
            let Some(end) = link.ends.iter().position(|&end| end as usize == place) else {
                continue;
            };
            let other = link.ends[1 - end] as usize;
            let is_push = self
                .rounds
                .springs
                .get(link.spring as usize)
                .is_some_and(|it| it.shares[end].part > 0);
            let (gap, give) = link.leeway(&self.members);
            let approach = |motion: Xy| -link.normal_to(end).dot(motion);
            let closed = approach(body.motion)
                - link.normal_to(1 - end).dot(self.bodies[other].motion).min(0);
            let is_blocked = member.role != Role::Knocked
                && body.motion != body.free
                && self.is_fenced(link)
                && closed >= gap - 2 * give;
            if is_push || is_blocked {
                let motion = if is_push { Xy::ZERO } else { body.motion };
                let contact = self.contact(
                    world,
                    link,
                    end,
                    motion,
                    if is_push { Fx::ZERO } else { Fx::ONE },
                );
                meetings.push(Meeting {
                    unit: world.get(self.members[other].slot).id(),
                    contact,
                    is_push,
                });
            }
        }
        meetings.sort_unstable_by_key(|meeting| (!meeting.is_push, meeting.unit));
        if member.role == Role::Knocked {
            let met = |stop: &Stop| Meeting {
                unit: world.get(stop.blocker).id(),
                contact: stop.contact,
                is_push: false,
            };
            meetings.extend(bumped.map(met));
            return meetings;
        }
        let mut slider = Slider::default();
        let mut near = slider.near(world, slot, Fx::from_bits(member.range));
        if !near.is_empty() {
            // Pushes keep clear of walls, so the second is what the others alone would have done to it.
            for motion in [member.steered_wish(&self.walkers), body.motion + body.motion] {
                let mut met = Vec::new();
                near.slide(motion.capped(member.range).into());
                near.push_meetings(&mut met);
                met.retain(|new| meetings.iter().all(|old| old.unit != new.unit));
                meetings.append(&mut met);
                if body.motion == body.free {
                    break;
                }
            }
        }
        meetings
    }
}
