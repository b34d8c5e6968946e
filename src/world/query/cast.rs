//! Overlaps and sweeps, resolved, and their exact tests against one unit.

use crate::math::{Fx, Vec2};
use crate::narrow::{Pair, Path, Touch};
use crate::shape::{Hull, PlacedShape};
use crate::world::{Moment, ResolvedFilter, Sizing, Slot, World, work};

/// How a shape is swept.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    /// In the world's axes.
    pub(crate) by: Vec2,
    pub(crate) moving_targets: bool,
    pub(crate) skip_separating: bool,
}

/// An overlap or a sweep with everything resolved. Queries and tasks both come down to this.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cast<'a> {
    pub(crate) shape: &'a PlacedShape,
    pub(crate) filter: ResolvedFilter<'a>,
    pub(crate) rule: Sizing,
    pub(crate) motion: Option<Motion>,
}

impl World {
    /// A shape and a hull at a position, to be tested by this world's rules.
    #[inline]
    pub(crate) fn pair<'a>(
        &self,
        shape: &'a PlacedShape,
        hull: Hull<'a>,
        position: Vec2,
    ) -> Pair<'a> {
        let pair = Pair::new(shape, hull, position).under(self.rules);
        self.meter.charge(work::CORNERS * pair.corner_pairs());
        pair
    }
}

impl<'a> Cast<'a> {
    /// The shape against the unit as the target-radius rule sees it: one part, or two.
    #[inline]
    pub(crate) fn pairs(
        &self,
        moment: impl Into<Moment<'a>>,
        slot: Slot,
    ) -> (Pair<'a>, Option<Pair<'a>>) {
        let moment = moment.into();
        let (first, second) = moment.world.seen_as(slot, self.rule);
        let pair = |hull| moment.world.pair(self.shape, hull, moment.position(slot));
        (pair(first), second.map(pair))
    }

    #[inline(never)]
    pub(crate) fn overlaps(&self, moment: impl Into<Moment<'a>>, slot: Slot) -> bool {
        let moment = moment.into();
        let ((first, second), tolerance) = (self.pairs(moment, slot), moment.world.tolerance);
        first.overlaps(tolerance) || second.is_some_and(|pair| pair.overlaps(tolerance))
    }

    #[inline(never)]
    pub(crate) fn touch(&self, moment: impl Into<Moment<'a>>, slot: Slot, path: &Path) -> Touch {
        let moment = moment.into();
        let ((first, second), tolerance) = (self.pairs(moment, slot), moment.world.tolerance);
        let touch = first.sweep(path, tolerance);
        second.map_or(touch, |pair| touch.or(pair.sweep(path, tolerance)))
    }

    /// The least of a measure over the parts of a unit. `None` for an empty shape.
    pub(crate) fn least(
        &self,
        moment: impl Into<Moment<'a>>,
        slot: Slot,
        measure: impl Fn(Pair<'_>) -> Option<Fx>,
    ) -> Option<Fx> {
        let (first, second) = self.pairs(moment, slot);
        core::iter::once(first).chain(second).filter_map(measure).min()
    }

    pub(crate) fn is_as_deep_as(&self, moment: Moment<'a>, slot: Slot, min_depth: Fx) -> bool {
        let gap = self.least(moment, slot, |pair| pair.gap());
        gap.is_some_and(|gap| is_deep_enough(gap, min_depth, moment.world.tolerance))
    }
}

/// The tolerance forgives typed decimals, but never so much that flush bodies would count.
pub(in crate::world) fn is_deep_enough(gap: Fx, min_depth: Fx, tolerance: Fx) -> bool {
    gap <= tolerance.min(Fx::from_bits(min_depth.to_bits() / 2)) - min_depth
}

impl Motion {
    #[inline]
    pub(crate) fn path<'a>(&self, moment: impl Into<Moment<'a>>, slot: Slot) -> Path {
        let body_motion =
            if self.moving_targets { moment.into().target_motion(slot) } else { Vec2::ZERO };
        Path { motion: self.by, body_motion, latest: Fx::ONE }
    }
}
