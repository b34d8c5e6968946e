//! Running a cast: candidates from the indexes, through the filter and the exact tests, to hits.

use super::sources::Source;
use crate::broad::{Batch, Probe};
use crate::math::{Fx, Vec2};
use crate::narrow::{Pair, Path, Slabs, Target, Touch, is_near_sector, is_within};
use crate::shape::{Bounds, Form, Hull};
use crate::world::{Cast, Hits, Hot, Moment, Motion, Slot};

/// A cast against the units of one index.
struct CastSearch<'a> {
    cast: &'a Cast<'a>,
    moment: &'a Moment<'a>,
    /// The shape's bounds at its start, with the tolerance and any circle of the target radius.
    bounds: Bounds,
    probe: Probe,
    /// Whether the target radius makes all these units round.
    all_round: bool,
    /// Whether their bounds are known to meet those of the shape on its way.
    are_near: bool,
}

impl Cast<'_> {
    /// Adds the hits to a buffer that has been begun. `trace` is told how many candidates there are.
    #[inline]
    pub(crate) fn run<'a>(
        &self,
        moment: impl Into<Moment<'a>>,
        hits: &mut Hits,
        trace: impl FnMut(usize),
    ) {
        self.search(&moment.into(), Fx::ONE, hits, trace);
    }

    /// The same, but a sweep may leave out what it touches after a time.
    pub(crate) fn run_until(
        &self,
        moment: Moment<'_>,
        latest: Fx,
        hits: &mut Hits,
        trace: impl FnMut(usize),
    ) {
        self.search(&moment, latest, hits, trace);
    }

    #[inline(never)]
    fn search(
        &self,
        moment: &Moment<'_>,
        mut latest: Fx,
        hits: &mut Hits,
        mut trace: impl FnMut(usize),
    ) {
        let (world, origin) = (moment.world, self.shape.pose.position());
        let (bounds, (centre, radius)) = match self.shape.form {
            Form::Empty => return,
            Form::Circle(radius) => (Bounds::around(origin, radius), (origin, radius)),
            ref form => match as_box(form) {
                Some(slabs) => (slabs.bounds().moved(origin), (origin, slabs.reach())),
                None => {
                    let bounds = self.shape.bounds();
                    (bounds, self.shape.bounding_circle(bounds))
                }
            },
        };
        let sized = self.rule.has_body || self.has_moving_targets() || !moment.is_now();
        let overrun = if self.has_moving_targets() { moment.overrun() } else { Fx::ZERO };
        let search_index = |source: Source<'_>| {
            let (margin, all_round) = (source.margin + world.tolerance + overrun, source.all_round);
            let probe = Probe { centre, radius: radius + margin, sized };
            let search = CastSearch {
                cast: self,
                moment,
                bounds: bounds.padded(margin),
                probe,
                all_round,
                are_near: source.are_near(),
            };
            search.run(source, &mut latest, hits, &mut |count| {
                world.meter.charge(count);
                trace(count);
            });
        };
        let area = || {
            let motion = self.motion.map_or(Vec2::ZERO, |motion| motion.by);
            bounds.padded(world.tolerance + overrun).swept(motion)
        };
        world.each_source(self.filter.selection(world), self.rule, area, search_index);
    }

    fn has_moving_targets(&self) -> bool {
        self.motion.is_some_and(|motion| motion.moving_targets)
    }
}

/// The form, if it is a box.
#[inline(always)]
fn as_box(form: &Form) -> Option<Slabs<'_>> {
    let Form::Convex(convex) = form else { return None };
    Slabs::of(convex.hull().points).filter(|_| convex.hull().radius == Fx::ZERO)
}

impl CastSearch<'_> {
    #[inline]
    fn run(
        &self,
        source: Source<'_>,
        latest: &mut Fx,
        hits: &mut Hits,
        trace: &mut impl FnMut(usize),
    ) {
        match &self.cast.motion {
            None => {
                _ = source.within(&self.probe, &self.bounds, &mut |batch| {
                    trace(batch.count());
                    self.test_overlaps(batch, hits);
                    true
                })
            }
            Some(motion) => source.along(&self.probe, motion.by, latest, &mut |batch, latest| {
                trace(batch.count());
                self.test_sweeps(batch, motion, latest, hits);
            }),
        }
    }

    /// The circle around a wall is mostly empty, so where its bounds are all that counts, they get
    /// a look before its edges.
    #[inline(always)]
    fn is_clear_of(&self, slot: Slot, motion: Vec2) -> bool {
        let has_only_body = !self.all_round && self.cast.rule.circle.is_none();
        let world = self.moment.world;
        has_only_body
            && !self.are_near
            && !self
                .bounds
                .swept(motion)
                .overlaps(world.store.indexes.hull_bounds(slot, world.get(slot)))
    }

    /// Each arm gets a loop of its own, in which the test shrinks to its case.
    #[inline]
    fn test_overlaps(&self, batch: &Batch<'_>, hits: &mut Hits) {
        let (Cast { shape, rule, .. }, tolerance) = (*self.cast, self.moment.world.tolerance);
        let (origin, world) = (shape.pose.position(), self.moment.world);
        match (&shape.form, as_box(&shape.form)) {
            (Form::Sector(sector), _) if self.all_round => {
                self.keep(batch, hits, move |_, hot, position, _| {
                    is_near_sector(sector, position - origin, rule.round(hot.radius()) + tolerance)
                })
            }
            (_, Some(slabs)) if self.all_round => {
                self.keep(batch, hits, move |_, hot, position, _| {
                    slabs.is_near(position - origin, rule.round(hot.radius()) + tolerance)
                })
            }
            (&Form::Circle(radius), _) if self.all_round => {
                let reach = radius + tolerance;
                self.keep(batch, hits, move |_, hot, _, square| {
                    is_within(square, reach + rule.round(hot.radius()))
                });
            }
            _ if self.all_round => self.keep(batch, hits, move |_, hot, position, _| {
                Pair::new(shape, Hull::circle(rule.round(hot.radius())), position)
                    .overlaps(tolerance)
            }),
            (&Form::Circle(radius), _) if rule.circle.is_none() => {
                self.keep(batch, hits, |slot, _, position, _| {
                    let body = world.store.indexes.turned(slot);
                    let (at, reach) = (position - origin, radius + tolerance);
                    match body.aligned {
                        Some(aligned) => aligned.is_near(at, reach),
                        None => Target { hull: body.convex.hull(), at }.is_within(reach),
                    }
                })
            }
            _ if rule.circle.is_none() => self.keep(batch, hits, |slot, _, position, _| {
                !self.is_clear_of(slot, Vec2::ZERO)
                    && world.pair(shape, world.hull(slot), position).overlaps(tolerance)
            }),
            _ => self.keep(batch, hits, |slot, _, _, _| self.cast.overlaps(*self.moment, slot)),
        }
    }

    /// Keeps the units that pass the filter and `overlaps`, which is given where they stand and
    /// their squared distance.
    #[inline(never)]
    fn keep(
        &self,
        batch: &Batch<'_>,
        hits: &mut Hits,
        overlaps: impl Fn(Slot, &Hot, Vec2, i128) -> bool,
    ) {
        let (cast, moment, world) = (self.cast, *self.moment, self.moment.world);
        let (units, origin) = (&world.store.units.hot[..], cast.shape.pose.position());
        for slot in batch.keys() {
            let hot = &units[slot as usize];
            let position = if moment.is_now() { hot.position } else { moment.position(slot) };
            let square = (position - origin).wide_square();
            if cast.filter.admits_member(world, slot, hot) && overlaps(slot, hot, position, square)
            {
                hits.push(square, hot.id, slot);
            }
        }
    }

    #[inline]
    fn test_sweeps(&self, batch: &Batch<'_>, motion: &Motion, latest: &mut Fx, hits: &mut Hits) {
        let (cast, moment, world) = (self.cast, *self.moment, self.moment.world);
        let origin = cast.shape.pose.position();
        for slot in batch.keys() {
            let hot = &world.store.units.hot[slot as usize];
            if hits.is_closed_to(hot.id)
                || !cast.filter.admits_member(world, slot, hot)
                || self.is_clear_of(slot, motion.by)
            {
                continue;
            }
            let position = moment.rewound(slot, hot.position);
            let path = Path { latest: *latest, ..motion.path(moment, slot) };
            let touch = match cast.shape.form {
                Form::Circle(radius) if self.all_round => {
                    let body = (position, cast.rule.round(hot.radius()));
                    Touch::of_circles((origin, radius), body, &path, world.tolerance)
                }
                _ => cast.touch(moment, slot, &path),
            };
            if let Some(contact) = touch.contact(&path, motion.skip_separating, world.rules) {
                let square = (position - origin).wide_square();
                let wanted = hits.offer_contact(contact, square, hot.id, slot);
                *latest = wanted.map_or(*latest, |wanted| wanted.min(*latest));
            }
        }
    }
}
