//! Overlaps and sweeps: a placed shape against the units of a world.

use super::{Hits, Screen, Sizing, Slot, World};
use crate::broad::{Batch, Probe};
use crate::math::{Fx, Vec2};
use crate::narrow::{Pair, Path, Touch};
use crate::shape::{Form, Hull, PlacedShape};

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
    pub(crate) rule: Sizing,
    pub(crate) motion: Option<Motion>,
}

impl<'a> Cast<'a> {
    /// Adds the hits to a buffer that has been begun. `trace` is called for each candidate.
    pub(crate) fn run(&self, world: &World, hits: &mut Hits, mut trace: impl FnMut()) {
        if matches!(self.shape.form, Form::Empty) {
            return;
        }
        let (factions, bounds) = (self.screen.factions, self.shape.bounds());
        let (centre, radius) = self.shape.bounding_circle(bounds);
        let sized = self.rule.has_body || self.motion.is_some_and(|motion| motion.moving_targets);
        let mut latest = Fx::ONE;
        world.store.each_index(
            factions,
            self.rule,
            #[inline(always)]
            |index, margin, all_round| {
                let probe = Probe { centre, radius: radius + margin + world.tolerance, sized };
                match self.motion {
                    None => index.within(
                        factions,
                        &probe,
                        &bounds.padded(margin + world.tolerance),
                        &mut |batch| {
                            batch.keys().for_each(|_| trace());
                            self.test_overlaps(world, batch, all_round, hits);
                        },
                    ),
                    Some(motion) => index.along(
                        factions,
                        &probe,
                        motion.by,
                        &mut latest,
                        &mut |batch, latest| {
                            batch.keys().for_each(|_| trace());
                            self.test_sweeps(world, batch, all_round, motion, latest, hits);
                        },
                    ),
                }
            },
        );
    }

    #[inline(never)]
    fn test_overlaps(&self, world: &World, batch: &Batch<'_>, all_round: bool, hits: &mut Hits) {
        let (units, origin) = (&world.store.hot[..], self.shape.pose.position());
        for slot in batch.keys() {
            let hot = &units[slot as usize];
            let round =
                Pair::new(self.shape, Hull::circle(self.rule.round(hot.radius)), hot.position);
            if self.screen.passes(world, slot, hot)
                && if all_round {
                    round.overlaps(world.tolerance)
                } else {
                    self.overlaps(world, slot)
                }
            {
                hits.push((hot.position - origin).wide_square(), hot.id, slot);
            }
        }
    }

    #[inline(never)]
    fn test_sweeps(
        &self,
        world: &World,
        batch: &Batch<'_>,
        all_round: bool,
        motion: Motion,
        latest: &mut Fx,
        hits: &mut Hits,
    ) {
        for slot in batch.keys() {
            let hot = &world.store.hot[slot as usize];
            if !self.screen.passes(world, slot, hot) {
                continue;
            }
            let path = Path { latest: *latest, ..motion.path(world, slot) };
            let round =
                Pair::new(self.shape, Hull::circle(self.rule.round(hot.radius)), hot.position);
            let touch = if all_round {
                round.sweep(&path, world.tolerance)
            } else {
                self.touch(world, slot, &path)
            };
            if let Some(contact) = touch.contact(&path, motion.skip_separating) {
                let square = (hot.position - self.shape.pose.position()).wide_square();
                *latest = hits.offer_contact(contact, square, hot.id, slot).unwrap_or(*latest);
            }
        }
    }

    /// The shape against the unit as the target-radius rule sees it: one part, or two.
    #[inline]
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
