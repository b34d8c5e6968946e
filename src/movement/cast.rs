//! Where the origin, as it moves, meets one obstacle, and the planes that would hold it off.

use super::direction::{Direction, narrowed, root};
use super::obstacle::{Nearest, Obstacle, Side};
use super::planes::Plane;
use super::{GRAZE, MAX_DEPTH, ROUNDING};
use crate::math::{Fx, Vec2};

/// A part of a motion, where 2^62 is all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Time(i64);

impl Time {
    pub(super) const START: Self = Self(0);
    pub(super) const END: Self = Self(1 << 62);

    /// When a distance of 0 or more is covered, or the end if it is not.
    #[inline]
    fn of(distance: Fx, whole: Fx) -> Self {
        if distance >= whole {
            return Self::END;
        }
        Self((((distance.to_bits() as u128) << 62) / whole.to_bits() as u128) as i64)
    }

    #[inline]
    pub(super) fn part(self, motion: Vec2) -> Vec2 {
        let part = |value: Fx| narrowed(value.wide() * i128::from(self.0));
        Vec2::new(part(motion.x), part(motion.y))
    }

    /// The same moment, for the motion backwards.
    pub(super) fn reversed(self) -> Self {
        Self(Self::END.0 - self.0)
    }

    /// Rounded down.
    #[inline]
    pub(super) fn fraction(self) -> Fx {
        Fx::from_bits(self.0 >> 30)
    }
}

/// A motion's meeting with an obstacle. The obstacle lies behind each plane, whose room is the
/// origin's true height over it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub(super) time: Time,
    /// The normal at the point of contact.
    pub(super) normal: Direction,
    /// The plane that takes least from the motion, and another to try if that one leads into a
    /// corner. They differ only near a corner of the obstacle.
    pub(super) planes: [Plane; 2],
}

impl Hit {
    #[inline]
    fn on(time: Time, plane: Plane) -> Self {
        Self { time, normal: plane.normal, planes: [plane; 2] }
    }

    #[inline]
    pub(super) fn has_choice(&self) -> bool {
        self.planes[0] != self.planes[1]
    }
}

/// Gives what a motion meets of an obstacle, whose [tangent](Obstacle::tangent) is known. A motion
/// that only grazes it, or that ends at most `give` deep in it, meets nothing.
#[inline]
pub(super) fn cast(
    obstacle: &Obstacle<'_>,
    tangent: Plane,
    motion: Vec2,
    give: Fx,
    mut meet: impl FnMut(Hit),
) {
    if tangent.room < -MAX_DEPTH {
        let plane = |normal| Plane { normal, ..tangent };
        return obstacle.resist(motion, |normal| meet(Hit::on(Time::START, plane(normal))));
    }
    let Some((time, entry)) = enter(obstacle, tangent, motion, GRAZE, give) else { return };
    let mut hit = Hit::on(time, entry);
    // A side that is all but touched stands in for the corner, so that no seam turns a slide.
    let (contact, mut has_side) = (time.part(motion), false);
    let rank = |plane: &Plane| (plane.spare(motion), plane.normal.raw().wide_cross(motion));
    for side in obstacle.sides().filter(|side| may_touch(*side, obstacle.radius, contact)) {
        let plane = side.plane(obstacle.radius);
        if plane.room.min(plane.room + plane.normal.along(contact)) < -MAX_DEPTH {
            continue;
        } else if (Plane { room: plane.room + give, ..plane }).holds(motion) {
            return;
        }
        let [least, most] = &mut hit.planes;
        if !has_side || rank(&plane) > rank(least) {
            *least = plane;
        }
        if !has_side || rank(&plane) < rank(most) {
            *most = plane;
        }
        has_side = true;
    }
    if !has_side {
        // The way into a door of the body's own width is along a side that it has yet to reach.
        let sides = obstacle.sides().filter(|side| may_touch(*side, obstacle.radius, Vec2::ZERO));
        let planes = sides.map(|side| side.plane(obstacle.radius));
        let kindest = planes.filter(|plane| plane.room >= -MAX_DEPTH).max_by_key(rank);
        hit.planes[1] = kindest.unwrap_or(entry);
    }
    meet(hit);
}

/// When a motion first touches an obstacle, and a plane that touches it there. `None` if it ends at
/// most `give` behind that plane, or if its line would clear the obstacle by moving `graze` aside.
#[inline]
pub(super) fn enter(
    obstacle: &Obstacle<'_>,
    tangent: Plane,
    motion: Vec2,
    graze: Fx,
    give: Fx,
) -> Option<(Time, Plane)> {
    if tangent.eased(give).holds(motion) || passes(obstacle, motion, graze) {
        return None;
    } else if tangent.room <= Fx::ZERO {
        return Some((Time::START, tangent));
    }
    let mut last: Option<(Time, Plane, Side)> = None;
    for side in obstacle.sides().filter(|side| side.lead() > 0) {
        let plane = side.plane(obstacle.radius);
        if plane.room <= Fx::ZERO {
            continue;
        } else if plane.eased(give).holds(motion) {
            return None;
        }
        let time = Time::of(plane.room, -plane.normal.along(motion));
        let rank = |time: Time, plane: Plane| (time, plane.normal.raw().wide_cross(motion));
        if last.is_none_or(|last| rank(time, plane) > rank(last.0, last.1)) {
            last = Some((time, plane, side));
        }
    }
    let corner = match last {
        None => obstacle.points().min_by_key(|corner| corner.wide_square())?,
        Some((time, plane, Side { start, edge })) => {
            let contact = time.part(motion);
            let is_beside = (0..=edge.wide_square()).contains(&(contact - start).wide_dot(edge));
            if is_beside || obstacle.radius < GRAZE {
                return Some((time, plane));
            }
            // Of sides that are almost in line, rounding can make any the last.
            match obstacle.seen_from(contact).nearest() {
                Nearest::Corner(corner) => contact + corner,
                Nearest::Side(_) | Nearest::Within => return Some((time, plane)),
            }
        }
    };
    let (time, plane) = enter_corner(obstacle, corner, motion);
    let plane = plane.filter(|plane| plane.room >= -MAX_DEPTH).unwrap_or(tangent);
    (!plane.eased(give).holds(motion)).then_some((time, plane))
}

/// Whether the whole line of a motion, which is not zero, clears an obstacle if it moves `graze` aside.
#[inline]
fn passes(obstacle: &Obstacle<'_>, motion: Vec2, graze: Fx) -> bool {
    // Lengthened to 60 bits, so that the rounding of its length does not count.
    let (x, y) = (motion.x.to_bits(), motion.y.to_bits());
    let shift = (x.unsigned_abs() | y.unsigned_abs()).leading_zeros().saturating_sub(4);
    let line = Vec2::from_bits(x << shift, y << shift);
    let asides = obstacle.points().map(|corner| line.wide_cross(corner));
    let (least, most) =
        asides.fold((i128::MAX, i128::MIN), |(least, most), it| (least.min(it), most.max(it)));
    let (outside, margin) = (least.max(-most), obstacle.radius - graze);
    if outside < 0 && margin >= Fx::ZERO {
        return false;
    }
    outside >= margin.wide() * root(line.wide_square()).wide()
}

fn enter_corner(obstacle: &Obstacle<'_>, corner: Vec2, motion: Vec2) -> (Time, Option<Plane>) {
    let way = Direction::of(motion);
    let (aside, ahead) = (way.perp().along(corner), way.along(corner));
    let half_chord = root((obstacle.radius.wide_square() - aside.wide_square()).max(0));
    let distance = (ahead - half_chord).max(Fx::ZERO);
    let outward = way.times(distance) - corner;
    let plane = (outward != Vec2::ZERO).then(|| {
        let normal = Direction::of(outward);
        let height = obstacle.points().map(|corner| normal.along(-corner)).min();
        Plane { normal, room: height.unwrap_or_default() - obstacle.radius }
    });
    (Time::of(distance, way.along(motion)), plane)
}

/// False only if a point is well over `MAX_DEPTH` behind a side's plane. It takes no root.
#[inline]
fn may_touch(side: Side, radius: Fx, point: Vec2) -> bool {
    let (x, y, least) = (side.edge.x.abs(), side.edge.y.abs(), radius - MAX_DEPTH - ROUNDING);
    let length = if least > Fx::ZERO { x.max(y) } else { x + y };
    side.edge.wide_cross(side.start - point) >= least.wide_product(length)
}
