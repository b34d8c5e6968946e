//! Two soldiers that can meet in this tick: how they lie to each other, and how they share a push.

use super::crowd::{Body, PARTING};
use crate::engine::single::Vec2;

/// Depths of overlap, in smaller radii. Those who stand ignore this much.
pub(super) const SLOP: f32 = 15.0 / 512.0;
/// Allies keep out of each other's cores,
const CORE: f32 = 184.0 / 512.0;
/// and walls take them no deeper than this.
const DEEPEST: f32 = 195.0 / 512.0;
/// One that stands deeper was put there.
pub(super) const PILED: f32 = 200.0 / 512.0;
/// What enemies leave between them.
const SKIN: f32 = 0.0001;

/// One that moves counts as so many times heavier against one that stands,
const WAY_MOVING: f32 = 16.0;
/// and against one that moves behind it.
const WAY_AHEAD: f32 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub seats: [u32; 2],
    /// From the second to the first.
    pub normal: Vec2,
    pub gap: f32,
    /// The smaller radius.
    pub size: f32,
    /// Whether they block each other, as enemies do.
    pub is_hard: bool,
}

/// A link that can push.
pub(super) struct Spring {
    pub seats: [u32; 2],
    pub normal: Vec2,
    pub gap: f32,
    /// The depth above which it does.
    pub slop: f32,
    /// For each, the part of that depth that it makes up for, and that times its direction.
    pub shares: [f32; 2],
    pub steps: [Vec2; 2],
}

impl Link {
    /// Turns the normal to where the two would touch first, or else come nearest.
    pub fn sweep(&mut self, [a, b]: [&Body; 2]) {
        let motion = a.free - b.free;
        if self.gap > 0.0 && self.normal.dot(motion) < -self.gap {
            let (apart, reach) = (a.position - b.position, a.radius + b.radius);
            let (way, speed) = motion.normalize_and_length();
            let half_chord = (reach * reach - way.perp_dot(apart).powi(2)).max(0.0).sqrt();
            let normal =
                (apart + way * (-way.dot(apart) - half_chord).clamp(0.0, speed)).normalize();
            if normal.dot(apart) >= reach {
                (self.normal, self.gap) = (normal, normal.dot(apart) - reach);
            }
        }
    }

    /// How the two push each other, if they do.
    pub fn spring(&mut self, [a, b]: [&Body; 2]) -> Option<Spring> {
        let (mut ways, mut slop) = ([self.normal, -self.normal], 0.0);
        let weights = if self.is_hard {
            self.is_hard = !(a.is_piled() && b.is_piled() && -self.gap > self.size * SLOP);
            (-self.gap > self.size * SLOP).then_some([1.0; 2])?
        } else {
            for (way, [own, other]) in ways.iter_mut().zip([[a, b], [b, a]]) {
                if own.stands() {
                    let side = -other.way.perp();
                    *way += side * if side.dot(*way) > 0.0 { 0.5 } else { -0.5 };
                }
            }
            match [a.stands(), b.stands()] {
                [false, true] => [a.mass * WAY_MOVING, b.mass],
                [true, false] => [a.mass, b.mass * WAY_MOVING],
                [false, false] => {
                    let both = a.way + b.way;
                    let ahead = self.normal.dot(both - both.perp() / 512.0);
                    let weight = 1.0 + (WAY_AHEAD - 1.0) * (ahead.abs() * 8.0).min(1.0);
                    if ahead > 0.0 { [a.mass * weight, b.mass] } else { [a.mass, b.mass * weight] }
                }
                [true, true] => {
                    slop = self.size * SLOP;
                    if a.is_crammed() || b.is_crammed() { [1.0; 2] } else { [a.mass, b.mass] }
                }
            }
        };
        let share = weights[1] / (weights[0] + weights[1]);
        let are_a_lone_pile = [a, b].iter().all(|it| it.is_piled() && !it.is_wedged());
        if slop > 0.0 && are_a_lone_pile {
            // The lighter keeps to its pace.
            self.gap = self.gap.max(-PARTING * self.size / share.max(1.0 - share));
        }
        let (shares, Self { seats, normal, gap, .. }) = ([share, 1.0 - share], *self);
        let steps = [ways[0] * shares[0], ways[1] * shares[1]];
        Some(Spring { seats, normal, gap, slop, shares, steps })
    }

    /// How far the two may close in together.
    pub fn room(&self) -> f32 {
        (self.gap - if self.is_hard { SKIN } else { -self.size * CORE }).max(0.0)
    }

    /// How far each may overstep its part of that.
    pub fn give(&self) -> f32 {
        let (spare, band) = (self.gap + self.size * DEEPEST, self.size * (DEEPEST - CORE));
        match self.is_hard {
            true => SKIN / 2.0,
            false if spare < 0.0 => band / 2.0,
            false => spare.min(band) / 2.0 + SKIN,
        }
    }
}
