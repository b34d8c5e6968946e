//! Running a query: its caster and pose are resolved, and then it is a cast or a nearest search.

use super::{Cast, Faction, Hits, Motion, Nearest, Query, QueryKind, Sieve, World};
use crate::error::Error;
use crate::id::UnitId;
use crate::math::Pose;
use crate::shape::{Form, PlacedShape};

/// A query with everything resolved.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Plan<'a> {
    Cast(Cast<'a>),
    Nearest(Nearest<'a>, Pose),
}

impl Plan<'_> {
    /// `trace` is told how many candidates the index proposes.
    #[inline(always)]
    pub(super) fn run(&self, world: &World, hits: &mut Hits, mut trace: impl FnMut(usize)) {
        match self {
            Self::Cast(cast) => cast.run(world, hits, trace),
            Self::Nearest(nearest, _) => nearest.run(world, hits, |_| {
                trace(1);
                true
            }),
        }
        hits.finish();
    }
}

impl World {
    /// Fills `hits` with the units that a query finds, in order.
    ///
    /// # Errors
    /// If the query fails its [check](Query::check) or its caster is missing. `hits` is then empty.
    // Inlined, so that the checks of a query that is built on the spot fold away.
    #[inline(always)]
    pub fn query(&self, query: &Query, hits: &mut Hits) -> Result<(), Error> {
        hits.begin(query.order, query.limit);
        self.with_plan(
            query,
            #[inline(always)]
            |plan| plan.run(self, hits, |_| ()),
        )
    }

    /// The pose at which a query is tested. Give it to [`Shape::place`](crate::Shape::place) to
    /// draw the very shape that is tested.
    ///
    /// # Errors
    /// As for [`query`](Self::query).
    pub fn pose_of(&self, query: &Query) -> Result<Pose, Error> {
        Ok(self.resolve(query)?.0)
    }

    #[inline(always)]
    pub(crate) fn caster(&self, id: UnitId) -> Result<(Pose, Faction), Error> {
        let slot = self.store.find(id).ok_or(Error::MissingCaster { id })? as usize;
        let cold = &self.store.cold[slot];
        Ok((Pose::new(self.store.hot[slot].position, cold.facing), cold.faction))
    }

    #[inline(always)]
    fn resolve<'a>(&self, query: &'a Query) -> Result<(Pose, Sieve<'a>), Error> {
        query.check()?;
        let (pose, faction) = query.caster.map(|id| self.caster(id)).transpose()?.unzip();
        Ok((query.pose_from(pose), Sieve::new(self, &query.filter, query.caster, faction)))
    }

    #[inline(always)]
    pub(super) fn with_plan<T>(
        &self,
        query: &Query,
        action: impl FnOnce(&Plan<'_>) -> T,
    ) -> Result<T, Error> {
        let (pose, sieve) = self.resolve(query)?;
        let rule = query.target_radius.sizing();
        let Query { min_range, moving_targets, skip_separating, .. } = *query;
        let (shape, motion) = match &query.kind {
            QueryKind::Overlap { shape } => (shape, None),
            QueryKind::Sweep { shape, motion } => (
                shape,
                Some(Motion { by: motion.rotate(pose.facing()), moving_targets, skip_separating }),
            ),
            &QueryKind::Nearest { range } => {
                let nearest = Nearest { origin: pose.position(), range, min_range, sieve, rule };
                return Ok(action(&Plan::Nearest(nearest, pose)));
            }
        };
        // Built in place: a placed polygon is large, and a move would copy that much for a circle.
        let mut placed = PlacedShape { pose, form: Form::Empty };
        placed.form.set(shape, pose.facing());
        Ok(action(&Plan::Cast(Cast { shape: &placed, sieve, rule, motion })))
    }
}
