//! What a wall does to a shot: it stops it, reflects it, or lets it slide past.

use hitlock::{Decision, EndReason, Fx, Pose, Shape, Task, Unit, UnitId, Vec2};

use super::contacts::{Contact, Kind};
use super::geometry::{Probe, bits, core_of, dot, square};
use super::{Naive, Running};
use crate::seen::{Seen, Touch};

const SKIN: Fx = Fx::from_bits(1 << 16);

/// A wall, as the shot sees it at the time of a contact.
#[derive(Clone)]
struct Wall {
    id: UnitId,
    unit: Unit,
    motion: Vec2,
    gap: Fx,
    origin_gap: Fx,
    point: Vec2,
    normal: Vec2,
}

impl Wall {
    fn protrusion_beyond(&self, other: &Self) -> Fx {
        let (corners, radius) = core_of(&self.unit, other.point);
        let height =
            |d: Vec2| d.dot(other.normal) - Fx::from_bits((d.x.abs() + d.y.abs()).to_bits() >> 30);
        radius + corners.into_iter().map(height).max().unwrap()
    }

    fn covers(&self, other: &Self) -> bool {
        let protrusion = other.protrusion_beyond(self);
        protrusion <= SKIN && protrusion + Fx::from_bits(4) < self.protrusion_beyond(other)
    }

    fn is_moved_into_by(&self, velocity: Vec2) -> bool {
        dot(velocity - self.motion, self.normal) < -bits(SKIN) << 32
    }
}

/// The normal of the wall that a shot meets, and its rebound.
type Meeting = (Vec2, Option<Vec2>);

impl Naive {
    pub(super) fn meet_wall(&mut self, contact: &Contact) {
        let (id, time, touch, tick) =
            (contact.task, contact.time, contact.touch.unwrap(), self.tick);
        let running = self.tasks[&id].clone();
        if !self.is_wall(&running, contact.unit) {
            return;
        }
        let meeting = match contact.kind {
            Kind::Muzzle(_) => Some((touch.normal, None)),
            _ => self.meeting(&running, contact),
        };
        let is_pulsing = self.age(&running).is_multiple_of(running.task.pulse_ticks().unwrap_or(1));
        let hit = |naive: &mut Self, minds_cover| {
            if is_pulsing {
                naive.meet_unit(contact, minds_cover);
            }
        };
        let Some((normal, rebound)) = meeting else {
            hit(self, true);
            return self.note("a shot slides past a wall");
        };
        let blow = self.blow(&running, contact.unit, Some(Touch { normal, ..touch }));
        if self.ask(blow, true, time).0 == Decision::Decline {
            if contact.kind == Kind::Wall {
                hit(self, false);
            }
            return self.note("the handler lets a shot through a wall");
        }
        if let Kind::Muzzle(along) = contact.kind {
            let ([from, ray], facing) = (running.now.muzzle_ray, running.pose.unwrap().facing());
            self.running(id).pose = Some(Pose::new(from + ray * along, facing));
            self.running(id).now.muzzle_from = Some(from);
            self.note("a wall is before the muzzle");
        }
        hit(self, false);
        let Some(running) = self.tasks.get_mut(&id).filter(|it| !it.has_stopped()) else { return };
        running.fly(time);
        running.now.is_held = true;
        match rebound.filter(|_| running.bounces < running.task.bounces()) {
            Some(rebound) => {
                running.bounces += 1;
                running.now.bounces += 1;
                if rebound != Vec2::ZERO {
                    running.take_heading(rebound.angle());
                }
                if time < Fx::ONE && running.now.bounces < Task::MAX_BOUNCES_A_TICK {
                    running.now.is_held = false;
                    running.start_leg(time, None);
                    self.contacts.retain(|contact| contact.task != id);
                    self.find_contacts(id);
                }
                self.events.push(Seen::Bounce(blow));
            }
            None if running.can_turn_back() => {
                running.turn_back(tick);
                self.note("a shot turns back at a wall");
            }
            None => self.end(id, EndReason::Blocked, time, Some(blow)),
        }
    }

    /// `None` if the shot flies on.
    fn meeting(&mut self, running: &Running, contact: &Contact) -> Option<Meeting> {
        let (path, velocity) = (running.now.path.unwrap(), running.velocity().unwrap());
        let (touch, mut origin) = (contact.touch.unwrap(), path.pose.position());
        origin +=
            path.motion * if touch.time == Fx::ONE { Fx::ONE } else { path.local_time(touch.time) };
        let arrives = self.part_count(running).is_none() && touch.time > path.start;
        if arrives {
            origin -= velocity.with_length(Fx::from_bits(1 << 14)).unwrap_or_default();
        }
        let mut around = self.walls_from(running, origin, touch.time);
        let this = around.iter().find(|wall| wall.id == contact.unit).unwrap().clone();
        around.retain(|wall| wall.gap <= self.tolerance + SKIN);
        around.sort_by_key(|wall| (wall.gap, wall.id));
        around.truncate(16);

        let is_seam = |other: &Wall| {
            this.origin_gap.max(other.origin_gap) <= SKIN
                && square(this.normal + other.normal) <= bits(SKIN).pow(2)
        };
        if this.origin_gap < -SKIN || around.iter().any(is_seam) {
            self.note("a shot is inside a wall");
            return Some((touch.normal, None));
        }
        let covering: Vec<_> = around.iter().filter(|wall| wall.covers(&this)).collect();
        let met = if !covering.is_empty() {
            self.note("a wall covers another");
            covering.into_iter().find(|wall| wall.is_moved_into_by(velocity))?.clone()
        } else if arrives {
            Wall { normal: touch.normal, ..this }
        } else {
            this.is_moved_into_by(velocity).then_some(this)?
        };
        let is_bare =
            |wall: &&Wall| wall.id != met.id && !around.iter().any(|other| other.covers(wall));
        let normals =
            [&met].into_iter().chain(around.iter().filter(is_bare)).map(|wall| wall.normal);
        let rebound = rebound(velocity, &Vec::from_iter(normals));
        Some((met.normal, Some(rebound).filter(|&rebound| !met.is_moved_into_by(rebound))))
    }

    fn walls_from(&self, running: &Running, origin: Vec2, time: Fx) -> Vec<Wall> {
        let pose = Pose::new(origin, running.pose.unwrap().facing() + self.spun(running, time));
        let shape = self.shape_at(running, time, time);
        let shape = if shape.is_empty() { Shape::point() } else { shape };
        let probes = [shape, Shape::point()].map(|shape| Probe::new(&shape, pose, self.tolerance));
        let measure = |id: UnitId| {
            let (unit, motion) = (self.unit_at(id, time), self.motions[&id]);
            let [(gap, of_shape), (origin_gap, of_origin)] = probes
                .each_ref()
                .map(|probe| probe.gap_contact(&unit, running.velocity().unwrap() - motion));
            let Touch { point, normal, .. } =
                if gap < -SKIN && origin_gap >= -SKIN { of_origin } else { of_shape };
            Wall { id, unit, motion, gap, origin_gap, point, normal }
        };
        self.walls(running).into_iter().map(measure).collect()
    }
}

fn rebound(velocity: Vec2, normals: &[Vec2]) -> Vec2 {
    let mut rebound = velocity;
    for turn in 0..=16 {
        let against = |normal: &Vec2| dot(rebound, *normal);
        let worst = normals.iter().copied().min_by_key(against).unwrap();
        if against(&worst) >= 0 {
            return rebound;
        }
        let is_as_bad = |other: &Vec2| {
            against(other) < 0
                && against(other) - against(&worst) <= bits(velocity.length()) * bits(SKIN)
                && square(*other - worst) > 1 << 48
        };
        rebound = if turn == 0 && normals.iter().any(is_as_bad) {
            -rebound
        } else {
            rebound.reflect(worst)
        };
    }
    -velocity
}
