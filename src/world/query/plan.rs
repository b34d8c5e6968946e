//! Running a query: its caster and pose are resolved, and then it is a cast or a nearest search.

use crate::error::Error;
use crate::math::{Pose, Vec2};
use crate::shape::{Form, PlacedShape};
use crate::world::{
    Cast, Faction, Hits, Moment, Motion, Nearest, Query, QueryKind, RangeFrom, ResolvedFilter,
    Sight, Tags, World,
};

/// A query with everything resolved.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Plan<'a> {
    Cast(Cast<'a>),
    Nearest(Nearest<'a>, Pose),
}

impl Plan<'_> {
    #[inline]
    pub(in crate::world) fn pose(&self) -> Pose {
        match self {
            Self::Cast(cast) => cast.shape.pose,
            Self::Nearest(_, pose) => *pose,
        }
    }

    /// Fills a buffer that has been begun. `trace` is told how many candidates the index proposes.
    #[inline]
    pub(in crate::world) fn run(
        &self,
        query: &Query,
        moment: &Moment<'_>,
        hits: &mut Hits,
        mut trace: impl FnMut(usize),
    ) {
        let is_plain = query.occluded_by == Tags::NONE;
        match self {
            Self::Cast(cast) => {
                cast.run(*moment, hits, trace);
                if is_plain && query.min_depth.is_none() {
                    hits.finish();
                } else {
                    keep_deep_and_seen(cast, query, *moment, hits);
                }
            }
            Self::Nearest(nearest, _) => {
                if is_plain || hits.wants_only_the_first() {
                    nearest.search_plainly(moment, hits, &mut trace);
                }
                if !is_plain {
                    keep_seen(nearest, query, moment, hits, trace);
                }
                hits.finish();
            }
        }
        if hits.has_edge_distances() {
            hits.measure_edges(|slot| moment.edge_distance(self.pose().position(), slot));
        }
    }
}

#[inline(never)]
fn keep_deep_and_seen(cast: &Cast<'_>, query: &Query, moment: Moment<'_>, hits: &mut Hits) {
    let mut sight = query.sight(cast.shape.pose.position());
    hits.keep_first(|slot| {
        query.min_depth.is_none_or(|depth| cast.is_as_deep_as(moment, slot, depth))
            && sight.sees(moment, slot)
    });
}

/// The nearest unit of all is most often in sight. If only the first is wanted, `hits` has that one.
#[inline(never)]
fn keep_seen(
    nearest: &Nearest<'_>,
    query: &Query,
    moment: &Moment<'_>,
    hits: &mut Hits,
    trace: impl FnMut(usize),
) {
    let mut sight = query.sight(nearest.origin);
    if !(hits.wants_only_the_first() && hits.slots().all(|slot| sight.sees(*moment, slot))) {
        hits.begin(query.order, query.limit);
        nearest.search(moment, hits, |slot| sight.sees(*moment, slot), trace);
    }
}

impl Query {
    #[inline]
    pub(crate) const fn sight(&self, origin: Vec2) -> Sight {
        Sight::new(origin, self.caster, self.occluded_by, self.filter.height)
    }
}

impl World {
    /// Fills `hits` with the units that a query finds, in order.
    ///
    /// # Errors
    /// If the query fails its [check](Query::check) or its caster is missing. `hits` is then empty.
    // Inlined, so that the checks of a query that is built on the spot fold away.
    #[inline]
    pub fn query(&self, query: &Query, hits: &mut Hits) -> Result<(), Error> {
        self.now().run(query, None, hits)
    }

    /// The pose at which a query is tested. Give it to [`Shape::place`](crate::Shape::place) to
    /// draw the very shape that is tested.
    ///
    /// # Errors
    /// As for [`query`](Self::query).
    pub fn pose_of(&self, query: &Query) -> Result<Pose, Error> {
        self.now().with_plan(query, None, |plan| plan.pose())
    }
}

impl Moment<'_> {
    /// [`World::query`], against the units where they stand at this moment.
    pub(crate) fn query(self, query: &Query, hits: &mut Hits) -> Result<(), Error> {
        self.query_as(query, None, hits)
    }

    /// The same, but a faction stands in for the caster's, which then need not exist. Such a query
    /// is placed in the world's space.
    pub(crate) fn query_as(
        self,
        query: &Query,
        faction: Option<Faction>,
        hits: &mut Hits,
    ) -> Result<(), Error> {
        self.run(query, faction, hits)
    }

    #[inline]
    fn run(self, query: &Query, faction: Option<Faction>, hits: &mut Hits) -> Result<(), Error> {
        hits.begin(query.order, query.limit);
        self.with_plan(query, faction, |plan| plan.run(query, &self, hits, |_| ()))
    }

    #[inline(always)]
    pub(crate) fn with_plan<T>(
        self,
        query: &Query,
        faction: Option<Faction>,
        action: impl FnOnce(&Plan<'_>) -> T,
    ) -> Result<T, Error> {
        query.check()?;
        let world = self.world;
        let caster = match query.caster {
            Some(id) if faction.is_none() => {
                Some(world.find(id).ok_or(Error::MissingCaster { id })?)
            }
            _ => None,
        };
        let pose = query.pose_from(caster.map(|slot| self.pose(slot)));
        let faction = caster.map_or(faction, |slot| Some(world.get(slot).faction()));
        let filter = ResolvedFilter::new(world, &query.filter, query.caster, faction);
        let rule = query.target_radius.sizing();
        let Query { min_range, moving_targets, skip_separating, .. } = *query;
        let (shape, motion) = match &query.kind {
            QueryKind::Overlap { shape } => (shape, None),
            QueryKind::Sweep { shape, motion } => (
                shape,
                Some(Motion { by: motion.rotate(pose.facing()), moving_targets, skip_separating }),
            ),
            &QueryKind::Nearest { range } => {
                let from = caster.filter(|_| query.range_from == RangeFrom::Body);
                let nearest =
                    Nearest { origin: pose.position(), from, range, min_range, filter, rule };
                return Ok(action(&Plan::Nearest(nearest, pose)));
            }
        };
        // Built in place: a placed polygon is large, and a move would copy that much for a circle.
        let mut placed = PlacedShape { pose, form: Form::Empty };
        placed.form.set(shape, pose.facing());
        Ok(action(&Plan::Cast(Cast { shape: &placed, filter, rule, motion })))
    }
}
