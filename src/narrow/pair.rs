//! One shape and one body: picks the test for the pair, and takes its results to the world.

use super::circle_circle::{distance, entry, is_within};
use super::crossing::Crossing;
use super::results::{Contact, Separation, Witness, direction_or};
use super::target::Target;
use super::{convex, sector, sector_sweep};
use crate::math::{Fx, Vec2};
use crate::rules::Rules;
use crate::shape::{Hull, PlacedShape, View};

/// The inward motion, 2^-16, that a shape may have and still count as sliding along a body.
/// A rounded tangent points inward half of the time.
const SLIDE_SLOP: Fx = Fx::from_bits(1 << 16);

impl Target<'_> {
    /// The signed distance from the shape's origin, rounded up.
    pub(crate) fn distance(&self) -> Fx {
        convex::gap(Hull::circle(Fx::ZERO), *self)
    }

    /// Whether [`distance`](Self::distance) is at most `reach`, which is not negative.
    #[inline]
    pub(crate) fn is_within(&self, reach: Fx) -> bool {
        convex::overlaps(Hull::circle(Fx::ZERO), *self, reach)
    }

    /// The signed distance from a hull at the shape's origin, rounded up.
    pub(crate) fn gap_from(&self, hull: Hull<'_>) -> Fx {
        convex::gap(hull, *self)
    }

    /// The time at which a point that moves from the shape's origin first touches it.
    pub(crate) fn ray_time(&self, motion: Vec2, tolerance: Fx) -> Option<Fx> {
        let point = Hull::circle(Fx::ZERO);
        if convex::overlaps(point, *self, tolerance) {
            return Some(Fx::ZERO);
        }
        convex::sweep(point, *self, motion, tolerance, Fx::ONE).map(|found| found.value)
    }
}

/// The motion of a sweep.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Path {
    pub(crate) motion: Vec2,
    pub(crate) body_motion: Vec2,
    /// A contact after this time is of no interest, and may be left unreported.
    pub(crate) latest: Fx,
}

impl Path {
    #[inline]
    pub(crate) fn relative(&self) -> Vec2 {
        self.motion - self.body_motion
    }
}

/// How a sweep ends.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Touch {
    Never,
    /// They overlap before any motion.
    Start(Separation),
    Later(Contact),
}

impl Touch {
    /// [`Pair::sweep`] for a circle at `origin` and a round body at `position`.
    #[inline(always)]
    pub(crate) fn of_circles(
        (origin, radius): (Vec2, Fx),
        (position, body_radius): (Vec2, Fx),
        path: &Path,
        tolerance: Fx,
    ) -> Self {
        let (apart, motion, radii) = (origin - position, path.relative(), radius + body_radius);
        if is_within(apart.wide_square(), radii + tolerance) {
            let (gap, normal) =
                (distance(apart.wide_square()) - radii, direction_or(apart, motion));
            return Self::Start(Separation { gap, point: position + normal * body_radius, normal });
        }
        let (time, normal) = match entry(apart, motion, radii + tolerance, path.latest) {
            Some(Some((time, normal))) => (time, normal),
            Some(None) => return Self::Never,
            None => match Crossing::inward(apart, motion, radii + tolerance).map(Crossing::solve) {
                Some(solved) if solved.time <= path.latest => (solved.time, solved.direction()),
                _ => return Self::Never,
            },
        };
        let point = position + normal * body_radius + path.body_motion * time;
        Self::Later(Contact { time, point, normal })
    }

    /// The contact that it counts as.
    #[inline(always)]
    pub(crate) fn contact(
        self,
        path: &Path,
        skip_separating: bool,
        rules: Rules,
    ) -> Option<Contact> {
        match self {
            Self::Never => None,
            Self::Start(Separation { gap, point, normal }) => {
                let inward = -path.relative().wide_dot(normal);
                let allowed = if rules.separates_by_gap() { gap + SLIDE_SLOP } else { SLIDE_SLOP };
                let separates = inward <= allowed.wide().max(0) << 32;
                (!(skip_separating && separates)).then_some(Contact {
                    time: Fx::ZERO,
                    point,
                    normal,
                })
            }
            Self::Later(contact) => Some(contact),
        }
    }

    /// For a body of two parts: the deeper start or else the earlier contact, and `self` on a tie.
    pub(crate) fn or(self, other: Self) -> Self {
        core::cmp::min_by_key(self, other, |touch| match touch {
            Self::Start(start) => (0, start.gap),
            Self::Later(contact) => (1, contact.time),
            Self::Never => (2, Fx::ZERO),
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair<'a> {
    form: View<'a>,
    target: Target<'a>,
    position: Vec2,
    /// Whether faces with level corners touch in their middle, or at one end.
    centres_faces: bool,
}

impl<'a> Pair<'a> {
    #[inline]
    pub(crate) fn new(shape: &'a PlacedShape, hull: Hull<'a>, position: Vec2) -> Self {
        Self {
            form: shape.form.view(),
            target: Target { hull, at: position - shape.pose.position() },
            position,
            centres_faces: false,
        }
    }

    #[inline]
    pub(crate) fn under(self, rules: Rules) -> Self {
        Self { centres_faces: rules.centres_faces(), ..self }
    }

    /// About how many pairs of corners a test looks at.
    #[inline]
    pub(crate) fn corner_pairs(&self) -> usize {
        let own = match self.form {
            View::Convex(hull) => hull.points.len(),
            _ => 8,
        };
        own * self.target.hull.points.len()
    }

    #[inline]
    pub(crate) fn overlaps(&self, tolerance: Fx) -> bool {
        match self.form {
            View::Empty => false,
            View::Convex(shape) => convex::overlaps(shape, self.target, tolerance),
            View::Sector(shape) => sector::overlaps(shape, self.target, tolerance),
        }
    }

    /// `motion` only chooses among equally good normals.
    pub(crate) fn separation(&self, motion: Vec2) -> Option<Separation> {
        let found = match self.form {
            View::Empty => return None,
            View::Convex(shape) => {
                convex::separation(shape, self.target, motion, self.centres_faces)
            }
            View::Sector(shape) => {
                sector::separation(shape, self.target, motion, self.centres_faces)
            }
        };
        Some(Separation { gap: found.value, point: self.surface(&found), normal: found.normal })
    }

    /// The signed distance, or `None` for an empty shape.
    pub(crate) fn gap(&self) -> Option<Fx> {
        match self.form {
            View::Convex(shape) => Some(convex::gap(shape, self.target)),
            _ => self.separation(Vec2::ZERO).map(|separation| separation.gap),
        }
    }

    /// The pair once the shape has moved.
    pub(crate) fn after(&self, motion: Vec2) -> Self {
        Self { target: Target { at: self.target.at - motion, ..self.target }, ..*self }
    }

    /// The least gap during a motion, if that is positive. Otherwise a gap at or below zero.
    pub(crate) fn closest_approach(&self, motion: Vec2) -> Option<Fx> {
        if let View::Convex(shape) = self.form
            && let Hull { points: &[centre], radius, .. } = shape
            && motion != Vec2::ZERO
        {
            return Some(convex::gap(Hull::new(&[centre, centre + motion], radius), self.target));
        }
        // The least tolerance at which the sweep hits.
        let path = Path { motion, body_motion: Vec2::ZERO, latest: Fx::ONE };
        let misses =
            |tolerance: i64| matches!(self.sweep(&path, Fx::from_bits(tolerance)), Touch::Never);
        let (mut low, mut high) = (-1, self.gap()?.min(self.after(motion).gap()?).to_bits());
        if high > 0 && misses(high - 1) {
            low = high - 1;
        }
        while high - low > 1 {
            let middle = low.midpoint(high);
            *(if misses(middle) { &mut low } else { &mut high }) = middle;
        }
        Some(Fx::from_bits(high))
    }

    #[inline]
    pub(crate) fn sweep(&self, path: &Path, tolerance: Fx) -> Touch {
        let motion = path.relative();
        if let View::Convex(shape) = self.form
            && convex::stays_apart(shape, self.target, motion, tolerance)
        {
            return Touch::Never;
        }
        if self.overlaps(tolerance) {
            return self.separation(motion).map_or(Touch::Never, Touch::Start);
        }
        let found = match self.form {
            View::Empty => None,
            View::Convex(shape) => {
                convex::sweep(shape, self.target, motion, tolerance, path.latest)
            }
            View::Sector(shape) => sector_sweep::sweep(shape, self.target, motion, tolerance),
        };
        found.map_or(Touch::Never, |found| {
            let point = self.surface(&found) + path.body_motion * found.value;
            Touch::Later(Contact { time: found.value, point, normal: found.normal })
        })
    }

    #[inline]
    fn surface(&self, found: &Witness) -> Vec2 {
        self.position + found.foot + found.normal * self.target.hull.radius
    }
}
