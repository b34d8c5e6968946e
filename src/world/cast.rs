//! Overlaps and sweeps: a placed shape against the units of a world.

use super::{Hits, Hot, Screen, Sizing, Slot, World};
use crate::broad::{Batch, Probe};
use crate::math::{Fx, Vec2};
use crate::narrow::{Pair, Path, Touch, is_within};
use crate::shape::{Bounds, Form, Hull, PlacedShape};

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
    #[inline(never)]
    pub(crate) fn run(&self, world: &World, hits: &mut Hits, mut trace: impl FnMut()) {
        let origin = self.shape.pose.position();
        let (bounds, (centre, radius), circle) = match self.shape.form {
            Form::Empty => return,
            Form::Circle(radius) => {
                (Bounds::around(origin, radius), (origin, radius), Some(radius))
            }
            _ => {
                let bounds = self.shape.bounds();
                (bounds, self.shape.bounding_circle(bounds), None)
            }
        };
        let moving_targets = self.motion.is_some_and(|motion| motion.moving_targets);
        let sized = self.rule.has_body || moving_targets;
        let (factions, mut latest) = (self.screen.factions, Fx::ONE);
        world.store.each_index(
            factions,
            self.rule,
            #[inline(always)]
            |index, margin, all_round| {
                let probe = Probe { centre, radius: radius + margin + world.tolerance, sized };
                let circle = circle.filter(|_| all_round);
                // The circle around a wall is mostly empty, so its bounds get a look first.
                let near =
                    (!all_round && !moving_targets && self.rule.circle.is_none()).then(|| {
                        bounds
                            .swept(self.motion.map_or(Vec2::ZERO, |motion| motion.by))
                            .padded(world.tolerance)
                    });
                let is_near = |slot: Slot| {
                    near.is_none_or(|near| near.overlaps(world.store.turned_bounds(slot)))
                };
                match &self.motion {
                    None => index.within(
                        factions,
                        &probe,
                        &bounds.padded(margin + world.tolerance),
                        &mut |batch| {
                            batch.keys().for_each(|_| trace());
                            self.test_overlaps(world, batch, all_round, is_near, hits);
                        },
                    ),
                    Some(motion) => index.along(
                        factions,
                        &probe,
                        motion.by,
                        &mut latest,
                        &mut |batch, latest| {
                            batch.keys().for_each(|_| trace());
                            self.test_sweeps(
                                world,
                                batch.keys().filter(|&slot| is_near(slot)),
                                circle,
                                motion,
                                latest,
                                hits,
                            );
                        },
                    ),
                }
            },
        );
    }

    /// Each arm gets a loop of its own, in which the test shrinks to its case.
    #[inline(always)]
    fn test_overlaps(
        &self,
        world: &World,
        batch: &Batch<'_>,
        all_round: bool,
        is_near: impl Fn(Slot) -> bool,
        hits: &mut Hits,
    ) {
        let (rule, tolerance) = (self.rule, world.tolerance);
        match self.shape.form {
            Form::Circle(radius) if all_round => {
                let reach = radius + tolerance;
                self.keep(
                    world,
                    batch,
                    hits,
                    #[inline(always)]
                    move |_, hot, square| is_within(square, reach + rule.round(hot.radius)),
                );
            }
            _ if all_round => self.keep(
                world,
                batch,
                hits,
                #[inline(always)]
                |_, hot, _| {
                    Pair::new(self.shape, Hull::circle(rule.round(hot.radius)), hot.position)
                        .overlaps(tolerance)
                },
            ),
            _ => self
                .keep(world, batch, hits, |slot, _, _| is_near(slot) && self.overlaps(world, slot)),
        }
    }

    /// Keeps the units that pass the filter and `overlaps`, which is given their squared distance.
    #[inline(never)]
    fn keep(
        &self,
        world: &World,
        batch: &Batch<'_>,
        hits: &mut Hits,
        overlaps: impl Fn(Slot, &Hot, i128) -> bool,
    ) {
        let (units, origin) = (&world.store.hot[..], self.shape.pose.position());
        for slot in batch.keys() {
            let hot = &units[slot as usize];
            let square = (hot.position - origin).wide_square();
            if self.screen.passes(world, slot, hot) && overlaps(slot, hot, square) {
                hits.push(square, hot.id, slot);
            }
        }
    }

    /// `circle` is the shape's radius, if it and all these units are round.
    #[inline(always)]
    fn test_sweeps(
        &self,
        world: &World,
        slots: impl Iterator<Item = Slot>,
        circle: Option<Fx>,
        motion: &Motion,
        latest: &mut Fx,
        hits: &mut Hits,
    ) {
        let origin = self.shape.pose.position();
        for slot in slots {
            let hot = &world.store.hot[slot as usize];
            if !self.screen.passes(world, slot, hot) {
                continue;
            }
            let path = Path { latest: *latest, ..motion.path(world, slot) };
            let touch = match circle {
                Some(radius) => {
                    Pair::circles(origin, radius, hot.position, self.rule.round(hot.radius))
                        .sweep(&path, world.tolerance)
                }
                None => self.touch(world, slot, &path),
            };
            if let Some(contact) = touch.contact(&path, motion.skip_separating) {
                let square = (hot.position - origin).wide_square();
                *latest = hits.offer_contact(contact, square, hot.id, slot).unwrap_or(*latest);
            }
        }
    }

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
