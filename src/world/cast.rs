//! Overlaps and sweeps: a placed shape against the units of a world.

use super::{Hits, Screen, Slot, TargetRadius, World};
use crate::broad::Probe;
use crate::math::{Fx, Vec2};
use crate::narrow::{Contact, Pair, Path, Touch};
use crate::shape::{Form, PlacedShape};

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
    pub(crate) screen: Screen<'a>,
    pub(crate) rule: TargetRadius,
    pub(crate) motion: Option<Motion>,
}

impl<'a> Cast<'a> {
    /// Adds the hits to a buffer that has been begun. `trace` is called for each candidate.
    #[inline]
    pub(crate) fn run(&self, world: &World, hits: &mut Hits, mut trace: impl FnMut()) {
        if matches!(self.shape.form, Form::Empty) {
            return;
        }
        let (store, origin, factions) =
            (&world.store, self.shape.pose.position(), self.screen.factions);
        let bounds = self.shape.bounds();
        let (centre, radius) = self.shape.bounding_circle(bounds);
        let sized = self.rule.has_body() || self.motion.is_some_and(|motion| motion.moving_targets);
        let probe = |margin: Fx| Probe { centre, radius: radius + margin + world.tolerance, sized };
        let Some(motion) = self.motion else {
            return store.each_index(factions, self.rule, |index, margin| {
                index.within(
                    factions,
                    &probe(margin),
                    bounds.padded(margin + world.tolerance),
                    |slot| {
                        trace();
                        if self.screen.rejects(world, slot).is_none() && self.overlaps(world, slot)
                        {
                            let hot = &store.hot[slot as usize];
                            hits.push((hot.position - origin).wide_square(), hot.id, slot);
                        }
                    },
                );
            });
        };
        let mut latest = Fx::ONE;
        store.each_index(factions, self.rule, |index, margin| {
            index.along(factions, &probe(margin), motion.by, &mut latest, |slot, latest| {
                trace();
                if self.screen.rejects(world, slot).is_none()
                    && let Some(contact) = self.contact(world, slot, motion, *latest)
                {
                    let hot = &store.hot[slot as usize];
                    let square = (hot.position - origin).wide_square();
                    *latest = hits.offer_contact(contact, square, hot.id, slot).unwrap_or(*latest);
                }
            });
        });
    }

    /// The shape against the unit as the target-radius rule sees it: one part, or two.
    #[inline]
    pub(crate) fn pairs(&self, world: &'a World, slot: Slot) -> (Pair<'a>, Option<Pair<'a>>) {
        let (first, second) = world.store.seen_as(slot, self.rule);
        let pair = |hull| Pair::new(self.shape, hull, world.store.hot[slot as usize].position);
        (pair(first), second.map(pair))
    }

    #[inline]
    pub(crate) fn overlaps(&self, world: &World, slot: Slot) -> bool {
        let (first, second) = self.pairs(world, slot);
        first.overlaps(world.tolerance) || second.is_some_and(|pair| pair.overlaps(world.tolerance))
    }

    #[inline]
    pub(crate) fn contact(
        &self,
        world: &World,
        slot: Slot,
        motion: Motion,
        latest: Fx,
    ) -> Option<Contact> {
        let path = Path { latest, ..motion.path(world, slot) };
        self.touch(world, slot, &path).contact(&path, motion.skip_separating)
    }

    #[inline]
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
