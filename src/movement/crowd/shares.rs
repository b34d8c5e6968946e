//! How two neighbours share a push. Under half of all links ever push, so this waits for that.

use core::hint::select_unpredictable as choose;

use super::body::Body;
use super::link::Link;
use super::member::{Member, Role};
use super::walk::{Walker, rests_at};
use super::xy::{BITS, ONE, Xy};
use crate::movement::Gait;

/// One that moves counts as so many times heavier against one that stands,
const WAY_MOVING: i64 = 16;
/// and against one that moves behind it.
const WAY_AHEAD: i64 = 4;

/// One end's part of a link's depth.
#[derive(Clone, Copy, Debug)]
pub(super) struct Share {
    pub(super) part: i32,
    /// That times its direction.
    pub(super) stride: [i32; 2],
}

impl Share {
    #[inline(always)]
    fn new(part: i64, way: Xy) -> Self {
        Self {
            part: part as i32,
            stride: [(way.x * part / ONE) as i32, (way.y * part / ONE) as i32],
        }
    }
}

/// Which end moves is as good as random, so this chooses without branches.
#[inline(always)]
pub(super) fn of_link(
    link: &Link,
    [a, b]: [&Member; 2],
    [own, other]: [&Body; 2],
    (walkers, gaits): (&[Walker], &[Gait]),
) -> [Share; 2] {
    let normal = link.normal();
    if !link.is_by_mass {
        let yields = [a, b].map(|member| i64::from(member.yields()));
        let part = |end: usize| ONE * yields[end] / (yields[0] + yields[1]);
        return [Share::new(part(0), normal), Share::new(part(1), -normal)];
    }
    if (a.role == Role::Stands) & (b.role == Role::Stands) {
        // Or a light unit between heavy ones would take for ever to part them.
        let is_even = own.is_crammed | other.is_crammed;
        let parts = choose(is_even, [ONE / 2; 2], by_weight([a, b], [1, 1]));
        return [Share::new(parts[0], normal), Share::new(parts[1], -normal)];
    }
    let (mut steps_aside, mut besieges) = ([a, b].map(|it| it.role == Role::Stands), false);
    if !walkers.is_empty() {
        for (end, [member, neighbour]) in [[a, b], [b, a]].into_iter().enumerate() {
            if let Some(walker) = walkers.get(neighbour.walker as usize) {
                // One that has arrived where the other is going awaits it.
                steps_aside[end] &= !rests_at(gaits, member, walker.goal);
                besieges |= walker.view.besieges;
            }
        }
    }
    let (first, second) = (a.role == Role::Moves, b.role == Role::Moves);
    let parts = if (a.role == Role::Knocked) | (b.role == Role::Knocked) {
        if a.role == Role::Knocked { [0, ONE] } else { [ONE, 0] }
    } else {
        // The lead fades in, or two who walk abreast would shiver. A tie goes to the one on the right.
        let both = a.way + b.way;
        let ahead = normal.x * (both.x + both.y / 512) + normal.y * (both.y - both.x / 512);
        let lead = choose(besieges, 0, (ahead.abs() >> (2 * BITS - 11)).min(256));
        let weight = |moves: bool, other_moves: bool, is_ahead: bool| {
            let among_movers = 256 + (WAY_AHEAD - 1) * choose(is_ahead, lead, 0);
            choose(moves, choose(other_moves, among_movers, WAY_MOVING << 8), 256) as u64
        };
        by_weight([a, b], [weight(first, second, ahead > 0), weight(second, first, ahead < 0)])
    };
    [
        Share::new(parts[0], direction(normal, b, steps_aside[0])),
        Share::new(parts[1], direction(-normal, a, steps_aside[1])),
    ]
}

/// The parts of two whose masses are multiplied by weights of up to 12 bits.
#[inline(always)]
pub(super) fn by_weight([a, b]: [&Member; 2], weights: [u64; 2]) -> [i64; 2] {
    // The greater mass gets 20 bits.
    let shift = (a.mass | b.mass).leading_zeros();
    let weighed = |member: &Member, weight: u64| ((member.mass as u64) << shift >> 44) * weight;
    let (own, other) = (weighed(a, weights[0]), weighed(b, weights[1]));
    let (part, sum) = (other << BITS, own + other);
    [(part / sum) as i64, ONE - part.div_ceil(sum) as i64]
}

/// Where a push takes an end. One that stands also steps out of the other's path.
#[inline(always)]
fn direction(normal: Xy, other: &Member, steps_aside: bool) -> Xy {
    let side = other.way.right();
    let sign = choose(side.x * normal.x + side.y * normal.y >= ONE, 1, -1);
    let sign = choose(steps_aside, sign, 0);
    normal + Xy { x: side.x / 2 * sign, y: side.y / 2 * sign }
}
