//! A query as a value.

use super::Filter;
use crate::error::{Error, check_at_most, check_size, check_vector, require};
use crate::id::UnitId;
use crate::math::{Angle, Fx, Pose, Vec2};
use crate::shape::Shape;

/// What a query's offset and rotation are relative to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Space {
    /// The caster's position and facing. The default with a caster.
    Caster,
    /// The world. A caster then gives only its faction.
    World,
}

/// The order of hits, which applies before the limit. Ties go to the lower id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Order {
    /// By [`Hit::distance`](crate::Hit::distance), and for a sweep by the time of contact.
    #[default]
    Distance,
    /// By id alone.
    Id,
}

/// What a query takes each unit to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TargetRadius {
    /// Its body.
    #[default]
    Body,
    /// Its position alone.
    Center,
    /// A circle of this radius at its position, whatever its body.
    Fixed(Fx),
    /// Its body together with a circle of this radius at its position.
    AtLeast(Fx),
}

/// A [`TargetRadius`], taken apart.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sizing {
    pub(crate) has_body: bool,
    /// The circle at each unit's position.
    pub(crate) circle: Option<Fx>,
}

impl Sizing {
    /// Whether it makes every unit a point.
    #[inline(always)]
    pub(crate) fn is_centre(self) -> bool {
        !self.has_body && self.circle == Some(Fx::ZERO)
    }

    /// The radius that it gives a round body.
    #[inline(always)]
    pub(crate) fn round(self, radius: Fx) -> Fx {
        let bits =
            (radius.to_bits() & -i64::from(self.has_body)).max(self.circle.map_or(0, Fx::to_bits));
        Fx::from_bits(bits)
    }
}

impl TargetRadius {
    #[inline(always)]
    pub(crate) const fn sizing(self) -> Sizing {
        let (has_body, circle) = match self {
            Self::Body => (true, None),
            Self::Center => (false, Some(Fx::ZERO)),
            Self::Fixed(radius) => (false, Some(radius)),
            Self::AtLeast(radius) => (true, Some(radius)),
        };
        Sizing { has_body, circle }
    }
}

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
        }
    }

    /// The units that touch a shape.
    #[inline]
    pub const fn overlap(shape: Shape) -> Self {
        Self::new(QueryKind::Overlap { shape }, None)
    }

    /// The units that a shape touches while it moves, without turning. The motion is in the
    /// query's own frame: +x is forward. A unit that it starts on is hit at time 0.
    #[inline]
    pub const fn sweep(shape: Shape, motion: Vec2) -> Self {
        Self::new(QueryKind::Sweep { shape, motion }, None)
    }

    /// The [sweep](Self::sweep) of a point.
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

    /// The unit that casts it, which by default gives it its pose and whose enemies it hits.
    #[must_use]
    #[inline]
    pub const fn cast_by(mut self, caster: UnitId) -> Self {
        self.caster = Some(caster);
        self
    }

    /// Puts its origin at a point of the world, even if it has a caster.
    #[must_use]
    #[inline]
    pub const fn at(self, position: Vec2) -> Self {
        self.with_space(Space::World).with_offset(position)
    }

    /// What the offset and rotation are relative to.
    #[must_use]
    #[inline]
    pub const fn with_space(mut self, space: Space) -> Self {
        self.space = Some(space);
        self
    }

    /// Where its origin is: in the caster's frame, or without one in the world.
    #[must_use]
    #[inline]
    pub const fn with_offset(mut self, offset: Vec2) -> Self {
        self.offset = offset;
        self
    }

    /// How far it is turned: from the caster's facing, or without one from +x.
    #[must_use]
    #[inline]
    pub const fn with_rotation(mut self, rotation: Angle) -> Self {
        self.rotation = rotation;
        self
    }

    /// Which units it considers.
    #[must_use]
    #[inline]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// What it takes each unit to be.
    #[must_use]
    #[inline]
    pub const fn with_target_radius(mut self, target_radius: TargetRadius) -> Self {
        self.target_radius = target_radius;
        self
    }

    /// The order of its hits.
    #[must_use]
    #[inline]
    pub const fn with_order(mut self, order: Order) -> Self {
        self.order = order;
        self
    }

    /// Keeps only the first so many hits. A low limit makes sweeps and nearest queries faster.
    #[must_use]
    #[inline]
    pub const fn with_limit(mut self, limit: u32) -> Self {
        self.limit = Some(limit);
        self
    }

    /// For a nearest query: leaves out units that are closer than this.
    #[must_use]
    #[inline]
    pub const fn with_min_range(mut self, min_range: Fx) -> Self {
        self.min_range = Some(min_range);
        self
    }

    /// For a sweep: each unit moves by its velocity over the same time.
    #[must_use]
    #[inline]
    pub const fn with_moving_targets(mut self, moving_targets: bool) -> Self {
        self.moving_targets = moving_targets;
        self
    }

    /// For a sweep: leaves out a unit that it starts on, unless it moves into that unit by more
    /// than 2^-16. That lets a dash leave a wall, or slide along it.
    #[must_use]
    #[inline]
    pub const fn with_skip_separating(mut self, skip_separating: bool) -> Self {
        self.skip_separating = skip_separating;
        self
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

    /// See [`cast_by`](Self::cast_by).
    pub const fn caster(&self) -> Option<UnitId> {
        self.caster
    }

    /// See [`with_space`](Self::with_space).
    #[inline]
    pub const fn space(&self) -> Space {
        match (self.space, self.caster) {
            (Some(space), _) => space,
            (None, Some(_)) => Space::Caster,
            (None, None) => Space::World,
        }
    }

    /// See [`with_offset`](Self::with_offset).
    pub const fn offset(&self) -> Vec2 {
        self.offset
    }

    /// See [`with_rotation`](Self::with_rotation).
    pub const fn rotation(&self) -> Angle {
        self.rotation
    }

    /// See [`with_filter`](Self::with_filter).
    pub const fn filter(&self) -> &Filter {
        &self.filter
    }

    /// See [`with_target_radius`](Self::with_target_radius).
    pub const fn target_radius(&self) -> TargetRadius {
        self.target_radius
    }

    /// See [`with_order`](Self::with_order).
    pub const fn order(&self) -> Order {
        self.order
    }

    /// See [`with_limit`](Self::with_limit).
    pub const fn limit(&self) -> Option<u32> {
        self.limit
    }

    /// See [`with_min_range`](Self::with_min_range).
    pub const fn min_range(&self) -> Option<Fx> {
        self.min_range
    }

    /// See [`with_moving_targets`](Self::with_moving_targets).
    pub const fn has_moving_targets(&self) -> bool {
        self.moving_targets
    }

    /// See [`with_skip_separating`](Self::with_skip_separating).
    pub const fn skips_separating(&self) -> bool {
        self.skip_separating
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
        } else {
            require(!self.moving_targets, "moving_targets", "it needs a sweep")?;
            require(!self.skip_separating, "skip_separating", "it needs a sweep")?;
        }
        let QueryKind::Nearest { range } = self.kind else {
            return require(self.min_range.is_none(), "min_range", "it needs a nearest query");
        };
        check_size("range", range)?;
        let Some(min_range) = self.min_range else { return Ok(()) };
        check_size("min_range", min_range)?;
        check_at_most(("min_range", min_range), ("the range", range))
    }

    /// Its pose, given that of its caster.
    #[inline(always)]
    pub(crate) fn pose_from(&self, caster: Option<Pose>) -> Pose {
        match caster {
            Some(caster) if self.space() == Space::Caster => {
                Pose::new(caster.to_world(self.offset), caster.facing() + self.rotation)
            }
            _ => Pose::new(self.offset, self.rotation),
        }
    }
}
