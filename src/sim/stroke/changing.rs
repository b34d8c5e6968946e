//! The sweep of a shape that spins or grows.
//!
//! The stroke is cut into equal parts. In each, the shape stands at the part's middle angle, covers
//! all the ground between the part's two sizes, and is swept exactly. The first part that touches
//! gives the contact. Halving skips the runs of parts that cannot touch, and changes no result.

use super::{Blade, Body};
use crate::math::{Fx, Pose};
use crate::narrow::Contact;
use crate::shape::PlacedShape;
use crate::world::World;

/// A part spins by at most 1/18 of a degree, under 2^-10 radians. So each point of the shape stays
/// within 2^-11 of the reach from where it truly is.
const PARTS_A_DEGREE: i128 = 18;
const PARTS_TO_GROW: u32 = 1 << 12;

/// How many parts a stroke needs: a power of two, up to 2^13. `None` for a rigid shape.
#[inline]
pub(super) fn parts(spin: Fx, grows: bool) -> Option<u32> {
    let to_spin = (spin.wide().abs() * PARTS_A_DEGREE + (1 << 32) - 1) >> 32;
    let parts = (to_spin as u32).max(u32::from(grows) * PARTS_TO_GROW);
    (parts > 0).then(|| parts.next_power_of_two())
}

/// A bound on what rounding can move a point that is up to `reach` from the pivot.
pub(super) fn rounding(reach: Fx) -> Fx {
    Fx::from_bits((reach.to_bits() >> 28) + 16)
}

pub(super) fn first_touch(
    blade: &Blade<'_>,
    parts: u32,
    world: &World,
    body: Body,
) -> Option<Contact> {
    let part = Fx::from_bits(Fx::ONE.to_bits() / i64::from(parts));
    Halving { blade, world, body, part, reach: blade.disc().1 }.search(Fx::ZERO, Fx::ONE)
}

struct Halving<'a> {
    blade: &'a Blade<'a>,
    world: &'a World,
    body: Body,
    /// The length of a part, in local time.
    part: Fx,
    reach: Fx,
}

impl Halving<'_> {
    fn search(&self, from: Fx, length: Fx) -> Option<Contact> {
        let half = Fx::from_bits(length.to_bits() / 2);
        if length == self.part {
            let contact = self.sweep(from, half, Fx::ZERO)?;
            let time = from + Fx::from_wide((contact.time.wide() * length.wide()) >> 32);
            return Some(Contact { time, ..contact });
        }
        // 58 + 41 bits. A radian is over 57 degrees.
        let swing = (self.reach.wide() * (self.blade.task.spin * half).wide().abs() / 57) >> 32;
        if swing < self.reach.wide() {
            self.sweep(from, half, Fx::from_wide(swing) + rounding(self.reach))?;
        }
        self.search(from, half).or_else(|| self.search(from + half, half))
    }

    /// Sweeps the run of parts from a local time, as if it were one part.
    fn sweep(&self, from: Fx, half: Fx, margin: Fx) -> Option<Contact> {
        let Self { blade, world, body, .. } = *self;
        let (stroke, to) = (&blade.stroke, from + half + half);
        let pose: Pose = stroke.pose_at(from, blade.spun(stroke.span.global(from + half)));
        let shape = blade.shape_during([from, to].map(|local| stroke.span.global(local)));
        let done = body.motion * from;
        let body = Body { position: body.position + done, motion: body.motion * to - done, ..body };
        let motion = stroke.motion * to - stroke.motion * from;
        body.contact(world, &PlacedShape::new(&shape, pose), motion, world.tolerance + margin)
    }
}
