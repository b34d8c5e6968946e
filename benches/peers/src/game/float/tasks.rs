//! Shots, bursts, blows and auras.

use super::{Field, Library, SLOP, army_of, write};
use crate::engine::single::{Vec2, circles_touch, time_of_entry, vec2};
use crate::game::{AURA_RADIUS, Effect, Orders, SHOT_RADIUS, Touch};

struct Shot {
    task: u64,
    enemy: usize,
    position: Vec2,
    velocity: Vec2,
    ticks_left: f32,
    burst: Option<f32>,
}

struct Aura {
    task: u64,
    seat: u32,
    caster: u64,
    /// Their ids and seats, sorted.
    members: Vec<(u64, u32)>,
}

#[derive(Default)]
pub(super) struct Tasks {
    shots: Vec<Shot>,
    auras: Vec<Aura>,
    found: Vec<(u64, u32)>,
    pub touches: Vec<Touch>,
}

impl Tasks {
    pub fn count(&self) -> usize {
        self.shots.len() + self.auras.len()
    }

    /// Before the soldiers move.
    pub fn start<L>(&mut self, orders: &Orders, field: &Field<L>) {
        self.auras.extend(orders.recruits.iter().filter_map(|recruit| {
            let (task, seat, caster) = (recruit.aura?, recruit.seat, recruit.id);
            Some(Aura { task, seat, caster, members: Vec::new() })
        }));
        self.shots.extend(orders.shots.iter().map(|shot| Shot {
            task: shot.task,
            enemy: 1 - army_of(shot.seat),
            position: field.soldiers[shot.seat as usize].position,
            velocity: vec2(shot.velocity),
            ticks_left: shot.range as f32 / vec2(shot.velocity).length(),
            burst: shot.burst.map(|radius| radius as f32),
        }));
    }

    /// After they have moved.
    pub fn run(&mut self, orders: &Orders, field: &Field<impl Library>) {
        let Self { shots, auras, found, touches } = self;
        touches.clear();
        shots.retain_mut(|shot| shot.fly(field, touches));
        for blow in &orders.blows {
            let (enemy, task) = (1 - army_of(blow.seat), blow.task);
            field.each_exposed(enemy, vec2(blow.centre), blow.radius as f32, 1.0, |seat| {
                touches.push(Touch { effect: Effect::Hit, task, seat });
            });
        }
        auras.retain_mut(|aura| aura.refresh(field, found, touches));
    }

    pub fn write(&self, state: &mut Vec<u8>) {
        for Shot { task, position, velocity, ticks_left, .. } in &self.shots {
            state.extend_from_slice(&task.to_le_bytes());
            write(state, [position.x, position.y, velocity.x, velocity.y, *ticks_left]);
        }
        for aura in &self.auras {
            let ids =
                [aura.task, aura.caster].into_iter().chain(aura.members.iter().map(|it| it.0));
            ids.for_each(|id| state.extend_from_slice(&id.to_le_bytes()));
        }
    }
}

impl Shot {
    /// Returns whether it flies on.
    fn fly(&mut self, field: &Field<impl Library>, touches: &mut Vec<Touch>) -> bool {
        let Self { task, enemy, position, velocity, .. } = *self;
        let radius = SHOT_RADIUS as f32;
        let (middle, reach) = (position + velocity / 2.0, velocity.abs() / 2.0 + radius);
        let (mut end, mut struck) = (self.ticks_left, None);
        field.library.each_wall(middle, reach, |wall| {
            end = end.min(field.library.cast(wall, position, radius, velocity).unwrap_or(end));
        });
        field.library.each_soldier(enemy, middle, reach + field.greatest_motion, |seat| {
            let soldier = &field.soldiers[seat as usize];
            let offset = position - (soldier.position - soldier.motion);
            if let Some(time) =
                time_of_entry(offset, velocity - soldier.motion, radius + soldier.radius)
                && time <= end.min(1.0)
            {
                (end, struck) = (time, Some(seat));
            }
        });
        if end > 1.0 {
            self.position += velocity;
            self.ticks_left -= 1.0;
            return true;
        }
        touches.extend(struck.map(|seat| Touch { effect: Effect::Hit, task, seat }));
        if let Some(radius) = self.burst {
            field.each_exposed(enemy, position + velocity * end, radius, end, |seat| {
                touches.push(Touch { effect: Effect::Burst, task, seat });
            });
        }
        false
    }
}

impl Aura {
    /// Returns whether its caster lives.
    fn refresh(
        &mut self,
        field: &Field<impl Library>,
        found: &mut Vec<(u64, u32)>,
        touches: &mut Vec<Touch>,
    ) -> bool {
        let Self { task, seat: own, caster, .. } = *self;
        let is_alive = field.ids[own as usize] == caster;
        found.clear();
        if is_alive {
            let (centre, radius) = (field.soldiers[own as usize].position, AURA_RADIUS as f32);
            field.library.each_soldier(army_of(own), centre, Vec2::splat(radius), |seat| {
                let ally = &field.soldiers[seat as usize];
                if seat != own && circles_touch(ally.position - centre, radius + ally.radius) {
                    found.push((field.ids[seat as usize], seat));
                }
            });
            found.sort_unstable();
        }
        let mut report =
            |effect, &(_, seat): &(u64, u32)| touches.push(Touch { effect, task, seat });
        let mut before = self.members.iter().peekable();
        for member in found.iter() {
            while let Some(gone) = before.next_if(|old| *old < member) {
                report(Effect::Exit, gone);
            }
            if before.next_if_eq(&member).is_none() {
                report(Effect::Enter, member);
            }
        }
        before.for_each(|gone| report(Effect::Exit, gone));
        std::mem::swap(&mut self.members, found);
        is_alive
    }
}

impl<L: Library> Field<L> {
    /// Whether the line to a soldier's centre is clear, or else that to its nearest point or an edge.
    fn is_exposed(&self, from: Vec2, centre: Vec2, radius: f32) -> bool {
        self.library.is_clear(from, centre) || {
            let ((way, distance), radius) =
                ((centre - from).normalize_and_length(), radius - 2.0 * SLOP);
            let sine = radius / distance;
            let (chord, aside) = (
                centre - way * (radius * sine),
                way.perp() * (radius * (1.0 - sine * sine).sqrt()),
            );
            sine >= 1.0
                || [centre - way * radius, chord + aside, chord - aside]
                    .into_iter()
                    .any(|to| self.library.is_clear(from, to))
        }
    }

    /// Visits an army's soldiers that a circle touches at a time of the last tick, and no wall covers.
    fn each_exposed(
        &self,
        army: usize,
        centre: Vec2,
        radius: f32,
        time: f32,
        mut visit: impl FnMut(u32),
    ) {
        let reach = self.greatest_motion * (1.0 - time) + radius;
        self.library.each_soldier(army, centre, reach, |seat| {
            let soldier = &self.soldiers[seat as usize];
            let then = soldier.position - soldier.motion * (1.0 - time);
            if circles_touch(then - centre, radius + soldier.radius)
                && self.is_exposed(centre, then, soldier.radius)
            {
                visit(seat);
            }
        });
    }
}
