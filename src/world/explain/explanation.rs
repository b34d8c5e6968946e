//! Verdicts and funnels. They call the predicates that queries do.

use alloc::vec::Vec;

use crate::accessors::getters;
use crate::broad::Probe;
use crate::error::Error;
use crate::id::UnitId;
use crate::math::{Angle, Fx, Pose, Vec2};
use crate::narrow::{Contact, Touch};
use crate::shape::{Bounds, Form, PlacedShape, Sector, View};
use crate::world::query::cast::is_deep_enough;
use crate::world::query::hits::signed_root;
use crate::world::{
    Cast, Funnel, Hits, Moment, Motion, Nearest, Order, Plan, Query, Reason, ResolvedFilter, Sight,
    Sizing, Slot, Stage, Vantage, Verdict, WalledSweep, World,
};

getters! {
    /// All that one query did: its shape as tested, its funnel, and a verdict for every unit.
    #[derive(Clone, Debug)]
    pub struct Explanation {
        /// The resolved pose. For a sweep, that at its start.
        pose: Pose,
        /// For a sweep, its motion in the world's axes.
        motion: Option<Vec2>,
        /// The query's bounds in the broad phase. `None` for an empty shape.
        bounds: Option<Bounds>,
        /// The shape as it was tested. `None` for a nearest query.
        shape: Option<PlacedShape> as Option<&PlacedShape> = as_ref,
        /// A verdict for every unit, by id.
        verdicts: Vec<Verdict> as &[Verdict],
    }
    private {
        pub(crate) visited: usize,
    }
}

impl Explanation {
    /// How many units got how far.
    pub fn funnel(&self) -> Funnel {
        let past =
            |stage: Stage| self.verdicts.iter().filter(|verdict| verdict.stage > stage).count();
        Funnel {
            scene: self.verdicts.len(),
            broad: past(Stage::Broad),
            filtered: past(Stage::Filter),
            hit: past(Stage::Limit),
            visited: self.visited,
        }
    }

    /// The verdict on one unit.
    pub fn verdict(&self, unit: UnitId) -> Option<&Verdict> {
        self.verdicts
            .binary_search_by_key(&unit, Verdict::unit)
            .ok()
            .map(|index| &self.verdicts[index])
    }

    /// Turns each hit that is not so deep into a miss.
    pub(crate) fn require_depth(&mut self, world: &World, min_depth: Option<Fx>) {
        self.verdicts.iter_mut().for_each(|verdict| verdict.require_depth(world, min_depth));
    }
}

impl Verdict {
    /// Turns a hit that is too shallow, or behind a wall, into a miss.
    fn mind_walls(
        &mut self,
        query: &Query,
        moment: Moment<'_>,
        sight: Sight,
        sweep: Option<&WalledSweep<'_>>,
    ) {
        let Some(slot) = moment.world.find(self.unit) else { return };
        self.require_depth(moment.world, query.min_depth);
        let obstacle = match sweep {
            _ if !self.is_hit() => None,
            Some(sweep) => self.contact.and_then(|contact| sweep.obstacle(slot, contact.time)),
            None => sight
                .hidden_by(moment, slot, moment.position(slot))
                .map(|wall| (Reason::Occluded, wall)),
        };
        if let Some((reason, wall)) = obstacle {
            self.reject(Stage::Narrow, reason);
            self.blocker = Some(moment.world.get(wall).id());
        }
        if let Some((wall, contact)) = sweep.and_then(WalledSweep::hit_on_blocker)
            && wall == slot
            && !self.is_hit()
        {
            (self.stage, self.reason, self.blocker, self.contact) =
                (Stage::Hit, None, None, Some(contact));
        }
        if let Some((gap, wall)) = sweep.and_then(|sweep| sweep.gap_before_wall(slot)) {
            self.cut_short(gap, Some(moment.world.get(wall).id()), moment.world.tolerance);
        }
    }

    fn require_depth(&mut self, world: &World, min_depth: Option<Fx>) {
        let is_shallow = |(gap, depth)| !is_deep_enough(gap, depth, world.tolerance);
        if self.is_hit() && self.gap.zip(min_depth).is_some_and(is_shallow) {
            self.reject(Stage::Narrow, Reason::TooShallow);
        }
    }
}

impl World {
    /// [`query`](Self::query), which also counts how many units got how far. The hits are the same.
    ///
    /// # Errors
    /// As for [`query`](Self::query).
    pub fn query_traced(&self, query: &Query, hits: &mut Hits) -> Result<Funnel, Error> {
        hits.begin(Order::Id, None);
        self.now().with_plan(query, None, |plan, vantage| {
            plan.broad_candidates(self, hits);
            let filtered = hits.slots().filter(|&slot| plan.filter().admits(self, slot)).count();
            let mut funnel =
                Funnel { scene: self.len(), broad: hits.len(), filtered, ..Funnel::default() };
            hits.begin(query.order, query.limit);
            plan.run((query, vantage), &self.now(), hits, |count| funnel.visited += count);
            Funnel { hit: hits.len(), ..funnel }
        })
    }

    /// Why a query hits or misses a unit, however far away that is.
    ///
    /// # Errors
    /// As for [`query`](Self::query), and if there is no such unit.
    pub fn explain(&self, query: &Query, unit: UnitId) -> Result<Verdict, Error> {
        let (slot, mut hits) = (self.slot(unit)?, Hits::new());
        let mut verdict = self.now().with_plan(query, None, |plan, vantage| {
            let mut verdict = [plan.verdict(self.now(), slot)];
            plan.mind_walls((query, vantage), self.now(), &mut verdict);
            let [verdict] = verdict;
            verdict
        })?;
        if verdict.is_hit() && query.limit.is_some() {
            self.query(query, &mut hits)?;
            if !hits.ids().any(|id| id == unit) {
                verdict.reject(Stage::Limit, Reason::Limit);
            }
        }
        Ok(verdict)
    }

    /// [`explain`](Self::explain) for every unit, with what a debugger needs to draw the query.
    ///
    /// # Errors
    /// As for [`query`](Self::query).
    pub fn explain_all(&self, query: &Query) -> Result<Explanation, Error> {
        self.now().explain_all(query)
    }
}

impl Moment<'_> {
    /// The twin of [`query`](Self::query).
    pub(crate) fn explain_all(self, query: &Query) -> Result<Explanation, Error> {
        self.explain_all_as(query, None)
    }

    /// The twin of [`query`](Self::query) with a vantage.
    pub(crate) fn explain_all_as(
        self,
        query: &Query,
        vantage: Option<Vantage>,
    ) -> Result<Explanation, Error> {
        let mut hits = Hits::new();
        hits.begin(query.order, query.limit);
        let mut explanation = self.with_plan(query, vantage, |plan, vantage| {
            let mut explanation = plan.explain(self);
            plan.run((query, vantage), &self, &mut hits, |count| explanation.visited += count);
            plan.mind_walls((query, vantage), self, &mut explanation.verdicts);
            explanation
        })?;
        let mut kept: Vec<UnitId> = hits.ids().collect();
        kept.sort_unstable();
        for verdict in &mut explanation.verdicts {
            if verdict.is_hit() && kept.binary_search(&verdict.unit).is_err() {
                verdict.reject(Stage::Limit, Reason::Limit);
            }
        }
        Ok(explanation)
    }
}

/// What the narrow phase makes of a unit.
#[derive(Default)]
struct Finding {
    miss: Option<Reason>,
    gap: Option<Fx>,
    contact: Option<Contact>,
    /// The signed square of its distance, if that is not the distance of its position.
    square: Option<i128>,
}

impl Plan<'_> {
    fn parts(&self) -> (Pose, Sizing, Option<Motion>) {
        match self {
            Self::Cast(cast) => (cast.shape.pose, cast.rule, cast.motion),
            Self::Nearest(nearest, pose) => (*pose, nearest.rule, None),
        }
    }

    fn mind_walls(
        &self,
        cast_as: (&Query, &Vantage),
        moment: Moment<'_>,
        verdicts: &mut [Verdict],
    ) {
        let (sight, sweep) =
            (self.sight(cast_as, moment), self.sweep(cast_as, moment, &mut Vec::new()));
        verdicts
            .iter_mut()
            .for_each(|verdict| verdict.mind_walls(cast_as.0, moment, sight, sweep.as_ref()));
    }

    pub(crate) fn filter(&self) -> &ResolvedFilter<'_> {
        match self {
            Self::Cast(Cast { filter, .. }) | Self::Nearest(Nearest { filter, .. }, _) => filter,
        }
    }

    pub(crate) fn bounds(&self, world: &World) -> Option<Bounds> {
        match self {
            Self::Cast(cast) if matches!(cast.shape.form, Form::Empty) => None,
            Self::Cast(cast) => {
                Some(cast.shape.bounds().swept(cast.motion.map_or(Vec2::ZERO, |motion| motion.by)))
            }
            Self::Nearest(nearest, _) => {
                Some(nearest.own_hull(world).bounds().moved(nearest.origin).padded(nearest.range))
            }
        }
    }

    pub(crate) fn unit_bounds(&self, moment: Moment<'_>, slot: Slot) -> Bounds {
        let (world, (_, rule, motion)) = (moment.world, self.parts());
        let (first, second) = world.seen_as(slot, rule);
        let local = second.iter().fold(first.bounds(), |bounds, hull| bounds.union(hull.bounds()));
        let motion = motion.map_or(Vec2::ZERO, |motion| motion.path(moment, slot).body_motion);
        local.moved(moment.position(slot)).padded(world.tolerance).swept(motion)
    }

    /// Fills `found` with the units, of any faction, whose bounds overlap the query's.
    fn broad_candidates(&self, world: &World, found: &mut Hits) {
        let Some(bounds) = self.bounds(world) else { return };
        // A corner of a unit's bounds can lie outside its entry's circle, so only the cells count.
        let probe = Probe { centre: bounds.centre(), radius: Fx::MAX, sized: true };
        let mut offer = |slot: Slot| {
            if self.unit_bounds(world.now(), slot).overlaps(bounds) {
                found.push(0, world.store.units.hot[slot as usize].id, slot);
            }
        };
        let (rule, indexes) = (self.parts().1, &world.store.indexes);
        let area = || bounds.padded(world.tolerance);
        world.each_source(indexes.select(u64::MAX, None), rule, area, |source| {
            let bounds = bounds.padded(source.margin + world.tolerance);
            source.within(&probe, &bounds, &mut |batch| {
                batch.keys().for_each(&mut offer);
                true
            });
        });
        // The bounds around a wall and the circle at its position span ground that no entry covers.
        if rule.has_body && rule.circle.is_some() {
            world.slots().filter(|&slot| !world.get(slot).is_round()).for_each(offer);
        }
        found.finish();
    }

    /// The verdict on every unit, before any limit.
    pub(crate) fn explain<'a>(&self, moment: impl Into<Moment<'a>>) -> Explanation {
        let (moment, (pose, _, motion)) = (moment.into(), self.parts());
        Explanation {
            pose,
            shape: if let Self::Cast(cast) = self { Some(cast.shape.clone()) } else { None },
            motion: motion.map(|motion| motion.by),
            bounds: self.bounds(moment.world),
            visited: 0,
            verdicts: moment
                .world
                .slots_by_id()
                .into_iter()
                .map(|slot| self.verdict(moment, slot))
                .collect(),
        }
    }

    fn verdict(&self, moment: Moment<'_>, slot: Slot) -> Verdict {
        let Finding { miss, gap, contact, square } = match self {
            Self::Cast(cast) => cast.examine(moment, slot),
            Self::Nearest(nearest, _) => nearest.examine(moment, slot),
        };
        let (position, pose, bounds) =
            (moment.position(slot), self.pose(), self.unit_bounds(moment, slot));
        let (stage, reason) = match self.filter().rejects(moment.world, slot) {
            _ if !self.bounds(moment.world).is_some_and(|own| own.overlaps(bounds)) => {
                (Stage::Broad, miss)
            }
            Some(reason) => (Stage::Filter, Some(reason)),
            None => (if miss.is_some() { Stage::Narrow } else { Stage::Hit }, miss),
        };
        let offset = position - pose.position();
        let angle = if offset == Vec2::ZERO { Angle::ZERO } else { offset.angle() - pose.facing() };
        let distance = signed_root(square.unwrap_or(offset.wide_square()));
        Verdict {
            unit: moment.world.get(slot).id(),
            stage,
            reason,
            gap,
            local: pose.to_local(position),
            distance,
            angle,
            bounds,
            contact,
            blocker: None,
        }
    }
}

impl Nearest<'_> {
    fn examine(&self, moment: Moment<'_>, slot: Slot) -> Finding {
        let square = self.measure(moment, slot);
        let [up, down] =
            [signed_root(square), Fx::from_wide(square.signum() * square.abs().isqrt())];
        let gap = self.min_range.map_or(Fx::MIN, |min| min - down).max(up - self.range);
        Finding {
            miss: self.out_of_range(moment.world.tolerance, square),
            gap: Some(gap),
            contact: None,
            square: Some(square),
        }
    }
}

impl Cast<'_> {
    fn examine(&self, moment: Moment<'_>, slot: Slot) -> Finding {
        let Some(start_gap) = self.least(moment, slot, |pair| pair.gap()) else {
            return Finding { miss: Some(Reason::EmptyShape), ..Finding::default() };
        };
        let Some(motion) = self.motion else {
            let miss = (!self.overlaps(moment, slot)).then(|| self.where_outside(moment, slot));
            return Finding { miss, gap: Some(start_gap), ..Finding::default() };
        };
        let path = motion.path(moment, slot);
        let touch = self.touch(moment, slot, &path);
        let contact = touch.contact(&path, motion.skip_separating, moment.world.rules);
        let gap = self.least(moment, slot, |pair| pair.closest_approach(path.relative()));
        let miss = contact.is_none().then(|| match touch {
            Touch::Start(_) => Reason::Separating,
            _ if path.relative() == Vec2::ZERO => self.where_outside(moment, slot),
            _ if gap < Some(start_gap)
                && gap == self.least(moment, slot, |pair| pair.after(path.relative()).gap()) =>
            {
                Reason::TooFar
            }
            _ => Reason::OutsideShape,
        });
        Finding { miss, gap, contact, square: None }
    }

    /// On which side of the shape a unit is that does not overlap it.
    fn where_outside(&self, moment: Moment<'_>, slot: Slot) -> Reason {
        match self.shape.form.view() {
            View::Sector(sector) => {
                let touches_ring = |inner_radius: Fx| {
                    let form = Form::Sector(Sector { inner_radius, wedge: None, ..*sector });
                    Cast { shape: &PlacedShape { pose: self.shape.pose, form }, ..*self }
                        .overlaps(moment, slot)
                };
                match (touches_ring(Fx::ZERO), touches_ring(sector.inner_radius)) {
                    (false, _) => Reason::TooFar,
                    (true, false) => Reason::TooNear,
                    (true, true) => Reason::OutsideArc,
                }
            }
            View::Convex(hull) if hull.points.len() == 1 && hull.radius > Fx::ZERO => {
                Reason::TooFar
            }
            _ => Reason::OutsideShape,
        }
    }
}
