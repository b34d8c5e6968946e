//! Running a cast: candidates from the indexes, through the filter and the exact tests, to hits.

use super::{Cast, Hits, Hot, Motion, Slot, World};
use crate::broad::{Batch, Index, Probe};
use crate::math::{Fx, Vec2};
use crate::narrow::{Pair, Path, is_within};
use crate::shape::{Bounds, Form, Hull};

/// A cast against the units of one index.
struct Search<'a> {
    cast: &'a Cast<'a>,
    world: &'a World,
    /// The shape's bounds at its start, with the tolerance and any circle of the target radius.
    bounds: Bounds,
    probe: Probe,
    /// Whether the target radius makes all these units round.
    all_round: bool,
}

impl Cast<'_> {
    /// Adds the hits to a buffer that has been begun. `trace` is told how many candidates there are.
    #[inline(never)]
    pub(crate) fn run(&self, world: &World, hits: &mut Hits, mut trace: impl FnMut(usize)) {
        let origin = self.shape.pose.position();
        let (bounds, (centre, radius)) = match self.shape.form {
            Form::Empty => return,
            Form::Circle(radius) => (Bounds::around(origin, radius), (origin, radius)),
            _ => {
                let bounds = self.shape.bounds();
                (bounds, self.shape.bounding_circle(bounds))
            }
        };
        let (sized, mut latest) = (self.rule.has_body || self.has_moving_targets(), Fx::ONE);
        let search_index = |index: &Index, circle: Fx, all_round: bool| {
            let margin = circle + world.tolerance;
            let probe = Probe { centre, radius: radius + margin, sized };
            let search =
                Search { cast: self, world, bounds: bounds.padded(margin), probe, all_round };
            search.run(index, &mut latest, hits, &mut trace);
        };
        world.store.each_index(self.sieve.factions, self.rule, search_index);
    }

    fn has_moving_targets(&self) -> bool {
        self.motion.is_some_and(|motion| motion.moving_targets)
    }
}

impl Search<'_> {
    #[inline(always)]
    fn run(&self, index: &Index, latest: &mut Fx, hits: &mut Hits, trace: &mut impl FnMut(usize)) {
        let factions = self.cast.sieve.factions;
        match &self.cast.motion {
            None => index.within(factions, &self.probe, &self.bounds, &mut |batch| {
                trace(batch.count());
                self.test_overlaps(batch, hits);
            }),
            Some(motion) => {
                index.along(factions, &self.probe, motion.by, latest, &mut |batch, latest| {
                    trace(batch.count());
                    self.test_sweeps(batch, motion, latest, hits);
                })
            }
        }
    }

    /// The circle around a wall is mostly empty, so where its bounds are all that counts, they get
    /// a look before its edges.
    #[inline(always)]
    fn is_clear_of(&self, slot: Slot, motion: Vec2) -> bool {
        let has_only_body = !self.all_round && self.cast.rule.circle.is_none();
        has_only_body
            && !self.cast.has_moving_targets()
            && !self.bounds.swept(motion).overlaps(self.world.store.turned_bounds(slot))
    }

    /// Each arm gets a loop of its own, in which the test shrinks to its case.
    #[inline(always)]
    fn test_overlaps(&self, batch: &Batch<'_>, hits: &mut Hits) {
        let (Cast { shape, rule, .. }, tolerance) = (*self.cast, self.world.tolerance);
        match shape.form {
            Form::Circle(radius) if self.all_round => {
                let reach = radius + tolerance;
                self.keep(batch, hits, move |_, hot, square| {
                    is_within(square, reach + rule.round(hot.radius()))
                });
            }
            _ if self.all_round => self.keep(batch, hits, move |_, hot, _| {
                Pair::new(shape, Hull::circle(rule.round(hot.radius())), hot.position)
                    .overlaps(tolerance)
            }),
            _ => self.keep(batch, hits, |slot, _, _| {
                !self.is_clear_of(slot, Vec2::ZERO) && self.cast.overlaps(self.world, slot)
            }),
        }
    }

    /// Keeps the units that pass the filter and `overlaps`, which is given their squared distance.
    #[inline(never)]
    fn keep(
        &self,
        batch: &Batch<'_>,
        hits: &mut Hits,
        overlaps: impl Fn(Slot, &Hot, i128) -> bool,
    ) {
        let Self { cast, world, .. } = *self;
        let (units, origin) = (&world.store.hot[..], cast.shape.pose.position());
        for slot in batch.keys() {
            let hot = &units[slot as usize];
            let square = (hot.position - origin).wide_square();
            if cast.sieve.passes(world, slot, hot) && overlaps(slot, hot, square) {
                hits.push(square, hot.id, slot);
            }
        }
    }

    #[inline(always)]
    fn test_sweeps(&self, batch: &Batch<'_>, motion: &Motion, latest: &mut Fx, hits: &mut Hits) {
        let Self { cast, world, .. } = *self;
        let origin = cast.shape.pose.position();
        for slot in batch.keys() {
            let hot = &world.store.hot[slot as usize];
            if hits.is_closed_to(hot.id)
                || !cast.sieve.passes(world, slot, hot)
                || self.is_clear_of(slot, motion.by)
            {
                continue;
            }
            let path = Path { latest: *latest, ..motion.path(world, slot) };
            let touch = match cast.shape.form {
                Form::Circle(radius) if self.all_round => {
                    Pair::circles(origin, radius, hot.position, cast.rule.round(hot.radius()))
                        .sweep(&path, world.tolerance)
                }
                _ => cast.touch(world, slot, &path),
            };
            if let Some(contact) = touch.contact(&path, motion.skip_separating) {
                let square = (hot.position - origin).wide_square();
                *latest = hits.offer_contact(contact, square, hot.id, slot).unwrap_or(*latest);
            }
        }
    }
}
