//! "Members and neighbours".

use super::fences::Fence;
use super::fractions::*;
use super::walking::{Gait, Walk};
use crate::bodies::Body;
use crate::numbers::*;
use crate::slides::Contact;
use crate::{reach, reach_if};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Stands,
    Knocked,
    Moves,
}

/// A unit, with all that the steps of a tick write about it.
pub struct Mover<'a> {
    pub body: &'a Body,
    pub gait: Gait,
    pub walk: Option<Walk>,
    pub wish: V,
    pub role: Role,
    pub way: V,
    pub v: i128,
    pub r: i128,
    pub mass: i128,
    pub drive: i128,
    pub parting: i128,
    pub range: i128,
    pub look: i128,
    pub is_member: bool,
    pub is_in_traffic: bool,
    pub is_lost: bool,
    pub is_deep: bool,
    pub is_settling: bool,
    /// How many links it has before they are settled, and how many of those squeeze it.
    pub links: usize,
    pub squeezes: usize,
    pub free: V,
    pub m: V,
    pub fences: Vec<Fence>,
    pub bump: Option<Contact>,
}

pub fn radius(body: &Body) -> i128 {
    root_up(body.core.iter().map(|corner| corner.square()).max().unwrap()) + body.radius
}

impl<'a> Mover<'a> {
    pub fn new(body: &'a Body, gait: Gait, walk: Option<Walk>, wish: V, is_knocked: bool) -> Self {
        let (way, r) = (unit(wish), radius(body));
        let v = dot(way, wish);
        let (drive, parting) = (v + v / 10, r / 10 * 3);
        let is_in_crowd = body.unit.is_alive() && !body.is_wall();
        let moving = if is_knocked { Role::Knocked } else { Role::Moves };
        Self {
            body,
            gait,
            walk,
            wish,
            role: if wish == ZERO { Role::Stands } else { moving },
            way,
            v,
            r,
            mass: if is_in_crowd { raw(body.unit.mass()) } else { 0 },
            drive,
            parting,
            range: parting.max(drive + 2),
            look: if walk.is_some() { 2 * r } else { 0 },
            is_member: false,
            is_in_traffic: false,
            is_lost: false,
            is_deep: false,
            is_settling: false,
            links: 0,
            squeezes: 0,
            free: ZERO,
            m: ZERO,
            fences: Vec::new(),
            bump: None,
        }
    }

    pub fn holds(&self) -> bool {
        self.body.unit.holds()
    }

    /// Whether it neither holds nor is knocked.
    pub fn yields(&self) -> bool {
        !self.holds() && self.role != Role::Knocked
    }

    pub fn is_squeezed(&self) -> bool {
        self.is_lost || self.squeezes > 0
    }

    pub fn is_piled(&self) -> bool {
        self.is_deep && self.role == Role::Stands
    }

    pub fn is_wedged(&self) -> bool {
        self.squeezes + usize::from(self.is_lost) >= 2
    }

    pub fn is_crammed(&self) -> bool {
        self.is_wedged() && self.gait.restless > 0
    }

    fn is_widened_by(&self, p: &Self) -> bool {
        let (d, k) = (self.body.at - p.body.at, self.r + self.range + p.r);
        (self.mass > 0 && p.mass > 0 && self.yields() && p.v / 2 > self.range)
            && (0..p.v + k).contains(&dot(p.way, d))
            && dot(right(p.way), d).abs() < k
    }
}

pub type Allied<'a> = &'a dyn Fn(&Mover, &Mover) -> bool;

pub fn enrol(movers: &mut [Mover]) {
    let counts =
        |a: &Mover| a.mass > 0 || (!a.body.is_wall() && (a.wish != ZERO || a.walk.is_some()));
    let (mut tags, mut named) = Default::default();
    for mover in movers.iter().filter(|mover| counts(mover)) {
        (tags, named) = (mover.body.unit.tags() | tags, mover.body.unit.blocked_by() | named);
    }
    for mover in movers.iter_mut().filter(|mover| counts(mover)) {
        let unit = &mover.body.unit;
        mover.is_in_traffic = unit.tags().intersects(named) || unit.blocked_by().intersects(tags);
        mover.is_member = mover.mass > 0 || (mover.is_in_traffic && mover.wish != ZERO);
    }
}

/// For each mover, the near ones with their squared distances.
fn near(movers: &[Mover]) -> Vec<Vec<(i128, usize)>> {
    let mut near = vec![Vec::new(); movers.len()];
    for (i, a) in movers.iter().enumerate().filter(|(_, a)| a.is_member) {
        for (j, b) in movers[..i].iter().enumerate().filter(|(_, b)| b.is_member) {
            let reach = a.r + b.r + (a.range + b.range).max(a.look).max(b.look);
            let distance = (a.body.at - b.body.at).square();
            if distance < reach * reach && a.body.meets(b.body) {
                near[i].push((distance, j));
                near[j].push((distance, i));
            }
        }
    }
    near
}

fn pairs(movers: &mut [Mover]) -> Vec<[usize; 2]> {
    let near = near(movers);
    let within = |i: usize| near[i].iter().filter(|near| near.0 <= movers[i].r.pow(2)).count();
    let mut packed: Vec<bool> = (0..movers.len()).map(|i| within(i) > 8).collect();
    let all = near.iter().enumerate().flat_map(|(i, near)| {
        near.iter().filter(move |near| i < near.1).map(move |&(distance, j)| (i, j, distance))
    });
    let members = || movers.iter().filter(|mover| mover.is_member);
    let loose = all.clone().filter(|&(i, j, _)| !packed[i] || !packed[j]).count();
    if loose > 64 * members().count() + (1 << 18) {
        if let Some(range) = members().filter(|a| a.range > a.r).map(|a| a.range).max() {
            reach("ranges that are lowered");
            movers.iter_mut().for_each(|a| a.range = a.range.min(a.r.max(range / 2)));
            return pairs(movers);
        }
        packed.fill(true);
    }
    let mut horizon = vec![i128::MAX; movers.len()];
    for (i, mover) in movers.iter_mut().enumerate() {
        if packed[i] && near[i].len() >= 17 {
            reach("a member that heeds only some");
            horizon[i] = near[i].clone().select_nth_unstable(16).1.0;
        }
        mover.is_lost = horizon[i] == 0;
        reach_if(mover.is_lost, "a lost member");
    }
    let is_pair = |&(i, j, distance): &(usize, usize, i128)| distance < horizon[i].max(horizon[j]);
    all.filter(is_pair).map(|(i, j, _)| [i, j]).collect()
}

pub fn neighbours(movers: &mut [Mover], allied: Allied) -> Vec<[usize; 2]> {
    let first = pairs(movers);
    let ends = first.iter().flat_map(|&[i, j]| [(i, &movers[j]), (j, &movers[i])]);
    let widened = ends.filter(|&(i, p)| movers[i].is_widened_by(p) && allied(&movers[i], p));
    let widened: Vec<_> = widened.map(|(i, p)| (i, p.drive)).collect();
    for &(i, drive) in &widened {
        reach("a widened member");
        movers[i].range = movers[i].range.max(drive);
    }
    if widened.is_empty() { first } else { pairs(movers) }
}
