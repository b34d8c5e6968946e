//! Overlaps and sweeps, resolved, and their exact tests against one unit.

use super::{Sieve, Sizing, Slot, World};
use crate::math::{Fx, Vec2};
use crate::narrow::{Pair, Path, Touch};
use crate::shape::PlacedShape;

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
    pub(crate) sieve: Sieve<'a>,
    pub(crate) rule: Sizing,
    pub(crate) motion: Option<Motion>,
}

impl<'a> Cast<'a> {
    /// The shape against the unit as the target-radius rule sees it: one part, or two.
    #[inline(always)]
    pub(crate) fn pairs(&self, world: &'a World, slot: Slot) -> (Pair<'a>, Option<Pair<'a>>) {
        let (first, second) = world.store.seen_as(slot, self.rule);
        let pair = |hull| Pair::new(self.shape, hull, world.store.hot[slot as usize].position);
        (pair(first), second.map(pair))
    }

    #[inline(never)]
    pub(crate) fn overlaps(&self, world: &World, slot: Slot) -> bool {
        let (first, second) = self.pairs(world, slot);
        first.overlaps(world.tolerance) || second.is_some_and(|pair| pair.overlaps(world.tolerance))
    }

    #[inline(never)]
    pub(crate) fn touch(&self, world: &World, slot: Slot, path: &Path) -> Touch {
        let (first, second) = self.pairs(world, slot);
        let touch = first.sweep(path, world.tolerance);
        second.map_or(touch, |pair| touch.or(pair.sweep(path, world.tolerance)))
    }
}

impl Motion {
    #[inline]
    pub(crate) fn path(&self, world: &World, slot: Slot) -> Path {
        let body_motion =
            if self.moving_targets { world.store.cold[slot as usize].velocity } else { Vec2::ZERO };
        Path { motion: self.by, body_motion, latest: Fx::ONE }
    }
}
