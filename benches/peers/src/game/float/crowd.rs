//! The soldiers' motions, by hitlock's rule: allies push each other, and enemies block. It leaves out
//! what the match never needs, such as orders, knockbacks, and piles of more than a few.

use super::fences::{Fence, Fences};
use super::link::{Link, PILED, SLOP, Spring};
use super::{Field, Library, Soldier, army_of};
use crate::engine::single::Vec2;

const ROUNDS: usize = 4;
/// How far pushes may take a soldier: so many times its speed, or so many radii to part from another.
pub(super) const DRIVE: f32 = 1.1;
pub(super) const PARTING: f32 = 0.3;
/// The part of its last motion that one goes on with while it stands in a squeeze.
const COAST: f32 = 15.0 / 16.0;
/// How often a soldier is pushed out of the wall that it is deepest in, at most.
const WALL_PASSES: usize = 4;
/// An overlap with a wall that does not matter.
const WALL_GIVE: f32 = 0.00025;

/// A soldier in this tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Body {
    pub position: Vec2,
    pub radius: f32,
    pub mass: f32,
    /// The direction of its velocity.
    pub way: Vec2,
    /// Its motion with only walls in its way.
    pub free: Vec2,
    pub motion: Vec2,
    /// No motion of its is longer.
    range: f32,
    /// The greatest of its own and its pushers'.
    drive: f32,
    /// Its part of the list of walls.
    walls: [u32; 2],
    /// How many it overlaps by more than those who stand put up with.
    squeezes: u8,
    is_deep: bool,
    is_restless: bool,
    links: u8,
    minds_cores: bool,
}

impl Body {
    fn new(soldier: &Soldier) -> Self {
        let Soldier { position, radius, mass, velocity, is_restless, .. } = *soldier;
        let drive = DRIVE * velocity.length();
        let way = if drive > 0.0 { velocity * (DRIVE / drive) } else { Vec2::ZERO };
        let range = drive.max(PARTING * radius);
        Self {
            position,
            radius,
            mass,
            way,
            free: velocity,
            range,
            drive,
            is_restless,
            ..Self::default()
        }
    }

    pub fn stands(&self) -> bool {
        self.way == Vec2::ZERO
    }

    pub fn is_piled(&self) -> bool {
        self.is_deep && self.stands()
    }

    pub fn is_wedged(&self) -> bool {
        self.squeezes > 1
    }

    pub fn is_crammed(&self) -> bool {
        self.is_wedged() && self.is_restless
    }

    fn pace(&self) -> f32 {
        let parts = self.is_deep || self.drive == 0.0;
        self.drive.max(if parts { PARTING * self.radius } else { 0.0 }).min(self.range)
    }

    /// Steps are short and walls thick, so a soldier just steps and is pushed out. That costs less
    /// than the casts of a character controller, and does not keep a fast unit from passing a wall.
    fn slide(&self, library: &impl Library, walls: &[u32], mut motion: Vec2) -> Vec2 {
        let walls = &walls[self.walls[0] as usize..self.walls[1] as usize];
        for _ in 0..if walls.is_empty() { 0 } else { WALL_PASSES } {
            let depth = |&wall| library.depth(wall, self.position + motion, self.radius);
            match walls.iter().filter_map(depth).max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((depth, way_out)) if depth > 2.0 * WALL_GIVE => motion += way_out * depth,
                _ => break,
            }
        }
        motion
    }
}

#[derive(Clone, Copy, Default)]
struct Push {
    by: Vec2,
    shares: f32,
    drive: f32,
}

#[derive(Default)]
pub(super) struct Crowd {
    links: Vec<Link>,
    springs: Vec<Spring>,
    fences: Fences,
    walls: Vec<u32>,
    pushed: Vec<u32>,
    // By seat.
    bodies: Vec<Body>,
    pushes: Vec<Push>,
}

impl Crowd {
    /// Gives each soldier its motion.
    pub fn solve(&mut self, Field { library, soldiers, .. }: &mut Field<impl Library>) {
        self.bodies.clear();
        self.bodies.extend(soldiers.iter().map(Body::new));
        self.fences.reset(soldiers.len());
        self.link(library);
        self.slide_wishes(library, soldiers);
        self.settle_links();
        self.push();
        self.fence_cores();
        for (seat, (soldier, body)) in soldiers.iter_mut().zip(&self.bodies).enumerate() {
            let mut motion = body.motion;
            if motion != Vec2::ZERO {
                motion = self.fences.nearest(seat, motion);
                if motion != body.free {
                    motion = body.slide(library, &self.walls, motion).clamp_length_max(body.pace());
                }
                motion = self.fences.cut(seat, motion);
            }
            let is_settling = body.drive == 0.0 && (body.squeezes > 0 || motion != Vec2::ZERO);
            if is_settling && motion.length_squared() <= (body.radius / 1024.0).powi(2) {
                motion = Vec2::ZERO;
            }
            let turns_back = motion != Vec2::ZERO && motion.dot(soldier.coast) <= 0.0;
            soldier.is_restless = is_settling && (soldier.is_restless || turns_back);
            soldier.coast = if body.stands() { motion } else { Vec2::ZERO };
            soldier.motion = motion;
        }
    }

    fn link(&mut self, library: &mut impl Library) {
        self.links.clear();
        library.each_pair(|first, second| {
            let (a, b) = (&self.bodies[first as usize], &self.bodies[second as usize]);
            let (apart, reach) = (a.position - b.position, a.radius + b.radius);
            if apart.length_squared() < (reach + a.range + b.range).powi(2) {
                let (normal, distance) = apart.normalize_and_length();
                let (seats, gap, size) =
                    ([first, second], distance - reach, a.radius.min(b.radius));
                let is_hard = army_of(first) != army_of(second);
                for seat in seats {
                    let body = &mut self.bodies[seat as usize];
                    body.squeezes += u8::from(-gap > size * SLOP);
                    body.is_deep |= -gap > size * PILED;
                    body.links = body.links.saturating_add(1);
                }
                self.links.push(Link { seats, normal, gap, size, is_hard });
            }
        });
    }

    fn slide_wishes(&mut self, library: &impl Library, soldiers: &[Soldier]) {
        self.walls.clear();
        for (seat, (body, soldier)) in self.bodies.iter_mut().zip(soldiers).enumerate() {
            if body.stands() && body.squeezes > 0 && body.links > 1 {
                body.free = (soldier.coast * COAST).clamp_length_max(PARTING * body.radius);
            } else if body.stands() && body.links == 0 {
                continue;
            }
            let (first, reach) = (self.walls.len(), body.radius + body.range);
            library.each_wall(body.position, Vec2::splat(reach), |wall| self.walls.push(wall));
            body.walls = [first as u32, self.walls.len() as u32];
            if body.free != Vec2::ZERO {
                body.free = body.slide(library, &self.walls, body.free);
            }
            body.motion = body.free;
            for &wall in self.walls[first..].iter().filter(|_| body.links > 0) {
                if let Some((depth, normal)) = library.depth(wall, body.position, reach) {
                    let room =
                        ((body.range - depth).max(0.0) + WALL_GIVE).max(-normal.dot(body.free));
                    self.fences.add(seat, Fence { normal, room, give: f32::MAX });
                }
            }
        }
    }

    fn settle_links(&mut self) {
        self.springs.clear();
        for index in 0..self.links.len() {
            let link = &mut self.links[index];
            let ends = link.seats.map(|seat| &self.bodies[seat as usize]);
            link.sweep(ends);
            let is_hard = link.is_hard;
            self.springs.extend(link.spring(ends));
            if is_hard && link.is_hard {
                self.fence(index, |_| true);
            }
        }
        for (seat, body) in self.bodies.iter_mut().enumerate() {
            body.motion = self.fences.nearest(seat, body.motion);
        }
    }

    /// How far each end of a link comes towards the other.
    fn approaches(&self, link: &Link) -> [f32; 2] {
        let [a, b] = link.seats.map(|seat| link.normal.dot(self.bodies[seat as usize].motion));
        [(-a).max(0.0), b.max(0.0)]
    }

    /// Gives a link's ends their parts of its room, if they need them.
    fn fence(&mut self, index: usize, is_needed: impl Fn(&Body) -> bool) {
        let link = &self.links[index];
        let (whole, give, approaches) = (link.room(), link.give(), self.approaches(link));
        let sum = approaches[0] + approaches[1];
        for ((seat, own), normal) in
            link.seats.into_iter().zip(approaches).zip([link.normal, -link.normal])
        {
            if is_needed(&self.bodies[seat as usize]) {
                let room = if sum > whole { whole * own / sum } else { own + (whole - sum) / 2.0 };
                self.fences.add(seat as usize, Fence { normal, room, give });
            }
        }
    }

    fn push(&mut self) {
        self.pushes.resize(self.bodies.len(), Push::default());
        for _ in 0..ROUNDS {
            for spring in &self.springs {
                let ends = spring.seats.map(|seat| &self.bodies[seat as usize]);
                let depth = -spring.gap - spring.normal.dot(ends[0].motion - ends[1].motion);
                for end in (0..2).filter(|_| depth > spring.slop) {
                    let push = &mut self.pushes[spring.seats[end] as usize];
                    self.pushed.extend((push.shares == 0.0).then_some(spring.seats[end]));
                    push.by += spring.steps[end] * depth;
                    push.shares += spring.shares[end];
                    push.drive = push.drive.max(ends[1 - end].drive);
                }
            }
            for seat in self.pushed.drain(..).map(|seat| seat as usize) {
                let (body, push) = (&mut self.bodies[seat], std::mem::take(&mut self.pushes[seat]));
                body.drive = body.drive.max(push.drive);
                let motion = body.motion + push.by / (0.75 * push.shares).max(1.0);
                body.motion = self.fences.nearest(seat, motion.clamp_length_max(body.pace()));
            }
        }
    }

    /// A motion that stays as it is needs no fences that it is within, and most do.
    fn fence_cores(&mut self) {
        for (seat, body) in self.bodies.iter_mut().enumerate() {
            body.minds_cores =
                body.walls[0] != body.walls[1] || self.fences.is_beyond(seat, body.motion);
        }
        for link in self.links.iter().filter(|link| !link.is_hard) {
            let [a, b] = self.approaches(link);
            if a + b > link.room() {
                link.seats.iter().for_each(|&seat| self.bodies[seat as usize].minds_cores = true);
            }
        }
        for index in 0..self.links.len() {
            let link = &self.links[index];
            let [a, b] = link.seats.map(|seat| &self.bodies[seat as usize]);
            if !link.is_hard && (a.minds_cores || b.minds_cores) && !a.is_piled() && !b.is_piled() {
                self.fence(index, |body| body.minds_cores);
            }
        }
    }
}
