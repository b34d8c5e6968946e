//! Running a query: its caster and pose are resolved, and then it is a cast or a nearest search.

use alloc::vec::Vec;

use crate::error::Error;
use crate::math::Pose;
use crate::shape::{Form, PlacedShape};
use crate::world::{
    Cast, Eye, Faction, Height, Hits, Moment, Motion, Nearest, Query, QueryKind, RangeFrom,
    ResolvedFilter, Sight, Slot, Space, Stops, Touching, WallFilter, WalledSweep, World,
};

/// What a query takes from its caster, besides a pose.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vantage {
    pub(crate) faction: Option<Faction>,
    pub(crate) height: Height,
    pub(crate) eye: Eye,
    /// Whether cover is judged at that height even if the query has one of its own.
    pub(crate) is_raised: bool,
}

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
        (query, vantage): (&Query, &Vantage),
        moment: &Moment<'_>,
        hits: &mut Hits,
        mut trace: impl FnMut(usize),
    ) {
        let is_open = is_open(moment.world, query);
        match self {
            Self::Cast(cast) if is_open && query.min_depth.is_none() => {
                cast.run(*moment, hits, trace);
                hits.finish();
            }
            Self::Cast(cast) => {
                self.run_among_walls(cast, (query, vantage), *moment, hits, &mut trace)
            }
            Self::Nearest(nearest, _) => {
                if is_open {
                    nearest.search(moment, hits, |_| true, trace);
                } else {
                    keep_seen(
                        nearest,
                        query,
                        self.sight((query, vantage), *moment),
                        moment,
                        hits,
                        trace,
                    );
                }
                hits.finish();
            }
        }
        if hits.has_edge_distances() {
            hits.measure_edges(|slot| moment.edge_distance(self.pose().position(), slot));
        }
    }

    #[inline(never)]
    fn run_among_walls(
        &self,
        cast: &Cast<'_>,
        (query, vantage): (&Query, &Vantage),
        moment: Moment<'_>,
        hits: &mut Hits,
        trace: &mut dyn FnMut(usize),
    ) {
        if let Some(sweep) = self.sweep((query, vantage), moment, &mut hits.around) {
            return sweep.run(query, hits, trace);
        }
        cast.run(moment, hits, trace);
        if !hits.is_empty() {
            let mut sight = self.sight((query, vantage), moment);
            hits.keep_first(|slot| {
                query.min_depth.is_none_or(|depth| cast.is_as_deep_as(moment, slot, depth))
                    && sight.sees(moment, slot)
            });
        }
    }

    /// What an overlap or a nearest query can see.
    #[inline]
    pub(in crate::world) fn sight(
        &self,
        (query, vantage): (&Query, &Vantage),
        moment: Moment<'_>,
    ) -> Sight {
        let walls = |stop| WallFilter::of_query(moment.world, query, stop, vantage.height);
        let (mut hiding, mut covering) = match self {
            Self::Cast(_) => (walls(Stops::NONE), walls(Stops::SHOTS)),
            Self::Nearest(..) => (walls(Stops::SIGHT), WallFilter::NONE),
        };
        let mut origin = self.pose().position();
        if let Self::Nearest(..) = self {
            origin = vantage.eye.position(moment, hiding, origin);
        } else if vantage.is_raised {
            covering.height = vantage.height;
        }
        hiding.tags = query.occluded_by;
        let sight = Sight::new(origin, hiding);
        sight.with_cover(moment, covering, vantage.eye, query.target_radius)
    }

    /// For a sweep, where it ends.
    pub(in crate::world) fn sweep<'s>(
        &'s self,
        (query, vantage): (&Query, &Vantage),
        moment: Moment<'s>,
        around: &mut Vec<Touching>,
    ) -> Option<WalledSweep<'s>> {
        let Self::Cast(cast @ Cast { motion: Some(motion), .. }) = self else { return None };
        let walls = WallFilter::of_query(moment.world, query, Stops::SHOTS, vantage.height);
        Some(WalledSweep::new(
            (cast, *motion),
            moment,
            (walls, vantage.eye),
            query.target_radius,
            around,
        ))
    }
}

/// Whether no wall or other body can be in a query's way.
#[inline(always)]
fn is_open(world: &World, query: &Query) -> bool {
    let is_nearest = matches!(query.kind, QueryKind::Nearest { .. });
    let stop = if is_nearest { Stops::SIGHT } else { Stops::SHOTS };
    WallFilter::new(world, stop, query.through_walls).is_empty() && query.occluded_by.to_bits() == 0
}

/// The error of a query that has failed its check.
#[cold]
#[inline(never)]
fn check_again(query: &Query) -> Result<(), Error> {
    query.check()
}

/// The nearest unit of all is most often in sight. If `hits` has any, it is that one.
#[inline(never)]
fn keep_seen(
    nearest: &Nearest<'_>,
    query: &Query,
    mut sight: Sight,
    moment: &Moment<'_>,
    hits: &mut Hits,
    mut trace: impl FnMut(usize),
) {
    if hits.wants_only_the_first() {
        if hits.is_empty() {
            nearest.search(moment, hits, |_| true, &mut trace);
        }
        if hits.slots().all(|slot| sight.sees(*moment, slot)) {
            return;
        }
    }
    hits.begin(query.order, query.limit);
    nearest.search(moment, hits, |slot| sight.sees(*moment, slot), trace);
}

impl World {
    /// Fills `hits` with the units that a query finds, in order.
    ///
    /// # Errors
    /// If the query fails its [check](Query::check) or its caster is missing. `hits` is then empty.
    // Inlined, so that the checks of a query that is built on the spot fold away.
    #[inline]
    pub fn query(&self, query: &Query, hits: &mut Hits) -> Result<(), Error> {
        self.now().query(query, None, hits)
    }

    /// The pose at which a query is tested. Give it to [`Shape::place`](crate::Shape::place) to
    /// draw the very shape that is tested.
    ///
    /// # Errors
    /// As for [`query`](Self::query).
    pub fn pose_of(&self, query: &Query) -> Result<Pose, Error> {
        self.now().with_plan(query, None, |plan, _| plan.pose())
    }
}

impl Moment<'_> {
    /// [`World::query`], against the units where they stand at this moment. A vantage stands in for
    /// the caster, which then need not exist. Such a query is placed in the world's space.
    #[inline(always)]
    pub(crate) fn query(
        self,
        query: &Query,
        vantage: Option<Vantage>,
        hits: &mut Hits,
    ) -> Result<(), Error> {
        hits.begin(query.order, query.limit);
        let (world, caster) = (self.world, self.check(query, vantage)?);
        let is_open = is_open(world, query);
        // Among walls, the nearest unit of all is still a good start, and none at all an answer.
        let is_answered = vantage.is_none()
            && self.is_now()
            && !hits.has_edge_distances()
            && (is_open || matches!(query.kind, QueryKind::Nearest { .. }))
            && world.search_circles(query, caster, hits).is_some()
            && (is_open || hits.is_empty());
        if !is_answered {
            Self::run(&{ self }, query, caster, &{ vantage }, hits);
        }
        Ok(())
    }

    #[inline(never)]
    fn run(&self, query: &Query, caster: Option<Slot>, vantage: &Option<Vantage>, hits: &mut Hits) {
        self.resolve(query, caster, *vantage, |plan, vantage| {
            plan.run((query, vantage), self, hits, |_| ())
        })
    }

    #[inline]
    pub(crate) fn with_plan<T>(
        self,
        query: &Query,
        vantage: Option<Vantage>,
        action: impl FnOnce(&Plan<'_>, &Vantage) -> T,
    ) -> Result<T, Error> {
        Ok(self.resolve(query, self.check(query, vantage)?, vantage, action))
    }

    /// Gives the slot of the caster, unless a vantage stands in for it.
    #[inline(always)]
    fn check(self, query: &Query, vantage: Option<Vantage>) -> Result<Option<Slot>, Error> {
        // With `?` here, the words of each error would be loaded before its test.
        if query.check().is_err() {
            check_again(query)?;
        }
        match query.caster {
            Some(id) if vantage.is_none() => {
                self.world.find(id).map(Some).ok_or(Error::MissingCaster { id })
            }
            _ => Ok(None),
        }
    }

    #[inline(always)]
    fn resolve<T>(
        &self,
        query: &Query,
        caster: Option<Slot>,
        vantage: Option<Vantage>,
        action: impl FnOnce(&Plan<'_>, &Vantage) -> T,
    ) -> T {
        let world = self.world;
        let pose = query.stance().pose_from(caster.map(|slot| self.pose(slot)));
        let vantage = &match caster {
            Some(slot) => Vantage {
                faction: Some(world.get(slot).faction()),
                height: world.get(slot).height(),
                eye: if query.space() == Space::Caster {
                    Eye::Caster(self.position(slot))
                } else {
                    Eye::Origin
                },
                is_raised: false,
            },
            None => vantage.unwrap_or_default(),
        };
        let filter = ResolvedFilter::new(world, &query.filter, query.caster, vantage.faction);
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
                return action(&Plan::Nearest(nearest, pose), vantage);
            }
        };
        // Built in place: a placed polygon is large, and a move would copy that much for a circle.
        let mut placed = PlacedShape { pose, form: Form::Empty };
        placed.form.set(shape, pose.facing());
        action(&Plan::Cast(Cast { shape: &placed, filter, rule, motion }), vantage)
    }
}
