//! A query as a value.

use crate::accessors::accessors;
use crate::error::{Error, check_at_most, check_size, check_vector, require};
use crate::id::UnitId;
use crate::math::{Angle, Fx, Pose, Vec2};
use crate::shape::{Shape, ShapeKind};
use crate::world::{Filter, Memo, Order, RangeFrom, Space, Tags, TargetRadius};

/// What a [`Query`] looks for. Its constructors describe the fields.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum QueryKind {
    /// From [`Query::overlap`].
    #[non_exhaustive]
    Overlap { shape: Shape },
    /// From [`Query::sweep`] and [`Query::ray`].
    #[non_exhaustive]
    Sweep { shape: Shape, motion: Vec2 },
    /// From [`Query::nearest`].
    #[non_exhaustive]
    Nearest { range: Fx },
}

/// A question for a [`World`](crate::World): who is hit? Its numbers are checked when it is run.
///
/// ```
/// use hitlock::{Filter, Query, Shape, Tags, UnitId, fx, vec2};
///
/// const FLYING: Tags = Tags::bit(0);
/// let slam = Query::overlap(Shape::rect(vec2!(2, 1))?)
///     .cast_by(UnitId::new(1))
///     .with_offset(vec2!(5, 0))
///     .with_filter(Filter::new().with_excluded_tags(FLYING))
///     .with_limit(3);
/// # Ok::<(), hitlock::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    pub(crate) kind: QueryKind,
    pub(crate) caster: Option<UnitId>,
    pub(crate) space: Option<Space>,
    pub(crate) offset: Vec2,
    pub(crate) rotation: Angle,
    pub(crate) filter: Filter,
    pub(crate) target_radius: TargetRadius,
    pub(crate) order: Order,
    pub(crate) limit: Option<u32>,
    pub(crate) min_range: Option<Fx>,
    pub(crate) moving_targets: bool,
    pub(crate) skip_separating: bool,
    pub(crate) occluded_by: Tags,
    pub(crate) min_depth: Option<Fx>,
    pub(crate) range_from: RangeFrom,
    pub(crate) aim: Option<Vec2>,
    pub(crate) through_walls: Tags,
    /// In world space, the part of `offset` that came from [`Query::with_offset`] and not from
    /// [`Query::at`], so that each can replace its own part. Only their sum is stored.
    pub(crate) shift: Memo<Vec2>,
}

/// `a + b - c`. A sum that overflows stays out of range, for [`Query::check`] to refuse.
const fn sum(a: Vec2, b: Vec2, c: Vec2) -> Vec2 {
    const fn axis(a: Fx, b: Fx, c: Fx) -> Fx {
        match Fx::checked_from_wide(a.wide() + b.wide() - c.wide()) {
            Some(sum) => sum,
            None => Fx::MAX,
        }
    }
    Vec2::new(axis(a.x, b.x, c.x), axis(a.y, b.y, c.y))
}

impl Query {
    #[inline]
    const fn new(kind: QueryKind, limit: Option<u32>) -> Self {
        Self {
            kind,
            caster: None,
            space: None,
            offset: Vec2::ZERO,
            rotation: Angle::ZERO,
            filter: Filter::new(),
            target_radius: TargetRadius::Body,
            order: Order::Distance,
            limit,
            min_range: None,
            moving_targets: false,
            skip_separating: false,
            occluded_by: Tags::NONE,
            min_depth: None,
            range_from: RangeFrom::Origin,
            aim: None,
            through_walls: Tags::NONE,
            shift: Memo(Vec2::ZERO),
        }
    }

    /// The units that touch a shape.
    #[inline]
    pub const fn overlap(shape: Shape) -> Self {
        Self::new(QueryKind::Overlap { shape }, None)
    }

    /// The units that a shape touches while it moves, without turning. The motion is in the
    /// query's own frame: +x is forward. A unit that it starts on is hit at time 0. It ends at the first
    /// wall that stops shots, which [`Hits::blocker`](crate::Hits::blocker) names.
    #[inline]
    pub const fn sweep(shape: Shape, motion: Vec2) -> Self {
        Self::new(QueryKind::Sweep { shape, motion }, None)
    }

    /// A ray from one point of the world to another. A [caster](Self::cast_by) then says only whose
    /// enemies it hits: the caster's facing does not turn it.
    ///
    /// ```
    /// use hitlock::{Angle, Faction, Hits, Query, Unit, UnitId, World, fx, vec2};
    ///
    /// let (sniper, creep, mut world) = (UnitId::new(1), UnitId::new(2), World::new());
    /// world.insert(sniper, Unit::point().at(vec2!(1, 1)).with_facing(Angle::from_degrees(fx!(90))))?;
    /// world.insert(creep, Unit::circle(fx!(1))?.at(vec2!(9, 1)).with_faction(Faction::new(1)))?;
    /// let mut hits = Hits::new();
    /// world.query(&Query::ray_between(vec2!(1, 1), vec2!(9, 1)).cast_by(sniper), &mut hits)?;
    /// assert!(hits.ids().eq([creep]));
    /// # Ok::<(), hitlock::Error>(())
    /// ```
    #[inline]
    pub const fn ray_between(from: Vec2, to: Vec2) -> Self {
        Self::ray(sum(to, Vec2::ZERO, from)).at(from)
    }

    /// The [sweep](Self::sweep) of a point, in the query's own frame, so that it turns with a caster.
    /// To shoot at a point, use [`ray_between`](Self::ray_between).
    #[inline]
    pub const fn ray(motion: Vec2) -> Self {
        Self::sweep(Shape::point(), motion)
    }

    /// The nearest unit within `range` of the origin, or the nearest few with a higher
    /// [limit](Self::with_limit). The distance is signed, and is to the unit as the
    /// [target radius](Self::with_target_radius) sees it.
    #[inline]
    pub const fn nearest(range: Fx) -> Self {
        Self::new(QueryKind::Nearest { range }, Some(1))
    }

    /// Puts its origin at a point of the world, even if it has a caster. An
    /// [offset](Self::with_offset) then counts from that point, in the world's axes.
    #[must_use]
    #[inline]
    pub const fn at(mut self, position: Vec2) -> Self {
        (self.offset, self.shift) = (self.offset_at(position), Memo(self.shift()));
        self.with_space(Space::World)
    }

    /// Its offset once it is [at](Self::at) a point.
    #[inline]
    pub(crate) const fn offset_at(&self, position: Vec2) -> Vec2 {
        sum(position, self.shift(), Vec2::ZERO)
    }

    #[inline]
    const fn shift(&self) -> Vec2 {
        if matches!(self.space, Some(Space::World)) { self.shift.0 } else { self.offset }
    }

    /// What the offset and rotation are relative to.
    #[must_use]
    #[inline]
    pub const fn with_space(mut self, space: Space) -> Self {
        self.space = Some(space);
        self
    }

    /// How far its origin is from the point of [`at`](Self::at); or else from its caster, in the
    /// caster's frame; or else from the world's origin.
    #[must_use]
    #[inline]
    pub const fn with_offset(mut self, offset: Vec2) -> Self {
        self.offset = match self.space {
            Some(Space::World) => sum(self.offset, offset, self.shift.0),
            _ => offset,
        };
        self.shift = Memo(offset);
        self
    }

    /// Which units it considers.
    #[must_use]
    #[inline]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    accessors! {
        /// How far it is turned: from the caster's facing, or without one from +x. To face a point of
        /// the world, use [`aimed_at`](Self::aimed_at).
        with_rotation(rotation: Angle), rotation;
        /// What it takes each unit to be.
        with_target_radius(target_radius: TargetRadius), target_radius;
        /// The order of its hits.
        with_order(order: Order), order;
        /// For a sweep: each unit moves by its velocity over the same time.
        with_moving_targets(moving_targets: bool), has_moving_targets;
        /// For a sweep: leaves out a unit that it starts on and does not move into. That lets a dash
        /// leave a wall, or slide along it.
        with_skip_separating(skip_separating: bool), skips_separating;
        /// For an overlap or a nearest query: the tags of other bodies, besides walls, that hide a unit
        /// whose position is behind them. That applies before the limit.
        with_occluded_by(occluded_by: Tags), occluded_by;
        /// It passes the walls that have one of these tags, or with [`Tags::ALL`] any, as a lobbed shell does.
        with_through_walls(through_walls: Tags), through_walls;
        /// For a nearest query: where its ranges and distances are measured from.
        with_range_from(range_from: RangeFrom), range_from;
    }

    accessors! {
        Some:
        /// The unit that casts it, which by default gives it its pose and whose enemies it hits.
        cast_by(caster: UnitId), caster;
        /// Turns it to face a point of the world from its origin, whichever way the caster faces. A
        /// [rotation](Self::with_rotation) then counts from that direction, as for a fan of arrows.
        /// A task aims when it acts, and a projectile when it is launched.
        aimed_at(aim: Vec2), aim;
        /// Keeps only the first so many hits. A low limit makes sweeps and nearest queries faster.
        with_limit(limit: u32), limit;
        /// For a nearest query: leaves out units that are closer than this.
        with_min_range(min_range: Fx), min_range;
        /// For an overlap: only units that it overlaps at least so deeply. A sector cannot have it.
        with_min_depth(min_depth: Fx), min_depth;
    }

    /// What it looks for.
    pub const fn kind(&self) -> &QueryKind {
        &self.kind
    }

    /// Its shape, unless it is a nearest query.
    pub const fn shape(&self) -> Option<&Shape> {
        match &self.kind {
            QueryKind::Overlap { shape } | QueryKind::Sweep { shape, .. } => Some(shape),
            QueryKind::Nearest { .. } => None,
        }
    }

    /// See [`with_space`](Self::with_space).
    #[inline]
    pub const fn space(&self) -> Space {
        Space::of(self.space, self.caster)
    }

    /// Its origin in its [space](Self::space): the [offset](Self::with_offset), plus any point of [`at`](Self::at).
    pub const fn offset(&self) -> Vec2 {
        self.offset
    }

    /// See [`with_filter`](Self::with_filter).
    pub const fn filter(&self) -> &Filter {
        &self.filter
    }

    /// Checks all that does not depend on a world, as running it does.
    ///
    /// # Errors
    /// If a number is negative or out of range, if an option does not suit the kind of query, or
    /// if its space or targets need a caster that it does not have.
    #[inline(always)]
    pub fn check(&self) -> Result<(), Error> {
        check_vector("offset", self.offset)?;
        check_size("target_radius", self.target_radius.sizing().circle.unwrap_or_default())?;
        require(
            self.caster.is_some() || self.space != Some(Space::Caster),
            "space",
            "caster space needs a caster",
        )?;
        self.filter.check(self.caster.is_some())?;
        if let QueryKind::Sweep { motion, .. } = self.kind {
            check_vector("sweep", motion)?;
            let why = "a sweep ends at walls: sight is for overlaps and nearest queries";
            require(self.occluded_by == Tags::NONE, "occluded_by", why)?;
        } else {
            require(!self.moving_targets, "moving_targets", "it needs a sweep")?;
            require(!self.skip_separating, "skip_separating", "it needs a sweep")?;
        }
        if let Some(aim) = self.aim {
            check_vector("aim", aim)?;
        }
        if let Some(min_depth) = self.min_depth {
            self.check_depth(min_depth)?;
        }
        let is_from_body = self.range_from == RangeFrom::Body;
        require(!is_from_body || self.caster.is_some(), "from", "a body needs a caster")?;
        let QueryKind::Nearest { range } = self.kind else {
            require(!is_from_body, "from", "it needs a nearest query")?;
            return require(self.min_range.is_none(), "min_range", "it needs a nearest query");
        };
        check_size("range", range)?;
        let Some(min_range) = self.min_range else { return Ok(()) };
        check_size("min_range", min_range)?;
        check_at_most(("min_range", min_range), ("the range", range))
    }

    fn check_depth(&self, min_depth: Fx) -> Result<(), Error> {
        check_size("min_depth", min_depth)?;
        let QueryKind::Overlap { shape } = &self.kind else {
            return Err(Error::Invalid { what: "min_depth", why: "it needs an overlap query" });
        };
        let is_sector = matches!(shape.kind(), ShapeKind::Sector { .. });
        require(!is_sector, "min_depth", "a sector has no depth: use a convex shape")
    }

    #[inline(always)]
    pub(crate) const fn stance(&self) -> Stance {
        Stance { space: self.space(), offset: self.offset, aim: self.aim, rotation: self.rotation }
    }
}

/// The part of a query that says where it stands and faces.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stance {
    pub(crate) space: Space,
    pub(crate) offset: Vec2,
    pub(crate) aim: Option<Vec2>,
    pub(crate) rotation: Angle,
}

impl Stance {
    /// Whether it stands with a caster, but away from that.
    #[inline]
    pub(crate) fn has_arm(&self) -> bool {
        self.space == Space::Caster && self.offset != Vec2::ZERO
    }

    /// Its origin and the direction that its rotation counts from, unless it is aimed.
    #[inline(always)]
    pub(crate) fn frame_from(&self, caster: Option<Pose>) -> (Vec2, Angle) {
        match caster {
            Some(caster) if self.space == Space::Caster => {
                (caster.to_world(self.offset), caster.facing())
            }
            _ => (self.offset, Angle::ZERO),
        }
    }

    /// Its pose, given that of its caster.
    #[inline(always)]
    pub(crate) fn pose_from(&self, caster: Option<Pose>) -> Pose {
        let (origin, forward) = self.frame_from(caster);
        let aim = self.aim.filter(|&aim| aim != origin);
        Pose::new(origin, aim.map_or(forward, |aim| (aim - origin).angle()) + self.rotation)
    }
}
